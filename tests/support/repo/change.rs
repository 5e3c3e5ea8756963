//! What one commit does to a tree.

use std::sync::Arc;

use super::{Blob, Tree};

enum Step {
    Write(Arc<Blob>),
    Remove,
    RenameTo(String),
    Replace(String, String),
}

/// The edits of one commit. An array or iterator of `(path, contents)` converts into one.
#[derive(Default)]
pub struct Change {
    steps: Vec<(String, Step)>,
    message: Option<String>,
}

impl Change {
    /// A change that does nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    fn step(mut self, path: &str, step: Step) -> Self {
        self.steps.push((path.into(), step));
        self
    }

    /// Creates or overwrites a file.
    pub fn write(self, path: &str, contents: impl AsRef<[u8]>) -> Self {
        self.step(path, Step::Write(Blob::new(contents.as_ref())))
    }

    /// Deletes a file.
    pub fn remove(self, path: &str) -> Self {
        self.step(path, Step::Remove)
    }

    /// Moves a file.
    pub fn rename(self, from: &str, to: &str) -> Self {
        self.step(from, Step::RenameTo(to.into()))
    }

    /// Replaces the first `old` in a file, which must hold it.
    pub fn replace(self, path: &str, old: &str, new: &str) -> Self {
        self.step(path, Step::Replace(old.into(), new.into()))
    }

    /// Sets the commit message.
    pub fn message(mut self, message: &str) -> Self {
        self.message = Some(message.into());
        self
    }

    /// The commit message, and `tree` after the edits.
    pub fn apply(self, tree: &Tree) -> (String, Tree) {
        let mut tree = tree.clone();
        for (path, step) in self.steps {
            let old = tree.remove(path.as_str());
            let old = || old.unwrap_or_else(|| panic!("{path} is not in the tree"));
            let (to, blob) = match step {
                Step::Write(blob) => (path.clone(), blob),
                Step::RenameTo(to) => (to, old()),
                Step::Replace(from, to) => {
                    let old = old();
                    assert!(old.text().contains(&from), "{path} does not hold {from:?}");
                    (path.clone(), Blob::new(old.text().replacen(&from, &to, 1)))
                }
                Step::Remove => {
                    old();
                    continue;
                }
            };
            tree.insert(to.into(), blob);
        }
        (self.message.unwrap_or_else(|| "Update files".into()), tree)
    }
}

impl<P: AsRef<str>, C: AsRef<[u8]>> FromIterator<(P, C)> for Change {
    fn from_iter<I: IntoIterator<Item = (P, C)>>(files: I) -> Self {
        files.into_iter().fold(Self::new(), |change, (path, contents)| change.write(path.as_ref(), contents))
    }
}

impl<P: AsRef<str>, C: AsRef<[u8]>, const N: usize> From<[(P, C); N]> for Change {
    fn from(files: [(P, C); N]) -> Self {
        files.into_iter().collect()
    }
}
