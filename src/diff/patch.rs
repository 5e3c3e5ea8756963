//! One file's hunks, in the form that GitHub serves them: no file header.

use std::fmt::Write;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use similar::{Algorithm, DiffOp, DiffTag};

const CONTEXT_LINES: usize = 3;
/// Past this the comparison turns coarse, and stays correct.
const COMPARE_TIME: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Mark {
    Context,
    Added,
    Removed,
}

impl Mark {
    pub fn symbol(self) -> char {
        match self {
            Self::Context => ' ',
            Self::Added => '+',
            Self::Removed => '-',
        }
    }
}

/// A line of a patch. On the side that lacks the line, its number is that of the next line there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Row<'a> {
    pub mark: Mark,
    pub old: u32,
    pub new: u32,
    /// Without its line end.
    pub text: &'a str,
    /// On the first row of a hunk: the enclosing function as git guessed it, or nothing.
    pub heading: Option<&'a str>,
}

impl Row<'_> {
    /// The number that a comment on this row takes.
    pub fn line(&self) -> u32 {
        if self.mark == Mark::Removed { self.old } else { self.new }
    }
}

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("the patch is cut short or malformed")]
pub struct Malformed;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Patch {
    text: String,
    /// We made it from the two versions of the file. GitHub takes no comment on a diff that it does not show.
    pub rebuilt: bool,
}

struct Header<'a> {
    /// The first line and the length, of the old side and of the new.
    sides: [(u32, u32); 2],
    heading: &'a str,
}

fn header(line: &str) -> Option<Header<'_>> {
    let (ranges, heading) = line.strip_prefix("@@ -")?.split_once(" @@")?;
    let (old, new) = ranges.split_once(" +")?;
    let side = |range: &str| {
        let (start, length) = range.split_once(',').unwrap_or((range, "1"));
        let (start, length): (u32, u32) = (start.parse().ok()?, length.parse().ok()?);
        start.checked_add(length)?.checked_add(1)?;
        // An empty side names the line before it.
        Some((start + u32::from(length == 0), length))
    };
    Some(Header { sides: [side(old)?, side(new)?], heading: heading.trim() })
}

fn body(line: &str) -> Option<(Mark, &str)> {
    let mark = match line.as_bytes().first() {
        Some(b' ') => Mark::Context,
        Some(b'+') => Mark::Added,
        Some(b'-') => Mark::Removed,
        _ => return None,
    };
    Some((mark, &line[1..]))
}

/// The edits that turn one sequence into another.
pub(crate) fn align<T: Eq + std::hash::Hash + Ord>(old: &[T], new: &[T]) -> Vec<DiffOp> {
    similar::capture_diff_slices_deadline(Algorithm::Patience, old, new, Some(Instant::now() + COMPARE_TIME))
}

impl Patch {
    /// Accepts hunks that hold exactly the lines their headers announce.
    pub fn parse(text: String) -> Result<Self, Malformed> {
        let mut owed = [0u32; 2];
        for line in text.split_terminator('\n').filter(|line| !line.starts_with('\\')) {
            if owed == [0, 0] {
                owed = header(line).ok_or(Malformed)?.sides.map(|(_, length)| length);
                continue;
            }
            let (mark, _) = body(line).ok_or(Malformed)?;
            for (side, absent) in owed.iter_mut().zip([Mark::Added, Mark::Removed]) {
                *side = side.checked_sub(u32::from(mark != absent)).ok_or(Malformed)?;
            }
        }
        if owed == [0, 0] { Ok(Self { text, rebuilt: false }) } else { Err(Malformed) }
    }

    /// The patch between two texts. Only LF ends a line, as in git.
    pub fn between(old: &str, new: &str) -> Self {
        let [old, new] = [old, new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
        let mut out = String::new();
        for ops in similar::group_diff_ops(align(&old, &new), CONTEXT_LINES) {
            let _ = writeln!(out, "{}", similar::udiff::UnifiedHunkHeader::new(&ops));
            for (tag, before, after) in ops.iter().map(DiffOp::as_tag_tuple) {
                let (left, right) = if tag == DiffTag::Equal { (' ', &[][..]) } else { ('-', &new[after]) };
                let rows = old[before].iter().map(|line| (left, line)).chain(right.iter().map(|line| ('+', line)));
                for (symbol, line) in rows {
                    let end = if line.ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" };
                    let _ = write!(out, "{symbol}{line}{end}");
                }
            }
        }
        Self { text: out, rebuilt: true }
    }

    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        let (mut old, mut new, mut heading) = (0u32, 0u32, None);
        self.text.split('\n').filter_map(move |line| {
            let Some((mark, text)) = body(line) else {
                let found = header(line)?;
                (old, new, heading) = (found.sides[0].0, found.sides[1].0, Some(found.heading));
                return None;
            };
            let row = Row { mark, old, new, text: text.strip_suffix('\r').unwrap_or(text), heading: heading.take() };
            old = old.saturating_add(u32::from(mark != Mark::Added));
            new = new.saturating_add(u32::from(mark != Mark::Removed));
            Some(row)
        })
    }

    /// Its size in bytes.
    pub fn size(&self) -> usize {
        self.text.len()
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub(super) fn lines_without_numbers(&self) -> impl Iterator<Item = &str> {
        self.text.split_terminator('\n').map(|line| if line.starts_with("@@") { "@@" } else { line })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn content_that_looks_like_a_header_is_content() {
        let patch = Patch::parse("@@ -1,2 +1,3 @@ fn a()\n--- old\n+++ new\r\n+@@ -1 +1 @@\n same".into()).unwrap();
        let rows: Vec<_> = patch.rows().map(|row| (row.mark.symbol(), row.line(), row.text)).collect();
        assert_eq!(rows, [('-', 1, "-- old"), ('+', 1, "++ new"), ('+', 2, "@@ -1 +1 @@"), (' ', 3, "same")]);
        assert_eq!(patch.rows().next().unwrap().heading, Some("fn a()"));
    }

    #[test]
    fn a_patch_that_is_cut_short_is_refused() {
        for text in ["@@ -1,2 +1,2 @@\n a", "@@ -1 +1 @@\n a\n b", "+a", "@@ -4294967295,2 +1 @@\n a\n-b"] {
            assert_eq!(Patch::parse(text.into()), Err(Malformed), "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn every_row_has_its_true_number(old in "([ab@+\\\\\r-]{0,2}\n){0,30}a?", new in "([ab@+\\\\\r-]{0,2}\n){0,30}a?") {
            let patch = Patch::parse(Patch::between(&old, &new).text).unwrap();
            let at = |text: &str, line: u32| {
                let found = text.split('\n').nth(line as usize - 1).unwrap();
                found.strip_suffix('\r').unwrap_or(found).to_owned()
            };
            for row in patch.rows() {
                prop_assert!(row.mark == Mark::Added || at(&old, row.old) == row.text);
                prop_assert!(row.mark == Mark::Removed || at(&new, row.new) == row.text);
            }
            prop_assert_eq!(patch.rows().next().is_none(), old == new);
        }
    }
}
