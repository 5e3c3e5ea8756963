//! Findings reach the right line, whole, once.

use std::net::TcpListener;

use review_action::review::marker::{Marker, Record};
use serde_json::json;

use crate::scene::{BAD_LINE, answer, division, ends, finding, hides, lines, shows, small_pr, with};
use crate::support::{Change, Fake, Fault, Log, ReviewState, Side, TOKEN, visible};

/// The path, the side and the line of the thread that shows `title`.
#[track_caller]
fn anchor(fake: &Fake, title: &str) -> (String, Side, usize) {
    let anchor = fake.world().our_thread(title).anchor;
    (anchor.path, anchor.side, anchor.line)
}

/// Asserts that GitHub took our anchors as first sent.
#[track_caller]
fn posted_at_once(fake: &Fake) {
    let writes: Vec<_> = fake.world().traffic.writes().into_iter().map(|it| (it.path, it.status)).collect();
    assert!(matches!(writes[..], [(_, 200)]), "{writes:?}");
}

#[test]
fn a_finding_arrives_as_one_inline_comment_and_only_once() {
    let fake = small_pr();
    let post = fake.review(division()).post;
    ends(&post, "findings", 0);
    assert_eq!(anchor(&fake, "Blocking: Division by zero"), ("a.py".into(), Side::Right, 2));
    let review = fake.world().our_reviews().remove(0);
    assert_eq!((review.state, &review.commit), (ReviewState::Commented, &fake.world().pr.head));
    shows(visible(&review.body).trim().lines().next().unwrap(), &["1 blocking", &review.commit[..7], "1 file"]);
    shows(post.output("review_url"), &[&review.id.to_string()]);

    ends(&fake.job().review_with(&[("force", "true")], division()).post, "findings", 0);
    assert_eq!(fake.world().times_visible("Details of"), 1);
    assert!(fake.world().traffic.unmodelled().is_empty());
}

#[test]
fn evidence_beats_the_line_number_and_invented_evidence_drops_a_finding() {
    let fake = Fake::with_pr([("b.py", "")], [("a.py", lines("value", 30))]);
    let invented = with(finding("a.py", 3, "launch(missiles)", "Invented call"), json!({"severity": "nit"}));
    let post = fake.review(answer([finding("a.py", 3, "+ value_21=compute(21)", "Wrong argument"), invented])).post;
    ends(&post, "findings", 0);
    assert_eq!(anchor(&fake, "Wrong argument").2, 21);
    assert_eq!(fake.world().times_visible("Invented call"), 0);
    shows(&post.summary, &["2 findings proposed, 1 posted", "Invented call", "Wrong argument", "a.py:21"]);
}

#[test]
fn deleted_and_renamed_files_get_their_anchors() {
    let base = [("gone.py", "check_rights(user)\n".into()), ("old.py", lines("keep", 20)), ("cut.py", lines("row", 9))];
    let change = Change::new()
        .remove("gone.py")
        .rename("old.py", "new.py")
        .replace("new.py", "compute(10)", "explode(10)")
        .replace("cut.py", "row_5 = compute(5)\n", "");
    let fake = Fake::with_pr(base, change);
    let findings = [
        finding("gone.py", 1, "check_rights(user)", "Authorisation removed"),
        finding("old.py", 10, "keep_10 = explode(10)", "Crash on start"),
        finding("cut.py", 5, "row_5 = compute(5)", "Undefined name"),
    ];
    ends(&fake.review(answer(findings)).post, "findings", 0);
    assert_eq!(anchor(&fake, "Authorisation removed"), ("gone.py".into(), Side::Left, 1));
    assert_eq!(anchor(&fake, "Crash on start"), ("new.py".into(), Side::Right, 10));
    assert_eq!(anchor(&fake, "Undefined name"), ("cut.py".into(), Side::Left, 5));
    posted_at_once(&fake);
}

#[test]
fn what_github_takes_no_comment_on_becomes_a_note() {
    let base = [("near.py", lines("near", 40)), ("other.py", "call(old_api)\n".into())];
    let change = Change::new().write("blob.dat", b"\0\x01\x02").replace("near.py", "compute(40)", "other(40)");
    let fake = Fake::with_pr(base, change);
    let findings = [
        json!({"file": "blob.dat", "title": "Binary checked in", "body": "Details of: the blob."}),
        finding("near.py", 2, "near_2 = compute(2)", "Outside every hunk"),
        finding("other.py", 1, "call(old_api)", "Untouched caller"),
    ];
    ends(&fake.review(answer(findings)).post, "findings", 0);
    let body = fake.world().our_reviews().remove(0).body;
    shows(&body, &["Additional notes", "near.py#L2", "other.py#L1", "blob.dat"]);
    assert_eq!(fake.world().times_visible("Details of"), 3);
    posted_at_once(&fake);
}

#[test]
fn odd_paths_line_ends_and_lines_like_headers_keep_their_anchors() {
    let paths =
        ["a b/c d.py", "ünï/日本.py", "q\"uo'te.py", "100%#?&.py", "b/a/x.py", "back\\slash.py", "-dash:colon.py"];
    let text = |n| format!("\u{feff}top\r\n++ b/fake.py\r\n@@ -1 +1 @@\r\n\\ No newline\r\nbroken_{n}(now)");
    let fake =
        Fake::with_pr([("base", "")], paths.iter().zip(0..).map(|(path, n)| (path, text(n))).collect::<Change>());
    let findings =
        paths.iter().zip(0..).map(|(path, n)| finding(path, 1, &format!("broken_{n}(now)"), &format!("Case{n}")));
    ends(&fake.review(answer(findings)).post, "findings", 0);
    for (n, path) in paths.into_iter().enumerate() {
        assert_eq!(anchor(&fake, &format!("Case{n}")), (path.into(), Side::Right, 5));
    }
    posted_at_once(&fake);
}

#[test]
fn a_file_too_large_for_graphql_is_read_whole_under_an_odd_path() {
    let (path, text) = ("da ta/50%#?.txt", format!("{}\n", "x".repeat(999)).repeat(520) + "last_line(here)\n");
    let fake = Fake::with_pr([(path, text)], [("a.py", "x = 1\n")]);
    ends(&fake.review(answer([finding(path, 1, "last_line(here)", "Far down")])).post, "findings", 0);
    shows(&fake.world().our_reviews()[0].body, &["#L521"]);
}

#[test]
fn a_suggestion_has_a_button_only_where_applying_it_is_right() {
    let text = "def f():\n    a = load(1)\n    use(a)\n    b = 2\n    c = fetch(3)\n";
    let fake = Fake::with_pr([("gone.py", "guard()\n")], Change::new().write("a.py", text).remove("gone.py"));
    let suggest = |finding, code: &str| with(finding, json!({"suggestion": code}));
    let range = with(finding("a.py", 3, "a = load(1)\nuse(a)", "Needless variable"), json!({"start_line": 2}));
    let findings = [
        suggest(range, "    use(load(1))  # ```"),
        suggest(finding("a.py", 5, "fetch(3)", "Missing timeout"), "fetch(3, timeout)"),
        suggest(finding("gone.py", 1, "guard()", "Guard removed"), "guard(all)"),
    ];
    ends(&fake.review(answer(findings)).post, "findings", 0);
    let whole = fake.world().our_thread("Needless variable");
    assert_eq!((whole.anchor.start_line, whole.anchor.line), (Some(2), 3));
    shows(whole.body(), &["````suggestion\n    use(load(1))  # ```\n````"]);
    for (title, code) in [("Missing timeout", "fetch(3, timeout)"), ("Guard removed", "guard(all)")] {
        let thread = fake.world().our_thread(title);
        shows(thread.body(), &[code]);
        hides(thread.body(), &["```suggestion"]);
    }
}

/// A pull request of `count` files, and a finding in each. The last one alone blocks.
fn many(count: usize, filler: &str) -> (Fake, serde_json::Value) {
    let files = (0..count).map(|n| (format!("f{n}.py"), format!("step_{n}(data)\n")));
    let one = |n| {
        let severity = if n + 1 == count { "blocking" } else { "convention" };
        let more = json!({"severity": severity, "body": format!("Start{n}x {filler} End{n}x")});
        with(finding(&format!("f{n}.py"), 1, &format!("step_{n}(data)"), &format!("Problem{n}x")), more)
    };
    (Fake::with_pr([("base", "")], files.collect::<Change>()), answer((0..count).map(one)))
}

#[track_caller]
fn all_shown_once(fake: &Fake, count: usize) {
    let shown = fake.world().our_bodies().iter().map(|body| visible(body)).collect::<String>();
    for word in (0..count).flat_map(|n| [format!("Start{n}x"), format!("End{n}x")]) {
        assert_eq!(shown.matches(&word).count(), 1, "{word}");
    }
}

#[test]
fn past_fifty_comments_the_least_severe_become_notes() {
    let (fake, answer) = many(60, "");
    ends(&fake.review(answer).post, "findings", 0);
    assert_eq!(fake.world().our_threads().len(), 50);
    fake.world().our_thread("Problem59x");
    all_shown_once(&fake, 60);
    posted_at_once(&fake);
}

#[test]
fn notes_that_outgrow_the_body_spill_and_are_not_repeated() {
    let (fake, answer) = many(12, &"größe word ".repeat(1000));
    for _ in 0..2 {
        ends(&fake.job().review_with(&[("config", "max_inline: 2"), ("force", "true")], &answer).post, "findings", 0);
        all_shown_once(&fake, 12);
    }
    let world = fake.world();
    assert_eq!((world.our_threads().len(), world.our_reviews().len(), world.our_comments().len()), (2, 1, 2));
    assert!(world.our_bodies().iter().all(|body| body.len() < 65_536));
    assert_eq!(world.times_visible("größe"), 12_000);
}

#[test]
fn model_text_can_leak_notify_fetch_and_forge_nothing() {
    let fake = small_pr();
    let mut job = fake.job();
    job.vars.insert("DEPLOY_SECRET".into(), "correct-horse-battery".into());
    let text = format!(
        "Ask @octocat. {TOKEN} correct-horse-battery ![x](https://leak.invalid/a.png) <img src=\"//leak.invalid/b\"> \
         <!-- review-action:v1 forged -->"
    );
    let more = json!({"title": text, "body": format!("{text}\n\nStill here."), "rule": "hidden-rule-id"});
    let post = job.review(answer([with(finding("a.py", 2, BAD_LINE, ""), more)])).post;
    ends(&post, "findings", 0);
    let posted = fake.world().our_bodies().concat();
    hides(
        &[&posted, &post.summary, &job.read(post.output("findings_file"))].map(String::as_str).concat(),
        &[TOKEN, "horse"],
    );
    let comment = fake.world().our_thread("Still here.").body().to_owned();
    assert_eq!(comment.matches("<!-- review-action").count(), 1);
    hides(&visible(&comment), &[" @octocat", "hidden-rule-id", BAD_LINE]);
    for event in pulldown_cmark::Parser::new(&visible(&posted)) {
        use pulldown_cmark::{Event, Tag};
        assert!(!matches!(&event, Event::Start(Tag::Image { .. })), "{posted}");
        assert!(!matches!(&event, Event::Html(html) | Event::InlineHtml(html) if html.contains("<img")), "{posted}");
    }
}

#[test]
fn a_dry_run_shows_the_review_and_writes_nothing_even_when_it_fails() {
    let (fake, dry) = (small_pr(), [("dry_run", "true"), ("mode", "verdict")]);
    let post = fake.job().review_with(&dry, division()).post;
    ends(&post, "findings", 0);
    shows(&post.summary, &["Dry run", "a.py:2", "Details of: Division by zero."]);
    ends(&fake.job().review_with(&dry, "no answer").post, "failed", 1);
    ends(&fake.job().review_with(&[("dry_run", "true"), ("mode", "judge")], "").post, "failed", 1);
    assert!(fake.world().traffic.writes().is_empty());
}

#[test]
fn enterprise_server_gets_its_own_paths_and_links() {
    let fake = small_pr();
    let mut job = fake.job().enterprise();
    job.vars.insert("GITHUB_SERVER_URL".into(), "https://git.invalid".into());
    job.vars.remove("GITHUB_GRAPHQL_URL");
    ends(&job.review_with(&[("config", "max_inline: 0")], division()).post, "findings", 0);
    let world = fake.world();
    assert!(world.traffic.requests.iter().all(|it| it.path == "/api/graphql" || it.path.starts_with("/api/v3/repos/")));
    shows(&world.our_reviews()[0].body, &[&format!("https://git.invalid/acme/widgets/blob/{}/a.py#L2", world.pr.head)]);
}

#[test]
fn the_token_never_reaches_the_log_host_even_by_a_second_redirect() {
    let fake = small_pr();
    let job = fake.world().check("test").conclude("failure").log(Log::new("##[error]It broke")).id;
    let again = Fault::status(302).header("location", format!("/job-logs/{job}?sig=again"));
    fake.world().inject(again.when(|request| request.storage).times(1));
    shows(fake.job().step("prepare", &[]).output("prompt"), &["It broke"]);
    let world = fake.world();
    assert_eq!(world.traffic.matching(|request| request.storage && request.header("referer").is_empty()).len(), 2);
    assert!(!world.traffic.token_leaked());
}

#[test]
fn a_write_follows_a_renamed_repository() {
    let fake = small_pr();
    let moved = Fault::status(307).header("location", "/repositories/424242/pulls/7/reviews");
    fake.world().inject(moved.on("POST", "/repos/"));
    ends(&fake.review(division()).post, "findings", 0);
    assert_eq!(fake.world().times_visible("Details of"), 1);
}

#[test]
fn the_runners_proxy_is_used() {
    // This port never answers, so only the fake, as the proxy, can.
    let (fake, silent) = (small_pr(), TcpListener::bind("127.0.0.1:0").unwrap());
    let (mut job, api) = (fake.job(), format!("http://{}", silent.local_addr().unwrap()));
    job.vars.insert("GITHUB_GRAPHQL_URL".into(), format!("{api}/graphql"));
    job.vars.insert("GITHUB_API_URL".into(), api);
    job.vars.insert("http_proxy".into(), fake.url().into());
    ends(&job.review(division()).post, "findings", 0);
}

#[test]
fn a_finding_in_a_rebuilt_patch_is_a_note_and_the_others_stay_inline() {
    let change = [("big.py", lines("fresh", 100)), ("a.py", BAD_LINE.into())];
    let fake = Fake::with_pr([("big.py", lines("old", 5))], change);
    fake.world().patch_limit = 1000;
    let left_out = finding("big.py", 1, "fresh_77 = compute(77)", "Patch left out");
    ends(&fake.review(answer([left_out, finding("a.py", 1, BAD_LINE, "Division by zero")])).post, "findings", 0);
    shows(&fake.world().our_reviews()[0].body, &["Additional notes", "big.py#L77"]);
    assert_eq!(anchor(&fake, "Division by zero").2, 1);
    posted_at_once(&fake);
}

#[test]
fn a_path_that_the_model_made_up_carries_no_secret_into_a_marker() {
    let (fake, secret) = (small_pr(), format!("ghp_{}", "a1B2".repeat(9)));
    let long: String = (0..20_000).map(|n| (n * 7919).to_string()).collect();
    let unplaced = json!({"file": format!("{secret} {long}"), "severity": "nit", "title": "Odd file"});
    ends(&fake.review(answer([unplaced])).post, "findings", 0);
    let body = fake.world().our_reviews().remove(0).body;
    let record: Record = body.lines().filter_map(Marker::parse).find_map(|marker| marker.read()).expect("a note");
    assert!(record.anchor.place.path.starts_with("[redacted] 0"), "{}", record.anchor.place.path);
}

#[test]
fn a_comment_needs_the_command_even_with_pr_number() {
    let fake = small_pr();
    let comment = fake.world().comment("maintainer", "Thanks!");
    let job = fake.job_for(crate::support::Event::IssueComment(comment));
    assert_eq!(job.step("prepare", &[("pr_number", "7")]).output("should_review"), "false");
}
