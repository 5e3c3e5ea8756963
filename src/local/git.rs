//! Runs git. Callers keep to plumbing commands, whose output the user's settings do not change.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{ChildStdout, Command, Stdio};

use crate::diff::sources::{Key, Source};

/// The largest file whose text is read.
pub const MAX_FILE_BYTES: u64 = 8 << 20;
/// Git calls a file binary when it has a NUL this near its start.
const SNIFFED_BYTES: usize = 8000;
/// The settings that even plumbing obeys.
const PINNED: [&str; 8] = [
    "core.attributesFile=/dev/null",
    "core.fsmonitor=false",
    "core.hooksPath=/dev/null",
    "core.looseCompression=0",
    "core.safecrlf=false",
    "core.splitIndex=false",
    "diff.suppressBlankEmpty=false",
    "gc.auto=0",
];

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("git cannot be run")]
    Io(#[from] io::Error),
    #[error("git {command}: {message}")]
    Failed { command: String, message: String },
}

/// A repository with a work tree.
#[derive(Clone, Debug)]
pub struct Git {
    root: PathBuf,
    variables: Vec<(&'static str, OsString)>,
}

impl Git {
    /// The repository that holds `folder`.
    pub fn discover(folder: &Path) -> Result<Self, Error> {
        let here = Self { root: folder.to_owned(), variables: Vec::new() };
        Ok(Self { root: here.text(&["rev-parse", "--show-toplevel"])?.into(), ..here })
    }

    /// The top of the work tree, where every command runs.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The same repository, with one more environment variable for its commands.
    pub fn with(mut self, name: &'static str, value: impl Into<OsString>) -> Self {
        self.variables.push((name, value.into()));
        self
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new("git");
        command.current_dir(&self.root).env_remove("GIT_DIFF_OPTS").envs(self.variables.iter().cloned());
        command.args(PINNED.iter().flat_map(|setting| ["-c", setting])).args(arguments);
        command
    }

    /// What a command prints, without the last line end.
    pub fn text(&self, arguments: &[&str]) -> Result<String, Error> {
        self.stream(arguments, "", |out| {
            let mut bytes = Vec::new();
            out.read_to_end(&mut bytes)?;
            bytes.pop_if(|last| *last == b'\n');
            Ok(String::from_utf8_lossy(&bytes).into_owned())
        })
    }

    /// What a command that was given `-z` lists.
    pub fn list(&self, arguments: &[&str]) -> Result<Vec<String>, Error> {
        Ok(self.text(arguments)?.split_terminator('\0').map(str::to_owned).collect())
    }

    /// Gives a command its `input`, and lets `read` take all that it prints.
    pub fn stream<T>(
        &self,
        arguments: &[&str],
        input: &str,
        read: impl FnOnce(&mut BufReader<ChildStdout>) -> io::Result<T>,
    ) -> Result<T, Error> {
        let mut child =
            self.command(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let (stdin, stdout) = child.stdin.take().zip(child.stdout.take()).ok_or(io::Error::other("no pipe"))?;
        let (value, ended) = std::thread::scope(|scope| {
            // A command that stops reading says why in its exit status.
            scope.spawn(move || drop({ stdin }.write_all(input.as_bytes())));
            let ended = scope.spawn(|| child.wait_with_output());
            let value = read(&mut BufReader::new(stdout));
            (value, ended.join())
        });
        let ended = ended.map_err(|_| io::Error::other("its end was not seen"))??;
        if !ended.status.success() {
            let said = String::from_utf8_lossy(&ended.stderr);
            let message = said.trim().trim_start_matches("fatal: ").trim_start_matches("error: ").to_owned();
            let command = arguments.iter().find(|word| !word.starts_with('-') && !word.contains('='));
            return Err(Error::Failed { command: command.unwrap_or(&"").to_string(), message });
        }
        Ok(value?)
    }

    /// The commit that each of `names` stands for, where there is one.
    pub fn commits(&self, names: &[&str]) -> Result<Vec<Option<String>>, Error> {
        let input: String = names.iter().map(|name| format!("{}^{{commit}}\n", name.replace('\n', " "))).collect();
        self.stream(&["cat-file", "--batch-check=%(objectname)"], &input, |out| {
            out.lines().map(|line| line.map(|line| Some(line).filter(|line| !line.contains(' ')))).collect()
        })
    }

    /// Files of commits or trees, all through one process.
    pub fn sources(&self, keys: &[Key]) -> Result<Vec<(Key, Source)>, Error> {
        if keys.is_empty() {
            return Ok(Vec::new());
        }
        // A model may name any path. Git ends at one that is relative, and a line end would make two of it.
        let can_ask = |key: &Key| !key.path.contains(['\n', '\r', '\0']) && !key.path.split('/').any(is_relative);
        let input: String =
            keys.iter().filter(|key| can_ask(key)).map(|key| format!("{}:{}\n", key.commit, key.path)).collect();
        self.stream(&["cat-file", "--batch=%(objecttype) %(objectsize)"], &input, |out| {
            let mut read = |key: &Key| if can_ask(key) { next_source(out) } else { Ok(Source::Absent) };
            keys.iter().map(|key| Ok((key.clone(), read(key)?))).collect()
        })
    }
}

fn is_relative(part: &str) -> bool {
    part == "." || part == ".."
}

/// Reads one answer of `git cat-file --batch`.
fn next_source(out: &mut impl BufRead) -> io::Result<Source> {
    let mut header = String::new();
    out.read_line(&mut header)?;
    let found = header.trim_end().split_once(' ').and_then(|(kind, size)| Some((kind, size.parse::<u64>().ok()?)));
    let Some((kind, size)) = found else { return Ok(Source::Absent) };
    let mut bytes = Vec::new();
    out.take(size.min(MAX_FILE_BYTES)).read_to_end(&mut bytes)?;
    io::copy(&mut out.take(size.saturating_sub(MAX_FILE_BYTES) + 1), &mut io::sink())?;
    Ok(match kind {
        "blob" if bytes.iter().take(SNIFFED_BYTES).any(|&byte| byte == 0) => Source::Binary,
        "blob" if size > MAX_FILE_BYTES => Source::Unread,
        "blob" => Source::new(String::from_utf8_lossy(&bytes).into_owned()),
        _ => Source::Absent,
    })
}
