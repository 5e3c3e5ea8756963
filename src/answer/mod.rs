//! The model's answers and execution logs, read into findings and usage.

mod claude;
mod json;
mod log;
mod prose;
mod reads;
mod reply;
mod schema;
mod shell;
#[cfg(test)]
mod tests;
mod usage;

use std::io::{self, BufReader, Read};

use serde::{Deserialize, Serialize};

pub use reads::Reads;
pub use reply::{Answer, Reply, ThreadReport, ThreadStatus, Verdict, Verdicts};
pub use shell::Program;
pub use usage::{Calls, Tokens, Tool, Usage};

const MIB: usize = 1 << 20;
/// The largest execution log.
pub const MAX_LOG_BYTES: usize = 512 * MIB;
/// The largest log entry. A larger one is passed over, so it can neither answer nor prove a read.
pub const MAX_ENTRY_BYTES: usize = 8 * MIB;
/// The most JSON values in one entry or answer. Parsed values take far more memory than their text.
pub const MAX_VALUES: usize = 100_000;
/// The largest answer, with any prose around it.
pub const MAX_ANSWER_BYTES: usize = 4 * MIB;
/// The most findings, or verdicts, in one answer.
pub const MAX_FINDINGS: usize = 1_000;

/// A usable answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reading<T> {
    pub reply: T,
    /// Present when the answer came in a log.
    pub trace: Option<Trace>,
}

/// What a log shows of the model's work. It holds none of the transcript.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Trace {
    pub usage: Usage,
    /// Present only when the log is of a kind that shows Read calls.
    pub reads: Option<Reads>,
}

/// No usable answer, and what the attempt cost if a log tells.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[error("{why}")]
pub struct Unusable {
    pub why: Why,
    pub usage: Option<Usage>,
}

/// Why there is no usable answer. No message quotes the model or the log.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum Why {
    #[error("the answer is empty")]
    Empty,
    #[error("the answer could not be read: {0}")]
    Io(String),
    #[error("the answer is in UTF-16; save it as UTF-8")]
    Utf16,
    #[error("the answer is cut off")]
    CutOff,
    #[error("the answer is not valid JSON")]
    Malformed,
    #[error("the answer holds no JSON object with a `{0}` list")]
    WrongShape(String),
    #[error("finding {0} of the answer is not an object with a title or a body")]
    UnreadableFinding(usize),
    #[error("the answer lists more than {MAX_FINDINGS} findings")]
    TooManyFindings,
    #[error("the answer is larger than {} MiB or {MAX_VALUES} JSON values", MAX_ANSWER_BYTES / MIB)]
    AnswerTooLarge,
    #[error("an entry of the log is larger than {} MiB or {MAX_VALUES} JSON values", MAX_ENTRY_BYTES / MIB)]
    EntryTooLarge,
    #[error("the log is larger than {} MiB", MAX_LOG_BYTES / MIB)]
    LogTooLarge,
    #[error("the log ends before the model's result")]
    NoResult,
    #[error("the model reached its limit of turns before it answered")]
    MaxTurns,
    #[error("the model could not produce an answer that fits the schema")]
    SchemaRetries,
    #[error("the model's API answered with HTTP status {0}")]
    Api(u32),
    #[error("the model's run ended in an error; the model step's log has the cause")]
    ModelFailed,
}

impl From<io::Error> for Why {
    fn from(error: io::Error) -> Self {
        Self::Io(error.kind().to_string())
    }
}

impl From<Why> for Unusable {
    fn from(why: Why) -> Self {
        Self { why, usage: None }
    }
}

/// Reads an answer in any of its forms: JSON, JSON amid prose, or a log of Claude, Codex or Gemini.
#[allow(clippy::result_large_err, reason = "called once a phase, and the success is larger still")]
pub fn read<T: Reply>(mut input: impl Read) -> Result<Reading<T>, Unusable> {
    let mut head = Vec::new();
    input.by_ref().take(MAX_ANSWER_BYTES as u64 + 1).read_to_end(&mut head).map_err(Why::from)?;
    if matches!(head[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) {
        return Err(Why::Utf16.into());
    }
    let (reply, trace) = match log::begins::<T>(&head) {
        true => log::read(BufReader::with_capacity(1 << 16, head.chain(input)), MAX_LOG_BYTES),
        false => log::read_whole(&String::from_utf8_lossy(&head)),
    };
    match reply {
        Ok(reply) => Ok(Reading { reply, trace }),
        Err(why) => Err(Unusable { why, usage: trace.map(|trace| trace.usage) }),
    }
}
