//! Proof of which lines of our files the model was shown.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::json;

const FOLDER: &str = ".review-action";
/// Our own paths are far shorter.
const MAX_PATH_BYTES: usize = 256;
/// The lines that Read promises when it is given no limit.
const DEFAULT_PAGE: u32 = 2_000;

/// A first line and a number of lines.
pub type Lines = (u32, u32);

/// The lines that successful Read calls showed of the files under `.review-action/`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reads(BTreeMap<String, Vec<Lines>>);

impl Reads {
    pub(super) fn new(shown: impl Iterator<Item = (String, Lines)>) -> Self {
        let mut files = BTreeMap::<_, Vec<_>>::new();
        shown.for_each(|(path, lines)| files.entry(path).or_default().push(lines));
        for pages in files.values_mut() {
            pages.sort_unstable();
            pages.dedup();
        }
        Self(files)
    }

    /// Whether the reads together showed all `lines` lines of a file, named relative to the workspace.
    pub fn covers(&self, relative_path: &str, lines: u32) -> bool {
        let pages = in_workspace(relative_path, None).and_then(|path| self.0.get(&path));
        let extend = |next: u64, &(first, count): &Lines| match u64::from(first) <= next {
            true => next.max(u64::from(first) + u64::from(count)),
            false => next,
        };
        pages.into_iter().flatten().fold(1, extend) > u64::from(lines)
    }
}

/// A Read call for one of our files.
pub struct Request {
    pub path: String,
    asked: Lines,
}

impl Request {
    /// None for a call that names any other file.
    pub fn new(input: &Value, workspace: Option<&str>) -> Option<Self> {
        let path = in_workspace(input["file_path"].as_str()?, workspace)?;
        let page = json::positive(&input["limit"]).unwrap_or(DEFAULT_PAGE);
        let asked = (json::positive(&input["offset"]).unwrap_or(1), page);
        (path.split('/').next() == Some(FOLDER) && path.len() <= MAX_PATH_BYTES).then_some(Self { path, asked })
    }

    /// The lines that a successful result showed. A subagent's result has no `details`, only numbered text.
    pub fn shown(&self, text: &str, details: &Value) -> Option<Lines> {
        let file = &details["file"];
        let cut = file["truncatedByTokenCap"] == true || details["truncatedByTokenCap"] == true;
        let stated = file["numLines"].as_u64().and_then(|count| u32::try_from(count).ok());
        let stated = stated.map(|count| (json::positive(&file["startLine"]).unwrap_or(1), count));
        if cut {
            return numbered(text).or(stated);
        }
        // A notice in place of the file, such as "unchanged since last read", shows nothing.
        let is_content = || {
            let notices = ["system-reminder", "persisted-output", "unchanged", "truncated", "exceeds"];
            !text.is_empty() && !notices.iter().any(|word| text.contains(word))
        };
        stated.or_else(|| numbered(text)).or_else(|| is_content().then_some(self.asked))
    }
}

/// The first run of consecutively numbered lines. An offset of 0 makes Read count from 0.
fn numbered(text: &str) -> Option<Lines> {
    let mut numbers = text.lines().filter_map(|line| line.split_once(['\t', '→'])?.0.trim_start().parse::<u32>().ok());
    let first = numbers.next()?;
    let more = numbers.zip(1..u32::MAX).take_while(|&(number, step)| first.checked_add(step) == Some(number)).last();
    Some((first.max(1), more.map_or(1, |(_, step)| step + 1)))
}

/// A logged path relative to the workspace, or None if it is not known to lie inside.
pub fn in_workspace(path: &str, workspace: Option<&str>) -> Option<String> {
    let parts = segments(path).filter(|_| !path.starts_with('~'))?;
    if !path.starts_with('/') {
        return Some(parts.join("/"));
    }
    // The workspace comes first: a pull request can add a folder of our name further down.
    let start = match workspace.and_then(segments) {
        Some(root) if parts.starts_with(&root) => root.len(),
        _ => parts.iter().position(|&part| part == FOLDER)?,
    };
    Some(parts[start..].join("/"))
}

/// The parts of a path with `.` and `..` resolved; None if it climbs out.
fn segments(path: &str) -> Option<Vec<&str>> {
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            name => parts.push(name),
        }
    }
    Some(parts)
}
