//! The pull request as it is just before we act on it.

use std::time::Duration;

use futures_util::future::OptionFuture;
use tokio::join;
use tokio::time::{Instant, sleep};

use super::answers::Work;
use super::fault::Fault;
use super::gather::unreadable_history;
use super::state::{State, Task};
use crate::context::ci::running_bots;
use crate::context::spend::Skip;
use crate::diff::sources::{Key, Sources};
use crate::github::GitHub;
use crate::pull::{Check, Dismissal, History, Pull};
use crate::review::ground::Ground;
use crate::review::memory::{Memory, Viewpoint};
use crate::review::outcome::{Outcome, judge};
use crate::review::subject;
use crate::review::triage::Scene;

/// Following a renamed file takes three.
const MAX_ROUNDS: usize = 8;
const FIRST_POLL: Duration = Duration::from_secs(1);
const LONGEST_POLL: Duration = Duration::from_secs(30);

pub struct Snapshot<'a> {
    state: &'a State,
    pub pull: Pull,
    history: History,
    /// Who dismissed our last verdict, where that matters.
    dismissal: Option<Dismissal>,
    pub sources: Sources,
}

impl<'a> Snapshot<'a> {
    /// `unchanged`: the verdict is to be given again, so it matters who dismissed an approval.
    pub async fn take(github: &GitHub, state: &'a State, number: u64, unchanged: bool) -> Result<Self, Fault> {
        let (pull, history) = github.pull_with_history(number).await.map_err(|error| unreadable_history(&error))?;
        let mut snapshot = Self { state, pull, history, dismissal: None, sources: Sources::default() };
        let memory = snapshot.memory()?;
        if let Some(review) = memory.dismissed_block().or(memory.standing.dismissed.filter(|_| unchanged)) {
            snapshot.dismissal =
                Some(github.dismissal(number, review).await.map_err(|error| unreadable_history(&error))?);
        }
        Ok(snapshot)
    }

    /// A snapshot with every file that judging `work` needs. Each round of files comes with a new look at the
    /// history, so the last thing read is always whether the head still stands.
    /// With `patient`, it waits for other bots that are at work, if we have anything to post.
    pub async fn for_judging(
        github: &GitHub,
        state: &'a State,
        number: u64,
        task: &Task,
        work: &Work,
        patient: bool,
    ) -> Result<Self, Fault> {
        tokio::task::spawn_blocking(subject::load_lexicon);
        let mut sources = Sources::default();
        let ground = Ground::new(&task.head, &task.diff, &sources);
        work.answer.findings.iter().for_each(|finding| drop(ground.finding(finding)));
        let mut wanted: Vec<Key> = [sources.take_missed(), task.prefetch.clone()].concat();
        let mut watch = patient && !work.answer.findings.is_empty() && task.settings.wait_for_bots_seconds > 0;
        for _ in 0..MAX_ROUNDS {
            let checks = OptionFuture::from(std::mem::take(&mut watch).then(|| github.surroundings(number, false)));
            let (snapshot, read, checks) =
                join!(Self::take(github, state, number, false), github.sources(&wanted), checks);
            let mut snapshot = snapshot?;
            if snapshot.superseded(task).is_some() {
                return Ok(snapshot);
            }
            sources.extend(
                read.map_err(|error| Fault::of("the files that the findings are about cannot be read", &error))?,
            );
            snapshot.sources = sources;
            let has_news =
                snapshot.judge(&snapshot.memory()?, task, work).items.iter().any(|item| item.fresh().is_some());
            wanted = snapshot.sources.take_missed();
            let waited = has_news
                && wait_for_bots(github, number, task, checks.map(|read| read.checks).unwrap_or_default()).await;
            if wanted.is_empty() && !waited {
                return Ok(snapshot);
            }
            sources = snapshot.sources;
        }
        Err(Fault::outage("the pull request kept changing while it was read"))
    }

    pub fn memory(&self) -> Result<Memory<'_>, Fault> {
        let Self { state, history, pull, .. } = self;
        let mut memory = Memory::recall(Viewpoint {
            history,
            name: &state.name,
            author: &pull.author,
            binding: state.options.binding(),
        })?;
        self.dismissal.iter().for_each(|dismissal| memory.learn(dismissal));
        Ok(memory)
    }

    /// Why `task` is no longer about this pull request.
    pub fn superseded(&self, task: &Task) -> Option<Skip> {
        let moved = self.pull.head != task.head || self.pull.base != task.base;
        (!self.pull.open).then_some(Skip::Closed).or(moved.then_some(Skip::Superseded))
    }

    pub fn judge<'s>(&'s self, memory: &'s Memory, task: &'s Task, work: &Work) -> Outcome<'s> {
        let Task { head, diff, settings, cycle, .. } = task;
        let scene =
            Scene { head, diff, since: task.progress.since(), cycle: *cycle, settings, memory, sources: &self.sources };
        judge(&scene, &work.answer, &work.verdicts, &work.coverage)
    }
}

/// Returns whether there was anything to wait for.
async fn wait_for_bots(github: &GitHub, number: u64, task: &Task, mut checks: Vec<Check>) -> bool {
    let (deadline, mut pause) = (Instant::now() + Duration::from_secs(task.settings.wait_for_bots_seconds), FIRST_POLL);
    loop {
        let (bots, left) = (running_bots(&checks, &task.settings), deadline.saturating_duration_since(Instant::now()));
        if bots.is_empty() || left.is_zero() {
            return pause > FIRST_POLL;
        }
        tracing::info!("Waiting for {}", bots.join(", "));
        sleep(pause.min(left)).await;
        pause = (pause * 2).min(LONGEST_POLL);
        checks = github.surroundings(number, false).await.checks;
    }
}
