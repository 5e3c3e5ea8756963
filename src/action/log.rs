//! The job's log. The runner reads commands from it, so every message passes through here.

use std::fmt;

use secrecy::{ExposeSecret, SecretString};
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::format::Writer;
use tracing_subscriber::fmt::{FmtContext, FormatEvent, FormatFields};
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::registry::LookupSpan;
use tracing_subscriber::util::SubscriberInitExt;

use crate::review::sanitise::Sanitiser;
use crate::text::clip;

/// The runner keeps no more of an annotation.
const MAX_MESSAGE_BYTES: usize = 4000;

struct Commands(Sanitiser);

/// A message as one line in which nothing is a command. Warnings and errors become annotations.
fn line(level: Level, message: &str, sanitiser: &Sanitiser) -> String {
    let text = clip(&sanitiser.plain(message), MAX_MESSAGE_BYTES);
    match level {
        Level::ERROR => format!("::error title=review-action::{}", text.replace('%', "%25")),
        Level::WARN => format!("::warning title=review-action::{}", text.replace('%', "%25")),
        _ => text,
    }
}

impl<S: Subscriber + for<'a> LookupSpan<'a>, N: for<'a> FormatFields<'a> + 'static> FormatEvent<S, N> for Commands {
    fn format_event(&self, context: &FmtContext<'_, S, N>, mut writer: Writer<'_>, event: &Event<'_>) -> fmt::Result {
        let mut message = String::new();
        context.format_fields(Writer::new(&mut message), event)?;
        writeln!(writer, "{}", line(*event.metadata().level(), &message, &self.0))
    }
}

/// Sends our own events, and no library's, to standard output. `secrets` never appear in them.
pub fn init(secrets: Vec<String>) {
    let subscriber = tracing_subscriber::fmt().event_format(Commands(Sanitiser::new(secrets))).finish();
    subscriber.with(Targets::new().with_target("review_action", Level::INFO)).init();
}

/// Has the runner hide a token for the rest of the job. One that a step made may not be known to it as a secret.
pub fn mask(token: &SecretString) {
    println!("::add-mask::{}", token.expose_secret().replace('%', "%25"));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_cannot_be_or_hold_a_command() {
        let sanitiser = Sanitiser::new(vec!["hunter2hunter2".into()]);
        let hostile = " ::add-mask::a\r::error::b\n##[group]c %0A hunter2hunter2";
        let plain = line(Level::INFO, hostile, &sanitiser);
        assert!(!plain.trim_start().starts_with("::") && !plain.contains(['\r', '\n']) && !plain.contains("##["));
        assert!(!plain.contains("hunter2"));
        assert!(line(Level::WARN, hostile, &sanitiser).contains("%250A"));
    }
}
