//! Everything that the fake knows: one repository, one pull request and the token's rights.

use std::collections::{BTreeMap, BTreeSet};

use jiff::{SignedDuration, Timestamp};

use super::ci::{Check, Status};
use super::repo::{Repo, Tree};
use super::talk::{Comment, Dismissal, Review, Thread};
use super::traffic::Traffic;

/// The repository's full name.
pub const REPOSITORY: &str = "acme/widgets";
/// The repository's id, which paging links use in place of its name.
pub const REPOSITORY_ID: u64 = 424_242;
/// The number of the pull request.
pub const NUMBER: u64 = 7;
/// The only token that the fake accepts.
pub const TOKEN: &str = "ghs_fake0token0for0tests";
/// The account of a workflow's own token.
pub const ACTIONS_BOT: &str = "github-actions[bot]";
/// The author of the pull request, unless a test changes it.
pub const AUTHOR: &str = "pr-author";

/// The level of one permission.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    None,
    Read,
    Write,
}

/// The job's `permissions:`.
#[derive(Clone, Copy, Debug)]
pub struct Permissions {
    pub contents: Access,
    pub pull_requests: Access,
    pub checks: Access,
    pub statuses: Access,
    pub actions: Access,
    pub issues: Access,
}

impl Permissions {
    /// The same level for every scope.
    pub fn all(level: Access) -> Self {
        Self { contents: level, pull_requests: level, checks: level, statuses: level, actions: level, issues: level }
    }
}

/// An issue that the pull request closes.
#[derive(Clone, Debug)]
pub struct Issue {
    pub number: u64,
    pub title: String,
    pub body: String,
}

/// The pull request. Set its fields directly, but move its commits with the methods of [`World`].
#[derive(Clone, Debug, Default)]
pub struct PullRequest {
    pub title: String,
    pub body: String,
    pub author: String,
    pub labels: Vec<String>,
    pub issues: Vec<Issue>,
    pub draft: bool,
    pub fork: bool,
    pub closed: bool,
    pub merged: bool,
    pub locked: bool,
    pub head: String,
    /// The head before the last push.
    pub before: Option<String>,
    pub base_ref: String,
    /// The base branch's tip at the last push or retarget. It lags behind the branch, as on GitHub.
    pub base: String,
    pub updated_at: Timestamp,
}

/// The state behind the API. Accounts are logins as REST spells them: `name` or `slug[bot]`.
pub struct World {
    pub repo: Repo,
    pub pr: PullRequest,
    pub reviews: Vec<Review>,
    pub threads: Vec<Thread>,
    /// The comments of the conversation tab.
    pub comments: Vec<Comment>,
    pub dismissals: Vec<Dismissal>,
    pub checks: Vec<Check>,
    pub statuses: Vec<Status>,
    pub traffic: Traffic,
    /// The token's account.
    pub viewer: String,
    /// By default `pull-requests: write`, and read access to the rest.
    pub permissions: Permissions,
    /// Login to `admin`, `maintain`, `write`, `triage`, `read` or `none`. Everyone else has `write`.
    pub roles: BTreeMap<String, String>,
    pub default_branch: String,
    pub protected_branches: BTreeSet<String>,
    /// The setting that lets workflows approve pull requests.
    pub actions_may_approve: bool,
    /// False when branch protection keeps the token from dismissing reviews.
    pub may_dismiss: bool,
    pub dismiss_stale_approvals: bool,
    /// A patch with more bytes is left out, and its file takes no comments.
    pub patch_limit: usize,
    /// A tree with more entries is cut and marked `truncated`.
    pub tree_limit: usize,
    started: Timestamp,
    serial: u64,
}

impl Default for World {
    fn default() -> Self {
        let mut repo = Repo::default();
        let root = repo.commit(&[], "Start the repository", Tree::new());
        repo.branches.insert("main".into(), root.clone());
        let pr = PullRequest {
            title: "Improve the widgets".into(),
            author: AUTHOR.into(),
            head: root.clone(),
            base: root,
            base_ref: "main".into(),
            ..PullRequest::default()
        };
        Self {
            repo,
            pr,
            reviews: Vec::new(),
            threads: Vec::new(),
            comments: Vec::new(),
            dismissals: Vec::new(),
            checks: Vec::new(),
            statuses: Vec::new(),
            traffic: Traffic::default(),
            viewer: ACTIONS_BOT.into(),
            permissions: Permissions { pull_requests: Access::Write, ..Permissions::all(Access::Read) },
            roles: BTreeMap::new(),
            default_branch: "main".into(),
            protected_branches: BTreeSet::new(),
            actions_may_approve: true,
            may_dismiss: true,
            dismiss_stale_approvals: false,
            patch_limit: 500_000,
            tree_limit: 100_000,
            started: now() - SignedDuration::from_hours(24),
            serial: 0,
        }
    }
}

impl World {
    /// A new id, past 32 bits. Ids rise with time.
    pub(super) fn next_id(&mut self) -> u64 {
        self.serial += 1;
        FIRST_ID + self.serial
    }

    /// When the thing with this id was made: one second after the thing before it.
    pub(super) fn created_at(&self, id: u64) -> String {
        (self.started + std::time::Duration::from_secs(id - FIRST_ID)).to_string()
    }
}

const FIRST_ID: u64 = 5_000_000_000;

/// The time in whole seconds, as GitHub reports it.
pub fn now() -> Timestamp {
    Timestamp::from_second(Timestamp::now().as_second()).expect("the clock is in range")
}

/// The address of the pull request's page, followed by `anchor`.
pub fn page_url(anchor: &str) -> String {
    format!("https://github.com/{REPOSITORY}/pull/{NUMBER}{anchor}")
}

/// The id of an account.
pub fn account_id(login: &str) -> u64 {
    match login {
        ACTIONS_BOT => 41_898_282,
        _ => login.bytes().fold(7, |id, byte| (id * 131 + u64::from(byte)) % 1_000_000_007),
    }
}

/// An account as REST and event payloads show it.
pub fn rest_user(login: &str) -> serde_json::Value {
    let kind = if login.ends_with("[bot]") { "Bot" } else { "User" };
    serde_json::json!({ "login": login, "id": account_id(login), "type": kind })
}
