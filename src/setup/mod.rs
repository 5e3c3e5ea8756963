//! Setting a repository up: `init` writes its files, and `check` looks them over.

mod check;
mod init;
mod wiring;
mod workflow;

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};

pub use check::CheckArgs;
pub use init::InitArgs;

use crate::local::git::Git;
use crate::text::one_line;

const WORKFLOWS: &str = ".github/workflows";
/// What the examples have in the place of this action's repository and commit.
const PLACEHOLDER_REPOSITORY: &str = "OWNER/review-action";
const PLACEHOLDER_COMMIT: &str = "0000000000000000000000000000000000000000";

fn repository() -> Result<Git> {
    Git::discover(Path::new(".")).context("run this inside a git repository")
}

fn is_commit(text: &str) -> bool {
    text.len() == 40 && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Names from the repository are in these lines, so none can hold a control character. A reader that has
/// left, such as `head`, is no error.
fn print(lines: &[String]) -> io::Result<()> {
    let safe = |line: &String| format!("{}{}\n", if line.starts_with(' ') { "  " } else { "" }, one_line(line));
    match io::stdout().write_all(lines.iter().map(safe).collect::<String>().as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        done => done,
    }
}
