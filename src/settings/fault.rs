//! What is wrong with the settings, and where.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::text::{clip, one_line};

/// Which layer of the settings a fault is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    File,
    Config,
}

/// Why the settings were refused.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fault {
    pub source: Source,
    /// Counted from 1. Absent when the whole text is at fault.
    pub line: Option<u32>,
    /// One line. Text from the settings appears only clipped, inside a code span.
    pub message: String,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.source {
            Source::File => super::FILE,
            Source::Config => "the `config` input",
        })?;
        if let Some(line) = self.line {
            write!(f, ", line {line}")?;
        }
        write!(f, ": {}", self.message)
    }
}

impl std::error::Error for Fault {}

/// A fault whose layer is not known yet.
#[derive(Debug)]
pub(crate) struct Flaw {
    pub line: Option<usize>,
    pub message: String,
}

impl Flaw {
    pub fn at(line: usize, message: impl Into<String>) -> Self {
        Self { line: Some(line), message: message.into() }
    }

    pub fn within(self, source: Source) -> Fault {
        Fault { source, line: self.line.and_then(|line| line.try_into().ok()), message: self.message }
    }
}

/// Settings text as a code span that it cannot leave. A pull request's own version gets quoted too.
pub(crate) fn quote(text: &str) -> String {
    match clip(&one_line(text), 80).replace('`', "'") {
        text if text.is_empty() => "an empty text".into(),
        text => format!("`{text}`"),
    }
}
