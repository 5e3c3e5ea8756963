//! YAML text to a tree that knows its lines, within limits.
//!
//! The tree is built from the parser's events, so a limit stops the work where it is passed.

use std::collections::HashMap;
use std::rc::Rc;

use saphyr_parser::{Event, Parser, ScalarStyle, ScanError};

use super::fault::{Flaw, quote};

/// The largest settings text, as written and with its aliases expanded.
pub const MAX_BYTES: usize = 256 * 1024;
/// The deepest nesting. Valid settings need four levels.
const MAX_DEPTH: usize = 16;
const MAX_ALIASES: usize = 1000;

const QUOTE_IT: &str = "put quotes around a value that starts with `*`, `!`, `{` or `@`, or that holds `: ` or `[bot]`";

#[derive(Clone)]
pub(super) struct Node {
    pub line: usize,
    pub value: Value,
}

#[derive(Clone)]
pub(super) enum Value {
    Null,
    /// Any scalar, as written. The key decides what it means, so `id: 1.10` keeps its zero.
    Text(Rc<str>),
    List(Rc<[Node]>),
    /// Keys and values in turn.
    Map(Rc<[Node]>),
}

/// A list or mapping that has not ended yet.
struct Open {
    line: usize,
    anchor: usize,
    size_before: usize,
    children: Vec<Node>,
}

pub(super) fn parse(text: &str) -> Result<Node, Flaw> {
    let whole = |message: String| Err(Flaw { line: None, message });
    if text.len() > MAX_BYTES {
        return whole(format!("larger than the limit of {} KB; move long texts to files", MAX_BYTES / 1024));
    }
    if text.contains('\0') {
        return whole("holds NUL bytes, so it is probably UTF-16; save it as UTF-8".into());
    }
    let text = super::plain(text);
    if let Some(index) = text.lines().position(|line| line.contains('\u{fffd}')) {
        return Err(Flaw::at(index + 1, "holds bytes that are not UTF-8 (UTF-16 or a code page?); save it as UTF-8"));
    }
    build(&text)
}

fn build(text: &str) -> Result<Node, Flaw> {
    let mut top = Node { line: 1, value: Value::Null };
    let mut open: Vec<Open> = Vec::new();
    let mut anchors: HashMap<usize, (Value, usize)> = HashMap::new();
    let (mut size, mut aliases) = (0, 0);
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| syntax(text, &error))?;
        let mut line = span.start.line();
        let mut size_before = size;
        let (value, anchor) = match event {
            // `- !keep` would otherwise be an empty value with a tag.
            Event::Scalar(.., Some(_)) | Event::SequenceStart(_, Some(_)) | Event::MappingStart(_, Some(_)) => {
                let lines = text.lines().take(line).enumerate();
                let tagged = lines.filter(|(_, text)| text.contains('!')).last().map_or(line, |(index, _)| index + 1);
                return Err(Flaw::at(tagged, format!("YAML reads `!` as a tag in {}; {QUOTE_IT}", cite(text, tagged))));
            }
            Event::Scalar(scalar, style, anchor, None) => {
                size += scalar.len().max(1);
                // A block's text starts on the line after its `|`.
                line += usize::from(style == ScalarStyle::Literal);
                let null = style == ScalarStyle::Plain && matches!(&*scalar, "" | "~" | "null" | "Null" | "NULL");
                (if null { Value::Null } else { Value::Text(scalar.as_ref().into()) }, anchor)
            }
            Event::SequenceStart(anchor, None) | Event::MappingStart(anchor, None) => {
                if open.len() == MAX_DEPTH {
                    return Err(too_deep(line));
                }
                open.push(Open { line, anchor, size_before, children: Vec::new() });
                size += 1;
                continue;
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let Some(done) = open.pop() else { continue };
                (line, size_before) = (done.line, done.size_before);
                let wrap = if event == Event::SequenceEnd { Value::List } else { Value::Map };
                (wrap(done.children.into()), done.anchor)
            }
            Event::Alias(anchor) => {
                let (value, weight) = anchors.get(&anchor).ok_or_else(|| Flaw::at(line, "an alias holds itself"))?;
                (size, aliases) = (size + weight, aliases + 1);
                if size > MAX_BYTES || aliases > MAX_ALIASES {
                    let limits = format!("{MAX_ALIASES} aliases, or {} KB once they are expanded", MAX_BYTES / 1024);
                    return Err(Flaw::at(line, format!("past the limit of {limits}")));
                }
                (value.clone(), 0)
            }
            _ => continue,
        };
        if anchor != 0 {
            anchors.insert(anchor, (value.clone(), size - size_before));
        }
        match (open.last_mut(), &top.value, value) {
            (Some(parent), _, value) => parent.children.push(Node { line, value }),
            (None, _, Value::Null) => {}
            (None, Value::Null, value) => top = Node { line, value },
            (None, ..) => return Err(Flaw::at(line, "a second YAML document starts here; remove the `---` before it")),
        }
    }
    Ok(top)
}

fn too_deep(line: usize) -> Flaw {
    Flaw::at(line, format!("nested deeper than the limit of {MAX_DEPTH} levels"))
}

fn cite(text: &str, line: usize) -> String {
    quote(text.lines().nth(line.saturating_sub(1)).unwrap_or_default())
}

fn syntax(text: &str, error: &ScanError) -> Flaw {
    let line = error.marker().line().clamp(1, text.lines().count().max(1));
    // The scanner looks ahead through brackets, and can meet its own limit before ours.
    if error.info().contains("recursion limit") {
        return too_deep(line);
    }
    let written = text.lines().nth(line - 1).unwrap_or_default();
    // A no-break space after a colon shows only when the next key does not fit.
    if let Some(index) = text.lines().take(line).position(|line| line.contains(":\u{a0}")) {
        return Flaw::at(index + 1, "a no-break space follows the colon; type a plain space there");
    }
    let hint = match written {
        _ if written.starts_with("```") => "; remove the Markdown code fence".into(),
        _ if written.trim_start_matches(' ').starts_with('\t') => "; indent with spaces, not tabs".into(),
        _ if written.contains(['*', '!', '{', '@']) || written.contains("[bot]") => format!("; {QUOTE_IT}"),
        _ if written.matches(": ").count() > 1 => format!("; {QUOTE_IT}"),
        _ => String::new(),
    };
    let cause = crate::text::one_line(error.info()).replace('`', "'");
    Flaw::at(line, format!("not valid YAML at {} ({cause}){hint}", quote(written)))
}
