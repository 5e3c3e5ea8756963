//! Where a finding stands.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::finding::Side;
use crate::text::{short_digest, squash};

/// Lines of a file, from the first to the last, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span(pub u32, pub u32);

impl Span {
    pub fn line(line: u32) -> Self {
        Self(line, line)
    }

    /// 0 when they overlap, 1 when they touch.
    pub fn distance(self, other: Span) -> u32 {
        self.0.saturating_sub(other.1).max(other.0.saturating_sub(self.1))
    }

    pub fn length(self) -> u32 {
        self.1.saturating_sub(self.0).saturating_add(1)
    }

    pub fn holds(self, other: Span) -> bool {
        self.0 <= other.0 && other.1 <= self.1
    }
}

/// Some lines of a file, or the whole file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub path: String,
    pub side: Side,
    pub span: Option<Span>,
}

impl Place {
    pub fn file(path: &str) -> Self {
        Self { path: path.to_owned(), side: Side::Right, span: None }
    }

    pub fn lines(path: &str, side: Side, span: Span) -> Self {
        Self { path: path.to_owned(), side, span: Some(span) }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.path.is_empty() { "the pull request" } else { &self.path })?;
        match self.span {
            Some(Span(first, last)) if first == last => write!(f, ":{last}")?,
            Some(Span(first, last)) => write!(f, ":{first}-{last}")?,
            None => {}
        }
        if self.side == Side::Left { f.write_str(" (removed)") } else { Ok(()) }
    }
}

/// A place at one commit. It holds no source text, which may hold a secret.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Anchor {
    pub commit: String,
    #[serde(flatten)]
    pub place: Place,
    /// [`code_hash`] of its last line, or of all its removed lines on the left; of nothing, for a whole file of the diff.
    /// `None` when no change to the code can end the finding.
    pub hash: Option<String>,
}

/// Enough to tell a line from its neighbours, and too little to recover it.
pub fn code_hash(line: &str) -> String {
    short_digest([squash(line)], 6)
}
