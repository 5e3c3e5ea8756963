//! Fails each request of a second review in turn, in each way, once and for good.
//!
//! The result is right or an honest failure, and one more run on a healthy GitHub puts everything right.
//! `cargo test` takes a sample of the combinations, and `cargo test matrix -- --ignored` takes them all.

use std::time::Duration;

use serde_json::{Value, json};

use crate::scene::{Hasty, answer, finding};
use crate::support::{Access, Change, Fake, Fault, Inputs, Log, Request, ReviewState, Step, World};

/// A fault of the sample: its file, its line of code and its title.
type Bug = (&'static str, &'static str, &'static str);
const DIVISION: Bug = ("a.py", "ratio = total / 0", "Division by zero");
const INJECTION: Bug = ("b.py", "run('rm ' + name)", "Shell injection");
const LEAK: Bug = ("c.py", "open(path).read()", "File never closed");
const BUGS: [Bug; 3] = [DIVISION, INJECTION, LEAK];

/// The GraphQL fields that fail alone, where a request has them.
const FIELDS: [&str; 9] = [
    "reviewThreads",
    "reviews",
    "editor",
    "text",
    "commits",
    "statusCheckRollup",
    "resolveReviewThread",
    "updatePullRequestReview",
    "updatePullRequestReviewComment",
];

struct Scenario {
    inputs: Inputs<'static>,
    settings: &'static str,
    contents: Access,
    /// The bugs of the first head, and of the second.
    bugs: [&'static [Bug]; 2],
    verdict: Option<ReviewState>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Way {
    Status(u16),
    StatusAfterWrite,
    Stall,
    StallAfterWrite,
    Cut,
    EmptyObject,
    EmptyList,
    Field(&'static str),
}

impl Way {
    fn all(request: &Request) -> Vec<Self> {
        let always = [Self::Status(502), Self::Status(404), Self::Stall, Self::Cut, Self::EmptyObject, Self::EmptyList];
        let writes = [Self::StatusAfterWrite, Self::StallAfterWrite].into_iter().filter(|_| request.writes);
        let query = request.body["query"].as_str().unwrap_or_default();
        let fields = FIELDS.into_iter().filter(|field| query.split([' ', '(']).any(|word| word == *field));
        always.into_iter().chain(writes).chain(fields.map(Self::Field)).collect()
    }

    fn fault(self) -> Fault {
        let stall = Fault::stall(Duration::from_secs(600));
        match self {
            Self::Status(status) => Fault::status(status),
            Self::StatusAfterWrite => Fault::status(502).after_write(),
            Self::Stall => stall,
            Self::StallAfterWrite => stall.after_write(),
            Self::Cut => Fault::cut_short(),
            Self::EmptyObject => Fault::json(200, json!({})),
            Self::EmptyList => Fault::json(200, json!([])),
            Self::Field(name) => Fault::field(name, "INTERNAL"),
        }
    }
}

/// Tells requests apart without their order, which varies.
fn name(request: &Request) -> String {
    let operation = request.body["query"].as_str().unwrap_or_default();
    let file = &request.body["variables"]["each0"];
    format!("{} {} {file} {:x}", request.method, request.path, operation.len())
}

fn files(bugs: &[Bug]) -> Change {
    let line = |bug: &Bug| if bugs.contains(bug) { bug.1 } else { "pass" };
    BUGS.iter().map(|bug| (bug.0, format!("import os\n{}\n", line(bug)))).collect()
}

fn reporting(bugs: &[Bug]) -> Value {
    answer(bugs.iter().map(|(file, code, title)| finding(file, 2, code, title)))
}

impl Scenario {
    /// A pull request with its first review, a failed run's notice, and a push that awaits the second review.
    fn stage(&self, hasty: &Hasty) -> Fake {
        let base = [(".github/review.yml", self.settings), ("AGENTS.md", "Be kind.\n")];
        let fake = Fake::with_pr(base, files(self.bugs[0]));
        fake.world().permissions.contents = self.contents;
        hasty.review(&fake.job(), self.inputs, &reporting(self.bugs[0])).post.ok();
        hasty.review(&fake.job(), &[self.inputs, &[("force", "true")]].concat(), &json!("no answer"));
        let mut world = fake.world();
        world.push(files(self.bugs[1]));
        world.check("test").conclude("failure").log(Log::new("##[error]It broke"));
        drop(world);
        fake
    }

    /// Whether the pull request shows a bug's thread as ended. `None` without a thread.
    fn ended(world: &World, bug: &Bug) -> Option<bool> {
        let thread = world.our_threads().into_iter().find(|thread| thread.body().contains(bug.2))?;
        Some(thread.resolved_by.is_some() || thread.body().contains("**Fixed**"))
    }

    /// What must never happen, however the run ends.
    fn harm(&self, world: &World, first_reviews: usize) -> Option<&'static str> {
        let reviews = world.our_reviews().split_off(first_reviews);
        let approved = reviews.iter().any(|review| review.state == ReviewState::Approved);
        let all_clear = reviews.iter().any(|review| review.body.contains("no issues"));
        let twice = BUGS.iter().any(|bug| world.times_visible(&format!("Details of: {}", bug.2)) > 1);
        let harms = [
            (twice || reviews.len() > 1 || world.our_comments().len() > 1, "a duplicate"),
            (self.bugs[1].iter().any(|bug| Self::ended(world, bug) == Some(true)), "a wrong resolve"),
            (approved || (all_clear && !self.bugs[1].is_empty()), "a false all-clear"),
        ];
        harms.into_iter().find_map(|(happened, harm)| happened.then_some(harm))
    }

    /// Whether the review stands as it should, and the step says so.
    fn delivered(&self, world: &World, post: &Step, lifting: bool) -> bool {
        let told = match world.verdict() {
            Some(ReviewState::Approved) => "approve",
            Some(_) => "request_changes",
            None => "none",
        };
        let posted = self.bugs[1].iter().all(|bug| Self::ended(world, bug) == Some(false));
        // A block counts as standing until GitHub confirms that it is lifted.
        let says_blocked = post.output("verdict") == "request_changes";
        let stands = world.verdict() == self.verdict && post.output("verdict") == told;
        post.code == 0 && posted && (stands || (lifting && says_blocked))
    }

    fn is_right(&self, world: &World) -> bool {
        let wanted = |bug| self.bugs.concat().contains(bug).then(|| !self.bugs[1].contains(bug));
        BUGS.iter().all(|bug| Self::ended(world, bug) == wanted(bug)) && world.verdict() == self.verdict
    }

    /// Tries every `stride`th combination.
    fn run(&self, stride: usize) {
        let (patient, impatient) = (Hasty::new(), Hasty::giving_up_after(Duration::from_millis(150)));
        let fake = self.stage(&patient);
        let saved = {
            let world = fake.world();
            (world.reviews.clone(), world.threads.clone(), world.comments.clone(), world.dismissals.clone())
        };
        let first_reviews = fake.world().our_reviews().len();
        let second = |hasty: &Hasty, mut fault: Option<(&str, Fault)>| {
            let mut world = fake.world();
            (world.reviews, world.threads, world.comments, world.dismissals) = saved.clone();
            drop(world);
            let (job, mut requests, mut file, mut last) = (fake.job(), Vec::new(), String::new(), None);
            for phase in ["prepare", "post"] {
                let from = fake.world().traffic.requests.len();
                fault.take_if(|(at, _)| *at == phase).into_iter().for_each(|(_, fault)| fake.world().inject(fault));
                let step = last.insert(hasty.step(&job, phase, &[self.inputs, &[("answer_file", &file)]].concat()));
                if step.output("should_review") == "true" {
                    file = job.answer_file(reporting(self.bugs[1]));
                }
                requests.extend(fake.world().traffic.requests[from..].iter().map(|request| (phase, request.clone())));
            }
            fake.world().heal();
            (last.expect("post has run"), requests)
        };

        let (_, requests) = second(&patient, None);
        assert!(self.is_right(&fake.world()) && fake.world().our_comments().is_empty());
        let (mut tried, mut failed, mut problems, mut turns) = (0, 0, Vec::new(), (0..stride).cycle());
        for (index, (phase, request)) in requests.iter().enumerate() {
            let earlier = requests[..index].iter().filter(|(at, it)| at == phase && name(it) == name(request)).count();
            let ways = Way::all(request).into_iter().flat_map(|way| [(way, 1), (way, usize::MAX)]);
            for (way, times) in ways.filter(|_| turns.next() == Some(0)) {
                let (stalls, target) = (matches!(way, Way::Stall | Way::StallAfterWrite), name(request));
                let fault = way.fault().when(move |request| name(request) == target).skip(earlier).times(times);
                let (post, _) = second(if stalls { &impatient } else { &patient }, Some((phase, fault)));
                let gave_up = post.output("result") == "failed";
                (tried, failed) = (tried + 1, failed + usize::from(gave_up));
                // On a busy machine, impatience fails other requests too.
                let passes = times == 1 && !stalls && !matches!(way, Way::Status(404) | Way::EmptyList);
                let (verdict_mode, lifting) = (!self.inputs.is_empty(), request.is("PUT", "/dismissals"));
                let harm = self.harm(&fake.world(), first_reviews);
                let problem = harm.or_else(|| match gave_up {
                    true if passes => Some("gave up at a passing fault"),
                    true => (verdict_mode && post.code == 0).then_some("failed, and left the job green"),
                    false => (!self.delivered(&fake.world(), &post, lifting)).then_some("claimed what it has not done"),
                });
                let problem = problem.or_else(|| {
                    if !self.is_right(&fake.world()) {
                        patient.review(&fake.job(), self.inputs, &reporting(self.bugs[1]));
                    }
                    let world = fake.world();
                    self.harm(&world, first_reviews)
                        .or((!self.is_right(&world)).then_some("the next run left it wrong"))
                });
                let told =
                    |what| format!("{what}: {phase}, {}, {way:?}, {times} times: {:?}", name(request), post.outputs);
                problems.extend(problem.map(told));
            }
        }
        println!("{} requests, {tried} combinations, {failed} honest failures", requests.len());
        assert!(problems.is_empty(), "{}", problems.join("\n"));
        assert!(failed < tried);
    }
}

const VERDICT: Inputs = &[("mode", "verdict")];
const MIXED: [&[Bug]; 2] = [&[DIVISION, INJECTION], &[INJECTION, LEAK]];
const BLOCKED: Option<ReviewState> = Some(ReviewState::ChangesRequested);

const SCENARIOS: [Scenario; 4] = [
    // One bug is fixed, one is left and one is new.
    Scenario { inputs: &[], settings: "", contents: Access::Read, bugs: MIXED, verdict: None },
    Scenario { inputs: VERDICT, settings: "", contents: Access::Write, bugs: MIXED, verdict: BLOCKED },
    // A bug follows an approval.
    Scenario { inputs: VERDICT, settings: "", contents: Access::Write, bugs: [&[], &[LEAK]], verdict: BLOCKED },
    // All is fixed, and the settings forbid approving.
    Scenario {
        inputs: VERDICT,
        settings: "approve: false",
        contents: Access::Write,
        bugs: [&[LEAK], &[]],
        verdict: None,
    },
];

#[test]
fn a_sample_of_the_faults_does_no_harm() {
    SCENARIOS.iter().for_each(|scenario| scenario.run(17));
}

#[test]
#[ignore = "takes minutes"]
fn no_fault_does_harm() {
    SCENARIOS.iter().for_each(|scenario| scenario.run(1));
}
