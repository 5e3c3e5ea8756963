//! YAML text to a tree that can tell its lines, within limits.
//!
//! serde_yaml gives a line only with an error. So the nodes are numbered as they are read, and the line of
//! one is found by reading again and failing there.

use std::collections::HashSet;
use std::fmt;
use std::rc::Rc;

use serde::de::{self, DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess, Visitor};

use super::fault::{Flaw, quote};

/// The largest text, as written and with its aliases expanded. serde_yaml limits how often aliases are
/// followed, but not how much they stand for.
pub const MAX_BYTES: usize = 256 * 1024;
/// serde_yaml scans the whole text before it checks the nesting, and each token costs as much as there are
/// brackets open. Only the scanner knows which are in quotes, so all count.
const MAX_BRACKETS: usize = 2000;

const QUOTE_IT: &str = "put quotes around a value that starts with `*`, `!`, `{` or `@`, or that holds `: ` or `[bot]`";

/// A value and its place.
#[derive(Clone)]
pub(crate) struct Node {
    pub value: Value,
    text: Rc<str>,
    number: usize,
    /// Which line of a scalar this is, for a part of one.
    row: Option<usize>,
}

#[derive(Clone)]
pub(crate) enum Value {
    Null,
    /// Any scalar, as written. The key decides what it means, so `id: 1.10` keeps its zero.
    Text(Rc<str>),
    List(Rc<[Node]>),
    /// Keys and values in turn.
    Map(Rc<[Node]>),
}

impl Node {
    /// One line of this scalar, as a node of its own.
    pub fn row(&self, row: usize, text: &str) -> Self {
        Self { value: Value::Text(text.into()), row: Some(row), ..self.clone() }
    }

    /// Reads the whole text again, so it is for faults only.
    pub fn line(&self) -> usize {
        let stopped = Walk { text: self.text.clone(), stop: Some(self.number), ..Walk::default() }.documents();
        let Some(place) = stopped.err().and_then(|error| error.location()) else { return 1 };
        // A block's text starts on the line after its `|`.
        let block = self.text.get(place.index()..).is_some_and(|rest| rest.starts_with('|'));
        place.line() + self.row.filter(|_| block).map_or(0, |row| row + 1)
    }
}

/// The one document of a text.
pub(crate) fn parse(text: &str) -> Result<Node, Flaw> {
    let whole = |message: String| Err(Flaw { line: None, message });
    if text.len() > MAX_BYTES {
        return whole(format!("larger than the limit of {} KB; move long texts to files", MAX_BYTES / 1024));
    }
    if text.matches(['[', '{']).count() > MAX_BRACKETS {
        return whole(format!("has more than the limit of {MAX_BRACKETS} opening brackets; write lists with `-`"));
    }
    if text.contains('\0') {
        return whole("holds NUL bytes, so it is probably UTF-16; save it as UTF-8".into());
    }
    let text: Rc<str> = super::plain(text).into();
    // The parser refuses control characters too, but without their line.
    let garbled = |c: char| c == '\u{fffd}' || (c.is_control() && c != '\t');
    if let Some(index) = text.lines().position(|line| line.contains(garbled)) {
        let message =
            "holds control characters, or bytes that are not UTF-8 (UTF-16 or a code page?); save it as UTF-8";
        return Err(Flaw::at(index + 1, message));
    }
    if let Some(line) = reused_anchor(&text) {
        return Err(Flaw::at(line, "this anchor's name is taken; give each anchor a name of its own"));
    }
    let mut walk = Walk { text: text.clone(), ..Walk::default() };
    let documents = walk.documents().and_then(|first| if walk.typed.is_empty() { Ok(first) } else { walk.documents() });
    let documents = documents.map_err(|error| explain(&text, &error, walk.refusal))?;
    let mut filled = documents.into_iter().filter(|top| !matches!(top.value, Value::Null));
    match (filled.next(), filled.next()) {
        (_, Some(second)) => {
            Err(Flaw::at(second.line(), "a second YAML document starts here; remove the `---` before it"))
        }
        (top, None) => Ok(top.unwrap_or(Node { value: Value::Null, text, number: 0, row: None })),
    }
}

/// The line that defines an anchor again, if an alias names it. serde_yaml may give that alias another's value.
fn reused_anchor(text: &str) -> Option<usize> {
    let marked = |mark: char| {
        text.lines().zip(1..).flat_map(move |(line, number)| {
            let starts_a_value = move |&(at, _): &(usize, &str)| {
                line[..at].trim_end().chars().next_back().is_none_or(|before| ":-,[{".contains(before))
            };
            let name = move |(at, _): (usize, &str)| line[at + 1..].split([' ', '\t', ',', ']', '}', '&', '*']).next();
            line.match_indices(mark).filter(starts_a_value).filter_map(name).map(move |name| (name, number))
        })
    };
    let aliases: HashSet<&str> = marked('*').map(|(name, _)| name).filter(|name| !name.is_empty()).collect();
    let mut defined = HashSet::new();
    marked('&').find(|(name, _)| aliases.contains(name) && !defined.insert(*name)).map(|(_, line)| line)
}

#[derive(Clone, Copy)]
enum Refusal {
    Tag,
    Size,
}

/// One reading of a text.
#[derive(Default)]
struct Walk {
    text: Rc<str>,
    count: usize,
    size: usize,
    /// The node to fail at.
    stop: Option<usize>,
    /// The scalars that YAML took for numbers or flags. A second reading asks for their text.
    typed: HashSet<usize>,
    refusal: Option<Refusal>,
}

impl Walk {
    fn documents(&mut self) -> Result<Vec<Node>, serde_yaml::Error> {
        (self.count, self.size) = (0, 0);
        let text = self.text.clone();
        serde_yaml::Deserializer::from_str(&text).map(|document| self.deserialize(document)).collect()
    }

    /// Numbers a node whose own text has this size.
    fn enter<E: de::Error>(&mut self, size: usize) -> Result<Node, E> {
        let number = self.count;
        (self.count, self.size) = (number + 1, self.size + size.max(1));
        self.refusal = (self.size > MAX_BYTES).then_some(Refusal::Size);
        match self.refusal.is_some() || self.stop == Some(number) {
            true => Err(E::custom("stopped")),
            false => Ok(Node { value: Value::Null, text: self.text.clone(), number, row: None }),
        }
    }
}

impl<'de> DeserializeSeed<'de> for &mut Walk {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<Node, D::Error> {
        if self.typed.contains(&self.count) { from.deserialize_str(self) } else { from.deserialize_any(self) }
    }
}

macro_rules! typed {
    ($($visit:ident $kind:ty),*) => {$(
        fn $visit<E: de::Error>(self, _: $kind) -> Result<Node, E> {
            self.typed.insert(self.count);
            self.enter(0)
        }
    )*};
}

impl<'de> Visitor<'de> for &mut Walk {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value")
    }

    typed!(visit_bool bool, visit_i64 i64, visit_u64 u64, visit_i128 i128, visit_u128 u128, visit_f64 f64);

    fn visit_none<E: de::Error>(self) -> Result<Node, E> {
        self.enter(0)
    }

    fn visit_unit<E: de::Error>(self) -> Result<Node, E> {
        self.enter(0)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Node, E> {
        Ok(Node { value: Value::Text(text.into()), ..self.enter(text.len())? })
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Node, A::Error> {
        let (node, mut children) = (self.enter(0)?, Vec::new());
        while let Some(child) = list.next_element_seed(&mut *self)? {
            children.push(child);
        }
        Ok(Node { value: Value::List(children.into()), ..node })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Node, A::Error> {
        let (node, mut children) = (self.enter(0)?, Vec::new());
        while let Some(key) = map.next_key_seed(&mut *self)? {
            children.extend([key, map.next_value_seed(&mut *self)?]);
        }
        Ok(Node { value: Value::Map(children.into()), ..node })
    }

    /// `- !keep` would otherwise be an empty value with a tag.
    fn visit_enum<A: EnumAccess<'de>>(self, _: A) -> Result<Node, A::Error> {
        self.refusal = Some(Refusal::Tag);
        Err(de::Error::custom("tagged"))
    }
}

fn explain(text: &str, error: &serde_yaml::Error, refusal: Option<Refusal>) -> Flaw {
    let line = error.location().map_or(1, |place| place.line()).clamp(1, text.lines().count().max(1));
    let written = text.lines().nth(line - 1).unwrap_or_default();
    let cause = crate::text::clip(&crate::text::one_line(&error.to_string()), 200).replace('`', "'");
    let hint = match refusal {
        Some(Refusal::Tag) => {
            return Flaw::at(line, format!("YAML reads `!` as a tag in {}; {QUOTE_IT}", quote(written)));
        }
        Some(Refusal::Size) => {
            let message = format!("its aliases pass the limit of {} KB once they are expanded", MAX_BYTES / 1024);
            return Flaw { line: None, message };
        }
        None if cause.starts_with("repetition limit") => {
            return Flaw { line: None, message: "its aliases repeat too much once they are expanded".into() };
        }
        None if cause.starts_with("recursion limit") => {
            return Flaw::at(line, "nested deeper than the limit of 128 levels, or an alias holds itself");
        }
        None if written.starts_with("```") => "; remove the Markdown code fence".into(),
        None if written.trim_start_matches(' ').starts_with('\t') => "; indent with spaces, not tabs".into(),
        None if written.contains(['*', '!', '{', '@']) || written.contains("[bot]") => format!("; {QUOTE_IT}"),
        None if written.matches(": ").count() > 1 => format!("; {QUOTE_IT}"),
        None => String::new(),
    };
    // A no-break space after a colon shows only when the next key does not fit.
    match text.lines().take(line).position(|line| line.contains(":\u{a0}")) {
        Some(index) => Flaw::at(index + 1, "a no-break space follows the colon; type a plain space there"),
        None => Flaw::at(line, format!("not valid YAML at {} ({cause}){hint}", quote(written))),
    }
}
