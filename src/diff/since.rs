//! What the author changed since the last full review.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};
use similar::{DiffOp, DiffTag};

use super::anchor::{Place, Span};
use super::patch::align;
use super::{Content, Diff, FileDiff, Mark, Row};
use crate::finding::Side;
use crate::text::squash;

/// One line of the changes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edit {
    pub mark: Mark,
    /// Its line at the head, or the line that now follows a removal. `None` where that is not known.
    pub line: Option<u32>,
    pub text: String,
}

impl From<Row<'_>> for Edit {
    fn from(row: Row) -> Self {
        Self { mark: row.mark, line: Some(row.new), text: row.text.to_owned() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Change {
    Edits(Vec<Edit>),
    /// The file changed, and which lines did is not known.
    Unknown,
}

/// The changes, by path at the head.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Since(pub BTreeMap<String, Change>);

fn changes(file: &FileDiff) -> Vec<Row<'_>> {
    file.rows().filter(|row| row.mark != Mark::Context).collect()
}

fn between(old: Option<&FileDiff>, new: Option<&FileDiff>) -> Option<Change> {
    if old.zip(new).is_some_and(|(old, new)| old.blob.is_some() && old.blob == new.blob && old.status == new.status) {
        return None;
    }
    if [old, new].iter().flatten().any(|file| file.patch().is_none()) {
        return Some(Change::Unknown);
    }
    let [old, new] = [old, new].map(|file| file.map(changes).unwrap_or_default());
    let [old_keys, new_keys] = [&old, &new].map(|rows| rows.iter().map(|row| (row.mark, row.text)).collect::<Vec<_>>());
    let mut edits = Vec::new();
    for (tag, gone, come) in align(&old_keys, &new_keys).iter().map(DiffOp::as_tag_tuple) {
        if tag != DiffTag::Equal {
            // What the pull request no longer does shows as its reverse.
            let undone = |row: &Row| {
                let mark = if row.mark == Mark::Added { Mark::Removed } else { Mark::Added };
                Edit { mark, line: None, text: row.text.to_owned() }
            };
            edits.extend(old[gone].iter().map(undone).chain(new[come].iter().map(|&row| row.into())));
        }
    }
    (!edits.is_empty()).then_some(Change::Edits(edits))
}

impl Since {
    /// From the diff between two heads, when only the author's commits lie between them.
    pub fn direct(files: &[FileDiff]) -> Self {
        let change = |file: &FileDiff| match &file.content {
            Content::Patch(patch) => Some(Change::Edits(patch.rows().map(Edit::from).collect())),
            _ if file.previous.is_some() && file.additions + file.deletions == 0 => None,
            _ => Some(Change::Unknown),
        };
        Self(files.iter().filter_map(|file| Some((file.path.clone(), change(file)?))).collect())
    }

    /// From the pull request's diff then and now, which leaves out whatever a rebase or a merge brought in.
    pub fn across(then: &[FileDiff], now: &Diff) -> Self {
        let mut left: HashMap<&str, &FileDiff> = then.iter().map(|file| (file.base_path(), file)).collect();
        let pairs: Vec<_> = now.files().iter().map(|file| (left.remove(file.base_path()), file)).collect();
        let by_blob: HashMap<&str, &str> =
            left.iter().filter_map(|(path, file)| Some((file.blob.as_deref()?, *path))).collect();
        let mut all = BTreeMap::new();
        for (old, new) in pairs {
            let old = old.or_else(|| left.remove(by_blob.get(new.blob.as_deref()?)?));
            all.extend(between(old, Some(new)).map(|change| (new.path.clone(), change)));
        }
        for old in left.into_values() {
            all.extend(between(Some(old), None).map(|change| (old.path.clone(), change)));
        }
        Self(all)
    }

    /// Whether a line of the file may have gone or been rewritten.
    pub fn removes_from(&self, path: &str) -> bool {
        match self.0.get(path) {
            Some(Change::Edits(edits)) => edits.iter().any(|edit| edit.mark == Mark::Removed),
            change => change.is_some(),
        }
    }

    /// Whether `place`, which holds `code`, is on something that changed.
    pub fn touches(&self, place: &Place, code: &str) -> bool {
        let (edits, span) = match (self.0.get(&place.path), place.span) {
            (None, _) => return false,
            (Some(Change::Edits(edits)), Some(span)) => (edits, span),
            _ => return true,
        };
        let lines: Vec<String> = code.lines().map(squash).filter(|line| !line.is_empty()).collect();
        let mut runs = edits.chunk_by(|a, b| (a.mark == Mark::Context) == (b.mark == Mark::Context));
        runs.any(|run| {
            let only_removes = run.iter().all(|edit| edit.mark == Mark::Removed);
            run.iter().any(|edit| match (place.side, edit.mark, edit.line) {
                (Side::Left, Mark::Removed, _) | (Side::Right, Mark::Added, None) => {
                    lines.contains(&squash(&edit.text))
                }
                (Side::Right, Mark::Added, Some(line)) => span.holds(Span::line(line)),
                // A deletion changes the lines that close over it.
                (Side::Right, Mark::Removed, Some(next)) => {
                    only_removes && span.distance(Span(next.saturating_sub(1), next)) == 0
                }
                _ => false,
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diff::changed;

    #[test]
    fn a_rebase_adds_nothing_of_the_base() {
        let then = [changed("a", "base\n", "base\nfirst\ndropped\n")];
        let now = Diff::new(vec![changed("a", "upstream\nbase\n", "upstream\nbase\nfirst\nsecond\n")], 0);
        let since = Since::across(&then, &now);
        let edit = |mark, line, text: &str| Edit { mark, line, text: text.into() };
        let expected = vec![edit(Mark::Removed, None, "dropped"), edit(Mark::Added, Some(4), "second")];
        assert_eq!(since.0["a"], Change::Edits(expected));
    }

    #[test]
    fn only_changed_lines_and_the_edges_of_a_deletion_are_touched() {
        let since = Since::direct(&[changed("a", "1\n2\n3\n4\n5\n6\n7\n", "1\ntwo\n3\n4\n5\n7\n")]);
        let touched = |line: &u32| since.touches(&Place::lines("a", Side::Right, Span::line(*line)), "");
        assert_eq!((1..=6).filter(touched).collect::<Vec<_>>(), [2, 5, 6]);
        assert!(since.touches(&Place::file("a"), "") && !since.touches(&Place::file("b"), ""));
    }
}
