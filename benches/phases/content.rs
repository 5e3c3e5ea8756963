//! Seeded input that looks like the real thing: source files, findings and CI logs.

use std::io::Write;

use fastrand::Rng;
use serde_json::{Value, json};

const NOUNS: &str = "account address balance batch bucket cache cart channel client column config cursor customer \
    deadline device digest entry event export filter folder header invoice job label ledger limit locale member \
    message metric offset order owner packet page payment period policy price profile queue quota record refund \
    region report request route schedule session shipment snapshot status stream tenant ticket upload vendor window";
const VERBS: &str = "apply build check close collect decode fetch find load merge parse publish refresh render \
    reserve resolve save send split sync update validate";
const PYTHON: [&str; 8] = [
    "def V_N(N_N, N, N=None):",
    "    \"\"\"V the N of each N, unless its N is stale.\"\"\"",
    "    N_N = V_N(N, N.N_id, timeout=#)",
    "    N_N = [N.N for N in N_N if N.N > #]",
    "    log.info(\"V %s for N %s\", N.N, N_N)",
    "    N_N = db.query(\"SELECT N FROM N WHERE N_id = %s\", N.id)",
    "    N.N_N += V_N(N_N) * #  # The N is counted by N.",
    "    return V_N(N_N, N=N[#:])",
];
const TYPESCRIPT: [&str; 8] = [
    "export async function V_N(N_N: string, N: number) {",
    "  // V the N before the N, so that no N is lost.",
    "  const N_N = await N.V(N_N, { N: #, N });",
    "  const N_N = N.filter((N) => N.N_N !== N.N).slice(0, #);",
    "  if (!N_N.N) throw new Error(`cannot V N ${N.id}`);",
    "  N.set(N_N.id, { ...N, N: Date.now() + # });",
    "  metrics.count(\"N.V\", N_N.length, { N });",
    "  return V_N(N_N, N ?? #); }",
];
const PROBLEMS: [(&str, &str); 6] = [
    ("An empty N crashes `V_N`", "`V_N` returns nothing when the N has no N, and the next line reads its `N_N`."),
    ("The N is read before the lock", "Two callers can both V the same N, so one N overwrites the other's `N_N`."),
    ("`N_N` mixes seconds and milliseconds", "`V_N` takes seconds, so the N expires a thousand times too late."),
    ("A failed N is reported as sent", "The error of `V_N` is swallowed, and the N never learns of the lost N."),
    ("One query runs for each N", "With # rows of N this makes as many round trips. V the `N_N` in one query."),
    ("Any N can V another's N", "`V_N` never compares the N's owner with the caller, so an id is enough."),
];
const LOG_LINES: [&str; 6] = [
    "tests/N/test_N.py::test_V_N_N PASSED [#]",
    "   Compiling N-N v0.#.0",
    "INFO N.N V N id=# N=# in # ms",
    "DEBUG SELECT N, N_id FROM N WHERE N_N = # LIMIT #",
    "tests/N/test_N.py::test_V_N_error_is_reported PASSED [#]",
    "warning: `V_N` is deprecated: src/N/N.ts:#",
];
/// The lines of one function, with the empty one after it.
const FUNCTION_LINES: usize = 10;

/// Fills templates: `N` is a noun, `V` a verb and `#` a number.
pub struct Writer {
    rng: Rng,
    nouns: Vec<&'static str>,
    verbs: Vec<&'static str>,
}

/// One changed file.
pub struct Source {
    pub path: String,
    pub base: String,
    /// Before the last push, which added the first new function.
    pub earlier: String,
    pub head: String,
    /// The statements that the pull request has added all along, with their line at the head.
    pub added: Vec<(usize, String)>,
}

impl Source {
    /// Where a line of `added` stood before the last push.
    pub fn earlier_line(line: usize) -> usize {
        line - FUNCTION_LINES
    }
}

impl Writer {
    pub fn new() -> Self {
        let [nouns, verbs] = [NOUNS, VERBS].map(|words| words.split_whitespace().collect());
        Self { rng: Rng::with_seed(1), nouns, verbs }
    }

    pub fn fill(&mut self, template: &str) -> String {
        let (mut text, mut after_capital) = (String::new(), false);
        for c in template.chars() {
            match c {
                'N' if !after_capital => text += self.nouns[self.rng.usize(..self.nouns.len())],
                'V' => text += self.verbs[self.rng.usize(..self.verbs.len())],
                '#' if !text.ends_with("  ") => text += &self.rng.u32(1..5000).to_string(),
                _ => text.push(c),
            }
            after_capital = c.is_ascii_uppercase();
        }
        text
    }

    fn one_of(&mut self, templates: &[&str]) -> String {
        let template = templates[self.rng.usize(..templates.len())];
        self.fill(template)
    }

    fn function(&mut self, language: &[&str; 8]) -> Vec<String> {
        let template = |line| match line {
            0 | 1 => &language[line..=line],
            8 => &language[7..],
            9 => &[""],
            _ => &language[2..7],
        };
        (0..FUNCTION_LINES).map(|line| self.one_of(template(line)) + "\n").collect()
    }

    /// A file that gains `lines` in new functions. Each follows an old function that has one line rewritten.
    pub fn source(&mut self, number: usize, lines: usize) -> Source {
        let (language, extension) = [(&PYTHON, "py"), (&TYPESCRIPT, "ts")][number % 2];
        let path = format!("{}_{number}.{extension}", self.fill("src/N/V_N"));
        let (mut base, mut earlier, mut head, mut added) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for block in 0..lines / FUNCTION_LINES {
            let (mut old, new) = (self.function(language), self.function(language));
            base.extend(old.clone());
            old[2] = self.one_of(&language[2..7]) + "\n";
            earlier.extend(old.clone());
            head.extend(old);
            if block > 0 {
                earlier.extend(new.clone());
                added.extend((2..9).map(|at| (head.len() + at + 1, new[at].trim_end().to_owned())));
            }
            head.extend(new);
        }
        Source { path, base: base.concat(), earlier: earlier.concat(), head: head.concat(), added }
    }

    /// The title and the body of a comment.
    pub fn problem(&mut self) -> (String, String) {
        let (title, body) = PROBLEMS[self.rng.usize(..PROBLEMS.len())];
        (self.fill(title), self.fill(&format!("{body} This shows when a N calls `V_N` after the N has changed.")))
    }

    /// A blocking finding, since no other kind is posted on old code in a later review.
    pub fn finding(&mut self, path: &str, line: usize, code: &str) -> Value {
        let (title, body) = self.problem();
        let suggestion = (self.rng.u8(..3) == 0).then(|| code.replacen('(', &self.fill("(N, "), 1));
        json!({
            "file": path, "line": line, "side": "RIGHT", "severity": "blocking", "confidence": "high",
            "title": title, "body": body, "evidence": code, "suggestion": suggestion,
        })
    }

    /// A test job's log, with a failure in the middle and another at the end.
    pub fn ci_log(&mut self, bytes: usize) -> anyhow::Result<Vec<u8>> {
        let mut log = Vec::new();
        for end in [bytes / 2, bytes] {
            while log.len() < end {
                writeln!(log, "2026-01-05T09:27:57.{:07}Z {}", self.rng.u32(..10_000_000), self.one_of(&LOG_LINES))?;
            }
            let failure = self.fill("FAILED tests/N/test_N.py::test_V_N - AssertionError: assert # == #");
            writeln!(log, "2026-01-05T09:27:58.0000000Z {failure}")?;
        }
        writeln!(log, "2026-01-05T09:27:59.0000000Z ##[error]Process completed with exit code 1.")?;
        Ok(log)
    }
}
