//! The command line.

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

use crate::action::env::Env;
use crate::local::{LocalArgs, terminal};
use crate::phases;
use crate::setup::{CheckArgs, InitArgs};

/// The exit code of a command that could not do its work. clap gives a wrong argument the same one.
const FAILED: u8 = 2;

/// Everything in an AI pull-request review except the thinking.
///
/// As a step of a GitHub Actions job it takes no arguments, and reads the step's inputs.
#[derive(Parser)]
#[command(name = "review-action", version, arg_required_else_help = true)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Review your changes in the terminal, as CI would
    Local(Box<LocalArgs>),
    /// Write a workflow and starter settings into this repository
    Init(InitArgs),
    /// Check the settings and workflows, and show what applies to a path
    Check(CheckArgs),
    /// Print a completion script for a shell
    Completions { shell: Shell },
}

impl Command {
    fn run(self, env: &Env) -> anyhow::Result<ExitCode> {
        match self {
            Self::Local(args) => args.run(env),
            Self::Init(args) => args.run(),
            Self::Check(args) => args.run(),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "review-action", &mut script);
                io::stdout().write_all(&script)?;
                Ok(ExitCode::SUCCESS)
            }
        }
    }
}

/// Runs what the process's arguments and environment ask for.
pub fn main() -> ExitCode {
    let env = Env::of_process();
    let in_actions = env.get("GITHUB_ACTIONS") == Some("true") || env.get("INPUT_PHASE").is_some();
    let done = match std::env::args_os().len() {
        0 | 1 if in_actions => phases::main(&env),
        0 | 1 => Cli::command().print_help().map(|()| ExitCode::SUCCESS).map_err(Into::into),
        _ => Cli::parse().command.run(&env),
    };
    done.unwrap_or_else(|error| {
        terminal::error(&format!("{error:#}"));
        ExitCode::from(FAILED)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_arguments_are_consistent() {
        Cli::command().debug_assert();
    }
}
