//! Replacements in a text, by byte range.

use std::ops::Range;

pub type Edit = (Range<usize>, &'static str);

pub fn replace_first(text: &str, range: &Range<usize>, mark: char, replacement: &'static str) -> Option<Edit> {
    let at = range.start + text.get(range.clone())?.find(mark)?;
    Some((at..at + 1, replacement))
}

pub fn apply(text: &str, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|(range, _)| (range.start, range.end));
    edits.dedup();
    let mut edited = String::new();
    let mut done = 0;
    for (range, replacement) in edits {
        if let Some(kept) = text.get(done..range.start) {
            edited.extend([kept, replacement]);
            done = range.end;
        }
    }
    edited + &text[done..]
}
