//! Each thing is said once, and closed when it is fixed.

use serde_json::json;

use crate::sample::{BLOCKER, CONVENTION, Defect, FILE, MAINTAINER, Sample, answer, leaving_out};
use crate::support::{AUTHOR, Access, Change, Fault, ReviewState, visible};

const NOTE: &str = "no issues";
const BOT: &str = "cursor[bot]";

fn after(defects: &[Defect]) -> Sample {
    let pr = Sample::new(&[]);
    pr.report(defects);
    pr
}

#[test]
fn a_finding_is_followed_through_a_shift_a_rename_and_a_rebase() {
    let pr = after(&[BLOCKER]);
    pr.push(Change::new().replace(FILE, "def lookup", "import db\n\n\ndef lookup").rename(FILE, "store.py"));
    pr.world().advance_base([("README.md", "Gadgets\n")]);
    pr.world().rebase();
    let mut again = BLOCKER.finding();
    again["file"] = json!("store.py");
    assert_eq!(pr.run(json!({ "findings": [again] })).output("result"), "findings");
    assert_eq!((pr.resolved(), pr.reviews()), (vec![false], 1));
}

#[test]
fn silence_ends_nothing_and_neither_does_white_space() {
    let pr = after(&[BLOCKER]);
    pr.push(Change::new().replace(FILE, "'SELECT ' + column", "'SELECT '+column"));
    assert_eq!(pr.report(&[]), "findings");
    assert_eq!((pr.resolved(), pr.times(NOTE)), (vec![false], 0));
}

#[test]
fn a_rewritten_line_is_resolved_and_the_next_review_lists_what_is_new_open_and_fixed() {
    let pr = after(&[BLOCKER, CONVENTION]);
    pr.push(CONVENTION.fix().replace(FILE, "return count", "return count / 0"));
    pr.report(&[Defect { line: 11, bad: "count / 0", title: "Division by zero", body: "It raises.", ..BLOCKER }]);
    assert_eq!(pr.resolved(), [false, true, false]);
    let body = visible(&pr.last_review().body);
    for part in [
        "**New**\n- Blocking: Division by zero".to_owned(),
        format!("**Still open**\n- Blocking: [{}](https://", BLOCKER.title),
        format!("**Fixed**\n- Convention: [{}]", CONVENTION.title),
        format!("- app.py:3 (Blocking): {}", BLOCKER.title),
    ] {
        assert!(body.contains(&part), "{part} is not in {body}");
    }
}

#[test]
fn without_contents_write_the_comment_is_edited_once() {
    let pr = after(&[BLOCKER]);
    pr.world().permissions.contents = Access::Read;
    pr.push(BLOCKER.fix());
    assert_eq!(pr.report(&[]), "clean");
    pr.push_elsewhere();
    pr.report(&[]);
    assert_eq!((pr.resolved(), pr.times("**Fixed** as of"), pr.times(BLOCKER.body)), (vec![false], 1, 1));
}

#[test]
fn a_rewritten_line_stays_open_until_its_file_is_read() {
    let pr = after(&[BLOCKER]);
    pr.push(BLOCKER.fix());
    assert_eq!((pr.run(leaving_out(FILE)).output("result"), pr.resolved()), ("partial", vec![false]));
    assert_eq!((pr.report(&[]), pr.resolved()), ("clean".into(), vec![true]));
}

#[test]
fn a_report_or_an_open_moves_the_anchor_to_the_rewritten_line() {
    let still = Defect { bad: "rows = db.run('SELECT ' + column.strip())", ..BLOCKER };
    for reports in [true, false] {
        let pr = after(&[BLOCKER]);
        pr.push(Change::new().replace(FILE, BLOCKER.bad, still.bad));
        pr.run(if reports { answer(&[still]) } else { pr.saying("open", still.bad) }).ok();
        pr.push_elsewhere();
        assert_eq!((pr.report(&[]), pr.resolved()), ("findings".into(), vec![false]));
        pr.push(still.fix());
        assert_eq!((pr.report(&[]), pr.resolved()), ("clean".into(), vec![true]));
    }
}

#[test]
fn fixed_needs_a_quote_of_code_that_has_changed() {
    let (pr, guard) = (after(&[BLOCKER]), "require(column in COLUMNS)");
    pr.push(Change::new().replace(FILE, "audit(db)", &format!("{guard}\n    audit(db)")));
    for (quote, fixed) in [("db.close()", false), ("never_written()", false), (guard, true)] {
        pr.run_with(&[("force", "true")], pr.saying("fixed", quote)).ok();
        assert_eq!(pr.resolved(), [fixed], "{quote}");
    }
}

#[test]
fn withdrawn_needs_a_persons_reply_and_is_for_good() {
    let pr = after(&[BLOCKER]);
    let (thread, withdrawn) = (pr.thread(BLOCKER), pr.saying("withdrawn", ""));
    for (who, ends) in [(BOT, false), (AUTHOR, true)] {
        pr.world().reply(who, thread, "The column comes from a constant.");
        pr.run_with(&[("force", "true")], &withdrawn).ok();
        assert_eq!(pr.resolved(), [ends]);
    }
    pr.push_elsewhere();
    assert_eq!((pr.report(&[BLOCKER]), pr.resolved()), ("clean".into(), vec![true]));
}

#[test]
fn same_as_joins_a_rewording_but_cannot_swallow_another_blocker() {
    let pr = after(&[CONVENTION]);
    let reworded = Defect { title: "Nobody will ever see this", body: "It vanishes.", ..CONVENTION };
    let mut findings = [reworded.finding(), BLOCKER.finding()];
    findings.iter_mut().for_each(|finding| finding["same_as"] = json!(pr.id()));
    pr.push(Change::new().replace(FILE, "'exported', count", "'exported',  count"));
    pr.run(json!({ "findings": findings })).ok();
    assert_eq!((pr.times(reworded.body), pr.times(BLOCKER.body)), (0, 1));
}

#[test]
fn what_a_person_resolved_is_never_posted_again() {
    let pr = after(&[BLOCKER]);
    pr.resolve(AUTHOR, BLOCKER);
    pr.push(BLOCKER.fix());
    pr.report(&[]);
    pr.push(BLOCKER.unfix());
    assert_eq!((pr.report(&[BLOCKER]), pr.resolved()), ("clean".into(), vec![true]));
}

#[test]
fn a_resolved_blocker_stays_resolved_when_its_comment_is_deleted() {
    let pr = after(&[BLOCKER]);
    pr.resolve(MAINTAINER, BLOCKER);
    pr.report(&[]);
    pr.delete(BLOCKER);
    pr.push_elsewhere();
    assert_eq!((pr.report(&[BLOCKER]), pr.resolved()), ("clean".into(), vec![]));
}

#[test]
fn what_we_resolved_returns_when_the_fix_is_undone_even_unreported() {
    let pr = after(&[BLOCKER]);
    pr.push(BLOCKER.fix());
    pr.report(&[]);
    pr.push(BLOCKER.unfix());
    assert_eq!((pr.report(&[]), pr.resolved()), ("findings".into(), vec![true, false]));
    assert_eq!(pr.times(BLOCKER.body), 2);
}

#[test]
fn a_fix_that_only_a_partial_review_saw_can_regress() {
    let pr = after(&[CONVENTION]);
    pr.push(CONVENTION.fix());
    pr.run(leaving_out("other.py")).ok();
    pr.push(CONVENTION.unfix());
    assert_eq!((pr.report(&[CONVENTION]), pr.resolved()), ("findings".into(), vec![true, false]));
}

#[test]
fn a_deleted_comment_never_returns_empty() {
    let pr = after(&[BLOCKER, CONVENTION]);
    pr.push(BLOCKER.fix().replace(FILE, CONVENTION.bad, CONVENTION.good));
    pr.report(&[]);
    pr.delete(BLOCKER);
    pr.delete(CONVENTION);
    pr.push(BLOCKER.unfix().replace(FILE, CONVENTION.good, CONVENTION.bad));
    pr.report(&[]);
    let threads = pr.world().our_threads();
    assert!(matches!(&threads[..], [only] if only.body().contains(BLOCKER.title)), "{threads:#?}");
}

#[test]
fn a_thread_that_a_person_reopens_is_left_in_peace() {
    let pr = after(&[BLOCKER]);
    pr.push(BLOCKER.fix());
    pr.report(&[]);
    let thread = pr.thread(BLOCKER);
    pr.world().unresolve(thread);
    pr.push_elsewhere();
    pr.report(&[]);
    assert_eq!((pr.resolved(), pr.times("**Fixed** as of")), (vec![false], 0));
}

#[test]
fn the_run_after_a_killed_one_resolves_what_that_left() {
    let pr = after(&[BLOCKER.rated("nit"), CONVENTION]);
    pr.push(CONVENTION.fix());
    pr.world().inject(Fault::killed_at(2).when(|request| request.writes));
    pr.run(answer(&[BLOCKER]));
    pr.world().heal();
    assert_eq!((pr.resolved(), pr.times("**Blocking: SQL")), (vec![false, false], 1));
    assert_eq!(pr.report(&[]), "skipped");
    assert_eq!((pr.resolved(), pr.times("**Blocking: SQL")), (vec![true, false], 1));
}

#[test]
fn a_finding_without_a_thread_is_said_once_fixed_and_returns() {
    let pr = Sample::new(&[("config", "max_inline: 0")]);
    pr.report(&[BLOCKER]);
    pr.push_elsewhere();
    assert_eq!((pr.report(&[BLOCKER]), pr.times(BLOCKER.body)), ("findings".into(), 1));
    pr.push(BLOCKER.fix());
    assert_eq!(pr.report(&[]), "clean");
    pr.push(BLOCKER.unfix());
    assert_eq!((pr.report(&[BLOCKER]), pr.times(BLOCKER.body)), ("findings".into(), 2));
    assert!(pr.resolved().is_empty());
}

#[test]
fn after_a_full_review_only_a_blocker_may_be_on_old_code() {
    let pr = after(&[]);
    pr.push_elsewhere();
    pr.report(&[BLOCKER, CONVENTION]);
    assert_eq!((pr.times(BLOCKER.body), pr.times(CONVENTION.body)), (1, 0));
}

#[test]
fn a_partial_review_does_not_start_the_ladder() {
    let pr = Sample::new(&[]);
    pr.run(leaving_out(FILE)).ok();
    pr.report(&[CONVENTION]);
    assert_eq!(pr.times(CONVENTION.body), 1);
}

#[test]
fn nits_stop_at_the_third_review() {
    let pr = after(&[]);
    for (defect, posted) in [(CONVENTION, 1), (BLOCKER, 0)] {
        pr.push(defect.fix());
        pr.report(&[Defect { bad: defect.good, ..defect.rated("nit") }]);
        assert_eq!(pr.times(defect.body), posted);
    }
}

#[test]
fn a_known_patch_is_skipped_unless_forced_or_reviewed_another_way() {
    let pr = after(&[BLOCKER]);
    pr.world().advance_base([("README.md", "Gadgets\n")]);
    pr.world().rebase();
    let asks = |input| pr.job().step("prepare", &[input]).output("should_review") == "true";
    let inputs = [("force", ""), ("force", "true"), ("mode", "verdict"), ("config", "instructions: Be brief.")];
    assert_eq!(inputs.map(asks), [false, true, true, true]);
}

#[test]
fn the_clean_note_is_posted_once_in_each_clean_spell() {
    let pr = after(&[]);
    pr.push_elsewhere();
    pr.report(&[]);
    assert_eq!((pr.times(NOTE), pr.reviews(), pr.report(&[])), (1, 1, "skipped".into()));
    pr.push_elsewhere();
    pr.report(&[BLOCKER]);
    pr.push(BLOCKER.fix());
    pr.report(&[]);
    assert_eq!(pr.times(NOTE), 2);
}

#[test]
fn a_run_with_nothing_to_say_makes_one_edit() {
    let pr = after(&[BLOCKER]);
    pr.push_elsewhere();
    pr.world().traffic.requests.clear();
    pr.report(&[BLOCKER]);
    let writes = pr.world().traffic.writes();
    assert!(matches!(&writes[..], [only] if only.asks("updatePullRequestReview(")), "{writes:#?}");
    assert_eq!(pr.job().step("prepare", &[("force", "true")]).output("review_cycle"), "3");
}

#[test]
fn only_what_another_bot_really_said_is_dropped() {
    let pr = Sample::new(&[]);
    pr.world().comment_on(BOT, FILE, CONVENTION.line, &format!("{}\n\n{}", CONVENTION.title, CONVENTION.body));
    pr.world().comment_on(BOT, FILE, BLOCKER.line, "The variable could have a longer name.");
    pr.report(&[BLOCKER, CONVENTION]);
    assert_eq!((pr.times(BLOCKER.body), pr.times(CONVENTION.body)), (1, 0));
}

#[test]
fn a_running_bot_is_waited_for_after_the_model() {
    let pr = Sample::new(&[]);
    pr.world().check("Bugbot").app(1_210_556, "cursor");
    let job = pr.job();
    job.step("prepare", &[]).ok();
    let finishes = Fault::hook(|world| {
        world.check("Bugbot").conclude("success");
        world.comment_on(BOT, FILE, BLOCKER.line, &format!("{}\n\n{}", BLOCKER.title, BLOCKER.body));
    });
    pr.world().inject(finishes.asking("query Surroundings").skip(1).times(1));
    let post = job.answer("post", answer(&[BLOCKER])).ok();
    assert!(post.log.contains("Waiting for Cursor Bugbot"), "{}", post.log);
    assert_eq!((post.output("result"), pr.times(BLOCKER.body), pr.times(NOTE)), ("findings", 0, 0));
}

#[test]
fn a_marker_counts_only_from_our_account() {
    let (original, pr) = (after(&[BLOCKER]), Sample::new(&[]));
    let (review, thread) = (original.last_review(), original.world().our_thread(BLOCKER.title));
    pr.world().review(AUTHOR, ReviewState::Commented, &review.body);
    pr.world().comment_on(AUTHOR, FILE, BLOCKER.line, thread.body());
    assert_eq!((pr.report(&[BLOCKER]), pr.times(BLOCKER.body)), ("findings".into(), 1));
}

#[test]
fn an_edited_review_earns_no_skip_until_it_is_reviewed_again() {
    for keeps_the_marker in [true, false] {
        let pr = after(&[CONVENTION]);
        pr.run_with(&[("force", "true")], answer(&[BLOCKER])).ok();
        let review = pr.last_review();
        pr.world().edit(AUTHOR, review.id, if keeps_the_marker { &review.body } else { "Looks fine." });
        assert_eq!([pr.report(&[BLOCKER]), pr.report(&[BLOCKER])], ["findings", "skipped"]);
        assert_eq!(pr.times(BLOCKER.body), 1);
    }
}

#[test]
fn two_configurations_keep_their_own_findings() {
    let (pr, security) = (after(&[CONVENTION]), [("config", "name: security")]);
    pr.run_with(&security, answer(&[BLOCKER])).ok();
    pr.push(BLOCKER.fix());
    assert_eq!((pr.report(&[]), pr.resolved()), ("findings".into(), vec![false, false]));
    assert_eq!(pr.run_with(&security, answer(&[])).output("result"), "clean");
    assert_eq!(pr.resolved(), [false, true]);
}

#[test]
fn a_blocker_whose_words_cannot_be_added_fails_the_run_and_the_next_one_adds_them() {
    let pr = after(&[BLOCKER.rated("nit")]);
    pr.push_elsewhere();
    let graver = Defect { body: "Any visitor can drop a table with this SQL injection.", ..BLOCKER };
    pr.world().inject(Fault::status(422).asking("updatePullRequestReviewComment"));
    assert_eq!(pr.run(answer(&[graver])).output("result"), "failed");
    pr.world().heal();
    assert_eq!((pr.report(&[graver]), pr.times(graver.body)), ("findings".into(), 1));
}

#[test]
fn a_note_that_begins_to_block_says_so() {
    let pr = Sample::new(&[("config", "max_inline: 0")]);
    pr.report(&[BLOCKER.rated("nit")]);
    for _ in 0..2 {
        pr.push_elsewhere();
        pr.report(&[BLOCKER]);
        assert_eq!(pr.reviews(), 2);
    }
    assert!(pr.last_review().body.contains("Blocking"), "{}", pr.last_review().body);
}

#[test]
fn a_finding_returns_when_its_fix_on_another_line_is_undone() {
    let (bare, guarded) = ("def export(rows):", "@captures_output\ndef export(rows):");
    let pr = after(&[CONVENTION]);
    pr.push(Change::new().replace(FILE, bare, guarded));
    assert_eq!(pr.run(pr.saying("fixed", "@captures_output")).output("result"), "clean");
    pr.push(Change::new().replace(FILE, "def lookup", "import logging\ndef lookup"));
    assert_eq!(pr.report(&[CONVENTION]), "clean");
    pr.push(Change::new().replace(FILE, guarded, bare));
    assert_eq!((pr.report(&[CONVENTION]), pr.resolved()), ("findings".into(), vec![true, false]));
}

#[test]
fn a_file_that_turns_binary_is_not_fixed() {
    let pr = after(&[BLOCKER]);
    pr.push(Change::new().replace(FILE, "return count", "return count # \0"));
    assert_eq!((pr.report(&[]), pr.resolved()), ("partial".into(), vec![false]));
}

#[test]
fn the_line_that_a_partial_review_found_does_not_prove_its_own_fix() {
    let pr = Sample::new(&[]);
    pr.push(BLOCKER.fix());
    pr.report(&[]);
    pr.push(BLOCKER.unfix());
    pr.run(json!({"findings": [BLOCKER.finding()], "unreviewed": ["other.py"]}));
    pr.push_elsewhere();
    assert_eq!(pr.run(pr.saying("fixed", BLOCKER.bad)).output("result"), "findings");
}
