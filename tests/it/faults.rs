//! Each fault ends in the right result, the right exit code and one notice at most.

use std::os::unix::fs::symlink;
use std::process::Stdio;
use std::sync::mpsc;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;

use crate::scene::{Hasty, answer, division, ends, finding, hides, shows, small_pr, with};
use crate::support::{ACTIONS_BOT, Access, Event, Fake, Fault, ReviewState, World};

const VERDICT: [(&str, &str); 1] = [("mode", "verdict")];

/// Asserts that our one notice, and nothing else, stands on the pull request.
#[track_caller]
fn only_a_notice(fake: &Fake, saying: &str) {
    let bodies = fake.world().our_bodies();
    assert_eq!(bodies.len(), 1, "{bodies:#?}");
    shows(&bodies[0], &["failed", saying]);
}

#[test]
fn an_unusable_answer_leaves_one_notice_until_a_review_succeeds() {
    let fake = small_pr();
    let gave_up = json!([{"type": "result", "subtype": "error_max_turns", "is_error": true}]).to_string();
    for bad in ["", "Looks good to me!", "{}", r#"{"findings": [{"title": "cut"#, r#"{"findings": null}"#, &gave_up] {
        ends(&fake.review(bad).post, "failed", 1);
        only_a_notice(&fake, "no usable answer");
    }
    ends(&fake.review(answer([])).post, "clean", 0);
    assert!(fake.world().our_comments().is_empty());
    assert_eq!(fake.world().times_visible("no issues"), 1);
}

#[test]
fn an_answer_from_before_the_model_step_is_none() {
    let fake = small_pr();
    let job = fake.job();
    let old = job.answer_file(answer([]));
    job.step("prepare", &[]).ok();
    ends(&job.step("post", &[("answer_file", &old)]), "failed", 1);
    only_a_notice(&fake, "before the model step");

    // The pull request's links must not borrow the age of a newer file.
    let new = std::path::PathBuf::from(job.answer_file(answer([])));
    symlink(&new, job.path("answer.json")).unwrap();
    symlink(new.parent().unwrap(), job.path("out")).unwrap();
    for path in ["answer.json".to_owned(), format!("out/{}", new.file_name().unwrap().display())] {
        ends(&job.step("post", &[("answer_file", &path)]), "failed", 1);
        only_a_notice(&fake, "link");
    }
}

#[test]
fn bad_inputs_stop_the_run_before_the_model_and_are_named() {
    let fake = small_pr();
    let bad = [
        ("mode", "judge"),
        ("passes", "3"),
        ("fail_on", "blocking, typos"),
        ("dry_run", "maybe"),
        ("force", "1"),
        ("debounce_seconds", "-1"),
        ("debounce_seconds", "3601"),
        ("pr_number", "#7"),
        ("pr_number", "3000000000"),
        ("github_token", ""),
        ("github_token", "two words"),
        ("config", "ignroe: []"),
        ("phase", "review"),
    ];
    for (name, value) in bad {
        let step = fake.job().step("prepare", &[(name, value)]);
        assert_eq!((step.code, step.output("should_review") == "true"), (1, false), "{name}: {}", step.log);
        shows(step.log.lines().find(|line| line.starts_with("::error")).unwrap(), &[name]);
    }
    let job = fake.job_for(Event::WorkflowDispatch);
    shows(&job.step("prepare", &[]).log, &["`pr_number`"]);
    job.step("prepare", &[("pr_number", " 7 "), ("mode", "Verdict"), ("passes", "")]).ok();
    let both = job.step("post", &[("answer", "{}"), ("answer_file", "x")]);
    ends(&both, "failed", 1);
    shows(&both.log, &["give one"]);
}

#[test]
fn a_refusal_names_what_to_change() {
    type Break = fn(&mut World);
    let cases: [(Break, &str); 5] = [
        (|world| world.permissions.pull_requests = Access::Read, "`pull-requests: write`"),
        (|world| world.permissions.pull_requests = Access::None, "`pull-requests: read`"),
        (|world| world.permissions.contents = Access::None, "`contents: read`"),
        (|world| world.inject(Fault::status(401)), "`github_token`"),
        (|world| world.inject(Fault::json(403, json!({"message": "An IP allow list is enabled"}))), "IP allow list"),
    ];
    for (spoil, advice) in cases {
        let fake = small_pr();
        spoil(&mut fake.world());
        let post = fake.review(division()).post;
        ends(&post, "failed", 1);
        shows(&post.log, &[advice]);
        assert!(fake.world().our_bodies().is_empty());
    }
}

#[test]
fn an_outage_posts_nothing_and_fails_only_a_run_that_is_relied_on() {
    let outages: [fn() -> Fault; 4] = [
        || Fault::html(503, "<h1>Unicorn</h1>"),
        || Fault::field("reviewThreads", "INTERNAL"),
        || Fault::status(500).on("GET", "/files"),
        || Fault::status(502).on("POST", "/reviews"),
    ];
    let hasty = Hasty::new();
    for outage in outages {
        for (inputs, code) in [(&[][..], 0), (&VERDICT, 1), (&[("fail_on", "unreviewed")], 1)] {
            let fake = small_pr();
            fake.world().inject(outage());
            ends(&hasty.review(&fake.job(), inputs, &division()).post, "failed", code);
            assert!(fake.world().our_bodies().is_empty());
        }
    }
}

#[test]
fn a_history_that_times_out_in_full_pages_is_read_in_small_ones() {
    let fake = small_pr();
    for n in 0..130 {
        fake.world().comment("someone", &format!("Remark {n}."));
    }
    fake.world().inject(Fault::status(502).when(|request| request.body["variables"]["size"] == 100));
    let prepare = Hasty::new().step(&fake.job(), "prepare", &[]);
    let remarks = prepare.output("prompt").lines().filter_map(|line| line.strip_prefix("> Remark "));
    assert_eq!(remarks.collect::<Vec<_>>(), (0..130).map(|n| format!("{n}.")).collect::<Vec<_>>());
}

#[test]
fn any_other_failed_read_is_a_warning_in_the_context() {
    let fake = small_pr();
    fake.world().inject(Fault::status(500).asking("statusCheckRollup"));
    let run = Hasty::new().review(&fake.job(), &[], &division());
    shows(run.prepare.output("prompt"), &["<pr_context>\n\n## Context warnings", "CI results could not be read"]);
    hides(run.prepare.output("prompt"), &["No check has reported"]);
    ends(&run.post, "findings", 0);
}

#[test]
fn a_moved_head_or_a_closed_pull_request_gets_nothing() {
    let moves: [fn(&mut World); 3] =
        [|world| drop(world.push([("b.py", "x\n")])), |world| world.pr.closed = true, |world| world.retarget("next")];
    for (change, answer) in moves.into_iter().flat_map(|change| [(change, division()), (change, json!("cancelled"))]) {
        let fake = small_pr();
        let job = fake.job();
        job.step("prepare", &VERDICT).ok();
        change(&mut fake.world());
        ends(&job.answer("post", answer), "superseded", 0);
        assert!(fake.world().traffic.writes().is_empty());
    }
}

#[test]
fn a_push_while_the_files_are_listed_is_noticed() {
    let fake = small_pr();
    let job = fake.job();
    fake.world().inject(Fault::hook(|world| drop(world.push([("a.py", "other\n")]))).on("GET", "/files").times(1));
    let run = job.review(division());
    assert_eq!(run.prepare.output("should_review"), "false");
    ends(&run.post, "superseded", 0);
}

#[test]
fn the_checkout_must_be_the_head_or_its_merge() {
    let fake = small_pr();
    let base = fake.world().base_tip();
    let merge = fake.world().merge_commit();
    let at = |head: &str| {
        let job = fake.job_for(Event::PullRequestTarget("opened"));
        job.write(".git/packed-refs", format!("# pack-refs\n{} refs/heads/topic\n", fake.world().pr.head));
        job.write(".git/HEAD", format!("{head}\n"));
        job
    };
    for good in [&merge, "ref: refs/heads/topic"] {
        assert_eq!(at(good).step("prepare", &[]).output("should_review"), "true");
    }
    for job in [at(&base), fake.job().without_checkout()] {
        ends(&job.review(answer([])).post, "failed", 1);
        only_a_notice(&fake, "`ref: ");
    }
}

#[test]
fn an_unread_file_or_an_ungrounded_blocker_makes_the_review_partial() {
    let unread = with(answer([]), json!({"unreviewed": ["a.py"]}));
    for answer in [unread, answer([finding("a.py", 2, "not_in(the_file)", "Crash")])] {
        let fake = small_pr();
        ends(&fake.job().review_with(&VERDICT, answer).post, "partial", 0);
        let world = fake.world();
        shows(&world.our_bodies().concat(), &["Partial review", "`a.py`"]);
        assert_eq!((world.verdict(), world.times_visible("no issues")), (None, 0));
    }
}

#[test]
fn a_ruleset_that_lets_anyone_push_earns_no_approval() {
    for (rule, verdict) in [("branch_name_pattern", None), ("pull_request", Some(ReviewState::Approved))] {
        let fake = small_pr();
        let branch = json!({"protected": true, "protection": {"enabled": false}});
        fake.world().retarget("release/1");
        fake.world().inject(Fault::json(200, json!([{"type": rule}])).on("GET", "/rules/branches/release/1"));
        fake.world().inject(Fault::json(200, branch).on("GET", "/branches/release/1"));
        ends(&fake.job().review_with(&VERDICT, answer([])).post, "clean", 0);
        assert_eq!(fake.world().verdict(), verdict);
    }
}

#[test]
fn a_refused_anchor_is_posted_as_a_note() {
    let fake = small_pr();
    let refusal =
        Fault::json(422, json!({"message": "Unprocessable Entity", "errors": ["Line could not be resolved"]}));
    fake.world().inject(refusal.when(|request| request.body["comments"][0].is_object()));
    ends(&fake.review(division()).post, "findings", 0);
    shows(&fake.world().our_reviews()[0].body, &["Additional notes", "Details of"]);
}

#[test]
fn our_leftover_draft_is_deleted_and_nobody_elses() {
    let fake = small_pr();
    fake.world().review(ACTIONS_BOT, ReviewState::Pending, "left over");
    fake.world().review("someone", ReviewState::Pending, "at work");
    ends(&fake.review(division()).post, "findings", 0);
    let drafts = fake.world().reviews.clone().into_iter().filter(|it| it.state == ReviewState::Pending);
    assert_eq!(drafts.map(|it| it.body).collect::<Vec<_>>(), ["at work"]);
}

#[test]
fn a_write_that_gets_an_error_is_sent_again_only_if_it_was_lost() {
    for (fault, sent) in [(Fault::status(502).after_write(), 1), (Fault::status(502).times(1), 2)] {
        let fake = small_pr();
        fake.world().inject(fault.on("POST", "/reviews"));
        ends(&Hasty::new().review(&fake.job(), &[], &division()).post, "findings", 0);
        let world = fake.world();
        assert_eq!((world.traffic.writes().len(), world.times_visible("Details of")), (sent, 1));
    }
}

#[test]
fn every_form_of_rate_limit_is_waited_out() {
    let said = |status, body| Fault::json(status, body).header("retry-after", 0).on("POST", "/reviews");
    let limits = [
        (Fault::status(429).header("retry-after", 0).on("GET", "/files"), "0.0"),
        (Fault::status(403).header("x-ratelimit-remaining", 0).header("x-ratelimit-reset", 1), "1.0s"),
        (Fault::rate_limited().header("retry-after", 0).asking("reviewThreads"), "0.0"),
        (said(403, json!({"message": "You have exceeded a secondary rate limit"})), "0.0"),
        (said(422, json!({"errors": [{"code": "abuse"}]})), "0.0"),
        (said(422, json!({"errors": ["was submitted too quickly"]})), "0.0"),
    ];
    for (limit, wait) in limits {
        let fake = small_pr();
        fake.world().inject(limit.times(1));
        let run = fake.review(division());
        ends(&run.post, "findings", 0);
        shows(&(run.prepare.log + &run.post.log), &["rate limit", &format!("trying again in {wait}")]);
        assert_eq!(fake.world().our_threads().len(), 1);
    }
}

#[test]
fn a_rate_limit_that_lasts_is_not_waited_for() {
    let fake = small_pr();
    let reset = jiff::Timestamp::now().as_second() + 3000;
    let spent = Fault::status(403).header("x-ratelimit-remaining", 0).header("x-ratelimit-reset", reset);
    fake.world().inject(spent.on("POST", "/reviews"));
    let post = fake.review(division()).post;
    ends(&post, "failed", 0);
    shows(&post.log, &["::warning", "rate limit"]);
    assert_eq!(fake.world().traffic.writes().len(), 1);
}

#[test]
fn state_counts_only_in_the_run_that_made_it() {
    let fake = small_pr();
    let earlier = fake.job();
    earlier.step("prepare", &VERDICT).ok();
    let job = fake.job();
    job.download_from(&earlier);
    ends(&job.answer("post", answer([])), "failed", 1);
    only_a_notice(&fake, "not from this run");

    // Even state and an answer of this very run are gone, if they came with the checkout.
    earlier.answer("collect", answer([])).ok();
    let job = earlier.next_job();
    job.step("prepare", &VERDICT).ok();
    ends(&job.step("post", &[]), "failed", 1);
    only_a_notice(&fake, "no usable answer");
}

#[test]
fn links_in_our_folder_are_never_followed() {
    let fake = small_pr();
    let links = [("", ""), ("/context", ""), ("/state.json", "/keep"), ("/findings.json", "/keep")];
    for (link, target) in links {
        let job = fake.job();
        job.write("victim/keep", "mine");
        let plant = || {
            let link = job.path(format!(".review-action{link}"));
            std::fs::create_dir_all(link.parent().unwrap()).unwrap();
            std::fs::remove_dir_all(&link).or_else(|_| std::fs::remove_file(&link)).ok();
            symlink(job.path(format!("victim{target}")), link).unwrap();
        };
        plant();
        job.step("prepare", &[("dry_run", "true")]).ok();
        // A model step may restore the pull request's files.
        plant();
        let usable = matches!(link, "/context" | "/findings.json");
        assert_eq!(job.answer("post", division()).output("result"), if usable { "findings" } else { "failed" });
        assert_eq!((job.read("victim/keep"), job.path("victim").read_dir().unwrap().count()), ("mine".into(), 1));
    }
}

#[test]
fn a_cancelled_step_stops_while_it_waits() {
    for (signal, code) in [(Signal::INT, 130), (Signal::TERM, 143)] {
        let (fake, (asked, is_waiting)) = (small_pr(), mpsc::channel());
        fake.world().inject(Fault::hook(move |_| _ = asked.send(())));
        fake.world().inject(Fault::stall(Duration::from_secs(600)));
        let job = fake.job();
        let mut child = job.command(&job.env("prepare", &[])).stdout(Stdio::null()).spawn().unwrap();
        is_waiting.recv().unwrap();
        kill_process(Pid::from_child(&child), signal).unwrap();
        // Death by the signal would give no code. Process 1 would not have died of it.
        assert_eq!(child.wait().unwrap().code(), Some(code));
    }
}

#[test]
fn unread_settings_stop_the_run_and_an_unread_rule_is_made_up_for() {
    let settings = "rules: [{id: money, file: docs/money.md}]\n";
    let base = [(".github/review.yml", settings), ("docs/money.md", "Use cents.\n")];
    for (unread, result) in [(base[0].0, "failed"), (base[1].0, "clean")] {
        let (fake, hasty) = (Fake::with_pr(base, [("a.py", "x = 1\n")]), Hasty::new());
        fake.world().inject(Fault::status(502).when(move |request| request.body.to_string().contains(unread)));
        let run = hasty.review(&fake.job(), &VERDICT, &json!({"findings": []}));
        assert_eq!((run.post.output("result"), fake.world().verdict()), (result, None));
        hides(run.prepare.output("prompt"), &["does not have"]);
        fake.world().heal();
        let run = hasty.review(&fake.job(), &VERDICT, &json!({"findings": []}));
        shows(run.prepare.output("prompt"), &["Use cents."]);
        assert_eq!(fake.world().verdict(), Some(ReviewState::Approved));
    }
}

#[test]
fn a_nul_byte_does_not_take_code_out_of_the_review() {
    for (path, result) in [("new.js", "partial"), ("Makefile", "partial"), ("table.dat", "clean")] {
        let fake = Fake::with_pr([("Makefile", "all:\n")], [(path, "# \0\nrun()\n"), ("a.py", "x = 1\n")]);
        ends(&fake.review(json!({"findings": []})).post, result, 0);
    }
}

#[test]
fn a_push_to_a_draft_waits_only_if_drafts_are_reviewed() {
    for (settings, waits) in [("drafts: true\n", true), ("", false)] {
        let fake = Fake::with_pr([(".github/review.yml", settings)], [("a.py", "x = 1\n")]);
        fake.world().pr.draft = true;
        fake.world().push([("a.py", "x = 2\n")]);
        fake.world().pr.updated_at += std::time::Duration::from_secs(3600);
        let prepare = fake.job().step("prepare", &[("debounce_seconds", "1")]);
        assert_eq!(prepare.log.contains("for another push"), waits, "{}", prepare.log);
    }
}
