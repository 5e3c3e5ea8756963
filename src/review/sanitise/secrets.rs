//! Finding secrets by their value or their shape.

use std::fmt;
use std::ops::Range;
use std::sync::LazyLock;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use regex::bytes::{Regex, RegexBuilder};

/// What stands in for a secret.
pub const REDACTED: &str = "[redacted]";
/// A shorter value is no secret, and hiding it would shred ordinary words.
const MIN_SECRET_BYTES: usize = 6;

/// Tokens that their issuers mark with a prefix.
const TOKENS: &str = r"\b(?:gh[pousr]_[A-Za-z0-9]{20}[\w-]*(?:\.[\w-]{8}[\w-]*)*
    | github_pat_\w{20,}
    | (?:glpat|sk-ant|sk-proj|sk-svcacct|sk-or)-[\w-]{16,}
    | (?:sk-|[sr]k_live_|npm_|hf_)[A-Za-z0-9]{24,}
    | (?:AIza|ya29\.|pypi-AgE)[\w-]{30,}
    | xox[abeprs]-[\w-]{10,}
    | (?:AKIA|ASIA)[A-Z0-9]{16}\b
    | eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*
    | eC1hY2Nlc3MtdG9rZW46[A-Za-z0-9+/=]+ # `x-access-token:` in base64
    | hooks\.slack\.com/services/[A-Za-z0-9/]{20,})";
/// A private key, even quoted or cut off. A mention of its first line alone is not one.
const KEY: &str = r#"-----BEGIN[A-Z0-9\x20]*PRIVATE\x20KEY[A-Z\x20]*-----
    (?:(?:[\s>"',]|\\[rn])*(?:[A-Za-z0-9+/=]{16,}|(?:Proc-Type|DEK-Info|Version|Comment):[^\n\\]*))*
    (?:[\w\s+/=\\>"',.]*-----END[A-Z0-9\x20]*-----)?"#;
/// A user and password in a URL, unless the password is a placeholder.
const LOGIN: &str = r"://[^\s/:@\[\]]*:[^\s/@$<{*][^\s/@]*@";

/// The values to hide.
#[derive(Clone)]
pub struct Secrets {
    values: Vec<String>,
    encoded: Vec<String>,
}

impl fmt::Debug for Secrets {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Secrets").finish_non_exhaustive()
    }
}

impl Secrets {
    pub fn new(known: Vec<String>) -> Self {
        let trimmed = known.iter().map(|secret| secret.trim().to_owned());
        let values: Vec<_> = trimmed.filter(|secret| secret.len() >= MIN_SECRET_BYTES).collect();
        let encoded = values.iter().flat_map(|secret| (0..3).map(|offset| base64_core(secret, offset))).collect();
        Self { values, encoded }
    }

    /// With `keep_lines`, the line breaks inside a secret stay.
    pub fn redact(&self, text: &str, keep_lines: bool) -> String {
        let mut found: Vec<_> = shapes(text).collect();
        for value in &self.values {
            found.extend(text.match_indices(value).map(|(at, _)| at..at + value.len()));
        }
        // The characters around the core hold a few more of the secret's bits, so the whole run goes.
        let runs = text.split(|c: char| !(c.is_ascii_alphanumeric() || "+/=".contains(c)));
        for run in runs.filter(|run| self.encoded.iter().any(|core| run.len() >= core.len() && run.contains(core))) {
            let start = run.as_ptr().addr() - text.as_ptr().addr();
            found.push(start..start + run.len());
        }
        found.sort_by_key(|range| range.start);
        let mut redacted = String::new();
        let mut done = 0;
        for range in found {
            if let Some(kept) = text.get(done..range.start) {
                redacted.extend([kept, REDACTED]);
            }
            let secret = text.get(done.max(range.start)..range.end).filter(|_| keep_lines);
            redacted.extend(secret.unwrap_or_default().matches('\n'));
            done = done.max(range.end);
        }
        redacted + &text[done..]
    }
}

/// The base64 characters that depend on the secret alone, when it starts `offset` bytes into a group of three.
fn base64_core(secret: &str, offset: usize) -> String {
    let encoded = STANDARD_NO_PAD.encode(" ".repeat(offset) + secret);
    encoded[(offset * 4).div_ceil(3)..(offset + secret.len()) * 4 / 3].to_owned()
}

fn shapes(text: &str) -> impl Iterator<Item = Range<usize>> {
    static SHAPES: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = format!("{TOKENS}|{KEY}|{LOGIN}");
        RegexBuilder::new(&pattern).unicode(false).ignore_whitespace(true).build().expect("valid")
    });
    SHAPES.find_iter(text.as_bytes()).filter_map(|found| match found.as_bytes() {
        [b':', ..] => Some(found.start() + "://".len()..found.end() - "@".len()),
        key @ [b'-', ..] if key.ends_with(b"-----") && memchr::memmem::find(key, b"-----END").is_none() => None,
        _ => Some(found.range()),
    })
}
