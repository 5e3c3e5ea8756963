//! A pull request too large for one reviewer.

use super::model::Model;
use super::run;
use crate::support::{Change, Fake, ReviewState};

const TITLES: [&str; 4] = ["Division by zero", "Unclosed socket", "Stale cache key", "Negative refund"];

/// 15,000 added lines in 60 files, with a defect in each of the four folders.
fn large() -> Fake {
    let file = |number: usize| {
        let line = |line: usize| match (number % 15, line) {
            (7, 120) => format!("broken_{number} = settle({line})  # defect: {}\n", TITLES[number / 15]),
            _ => format!("value_{number}_{line} = compute(record, {line})\n"),
        };
        (format!("service{}/module{number:02}.py", number / 15), (1..=250).map(line).collect::<String>())
    };
    Fake::with_pr([("README", "Services\n")], (0..60).map(file).collect::<Change>())
}

fn shown(fake: &Fake) -> [usize; 4] {
    let threads = fake.world().our_threads();
    TITLES.map(|title| threads.iter().filter(|thread| crate::support::visible(thread.body()).contains(title)).count())
}

#[test]
fn fifteen_thousand_lines_in_shards_come_back_as_one_review() {
    let (fake, model) = (large(), Model::default());
    let run = run(&fake, "reusable.yml", &model);
    run.ends("findings", true);
    assert_eq!(run.legs["review"].len(), 4);
    let calls = model.calls.borrow();
    let lines = calls.iter().filter(|call| !call.is_gate).flat_map(|call| call.seen.lines());
    assert_eq!(lines.filter(|line| line.contains("+ value_") || line.contains("+ broken_")).count(), 15_000);
    assert_eq!(shown(&fake), [1; 4]);
    assert_eq!(fake.world().our_reviews().len(), 1);
}

#[test]
fn a_missing_shard_is_partial_until_the_failed_jobs_run_again() {
    for (name, gates) in [("reusable.yml", 1), ("verdict-app.yml", 0)] {
        let fake = large();
        let mut run = run(&fake, name, &Model::failing_on("Stale cache key"));
        run.ends("partial", false);
        assert_eq!(shown(&fake), [1, 1, 0, 1], "{name}");
        assert!(fake.world().times_visible("service2/") > 0, "{name}: {:?}", fake.world().our_bodies());

        let model = Model::default();
        run.rerun_failed(&model);
        run.ends("findings", true);
        assert_eq!((model.calls.borrow().len(), shown(&fake)), (1 + gates, [1; 4]), "{name}");
        assert_ne!(fake.world().verdict(), Some(ReviewState::Approved));
        super::run(&fake, name, &model).ends("skipped", true);
    }
}

#[test]
fn a_pull_request_s_own_state_folder_stays_out_of_the_model_s_job() {
    for name in ["reusable.yml", "verdict-app.yml"] {
        let (path, model) = (".review-action/answers/shard-1.json", Model::default());
        let fake = Fake::with_pr([("README", "a\n")], [(path, "{}\n"), (".review-action/extra.md", "Hello\n")]);
        run(&fake, name, &model).ends("clean", true);
        assert!(!model.calls.borrow()[0].files.iter().any(|file| file.ends_with("extra.md")), "{name}");
    }
}
