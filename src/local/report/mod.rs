//! What a review has found, and the forms that it is shown in.

mod data;
mod markdown;
mod text;

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::process::ExitCode;

use super::args::Format;
use super::change::Change;
use super::terminal;
use crate::answer::Usage;
use crate::diff::anchor::Span;
use crate::diff::sources::Sources;
use crate::finding::{Finding, Severity, Side};
use crate::review::body::scope;
use crate::review::coverage::Coverage;
use crate::review::ground::Grounded;
use crate::review::outcome::Outcome;
use crate::review::sanitise::Sanitiser;
use crate::review::triage::Item;
use crate::text::count;

/// Lines shown on each side of a finding's code.
const SURROUNDING_LINES: u32 = 2;
/// A private key is known by its first line, which may stand this far above the lines that are shown.
const KEY_LINES: u32 = 200;
/// The most paths that one sentence names.
const MAX_PATHS: usize = 20;
/// The fate of a nit past `--max-nits`.
const NIT_CAP: &str = "nit_cap";

/// A finding beside its code.
struct Shown {
    found: Grounded,
    /// The number of the first of `lines`.
    first: u32,
    lines: Vec<String>,
}

impl Shown {
    fn new(found: &Grounded, sources: &Sources, sanitiser: &Sanitiser) -> Self {
        let place = &found.anchor.place;
        let Some(quoted) = place.span else { return Self { found: found.clone(), first: 1, lines: Vec::new() } };
        let file = (place.side == Side::Right).then(|| sources.get(&found.anchor.commit, &place.path).text()).flatten();
        let (first, lines) = match file {
            Some(text) => {
                let Span(first, last) = found.inline.filter(|span| span.holds(quoted)).unwrap_or(quoted);
                let wanted = Span(first.saturating_sub(SURROUNDING_LINES).max(1), last + SURROUNDING_LINES);
                let (skipped, lead) = (wanted.0.saturating_sub(1 + KEY_LINES), (wanted.0 - 1).min(KEY_LINES));
                let lines = text.raw.split_inclusive('\n').skip(skipped as usize);
                let code = sanitiser.redact_file(&lines.take((lead + wanted.length()) as usize).collect::<String>());
                (wanted.0, code.lines().skip(lead as usize).map(str::to_owned).collect())
            }
            None => (quoted.0, sanitiser.redact_file(&found.code).lines().map(str::to_owned).collect()),
        };
        Self { found: found.clone(), first, lines }
    }
}

/// The end of a review.
pub struct Report {
    /// What was reviewed.
    name: String,
    /// The most severe first.
    shown: Vec<Shown>,
    /// Each with its fate.
    dropped: Vec<(Finding, &'static str)>,
    coverage: Coverage,
    /// How much was read, in words.
    scope: String,
    changed_files: usize,
    /// `None` when there was nothing to ask a model.
    usage: Option<Usage>,
    warnings: Vec<String>,
}

impl Report {
    pub fn new(
        change: &Change,
        outcome: &Outcome,
        sources: &Sources,
        sanitiser: &Sanitiser,
        usage: Option<Usage>,
        max_nits: usize,
    ) -> Self {
        let mut kept: Vec<&Grounded> = outcome.items.iter().filter_map(Item::fresh).collect();
        kept.sort_by_key(|found| Reverse((found.finding.severity, found.finding.confidence)));
        let others = kept.partition_point(|found| found.finding.severity > Severity::Nit);
        let capped = kept.split_off(kept.len().min(others.saturating_add(max_nits)));
        kept.sort_by_key(|found| {
            let place = &found.anchor.place;
            (Reverse(found.finding.severity), &place.path, place.span.map(|span| span.0))
        });
        let dropped = outcome.items.iter().filter(|item| item.fresh().is_none());
        let dropped = dropped.map(|item| (item.proposed.clone(), item.fate.word()));
        Self {
            name: change.name.clone(),
            shown: kept.into_iter().map(|found| Shown::new(found, sources, sanitiser)).collect(),
            dropped: dropped.chain(capped.into_iter().map(|found| (found.placed(), NIT_CAP))).collect(),
            coverage: outcome.coverage.clone(),
            scope: scope(&change.diff, &outcome.coverage),
            changed_files: change.diff.files().len(),
            usage,
            warnings: change.supplied.warnings.clone(),
        }
    }

    fn tally(&self, severity: Severity) -> usize {
        self.shown.iter().filter(|shown| shown.found.finding.severity == severity).count()
    }

    /// As the action's output of that name.
    fn result(&self) -> &'static str {
        match () {
            _ if !self.coverage.is_complete() => "partial",
            _ if !self.shown.is_empty() || self.dropped.iter().any(|(_, fate)| *fate == NIT_CAP) => "findings",
            _ if self.usage.is_none() => "skipped",
            _ => "clean",
        }
    }

    pub fn exit_code(&self) -> ExitCode {
        ExitCode::from(match () {
            _ if self.tally(Severity::Blocking) > 0 => 1,
            _ if !self.coverage.is_complete() => 3,
            _ => 0,
        })
    }

    /// The result in one line of our own words.
    fn summary(&self) -> String {
        let [blocking, conventions, nits] =
            [Severity::Blocking, Severity::Convention, Severity::Nit].map(|severity| self.tally(severity));
        let tallies = [(blocking, "blocking finding"), (conventions, "convention"), (nits, "nit")];
        let found: Vec<_> = tallies.iter().filter(|(n, _)| *n > 0).map(|(n, noun)| count(*n, noun)).collect();
        let found = match self.result() {
            "skipped" if self.changed_files == 0 => return "Nothing to review: there are no changes".to_owned(),
            "skipped" => {
                return "Nothing to review: each file is ignored, generated or without text changes".to_owned();
            }
            "clean" => "No issues".to_owned(),
            "partial" if found.is_empty() => "No finding in a partial review".to_owned(),
            _ if found.is_empty() => "Only nits".to_owned(),
            _ => found.join(", "),
        };
        let cost = self.usage.as_ref().and_then(|usage| usage.cost_usd).map(|usd| format!(", ${usd:.2}"));
        format!("{found} ({}{})", self.scope, cost.unwrap_or_default())
    }

    /// A sentence for each thing that makes the review partial. `quote` makes a path or a title safe to show.
    fn gaps(&self, quote: impl Fn(&str) -> String) -> Vec<String> {
        let paths = |paths: &BTreeSet<String>| {
            let more = (paths.len() > MAX_PATHS).then(|| format!("and {} more", paths.len() - MAX_PATHS));
            paths.iter().take(MAX_PATHS).map(|path| quote(path)).chain(more).collect::<Vec<_>>().join(", ")
        };
        let Coverage { unread, unlisted, .. } = &self.coverage;
        let gaps = [
            (!unread.is_empty()).then(|| format!("Not read: {}", paths(unread))),
            (*unlisted > 0).then(|| format!("Not listed by GitHub: {}", count(*unlisted, "changed file"))),
        ];
        let lost = self.dropped.iter().filter(|(it, fate)| *fate == "ungrounded" && it.severity == Severity::Blocking);
        let lost = lost.map(|(it, _)| {
            format!("A blocking finding quotes code that is not in {}: {}", quote(&it.file), quote(&it.title))
        });
        gaps.into_iter().flatten().chain(lost).collect()
    }

    /// What is not shown, in our own words.
    fn omissions(&self) -> Vec<String> {
        let reasons = [
            (NIT_CAP, "past `--max-nits`"),
            ("gated", "dropped by the gate"),
            ("ungrounded", "quoting code that was not found"),
            ("low_confidence", "below `min_confidence`"),
        ];
        let said = |(word, reason): (&str, &str)| {
            let number = self.dropped.iter().filter(|(_, fate)| *fate == word).count();
            (number > 0).then(|| format!("Not shown: {} {reason}", count(number, "finding")))
        };
        reasons.into_iter().filter_map(said).collect()
    }

    /// Only the text has escape sequences, and those are our own colours.
    pub fn render(&self, format: Format, sanitiser: &Sanitiser) -> String {
        match format {
            Format::Text => text::render(self, sanitiser, terminal::width()),
            Format::Markdown => terminal::inert(&markdown::render(self, sanitiser)),
            Format::Json => data::print(data::json(self), sanitiser),
            Format::Sarif => data::print(data::sarif(self), sanitiser),
        }
    }
}
