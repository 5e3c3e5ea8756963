//! Reads trees out of a real git repository.

use std::collections::HashMap;
use std::io::{BufRead, Cursor, Read, Seek, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::{Blob, Tree};

/// The two ends of a range, and the message of its last commit.
pub struct Loaded {
    pub base: Tree,
    pub head: Tree,
    pub message: String,
}

/// Reads `BASE..HEAD` or `BASE...HEAD`, from the merge base as a pull request does. `HEAD` is the default end.
pub fn load_range(dir: &Path, range: &str) -> Result<Loaded> {
    let (base, head) = range.split_once("...").or(range.split_once("..")).unwrap_or((range, ""));
    let [base, head] = [base, head].map(|name| if name.is_empty() { "HEAD" } else { name });
    let text = |args: &[&str]| git(dir, args, Stdio::null()).map(|out| String::from_utf8_lossy(&out).into_owned());
    let base = text(&["merge-base", "--end-of-options", base, head])?;
    let mut blobs = HashMap::new();
    let mut tree = |commit: &str| {
        read_tree(dir, &text(&["ls-tree", "-rz", "--full-tree", "--end-of-options", commit])?, &mut blobs)
    };
    let message = text(&["log", "-1", "--format=%B", "--end-of-options", head, "--"])?.trim().into();
    Ok(Loaded { base: tree(base.trim())?, head: tree(head)?, message })
}

/// Fetches the listing's blobs that are not yet in `blobs`, with one git process. Submodules are left out.
fn read_tree(dir: &Path, listing: &str, blobs: &mut HashMap<String, Arc<Blob>>) -> Result<Tree> {
    let entries: Vec<_> = listing
        .split('\0')
        .filter_map(|entry| entry.split_once('\t'))
        .filter_map(|(about, path)| Some((about.split_once(" blob ")?.1, path)))
        .collect();
    let mut wanted = tempfile::tempfile()?;
    for (oid, _) in entries.iter().filter(|(oid, _)| !blobs.contains_key(*oid)) {
        writeln!(wanted, "{oid}")?;
    }
    wanted.rewind()?;
    let mut batch = Cursor::new(git(dir, &["cat-file", "--batch"], wanted.into())?);
    let mut header = String::new();
    while batch.read_line(&mut header)? > 0 {
        let (oid, size) = header.trim().split_once(" blob ").with_context(|| format!("git cat-file: {header}"))?;
        let mut bytes = vec![0; size.parse()?];
        batch.read_exact(&mut bytes)?;
        batch.consume(1);
        blobs.insert(oid.into(), Arc::new(Blob { oid: oid.into(), bytes }));
        header.clear();
    }
    Ok(entries.into_iter().map(|(oid, path)| (path.into(), blobs[oid].clone())).collect())
}

fn git(dir: &Path, args: &[&str], stdin: Stdio) -> Result<Vec<u8>> {
    let output = Command::new("git").arg("-C").arg(dir).args(args).stdin(stdin).output().context("cannot run git")?;
    ensure!(output.status.success(), "git {} failed: {}", args[0], String::from_utf8_lossy(&output.stderr).trim());
    Ok(output.stdout)
}
