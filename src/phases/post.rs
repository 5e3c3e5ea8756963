//! `post`: turns the answer into one review, and reconciles our standing whatever has happened.

use super::answers::{Spent, Work};
use super::apply::{Applied, apply, set_notice};
use super::fault::Fault;
use super::records::{self, Counts};
use super::snapshot::Snapshot;
use super::state::{Stage, State, Task};
use super::{Step, gather, summary};
use crate::action::event::Event;
use crate::action::outputs::Report;
use crate::context::spend::Skip;
use crate::github::GitHub;
use crate::review::plan::{Occasion, Plan, Powers, Round, Situation, plan};
use crate::review::verdict::Verdict;
use crate::settings::Settings;
use crate::text::short_sha;

/// Each refusal takes one power away, and there are three.
const MAX_PLANS: usize = 5;
const FINDINGS: &str = ".review-action/findings.json";
const USAGE: &str = ".review-action/usage.json";

/// How the run has ended.
#[derive(Default)]
struct Ending {
    result: &'static str,
    verdict: Verdict,
    url: Option<String>,
    /// This head is reviewed in full, or has nothing to review.
    reviewed: bool,
    blockers: usize,
    findings: Option<String>,
    counts: Counts,
}

impl Ending {
    fn new(result: &'static str, plan: &Plan) -> Self {
        Self { result, verdict: plan.verdict, reviewed: plan.reviewed, blockers: plan.blockers, ..Self::default() }
    }
}

pub async fn run(step: &Step<'_>, report: &mut Report) -> anyhow::Result<()> {
    let mut state = State::load(step).unwrap_or_else(|error| {
        let number = Event::read(step.env).ok().filter(|event| event.comment.is_none()).and_then(|event| event.number);
        State::new(step, number, Stage::Failed(error.into()))
    });
    if let Some(name) = late_name(step, &state).await {
        state.name = name;
    }
    let mut spent = Spent::default();
    let done = match &state.stage {
        Stage::Ready(task) => deliver(step, &state, task, &mut spent, report).await,
        Stage::Skipped(skip) => Ok(skipped(step, &state, *skip, report).await),
        Stage::Failed(fault) => Err(fault.clone()),
    };
    let ending = match done {
        Ok(ending) => ending,
        Err(fault) => failed(step, &state, &fault, report).await,
    };

    let fail_on = state.options.fail_on;
    for (fails, why) in [
        (fail_on.blocking && ending.blockers > 0, "a blocking finding is outstanding"),
        (fail_on.unreviewed && !ending.reviewed, "this head is not reviewed in full"),
    ] {
        if fails {
            tracing::error!("`fail_on` fails this step: {why}");
            report.failed = true;
        }
    }
    tracing::info!("Result: {}. Verdict: {}.", ending.result, ending.verdict.word());
    report.set("result", ending.result);
    report.set("verdict", ending.verdict.word());
    report.set("review_url", ending.url.unwrap_or_default());
    let usage = records::usage(ending.result, &spent, &ending.counts);
    let findings = ending.findings.unwrap_or_else(|| r#"{"findings":[]}"#.to_owned());
    for (output, path, text) in [("findings_file", FINDINGS, findings), ("usage_file", USAGE, usage)] {
        match step.folder.write(path, text) {
            Ok(()) => report.set(output, path),
            Err(error) => tracing::warn!("{error:#}"),
        }
    }
    Ok(())
}

/// The configuration's name, where `prepare` failed before it knew that.
async fn late_name(step: &Step<'_>, state: &State) -> Option<String> {
    // A name from the `config` of `prepare` wins over the branch's.
    let is_open = !state.named && state.name == Settings::default().name;
    let (number, github) = (state.number.filter(|_| is_open)?, step.github().ok()?);
    let (base, _) = gather::base(&github, &github.pull(number).await.ok()?.base).await;
    Some(base.name(None))
}

async fn deliver(
    step: &Step<'_>,
    state: &State,
    task: &Task,
    spent: &mut Spent,
    report: &mut Report,
) -> Result<Ending, Fault> {
    let (github, number, voice) =
        (step.github()?, state.number.unwrap_or_default(), step.voice(&state.name, &task.head));
    let (work, mut patient) = match task.skip {
        None => Work::all(step, state, task, spent).map(|(work, gated)| (Some(work), !gated))?,
        Some(Skip::Unchanged) => (None, false),
        Some(_) => (Some(Work::none(task)), false),
    };
    let mut powers = Powers {
        authority: state.options.mode.authority(),
        may_approve: task.may_approve,
        max_inline: task.settings.max_inline,
    };
    for _ in 0..MAX_PLANS {
        let snapshot = match &work {
            Some(work) => {
                Snapshot::for_judging(&github, state, number, task, work, std::mem::take(&mut patient)).await?
            }
            None => Snapshot::take(&github, state, number, true).await?,
        };
        let memory = snapshot.memory()?;
        // Another run may have reviewed another patch since `prepare` found this one known.
        let outdated = work.is_none() && memory.ledger.fingerprint.as_ref() != Some(&task.fingerprint);
        if let Some(skip) = snapshot.superseded(task).or(outdated.then_some(Skip::Superseded)) {
            return Ok(stand_by(step, &github, state, &snapshot, skip, report).await);
        }
        let outcome = work.as_ref().map(|work| snapshot.judge(&memory, task, work));
        let occasion = outcome.as_ref().map_or(Occasion::Unchanged, |outcome| {
            let (fingerprint, cost) =
                (task.skip.is_none().then_some(task.fingerprint.as_str()), spent.total().cost_usd);
            Occasion::Review(Round {
                diff: &task.diff,
                outcome,
                fingerprint,
                cycle: task.cycle,
                cost: cost.unwrap_or(0.0),
            })
        });
        let situation = Situation {
            memory: &memory,
            occasion,
            head: &task.head,
            base: &task.base,
            run: &state.nonce,
            voice: &voice,
        };
        let mut plan = plan(&situation, powers);
        let applied = if state.options.dry_run {
            Applied::Done(None)
        } else {
            apply(&github, number, &memory, &mut plan, powers).await?
        };
        let url = match applied {
            Applied::Done(url) => url,
            Applied::Again(lowered) => {
                powers = lowered;
                continue;
            }
        };
        if !state.options.dry_run {
            set_notice(&github, number, &memory, None).await;
        }

        let partial = outcome.as_ref().is_some_and(|outcome| !outcome.coverage.is_complete());
        let result = match task.skip {
            _ if partial => "partial",
            Some(_) => "skipped",
            None if plan.open > 0 => "findings",
            None => "clean",
        };
        if partial {
            tracing::warn!("The review is partial. The job summary says what is missing.");
        }
        report.summary += &summary::posted(result, task, outcome.as_ref(), &plan, state.options.dry_run, &voice);
        return Ok(Ending {
            url,
            reviewed: plan.reviewed || (task.skip == Some(Skip::NothingToRead) && !partial),
            findings: outcome.as_ref().map(|outcome| records::findings(&outcome.items, &voice.sanitiser)),
            counts: Counts::of(&memory, outcome.as_ref()),
            ..Ending::new(result, &plan)
        });
    }
    Err(Fault::new("GitHub refuses the review in every form: this step's log has its reasons"))
}

/// Posts nothing, and ends a verdict of ours that no longer holds.
async fn reconcile(step: &Step<'_>, github: &GitHub, state: &State, snapshot: &Snapshot<'_>) -> Result<Plan, Fault> {
    let (memory, pull, voice) = (snapshot.memory()?, &snapshot.pull, step.voice(&state.name, ""));
    let situation = Situation {
        memory: &memory,
        occasion: Occasion::Silent,
        head: &pull.head,
        base: &pull.base,
        run: &state.nonce,
        voice: &voice,
    };
    let powers = Powers { authority: None, may_approve: true, max_inline: 0 };
    let mut plan = plan(&situation, powers);
    if pull.open && !state.options.dry_run {
        apply(github, pull.number, &memory, &mut plan, powers).await?;
    }
    Ok(plan)
}

fn word_for(skip: Skip) -> &'static str {
    if matches!(skip, Skip::Superseded | Skip::Closed) { "superseded" } else { "skipped" }
}

/// A failure to reconcile fails a skip only where something relies on the run.
fn unreconciled(step: &Step, state: &State, fault: Fault, report: &mut Report) -> Plan {
    Fault::outage(fault).announce(state.options, &step.voice("", "").sanitiser, report);
    Plan::default()
}

async fn stand_by(
    step: &Step<'_>,
    github: &GitHub,
    state: &State,
    snapshot: &Snapshot<'_>,
    skip: Skip,
    report: &mut Report,
) -> Ending {
    report.summary += &summary::skipped(skip);
    let plan =
        reconcile(step, github, state, snapshot).await.unwrap_or_else(|fault| unreconciled(step, state, fault, report));
    // The plan speaks of the pull request's head, which is no longer this run's.
    Ending { reviewed: plan.reviewed && skip != Skip::Superseded, ..Ending::new(word_for(skip), &plan) }
}

async fn look<'a>(step: &Step<'_>, state: &'a State, number: u64) -> Result<(GitHub, Snapshot<'a>), Fault> {
    let github = step.github()?;
    let snapshot = Snapshot::take(&github, state, number, false).await?;
    Ok((github, snapshot))
}

async fn skipped(step: &Step<'_>, state: &State, skip: Skip, report: &mut Report) -> Ending {
    let Some(number) = state.number else {
        report.summary += &summary::skipped(skip);
        return Ending { result: word_for(skip), reviewed: true, ..Ending::default() };
    };
    match look(step, state, number).await {
        Ok((github, snapshot)) => stand_by(step, &github, state, &snapshot, skip, report).await,
        Err(fault) => Ending::new(word_for(skip), &unreconciled(step, state, fault, report)),
    }
}

async fn failed(step: &Step<'_>, state: &State, fault: &Fault, report: &mut Report) -> Ending {
    let sanitiser = step.voice("", "").sanitiser;
    let seen = match state.number {
        Some(number) => look(step, state, number).await.ok(),
        None => None,
    };
    let mut plan = Plan::default();
    if let Some((github, snapshot)) = &seen {
        // A cancelled model step is no fault of a head that is gone.
        if let Stage::Ready(task) = &state.stage
            && let Some(skip) = snapshot.superseded(task)
        {
            return stand_by(step, github, state, snapshot, skip, report).await;
        }
        plan = reconcile(step, github, state, snapshot)
            .await
            .inspect_err(|fault| tracing::warn!("{fault}"))
            .unwrap_or_default();
        if let Ok(memory) = snapshot.memory()
            && !fault.outage
            && !state.options.dry_run
            && snapshot.pull.open
        {
            let run = step.env.page(&format!("actions/runs/{}", step.env.own_job().run));
            let (head, why) = (short_sha(&snapshot.pull.head), sanitiser.markdown(&fault.sentence()));
            let link = run.map(|url| format!(" [The run]({url}) has the details.")).unwrap_or_default();
            let text = format!(
                "**The review of {head} failed.**\n\n{why}\n\nThis notice goes away with the next review that succeeds.{link}"
            );
            set_notice(github, snapshot.pull.number, &memory, Some(&text)).await;
        }
    }
    fault.announce(state.options, &sanitiser, report);
    Ending::new("failed", &plan)
}
