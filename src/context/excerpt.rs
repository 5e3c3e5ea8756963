//! The lines of a CI log that explain its failure, picked while the log streams by.

use std::collections::{BTreeMap, VecDeque};
use std::sync::LazyLock;

use regex::{Regex, RegexBuilder};

/// Bytes for the lines that lead up to the first error, or for the tail of a log without one.
const LEAD_UP_BYTES: usize = 5_500;
/// Bytes for the first failures, which are often the cause, and for the last ones.
const FIRST_FAILURES_BYTES: usize = 3_000;
const LAST_FAILURES_BYTES: usize = 2_000;
/// Bytes for the last test summaries. They have their own share so that passing suites push out no failure.
const SUMMARIES_BYTES: usize = 1_500;
/// How much of a line is looked at, with its timestamp and colours, and how much of it is shown.
const RAW_LINE_BYTES: usize = 2_048;
const LINE_BYTES: usize = 400;
/// The lines after a failure that are kept with it. They tend to hold its place or its message.
const DETAIL_LINES: u8 = 3;
const GAP: &str = "[…]\n";
const ERROR: &str = "##[error]";

const FAILURE: &str = r"^\s*(?:
      (?:---\x20)?FAIL(?:ED|URE)?\b | \[?(?:ERROR|FATAL)\b | \[FAIL | Failed\x20 | Failure(?:s:|/Error) | not\x20ok\b
    | (?:error|fatal|panic)(?:\[\w+\]|\x20[A-Z]+\d+)?: | Error: | [\w.]+(?:Error|Exception): | E\x20{3} | e:\x20
    | Traceback\x20\( | npm\x20(?:ERR!|error) | make\S*\x20\*\*\* | rspec\x20\./ | \d+\)\x20 | \d+:\d+\s+error\x20
    | (?u:●|✕|✗|✖|×)\x20 | \S+\.go:\d+:)
    | \x20FAILED\b | \x20panicked\x20at\x20 | [:-]\x20(?:fatal\x20)?error(?:\x20[A-Z]+\d+)?: | Segmentation\x20fault
    | undefined\x20reference\x20to";
const SUMMARY: &str = r"^[\s=]*(?:\[[A-Z]+\]\x20)?(?:
      test\x20result: | Tests?(?:\x20Suites|\x20Files|\x20run)?(?::|\x20\x20) | Ran\x20\d+\x20tests?\b | Summary\x20\[
    | \d+\x20(?:passed|failed|passing|failing|errors?|examples?,|runs,|tests?(?:,|\x20completed)) | \d+%\x20tests
    | (?:\x23|(?u:ℹ))\x20(?:tests|pass|fail)\x20\d | (?:Failed|Passed)! | Found\x20\d+\x20errors?\b | BUILD\x20FAIL)";

fn pattern(source: &str) -> Regex {
    // Without Unicode classes, `\S` could match half a character, which a search in text does not allow.
    let source = source.replace(r"\S", "[!-~]");
    RegexBuilder::new(&source).unicode(false).ignore_whitespace(true).build().expect("valid")
}

/// Collects an excerpt of at most about 12 KB, in constant memory.
#[derive(Debug, Default)]
pub struct Excerpt {
    /// The start of the line that is still arriving.
    raw: Vec<u8>,
    /// The current line, cleaned. It is a field so that its memory is reused.
    line: String,
    /// Lines so far, not counting blank ones.
    count: u64,
    error_seen: bool,
    details_left: u8,
    lead_up: Kept<LEAD_UP_BYTES>,
    first_failures: Kept<FIRST_FAILURES_BYTES>,
    last_failures: Kept<LAST_FAILURES_BYTES>,
    summaries: Kept<SUMMARIES_BYTES>,
}

impl Excerpt {
    /// Takes the next bytes of the log. They may end anywhere.
    pub fn push(&mut self, chunk: &[u8]) {
        let mut start = 0;
        // A lone CR redraws a progress bar, and each drawing counts as a line.
        for end in memchr::memchr2_iter(b'\n', b'\r', chunk) {
            self.extend_line(&chunk[start..end]);
            self.end_line();
            start = end + 1;
        }
        self.extend_line(&chunk[start..]);
    }

    /// The kept lines in order, with `[…]` wherever some were left out.
    pub fn finish(mut self) -> String {
        self.end_line();
        let kept = [self.lead_up.lines, self.first_failures.lines, self.last_failures.lines, self.summaries.lines];
        let mut excerpt = String::new();
        let mut previous = 0;
        for (number, line) in kept.into_iter().flatten().collect::<BTreeMap<_, _>>() {
            excerpt.extend([if number > previous + 1 { GAP } else { "" }, &line, "\n"]);
            previous = number;
        }
        if previous < self.count {
            excerpt += GAP;
        }
        excerpt.pop();
        excerpt
    }

    fn extend_line(&mut self, bytes: &[u8]) {
        self.raw.extend_from_slice(&bytes[..bytes.len().min(RAW_LINE_BYTES - self.raw.len())]);
    }

    fn end_line(&mut self) {
        static FAILURES: LazyLock<Regex> = LazyLock::new(|| pattern(FAILURE));
        static SUMMARIES: LazyLock<Regex> = LazyLock::new(|| pattern(SUMMARY));
        if self.raw.is_empty() {
            return;
        }
        clean(&self.raw, &mut self.line);
        self.raw.clear();
        let line = &self.line;
        if line.is_empty() || line == "##[endgroup]" {
            return;
        }
        self.count += 1;
        if !self.error_seen {
            self.lead_up.push(self.count, line);
        }
        if line.starts_with(ERROR) {
            // What follows the runner's own error is the next step.
            (self.error_seen, self.details_left) = (true, 0);
        } else if SUMMARIES.is_match(line) {
            return self.summaries.push(self.count, line);
        } else if FAILURES.is_match(line) {
            self.details_left = DETAIL_LINES;
        } else if self.details_left > 0 {
            self.details_left -= 1;
        } else {
            return;
        }
        match self.first_failures.has_room(line) && self.last_failures.lines.is_empty() {
            true => self.first_failures.push(self.count, line),
            false => self.last_failures.push(self.count, line),
        }
    }
}

/// Writes a line without its timestamp, BOMs, colours and control characters, cut to length.
fn clean(raw: &[u8], line: &mut String) {
    line.clear();
    // Nearly every line is plain ASCII, and this test runs on many bytes at once.
    let is_plain = raw.iter().fold(true, |plain, byte| plain & (b' '..=b'~').contains(byte));
    match str::from_utf8(raw) {
        Ok(text) if is_plain => line.push_str(without_timestamp(text)),
        _ => {
            let text = String::from_utf8_lossy(raw);
            line.extend(anstream::adapter::strip_str(without_timestamp(text.trim_start_matches('\u{feff}'))));
            if line.bytes().any(|byte| !matches!(byte, b' '..=b'~' | b'\t')) {
                line.retain(|c| c == '\t' || !(c.is_control() || c == '\u{feff}'));
            }
        }
    }
    line.truncate(line.trim_end().len());
    if line.len() > LINE_BYTES {
        line.truncate(line.floor_char_boundary(LINE_BYTES));
        line.push('…');
    }
}

fn without_timestamp(line: &str) -> &str {
    let [b'0'..=b'9', _, _, _, b'-', _, _, b'-', _, _, b'T', _, _, b':', _, _, b':', ..] = line.as_bytes() else {
        return line;
    };
    let rest = line[17..].trim_start_matches(|c: char| c.is_ascii_digit() || c == '.').strip_prefix('Z');
    rest.map_or(line, |rest| rest.strip_prefix(' ').unwrap_or(rest))
}

/// The latest numbered lines that fit in `BYTES`, each charged for a gap mark as well.
#[derive(Debug, Default)]
struct Kept<const BYTES: usize> {
    lines: VecDeque<(u64, String)>,
    bytes: usize,
}

impl<const BYTES: usize> Kept<BYTES> {
    fn cost(line: &str) -> usize {
        line.len() + 1 + GAP.len()
    }

    fn has_room(&self, line: &str) -> bool {
        self.bytes + Self::cost(line) <= BYTES
    }

    fn push(&mut self, number: u64, line: &str) {
        let mut reused = String::new();
        while !self.has_room(line)
            && let Some((_, oldest)) = self.lines.pop_front()
        {
            self.bytes -= Self::cost(&oldest);
            reused = oldest;
        }
        line.clone_into(&mut reused);
        self.bytes += Self::cost(line);
        self.lines.push_back((number, reused));
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn excerpt(log: &[u8], chunk: usize) -> String {
        let mut excerpt = Excerpt::default();
        log.chunks(chunk).for_each(|chunk| excerpt.push(chunk));
        excerpt.finish()
    }

    fn noise(word: &str) -> String {
        (0..600).map(|n| format!("{word} step {n}\n")).collect()
    }

    #[test]
    fn lines_lose_timestamps_colours_and_boms() {
        let log = "\u{feff}2031-04-05T06:07:08.1234567Z \x1b[1;31mone\x1b[0m\r\n\n2031-04-05T06:07:09Z \tt\u{feff}w\0ö";
        assert_eq!(excerpt(log.as_bytes(), 1), "one\n\ttwö");
    }

    #[test]
    fn the_lead_up_ends_at_the_first_error_or_with_the_log() {
        let log = format!("{}##[error]first\n{}##[error]second\nbye", noise("build"), noise("tidy"));
        let got = excerpt(log.as_bytes(), 64);
        assert!(got.starts_with("[…]\nbuild step "), "{got}");
        assert!(got.ends_with("build step 599\n##[error]first\n[…]\n##[error]second\n[…]"), "{got}");
        assert!(excerpt(noise("build").as_bytes(), 64).ends_with("step 598\nbuild step 599"));
    }

    #[test]
    fn failures_and_summaries_are_kept_wherever_they_stand() {
        let lines = [
            "FAIL: test_refund (shop.Tests)",
            "FAILED tests/test_cart.py::test_total - assert 1 == 2",
            "==== 1 failed, 8 passed in 0.3s ====",
            "error[E0308]: mismatched types",
            "thread 'sums' panicked at src/lib.rs:4:5:",
            "test result: ok. 3 passed; 0 failed",
            "    --- FAIL: TestCart (0.00s)",
            "  ● cart › adds tax",
            "Tests:       1 failed, 4 total",
            "cart.ts(3,1): error TS2322: no",
            "cart.c:3:1: fatal error: no",
            "[INFO] Tests run: 4, Failures: 1",
            "12 examples, 1 failure",
            "not ok 3 - adds tax",
        ];
        let apart = lines.join(&format!("\n{}", noise("build")));
        let got = excerpt(format!("{apart}\n{}##[error]exit 1\n{apart}", noise("build")).as_bytes(), 4096);
        for line in lines {
            assert_eq!(got.lines().filter(|kept| *kept == line).count(), 2, "{line}");
        }
    }

    #[test]
    fn a_flood_of_failures_keeps_the_first_the_last_and_the_summary() {
        let log = format!("Ran 600 tests\n##[error]x\n{}{}", noise("FAIL:"), "y".repeat(100_000));
        let got = excerpt(log.as_bytes(), 4096);
        assert!(["Ran 600", "step 0\n", "step 599\n", "y…"].iter().all(|part| got.contains(part)), "{got}");
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 32, ..crate::seeded() })]

        #[test]
        fn the_excerpt_is_small_and_ignores_chunk_boundaries(
            lines in prop::collection::vec(
                (r"(FAIL |##\[error\]|Tests: |\x1b\[3|\u{feff}|||)", prop::collection::vec(any::<u8>(), 0..600)),
                0..150,
            ),
            chunk in 1..200usize,
        ) {
            let log: Vec<u8> = lines.iter().flat_map(|(start, rest)| [start.as_bytes(), rest, b"\n"].concat()).collect();
            let whole = excerpt(&log, usize::MAX);
            prop_assert!(whole.len() <= 12 * 1024);
            let unwanted = ['\x1b', '\r', '\u{feff}'];
            prop_assert!(!whole.contains(unwanted));
            prop_assert_eq!(excerpt(&log, chunk), whole);
        }
    }
}
