//! Decides what our standing review should be, and how to get there from what it is.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::marker::{Ledger, Marker, Record};
use crate::pull::{Review, ReviewState};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    #[default]
    Advisory,
    Verdict,
}

/// The right to approve or to request changes. Only verdict mode yields one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Authority(());

impl Mode {
    pub fn authority(self) -> Option<Authority> {
        (self == Self::Verdict).then_some(Authority(()))
    }
}

/// The kind of a review that we post.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    Comment,
    Approve(Authority),
    RequestChanges(Authority),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Verdict {
    Approve,
    RequestChanges,
    #[default]
    None,
}

impl Verdict {
    pub fn word(self) -> &'static str {
        match self {
            Self::Approve => "approve",
            Self::RequestChanges => "request_changes",
            Self::None => "none",
        }
    }
}

/// What branch protection sees of us. GitHub keeps one verdict for a login, which other workflows may share.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Standing {
    /// Our last verdict, if it is still in force.
    pub verdict: Verdict,
    /// The review to dismiss in order to end it.
    pub review: u64,
    /// Our last verdict's review, if that was dismissed.
    pub dismissed: Option<u64>,
    /// A person dismissed our approval of this very patch.
    pub overruled: bool,
    /// A block under our login is not ours to lift: another workflow's, or one whose marker was edited.
    pub held: bool,
    /// Someone edited the standing block, which may have named blockers that we no longer know.
    pub edited: bool,
}

impl Standing {
    /// From the submitted reviews of our login, oldest first.
    pub fn of(reviews: &[&Review], name: &str) -> Self {
        let trusted =
            |review: &Review| Marker::ledger(&review.post.body)?.read::<Ledger>().filter(|_| !review.post.tampered);
        let (mut verdicts, mut newest, mut last) = (HashMap::new(), HashMap::new(), None);
        for &review in reviews {
            // An edited approval may be ours whatever it says now, and must not outlast its head.
            let edited_approval = review.post.tampered && review.state == ReviewState::Approved;
            let marked = || Marker::ledger(&review.post.body).map(|marker| marker.name);
            let owner = edited_approval.then_some(name).or_else(marked);
            newest.insert(owner, review);
            if review.state != ReviewState::Commented {
                verdicts.insert(owner, review);
                last = Some(review);
            }
        }
        let Some(last) = last else { return Self::default() };
        let blocks = |review: &Review| review.state == ReviewState::ChangesRequested;
        let unexplained = blocks(last) && trusted(last).is_none();
        let mut others = verdicts.iter().filter(|(owner, review)| owner.is_some_and(|o| o != name) && blocks(review));
        let has_blockers = |review| trusted(review).is_none_or(|ledger| ledger.findings.iter().any(Record::blocks));
        let ours = verdicts.get(&Some(name));
        Self {
            verdict: match ours.map(|review| review.state).filter(|state| *state == last.state) {
                Some(ReviewState::Approved) => Verdict::Approve,
                Some(ReviewState::ChangesRequested) if !unexplained => Verdict::RequestChanges,
                _ => Verdict::None,
            },
            review: last.post.id,
            dismissed: ours.filter(|review| review.state == ReviewState::Dismissed).map(|review| review.post.id),
            overruled: false,
            edited: blocks(last) && last.post.tampered,
            held: unexplained || others.any(|(owner, _)| newest.get(owner).is_some_and(|review| has_blockers(review))),
        }
    }
}

/// What a verdict rests on.
#[derive(Clone, Copy, Debug)]
pub struct Grounds {
    /// `None` in advisory mode, on our own pull request, and in a run that posts nothing.
    pub authority: Option<Authority>,
    pub may_approve: bool,
    /// This head is reviewed in full.
    pub reviewed: bool,
    pub blockers: bool,
    /// There is something to say whatever the verdict.
    pub news: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ruling {
    /// A verdict that has to be posted.
    pub event: Option<Event>,
    /// Whether to dismiss the standing review.
    pub dismiss: bool,
    /// What stands afterwards.
    pub verdict: Verdict,
}

pub fn rule(standing: &Standing, grounds: Grounds) -> Ruling {
    let Grounds { authority, may_approve, reviewed, blockers, news } = grounds;
    let deserved = match () {
        _ if blockers => Verdict::RequestChanges,
        _ if reviewed && may_approve && !standing.held && !standing.overruled => Verdict::Approve,
        _ => Verdict::None,
    };
    let event = authority.filter(|_| news || standing.verdict != deserved).and_then(|authority| match deserved {
        Verdict::Approve => Some(Event::Approve(authority)),
        Verdict::RequestChanges => Some(Event::RequestChanges(authority)),
        Verdict::None => None,
    });
    let stands = event.is_some() || standing.verdict == deserved;
    let shared_block = standing.held && standing.verdict == Verdict::RequestChanges;
    Ruling {
        event,
        dismiss: !stands && standing.verdict != Verdict::None && !shared_block,
        verdict: if stands { deserved } else { Verdict::None },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_approval_stands_without_every_ground() {
        for bits in 0..192 {
            let bit = |n: u32| bits >> n & 1 == 1;
            let verdict = [Verdict::Approve, Verdict::RequestChanges, Verdict::None][bits >> 6];
            let standing = Standing { verdict, held: bit(0), ..Standing::default() };
            let mode = if bit(1) { Mode::Verdict } else { Mode::Advisory };
            let grounds = Grounds {
                authority: mode.authority(),
                may_approve: bit(2),
                reviewed: bit(3),
                blockers: bit(4),
                news: bit(5),
            };
            let ruling = rule(&standing, grounds);
            let approved = match ruling.event {
                Some(event) => matches!(event, Event::Approve(_)),
                None => verdict == Verdict::Approve && !ruling.dismiss,
            };
            assert!(!approved || (grounds.reviewed && grounds.may_approve && !grounds.blockers && !standing.held));
            assert_eq!(approved, ruling.verdict == Verdict::Approve);
            assert!(mode == Mode::Verdict || ruling.event.is_none());
            assert!(!(grounds.blockers && verdict == Verdict::RequestChanges && ruling.dismiss));
        }
    }
}
