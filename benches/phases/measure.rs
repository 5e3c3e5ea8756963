//! The wall time, CPU time and peak memory of one process.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::time::Instant;
use std::{env, fs};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use wait4::{ResUse, Wait4};

/// The first argument of this program as a go-between.
pub const GO_BETWEEN: &str = "--measure";

/// What one run of the binary cost.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Cost {
    pub code: i32,
    pub wall_ms: f64,
    pub cpu_ms: f64,
    pub peak_mb: f64,
    pub requests: usize,
    pub round_trips: usize,
}

/// Runs the binary, and returns its cost and its output. Linux counts the memory of a parent towards its
/// child's peak, and ours holds the fake. So a fresh, small copy of this program starts the binary.
pub fn run<'a>(
    folder: &Path,
    args: &[&str],
    env: impl IntoIterator<Item = (&'a String, &'a String)>,
) -> Result<(Cost, String)> {
    let report = tempfile::NamedTempFile::new()?;
    let mut command = Command::new(env::current_exe()?);
    command.arg(GO_BETWEEN).arg(report.path()).args(args).current_dir(folder).env_clear().envs(env);
    let output = command.output()?;
    let log = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    let cost = serde_json::from_slice(&fs::read(report.path())?).with_context(|| log.clone())?;
    Ok((cost, log))
}

/// Runs the binary with `args`, and writes its cost to `report`.
pub fn go_between(report: &Path, args: &[OsString]) -> Result<()> {
    let started = Instant::now();
    let ResUse { status, rusage } = Command::new(env!("CARGO_BIN_EXE_review-action")).args(args).spawn()?.wait4()?;
    let cost = Cost {
        code: status.code().unwrap_or(-1),
        wall_ms: started.elapsed().as_secs_f64() * 1e3,
        cpu_ms: (rusage.utime + rusage.stime).as_secs_f64() * 1e3,
        peak_mb: rusage.maxrss as f64 / 1e6,
        requests: 0,
        round_trips: 0,
    };
    Ok(fs::write(report, serde_json::to_vec(&cost)?)?)
}
