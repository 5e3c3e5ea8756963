//! A git repository in memory: commits, branches and their history.

mod change;
mod diff;
mod lines;
mod load;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use sha2::{Digest, Sha256};

pub use change::Change;
pub use diff::{Diff, FileDiff, Side};
pub use lines::{follow, merge};
pub use load::load_range;

/// The files of one commit. Commits share their unchanged blobs.
pub type Tree = BTreeMap<Arc<str>, Arc<Blob>>;

/// An id in the shape of git's. It is stable, but not the one that git would compute.
pub fn object_id(bytes: &[u8]) -> String {
    Sha256::digest(bytes)[..20].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The contents of a file.
#[derive(Debug)]
pub struct Blob {
    pub oid: String,
    pub bytes: Vec<u8>,
}

impl Blob {
    /// Stores `bytes` under an id made from them.
    pub fn new(bytes: impl Into<Vec<u8>>) -> Arc<Self> {
        let bytes = bytes.into();
        Arc::new(Self { oid: object_id(&bytes), bytes })
    }

    /// Git's test: a NUL near the start.
    pub fn is_binary(&self) -> bool {
        self.bytes[..self.bytes.len().min(8000)].contains(&0)
    }

    /// The contents, with invalid UTF-8 replaced.
    pub fn text(&self) -> std::borrow::Cow<'_, str> {
        String::from_utf8_lossy(&self.bytes)
    }
}

/// One commit.
#[derive(Debug)]
pub struct Commit {
    pub oid: String,
    pub parents: Vec<String>,
    pub message: String,
    pub tree: Tree,
    /// Parents always have a lower number than their children.
    order: usize,
}

/// Every commit ever made, reachable or not, and the branches.
#[derive(Default)]
pub struct Repo {
    /// Branch name to commit id.
    pub branches: BTreeMap<String, String>,
    commits: HashMap<String, Arc<Commit>>,
    forgotten: BTreeSet<String>,
    diffs: HashMap<(String, String), Diff>,
}

impl Repo {
    /// Adds a commit and returns its id.
    pub fn commit(&mut self, parents: &[&str], message: &str, tree: Tree) -> String {
        let order = self.commits.len();
        let oid = object_id(format!("commit {order} {parents:?} {message}").as_bytes());
        let parents = parents.iter().map(|parent| parent.to_string()).collect();
        self.commits
            .insert(oid.clone(), Arc::new(Commit { oid: oid.clone(), parents, message: message.into(), tree, order }));
        oid
    }

    /// Copies a commit under the id that it has in a real repository.
    pub fn copy_as(&mut self, oid: &str, real: &str) {
        let (known, order) = (self.at(oid), self.commits.len());
        let (parents, message, tree) = (known.parents.clone(), known.message.clone(), known.tree.clone());
        self.commits.insert(real.into(), Arc::new(Commit { oid: real.into(), parents, message, tree, order }));
    }

    /// A commit that the test knows to exist.
    pub fn at(&self, oid: &str) -> Arc<Commit> {
        self.commits.get(oid).unwrap_or_else(|| panic!("no commit {oid}")).clone()
    }

    /// What the API finds for a commit id, a branch or `refs/heads/NAME`.
    pub fn find(&self, name: &str) -> Option<Arc<Commit>> {
        let branch = name.strip_prefix("refs/heads/").or(name.strip_prefix("heads/")).unwrap_or(name);
        let oid = self.branches.get(branch).map_or(name, String::as_str);
        self.commits.get(oid).filter(|_| !self.forgotten.contains(oid)).cloned()
    }

    /// The blob with this id, in any commit.
    pub fn find_blob(&self, oid: &str) -> Option<Arc<Blob>> {
        self.commits.values().flat_map(|commit| commit.tree.values()).find(|blob| blob.oid == oid).cloned()
    }

    /// Hides a commit from the API, as garbage collection does.
    pub fn forget(&mut self, oid: &str) {
        self.forgotten.insert(oid.into());
    }

    /// The commit and its ancestors, oldest first.
    fn history(&self, oid: &str) -> BTreeMap<usize, Arc<Commit>> {
        let mut seen = BTreeMap::new();
        let mut next = vec![self.at(oid)];
        while let Some(commit) = next.pop() {
            if seen.insert(commit.order, commit.clone()).is_none() {
                next.extend(commit.parents.iter().map(|parent| self.at(parent)));
            }
        }
        seen
    }

    /// The newest common ancestor.
    pub fn merge_base(&self, a: &str, b: &str) -> Option<Arc<Commit>> {
        let of_a = self.history(a);
        self.history(b).into_values().rfind(|commit| of_a.contains_key(&commit.order))
    }

    /// The commits of `from..to`, oldest first.
    pub fn range(&self, from: &str, to: &str) -> Vec<Arc<Commit>> {
        let known = self.history(from);
        self.history(to).into_values().filter(|commit| !known.contains_key(&commit.order)).collect()
    }

    /// The diff of `base...head`. It is computed once.
    pub fn diff(&mut self, base: &str, head: &str) -> Diff {
        let key = (base.to_string(), head.to_string());
        if let Some(known) = self.diffs.get(&key) {
            return known.clone();
        }
        let from = self.merge_base(base, head).expect("the commits share history");
        let diff = diff::between(&from.tree, &self.at(head).tree);
        self.diffs.insert(key, diff.clone());
        diff
    }
}
