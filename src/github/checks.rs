//! What surrounds a diff: commits, linked issues, checks and their logs. None of it is vital.

use reqwest::Method;
use serde::Deserialize;
use serde_json::{Value, json};

use super::client::Partial;
use super::wire::{Connection, InPull, InRepository};
use super::{Error, GitHub, Result};
use crate::context::excerpt::Excerpt;
use crate::pull::{Check, CheckState, Commit, Issue};
use crate::text::clip;

const MAX_CHECK_PAGES: usize = 10;
const MAX_LOG_BYTES: usize = 512 << 20;
/// Of a summary or an annotation. Each may have 64 KB, and a prompt shows far less.
const MAX_TEXT_BYTES: usize = 2000;
const CHECKS_PERMISSION: &str = "checks: read` and `statuses: read";

/// Each part holds what could be read.
#[derive(Debug, Default)]
pub struct Surroundings {
    /// The newest 100, oldest first.
    pub commits: Vec<Commit>,
    pub earlier_commits: usize,
    pub issues: Vec<Issue>,
    pub checks: Vec<Check>,
    /// The parts that could not be read in full, and why.
    pub failures: Vec<(&'static str, Error)>,
}

impl Surroundings {
    pub const COMMITS: &str = "commits";
    pub const ISSUES: &str = "linked issues";
    pub const CHECKS: &str = "CI results";

    pub fn failed(&self, part: &str) -> bool {
        self.failures.iter().any(|(failed, _)| *failed == part)
    }

    fn fail(&mut self, part: &'static str, error: Error) {
        let error = match (error, part) {
            (Error::Forbidden(_), Self::ISSUES) => Error::Forbidden("issues: read"),
            (Error::Forbidden(_), Self::CHECKS) => Error::Forbidden(CHECKS_PERMISSION),
            (error, _) => error,
        };
        if !self.failed(part) {
            self.failures.push((part, error));
        }
    }
}

#[derive(Deserialize)]
struct OfCommit<T> {
    commit: T,
}

#[derive(Deserialize)]
struct WireCommit {
    oid: String,
    message: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Tip {
    status_check_rollup: Option<Rollup>,
}

#[derive(Deserialize)]
struct Rollup {
    contexts: Connection<Value>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Page {
    commits: Option<Connection<OfCommit<WireCommit>>>,
    closing_issues_references: Option<Connection<Issue>>,
    tip: Connection<OfCommit<Tip>>,
}

/// The run and the job in `…/actions/runs/RUN/job/JOB`. Asking for the run would need `actions: read`.
fn job_of(details_url: &str) -> Option<(u64, u64)> {
    let (run, job) = details_url.rsplit_once("/actions/runs/")?.1.split_once("/job/")?;
    Some((run.parse().ok()?, job.split(['?', '#']).next()?.parse().ok()?))
}

/// Reads a check run or a commit status.
fn check(node: &Value) -> Check {
    let text = |value: &Value| clip(value.as_str().unwrap_or_default(), MAX_TEXT_BYTES);
    let either = |a: &str, b: &str| text(node.get(a).unwrap_or(&node[b]));
    let state = match either("conclusion", "state").as_str() {
        _ if node["status"].as_str().is_some_and(|status| status != "COMPLETED") => CheckState::Running,
        "PENDING" | "EXPECTED" => CheckState::Running,
        "SUCCESS" => CheckState::Passed,
        "FAILURE" | "ERROR" | "TIMED_OUT" | "STARTUP_FAILURE" | "ACTION_REQUIRED" => CheckState::Failed,
        _ => CheckState::Inconclusive,
    };
    let annotation = |note: &Value| {
        let (level, line) = (text(&note["annotationLevel"]).to_lowercase(), &note["location"]["start"]["line"]);
        format!("{level} at {}:{line}: {}", text(&note["path"]), text(&note["message"]))
    };
    let notes = node["annotations"]["nodes"].as_array().into_iter().flatten().filter(|note| note.is_object());
    let app = &node["checkSuite"]["app"];
    Check {
        name: either("name", "context"),
        state,
        app: app["databaseId"].as_u64(),
        job: job_of(&text(&node["detailsUrl"])).filter(|_| app["slug"] == "github-actions"),
        summary: format!("{}\n{}", either("title", "description"), text(&node["summary"])).trim().to_owned(),
        annotations: notes.map(annotation).collect(),
        log: None,
    }
}

impl GitHub {
    /// With `story`, everything. Without, only the checks' states.
    pub async fn surroundings(&self, number: u64, story: bool) -> Surroundings {
        let (mut all, mut after) = (Surroundings::default(), None);
        for _ in 0..MAX_CHECK_PAGES {
            let variables = json!({"number": number, "story": story, "after": after});
            let document = include_str!("queries/surroundings.graphql");
            let reply: Result<Partial<InRepository<InPull<Page>>>> =
                self.retrying(|| self.graphql(document, variables.clone(), "pull-requests: read")).await;
            let Partial { data, errors, .. } = match reply {
                Ok(reply) => reply,
                Err(error) => {
                    let parts = [Surroundings::CHECKS, Surroundings::COMMITS, Surroundings::ISSUES];
                    parts
                        .into_iter()
                        .take(if after.is_some() { 1 } else { 3 })
                        .for_each(|part| all.fail(part, error.clone()));
                    return all;
                }
            };
            for (path, error) in errors {
                let part = match path.get(2).and_then(Value::as_str) {
                    Some("commits") => Surroundings::COMMITS,
                    Some("closingIssuesReferences") => Surroundings::ISSUES,
                    _ => Surroundings::CHECKS,
                };
                all.fail(part, error);
            }
            let mut page = data.repository.pull_request;
            // An error need not name its field.
            if story && page.closing_issues_references.is_none() {
                all.fail(Surroundings::ISSUES, Error::Unusable("they are left out".into()));
            }
            if let Some(mut commits) = page.commits {
                let commit = |node: OfCommit<WireCommit>| Commit { sha: node.commit.oid, message: node.commit.message };
                all.commits = commits.take().map(commit).collect();
                all.earlier_commits = commits.total_count.saturating_sub(all.commits.len());
            }
            all.issues = page.closing_issues_references.into_iter().flat_map(|mut issues| issues.take()).collect();
            let Some(Rollup { mut contexts }) = page.tip.take().find_map(|tip| tip.commit.status_check_rollup) else {
                return all;
            };
            all.checks.extend(contexts.take().map(|node| check(&node)));
            if !contexts.page_info.has_next_page {
                return all;
            }
            after = contexts.page_info.end_cursor;
        }
        all.fail(Surroundings::CHECKS, Error::TooLarge("a list of 1,000 checks"));
        all
    }

    /// Streams a job's log through the excerpt. A log that breaks off gives what came, and says so.
    pub async fn log_excerpt(&self, job: u64) -> Result<String> {
        let path = format!("actions/jobs/{job}/logs");
        let (mut response, _permit) =
            self.retrying(|| self.open(self.rest(Method::GET, &path), "actions: read")).await?;
        let (mut excerpt, mut read) = (Excerpt::default(), 0);
        while read < MAX_LOG_BYTES {
            match response.chunk().await {
                Ok(Some(chunk)) => {
                    read += chunk.len();
                    excerpt.push(&chunk);
                }
                Ok(None) => return Ok(excerpt.finish()),
                Err(_) => break,
            }
        }
        Ok(format!("{}\n[Only the first {read} bytes of this log were read.]", excerpt.finish()))
    }
}
