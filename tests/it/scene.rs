//! Small helpers for the tests of posting, context and faults.

use std::time::Duration;

use review_action::github::{Network, Patience};
use serde_json::{Value, json};

use crate::support::{Fake, Inputs, Job, Run, Step};

/// The one added line of [`small_pr`].
pub const BAD_LINE: &str = "ratio = total / 0";

/// One file with one bad line.
pub fn small_pr() -> Fake {
    Fake::with_pr([("a.py", "total = 1\n")], [("a.py", format!("total = 1\n{BAD_LINE}\n"))])
}

/// A blocking finding.
pub fn finding(file: &str, line: usize, evidence: &str, title: &str) -> Value {
    let body = format!("Details of: {title}.");
    json!({"file": file, "line": line, "evidence": evidence, "title": title, "body": body, "severity": "blocking"})
}

/// `value` with more fields.
pub fn with(mut value: Value, more: Value) -> Value {
    value.as_object_mut().expect("an object").extend(more.as_object().expect("an object").clone());
    value
}

/// A first answer.
pub fn answer(findings: impl IntoIterator<Item = Value>) -> Value {
    json!({"findings": findings.into_iter().collect::<Value>()})
}

/// The answer that finds the fault of [`small_pr`].
pub fn division() -> Value {
    answer([finding("a.py", 2, BAD_LINE, "Division by zero")])
}

/// Lines that differ from each other.
pub fn lines(word: &str, count: usize) -> String {
    (1..=count).map(|n| format!("{word}_{n} = compute({n})\n")).collect()
}

/// Asserts the result and the exit code of `post`.
#[track_caller]
pub fn ends(post: &Step, result: &str, code: i32) {
    assert_eq!((post.output("result"), post.code), (result, code), "{}\n{}", post.log, post.summary);
}

/// Asserts that `text` holds each of `parts`.
#[track_caller]
pub fn shows(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

/// Asserts that `text` holds none of `parts`.
#[track_caller]
pub fn hides(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(!text.contains(part), "{part:?} is in:\n{text}");
    }
}

/// Runs phases in this process, where retries can be quick. A step has no log here.
pub struct Hasty {
    runtime: tokio::runtime::Runtime,
    network: Network,
}

impl Hasty {
    pub fn new() -> Self {
        Self::giving_up_after(Patience::default().silence)
    }

    pub fn giving_up_after(silence: Duration) -> Self {
        let patience = Patience { silence, attempts: 2, backoff: Duration::ZERO, ..Patience::default() };
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().expect("a runtime");
        Self { runtime, network: Network::new(patience).expect("a client") }
    }

    pub fn step(&self, job: &Job, phase: &str, inputs: Inputs) -> Step {
        let env = job.env(phase, inputs);
        let passed =
            self.runtime.block_on(review_action::phases::run(&env.clone().into_iter().collect(), &self.network));
        Step::read(&env, (!passed).into(), String::new())
    }

    /// Like [`Job::review_with`].
    pub fn review(&self, job: &Job, inputs: Inputs, answer: &Value) -> Run {
        let prepare = self.step(job, "prepare", inputs);
        let file = if prepare.output("should_review") == "true" { job.answer_file(answer) } else { String::new() };
        Run { post: self.step(job, "post", &[("answer_file", &file)]), prepare }
    }
}
