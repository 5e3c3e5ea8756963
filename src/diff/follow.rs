//! Follows an anchor from its commit to the head, through edits, moves, renames and rebases.
//!
//! It compares the two versions of the file, so history in between does not matter, and an equal line that
//! always stood elsewhere is not mistaken for the one followed.

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::rc::Rc;

use similar::{DiffOp, DiffTag};

use super::anchor::{Anchor, Place, Span, code_hash};
use super::patch::align;
use super::sources::{Key, Source, Sources, Text};
use super::{Diff, FileDiff, Mark, Row, Status};
use crate::finding::Side;
use crate::text::squashed_key;

/// Lines on each side that make a line's surroundings.
const NEIGHBOURS: usize = 3;
/// Code this long is taken to have moved even when none of its neighbours came along.
const DISTINCTIVE_BYTES: usize = 20;
/// The most files that are opened in the search for one moved line or renamed file.
const MAX_CANDIDATES: usize = 8;

/// What became of an anchor's code.
#[derive(Clone, Debug, PartialEq)]
pub enum Track {
    /// It stands as it was, white space aside. `undisturbed`: so do the lines around it.
    Stands { place: Place, undisturbed: bool },
    /// It was rewritten or deleted. The place is what stands in its stead.
    Changed(Place),
    /// The file cannot be read. The place is where the code last stood.
    Unknown(Place),
}

impl Track {
    pub fn place(&self) -> &Place {
        match self {
            Self::Stands { place, .. } | Self::Changed(place) | Self::Unknown(place) => place,
        }
    }
}

type Alignment = Rc<[DiffOp]>;

pub struct Follower<'a> {
    head: &'a str,
    diff: &'a Diff,
    sources: &'a Sources,
    alignments: RefCell<HashMap<(Key, String), Alignment>>,
    /// Each line of the diff's new side, as its key and the index of its file, in order.
    shown_in: OnceCell<Vec<(u64, usize)>>,
}

/// The old text and the lines in it that are followed.
struct Origin<'a> {
    lines: &'a [String],
    range: Range<usize>,
    code: String,
}

impl Origin<'_> {
    /// The whole lines from `start` on that spell the code, however a formatter broke them.
    fn run_at(&self, lines: &[String], start: usize) -> Option<Range<usize>> {
        let mut rest = self.code.as_str();
        lines.get(start).filter(|line| !line.is_empty())?;
        for (offset, line) in lines[start..].iter().enumerate() {
            rest = rest.strip_prefix(line.as_str())?;
            if rest.is_empty() {
                return Some(start..start + offset + 1);
            }
        }
        None
    }

    /// How many of its neighbours stand around `range` of `lines` too, and how many it has.
    fn company(&self, lines: &[String], range: &Range<usize>) -> (usize, usize) {
        let (theirs, ours) = (neighbours(lines, range), neighbours(self.lines, &self.range));
        (ours.iter().filter(|line| theirs.contains(line)).count(), ours.len())
    }
}

fn neighbours<'a>(lines: &'a [String], range: &Range<usize>) -> Vec<&'a String> {
    let filled = |line: &&String| !line.is_empty();
    let before = lines[..range.start].iter().rev().filter(filled).take(NEIGHBOURS);
    before.chain(lines[range.end..].iter().filter(filled).take(NEIGHBOURS)).collect()
}

fn right(path: &str, range: Range<usize>) -> Place {
    Place::lines(path, Side::Right, Span(range.start as u32 + 1, range.end.max(range.start + 1) as u32))
}

/// The lines of the new text that stand for the old line `index`, and whether that is the same line.
fn image(ops: &[DiffOp], index: usize) -> (Range<usize>, bool) {
    match ops.get(ops.partition_point(|op| op.old_range().end <= index)).map(DiffOp::as_tag_tuple) {
        Some((DiffTag::Equal, old, new)) => {
            let at = new.start + index.saturating_sub(old.start);
            (at..at + 1, true)
        }
        Some((_, _, new)) => (new, false),
        None => (0..0, false),
    }
}

impl<'a> Follower<'a> {
    pub fn new(head: &'a str, diff: &'a Diff, sources: &'a Sources) -> Self {
        Self { head, diff, sources, alignments: RefCell::default(), shown_in: OnceCell::new() }
    }

    pub fn follow(&self, anchor: &Anchor) -> Track {
        let Some(hash) = anchor.hash.as_deref().filter(|_| anchor.commit != self.head) else {
            return Track::Stands { place: anchor.place.clone(), undisturbed: anchor.commit == self.head };
        };
        match anchor.place.span {
            None => match self.diff.file(self.home(anchor)) {
                Some(file) => Track::Stands { place: Place::file(&file.path), undisturbed: false },
                None if self.diff.unlisted > 0 => Track::Unknown(anchor.place.clone()),
                None => Track::Changed(anchor.place.clone()),
            },
            Some(span) if anchor.place.side == Side::Left => self.follow_removal(anchor, span, hash),
            Some(span) => self.follow_lines(anchor, span, hash),
        }
    }

    /// The path that the anchor's file has at the head.
    pub fn home<'b>(&'b self, anchor: &'b Anchor) -> &'b str {
        let path = anchor.place.path.as_str();
        let known = self.diff.file_once_at(path);
        if let Some(file) = known.filter(|file| file.status != Status::Removed) {
            return &file.path;
        }
        if known.is_none() && !matches!(self.sources.get(self.head, path), Source::Absent) {
            return path;
        }
        let old = self.sources.get(&anchor.commit, path).text();
        old.and_then(|old| self.renamed_to(&anchor.commit, old)).unwrap_or(path)
    }

    /// The files whose new side may show this line. Callers check by reading them.
    fn shown_in(&self, line: &str) -> impl Iterator<Item = &'a FileDiff> {
        let files = self.diff.files();
        let index = self.shown_in.get_or_init(|| {
            let rows = files.iter().enumerate().flat_map(|(at, file)| file.rows().map(move |row| (row, at)));
            let shown = rows.filter(|(row, _)| row.mark != Mark::Removed);
            let mut index: Vec<_> = shown.map(|(row, at)| (squashed_key(row.text), at)).collect();
            index.sort_unstable();
            index.dedup();
            index
        });
        let (key, blank) = (squashed_key(line), line.is_empty());
        let from = index[index.partition_point(|entry| entry.0 < key)..].iter();
        from.take_while(move |entry| entry.0 == key && !blank).map(move |entry| &files[entry.1])
    }

    /// GitHub reports renames against the base only, so one between two pushes is found by content:
    /// a file that did not exist then, and that is mostly made of the old file's lines.
    fn renamed_to(&self, commit: &str, old: &Text) -> Option<&'a str> {
        let mut shared: HashMap<&str, usize> = HashMap::new();
        let lines: HashSet<&String> = old.squashed().iter().collect();
        for file in lines.iter().flat_map(|line| self.shown_in(line).take(MAX_CANDIDATES)) {
            *shared.entry(&file.path).or_default() += 1;
        }
        let mut ranked: Vec<_> = shared.into_iter().collect();
        ranked.sort_by_key(|&(path, lines)| (std::cmp::Reverse(lines), path));
        let is_heir = |path: &&str| {
            let is_new = matches!(self.sources.get(commit, path), Source::Absent);
            let kept = self
                .sources
                .get(self.head, path)
                .text()
                .map_or(0, |new| new.squashed().iter().collect::<HashSet<_>>().intersection(&lines).count());
            is_new && 2 * kept >= lines.len()
        };
        ranked.into_iter().take(MAX_CANDIDATES).map(|(path, _)| path).find(is_heir)
    }

    /// A removed line stands for as long as the pull request removes it.
    fn follow_removal(&self, anchor: &Anchor, span: Span, hash: &str) -> Track {
        let path = self.diff.file_once_at(&anchor.place.path).map_or_else(|| self.home(anchor), |file| &file.path);
        let file = self.diff.file(path);
        let removed: Vec<_> =
            file.into_iter().flat_map(FileDiff::rows).filter(|row| row.mark == Mark::Removed).collect();
        let same = |(at, first): (usize, &Row)| {
            let span = Span(first.old, first.old.saturating_add(span.length() - 1));
            let code: String = removed[at..].iter().take_while(|row| row.old <= span.1).map(|row| row.text).collect();
            (code_hash(&code) == hash).then_some(span)
        };
        match removed.iter().enumerate().filter_map(same).min_by_key(|found| found.0.abs_diff(span.0)) {
            Some(span) => Track::Stands { place: Place::lines(path, Side::Left, span), undisturbed: false },
            None if file.is_some_and(|file| file.patch().is_none()) && self.lines(self.head, path).is_none() => {
                Track::Unknown(Place::lines(path, Side::Left, span))
            }
            None => Track::Changed(Place::lines(path, Side::Left, span)),
        }
    }

    fn alignment(&self, from: Key, old: &[String], to: &str, new: &[String]) -> Alignment {
        self.alignments.borrow_mut().entry((from, to.to_owned())).or_insert_with(|| align(old, new).into()).clone()
    }

    /// The lines of a file, none if it is absent, or `None` if they cannot be known.
    fn lines(&self, commit: &str, path: &str) -> Option<&'a [String]> {
        match self.sources.get(commit, path) {
            Source::Text(text) => Some(text.squashed()),
            Source::Absent => Some(&[]),
            // One NUL byte makes a file binary, and fixes nothing.
            Source::Binary | Source::Unread => None,
        }
    }

    fn follow_lines(&self, anchor: &Anchor, span: Span, hash: &str) -> Track {
        let home = self.home(anchor);
        let last_known = Place::lines(home, Side::Right, span);
        let (Some(old), Some(new)) = (self.lines(&anchor.commit, &anchor.place.path), self.lines(self.head, home))
        else {
            return Track::Unknown(last_known);
        };
        let range = span.0.saturating_sub(1) as usize..span.1 as usize;
        let Some(code) = old.get(range.clone()).filter(|lines| !lines.is_empty()).map(<[String]>::concat) else {
            // GitHub no longer has the commit, so only the hash is left to go by.
            let twins = new.iter().enumerate().filter(|(_, line)| code_hash(line) == hash).map(|(index, _)| index);
            return match twins.min_by_key(|index| (index + 1).abs_diff(range.end)) {
                Some(index) => Track::Stands { place: right(home, index..index + 1), undisturbed: false },
                None => Track::Changed(last_known),
            };
        };
        let origin = Origin { lines: old, range: range.clone(), code };
        let ops = self.alignment(Key::new(&anchor.commit, &anchor.place.path), old, home, new);
        let (start, end) = (image(&ops, range.start).0.start, image(&ops, range.end - 1).0.end);
        if range.clone().all(|index| image(&ops, index).1 || (old[index].is_empty() && range.len() > 1)) {
            let (kept, had) = origin.company(new, &(start..end));
            return Track::Stands { place: right(home, start..end), undisturbed: kept == had };
        }
        let reflowed = (start..end).find_map(|at| origin.run_at(new, at)).map(|run| right(home, run));
        match reflowed.or_else(|| self.moved(anchor, &origin, home, (new, ops))) {
            Some(place) => Track::Stands { place, undisturbed: false },
            None if new.is_empty() => Track::Changed(Place::file(home)),
            None => Track::Changed(right(home, start.min(new.len() - 1)..end)),
        }
    }

    /// Where the code has newly appeared, in its own file or another.
    fn moved(&self, anchor: &Anchor, origin: &Origin, home: &str, own: (&'a [String], Alignment)) -> Option<Place> {
        let first = origin.lines[origin.range.clone()].iter().find(|line| !line.is_empty())?;
        let others = self.shown_in(first).filter(|file| file.path != home).take(MAX_CANDIDATES);
        let others = others.filter_map(|file| {
            let (old, new) = (self.lines(&anchor.commit, &file.path), self.lines(self.head, &file.path));
            let ops = self.alignment(Key::new(&anchor.commit, &file.path), old?, &file.path, new?);
            Some((file.path.as_str(), (new?, ops)))
        });
        let mut best = None;
        for (path, (lines, ops)) in [(home, own)].into_iter().chain(others) {
            let inserted = ops.iter().filter(|op| op.tag() != DiffTag::Equal).flat_map(DiffOp::new_range);
            for run in inserted.filter_map(|at| origin.run_at(lines, at)) {
                let (kept, _) = origin.company(lines, &run);
                let plausible = kept >= 2 || origin.code.len() >= DISTINCTIVE_BYTES;
                if plausible && best.as_ref().is_none_or(|(most, _)| kept > *most) {
                    best = Some((kept, right(path, run)));
                }
            }
        }
        best.map(|(_, place)| place)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diff::changed;

    const OLD: &str = "one()\ntwo()\nrun(query + user_input, now)\nthree()\nfour()\n";

    /// Follows line 3 of `a`, in a pull request that adds every file.
    fn follow(before: &[(&str, &str)], after: &[(&str, &str)]) -> String {
        let diff = Diff::new(after.iter().map(|(path, text)| changed(path, "", text)).collect(), 0);
        let old = before.iter().map(|&(path, text)| ("old", path, text));
        let files: Vec<_> = old.chain(after.iter().map(|&(path, text)| ("new", path, text))).collect();
        let (place, hash) = (Place::lines("a", Side::Right, Span::line(3)), code_hash(OLD.lines().nth(2).unwrap()));
        let anchor = Anchor { commit: "old".into(), place, hash: Some(hash) };
        match Sources::decide(&files, |sources| Follower::new("new", &diff, sources).follow(&anchor)) {
            Track::Stands { place, .. } => format!("stands {place}"),
            Track::Changed(place) => format!("changed {place}"),
            Track::Unknown(_) => "unknown".into(),
        }
    }

    #[test]
    fn a_line_stands_through_layout_moves_and_renames() {
        let before = [("a", OLD)];
        assert_eq!(follow(&before, &[("a", &format!("top()\n{}", OLD.replace("run", "\trun")))]), "stands a:4");
        assert_eq!(follow(&before, &[("a", &OLD.replace(", now", ",\n  now"))]), "stands a:3-4");
        assert_eq!(follow(&before, &[("b", OLD)]), "stands b:3");
        let rest = "one()\ntwo()\nthree()\nfour()\n";
        assert_eq!(follow(&before, &[("a", rest), ("b", "run(query + user_input, now)\n")]), "stands b:1");
    }

    #[test]
    fn a_rewritten_line_has_changed_whatever_stands_elsewhere() {
        let fixed = OLD.replace("run(query + user_input, now)", "guard(run(query + user_input, now))");
        assert_eq!(follow(&[("a", OLD), ("twin", OLD)], &[("a", &fixed), ("twin", OLD)]), "changed a:3");
        assert_eq!(follow(&[("a", &OLD.repeat(2))], &[("a", &format!("{fixed}{OLD}"))]), "changed a:3");
        assert_eq!(follow(&[("a", OLD)], &[("renamed", &fixed)]), "changed renamed:3");
        assert_eq!(follow(&[("a", OLD), ("twin", OLD)], &[("twin", OLD)]), "changed a");
    }

    #[test]
    fn without_the_old_commit_the_hash_decides() {
        assert_eq!(follow(&[], &[("a", &format!("top()\n{OLD}"))]), "stands a:4");
        assert_eq!(follow(&[], &[("a", "other()\n")]), "changed a:3");
    }
}
