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
        let mut admitted: BTreeSet<String> = admitted.iter().map(|path| resolve_path(diff, path)).collect();
        for part in &assignment.parts {
            let listed = admitted.len();
            admitted.retain(|path| !(part.file.ends_with(&format!("/{path}")) || path.ends_with(&part.file)));
            let seen = work
                .is_some_and(|(_, reads)| assignment.inline || reads.is_none_or(|r| r.covers(&part.file, part.lines)));
            if !seen || admitted.len() < listed {
                self.unread.extend(part.paths.iter().cloned());
            }
        }
        let owned: BTreeSet<&String> = assignment.parts.iter().flat_map(|part| &part.paths).collect();
        for path in admitted.into_iter().filter(|path| !path.is_empty()) {
            let folder = format!("{}/", path.trim_end_matches(['/', '*']));
            let means = |file: &str| {
                file == path || file.starts_with(&folder) || (diff.file(&path).is_none() && is_short_for(&path, file))
            };
            self.unread.extend(owned.iter().filter(|file| means(file)).map(|&file| file.clone()));
            // A hidden or unchanged file, or another shard's, was never this model's to read. But words or a
            // pattern may stand for anything.
            let is_a_path = path.contains(['.', '/']) && !path.contains([' ', '*']) && path != ".";
            if !is_a_path && !diff.files().iter().any(|file| means(&file.path)) {
                self.unread.insert(path);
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
        assert_eq!(["the rest", "*.py"].map(unread), ["the rest", "*.py"]);
    }
}
