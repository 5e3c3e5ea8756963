//! The forms of the report.

use serde_json::{Value, json};

use super::desk::{Desk, Ran, blocker, finding};

fn answer() -> Value {
    let mut fixable = blocker();
    fixable["body"] = json!("The guard is gone.");
    fixable["suggestion"] = json!("    return total / max(len(xs), 1)");
    let mut removed = finding("convention", "Callers rely on a default", "return 0");
    removed["side"] = json!("LEFT");
    json!({"findings": [removed, fixable]})
}

#[test]
fn the_text_shows_each_finding_beside_its_code() {
    let expected = "
blocking: An empty list divides by zero
 --> stats.py:3:5
  |
1 | def mean(xs):
2 |     total = sum(xs)
3 |     return total / len(xs)
  |     ^^^^^^^^^^^^^^^^^^^^^^
  |
  = note: The guard is gone.
help: suggested change
  |
3 -     return total / len(xs)
3 +     return total / max(len(xs), 1)
  |

convention: Callers rely on a default
 --> stats.py:3:9
  |
3 |         return 0
  |         ^^^^^^^^ removed by this change

1 blocking finding, 1 convention (1 file reviewed)
";
    assert_eq!(Desk::new(&[]).answer("", answer()).exits(1).out, expected);
}

#[test]
fn the_other_forms_hold_the_verified_place() {
    let desk = Desk::new(&[]);
    let json = desk.answer("--format json", answer()).exits(1).json();
    assert_eq!((&json["result"], &json["findings"][0]["line"]), (&json!("findings"), &json!(3)));

    let sarif = desk.answer("--format sarif", answer()).exits(1).json();
    let [fixable, removed] = [0, 1].map(|at| &sarif["runs"][0]["results"][at]);
    assert_eq!([&fixable["level"], &removed["level"]], ["error", "warning"]);
    assert_eq!(fixable["locations"][0]["physicalLocation"]["region"], json!({"startLine": 3, "endLine": 3}));
    assert!(fixable["fixes"].is_array() && removed["locations"][0]["physicalLocation"]["region"].is_null());

    let markdown = desk.answer("--format markdown", answer()).exits(1);
    let markdown = markdown.says("**Blocking: An empty list divides by zero** · `stats.py:3`\n\nThe guard is gone.");
    assert!(!markdown.out.contains("<!--"));
}

#[test]
fn a_blocker_that_cannot_be_grounded_makes_every_form_partial() {
    let desk = Desk::new(&[]);
    let mut lost = finding("blocking", "Runs user input", "eval(request.body)");
    lost["file"] = json!("../outside\n.py");
    let run = |format| desk.answer(&format!("--format {format}"), json!({"findings": [lost]})).exits(3);
    run("text").says("Runs user input").says("partial");
    run("markdown").says("Runs user input").says("partial");
    assert_eq!(run("json").json()["result"], "partial");
    assert_eq!(run("sarif").json()["runs"][0]["invocations"][0]["executionSuccessful"], false);
}

#[test]
fn nits_are_capped_and_do_not_fail_the_review() {
    let desk = Desk::new(&[]);
    let nits = [finding("nit", "No docstring", "def mean(xs):"), finding("nit", "A needless name", "total = sum(xs)")];
    let one = desk.answer("--max-nits 1", json!({"findings": nits})).exits(0).says("1 finding past `--max-nits`");
    assert_eq!(one.out.matches("nit: ").count(), 1);
    let none = desk.answer("--max-nits 0 --format json", json!({"findings": nits})).exits(0).json();
    assert_eq!([&none["result"], &none["dropped"][1]["fate"]], ["findings", "nit_cap"]);
}

#[test]
fn no_text_steers_the_terminal_or_shows_a_secret() {
    let (desk, odd) = (Desk::new(&[]), "\u{1b}]0;x\u{7}\u{9b}2J\r\u{202e}");
    let file = format!("a{odd}.py");
    desk.write(&file, format!("danger = 1 # {odd}\n"));
    let text = format!("{odd} hunter2hunter2");
    let found = json!({"file": file, "line": 1, "severity": "blocking", "title": text, "body": text,
        "evidence": "danger = 1", "suggestion": text, "rule": text});
    desk.model("claude", "", json!({"findings": [found], "unreviewed": [text]}));
    desk.script("broken", &format!("echo '{text}' >&2; exit 1"));
    let forms = ["text", "markdown", "json", "sarif"].map(|form| (format!("--format {form}"), 1));
    for (words, code) in forms.into_iter().chain([("--print-prompt".into(), 0), ("--model-command broken".into(), 2)]) {
        let mut command = desk.binary(&format!("local {words}"));
        let ran = Ran::of(command.env("CLICOLOR_FORCE", "1").env("SOME_TOKEN", "hunter2hunter2")).exits(code);
        let all = ran.out + &ran.err;
        assert!(all.contains("\u{1b}[1m"), "{words} has colours of our own");
        for bad in ["\u{1b}]", "\u{7}", "\u{9b}", "\r", "\u{202e}", "hunter2"] {
            assert!(!all.contains(bad), "{words} prints {bad:?}");
        }
    }
}
