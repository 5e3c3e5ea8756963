//! The fake's own tests. The other tests mean little unless it refuses what GitHub refuses.

use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use reqwest::{Client, Method, RequestBuilder};
use serde_json::{Value, json};

use crate::support::*;

/// Thirty lines, of which the pull request changes 5 and 25. So its hunks show 2 to 8 and 22 to 28.
fn two_hunks() -> Fake {
    let text: String = (1..=30).map(|n| format!("line {n}\n")).collect();
    Fake::with_pr(
        [("a.txt", text)],
        Change::new().replace("a.txt", "line 5", "five").replace("a.txt", "line 25", "late"),
    )
}

fn client() -> Client {
    #[allow(deprecated, reason = "reqwest wants a provider, though these tests use no TLS")]
    rustls::crypto::ring::default_provider().install_default().ok();
    Client::builder().no_proxy().tls_certs_only([]).build().expect("a client")
}

fn signed(method: Method, url: String) -> RequestBuilder {
    client().request(method, url).bearer_auth(TOKEN).header("user-agent", "tests")
}

fn rest(fake: &Fake, method: Method, route: &str) -> RequestBuilder {
    signed(method, format!("{}/api/v3/repos/{REPOSITORY}/{route}", fake.url()))
}

async fn send(request: RequestBuilder) -> (u16, Value) {
    let response = request.send().await.expect("a reply");
    (response.status().as_u16(), response.json().await.unwrap_or_default())
}

async fn post_review(fake: &Fake, review: Value) -> (u16, Value) {
    send(rest(fake, Method::POST, "pulls/7/reviews").json(&review)).await
}

async fn graphql(fake: &Fake, query: &str) -> Value {
    send(signed(Method::POST, format!("{}/graphql", fake.url())).json(&json!({ "query": query }))).await.1
}

fn about_pr(fields: &str) -> String {
    format!(r#"{{ repository(owner: "acme", name: "widgets") {{ pullRequest(number: 7) {{ {fields} }} }} }}"#)
}

async fn pr(fake: &Fake, fields: &str) -> Value {
    let reply = graphql(fake, &about_pr(fields)).await;
    assert_eq!(reply["errors"], Value::Null);
    reply["data"]["repository"]["pullRequest"].clone()
}

#[track_caller]
fn assert_refused((status, body): (u16, Value), reason: &str) {
    assert!(status == 422 && body.to_string().contains(reason), "expected {reason:?}, got {status} {body}");
}

#[tokio::test]
async fn refuses_strangers_missing_permissions_and_unknown_routes() {
    let fake = two_hunks();
    let url = format!("{}/repos/{REPOSITORY}/pulls/7/files", fake.url());
    assert_eq!(send(client().get(&url).bearer_auth(TOKEN)).await.0, 403);
    assert_eq!(send(client().get(&url).bearer_auth("wrong").header("user-agent", "tests")).await.0, 401);
    fake.world().permissions.pull_requests = Access::Read;
    assert_eq!(send(signed(Method::GET, url)).await.0, 200);
    assert_eq!(post_review(&fake, json!({ "event": "APPROVE" })).await.0, 403);
    assert_eq!(send(rest(&fake, Method::GET, "releases")).await.0, 404);
    assert_eq!(fake.world().traffic.unmodelled().len(), 1);
}

#[tokio::test]
async fn one_bad_comment_refuses_the_whole_review() {
    let fake = two_hunks();
    let good = json!({ "path": "a.txt", "line": 8, "start_line": 2, "body": "Fine" });
    for (key, value, reason) in [
        ("line", json!(9), "Line could not be resolved"),
        ("line", json!(22), "same hunk"),
        ("path", json!("b.txt"), "Path could not be resolved"),
        ("subject_type", json!("file"), "Field is not defined"),
        ("body", json!("x".repeat(65_537)), "too long"),
    ] {
        let mut bad = good.clone();
        bad[key] = value;
        assert_refused(post_review(&fake, json!({ "event": "COMMENT", "comments": [good, bad] })).await, reason);
    }
    assert_eq!(fake.world().our_bodies(), [""; 0]);
    assert_eq!(post_review(&fake, json!({ "event": "COMMENT", "comments": [good] })).await.0, 200);
    assert_eq!(fake.world().our_thread("Fine").anchor.line, 8);
}

#[tokio::test]
async fn reviews_keep_to_their_states() {
    let fake = two_hunks();
    let block = json!({ "event": "REQUEST_CHANGES", "body": "No" });
    let old_head = fake.world().pr.head.clone();
    fake.world().rebase();
    fake.world().actions_may_approve = false;
    assert_refused(post_review(&fake, json!({ "commit_id": old_head })).await, "not part of the pull request");
    assert_refused(post_review(&fake, json!({ "event": "COMMENT" })).await, "blank");
    assert_refused(post_review(&fake, json!({ "event": "APPROVE" })).await, "not permitted to approve");

    let pending = post_review(&fake, json!({ "body": "Draft" })).await.1["id"].clone();
    assert_refused(post_review(&fake, block.clone()).await, "one pending review");
    assert_eq!(send(rest(&fake, Method::DELETE, &format!("pulls/7/reviews/{pending}"))).await.0, 200);

    let route = format!("pulls/7/reviews/{}/dismissals", post_review(&fake, block.clone()).await.1["id"]);
    assert_eq!(fake.world().verdict(), Some(ReviewState::ChangesRequested));
    let dismiss = || send(rest(&fake, Method::PUT, &route).json(&json!({ "message": "Fixed" })));
    assert_eq!(dismiss().await.0, 200);
    assert_refused(dismiss().await, "Can not dismiss a dismissed");
    assert_eq!(fake.world().verdict(), None);

    fake.world().pr.author = ACTIONS_BOT.into();
    assert_refused(post_review(&fake, block).await, "your own pull request");
}

#[tokio::test]
async fn a_thread_follows_its_line_until_it_changes() {
    let fake = two_hunks();
    fake.world().comment_on("other[bot]", "a.txt", 25, "Why?");
    fake.world().advance_base(Change::new().replace("a.txt", "line 15\n", "line 15\nmore\n"));
    fake.world().rebase();
    let fields =
        "reviewThreads(last: 1) { nodes { line comments(first: 1) { nodes { author { __typename login } } } } }";
    let thread = pr(&fake, fields).await["reviewThreads"]["nodes"][0].clone();
    assert_eq!(thread["line"], 26);
    assert_eq!(thread["comments"]["nodes"][0]["author"], json!({ "__typename": "Bot", "login": "other" }));
    fake.world().push(Change::new().replace("a.txt", "late", "later"));
    assert_eq!(pr(&fake, fields).await["reviewThreads"]["nodes"][0]["line"], Value::Null);
}

#[tokio::test]
async fn resolving_needs_contents_write_and_fails_alone() {
    let fake = two_hunks();
    let id = fake.world().comment_on(ACTIONS_BOT, "a.txt", 5, "Open");
    let both = format!(
        r#"mutation {{
            a: resolveReviewThread(input: {{ threadId: "PRRT_{id}" }}) {{ thread {{ resolvedBy {{ login }} }} }}
            b: updatePullRequestReviewComment(input: {{ pullRequestReviewCommentId: "PRRC_{id}", body: "Fixed" }}) {{
                clientMutationId
            }}
        }}"#
    );
    let reply = graphql(&fake, &both).await;
    assert_eq!((&reply["errors"][0]["type"], &reply["errors"][0]["path"]), (&json!("FORBIDDEN"), &json!(["a"])));
    assert_eq!(fake.world().our_thread("Fixed").resolved_by, None);
    fake.world().permissions.contents = Access::Write;
    assert_eq!(graphql(&fake, &both).await["data"]["a"]["thread"]["resolvedBy"]["login"], ACTIONS_BOT);
    assert_eq!(fake.world().traffic.writes().len(), 2);
}

#[tokio::test]
async fn invalid_documents_get_no_data() {
    let fake = two_hunks();
    for (query, reason) in [
        (about_pr("reviews(first: 1) { nodes { colour } }"), "doesn't exist"),
        (about_pr("author { databaseId }"), "doesn't exist on type 'Actor'"),
        (about_pr("reviews(first: 101) { nodes { id } }"), "exceeds"),
        (about_pr("reviews { nodes { id } }"), "`first` or `last`"),
        ("query($n: Int) { viewer { login } }".into(), "not used"),
        ("{ viewer { login } } fragment F on User { login }".into(), "not used"),
    ] {
        let reply = graphql(&fake, &query).await;
        assert!(reply.get("data").is_none() && reply["errors"].to_string().contains(reason), "{query}: {reply}");
    }
}

#[tokio::test]
async fn long_lists_are_paged_and_capped() {
    let fake = Fake::with_pr(Change::new(), (0..3100).map(|n| (format!("f{n:04}"), "x\n")).collect::<Change>());
    let page = rest(&fake, Method::GET, "pulls/7/files?per_page=500&page=29").send().await.unwrap();
    let links = page.headers()["link"].to_str().unwrap();
    let next = links.split(", ").find_map(|link| link.strip_suffix(r#">; rel="next""#)).unwrap();
    let last = signed(Method::GET, next[1..].into()).send().await.unwrap();
    assert!(!last.headers()["link"].to_str().unwrap().contains("next"));
    assert_eq!(last.json::<Value>().await.unwrap()[99]["filename"], "f2999");

    fake.world().pr.labels = ["a", "b", "c"].map(String::from).into();
    let end = pr(&fake, "changedFiles labels(last: 2) { pageInfo { startCursor } }").await;
    assert_eq!(end["changedFiles"], 3100);
    let before =
        format!("labels(last: 2, before: {}) {{ nodes {{ name }} }}", end["labels"]["pageInfo"]["startCursor"]);
    assert_eq!(pr(&fake, &before).await["labels"]["nodes"], json!([{ "name": "a" }]));
}

#[tokio::test]
async fn files_have_githubs_shapes() {
    let base = [("old", "one\ntwo\nthree\n"), ("gone", "bye\n")];
    let fake =
        Fake::with_pr(base, Change::from([("new", "one\ntwo\nthree\n4"), ("bin", "\0")]).remove("old").remove("gone"));
    let files = send(rest(&fake, Method::GET, "pulls/7/files")).await.1;
    assert_eq!(files[0].get("patch"), None);
    assert_eq!(files[1]["patch"], "@@ -1 +0,0 @@\n-bye");
    assert!(files[1]["contents_url"].as_str().unwrap().ends_with(&fake.world().pr.base));
    assert_eq!(files[2]["previous_filename"], "old");
    assert_eq!(files[2]["patch"], "@@ -1,3 +1,4 @@\n one\n two\n three\n+4\n\\ No newline at end of file");
}

#[tokio::test]
async fn a_force_push_diverges_and_dismisses_stale_approvals() {
    let fake = two_hunks();
    let old = fake.world().pr.head.clone();
    fake.world().dismiss_stale_approvals = true;
    fake.world().review(ACTIONS_BOT, ReviewState::Approved, "");
    let new = fake.world().amend([("dir/b c.txt", "b\n")]);
    let get = |route: &str| send(rest(&fake, Method::GET, route).header("accept", "application/vnd.github.raw"));
    assert_eq!(get(&format!("compare/{old}...{new}")).await.1["status"], "diverged");
    assert_eq!(get("issues/7/events").await.1[0]["dismissed_review"]["dismissal_commit_id"], new);
    assert_eq!(get(&format!("git/trees/{new}?recursive=1")).await.1["tree"][2]["path"], "dir/b c.txt");
    assert_eq!(get(&format!("contents/dir%2Fb%20c.txt?ref={new}")).await.0, 200);
    fake.world().repo.forget(&old);
    assert_eq!(get(&format!("compare/{old}...{new}")).await.0, 404);
}

#[tokio::test]
async fn blobs_are_cut_and_checks_need_their_permissions() {
    let fake = Fake::with_pr([("big", "x".repeat(512_001))], [("a", "a\n")]);
    let query = r#"{ repository(owner: "acme", name: "widgets") {
        object(expression: "refs/heads/main:big") { ... on Blob { text isTruncated } }
    } }"#;
    let blob = &graphql(&fake, query).await["data"]["repository"]["object"];
    assert_eq!((blob["text"].as_str().map(str::len), &blob["isTruncated"]), (Some(512_000), &json!(true)));

    fake.world().check("test").conclude("failure");
    fake.world().status("lint", "pending", "");
    let fields = "statusCheckRollup { contexts(first: 9) { nodes {
        ... on CheckRun { conclusion name @skip(if: true) } ... on StatusContext { state }
    } } }";
    let nodes = &pr(&fake, fields).await["statusCheckRollup"]["contexts"]["nodes"];
    assert_eq!(*nodes, json!([{ "conclusion": "FAILURE" }, { "state": "PENDING" }]));
    fake.world().permissions.statuses = Access::None;
    assert_eq!(graphql(&fake, &about_pr(fields)).await["errors"][0]["type"], "FORBIDDEN");
}

#[tokio::test]
async fn logs_come_from_a_host_that_refuses_the_token() {
    let fake = two_hunks();
    let id = fake.world().check("test").log(Log::raw("boom").padded(200_000)).id;
    let route = format!("actions/jobs/{id}/logs");
    assert_eq!(send(rest(&fake, Method::GET, &route)).await.0, 404);
    fake.world().check("test").conclude("failure");
    let response = rest(&fake, Method::GET, &route).send().await.unwrap();
    let (url, text) = (response.url().to_string(), response.text().await.unwrap());
    assert!(text.len() > 200_000 && text.ends_with("\nboom"));
    let part = client().get(&url).header("range", "bytes=1001-").send().await.unwrap();
    assert_eq!(part.text().await.unwrap(), text[1001..]);
    assert!(!fake.world().traffic.token_leaked());
    assert_eq!(send(signed(Method::GET, url)).await.0, 403);
    assert!(fake.world().traffic.token_leaked());
}

#[tokio::test]
async fn faults_strike_where_they_are_aimed() {
    let fake = two_hunks();
    let comment = || rest(&fake, Method::POST, "issues/7/comments").json(&json!({ "body": "Hi <!-- Hi -->" }));
    fake.world().inject(Fault::status(500).on("POST", "/comments").times(1));
    fake.world().inject(Fault::status(502).after_write().skip(1).times(1));
    fake.world().inject(Fault::cut_short().skip(2).times(1));
    fake.world().inject(Fault::stall(Duration::from_secs(3600)).skip(3).times(1));
    assert_eq!(send(comment()).await.0, 500);
    assert_eq!(send(comment()).await.0, 502);
    assert!(comment().send().await.unwrap().bytes().await.is_err());
    assert!(comment().timeout(Duration::from_millis(50)).send().await.unwrap_err().is_timeout());
    assert_eq!(fake.world().times_visible("Hi"), 2);

    fake.world().heal();
    fake.world().inject(Fault::field("title", "INTERNAL"));
    fake.world().inject(Fault::hook(|world| world.pr.closed = true));
    let reply = graphql(&fake, &about_pr("title state")).await;
    assert_eq!(reply["data"]["repository"]["pullRequest"], json!({ "title": null, "state": "CLOSED" }));
    assert_eq!(reply["errors"][0]["path"], json!(["repository", "pullRequest", "title"]));
}

#[test]
fn a_later_job_gets_the_run_and_the_artifact_alone() {
    let fake = two_hunks();
    let first = fake.job().checkout();
    first.write(".review-action/context/.note", "kept");
    let second = first.next_job();
    assert_eq!(second.read(".review-action/context/.note"), "kept");
    assert!(first.path("a.txt").exists() && !second.path("a.txt").exists());
    assert_eq!(second.env("post", &[])["GITHUB_RUN_ID"], first.vars["GITHUB_RUN_ID"]);
    assert_ne!(fake.job().vars["GITHUB_RUN_ID"], first.vars["GITHUB_RUN_ID"]);
}

#[test]
fn outputs_are_parsed_by_the_runners_rules() {
    let outputs = parse_outputs("a=1<<2\n\nb<<END=\nx=1\nEND=\r\n\nEND=\n").unwrap();
    assert_eq!(json!(outputs), json!({ "a": "1<<2", "b": "x=1\nEND=\r\n" }));
    assert!(parse_outputs("b<<END\nx\n").is_err() && parse_outputs("stray\n").is_err());
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_patch_turns_the_old_file_into_the_new(old in "([ab]\r?\n){0,40}", at in 0..40usize, more in "([abc]\n){1,9}") {
        let old: Vec<_> = old.split_inclusive('\n').collect();
        let new = [&more, &old[at.min(old.len())..].concat(), &more].map(String::as_str).concat();
        let mut world = World::default();
        world.open([("f", old.concat())], [("f", &new)]);
        let (mut rebuilt, mut next) = (String::new(), 0);
        for line in world.diff().iter().flat_map(|file| file.patch.split('\n')) {
            let (sign, text) = line.split_at(1);
            if sign == "@" {
                let start = text[3..].split([',', ' ']).next().unwrap().parse::<usize>().unwrap().saturating_sub(1);
                rebuilt += &old[next..start].concat();
                next = start;
            } else if sign != "+" {
                prop_assert_eq!(old[next].strip_suffix('\n'), Some(text));
                next += 1;
            }
            if sign == "+" || sign == " " {
                rebuilt += &format!("{text}\n");
            }
        }
        prop_assert_eq!(rebuilt + &old[next..].concat(), new);
    }
}
