//! The entries of a Claude log.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde_json::Value;

use super::reads::{self, Lines, Request};
use super::{Calls, Reads, Reply, Tokens, Tool, Trace, Usage, Why, json, prose};
use crate::text::short_digest;

/// The most calls remembered at once, in each of the session's tables. A read past that proves nothing.
const MAX_CALLS: usize = 20_000;

/// A call that awaits its result.
struct Call {
    tool: Tool,
    /// The call on its own, to count if it turns out to be denied.
    tally: Calls,
    read: Option<Request>,
}

/// What the entries so far have shown.
#[derive(Default)]
pub struct Session {
    usage: Usage,
    workspace: Option<String>,
    has_turns: bool,
    has_structured_answer: bool,
    waiting: HashMap<String, Call>,
    /// Successful reads of our files, by call.
    shown: Vec<(String, String, Lines)>,
    denied: HashSet<String>,
    worked: BTreeSet<Tool>,
}

impl Session {
    /// Takes one entry. Unknown ones are ignored.
    pub fn take<T: Reply>(&mut self, entry: &Value, reply: &mut Result<T, Why>) {
        let blocks = json::items(&entry["message"]["content"]);
        match entry["type"].as_str().unwrap_or_default() {
            "system" if self.workspace.is_none() => self.workspace = json::name(&entry["cwd"]),
            "assistant" => {
                self.has_turns = true;
                blocks.iter().filter(|block| block["type"] == "tool_use").for_each(|block| self.call(block));
            }
            "user" => {
                // The details describe one result, and don't say which.
                let details = if blocks.len() == 1 { &entry["tool_use_result"] } else { &Value::Null };
                blocks.iter().for_each(|block| self.returned(block, details));
            }
            "result" => {
                self.charge(entry);
                json::items(&entry["permission_denials"]).iter().for_each(|denial| self.refused(denial));
                self.conclude(entry, reply);
            }
            _ => {}
        }
    }

    /// The usage, and the reads if the log had the model's turns.
    pub fn finish(mut self) -> Trace {
        self.usage.missing.retain(|tool| !self.worked.contains(tool));
        let allowed = self.shown.into_iter().filter(|(id, ..)| !self.denied.contains(id));
        let reads = self.has_turns.then(|| Reads::new(allowed.map(|(_, path, lines)| (path, lines))));
        Trace { usage: self.usage, reads }
    }

    fn call(&mut self, block: &Value) {
        let name = block["name"].as_str().unwrap_or_default();
        if name == "StructuredOutput" {
            return;
        }
        let (tool, input) = (Tool::named(name), &block["input"]);
        let mut tally = Calls::default();
        tally.record(tool, input);
        self.usage.calls.add(&tally);
        if self.waiting.len() < MAX_CALLS {
            let read = Request::new(input, self.workspace.as_deref()).filter(|_| tool == Tool::Read);
            self.waiting.insert(id(&block["id"]), Call { tool, tally, read });
        }
    }

    fn returned(&mut self, block: &Value, details: &Value) {
        let id = id(&block["tool_use_id"]);
        let Some(call) = self.waiting.remove(&id) else { return };
        let parts = json::items(&block["content"]).iter();
        let mut texts = parts.filter_map(|part| part.as_str().or(part["text"].as_str())).peekable();
        let first = texts.peek().copied().unwrap_or_default();
        if block["is_error"] != true && !first.starts_with("<tool_use_error>") {
            self.worked.insert(call.tool);
            if let Some(read) = call.read.filter(|_| self.shown.len() < MAX_CALLS)
                && let Some(lines) = read.shown(&texts.collect::<Vec<_>>().join("\n"), details)
            {
                self.shown.push((id, read.path, lines));
            }
            return;
        }
        // Removed tools and deny rules show only here, and not among the result's denials.
        let absent = first.contains("No such tool");
        if absent {
            self.usage.missing.insert(call.tool);
        }
        if (absent || first.contains("denied by your permission")) && self.first_denial(id) {
            self.usage.denied.add(&call.tally);
        }
    }

    fn refused(&mut self, denial: &Value) {
        let (tool, input) = (Tool::named(denial["tool_name"].as_str().unwrap_or_default()), &denial["tool_input"]);
        if denial["tool_use_id"].is_null() || self.first_denial(id(&denial["tool_use_id"])) {
            self.usage.denied.record(tool, input);
        }
        let names: &[&str] = if tool == Tool::Glob { &["path", "pattern"] } else { &["file_path", "path"] };
        let path = json::field(input, names).as_str().unwrap_or_default();
        if reads::in_workspace(path, self.workspace.as_deref())
            .is_some_and(|path| !path.split('/').any(|p| p == ".git"))
        {
            self.usage.missing.insert(tool);
        }
    }

    fn first_denial(&mut self, id: String) -> bool {
        self.denied.len() < MAX_CALLS && self.denied.insert(id)
    }

    /// Each result counts its own turns, but gives the cost and `modelUsage` of the whole session so far.
    fn charge(&mut self, result: &Value) {
        let usage = &mut self.usage;
        usage.turns = usage.turns.saturating_add(json::count(&result["num_turns"]));
        usage.cost_usd = usage.cost_usd.into_iter().chain(json::number(&result["total_cost_usd"])).reduce(f64::max);
        match result["modelUsage"].as_object().filter(|models| !models.is_empty()) {
            Some(models) => {
                usage.tokens = Tokens::default();
                models.values().for_each(|model| usage.tokens.add(&tokens(model)));
            }
            None => usage.tokens.add(&tokens(&result["usage"])),
        }
    }

    /// The last result decides, except that a closing remark does not undo an answer.
    fn conclude<T: Reply>(&mut self, result: &Value, reply: &mut Result<T, Why>) {
        let subtype = result["subtype"].as_str().unwrap_or_default();
        if result["is_error"] == true || subtype.starts_with("error") {
            self.has_structured_answer = false;
            *reply = Err(match subtype {
                "error_max_turns" => Why::MaxTurns,
                "error_max_structured_output_retries" => Why::SchemaRetries,
                _ => json::positive(&result["api_error_status"]).map_or(Why::ModelFailed, Why::Api),
            });
        } else if !result["structured_output"].is_null() {
            self.has_structured_answer = true;
            *reply = T::from_json(&result["structured_output"]);
        } else if !self.has_structured_answer {
            match prose::answer(result["result"].as_str().unwrap_or_default()) {
                Err(Why::Empty | Why::WrongShape(_)) if reply.is_ok() => {}
                answer => *reply = answer,
            }
        }
    }
}

/// A call's id at a fixed size, so that the tables are bounded in bytes too.
fn id(value: &Value) -> String {
    short_digest([value.as_str().unwrap_or_default()], 16)
}

fn tokens(usage: &Value) -> Tokens {
    let count = |name| json::count(json::field(usage, &[name]));
    Tokens {
        input: count("input_tokens"),
        output: count("output_tokens"),
        cache_read: count("cache_read_input_tokens"),
        cache_write: count("cache_creation_input_tokens"),
    }
}
