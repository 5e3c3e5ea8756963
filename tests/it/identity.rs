//! A second problem is never lost to the first, and a fix is never mistaken.

use serde_json::{Value, json};

use crate::scene::{answer, ends, lines, shows, with};
use crate::support::{AUTHOR, Change, Fake, Fault, ReviewState};

const QUERY: &str = "rows = db.execute('SELECT * FROM orders WHERE id = ' + order_id)";
const INJECTION: &str = "The caller controls the id, and it is joined into the SQL text.";
const VERDICT: &[(&str, &str)] = &[("mode", "verdict")];

fn pr() -> Fake {
    Fake::with_pr([("a.py", "start = 1\n")], [("a.py", format!("start = 1\n{QUERY}\n{}", lines("rest", 4)))])
}

fn about(line: usize, evidence: &str, severity: &str, title: &str, body: &str) -> Value {
    json!({"file": "a.py", "line": line, "evidence": evidence, "severity": severity, "title": title, "body": body})
}

fn injection() -> Value {
    about(2, QUERY, "blocking", "Query is open to injection", INJECTION)
}

fn blocker(name: &str, body: &str, rule: &str) -> Value {
    with(about(2, QUERY, "blocking", &format!("Injection through `{name}`"), body), json!({"rule": rule}))
}

fn layering() -> Value {
    about(
        2,
        QUERY,
        "convention",
        "Move the SQL query to the repository layer",
        "Handlers here leave data access to it.",
    )
}

fn push_elsewhere(fake: &Fake) {
    fake.world().push(Change::new().replace("a.py", "compute(4)", "compute(40)"));
}

fn resolve(fake: &Fake, text: &str) {
    let thread = fake.world().our_thread(text).id;
    fake.world().resolve(AUTHOR, thread);
}

/// The id of our one open finding, and the job whose prompt gives it.
fn earlier_id(job: &crate::support::Job, inputs: &[(&str, &str)]) -> String {
    let prepared = job.step("prepare", inputs);
    prepared.output("prompt").split_once("- id ").expect("an earlier finding").1[..8].to_owned()
}

#[test]
fn a_blocker_on_the_line_of_a_lesser_finding_is_read_by_people() {
    for resolved in [false, true] {
        let fake = pr();
        fake.job().review_with(VERDICT, answer([layering()]));
        if resolved {
            resolve(&fake, "Handlers here");
        }
        push_elsewhere(&fake);
        fake.job().review_with(VERDICT, answer([injection()]));
        assert_eq!(fake.world().times_visible(INJECTION), 1, "resolved: {resolved}");
        assert_eq!(fake.world().verdict(), Some(ReviewState::ChangesRequested));
    }
}

#[test]
fn a_similar_blocker_that_the_model_tells_apart_is_read_by_people() {
    const SECOND: &str = "A tenant chooses the table's name.";
    for (rule, has_an_entry, shown) in [("tenancy", false, 1), ("sql", true, 1), ("sql", false, 0)] {
        let fake = pr();
        fake.review(answer([blocker("order_id", INJECTION, "sql")]));
        push_elsewhere(&fake);
        let job = fake.job();
        let entry = json!({"id": earlier_id(&job, &[]), "status": "open"});
        let threads = Vec::from_iter(has_an_entry.then_some(entry));
        let findings = [blocker("orders", SECOND, rule)];
        ends(&job.answer("post", json!({"findings": findings, "threads": threads})), "findings", 0);
        assert_eq!(fake.world().times_visible(SECOND), shown, "{rule}, an entry: {has_an_entry}");
        assert_eq!(fake.world().our_threads().len(), 1);
    }
}

#[test]
fn of_two_similar_blockers_a_report_repeats_the_one_with_its_rule() {
    for rule in ["sql", "tenancy"] {
        let fake = pr();
        fake.review(answer([
            blocker("order_id", INJECTION, "sql"),
            blocker("orders", "A tenant names it.", "tenancy"),
        ]));
        push_elsewhere(&fake);
        fake.review(answer([blocker("execute", "Bind it instead.", rule)]));
        assert_eq!(fake.world().our_threads().len(), 2);
        assert_eq!(fake.world().times_visible("Bind it"), 0, "{rule}");
    }
}

#[test]
fn a_resolved_blocker_does_not_return_under_another_rule() {
    let fake = pr();
    fake.review(answer([blocker("order_id", INJECTION, "sql")]));
    resolve(&fake, INJECTION);
    push_elsewhere(&fake);
    fake.review(answer([blocker("orders", INJECTION, "security")]));
    assert_eq!(fake.world().times_visible(INJECTION), 1);
}

#[test]
fn the_same_mistake_on_a_new_line_beside_a_resolved_one_is_new() {
    let fake = pr();
    fake.review(answer([injection()]));
    resolve(&fake, INJECTION);
    let again = "more = db.execute('SELECT * FROM items WHERE id = ' + item_id)";
    fake.world().push(Change::new().replace("a.py", QUERY, "rows = db.order(order_id)").replace(
        "a.py",
        "rest_2 = compute(2)",
        again,
    ));
    ends(&fake.review(answer([with(injection(), json!({"line": 4, "evidence": again}))])).post, "findings", 0);
    assert_eq!(fake.world().our_threads().len(), 2);
}

#[test]
fn a_blocker_on_the_next_line_is_new_only_if_that_line_makes_the_same_mistake() {
    for (next, threads) in [("more = db.execute('SELECT * FROM items WHERE id = ' + item_id)", 2), ("return rows", 1)] {
        for resolved in [false, true] {
            let fake = pr();
            fake.world().push(Change::new().replace("a.py", "rest_1 = compute(1)", next));
            fake.review(answer([injection()]));
            if resolved {
                resolve(&fake, INJECTION);
            }
            push_elsewhere(&fake);
            fake.review(answer([with(injection(), json!({"line": 3, "evidence": next}))]));
            assert_eq!(fake.world().our_threads().len(), threads, "{next}, resolved: {resolved}");
        }
    }
}

#[test]
fn a_finding_on_a_file_outside_the_diff_is_said_once() {
    let fake = pr();
    let elsewhere = with(injection(), json!({"file": "types/@acme/db.d.ts", "line": null, "evidence": null}));
    fake.review(answer([elsewhere.clone()]));
    push_elsewhere(&fake);
    fake.review(answer([elsewhere]));
    assert_eq!(fake.world().our_reviews().len(), 1);
}

#[test]
fn a_finding_on_a_whole_file_does_not_take_in_a_blocker_on_new_code() {
    let fake = pr();
    fake.review(answer([with(injection(), json!({"line": null, "evidence": null}))]));
    push_elsewhere(&fake);
    fake.review(answer([with(injection(), json!({"line": 6, "evidence": "rest_4 = compute(40)"}))]));
    assert_eq!(fake.world().our_threads().len(), 1);
}

#[test]
fn a_report_with_a_stale_quote_keeps_the_finding_that_it_names_open() {
    let fake = pr();
    let convention = with(injection(), json!({"severity": "convention"}));
    fake.review(answer([convention.clone()]));
    fake.world().push(Change::new().replace("a.py", "+ order_id", "+ str(order_id)"));
    let job = fake.job();
    let id = earlier_id(&job, &[]);
    ends(&job.answer("post", answer([with(convention, json!({"same_as": id}))])), "findings", 0);
}

#[test]
fn a_fix_that_only_indents_is_taken_on_the_models_word() {
    let fake = pr();
    fake.review(answer([injection()]));
    fake.world().push(Change::new().replace("a.py", QUERY, &format!("    {QUERY}")));
    let job = fake.job();
    let said = json!({"id": earlier_id(&job, &[]), "status": "fixed", "evidence": QUERY});
    ends(&job.answer("post", json!({"findings": [], "threads": [said]})), "clean", 0);
}

#[test]
fn a_note_is_withdrawn_only_after_a_persons_comment() {
    let fake = pr();
    fake.review(answer([with(injection(), json!({"line": null, "evidence": null}))]));
    for result in ["findings", "clean"] {
        let job = fake.job();
        let said = json!({"id": earlier_id(&job, &[("force", "true")]), "status": "withdrawn"});
        ends(&job.answer("post", json!({"findings": [], "threads": [said]})), result, 0);
        fake.world().comment("maintainer", "The id is an integer by then.");
    }
}

#[test]
fn a_doubt_does_not_hide_the_same_finding_said_with_confidence() {
    let fake = pr();
    let (unsure, sure) = (json!({"confidence": "low"}), json!({"severity": "convention"}));
    let findings = answer([with(injection(), unsure), with(injection(), sure)]);
    fake.job().review_with(&[("config", "min_confidence: medium")], findings);
    assert_eq!(fake.world().times_visible(INJECTION), 1);
}

#[test]
fn a_finding_in_the_settings_lasts_as_long_as_its_fault() {
    const FILE: &str = ".github/review.yml";
    let fake = Fake::with_pr([("a.py", "x\n")], [(FILE, "ignor: [a]\n")]);
    fake.review(answer([]));
    fake.world().push(Change::new().replace(FILE, "ignor: [a]", "rules:\n  - id: money"));
    ends(&fake.review(answer([])).post, "findings", 0);
    assert_eq!(fake.world().our_threads().len(), 2);
    fake.world().push([("a.py", "y\n")]);
    let at_head = format!("{}:{FILE}", fake.world().pr.head);
    fake.world().inject(Fault::status(403).when(move |request| request.body.to_string().contains(&at_head)).times(1));
    ends(&fake.review(answer([])).post, "failed", 0);
    fake.world().push(Change::new().replace(FILE, "money", "money\n    text: Use cents."));
    ends(&fake.review(answer([])).post, "clean", 0);
}

#[test]
fn broken_settings_still_withdraw_the_approval_given_under_their_name() {
    const FILE: &str = ".github/review.yml";
    let fake = Fake::with_pr([(FILE, "name: team\n"), ("a.py", "x = compute(1)\n")], [("a.py", "x = compute(4)\n")]);
    fake.job().review_with(VERDICT, answer([]));
    assert_eq!(fake.world().verdict(), Some(ReviewState::Approved));
    fake.world().advance_base([(FILE, "name: team\nignor: [a]\n")]);
    push_elsewhere(&fake);
    let run = fake.job().review_with(VERDICT, answer([]));
    ends(&run.post, "failed", 1);
    shows(&run.post.log, &["ignor"]);
    assert_ne!(fake.world().verdict(), Some(ReviewState::Approved));
}

#[test]
fn a_run_that_fails_before_it_knows_its_name_still_withdraws_the_approval() {
    for bad in [("config", "ignor: [a]"), ("force", "perhaps")] {
        let base = [(".github/review.yml", "name: team\n"), ("a.py", "x = compute(1)\n")];
        let fake = Fake::with_pr(base, [("a.py", "x = compute(4)\n")]);
        fake.job().review_with(VERDICT, answer([]));
        push_elsewhere(&fake);
        ends(&fake.job().review_with(&[VERDICT[0], bad], answer([])).post, "failed", 1);
        assert_ne!(fake.world().verdict(), Some(ReviewState::Approved));
        fake.job().review_with(VERDICT, answer([]));
        assert!(fake.world().our_comments().is_empty());
    }
}

#[test]
fn each_configuration_reviews_a_repair_of_the_settings() {
    const FILE: &str = ".github/review.yml";
    let fake = Fake::with_pr([(FILE, "ignor: [a]\n")], [(FILE, "ignore: [a]\n")]);
    for config in ["name: first", ""] {
        ends(&fake.job().review_with(&[("config", config)], answer([])).post, "clean", 0);
    }
}
