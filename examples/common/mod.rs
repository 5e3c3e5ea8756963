//! What the demo and the evals share: a pull request on the fake GitHub, and the real phases to run on it.

// Each example uses only a part of this.
#![allow(dead_code)]

pub mod case;
pub mod posted;
#[path = "../../tests/support/mod.rs"]
pub mod support;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use review_action::action::env::Env;
use support::{Fake, Inputs, Job, Step};

/// Cargo builds no binary for an example. So the example starts itself for each step, and is then the action.
pub fn action_or(example: fn() -> Result<ExitCode>) -> Result<ExitCode> {
    match env::var_os("INPUT_PHASE") {
        Some(_) => review_action::phases::main(&Env::of_process()),
        None => example(),
    }
}

/// A path in this project.
pub fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A job that has checked out the fake's pull request.
pub fn job(fake: &Fake) -> Result<Job> {
    Ok(fake.job().binary(env::current_exe()?).checkout())
}

/// Runs `prepare`, which must pass.
pub fn prepare(job: &Job, inputs: Inputs) -> Result<Step> {
    let step = job.step("prepare", inputs);
    ensure!(step.code == 0, "prepare failed:\n{}", log(&step));
    Ok(step)
}

/// Runs `gate` or `post` on an answer, byte for byte as the model gave it.
pub fn answer(job: &Job, phase: &str, answer: &[u8]) -> Result<Step> {
    let file = job.answer_file("");
    fs::write(&file, answer)?;
    Ok(job.step(phase, &[("answer_file", &file)]))
}

/// Whether a step asks for the model.
pub fn asks(step: &Step) -> bool {
    step.output("should_review") == "true"
}

/// A step's log, without the command that only a runner needs.
pub fn log(step: &Step) -> String {
    step.log.lines().filter(|line| !line.starts_with("::add-mask::")).map(|line| format!("  {line}\n")).collect()
}

/// Reads a file, and names it if that fails.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

/// Every file under a folder, hidden ones too, by its relative path.
pub fn files(folder: &Path) -> Result<Vec<(String, Vec<u8>)>> {
    let mut files = Vec::new();
    for entry in ignore::WalkBuilder::new(folder).standard_filters(false).build() {
        let path = entry?.into_path();
        if path.is_file() {
            files.push((path.strip_prefix(folder)?.to_string_lossy().into(), read(&path)?));
        }
    }
    Ok(files)
}

/// Copies a job's workspace to where it outlives the job. Its `.git` is only a stand-in, and stays behind.
pub fn keep_workspace(job: &Job, folder: &Path) -> Result<()> {
    for (path, bytes) in files(&job.workspace())?.iter().filter(|(path, _)| !path.starts_with(".git/")) {
        let path = folder.join(path);
        let written = fs::create_dir_all(path.parent().unwrap_or(folder)).and_then(|()| fs::write(&path, bytes));
        written.with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}

/// Refuses a folder that holds anything, so that nothing is overwritten and no old answer meets a new prompt.
pub fn require_empty(folder: &Path) -> Result<()> {
    let used = fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some());
    ensure!(!used, "{} is not empty: name a new folder", folder.display());
    Ok(())
}
