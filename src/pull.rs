//! A pull request and what has been said on it, free of GitHub's wire formats.

use serde::{Deserialize, Serialize};

use crate::finding::Side;

/// An account. A deleted one is the default value.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Actor {
    /// A bot's login ends in `[bot]`, whichever way GitHub spelt it.
    pub login: String,
    pub id: Option<u64>,
}

impl Actor {
    pub fn is_bot(&self) -> bool {
        self.login.ends_with("[bot]")
    }

    /// Whether both are known to be one account.
    pub fn is(&self, other: &Actor) -> bool {
        match (self.id, other.id) {
            (Some(mine), Some(theirs)) => mine == theirs,
            _ => !self.login.is_empty() && self.login.eq_ignore_ascii_case(&other.login),
        }
    }
}

/// The pull request as it is now.
#[derive(Clone, Debug, Default)]
pub struct Pull {
    pub number: u64,
    pub title: String,
    pub body: String,
    pub author: Actor,
    pub open: bool,
    pub draft: bool,
    pub fork: bool,
    pub labels: Vec<String>,
    pub head: String,
    /// The name of the base branch.
    pub base: String,
    pub base_sha: String,
    pub into_default_branch: bool,
    pub changed_files: usize,
    pub changed_lines: usize,
}

/// Anything with an author and a body: a comment, a reply or a review.
#[derive(Clone, Debug, Default)]
pub struct Post {
    /// GraphQL's id.
    pub node: String,
    /// REST's id.
    pub id: u64,
    pub url: String,
    pub author: Actor,
    pub body: String,
    /// The last edit was not the author's.
    pub tampered: bool,
    /// RFC 3339 in UTC, so it sorts as text.
    pub created: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum ReviewState {
    Pending,
    Commented,
    Approved,
    ChangesRequested,
    Dismissed,
}

#[derive(Clone, Debug)]
pub struct Review {
    pub post: Post,
    pub state: ReviewState,
}

/// A published review thread.
#[derive(Clone, Debug, Default)]
pub struct Thread {
    pub node: String,
    pub path: String,
    pub side: Side,
    /// Its line at the head. `None` once it is outdated, or when it is about the whole file.
    pub line: Option<u32>,
    pub resolved_by: Option<Actor>,
    pub can_resolve: bool,
    pub first: Post,
    pub replies: Vec<Post>,
    /// Replies past those that were read.
    pub more_replies: usize,
}

/// Everything said on the pull request, oldest first.
#[derive(Clone, Debug, Default)]
pub struct History {
    /// The account behind our token.
    pub viewer: Actor,
    pub reviews: Vec<Review>,
    pub threads: Vec<Thread>,
    pub comments: Vec<Post>,
}

/// Who dismissed a review.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Dismissal {
    /// GitHub did, because the diff changed.
    Stale,
    By(Actor),
    #[default]
    Unknown,
}

#[derive(Clone, Debug, Default)]
pub struct Commit {
    pub sha: String,
    pub message: String,
}

/// An issue that the pull request closes.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Issue {
    pub number: u64,
    pub title: String,
    pub body: String,
}

/// In the order that matters to a reviewer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CheckState {
    Failed,
    Running,
    /// Cancelled, skipped or neutral: it neither passed nor failed.
    Inconclusive,
    Passed,
}

/// A check run or a commit status on the head.
#[derive(Clone, Debug)]
pub struct Check {
    pub name: String,
    pub state: CheckState,
    pub app: Option<u64>,
    /// The workflow run and the job, when it is an Actions job.
    pub job: Option<(u64, u64)>,
    pub summary: String,
    pub annotations: Vec<String>,
    /// An excerpt of a failed job's log.
    pub log: Option<String>,
}
