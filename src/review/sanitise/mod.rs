//! Makes model text safe to publish: no secret, mention, image, raw HTML or marker survives.

mod blocks;
mod dialect;
mod edit;
mod secrets;
#[cfg(test)]
mod tests;

use pulldown_cmark::{Event, Options, Parser, TagEnd};

use crate::text::{one_line, printable};
pub use secrets::REDACTED;
use secrets::Secrets;

/// A zero-width space. It breaks a mention or a marker, and readers don't see it.
const BREAK: &str = "\u{200b}";
/// Those that change how GitHub divides a comment.
const EXTENSIONS: Options =
    Options::ENABLE_TABLES.union(Options::ENABLE_FOOTNOTES).union(Options::ENABLE_STRIKETHROUGH);

/// Cleans text for each of the places where it is shown.
#[derive(Clone, Debug)]
pub struct Sanitiser {
    secrets: Secrets,
}

impl Sanitiser {
    /// Hides `known_secrets`, and whatever has the shape of a well-known credential.
    pub fn new(known_secrets: Vec<String>) -> Self {
        Self { secrets: Secrets::new(known_secrets) }
    }

    /// A finding's body. Start it on a line of its own, and leave a blank line after it.
    pub fn markdown(&self, text: &str) -> String {
        let text = with_breaks(&self.redact(&printable(&text.replace(is_deceptive, ""))));
        let safe = blocks::defuse(&text).unwrap_or_else(|| fenced("text", &text));
        self.spelled_out(&safe).map_or(safe, |shown| fenced("text", &shown))
    }

    /// One line of inline Markdown, to stand in bold, in a link or in a list item. Only code spans keep their meaning.
    pub fn title(&self, text: &str) -> String {
        let line = self.line(text);
        // The prefix keeps the parser from seeing a block.
        let source = format!("x {}", self.spelled_out(&line).map_or(line, |shown| self.line(&shown)));
        let mut title = String::new();
        let mut done = 2;
        for (event, range) in Parser::new(&source).into_offset_iter() {
            if let Event::Code(code) = event
                && !code.trim().is_empty()
                && range.start >= done
            {
                push_literal(&mut title, &source[done..range.start]);
                if blocks::ends_in_url(&title) {
                    title.push(' ');
                }
                title += &code_span(&code);
                done = range.end;
            }
        }
        push_literal(&mut title, &source[done..]);
        title
    }

    /// One line without Markdown escapes, for our own code fences, markers and terminals.
    pub fn plain(&self, text: &str) -> String {
        let line = break_mentions(&self.line(text));
        let line = line.replace("-->", &format!("--{BREAK}>")).replace("##[", &format!("##{BREAK}["));
        // At the start of a line, these would close a fence or command the runner.
        if ["```", "~~~", "::"].iter().any(|start| line.starts_with(start)) { format!("{BREAK}{line}") } else { line }
    }

    /// The text with its secrets replaced, and nothing else changed.
    pub fn redact(&self, text: &str) -> String {
        self.secrets.redact(text, false)
    }

    /// The same for a file, whose lines keep their numbers.
    pub fn redact_file(&self, text: &str) -> String {
        self.secrets.redact(text, true)
    }

    fn line(&self, text: &str) -> String {
        // A key is recognised by its lines, and a secret with a space in it only once they are joined.
        with_breaks(&self.redact(&one_line(&self.redact(&text.replace(is_deceptive, "")))))
    }

    /// The text as it renders, redacted, if entities, escapes or emphasis spell out a secret.
    fn spelled_out(&self, markdown: &str) -> Option<String> {
        let mut shown = String::new();
        for event in parser(markdown) {
            match event {
                Event::Text(text) | Event::Code(text) | Event::Html(text) | Event::InlineHtml(text) => shown += &text,
                Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link) => {}
                Event::End(_) | Event::SoftBreak | Event::HardBreak => shown.push('\n'),
                _ => {}
            }
        }
        Some(self.redact(&shown)).filter(|redacted| *redacted != shown)
    }
}

/// A code block that its content cannot close, without a final line break. The code gets only [`with_breaks`].
pub fn fenced(info: &str, code: &str) -> String {
    let code = with_breaks(code);
    let fence = "`".repeat(longest_backticks(&code).max(2) + 1);
    let info = with_breaks(&one_line(info).replace('`', ""));
    let end = if code.is_empty() || code.ends_with('\n') { "" } else { "\n" };
    format!("{fence}{info}\n{code}{end}{fence}")
}

/// Any text as a code span on one line.
pub fn code_span(text: &str) -> String {
    // Removing a character could join the halves of a secret that the caller's redaction did not see.
    let text = printable(&text.replace(is_deceptive, "\u{fffd}"));
    // A pipe would end a table cell, and its escape would show outside of tables. So a look-alike stands in.
    let code = with_breaks(&text.replace(['\n', '\t'], " ").replace('|', "\u{2223}"));
    let ticks = "`".repeat(longest_backticks(&code) + 1);
    let pad = if code.is_empty() || code.starts_with(['`', ' ']) || code.ends_with('`') { " " } else { "" };
    format!("{ticks}{pad}{code}{pad}{ticks}")
}

fn parser(markdown: &str) -> Parser<'_> {
    Parser::new_ext(markdown, EXTENSIONS)
}

fn longest_backticks(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

/// Characters that reorder the text around them or steer a terminal, and have no picture.
fn is_deceptive(c: char) -> bool {
    matches!(c, '\u{7f}'..='\u{9f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}

/// Breaks what not even code may hold. Markers are found by plain search, and GitHub's parser counts to 80 in the
/// delimiter of a code span and to 255 in a fence.
pub fn with_breaks(text: &str) -> String {
    let broken = text.replace("<!--", &format!("<{BREAK}!--"));
    ["`".repeat(64), "~".repeat(255)].iter().fold(broken, |text, run| text.replace(run, &format!("{run}{BREAK}")))
}

/// Whether an `@` between these characters notifies someone. In an e-mail address it does not.
fn is_mention(before: Option<char>, after: Option<char>) -> bool {
    !before.is_some_and(|c| c.is_ascii_alphanumeric()) && after.is_some_and(|c| c.is_ascii_alphanumeric())
}

/// Each character with its neighbours and its offset.
fn in_context(text: &str) -> impl Iterator<Item = (usize, Option<char>, char, Option<char>)> {
    text.char_indices().map(|(at, c)| (at, text[..at].chars().next_back(), c, text[at..].chars().nth(1)))
}

fn break_mentions(text: &str) -> String {
    let mut broken = String::new();
    for (_, before, c, after) in in_context(text) {
        broken.push(c);
        if c == '@' && is_mention(before, after) {
            broken += BREAK;
        }
    }
    broken
}

/// Appends text so that it renders as it is written.
fn push_literal(title: &mut String, text: &str) {
    let text = break_mentions(text);
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    let at_start = title.is_empty();
    for (at, before, c, after) in in_context(&text) {
        let between = |test: fn(char) -> bool| before.is_some_and(test) && after.is_some_and(test);
        let escape = match c {
            '\\' | '[' | ']' | '|' => true,
            '*' | '~' => !between(|c| c == ' '),
            '_' => !between(char::is_alphanumeric),
            '!' => after.is_none(),
            '#' | '>' | '-' | '+' => at_start && at == 0,
            '.' | ')' => at_start && at == digits && after.is_none_or(|c| c == ' '),
            _ => false,
        };
        // Entities, because a bare link before them would swallow a backslash.
        match c {
            '<' if after != Some(' ') => *title += "&lt;",
            '&' if after.is_some_and(|c| c == '#' || c.is_ascii_alphabetic()) => *title += "&amp;",
            '`' => *title += "&#96;",
            _ if escape => title.extend(['\\', c]),
            _ => title.push(c),
        }
    }
}
