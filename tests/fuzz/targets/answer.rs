//! Any bytes give an answer or a reason, the same in every wrapping, and no transcript text gets into the trace.
#![no_main]

use review_action::answer::{Answer, Reading, Unusable, Verdicts, read};
use serde_json::json;

/// A word of the dictionary that no name of ours holds.
const TRANSCRIPT: &str = "zqx";

fn reply(bytes: &[u8]) -> Option<Answer> {
    read(bytes).ok().map(|reading| reading.reply)
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let _ = read::<Verdicts>(data);
    let Reading { reply: answer, trace } = match read::<Answer>(data) {
        Ok(reading) => reading,
        Err(Unusable { why, usage }) => return assert!(!format!("{why} {usage:?}").contains(TRANSCRIPT)),
    };
    assert!(answer.findings.iter().all(|finding| finding.line != Some(0) && finding.start_line != Some(0)));
    assert_eq!(reply(&[b"\xef\xbb\xbf", data].concat()).as_ref(), Some(&answer), "a BOM changes nothing");

    // `collect` saves a reading, and a later job loads it.
    let saved = json!(Reading { reply: &answer, trace: trace.clone() }).to_string();
    assert_eq!(serde_json::from_str::<Reading<Answer>>(&saved).expect("it loads").reply, answer);
    assert!(trace.is_none_or(|trace| !json!(trace.usage).to_string().contains(TRANSCRIPT)));

    let plain = json!(answer).to_string();
    let again = reply(plain.as_bytes()).expect("an answer in the schema's form is read");
    assert_eq!(again.findings.len(), answer.findings.len());
    let log = json!([{"type": "system", "subtype": "init"}, {"type": "result", "result": plain}]).to_string();
    for wrapped in [format!("Here it is:\n```json\n{plain}\n```\n"), log] {
        assert_eq!(reply(wrapped.as_bytes()).as_ref(), Some(&again), "{wrapped}");
    }
    assert_eq!(reply(&plain.as_bytes()[..data.len() % plain.len()]), None, "a cut answer is none");
});
