//! The events that start a job, and their payloads.

use serde_json::{Value, json};

use super::world::{NUMBER, REPOSITORY, REPOSITORY_ID, World, rest_user};

/// What starts a job.
#[derive(Clone, Debug)]
pub enum Event {
    /// `pull_request` with this action, such as `opened` or `synchronize`.
    PullRequest(&'static str),
    /// `pull_request_target` with this action.
    PullRequestTarget(&'static str),
    /// `issue_comment` for the comment with this id, from [`World::comment`].
    IssueComment(u64),
    WorkflowDispatch,
    MergeGroup,
}

/// An event as the runner hands it to a job.
pub(super) struct Trigger {
    pub name: &'static str,
    pub payload: Value,
    pub actor: String,
    pub git_ref: String,
    pub sha: String,
}

impl Event {
    pub(super) fn trigger(&self, world: &mut World) -> Trigger {
        let mut actor = world.pr.author.clone();
        let mut git_ref = format!("refs/heads/{}", world.default_branch);
        let mut sha = world.repo.branches.get(&world.default_branch).unwrap_or(&world.pr.base).clone();
        let (name, mut payload) = match self {
            Self::PullRequest(action) => {
                (git_ref, sha) = (format!("refs/pull/{NUMBER}/merge"), world.merge_commit());
                ("pull_request", pull_request(world, action))
            }
            Self::PullRequestTarget(action) => ("pull_request_target", pull_request(world, action)),
            Self::IssueComment(id) => {
                let comment = world.comments.iter().find(|it| it.id == *id).expect("a comment has this id");
                actor = comment.author.clone();
                let outsider = world.roles.get(&actor).is_some_and(|role| role == "read" || role == "none");
                let association = if outsider { "NONE" } else { "MEMBER" };
                let payload = json!({
                    "action": "created",
                    "issue": { "number": NUMBER, "pull_request": {}, "user": rest_user(&world.pr.author) },
                    "comment": { "id": id, "body": comment.body, "user": rest_user(&actor), "author_association": association },
                });
                ("issue_comment", payload)
            }
            Self::WorkflowDispatch => ("workflow_dispatch", json!({ "ref": git_ref, "inputs": null })),
            Self::MergeGroup => {
                let (branch, base) = (world.pr.base_ref.clone(), world.base_tip());
                (git_ref, sha) =
                    (format!("refs/heads/gh-readonly-queue/{branch}/pr-{NUMBER}-{base}"), world.merge_commit());
                let group = json!({ "head_sha": sha, "head_ref": git_ref, "base_sha": base, "base_ref": format!("refs/heads/{branch}") });
                ("merge_group", json!({ "action": "checks_requested", "merge_group": group }))
            }
        };
        payload["repository"] = repository(world, false);
        payload["sender"] = rest_user(&actor);
        Trigger { name, payload, actor, git_ref, sha }
    }
}

fn repository(world: &World, fork: bool) -> Value {
    let (id, name) = if fork { (REPOSITORY_ID + 1, "outsider/widgets") } else { (REPOSITORY_ID, REPOSITORY) };
    json!({ "id": id, "full_name": name, "fork": fork, "default_branch": world.default_branch })
}

fn pull_request(world: &mut World, action: &str) -> Value {
    let (diff, pr) = (world.diff(), &world.pr);
    let mut payload = json!({
        "action": action,
        "number": NUMBER,
        "pull_request": {
            "number": NUMBER,
            "title": pr.title,
            "body": Some(&pr.body).filter(|body| !body.is_empty()),
            "state": if pr.closed || pr.merged { "closed" } else { "open" },
            "draft": pr.draft,
            "updated_at": pr.updated_at.to_string(),
            "changed_files": diff.len(),
            "labels": pr.labels.iter().map(|name| json!({ "name": name })).collect::<Value>(),
            "user": rest_user(&pr.author),
            "head": { "sha": pr.head, "ref": "topic", "repo": repository(world, pr.fork) },
            "base": { "sha": pr.base, "ref": pr.base_ref, "repo": repository(world, false) },
        },
    });
    if action == "synchronize" {
        payload["before"] = json!(pr.before.as_ref().unwrap_or(&pr.base));
        payload["after"] = json!(pr.head);
    }
    payload
}
