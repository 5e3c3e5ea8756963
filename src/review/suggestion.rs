//! Decides whether a suggestion may have an apply button, which replaces the comment's lines blindly.

use super::ground::Located;
use crate::diff::anchor::Span;
use crate::diff::{FileDiff, Mark, Row};
use crate::finding::Side;
use crate::text::squash;

/// The lines that `code` replaces, if applying it there is right.
pub fn range(file: &FileDiff, quoted: &Located, claimed: Option<Span>, code: &str) -> Option<Span> {
    let (found, (before, after)) = (quoted.anchor.place.span?, quoted.margins.as_ref()?);
    let span = match claimed.unwrap_or(found) {
        claimed if claimed.length() == found.length() => found,
        claimed if claimed.holds(found) => claimed,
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
    let indented = |text: &str| text.starts_with([' ', '\t']);
    let lost_indent = indented(rows[first].text) && !indented(code.trim_start_matches('\n'));
    let repeats = |neighbour: Option<usize>, edge: Option<&str>, own: &Row| {
        neighbour.zip(edge).is_some_and(|(at, edge)| {
            let edge = edge.trim_end();
            !edge.is_empty() && edge == rows[at].text.trim_end() && edge != own.text.trim_end()
        })
    };
    let spills = repeats(index(span.0 - 1), code.lines().next(), &rows[first])
        || repeats(index(span.1 + 1), code.lines().next_back(), &rows[last]);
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
        assert_eq!(button("x = load(a)", (2, 3), "  use(load(b))"), Some((2, 3)));
        assert_eq!(button("load(a)", (2, 2), "  x = load(b)"), Some((2, 2)));
    }

    #[test]
    fn a_suggestion_that_would_damage_the_code_has_no_button() {
        assert_eq!(button("load(a)", (2, 2), "  load(b)"), None, "half a line");
        assert_eq!(button("x = load(a)", (2, 2), "x = load(b)"), None, "lost indentation");
        assert_eq!(button("x = load(a)", (2, 2), "  x = load(b)\n  use(x)"), None, "repeats the next line");
        assert_eq!(button("x = load(a)", (7, 9), "  x = load(b)"), None, "unknown range");
        assert_eq!(button("top\nx = load(a)", (1, 2), "other"), None, "spans a deletion");
    }
}
