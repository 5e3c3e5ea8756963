//! Finds quoted code in lines, whatever white space, diff markers and line numbers the quote carries.

use std::ops::RangeInclusive;

use super::sanitise::REDACTED;
use crate::diff::Mark;
use crate::finding::Side;
use crate::prompt::neutral::restore;
use crate::text::squash;

/// A quote up to this long may overlap itself, as in a run of equal lines. For any length, that would be quadratic.
const OVERLAP_BYTES: usize = 256;

#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    pub number: u32,
    pub mark: Mark,
    pub text: &'a str,
    /// It does not follow the line before it in the file.
    pub after_gap: bool,
}

impl Line<'_> {
    /// Whether its number counts on that side. Only a removed line bears its old one.
    pub fn is_on(&self, side: Side) -> bool {
        (self.mark == Mark::Removed) == (side == Side::Left)
    }
}

/// Lines as one string without white space, so that a quote may break anywhere.
#[derive(Debug)]
pub struct Haystack<'a> {
    pub lines: Vec<Line<'a>>,
    text: String,
    /// Where each line starts and ends in `text`.
    bounds: Vec<(usize, usize)>,
}

/// One occurrence of a quote.
#[derive(Clone, Debug)]
pub struct Hit<'h> {
    /// Indexes into the haystack's lines.
    pub lines: RangeInclusive<usize>,
    /// The parts of its first and last line that the quote leaves out.
    pub margins: (&'h str, &'h str),
}

impl<'a> Haystack<'a> {
    pub fn new(lines: impl Iterator<Item = Line<'a>>) -> Self {
        let (lines, mut text, mut bounds) = (lines.collect::<Vec<_>>(), String::new(), Vec::new());
        for line in &lines {
            text.extend(line.after_gap.then_some('\n'));
            let start = text.len();
            text.push_str(&squash(line.text));
            bounds.push((start, text.len()));
        }
        Self { lines, text, bounds }
    }

    pub fn of_file(text: &'a str) -> Self {
        Self::new(text.lines().zip(1..).map(|(text, number)| Line {
            number,
            mark: Mark::Context,
            text,
            after_gap: false,
        }))
    }

    /// Every occurrence of `needle`, which holds no white space.
    pub fn hits<'h>(&'h self, needle: &'h str) -> impl Iterator<Item = Hit<'h>> {
        let (finder, mut from) = (memchr::memmem::Finder::new(needle), 0);
        std::iter::from_fn(move || {
            let start = from + finder.find(&self.text.as_bytes()[from..]).filter(|_| !needle.is_empty())?;
            let end = start + needle.len();
            let first = self.bounds.partition_point(|bounds| bounds.1 <= start);
            let last = self.bounds.partition_point(|bounds| bounds.1 < end);
            from = if needle.len() <= OVERLAP_BYTES { end.min(self.bounds[first].1) } else { end };
            let margins = (&self.text[self.bounds[first].0..start], &self.text[end..self.bounds[last].1]);
            Some(Hit { lines: first..=last, margins })
        })
    }

    pub fn contains(&self, needle: &str) -> bool {
        self.hits(needle).next().is_some()
    }
}

/// One way to read a quote.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    /// Its lines without white space. None is empty.
    pub lines: Vec<String>,
    /// It holds our escapes as they are, so the code really has them.
    pub literal: bool,
}

/// A line without the number and the marker that the prompt, a diff or a Read put before it.
fn bare(line: &str) -> &str {
    let line = line.trim_start().trim_start_matches(|c: char| c.is_ascii_digit());
    let line = line.strip_prefix([':', '|', '→']).unwrap_or(line);
    line.strip_prefix(['+', '-']).unwrap_or(line)
}

/// A quote that was only a secret has nothing left to look for once it has travelled between jobs.
pub fn has_code(quote: &str) -> bool {
    match quote.contains(REDACTED) {
        true => quote.replace(REDACTED, "").contains(char::is_alphabetic),
        false => !squash(quote).is_empty(),
    }
}

/// The ways to read a quote, the most literal first.
pub fn readings(quote: &str) -> Vec<Reading> {
    let restored = restore(quote);
    let mut all: Vec<Reading> = Vec::new();
    for (text, literal) in [(quote, restored != quote), (restored.as_str(), false)] {
        let unfenced = text.lines().filter(|line| !line.trim_start().starts_with("```") && !line.starts_with("@@"));
        let unfenced = unfenced.collect::<Vec<_>>().join("\n");
        let stripped = unfenced.trim().trim_matches('`').lines().map(bare);
        // An answer that has travelled between jobs has lost its secrets, so those are gaps like any other.
        let stripped = stripped
            .flat_map(|line| line.split("..."))
            .flat_map(|line| line.split(REDACTED))
            .flat_map(|line| line.split(['…', '⋯']));
        for lines in [text.lines().collect::<Vec<_>>(), stripped.collect()] {
            let lines: Vec<_> = lines.into_iter().map(squash).filter(|line| !line.is_empty()).collect();
            if !lines.is_empty() && all.iter().all(|known| known.lines != lines) {
                all.push(Reading { lines, literal });
            }
        }
    }
    all
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::prompt::neutral::neutralise;

    #[test]
    fn a_quote_is_found_on_each_line_where_it_starts() {
        let haystack = Haystack::of_file("a()\n  }\n }\n}\n");
        assert_eq!(haystack.hits("}}").map(|hit| hit.lines).collect::<Vec<_>>(), [1..=2, 2..=3]);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn lines_quoted_from_the_prompt_are_found(
            lines in prop::collection::vec("[a-cé][a-c@\\\\ +1-]{0,6}", 1..8),
            pick in any::<prop::sample::Index>(),
        ) {
            let (file, from) = (lines.join("\n"), pick.index(lines.len()));
            let shown: Vec<_> = lines.iter().zip(1..).skip(from).map(|(line, n)| format!("{n}+ {line}")).collect();
            let haystack = Haystack::of_file(&file);
            let needles: Vec<_> = readings(&neutralise(&shown.join("\n"))).iter().map(|r| r.lines.concat()).collect();
            prop_assert!(needles.contains(&squash(&lines[from..].concat())));
            let hit = haystack.hits(needles.last().unwrap()).next().unwrap();
            prop_assert!(*hit.lines.end() < lines.len());
        }
    }
}
