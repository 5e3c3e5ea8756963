//! Gets the answer to each prompt: from a file, from a model's process, or later from whoever reads the prompt.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::args::LocalArgs;
use super::change::{Change, Origin};
use super::model::Model;
use super::scratch::Scratch;
use super::{process, terminal};
use crate::action::env::Env;
use crate::answer::{self, MAX_LOG_BYTES, Reading, Reply};
use crate::prompt::Ask;
use crate::review::sanitise::Sanitiser;

/// Opens the files of `--answer`.
pub fn open_answers(args: &LocalArgs) -> Result<VecDeque<File>> {
    let passes = 1 + usize::from(args.gate);
    ensure!(args.answer.len() <= passes, "`--answer` takes one answer, and with `--gate` a second");
    ensure!(!args.print_prompt || args.answer.len() < passes, "no prompt is left to print after these answers");
    let open = |path: &Path| {
        if path != "-" {
            return File::open(path);
        }
        let mut copy = tempfile::tempfile()?;
        io::copy(&mut io::stdin().take(MAX_LOG_BYTES as u64 + 1), &mut copy)?;
        copy.rewind().map(|()| copy)
    };
    args.answer.iter().map(|path| open(path).with_context(|| format!("{} cannot be read", path.display()))).collect()
}

/// Whoever answers the passes of one review.
pub struct Respondent<'a> {
    pub args: &'a LocalArgs,
    pub env: &'a Env,
    pub sanitiser: &'a Sanitiser,
    pub scratch: Scratch,
    /// One for each of the next passes.
    pub answers: VecDeque<File>,
    /// The folder with the head's files, once a model has needed it.
    pub export: Option<PathBuf>,
}

impl Respondent<'_> {
    /// `None` when the prompt was printed instead.
    pub async fn ask<T: Reply>(&mut self, ask: &Ask, change: &Change) -> Result<Option<Reading<T>>> {
        if let Some(file) = self.answers.pop_front() {
            return Ok(Some(answer::read(file).context("`--answer` is of no use")?));
        }
        let model = (!self.args.print_prompt).then(|| Model::choose(self.args, self.env)).transpose()?;
        self.scratch.write(&ask.files)?;
        if change.origin != Origin::WorkTree && self.export.is_none() {
            self.export = Some(self.scratch.export(&change.head)?);
        }
        let Some(model) = model else {
            let prompt = self.with_directions(ask);
            if prompt.contains(&*self.scratch.shown().to_string_lossy()) {
                self.scratch.keep();
                terminal::status("Keeping", &format!("{} for the prompt", self.scratch.shown().display()));
            }
            terminal::print(&terminal::inert(&prompt))?;
            return Ok(None);
        };

        let (folder, prompt) = match &self.export {
            None => (self.scratch.git.root(), ask.prompt.clone()),
            // In there, `python ask.py` would run the pull request's script, and an agent would load its settings.
            Some(_) if change.origin == Origin::PullRequest && model.cli.is_none() => {
                (self.scratch.shown(), self.with_directions(ask))
            }
            Some(export) => (export.as_path(), ask.prompt.clone()),
        };
        let command = model.command(&ask.step, folder, &self.scratch)?;
        let done = process::run(command, &model.name, &prompt, self.args.timeout).await?;
        let said = || done.last_words(|text| self.sanitiser.redact(text));
        match answer::read(&done.output) {
            _ if !done.status.success() => bail!("`{}` failed ({}){}", model.name, done.status, said()),
            Err(unusable) => bail!("`{}` gave no usable answer: {unusable}{}", model.name, said()),
            Ok(reading) => Ok(Some(reading)),
        }
    }

    /// The prompt, for a reader who does not start in the head's files.
    fn with_directions(&self, ask: &Ask) -> String {
        let Some(export) = &self.export else { return ask.prompt.clone() };
        format!("Take {} as your working folder, and name files relative to it.\n\n{}", export.display(), ask.prompt)
    }
}
