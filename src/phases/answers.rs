//! Gets the models' answers, from this step's inputs or from the files that `collect` left.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Step;
use super::fault::Fault;
use super::state::{Gated, State, Task};
use crate::action::folder::FOLDER;
use crate::action::inputs::AnswerInput;
use crate::answer::{self, Answer, Reading, Reply, Usage, Verdict, Verdicts};
use crate::diff::Diff;
use crate::finding::Finding;
use crate::prompt::review::shard_name;
use crate::prompt::{Assignment, gate};
use crate::review::coverage::Coverage;
use crate::review::ground::Grounded;
use crate::review::triage::Item;

/// What the models have done.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Work {
    /// All shards' as one, and after those the findings of code.
    pub answer: Answer,
    pub coverage: Coverage,
    /// The gate's, by the index of the finding.
    pub verdicts: BTreeMap<usize, Verdict>,
    pub usage: Spent,
}

/// `None` for a pass that left no log.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Spent {
    pub review: Option<Usage>,
    pub gate: Option<Usage>,
}

impl Spent {
    pub fn total(&self) -> Usage {
        let mut total = Usage::default();
        self.review.iter().chain(&self.gate).for_each(|usage| total.add(usage));
        total
    }
}

/// An answer on its way between jobs.
#[derive(Serialize, Deserialize)]
pub struct Collected<T> {
    /// Of the phase that asked.
    pub nonce: String,
    pub reading: Reading<T>,
}

pub fn collected_file(name: &str) -> String {
    format!("{FOLDER}/answers/{name}.json")
}

fn no_answer(why: impl std::fmt::Display) -> Fault {
    Fault::new(format!("the model gave no usable answer: {why:#}. The model step's log should say why"))
}

pub fn nothing_given() -> Fault {
    no_answer("`answer_file` and `answer` are empty")
}

/// The answer in this step's inputs, if there is one. What it cost is added to `spent` even if it is unusable.
pub(super) fn given<T: Reply>(step: &Step, spent: &mut Option<Usage>) -> Result<Option<Reading<T>>, Fault> {
    let read = match step.inputs.answer()? {
        None => return Ok(None),
        Some(AnswerInput::Text(text)) => answer::read(text.as_bytes()),
        Some(AnswerInput::File(path)) => answer::read(step.folder.open_answer(&path).map_err(no_answer)?),
    };
    let usage = read
        .as_ref()
        .map_or_else(|unusable| unusable.usage.as_ref(), |read| read.trace.as_ref().map(|trace| &trace.usage));
    add(spent, usage);
    read.map(Some).map_err(no_answer)
}

fn add(spent: &mut Option<Usage>, usage: Option<&Usage>) {
    if let Some(usage) = usage {
        spent.get_or_insert_default().add(usage);
        if let missing @ [_, ..] = &usage.missing_tools()[..] {
            tracing::warn!(
                "The model was denied {}, which it needs: pass `claude_args` on unchanged",
                missing.join(", ")
            );
        }
    }
}

fn collected<T: DeserializeOwned>(
    step: &Step,
    name: &str,
    nonce: &str,
    spent: &mut Option<Usage>,
) -> Option<Reading<T>> {
    let file = step.folder.load::<Collected<T>>(&collected_file(name)).ok().filter(|file| file.nonce == nonce)?;
    add(spent, file.reading.trace.as_ref().map(|trace| &trace.usage));
    Some(file.reading)
}

/// What the gate is asked about, each with its index. The model's findings are the first `of_the_model` items.
pub fn candidates<'a>(items: &'a [Item], of_the_model: usize, binding: bool) -> Vec<(usize, &'a Grounded)> {
    let items = items.iter().take(of_the_model).enumerate().filter(|(_, item)| item.is_candidate(binding));
    items.filter_map(|(index, item)| Some((index, item.grounded.as_ref()?))).collect()
}

impl Work {
    /// Where no model was asked.
    pub(super) fn none(task: &Task) -> Self {
        Self::of(&task.diff, [], &task.own_findings)
    }

    /// The first pass. A missing shard leaves its files unread, and only the lack of all is a fault.
    pub(super) fn first(step: &Step, state: &State, task: &Task, spent: &mut Spent) -> Result<Self, Fault> {
        let readings: Vec<_> = match given::<Answer>(step, &mut spent.review)? {
            Some(reading) => task.asked.iter().zip([Some(reading)]).collect(),
            None => {
                let read = |number| collected(step, &shard_name(number), &state.nonce, &mut spent.review);
                task.shards().iter().zip((1..).map(read)).collect()
            }
        };
        if readings.iter().all(|(_, reading)| reading.is_none()) {
            return Err(nothing_given());
        }
        let readings = readings.into_iter().map(|(asked, reading)| (&asked.assignment, reading));
        Ok(Self { usage: spent.clone(), ..Self::of(&task.diff, readings, &task.own_findings) })
    }

    /// The first pass, from the answer to each assignment.
    pub fn of<'a>(
        diff: &Diff,
        readings: impl IntoIterator<Item = (&'a Assignment, Option<Reading<Answer>>)>,
        own_findings: &[Finding],
    ) -> Self {
        let mut work = Self { coverage: Coverage::of(diff), ..Self::default() };
        for (assignment, reading) in readings {
            let done =
                reading.as_ref().map(|read| (&read.reply, read.trace.as_ref().and_then(|trace| trace.reads.as_ref())));
            work.coverage.add(diff, assignment, done);
            let Answer { findings, threads, .. } = reading.map(|read| read.reply).unwrap_or_default();
            work.answer.findings.extend(findings);
            work.answer.threads.extend(threads);
        }
        work.answer.findings.extend(own_findings.iter().cloned());
        work
    }

    /// Takes in the gate's answer. `candidates` has the index of the finding behind each id.
    pub fn take_verdicts(&mut self, reply: Verdicts, candidates: &BTreeMap<String, usize>) {
        let index = |verdict: Verdict| Some((*candidates.get(verdict.id.trim())?, verdict));
        self.verdicts = reply.verdicts.into_iter().filter_map(index).collect();
    }

    /// Both passes, or the only one. Also says whether `gate` has run.
    pub(super) fn all(step: &Step, state: &State, task: &Task, spent: &mut Spent) -> Result<(Self, bool), Fault> {
        let Some(gated) = Gated::load(step, state) else {
            if state.options.gated {
                return Err(Fault::new("`passes` is 2, but `phase: gate` has not run before `post`"));
            }
            return Ok((Self::first(step, state, task, spent)?, false));
        };
        let mut work = gated.work?;
        *spent = work.usage.clone();
        if gated.step.is_some() {
            let given = given::<Verdicts>(step, &mut spent.gate)?;
            let reading = given
                .or_else(|| collected(step, gate::NAME, &gated.nonce, &mut spent.gate))
                .ok_or_else(nothing_given)?;
            work.take_verdicts(reading.reply, &gated.candidates);
        }
        work.usage = spent.clone();
        Ok((work, true))
    }
}
