//! What must hold, judged from the true code and from what a reader sees. It never opens a marker.
//!
//! A run that was struck by a fault may or may not have recorded what it saw. So the oracle knows some things
//! only as [`Known::Maybe`], and then accepts both outcomes until a healthy run decides.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};

use super::code::{Code, DECOY, DEFECTS, NOTES};
use crate::support::{AUTHOR, ReviewState, Thread, World, visible};

pub const MAINTAINER: &str = "maintainer";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Known {
    #[default]
    No,
    Maybe,
    Yes,
}

/// The last time that a defect was posted.
#[derive(Clone, Debug)]
struct Posting {
    /// `None` for a note.
    thread: Option<u64>,
    code: Code,
    /// Whether a review has seen the defect gone.
    fixed: Known,
    /// By the dismissal of a review.
    waived: Known,
    /// A person has ended it, by resolving or deleting.
    settled: bool,
    ever_settled: bool,
    /// Its comment was deleted and it does not block, so nothing need remember it.
    forgotten: bool,
    /// A person has opened its thread again after we resolved it.
    reopened: bool,
}

/// What the model of one run was shown, and what it said.
#[derive(Clone, Debug)]
pub struct Attempt {
    pub head: String,
    pub code: Code,
    /// `None` without a usable answer.
    pub reported: Option<Vec<usize>>,
    pub unread: Option<String>,
    /// The defects that were new since the last full review when the run began.
    pub new: Vec<usize>,
}

#[derive(Default)]
pub struct Oracle {
    verdict_mode: bool,
    postings: [Option<Posting>; DEFECTS.len()],
    /// Each defect with every comment or review that has shown it in full.
    seen: BTreeSet<(usize, u64)>,
    reviews_seen: usize,
    /// The code that a model has read in full.
    reviewed: Vec<Code>,
    /// The code that the last full review may have been of.
    baselines: Vec<Code>,
    /// Whether the clean note has been posted since a finding was last open.
    noted: Known,
    /// A person has dismissed our approval, and no model has run since.
    overruled: bool,
}

fn shows_fixed(thread: &Thread, world: &World) -> bool {
    thread.resolved_by.as_ref() == Some(&world.viewer) || visible(thread.body()).contains("**Fixed**")
}

impl Oracle {
    pub fn new(verdict_mode: bool) -> Self {
        Self { verdict_mode, ..Self::default() }
    }

    pub fn new_defects(&self, code: &Code) -> Vec<usize> {
        (0..DEFECTS.len()).filter(|&it| code.has(it) && self.baselines.iter().all(|old| !old.has(it))).collect()
    }

    /// A person does something to the thread of a defect, if it has one that allows it.
    pub fn handle(&mut self, world: &mut World, code: &Code, defect: usize, choice: u8) -> Option<&'static str> {
        let posting = self.postings[defect].as_mut()?;
        let thread = world.threads.iter().find(|thread| Some(thread.id) == posting.thread)?.clone();
        let (ours, blocks) = (thread.resolved_by.as_ref() == Some(&world.viewer), DEFECTS[defect].blocks());
        let done = match (choice, &thread.resolved_by) {
            (0, _) if !posting.ever_settled => {
                world.delete_comment(thread.id);
                (posting.settled, posting.forgotten) = (!blocks, !blocks);
                "delete"
            }
            (_, Some(_)) if ours && posting.fixed == Known::Yes => {
                world.unresolve(thread.id);
                posting.reopened = true;
                "reopen ours"
            }
            (_, Some(_)) if !ours && posting.fixed == Known::No && code.has(defect) => {
                world.unresolve(thread.id);
                // It may end again before any run has seen it open, and then the last note still stands.
                (posting.settled, self.noted) = (false, self.noted.min(Known::Maybe));
                "unresolve"
            }
            (1..=2, None) if !shows_fixed(&thread, world) && !posting.reopened => {
                world.resolve(AUTHOR, thread.id);
                posting.settled = !(blocks && self.verdict_mode);
                "the author resolves"
            }
            (_, None) if !shows_fixed(&thread, world) && !posting.reopened => {
                world.resolve(MAINTAINER, thread.id);
                posting.settled = true;
                "a maintainer resolves"
            }
            _ => return None,
        };
        posting.ever_settled |= posting.settled;
        Some(done)
    }

    /// A person dismisses our standing review, if there is one.
    pub fn dismiss(&mut self, world: &mut World, who: &str) -> Option<()> {
        let state = world.verdict()?;
        world.dismiss(who, world.our_reviews().iter().rfind(|review| review.state == state)?.id, "No.");
        self.overruled |= state == ReviewState::Approved;
        if state == ReviewState::ChangesRequested && who != AUTHOR {
            for posting in self.postings.iter_mut().flatten().filter(|posting| posting.waived != Known::Yes) {
                posting.waived = if posting.ever_settled { Known::Maybe } else { Known::Yes };
            }
        }
        Some(())
    }

    fn defects(&self, test: impl Fn(usize, &Posting) -> bool) -> Vec<usize> {
        (0..DEFECTS.len()).filter(|&it| self.postings[it].as_ref().is_some_and(|posting| test(it, posting))).collect()
    }

    fn surely_open(&self) -> Vec<usize> {
        self.defects(|_, posting| posting.fixed == Known::No && !posting.settled)
    }

    fn surely_blocking(&self) -> Vec<usize> {
        let unwaived = self.defects(|defect, posting| DEFECTS[defect].blocks() && posting.waived == Known::No);
        unwaived.into_iter().filter(|defect| self.surely_open().contains(defect)).collect()
    }

    /// Takes in a finished `post`. `result` is its output, and `None` if a fault was in its way.
    pub fn after_post(&mut self, world: &World, code: &Code, run: &Attempt, result: Option<&str>) -> Result<()> {
        let answered = run.reported.is_some() && run.head == world.pr.head;
        let judged = answered && matches!(result, Some("findings" | "clean" | "partial"));
        if answered {
            self.note_review(run, judged);
        }
        self.note_postings(world, code)?;
        if judged {
            self.nothing_is_lost(run)?;
        }
        self.no_false_all_clear(world, run, answered)?;
        for thread in world.our_threads().iter().filter(|thread| shows_fixed(thread, world)) {
            let open = self.defects(|_, posting| posting.thread == Some(thread.id) && posting.fixed == Known::No);
            ensure!(open.is_empty(), "lost: {open:?} is shown as fixed");
        }
        if result.is_some() && world.verdict() == Some(ReviewState::Approved) {
            ensure!(self.reviewed.contains(code), "false all-clear: an approval stands on unreviewed code");
            ensure!(self.surely_blocking().is_empty(), "false all-clear: an approval stands over a blocker");
        }
        if result == Some("findings") {
            self.noted = Known::No;
        }
        match result {
            Some("findings" | "clean") => self.state_is_right(world, true),
            Some("skipped") => self.state_is_right(world, false),
            _ => Ok(()),
        }
    }

    fn note_review(&mut self, run: &Attempt, judged: bool) {
        let surely_read = judged && run.unread.as_ref().is_none_or(|path| path == NOTES);
        for defect in self.defects(|defect, posting| !run.code.has(defect) && !posting.settled) {
            let posting = self.postings[defect].as_mut().expect("it was posted");
            posting.fixed = if surely_read || posting.fixed == Known::Yes { Known::Yes } else { Known::Maybe };
        }
        if run.unread.is_none() {
            self.baselines.retain(|_| !judged);
            self.baselines.push(run.code.clone());
            self.reviewed.push(run.code.clone());
            self.overruled &= !judged;
        }
    }

    fn note_postings(&mut self, world: &World, code: &Code) -> Result<()> {
        ensure!(world.times_visible(DECOY) == 0, "what the gate dropped was posted");
        let threads = world.our_threads().into_iter().map(|thread| (thread.id, true, visible(thread.body())));
        let reviews = world.our_reviews().into_iter().map(|review| (review.id, false, visible(&review.body)));
        for (id, inline, text) in threads.chain(reviews) {
            for (defect, it) in DEFECTS.iter().enumerate() {
                let times = text.matches(&format!("**{}: {}**", it.label, it.title)).count();
                if times == 0 || !self.seen.insert((defect, id)) {
                    continue;
                }
                let may_return = |last: &Posting| last.fixed != Known::No || last.forgotten;
                ensure!(times == 1 && self.postings[defect].as_ref().is_none_or(may_return), "posted twice: {defect}");
                ensure!(code.has(defect), "{defect} was posted, and the head does not have it");
                self.noted = Known::No;
                self.postings[defect] = Some(Posting {
                    thread: inline.then_some(id),
                    code: code.clone(),
                    fixed: Known::No,
                    waived: Known::No,
                    settled: false,
                    ever_settled: false,
                    forgotten: false,
                    reopened: false,
                });
            }
        }
        Ok(())
    }

    /// Every defect that was due is on the pull request, and open unless a person has ended it.
    fn nothing_is_lost(&mut self, run: &Attempt) -> Result<()> {
        for (defect, it) in DEFECTS.iter().enumerate() {
            let last = self.postings[defect].as_mut();
            let reported = run.reported.iter().flatten().any(|reported| *reported == defect);
            let undone = last.as_ref().is_some_and(|last| last.code == run.code && last.waived == Known::No);
            let due = reported && (it.blocks() || (it.label != "Nit" && run.new.contains(&defect)));
            match last {
                _ if !due && !undone => {}
                Some(last) if last.settled => {}
                // It was not posted anew, so its fix cannot have been recorded.
                Some(last) if last.fixed != Known::Yes => last.fixed = Known::No,
                _ => anyhow::bail!("lost: {defect} was due, and is not open"),
            }
        }
        Ok(())
    }

    fn no_false_all_clear(&mut self, world: &World, run: &Attempt, answered: bool) -> Result<()> {
        let reviews = world.our_reviews();
        for review in &reviews[std::mem::replace(&mut self.reviews_seen, reviews.len())..] {
            ensure!(self.verdict_mode || review.state == ReviewState::Commented, "a verdict in advisory mode");
            ensure!(review.commit == world.pr.head, "a review of an old head");
            if visible(&review.body).contains("no issues") {
                ensure!(answered && run.unread.is_none(), "false all-clear: a note without a full review");
                ensure!(self.surely_open().is_empty(), "false all-clear: a note while a finding is open");
                ensure!(std::mem::replace(&mut self.noted, Known::Yes) != Known::Yes, "a second clean note");
            }
            if review.state == ReviewState::Approved {
                ensure!(self.reviewed.contains(&run.code), "false all-clear: an approval of unreviewed code");
                ensure!(self.surely_blocking().is_empty(), "false all-clear: an approval over a blocker");
            }
        }
        Ok(())
    }

    /// After a healthy run on a head that is reviewed in full.
    fn state_is_right(&self, world: &World, answered: bool) -> Result<()> {
        let perhaps_open = self.defects(|_, posting| posting.fixed != Known::Yes && !posting.settled);
        let waived = self.defects(|defect, posting| !DEFECTS[defect].blocks() || posting.waived == Known::Yes);
        let verdict = world.verdict();
        if self.verdict_mode && !self.surely_blocking().is_empty() {
            ensure!(verdict == Some(ReviewState::ChangesRequested), "wrong state: {verdict:?} over a blocker");
        } else if self.verdict_mode && perhaps_open.iter().all(|defect| waived.contains(defect)) {
            let approval = world.actions_may_approve.then_some(ReviewState::Approved);
            ensure!(
                verdict == approval || (self.overruled && verdict.is_none()),
                "wrong state: {verdict:?} when clear"
            );
        }
        let note_is_due = !self.verdict_mode && answered && perhaps_open.is_empty();
        ensure!(!note_is_due || self.noted != Known::No, "wrong state: no clean note");
        ensure!(world.our_comments().is_empty(), "wrong state: a notice of failure remains");
        for thread in world.our_threads() {
            let of =
                |test: fn(&Posting) -> bool| !self.defects(|_, it| it.thread == Some(thread.id) && test(it)).is_empty();
            let closed = thread.resolved_by.is_some() || shows_fixed(&thread, world);
            match of(|posting| posting.reopened) {
                // Its comment may show the fix from before: a resolve that is not confirmed gets the edit too.
                true => ensure!(thread.resolved_by.is_none(), "wrong state: a reopened thread was resolved again"),
                false => ensure!(closed || !of(|it| it.fixed == Known::Yes), "wrong state: a fixed thread is open"),
            }
        }
        Ok(())
    }
}
