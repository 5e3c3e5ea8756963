//! Reads the diff, and the changes since the last review, from GitHub.

use super::fault::Fault;
use crate::diff::since::Since;
use crate::diff::sources::{Key, Source};
use crate::diff::{Content, Diff, FileDiff, Status};
use crate::github::{self, Comparison, GitHub, MAX_LISTED_FILES};
use crate::prompt::Progress;
use crate::pull::Pull;
use crate::review::marker::Baseline;

/// Files that are binary beyond doubt, so that nothing needs to be fetched to see that.
const BINARY: [&str; 14] =
    ["png", "jpg", "jpeg", "gif", "webp", "ico", "pdf", "woff", "woff2", "ttf", "zip", "gz", "jar", "mp4"];

/// Files that are code, whatever bytes they hold.
const SOURCE: [&str; 40] = [
    "bash", "bat", "c", "cc", "cjs", "cmd", "cpp", "cs", "dart", "ex", "go", "groovy", "h", "hpp", "html", "java",
    "js", "json", "jsx", "kt", "lua", "mjs", "php", "pl", "ps1", "psm1", "py", "rb", "rs", "scala", "sh", "sql",
    "svelte", "swift", "tf", "ts", "tsx", "vue", "yaml", "yml",
];

fn ends_in(path: &str, extensions: &[&str]) -> bool {
    path.rsplit_once('.').is_some_and(|(_, end)| extensions.contains(&end.to_lowercase().as_str()))
}

/// The diff of `pull`'s head, from a listing that [`GitHub::files`] gave. `None` when the head has moved.
pub async fn tie_to_head(
    github: &GitHub,
    pull: &Pull,
    listing: github::Result<(Vec<FileDiff>, bool)>,
) -> Result<Option<Diff>, Fault> {
    let unreadable = |error| Fault::outage(format!("the diff cannot be read: {error}"));
    let (files, proven) = listing.map_err(unreadable)?;
    let complete = files.len() == pull.changed_files.min(MAX_LISTED_FILES);
    if !(proven && complete) && github.pull(pull.number).await.map_err(unreadable)?.head != pull.head {
        return Ok(None);
    }
    if !complete {
        return Err(Fault::outage(format!("GitHub lists {} of the {} changed files", files.len(), pull.changed_files)));
    }
    Ok(Some(Diff::new(files, pull.changed_files.saturating_sub(MAX_LISTED_FILES))))
}

/// Builds the patches that GitHub leaves out. It reports no changed lines for a binary file, but also for some
/// files of a very large pull request, so only the blobs can tell. A file that cannot be read stays missing.
pub async fn rebuild(github: &GitHub, pull: &Pull, diff: &mut Diff) -> github::Result<()> {
    let all_counted = crate::context::depth::changed_lines(diff.files().iter()) == pull.changed_lines;
    let files = without_patch(diff, all_counted);
    let merge_base = match files.iter().any(|file| file.status != Status::Added) {
        true => github.merge_base(&pull.base_sha, &pull.head).await?,
        false => pull.base_sha.clone(),
    };
    let versions = github.sources(&versions(&files, &merge_base, &pull.head)).await?;
    compare(files, &versions);
    Ok(())
}

/// The files whose changes only their blobs can show. `all_counted`: a rename without changed lines has none.
pub fn without_patch(diff: &mut Diff, all_counted: bool) -> Vec<&mut FileDiff> {
    let mut files: Vec<&mut FileDiff> =
        diff.files_mut().iter_mut().filter(|file| file.content == Content::Missing).collect();
    files.retain_mut(|file| {
        let binary = ends_in(&file.path, &BINARY);
        if file.additions + file.deletions == 0 && (binary || (file.previous.is_some() && all_counted)) {
            file.content = Content::NoLines;
        }
        file.content == Content::Missing
    });
    files
}

/// The old and the new version of each file.
pub fn versions(files: &[&mut FileDiff], merge_base: &str, head: &str) -> Vec<Key> {
    files.iter().flat_map(|file| [Key::new(merge_base, file.base_path()), Key::new(head, &file.path)]).collect()
}

/// Gives each file the patch between its [`versions`].
pub fn compare(files: Vec<&mut FileDiff>, versions: &[(Key, Source)]) {
    for (file, versions) in files.into_iter().zip(versions.chunks(2)) {
        let [(_, old), (_, new)] = versions else { continue };
        let old = if file.status == Status::Added { &Source::Absent } else { old };
        let text = |source: &'_ Source| source.text().map_or(String::new(), |text| text.raw.clone());
        match (old, new) {
            // One NUL byte in a comment must not take code out of the review.
            (old, Source::Binary) if old.text().is_some() || ends_in(&file.path, &SOURCE) => {}
            (_, Source::Binary) => file.content = Content::NoLines,
            (Source::Unread, _) | (_, Source::Unread) => {}
            (_, Source::Absent) if file.status != Status::Removed && file.additions > 0 => {}
            _ => file.rebuild(&text(old), &text(new)),
        }
    }
}

/// `guess` is a comparison with the head that was made ahead of time, and the commit that it starts from.
pub async fn progress(
    github: &GitHub,
    pull: &Pull,
    diff: &Diff,
    baseline: Option<&Baseline>,
    guess: Option<(&str, Comparison)>,
) -> github::Result<Progress> {
    let Some(Baseline { head: reviewed, base }) = baseline else { return Ok(Progress::First) };
    if *base != pull.base {
        return Ok(Progress::Unknown);
    }
    let direct = match guess {
        _ if *reviewed == pull.head => return Ok(Progress::Since(Since::default())),
        Some((from, comparison)) if from == reviewed => comparison,
        _ => github.compare(reviewed, &pull.head).await?,
    };
    if let Comparison { linear: true, files: Some(files) } = direct {
        return Ok(Progress::Since(Since::direct(&files)));
    }
    let then = github.compare(&pull.base_sha, reviewed).await?.files;
    Ok(then.map_or(Progress::Unknown, |then| Progress::Since(Since::across(&then, diff))))
}
