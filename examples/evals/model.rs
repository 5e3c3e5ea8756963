//! The ways to get a model's answer: from a command, or through files in a folder.

use std::fs;
use std::io::{Seek, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};

use crate::common::{self, support::Job};

/// Exactly one of these is given.
#[derive(clap::Args)]
#[group(required = true, multiple = false)]
pub struct Model {
    /// A shell command that runs in the checkout, reads the prompt on stdin and answers on stdout
    #[arg(long, value_name = "CMD")]
    model_command: Option<String>,
    /// Leave a folder for each case in this new folder, with checkout/ and prompt.md
    #[arg(long, value_name = "DIR")]
    pub write: Option<PathBuf>,
    /// Score the answer.json in each folder that --write left
    #[arg(long, value_name = "DIR")]
    answers: Option<PathBuf>,
}

/// One prompt for one case.
pub struct Question<'a> {
    pub case: &'a str,
    /// What the names of its files start with.
    pub prefix: &'a str,
    pub prompt: &'a str,
    pub job: &'a Job,
}

/// The answer, or why there is none yet.
pub type Reply = Result<Vec<u8>, String>;

impl Model {
    /// Asks, or leaves the question where a model can find it.
    pub fn ask(&self, question: &Question) -> Result<Reply> {
        match &self.model_command {
            Some(command) => by_command(command, question),
            None => by_files(self.write.clone().or(self.answers.clone()).context("no folder is named")?, question),
        }
    }
}

fn by_command(command: &str, question: &Question) -> Result<Reply> {
    // Unlike a pipe, a file cannot block on a command that writes before it reads.
    let mut prompt = tempfile::tempfile()?;
    prompt.write_all(question.prompt.as_bytes())?;
    prompt.rewind()?;
    let mut shell = Command::new("sh");
    shell.args(["-c", command]).current_dir(question.job.workspace()).stdin(prompt).stderr(Stdio::inherit());
    let output = shell.output().context("cannot run sh")?;
    Ok(if output.status.success() {
        Ok(output.stdout)
    } else {
        Err(format!("the command ended with {}", output.status))
    })
}

fn by_files(root: PathBuf, question: &Question) -> Result<Reply> {
    let folder = root.join(question.case);
    let [prompt, answer] = ["prompt.md", "answer.json"].map(|name| folder.join(format!("{}{name}", question.prefix)));
    if answer.exists() {
        if fs::read(&prompt).is_ok_and(|asked| asked != question.prompt.as_bytes()) {
            eprintln!("warning: {} is not the prompt that this build and these options give", prompt.display());
        }
        return Ok(Ok(common::read(&answer)?));
    }
    common::keep_workspace(question.job, &folder.join("checkout"))?;
    fs::write(&prompt, question.prompt)?;
    Ok(Err(format!("{} waits for {}answer.json", prompt.display(), question.prefix)))
}
