//! Check runs, commit statuses and job logs.

use std::ops::Range;

use axum::body::Bytes;

use super::world::World;

const STAMP: &str = "2026-01-05T09:27:57.8718342Z ";
const FILLER: &[u8] = b"2026-01-05T09:27:57.8718342Z    Compiling widget v0.1.0 (/build/widget)\n";

/// A job's log: filler that is made as it is sent, and then real text.
#[derive(Clone, Debug)]
pub struct Log {
    filler: usize,
    tail: Bytes,
}

impl Log {
    /// A log in the runner's format: a BOM, and a time stamp on each line.
    pub fn new(text: &str) -> Self {
        let lines: String = text.lines().map(|line| format!("{STAMP}{line}\n")).collect();
        Self::raw(format!("\u{feff}{lines}"))
    }

    /// Exactly these bytes.
    pub fn raw(bytes: impl Into<Vec<u8>>) -> Self {
        Self { filler: 0, tail: bytes.into().into() }
    }

    /// Puts at least `bytes` of dull lines in front. They take no memory.
    pub fn padded(self, bytes: usize) -> Self {
        Self { filler: bytes.next_multiple_of(FILLER.len()), ..self }
    }

    pub(super) fn size(&self) -> usize {
        self.filler + self.tail.len()
    }

    /// The bytes of `range`, in pieces.
    pub(super) fn chunks(self, range: Range<usize>) -> impl Iterator<Item = Bytes> {
        let block = Bytes::from(FILLER.repeat(1024));
        let filler_end = self.filler.min(range.end);
        let tail = self.tail.slice(range.start.saturating_sub(self.filler)..range.end.saturating_sub(self.filler));
        let step = block.len() - FILLER.len();
        let filler = (range.start..filler_end).step_by(step).map(move |at| {
            let offset = at % FILLER.len();
            block.slice(offset..offset + step.min(filler_end - at))
        });
        filler.chain([tail])
    }
}

/// A note that a check left on a line.
#[derive(Clone, Debug)]
pub struct Annotation {
    pub path: String,
    pub line: usize,
    /// `FAILURE`, `WARNING` or `NOTICE`.
    pub level: String,
    pub message: String,
}

/// A check run. For GitHub Actions its id is also the job's.
#[derive(Clone, Debug, Default)]
pub struct Check {
    pub id: u64,
    pub commit: String,
    pub name: String,
    /// `SUCCESS`, `FAILURE` and so on, or `None` while it runs.
    pub conclusion: Option<String>,
    pub title: Option<String>,
    pub summary: Option<String>,
    pub annotations: Vec<Annotation>,
    /// Without one, the job's log has expired.
    pub log: Option<Log>,
    pub app_id: u64,
    pub app_slug: String,
}

impl Check {
    /// Ends the run with a conclusion such as `SUCCESS` or `FAILURE`.
    pub fn conclude(&mut self, conclusion: &str) -> &mut Self {
        self.conclusion = Some(conclusion.to_uppercase());
        self
    }

    /// Makes it another app's check.
    pub fn app(&mut self, id: u64, slug: &str) -> &mut Self {
        (self.app_id, self.app_slug) = (id, slug.into());
        self
    }

    /// Sets what the check's page says.
    pub fn output(&mut self, title: &str, summary: &str) -> &mut Self {
        (self.title, self.summary) = (Some(title.into()), Some(summary.into()));
        self
    }

    /// Adds a failure annotation.
    pub fn annotate(&mut self, path: &str, line: usize, message: &str) -> &mut Self {
        self.annotations.push(Annotation { path: path.into(), line, level: "FAILURE".into(), message: message.into() });
        self
    }

    /// Sets the job's log.
    pub fn log(&mut self, log: Log) -> &mut Self {
        self.log = Some(log);
        self
    }
}

/// A commit status.
#[derive(Clone, Debug)]
pub struct Status {
    pub commit: String,
    pub context: String,
    pub state: String,
    pub description: String,
}

impl World {
    /// The head's check run of this name. A new one is a running job of GitHub Actions.
    pub fn check(&mut self, name: &str) -> &mut Check {
        let commit = self.pr.head.clone();
        let index = self.checks.iter().position(|it| it.name == name && it.commit == commit).unwrap_or_else(|| {
            let mut check = Check { id: self.next_id(), commit, name: name.into(), ..Check::default() };
            check.app(15368, "github-actions");
            self.checks.push(check);
            self.checks.len() - 1
        });
        &mut self.checks[index]
    }

    /// Sets a status of the head to `PENDING`, `SUCCESS`, `FAILURE` or `ERROR`.
    pub fn status(&mut self, context: &str, state: &str, description: &str) {
        let commit = self.pr.head.clone();
        self.statuses.retain(|status| status.commit != commit || status.context != context);
        self.statuses.push(Status {
            commit,
            context: context.into(),
            state: state.to_uppercase(),
            description: description.into(),
        });
    }
}
