//! A scripted model, and stand-ins for the actions that run one. They know only their inputs and the workspace.
//!
//! The model reports each added line that ends in `# defect: TITLE` or `# doubt: TITLE`. As the gate, it drops
//! the doubts.

use std::cell::RefCell;
use std::fs;

use serde_json::{Value, json};

use super::actions::{Done, Machine, With, need};
use crate::support::Access;

/// Linux's limit on one variable, which is how Claude's and Gemini's actions pass their inputs on.
const MAX_VARIABLE_BYTES: usize = 128 * 1024;

/// One call of the model.
pub struct Call {
    /// The prompt, and the parts of the diff that it lists.
    pub seen: String,
    pub is_gate: bool,
    pub could_comment: bool,
    /// The files of the workspace.
    pub files: Vec<String>,
}

#[derive(Default)]
pub struct Model {
    /// The model's API fails on a call that has seen this.
    pub fails_on: Option<&'static str>,
    pub calls: RefCell<Vec<Call>>,
}

impl Model {
    pub fn failing_on(text: &'static str) -> Self {
        Self { fails_on: Some(text), ..Self::default() }
    }
}

fn findings(seen: &str) -> Value {
    let (mut file, mut found) = ("", Vec::new());
    for line in seen.lines() {
        if let Some(heading) = line.strip_prefix("### ") {
            file = heading.split(' ').next().unwrap_or_default();
        } else if let Some((number, code)) = line.split_once("+ ")
            && let Ok(number) = number.parse::<u32>()
            && let Some((_, title)) = code.split_once("# defect: ").or(code.split_once("# doubt: "))
        {
            let severity = if code.contains("# defect") { "blocking" } else { "convention" };
            found.push(json!({
                "file": file, "line": number, "evidence": code, "severity": severity, "title": title, "body": "It fails."
            }));
        }
    }
    json!({"findings": found, "threads": [], "unreviewed": []})
}

fn verdicts(seen: &str) -> Value {
    let candidates = seen.lines().filter_map(|line| line.strip_prefix("### Candidate ")?.split_once(": "));
    let verdict =
        |(id, rest): (&str, &str)| json!({"id": id, "keep": rest.starts_with("blocking"), "reason": "Checked."});
    json!({"verdicts": candidates.map(verdict).collect::<Value>()})
}

/// The answer, unless the API fails, and the files that were read with their text.
type Thought = (Option<Value>, Vec<(String, String)>);

impl Machine<'_> {
    fn think(&self, prompt: &str, schema: &str) -> Thought {
        let rights = || self.tokens.values().map(|(_, rights)| rights);
        assert!(rights().all(|rights| rights.contents < Access::Write), "a model's job can write the repository");
        assert_eq!(self.job.read(".git/HEAD").trim(), self.fake.world().pr.head, "the model is not shown the head");
        let mut parts: Vec<_> = prompt.split([' ', '\n', '`', ':']).collect();
        parts.retain(|word| word.starts_with(".review-action/") && word.contains("/part-") && word.ends_with(".diff"));
        parts.sort_unstable();
        parts.dedup();
        let read: Vec<_> = parts.into_iter().map(|path| (path.to_owned(), self.job.read(path))).collect();
        let seen = read.iter().fold(prompt.to_owned(), |seen, (_, text)| seen + "\n" + text);
        let is_gate = schema.contains("\"verdicts\"");
        let works = self.model.fails_on.is_none_or(|text| !seen.contains(text));
        let answer = works.then(|| if is_gate { verdicts(&seen) } else { findings(&seen) });
        let workspace = self.job.workspace();
        let files = ignore::WalkBuilder::new(&workspace).standard_filters(false).build().flatten();
        let files = files.map(|file| file.path().strip_prefix(&workspace).unwrap().display().to_string()).collect();
        let could_comment = rights().any(|rights| rights.pull_requests == Access::Write);
        self.model.calls.borrow_mut().push(Call { seen, is_gate, could_comment, files });
        (answer, read)
    }

    fn admit_actor(&self, allowed: &str) -> Done {
        let actor = &self.job.vars["GITHUB_ACTOR"];
        let listed = allowed
            .split(',')
            .any(|bot| bot == "*" || bot.trim_end_matches("[bot]") == actor.trim_end_matches("[bot]"));
        need(listed || !actor.ends_with("[bot]"), "the actor is a bot that is not allowed")
    }

    pub fn claude(&mut self, with: &With) -> Done {
        need(!with.get("anthropic_api_key").is_empty(), "there is no key")?;
        need(self.tokens.contains_key(with.get("github_token")), "without a token it needs OIDC")?;
        need(self.job.vars["GITHUB_EVENT_NAME"] != "merge_group", "the event is not supported")?;
        self.admit_actor(with.get("allowed_bots"))?;
        let inputs = json!(["prompt", "claude_args", "settings"].map(|name| with.get(name))).to_string();
        need(inputs.len() < MAX_VARIABLE_BYTES, "the argument list is too long")?;
        let words = shlex::split(with.get("claude_args")).expect("claude_args has balanced quotes");
        let option = |name: &str| words.iter().skip_while(|word| *word != name).nth(1).map_or("", String::as_str);
        assert!(option("--model").starts_with("claude-") && option("--tools").starts_with("Read,"), "{words:?}");
        assert!(serde_json::from_str::<Value>(with.get("settings")).is_ok_and(|it| it["env"].is_object()));

        let (answer, read) = self.think(with.get("prompt"), option("--json-schema"));
        let mut log = vec![json!({"type": "system", "subtype": "init", "cwd": self.job.workspace()})];
        let mut say = |who: &str, block: Value| log.push(json!({"type": who, "message": {"content": [block]}}));
        say("assistant", json!({"type": "text", "text": "Reviewing."}));
        for (path, text) in &read {
            say("assistant", json!({"type": "tool_use", "id": path, "name": "Read", "input": {"file_path": path}}));
            let numbered: String = text.lines().zip(1..).map(|(line, number)| format!("{number}\t{line}\n")).collect();
            say("user", json!({"type": "tool_result", "tool_use_id": path, "content": numbered}));
        }
        log.push(json!({
            "type": "result", "subtype": "success", "is_error": answer.is_none(), "structured_output": answer,
            "num_turns": read.len() + 1, "total_cost_usd": 0.25,
        }));
        // A second use in one job writes over the first.
        let path = format!("{}/claude-execution-output.json", self.job.vars["RUNNER_TEMP"]);
        fs::write(&path, json!(log).to_string()).unwrap();
        self.outputs.insert("execution_file".into(), path);
        need(answer.is_some(), "the API failed")
    }

    pub fn codex(&mut self, with: &With) -> Done {
        need(!with.get("openai-api-key").is_empty(), "there is no key")?;
        self.admit_actor(with.get("allow-bot-users"))?;
        self.has_docker = false;
        assert_eq!(with.get("sandbox"), "read-only");
        assert!(serde_json::from_str::<Vec<String>>(with.get("codex-args")).is_ok_and(|words| !words.is_empty()));
        let (answer, _) =
            self.think(&self.job.read(with.get("prompt-file")), &self.job.read(with.get("output-schema-file")));
        self.job.write(with.get("output-file"), answer.as_ref().map(Value::to_string).unwrap_or_default());
        need(answer.is_some(), "the API failed")
    }

    pub fn gemini(&mut self, with: &With, env: &Value) -> Done {
        need(!with.get("gemini_api_key").is_empty(), "there is no key")?;
        need(env["GEMINI_CLI_TRUST_WORKSPACE"] == "true", "the workspace is not trusted")?;
        need(with.get("prompt").len() < MAX_VARIABLE_BYTES, "the argument list is too long")?;
        assert!(serde_json::from_str::<Value>(with.get("settings")).is_ok_and(|it| it["tools"]["core"].is_array()));
        // It takes no schema, so the prompt has to show the answer's shape.
        assert!(with.get("prompt").contains("\"findings\""));
        let (answer, _) = self.think(with.get("prompt"), "");
        let log = match &answer {
            Some(answer) => json!({"response": format!("```json\n{answer}\n```"), "stats": {"models": {}}}),
            None => json!({"error": {"message": "quota"}, "stats": {"models": {}}}),
        };
        self.job.write("gemini-artifacts/stdout.log", log.to_string());
        need(answer.is_some(), "the API failed")
    }
}
