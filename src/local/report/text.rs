//! The report for a terminal, in the manner of rustc.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Patch, Renderer, Snippet};
use anstyle::{AnsiColor, Style};

use super::{Report, Shown};
use crate::diff::anchor::Span;
use crate::finding::{Severity, Side};
use crate::local::terminal::inert;
use crate::review::sanitise::Sanitiser;
use crate::text::{clip, one_line};

/// Past this, a line is minified code or data.
const LINE_BYTES: usize = 1000;
/// The columns that the margin and a label such as `= help:` take.
const MARGIN: usize = 14;

struct Page<'a> {
    sanitiser: &'a Sanitiser,
    width: usize,
}

/// Numbered lines as one text, which the renderer addresses by bytes.
struct Excerpt {
    first: u32,
    text: String,
    lines: Vec<Range<usize>>,
}

impl Excerpt {
    fn new(first: u32, lines: impl Iterator<Item = String>) -> Self {
        let mut excerpt = Self { first, text: String::new(), lines: Vec::new() };
        for line in lines {
            excerpt.lines.push(excerpt.text.len()..excerpt.text.len() + line.len());
            excerpt.text.extend([&line, "\n"]);
        }
        excerpt
    }

    /// The bytes of as much of `span` as is here.
    fn bytes(&self, span: Span) -> Option<Range<usize>> {
        let line = |number: u32| self.lines.get(number.checked_sub(self.first)? as usize);
        Some(line(span.0)?.start..line(span.1).or(self.lines.last())?.end)
    }

    /// The same without the white space at its ends.
    fn code(&self, span: Span) -> Option<Range<usize>> {
        let bytes = self.bytes(span)?;
        let text = self.text.get(bytes.clone())?;
        let start = bytes.end - text.trim_start().len();
        Some(start..start + text.trim().len())
    }

    fn snippet<T: Clone>(&self) -> Snippet<'_, T> {
        Snippet::source(&self.text).line_start(self.first as usize)
    }
}

impl Page<'_> {
    fn safe(&self, text: &str) -> String {
        inert(&self.sanitiser.redact(text))
    }

    fn line(&self, text: &str) -> String {
        clip(&one_line(&self.safe(text)), LINE_BYTES)
    }

    fn prose(&self, text: &str) -> String {
        let options = textwrap::Options::new(self.width - MARGIN).break_words(false);
        textwrap::fill(&self.safe(text.trim()), options.word_splitter(textwrap::WordSplitter::NoHyphenation))
    }

    fn render(&self, groups: &[Group]) -> String {
        Renderer::styled().term_width(self.width).render(groups) + "\n"
    }

    fn finding(&self, shown: &Shown) -> String {
        let (found, place) = (&shown.found, &shown.found.anchor.place);
        let level = match found.finding.severity {
            Severity::Blocking => Level::ERROR,
            Severity::Convention => Level::WARNING,
            Severity::Nit => Level::INFO,
        };
        let level = level.with_name(found.finding.severity.label().to_lowercase());
        let mut group = Group::with_title(level.primary_title(self.line(&found.finding.title)));

        let lines = shown.lines.iter().map(|line| clip(&self.safe(line.trim_start_matches('\u{feff}')), LINE_BYTES));
        let (excerpt, path) = (Excerpt::new(shown.first, lines), self.line(&place.path));
        if let Some(code) = place.span.and_then(|span| excerpt.code(span)) {
            let around = excerpt.lines.iter().filter(|line| line.end < code.start || line.start > code.end);
            let around = around.map(|line| AnnotationKind::Visible.span(line.clone()));
            let label = (place.side == Side::Left).then_some("removed by this change");
            let marked = AnnotationKind::Primary.span(code.clone()).label(label);
            group = group.element(excerpt.snippet().path(&path).annotation(marked).annotations(around));
        } else if !path.is_empty() {
            group = group.element(Origin::path(&path));
        }
        if !found.finding.body.trim().is_empty() {
            group = group.element(Level::NOTE.message(self.prose(&found.finding.body)));
        }

        let replaced = found.inline.filter(|_| found.applies).and_then(|span| excerpt.bytes(span));
        let groups = match (found.finding.suggestion.as_deref().map(|code| self.safe(code)), replaced) {
            (Some(code), Some(bytes)) => {
                let fix = excerpt.snippet().patch(Patch::new(bytes, code));
                vec![group, Level::HELP.secondary_title("suggested change").element(fix)]
            }
            (Some(code), None) if !code.trim().is_empty() => {
                vec![group.element(Level::HELP.message(format!("suggested code:\n{code}")))]
            }
            _ => vec![group],
        };
        self.render(&groups)
    }
}

pub fn render(report: &Report, sanitiser: &Sanitiser, width: usize) -> String {
    let page = Page { sanitiser, width };
    let mut text: String = report.shown.iter().map(|shown| format!("\n{}", page.finding(shown))).collect();
    if !text.is_empty() {
        text.push('\n');
    }
    for gap in report.gaps(|text| page.line(text)) {
        text += &page.render(&[Group::with_title(Level::WARNING.with_name("partial").primary_title(gap))]);
    }
    text.extend(report.omissions().into_iter().map(|omission| omission + "\n"));
    let colour = match report.result() {
        _ if report.tally(Severity::Blocking) > 0 => AnsiColor::BrightRed,
        "clean" | "skipped" => AnsiColor::BrightGreen,
        _ => AnsiColor::Yellow,
    };
    let style = Style::new().bold().fg_color(Some(colour.into()));
    format!("{text}{style}{}{style:#}\n", report.summary())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::diff::sources::Sources;
    use crate::diff::{Diff, changed};
    use crate::finding::Finding;
    use crate::local::terminal::steers;
    use crate::review::ground::{Ground, quoting};

    const LINE: &str = "(a| |\t|\r|é|漢|\u{301}|\u{feff}|\u{1b}\\[2J|\u{9b}|\u{202e}|x{90}){0,6}";

    #[test]
    fn no_line_of_a_private_key_is_shown() {
        let body = "QUJDREVGR0hJSktMTU5PUFFSU1RVVldYWVo0123456789abcd\n";
        let key = format!("-----BEGIN {0}-----\n{1}-----END {0}-----", "PRIVATE KEY", body.repeat(9));
        let (file, sanitiser) = (format!("{key}\nconnect(key)\n"), &Sanitiser::new(Vec::new()));
        let diff = Diff::new(vec![changed("f", "", &file)], 0);
        let shown = Sources::decide(&[("head", "f", &file)], |sources| {
            let found = Ground::new("head", &diff, sources).finding(&quoting("f", 12, "connect(key)"));
            found.map(|found| Shown::new(&found, sources, sanitiser))
        });
        let text = anstream::adapter::strip_str(&Page { sanitiser, width: 80 }.finding(&shown.unwrap())).to_string();
        assert!(text.contains("12 | connect(key)") && !text.contains("QUJD"), "{text}");
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn any_code_and_any_words_are_shown_and_steer_nothing(
            lines in prop::collection::vec(LINE, 1..6),
            (first, last) in (1..6u32, 1..6u32),
            words in prop::collection::vec(LINE, 0..3),
            width in 40..101usize,
        ) {
            let (file, words) = (lines.join("\n"), words.join("\n"));
            let quote = lines.get(first as usize - 1..last as usize).unwrap_or_default().join("\n");
            let (title, body, suggestion) = (format!("Title {words}"), words.clone(), Some(words));
            let finding = Finding { title, body, suggestion, start_line: Some(first), ..quoting("f", last, &quote) };
            let diff = Diff::new(vec![changed("f", "", &file)], 0);
            let sanitiser = &Sanitiser::new(Vec::new());
            let shown = Sources::decide(&[("head", "f", &file)], |sources| {
                Ground::new("head", &diff, sources).finding(&finding).map(|found| Shown::new(&found, sources, sanitiser))
            });
            prop_assume!(shown.is_some());
            let text = Page { sanitiser, width }.finding(&shown.unwrap());
            prop_assert!(text.contains("Title") && !text.contains("\u{1b}[2J"), "{text:?}");
            prop_assert!(!text.contains(|c: char| steers(c) || (c.is_control() && !"\n\t\u{1b}".contains(c))), "{text:?}");
        }
    }
}
