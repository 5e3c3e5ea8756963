//! A finding as the model reports it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How much a finding matters if it is true.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Nit,
    Convention,
    Blocking,
}

impl Severity {
    /// The word that readers see.
    pub fn label(self) -> &'static str {
        match self {
            Self::Nit => "Nit",
            Self::Convention => "Convention",
            Self::Blocking => "Blocking",
        }
    }
}

/// How sure the model is that a finding is true.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Confidence {
    Low,
    Medium,
    High,
}

/// The version of a file that a line number counts in: the base's or the head's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Side {
    Left,
    #[default]
    Right,
}

/// One problem, in the model's words. Nothing in it has been checked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    /// Empty when the model named no file.
    pub file: String,
    pub line: Option<u32>,
    pub start_line: Option<u32>,
    pub side: Side,
    pub severity: Severity,
    pub confidence: Confidence,
    pub title: String,
    pub body: String,
    pub rule: Option<String>,
    /// The offending code, quoted.
    pub evidence: Option<String>,
    /// Replacement text for the lines `start_line..=line`.
    pub suggestion: Option<String>,
    /// The id of an earlier finding that this one repeats.
    pub same_as: Option<String>,
}
