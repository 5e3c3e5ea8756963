//! The action's inputs. An empty or absent one takes its default.

use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use secrecy::SecretString;
use serde::{Deserialize, Serialize};

use super::env::Env;
use crate::review::verdict::Mode;
use crate::text::clip;

/// Every input, as `action.yml` has them.
pub const NAMES: [&str; 13] = [
    "phase",
    "github_token",
    "mode",
    "passes",
    "config",
    "answer_file",
    "answer",
    "debounce_seconds",
    "fail_on",
    "pr_number",
    "force",
    "dry_run",
    "shard",
];
const DEFAULT_DEBOUNCE_SECONDS: u64 = 60;
const MAX_DEBOUNCE_SECONDS: u64 = 3600;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Prepare,
    Load,
    Collect,
    Gate,
    Post,
}

/// What makes `post` exit 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FailOn {
    pub blocking: bool,
    pub unreviewed: bool,
}

/// The inputs that hold from `prepare` to `post`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Options {
    pub mode: Mode,
    /// A gate follows the first model step.
    pub gated: bool,
    pub fail_on: FailOn,
    pub dry_run: bool,
}

impl Options {
    /// A later phase can add `dry_run` and `fail_on`, and take nothing away.
    pub fn tightened_by(self, later: Options) -> Self {
        let (ours, theirs) = (self.fail_on, later.fail_on);
        let fail_on =
            FailOn { blocking: ours.blocking || theirs.blocking, unreviewed: ours.unreviewed || theirs.unreviewed };
        Self { fail_on, dry_run: self.dry_run || later.dry_run, ..self }
    }

    /// Whether a blocking finding holds up the merge.
    pub fn binding(self) -> bool {
        self.mode == Mode::Verdict || self.fail_on.blocking
    }

    /// Whether anything relies on this run, so that GitHub's being down must not leave it green.
    pub fn is_relied_on(self) -> bool {
        self.binding() || self.fail_on.unreviewed
    }
}

pub enum AnswerInput {
    File(PathBuf),
    Text(String),
}

/// Reads inputs as they are needed, so that a phase is not failed by one that it has no use for.
#[derive(Clone, Copy)]
pub struct Inputs<'a>(pub &'a Env);

impl<'a> Inputs<'a> {
    fn raw(self, name: &str) -> Option<&'a str> {
        debug_assert!(NAMES.contains(&name));
        self.0.get(&format!("INPUT_{}", name.to_uppercase()))
    }

    fn choice<T: Copy>(self, name: &str, choices: &[(&str, T)]) -> Result<Option<T>> {
        self.raw(name).map(|value| choose(name, value, choices)).transpose()
    }

    fn flag(self, name: &str) -> Result<bool> {
        Ok(self.choice(name, &[("true", true), ("false", false)])?.unwrap_or(false))
    }

    fn number<T: FromStr>(self, name: &str) -> Result<Option<T>> {
        let parse = |value: &str| {
            value
                .trim()
                .parse()
                .ok()
                .with_context(|| format!("the input `{name}` is {:?}: give a whole number", clip(value, 40)))
        };
        self.raw(name).map(parse).transpose()
    }

    pub fn phase(self) -> Result<Phase> {
        use Phase::*;
        let phases = [("prepare", Prepare), ("gate", Gate), ("post", Post), ("load", Load), ("collect", Collect)];
        choose("phase", self.raw("phase").unwrap_or_default(), &phases)
    }

    pub fn token(self) -> Result<SecretString> {
        let token = self
            .raw("github_token")
            .context("the input `github_token` is empty: leave it out to use the job's token")?
            .trim();
        ensure!(
            token.bytes().all(|byte| byte.is_ascii_graphic()),
            "the input `github_token` is not a token: it has spaces or odd characters"
        );
        Ok(token.into())
    }

    pub fn options(self) -> Result<Options> {
        let words = self.raw("fail_on").unwrap_or_default().split(|c: char| c.is_whitespace() || ",[]\"".contains(c));
        let words = words
            .filter(|word| !word.is_empty())
            .map(|word| choose("fail_on", word, &[("blocking", true), ("unreviewed", false)]));
        let words = words.collect::<Result<Vec<_>>>()?;
        Ok(Options {
            mode: self.choice("mode", &[("advisory", Mode::Advisory), ("verdict", Mode::Verdict)])?.unwrap_or_default(),
            gated: self.choice("passes", &[("1", false), ("2", true)])?.unwrap_or(false),
            fail_on: FailOn { blocking: words.contains(&true), unreviewed: words.contains(&false) },
            dry_run: self.flag("dry_run")?,
        })
    }

    /// For reporting that the other options are bad: a dry run writes nothing even then.
    pub fn fallback_options(self) -> Options {
        self.options()
            .unwrap_or_else(|_| Options { dry_run: self.flag("dry_run").unwrap_or(true), ..Options::default() })
    }

    pub fn config(self) -> Option<&'a str> {
        self.raw("config")
    }

    pub fn answer(self) -> Result<Option<AnswerInput>> {
        match (self.raw("answer_file"), self.raw("answer")) {
            (Some(_), Some(_)) => bail!("the inputs `answer_file` and `answer` are both set: give one"),
            (Some(path), None) => Ok(Some(AnswerInput::File(self.0.workspace().join(path.trim())))),
            (None, text) => Ok(text.map(|text| AnswerInput::Text(text.to_owned()))),
        }
    }

    pub fn debounce(self) -> Result<Duration> {
        let seconds = self.number("debounce_seconds")?.unwrap_or(DEFAULT_DEBOUNCE_SECONDS);
        ensure!(
            seconds <= MAX_DEBOUNCE_SECONDS,
            "the input `debounce_seconds` is {seconds}: the most is {MAX_DEBOUNCE_SECONDS}"
        );
        Ok(Duration::from_secs(seconds))
    }

    pub fn pr_number(self) -> Result<Option<u64>> {
        let number: Option<u64> = self.number("pr_number")?;
        // GraphQL's integers have 32 bits and a sign.
        let possible = |number| (1..1 << 31).contains(&number);
        ensure!(number.is_none_or(possible), "the input `pr_number` is not the number of a pull request");
        Ok(number)
    }

    pub fn force(self) -> Result<bool> {
        self.flag("force")
    }

    pub fn shard(self) -> Result<Option<usize>> {
        self.number("shard")
    }
}

fn choose<T: Copy>(name: &str, value: &str, choices: &[(&str, T)]) -> Result<T> {
    let found = choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(value.trim()));
    let words = || choices.iter().map(|(word, _)| *word).collect::<Vec<_>>().join(", ");
    found
        .map(|(_, choice)| *choice)
        .with_context(|| format!("the input `{name}` is {:?}: choose from {}", clip(value, 40), words()))
}
