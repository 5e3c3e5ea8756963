//! Whether two reports are one finding: the place, plus the subject.
//!
//! The weaker the tie of place, the surer the subject must be. A blocking report needs more than others,
//! because a duplicate is better than a lost blocker.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use strsim::sorensen_dice;

use super::ground::{Ground, Grounded};
use super::lifecycle::State;
use super::memory::Earlier;
use super::subject::{Likeness, Subject};
use crate::answer::{ThreadReport, ThreadStatus};
use crate::diff::anchor::{Place, Span};
use crate::diff::follow::Track;
use crate::finding::Severity;
use crate::pull::Thread;
use crate::settings;
use crate::text::short_digest;

/// Models and bots pick different lines of one statement.
const NEAR_LINES: u32 = 3;
/// A longer rewrite says little about where a finding's code went.
const NARROW_LINES: u32 = 8;
/// The share of their pairs of letters from which two lines do the same thing.
const ALIKE_CODE: f64 = 0.5;
const CATCH_ALL_RULES: [&str; 9] = ["correctness", "bug", "logic", "general", "other", "misc", "none", "null", "n/a"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Closeness {
    Apart,
    SameFile,
    Near,
    Same,
}

fn closeness(a: &Place, b: &Place) -> Closeness {
    match a.span.zip(b.span).map(|(a, b)| a.distance(b)) {
        _ if a.path != b.path => Closeness::Apart,
        None => Closeness::Near,
        Some(0) if a.side == b.side => Closeness::Same,
        Some(..=NEAR_LINES) => Closeness::Near,
        Some(_) => Closeness::SameFile,
    }
}

/// A rule's id as a marker keeps it. One that fits any finding says nothing, and counts as none.
pub fn rule_hash(rule: Option<&str>) -> Option<String> {
    let rule = rule?.trim().to_lowercase();
    (!CATCH_ALL_RULES.contains(&rule.as_str())).then(|| short_digest([rule], 4))
}

/// A grounded finding, ready for comparing.
pub struct Report<'a> {
    pub grounded: &'a Grounded,
    subject: Subject,
    /// Its code has changed since the last full review.
    pub on_new_code: bool,
}

/// How well a report matches an earlier finding.
#[derive(Clone, Copy, Debug)]
pub struct Match {
    closeness: Closeness,
    likeness: Likeness,
    named: bool,
    /// The report blocks, and may be about a second problem. So its words must not be lost.
    pub doubtful: bool,
}

impl<'a> Report<'a> {
    pub fn new(grounded: &'a Grounded, on_new_code: bool) -> Self {
        let subject = Subject::new(&grounded.finding.title, &grounded.finding.body, &grounded.code);
        Self { grounded, subject, on_new_code }
    }

    pub fn place(&self) -> &'a Place {
        &self.grounded.anchor.place
    }

    pub fn blocks(&self) -> bool {
        self.grounded.finding.severity == Severity::Blocking
    }

    fn likeness(&self, title: &str, body: &str) -> Likeness {
        self.subject.likeness(&Subject::new(title, body, &self.grounded.code))
    }

    /// Whether it repeats another finding of the same answer. The same mistake on the next line is no repeat.
    pub fn duplicates(&self, other: &Report) -> bool {
        let (mine, theirs) = (self.place(), other.place());
        (mine == theirs || closeness(mine, theirs) == Closeness::Same)
            && self.subject.likeness(&other.subject) == Likeness::Certain
    }

    /// Whether another bot's thread says this.
    pub fn echoes(&self, thread: &Thread) -> bool {
        let Some(line) = thread.line.filter(|_| thread.path == self.place().path) else { return false };
        let needed = match closeness(self.place(), &Place::lines(&thread.path, thread.side, Span::line(line))) {
            Closeness::Same if !self.blocks() => Likeness::Likely,
            Closeness::Same => Likeness::Certain,
            // The same mistake may be made on the next line, and that one they have not reported.
            Closeness::Near if !self.blocks() => Likeness::Certain,
            _ => return false,
        };
        self.likeness("", &thread.first.body) >= needed
    }

    /// `said` is the model's own entry on the earlier finding. With one, it knows that finding, and a report that
    /// does not name it is likely to be about something else.
    fn matches(&self, earlier: &Earlier, track: &Track, said: Option<ThreadStatus>, ground: &Ground) -> Option<Match> {
        let (record, finding) = (&earlier.record, &self.grounded.finding);
        let named = finding.same_as.as_deref().is_some_and(|id| id.trim() == record.id);
        let rule = rule_hash(finding.rule.as_deref());
        if is_of_code(self.place(), &rule) || is_of_code(&record.anchor.place, &record.rule) {
            // Its words never drift, but for a line number.
            let letters = |text: &str| text.chars().filter(char::is_ascii_alphabetic).collect::<String>();
            let exact = Match { closeness: Closeness::Same, likeness: Likeness::Certain, named, doubtful: false };
            return (letters(&finding.body) == letters(earlier.body)).then_some(exact);
        }
        let stands = !matches!(track, Track::Changed(_));
        let vague = !stands && track.place().span.is_none_or(|span| span.length() > NARROW_LINES);
        let closeness =
            closeness(self.place(), track.place()).min(if vague { Closeness::Near } else { Closeness::Same });
        let twin = self.grounded.anchor.hash == record.anchor.hash && self.place().span.is_some();
        let same_rule = rule.as_ref().zip(record.rule.as_ref()).map(|(mine, theirs)| mine == theirs);
        // On a line that still stands, a repeat is far likelier than a second problem, unless something says otherwise.
        let presumed = said.is_none() && same_rule.unwrap_or(stands);
        // New code beside a finding that still stands, or that is over, is the same mistake made again.
        let on_lines = track.place().span.is_some() && self.place().span.is_some();
        let quoted_blocker = self.blocks() && self.place().span.is_some();
        let made_again = (on_lines || quoted_blocker) && self.on_new_code && (stands || !record.is_open());
        let needed = match closeness {
            Closeness::Same if named && !self.blocks() => Likeness::Different,
            Closeness::Same if named || presumed => Likeness::Faint,
            Closeness::Same => Likeness::Likely,
            Closeness::Near if named => Likeness::Likely,
            _ if made_again || said == Some(ThreadStatus::Fixed) => return None,
            Closeness::Near if twin => Likeness::Likely,
            Closeness::Near => Likeness::Certain,
            Closeness::SameFile if named => Likeness::Likely,
            Closeness::Apart if named => Likeness::Certain,
            Closeness::SameFile | Closeness::Apart => return None,
        };
        // A blocker whose comment is gone is known by its title, and that may have been dropped for room.
        let nameless = earlier.title.is_empty() && earlier.body.is_empty();
        let likeness = if nameless { Likeness::Different } else { self.likeness(&earlier.title, earlier.body) };
        let like_for_like = record.severity == Severity::Blocking || named || same_rule == Some(true);
        // A quote of a nearby line is another part of one statement, or the same mistake made twice.
        let beside = closeness == Closeness::Near && on_lines && stands && !named && !twin;
        let beside = beside && self.blocks() && finding.evidence.is_some();
        if beside && sorensen_dice(&self.grounded.code, &ground.unquoted(track.place().into()).code) >= ALIKE_CODE {
            return None;
        }
        let sure = (!beside || finding.title == earlier.title)
            && likeness >= if like_for_like { Likeness::Likely } else { Likeness::Certain };
        // A doubtful blocker may only join a finding whose comment can take its words.
        let can_join = record.is_open()
            && !record.waived
            && earlier.own_thread().is_some_and(|thread| thread.resolved_by.is_none() && !thread.first.tampered);
        // Rules drift and `same_as` is forgotten, so this is cause to add its words, and none to post it again.
        let told_apart = !named && likeness < Likeness::Certain && (said.is_some() || same_rule == Some(false));
        let doubtful = self.blocks() && (!sure || told_apart && can_join);
        (likeness >= needed && (can_join || !doubtful)).then_some(Match { closeness, likeness, named, doubtful })
    }
}

/// Whether a finding is a fault in the settings, which code finds and words, and no model.
pub fn is_of_code(place: &Place, rule: &Option<String>) -> bool {
    place.path == settings::FILE && *rule == rule_hash(Some(settings::RULE))
}

/// The earlier finding that each report repeats, by their indexes. The best matches are made first, and an earlier
/// finding takes a second report only when that leaves no doubt.
pub fn pair_up(
    reports: &BTreeMap<usize, Report>,
    earlier: &[Earlier],
    tracks: &[Track],
    said: &[ThreadReport],
    ground: &Ground,
) -> HashMap<usize, (usize, Match)> {
    let live = || earlier.iter().enumerate().filter(|(_, earlier)| earlier.record.state != State::Regressed);
    let by_id: HashMap<&str, usize> = live().map(|(at, earlier)| (earlier.record.id.as_str(), at)).collect();
    let said: HashMap<&str, ThreadStatus> = said.iter().map(|report| (report.id.trim(), report.status)).collect();
    let mut by_path: HashMap<&str, Vec<usize>> = HashMap::new();
    live().for_each(|(at, _)| by_path.entry(&tracks[at].place().path).or_default().push(at));

    let mut matches: Vec<(Match, bool, usize, usize)> = Vec::new();
    for (&index, report) in reports {
        let named = report.grounded.finding.same_as.as_deref().and_then(|id| by_id.get(id.trim()));
        for &at in by_path.get(report.place().path.as_str()).into_iter().flatten().chain(named) {
            let said = said.get(earlier[at].record.id.as_str()).copied();
            let found = report.matches(&earlier[at], &tracks[at], said, ground);
            matches.extend(found.map(|found| (found, !earlier[at].record.state.is_fixed(), index, at)));
        }
    }
    matches.sort_by_key(|&(found, unfixed, ..)| {
        Reverse((unfixed, found.closeness, found.likeness, found.named, !found.doubtful))
    });
    let (mut pairs, mut taken) = (HashMap::new(), vec![false; earlier.len()]);
    for (found, _, index, at) in matches {
        let doubtless = found.closeness == Closeness::Same && found.likeness == Likeness::Certain;
        if !pairs.contains_key(&index) && (!taken[at] || doubtless) {
            pairs.insert(index, (at, found));
            taken[at] = true;
        }
    }
    pairs
}
