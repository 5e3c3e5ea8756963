//! Reads one key's value as the type that the key wants.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Globs;
use super::fault::{Flaw, quote};
use super::yaml::{Node, Value};

/// The most entries in one list.
const MAX_ENTRIES: usize = 1000;

/// A value, and the key that it belongs to.
pub(super) struct Field {
    pub key: String,
    pub node: Node,
}

impl Field {
    pub fn flaw(&self, problem: impl Display) -> Flaw {
        Flaw::at(self.node.line(), format!("`{}` {problem}", self.key))
    }

    fn wants(&self, wanted: impl Display) -> Flaw {
        let found = match &self.node.value {
            Value::Null => "nothing".into(),
            Value::Text(text) => quote(text),
            Value::List(_) => "a list".into(),
            Value::Map(_) => "a mapping (put quotes around text that holds `: `)".into(),
        };
        self.flaw(format!("takes {wanted}, not {found}"))
    }

    fn scalar<T>(&self, wanted: &str, read: impl FnOnce(&str) -> Option<T>) -> Result<T, Flaw> {
        match &self.node.value {
            Value::Text(text) => read(text.trim()),
            _ => None,
        }
        .ok_or_else(|| self.wants(wanted))
    }

    pub fn text(&self) -> Result<String, Flaw> {
        self.checked("text", |_| true)
    }

    pub fn checked(&self, wanted: &str, valid: impl FnOnce(&str) -> bool) -> Result<String, Flaw> {
        self.scalar(wanted, |text| valid(text).then(|| text.to_owned()))
    }

    pub fn flag(&self) -> Result<bool, Flaw> {
        self.scalar("true or false", |text| match text.to_ascii_lowercase().as_str() {
            "true" | "yes" | "on" => Some(true),
            "false" | "no" | "off" => Some(false),
            _ => None,
        })
    }

    pub fn number<T: FromStr + PartialOrd + Display>(&self, range: RangeInclusive<T>) -> Result<T, Flaw> {
        let wanted = format!("a whole number from {} to {}", range.start(), range.end());
        self.scalar(&wanted, |text| text.parse().ok().filter(|number| range.contains(number)))
    }

    /// A variant of a lower-case enum, in any case.
    pub fn choice<T: DeserializeOwned>(&self, wanted: &str) -> Result<T, Flaw> {
        self.scalar(wanted, |text| serde_json::from_value(text.to_ascii_lowercase().into()).ok())
    }

    /// A file's path from the repository's root, in the form that git lists it.
    pub fn path(&self) -> Result<String, Flaw> {
        self.scalar("the path of a file inside the repository, such as `docs/style.md`", |text| {
            let parts: Vec<_> = text.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
            let outside = text.starts_with(['/', '~'])
                || parts.first().is_none_or(|first| first.ends_with(':'))
                || parts.iter().any(|part| *part == ".." || part.eq_ignore_ascii_case(".git"));
            let no_file = text.ends_with('/') || text.contains(|c: char| c.is_control() || matches!(c, '\\' | '*'));
            (!outside && !no_file).then(|| parts.join("/"))
        })
    }

    /// Reads each entry of a list. A lone value is a list of one, and a block of text has an entry on each line.
    pub fn each<T>(&self, read: impl FnMut(&Field) -> Result<T, Flaw>) -> Result<Vec<T>, Flaw> {
        let nodes: Vec<Node> = match &self.node.value {
            Value::List(nodes) => nodes.iter().filter(|node| !matches!(node.value, Value::Null)).cloned().collect(),
            Value::Text(text) => (text.lines().map(str::trim).enumerate())
                .filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
                .map(|(index, line)| self.node.row(index, line))
                .collect(),
            _ => vec![self.node.clone()],
        };
        if nodes.len() > MAX_ENTRIES {
            return Err(self.flaw(format!("has more than the limit of {MAX_ENTRIES} entries")));
        }
        let fields: Vec<_> = nodes.into_iter().map(|node| Field { key: self.key.clone(), node }).collect();
        fields.iter().map(read).collect()
    }

    pub fn globs(&self) -> Result<Globs, Flaw> {
        let mut first = true;
        let patterns = self.each(|entry| {
            let pattern = entry.text()?;
            let bad = |why: &str| entry.flaw(format!("has the bad glob {}: {why}", quote(&pattern)));
            if std::mem::take(&mut first) && pattern.starts_with('!') {
                return Err(bad("there is nothing before it to take files from; start the list with `\"**\"`"));
            }
            Globs::check(&pattern).map_err(|why| bad(&why))?;
            Ok(pattern)
        })?;
        Globs::new(patterns).ok_or_else(|| self.flaw("has globs too complex to compile"))
    }

    /// The keys of a mapping that have a value. The known keys are the fields of `T`.
    pub fn fields<T: Default + Serialize>(&self) -> Result<Vec<Field>, Flaw> {
        let nodes = match &self.node.value {
            Value::Map(nodes) => &nodes[..],
            Value::Null => &[],
            _ => return Err(self.wants("`key: value` lines")),
        };
        let blank = serde_json::to_value(T::default()).unwrap_or_default();
        let known: Vec<&str> = blank.as_object().into_iter().flat_map(|map| map.keys()).map(String::as_str).collect();
        let mut seen: Vec<(&str, &Node)> = Vec::new();
        let mut fields = Vec::new();
        for [name, node] in nodes.as_chunks().0 {
            let Value::Text(key) = &name.value else { return Err(Flaw::at(name.line(), "a key must be a word")) };
            if !known.contains(&&**key) {
                return Err(Flaw::at(name.line(), format!("unknown key {}; {}", quote(key), suggest(key, &known))));
            }
            if let Some((_, first)) = seen.iter().find(|(earlier, _)| *earlier == &**key) {
                return Err(Flaw::at(
                    name.line(),
                    format!("duplicate key `{key}`, first set on line {}", first.line()),
                ));
            }
            seen.push((key, name));
            if !matches!(node.value, Value::Null) {
                fields.push(Field { key: key.to_string(), node: node.clone() });
            }
        }
        Ok(fields)
    }
}

fn suggest(key: &str, known: &[&str]) -> String {
    if key.contains(|c: char| !c.is_ascii() && !c.is_alphanumeric()) {
        return "it holds a no-break space or another unusual character, so type it again".into();
    }
    let typed = crate::text::clip(key, 64).to_lowercase();
    let scored = known.iter().map(|name| (strsim::jaro_winkler(&typed, name), name));
    match scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((score, name)) if score >= 0.82 => format!("did you mean `{name}`?"),
        _ => format!("the keys here are {}", known.join(", ")),
    }
}
