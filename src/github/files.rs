//! Changed files: of the pull request, and between two commits.

use std::cell::Cell;

use futures_util::{StreamExt, TryStreamExt, stream};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{Error, GitHub, Result};
use crate::diff::{Content, FileDiff, Patch, Status};

/// GitHub lists no more files than this.
pub const MAX_LISTED_FILES: usize = 3000;
const PAGE: usize = 100;
/// Leaves the client some room, so that a chain of requests, such as a log's, does not queue behind every page.
const PAGES_AT_ONCE: usize = 12;
/// A comparison lists no more files than this.
const MAX_COMPARED_FILES: usize = 300;
/// Patches past this, in all, are left out, and the review is partial.
const MAX_DIFF_BYTES: usize = 32 << 20;

#[derive(Deserialize)]
struct WireFile {
    filename: String,
    previous_filename: Option<String>,
    status: Status,
    additions: usize,
    deletions: usize,
    sha: Option<String>,
    patch: Option<String>,
    contents_url: Option<String>,
}

impl From<WireFile> for FileDiff {
    fn from(wire: WireFile) -> Self {
        let patch = wire.patch.filter(|text| !text.is_empty()).and_then(|text| Patch::parse(text).ok());
        FileDiff {
            path: wire.filename,
            previous: wire.previous_filename,
            status: wire.status,
            additions: wire.additions,
            deletions: wire.deletions,
            blob: wire.sha,
            content: patch.map_or(Content::Missing, Content::Patch),
        }
    }
}

#[derive(Deserialize)]
struct Sha {
    sha: String,
}

#[derive(Deserialize)]
struct WireCommit {
    parents: Vec<IgnoredAny>,
}

#[derive(Deserialize)]
struct WireComparison {
    status: String,
    total_commits: usize,
    merge_base_commit: Sha,
    commits: Vec<WireCommit>,
    files: Option<Vec<WireFile>>,
}

/// The changes from the merge base of two commits to the second.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// The second commit is the first plus ordinary commits: no rebase, and no merge.
    pub linear: bool,
    /// `None` when GitHub lists none, or not all.
    pub files: Option<Vec<FileDiff>>,
}

impl GitHub {
    /// The pull request's files, of which about `expected` exist, and whether the reply proves them to be those
    /// of `head`. The request can name no commit, so a push may come between two pages.
    pub async fn files(&self, number: u64, expected: usize, head: &str) -> Result<(Vec<FileDiff>, bool)> {
        let (path, room, proven) = (format!("pulls/{number}/files"), Cell::new(MAX_DIFF_BYTES), Cell::new(true));
        let read = async |page: usize| -> Result<Vec<FileDiff>> {
            let query = [("per_page", PAGE), ("page", page)];
            let mut files: Vec<WireFile> = self.get(&path, &query, "pull-requests: read").await?;
            let links: Vec<_> = files.iter().filter(|file| file.status != Status::Removed).collect();
            let at_head = |file: &&WireFile| file.contents_url.as_deref().is_some_and(|url| url.ends_with(head));
            proven.set(proven.get() && !links.is_empty() && links.iter().all(at_head));
            for file in &mut files {
                match room.get().checked_sub(file.patch.as_ref().map_or(0, String::len)) {
                    Some(left) => room.set(left),
                    None => file.patch = None,
                }
            }
            Ok(files.into_iter().map(FileDiff::from).collect())
        };
        let pages = stream::iter(1..=expected.clamp(1, MAX_LISTED_FILES).div_ceil(PAGE)).map(&read);
        Ok((pages.buffered(PAGES_AT_ONCE).try_concat().await?, proven.get()))
    }

    async fn comparison(&self, from: &str, to: &str, query: &[(&str, usize)]) -> Result<WireComparison> {
        self.get(&format!("compare/{from}...{to}"), query, "contents: read").await
    }

    pub async fn compare(&self, from: &str, to: &str) -> Result<Comparison> {
        let wire = self.comparison(from, to, &[]).await?;
        let no_merge = wire.commits.len() == wire.total_commits && wire.commits.iter().all(|c| c.parents.len() < 2);
        let files = wire.files.filter(|files| files.len() < MAX_COMPARED_FILES);
        Ok(Comparison {
            linear: no_merge && matches!(wire.status.as_str(), "ahead" | "identical"),
            files: files.map(|files| files.into_iter().map(FileDiff::from).collect()),
        })
    }

    pub async fn merge_base(&self, base: &str, head: &str) -> Result<String> {
        // Files come with the first page only. GitHub does not document what a page past the last one gives.
        let page = async |page| self.comparison(base, head, &[("per_page", 1), ("page", page)]).await;
        let comparison = match page(2).await {
            Err(Error::NotFound | Error::Refused(..)) => page(1).await,
            other => other,
        };
        Ok(comparison?.merge_base_commit.sha)
    }
}
