//! Ties a finding to the code that it quotes. The quote beats the model's line number.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use super::quote::{Haystack, Hit, Line, Reading, has_code, readings};
use super::suggestion;
use crate::diff::anchor::{Anchor, Place, Span, code_hash};
use crate::diff::sources::Sources;
use crate::diff::{Diff, FileDiff, Mark};
use crate::finding::{Finding, Side};
use crate::prompt::neutral::restore;

/// A shorter quote proves nothing about a file that the model did not name.
const TELLING_BYTES: usize = 16;

/// Where some code stands at the head.
#[derive(Clone, Debug, PartialEq)]
pub struct Located {
    pub anchor: Anchor,
    pub code: String,
    /// The parts of the first and last line that the quote leaves out. `None` without an unbroken quote.
    pub margins: Option<(String, String)>,
    /// See [`Reading::literal`].
    pub literal: bool,
}

/// A finding whose place is verified, and whose text is free of our escapes.
#[derive(Clone, Debug, PartialEq)]
pub struct Grounded {
    pub finding: Finding,
    pub anchor: Anchor,
    pub code: String,
    /// The lines that an inline comment takes. `None` when GitHub would refuse one.
    pub inline: Option<Span>,
    /// The suggestion can replace exactly those lines.
    pub applies: bool,
}

impl Grounded {
    /// The finding with its verified place.
    pub fn placed(&self) -> Finding {
        let Place { path, side, span } = self.anchor.place.clone();
        let start_line = span.filter(|span| span.0 < span.1).map(|span| span.0);
        Finding { file: path, side, start_line, line: span.map(|span| span.1), ..self.finding.clone() }
    }
}

/// A file's path, and the mark of the rows of its patch that are left out.
type View<'a> = (&'a str, Option<Mark>);

pub struct Ground<'a> {
    head: &'a str,
    diff: &'a Diff,
    sources: &'a Sources,
    patches: RefCell<HashMap<View<'a>, Rc<Haystack<'a>>>>,
    files: RefCell<HashMap<String, Rc<Haystack<'a>>>>,
}

/// The place that a quote is said to come from.
#[derive(Clone, Copy, Debug)]
pub struct Claim<'c> {
    pub path: &'c str,
    pub side: Side,
    pub span: Option<Span>,
}

impl<'c> From<&'c Place> for Claim<'c> {
    fn from(place: &'c Place) -> Self {
        Self { path: &place.path, side: place.side, span: place.span }
    }
}

impl<'a> Ground<'a> {
    pub fn new(head: &'a str, diff: &'a Diff, sources: &'a Sources) -> Self {
        Self { head, diff, sources, patches: RefCell::default(), files: RefCell::default() }
    }

    /// `None` when the evidence is found nowhere.
    pub fn finding(&self, finding: &Finding) -> Option<Grounded> {
        let path = resolve_path(self.diff, &finding.file);
        let (first, last) = (finding.start_line.or(finding.line), finding.line.or(finding.start_line));
        let span = first.zip(last).map(|(a, b)| Span(a.min(b).max(1), a.max(b))).filter(|span| span.1 > 0);
        let claim = Claim { path: &path, side: finding.side, span };
        let located = match finding.evidence.as_deref().filter(|quote| has_code(quote)) {
            Some(quote) => self.quote(quote, claim)?,
            None => self.unquoted(claim),
        };
        let text = |text: &str| if located.literal { text.to_owned() } else { restore(text) };
        let suggestion = finding.suggestion.as_deref().map(|code| text(suggestion::bare(code, &located.code)));
        let suggestion = suggestion.filter(|code| code.lines().ne(located.code.lines()));
        let file = self.diff.file(&located.anchor.place.path);
        let file = file.filter(|file| file.patch().is_some_and(|patch| !patch.rebuilt));
        let replaced =
            file.zip(suggestion.as_deref()).and_then(|(file, code)| suggestion::range(file, &located, span, code));
        Some(Grounded {
            finding: Finding { title: text(&finding.title), body: text(&finding.body), suggestion, ..finding.clone() },
            inline: replaced.or_else(|| inline(file?, &located.anchor.place)),
            applies: replaced.is_some(),
            anchor: located.anchor,
            code: located.code,
        })
    }

    /// Looks in the diff of the claimed file, then in that file at the head, then in the rest of the diff.
    pub fn quote(&self, quote: &str, claim: Claim) -> Option<Located> {
        let (readings, file) = (readings(quote), self.diff.file(claim.path));
        for unbroken in [true, false] {
            let in_patch = file.and_then(|file| self.in_patch(file, &readings, claim, unbroken));
            let in_file = || self.search(&*self.file(claim.path)?, &readings, claim, unbroken);
            if let Some(found) = in_patch.or_else(in_file) {
                return Some(found);
            }
        }
        let mut longer = self.diff.files().iter().filter(|file| is_short_for(claim.path, &file.path));
        if let Some(found) =
            longer.find_map(|file| self.in_patch(file, &readings, Claim { path: &file.path, ..claim }, true))
        {
            return Some(found);
        }
        let telling: Vec<_> = readings.into_iter().filter(|r| r.lines.concat().len() >= TELLING_BYTES).collect();
        let mut others = self.diff.files().iter().filter(|file| !telling.is_empty() && file.path != claim.path);
        others.find_map(|file| self.in_patch(file, &telling, Claim { path: &file.path, ..claim }, true))
    }

    /// The claimed lines if they exist, and else the whole file.
    pub fn unquoted(&self, claim: Claim) -> Located {
        let file = self.diff.file(claim.path);
        let numbered = |haystack: Rc<Haystack>, side: Side| {
            let (span, lines) = (claim.span?, &haystack.lines);
            let last = lines.iter().position(|line| line.is_on(side) && line.number == span.1)?;
            let hunk = &lines[lines[..=last].iter().rposition(|line| line.after_gap).unwrap_or(0)..=last];
            let first = hunk.iter().position(|line| line.is_on(side) && line.number >= span.0)?;
            Some(self.located(claim.path, &hunk[first..]))
        };
        let left_out = if claim.side == Side::Left { Mark::Added } else { Mark::Removed };
        let in_patch = file.and_then(|file| numbered(self.patch(file, Some(left_out)), claim.side));
        let in_file = || claim.span.and_then(|_| numbered(self.file(claim.path)?, Side::Right));
        in_patch.or_else(in_file).unwrap_or_else(|| {
            let anchor =
                Anchor { commit: self.head.into(), place: Place::file(claim.path), hash: file.map(|_| code_hash("")) };
            Located { anchor, code: String::new(), margins: None, literal: false }
        })
    }

    fn patch(&self, file: &'a FileDiff, left_out: Option<Mark>) -> Rc<Haystack<'a>> {
        let build = || {
            let mut after_gap = false;
            Rc::new(Haystack::new(file.rows().filter_map(|row| {
                after_gap |= row.heading.is_some();
                let kept = Some(row.mark) != left_out;
                kept.then(|| Line {
                    number: row.line(),
                    mark: row.mark,
                    text: row.text,
                    after_gap: std::mem::take(&mut after_gap),
                })
            })))
        };
        self.patches.borrow_mut().entry((&file.path, left_out)).or_insert_with(build).clone()
    }

    fn file(&self, path: &str) -> Option<Rc<Haystack<'a>>> {
        let text = (!path.is_empty()).then(|| self.sources.get(self.head, path))?.text()?;
        Some(
            self.files
                .borrow_mut()
                .entry(path.to_owned())
                .or_insert_with(|| Rc::new(Haystack::of_file(&text.raw)))
                .clone(),
        )
    }

    fn in_patch(&self, file: &'a FileDiff, readings: &[Reading], claim: Claim, unbroken: bool) -> Option<Located> {
        let sides = match claim.side {
            Side::Right => [Some(Mark::Removed), Some(Mark::Added), None],
            Side::Left => [Some(Mark::Added), Some(Mark::Removed), None],
        };
        // Without removed rows, the three views are one.
        let mut views = sides.into_iter().filter(|left_out| file.deletions > 0 || *left_out == Some(Mark::Removed));
        views.find_map(|left_out| self.search(&self.patch(file, left_out), readings, claim, unbroken))
    }

    /// A broken quote counts when each of its lines is there, and stands where its longest line does.
    fn search(&self, haystack: &Haystack, readings: &[Reading], claim: Claim, unbroken: bool) -> Option<Located> {
        readings.iter().find_map(|reading| {
            let needle = match unbroken {
                true => reading.lines.concat(),
                false if reading.lines.iter().all(|line| haystack.contains(line)) => {
                    reading.lines.iter().max_by_key(|line| line.len())?.clone()
                }
                false => return None,
            };
            let hits = haystack.hits(&needle).filter(|hit| !skips_added_lines(&haystack.lines[hit.lines.clone()]));
            let hit = hits.min_by_key(|hit| remoteness(haystack, hit, claim))?;
            let margins = unbroken.then(|| (hit.margins.0.to_owned(), hit.margins.1.to_owned()));
            Some(Located { margins, literal: reading.literal, ..self.located(claim.path, &haystack.lines[hit.lines]) })
        })
    }

    fn located(&self, path: &str, lines: &[Line]) -> Located {
        let (side, span) = standing(lines);
        let kept: Vec<_> = lines.iter().filter(|line| line.is_on(side)).collect();
        let place = Place { path: path.to_owned(), side, span };
        let code = kept.iter().map(|line| line.text).collect::<Vec<_>>().join("\n");
        let hash = kept.last().map(|last| code_hash(if side == Side::Left { &code } else { last.text }));
        Located { anchor: Anchor { commit: self.head.into(), place, hash }, code, margins: None, literal: false }
    }
}

/// Lines that add something stand on the right, and lines that only remove on the left.
fn standing(lines: &[Line]) -> (Side, Option<Span>) {
    let has = |mark| lines.iter().any(|line| line.mark == mark);
    let side = if has(Mark::Removed) && !has(Mark::Added) { Side::Left } else { Side::Right };
    let numbers = || lines.iter().filter(|line| line.is_on(side)).map(|line| line.number);
    (side, numbers().next().zip(numbers().next_back()).map(|(first, last)| Span(first, last)))
}

/// Whether these are unchanged lines that stood together only in the old file.
fn skips_added_lines(lines: &[Line]) -> bool {
    lines.iter().all(|line| line.mark == Mark::Context)
        && lines.windows(2).any(|pair| pair[0].number.abs_diff(pair[1].number) > 1)
}

/// Of equal code, the nearest wins. Away from the claimed line, whole lines and changed lines are likelier.
fn remoteness(haystack: &Haystack, hit: &Hit, claim: Claim) -> u32 {
    let lines = &haystack.lines[hit.lines.clone()];
    let distance = claim.span.zip(standing(lines).1).map_or(1, |(claimed, span)| claimed.distance(span));
    let doubt =
        4 * u32::from(hit.margins != ("", "")) + 3 * u32::from(lines.iter().all(|line| line.mark == Mark::Context));
    if distance == 0 { doubt.min(1) } else { distance.saturating_add(doubt + 1) }
}

/// The part of a place that lies in one hunk.
fn inline(file: &FileDiff, place: &Place) -> Option<Span> {
    let (span, left) = (place.span?, place.side == Side::Left);
    let mut inside = file.rows().skip_while(|row| (row.mark == Mark::Removed) != left || row.line() < span.0);
    let first = inside.next().map(|row| row.line()).filter(|line| *line <= span.1)?;
    let same_side = inside.take_while(|row| row.heading.is_none()).filter(|row| (row.mark == Mark::Removed) == left);
    Some(Span(first, same_side.map(|row| row.line()).take_while(|line| *line <= span.1).last().unwrap_or(first)))
}

/// Whether `short` is `path` without its first folders.
pub fn is_short_for(short: &str, path: &str) -> bool {
    path.strip_suffix(short).is_some_and(|folders| folders.ends_with('/'))
}

/// The path that the model means: it may add a prefix, or use the name before a rename.
pub fn resolve_path(diff: &Diff, written: &str) -> String {
    let restored = restore(written);
    let tidy = restored.trim().replace('\\', "/");
    let tidy = tidy.trim_start_matches("./");
    let unprefixed = ["a/", "b/"].iter().find_map(|prefix| tidy.strip_prefix(prefix));
    let mut known = [written, &restored, tidy].into_iter().chain(unprefixed).filter_map(|path| diff.file_once_at(path));
    let absolute = || {
        let mut tails = tidy.match_indices('/').filter(|_| tidy.starts_with('/')).map(|(at, _)| &tidy[at + 1..]);
        tails.find_map(|tail| diff.file(tail))
    };
    // A path that is in no way in the diff may still be a file of the head. The quote's search settles that.
    known.next().or_else(absolute).map_or_else(|| tidy.trim_start_matches('/').to_owned(), |file| file.path.clone())
}

#[cfg(test)]
pub(crate) fn quoting(file: &str, line: u32, evidence: &str) -> Finding {
    use crate::finding::{Confidence, Severity};
    Finding {
        file: file.into(),
        line: Some(line),
        start_line: None,
        side: Side::Right,
        severity: Severity::Blocking,
        confidence: Confidence::High,
        title: "Title".into(),
        body: "Body".into(),
        rule: None,
        evidence: Some(evidence.into()),
        suggestion: None,
        same_as: None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diff::changed;

    const OLD: &str = "far_away()\n1\n2\n3\n4\nguard(user)\nkeep()\n";
    const NEW: &str = "far_away()\n1\n2\n3\n4\nkeep()\n@route\nsend(everything, everywhere)\nx = 1\nx = 1\n";

    fn ground(finding: Finding) -> Option<String> {
        let diff = Diff::new(vec![changed("src/a.py", OLD, NEW)], 0);
        let found = Sources::decide(&[("head", "src/a.py", NEW)], |sources| {
            Ground::new("head", &diff, sources).finding(&finding)
        })?;
        Some(format!("{}{}", found.anchor.place, if found.inline.is_some() { "" } else { " note" }))
    }

    #[test]
    fn the_quote_decides_the_place() {
        for (file, line, quote, place) in [
            ("./src/a.py", 99, "send( everything,\n everywhere )", "src/a.py:8"),
            ("/work/repo/src/a.py", 1, "7+ \\@route\n8+ send(everything, everywhere)", "src/a.py:7-8"),
            ("src/a.py", 11, "x = 1", "src/a.py:10"),
            ("src/a.py", 6, "-guard(user)", "src/a.py:6 (removed)"),
            ("src/a.py", 5, "far_away()", "src/a.py:1 note"),
            ("src/a.py", 5, "keep()\n...\nsend(everything, everywhere)", "src/a.py:8"),
            ("a.py", 9, "x = 1", "src/a.py:9"),
            ("src/a.py", 8, "send([redacted], everywhere)", "src/a.py:8"),
            ("src/a.py", 8, "8+ [redacted]", "src/a.py:8"),
            ("other.py", 5, "send(everything, everywhere)", "src/a.py:8"),
        ] {
            assert_eq!(ground(quoting(file, line, quote)).as_deref(), Some(place), "{quote}");
        }
    }

    #[test]
    fn a_quote_does_not_take_in_the_added_lines_that_it_leaves_out() {
        let diff = Diff::new(vec![changed("a", "open(path)\nclose()\nold\n", "open(path)\nadded()\nclose()\n")], 0);
        let found = Ground::new("head", &diff, &Sources::default()).finding(&quoting("a", 1, "open(path)\nclose()"));
        assert_eq!(found.unwrap().anchor.place.to_string(), "a:1");
    }

    #[test]
    fn a_removed_quote_is_measured_by_old_numbers_alone() {
        let diff = Diff::new(vec![changed("a", "x\ny\nxy\n", "1\n2\n3\ny\n")], 0);
        let finding = Finding { side: Side::Left, ..quoting("a", 3, "xy") };
        let found = Ground::new("head", &diff, &Sources::default()).finding(&finding);
        assert_eq!(found.unwrap().anchor.place.to_string(), "a:3 (removed)");
    }

    #[test]
    fn a_quote_that_is_partly_invented_is_not_found() {
        assert_eq!(ground(quoting("src/a.py", 8, "keep()\ninvented()")), None);
    }

    #[test]
    fn without_a_quote_the_line_counts_if_it_exists() {
        let unquoted = |line| ground(Finding { evidence: None, ..quoting("src/a.py", line, "") }).unwrap();
        assert_eq!([8, 1, 400].map(unquoted), ["src/a.py:8", "src/a.py:1 note", "src/a.py note"]);
    }

    #[test]
    fn without_a_quote_removed_lines_go_by_their_old_numbers() {
        let new = "new_1\nnew_2\nkept\nend\n";
        let (diff, sources) = (Diff::new(vec![changed("a", "kept\nold_2\nold_3\nend\n", new)], 0), Sources::default());
        let ground = Ground::new("head", &diff, &sources);
        let code = |span| ground.unquoted(Claim { path: "a", side: Side::Left, span: Some(span) }).code;
        assert_eq!([Span(3, 3), Span(2, 3), Span(1, 2)].map(code), ["old_3", "old_2\nold_3", "old_2"]);
    }
}
