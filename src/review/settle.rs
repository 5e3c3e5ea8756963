//! Brings each earlier finding up to date with a review.

use std::collections::HashMap;

use super::coverage::Coverage;
use super::ground::{Claim, Ground, Located};
use super::identity::is_of_code;
use super::lifecycle::{Observation, State, Word, after_review};
use super::marker::Record;
use super::memory::Earlier;
use super::quote::{Haystack, readings};
use super::triage::{Fate, Item, Scene, Triage};
use crate::answer::{ThreadReport, ThreadStatus};
use crate::diff::anchor::Anchor;
use crate::diff::follow::Track;
use crate::diff::sources::Source;
use crate::finding::Severity;

/// The new record of each earlier finding.
pub fn settle(scene: &Scene, triage: &Triage, said: &[ThreadReport], coverage: &Coverage) -> Vec<Record> {
    let ground = Ground::new(scene.head, scene.diff, scene.sources);
    let mut words: HashMap<&str, Vec<&ThreadReport>> = HashMap::new();
    said.iter().for_each(|report| words.entry(report.id.trim()).or_default().push(report));
    let mut reports: HashMap<usize, Vec<&Item>> = HashMap::new();
    triage
        .items
        .iter()
        .filter_map(|item| Some((item.repeats?, item)))
        .for_each(|(at, item)| reports.entry(at).or_default().push(item));

    let settle_one = |(at, (earlier, track)): (usize, (&Earlier, &Track))| {
        let (said, reports) = (words.get(earlier.record.id.as_str()), reports.get(&at));
        let (said, reports) = (said.map_or(&[][..], Vec::as_slice), reports.map_or(&[][..], Vec::as_slice));
        let locate = |report: &ThreadReport| ground.quote(report.evidence.as_deref()?, track.place().into());
        let verified = |report: &&ThreadReport| match report.status {
            ThreadStatus::Open => Word::Open,
            ThreadStatus::Withdrawn if earlier.answered_by_a_person => Word::Withdrawn,
            ThreadStatus::Fixed
                if earlier.record.is_open() && shows_a_change(scene, earlier, track, report, locate(report)) =>
            {
                Word::Fixed
            }
            _ => Word::Silence,
        };
        let changed = matches!(track, Track::Changed(_));
        let rechecked = is_of_code(&earlier.record.anchor.place, &earlier.record.rule);
        let seen = Observation {
            word: match reports {
                [] if rechecked => Word::Fixed,
                [] => said.iter().map(verified).max().unwrap_or_default(),
                _ => Word::Open,
            },
            rewritten: changed && coverage.has_read(scene.diff, &track.place().path),
            reposted: reports.iter().any(|item| matches!(item.fate, Fate::New { .. })),
        };
        let mut record = Record { state: after_review(earlier.record.state, seen), ..earlier.record.clone() };
        if changed && seen.word == Word::Open && !record.state.ended_by_us() {
            let reported = reports.iter().find_map(|item| item.grounded.as_ref()).map(|found| found.anchor.clone());
            let quoted = || said.iter().find_map(|report| locate(report)).map(|found| found.anchor);
            record.anchor =
                reported.or_else(quoted).unwrap_or_else(|| ground.unquoted(Claim::from(track.place())).anchor);
        }
        if reports.iter().any(|item| matches!(item.fate, Fate::Raises(_) | Fate::Joins(_))) {
            (record.severity, record.state) = (Severity::Blocking, State::Open);
        }
        record.closing |= record.state.ended_by_us() && !earlier.record.state.ended_by_us();
        record
    };
    scene.memory.earlier.iter().zip(&triage.tracks).enumerate().map(settle_one).collect()
}

/// Whether the quoted code has come, gone or moved since the finding was anchored, in the file where it was found.
fn shows_a_change(
    scene: &Scene,
    earlier: &Earlier,
    track: &Track,
    report: &ThreadReport,
    found: Option<Located>,
) -> bool {
    let Anchor { commit, place, .. } = &earlier.record.anchor;
    // A fix may only indent or move its lines.
    let touched = |found: &Located| scene.since.is_some_and(|since| since.touches(&found.anchor.place, &found.code));
    // The changes since the last full review may hold the very lines that a partial one then found at fault.
    let ledger = &scene.memory.ledger;
    let is_older = ledger.baseline.as_ref().is_some_and(|full| [&ledger.head, commit].contains(&&full.head));
    if commit != scene.head && is_older && found.as_ref().is_some_and(touched) {
        return true;
    }
    let now = found.as_ref().map_or(&track.place().path, |found| &found.anchor.place.path);
    let then = if *now == track.place().path { &place.path } else { now };
    let texts =
        [(commit.as_str(), then), (scene.head, now)].map(|(commit, path)| match scene.sources.get(commit, path) {
            Source::Text(text) => Some(Haystack::of_file(&text.raw)),
            Source::Absent => Some(Haystack::of_file("")),
            Source::Binary | Source::Unread => None,
        });
    // Without the finding's own file, the commit is gone, and everything would look new.
    let known = place.span.is_none() || scene.sources.get(commit, &place.path).text().is_some() || found.is_none();
    let ([Some(before), Some(after)], true) = (texts, known) else { return false };
    readings(report.evidence.as_deref().unwrap_or_default()).iter().any(|reading| {
        let needle = reading.lines.concat();
        before.hits(&needle).count() != after.hits(&needle).count()
    })
}
