//! Which commit is checked out. The image has no git, so this reads git's files.

use std::fs::read_to_string;
use std::path::Path;

pub fn head(workspace: &Path) -> Option<String> {
    let git = workspace.join(".git");
    let head = read_to_string(git.join("HEAD")).ok()?;
    let Some(name) = head.trim().strip_prefix("ref: ") else { return Some(head.trim().to_owned()) };
    let packed = || {
        let refs = read_to_string(git.join("packed-refs")).ok()?;
        refs.lines().find_map(|line| Some(line.strip_suffix(name)?.strip_suffix(' ')?.to_owned()))
    };
    read_to_string(git.join(name)).ok().map(|sha| sha.trim().to_owned()).or_else(packed)
}
