//! Picks the lanes of a review from its diff, so that a small change does not pay for all of them.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use super::depth::{Depth, changed_lines};
use super::kind::Kind;
use crate::diff::{FileDiff, Mark, Status};

/// From here on, subagents are worth what it costs to have each read the diff.
const FAN_OUT_LINES: usize = 200;
/// A change this large gets the lanes that look at a design as a whole.
const SIZEABLE_LINES: usize = 120;
const WORTH_A_TEST_LINES: usize = 30;
/// The words of this much of a diff have called every lane that they will.
const MAX_SCANNED_ROWS: usize = 20_000;

/// One thing to look for, as `prose/lanes.md` describes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Lane {
    order: usize,
    pub name: &'static str,
    pub brief: &'static str,
    /// Conditions, and words in changed lines or paths, that call it.
    when: &'static str,
}

static LANES: LazyLock<Vec<Lane>> = LazyLock::new(|| {
    let lane = |(order, section): (usize, &'static str)| {
        let (name, rest) = section.split_once("\nWhen: ")?;
        let (when, brief) = rest.split_once("\n\n")?;
        Some(Lane { order, name: name.trim(), brief: brief.trim(), when })
    };
    include_str!("../prompt/prose/lanes.md").split("\n## ").enumerate().filter_map(lane).collect()
});

/// The words of a line, with names in camel case taken apart.
fn for_each_word(text: &str, mut visit: impl FnMut(&str)) {
    let (mut word, mut after_lower) = (String::new(), false);
    for byte in text.bytes().chain([b' ']) {
        if !word.is_empty() && (!byte.is_ascii_alphabetic() || (after_lower && byte.is_ascii_uppercase())) {
            visit(&word);
            word.clear();
        }
        word.extend(byte.is_ascii_alphabetic().then(|| char::from(byte.to_ascii_lowercase())));
        after_lower = byte.is_ascii_lowercase();
    }
}

/// `guided`: the team has rules or guidelines for these files.
pub fn pick(files: &[&FileDiff], depth: Depth, guided: bool) -> Vec<Lane> {
    let mut callers: HashMap<&str, Vec<Lane>> = HashMap::new();
    for lane in LANES.iter() {
        lane.when.split([',', ' ']).for_each(|word| callers.entry(word).or_default().push(*lane));
    }
    let mut picked = BTreeSet::new();
    let mut call = |word: &str| picked.extend(callers.get(word).into_iter().flatten());
    let kinds: Vec<_> = files.iter().map(|file| (Kind::of(&file.path), *file)).collect();
    let of_kind = |kind| kinds.iter().filter(move |(own, _)| *own == kind).map(|(_, file)| *file);
    let (lines, new_files) =
        (changed_lines(of_kind(Kind::Code)), of_kind(Kind::Code).filter(|f| f.status == Status::Added).count());
    let conditions = [
        ("`always`", true),
        ("`deep`", depth == Depth::Deep),
        ("`guided`", guided),
        ("`sizeable`", lines >= SIZEABLE_LINES || new_files >= 3),
        ("`testable`", lines >= WORTH_A_TEST_LINES || of_kind(Kind::Test).next().is_some()),
        ("`prose`", of_kind(Kind::Prose).next().is_some()),
    ];
    conditions.into_iter().filter(|(_, holds)| *holds).for_each(|(condition, _)| call(condition));
    let rows =
        of_kind(Kind::Code).flat_map(FileDiff::rows).filter(|row| row.mark != Mark::Context).take(MAX_SCANNED_ROWS);
    for text in of_kind(Kind::Code).map(|file| file.path.as_str()).chain(rows.map(|row| row.text)) {
        for_each_word(text, &mut call);
    }
    picked.into_iter().collect()
}

pub fn fans_out(files: &[&FileDiff], depth: Depth) -> bool {
    depth != Depth::Standard || changed_lines(files.iter().copied()) >= FAN_OUT_LINES
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diff::changed;

    fn names(path: &str, text: &str, depth: Depth) -> Vec<&'static str> {
        pick(&[&changed(path, "", text)], depth, false).iter().map(|lane| lane.name).collect()
    }

    #[test]
    fn a_small_change_gets_only_the_lanes_that_it_calls() {
        assert_eq!(names("a.js", "total = a + b\n", Depth::Standard), ["Correctness"]);
        assert_eq!(
            names("a.js", "checkPassword(mutex)\n", Depth::Standard),
            ["Correctness", "Security", "Concurrency"]
        );
        assert_eq!(names("guide.md", "password\n", Depth::Standard), ["Correctness", "Docs"]);
    }

    #[test]
    fn deep_adds_six_specialists_to_the_twelve_lanes() {
        assert_eq!(LANES.len(), 18);
        assert_eq!(names("a.js", "total = a + b\n", Depth::Deep).len(), 1 + 6);
    }
}
