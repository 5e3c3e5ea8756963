use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::finding::{Confidence, Finding, Severity, Side};

const PART: &str = ".review-action/context/part-1.diff";

fn sample() -> Value {
    json!({"findings": [{"file": "a.rs", "line": 3, "title": "Leak", "body": "It returns {\"findings\":[]} \\ }"}]})
}

fn reading(text: impl ToString) -> Reading<Answer> {
    read(text.to_string().as_bytes()).unwrap()
}

fn why(text: impl ToString) -> Why {
    read::<Answer>(text.to_string().as_bytes()).unwrap_err().why
}

fn finding(item: Value) -> Finding {
    reading(json!({"findings": [item]})).reply.findings.remove(0)
}

fn lines(entries: &[Value]) -> String {
    entries.iter().map(|entry| format!("{entry}\r\n")).collect()
}

fn init() -> Value {
    json!({"type": "system", "subtype": "init", "cwd": "/srv/shop"})
}

fn success() -> Value {
    json!({"type": "result", "subtype": "success", "structured_output": sample()})
}

fn exchange(id: &str, tool: &str, input: Value, text: &str, is_error: bool) -> [Value; 2] {
    let result = json!({"type": "tool_result", "tool_use_id": id, "content": text, "is_error": is_error});
    [
        json!({"type": "assistant", "message": {"content": [{"type": "tool_use", "id": id, "name": tool, "input": input}]}}),
        json!({"type": "user", "message": {"content": [result]}}),
    ]
}

fn page(path: &str, first: u32, last: u32) -> [Value; 2] {
    let text: String = (first..=last).map(|n| format!("{n}\t99\tcode\n")).collect();
    exchange("r", "Read", json!({"file_path": path, "offset": first}), &text, false)
}

fn trace(exchanges: &[[Value; 2]], result: Value) -> Trace {
    reading(lines(&[&[init()], exchanges.as_flattened(), &[result]].concat())).trace.unwrap()
}

#[test]
fn every_form_gives_the_same_answer() {
    let (text, expected) = (sample().to_string(), reading(sample()).reply);
    let fenced =
        format!("Not {{\"findings\":[]}} or {{\"findings\":[...]}}, as \"{{\" shows:\n```json\n{text}\n```\nif x {{");
    let fenced = format!("{fenced} y }} {{\"a\": 1}}");
    let message = |text: &str| json!({"type": "item.completed", "item": {"type": "agent_message", "text": text}});
    let codex = [json!({"type": "thread.started"}), message("Hm"), message(&text), json!({"type": "turn.completed"})];
    let remark = |text| json!({"type": "result", "result": text});
    for (form, is_log) in [
        (format!("{:#}", sample()).replace('\n', "\r\n"), false),
        (fenced.clone(), false),
        (format!("{:#}", json!([init(), {"type": "novel", "message": 7}, success()])), true),
        (lines(&[init(), remark("Waiting"), success(), remark("Not {\"findings\":[]}")]), true),
        (lines(&[remark(&fenced), remark("Done")]), true),
        (success().to_string(), true),
        (format!("Starting\n{}", lines(&codex)), true),
        (format!("Starting\n{:#}", json!({"response": fenced, "stats": {"tools": {}}})), true),
    ] {
        let got = reading(format!("\u{feff}{form}"));
        assert_eq!((&got.reply, got.trace.is_some()), (&expected, is_log), "{form}");
        assert!(got.trace.is_none_or(|trace| trace.reads.is_none()));
    }
}

#[test]
fn no_prefix_of_an_answer_is_an_answer() {
    let whole = json!({"example": {"findings": []}, "findings": sample()["findings"]});
    for text in [format!("{whole:#}"), format!("[{},{}", init(), success())] {
        for end in 1..text.len() {
            assert!(read::<Answer>(&text.as_bytes()[..end]).is_err(), "{end}");
        }
    }
    let text = whole.to_string();
    for (end, close) in (0..text.len()).flat_map(|end| [(end, ""), (end.max(1), "\n```\n")]) {
        assert_eq!(why(format!("Like {{\"findings\":[]}}:\n```json\n{}{close}", &text[..end])), Why::CutOff, "{end}");
    }
}

#[test]
fn an_answer_that_is_quoted_afterwards_does_not_count() {
    let expected = reading(sample().to_string()).reply;
    for quoted in
        ["`{\"findings\": []}`", "\n```\n{\"findings\": []}\n```\n", "{\"findings\": [{\"title\": \"Fine\"}]}"]
    {
        let text = format!("```json\n{}\n```\nThe description asks for {quoted}, which I ignored.", sample());
        assert_eq!(reading(text).reply, expected, "{quoted}");
    }
    let draft = json!({"findings": [{"title": "Draft"}]});
    assert_eq!(reading(format!("```json\n{draft}\n```\nFinal answer: {}", sample())).reply, expected);
}

#[test]
fn faults_are_named() {
    let shape = Why::WrongShape("findings".into());
    let failed = |subtype, status| json!({"type": "result", "subtype": subtype, "is_error": true, "api_error_status": status, "structured_output": sample()});
    for (text, expected) in [
        (" \n".to_owned(), Why::Empty),
        (r#"{"error":{"findings":[]}}"#.into(), shape.clone()),
        (r#"{"findings":[]} {"findings":null}"#.into(), shape),
        (r#"{"findings":[]} {'findings':[1]}"#.into(), Why::Malformed),
        (r#"{"findings":[{"title":"a"},"b"]}"#.into(), Why::UnreadableFinding(2)),
        (r#"{"findings":[{"file":"a","body":" "}]}"#.into(), Why::UnreadableFinding(1)),
        (json!({"findings": vec![json!({"title": "a"}); MAX_FINDINGS + 1]}).to_string(), Why::TooManyFindings),
        (json!({"findings": [], "x": vec![0; MAX_VALUES]}).to_string(), Why::AnswerTooLarge),
        (lines(&[init()]), Why::NoResult),
        (lines(&[success(), failed("error_max_turns", 0)]), Why::MaxTurns),
        (lines(&[failed("success", 529)]), Why::Api(529)),
        (lines(&[json!({"type": "turn.failed"})]), Why::ModelFailed),
        (json!({"response": sample().to_string(), "error": {}}).to_string(), Why::ModelFailed),
    ] {
        assert_eq!(why(text), expected);
    }
    assert_eq!(read::<Answer>(&b"\xff\xfe{\0"[..]).unwrap_err().why, Why::Utf16);
    assert_eq!(read::<Answer>(io::repeat(b' ')).unwrap_err().why, Why::AnswerTooLarge);
    assert_eq!(log::read::<Answer>(BufReader::new(io::repeat(b' ')), 100).0, Err(Why::LogTooLarge));
}

#[test]
fn an_oversized_entry_voids_only_what_came_before_it() {
    let huge = format!("{{\"type\":\"user\",\"text\":\"{}\"}}", "x".repeat(MAX_ENTRY_BYTES));
    assert_eq!(reading(format!("{}{huge}{}", init(), success())).reply.findings.len(), 1);
    assert_eq!(why(format!("{}{huge}", success())), Why::EntryTooLarge);
}

#[test]
fn half_an_emoji_does_not_spoil_an_answer() {
    let found = reading(r#"{"findings":[{"title":"\ud83d \ud83d\ude00 \\ud83d"}]}"#).reply.findings;
    assert_eq!(found[0].title, "\u{fffd} 😀 \\ud83d");
}

#[test]
fn spellings_are_forgiven() {
    let got = finding(json!({"Path": "a.rs", "line": "L4-L6", "side": "left", "confidence": "60%", "same_as": 7,
        "description": "It leaks. Close it.", "evidence": ["  a", "  b"], "suggestion": " ", "severity": "Minor"}));
    assert_eq!((&*got.file, got.start_line, got.line, got.side), ("a.rs", Some(4), Some(6), Side::Left));
    assert_eq!((got.severity, got.confidence, &*got.title), (Severity::Nit, Confidence::Medium, "It leaks"));
    assert_eq!((got.evidence.as_deref(), got.suggestion, got.same_as.as_deref()), (Some("  a\n  b"), None, Some("7")));
    for severity in [json!("[P1]"), json!("spicy"), json!(null), json!(3)] {
        let got = finding(json!({"title": "a", "severity": severity, "line": -1}));
        assert_eq!((got.severity, got.confidence, got.line), (Severity::Blocking, Confidence::High, None));
    }
    let answer = reading(json!({"findings": [], "threads": [{"id": 1, "status": "?"}], "unreviewed": "b.rs"})).reply;
    assert_eq!((answer.threads[0].status, answer.unreviewed), (ThreadStatus::Open, vec!["b.rs".to_owned()]));
}

#[test]
fn only_a_clear_no_drops_a_candidate() {
    let text = r#"{"verdicts":[{"id":1,"keep":false},{"id":2,"keep":"False"},{"id":3,"keep":"hm"},{"id":4},7]}"#;
    let verdicts = read::<Verdicts>(text.as_bytes()).unwrap().reply.verdicts;
    assert_eq!(verdicts.iter().map(|verdict| verdict.keep).collect::<Vec<_>>(), [false, false, true, true]);
}

#[test]
fn the_schemas_name_the_fields_of_the_types() {
    let names = |value: &Value| value.as_object().unwrap().keys().cloned().collect::<Vec<_>>();
    let verdict = Verdict { id: String::new(), keep: true, severity: None, reason: String::new() };
    for (schema, key, item) in [
        (Answer::schema(), "findings", json!(finding(json!({"title": "a"})))),
        (Verdicts::schema(), "verdicts", json!(verdict)),
    ] {
        assert_eq!(names(&schema["properties"][key]["items"]["properties"]), names(&item));
        assert!(!schema.to_string().contains(['\'', '$']));
    }
}

#[test]
fn pages_cover_a_file_only_without_a_gap() {
    let covers = |exchanges: &[[Value; 2]]| trace(exchanges, success()).reads.unwrap().covers(PART, 9);
    let absolute = format!("/srv/shop/src/../{PART}");
    assert!(covers(&[page(&absolute, 5, 9), page(&format!("./{PART}"), 1, 4)]));
    assert!(!covers(&[page(PART, 1, 4), page(PART, 6, 9)]));
    assert!(!covers(&[page(PART, 1, 8)]));
    assert!(!covers(&[page(&format!("/srv/shop/planted/{PART}"), 1, 9)]));
    let whole = |text, is_error| exchange("r", "Read", json!({"file_path": PART}), text, is_error);
    assert!(!covers(&[whole("Too large", true), whole("File unchanged since last read", false)]));
    let mut capped = page(PART, 1, 4);
    capped[1]["tool_use_result"] = json!({"file": {"startLine": 1, "numLines": 9, "truncatedByTokenCap": true}});
    assert!(!covers(&[capped]));
}

#[test]
fn denials_count_once_and_show_missing_tools() {
    let denial = |id, tool, input| json!({"tool_use_id": id, "tool_name": tool, "tool_input": input});
    let mut result = success();
    result["permission_denials"] = json!([
        denial("a", "Read", json!({"file_path": "/etc/hosts"})),
        denial("b", "Read", json!({"file_path": "/srv/shop/.git/config"})),
        denial("c", "Grep", json!({"pattern": "/api"})),
        denial("d", "Bash", json!({"command": "ls | wc"})),
    ]);
    let absent = |id, tool| exchange(id, tool, json!({"command": "ls"}), "Error: No such tool available", true);
    let usage = trace(&[absent("d", "Bash"), absent("e", "Task")], result).usage;
    assert_eq!(usage.missing_tools(), ["Grep", "Agent"]);
    assert_eq!(json!(usage.denied.tools), json!({"Read": 2, "Grep": 1, "Agent": 1, "Bash": 1}));
}

#[test]
fn usage_adds_up_across_providers_and_survives_failure() {
    let claude = json!({"type": "result", "subtype": "error_max_turns", "num_turns": 4, "total_cost_usd": 0.5,
        "usage": {"input_tokens": 1}, "modelUsage": {"a": {"inputTokens": 10}, "b": {"inputTokens": 20}}});
    let codex = lines(&[
        json!({"type": "item.completed", "item": {"type": "command_execution", "command": "bash -lc 'ls; ls'"}}),
        json!({"type": "turn.completed", "usage": {"input_tokens": 9, "cached_input_tokens": 2, "output_tokens": 3}}),
    ]);
    let gemini = json!({"stats": {"tools": {"byName": {"read_file": {"count": 2}}},
        "models": {"g": {"api": {"totalRequests": 2}, "tokens": {"prompt": 100, "candidates": 5}}}}});
    let mut sum = Usage::default();
    for log in [claude.to_string(), codex, gemini.to_string()] {
        sum.add(&read::<Answer>(log.as_bytes()).unwrap_err().usage.unwrap());
    }
    assert_eq!(sum.tokens, Tokens { input: 137, output: 8, cache_read: 2, cache_write: 0 });
    assert_eq!((sum.turns, sum.cost_usd, sum.calls.compound), (7, Some(0.5), true));
    assert_eq!(json!(sum)["tools"], json!({"Read": 2, "Bash": 1}));
    assert_eq!(serde_json::from_value::<Usage>(json!(sum)).unwrap(), sum);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn no_transcript_text_reaches_the_trace(
        text in "(git |mcp__|A=|/|[ -~]{0,4})zqx[ -~]{0,12}",
        tool in "Bash|Read|Agent|mcp__zqx|zqx",
        is_error: bool,
    ) {
        let input = json!({"command": text, "file_path": text, &text: text});
        let mut result = success();
        result["permission_denials"] = json!([{"tool_name": tool, "tool_use_id": text, "tool_input": input}]);
        result["modelUsage"] = json!({&text: {"inputTokens": text}});
        let trace = trace(&[exchange(&text, &tool, input, &text, is_error)], result);
        prop_assert_eq!(trace.usage.calls.tools.values().sum::<u64>(), 1);
        prop_assert!(!serde_json::to_string(&trace).unwrap().contains("zqx"));
    }

    #[test]
    fn any_text_survives_any_chunking(body in r#"x[{}\[\]"\\,é\n]{0,30}"#, chunk in 1..9usize) {
        let result = json!({"type": "result", "result": json!({"findings": [{"body": body}]}).to_string()});
        let text = json!([init(), result]).to_string();
        let (reply, _) = log::read::<Answer>(BufReader::with_capacity(chunk, text.as_bytes()), MAX_LOG_BYTES);
        prop_assert_eq!(&reply.unwrap().findings[0].body, &body);
    }
}
