//! Whether two reports are one finding: the place, plus the subject.
//!
//! The weaker the tie of place, the surer the subject must be. A blocking report needs more than others,
//! because a duplicate is better than a lost blocker.

use super::ground::Grounded;
use super::memory::Earlier;
use super::subject::{Likeness, Subject};
use crate::diff::anchor::{Place, Span};
use crate::diff::follow::Track;
use crate::finding::Severity;
use crate::pull::Thread;
use crate::text::short_digest;

/// Models and bots pick different lines of one statement.
const NEAR_LINES: u32 = 3;
/// A longer rewrite says little about where a finding's code went.
const NARROW_LINES: u32 = 8;
const CATCH_ALL_RULES: [&str; 9] = ["correctness", "bug", "logic", "general", "other", "misc", "none", "null", "n/a"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Closeness {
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

/// How well a report matches an earlier finding. Greater is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Match {
    pub closeness: Closeness,
    pub likeness: Likeness,
    named: bool,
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

    /// `answered`: the model gave the earlier finding an entry of its own. So it knows that one, and a report
    /// that does not name it is likely to be about something else.
    pub fn matches(&self, earlier: &Earlier, track: &Track, answered: bool) -> Option<Match> {
        let named = self.grounded.finding.same_as.as_deref().is_some_and(|id| id.trim() == earlier.record.id);
        let stands = !matches!(track, Track::Changed(_));
        let vague = !stands && track.place().span.is_none_or(|span| span.length() > NARROW_LINES);
        let closeness =
            closeness(self.place(), track.place()).min(if vague { Closeness::Near } else { Closeness::Same });
        let twin = self.grounded.anchor.hash == earlier.record.anchor.hash && self.place().span.is_some();
        let rule = rule_hash(self.grounded.finding.rule.as_deref());
        let same_rule = rule.as_ref().zip(earlier.record.rule.as_ref()).map(|(mine, theirs)| mine == theirs);
        // On a line that still stands, a repeat is far likelier than a second problem, unless something says otherwise.
        let presumed = !answered && same_rule.unwrap_or(stands);
        let needed = match closeness {
            Closeness::Same if named && !self.blocks() => Likeness::Different,
            Closeness::Same if named || presumed => Likeness::Faint,
            Closeness::Same => Likeness::Likely,
            // Its own code still stands, and this code is new: the mistake was made again.
            _ if stands && self.on_new_code && track.place().span.is_some() && self.place().span.is_some() => {
                return None;
            }
            Closeness::Near if named || twin => Likeness::Likely,
            Closeness::Near => Likeness::Certain,
            Closeness::SameFile if named => Likeness::Likely,
            Closeness::Apart if named => Likeness::Certain,
            Closeness::SameFile | Closeness::Apart => return None,
        };
        // A blocker whose comment is gone is known by its title, and that may have been dropped for room.
        let nameless = earlier.title.is_empty() && earlier.body.is_empty();
        let likeness = if nameless { Likeness::Different } else { self.likeness(&earlier.title, earlier.body) };
        (likeness >= needed).then_some(Match { closeness, likeness, named })
    }
}
