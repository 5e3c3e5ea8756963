//! Bodies that an earlier release wrote must stay readable. The fixture is never rewritten.

use review_action::diff::anchor::code_hash;
use review_action::pull::{Actor, History, Post, Review, ReviewState, Thread};
use review_action::review::memory::{Earlier, Memory, TooNew, Viewpoint};
use serde::Deserialize;

#[derive(Deserialize)]
struct Stored {
    reviews: Vec<(ReviewState, String)>,
    threads: Vec<String>,
    comments: Vec<String>,
}

fn history(json: &str) -> History {
    let Stored { reviews, threads, comments } = serde_json::from_str(json).expect("the fixture is JSON");
    let viewer = Actor { login: "github-actions[bot]".into(), id: None };
    let post = |body| Post { author: viewer.clone(), body, ..Post::default() };
    History {
        reviews: reviews.into_iter().map(|(state, body)| Review { state, post: post(body) }).collect(),
        threads: threads.into_iter().map(|body| Thread { first: post(body), ..Thread::default() }).collect(),
        comments: comments.into_iter().map(post).collect(),
        viewer,
    }
}

fn stored() -> String {
    std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/markers-v1.json"))
        .expect("the fixture")
}

fn recall<'a>(history: &'a History, author: &'a Actor) -> Result<Memory<'a>, TooNew> {
    Memory::recall(Viewpoint { history, name: "review", author, binding: true })
}

#[test]
fn version_1_is_recalled_also_after_a_browser_has_saved_it() {
    for json in [stored(), stored().replace("\\n", "\\r\\n")] {
        let (history, author) = (history(&json), Actor::default());
        let Memory { ledger, earlier, notices, standing, .. } = recall(&history, &author).unwrap();
        assert_eq!((ledger.cycle, ledger.blocked, ledger.clean, notices.len()), (2, true, false, 1));
        assert!(ledger.covers(&ledger.head, "main") && ledger.head.len() == 40);
        assert_eq!(standing.verdict.word(), "request_changes");

        let describe = |it: &Earlier| {
            format!("{:?} {:?} {} {}", it.record.state, it.record.severity, it.record.anchor.place, it.title)
        };
        let expected = [
            "Rewritten Convention app.py:10 Use the logger for output",
            "Open Nit app.py:8 Name it after what it counts",
            "Open Blocking app.py:3 SQL injection through the column name",
        ];
        assert_eq!(earlier.iter().map(describe).collect::<Vec<_>>(), expected);
        assert_eq!(earlier[2].record.anchor.hash, Some(code_hash("rows = db.run('SELECT ' + column)")));
    }
}

#[test]
fn a_later_version_is_refused() {
    let history = history(&stored().replace("review-action:v1", "review-action:v2"));
    assert_eq!(recall(&history, &Actor::default()).err(), Some(TooNew));
}
