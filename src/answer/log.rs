//! Execution logs: telling them from answers, streaming their entries, and the events of Codex and Gemini.

use std::io::BufRead;

use serde_json::Value;

use super::claude::Session;
use super::json::{self, Extent};
use super::{MAX_ENTRY_BYTES, MAX_VALUES, Reply, Tokens, Tool, Trace, Usage, Why, prose};

/// The answer, and the trace if there was a log.
pub type Outcome<T> = (Result<T, Why>, Option<Trace>);

/// Whether the input begins like a log of entries. Only a log's opening entry may follow a CLI's stray lines.
pub fn begins<T: Reply>(head: &[u8]) -> bool {
    let Some(start) = memchr::memchr(b'{', head) else { return false };
    let Ok(Some(Ok(first))) = Entries::new(&head[start..], head.len()).next() else { return false };
    let at_top = String::from_utf8_lossy(&head[..start]).chars().all(|c| c.is_whitespace() || "[\u{feff}".contains(c));
    let opening = first["type"] == "thread.started" || (first["type"] == "system" && first["subtype"] == "init");
    first["type"].is_string() && json::field(&first, &[T::KEY]).is_null() && (at_top || opening)
}

/// Reads a log of Claude or Codex, as an array or as lines, holding one entry at a time.
pub fn read<T: Reply>(input: impl BufRead, limit: usize) -> Outcome<T> {
    let mut entries = Entries::new(input, limit);
    let mut session = Session::default();
    let mut codex = Codex::default();
    let mut reply = Err(Why::NoResult);
    loop {
        match entries.next() {
            Ok(Some(Ok(entry))) => {
                session.take(&entry, &mut reply);
                codex.take(&entry, &mut reply);
            }
            // This may have been the last result, so only a later one can be trusted.
            Ok(Some(Err(why))) => reply = Err(why),
            Ok(None) => break,
            Err(why) => {
                reply = Err(why);
                break;
            }
        }
    }
    let mut trace = session.finish();
    trace.usage.add(&codex.usage);
    (reply, Some(trace))
}

/// Reads text that is the answer itself, or Gemini's one object around it.
pub fn read_whole<T: Reply>(text: &str) -> Outcome<T> {
    let is_gemini = |object: &Value| {
        let stats = &object["stats"];
        let alone = || text.trim_start_matches('\u{feff}').trim_start().starts_with('{');
        let typical = stats["models"].is_object() || stats["tools"].is_object();
        object.get(T::KEY).is_none() && (typical || (object["response"].is_string() && alone()))
    };
    match prose::last_object(text, T::KEY, is_gemini) {
        Ok(object) if is_gemini(&object) => gemini(&object),
        object => (object.and_then(|object| T::from_json(&object)), None),
    }
}

fn gemini<T: Reply>(log: &Value) -> Outcome<T> {
    let mut usage = Usage::default();
    for model in log["stats"]["models"].as_object().into_iter().flat_map(|models| models.values()) {
        let tokens = |name: &str| json::count(&model["tokens"][name]);
        usage.turns = usage.turns.saturating_add(json::count(&model["api"]["totalRequests"]));
        let output = tokens("candidates").saturating_add(tokens("thoughts"));
        usage.tokens.add(&Tokens::with_cached(tokens("prompt"), tokens("cached"), output));
    }
    for (name, tool) in log["stats"]["tools"]["byName"].as_object().into_iter().flatten() {
        usage.calls.count(Tool::named(name), json::count(&tool["count"]));
        usage.denied.count(Tool::named(name), json::count(&tool["decisions"]["reject"]));
    }
    let reply = match log["error"] {
        Value::Null => prose::answer(log["response"].as_str().unwrap_or_default()),
        _ => Err(Why::ModelFailed),
    };
    (reply, Some(Trace { usage, reads: None }))
}

#[derive(Default)]
struct Codex {
    usage: Usage,
    /// The turn's latest message. It is the answer only once the turn completes.
    message: String,
}

impl Codex {
    fn take<T: Reply>(&mut self, event: &Value, reply: &mut Result<T, Why>) {
        let item = &event["item"];
        match (event["type"].as_str().unwrap_or_default(), item["type"].as_str().unwrap_or_default()) {
            ("turn.started", _) => (*reply, self.message) = (Err(Why::NoResult), String::new()),
            ("turn.failed", _) => *reply = Err(Why::ModelFailed),
            // After an entry that was passed over, the latest message seen may not be the last.
            ("turn.completed", _) if matches!(reply, Err(Why::EntryTooLarge | Why::Malformed)) => self.charge(event),
            ("turn.completed", _) => {
                self.charge(event);
                *reply = prose::answer(&self.message);
            }
            ("item.completed", "agent_message") => {
                (*reply, self.message) = (Err(Why::NoResult), json::text(&item["text"]).unwrap_or_default());
            }
            ("item.completed", "command_execution") => {
                self.usage.calls.record(Tool::Bash, item);
                if item["status"] == "declined" {
                    self.usage.denied.record(Tool::Bash, item);
                }
            }
            ("item.completed", kind @ ("file_change" | "mcp_tool_call" | "web_search")) => {
                self.usage.calls.count(Tool::named(kind), 1);
            }
            _ => {}
        }
    }

    fn charge(&mut self, turn: &Value) {
        let tokens = |name: &str| json::count(&turn["usage"][name]);
        self.usage.turns += 1;
        let used = Tokens::with_cached(tokens("input_tokens"), tokens("cached_input_tokens"), tokens("output_tokens"));
        self.usage.tokens.add(&used);
    }
}

/// The outermost objects of a stream. Whatever stands between them is passed over.
struct Entries<R> {
    input: R,
    bytes_left: usize,
    entry: Vec<u8>,
}

impl<R: BufRead> Entries<R> {
    fn new(input: R, limit: usize) -> Self {
        Self { input, bytes_left: limit, entry: Vec::new() }
    }

    /// The outer error ends the log. The inner one spoils one entry.
    fn next(&mut self) -> Result<Option<Result<Value, Why>>, Why> {
        let mut extent = Extent::default();
        let mut size = 0;
        self.entry.clear();
        loop {
            let chunk = self.input.fill_buf()?;
            if chunk.is_empty() {
                return if size == 0 { Ok(None) } else { Err(Why::CutOff) };
            }
            let start = if size == 0 { memchr::memchr(b'{', chunk).unwrap_or(chunk.len()) } else { 0 };
            let end = extent.end(&chunk[start..]).map(|length| start + length);
            let used = end.unwrap_or(chunk.len());
            size += used - start;
            let fits = size <= MAX_ENTRY_BYTES && extent.values <= MAX_VALUES;
            if fits {
                self.entry.extend_from_slice(&chunk[start..used]);
            }
            self.input.consume(used);
            self.bytes_left = self.bytes_left.checked_sub(used).ok_or(Why::LogTooLarge)?;
            match end {
                Some(_) if fits => return Ok(Some(json::parse(&String::from_utf8_lossy(&self.entry)))),
                Some(_) => return Ok(Some(Err(Why::EntryTooLarge))),
                None => {}
            }
        }
    }
}
