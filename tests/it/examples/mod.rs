//! The example workflows, read from their YAML and run step by step against the fake GitHub.
//!
//! This action's steps run the real binary. The runner and the other actions are stand-ins, written from their
//! documentation and source. Concurrency groups, time-outs and cancelling are not modelled.

#![allow(clippy::unwrap_used, reason = "a helper's panic fails its test")]

mod actions;
mod expression;
mod model;
mod runner;
mod shards;

use serde_json::Value;

use self::model::Model;
use self::runner::Run;
use crate::manifest::{files, read, yaml};
use crate::support::{Change, Event, Fake, ReviewState};

const DEFECT: &str = "    return total / 0  # defect: Division by zero";
const MAINTAINER: &str = "maintainer";

/// A pull request with one defect, and far from it one doubt.
fn pull_request() -> Fake {
    let (mean, name) = (format!("def mean(total):\n{DEFECT}\n"), "tmp = load()  # doubt: Vague name\n");
    Fake::with_pr(
        [("mean.py", "def mean(total):\n    return total\n")],
        [("mean.py", mean.as_str()), ("name.py", name)],
    )
}

fn example(name: &str) -> Value {
    yaml(&format!("examples/workflows/{name}"))
}

fn examples() -> Vec<String> {
    files("examples/workflows").iter().map(|path| path.rsplit('/').next().unwrap().to_owned()).collect()
}

/// Runs an example on the event that it is meant for.
fn run<'a>(fake: &'a Fake, name: &str, model: &Model) -> Run<'a> {
    let workflow = example(name);
    let event = match workflow["on"].get("issue_comment") {
        Some(_) => Event::IssueComment(fake.world().comment(MAINTAINER, "/review")),
        None => Event::PullRequest(if fake.world().pr.before.is_some() { "synchronize" } else { "opened" }),
    };
    Run::start(fake, &workflow, event, model).expect("the example listens for the event")
}

/// The last three cells of an example's row in `examples/README.md`.
fn promises(name: &str) -> [String; 3] {
    let page = read("examples/README.md");
    let row = page.lines().find(|line| line.starts_with(&format!("| [{name}]"))).expect("the README lists it");
    let cells: Vec<_> = row.split('|').map(str::trim).collect();
    [3, 4, 5].map(|at| cells[at].to_owned())
}

#[test]
fn every_example_posts_a_finding_and_sees_it_fixed_as_the_readme_says() {
    for name in examples() {
        let (fake, model) = (pull_request(), Model::default());
        let first = run(&fake, &name, &model);
        first.ends("findings", name != "required.yml");
        assert!(!first.log.contains("::warning"), "{}", first.log);
        assert_eq!(fake.world().our_reviews().len(), 1, "{name}");
        let posted = fake.world().our_thread("Division by zero");
        assert_eq!((posted.anchor.path.as_str(), posted.anchor.line), ("mean.py", 2), "{name}");
        let gated = ["two-passes.yml", "reusable.yml"].contains(&name.as_str());
        assert_eq!(model.calls.borrow().iter().any(|call| call.is_gate), gated, "{name}");
        assert_eq!(fake.world().our_threads().len(), if gated { 1 } else { 2 }, "{name}");

        fake.world().push(Change::new().replace("mean.py", DEFECT, "    return total / 2").remove("name.py"));
        run(&fake, &name, &model).ends("clean", true);
        let thread = fake.world().thread(posted.id).clone();
        let fixed = match thread.resolved_by {
            Some(_) => "resolved",
            None if thread.body() != posted.body() => "edited",
            None => "left as they were",
        };
        let yes = |holds| if holds { "yes" } else { "no" };
        let comments = model.calls.borrow().iter().any(|call| call.could_comment);
        let shards = first.artifacts.contains_key("review-shard-1");
        assert_eq!(promises(&name), [yes(comments), fixed, yes(shards)], "{name}");
    }
}

#[test]
fn a_failed_model_step_leaves_a_notice_that_a_rerun_takes_away() {
    for name in examples() {
        let fake = pull_request();
        let mut run = run(&fake, &name, &Model::failing_on("mean.py"));
        run.ends("failed", false);
        assert_eq!(fake.world().times_visible("no usable answer"), 1, "{name}: {}", run.log);
        assert!(fake.world().our_reviews().is_empty(), "{name}");

        run.rerun_failed(&Model::default());
        run.ends("findings", name != "required.yml");
        assert!(fake.world().our_comments().is_empty(), "{name}");
    }
}

#[test]
fn a_failed_second_pass_posts_no_unjudged_finding() {
    for name in ["two-passes.yml", "reusable.yml"] {
        let fake = pull_request();
        let mut run = run(&fake, name, &Model::failing_on("### Candidate"));
        run.ends("failed", false);
        assert!(fake.world().our_threads().is_empty(), "{name}");
        run.rerun_failed(&Model::default());
        run.ends("findings", true);
        assert_eq!(fake.world().our_threads().len(), 1, "{name}");
    }
}

#[test]
fn bad_settings_reach_the_pull_request_and_no_model() {
    for name in examples() {
        let (fake, model) =
            (Fake::with_pr([(".github/review.yml", "ignroe: a\n")], [("a.py", "x\n")]), Model::default());
        run(&fake, &name, &model).ends("failed", false);
        assert_eq!((fake.world().times_visible("ignroe"), model.calls.borrow().len()), (1, 0), "{name}");
    }
}

#[test]
fn a_fork_passes_without_secrets_or_a_model() {
    for name in examples() {
        let (fake, model) = (pull_request(), Model::default());
        fake.world().pr.fork = true;
        run(&fake, &name, &model).ends("skipped", true);
        assert!(model.calls.borrow().is_empty() && fake.world().our_bodies().is_empty(), "{name}");
    }
}

#[test]
fn a_draft_is_reviewed_at_once_or_when_it_is_ready() {
    for name in examples() {
        let (fake, model) = (pull_request(), Model::default());
        fake.world().pr.draft = true;
        let draft = run(&fake, &name, &model);
        if ["required.yml", "comment-command.yml"].contains(&name.as_str()) {
            draft.ends("findings", name != "required.yml");
            continue;
        }
        draft.ends("skipped", true);
        assert!(model.calls.borrow().is_empty(), "{name}");
        fake.world().pr.draft = false;
        Run::start(&fake, &example(&name), Event::PullRequest("ready_for_review"), &model)
            .unwrap()
            .ends("findings", true);
    }
}

#[test]
fn an_allowed_bot_gets_past_the_model_step() {
    for name in examples().iter().filter(|name| *name != "comment-command.yml") {
        let fake = Fake::with_pr([(".github/review.yml", "allowed_bots: renovate\n")], [("a.py", "x = 1\n")]);
        fake.world().pr.author = "renovate[bot]".into();
        run(&fake, name, &Model::default()).ends("clean", true);
    }
}

#[test]
fn a_merge_group_passes_with_no_request() {
    let mut queued = example("reusable.yml");
    queued["on"]["merge_group"] = Value::Null;
    for workflow in [example("required.yml"), queued] {
        let (fake, model) = (pull_request(), Model::default());
        Run::start(&fake, &workflow, Event::MergeGroup, &model).unwrap().ends("skipped", true);
        assert!(model.calls.borrow().is_empty() && fake.world().traffic.requests.is_empty());
    }
}

#[test]
fn only_a_writer_s_command_starts_a_review() {
    let (fake, model) = (pull_request(), Model::default());
    fake.world().roles.insert("visitor".into(), "read".into());
    let comment = |who, body| {
        let id = fake.world().comment(who, body);
        let run = Run::start(&fake, &example("comment-command.yml"), Event::IssueComment(id), &model).unwrap();
        (run, fake.world().comments.iter().any(|comment| comment.id == id && !comment.reactions.is_empty()))
    };
    assert_eq!(comment(MAINTAINER, "Looks good").0.result("review"), "skipped");
    for (who, body) in [("visitor", "/review"), (MAINTAINER, "Try /review later")] {
        let (run, reacted) = comment(who, body);
        run.ends("skipped", true);
        assert!(!reacted && model.calls.borrow().is_empty(), "{body}");
    }
    for (body, depth) in [("/review", "standard"), ("/Review deep", "deep")] {
        let (run, reacted) = comment(MAINTAINER, body);
        assert_eq!((run.ends("findings", true).output("prepare", "depth").as_str(), reacted), (depth, true));
    }
    assert_eq!((model.calls.borrow().len(), fake.world().our_threads().len()), (2, 2));
}

#[test]
fn an_app_requests_changes_and_then_approves() {
    let mut reusable = example("reusable.yml");
    let call = &mut reusable["jobs"]["review"];
    call["with"] = serde_json::json!({"mode": "verdict", "app_client_id": "${{ vars.REVIEW_APP_CLIENT_ID }}"});
    call["secrets"]["app_private_key"] = "${{ secrets.REVIEW_APP_PRIVATE_KEY }}".into();
    for workflow in [example("verdict-app.yml"), reusable] {
        let (fake, model) = (pull_request(), Model::default());
        fake.world().actions_may_approve = false;
        Run::start(&fake, &workflow, Event::PullRequest("opened"), &model).unwrap().ends("findings", true);
        assert_eq!(fake.world().verdict(), Some(ReviewState::ChangesRequested));
        fake.world().push(Change::new().replace("mean.py", DEFECT, "    return total / 2").remove("name.py"));
        Run::start(&fake, &workflow, Event::PullRequest("synchronize"), &model).unwrap().ends("clean", true);
        assert_eq!(fake.world().verdict(), Some(ReviewState::Approved));
        assert!(fake.world().reviews.iter().all(|review| review.author == actions::APP_BOT));
    }
}

#[test]
fn the_usage_artifact_adds_up_the_passes() {
    for (name, cost) in [("required.yml", 0.25), ("two-passes.yml", 0.5), ("reusable.yml", 0.5)] {
        let fake = pull_request();
        let run = run(&fake, name, &Model::default());
        let usage: Value = serde_json::from_slice(&run.artifacts["review-usage"]["usage.json"]).unwrap();
        assert_eq!(usage["total"]["cost_usd"], cost, "{name}");
    }
}

#[test]
fn gemini_sees_none_of_the_pull_request_s_own_settings() {
    let paths = ["src/a.py", ".gemini/settings.json", "src/GEMINI.md", ".env", "gemini-artifacts/stdout.log"];
    let (fake, model) = (Fake::with_pr([("README", "a\n")], paths.map(|path| (path, "{}\n"))), Model::default());
    run(&fake, "gemini.yml", &model).ends("clean", true);
    let files = &model.calls.borrow()[0].files;
    assert_eq!(paths.map(|path| files.iter().any(|file| file == path)), [true, false, false, false, false]);
}

#[test]
fn this_repository_s_own_workflow_runs() {
    let (fake, workflow) = (pull_request(), yaml(".github/workflows/self-review.yml"));
    Run::start(&fake, &workflow, Event::PullRequest("opened"), &Model::default()).unwrap().ends("findings", true);
}

#[test]
fn the_readme_s_workflow_runs() {
    let page = read("README.md");
    let block = page.split("```yaml\n").nth(1).and_then(|rest| rest.split("```").next()).unwrap();
    let (fake, workflow) = (pull_request(), serde_yaml::from_str(block).unwrap());
    let run = Run::start(&fake, &workflow, Event::PullRequest("opened"), &Model::default()).unwrap();
    assert!(!run.ends("findings", true).log.contains("::warning"), "{}", run.log);
    assert_eq!(fake.world().our_thread("Division by zero").anchor.line, 2);
}
