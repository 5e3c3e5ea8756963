//! Decides every write of a run.

use std::cmp::Reverse;

use super::body::Digest;
use super::comment::Voice;
use super::entry::{Entry, entries, lists};
use super::layout::lay_out;
use super::marker::{Baseline, Ledger, with_ledger, write_ledger};
use super::memory::Memory;
use super::outcome::Outcome;
use super::verdict::{Authority, Event, Grounds, Ruling, Verdict, rule};
use crate::diff::Diff;
use crate::diff::anchor::Span;
use crate::finding::Side;
use crate::text::short_sha;

/// A review that has just been made.
pub struct Round<'a> {
    pub diff: &'a Diff,
    pub outcome: &'a Outcome<'a>,
    /// `None` when there was nothing for a model to read.
    pub fingerprint: Option<&'a str>,
    pub cycle: u32,
    pub cost: f64,
}

pub enum Occasion<'a> {
    Review(Round<'a>),
    /// This very patch was reviewed in full before.
    Unchanged,
    /// A skip or a failure. It can only end a verdict.
    Silent,
}

/// What we may do. GitHub's refusals take these away one by one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Powers {
    pub authority: Option<Authority>,
    pub may_approve: bool,
    pub max_inline: usize,
}

pub struct Situation<'a> {
    pub memory: &'a Memory<'a>,
    pub occasion: Occasion<'a>,
    pub head: &'a str,
    /// The name of the base branch.
    pub base: &'a str,
    pub run: &'a str,
    pub voice: &'a Voice,
}

#[derive(Clone, Debug)]
pub struct Comment {
    pub path: String,
    pub side: Side,
    pub span: Span,
    pub body: String,
}

#[derive(Clone, Debug)]
pub struct NewReview {
    pub commit: String,
    pub event: Event,
    pub body: String,
    pub comments: Vec<Comment>,
}

/// New text for something of ours.
#[derive(Clone, Debug)]
pub struct Edit {
    pub node: String,
    pub body: String,
}

#[derive(Clone, Debug)]
pub struct Closing {
    pub thread: String,
    /// Stands in where the thread cannot be resolved.
    pub edit: Edit,
    pub can_resolve: bool,
}

#[derive(Clone, Debug)]
pub struct Dismiss {
    pub review: u64,
    pub message: String,
}

/// The writes, in their order, and where they leave the pull request. A run that is killed between any two of
/// them leaves nothing that the next run would lose or repeat.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// An approval that no longer holds.
    pub withdraw: Option<Dismiss>,
    /// These two come before the review, since its ledger lets the next run skip the patch.
    pub amendments: Vec<Edit>,
    pub spills: Vec<String>,
    pub review: Option<NewReview>,
    /// Of the last review, when there is no new one.
    pub ledger_edit: Option<Edit>,
    /// A block with no blocker left.
    pub lift: Option<Dismiss>,
    pub closings: Vec<Closing>,
    /// The review's body once the threads are resolved. From then on, whoever reopens one is left in peace.
    pub closed_body: Option<String>,

    pub verdict: Verdict,
    pub reviewed: bool,
    /// Findings that are open, here or with other bots.
    pub open: usize,
    pub blockers: usize,
}

impl Situation<'_> {
    /// The ledger after this run, but for its findings and its verdict.
    fn ledger(&self) -> Ledger {
        let last = &self.memory.ledger;
        let here = || Some(Baseline { head: self.head.into(), base: self.base.into() });
        match &self.occasion {
            Occasion::Silent => last.clone(),
            Occasion::Unchanged => Ledger { head: self.head.into(), baseline: here(), ..last.clone() },
            Occasion::Review(round) => {
                let fingerprint = round.fingerprint.filter(|_| round.outcome.coverage.is_complete());
                Ledger {
                    head: self.head.into(),
                    cycle: last.cycle.max(round.cycle),
                    // `post` may run twice on one answer.
                    cost: last.cost + if last.run == self.run { 0.0 } else { round.cost },
                    fingerprint: fingerprint.map(str::to_owned),
                    baseline: fingerprint.map_or(last.baseline.clone(), |_| here()),
                    gaps: round.outcome.coverage.gaps(),
                    ..last.clone()
                }
            }
        }
    }

    fn dismissals(&self, ruling: Ruling, blockers: usize) -> (Option<Dismiss>, Option<Dismiss>) {
        let standing = &self.memory.standing;
        let dismiss = |verdict, message: String| {
            (ruling.dismiss && standing.verdict == verdict).then_some(Dismiss { review: standing.review, message })
        };
        let why = if blockers > 0 { "a blocking finding is open" } else { "this approval does not cover it" };
        (
            dismiss(Verdict::Approve, format!("Withdrawn at {}: {why}.", short_sha(self.head))),
            dismiss(Verdict::RequestChanges, "No blocking finding is left.".into()),
        )
    }
}

pub fn plan(situation: &Situation, powers: Powers) -> Plan {
    let Situation { memory, head, voice, occasion, .. } = situation;
    let round = if let Occasion::Review(round) = occasion { Some(round) } else { None };
    let entries = entries(memory, round.map(|round| round.outcome), situation.run, voice);
    let mut fresh: Vec<_> = entries.iter().filter_map(Entry::fresh).collect();
    fresh.sort_by_key(|(record, _)| Reverse(record.severity));
    let open = entries.iter().filter(|entry| entry.record.is_open()).count();
    let blockers = entries.iter().filter(|entry| entry.record.blocks()).count();

    let mut ledger = situation.ledger();
    let reviewed = ledger.covers(head, situation.base);
    let news = !fresh.is_empty() || (ledger.gaps.is_some() && ledger.gaps != memory.ledger.gaps);
    let silent = matches!(occasion, Occasion::Silent);
    let grounds = Grounds {
        authority: powers.authority.filter(|_| !silent),
        may_approve: powers.may_approve,
        reviewed,
        blockers: blockers > 0,
        news: news || entries.iter().any(Entry::begins_to_block),
    };
    let ruling = rule(&memory.standing, grounds);
    let (withdraw, lift) = situation.dismissals(ruling, blockers);
    let mut plan = Plan { withdraw, lift, verdict: ruling.verdict, reviewed, open, blockers, ..Plan::default() };
    if silent {
        return plan;
    }

    let answered = round.is_some_and(|round| round.fingerprint.is_some());
    let clean = answered && reviewed && open == 0 && !memory.standing.edited;
    let note_is_due = clean && !ledger.clean && ruling.verdict != Verdict::Approve;
    ledger.clean = clean || (ledger.clean && open == 0);
    ledger.blocked = ruling.verdict == Verdict::RequestChanges;
    ledger.findings = entries.iter().filter_map(|entry| entry.remembered(voice)).collect();
    let must_post =
        news || note_is_due || entries.iter().any(Entry::needs_a_review) || (answered && memory.holder.is_none());
    let event = ruling.event.or(must_post.then_some(Event::Comment));
    if event.is_some() || write_ledger(&voice.name, &ledger) != write_ledger(&voice.name, &memory.ledger) {
        ledger.run = situation.run.to_owned();
    }
    let signed = |text: &str, ledger: &Ledger| with_ledger(text, &write_ledger(&voice.name, ledger));

    let text = match event {
        Some(event) => {
            let digest =
                Digest { head, clean, covered: round.map(|r| (r.diff, &r.outcome.coverage)), ..lists(&entries) };
            let wordless = matches!(event, Event::Approve(_)) && fresh.is_empty();
            let layout =
                lay_out(if wordless { String::new() } else { digest.render(voice) }, &fresh, powers.max_inline, voice);
            let body = signed(&layout.body, &ledger);
            plan.review = Some(NewReview { commit: (*head).to_owned(), event, body, comments: layout.comments });
            plan.spills = layout.spills;
            Some(layout.body)
        }
        None => memory.holder.map(|holder| {
            let edit = Edit { node: holder.node.clone(), body: signed(&holder.body, &ledger) };
            plan.ledger_edit = Some(edit).filter(|edit| edit.body != holder.body || holder.tampered);
            holder.body.clone()
        }),
    };
    plan.amendments = entries.iter().filter_map(|entry| entry.amendment(voice)).collect();
    plan.closings = entries.iter().filter_map(|entry| entry.closing(voice, head)).collect();
    if !plan.closings.is_empty() && plan.closings.iter().all(|closing| closing.can_resolve) {
        ledger.findings.iter_mut().for_each(|record| record.closing = false);
        plan.closed_body = text.map(|text| signed(&text, &ledger));
    }
    plan
}
