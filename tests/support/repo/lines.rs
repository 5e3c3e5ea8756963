//! Line edits between two texts, and what follows from them: moved lines and merges.

use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::{Blob, Tree};

/// The lines `old` became the lines `new`. Both count from zero.
#[derive(Debug)]
pub struct Edit {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

/// Lines as git sees them: only LF ends one.
pub fn split(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}

/// The edits in order, with at least one equal line between neighbours.
pub fn edits(old: &[&str], new: &[&str]) -> Vec<Edit> {
    let mut edits: Vec<Edit> = Vec::new();
    let (mut at_old, mut at_new) = (0, 0);
    for op in capture_diff_slices(Algorithm::Myers, old, new) {
        let edit = Edit { old: at_old..at_old + op.old_range().len(), new: at_new..at_new + op.new_range().len() };
        (at_old, at_new) = (edit.old.end, edit.new.end);
        match edits.last_mut() {
            _ if op.tag() == DiffTag::Equal => {}
            Some(last) if last.old.end == edit.old.start => (last.old.end, last.new.end) = (at_old, at_new),
            _ => edits.push(edit),
        }
    }
    edits
}

/// Where line `last` of `old` stands in `new`, if the lines `first..=last` are untouched.
pub fn follow(old: &Blob, new: &Blob, first: usize, last: usize) -> Option<usize> {
    if old.bytes == new.bytes {
        return Some(last);
    }
    let edits = edits(&split(&old.text()), &split(&new.text()));
    match edits.iter().rfind(|edit| edit.old.start < last) {
        None => Some(last),
        Some(edit) => (edit.old.end < first).then(|| last - edit.old.end + edit.new.end),
    }
}

/// A three-way merge. `ours` wins every conflict.
pub fn merge(base: &Tree, ours: &Tree, theirs: &Tree) -> Tree {
    let mut merged = ours.clone();
    for (path, old) in base {
        match (ours.get(path), theirs.get(path)) {
            (Some(our), None) if our.bytes == old.bytes => drop(merged.remove(path)),
            (Some(our), Some(their)) if our.bytes == old.bytes => drop(merged.insert(path.clone(), their.clone())),
            (Some(our), Some(their)) if their.bytes != old.bytes && !our.is_binary() => {
                merged.insert(path.clone(), Blob::new(merge_text(&old.text(), &our.text(), &their.text())));
            }
            _ => {}
        }
    }
    for (path, added) in theirs.iter().filter(|(path, _)| !base.contains_key(*path)) {
        merged.entry(path.clone()).or_insert_with(|| added.clone());
    }
    merged
}

fn merge_text(base: &str, ours: &str, theirs: &str) -> String {
    let (base, ours, theirs) = (split(base), split(ours), split(theirs));
    let mut all: Vec<_> = edits(&base, &ours).into_iter().map(|edit| (edit.old, &ours[edit.new])).collect();
    let our_edits = all.len();
    for edit in edits(&base, &theirs) {
        let clash = |our: &Range<usize>| *our == edit.old || (our.start < edit.old.end && edit.old.start < our.end);
        if !all[..our_edits].iter().any(|(our, _)| clash(our)) {
            all.push((edit.old, &theirs[edit.new]));
        }
    }
    all.sort_by_key(|(old, _)| (old.start, old.end));
    let (mut text, mut at) = (String::new(), 0);
    for (old, new) in all {
        text.extend(base[at..old.start].iter().chain(new).copied());
        at = old.end;
    }
    text + &base[at..].concat()
}
