//! Small operations on text that many modules share.

use sha2::{Digest, Sha256};

/// Code without its white space and control characters, for comparing lines however they are laid out.
pub fn squash(text: &str) -> String {
    text.chars().filter(|&c| is_ink(c)).collect()
}

/// A quick hash (FNV-1a) of [`squash`]'s result, which is not built. Different texts can share one.
pub fn squashed_key(text: &str) -> u64 {
    let step = |key: u64, c: char| (key ^ u64::from(c)).wrapping_mul(0x100_0000_01b3);
    text.chars().filter(|&c| is_ink(c)).fold(0xcbf2_9ce4_8422_2325, step)
}

#[inline]
fn is_ink(c: char) -> bool {
    c.is_ascii_graphic() || !(c.is_ascii() || c.is_whitespace() || c.is_control() || c == '\u{feff}' || is_picture(c))
}

fn is_picture(c: char) -> bool {
    ('\u{2400}'..='\u{241f}').contains(&c)
}

/// Text with LF line ends, and other control characters shown as their Unicode pictures.
/// A NUL would end an environment variable, and an escape would steer a terminal.
pub fn printable(text: &str) -> String {
    if text.bytes().all(|byte| matches!(byte, b' '..|b'\n'| b'\t')) {
        return text.to_owned();
    }
    let show = |c: char| match c {
        '\n' | '\t' => c,
        '\0'..='\x1f' => char::from_u32(0x2400 + c as u32).unwrap_or(c),
        _ => c,
    };
    text.replace("\r\n", "\n").chars().map(show).collect()
}

/// Text on one line, with each run of white space or control characters as one space.
pub fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// At most `bytes` of `text`, and an ellipsis if that is not all.
pub fn clip(text: &str, bytes: usize) -> String {
    match text.len() > bytes {
        true => format!("{}…", &text[..text.floor_char_boundary(bytes)]),
        false => text.to_owned(),
    }
}

/// The SHA-256 of a list of byte strings, in hex. Each is preceded by its length, so lists cannot collide.
pub fn digest<T: AsRef<[u8]>>(parts: impl IntoIterator<Item = T>) -> String {
    let mut hash = Sha256::new();
    for part in parts {
        hash.update((part.as_ref().len() as u64).to_le_bytes());
        hash.update(part);
    }
    format!("{:x}", hash.finalize())
}

/// The first `length` hex digits of [`digest`].
pub fn short_digest<T: AsRef<[u8]>>(parts: impl IntoIterator<Item = T>, length: usize) -> String {
    let mut hex = digest(parts);
    hex.truncate(length);
    hex
}

/// A commit's id as people write it. GitHub links it.
pub fn short_sha(sha: &str) -> &str {
    sha.get(..7).unwrap_or(sha)
}

/// "1 file", "2 files".
pub fn count(n: usize, noun: &str) -> String {
    format!("{n} {noun}{}", if n == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quote_of_printed_code_still_matches_the_code() {
        let code = "a\0 =\x1b 1\r\n";
        assert_eq!(printable(code), "a␀ =␛ 1\n");
        assert_eq!(squash(&printable(code)), squash(code));
        assert_eq!(squashed_key(&printable(code)), squashed_key("a=1"));
        assert_ne!(squashed_key(code), squashed_key("a=2"));
    }

    #[test]
    fn clipping_respects_characters() {
        assert_eq!(clip("größe", 3), "gr…");
        assert_eq!(clip("abc", 3), "abc");
    }

    #[test]
    fn digests_keep_parts_apart() {
        assert_ne!(digest(["ab", "c"]), digest(["a", "bc"]));
    }
}
