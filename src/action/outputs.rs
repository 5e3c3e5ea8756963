//! A step's outputs and its summary.

use std::fmt::Write as _;
use std::fs::OpenOptions;
use std::io::Write;

use anyhow::{Context, Result};

use super::env::Env;
use crate::text::{clip, digest};

/// Every output, as `action.yml` has them.
pub const NAMES: [&str; 22] = [
    "should_review",
    "skip_reason",
    "prompt",
    "prompt_file",
    "schema",
    "schema_file",
    "claude_args",
    "claude_settings",
    "codex_args",
    "allowed_bots",
    "context_dir",
    "since_diff_file",
    "depth",
    "review_cycle",
    "head_sha",
    "shards",
    "candidates_file",
    "result",
    "verdict",
    "review_url",
    "findings_file",
    "usage_file",
];
/// The runner discards a summary over 1 MiB.
const MAX_SUMMARY_BYTES: usize = 1_000_000;

/// What a phase leaves for the runner.
#[derive(Debug, Default)]
pub struct Report {
    outputs: Vec<(&'static str, String)>,
    /// Markdown.
    pub summary: String,
    pub failed: bool,
}

impl Report {
    pub fn set(&mut self, name: &'static str, value: impl ToString) {
        debug_assert!(NAMES.contains(&name));
        self.outputs.retain(|(known, _)| *known != name);
        self.outputs.push((name, value.to_string()));
    }

    pub fn deliver(&self, env: &Env) -> Result<()> {
        let mut outputs = String::new();
        for (name, value) in &self.outputs {
            // No value can hold its own hash, so none can end itself early and set another output.
            let end = digest([value]);
            writeln!(outputs, "{name}<<{end}\n{value}\n{end}")?;
        }
        append(env, "GITHUB_OUTPUT", &outputs)?;
        append(env, "GITHUB_STEP_SUMMARY", &clip(&self.summary, MAX_SUMMARY_BYTES))
    }
}

fn append(env: &Env, variable: &str, text: &str) -> Result<()> {
    let Some(path) = env.get(variable) else { return Ok(()) };
    let file = OpenOptions::new().create(true).append(true).open(path);
    file.and_then(|mut file| file.write_all(text.as_bytes())).with_context(|| format!("{variable} cannot be written"))
}
