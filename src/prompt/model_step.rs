//! The arguments that lock a model step down to reading the checkout.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::budget;

/// The name of the subagent that takes one lane.
const LANE_AGENT: &str = "lane";
const READ_TOOLS: [&str; 3] = ["Read", "Grep", "Glob"];
/// The Claude action leaves its token in `.git/config`. The first rule moves with a subagent's folder, so the
/// second names every `.git` from the root. An isolated subagent would write a worktree, or leave the machine.
const DENIED: [&str; 3] = ["Read(./.git/**)", "Read(//**/.git/**)", "Agent(isolation:*)"];

/// All that a model step needs beside the prompt.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ModelStep {
    /// The answer's JSON Schema.
    pub schema: String,
    pub fan_out: bool,
    /// A comma list.
    pub allowed_bots: String,
}

/// JSON without an apostrophe, which the Claude action's splitter cannot carry.
fn one_word(value: &Value) -> String {
    value.to_string().replace('\'', "\\u0027")
}

impl ModelStep {
    pub fn new(schema: &Value, fan_out: bool, allowed_bots: &str) -> Self {
        Self { schema: one_word(schema), fan_out, allowed_bots: allowed_bots.to_owned() }
    }

    /// `--tools` takes every other tool away, from subagents too, and with no allow rule reads outside the
    /// working folder are refused. Without the project's settings, the pull request's hooks do not run.
    pub fn claude_arguments(&self) -> Vec<String> {
        let tools = READ_TOOLS.iter().chain(self.fan_out.then_some(&"Agent")).copied().collect::<Vec<_>>().join(",");
        let fixed = [
            "--tools",
            &tools,
            "--disallowedTools",
            &DENIED.join(","),
            "--permission-mode",
            "dontAsk",
            "--setting-sources",
            "user",
        ];
        let fixed =
            fixed.into_iter().chain(["--strict-mcp-config", "--disable-slash-commands", "--json-schema", &self.schema]);
        let agent = json!({LANE_AGENT: {
            "description": "Reviews one lane of a pull request, read-only",
            "prompt": include_str!("prose/subagent.md").trim(),
            "tools": READ_TOOLS,
        }});
        let agents = self.fan_out.then(|| ["--agents".to_owned(), one_word(&agent)]);
        fixed.map(str::to_owned).chain(agents.into_iter().flatten()).collect()
    }

    /// One line for claude-code-action, where only single quotes keep `$`, `#` and backslashes.
    pub fn claude_args(&self) -> String {
        let is_plain = |word: &str| word.chars().all(|c| c.is_ascii_alphanumeric() || "-,".contains(c));
        let quoted = |word: String| if is_plain(&word) { word } else { format!("'{word}'") };
        self.claude_arguments().into_iter().map(quoted).collect::<Vec<_>>().join(" ")
    }

    /// Attachments would expand `@path`. A background subagent would let the step end without an answer.
    /// A subagent reads the whole prompt as a file.
    pub fn claude_environment() -> [(&'static str, &'static str); 3] {
        [
            ("CLAUDE_CODE_DISABLE_ATTACHMENTS", "1"),
            ("CLAUDE_CODE_DISABLE_BACKGROUND_TASKS", "1"),
            ("CLAUDE_CODE_FILE_READ_MAX_OUTPUT_TOKENS", "80000"),
        ]
    }

    pub fn claude_settings() -> String {
        let environment: serde_json::Map<_, _> =
            Self::claude_environment().into_iter().map(|(k, v)| (k.into(), json!(v))).collect();
        json!({"env": environment, "permissions": {"deny": DENIED}}).to_string()
    }

    /// Keeps the pull request's AGENTS.md and its list of skills out, and the web.
    /// codex-action refuses `--ignore-rules`.
    pub fn codex_arguments() -> [&'static str; 7] {
        [
            "--ephemeral",
            "-c",
            "project_doc_max_bytes=0",
            "-c",
            "skills.include_instructions=false",
            "-c",
            "web_search=\"disabled\"",
        ]
    }

    pub fn codex_args() -> String {
        json!(Self::codex_arguments()).to_string()
    }

    /// The most that the prompt may cost.
    pub fn budget(&self) -> usize {
        budget::for_prompt([self.claude_args().as_str(), &Self::claude_settings(), &self.allowed_bots])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_line_splits_back_into_the_arguments() {
        let step = ModelStep::new(&json!({"description": "it's $HOME # \\"}), true, "");
        assert_eq!(shlex::split(&step.claude_args()).unwrap(), step.claude_arguments());
        assert!(!step.claude_args().contains('\n'));
        assert_eq!(serde_json::from_str::<Value>(&step.schema).unwrap()["description"], "it's $HOME # \\");
    }

    /// `scripts/models` shows with the real CLI what each rule stops.
    #[test]
    fn the_arguments_and_the_settings_each_deny_on_their_own() {
        let arguments = ModelStep::new(&json!({}), true, "").claude_arguments();
        let listed = arguments.iter().skip_while(|word| *word != "--disallowedTools").nth(1).unwrap();
        let settings: Value = serde_json::from_str(&ModelStep::claude_settings()).unwrap();
        assert_eq!(json!(listed.split(',').collect::<Vec<_>>()), settings["permissions"]["deny"]);
        assert!(listed.contains("Read(//**/.git/**)") && listed.contains("Agent(isolation:*)"));
    }
}
