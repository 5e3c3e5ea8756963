//! Decides whether a suggestion may have an apply button, which replaces the comment's lines blindly.

use super::ground::Located;
use crate::diff::anchor::Span;
use crate::diff::{FileDiff, Mark, Row};
use crate::finding::Side;
use crate::text::squash;

/// A suggestion without a code fence of the model's, unless the `quoted` code opens one too.
pub fn bare<'a>(suggestion: &'a str, quoted: &str) -> &'a str {
    let fenced = || suggestion.trim().strip_prefix("```")?.strip_suffix("```")?.split_once('\n');
    let inside = fenced().filter(|_| !quoted.trim_start().starts_with("```"));
    inside.map_or(suggestion, |(_, code)| code).trim_end_matches(['\r', '\n'])
}

/// The lines that `code` replaces, if applying it there is right.
pub fn range(file: &FileDiff, quoted: &Located, claimed: Option<Span>, code: &str) -> Option<Span> {
    let (found, (before, after)) = (quoted.anchor.place.span?, quoted.margins.as_ref()?);
    let span = match claimed.unwrap_or(found) {
        claimed if claimed.length() == found.length() => found,
        // A replacement for the quote alone would delete the rest of the range.
        claimed if claimed.holds(found) && code.lines().count() > found.length() as usize => claimed,
        _ => return None,
    };
    let rows: Vec<Row> = file.rows().collect();
    let index = |line| rows.iter().position(|row| row.mark != Mark::Removed && row.new == line);
    let (first, last) = (index(span.0)?, index(span.1)?);
    let replaced = rows.get(first..=last)?;
    let unbroken = replaced.iter().skip(1).all(|row| row.mark != Mark::Removed && row.heading.is_none());

    // After a quote of half a line, the suggestion may be for that half alone.
    let squashed = squash(code);
    let whole = squashed.contains(before.as_str()) && squashed.contains(after.as_str());
    let indent = |text: &str| text.len() - text.trim_start().len();
    let only_indents = squashed == replaced.iter().map(|row| squash(row.text)).collect::<String>();
    let lost_indent = indent(code.trim_start_matches('\n')) < indent(rows[first].text) && !only_indents;
    // Lines at its edges that already stand beside the range would be there twice.
    let kept = |rows: &[Row]| {
        rows.iter()
            .filter(|row| row.mark != Mark::Removed)
            .map(|row| row.text.trim_end().to_owned())
            .collect::<Vec<_>>()
    };
    let (above, own, below) = (kept(&rows[..first]), kept(replaced), kept(&rows[last + 1..]));
    let new: Vec<String> = code.lines().map(|line| line.trim_end().to_owned()).collect();
    let spills = (1..=new.len()).any(|count| {
        let (start, end) = (&new[..count], &new[new.len() - count..]);
        let says_something = |lines: &[String]| lines.iter().any(|line| !line.is_empty());
        (above.ends_with(start) && !own.starts_with(start) && says_something(start))
            || (below.starts_with(end) && !own.ends_with(end) && says_something(end))
    });
    let changes = code.lines().ne(replaced.iter().map(|row| row.text));
    (quoted.anchor.place.side == Side::Right && unbroken && whole && changes && !lost_indent && !spills).then_some(span)
}

#[cfg(test)]
mod tests {
    use crate::diff::sources::Sources;
    use crate::diff::{Diff, changed};
    use crate::finding::Finding;
    use crate::review::ground::{Ground, quoting};

    fn button(quote: &str, lines: (u32, u32), code: &str) -> Option<(u32, u32)> {
        let file = changed("a", "top\nold\n  end()\n", "top\n  x = load(a)\n  use(x)\n  end()\n");
        let finding =
            Finding { start_line: Some(lines.0), suggestion: Some(code.into()), ..quoting("a", lines.1, quote) };
        let found = Ground::new("head", &Diff::new(vec![file], 0), &Sources::default()).finding(&finding).unwrap();
        found.inline.filter(|_| found.applies).map(|span| (span.0, span.1))
    }

    #[test]
    fn a_suggestion_applies_to_the_quoted_lines() {
        assert_eq!(button("x = load(a)", (9, 9), "  x = load(b)"), Some((2, 2)));
        assert_eq!(button("x = load(a)", (2, 3), "  y = load(b)\n  use(y)"), Some((2, 3)));
        assert_eq!(button("x = load(a)", (2, 2), "x = load(a)"), Some((2, 2)), "a fix of the indentation");
        assert_eq!(super::bare("```py\nx = 1\n```\n", "x = 2"), "x = 1");
        assert_eq!(button("load(a)", (2, 2), "  x = load(b)"), Some((2, 2)));
    }

    #[test]
    fn a_suggestion_that_would_damage_the_code_has_no_button() {
        assert_eq!(button("load(a)", (2, 2), "  load(b)"), None, "half a line");
        assert_eq!(button("x = load(a)", (2, 2), "x = load(b)"), None, "lost indentation");
        assert_eq!(button("x = load(a)", (2, 2), "  x = load(b)\n  use(x)"), None, "repeats the next line");
        assert_eq!(button("x = load(a)", (7, 9), "  x = load(b)"), None, "unknown range");
        assert_eq!(button("x = load(a)", (2, 3), "  x = load(b)"), None, "deletes a line that it does not quote");
        assert_eq!(button("x = load(a)", (2, 2), " x = load(b)"), None, "half the indentation");
        assert_eq!(button("x = load(a)", (2, 2), "  x = load(b)\n  use(x)\n  end()"), None, "repeats two lines");
        assert_eq!(button("top\nx = load(a)", (1, 2), "other"), None, "spans a deletion");
    }
}
