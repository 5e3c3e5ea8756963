//! What a model run used. Every field is a number, a flag or an enum, so no transcript text can get in.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::shell::{Command, Program};

/// A tool, by Claude's name for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Tool {
    Read,
    Grep,
    Glob,
    Agent,
    Bash,
    Edit,
    Write,
    WebFetch,
    WebSearch,
    TodoWrite,
    Skill,
    Mcp,
    Other,
}

impl Tool {
    /// The tool behind a name in a log of Claude, Codex or Gemini.
    pub(super) fn named(name: &str) -> Self {
        match name {
            "Read" | "read_file" | "read_many_files" => Self::Read,
            "Grep" | "grep_search" | "search_file_content" => Self::Grep,
            "Glob" | "glob" | "list_directory" => Self::Glob,
            "Agent" | "Task" => Self::Agent,
            "Bash" | "run_shell_command" => Self::Bash,
            "Edit" | "MultiEdit" | "NotebookEdit" | "file_change" | "replace" => Self::Edit,
            "Write" | "write_file" => Self::Write,
            "WebFetch" | "web_fetch" => Self::WebFetch,
            "WebSearch" | "web_search" | "google_web_search" => Self::WebSearch,
            "TodoWrite" | "write_todos" => Self::TodoWrite,
            "Skill" => Self::Skill,
            _ if name.starts_with("mcp_") => Self::Mcp,
            _ => Self::Other,
        }
    }
}

/// A tally of tool calls.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Calls {
    pub tools: BTreeMap<Tool, u64>,
    /// Bash calls, by the program that they start with.
    pub bash: BTreeMap<Program, u64>,
    /// Some command joined several with `|`, `;`, `&` or a line break, outside quotes.
    pub compound: bool,
    /// Some command held a command or process substitution, in quotes or not.
    pub has_subst: bool,
}

impl Calls {
    pub(super) fn count(&mut self, tool: Tool, times: u64) {
        bump(&mut self.tools, tool, times);
    }

    pub(super) fn record(&mut self, tool: Tool, input: &Value) {
        self.count(tool, 1);
        if tool == Tool::Bash {
            let command = Command::of(input["command"].as_str().unwrap_or_default());
            bump(&mut self.bash, command.program, 1);
            self.compound |= command.compound;
            self.has_subst |= command.has_subst;
        }
    }

    pub(super) fn add(&mut self, other: &Self) {
        other.tools.iter().for_each(|(&tool, &times)| self.count(tool, times));
        other.bash.iter().for_each(|(&program, &times)| bump(&mut self.bash, program, times));
        self.compound |= other.compound;
        self.has_subst |= other.has_subst;
    }
}

fn bump<K: Ord>(counts: &mut BTreeMap<K, u64>, key: K, times: u64) {
    if times > 0 {
        let count = counts.entry(key).or_default();
        *count = count.saturating_add(times);
    }
}

/// Tokens of all models and subagents. The four kinds do not overlap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tokens {
    pub input: u64,
    pub output: u64,
    pub cache_read: u64,
    pub cache_write: u64,
}

impl Tokens {
    /// From a count of input that includes the cached part.
    pub(super) fn with_cached(input: u64, cached: u64, output: u64) -> Self {
        Self { input: input.saturating_sub(cached), output, cache_read: cached, cache_write: 0 }
    }

    pub(super) fn add(&mut self, other: &Self) {
        self.input = self.input.saturating_add(other.input);
        self.output = self.output.saturating_add(other.output);
        self.cache_read = self.cache_read.saturating_add(other.cache_read);
        self.cache_write = self.cache_write.saturating_add(other.cache_write);
    }
}

/// The tools, turns, tokens and cost of one or more model runs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Usage {
    /// Every call, denied or not.
    #[serde(flatten)]
    pub calls: Calls,
    pub denied: Calls,
    /// Tools that never worked, and were absent or refused inside the checkout.
    pub missing: BTreeSet<Tool>,
    pub turns: u64,
    pub tokens: Tokens,
    /// None when no log gave a price.
    pub cost_usd: Option<f64>,
}

impl Usage {
    /// Adds another run, such as the gate's or a shard's.
    pub fn add(&mut self, other: &Usage) {
        self.calls.add(&other.calls);
        self.denied.add(&other.denied);
        self.missing.extend(&other.missing);
        self.turns = self.turns.saturating_add(other.turns);
        self.tokens.add(&other.tokens);
        self.cost_usd = self.cost_usd.into_iter().chain(other.cost_usd).reduce(|sum, cost| sum + cost);
    }

    /// The tools that a review needs and the model turned out not to have.
    pub fn missing_tools(&self) -> Vec<&'static str> {
        let needed = ["Read", "Grep", "Glob", "Agent"];
        needed.into_iter().filter(|name| self.missing.contains(&Tool::named(name))).collect()
    }
}
