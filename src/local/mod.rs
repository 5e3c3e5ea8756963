//! The same pipeline as in CI, over a git checkout and a terminal.

mod args;
pub mod git;
pub mod terminal;

use std::process::ExitCode;

pub use self::args::LocalArgs;
use crate::action::env::Env;

impl LocalArgs {
    /// Reviews, reports, and gives the exit code.
    pub fn run(self, _env: &Env) -> anyhow::Result<ExitCode> {
        anyhow::bail!("`local` is not built yet")
    }
}
