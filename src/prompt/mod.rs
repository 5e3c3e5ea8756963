//! Builds prompts inside an exact budget. The prose is in `prose/`.

mod assemble;
mod block;
pub mod budget;
pub mod gate;
pub mod model_step;
pub mod neutral;
mod parts;
mod prose;
pub mod review;
mod sections;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

pub use self::assemble::Usage;
use self::model_step::ModelStep;
pub use self::parts::Part;
use crate::context::depth::Depth;
use crate::context::guidelines::Brief;
use crate::diff::Diff;
use crate::diff::since::Since;
use crate::pull::{Check, Commit, Issue};
use crate::review::memory::Memory;
use crate::settings::Settings;

/// What surrounds the diff. `None` is not known, which differs from empty.
#[derive(Clone, Debug, Default)]
pub struct Story {
    pub commits: Option<Vec<Commit>>,
    pub earlier_commits: usize,
    pub issues: Option<Vec<Issue>>,
    pub checks: Option<Vec<Check>>,
}

/// What has changed since the last full review.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Progress {
    First,
    Unknown,
    Since(Since),
}

impl Progress {
    pub fn since(&self) -> Option<&Since> {
        if let Self::Since(since) = self { Some(since) } else { None }
    }
}

/// All that the reviewer is told.
pub struct Dossier<'a> {
    pub title: &'a str,
    pub description: &'a str,
    pub diff: &'a Diff,
    pub story: &'a Story,
    pub progress: &'a Progress,
    pub memory: &'a Memory<'a>,
    pub settings: &'a Settings,
    pub brief: &'a Brief,
    /// What could not be read.
    pub warnings: &'a [String],
    pub depth: Depth,
    pub cycle: u32,
    /// A gate follows, so the reviewer aims for recall.
    pub gated: bool,
    /// Where the files that go with the prompt will be, as the model should name it.
    pub folder: &'a str,
    pub allowed_bots: &'a str,
}

/// One question to a model.
#[derive(Clone, Debug)]
pub struct Ask {
    pub prompt: String,
    /// Where the prompt will be.
    pub prompt_file: String,
    pub step: ModelStep,
    pub budget: usize,
    pub usage: Vec<Usage>,
    /// The path and the text of every file that must be written for it, the prompt's among them.
    pub files: Vec<(String, String)>,
}

/// The part of the diff that one model answers for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Assignment {
    pub parts: Vec<Part>,
    /// The prompt holds all of it.
    pub inline: bool,
}

/// The folder, below the dossier's, with what the model may read.
pub const CONTEXT_FOLDER: &str = "context";

impl Ask {
    /// `name` tells the prompts of one run apart.
    fn new(assembled: assemble::Assembled, step: ModelStep, folder: &str, name: &str) -> Self {
        let prompt_file = prompt_file(folder, name);
        let cut = assembled.cut.into_iter().map(|(file, text)| (format!("{}/{file}", cut_folder(folder, name)), text));
        let files = cut.chain([(prompt_file.clone(), assembled.text.clone())]).collect();
        Self { prompt: assembled.text, prompt_file, step, budget: assembled.budget, usage: assembled.usage, files }
    }
}

pub fn prompt_file(folder: &str, name: &str) -> String {
    format!("{folder}/{name}.prompt.md")
}

fn cut_folder(folder: &str, name: &str) -> String {
    format!("{folder}/{CONTEXT_FOLDER}/{name}")
}
