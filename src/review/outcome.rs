//! Everything that one review found and settled, before any of it is written.

use std::collections::BTreeMap;

use super::coverage::Coverage;
use super::ground::resolve_path;
use super::marker::Record;
use super::settle::settle;
use super::triage::{Fate, Item, Scene, triage};
use crate::answer::{Answer, Verdict};
use crate::diff::anchor::Place;
use crate::finding::Severity;

pub struct Outcome<'a> {
    pub items: Vec<Item<'a>>,
    /// For each earlier finding, its new record and where it stands now.
    pub earlier: Vec<(Record, Place)>,
    pub coverage: Coverage,
}

/// `verdicts` holds the gate's, by the index of the finding.
pub fn judge<'a>(
    scene: &Scene<'a>,
    answer: &Answer,
    verdicts: &BTreeMap<usize, Verdict>,
    coverage: &Coverage,
) -> Outcome<'a> {
    let triage = triage(scene, answer, verdicts);
    let records = settle(scene, &triage, &answer.threads, coverage);
    let lost = |item: &&Item| matches!(item.fate, Fate::Ungrounded) && item.proposed.severity == Severity::Blocking;
    let ungrounded =
        triage.items.iter().filter(lost).map(|item| resolve_path(scene.diff, &item.proposed.file)).collect();
    let placed = records.into_iter().zip(&triage.tracks).map(|(record, track)| {
        let place = if record.anchor.commit == scene.head { &record.anchor.place } else { track.place() }.clone();
        (record, place)
    });
    Outcome { earlier: placed.collect(), coverage: Coverage { ungrounded, ..coverage.clone() }, items: triage.items }
}
