//! The changes between two trees, in the form that GitHub would give them.

use std::io::{self, Read};

use anyhow::{Context, Result, ensure};

use super::git::{Git, MAX_FILE_BYTES};
use crate::diff::{Content, FileDiff, Patch, Status};

/// The largest diff.
const MAX_DIFF_BYTES: usize = 128 << 20;
/// No line of a patch can start like this, and git quotes a path that holds a line end.
const NEXT_FILE: &str = "\ndiff --git ";
const OPTIONS: &str = "diff-tree -r -z --raw --patch --unified=3 --find-renames -l3000 --diff-algorithm=myers \
    --indent-heuristic --no-color --no-ext-diff --no-textconv --submodule=short --ignore-submodules=none";

/// A file that changed and for which git prints no lines is [`Content::Missing`]: it may be binary, very large,
/// or only declared binary by an attribute.
pub fn between(git: &Git, old: &str, new: &str) -> Result<Vec<FileDiff>> {
    let threshold = format!("core.bigFileThreshold={MAX_FILE_BYTES}");
    let arguments: Vec<&str> = ["-c", &threshold].into_iter().chain(OPTIONS.split(' ')).chain([old, new]).collect();
    let mut printed = Vec::new();
    let excess = git.stream(&arguments, "", |out| {
        out.take(MAX_DIFF_BYTES as u64).read_to_end(&mut printed)?;
        io::copy(out, &mut io::sink())
    })?;
    ensure!(excess == 0, "the diff is larger than {} MiB: is a folder missing from .gitignore?", MAX_DIFF_BYTES >> 20);
    parse(&String::from_utf8_lossy(&printed)).context("git's diff is not in the form expected")
}

/// Git lists the files first, each field ended by a NUL. After one more NUL come their patches, in the same order.
fn parse(printed: &str) -> Option<Vec<FileDiff>> {
    let (listing, patches) = printed.split_once("\0\0").unwrap_or_default();
    let (mut fields, mut sections) = (listing.split_terminator('\0'), patches.split(NEXT_FILE));
    let mut files = Vec::new();
    while let Some(about) = fields.next() {
        let [_, _, old_blob, blob, letter] = about.split(' ').collect::<Vec<_>>()[..] else { return None };
        let status = match letter.get(..1)? {
            "A" => Status::Added,
            "D" => Status::Removed,
            "R" => Status::Renamed,
            _ => Status::Modified,
        };
        let previous = if status == Status::Renamed { Some(fields.next()?.to_owned()) } else { None };
        let content = if old_blob == blob { Content::NoLines } else { Content::Missing };
        let (path, blob) = (fields.next()?.to_owned(), Some(blob.to_owned()));
        let mut file = FileDiff { path, previous, status, additions: 0, deletions: 0, blob, content };
        let section = sections.next()?;
        if letter == "T" {
            // A file that became a link is printed twice, as removed and as added.
            sections.next()?;
        } else if let Some(start) = section.find("\n@@ ") {
            file.set_patch(Patch::parse(section[start + 1..].to_owned()).ok()?);
        }
        files.push(file);
    }
    Some(files).filter(|files| files.is_empty() == printed.is_empty())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn no_text_in_a_file_passes_for_gits_own(lines in prop::collection::vec("(diff --git |@@ -1 \\+1 @@|\0\0|x|\r){0,3}", 1..6)) {
            let patch = Patch::between("", &(lines.join("\n") + "\n"));
            let section = format!("diff --git a/f b/f\n--- /dev/null\n+++ b/f\n{}", patch.as_str());
            let files = parse(&format!(":0 1 0 1 A\0f\0:0 1 0 1 A\0g\0\0{section}{section}")).unwrap();
            prop_assert_eq!(files.iter().map(|file| file.additions).collect::<Vec<_>>(), [lines.len(); 2]);
        }

        #[test]
        fn output_of_another_form_is_no_empty_diff(printed in "[:01 ARTf\0\n]{1,30}") {
            prop_assert_ne!(parse(&printed), Some(Vec::new()));
        }
    }
}
