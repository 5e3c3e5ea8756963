//! The diff as the model reads it: numbered lines, in files small enough for one Read.

use std::fmt::Write;

use serde::{Deserialize, Serialize};

use super::block::shown;
use crate::diff::since::{Change, Edit};
use crate::diff::{FileDiff, Mark, Status};
use crate::text::one_line;

/// Claude's Read returns 25,000 tokens at once by default, and dense code takes a token for two bytes.
const PART_BYTES: usize = 48_000;
/// It returns 2,000 lines.
const PART_LINES: usize = 1900;

/// One file of the context folder with a piece of the diff.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    /// Relative to the workspace.
    pub file: String,
    pub lines: u32,
    /// The changed files that it has some of.
    pub paths: Vec<String>,
}

/// A path on one line, and recognisable.
pub fn path(path: &str) -> String {
    if path.contains(char::is_control) { one_line(path) } else { path.to_owned() }
}

/// "added, +3 -0".
pub fn describe(file: &FileDiff) -> String {
    let from = file.previous.as_deref().map(path).unwrap_or_default();
    let status = match file.status {
        Status::Added => "added".to_owned(),
        Status::Removed => "deleted".to_owned(),
        Status::Renamed => format!("renamed from {from}"),
        Status::Copied => format!("copied from {from}"),
        Status::Modified => "modified".to_owned(),
    };
    format!("{status}, +{} -{}", file.additions, file.deletions)
}

/// One file's diff, neutralised.
pub fn render(file: &FileDiff) -> String {
    let mut text = format!("### {} ({})\n", path(&file.path), describe(file));
    for row in file.rows() {
        if let Some(heading) = row.heading.filter(|_| row.old > 1 || row.new > 1) {
            let _ = writeln!(text, "{}", format!("⋯ {heading}").trim_end());
        }
        let _ = writeln!(text, "{}{} {}", row.line(), row.mark.symbol(), row.text);
    }
    shown(&text)
}

/// One file's changes since the last review. A removed line has no number, as it is in no version shown.
pub fn render_change(name: &str, change: &Change, with_context: bool) -> String {
    let Change::Edits(edits) = change else { return format!("### {} (changed; the lines are not known)", path(name)) };
    let mut text = format!("### {}\n", path(name));
    for Edit { mark, line, text: code } in edits.iter().filter(|edit| with_context || edit.mark != Mark::Context) {
        let number = line.filter(|_| *mark != Mark::Removed).map(|line| line.to_string());
        let _ = writeln!(text, "{}{} {code}", number.unwrap_or_default(), mark.symbol());
    }
    text
}

/// A line in pieces that each fit a part, cut so that no escape is parted from what it escapes.
fn pieces(mut line: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let end = line.floor_char_boundary(PART_BYTES / 2);
        let (piece, rest) = line.split_at(end + usize::from(line[end..].starts_with('@')));
        line = rest;
        Some(piece).filter(|piece| !piece.is_empty())
    })
}

/// Packs rendered files into parts named `{prefix}{number}.diff`. A file starts a new part rather than
/// straddle two, unless it is larger than one.
pub fn pack<'a>(
    files: impl Iterator<Item = (&'a FileDiff, &'a str)>,
    prefix: &str,
    first_number: usize,
) -> Vec<(Part, String)> {
    let mut parts: Vec<(Part, String)> = Vec::new();
    let has_room = |parts: &[(Part, String)], bytes: usize, lines: usize| {
        parts
            .last()
            .is_some_and(|(part, text)| text.len() + bytes <= PART_BYTES && part.lines as usize + lines <= PART_LINES)
    };
    for (file, text) in files {
        let mut start_anew = !has_room(&parts, text.len(), text.lines().count());
        let lines = text.split_inclusive('\n').flat_map(|line| pieces(line).enumerate());
        for (index, (piece_number, piece)) in lines.enumerate() {
            let mut lead = String::new();
            if std::mem::take(&mut start_anew) || !has_room(&parts, piece.len(), 1) {
                let name = format!("{prefix}{:03}.diff", first_number + parts.len());
                parts.push((Part { file: name, lines: 0, paths: Vec::new() }, String::new()));
                if index > 0 {
                    lead = shown(&format!("### {} (continued)\n", path(&file.path)));
                }
            }
            let Some((part, body)) = parts.last_mut() else { continue };
            if part.paths.last() != Some(&file.path) {
                part.paths.push(file.path.clone());
            }
            part.lines += 1 + u32::from(!lead.is_empty());
            let (carried, end) =
                (if piece_number > 0 { "↪" } else { "" }, if piece.ends_with('\n') { "" } else { "\n" });
            body.extend([&lead, carried, piece, end]);
        }
    }
    parts
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diff::changed;

    #[test]
    fn lines_carry_their_numbers() {
        let text = render(&changed("a.py", "1\n2\n3\n4\nold\n", "1\n2\n3\n4\n@new\r\n"));
        assert_eq!(text, "### a.py (modified, +1 -1)\n⋯\n2  2\n3  3\n4  4\n5- old\n5+ \\@new\n");
    }

    #[test]
    fn every_part_fits_one_read_and_nothing_is_lost() {
        let files = [changed("many", "", &"q\n".repeat(5000)), changed("long", "", &"é@".repeat(60_000))];
        let texts = files.each_ref().map(render);
        let parts = pack(files.iter().zip(texts.iter().map(String::as_str)), "p", 1);
        for (part, text) in &parts {
            assert!(text.len() < PART_BYTES + 100 && part.lines <= 2000 && part.lines as usize == text.lines().count());
            assert_eq!(crate::prompt::neutral::active(text), Vec::<&str>::new());
        }
        let all: String = parts.into_iter().map(|(_, text)| text).collect();
        assert_eq!((all.matches('q').count(), all.matches('é').count()), (5000, 60_000));
    }
}
