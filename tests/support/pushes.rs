//! What authors do to branches. Each operation returns the id of the commit that it made.

use std::path::Path;

use super::repo::{self, Change, Diff, Tree};
use super::talk::ReviewState;
use super::world::{World, now};

impl World {
    /// Commits `base` to the base branch, and opens the pull request with `change` on top.
    pub fn open(&mut self, base: impl Into<Change>, change: impl Into<Change>) -> String {
        self.pr.head = self.advance_base(base);
        let head = self.push(change);
        self.pr.before = None;
        head
    }

    /// Opens the pull request from a range of a real git repository, squashed into one commit.
    pub fn open_from_git(&mut self, dir: &Path, range: &str) -> anyhow::Result<String> {
        let loaded = repo::load_range(dir, range)?;
        let base = self.repo.commit(&[&self.base_tip()], "Import the base", loaded.base);
        self.repo.branches.insert(self.pr.base_ref.clone(), base.clone());
        let head = self.move_head(&[&base], &loaded.message, loaded.head);
        let (title, body) = loaded.message.split_once('\n').unwrap_or((&loaded.message, ""));
        (self.pr.title, self.pr.body, self.pr.before) = (title.into(), body.trim().into(), None);
        Ok(head)
    }

    /// Adds a commit to the pull request.
    pub fn push(&mut self, change: impl Into<Change>) -> String {
        let head = self.repo.at(&self.pr.head);
        let (message, tree) = change.into().apply(&head.tree);
        self.move_head(&[&head.oid], &message, tree)
    }

    /// Force-pushes the head commit with `change` folded in.
    pub fn amend(&mut self, change: impl Into<Change>) -> String {
        let head = self.repo.at(&self.pr.head);
        let parents: Vec<_> = head.parents.iter().map(String::as_str).collect();
        self.move_head(&parents, &head.message, change.into().apply(&head.tree).1)
    }

    /// Force-pushes the pull request as one commit on the base branch's tip. The old commits stay readable.
    pub fn rebase(&mut self) -> String {
        self.move_head(&[&self.base_tip()], &self.repo.at(&self.pr.head).message, self.merged_tree())
    }

    /// Force-pushes a commit that exists already.
    pub fn reset_to(&mut self, oid: &str) -> String {
        self.set_head(oid.into())
    }

    /// Merges the base branch into the pull request.
    pub fn merge_base_in(&mut self) -> String {
        let message = format!("Merge branch '{}'", self.pr.base_ref);
        self.move_head(&[&self.pr.head.clone(), &self.base_tip()], &message, self.merged_tree())
    }

    /// Makes GitHub's trial merge, which is the `GITHUB_SHA` of a `pull_request` event. No branch moves.
    pub fn merge_commit(&mut self) -> String {
        self.repo.commit(&[&self.base_tip(), &self.pr.head], "Merge the pull request", self.merged_tree())
    }

    /// Adds a commit to the base branch.
    pub fn advance_base(&mut self, change: impl Into<Change>) -> String {
        self.commit_to(&self.pr.base_ref.clone(), change)
    }

    /// Adds a commit to any branch. A new branch starts where the pull request left its base.
    pub fn commit_to(&mut self, branch: &str, change: impl Into<Change>) -> String {
        let tip = self.repo.at(&self.tip_or_fork_point(branch));
        let (message, tree) = change.into().apply(&tip.tree);
        let oid = self.repo.commit(&[&tip.oid], &message, tree);
        self.repo.branches.insert(branch.into(), oid.clone());
        oid
    }

    /// Points the pull request at another base branch, which is created if need be.
    pub fn retarget(&mut self, branch: &str) {
        self.pr.base = self.tip_or_fork_point(branch);
        self.repo.branches.insert(branch.into(), self.pr.base.clone());
        self.pr.base_ref = branch.into();
    }

    /// The pull request's diff.
    pub fn diff(&mut self) -> Diff {
        self.repo.diff(&self.pr.base, &self.pr.head)
    }

    /// The text of a file at the head.
    pub fn file(&self, path: &str) -> Option<String> {
        self.repo.at(&self.pr.head).tree.get(path).map(|blob| blob.text().into_owned())
    }

    /// The newest commit of the base branch.
    pub fn base_tip(&self) -> String {
        self.repo.branches[&self.pr.base_ref].clone()
    }

    fn tip_or_fork_point(&self, branch: &str) -> String {
        self.repo.branches.get(branch).cloned().unwrap_or_else(|| self.fork_point().oid.clone())
    }

    fn fork_point(&self) -> std::sync::Arc<repo::Commit> {
        self.repo.merge_base(&self.base_tip(), &self.pr.head).expect("the branches share history")
    }

    fn merged_tree(&self) -> Tree {
        repo::merge(&self.fork_point().tree, &self.repo.at(&self.pr.head).tree, &self.repo.at(&self.base_tip()).tree)
    }

    fn move_head(&mut self, parents: &[&str], message: &str, tree: Tree) -> String {
        let head = self.repo.commit(parents, message, tree);
        self.set_head(head)
    }

    fn set_head(&mut self, head: String) -> String {
        self.pr.before = Some(std::mem::replace(&mut self.pr.head, head.clone()));
        self.pr.base = self.base_tip();
        self.pr.updated_at = now();
        if self.dismiss_stale_approvals {
            let approvals = self.reviews.iter().filter(|review| review.state == ReviewState::Approved);
            for id in approvals.map(|review| review.id).collect::<Vec<_>>() {
                self.record_dismissal(&self.pr.author.clone(), id, None, Some(head.clone()));
            }
        }
        head
    }
}
