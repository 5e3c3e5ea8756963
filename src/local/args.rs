//! The options of `review-action local`.

use std::path::PathBuf;

use clap::{ArgGroup, Args, ValueEnum, ValueHint, value_parser};

const EXIT_CODES: &str = "\
Exit codes:
  0  no blocking finding, or nothing to review
  1  a blocking finding
  2  the review failed
  3  no blocking finding, but the review is partial";

/// By default it reviews the branch against its merge base, with uncommitted and new files.
#[derive(Args, Debug)]
#[command(after_help = EXIT_CODES, group = ArgGroup::new("changes"))]
pub struct LocalArgs {
    /// The branch to merge into, which supplies the settings [default: the default branch]
    #[arg(long, value_name = "REV", help_heading = "What to review", conflicts_with_all = ["range", "pr"])]
    pub base: Option<String>,
    /// The branch's commits, without uncommitted changes
    #[arg(long, group = "changes", help_heading = "What to review")]
    pub committed: bool,
    /// The staged changes
    #[arg(long, group = "changes", help_heading = "What to review")]
    pub staged: bool,
    /// The commits that TO has and FROM lacks
    #[arg(long, value_name = "FROM..TO", group = "changes", help_heading = "What to review")]
    pub range: Option<String>,
    /// A pull request on GitHub; nothing is posted
    #[arg(long, value_name = "NUMBER", group = "changes", help_heading = "What to review")]
    pub pr: Option<u64>,

    /// The model CLI to run [default: the first that is installed]
    #[arg(long, value_name = "NAME", help_heading = "The model")]
    pub cli: Option<ModelCli>,
    /// The model that the CLI should use
    #[arg(long, value_name = "NAME", help_heading = "The model")]
    pub model: Option<String>,
    /// Any command that takes the prompt on standard input and prints the answer
    #[arg(long, value_name = "COMMAND", value_hint = ValueHint::CommandString, help_heading = "The model")]
    #[arg(conflicts_with_all = ["cli", "model"])]
    pub model_command: Option<String>,
    /// Print the prompt, and run no model
    #[arg(long, help_heading = "The model", conflicts_with_all = ["cli", "model", "model_command", "format"])]
    pub print_prompt: bool,
    /// Take the answer from a file, or `-` for standard input; a second one is the gate's
    #[arg(long, value_name = "FILE", help_heading = "The model")]
    pub answer: Vec<PathBuf>,
    /// How long each pass of the model may take
    #[arg(long, value_name = "SECONDS", default_value_t = 900, help_heading = "The model")]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    pub timeout: u32,

    /// Have a second pass check each finding
    #[arg(long, help_heading = "The review")]
    pub gate: bool,
    /// Review in depth, whatever the size
    #[arg(long, help_heading = "The review")]
    pub deep: bool,
    /// Settings to lay over the base's, like the action's `config` input
    #[arg(long, value_name = "FILE", help_heading = "The review")]
    pub config: Option<PathBuf>,
    /// The most nits to show
    #[arg(long, value_name = "COUNT", default_value_t = 5, help_heading = "The review")]
    pub max_nits: usize,
    /// The form of the report
    #[arg(long, default_value = "text", help_heading = "The review")]
    pub format: Format,
}

/// A model CLI that we know how to lock down.
#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum ModelCli {
    Claude,
    Codex,
}

/// The form of a report.
#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Format {
    Text,
    Markdown,
    Json,
    Sarif,
}
