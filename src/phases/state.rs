//! What one phase leaves for the next. It lasts for one run, so its form may change in any release.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::Step;
use super::answers::Work;
use super::base::Base;
use super::fault::Fault;
use crate::action::folder::FOLDER;
use crate::action::inputs::Options;
use crate::action::outputs::Report;
use crate::context::guidelines::Brief;
use crate::context::spend::Skip;
use crate::diff::Diff;
use crate::diff::sources::Key;
use crate::finding::Finding;
use crate::prompt::model_step::ModelStep;
use crate::prompt::{self, Assignment, Progress};
use crate::settings::Settings;

const STATE: &str = ".review-action/state.json";
const GATE: &str = ".review-action/gate.json";

/// A patch that is ready for review.
#[derive(Debug, Serialize, Deserialize)]
pub struct Task {
    pub head: String,
    /// The name of the base branch.
    pub base: String,
    pub fingerprint: String,
    /// Why no model is asked, if none is.
    pub skip: Option<Skip>,
    pub cycle: u32,
    pub may_approve: bool,
    pub settings: Settings,
    pub brief: Brief,
    pub title: String,
    pub description: String,
    pub diff: Diff,
    pub progress: Progress,
    /// What code has found: faults in the pull request's version of the settings.
    pub own_findings: Vec<Finding>,
    /// The files that following our earlier findings will need, so that they come with the first request.
    pub prefetch: Vec<Key>,
    pub allowed_bots: String,
    /// The whole pull request's prompt, and then each shard's.
    pub asked: Vec<Asked>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Asked {
    pub name: String,
    pub step: ModelStep,
    pub assignment: Assignment,
}

impl Task {
    /// With one reviewer, the whole pull request is the only shard.
    pub fn shards(&self) -> &[Asked] {
        if self.asked.len() > 1 { &self.asked[1..] } else { &self.asked }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Stage {
    Ready(Box<Task>),
    Skipped(Skip),
    Failed(Fault),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct State {
    run: String,
    /// Ties answers to this `prepare`, and not to another attempt's.
    pub nonce: String,
    pub options: Options,
    /// `None` when the run is about no pull request.
    pub number: Option<u64>,
    /// The configuration's name.
    pub name: String,
    /// The base branch has had its say on the name.
    pub named: bool,
    pub stage: Stage,
}

pub fn nonce() -> String {
    format!("{:012x}", fastrand::u64(..1 << 48))
}

impl State {
    /// From the inputs alone, however bad they are.
    pub fn new(step: &Step, number: Option<u64>, stage: Stage) -> Self {
        let name = Base::new(String::new()).name(step.inputs.config());
        Self {
            run: step.env.run(),
            nonce: nonce(),
            options: step.inputs.fallback_options(),
            number,
            name,
            named: false,
            stage,
        }
    }

    pub fn save(&self, step: &Step) -> Result<()> {
        step.folder.save(STATE, self)
    }

    pub fn load(step: &Step) -> Result<Self> {
        let advice = "`prepare` must run first, and across jobs .review-action/ must travel as an artifact";
        let state: Self = step.folder.load(STATE).context(advice)?;
        ensure!(state.run == step.env.run(), "{advice}: {STATE} is not from this run");
        Ok(Self { options: state.options.tightened_by(step.inputs.options()?), ..state })
    }

    /// The task, if a model was asked about it.
    pub fn asked(&self) -> Option<&Task> {
        if let Stage::Ready(task) = &self.stage { Some(&**task).filter(|task| task.skip.is_none()) } else { None }
    }
}

/// What `gate` made of the first answer.
#[derive(Debug, Serialize, Deserialize)]
pub struct Gated {
    /// The state's.
    pub of: String,
    pub nonce: String,
    pub work: Result<Work, Fault>,
    /// `None` when no model is asked.
    pub step: Option<ModelStep>,
    /// The index of each candidate's finding, by the candidate's id.
    pub candidates: BTreeMap<String, usize>,
}

impl Gated {
    pub fn save(&self, step: &Step) -> Result<()> {
        step.folder.save(GATE, self)
    }

    pub fn load(step: &Step, state: &State) -> Option<Self> {
        step.folder.load::<Self>(GATE).ok().filter(|gated| gated.of == state.nonce)
    }
}

/// Sets the outputs for the model step whose prompt has this name.
pub fn hand_to_model(step: &Step, name: &str, model: &ModelStep, report: &mut Report) -> Result<()> {
    let (prompt_file, schema_file) = (prompt::prompt_file(FOLDER, name), format!("{FOLDER}/{name}.schema.json"));
    step.folder.write(&schema_file, &model.schema)?;
    report.set("prompt", step.folder.read(&prompt_file)?);
    report.set("prompt_file", prompt_file);
    report.set("schema", &model.schema);
    report.set("schema_file", schema_file);
    report.set("claude_args", model.claude_args());
    report.set("claude_settings", ModelStep::claude_settings());
    report.set("codex_args", ModelStep::codex_args());
    report.set("allowed_bots", &model.allowed_bots);
    step.folder.note_asking()?;
    report.set("should_review", true);
    Ok(())
}

pub fn spare_the_model(reason: &str, report: &mut Report) {
    tracing::info!("No model is needed: {reason}");
    report.set("should_review", false);
    report.set("skip_reason", crate::text::one_line(reason));
}
