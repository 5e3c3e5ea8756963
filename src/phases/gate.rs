//! `gate`: grounds and dedups the first answer, and asks a second model about what is left.

use super::answers::{self, Spent, Work};
use super::fault::Fault;
use super::snapshot::Snapshot;
use super::state::{Gated, State, Task, hand_to_model, nonce, spare_the_model};
use super::{Step, records, summary};
use crate::action::folder::FOLDER;
use crate::action::outputs::Report;
use crate::prompt::gate::{self, Docket};

const CANDIDATES: &str = ".review-action/candidates.json";

pub async fn run(step: &Step<'_>, report: &mut Report) -> anyhow::Result<()> {
    report.set("should_review", false);
    let state = State::load(step)?;
    step.folder.write(CANDIDATES, r#"{"findings":[]}"#)?;
    report.set("candidates_file", CANDIDATES);
    let Some((task, number)) = state.asked().zip(state.number) else {
        spare_the_model("`prepare` asked for no review", report);
        return Ok(());
    };
    let work = Work::first(step, &state, task, &mut Spent::default());
    let mut gated = Gated { of: state.nonce.clone(), nonce: nonce(), work, step: None, candidates: Default::default() };
    if let Err(fault) = sift(step, &state, number, task, &mut gated, report).await {
        fault.announce(state.options, &step.voice("", "").sanitiser, report);
        gated.work = Err(fault);
    }
    gated.save(step)?;
    match &gated.step {
        Some(model) => hand_to_model(step, gate::NAME, model, report)?,
        None => spare_the_model("no finding is left to judge", report),
    }
    Ok(())
}

async fn sift(
    step: &Step<'_>,
    state: &State,
    number: u64,
    task: &Task,
    gated: &mut Gated,
    report: &mut Report,
) -> Result<(), Fault> {
    let work = gated.work.as_ref().map_err(Fault::clone)?;
    let of_the_model = work.answer.findings.len() - task.own_findings.len();
    if of_the_model == 0 {
        return Ok(());
    }
    let snapshot = Snapshot::for_judging(&step.github()?, state, number, task, work, true).await?;
    if let Some(skip) = snapshot.superseded(task) {
        // `post` will see that too. Should the head come back, these findings still must not pass unjudged.
        gated.work = Err(Fault::outage(skip.reason()));
        return Ok(());
    }
    let memory = snapshot.memory()?;
    let outcome = snapshot.judge(&memory, task, work);
    let candidates = answers::candidates(&outcome.items, of_the_model, state.options.binding());
    let voice = step.voice(&state.name, &task.head);
    step.folder.write(CANDIDATES, records::candidates(&candidates, &voice.sanitiser))?;
    if candidates.is_empty() {
        return Ok(());
    }
    let ask = gate::ask(&Docket {
        title: &task.title,
        description: &task.description,
        diff: &task.diff,
        brief: &task.brief,
        candidates: &candidates,
        sources: &snapshot.sources,
        folder: FOLDER,
        allowed_bots: &task.allowed_bots,
        sanitiser: &voice.sanitiser,
    });
    ask.files.iter().try_for_each(|(path, text)| step.folder.write(path, text))?;
    report.summary += &summary::gated(candidates.len(), of_the_model, &ask);
    gated.candidates = candidates.iter().map(|(index, _)| (gate::id(*index), *index)).collect();
    gated.step = Some(ask.step);
    Ok(())
}
