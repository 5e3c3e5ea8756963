//! The model's process, and the ways to stand in for it.

use std::fs::{self, File};
use std::io::Read;
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use super::desk::{AFTER, Desk, Ran, blocker, finding};

/// The argument after `option`, as the last model got it.
fn value_of(desk: &Desk, option: &str) -> Option<String> {
    desk.left("arguments").lines().skip_while(|word| *word != option).nth(1).map(str::to_owned)
}

#[test]
fn claude_comes_first_and_is_locked_down() {
    let desk = Desk::new(&[]);
    let result = json!({"type": "result", "subtype": "success", "total_cost_usd": 0.25,
        "structured_output": {"findings": [blocker()]}});
    desk.model("claude", r#"test "$CLAUDE_CODE_DISABLE_ATTACHMENTS" = 1 || exit 1"#, result);
    desk.script("codex", "exit 1");
    desk.local("--model some-model").exits(1).says("$0.25");
    assert_eq!(desk.left("prompt"), desk.prompt(""));
    assert_eq!(desk.left("folder").trim(), desk.at("repo").to_str().unwrap());
    for (option, value) in [("--tools", "Read,Grep,Glob"), ("--setting-sources", ""), ("--model", "some-model")] {
        assert_eq!(value_of(&desk, option).as_deref(), Some(value), "{option}");
    }
    assert!(value_of(&desk, "--add-dir").unwrap().starts_with(desk.at("tmp").to_str().unwrap()));

    desk.local("--deep").exits(1).says("deep review");
    desk.write("big.py", "x = 1\n".repeat(600));
    desk.local("").exits(1).says("deep review");
    assert_eq!(value_of(&desk, "--tools").unwrap(), "Read,Grep,Glob,Agent");
}

#[test]
fn codex_runs_read_only_on_the_files_under_review() {
    let desk = Desk::new(&[]);
    let message = json!({"type": "agent_message", "text": json!({"findings": [blocker()]}).to_string()});
    let log = [
        json!({"type": "thread.started"}),
        json!({"type": "item.completed", "item": message}),
        json!({"type": "turn.completed", "usage": {}}),
    ];
    let look =
        r#"cat stats.py >"$HOME/seen"; while [ "$1" != --output-schema ]; do shift; done; cat "$2" >"$HOME/schema""#;
    desk.model("codex", look, log.map(|entry| format!("{entry}\n")).concat());
    desk.write("stats.py", "not committed\n");
    desk.local("--committed").exits(1).says("return total / len(xs)");
    assert_eq!(value_of(&desk, "--sandbox").unwrap(), "read-only");
    assert_eq!(desk.left("seen"), AFTER);
    let distrust = format!(r#"projects={{"{}"={{trust_level="untrusted"}}}}"#, desk.left("folder").trim());
    assert!(desk.left("arguments").lines().any(|word| word == distrust));
    assert!(desk.left("schema").contains("\"findings\""));
    desk.local("--cli claude").exits(2).says("`claude` is not on the PATH");
}

#[test]
fn a_model_that_fails_is_never_a_clean_review() {
    let desk = Desk::new(&[]);
    desk.model("own", "", r#"Here it is: {"findings": []}"#);
    desk.local(r#"--model-command 'own "a b" $HOME'"#).exits(0).says("No issues");
    assert_eq!(desk.left("arguments"), "a b\n$HOME\n");
    for (script, said) in [
        (r#"echo '{"findings": []}'; echo out of credit >&2; exit 7"#, "out of credit"),
        (r#"echo '{"type": "result", "is_error": true, "result": "Please log in"}'; exit 1"#, "| Please log in"),
        ("echo Looks good to me", "no usable answer"),
        ("true", "the answer is empty"),
    ] {
        desk.script("own", script);
        assert_eq!(desk.local("--model-command own").exits(2).says(said).out, "");
    }
    desk.local("--model-command absent").exits(2).says("`absent` is not a program");
}

#[test]
fn a_signal_or_the_time_out_ends_all_of_the_models_processes() {
    let desk = Desk::new(&[]);
    // The pipe ends only when the script and its child are both gone.
    let pipe = desk.at("home/pipe");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    desk.script("claude", r#"exec 3>"$HOME/pipe"; trap '' INT TERM; (sleep 20; echo survived >&3) & wait"#);
    for (signal, seconds, code) in [(Some(Signal::INT), 60, 130), (Some(Signal::TERM), 60, 143), (None, 2, 2)] {
        let mut review = desk.binary(&format!("local --timeout {seconds}")).stderr(Stdio::null()).spawn().unwrap();
        let (mut pipe, mut said) = (File::open(&pipe).unwrap(), String::new());
        signal.into_iter().for_each(|signal| kill_process(Pid::from_child(&review), signal).unwrap());
        pipe.read_to_string(&mut said).unwrap();
        assert_eq!((review.wait().unwrap().code(), said.as_str()), (Some(code), ""));
        assert!(desk.files("tmp").is_empty());
    }
}

#[test]
fn the_gate_drops_and_demotes() {
    let desk = Desk::new(&[]);
    let first = json!({"findings": [blocker(), finding("blocking", "The name hides a builtin", "total = sum(xs)")]});
    let verdicts = json!({"verdicts": [{"id": "c1", "keep": true, "severity": "nit"}, {"id": "c2", "keep": false}]});
    desk.write("../home/verdicts", verdicts.to_string());
    let judge = r#"case "$(cat "$HOME/prompt")" in *"Candidate c2"*) exec cat "$HOME/verdicts";; esac"#;
    desk.model("claude", judge, &first);
    let by_model = desk.local("--gate").exits(0).says("nit: An empty list").says("1 finding dropped by the gate");

    desk.answer("--gate --print-prompt", first.clone()).exits(0).says("Candidate c2");
    assert_eq!(desk.answer("--gate --answer ../home/verdicts", first.clone()).exits(0).out, by_model.out);
    desk.answer("--gate --answer ../answer.json", first).exits(2).says("`verdicts`");
    desk.script("claude", "exit 1");
    desk.answer("--gate", json!({"findings": []})).exits(0).says("No issues");
}

#[test]
fn a_large_diff_stays_readable_and_its_unread_parts_count() {
    let desk = Desk::new(&[]);
    for file in 0..4 {
        let line = |n| format!("value_{file}_{n} = compute_something_with_a_long_name({n})\n");
        desk.write(&format!("m{file}.py"), (0..800).map(line).collect::<String>());
    }
    let prompt = desk.prompt("");
    let parts: Vec<_> = desk.files("tmp").into_keys().map(|path| path.display().to_string()).collect();
    let parts: Vec<_> = parts.into_iter().filter(|path| path.contains("/part-")).collect();
    assert!(parts.len() > 1 && parts.iter().all(|part| prompt.contains(part)));

    let log = |read: &[String]| {
        let mut log = vec![json!({"type": "system", "subtype": "init", "cwd": desk.at("repo"), "tools": ["Read"]})];
        for path in read {
            let text = fs::read_to_string(path).unwrap();
            let text: String = text.lines().zip(1..).map(|(line, n)| format!("{n}\t{line}\n")).collect();
            let call = json!({"type": "tool_use", "id": path, "name": "Read", "input": {"file_path": path}});
            let result = json!({"type": "tool_result", "tool_use_id": path, "content": text});
            log.push(json!({"type": "assistant", "message": {"content": [call]}}));
            log.push(json!({"type": "user", "message": {"content": [result]}}));
        }
        log.push(json!({"type": "result", "subtype": "success", "structured_output": {"findings": []}}));
        Value::Array(log)
    };
    desk.answer("", log(&parts)).exits(0).says("No issues");
    desk.answer("", log(&parts[1..])).exits(3).says("Not read: m0.py");

    desk.write("../answer.json", json!({"findings": [], "unreviewed": ["m2.py"]}).to_string());
    let answer = File::open(desk.at("answer.json")).unwrap();
    let partial = Ran::of(desk.binary("local --answer -").stdin(answer)).exits(3).says("Not read: m2.py");
    assert!(!partial.out.contains("No issues"));
}
