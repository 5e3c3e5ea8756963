//! `review-action local --answer FILE` on a branch of a real git repository.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use serde_json::json;

use crate::measure::{self, Cost};
use crate::support::Env;
use crate::workload::Workload;

/// The exit code for a blocking finding.
const BLOCKED: i32 = 1;

/// The cost of each of `runs` reviews, with that of the git processes that it starts.
pub fn run(work: &Workload, runs: usize) -> Result<Vec<Cost>> {
    let home = tempfile::tempdir()?;
    let (repository, env) = (home.path().join("repository"), environment(home.path())?);
    let git = |args: &str| {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=Bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"]);
        ensure!(git.args(args.split(' ')).current_dir(&repository).env_clear().envs(&env).status()?.success());
        Ok(())
    };
    fs::create_dir(&repository)?;
    git("init --quiet")?;
    for (branch, files) in [("base", work.version(|it| &it.base)), ("topic", work.version(|it| &it.head))] {
        for (path, text) in files {
            let path = repository.join(path);
            fs::create_dir_all(path.parent().context("a file has a folder")?)?;
            fs::write(path, text)?;
        }
        git(&format!("checkout --quiet -b {branch}"))?;
        git("add --all")?;
        git(&format!("commit --quiet --message {branch}"))?;
    }
    fs::write(home.path().join("answer.json"), json!({"findings": work.findings}).to_string())?;
    let review = |_| {
        let (cost, log) = measure::run(&repository, &["local", "--base", "base", "--answer", "../answer.json"], &env)?;
        ensure!(cost.code == BLOCKED, "local exited with {}: {log}", cost.code);
        Ok(cost)
    };
    (0..runs).map(review).collect()
}

/// Git and nothing else: no settings of the user's, and no model CLI.
fn environment(home: &Path) -> Result<Env> {
    let path = env::var_os("PATH").unwrap_or_default();
    let git = env::split_paths(&path).map(|folder| folder.join("git")).find(|git| git.is_file());
    std::os::unix::fs::symlink(git.context("git is not installed")?, home.join("git"))?;
    Ok(["HOME", "PATH"].map(|name| (name.into(), home.display().to_string())).into())
}
