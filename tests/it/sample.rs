//! A small pull request with two defects, for the tests of convergence and of verdicts.

use serde_json::{Value, json};

use crate::support::{Access, Change, Fake, Inputs, Step};

pub const FILE: &str = "app.py";
pub const MAINTAINER: &str = "maintainer";
const CODE: &str = "\
def lookup(db, column):
    audit(db)
    rows = db.run('SELECT ' + column)
    db.close()
    return rows

def export(rows):
    count = len(rows)
    save(rows)
    print('exported', count)
    return count
";

/// A defective line, its fix, and what the model says of it.
#[derive(Clone, Copy)]
pub struct Defect {
    pub line: usize,
    pub bad: &'static str,
    pub good: &'static str,
    pub severity: &'static str,
    pub title: &'static str,
    pub body: &'static str,
}

pub const BLOCKER: Defect = Defect {
    line: 3,
    bad: "rows = db.run('SELECT ' + column)",
    good: "rows = db.select(Column(column))",
    severity: "blocking",
    title: "SQL injection through the column name",
    body: "The caller's text is joined into the query.",
};
pub const CONVENTION: Defect = Defect {
    line: 10,
    bad: "print('exported', count)",
    good: "log.info('exported %d', count)",
    severity: "convention",
    title: "Use the logger for output",
    body: "Standard output is not collected in production.",
};

impl Defect {
    pub fn finding(self) -> Value {
        let Self { line, bad, severity, title, body, .. } = self;
        json!({"file": FILE, "line": line, "evidence": bad, "severity": severity, "title": title, "body": body})
    }

    pub fn rated(self, severity: &'static str) -> Self {
        Self { severity, ..self }
    }

    pub fn fix(self) -> Change {
        Change::new().replace(FILE, self.bad, self.good)
    }

    pub fn unfix(self) -> Change {
        Change::new().replace(FILE, self.good, self.bad)
    }
}

pub fn answer(defects: &[Defect]) -> Value {
    json!({ "findings": defects.iter().map(|defect| defect.finding()).collect::<Vec<_>>() })
}

/// An answer that admits to a file that it has not read.
pub fn leaving_out(path: &str) -> Value {
    json!({"findings": [], "unreviewed": [path]})
}

pub struct Sample {
    pub fake: Fake,
    pub inputs: Vec<(&'static str, &'static str)>,
}

impl std::ops::Deref for Sample {
    type Target = Fake;

    fn deref(&self) -> &Fake {
        &self.fake
    }
}

impl Sample {
    /// The token may resolve threads.
    pub fn new(inputs: &[(&'static str, &'static str)]) -> Self {
        let fake = Fake::with_pr([("README.md", "Widgets\n")], [(FILE, CODE), ("other.py", "revision = 0\n")]);
        fake.world().permissions.contents = Access::Write;
        Self { fake, inputs: inputs.to_vec() }
    }

    /// A run, with more inputs than the sample's. Gives its `post`.
    pub fn run_with(&self, inputs: Inputs, answer: impl ToString) -> Step {
        self.job().review_with(&[&self.inputs[..], inputs].concat(), answer).post
    }

    pub fn run(&self, answer: impl ToString) -> Step {
        self.run_with(&[], answer)
    }

    /// A run that must pass, in which the model reports `defects`. Gives its result.
    #[track_caller]
    pub fn report(&self, defects: &[Defect]) -> String {
        self.run(answer(defects)).ok().output("result").into()
    }

    pub fn push(&self, change: impl Into<Change>) {
        self.world().push(change);
    }

    /// Changes the patch, away from both defects.
    pub fn push_elsewhere(&self) {
        let text = format!("revision = '{}'\n", self.world().pr.head);
        self.push([("other.py", text)]);
    }

    #[track_caller]
    pub fn thread(&self, defect: Defect) -> u64 {
        self.world().our_thread(defect.title).id
    }

    pub fn resolve(&self, who: &str, defect: Defect) {
        let thread = self.thread(defect);
        self.world().resolve(who, thread);
    }

    pub fn delete(&self, defect: Defect) {
        let thread = self.thread(defect);
        self.world().delete_comment(thread);
    }

    /// For each of our threads, whether it is resolved.
    pub fn resolved(&self) -> Vec<bool> {
        self.world().our_threads().iter().map(|thread| thread.resolved_by.is_some()).collect()
    }

    pub fn times(&self, text: &str) -> usize {
        self.world().times_visible(text)
    }

    pub fn reviews(&self) -> usize {
        self.world().our_reviews().len()
    }

    pub fn last_review(&self) -> crate::support::Review {
        self.world().our_reviews().pop().expect("we have reviewed")
    }

    /// The id of our only open finding, as the model reads it in the prompt.
    pub fn id(&self) -> String {
        let prepare = self.job().step("prepare", &[&self.inputs[..], &[("force", "true")]].concat());
        let (before, _) = prepare.output("prompt").split_once(" (OPEN)").expect("the prompt lists an open finding");
        before.rsplit(' ').next().unwrap_or_default().into()
    }

    /// An answer with no findings, and a word on the only open one.
    pub fn saying(&self, status: &str, evidence: &str) -> Value {
        json!({"findings": [], "threads": [{"id": self.id(), "status": status, "evidence": evidence}]})
    }
}
