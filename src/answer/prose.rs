//! Finding the answer in text that may hold prose, examples and code as well.

use serde_json::Value;

use super::json::{self, Extent};
use super::{MAX_ANSWER_BYTES, MAX_VALUES, Reply, Why};

/// The answer in a model's last message.
pub fn answer<T: Reply>(text: &str) -> Result<T, Why> {
    T::from_json(&last_object(text, T::KEY, |_| false)?)
}

/// The last outermost object that has `key` or is `also_wanted`. A model may go on to quote an answer that the pull
/// request asked for, so an empty list never displaces a filled one, nor does an object amid a sentence.
///
/// An object that never ends, or a broken one that mentions `key`, voids all before it. Otherwise an example that the
/// model gave earlier would pass for its answer.
pub fn last_object(text: &str, key: &str, also_wanted: impl Fn(&Value) -> bool) -> Result<Value, Why> {
    if text.len() > MAX_ANSWER_BYTES {
        return Err(Why::AnswerTooLarge);
    }
    let mut rest = text.trim_start_matches('\u{feff}').trim();
    let mut last = Err(if rest.is_empty() { Why::Empty } else { Why::WrongShape(key.to_owned()) });
    let (whole, mut best) = (rest, (false, false));
    while let Some(start) = rest.find('{') {
        rest = &rest[start..];
        if !opens_object(&rest[1..], key) {
            rest = &rest[1..];
            continue;
        }
        let mut extent = Extent::default();
        let (object, after) = rest.split_at(extent.end(rest.as_bytes()).ok_or(Why::CutOff)?);
        if extent.values > MAX_VALUES {
            return Err(Why::AnswerTooLarge);
        }
        match json::parse(object) {
            Ok(value) if value.get(key).is_some() || !json::field(&value, &[key]).is_null() || also_wanted(&value) => {
                let before = whole[..whole.len() - rest.len()].trim_end_matches([' ', '\t']).chars().next_back();
                let beside = [before, after.trim_start_matches([' ', '\t', '\r']).chars().next()];
                let filled = !json::items(json::field(&value, &[key])).is_empty();
                let rank = (filled, filled && beside.iter().any(|c| c.is_none_or(|c| c == '\n')));
                if last.is_err() || rank >= best {
                    (last, best) = (Ok(value), rank);
                }
            }
            Err(why) if object.to_ascii_lowercase().contains(key) => last = Err(why),
            _ => {}
        }
        rest = after;
    }
    if rest.ends_with("```json") { Err(Why::CutOff) } else { last }
}

/// Whether what follows a `{` is an attempt at JSON, and not a block of code or a brace in quotes.
fn opens_object(inside: &str, key: &str) -> bool {
    let first = inside.trim_start();
    match first.strip_prefix('"') {
        Some(name) => !name.starts_with([' ', ',', '.', ')', ';', '`']),
        None => first.is_empty() || first.starts_with("```") || first.trim_start_matches('\'').starts_with(key),
    }
}
