//! `load` and `collect`: the two ends of a model's own job. Neither needs a token.

use anyhow::{Context, Result, bail};
use serde::Serialize;

use super::Step;
use super::answers::{self, Collected, collected_file};
use super::state::{Gated, State, hand_to_model, spare_the_model};
use crate::action::outputs::Report;
use crate::answer::{Answer, Reply, Verdicts};
use crate::prompt::gate;
use crate::prompt::model_step::ModelStep;
use crate::prompt::review::shard_name;

/// The model step that this job is for.
struct Slot {
    prompt: String,
    answer: String,
    nonce: String,
    step: ModelStep,
}

/// `None` when no model is asked.
fn slot(step: &Step) -> Result<Option<Slot>> {
    let (state, shard) = (State::load(step)?, step.inputs.shard()?);
    let Some(task) = state.asked() else { return Ok(None) };
    let count = task.shards().len();
    let number = match (shard, Gated::load(step, &state)) {
        (Some(number), _) => number,
        (None, Some(Gated { step, nonce, .. })) => {
            return Ok(step.map(|step| Slot { prompt: gate::NAME.into(), answer: gate::NAME.into(), nonce, step }));
        }
        (None, None) if count == 1 => 1,
        (None, None) => bail!("this pull request has {count} shards: set the input `shard`, or set `max_shards: 1`"),
    };
    let asked = number.checked_sub(1).and_then(|index| task.shards().get(index));
    let asked = asked
        .with_context(|| format!("the input `shard` is {number}, and this pull request has shards 1 to {count}"))?;
    Ok(Some(Slot {
        prompt: asked.name.clone(),
        answer: shard_name(number),
        nonce: state.nonce.clone(),
        step: asked.step.clone(),
    }))
}

pub fn load(step: &Step, report: &mut Report) -> Result<()> {
    let Some(slot) = slot(step)? else {
        spare_the_model("the phase before this one asked for none", report);
        return Ok(());
    };
    step.folder.remove(&collected_file(&slot.answer))?;
    hand_to_model(step, &slot.prompt, &slot.step, report)
}

pub fn collect(step: &Step) -> Result<()> {
    match slot(step)? {
        Some(slot) if slot.answer == gate::NAME => keep::<Verdicts>(step, slot),
        Some(slot) => keep::<Answer>(step, slot),
        None => Ok(()),
    }
}

/// The file becomes an artifact, which nothing masks. So secrets leave the answer here, in the job that has them.
fn keep<T: Reply + Serialize>(step: &Step, slot: Slot) -> Result<()> {
    let reading = answers::given::<T>(step, &mut None)?.ok_or_else(answers::nothing_given)?;
    let mut file = serde_json::to_value(Collected { nonce: slot.nonce, reading })?;
    super::records::redact(&mut file, &step.voice("", "").sanitiser);
    step.folder.save(&collected_file(&slot.answer), &file)
}
