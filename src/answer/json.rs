//! Finding where a JSON object ends, and taking values from it however they are spelled.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;

use super::Why;

/// Follows braces and strings from an object's `{`, chunk by chunk. Unlike a parser, it also finds the end of an
/// object that is broken or too large to hold.
#[derive(Default)]
pub struct Extent {
    depth: usize,
    in_string: bool,
    escaped: bool,
    /// About how many values the object holds.
    pub values: usize,
}

impl Extent {
    /// How many of `bytes` belong to the object, if it ends among them.
    pub fn end(&mut self, bytes: &[u8]) -> Option<usize> {
        let mut at = 0;
        loop {
            if self.in_string && !self.escaped {
                at += memchr::memchr2(b'"', b'\\', &bytes[at..])?;
            }
            match bytes.get(at)? {
                _ if self.escaped => self.escaped = false,
                b'\\' => self.escaped = self.in_string,
                b'"' => self.in_string = !self.in_string,
                b',' | b'[' => self.values += 1,
                b'{' => (self.depth, self.values) = (self.depth + 1, self.values + 1),
                b'}' if self.depth <= 1 => return Some(at + 1),
                b'}' => self.depth -= 1,
                _ => {}
            }
            at += 1;
        }
    }
}

/// Parses JSON as JavaScript writes it: text cut inside an emoji leaves half a surrogate pair, which serde refuses.
pub fn parse(text: &str) -> Result<Value, Why> {
    static ESCAPES: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i-u)(\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2})|\\ud[89a-f][0-9a-f]{2}").expect("valid")
    });
    let mend = |found: &Captures| found.get(1).map_or("\u{fffd}", |whole| whole.as_str()).to_owned();
    let mended = |_| serde_json::from_str(&ESCAPES.replace_all(text, mend));
    serde_json::from_str(text).or_else(mended).map_err(|_| Why::Malformed)
}

/// The letters and digits of a name in lower case, so that `startLine` and `start_line` are one.
fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase())
}

/// The first of `names` that the object has and that is not blank; else null.
pub fn field<'a>(object: &'a Value, names: &[&str]) -> &'a Value {
    let blank = |value: &Value| value.is_null() || value.as_str().is_some_and(|text| text.trim().is_empty());
    let named = |name: &&str| object.as_object()?.iter().find(|(key, v)| letters(key).eq(letters(name)) && !blank(v));
    names.iter().find_map(named).map_or(&Value::Null, |(_, value)| value)
}

/// The items of a list. A lone value is a list of one.
pub fn items(value: &Value) -> &[Value] {
    match value {
        Value::Null => &[],
        Value::Array(items) => items,
        lone => std::slice::from_ref(lone),
    }
}

/// A value as text, unless it is blank. A list gives a line for each item.
pub fn text(value: &Value) -> Option<String> {
    let line = |item: &Value| item.as_str().map_or_else(|| item.to_string(), str::to_owned);
    Some(items(value).iter().map(line).collect::<Vec<_>>().join("\n")).filter(|text| !text.trim().is_empty())
}

/// A path or an id: text without white space around it.
pub fn name(value: &Value) -> Option<String> {
    text(value).map(|text| text.trim().to_owned())
}

/// A value as a keyword to match on.
pub fn keyword(value: &Value) -> String {
    letters(&text(value).unwrap_or_default()).collect()
}

/// A number that is finite and not negative, quoted or not.
pub fn number(value: &Value) -> Option<f64> {
    let quoted = || value.as_str()?.trim().trim_end_matches('%').parse().ok();
    value.as_f64().or_else(quoted).filter(|n| n.is_finite() && *n >= 0.0)
}

/// A count; zero when absent.
pub fn count(value: &Value) -> u64 {
    number(value).unwrap_or(0.0) as u64
}

/// A number from one up, such as a line.
pub fn positive(value: &Value) -> Option<u32> {
    u32::try_from(count(value)).ok().filter(|&n| n > 0)
}
