//! The settings, their layers and their schema.
//!
//! The doc comments of the fields are what editors show, through `review.schema.json`.

mod fault;
mod globs;
mod layer;
mod schema;
mod values;
pub(crate) mod yaml;

#[cfg(test)]
mod tests;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use fault::{Fault, Source};
pub(crate) use fault::{Flaw, quote};
pub use globs::Globs;
pub(crate) use globs::split_list;
pub use schema::schema;
pub use yaml::MAX_BYTES;

use crate::finding::{Confidence, Severity};

/// Where a repository keeps its settings.
pub const FILE: &str = ".github/review.yml";
/// The rule of a finding about a fault in that file.
pub const RULE: &str = "review-settings";

const MAX_INLINE: usize = 50;
const MAX_WAIT_SECONDS: u64 = 300;
const MAX_SHARDS: usize = 32;

/// Reads the base branch's file, and lays the `config` input over it.
///
/// Instructions and rules add up, and `config` wins on the same rule id. Other keys replace.
pub fn load(file: Option<&str>, config: Option<&str>) -> Result<Settings, Fault> {
    let mut settings = Settings::default();
    for (source, text) in [(Source::File, file), (Source::Config, config)] {
        let Some(text) = text else { continue };
        yaml::parse(text).and_then(|top| layer::apply(&mut settings, &top)).map_err(|flaw| flaw.within(source))?;
    }
    Ok(settings)
}

/// How a repository wants its pull requests reviewed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// Names this configuration, so that two can review one pull request.
    #[schemars(length(max = 40), regex(pattern = r"^[a-z0-9](-?[a-z0-9_])*-?$"))]
    pub name: String,
    /// Text for the reviewer about this repository.
    pub instructions: String,
    /// Files that are listed but not reviewed, as gitignore patterns.
    pub ignore: Globs,
    /// Whether verdict mode may approve.
    pub approve: bool,
    /// The team's own rules.
    pub rules: Vec<Rule>,
    /// Domain reviewers, which run when their paths are touched.
    pub reviewers: Vec<Reviewer>,
    /// More guideline files in the base branch.
    pub guidelines: Vec<String>,
    /// Whether to read AGENTS.md, CLAUDE.md and the other well-known guideline files.
    pub discover_guidelines: bool,
    /// Findings of lower confidence are not posted.
    pub min_confidence: Confidence,
    /// A review is deep from this many changed lines.
    #[schemars(range(min = 1))]
    pub deep_lines: usize,
    /// A review is deep from this many changed files.
    #[schemars(range(min = 1))]
    pub deep_files: usize,
    /// The most inline comments in one review. The rest go in its body.
    #[schemars(range(max = MAX_INLINE))]
    pub max_inline: usize,
    /// Review bots whose findings are not repeated. Replaces the built-in list.
    pub other_bots: Vec<OtherBot>,
    /// How long to wait for other bots that are visibly running.
    #[schemars(range(max = MAX_WAIT_SECONDS))]
    pub wait_for_bots_seconds: u64,
    /// Bot authors whose pull requests are reviewed, or "*" for all.
    pub allowed_bots: Vec<String>,
    /// Whether drafts are reviewed.
    pub drafts: bool,
    /// The most reviews of one pull request.
    #[schemars(range(min = 1))]
    pub max_reviews: u32,
    /// The most model jobs that one review is split over.
    #[schemars(range(min = 1, max = MAX_SHARDS))]
    pub max_shards: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            name: "review".into(),
            instructions: String::new(),
            ignore: Globs::default(),
            approve: true,
            rules: Vec::new(),
            reviewers: Vec::new(),
            guidelines: Vec::new(),
            discover_guidelines: true,
            min_confidence: Confidence::Low,
            deep_lines: 600,
            deep_files: 40,
            max_inline: MAX_INLINE,
            other_bots: known_bots(),
            wait_for_bots_seconds: MAX_WAIT_SECONDS,
            allowed_bots: Vec::new(),
            drafts: false,
            max_reviews: 30,
            max_shards: 4,
        }
    }
}

impl Settings {
    /// Whether pull requests by this bot are reviewed.
    pub fn allows_bot(&self, login: &str) -> bool {
        self.allowed_bots.iter().any(|allowed| allowed == "*" || same_bot(allowed, login))
    }
}

/// One of the team's own rules. It needs `text`, `file` or both.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    /// A short, unique name.
    pub id: String,
    /// What the rule demands.
    #[serde(default)]
    pub text: String,
    /// Where it applies, as gitignore patterns. Everywhere if empty.
    #[serde(default)]
    pub paths: Globs,
    /// How much a breach matters. The reviewer decides if this is absent.
    pub severity: Option<Severity>,
    /// A file in the base branch whose text is added to the rule.
    pub file: Option<String>,
}

impl Rule {
    /// Whether the rule holds for this file.
    pub fn applies(&self, path: &str) -> bool {
        self.paths.is_empty() || self.paths.matches(path)
    }
}

/// A domain reviewer. It needs `instructions`, `file` or both.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Reviewer {
    /// A short, unique name.
    pub name: String,
    /// The files that call for it, as gitignore patterns. All if empty.
    #[serde(default)]
    pub paths: Globs,
    /// What it looks for.
    #[serde(default)]
    pub instructions: String,
    /// An agent or skill file in the base branch whose text is added to the instructions.
    pub file: Option<String>,
}

impl Reviewer {
    /// Whether a change to this file calls for the reviewer.
    pub fn applies(&self, path: &str) -> bool {
        self.paths.is_empty() || self.paths.matches(path)
    }
}

/// Another review bot. It needs at least one of `app_ids`, `logins` and `status`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OtherBot {
    /// What to call it.
    pub name: String,
    /// The GitHub Apps whose check runs show it running.
    #[serde(default)]
    pub app_ids: Vec<u64>,
    /// The accounts that it comments as.
    #[serde(default)]
    pub logins: Vec<String>,
    /// The context of the commit status that shows it running.
    pub status: Option<String>,
}

impl OtherBot {
    /// Whether this login is one of the bot's. A person may own the bare name, so ask only about bot accounts.
    pub fn wrote(&self, login: &str) -> bool {
        self.logins.iter().any(|own| same_bot(own, login))
    }

    /// Whether a check is the bot's: a check run by its App, or a commit status, which has no App, by its context.
    pub fn runs(&self, app_id: Option<u64>, check_name: &str) -> bool {
        match app_id {
            Some(id) => self.app_ids.contains(&id),
            None => self.status.as_ref().is_some_and(|status| status.eq_ignore_ascii_case(check_name)),
        }
    }
}

/// REST says `slug[bot]` where GraphQL says `slug`.
fn same_bot(a: &str, b: &str) -> bool {
    slug(a) == slug(b)
}

fn slug(login: &str) -> String {
    let login = login.to_ascii_lowercase();
    login.strip_suffix("[bot]").unwrap_or(&login).to_owned()
}

fn known_bots() -> Vec<OtherBot> {
    let bot = |name: &str, app_ids: &[u64], logins: &[&str]| OtherBot {
        name: name.into(),
        app_ids: app_ids.into(),
        logins: logins.iter().map(|&login| login.into()).collect(),
        status: None,
    };
    vec![
        bot("Cursor Bugbot", &[1210556], &["cursor[bot]"]),
        OtherBot { status: Some("CodeRabbit".into()), ..bot("CodeRabbit", &[347564], &["coderabbitai[bot]"]) },
        bot("Copilot", &[946600], &["copilot-pull-request-reviewer[bot]", "Copilot"]),
        bot("Gemini", &[956858], &["gemini-code-assist[bot]"]),
        bot("Greptile", &[867647], &["greptile-apps[bot]"]),
        bot("Codex", &[1144995], &["chatgpt-codex-connector[bot]"]),
        bot("Seer", &[801464, 12637], &["seer-by-sentry[bot]", "sentry[bot]"]),
    ]
}

/// Adds a paragraph to a text.
pub(crate) fn append(text: &mut String, more: &str) {
    if !text.is_empty() && !more.is_empty() {
        text.push_str("\n\n");
    }
    text.push_str(more);
}

/// A file's text without the BOM and the CRs that an editor may have added.
pub(crate) fn plain(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}
