//! Every write. The caller sends them one after another.

use std::collections::HashMap;

use reqwest::Method;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use super::client::{Partial, decode};
use super::wire::batch;
use super::{Error, GitHub, Refusal, Result};
use crate::pull::{History, Post};
use crate::review::plan::{Comment, NewReview};
use crate::review::verdict::Event;

const WRITE: &str = "pull-requests: write";
const BATCH: usize = 25;

/// Something that we have just posted.
#[derive(Clone, Debug, Deserialize)]
pub struct Published {
    #[serde(rename = "node_id")]
    pub node: String,
    #[serde(rename = "html_url")]
    pub url: String,
}

/// A write that may be repeated, and that travels in a batch. Each names its node.
#[derive(Clone, Copy, Debug)]
pub enum Mutation<'a> {
    Resolve { thread: &'a str },
    EditComment { comment: &'a str, body: &'a str },
    EditReview { review: &'a str, body: &'a str },
}

impl Mutation<'_> {
    fn wire(&self) -> (&'static str, Value) {
        match self {
            Self::Resolve { thread } => ("resolve", json!({"threadId": thread})),
            Self::EditComment { comment, body } => {
                ("comment", json!({"pullRequestReviewCommentId": comment, "body": body}))
            }
            Self::EditReview { review, body } => ("review", json!({"pullRequestReviewId": review, "body": body})),
        }
    }
}

fn draft(comment: &Comment) -> Value {
    let Comment { path, side, span, body } = comment;
    let mut wire = json!({"path": path, "side": side, "line": span.1, "body": body});
    if span.0 < span.1 {
        wire["start_line"] = json!(span.0);
        wire["start_side"] = json!(side);
    }
    wire
}

fn unconfirmed() -> Error {
    Error::Unusable("a write is not confirmed".into())
}

/// Deleting what is gone, or dismissing what is dismissed, has the wanted effect.
fn settled(result: Result<()>) -> Result<()> {
    match result {
        Err(Error::NotFound | Error::Refused(Refusal::AlreadyDismissed, _)) => Ok(()),
        other => other,
    }
}

impl GitHub {
    async fn repeatable(&self, method: Method, path: &str, body: Option<Value>) -> Result<()> {
        let request = || body.iter().fold(self.rest(method.clone(), path), |request, body| request.json(body));
        self.retrying(|| self.send(request(), WRITE)).await.map(drop)
    }

    /// Creates something once. A failed request may have taken effect, so before each further attempt, and
    /// after the last, it looks among `posts` for one of ours with this body's markers.
    async fn create(
        &self,
        number: u64,
        path: &str,
        wire: Value,
        posts: fn(&History) -> Vec<&Post>,
    ) -> Result<Published> {
        let markers = |body: &str| body.lines().filter(|line| line.starts_with("<!--")).collect::<String>();
        let ours = markers(wire["body"].as_str().unwrap_or_default());
        let mut attempts = self.attempts().wary();
        loop {
            let sent = self.send(self.rest(Method::POST, path).json(&wire), WRITE).await;
            let error = match sent.and_then(|(_, body)| decode(&body)) {
                Err(error) if error.is_transient() => error,
                done => return done,
            };
            let next = attempts.after(error.clone()).await;
            if next.is_ok() || !matches!(error, Error::Throttled(_)) {
                let (_, history) = self.pull_with_history(number).await?;
                let is_it = |post: &&Post| post.author.is(&history.viewer) && markers(&post.body) == ours;
                if let Some(post) = posts(&history).into_iter().find(is_it) {
                    return Ok(Published { node: post.node.clone(), url: post.url.clone() });
                }
            }
            next?;
        }
    }

    pub async fn post_review(&self, number: u64, review: &NewReview) -> Result<Published> {
        let event = match review.event {
            Event::Comment => "COMMENT",
            Event::Approve(_) => "APPROVE",
            Event::RequestChanges(_) => "REQUEST_CHANGES",
        };
        let comments: Vec<_> = review.comments.iter().map(draft).collect();
        let wire = json!({"commit_id": review.commit, "event": event, "body": review.body, "comments": comments});
        self.create(number, &format!("pulls/{number}/reviews"), wire, |history| {
            let submitted = history.reviews.iter().filter(|review| review.state != crate::pull::ReviewState::Pending);
            submitted.map(|review| &review.post).collect()
        })
        .await
    }

    pub async fn post_comment(&self, number: u64, body: &str) -> Result<Published> {
        let path = format!("issues/{number}/comments");
        self.create(number, &path, json!({"body": body}), |history| history.comments.iter().collect()).await
    }

    pub async fn edit_comment(&self, id: u64, body: &str) -> Result<()> {
        self.repeatable(Method::PATCH, &format!("issues/comments/{id}"), Some(json!({"body": body}))).await
    }

    pub async fn delete_comment(&self, id: u64) -> Result<()> {
        settled(self.repeatable(Method::DELETE, &format!("issues/comments/{id}"), None).await)
    }

    pub async fn delete_pending_review(&self, number: u64, id: u64) -> Result<()> {
        settled(self.repeatable(Method::DELETE, &format!("pulls/{number}/reviews/{id}"), None).await)
    }

    pub async fn dismiss(&self, number: u64, id: u64, message: &str) -> Result<()> {
        let path = format!("pulls/{number}/reviews/{id}/dismissals");
        // A verdict must never be believed gone while it stands, so a bare success is not enough.
        let confirmed = self.retrying(|| async {
            let request = self.rest(Method::PUT, &path).json(&json!({"message": message}));
            let review: Value = decode(&self.send(request, WRITE).await?.1)?;
            (review["state"] == "DISMISSED").then_some(()).ok_or_else(unconfirmed)
        });
        match confirmed.await {
            Err(Error::NotFound) => Err(Error::Forbidden(WRITE)),
            other => settled(other),
        }
    }

    pub async fn react(&self, comment: u64, content: &str) -> Result<()> {
        self.repeatable(
            Method::POST,
            &format!("issues/comments/{comment}/reactions"),
            Some(json!({"content": content})),
        )
        .await
    }

    /// Sends the mutations in order, and gives the outcome of each that was sent. It stops after a batch with
    /// a failure, so fewer outcomes than mutations may come back.
    pub async fn mutate(&self, mutations: &[Mutation<'_>]) -> Vec<Result<()>> {
        let mut outcomes = Vec::new();
        for chunk in mutations.chunks(BATCH) {
            let sent = self.retrying(|| self.mutate_once(chunk)).await;
            outcomes.extend(sent.unwrap_or_else(|error| vec![Err(error); chunk.len()]));
            if outcomes.iter().any(Result::is_err) {
                break;
            }
        }
        outcomes
    }

    async fn mutate_once(&self, mutations: &[Mutation<'_>]) -> Result<Vec<Result<()>>> {
        let (kinds, inputs): (Vec<_>, Vec<_>) = mutations.iter().map(Mutation::wire).unzip();
        let document = batch(include_str!("queries/mutations.graphql"), &["resolve", "comment", "review"], &kinds);
        let names: Vec<_> = kinds.iter().enumerate().map(|(index, kind)| format!("{kind}{index}")).collect();
        let reply: Partial<HashMap<String, Option<IgnoredAny>>> =
            self.graphql(&document, names.iter().cloned().zip(inputs).collect(), WRITE).await?;
        let outcome = |name: &String| match reply.errors.iter().find(|(path, _)| path.first() == Some(&json!(name))) {
            Some((_, error)) => Err(error.clone()),
            None if reply.data.get(name).is_some_and(Option::is_some) => Ok(()),
            None => Err(unconfirmed()),
        };
        let outcomes: Vec<_> = names.iter().map(outcome).collect();
        match outcomes.iter().find_map(|outcome| outcome.clone().err().filter(Error::is_transient)) {
            Some(error) => Err(error),
            None => Ok(outcomes),
        }
    }
}
