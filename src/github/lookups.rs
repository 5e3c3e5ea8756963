//! Single facts that only some runs need.

use serde::Deserialize;
use serde_json::{Value, json};

use super::wire::{Account, Connection, InRepository, actor};
use super::{Error, GitHub, Result};
use crate::pull::Dismissal;

const MAX_EVENT_PAGES: usize = 20;

#[derive(Deserialize)]
struct Event {
    actor: Option<Account>,
    dismissed_review: Option<DismissedReview>,
}

#[derive(Deserialize)]
struct DismissedReview {
    review_id: u64,
    dismissal_commit_id: Option<String>,
    dismissal_message: Option<String>,
}

impl GitHub {
    /// GitHub calls a branch protected under any ruleset, even one about branch names. So where rulesets are its
    /// only protection, one of them must keep pushes out.
    pub async fn is_protected(&self, branch: &str) -> Result<bool> {
        #[derive(Deserialize)]
        struct Branch {
            protected: bool,
            #[serde(default)]
            protection: Value,
        }
        let found: Branch = self.get(&format!("branches/{branch}"), &[], "contents: read").await?;
        if !found.protected || found.protection["enabled"] != false {
            return Ok(found.protected);
        }
        let rules: Vec<Value> =
            self.get(&format!("rules/branches/{branch}"), &[("per_page", 100)], "contents: read").await?;
        Ok(rules.iter().any(|rule| rule["type"] == "pull_request" || rule["type"] == "update"))
    }

    pub async fn may_write(&self, login: &str) -> Result<bool> {
        #[derive(Deserialize)]
        struct Level {
            permission: String,
        }
        match self.get::<Level>(&format!("collaborators/{login}/permission"), &[], "contents: read").await {
            Ok(level) => Ok(matches!(level.permission.as_str(), "admin" | "write")),
            Err(Error::NotFound) => Ok(false),
            Err(error) => Err(error),
        }
    }

    /// None for a commit that GitHub does not know.
    pub async fn parents(&self, commit: &str) -> Result<Vec<String>> {
        #[derive(Deserialize)]
        struct Parent {
            oid: String,
        }
        #[derive(Deserialize)]
        struct Commit {
            parents: Option<Connection<Parent>>,
        }
        #[derive(Deserialize)]
        struct Found {
            object: Option<Commit>,
        }
        let reply: InRepository<Found> =
            self.query(include_str!("queries/parents.graphql"), json!({"commit": commit}), "contents: read").await?;
        let parents = reply.repository.object.and_then(|commit| commit.parents);
        Ok(parents.into_iter().flat_map(|mut parents| parents.take()).map(|parent| parent.oid).collect())
    }

    pub async fn dismissal(&self, number: u64, review: u64) -> Result<Dismissal> {
        for page in 1..=MAX_EVENT_PAGES {
            let (path, query) = (format!("issues/{number}/events"), [("per_page", 100), ("page", page)]);
            // The pull request has been read by now, so that permission is not the one missing.
            let events: Vec<Event> = match self.get(&path, &query, "issues: read").await {
                Err(Error::NotFound) => Vec::new(),
                other => other?,
            };
            let is_last = events.len() < 100;
            let mut dismissals = events.into_iter().filter_map(|event| Some((event.actor, event.dismissed_review?)));
            if let Some((by, found)) = dismissals.find(|(_, found)| found.review_id == review) {
                let base_moved = found.dismissal_message.is_some_and(|why| why.starts_with("The merge-base changed"));
                let stale = found.dismissal_commit_id.is_some_and(|id| !id.is_empty()) || base_moved;
                return Ok(if stale { Dismissal::Stale } else { Dismissal::By(actor(by)) });
            }
            if is_last {
                return Ok(Dismissal::Unknown);
            }
        }
        Err(Error::TooLarge("a timeline of 2,000 events"))
    }
}
