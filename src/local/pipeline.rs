//! One review of a change: the steps of `prepare`, `gate` and `post`, with an empty history and nothing to post.

use std::collections::BTreeMap;

use anyhow::Result;

use super::change::Change;
use super::git::Git;
use super::report::Report;
use super::respondent::Respondent;
use super::terminal;
use crate::answer::{Answer, Reading, Usage, Verdicts};
use crate::context::depth::{Depth, changed_lines};
use crate::diff::sources::Sources;
use crate::phases::answers::{Work, candidates};
use crate::prompt::gate::{self, Docket};
use crate::prompt::review::prompts;
use crate::prompt::{Dossier, Progress};
use crate::pull::{Actor, History};
use crate::review::memory::{Memory, Viewpoint};
use crate::review::outcome::{Outcome, judge};
use crate::review::triage::Scene;
use crate::text::count;

/// Decides, reads the files that the decision has missed, and decides again.
fn with_files<T>(git: &Git, sources: &mut Sources, decide: impl Fn(&Sources) -> T) -> Result<T> {
    loop {
        let decision = decide(sources);
        match &sources.take_missed()[..] {
            [] => return Ok(decision),
            missed => sources.extend(git.sources(missed)?),
        }
    }
}

fn outcome<'a>(change: &'a Change, memory: &'a Memory, sources: &'a Sources, work: &Work) -> Outcome<'a> {
    let Change { head, diff, settings, .. } = change;
    let scene = Scene { head, diff, since: None, cycle: 1, settings, memory, sources };
    judge(&scene, &work.answer, &work.verdicts, &work.coverage)
}

fn usage<T>(reading: &Reading<T>) -> Option<Usage> {
    reading.trace.as_ref().map(|trace| trace.usage.clone())
}

/// `None` when a prompt was printed, and the review waits for its answer.
pub async fn review(change: &Change, respondent: &mut Respondent<'_>) -> Result<Option<Report>> {
    let (args, sanitiser, git) = (respondent.args, respondent.sanitiser, respondent.scratch.git.clone());
    let Change { title, description, diff, story, settings, supplied, .. } = change;
    let (history, author, folder) = (History::default(), Actor::default(), respondent.scratch.prompt_folder());
    let memory =
        Memory::recall(Viewpoint { history: &history, name: &settings.name, author: &author, binding: false })?;
    let (brief, own_findings, allowed_bots) = (&supplied.brief, &supplied.own_findings, "");

    let asked = diff.files().iter().any(|file| file.patch().is_some());
    let mut work = Work::of(diff, [], own_findings);
    if asked {
        let depth = Depth::of(diff, settings, args.deep || change.deep);
        let [files, lines] = [count(diff.visible().count(), "file"), count(changed_lines(diff.visible()), "line")];
        terminal::status("Reviewing", &format!("{}: {files}, {lines}, {} review", change.name, depth.word()));
        let dossier = Dossier {
            title,
            description,
            diff,
            story,
            progress: &Progress::First,
            memory: &memory,
            settings,
            brief,
            warnings: &supplied.warnings,
            depth,
            cycle: 1,
            gated: args.gate,
            folder: &folder,
            allowed_bots,
        };
        let all = prompts(&dossier, 1);
        respondent.scratch.write(&all.files)?;
        let Some(reading) = respondent.ask::<Answer>(&all.whole.0, change).await? else { return Ok(None) };
        let spent = usage(&reading);
        work = Work::of(diff, [(&all.whole.1, Some(reading))], own_findings);
        work.usage.review = spent;
    }

    let mut sources = Sources::default();
    let question = |sources: &Sources| {
        let outcome = outcome(change, &memory, sources, &work);
        let candidates = &candidates(&outcome.items, work.answer.findings.len() - own_findings.len(), false);
        let docket =
            Docket { title, description, diff, brief, candidates, sources, folder: &folder, allowed_bots, sanitiser };
        let ids = candidates.iter().map(|(index, _)| (gate::id(*index), *index));
        (!candidates.is_empty()).then(|| (gate::ask(&docket), ids.collect::<BTreeMap<_, _>>()))
    };
    if args.gate
        && let Some((ask, ids)) = with_files(&git, &mut sources, question)?
    {
        terminal::status("Checking", &format!("{} in a second pass", count(ids.len(), "finding")));
        let Some(reading) = respondent.ask::<Verdicts>(&ask, change).await? else { return Ok(None) };
        work.usage.gate = usage(&reading);
        work.take_verdicts(reading.reply, &ids);
    }

    let report = |sources: &Sources| {
        let outcome = outcome(change, &memory, sources, &work);
        Report::new(change, &outcome, sources, sanitiser, asked.then(|| work.usage.total()), args.max_nits)
    };
    with_files(&git, &mut sources, report).map(Some)
}
