//! The event that started the run. A re-run replays it, so it is a hint and never the truth.

use std::fs::File;
use std::io::Read;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use serde_json::Value;

use super::env::Env;
use crate::pull::Pull;

/// GitHub sends no payload over 25 MB.
const MAX_PAYLOAD_BYTES: u64 = 32 << 20;

/// What the payload says of the pull request. It lets the first requests start without waiting for each other.
#[derive(Clone, Debug, PartialEq)]
pub struct Hint {
    pub head: String,
    pub base: String,
    pub changed_files: usize,
    /// The head before this push, which is most often the one that we reviewed last.
    pub before: Option<String>,
}

impl Hint {
    pub fn of(pull: &Pull) -> Self {
        Self { head: pull.head.clone(), base: pull.base.clone(), changed_files: pull.changed_files, before: None }
    }

    pub fn holds_for(&self, pull: &Pull) -> bool {
        Self { before: None, ..self.clone() } == Self::of(pull)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    Review,
    Deep,
}

/// A comment on a pull request.
#[derive(Clone, Debug)]
pub struct Comment {
    pub id: u64,
    pub author: String,
    pub command: Option<Command>,
}

#[derive(Clone, Debug, Default)]
pub struct Event {
    pub name: String,
    pub number: Option<u64>,
    pub hint: Option<Hint>,
    pub draft: bool,
    /// The time of the push, on a `synchronize` that is likely to be reviewed.
    pub pushed_at: Option<Timestamp>,
    pub comment: Option<Comment>,
}

/// The command is the whole first line, so that a quotation or a mention of it starts nothing.
fn command(body: &str) -> Option<Command> {
    let words: Vec<_> = body.trim_start().lines().next()?.split_whitespace().map(str::to_lowercase).collect();
    match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["/review"] => Some(Command::Review),
        ["/review", "deep"] => Some(Command::Deep),
        _ => None,
    }
}

impl Event {
    pub fn read(env: &Env) -> Result<Self> {
        let mut text = Vec::new();
        let file = File::open(env.require("GITHUB_EVENT_PATH")?);
        let read = file.and_then(|file| file.take(MAX_PAYLOAD_BYTES + 1).read_to_end(&mut text));
        let bytes = read.context("the event's payload cannot be read")? as u64;
        ensure!(bytes <= MAX_PAYLOAD_BYTES, "the event's payload is larger than {} MiB", MAX_PAYLOAD_BYTES >> 20);
        Ok(Self::new(
            env.require("GITHUB_EVENT_NAME")?,
            &serde_json::from_slice(&text).context("the event's payload is not JSON")?,
        ))
    }

    fn new(name: &str, payload: &Value) -> Self {
        let (pull, text) = (&payload["pull_request"], |value: &Value| value.as_str().map(str::to_owned));
        let issue = Some(&payload["issue"]).filter(|issue| issue["pull_request"].is_object());
        // The list also holds pull requests that a fork has opened from our branch into itself.
        let mut of_run = payload["workflow_run"]["pull_requests"].as_array().into_iter().flatten();
        let of_run = of_run.find(|pull| pull["base"]["repo"]["id"] == payload["repository"]["id"]);
        let hint = || {
            Some(Hint {
                head: text(&pull["head"]["sha"])?,
                base: text(&pull["base"]["ref"])?,
                changed_files: usize::try_from(pull["changed_files"].as_u64().unwrap_or(0)).ok()?,
                before: text(&payload["before"]),
            })
        };
        let comment = || {
            let (comment, created) = (&payload["comment"], payload["action"] == "created");
            let command = comment["body"].as_str().filter(|_| created).and_then(command);
            Comment {
                id: comment["id"].as_u64().unwrap_or(0),
                author: text(&comment["user"]["login"]).unwrap_or_default(),
                command,
            }
        };
        let same_repository = pull["head"]["repo"]["full_name"] == payload["repository"]["full_name"];
        let is_push = payload["action"] == "synchronize" && same_repository;
        Self {
            name: name.to_owned(),
            number: [Some(pull), issue, of_run].into_iter().flatten().find_map(|pull| pull["number"].as_u64()),
            hint: hint(),
            draft: pull["draft"] == true,
            pushed_at: is_push
                .then(|| pull["updated_at"].as_str().and_then(|at| at.parse().ok()).unwrap_or_else(Timestamp::now)),
            comment: (name == "issue_comment").then(comment),
        }
    }

    /// How long to wait for another push.
    pub fn wait(&self, debounce: Duration, now: Timestamp) -> Duration {
        let gone = |at| Duration::try_from(now.duration_since(at)).unwrap_or_default();
        self.pushed_at.map_or(Duration::ZERO, |at| debounce.saturating_sub(gone(at)))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_a_push_waits_and_only_for_what_is_left() {
        let wait = |action, now: &str| {
            let event = Event::new(
                "pull_request",
                &json!({"action": action, "pull_request": {"updated_at": "2027-01-01T00:01:00Z"}}),
            );
            event.wait(Duration::from_secs(60), now.parse().unwrap()).as_secs()
        };
        assert_eq!(wait("synchronize", "2027-01-01T00:01:45Z"), 15);
        assert_eq!(wait("synchronize", "2027-01-01T00:00:00Z"), 60);
        assert_eq!(wait("synchronize", "2027-01-02T00:00:00Z"), 0);
        assert_eq!(wait("opened", "2027-01-01T00:01:00Z"), 0);
    }

    #[test]
    fn a_workflow_run_is_about_a_pull_request_of_this_repository() {
        let pulls = [(3, 99), (7, 1)].map(|(number, id)| json!({"number": number, "base": {"repo": {"id": id}}}));
        let payload = json!({"repository": {"id": 1}, "workflow_run": {"pull_requests": pulls}});
        assert_eq!(Event::new("workflow_run", &payload).number, Some(7));
    }

    #[test]
    fn a_command_is_the_whole_first_line() {
        assert_eq!(command(" /Review  deep\r\nplease"), Some(Command::Deep));
        assert_eq!(["/reviewer", "> /review", "use /review", "/review later"].map(command), [None; 4]);
    }
}
