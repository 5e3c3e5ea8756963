//! A finding's way from the model's answer to the pull request: ground, match, gate, ladder.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use super::ground::{Ground, Grounded};
use super::identity::{Report, pair_up};
use super::lifecycle::State;
use super::memory::{Earlier, Memory};
use crate::answer::{Answer, Verdict};
use crate::diff::Diff;
use crate::diff::follow::{Follower, Track};
use crate::diff::since::Since;
use crate::diff::sources::Sources;
use crate::finding::{Confidence, Finding, Severity};
use crate::pull::Thread;
use crate::settings::Settings;

/// The first cycle without nits.
pub const NITS_STOP_AT: u32 = 3;

/// All that a finding is judged against.
pub struct Scene<'a> {
    pub head: &'a str,
    pub diff: &'a Diff,
    /// `None` before the first full review, and when the changes since cannot be known.
    pub since: Option<&'a Since>,
    pub cycle: u32,
    pub settings: &'a Settings,
    pub memory: &'a Memory<'a>,
    pub sources: &'a Sources,
}

/// What becomes of a finding. An index is into [`Memory::earlier`].
#[derive(Clone, Debug)]
pub enum Fate<'a> {
    /// It is posted, perhaps in the place of a fixed finding that has come back.
    New {
        returns: Option<usize>,
    },
    Repeat(usize),
    /// It repeats an open finding, which blocks from now on. Its words are added to that comment, to say why.
    Raises(usize),
    /// It blocks, and probably repeats an open finding. Its words are added to that comment, in case it does not.
    Joins(usize),
    /// The named bot said it first.
    Echo(&'a str, &'a Thread),
    Duplicate,
    Ungrounded,
    Unsure,
    Gated(String),
    OldCode,
    LateNit,
}

impl Fate<'_> {
    /// Its name in the findings file.
    pub fn word(&self) -> &'static str {
        match self {
            Self::New { .. } => "posted",
            Self::Repeat(_) => "repeat",
            Self::Raises(_) => "raised",
            Self::Joins(_) => "joined",
            Self::Echo(..) => "other_bot",
            Self::Duplicate => "duplicate",
            Self::Ungrounded => "ungrounded",
            Self::Unsure => "low_confidence",
            Self::Gated(_) => "gated",
            Self::OldCode => "old_code",
            Self::LateNit => "late_nit",
        }
    }

    /// It may hold model text.
    pub fn explain(&self) -> String {
        match self {
            Self::New { returns: None } => "posted".into(),
            Self::New { .. } => "posted: it was fixed and has come back".into(),
            Self::Repeat(_) => "dropped: it was posted before".into(),
            Self::Raises(_) => "posted before, and blocking from now on".into(),
            Self::Joins(_) => "added to the comment that it probably repeats".into(),
            Self::Echo(bot, _) => format!("dropped: {bot} said it first"),
            Self::Duplicate => "dropped: the answer has it twice".into(),
            Self::Ungrounded => "dropped: the code that it quotes was not found".into(),
            Self::Unsure => "dropped: below `min_confidence`".into(),
            Self::Gated(reason) => format!("dropped by the gate: {reason}"),
            Self::OldCode => "dropped: not blocking, and on code that was reviewed before".into(),
            Self::LateNit => format!("dropped: nits stop at review {NITS_STOP_AT}"),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Item<'a> {
    /// As the model gave it.
    pub proposed: Finding,
    /// With the severity that the gate left it.
    pub grounded: Option<Grounded>,
    /// The earlier finding that it speaks of, whatever its fate.
    pub repeats: Option<usize>,
    pub fate: Fate<'a>,
}

impl Item<'_> {
    /// Whether the gate's word on it could change the review.
    pub fn is_candidate(&self, binding: bool) -> bool {
        match self.fate {
            Fate::New { .. } | Fate::Raises(_) | Fate::Joins(_) => true,
            Fate::Echo(..) => binding && self.proposed.severity == Severity::Blocking,
            _ => false,
        }
    }

    /// The finding, if it is to be posted.
    pub fn fresh(&self) -> Option<&Grounded> {
        self.grounded.as_ref().filter(|_| matches!(self.fate, Fate::New { .. }))
    }
}

pub struct Triage<'a> {
    /// One for each proposed finding, in order, and then those that came back unreported.
    pub items: Vec<Item<'a>>,
    /// One for each earlier finding.
    pub tracks: Vec<Track>,
}

/// `verdicts` holds the gate's, by the index of the finding.
pub fn triage<'a>(scene: &Scene<'a>, answer: &Answer, verdicts: &BTreeMap<usize, Verdict>) -> Triage<'a> {
    let (ground, follower) =
        (Ground::new(scene.head, scene.diff, scene.sources), Follower::new(scene.head, scene.diff, scene.sources));
    let earlier = &scene.memory.earlier;
    let tracks: Vec<Track> = earlier.iter().map(|earlier| earlier.track(&follower)).collect();
    let mut items = sort_out(scene, &ground, &tracks, answer, verdicts);

    let mut reported = vec![false; earlier.len()];
    items.iter().filter_map(|item| item.repeats).for_each(|index| reported[index] = true);
    let unreported = earlier.iter().zip(&tracks).zip(reported).filter(|(_, reported)| !reported);
    let returned: Vec<Finding> = unreported.filter_map(|((earlier, track), _)| regression(earlier, track)).collect();
    items.extend(sort_out(
        scene,
        &ground,
        &tracks,
        &Answer { findings: returned, ..Answer::default() },
        &BTreeMap::new(),
    ));
    Triage { items, tracks }
}

/// A fix that was undone to the letter is a finding, whether or not the model sees it again.
fn regression(earlier: &Earlier, track: &Track) -> Option<Finding> {
    let Track::Stands { place, undisturbed: true } = track else { return None };
    (earlier.record.state == State::Rewritten && !earlier.record.waived).then(|| Finding {
        file: place.path.clone(),
        line: place.span.map(|span| span.1),
        start_line: place.span.map(|span| span.0),
        side: place.side,
        severity: earlier.record.severity,
        confidence: Confidence::High,
        title: earlier.title.clone(),
        body: earlier.body.to_owned(),
        rule: None,
        evidence: None,
        suggestion: None,
        same_as: Some(earlier.record.id.clone()),
    })
}

fn sort_out<'a>(
    scene: &Scene<'a>,
    ground: &Ground,
    tracks: &[Track],
    answer: &Answer,
    verdicts: &BTreeMap<usize, Verdict>,
) -> Vec<Item<'a>> {
    let grounded: Vec<Option<Grounded>> = answer.findings.iter().map(|finding| ground.finding(finding)).collect();
    let is_new = |found: &Grounded| scene.since.is_some_and(|since| since.touches(&found.anchor.place, &found.code));
    let reports = grounded.iter().enumerate();
    let reports =
        reports.filter_map(|(index, found)| found.as_ref().map(|found| (index, Report::new(found, is_new(found)))));
    let reports = distinct(reports, scene.settings.min_confidence);
    let pairs = pair_up(&reports, &scene.memory.earlier, tracks, &answer.threads, ground);
    let others = scene.memory.other_bots(scene.settings);
    // A fix can go and leave the finding's own code looking old: it came since the last full review, or stood elsewhere.
    let undone = |at: usize| match scene.memory.earlier[at].record.state {
        State::Rewritten => matches!(tracks[at], Track::Stands { .. }),
        _ => scene.since.is_some_and(|since| since.removes_from(&tracks[at].place().path)),
    };

    let item = |(index, finding): (usize, &Finding)| {
        let (verdict, repeats) = (verdicts.get(&index), pairs.get(&index).map(|(at, _)| *at));
        let doubtful = pairs.get(&index).is_some_and(|(_, found)| found.doubtful);
        let severity =
            verdict.and_then(|verdict| verdict.severity).map_or(finding.severity, |to| to.min(finding.severity));
        let known = repeats.map(|index| (index, &scene.memory.earlier[index].record));
        let known = known.filter(|(_, record)| !record.state.is_fixed());
        let dropped = match verdict {
            _ if finding.confidence < scene.settings.min_confidence => Some(Fate::Unsure),
            Some(verdict) if !verdict.keep => Some(Fate::Gated(verdict.reason.clone())),
            _ => None,
        };
        let fate = match (reports.get(&index), known, dropped) {
            (None, _, _) if grounded[index].is_some() => Fate::Duplicate,
            (_, Some((at, _)), None) if doubtful && severity == Severity::Blocking => Fate::Joins(at),
            (_, Some((at, record)), None)
                if severity == Severity::Blocking && record.severity < severity && scene.memory.would_block(at) =>
            {
                Fate::Raises(at)
            }
            (_, Some((at, _)), _) => Fate::Repeat(at),
            (_, None, Some(fate)) => fate,
            (None, None, None) => Fate::Ungrounded,
            (Some(report), None, None) => {
                let said = others.iter().find(|(_, thread)| still_says(thread) && report.echoes(thread));
                let echo = said.map(|(bot, thread)| Fate::Echo(bot, thread));
                ladder(scene, report, severity, repeats.is_some())
                    .filter(|_| !repeats.is_some_and(undone))
                    .or(echo)
                    .unwrap_or(Fate::New { returns: repeats })
            }
        };
        let demoted = |found: Grounded| Grounded { finding: Finding { severity, ..found.finding }, ..found };
        // A stale quote drops the finding, yet the model has still said that the earlier one is not fixed.
        let named = |earlier: &Earlier| {
            earlier.record.is_open() && finding.same_as.as_deref().map(str::trim) == Some(&earlier.record.id)
        };
        let repeats =
            repeats.or_else(|| grounded[index].is_none().then(|| scene.memory.earlier.iter().position(named))?);
        Item { proposed: finding.clone(), grounded: grounded[index].clone().map(demoted), repeats, fate }
    };
    answer.findings.iter().enumerate().map(item).collect()
}

/// A bot that resolved its own thread has taken its word back.
fn still_says(thread: &Thread) -> bool {
    !thread.resolved_by.as_ref().is_some_and(|by| by.is_bot())
}

/// Later cycles ask for less and less, so that a pull request can be finished.
fn ladder<'a>(scene: &Scene, report: &Report, severity: Severity, returns: bool) -> Option<Fate<'a>> {
    let reviewed_before = scene.memory.ledger.baseline.is_some();
    match severity {
        Severity::Blocking => None,
        _ if scene.since.is_some() && !report.on_new_code => Some(Fate::OldCode),
        Severity::Nit if reviewed_before && scene.cycle >= NITS_STOP_AT && !returns => Some(Fate::LateNit),
        _ => None,
    }
}

/// Of the reports that say the same, keeps one that is sure enough, the most severe, and then the surest.
fn distinct<'a>(reports: impl Iterator<Item = (usize, Report<'a>)>, enough: Confidence) -> BTreeMap<usize, Report<'a>> {
    let mut reports: Vec<_> = reports.collect();
    reports.sort_by_key(|(_, report)| {
        let Finding { severity, confidence, .. } = report.grounded.finding;
        Reverse((confidence >= enough, severity, confidence))
    });
    let mut by_path: HashMap<&str, Vec<(usize, Report)>> = HashMap::new();
    for (index, report) in reports {
        let kept = by_path.entry(&report.place().path).or_default();
        if !kept.iter().any(|(_, other)| report.duplicates(other)) {
            kept.push((index, report));
        }
    }
    by_path.into_values().flatten().collect()
}
