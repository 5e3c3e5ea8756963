//! What a review has not covered.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::ground::{is_short_for, resolve_path};
use crate::answer::{Answer, Reads};
use crate::diff::{Content, Diff};
use crate::prompt::Assignment;
use crate::text::short_digest;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Coverage {
    /// Changed files that were not read in full, and whatever else the model says that it left out.
    pub unread: BTreeSet<String>,
    /// Changed files that GitHub does not list.
    pub unlisted: usize,
    /// The files of blocking findings whose evidence is found nowhere.
    pub ungrounded: BTreeSet<String>,
}

impl Coverage {
    /// Before any answer: what no model was shown.
    pub fn of(diff: &Diff) -> Self {
        let missing = diff.files().iter().filter(|file| file.content == Content::Missing);
        Self { unread: missing.map(|file| file.path.clone()).collect(), unlisted: diff.unlisted, ..Self::default() }
    }

    /// Takes in one model's work, or its absence. A log shows which parts were read. Without one, the model's
    /// word has to do.
    pub fn add(&mut self, diff: &Diff, assignment: &Assignment, work: Option<(&Answer, Option<&Reads>)>) {
        let admitted = work.map_or(&[][..], |(answer, _)| &answer.unreviewed);
        let admitted: BTreeSet<&str> = admitted.iter().map(|entry| entry.trim().trim_matches('`')).collect();
        let admitted: Vec<_> = admitted.into_iter().filter_map(|entry| Admission::new(diff, entry)).collect();
        for part in &assignment.parts {
            let file = part.file.to_lowercase();
            let seen = work
                .is_some_and(|(_, reads)| assignment.inline || reads.is_none_or(|r| r.covers(&part.file, part.lines)));
            if !seen || admitted.iter().any(|admission| admission.means(&file)) {
                self.unread.extend(part.paths.iter().cloned());
            }
        }
        let owned: BTreeSet<&String> = assignment.parts.iter().flat_map(|part| &part.paths).collect();
        let changed: Vec<_> = diff.files().iter().map(|file| (&file.path, file.path.to_lowercase())).collect();
        for admission in admitted {
            let meant: Vec<_> = changed.iter().filter(|(_, lower)| admission.means(lower)).collect();
            self.unread.extend(meant.iter().filter(|(path, _)| owned.contains(path)).map(|&(path, _)| (*path).clone()));
            // A hidden or unchanged file, or another shard's, was never this model's to read. But words or a
            // pattern may stand for anything.
            if meant.is_empty() && !admission.is_a_path() {
                self.unread.insert(admission.written.to_owned());
            }
        }
    }

    pub fn has_read(&self, diff: &Diff, path: &str) -> bool {
        !self.unread.contains(path) && diff.file(path).map_or(self.unlisted == 0, |file| !file.is_hidden())
    }

    pub fn is_complete(&self) -> bool {
        *self == Self::default()
    }

    /// Equal for equal gaps. `None` without any.
    pub fn gaps(&self) -> Option<String> {
        let unlisted = (self.unlisted > 0).to_string();
        (!self.is_complete()).then(|| short_digest(self.unread.iter().chain([&unlisted]).chain(&self.ungrounded), 8))
    }
}

/// One entry of `unreviewed`. Models add line numbers, list several files, and get folders or letter case wrong.
struct Admission<'a> {
    written: &'a str,
    /// The paths that it may name, in lower case.
    paths: Vec<String>,
    /// It is the very path of a changed file.
    exact: bool,
}

impl<'a> Admission<'a> {
    const PUNCTUATION: [char; 10] = [' ', ',', ';', ':', '#', '`', '"', '\'', '(', ')'];

    fn new(diff: &Diff, written: &'a str) -> Option<Self> {
        let exact = diff.file(&resolve_path(diff, written)).is_some();
        let words = written.split(Self::PUNCTUATION).filter(|word| !exact && word.contains(['.', '/']));
        let paths = [written].into_iter().chain(words).map(|path| resolve_path(diff, path).to_lowercase()).collect();
        (!written.is_empty()).then_some(Self { written, paths, exact })
    }

    /// `file` is in lower case.
    fn means(&self, file: &str) -> bool {
        self.paths.iter().any(|path| {
            let in_folder = file.strip_prefix(path.trim_end_matches(['/', '*'])).is_some_and(|it| it.starts_with('/'));
            file == path || !self.exact && (in_folder || is_short_for(path, file) || is_short_for(file, path))
        })
    }

    fn is_a_path(&self) -> bool {
        let written = self.written;
        let is_root = written.trim_matches(['.', '/']).is_empty();
        written.contains(['.', '/']) && !is_root && !written.contains(Self::PUNCTUATION) && !written.contains('*')
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diff::changed;
    use crate::prompt::Part;

    #[test]
    fn only_what_the_model_had_to_read_is_a_gap() {
        let diff = Diff::new(["src/a.py", "lib/b.py"].map(|path| changed(path, "", "x\n")).into(), 0);
        let parts = vec![Part { file: "context/part-001.diff".into(), lines: 2, paths: vec!["src/a.py".into()] }];
        let unread = |entry: &str| {
            let (mut coverage, answer) =
                (Coverage::default(), Answer { unreviewed: vec![entry.into()], ..Answer::default() });
            coverage.add(&diff, &Assignment { parts: parts.clone(), inline: true }, Some((&answer, None)));
            coverage.unread.into_iter().collect::<String>()
        };
        assert_eq!(["./src/a.py", "a.py", "src/", "src/**", "part-001.diff"].map(unread), ["src/a.py"; 5]);
        assert_eq!(["lib/b.py", "lib", "dist/", "README.md"].map(unread), [""; 4]);
        let loose = ["src/a.py:3-9", "`src/a.py`", "src/a.py,lib/b.py", "Src/A.py", "repo/src/a.py", "context/"];
        assert_eq!(loose.map(unread), ["src/a.py"; 6]);
        let vague = ["the rest", "*.py", "./", "/", "."];
        assert_eq!(vague.map(unread), vague);
    }
}
