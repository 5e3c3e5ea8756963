//! The pull request and everything said on it.

use std::cell::Cell;
use std::collections::HashSet;

use serde::Deserialize;
use serde_json::{Value, json};

use super::client::Partial;
use super::wire::{Account, Connection, Named, actor};
use super::{Error, GitHub, Result};
use crate::finding::Side;
use crate::pull::{History, Post, Pull, Review, ReviewState, Thread};

/// Of threads, of reviews and of comments, each.
const MAX_ENTRIES: usize = 5000;
/// Of all replies together.
const MAX_HISTORY_BYTES: usize = 128 << 20;
const PAGE: usize = 100;
/// GitHub gives up on a query after 10 seconds, which full pages of long threads can take.
const SMALL_PAGE: usize = 20;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct WirePost {
    id: String,
    full_database_id: Option<String>,
    url: String,
    state: Option<String>,
    body: String,
    created_at: String,
    author: Option<Account>,
    editor: Option<Account>,
    last_edited_at: Option<String>,
}

impl From<WirePost> for Post {
    fn from(wire: WirePost) -> Self {
        let author = actor(wire.author);
        // An editor whose account is gone is null.
        let edited = wire.editor.is_some() || wire.last_edited_at.is_some();
        Post {
            tampered: edited && !actor(wire.editor).is(&author),
            id: wire.full_database_id.and_then(|id| id.parse().ok()).unwrap_or_default(),
            node: wire.id,
            url: wire.url,
            author,
            body: wire.body,
            created: wire.created_at,
        }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct WireThread {
    id: String,
    path: String,
    line: Option<u32>,
    diff_side: Side,
    is_resolved: bool,
    viewer_can_resolve: bool,
    resolved_by: Option<Account>,
    comments: Connection<WirePost>,
}

impl WireThread {
    /// `None` for a thread of a review that is not submitted.
    fn published(mut self) -> Option<Thread> {
        let all: Vec<_> = self.comments.take().collect();
        let more_replies = self.comments.total_count.saturating_sub(all.len());
        let mut posts = all.into_iter().filter(|post| post.state.as_deref() != Some("PENDING")).map(Post::from);
        Some(Thread {
            first: posts.next()?,
            replies: posts.collect(),
            more_replies,
            node: self.id,
            path: self.path,
            side: self.diff_side,
            line: self.line,
            resolved_by: self.is_resolved.then(|| actor(self.resolved_by)),
            can_resolve: self.viewer_can_resolve,
        })
    }
}

fn review(mut wire: WirePost) -> Review {
    let state = serde_json::from_value(json!(wire.state.take())).unwrap_or(ReviewState::Commented);
    Review { post: wire.into(), state }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct WirePull {
    number: u64,
    title: String,
    body: String,
    state: String,
    is_draft: bool,
    is_cross_repository: bool,
    head_ref_oid: String,
    base_ref_oid: String,
    base_ref_name: String,
    changed_files: usize,
    additions: usize,
    deletions: usize,
    author: Option<Account>,
    labels: Option<Connection<Named>>,
    first_threads: Option<Connection<WireThread>>,
    last_threads: Option<Connection<WireThread>>,
    first_reviews: Option<Connection<WirePost>>,
    last_reviews: Option<Connection<WirePost>>,
    first_comments: Option<Connection<WirePost>>,
    last_comments: Option<Connection<WirePost>>,
}

impl WirePull {
    fn pull(self, default_branch: Option<Named>) -> Pull {
        Pull {
            number: self.number,
            title: self.title,
            body: self.body,
            author: actor(self.author),
            open: self.state == "OPEN",
            draft: self.is_draft,
            fork: self.is_cross_repository,
            labels: self.labels.into_iter().flat_map(|mut labels| labels.take()).map(|label| label.name).collect(),
            head: self.head_ref_oid,
            into_default_branch: default_branch.is_some_and(|branch| branch.name == self.base_ref_name),
            base: self.base_ref_name,
            base_sha: self.base_ref_oid,
            changed_files: self.changed_files,
            changed_lines: self.additions.saturating_add(self.deletions),
        }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct WireRepository {
    default_branch_ref: Option<Named>,
    pull_request: WirePull,
}

#[derive(Deserialize)]
struct Reply {
    viewer: Account,
    repository: WireRepository,
}

/// A list that is read from both ends until they meet.
struct Pincer<T> {
    name: &'static str,
    id: fn(&T) -> &str,
    front: Vec<T>,
    /// Newest first.
    back: Vec<T>,
    seen: HashSet<String>,
    cursors: (Option<String>, Option<String>),
    done: bool,
}

impl<T> Pincer<T> {
    fn new(name: &'static str, id: fn(&T) -> &str, done: bool) -> Self {
        Self { name, id, front: Vec::new(), back: Vec::new(), seen: HashSet::new(), cursors: (None, None), done }
    }

    fn ask(&self, variables: &mut Value) {
        variables[self.name] = json!(!self.done);
        variables[format!("{}After", self.name)] = json!(self.cursors.0);
        variables[format!("{}Before", self.name)] = json!(self.cursors.1);
    }

    fn add(&mut self, first: Option<Connection<T>>, last: Option<Connection<T>>) -> Result<()> {
        if self.done {
            return Ok(());
        }
        let (mut first, mut last) = first.zip(last).ok_or_else(|| Error::Unusable(format!("no {}", self.name)))?;
        self.done = !first.page_info.has_next_page;
        let items = first.take().map(|item| (item, true)).chain(last.take().rev().map(|item| (item, false)));
        for (item, from_front) in items {
            match (self.seen.insert((self.id)(&item).to_owned()), from_front) {
                (false, _) => self.done = true,
                (true, true) => self.front.push(item),
                (true, false) => self.back.push(item),
            }
        }
        self.cursors = (first.page_info.end_cursor, last.page_info.start_cursor);
        Ok(())
    }

    fn all(self) -> impl Iterator<Item = T> {
        self.front.into_iter().chain(self.back.into_iter().rev())
    }
}

impl GitHub {
    /// The pull request, as of the last page read, and its whole history.
    pub async fn pull_with_history(&self, number: u64) -> Result<(Pull, History)> {
        self.read_pull(number, true).await
    }

    pub async fn pull(&self, number: u64) -> Result<Pull> {
        Ok(self.read_pull(number, false).await?.0)
    }

    async fn read_pull(&self, number: u64, with_history: bool) -> Result<(Pull, History)> {
        let mut threads = Pincer::new("threads", |thread: &WireThread| &thread.id, !with_history);
        let [mut reviews, mut comments] =
            ["reviews", "comments"].map(|name| Pincer::new(name, |post: &WirePost| &post.id, !with_history));
        let (size, mut entries, mut bytes) = (Cell::new(PAGE), 0, 0);
        while entries < MAX_ENTRIES && bytes < MAX_HISTORY_BYTES {
            let mut variables = json!({"number": number});
            threads.ask(&mut variables);
            reviews.ask(&mut variables);
            comments.ask(&mut variables);
            let (reply, length) = self.retrying(|| self.history_page(variables.clone(), &size)).await?;
            (entries, bytes) = (entries + 2 * size.get(), bytes + length);
            let mut wire = reply.repository.pull_request;
            threads.add(wire.first_threads.take(), wire.last_threads.take())?;
            reviews.add(wire.first_reviews.take(), wire.last_reviews.take())?;
            comments.add(wire.first_comments.take(), wire.last_comments.take())?;
            if threads.done && reviews.done && comments.done {
                let history = History {
                    viewer: actor(Some(reply.viewer)),
                    reviews: reviews.all().map(review).collect(),
                    threads: threads.all().filter_map(WireThread::published).collect(),
                    comments: comments.all().map(Post::from).collect(),
                };
                return Ok((wire.pull(reply.repository.default_branch_ref), history));
            }
        }
        Err(Error::TooLarge("a history of over 128 MiB, or of over 5,000 threads, reviews or comments,"))
    }

    /// One attempt, and the size of its reply. After a failure that smaller pages may avoid, `size` shrinks.
    async fn history_page(&self, mut variables: Value, size: &Cell<usize>) -> Result<(Reply, usize)> {
        variables["size"] = json!(size.get());
        let sent = self.graphql(include_str!("queries/history.graphql"), variables, "pull-requests: read").await;
        let read = sent.and_then(|Partial { data, errors, bytes }| match errors.into_iter().next() {
            None => Ok((data, bytes)),
            Some((path, Error::Forbidden(_))) if path.contains(&json!("defaultBranchRef")) => {
                Err(Error::Forbidden("contents: read"))
            }
            Some((_, error)) => Err(error),
        });
        read.map_err(|error| match error {
            Error::Down(_) | Error::Unusable(_) | Error::TooLarge(_) if size.get() > SMALL_PAGE => {
                size.set(SMALL_PAGE);
                if error.is_transient() { error } else { Error::Unusable("it is too large".into()) }
            }
            _ => error,
        })
    }
}
