//! `prepare`: decides whether a model is needed, and gives it all that it needs.

use std::pin::pin;

use futures_util::FutureExt;
use futures_util::future::{Either, select};

use super::fault::Fault;
use super::gather::{self, Gathered, could_not_read};
use super::request::Request;
use super::state::{Asked, Stage, State, Task, hand_to_model, spare_the_model};
use super::{Step, changes, summary};
use crate::action::checkout;
use crate::action::event::Command;
use crate::action::folder::FOLDER;
use crate::action::outputs::Report;
use crate::context::depth::{DEEP_LABEL, Depth};
use crate::context::spend::{self, Skip};
use crate::diff::follow::Follower;
use crate::diff::sources::Sources;
use crate::github::GitHub;
use crate::prompt::review::{WHOLE, prompts, shard_name};
use crate::prompt::{CONTEXT_FOLDER, Dossier, Progress, Story};
use crate::pull::Pull;
use crate::review::memory::{Memory, Viewpoint};
use crate::settings::Settings;

pub async fn run(step: &Step<'_>, report: &mut Report) -> anyhow::Result<()> {
    report.set("should_review", false);
    report.set("shards", "[]");
    step.folder.renew()?;
    let mut state = State::new(step, None, Stage::Skipped(Skip::NoCommand));
    state.stage = prepare(step, &mut state, report).await.unwrap_or_else(Stage::Failed);
    state.save(step)?;
    let skip = match &state.stage {
        Stage::Ready(task) => task.skip,
        Stage::Skipped(skip) => Some(*skip),
        Stage::Failed(fault) => {
            spare_the_model("the run has failed", report);
            fault.announce(state.options, &step.voice("", "").sanitiser, report);
            None
        }
    };
    if let Some(skip) = skip {
        spare_the_model(skip.reason(), report);
        report.summary += &summary::skipped(skip);
    }
    if let Some((task, whole)) = state.asked().and_then(|task| Some((task, task.asked.first()?))) {
        report.set("shards", format!("{:?}", (1..=task.shards().len()).collect::<Vec<_>>()).replace(' ', ""));
        hand_to_model(step, &whole.name, &whole.step, report)?;
    }
    Ok(())
}

async fn prepare(step: &Step<'_>, state: &mut State, report: &mut Report) -> Result<Stage, Fault> {
    let mut request = match Request::read(step)? {
        Ok(request) => request,
        Err(skip) => return Ok(Stage::Skipped(skip)),
    };
    let (number, github) = (request.number, step.github()?);
    if !request.admit(&github, state.options.dry_run).await? {
        return Ok(Stage::Skipped(Skip::Commenter));
    }
    // From here on `post` has a pull request to tell of a failure.
    state.number = Some(number);
    state.options = step.inputs.options()?;
    request.force |= step.inputs.force()?;
    let wait = request.event.wait(step.inputs.debounce()?, jiff::Timestamp::now());
    if !wait.is_zero() && !is_ignored_draft(step, &github, &request).await {
        tracing::info!("Waiting {} seconds for another push", wait.as_secs());
        tokio::time::sleep(wait).await;
    }

    // The story's logs take longest, so it starts first. A skip does not wait for it.
    let own_job = step.env.own_job();
    let story = gather::story(&github, number, &own_job).shared();
    let review = pin!(review(step, &github, &request, state, story.clone(), report));
    match select(story, review).await {
        Either::Left((_, review)) => review.await,
        Either::Right((stage, _)) => stage,
    }
}

/// There is no use in waiting to skip.
async fn is_ignored_draft(step: &Step<'_>, github: &GitHub, request: &Request) -> bool {
    let Some(hint) = request.event.hint.as_ref().filter(|_| request.event.draft) else { return false };
    let (base, _) = gather::base(github, &hint.base).await;
    !base.settings(step.inputs.config()).is_ok_and(|(settings, _)| settings.drafts)
}

async fn review(
    step: &Step<'_>,
    github: &GitHub,
    request: &Request,
    state: &mut State,
    story: impl Future<Output = (Story, Vec<String>)>,
    report: &mut Report,
) -> Result<Stage, Fault> {
    let hint = request.event.hint.as_ref();
    let opened = gather::open(github, request.number, hint).await?;
    report.set("head_sha", &opened.pull.head);
    let (settings, broken) = opened.settings(step.inputs.config())?;
    state.name.clone_from(&settings.name);
    state.named = true;
    if let Some(skip) =
        spend::by_pull(&opened.pull, hint.map(|hint| hint.head.as_str()), &settings, request.command.is_some())
    {
        return Ok(Stage::Skipped(skip));
    }
    let Some(gathered) = opened.gather(github, settings, broken).await? else {
        return Ok(Stage::Skipped(Skip::Superseded));
    };
    let Gathered { pull, history, settings, briefed, brief, diff, own_findings, comparison, mut warnings } = gathered;
    let viewpoint =
        Viewpoint { history: &history, name: &settings.name, author: &pull.author, binding: state.options.binding() };
    let memory = Memory::recall(viewpoint)?;

    let asked_deep = request.command == Some(Command::Deep)
        || pull.labels.iter().any(|label| label.eq_ignore_ascii_case(DEEP_LABEL));
    let depth = Depth::of(&diff, &settings, asked_deep);
    // A review that lacked some of the team's rules does not spare the patch one that has them.
    let fingerprint =
        spend::fingerprint(&diff, &pull.base, &settings, state.options.mode, depth) + if briefed { "" } else { "?" };
    let skip = spend::by_patch(&diff, &fingerprint, &memory.ledger, &settings, request.force);
    let cycle = memory.ledger.cycle.saturating_add(skip.is_none().into());
    report.set("depth", depth.word());
    report.set("review_cycle", cycle);
    if skip == Some(Skip::MostReviews) {
        return Ok(Stage::Skipped(Skip::MostReviews));
    }
    let may_approve =
        settings.approve && briefed && (state.options.mode.authority().is_none() || trusts_base(github, &pull).await);

    let (mut progress, mut asked, allowed_bots) = (Progress::Unknown, Vec::new(), allowed_bots(step, &settings));
    if skip.is_none() {
        check_checkout(step, github, &pull).await?;
        let guess = hint.and_then(|hint| hint.before.as_deref()).zip(comparison);
        match changes::progress(github, &pull, &diff, memory.ledger.baseline.as_ref(), guess).await {
            Ok(known) => progress = known,
            Err(error) => warnings.push(could_not_read("The changes since the last review", &error)),
        }
        let (story, missing) = story.await;
        warnings.extend(missing);
        let dossier = Dossier {
            title: &pull.title,
            description: &pull.body,
            diff: &diff,
            story: &story,
            progress: &progress,
            memory: &memory,
            settings: &settings,
            brief: &brief,
            warnings: &warnings,
            depth,
            cycle,
            gated: state.options.gated,
            folder: FOLDER,
            allowed_bots: &allowed_bots,
        };
        asked = write_prompts(step, &dossier, report)?;
    }
    warnings.iter().for_each(|warning| tracing::warn!("{warning}"));

    let sources = Sources::default();
    let follower = Follower::new(&pull.head, &diff, &sources);
    memory.earlier.iter().filter(|_| skip != Some(Skip::Unchanged)).for_each(|earlier| drop(earlier.track(&follower)));
    let (prefetch, Pull { head, base, title, body: description, .. }) = (sources.take_missed(), pull.clone());
    let task = Task {
        head,
        base,
        fingerprint,
        skip,
        cycle,
        may_approve,
        settings,
        brief,
        title,
        description,
        diff,
        progress,
        own_findings,
        prefetch,
        allowed_bots,
        asked,
    };
    Ok(Stage::Ready(Box::new(task)))
}

/// The base branch supplies the settings, so an approval into one that anybody can push to proves nothing.
async fn trusts_base(github: &GitHub, pull: &Pull) -> bool {
    pull.into_default_branch
        || github.is_protected(&pull.base).await.unwrap_or_else(|error| {
            tracing::warn!("{} So there will be no approval.", could_not_read("The base branch's protection", &error));
            false
        })
}

/// The model step refuses a bot as its actor, also one that only pushed to a person's pull request.
fn allowed_bots(step: &Step, settings: &Settings) -> String {
    let actor = step.env.get("GITHUB_ACTOR").filter(|actor| actor.ends_with("[bot]"));
    match settings.allowed_bots.iter().any(|bot| bot == "*") {
        true => "*".to_owned(),
        false => settings.allowed_bots.iter().map(String::as_str).chain(actor).collect::<Vec<_>>().join(","),
    }
}

/// The model reads the checkout, so it must hold the head.
async fn check_checkout(step: &Step<'_>, github: &GitHub, pull: &Pull) -> Result<(), Fault> {
    let of_event = step.env.get("GITHUB_EVENT_NAME") == Some("pull_request");
    let holds_head = match checkout::head(&step.env.workspace()) {
        None => false,
        Some(sha) if sha == pull.head || (of_event && step.env.get("GITHUB_SHA") == Some(&sha)) => true,
        Some(sha) => {
            let parents =
                github.parents(&sha).await.map_err(|error| Fault::of("the checkout cannot be verified", &error))?;
            parents.len() == 2 && parents[1] == pull.head
        }
    };
    let wanted = if of_event {
        "${{ github.event.pull_request.head.sha }}".into()
    } else {
        format!("refs/pull/{}/head", pull.number)
    };
    let fault = || {
        Fault::new(format!(
            "the workspace does not hold the pull request's head: run actions/checkout first, with `ref: {wanted}`"
        ))
    };
    holds_head.then_some(()).ok_or_else(fault)
}

fn write_prompts(step: &Step, dossier: &Dossier, report: &mut Report) -> anyhow::Result<Vec<Asked>> {
    let all = prompts(dossier, dossier.settings.max_shards);
    report.set("context_dir", format!("{FOLDER}/{CONTEXT_FOLDER}"));
    report.set("since_diff_file", &all.since_file);
    report.summary += &summary::prepared(dossier, &all, &step.voice("", ""));
    let asks = || [&all.whole].into_iter().chain(&all.shards);
    for (path, text) in all.files.iter().chain(asks().flat_map(|(ask, _)| &ask.files)) {
        step.folder.write(path, text)?;
    }
    let names = [WHOLE.to_owned()].into_iter().chain((1..).map(shard_name));
    Ok(asks()
        .zip(names)
        .map(|((ask, assignment), name)| Asked { name, step: ask.step.clone(), assignment: assignment.clone() })
        .collect())
}
