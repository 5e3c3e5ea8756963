//! What a reader of the pull request sees of the token's account, for assertions.

use pulldown_cmark::{Event, Parser, Tag};

use super::talk::{Comment, Review, ReviewState, Thread};
use super::world::World;

/// Markdown without its HTML comments. In code they are plain text, so there they stay.
pub fn visible(markdown: &str) -> String {
    let (mut shown, mut at) = (String::new(), 0);
    for (event, range) in Parser::new(markdown).into_offset_iter() {
        if matches!(event, Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_)) {
            shown += &markdown[at..range.start];
            at = range.end;
            let mut html = &markdown[range];
            while let Some((before, comment)) = html.split_once("<!--") {
                shown += before;
                html = comment.split_once("-->").map_or("", |(_, after)| after);
            }
            shown += html;
        }
    }
    shown + &markdown[at..]
}

impl World {
    /// Our submitted reviews, oldest first.
    pub fn our_reviews(&self) -> Vec<Review> {
        self.reviews.iter().filter(|it| it.author == self.viewer && it.state != ReviewState::Pending).cloned().collect()
    }

    /// The submitted threads whose first comment is ours.
    pub fn our_threads(&self) -> Vec<Thread> {
        self.threads.iter().filter(|thread| self.is_ours(&thread.comments[0])).cloned().collect()
    }

    /// Our one thread that shows `text`.
    #[track_caller]
    pub fn our_thread(&self, text: &str) -> Thread {
        let mut threads = self.our_threads();
        threads.retain(|thread| visible(thread.body()).contains(text));
        assert_eq!(threads.len(), 1, "threads that show {text:?}, among {:#?}", self.our_bodies());
        threads.remove(0)
    }

    /// Our comments in the conversation.
    pub fn our_comments(&self) -> Vec<Comment> {
        self.comments.iter().filter(|comment| self.is_ours(comment)).cloned().collect()
    }

    /// The raw text of all that we posted: reviews, then inline comments, then the conversation.
    pub fn our_bodies(&self) -> Vec<String> {
        let comments = self.threads.iter().flat_map(|thread| &thread.comments).chain(&self.comments);
        let comments = comments.filter(|comment| self.is_ours(comment)).map(|comment| comment.body.clone());
        self.our_reviews().into_iter().map(|review| review.body).chain(comments).collect()
    }

    /// How often `text` can be read in what we posted.
    pub fn times_visible(&self, text: &str) -> usize {
        self.our_bodies().iter().map(|body| visible(body).matches(text).count()).sum()
    }

    /// Our approval or request for changes that counts now. A later comment does not end it.
    pub fn verdict(&self) -> Option<ReviewState> {
        let last = self.our_reviews().iter().map(|review| review.state).rfind(|state| *state != ReviewState::Commented);
        last.filter(|state| *state != ReviewState::Dismissed)
    }

    fn is_ours(&self, comment: &Comment) -> bool {
        comment.author == self.viewer && !self.is_pending(comment)
    }
}
