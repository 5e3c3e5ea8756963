//! `init`: writes an example workflow and starter settings, and overwrites nothing.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;
use std::str::FromStr;

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};

use super::{PLACEHOLDER_COMMIT, PLACEHOLDER_REPOSITORY, WORKFLOWS, is_commit};
use crate::settings;

const STARTER: &str = include_str!("../../examples/settings/small.yml");
/// `REPOSITORY@COMMIT` of the source, in the binaries that the release workflow builds.
const BUILT_FROM: Option<&str> = option_env!("REVIEW_ACTION_SOURCE");

/// The arguments of `init`.
#[derive(Args, Debug)]
pub struct InitArgs {
    /// Which example to write
    #[arg(long, value_enum, value_name = "NAME", default_value = "claude")]
    workflow: Example,
    /// Where the workflow takes this action from, as a release's notes give it
    #[arg(long, value_name = "OWNER/REPO@COMMIT")]
    action: Option<Pin>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Example {
    /// One pass with Claude
    Claude,
    /// A second pass drops weak findings
    TwoPasses,
    /// Two passes, split jobs and shards, in 15 lines
    Reusable,
    /// Approves or requests changes as a GitHub App
    VerdictApp,
    /// One pass with Codex
    Codex,
    /// One pass with Gemini
    Gemini,
    /// Adds /review and /review deep to another workflow
    CommentCommand,
    /// The required workflow of an organisation
    Required,
}

impl Example {
    /// Its file name and its text. Those that replace each other share a name, so that nobody pays for two reviews.
    fn file(self) -> (&'static str, &'static str) {
        match self {
            Self::Claude => ("review.yml", include_str!("../../examples/workflows/claude.yml")),
            Self::TwoPasses => ("review.yml", include_str!("../../examples/workflows/two-passes.yml")),
            Self::Reusable => ("review.yml", include_str!("../../examples/workflows/reusable.yml")),
            Self::VerdictApp => ("review.yml", include_str!("../../examples/workflows/verdict-app.yml")),
            Self::Codex => ("review.yml", include_str!("../../examples/workflows/codex.yml")),
            Self::Gemini => ("review.yml", include_str!("../../examples/workflows/gemini.yml")),
            Self::CommentCommand => {
                ("review-command.yml", include_str!("../../examples/workflows/comment-command.yml"))
            }
            Self::Required => ("required.yml", include_str!("../../examples/workflows/required.yml")),
        }
    }
}

/// This action at one commit.
#[derive(Clone, Debug)]
struct Pin {
    repository: String,
    commit: String,
}

impl FromStr for Pin {
    type Err = &'static str;

    /// Also takes the whole `uses: NAME@COMMIT # TAG` line of the release notes.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.split(" #").next().unwrap_or_default().trim().trim_start_matches("uses:").trim();
        let is_name =
            |name: &str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
        let (repository, commit) = text.split_once('@').unwrap_or((text, ""));
        if !repository.split_once('/').is_some_and(|(owner, name)| is_name(owner) && is_name(name)) {
            return Err("start with the repository as owner/name");
        }
        if !is_commit(commit) || commit == PLACEHOLDER_COMMIT {
            return Err("end with `@` and a commit's 40 hex digits, since a tag or a branch can move");
        }
        Ok(Self { repository: repository.into(), commit: commit.to_ascii_lowercase() })
    }
}

impl InitArgs {
    /// Writes the files into the repository around the working folder, and says what is left to do.
    pub fn run(self) -> Result<ExitCode> {
        let git = super::repository()?;
        let (name, example) = self.workflow.file();
        let path = format!("{WORKFLOWS}/{name}");
        let pin = self.action.clone().or_else(|| BUILT_FROM?.parse().ok());
        let workflow = pin.as_ref().map_or(example.to_owned(), |pin| {
            example.replace(PLACEHOLDER_COMMIT, &pin.commit).replace(PLACEHOLDER_REPOSITORY, &pin.repository)
        });

        let mut lines = Vec::new();
        let mut write = |path: &str, text: &str| {
            let wrote = create(&git.root().join(path), text).with_context(|| format!("{path} cannot be written"))?;
            lines.push(if wrote { format!("Wrote {path}") } else { format!("Kept {path}, which was there already") });
            anyhow::Ok(wrote)
        };
        let is_new = write(&path, &workflow)?;
        write(settings::FILE, STARTER)?;
        let mut steps = Vec::new();
        if is_new {
            steps.extend(match (&pin, &self.action) {
                (None, _) => Some(format!(
                    "The workflow cannot run yet. In {path}, replace {PLACEHOLDER_REPOSITORY} with the repository that \
                     you take this action from, and the 40 zeros with a release's commit. `--action` does both."
                )),
                (Some(Pin { repository, commit }), None) => Some(format!(
                    "The workflow names {commit}, which every job first compiles. To save those minutes, put in the \
                     commit from the notes of {repository}'s release v{}.",
                    env!("CARGO_PKG_VERSION")
                )),
                _ => None,
            });
            steps.extend(credentials(example));
            steps.push("Run `review-action check`, commit the files and open a pull request.".into());
        } else {
            steps.push(format!("To take the example instead, move {path} away and run this again."));
        }
        lines.extend([String::new(), "Next:".into()]);
        lines.extend(steps.iter().zip(1..).map(|(step, number)| format!(" {number}. {step}")));
        super::print(&lines)?;
        Ok(ExitCode::SUCCESS)
    }
}

/// Whether the file is new. Whatever has its name stays, also a link that leads nowhere.
fn create(path: &Path, text: &str) -> io::Result<bool> {
    path.parent().map(fs::create_dir_all).transpose()?;
    match File::create_new(path) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        file => file?.write_all(text.as_bytes()).map(|()| true),
    }
}

/// A step for each secret and variable that a workflow uses.
fn credentials(workflow: &str) -> BTreeSet<String> {
    let step = |word: &str| {
        let (context, name) = word.split_once('.')?;
        let (_, kind) = [("secrets", "secret"), ("vars", "variable")].into_iter().find(|(it, _)| *it == context)?;
        (!name.is_empty()).then(|| format!("Add the {kind}: gh {kind} set {name}"))
    };
    workflow.split_whitespace().filter_map(step).collect()
}
