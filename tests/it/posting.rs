//! Findings reach the right line, whole, once.

use serde_json::json;

use crate::support::Fake;

#[test]
fn a_finding_arrives_as_one_inline_comment() {
    let fake = Fake::with_pr([("a.py", "x = 1\n")], [("a.py", "x = 1 / 0\n")]);
    let finding =
        json!({"file": "a.py", "line": 1, "evidence": "x = 1 / 0", "title": "Division by zero", "body": "It raises."});
    let run = fake.review(json!({ "findings": [finding] }));
    assert_eq!(run.post.output("result"), "findings", "{}{}", run.prepare.log, run.post.log);
    assert_eq!(fake.world().times_visible("It raises."), 1);
    assert!(fake.world().traffic.unmodelled().is_empty());
}
