//! Diffs between trees, in the form that GitHub reports them.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;
use std::sync::Arc;

use super::lines::{Edit, edits, split};
use super::{Blob, Tree};

const CONTEXT: usize = 3;
/// As in git, only exact renames are found among more files than this.
const RENAME_LIMIT: usize = 1000;

/// The changed files, sorted by path.
pub type Diff = Arc<[FileDiff]>;

/// The old or the new side of a diff.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Left,
    Right,
}

/// One changed file.
#[derive(Debug, Default)]
pub struct FileDiff {
    pub path: String,
    pub previous_path: Option<String>,
    pub old: Option<Arc<Blob>>,
    pub new: Option<Arc<Blob>>,
    /// Empty for binary files, empty files and pure renames.
    pub patch: String,
    pub additions: usize,
    pub deletions: usize,
    hunks: Vec<Edit>,
}

impl FileDiff {
    fn new(path: &str, old_path: &str, old: Option<&Arc<Blob>>, new: Option<&Arc<Blob>>) -> Self {
        let previous_path = (old_path != path).then(|| old_path.into());
        let mut file =
            Self { path: path.into(), previous_path, old: old.cloned(), new: new.cloned(), ..Self::default() };
        if !old.iter().chain(&new).any(|blob| blob.is_binary()) {
            let [old, new] = [old, new].map(|blob| blob.map(|blob| blob.text()).unwrap_or_default());
            let (old, new) = (split(&old), split(&new));
            for group in edits(&old, &new).chunk_by(|a, b| b.old.start - a.old.end <= 2 * CONTEXT) {
                file.add_hunk(&old, &new, group);
            }
            file.patch.pop();
        }
        file
    }

    fn add_hunk(&mut self, old: &[&str], new: &[&str], group: &[Edit]) {
        let (first, last) = (&group[0], &group[group.len() - 1]);
        let (before, after) = (first.old.start.min(CONTEXT), (old.len() - last.old.end).min(CONTEXT));
        let hunk = Edit {
            old: first.old.start - before..last.old.end + after,
            new: first.new.start - before..last.new.end + after,
        };
        self.patch += &format!("@@ -{} +{} @@{}\n", span(&hunk.old), span(&hunk.new), heading(&old[..hunk.old.start]));
        let mut at = hunk.old.start;
        for edit in group {
            self.add_lines(' ', &old[at..edit.old.start]);
            self.add_lines('-', &old[edit.old.clone()]);
            self.add_lines('+', &new[edit.new.clone()]);
            self.deletions += edit.old.len();
            self.additions += edit.new.len();
            at = edit.old.end;
        }
        self.add_lines(' ', &old[at..hunk.old.end]);
        self.hunks.push(hunk);
    }

    fn add_lines(&mut self, sign: char, lines: &[&str]) {
        for line in lines {
            self.patch.push(sign);
            self.patch += line;
            if !line.ends_with('\n') {
                self.patch += "\n\\ No newline at end of file\n";
            }
        }
    }

    /// GitHub's word for what happened to the file.
    pub fn status(&self) -> &'static str {
        match (&self.old, &self.new, &self.previous_path) {
            (None, ..) => "added",
            (_, None, _) => "removed",
            (.., Some(_)) => "renamed",
            _ => "modified",
        }
    }

    /// The file on one side.
    pub fn blob(&self, side: Side) -> Option<&Arc<Blob>> {
        if side == Side::Left { self.old.as_ref() } else { self.new.as_ref() }
    }

    /// The index of the hunk that shows this line, which counts from one.
    pub fn hunk_of(&self, side: Side, line: usize) -> Option<usize> {
        let index = line.checked_sub(1)?;
        self.hunks.iter().position(|hunk| if side == Side::Left { &hunk.old } else { &hunk.new }.contains(&index))
    }
}

fn span(lines: &Range<usize>) -> String {
    match lines.len() {
        0 => format!("{},0", lines.start),
        1 => lines.end.to_string(),
        count => format!("{},{count}", lines.start + 1),
    }
}

/// Git names the nearest line above a hunk that starts like an identifier.
fn heading(above: &[&str]) -> String {
    let line = above.iter().rfind(|line| line.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_' || c == '$'));
    line.map(|line| format!(" {}", line[..line.floor_char_boundary(80)].trim_end())).unwrap_or_default()
}

/// Compares two trees.
pub fn between(old: &Tree, new: &Tree) -> Diff {
    let (removed, added) = (only_in(old, new), only_in(new, old));
    let renames = renames(&removed, &added);
    let moved: BTreeSet<_> = renames.values().collect();
    let gone = removed.iter().filter(|(path, _)| !moved.contains(path));
    let mut files: Vec<_> = gone.map(|(path, _)| FileDiff::new(path, path, old.get(*path), None)).collect();
    for (path, blob) in new {
        if old.get(path).is_none_or(|old| !Arc::ptr_eq(old, blob) && old.bytes != blob.bytes) {
            let from = renames.get(&**path).copied().unwrap_or(path);
            files.push(FileDiff::new(path, from, old.get(from), Some(blob)));
        }
    }
    files.sort_by(|a, b| a.path.cmp(&b.path));
    files.into()
}

fn only_in<'a>(tree: &'a Tree, other: &Tree) -> Vec<(&'a str, &'a Blob)> {
    tree.iter().filter(|(path, _)| !other.contains_key(*path)).map(|(path, blob)| (&**path, &**blob)).collect()
}

/// New path to old path, for files that share at least half of their bytes. The best pairs go first.
fn renames<'a>(removed: &[(&'a str, &'a Blob)], added: &[(&'a str, &'a Blob)]) -> BTreeMap<&'a str, &'a str> {
    if removed.is_empty() {
        return BTreeMap::new();
    }
    let by_line = removed.len().max(added.len()) <= RENAME_LIMIT;
    let pieces = |blob: &'a Blob| {
        let mut sizes = HashMap::<&[u8], usize>::new();
        for piece in blob.bytes.split_inclusive(|byte| by_line && *byte == b'\n') {
            *sizes.entry(piece).or_default() += piece.len();
        }
        sizes
    };
    let mut holders = HashMap::<&[u8], Vec<(usize, usize)>>::new();
    for (source, (_, blob)) in removed.iter().enumerate() {
        pieces(blob).into_iter().for_each(|(piece, size)| holders.entry(piece).or_default().push((source, size)));
    }
    let mut pairs = Vec::new();
    for (path, blob) in added {
        let mut shared = vec![0; removed.len()];
        for (piece, size) in pieces(blob) {
            holders.get(piece).into_iter().flatten().for_each(|(source, held)| shared[*source] += size.min(*held));
        }
        for ((from, old), shared) in removed.iter().zip(shared).filter(|(_, shared)| *shared > 0) {
            let percent = 100 * shared / old.bytes.len().max(blob.bytes.len());
            if percent >= 50 {
                pairs.push((100 - percent, *path, *from));
            }
        }
    }
    pairs.sort_unstable();
    let (mut renames, mut used) = (BTreeMap::new(), BTreeSet::new());
    for (_, to, from) in pairs {
        if !renames.contains_key(to) && used.insert(from) {
            renames.insert(to, from);
        }
    }
    renames
}
