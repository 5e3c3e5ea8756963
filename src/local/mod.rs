//! The same pipeline as in CI, over a git checkout and a terminal.

mod args;
mod change;
pub mod git;
mod model;
mod pipeline;
mod process;
mod pull_request;
mod report;
mod respondent;
mod scratch;
pub mod terminal;
mod tree_diff;

use std::collections::VecDeque;
use std::fs::{self, File};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result};

pub use self::args::LocalArgs;
use self::git::Git;
use self::respondent::{Respondent, open_answers};
use self::scratch::Scratch;
use crate::action::env::Env;
use crate::review::sanitise::Sanitiser;
use crate::settings;

impl LocalArgs {
    /// Reviews, reports, and gives the exit code.
    pub fn run(self, env: &Env) -> Result<ExitCode> {
        // Standard input may keep us waiting, so it is read while Ctrl-C still ends the process by itself.
        let answers = open_answers(&self)?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.block_on(async {
            let interruption = process::interruption()?;
            // Dropping the review ends the model's process and removes the temporary folders.
            tokio::select! {
                biased;
                code = interruption => Ok(code.into()),
                done = self.review(answers, env) => done,
            }
        })
    }

    async fn review(&self, answers: VecDeque<File>, env: &Env) -> Result<ExitCode> {
        let read = |path: &Path| fs::read_to_string(path).with_context(|| format!("{} cannot be read", path.display()));
        let config = self.config.as_deref().map(read).transpose()?;
        let scratch = Scratch::new(Git::discover(Path::new("."))?)?;
        let change = match self.pr {
            Some(number) => pull_request::read(&scratch.git, number, config.as_deref(), env).await?,
            None => change::read(&scratch, self, config.as_deref(), env).await?,
        };
        change.supplied.warnings.iter().for_each(|warning| terminal::warning(warning));
        if change.edits_settings() && config.is_none() {
            let file = settings::FILE;
            terminal::warning(&format!("As in CI, the settings are the base's. To try these, add `--config {file}`."));
        }

        let sanitiser = Sanitiser::new(env.secrets());
        let mut respondent = Respondent { args: self, env, sanitiser: &sanitiser, scratch, answers, export: None };
        let Some(report) = pipeline::review(&change, &mut respondent).await? else { return Ok(ExitCode::SUCCESS) };
        let text = report.render(self.format, &sanitiser);
        match self.print_prompt {
            // An empty standard output tells a script that there is no prompt.
            true => terminal::aside(&text),
            false => terminal::print(&text)?,
        }
        Ok(report.exit_code())
    }
}
