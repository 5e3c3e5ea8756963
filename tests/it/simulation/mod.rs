//! Random lives of a pull request: pushes, overlapping and killed runs, people, and a GitHub that fails.
//!
//! `SIMULATE=10000` sets the number of sequences, and `SIMULATE=1@42` the first seed too.
//! Runs overlap phase by phase. Two `post` steps at one instant are for the workflow's `concurrency` to prevent.

mod code;
mod oracle;

use std::time::Duration;

use anyhow::{Result, ensure};
use fastrand::Rng;
use review_action::github::{Network, Patience};
use serde_json::{Value, json};

use self::code::{Code, DECOY, DEFECTS, NOTES};
use self::oracle::{Attempt, MAINTAINER, Oracle};
use crate::support::{AUTHOR, Access, Change, Fake, Fault, Inputs, Job, Step};

const SEQUENCES: u64 = 100;
const EVENTS: std::ops::Range<usize> = 4..16;

/// A run between two of its phases.
struct Flight {
    job: Job,
    attempt: Attempt,
    next: &'static str,
    /// Of the model step that has just run.
    answer: Option<Value>,
}

struct Life<'a> {
    fake: &'a Fake,
    network: &'a Network,
    rng: Rng,
    inputs: [(&'static str, &'static str); 3],
    code: Code,
    /// Every head so far.
    heads: Vec<(String, Code)>,
    flights: Vec<Flight>,
    oracle: Oracle,
    /// What has happened, for the report of a failure.
    story: Vec<String>,
}

impl<'a> Life<'a> {
    fn new(fake: &'a Fake, network: &'a Network, seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let (verdict_mode, code) = (rng.bool(), Code::new(&mut rng));
        let inputs = [
            ("mode", if verdict_mode { "verdict" } else { "advisory" }),
            ("passes", if rng.u8(0..3) == 0 { "2" } else { "1" }),
            ("config", if rng.u8(0..4) == 0 { "max_inline: 1" } else { "" }),
        ];
        fake.reset();
        let mut world = fake.world();
        world.permissions.contents = if rng.bool() { Access::Write } else { Access::Read };
        (world.actions_may_approve, world.dismiss_stale_approvals) = (rng.u8(0..5) > 0, rng.bool());
        let head = world.open([("README.md", "Widgets\n")], Change::from_iter(code.tree()));
        let story = vec![format!("{inputs:?}, contents: {:?}, {code:?}", world.permissions.contents)];
        let (heads, oracle) = (vec![(head, code.clone())], Oracle::new(verdict_mode));
        Self { fake, network, rng, inputs, code, heads, flights: Vec::new(), oracle, story }
    }

    fn one_in(&mut self, odds: u8) -> bool {
        self.rng.u8(0..odds) == 0
    }

    fn push(&mut self) {
        let (mut world, before) = (self.fake.world(), self.code.tree());
        let (old_head, old_code) = self.heads[self.heads.len().saturating_sub(self.rng.usize(2..4))].clone();
        let kind = self.rng.u8(0..12);
        let what = match kind {
            0 => "rebase",
            1 => "merge the base in",
            2 | 3 => "force-push an old head",
            4 => "revert",
            _ => self.code.edit(&mut self.rng),
        };
        if (2..=4).contains(&kind) {
            self.code = old_code;
        }
        let emptied = before.keys().fold(Change::new(), |change, path| change.remove(path));
        let change = self.code.tree().iter().fold(emptied, |change, (path, text)| change.write(path, text));
        if kind < 2 {
            world.advance_base([("README.md", format!("Widgets {}\n", self.heads.len()))]);
        }
        let head = match kind {
            0 => world.rebase(),
            1 => world.merge_base_in(),
            2 | 3 => world.reset_to(&old_head),
            5 => world.amend(change),
            _ => world.push(change),
        };
        let defects: Vec<_> = (0..DEFECTS.len()).filter(|&defect| self.code.has(defect)).collect();
        self.story.push(format!("{what}: {head:.7} has {defects:?}"));
        self.heads.push((head, self.code.clone()));
    }

    fn person(&mut self) {
        let mut world = self.fake.world();
        if self.rng.u8(0..4) == 0 {
            let who = if self.rng.bool() { AUTHOR } else { MAINTAINER };
            self.story.extend(self.oracle.dismiss(&mut world, who).map(|()| format!("{who} dismisses")));
        }
        for defect in self.rng.choose_multiple(0..DEFECTS.len(), 2) {
            let done = self.oracle.handle(&mut world, &self.code, defect, self.rng.u8(0..5));
            self.story.extend(done.map(|what| format!("{what}: {defect}")));
        }
    }

    fn fault(&mut self) -> Fault {
        let (nth, write, times) = (self.rng.usize(0..7), self.rng.usize(0..3), self.rng.usize(1..4));
        let on_write = |fault: Fault| fault.when(|request| request.writes).skip(write).times(times);
        let (name, fault) = match self.rng.u8(0..9) {
            0 | 1 => ("killed", Fault::killed_at(nth)),
            2 => ("down", Fault::status(503).skip(nth)),
            3 => ("502", Fault::status(502).skip(nth).times(times)),
            4 => ("502 before a write", on_write(Fault::status(502))),
            5 => ("502 after a write", on_write(Fault::status(502).after_write())),
            6 => ("cut reply", on_write(Fault::cut_short())),
            7 => ("refused anchor", Fault::status(422).on("POST", "/reviews").times(1)),
            _ => ("failed resolve", Fault::field("resolveReviewThread", "INTERNAL").times(times)),
        };
        self.story.push(format!("  fault: {name} (request {nth}, write {write}, {times} times)"));
        fault
    }

    async fn step(&mut self, job: &Job, phase: &str, inputs: Inputs<'_>, faulty: bool) -> Step {
        if faulty {
            let fault = self.fault();
            self.fake.world().inject(fault);
        }
        let env = job.env(phase, inputs);
        let passed = review_action::phases::run(&env.clone().into_iter().collect(), self.network).await;
        self.fake.world().heal();
        let step = Step::read(&env, (!passed).into(), String::new());
        let said = ["result", "verdict", "skip_reason"].map(|name| step.output(name)).join(" ");
        self.story.push(format!("  {phase} of run {}: {said}", job.vars["GITHUB_RUN_ID"]));
        step
    }

    /// Runs `prepare` and the model. In a `healthy` run nothing fails, and the model sees every defect.
    async fn start(&mut self, healthy: bool) -> Flight {
        let (job, code, head) = (self.fake.job(), self.code.clone(), self.fake.world().pr.head.clone());
        let force = if !healthy && self.one_in(8) { "true" } else { "" };
        let (inputs, faulty) = ([&self.inputs[..], &[("force", force)]].concat(), !healthy && self.one_in(12));
        let asked = self.step(&job, "prepare", &inputs, faulty).await.output("should_review") == "true";
        let gated = self.inputs[1].1 == "2";

        let answers = asked && (healthy || !self.one_in(10));
        let seen: Vec<_> = (0..DEFECTS.len()).filter(|&it| code.has(it) && (healthy || !self.one_in(3))).collect();
        let unread = (!healthy && self.one_in(6)).then(|| if self.rng.bool() { NOTES.into() } else { code.path(0) });
        let mut findings: Vec<_> = seen.iter().map(|&defect| code.finding(defect, &mut self.rng)).collect();
        findings.extend((gated && self.one_in(3)).then(|| code.decoy()));
        let answer = answers.then(|| json!({"findings": findings, "unreviewed": Vec::from_iter(&unread)}));
        let (reported, new) = (answers.then_some(seen), self.oracle.new_defects(&code));
        self.story.push(format!("  the model reports {reported:?}, and leaves {unread:?} unread"));
        let attempt = Attempt { head, code, reported, unread, new };
        Flight { job, attempt, next: if gated { "gate" } else { "post" }, answer }
    }

    /// Runs the next phase. Gives the run back unless that was its last.
    async fn advance(&mut self, flight: Flight, healthy: bool) -> Result<Option<Flight>> {
        let answer = flight.answer.as_ref().map(Value::to_string).unwrap_or_default();
        let faulty = !healthy && self.one_in(if flight.next == "post" { 3 } else { 10 });
        let step = self.step(&flight.job, flight.next, &[("answer", &answer)], faulty).await;
        if flight.next == "gate" {
            let candidates: Value = serde_json::from_str(&flight.job.read(step.output("candidates_file")))?;
            let verdict = |it: &Value| json!({"id": it["id"], "keep": it["title"] != DECOY, "reason": "Checked."});
            let verdicts: Vec<_> = candidates["findings"].as_array().expect("a list").iter().map(verdict).collect();
            let answer = (step.output("should_review") == "true").then(|| json!({ "verdicts": verdicts }));
            return Ok(Some(Flight { next: "post", answer, ..flight }));
        }
        let result = step.output("result");
        ensure!(!healthy || (step.code == 0 && ["findings", "clean", "skipped"].contains(&result)), "{}", step.summary);
        self.oracle.after_post(&self.fake.world(), &self.code, &flight.attempt, (!faulty).then_some(result))?;
        Ok(None)
    }

    async fn finish(&mut self, mut flight: Flight, healthy: bool) -> Result<()> {
        while let Some(next) = self.advance(flight, healthy).await? {
            flight = next;
        }
        Ok(())
    }

    async fn live(&mut self) -> Result<()> {
        for event in 0..self.rng.usize(EVENTS) {
            let kind = if event == 0 { 0 } else { self.rng.u8(0..12) };
            if (1..=6).contains(&kind) {
                self.push();
            }
            match kind {
                0..=4 => {
                    let flight = self.start(false).await;
                    self.finish(flight, false).await?;
                }
                5 | 7 => {
                    let flight = self.start(false).await;
                    self.flights.push(flight);
                }
                8 | 9 if !self.flights.is_empty() => {
                    let flight = self.flights.swap_remove(self.rng.usize(..self.flights.len()));
                    let next = self.advance(flight, false).await?;
                    self.flights.extend(next);
                }
                6 => {}
                _ => self.person(),
            }
        }
        let flight = self.start(true).await;
        self.finish(flight, true).await?;

        let writes = self.fake.world().traffic.writes().len();
        let flight = self.start(true).await;
        ensure!(flight.answer.is_none(), "wrong state: a reviewed patch goes to the model again");
        self.finish(flight, true).await?;
        let world = self.fake.world();
        // GitHub is asked for the approval each time, since its settings may have changed.
        let done = world.traffic.writes()[writes..].iter().filter(|write| write.status != 422).count();
        ensure!(done <= 1, "wrong state: a second healthy run makes {done} writes");
        ensure!(world.traffic.unmodelled().is_empty(), "a request is not modelled");
        Ok(())
    }
}

/// The sequences that fail, each as one line and as its whole story.
#[tokio::main(flavor = "current_thread")]
async fn play(seeds: impl Iterator<Item = u64>) -> Vec<(String, String)> {
    let network =
        Network::new(Patience { attempts: 2, backoff: Duration::ZERO, ..Patience::default() }).expect("a client");
    let (fake, mut failures) = (Fake::start(), Vec::new());
    for seed in seeds {
        let mut life = Life::new(&fake, &network, seed);
        if let Err(error) = life.live().await {
            failures.push((format!("SIMULATE=1@{seed}: {error}"), life.story.join("\n")));
        }
    }
    failures
}

#[test]
fn no_finding_is_lost_or_repeated_and_no_all_clear_is_false() {
    let wanted = std::env::var("SIMULATE").unwrap_or_else(|_| SEQUENCES.to_string());
    let (count, first) = wanted.split_once('@').unwrap_or((&wanted, "0"));
    let [count, first] = [count, first].map(|number| number.parse::<u64>().expect("SIMULATE is COUNT or COUNT@SEED"));
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let start = |core| std::thread::spawn(move || play((first..first + count).skip(core).step_by(cores)));
    let players: Vec<_> = (0..cores).map(start).collect();
    let failures: Vec<_> = players.into_iter().flat_map(|player| player.join().unwrap()).collect();
    if let Some((line, story)) = failures.iter().min_by_key(|(_, story)| story.len()) {
        let lines: Vec<_> = failures.iter().map(|(line, _)| line.as_str()).collect();
        panic!("{} fail:\n{}\n\nThe shortest:\n{story}\n{line}", lines.len(), lines.join("\n"));
    }
}
