//! The hidden markers that are our only memory. `docs/markers.md` describes the format.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD as BASE64;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::lifecycle::State;
use crate::diff::anchor::Anchor;
use crate::finding::Severity;

const OPENING: &str = "<!-- review-action:v";
const VERSION: u32 = 1;
/// Every review keeps this much room for its ledger, which later runs rewrite.
pub const MAX_LEDGER_BYTES: usize = 24_000;
const MAX_UNPACKED_BYTES: usize = 2 << 20;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// What we remember of one finding.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub id: String,
    pub severity: Severity,
    pub anchor: Anchor,
    /// A hash of the rule's id.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rule: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub state: State,
    /// Someone dismissed the review that it blocked with.
    #[serde(default, skip_serializing_if = "is_default")]
    pub waived: bool,
    /// It has ended, and its thread may not show that yet.
    #[serde(default, skip_serializing_if = "is_default")]
    pub closing: bool,
    /// The thread in which another bot said it first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub echo: Option<String>,
    /// Only in a ledger, and only for a blocker, which must outlive its comment.
    #[serde(default, skip_serializing_if = "is_default")]
    pub title: String,
}

impl Record {
    pub fn is_open(&self) -> bool {
        self.state == State::Open
    }

    pub fn blocks(&self) -> bool {
        self.is_open() && self.severity == Severity::Blocking && !self.waived
    }
}

/// The last head that was reviewed in full.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Baseline {
    pub head: String,
    /// The name of the base branch at the time.
    pub base: String,
}

/// What we remember of the pull request. The newest one counts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Ledger {
    /// The run that wrote it.
    pub run: String,
    pub head: String,
    pub cycle: u32,
    /// In US dollars, over all cycles.
    pub cost: f64,
    /// Of the patch at `head`, if that was reviewed in full.
    #[serde(skip_serializing_if = "is_default")]
    pub fingerprint: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub baseline: Option<Baseline>,
    /// A hash of what the last review missed, so that the same gap is announced once.
    #[serde(skip_serializing_if = "is_default")]
    pub gaps: Option<String>,
    /// The clean note of the present clean spell has been posted.
    #[serde(skip_serializing_if = "is_default")]
    pub clean: bool,
    /// Our request for changes stood when this was written.
    #[serde(skip_serializing_if = "is_default")]
    pub blocked: bool,
    /// The blockers, and every finding that differs from its own marker.
    #[serde(skip_serializing_if = "is_default")]
    pub findings: Vec<Record>,
}

impl Ledger {
    /// Whether `head`, as a change to the branch `base`, is reviewed in full.
    pub fn covers(&self, head: &str, base: &str) -> bool {
        self.fingerprint.is_some() && self.head == head && self.baseline.as_ref().is_some_and(|last| last.base == base)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The last line of a review.
    Ledger,
    /// The line before a finding.
    Finding,
    /// The first line of a comment with findings that their review had no room for.
    Notes,
    /// The first line of the comment that reports a failed run.
    Notice,
}

impl Kind {
    const ALL: [Self; 4] = [Self::Ledger, Self::Finding, Self::Notes, Self::Notice];

    fn word(self) -> &'static str {
        match self {
            Self::Ledger => "ledger",
            Self::Finding => "finding",
            Self::Notes => "notes",
            Self::Notice => "notice",
        }
    }
}

/// One line that has the form of a marker. Anybody can write one.
#[derive(Clone, Copy, Debug)]
pub struct Marker<'a> {
    version: u32,
    /// The configuration that it belongs to.
    pub name: &'a str,
    pub kind: Kind,
    data: &'a str,
}

impl<'a> Marker<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        let mut words = line.trim_end().strip_prefix(OPENING)?.strip_suffix(" -->")?.split(' ');
        let (version, name, kind) = (words.next()?.parse().ok()?, words.next()?, words.next()?);
        Some(Self {
            version,
            name,
            kind: Kind::ALL.into_iter().find(|known| known.word() == kind)?,
            data: words.next()?,
        })
    }

    /// The marker that opens a body.
    pub fn first(body: &'a str) -> Option<Self> {
        Self::parse(body.lines().next()?)
    }

    /// The ledger's marker that closes a body.
    pub fn ledger(body: &'a str) -> Option<Self> {
        Self::parse(body.trim_end().lines().next_back()?).filter(|marker| marker.kind == Kind::Ledger)
    }

    pub fn is(&self, name: &str, kind: Kind) -> bool {
        self.name == name && self.kind == kind
    }

    /// Written by a later release than this one.
    pub fn is_newer(&self) -> bool {
        self.version > VERSION
    }

    pub fn read<T: DeserializeOwned>(&self) -> Option<T> {
        let packed = BASE64.decode(self.data).ok().filter(|_| self.version == VERSION)?;
        serde_json::from_slice(&miniz_oxide::inflate::decompress_to_vec_with_limit(&packed, MAX_UNPACKED_BYTES).ok()?)
            .ok()
    }
}

pub fn write(name: &str, kind: Kind, data: &impl Serialize) -> String {
    let packed = miniz_oxide::deflate::compress_to_vec(&serde_json::to_vec(data).unwrap_or_default(), 6);
    format!("{OPENING}{VERSION} {name} {} {} -->", kind.word(), BASE64.encode(packed))
}

/// A ledger's marker within [`MAX_LEDGER_BYTES`]. Titles go first, and then the findings that matter least,
/// each of which falls back to its own marker and thread.
pub fn write_ledger(name: &str, ledger: &Ledger) -> String {
    let mut ledger = ledger.clone();
    ledger.findings.sort_by_key(|record| (!(record.blocks() && record.echo.is_some()), !record.blocks()));
    loop {
        let marker = write(name, Kind::Ledger, &ledger);
        if marker.len() <= MAX_LEDGER_BYTES || ledger.findings.is_empty() {
            return marker;
        }
        match ledger.findings.iter().any(|record| !record.title.is_empty()) {
            true => ledger.findings.iter_mut().for_each(|record| record.title.clear()),
            false => ledger.findings.truncate(ledger.findings.len() * 7 / 8),
        }
    }
}

/// A review's body with another ledger.
pub fn with_ledger(body: &str, ledger: &str) -> String {
    let text = match Marker::ledger(body) {
        Some(_) => body.trim_end().rsplit_once('\n').map_or("", |(text, _)| text),
        None => body,
    };
    format!("{}\n\n{ledger}", text.trim_end()).trim_start().to_owned()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::diff::anchor::Place;
    use crate::text::digest;

    fn record(path: &str, severity: Severity) -> Record {
        let anchor = Anchor { commit: "c".into(), place: Place::file(path), hash: None };
        let (id, title) = (path.to_owned(), digest([path]));
        Record {
            id,
            severity,
            anchor,
            rule: None,
            state: State::Open,
            waived: false,
            closing: false,
            echo: None,
            title,
        }
    }

    #[test]
    fn a_ledger_that_is_too_large_keeps_its_blockers() {
        let nits = (0..3000).map(|n| record(&digest([n.to_string()]), Severity::Nit));
        let findings = nits.chain([record("last", Severity::Blocking)]).collect();
        let line = write_ledger("review", &Ledger { findings, ..Ledger::default() });
        let read: Ledger = Marker::ledger(&line).unwrap().read().unwrap();
        assert!(line.len() <= MAX_LEDGER_BYTES);
        assert_eq!(read.findings[0].id, "last");
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn any_text_stays_inside_its_marker(path in "(-->|\n| |.){0,30}", text in "(.|\r?\n){0,30}") {
            let ledger = Ledger { findings: vec![record(&path, Severity::Nit)], ..Ledger::default() };
            let first = with_ledger(&text, &write_ledger("a", &Ledger::default()));
            let line = write_ledger("a", &ledger);
            let body = with_ledger(&first, &line);
            prop_assert_eq!(line.matches("--").count(), 2);
            prop_assert_eq!(body.matches(OPENING).count(), 1);
            prop_assert_eq!(Marker::ledger(&body).unwrap().read(), Some(ledger));
        }
    }
}
