//! Reads a pull request, in as few round trips as its parts allow.

use std::fmt::Display;

use futures_util::future::{OptionFuture, join_all};
use tokio::join;

use super::base::{Base, Supplied};
use super::changes;
use super::fault::Fault;
use crate::action::event::Hint;
use crate::context::ci::{OwnJob, without_own_job};
use crate::context::depth::bound;
use crate::context::guidelines::Brief;
use crate::diff::sources::Key;
use crate::diff::{Diff, FileDiff};
use crate::finding::Finding;
use crate::github::{self, Comparison, Error, GitHub, Surroundings};
use crate::prompt::Story;
use crate::pull::{CheckState, History, Pull};
use crate::settings::{self, Settings};

/// The failed jobs whose logs are read.
const MAX_LOGS: usize = 5;

/// What can be asked for on the strength of a hint, before GitHub has confirmed it.
struct Ahead {
    base: Base,
    usual: github::Result<()>,
    tree: Option<Vec<String>>,
    files: github::Result<(Vec<FileDiff>, bool)>,
    comparison: Option<Comparison>,
}

/// The files that every run needs of a base branch, and whether they could be read.
pub async fn base(github: &GitHub, branch: &str) -> (Base, github::Result<()>) {
    let mut base = Base::new(format!("refs/heads/{branch}"));
    let read = github.sources(&base.usual()).await.map(|read| base.add(read));
    (base, read)
}

async fn ahead(github: &GitHub, number: u64, hint: &Hint) -> Ahead {
    let comparison = OptionFuture::from(hint.before.as_deref().map(|before| github.compare(before, &hint.head)));
    let ((base, usual), tree, comparison, files) = join!(
        base(github, &hint.base),
        github.tree(&hint.base),
        comparison,
        github.files(number, hint.changed_files, &hint.head)
    );
    // Without the tree, more guideline files are asked for in vain. Without the comparison, it is made later.
    Ahead { base, usual, tree: tree.ok().flatten(), files, comparison: comparison.and_then(Result::ok) }
}

/// The first round: enough to decide most skips.
pub struct Opened {
    pub pull: Pull,
    pub history: History,
    ahead: Ahead,
}

pub async fn open(github: &GitHub, number: u64, hint: Option<&Hint>) -> Result<Opened, Fault> {
    let early = OptionFuture::from(hint.map(|hint| ahead(github, number, hint)));
    let (read, early) = join!(github.pull_with_history(number), early);
    let (pull, history) = read.map_err(|error| unreadable_history(&error))?;
    let ahead = match early.filter(|_| hint.is_some_and(|hint| hint.holds_for(&pull))) {
        Some(ahead) => ahead,
        None => ahead(github, number, &Hint::of(&pull)).await,
    };
    Ok(Opened { pull, history, ahead })
}

pub fn unreadable_history(error: &Error) -> Fault {
    Fault::of("the pull request and its history cannot be read", error)
}

/// The second round: the patch, and the team's wishes for it.
pub struct Gathered {
    pub pull: Pull,
    pub history: History,
    pub settings: Settings,
    /// The base branch's settings are valid, and its guidelines were read. Otherwise we may not approve.
    pub briefed: bool,
    pub brief: Brief,
    pub diff: Diff,
    pub own_findings: Vec<Finding>,
    /// Of the head with the hint's `before`.
    pub comparison: Option<Comparison>,
    pub warnings: Vec<String>,
}

impl Opened {
    /// The settings to go by. Where the base branch's are broken, they are those of `config` alone.
    pub fn settings(&self, config: Option<&str>) -> Result<(Settings, Option<settings::Fault>), Fault> {
        let Ahead { base, usual, tree, .. } = &self.ahead;
        // Defaults in their place would review under another name, and without the team's rules.
        if let Err(error) = usual
            && tree.as_ref().is_none_or(|tree| tree.iter().any(|path| path == settings::FILE))
        {
            return Err(Fault::of("the base branch's settings cannot be read", error));
        }
        base.settings(config)
    }

    /// `None` when the head has moved meanwhile.
    pub async fn gather(
        self,
        github: &GitHub,
        settings: Settings,
        broken: Option<settings::Fault>,
    ) -> Result<Option<Gathered>, Fault> {
        let Opened { pull, history, ahead: Ahead { base, usual, tree, files, comparison } } = self;
        let Some(mut diff) = changes::tie_to_head(github, &pull, files).await? else { return Ok(None) };
        let read = async |keys: &[Key]| github.sources(keys).await;
        let Supplied { brief, own_findings, warnings: more, complete } =
            base.supply(&settings, broken.as_ref(), &pull.head, &mut diff, tree.as_deref(), read).await?;
        let rebuilt = changes::rebuild(github, &pull, &mut diff).await;
        if diff.unlisted > 0 {
            bound(&mut diff);
        }

        let briefed = broken.is_none() && usual.is_ok() && complete;
        let failures = [
            ("The guidelines of the base branch", usual.err()),
            ("The files whose patches GitHub leaves out", rebuilt.err()),
        ];
        let warnings =
            failures.into_iter().filter_map(|(what, error)| Some(could_not_read(what, &error?))).chain(more).collect();
        Ok(Some(Gathered { pull, history, settings, briefed, brief, diff, own_findings, comparison, warnings }))
    }
}

pub fn could_not_read(what: &str, error: &impl Display) -> String {
    format!("{what} could not be read: {error}.")
}

/// Commits, issues, checks and logs, with a warning for whatever is missing.
pub async fn story(github: &GitHub, number: u64, own: &OwnJob) -> (Story, Vec<String>) {
    let mut read = github.surroundings(number, true).await;
    let mut warnings: Vec<_> =
        read.failures.iter().map(|(part, error)| could_not_read(&format!("The {part}"), error)).collect();
    without_own_job(&mut read.checks, own);
    let failed = read.checks.iter_mut().filter(|check| check.state == CheckState::Failed);
    let mut failed: Vec<_> = failed.filter_map(|check| Some((check.job?.1, check))).collect();
    if failed.len() > MAX_LOGS {
        warnings.push(format!("Only the logs of {MAX_LOGS} of the {} failed jobs were read.", failed.len()));
        failed.truncate(MAX_LOGS);
    }
    let logs = join_all(failed.iter().map(|(job, _)| github.log_excerpt(*job))).await;
    for ((_, check), log) in failed.into_iter().zip(logs) {
        match log {
            Ok(log) => check.log = Some(log),
            Err(error) => warnings.push(could_not_read(&format!("The log of {}", check.name), &error)),
        }
    }
    let [commits, issues, checks] =
        [Surroundings::COMMITS, Surroundings::ISSUES, Surroundings::CHECKS].map(|part| read.failed(part));
    fn known<T>(list: Vec<T>, failed: bool) -> Option<Vec<T>> {
        Some(list).filter(|list| !(failed && list.is_empty()))
    }
    let story = Story {
        commits: known(read.commits, commits),
        earlier_commits: read.earlier_commits,
        issues: known(read.issues, issues),
        checks: known(read.checks, checks),
    };
    (story, warnings)
}
