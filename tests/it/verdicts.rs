//! Verdict mode, `fail_on` and the gate.

use review_action::review::lifecycle::State;
use review_action::review::marker::{self, Kind, Marker, Record};
use serde_json::{Value, json};

use crate::sample::{BLOCKER, CONVENTION, Defect, FILE, MAINTAINER, Sample, answer, leaving_out};
use crate::support::{ACTIONS_BOT, AUTHOR, Change, Fault, ReviewState, Step, visible};

const APPROVED: Option<ReviewState> = Some(ReviewState::Approved);
const BLOCKED: Option<ReviewState> = Some(ReviewState::ChangesRequested);
const BOT: &str = "cursor[bot]";

fn fresh() -> Sample {
    Sample::new(&[("mode", "verdict")])
}

fn after(defects: &[Defect]) -> Sample {
    let pr = fresh();
    pr.report(defects);
    pr
}

impl Sample {
    fn verdict(&self) -> Option<ReviewState> {
        self.world().verdict()
    }

    /// Our verdict once a silent model has reviewed a push that fixes nothing.
    fn next_verdict(&self) -> Option<ReviewState> {
        self.push_elsewhere();
        self.report(&[]);
        self.verdict()
    }

    fn dismiss(&self, who: &str) {
        let review = self.last_review().id;
        self.world().dismiss(who, review, "No.");
    }

    /// A run in two passes. `judge` gives the gate's verdicts from the candidates' ids.
    fn gated(&self, first: Value, judge: impl Fn(&[Value]) -> Value) -> (Step, Step) {
        let job = self.job();
        job.step("prepare", &[&self.inputs[..], &[("passes", "2")]].concat()).ok();
        let gate = job.answer("gate", first).ok();
        let candidates: Value = serde_json::from_str(&job.read(gate.output("candidates_file"))).expect("JSON");
        let ids: Vec<_> =
            candidates["findings"].as_array().expect("a list").iter().map(|it| it["id"].clone()).collect();
        let asked = gate.output("should_review") == "true";
        (gate, if asked { job.answer("post", json!({ "verdicts": judge(&ids) })) } else { job.step("post", &[]) })
    }
}

#[test]
fn changes_are_requested_until_the_fix_and_the_approval_is_silent() {
    let pr = after(&[BLOCKER]);
    assert_eq!((pr.next_verdict(), pr.reviews()), (BLOCKED, 1));
    pr.push(BLOCKER.fix());
    assert_eq!(pr.run(answer(&[])).output("verdict"), "approve");
    assert_eq!((pr.verdict(), visible(&pr.last_review().body).trim()), (APPROVED, ""));
    assert_eq!((pr.next_verdict(), pr.reviews()), (APPROVED, 2));
}

#[test]
fn an_approval_carries_its_suggestions() {
    let pr = after(&[CONVENTION]);
    assert_eq!((pr.verdict(), pr.reviews(), pr.times(CONVENTION.body)), (APPROVED, 1, 1));
}

#[test]
fn advisory_mode_only_comments() {
    let pr = Sample::new(&[]);
    pr.report(&[BLOCKER]);
    pr.push(BLOCKER.fix());
    pr.report(&[]);
    let states: Vec<_> = pr.world().our_reviews().iter().map(|review| review.state).collect();
    assert_eq!(states, [ReviewState::Commented; 2]);
}

#[test]
fn a_finding_that_comes_to_block_is_relabelled_and_not_repeated() {
    let pr = after(&[BLOCKER.rated("convention")]);
    pr.push_elsewhere();
    pr.report(&[BLOCKER]);
    assert_eq!((pr.verdict(), pr.times(BLOCKER.body), pr.times("**Blocking: SQL")), (BLOCKED, 1, 1));
}

#[test]
fn only_a_resolve_by_someone_else_waives_a_blocker() {
    for (who, verdict) in [(AUTHOR, BLOCKED), ("ghost", BLOCKED), (ACTIONS_BOT, BLOCKED), (MAINTAINER, APPROVED)] {
        let pr = after(&[BLOCKER]);
        pr.resolve(who, BLOCKER);
        assert_eq!((pr.report(&[]), pr.verdict()), ("skipped".into(), verdict), "{who}");
    }
}

#[test]
fn a_blocker_outlives_its_comment_and_the_authors_dismissal_and_is_named_again() {
    let pr = after(&[BLOCKER]);
    pr.delete(BLOCKER);
    pr.dismiss(AUTHOR);
    assert_eq!(pr.next_verdict(), BLOCKED);
    assert!(visible(&pr.last_review().body).contains(BLOCKER.title));
    pr.push(BLOCKER.fix());
    assert_eq!(pr.next_verdict(), APPROVED);
}

#[test]
fn a_dismissal_by_someone_else_waives_the_blockers_that_were_named() {
    let pr = after(&[BLOCKER]);
    pr.dismiss(MAINTAINER);
    pr.push_elsewhere();
    pr.report(&[BLOCKER]);
    assert_eq!(pr.verdict(), APPROVED);
    pr.push_elsewhere();
    pr.report(&[CONVENTION.rated("blocking")]);
    assert_eq!(pr.verdict(), BLOCKED);
}

#[test]
fn a_dismissal_by_nobody_known_waives_nothing() {
    let pr = after(&[BLOCKER]);
    pr.dismiss(AUTHOR);
    pr.world().dismissals.clear();
    assert_eq!(pr.next_verdict(), BLOCKED);
}

#[test]
fn a_blocker_counts_when_another_bot_said_it_first_and_when_that_bot_resolves_it() {
    for (who, verdict) in [(BOT, BLOCKED), (MAINTAINER, APPROVED)] {
        let pr = fresh();
        let said = format!("{}\n\n{}", BLOCKER.title, BLOCKER.body);
        let thread = pr.world().comment_on(BOT, FILE, BLOCKER.line, &said);
        pr.report(&[BLOCKER]);
        assert_eq!((pr.verdict(), pr.resolved()), (BLOCKED, vec![]));
        assert!(visible(&pr.last_review().body).contains(BLOCKER.title));
        pr.world().resolve(who, thread);
        assert_eq!(pr.next_verdict(), verdict, "{who}");
    }
}

#[test]
fn a_blocker_that_returns_with_its_very_commit_keeps_blocking() {
    let pr = after(&[BLOCKER]);
    let first = pr.world().pr.head.clone();
    pr.push(BLOCKER.fix());
    pr.report(&[]);
    pr.world().reset_to(&first);
    pr.report(&[BLOCKER]);
    assert_eq!((pr.next_verdict(), pr.resolved()), (BLOCKED, vec![true, false]));
}

#[test]
fn a_head_that_is_not_fully_reviewed_loses_the_approval() {
    let partial = leaving_out(FILE).to_string();
    for (result, answer) in [("partial", partial.as_str()), ("failed", "I could not finish."), ("skipped", "")] {
        let pr = after(&[]);
        pr.push_elsewhere();
        pr.world().pr.draft = result == "skipped";
        let post = pr.run(answer);
        assert_eq!((post.output("result"), post.output("verdict"), pr.verdict()), (result, "none", None));
    }
}

#[test]
fn a_push_during_the_review_ends_the_approval_and_earns_none() {
    let pr = after(&[]);
    pr.push_elsewhere();
    let job = pr.job();
    job.step("prepare", &pr.inputs).ok();
    pr.push_elsewhere();
    assert_eq!(job.answer("post", answer(&[])).output("result"), "superseded");
    assert_eq!((pr.verdict(), pr.reviews()), (None, 1));
}

#[test]
fn a_blocker_that_cannot_be_grounded_withholds_the_approval() {
    let pr = fresh();
    assert_eq!(pr.report(&[Defect { bad: "os.system(request.args['command'])", ..BLOCKER }]), "partial");
    assert_eq!(pr.verdict(), None);
}

#[test]
fn a_failed_run_keeps_a_block_and_lifts_one_with_no_blocker_left() {
    let pr = after(&[BLOCKER]);
    pr.push_elsewhere();
    assert_eq!((pr.run("No answer.").code, pr.verdict()), (1, BLOCKED));
    pr.resolve(MAINTAINER, BLOCKER);
    assert_eq!((pr.run("No answer.").code, pr.verdict()), (1, None));
}

#[test]
fn an_unchanged_patch_is_approved_again_after_a_stale_dismissal_but_not_after_a_persons() {
    let pr = after(&[]);
    pr.world().dismiss_stale_approvals = true;
    pr.world().rebase();
    assert_eq!((pr.verdict(), pr.report(&[]), pr.verdict()), (None, "skipped".into(), APPROVED));
    pr.dismiss(MAINTAINER);
    assert_eq!((pr.report(&[]), pr.verdict()), ("skipped".into(), None));
}

#[test]
fn only_the_default_branch_and_protected_ones_get_an_approval() {
    let pr = after(&[]);
    pr.world().retarget("release");
    assert_eq!((pr.report(&[]), pr.verdict()), ("clean".into(), None));
    pr.world().protected_branches.insert("release".into());
    assert_eq!((pr.report(&[]), pr.verdict()), ("skipped".into(), APPROVED));
}

#[test]
fn where_we_may_not_approve_we_comment_and_dismiss_our_block() {
    for by_settings in [true, false] {
        let pr = Sample::new(&[("mode", "verdict"), ("config", if by_settings { "approve: false" } else { "" })]);
        pr.world().actions_may_approve = by_settings;
        pr.report(&[BLOCKER]);
        pr.push(BLOCKER.fix());
        assert_eq!((pr.report(&[]), pr.verdict(), pr.times("no issues")), ("clean".into(), None, 1));
    }
}

#[test]
fn one_configuration_does_not_approve_over_the_block_of_another() {
    let (pr, security) = (fresh(), [("config", "name: security")]);
    pr.run_with(&security, answer(&[BLOCKER])).ok();
    assert_eq!((pr.report(&[]), pr.verdict()), ("clean".into(), BLOCKED));
    pr.push(BLOCKER.fix());
    pr.run_with(&security, answer(&[])).ok();
    assert_eq!(pr.verdict(), APPROVED);
}

#[test]
fn an_edited_block_earns_no_approval() {
    let pr = after(&[BLOCKER]);
    pr.delete(BLOCKER);
    let (block, clean) = (pr.last_review().id, after(&[]).last_review().body);
    pr.world().edit(AUTHOR, block, &clean);
    assert_eq!((pr.report(&[]), pr.next_verdict(), pr.times("no issues")), ("clean".into(), BLOCKED, 0));
}

#[test]
fn an_approval_whose_marker_was_removed_is_still_withdrawn() {
    let pr = after(&[]);
    let approval = pr.last_review().id;
    pr.world().edit(AUTHOR, approval, "Approved.");
    pr.push_elsewhere();
    pr.run("No answer.");
    assert_eq!(pr.verdict(), None);
}

#[test]
fn a_blocker_cannot_be_moved_into_a_thread_that_someone_else_resolved() {
    let pr = after(&[BLOCKER, CONVENTION]);
    pr.resolve(MAINTAINER, CONVENTION);
    let (resolved, blocker) = (pr.thread(CONVENTION), pr.world().our_thread(BLOCKER.title));
    pr.delete(BLOCKER);
    pr.world().edit(AUTHOR, resolved, blocker.body());
    assert_eq!(pr.next_verdict(), BLOCKED);
}

#[test]
fn our_own_edit_does_not_vouch_for_a_marker_that_was_slipped_in() {
    let pr = after(&[BLOCKER, CONVENTION]);
    let [blocker, other] = [BLOCKER, CONVENTION].map(|defect| pr.world().our_thread(defect.title));
    let record: Record = Marker::first(blocker.body()).unwrap().read().unwrap();
    let forged = marker::write("review", Kind::Finding, &Record { state: State::Withdrawn, ..record });
    pr.delete(BLOCKER);
    pr.world().edit(AUTHOR, other.id, &format!("{}\n{forged}\nGone.", other.body()));
    pr.world().inject(Fault::field("resolveReviewThread", "FORBIDDEN"));
    pr.push(CONVENTION.fix());
    pr.report(&[]);
    assert_eq!((pr.times("**Fixed** as of"), pr.next_verdict()), (1, BLOCKED));
}

#[test]
fn fail_on_blocking_fails_until_the_fix_whatever_the_author_resolves() {
    let pr = Sample::new(&[("fail_on", "blocking")]);
    assert_eq!(pr.run(answer(&[BLOCKER, CONVENTION])).code, 1);
    pr.resolve(AUTHOR, BLOCKER);
    let skip = pr.run("");
    assert_eq!((skip.output("result"), skip.code), ("skipped", 1));
    pr.push(BLOCKER.fix());
    assert_eq!(pr.report(&[]), "findings");
}

#[test]
fn fail_on_unreviewed_passes_only_a_head_that_is_reviewed_in_full() {
    let pr = Sample::new(&[("fail_on", "unreviewed")]);
    assert_eq!([leaving_out(FILE), answer(&[BLOCKER]), answer(&[])].map(|said| pr.run(said).code), [1, 0, 0]);
    pr.push_elsewhere();
    pr.world().pr.draft = true;
    assert_eq!(pr.run("").code, 1);
}

#[test]
fn the_gate_drops_and_demotes_and_cannot_raise() {
    let pr = fresh();
    let decoy = Defect { line: 4, bad: "db.close()", title: "Closed twice", body: "Imagined.", ..BLOCKER };
    let (_, post) = pr.gated(answer(&[BLOCKER, CONVENTION, decoy]), |ids| {
        json!([
            {"id": ids[0], "keep": true, "severity": "nit", "reason": "A constant."},
            {"id": ids[1], "keep": true, "severity": "blocking", "reason": "Serious."},
            {"id": ids[2], "keep": false, "reason": "It is closed once."},
        ])
    });
    let shown = ["**Nit: SQL", "**Convention: Use", decoy.body].map(|text| pr.times(text));
    assert_eq!((post.output("verdict"), shown), ("approve", [1, 1, 0]));
}

#[test]
fn the_gate_keeps_what_it_leaves_out_and_is_not_asked_about_a_repeat() {
    let pr = fresh();
    pr.gated(answer(&[BLOCKER]), |_| json!([]));
    assert_eq!(pr.verdict(), BLOCKED);
    let still = Defect { bad: "rows = db.run('SELECT ' + column.strip())", ..BLOCKER };
    pr.push(Change::new().replace(FILE, BLOCKER.bad, still.bad));
    let (gate, post) = pr.gated(answer(&[still]), |_| unreachable!("nothing is left to judge"));
    assert_eq!((gate.output("should_review"), post.output("verdict")), ("false", "request_changes"));
    assert_eq!(pr.resolved(), [false]);
}

#[test]
fn a_gate_without_an_answer_posts_nothing_and_approves_nothing() {
    let pr = fresh();
    let job = pr.job();
    job.step("prepare", &[("mode", "verdict"), ("passes", "2")]).ok();
    job.answer("gate", answer(&[CONVENTION])).ok();
    let post = job.step("post", &[]);
    assert_eq!((post.output("result"), post.code, pr.reviews()), ("failed", 1, 0));
}

#[test]
fn a_waiver_does_not_cover_another_blocker_on_its_line() {
    let pr = after(&[BLOCKER]);
    pr.dismiss(MAINTAINER);
    assert_eq!(pr.next_verdict(), APPROVED);
    pr.push_elsewhere();
    let other =
        Defect { title: "The query has no owner filter", body: "A caller sees every tenant's rows.", ..BLOCKER };
    pr.report(&[other]);
    assert_eq!((pr.verdict(), pr.times(other.body)), (BLOCKED, 1));
}

#[test]
fn a_finding_that_turns_out_to_block_counts_if_only_the_author_resolved_it() {
    for (who, verdict) in [(AUTHOR, BLOCKED), (MAINTAINER, APPROVED)] {
        let pr = after(&[BLOCKER.rated("convention")]);
        pr.resolve(who, BLOCKER);
        pr.push_elsewhere();
        pr.report(&[BLOCKER]);
        assert_eq!((pr.verdict(), pr.next_verdict(), pr.resolved()), (verdict, verdict, vec![true]), "{who}");
    }
}

#[test]
fn a_check_that_fails_for_a_resolved_thread_says_why() {
    let pr = Sample::new(&[("fail_on", "blocking")]);
    pr.report(&[BLOCKER.rated("convention")]);
    pr.resolve(AUTHOR, BLOCKER);
    pr.push_elsewhere();
    assert_eq!((pr.run(answer(&[BLOCKER])).code, pr.reviews()), (1, 2));
    assert!(pr.last_review().body.contains(BLOCKER.title));
}
