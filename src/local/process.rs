//! Runs the model's process, and sees to it that nothing of it outlives the review.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, Write};
use std::process::ExitStatus;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use futures_util::future::select_all;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rustix::process::{Pid, Signal, kill_process_group};
use serde_json::Value;
use tokio::process::Command;
use tokio::signal::unix::{SignalKind, signal};
use tokio::time::{Instant, sleep};

use super::terminal::inert;
use crate::answer::MAX_LOG_BYTES;
use crate::text::clip;

const TICK: Duration = Duration::from_millis(100);
/// How much of a failed command's output is shown.
const LAST_LINES: usize = 8;
const LAST_BYTES: u64 = 1 << 16;
const LINE_BYTES: usize = 400;

/// A process and all that it has started. Dropping it ends them.
struct Group(Pid);

impl Drop for Group {
    fn drop(&mut self) {
        // Usually none of them is left.
        let _ = kill_process_group(self.0, Signal::KILL);
    }
}

/// Catches the signals that would end us at once. The future gives the exit code for the first that comes.
pub fn interruption() -> io::Result<impl Future<Output = u8>> {
    let kinds = [SignalKind::hangup(), SignalKind::interrupt(), SignalKind::quit(), SignalKind::terminate()];
    let listen = |kind: SignalKind| {
        let mut signals = signal(kind)?;
        Ok(Box::pin(async move {
            signals.recv().await;
            128 + kind.as_raw_value() as u8
        }))
    };
    let waits: Vec<_> = kinds.into_iter().map(listen).collect::<io::Result<_>>()?;
    Ok(async { select_all(waits).await.0 })
}

/// A command that has ended by itself.
pub struct Finished {
    pub status: ExitStatus,
    /// Its standard output, from the start.
    pub output: File,
    errors: File,
}

/// The streams are files and not pipes, so neither an unread prompt nor a stray child can hold us up.
pub async fn run(mut command: Command, name: &str, prompt: &str, seconds: u32) -> Result<Finished> {
    let (mut input, mut output, errors) = (tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?);
    input.write_all(prompt.as_bytes())?;
    input.rewind()?;
    command.stdin(input).stdout(output.try_clone()?).stderr(errors.try_clone()?).process_group(0);
    let mut child = command.spawn().with_context(|| format!("`{name}` cannot be started"))?;
    let _group = child.id().and_then(|id| Pid::from_raw(id.try_into().ok()?)).map(Group);

    let progress = ProgressBar::new_spinner()
        .with_style(ProgressStyle::with_template("{spinner:.green} {msg} is reading ({elapsed})")?)
        .with_message(inert(name))
        .with_finish(ProgressFinish::AndClear);
    let deadline = Instant::now() + Duration::from_secs(seconds.into());
    let status = loop {
        tokio::select! {
            status = child.wait() => break status?,
            () = sleep(TICK) => progress.tick(),
        }
        if Instant::now() >= deadline {
            bail!("`{name}` gave no answer in {seconds} s: `--timeout` allows more");
        }
        let printed = output.metadata()?.len() + errors.metadata()?.len();
        ensure!(printed <= MAX_LOG_BYTES as u64, "`{name}` printed more than {} MiB", MAX_LOG_BYTES >> 20);
    };
    output.rewind()?;
    Ok(Finished { status, output, errors })
}

fn last_lines(mut file: &File) -> Vec<String> {
    let start = file.metadata().map_or(0, |it| it.len().saturating_sub(LAST_BYTES));
    let lines = file.seek(io::SeekFrom::Start(start)).map(|_| BufReader::new(file).split(b'\n').map_while(Result::ok));
    let lines = lines.into_iter().flatten().map(|line| String::from_utf8_lossy(&line).trim_end().to_owned());
    let mut lines: Vec<String> = lines.filter(|line| !line.is_empty()).collect();
    lines.split_off(lines.len().saturating_sub(LAST_LINES))
}

impl Finished {
    /// The end of what it printed, which should say why it has failed. `redact` takes the secrets out.
    pub fn last_words(&self, redact: impl Fn(&str) -> String) -> String {
        // Claude and Codex give the cause, such as a missing login, in the last entry of their log.
        let cause = last_lines(&self.output).pop().map(|line| {
            let entry: Value = serde_json::from_str(&line).unwrap_or_default();
            entry["result"].as_str().or(entry["error"]["message"].as_str()).map_or(line, str::to_owned)
        });
        let said = redact(&last_lines(&self.errors).into_iter().chain(cause).collect::<Vec<_>>().join("\n"));
        said.lines().take(2 * LAST_LINES).map(|line| format!("\n  | {}", clip(line, LINE_BYTES))).collect()
    }
}
