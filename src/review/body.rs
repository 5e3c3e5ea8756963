//! The text of a review: one line for the busy, then lists.

use super::comment::Voice;
use super::coverage::Coverage;
use super::sanitise::fenced;
use crate::diff::Diff;
use crate::diff::anchor::Place;
use crate::finding::Severity;
use crate::text::{count, short_sha};

/// Room for one list. Together they leave room for the ledger.
const LIST_BYTES: usize = 7000;
const GAPS_BYTES: usize = 2000;

/// A finding in a list.
#[derive(Clone, Debug)]
pub struct Mention<'a> {
    pub severity: Severity,
    pub title: &'a str,
    pub place: &'a Place,
    pub url: Option<&'a str>,
}

#[derive(Debug, Default)]
pub struct Digest<'a> {
    pub head: &'a str,
    /// `None` when no model has run, because the patch is unchanged.
    pub covered: Option<(&'a Diff, &'a Coverage)>,
    pub clean: bool,
    pub new: Vec<Mention<'a>>,
    /// Open findings that are not new, and those that other bots posted first.
    pub open: Vec<Mention<'a>>,
    pub fixed: Vec<Mention<'a>>,
}

/// As many lines as fit, and a count of the rest.
fn capped(lines: impl ExactSizeIterator<Item = String>, bytes: usize, separator: &str, bullet: &str) -> String {
    let (total, mut used) = (lines.len(), 0);
    let fits = |line: &String| {
        used += line.len() + separator.len();
        used <= bytes
    };
    let mut kept: Vec<String> = lines.take_while(fits).collect();
    if kept.len() < total {
        kept.push(format!("{bullet}and {} more", total - kept.len()));
    }
    kept.join(separator)
}

fn tally(mentions: &[Mention]) -> String {
    let of = |severity| mentions.iter().filter(|mention| mention.severity == severity).count();
    let (blocking, conventions, nits) = (of(Severity::Blocking), of(Severity::Convention), of(Severity::Nit));
    let parts = [
        (blocking, format!("{blocking} blocking")),
        (conventions, count(conventions, "convention")),
        (nits, count(nits, "nit")),
    ];
    parts.into_iter().filter(|(n, _)| *n > 0).map(|(_, text)| text).collect::<Vec<_>>().join(", ")
}

/// How much of the diff a review has read, in words.
pub fn scope(diff: &Diff, coverage: &Coverage) -> String {
    let listed = diff.visible().filter(|file| file.patch().is_some() || coverage.unread.contains(&file.path));
    let (read, unread): (Vec<_>, Vec<_>) = listed.partition(|file| !coverage.unread.contains(&file.path));
    let (missed, passed) = (unread.len() + diff.unlisted, diff.files().len() - read.len() - unread.len());
    let files = match missed {
        0 => count(read.len(), "file"),
        _ => format!("{} of {} files", read.len(), read.len() + missed),
    };
    let passed = (passed > 0).then(|| format!(", not counting {passed} ignored, generated or without text changes"));
    format!("{files} reviewed{}", passed.unwrap_or_default())
}

impl Digest<'_> {
    fn headline(&self) -> String {
        let partial = self.covered.is_some_and(|(_, coverage)| !coverage.is_complete());
        let first_word = self.open.is_empty() && self.fixed.is_empty();
        let found = match (self.new.is_empty(), partial) {
            _ if self.clean => "Found no issues".to_owned(),
            (true, true) => "Partial review".to_owned(),
            (true, false) => "Nothing new".to_owned(),
            (false, true) => format!("Partial review: {}", tally(&self.new)),
            (false, false) if first_word => tally(&self.new),
            (false, false) => format!("New: {}", tally(&self.new)),
        };
        let others = [(&self.open, "still open"), (&self.fixed, "fixed")];
        let others =
            others.iter().filter(|(list, _)| !list.is_empty()).map(|(list, word)| format!("{} {word}", list.len()));
        let scope =
            self.covered.map_or("the patch is unchanged since its review".into(), |(diff, read)| scope(diff, read));
        let parts: Vec<_> =
            [format!("**{found}** at {}", short_sha(self.head))].into_iter().chain(others).chain([scope]).collect();
        parts.join(" · ")
    }

    fn gaps(&self, voice: &Voice) -> Option<String> {
        let (_, coverage) = self.covered.filter(|(_, coverage)| !coverage.is_complete())?;
        let paths = |paths: &std::collections::BTreeSet<String>| {
            capped(paths.iter().map(|path| voice.path(&Place::file(path).to_string())), GAPS_BYTES, ", ", "")
        };
        let gaps = [
            (!coverage.unread.is_empty()).then(|| format!("Not read: {}.", paths(&coverage.unread))),
            (coverage.unlisted > 0).then(|| format!("GitHub does not list the other {}.", count(coverage.unlisted, "changed file"))),
            (!coverage.ungrounded.is_empty()).then(|| {
                let files = paths(&coverage.ungrounded);
                format!("A blocking finding in {files} was held back, because the code it quotes was not found. The job summary has it.")
            }),
        ];
        Some(format!("> [!WARNING]\n> {}", gaps.into_iter().flatten().collect::<Vec<_>>().join("\n> ")))
    }

    fn for_an_agent(&self, voice: &Voice) -> Option<String> {
        let open: Vec<_> = self.new.iter().chain(&self.open).collect();
        let line = |mention: &&Mention| {
            let (label, place, title) =
                (mention.severity.label(), voice.plain(&mention.place.to_string()), voice.plain(mention.title));
            format!("- {place} ({label}): {title}")
        };
        let task = "Check each of these review findings against the current code, and fix those that hold. \
            The pull request's review comments have the details.";
        let block = fenced("text", &format!("{task}\n\n{}", capped(open.iter().map(line), LIST_BYTES, "\n", "- ")));
        (!open.is_empty()).then(|| {
            format!("<details>\n<summary>Open findings, for a coding agent</summary>\n\n{block}\n\n</details>")
        })
    }

    pub fn render(mut self, voice: &Voice) -> String {
        for list in [&mut self.new, &mut self.open, &mut self.fixed] {
            list.sort_by_key(|mention| std::cmp::Reverse(mention.severity));
        }
        let line = |mention: &Mention| {
            let title = Some(voice.title(mention.title)).filter(|title| !title.is_empty());
            let title = title.unwrap_or_else(|| "an earlier finding".into());
            let title = mention.url.map_or_else(|| title.clone(), |url| format!("[{title}]({url})"));
            format!("- {}: {title} · {}", mention.severity.label(), voice.path(&mention.place.to_string()))
        };
        let list = |(heading, mentions): (&str, &Vec<Mention>)| {
            (!mentions.is_empty())
                .then(|| format!("{heading}{}", capped(mentions.iter().map(line), LIST_BYTES, "\n", "- ")))
        };
        let new = if self.open.is_empty() && self.fixed.is_empty() { "" } else { "**New**\n" };
        let lists = [(new, &self.new), ("**Still open**\n", &self.open), ("**Fixed**\n", &self.fixed)].map(list);
        let sections =
            [Some(self.headline()), self.gaps(voice)].into_iter().chain(lists).chain([self.for_an_agent(voice)]);
        sections.flatten().collect::<Vec<_>>().join("\n\n")
    }
}
