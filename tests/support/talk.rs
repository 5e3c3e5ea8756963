//! Reviews, threads and comments, and what people and other bots do with them.

use std::sync::Arc;

use super::repo::{Blob, Side, follow};
use super::world::World;

/// The state of a review.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReviewState {
    Pending,
    Commented,
    Approved,
    ChangesRequested,
    Dismissed,
}

impl ReviewState {
    /// The API's spelling.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pending => "PENDING",
            Self::Commented => "COMMENTED",
            Self::Approved => "APPROVED",
            Self::ChangesRequested => "CHANGES_REQUESTED",
            Self::Dismissed => "DISMISSED",
        }
    }
}

/// A review. Its inline comments are in [`World::threads`].
#[derive(Clone, Debug, PartialEq)]
pub struct Review {
    pub id: u64,
    pub author: String,
    pub editor: Option<String>,
    pub body: String,
    pub state: ReviewState,
    pub commit: String,
}

/// A comment in a thread or in the conversation.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Comment {
    pub id: u64,
    pub author: String,
    pub editor: Option<String>,
    pub body: String,
    /// The review that an inline comment belongs to.
    pub review: Option<u64>,
    pub reactions: Vec<String>,
}

/// Where a thread was started.
#[derive(Clone, Debug)]
pub struct Anchor {
    pub path: String,
    pub side: Side,
    pub line: usize,
    pub start_line: Option<usize>,
    /// The file as it was then.
    pub blob: Arc<Blob>,
}

/// A thread on a line. Its id is that of the comment that started it.
#[derive(Clone, Debug)]
pub struct Thread {
    pub id: u64,
    pub anchor: Anchor,
    pub resolved_by: Option<String>,
    pub comments: Vec<Comment>,
}

impl Thread {
    /// The text of the first comment.
    pub fn body(&self) -> &str {
        &self.comments[0].body
    }
}

/// A `review_dismissed` event.
#[derive(Clone, Debug)]
pub struct Dismissal {
    pub id: u64,
    pub actor: String,
    pub review: u64,
    pub was: ReviewState,
    pub message: Option<String>,
    /// The push that made an approval stale.
    pub commit: Option<String>,
}

impl World {
    /// Comments in the conversation, and returns the comment's id.
    pub fn comment(&mut self, who: &str, body: &str) -> u64 {
        let comment = self.new_comment(who, body, None);
        let id = comment.id;
        self.comments.push(comment);
        id
    }

    /// Adds a review of the head without inline comments, and returns its id.
    pub fn review(&mut self, who: &str, state: ReviewState, body: &str) -> u64 {
        let (id, commit) = (self.next_id(), self.pr.head.clone());
        self.reviews.push(Review { id, author: who.into(), editor: None, body: body.into(), state, commit });
        id
    }

    /// Starts a thread on a new-side line of the diff, and returns its id.
    pub fn comment_on(&mut self, who: &str, path: &str, line: usize, body: &str) -> u64 {
        let diff = self.diff();
        let file = diff.iter().find(|file| file.path == path && file.hunk_of(Side::Right, line).is_some());
        let blob = file.and_then(|file| file.new.clone()).unwrap_or_else(|| panic!("{path}:{line} is not in the diff"));
        let review = self.review(who, ReviewState::Commented, "");
        self.start_thread(
            who,
            review,
            Anchor { path: path.into(), side: Side::Right, line, start_line: None, blob },
            body,
        )
    }

    /// Replies in a thread, and returns the reply's id. As on GitHub, that also makes an empty review.
    pub fn reply(&mut self, who: &str, thread: u64, body: &str) -> u64 {
        let review = self.review(who, ReviewState::Commented, "");
        let comment = self.new_comment(who, body, Some(review));
        let id = comment.id;
        self.thread(thread).comments.push(comment);
        id
    }

    /// Resolves a thread, unless someone already has.
    pub fn resolve(&mut self, who: &str, thread: u64) {
        self.thread(thread).resolved_by.get_or_insert_with(|| who.into());
    }

    /// Opens a thread again.
    pub fn unresolve(&mut self, thread: u64) {
        self.thread(thread).resolved_by = None;
    }

    /// Replaces the text of any review or comment.
    pub fn edit(&mut self, who: &str, id: u64, body: &str) {
        let inline = self.threads.iter_mut().flat_map(|thread| &mut thread.comments);
        let comments = inline.chain(&mut self.comments).map(|it| (it.id, &mut it.body, &mut it.editor));
        let reviews = self.reviews.iter_mut().map(|it| (it.id, &mut it.body, &mut it.editor));
        let (_, text, editor) = comments.chain(reviews).find(|it| it.0 == id).expect("a review or comment has this id");
        (*text, *editor) = (body.into(), Some(who.into()));
    }

    /// Deletes any comment. A thread goes with its last comment.
    pub fn delete_comment(&mut self, id: u64) {
        self.delete_comments(|comment| comment.id == id);
    }

    /// Dismisses an approval or a request for changes.
    pub fn dismiss(&mut self, who: &str, review: u64, message: &str) {
        self.record_dismissal(who, review, Some(message.into()), None);
    }

    /// The thread with this id.
    pub fn thread(&mut self, id: u64) -> &mut Thread {
        self.threads.iter_mut().find(|thread| thread.id == id).expect("a thread has this id")
    }

    /// The line of an anchor in today's diff, or `None` when it is outdated.
    pub fn current_line(&mut self, anchor: &Anchor) -> Option<usize> {
        let diff = self.diff();
        let file = &diff[diff.binary_search_by(|file| file.path.cmp(&anchor.path)).ok()?];
        let first = anchor.start_line.unwrap_or(anchor.line).min(anchor.line);
        let line = follow(&anchor.blob, file.blob(anchor.side)?, first, anchor.line)?;
        file.hunk_of(anchor.side, line).map(|_| line)
    }

    pub(super) fn delete_comments(&mut self, doomed: impl Fn(&Comment) -> bool) {
        self.comments.retain(|comment| !doomed(comment));
        self.threads.retain_mut(|thread| {
            thread.comments.retain(|comment| !doomed(comment));
            !thread.comments.is_empty()
        });
    }

    pub(super) fn start_thread(&mut self, who: &str, review: u64, anchor: Anchor, body: &str) -> u64 {
        let comment = self.new_comment(who, body, Some(review));
        let id = comment.id;
        self.threads.push(Thread { id, anchor, resolved_by: None, comments: vec![comment] });
        id
    }

    pub(super) fn record_dismissal(&mut self, who: &str, review: u64, message: Option<String>, commit: Option<String>) {
        let state = &mut self.reviews.iter_mut().find(|it| it.id == review).expect("a review has this id").state;
        let was = std::mem::replace(state, ReviewState::Dismissed);
        assert!(matches!(was, ReviewState::Approved | ReviewState::ChangesRequested), "cannot dismiss: {was:?}");
        let id = self.next_id();
        self.dismissals.push(Dismissal { id, actor: who.into(), review, was, message, commit });
    }

    pub(super) fn is_pending(&self, comment: &Comment) -> bool {
        self.reviews.iter().any(|review| Some(review.id) == comment.review && review.state == ReviewState::Pending)
    }

    fn new_comment(&mut self, who: &str, body: &str, review: Option<u64>) -> Comment {
        Comment { id: self.next_id(), author: who.into(), body: body.into(), review, ..Comment::default() }
    }
}
