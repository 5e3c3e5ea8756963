//! Each finding as a run leaves it: its record, its line in the review, and the writes to its thread.

use std::collections::HashMap;

use super::body::{Digest, Mention};
use super::comment::{self, Voice};
use super::ground::Grounded;
use super::identity::rule_hash;
use super::lifecycle::State;
use super::marker::Record;
use super::memory::{Earlier, Memory};
use super::outcome::Outcome;
use super::plan::{Closing, Edit};
use super::triage::{Fate, Item};
use crate::diff::anchor::Place;
use crate::finding::Severity;
use crate::text::short_digest;

/// The record of a finding that is about to be posted. The same words can come back at the same commit, after a
/// force-push, so the id takes a `salt`.
pub fn record_of(found: &Grounded, salt: &str) -> Record {
    let Grounded { finding, anchor, .. } = found;
    Record {
        id: short_digest([salt, &anchor.commit, &anchor.place.to_string(), &finding.title, &finding.body], 8),
        severity: finding.severity,
        anchor: anchor.clone(),
        rule: rule_hash(finding.rule.as_deref()),
        state: State::Open,
        waived: false,
        closing: false,
        echo: None,
        title: String::new(),
    }
}

/// A finding as this run leaves it.
pub struct Entry<'a> {
    pub record: Record,
    /// What the pull request says of it without the ledger.
    posted: Option<Record>,
    mention: Mention<'a>,
    origin: Origin<'a>,
    /// A report whose words join its comment.
    joining: Option<&'a Grounded>,
}

enum Origin<'a> {
    Earlier(&'a Earlier<'a>),
    Fresh(&'a Grounded),
    /// Another bot has just said it.
    Echo,
}

/// The earlier findings, and then what `run` has found.
pub fn entries<'a>(memory: &'a Memory, outcome: Option<&'a Outcome>, run: &str, voice: &Voice) -> Vec<Entry<'a>> {
    // A path in which no code was found is only the model's word, and a marker can be decoded.
    let storable = |mut record: Record| {
        if record.anchor.hash.is_none() {
            record.anchor.place.path = voice.bare_path(&record.anchor.place.path);
        }
        record
    };
    let salt = format!("{run} {}", memory.earlier.len());
    let items = || outcome.into_iter().flat_map(|outcome| &outcome.items);
    let joins = |item: &'a Item| {
        if let Fate::Joins(at) | Fate::Raises(at) = item.fate { Some((at, item.grounded.as_ref()?)) } else { None }
    };
    let joining: HashMap<usize, &Grounded> = items().filter_map(joins).collect();
    let known = memory.earlier.iter().enumerate().map(|(at, earlier)| {
        let settled = outcome.and_then(|outcome| outcome.earlier.get(at));
        let (record, place): (_, &Place) =
            settled.map_or((&earlier.record, &earlier.record.anchor.place), |(r, p)| (r, p));
        let shown = earlier.posted.as_ref().is_some_and(|posted| posted.state.ended_by_us());
        let closing =
            record.closing && !shown && earlier.own_thread().is_some_and(|thread| thread.resolved_by.is_none());
        let mention = Mention { severity: record.severity, title: &earlier.title, place, url: earlier.url };
        Entry {
            record: storable(Record { closing, ..record.clone() }),
            posted: earlier.posted.clone(),
            mention,
            origin: Origin::Earlier(earlier),
            joining: joining.get(&at).copied(),
        }
    });
    let found = items().filter_map(|item: &Item| {
        let found = item.grounded.as_ref()?;
        let Grounded { finding, anchor, .. } = found;
        let mention = Mention { severity: finding.severity, title: &finding.title, place: &anchor.place, url: None };
        let record = storable(record_of(found, &salt));
        match item.fate {
            Fate::New { .. } => Some(Entry {
                posted: Some(record.clone()),
                record,
                mention,
                origin: Origin::Fresh(found),
                joining: None,
            }),
            Fate::Echo(_, thread) => {
                let state = memory.viewpoint.state_in(thread, State::Open, finding.severity);
                let record = Record { state, echo: Some(thread.node.clone()), ..record };
                // Only a blocker of theirs is worth remembering.
                let posted = (finding.severity != Severity::Blocking).then(|| record.clone());
                Some(Entry {
                    record,
                    posted,
                    mention: Mention { url: Some(&thread.first.url), ..mention },
                    origin: Origin::Echo,
                    joining: None,
                })
            }
            _ => None,
        }
    });
    known.chain(found).collect()
}

impl<'a> Entry<'a> {
    /// The finding, if this run posts it.
    pub fn fresh(&self) -> Option<(Record, &'a Grounded)> {
        if let Origin::Fresh(found) = self.origin { Some((self.record.clone(), found)) } else { None }
    }

    pub fn begins_to_block(&self) -> bool {
        self.record.blocks() && !self.before().is_some_and(Record::blocks)
    }

    /// It has become a blocker, and has no open thread to show that.
    pub fn needs_a_review(&self) -> bool {
        self.begins_to_block()
            && matches!(self.origin, Origin::Earlier(earlier) if earlier.thread.is_none_or(|thread| thread.resolved_by.is_some()))
    }

    fn before(&self) -> Option<&Record> {
        if let Origin::Earlier(earlier) = self.origin { Some(&earlier.record) } else { None }
    }

    /// Its line in the ledger, if it needs one.
    pub fn remembered(&self, voice: &Voice) -> Option<Record> {
        let blocking = self.record.severity == Severity::Blocking && self.record.state != State::Regressed;
        let title = if blocking { voice.plain(self.mention.title) } else { String::new() };
        let record = Record { title, ..self.record.clone() };
        (self.posted.as_ref() != Some(&record)).then_some(record)
    }

    pub fn closing(&self, voice: &Voice, head: &str) -> Option<Closing> {
        let Origin::Earlier(earlier) = self.origin else { return None };
        let thread = earlier.own_thread().filter(|_| self.record.closing)?;
        let body = voice.ended(&thread.first.body, &self.record, head);
        Some(Closing {
            thread: thread.node.clone(),
            edit: Edit { node: thread.first.node.clone(), body },
            can_resolve: thread.can_resolve,
        })
    }

    /// A blocker's label, and the words that join it.
    pub fn amendment(&self, voice: &Voice) -> Option<Edit> {
        let Origin::Earlier(earlier) = self.origin else { return None };
        let first = &earlier.own_thread().filter(|thread| self.record.blocks() && !thread.first.tampered)?.first;
        let raised = comment::raised(&first.body);
        let joined = self.joining.and_then(|found| voice.joined(raised.as_ref().unwrap_or(&first.body), found));
        Some(Edit { node: first.node.clone(), body: joined.or(raised)? })
    }
}

/// The lists of a review's body.
pub fn lists<'a>(entries: &[Entry<'a>]) -> Digest<'a> {
    let mut digest = Digest::default();
    for entry in entries {
        let list = match entry.origin {
            Origin::Fresh(_) => &mut digest.new,
            _ if entry.record.is_open() => &mut digest.open,
            _ if entry.record.state.is_fixed() && entry.before().is_some_and(Record::is_open) => &mut digest.fixed,
            _ => continue,
        };
        list.push(entry.mention.clone());
    }
    digest
}
