//! Why a run failed, and how loudly it says so.

use serde::{Deserialize, Serialize};

use crate::action::inputs::Options;
use crate::action::outputs::Report;
use crate::github::Error;
use crate::review::memory::TooNew;
use crate::review::sanitise::Sanitiser;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct Fault {
    pub message: String,
    /// GitHub failed us, and the next push will try again. Anything else needs a person.
    pub outage: bool,
}

impl Fault {
    pub fn new(message: impl ToString) -> Self {
        Self { message: message.to_string(), outage: false }
    }

    pub fn outage(message: impl ToString) -> Self {
        Self { message: message.to_string(), outage: true }
    }

    /// `what` says what failed, such as "the review cannot be posted".
    pub fn of(what: &str, error: &Error) -> Self {
        Self { message: format!("{what}: {error}"), outage: error.is_transient() }
    }

    /// Puts it in the log, the summary and the exit code.
    pub fn announce(&self, options: Options, sanitiser: &Sanitiser, report: &mut Report) {
        report.failed = !self.outage || options.is_relied_on();
        match report.failed {
            true => tracing::error!("No review: {self}"),
            false => tracing::warn!("No review: {self}. The next push tries again."),
        }
        report.summary += &format!("## No review\n\n{}\n\n", sanitiser.markdown(&self.sentence()));
    }

    pub fn sentence(&self) -> String {
        let (first, rest) = self.message.split_at(self.message.ceil_char_boundary(1));
        format!("{}{}.", first.to_uppercase(), rest.trim_end_matches('.'))
    }
}

impl From<anyhow::Error> for Fault {
    fn from(error: anyhow::Error) -> Self {
        Self::new(format!("{error:#}"))
    }
}

impl From<TooNew> for Fault {
    fn from(error: TooNew) -> Self {
        Self::new(error)
    }
}
