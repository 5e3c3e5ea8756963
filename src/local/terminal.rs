//! Messages for a terminal, which no text of a model or of a file may steer.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};

use crate::text::printable;

const NARROWEST: usize = 40;
const WIDEST: usize = 100;

/// Whether a character beyond ASCII's first 32 may start an escape sequence or reorder a line.
pub fn steers(c: char) -> bool {
    matches!(c, '\u{7f}'..='\u{9f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Text without any character that moves the cursor, starts an escape sequence or reorders a line.
pub fn inert(text: &str) -> String {
    printable(text).replace(steers, "\u{fffd}")
}

fn say(label: &str, colour: AnsiColor, message: &str) {
    let style = Style::new().bold().fg_color(Some(colour.into()));
    aside(&format!("{style}{label}{style:#} {}\n", inert(message)));
}

/// Says on standard error why a command has failed.
pub fn error(message: &str) {
    say("error:", AnsiColor::BrightRed, message);
}

/// Says on standard error what a command had to do without.
pub fn warning(message: &str) {
    say("warning:", AnsiColor::Yellow, message);
}

/// Says on standard error what a command is doing.
pub fn status(verb: &str, message: &str) {
    say(verb, AnsiColor::BrightGreen, message);
}

/// Writes to standard output, without its colours unless that is a terminal. A reader may leave early, as `head` does.
pub fn print(text: &str) -> io::Result<()> {
    let mut out = anstream::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        done => done,
    }
}

/// Writes to standard error, without its colours unless that is a terminal.
pub fn aside(text: &str) {
    // With standard error closed there is nobody to tell.
    let _ = anstream::stderr().write_all(text.as_bytes());
}

/// The columns that text on standard output should take.
pub fn width() -> usize {
    let columns = rustix::termios::tcgetwinsize(io::stdout()).ok().map(|size| usize::from(size.ws_col));
    columns.filter(|columns| *columns > 0).map_or(WIDEST, |columns| columns.clamp(NARROWEST, WIDEST))
}
