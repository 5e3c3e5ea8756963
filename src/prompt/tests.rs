//! Properties of whole prompts, for any content.

use proptest::prelude::*;

use super::budget::cost;
use super::neutral::{active, hostile};
use super::*;
use crate::context::guidelines::Guideline;
use crate::diff::changed;
use crate::diff::sources::Sources;
use crate::finding::Finding;
use crate::pull::{Actor, CheckState, History, Post, Thread};
use crate::review::ground::{Ground, quoting};
use crate::review::memory::Viewpoint;
use crate::review::sanitise::Sanitiser;

/// A piece of hostile text, how often it repeats in an entry, and how many entries there are.
type Filling = (String, usize, usize);

fn filling() -> impl Strategy<Value = Filling> {
    let sizes = prop::sample::select(vec![(0, 0), (1, 3), (2, 200), (40, 12), (700, 3), (4000, 1)]);
    (hostile(12), sizes).prop_map(|(piece, (repeats, entries))| (piece, repeats, entries))
}

fn texts((piece, repeats, entries): &Filling) -> Vec<String> {
    vec![piece.repeat(*repeats); *entries]
}

/// The prompts of both passes and of every shard, with each source of text filled in its own way.
fn asks(fillings: &[Filling; 7]) -> Vec<Ask> {
    let [code, talk, threads, commits, logs, guidelines, description] = fillings.each_ref().map(texts);
    let name = &fillings[0].0;
    let files = code.iter().enumerate().map(|(n, text)| changed(&format!("{n}{name}"), "", text));
    let diff = Diff::new(files.chain([changed("a", "", "anchor\n")]).collect(), 0);
    let post = |body: &String| Post { body: body.clone(), ..Post::default() };
    let thread =
        |body| Thread { path: name.clone(), first: post(body), replies: vec![post(name)], ..Thread::default() };
    let history = History {
        comments: talk.iter().map(post).collect(),
        threads: threads.iter().map(thread).collect(),
        ..History::default()
    };
    let check = |log: &String| Check {
        name: name.clone(),
        state: CheckState::Failed,
        app: None,
        job: None,
        summary: name.clone(),
        annotations: vec![name.clone()],
        log: Some(log.clone()),
    };
    let story = Story {
        commits: Some(commits.iter().map(|message| Commit { sha: "abc".into(), message: message.clone() }).collect()),
        issues: Some(
            description.iter().map(|body| Issue { number: 1, title: name.clone(), body: body.clone() }).collect(),
        ),
        checks: Some(logs.iter().map(check).collect()),
        earlier_commits: 0,
    };
    let guideline = |text: &String| Guideline { path: name.clone(), scope: None, text: text.clone() };
    let brief = Brief {
        instructions: guidelines.concat(),
        guidelines: guidelines.iter().map(guideline).collect(),
        ..Brief::default()
    };
    let (author, description) = (Actor::default(), description.concat());
    let dossier = Dossier {
        title: name,
        description: &description,
        diff: &diff,
        story: &story,
        progress: &Progress::Since(Since::direct(diff.files())),
        memory: &Memory::recall(Viewpoint { history: &history, name: "review", author: &author, binding: false })
            .unwrap(),
        settings: &Settings::default(),
        brief: &brief,
        warnings: &logs,
        depth: Depth::Deep,
        cycle: 2,
        gated: true,
        folder: ".review-action",
        allowed_bots: "",
    };
    let sources = Sources::default();
    let ground = Ground::new("head", &diff, &sources);
    let found =
        talk.iter().map(|body| Finding { title: name.clone(), body: body.clone(), ..quoting("a", 1, "anchor") });
    let found: Vec<_> = found.map(|finding| ground.finding(&finding).unwrap()).collect();
    let gate = gate::ask(&gate::Docket {
        title: name,
        description: &description,
        diff: &diff,
        brief: &brief,
        candidates: &found.iter().enumerate().collect::<Vec<_>>(),
        sources: &sources,
        folder: ".review-action",
        allowed_bots: "",
        sanitiser: &Sanitiser::new(Vec::new()),
    });
    let first = review::prompts(&dossier, 3);
    [first.whole].into_iter().chain(first.shards).map(|(ask, _)| ask).chain([gate]).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, max_shrink_iters: 0, ..crate::seeded() })]

    #[test]
    fn a_prompt_fits_fills_its_budget_and_holds_nothing_that_acts(fillings in prop::array::uniform7(filling())) {
        for ask in asks(&fillings) {
            let used = cost(&ask.prompt);
            prop_assert!(used <= ask.budget, "{used} of {}", ask.budget);
            let waiting = ask.usage.iter().any(|block| block.share.is_some() && block.used < block.need);
            prop_assert!(!waiting || used * 100 >= ask.budget * 95, "only {used} of {}", ask.budget);
            let delimiters = ["<pr_context", "</pr_context", "<prior_review_comments", "</prior_review_comments"];
            prop_assert_eq!(active(&ask.prompt), delimiters);
            prop_assert!(!ask.prompt.contains('\0'));
            // The prompt's own file comes last. Every other is that of a block that was cut.
            for (path, _) in &ask.files[..ask.files.len() - 1] {
                prop_assert!(ask.prompt.contains(path.as_str()), "{path} is not named");
            }
        }
    }
}

#[test]
fn every_placeholder_of_the_prose_is_filled() {
    for ask in asks(&Default::default()) {
        assert!(!ask.prompt.contains("{{"), "{}", ask.prompt);
    }
}

#[test]
fn a_pull_request_cannot_call_a_skill_that_it_supplies() {
    let prompts = |path: &str| {
        let mut fillings: [Filling; 7] = Default::default();
        (fillings[0], fillings[1]) = ((path.into(), 1, 1), ("$a ".into(), 5000, 12));
        asks(&fillings)
    };
    assert!(prompts("/run.sh").iter().all(|ask| ask.prompt.contains("$a $a")));
    for ask in prompts("/.agents/skills/a/SKILL.md") {
        assert!(!ask.prompt.contains("$a") && ask.prompt.contains("$~a") && cost(&ask.prompt) <= ask.budget);
    }
}
