//! How deep a review goes, and what a bounded one reads.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::kind::Kind;
use crate::diff::{Content, Diff, FileDiff};
use crate::settings::Settings;

pub const DEEP_LABEL: &str = "review:deep";
/// The files that a bounded review reads.
pub const BOUNDED_FILES: usize = 200;
/// Words in a path where mistakes cost most.
const SENSITIVE: [&str; 10] =
    ["auth", "secur", "crypt", "permission", "payment", "billing", "migrat", "session", "token", "workflows"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Depth {
    Standard,
    Deep,
    /// The pull request has more files than GitHub lists.
    Bounded,
}

impl Depth {
    /// Hidden files do not count. `asked`: by a label, a command or an option.
    pub fn of(diff: &Diff, settings: &Settings, asked: bool) -> Self {
        match () {
            _ if diff.unlisted > 0 => Self::Bounded,
            _ if asked
                || changed_lines(diff.visible()) >= settings.deep_lines
                || diff.visible().count() >= settings.deep_files =>
            {
                Self::Deep
            }
            _ => Self::Standard,
        }
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Standard => "standard",
            Self::Deep => "deep",
            Self::Bounded => "bounded",
        }
    }
}

pub fn changed_lines<'a>(files: impl Iterator<Item = &'a FileDiff>) -> usize {
    files.map(|file| file.additions.saturating_add(file.deletions)).fold(0, usize::saturating_add)
}

/// Leaves the patches of the files that matter most: code before tests and prose, sensitive paths first,
/// and then the most added lines.
pub fn bound(diff: &mut Diff) {
    let mut shown: Vec<&mut FileDiff> = diff.files_mut().iter_mut().filter(|file| file.patch().is_some()).collect();
    shown.sort_by_cached_key(|file| {
        let path = file.path.to_lowercase();
        (Kind::of(&path), !SENSITIVE.iter().any(|word| path.contains(word)), Reverse(file.additions))
    });
    shown.into_iter().skip(BOUNDED_FILES).for_each(|file| file.content = Content::Missing);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diff::changed;

    #[test]
    fn a_bounded_review_reads_what_matters_most() {
        let many = (0..300).map(|n| changed(&format!("src/m{n}.py"), "", "a\nb\n"));
        let mut diff = Diff::new(
            many.chain([changed("z/auth.py", "", "a\n"), changed("README.md", "", "a\nb\nc\n")]).collect(),
            9,
        );
        bound(&mut diff);
        assert_eq!(diff.files().iter().filter(|file| file.patch().is_some()).count(), BOUNDED_FILES);
        assert_eq!(["z/auth.py", "README.md"].map(|path| diff.file(path).unwrap().patch().is_some()), [true, false]);
    }
}
