//! Patches, anchors, following a line, and the changes since a review.

pub mod anchor;
pub mod follow;
pub mod patch;
pub mod since;
pub mod sources;

use serde::{Deserialize, Serialize};

pub use self::patch::{Mark, Patch, Row};
use crate::text::digest;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Added,
    Removed,
    Renamed,
    Copied,
    #[serde(other)]
    Modified,
}

/// What there is to read of a changed file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Content {
    Patch(Patch),
    /// No line changed: a binary or empty file, a pure rename, a new mode.
    NoLines,
    /// Listed and not shown, for the reason given. It does not count against coverage.
    Hidden(String),
    /// It has changes that nobody is shown, so the review is partial.
    Missing,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FileDiff {
    pub path: String,
    /// The path before a rename or a copy.
    pub previous: Option<String>,
    pub status: Status,
    pub additions: usize,
    pub deletions: usize,
    /// The id of the file's blob, which stands for the content where there is no patch.
    pub blob: Option<String>,
    pub content: Content,
}

impl FileDiff {
    pub fn patch(&self) -> Option<&Patch> {
        match &self.content {
            Content::Patch(patch) => Some(patch),
            _ => None,
        }
    }

    /// The rows of its patch, if it has one.
    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        self.patch().into_iter().flat_map(Patch::rows)
    }

    /// Where the file stands in the base.
    pub fn base_path(&self) -> &str {
        self.previous.as_deref().unwrap_or(&self.path)
    }

    pub fn is_hidden(&self) -> bool {
        matches!(self.content, Content::Hidden(_))
    }

    /// Takes the changes from the two versions of the file's text.
    pub fn rebuild(&mut self, old: &str, new: &str) {
        self.set_patch(Patch::between(old, new));
    }

    /// Takes the changes from a patch.
    pub fn set_patch(&mut self, patch: Patch) {
        let count = |mark| patch.rows().filter(|row| row.mark == mark).count();
        (self.additions, self.deletions) = (count(Mark::Added), count(Mark::Removed));
        self.content = if patch.size() == 0 { Content::NoLines } else { Content::Patch(patch) };
    }
}

/// The changed files of a pull request, in path order.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Diff {
    files: Vec<FileDiff>,
    /// Changed files that GitHub does not list.
    pub unlisted: usize,
}

impl Diff {
    pub fn new(mut files: Vec<FileDiff>, unlisted: usize) -> Self {
        files.sort_by(|a, b| a.path.cmp(&b.path));
        Self { files, unlisted }
    }

    pub fn files(&self) -> &[FileDiff] {
        &self.files
    }

    pub fn paths(&self) -> Vec<&str> {
        self.files.iter().map(|file| file.path.as_str()).collect()
    }

    /// For changing what is shown of each file. Paths must stay as they are.
    pub fn files_mut(&mut self) -> &mut [FileDiff] {
        &mut self.files
    }

    pub fn file(&self, path: &str) -> Option<&FileDiff> {
        self.files.binary_search_by(|file| file.path.as_str().cmp(path)).ok().map(|index| &self.files[index])
    }

    /// The file that has this path now, or had it in the base.
    pub fn file_once_at(&self, path: &str) -> Option<&FileDiff> {
        let renamed = |file: &&FileDiff| file.status == Status::Renamed && file.base_path() == path;
        self.file(path).or_else(|| self.files.iter().find(renamed))
    }

    /// The files that a review is answerable for.
    pub fn visible(&self) -> impl Iterator<Item = &FileDiff> {
        self.files.iter().filter(|file| !file.is_hidden())
    }

    /// Equal for two diffs that make the same change, wherever in its files that change stands.
    pub fn fingerprint(&self) -> String {
        digest(self.visible().map(|file| {
            let header = format!("{:?} {:?} {:?}", file.status, file.previous, file.path);
            match file.patch() {
                Some(patch) => digest([header.as_str()].into_iter().chain(patch.lines_without_numbers())),
                None => digest([header.as_str(), file.blob.as_deref().unwrap_or_default()]),
            }
        }))
    }
}

#[cfg(test)]
pub(crate) fn changed(path: &str, old: &str, new: &str) -> FileDiff {
    let status = if old.is_empty() { Status::Added } else { Status::Modified };
    let (path, content) = (path.to_owned(), Content::Missing);
    let mut file = FileDiff { path, previous: None, status, additions: 0, deletions: 0, blob: None, content };
    file.rebuild(old, new);
    if let Content::Patch(patch) = &mut file.content {
        patch.rebuilt = false;
    }
    file
}

#[cfg(test)]
mod tests {
    use super::*;

    fn print(file: FileDiff) -> String {
        Diff::new(vec![file], 0).fingerprint()
    }

    #[test]
    fn the_fingerprint_leaves_out_line_numbers_only() {
        let base = "a\nb\nc\nd\n";
        let first = print(changed("f", base, &format!("{base}x = 1\n")));
        assert_eq!(first, print(changed("f", &format!("top\n{base}"), &format!("top\n{base}x = 1\n"))));
        for other in ["  x = 1\n", "x = 1\r\n", "x = 1"] {
            assert_ne!(first, print(changed("f", base, &format!("{base}{other}"))));
        }
        assert_ne!(first, print(changed("g", base, &format!("{base}x = 1\n"))));
    }

    #[test]
    fn the_fingerprint_covers_files_without_a_patch() {
        let image = |blob: &str| FileDiff { blob: Some(blob.into()), ..changed("logo.png", "", "") };
        assert_ne!(print(image("1")), print(image("2")));
    }
}
