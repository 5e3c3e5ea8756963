//! The world as GraphQL objects. Cheap fields are filled in at once, and `resolve` computes the others on demand.

use serde_json::{Value, json};

use super::super::ci::Check;
use super::super::repo::{Blob, Commit, Side, object_id};
use super::super::talk::{Comment, Review, ReviewState, Thread};
use super::super::world::{Access, NUMBER, REPOSITORY, World, account_id, page_url};
use super::{Failure, Resolved, need};

const MAX_BLOB_TEXT: usize = 512_000;
const MAX_COMMITS: usize = 250;
const PULL_REQUEST_ID: &str = "PR_kwDOfake";

/// A field that `parent` does not hold.
pub fn resolve(world: &mut World, kind: &str, parent: &Value, field: &str, arguments: &Value) -> Resolved {
    let rights = world.permissions;
    let text = |name: &str| arguments[name].as_str().unwrap_or_default();
    let oid = parent["oid"].as_str().unwrap_or(&world.pr.head).to_string();
    Ok(match (kind, field) {
        ("Query", "viewer") => user(&world.viewer),
        ("Query", "node") => node(world, text("id"))?,
        ("Query", "repository") => {
            let name = format!("{}/{}", text("owner"), text("name"));
            if !name.eq_ignore_ascii_case(REPOSITORY) {
                return Err(not_found(&format!("a Repository with the name '{name}'")));
            }
            json!({ "__typename": "Repository" })
        }
        ("Repository", "defaultBranchRef") => {
            need(rights.contents, Access::Read)?;
            json!({ "__typename": "Ref", "name": world.default_branch })
        }
        ("Repository", "object") => {
            need(rights.contents, Access::Read)?;
            object(world, arguments["oid"].as_str().unwrap_or(text("expression"))).unwrap_or_default()
        }
        ("Repository", "pullRequest") if arguments["number"] == NUMBER => node(world, PULL_REQUEST_ID)?,
        ("Repository", "pullRequest") => {
            return Err(not_found(&format!("a PullRequest with the number of {}", arguments["number"])));
        }
        ("Commit", "parents") => world.repo.at(&oid).parents.iter().map(|oid| commit(&world.repo.at(oid))).collect(),
        ("Commit" | "PullRequest", "statusCheckRollup") => {
            need(rights.checks.min(rights.statuses), Access::Read)?;
            rollup(world, &oid)
        }
        ("PullRequest", "commits") => {
            let commits = world.repo.range(&world.pr.base, &world.pr.head);
            let entry = |it: &Commit| json!({ "__typename": "PullRequestCommit", "commit": commit(it) });
            commits.iter().take(MAX_COMMITS).map(|it| entry(it)).collect()
        }
        ("PullRequest", "closingIssuesReferences") => {
            let issues = &world.pr.issues;
            need(rights.issues, if issues.is_empty() { Access::None } else { Access::Read })?;
            let issues = issues.iter();
            issues
                .map(|it| json!({ "__typename": "Issue", "number": it.number, "title": it.title, "body": it.body }))
                .collect()
        }
        ("PullRequest", "reviews") => reviews(world).collect(),
        ("PullRequest", "reviewThreads") => threads(world).into(),
        ("PullRequest", "comments") => world.comments.iter().map(|it| comment(world, it)).collect(),
        _ => unreachable!("{kind}.{field} is in the schema, but has no value"),
    })
}

fn not_found(what: &str) -> Failure {
    Failure::new("NOT_FOUND", format!("Could not resolve to {what}."))
}

/// The object with this global id.
pub fn node(world: &mut World, id: &str) -> Resolved {
    need(world.permissions.pull_requests, Access::Read)?;
    let number: u64 = id.rsplit('_').next().and_then(|text| text.parse().ok()).unwrap_or_default();
    let found = if id == PULL_REQUEST_ID {
        Some(pull_request(world))
    } else if id.starts_with("PRRT_") {
        world.threads.iter().find(|it| it.id == number).cloned().and_then(|it| thread(world, &it))
    } else {
        let mut comments = world.threads.iter().flat_map(|thread| &thread.comments).chain(&world.comments);
        let found = comments.find(|it| it.id == number).map(|it| comment(world, it));
        found.or_else(|| world.reviews.iter().find(|it| it.id == number).map(|it| review(world, it)))
    };
    found.filter(|it| it["id"] == id).ok_or_else(|| not_found(&format!("a node with the global id of '{id}'")))
}

/// `viewer` and `resolvedBy` are users even for bots, and keep the `[bot]`.
fn user(login: &str) -> Value {
    json!({ "__typename": "User", "login": login, "databaseId": account_id(login) })
}

/// `author` and `editor` give a bot's bare slug, and null for a deleted account.
fn actor(login: &str) -> Value {
    match login.strip_suffix("[bot]") {
        Some(slug) => json!({ "__typename": "Bot", "login": slug, "databaseId": account_id(login) }),
        None if login == "ghost" => Value::Null,
        None => user(login),
    }
}

fn object(world: &World, expression: &str) -> Option<Value> {
    let Some((name, path)) = expression.split_once(':') else {
        let found = world.repo.find(expression).map(|it| commit(&it));
        return found.or_else(|| world.repo.find_blob(expression).map(|it| blob(&it)));
    };
    let tree = &world.repo.find(name)?.tree;
    if let Some(file) = tree.get(path) {
        return Some(blob(file));
    }
    let folder = format!("{}/", path.trim_end_matches('/'));
    let exists = path.is_empty() || tree.keys().any(|file| file.starts_with(&folder));
    exists.then(|| json!({ "__typename": "Tree", "oid": object_id(expression.as_bytes()) }))
}

fn blob(blob: &Blob) -> Value {
    let text = (!blob.is_binary()).then(|| blob.text());
    json!({
        "__typename": "Blob",
        "oid": blob.oid,
        "byteSize": blob.bytes.len(),
        "isBinary": blob.is_binary(),
        "isTruncated": text.as_ref().is_some_and(|text| text.len() > MAX_BLOB_TEXT),
        "text": text.as_ref().map(|text| &text[..text.floor_char_boundary(MAX_BLOB_TEXT)]),
    })
}

fn commit(it: &Commit) -> Value {
    let headline = it.message.lines().next().unwrap_or_default();
    json!({ "__typename": "Commit", "oid": it.oid, "message": it.message, "messageHeadline": headline })
}

fn pull_request(world: &mut World) -> Value {
    let (diff, pr) = (world.diff(), &world.pr);
    let unmerged = if pr.closed { "CLOSED" } else { "OPEN" };
    json!({
        "__typename": "PullRequest",
        "id": PULL_REQUEST_ID,
        "number": NUMBER,
        "url": page_url(""),
        "title": pr.title,
        "body": pr.body,
        "state": if pr.merged { "MERGED" } else { unmerged },
        "isDraft": pr.draft,
        "isCrossRepository": pr.fork,
        "headRefOid": pr.head,
        "baseRefOid": pr.base,
        "baseRefName": pr.base_ref,
        "changedFiles": diff.len(),
        "additions": diff.iter().map(|file| file.additions).sum::<usize>(),
        "deletions": diff.iter().map(|file| file.deletions).sum::<usize>(),
        "author": actor(&pr.author),
        "labels": pr.labels.iter().map(|name| json!({ "__typename": "Label", "name": name })).collect::<Value>(),
    })
}

/// The fields that reviews and comments share. A `BigInt` travels as a string.
fn post(
    world: &World,
    [kind, prefix, anchor]: [&str; 3],
    id: u64,
    author: &str,
    editor: Option<&str>,
    body: &str,
) -> Value {
    json!({
        "__typename": kind,
        "id": format!("{prefix}_{id}"),
        "fullDatabaseId": id.to_string(),
        "url": page_url(&format!("#{anchor}{id}")),
        "body": body,
        "author": actor(author),
        "lastEditedAt": editor.map(|_| world.created_at(id)),
        "editor": editor.map(actor),
        "createdAt": world.created_at(id),
    })
}

fn review(world: &World, it: &Review) -> Value {
    let names = ["PullRequestReview", "PRR", "pullrequestreview-"];
    let mut review = post(world, names, it.id, &it.author, it.editor.as_deref(), &it.body);
    review["state"] = it.state.name().into();
    review
}

/// A pending review shows only to its author.
fn reviews(world: &World) -> impl Iterator<Item = Value> {
    world
        .reviews
        .iter()
        .filter(|it| it.state != ReviewState::Pending || it.author == world.viewer)
        .map(|it| review(world, it))
}

fn comment(world: &World, it: &Comment) -> Value {
    let names = match it.review {
        Some(_) => ["PullRequestReviewComment", "PRRC", "discussion_r"],
        None => ["IssueComment", "IC", "issuecomment-"],
    };
    let mut comment = post(world, names, it.id, &it.author, it.editor.as_deref(), &it.body);
    comment["state"] = if world.is_pending(it) { "PENDING" } else { "SUBMITTED" }.into();
    comment
}

fn threads(world: &mut World) -> Vec<Value> {
    world.threads.clone().iter().filter_map(|it| thread(world, it)).collect()
}

fn thread(world: &mut World, it: &Thread) -> Option<Value> {
    let line = world.current_line(&it.anchor);
    let shown = it.comments.iter().filter(|it| it.author == world.viewer || !world.is_pending(it));
    let comments: Vec<_> = shown.map(|it| comment(world, it)).collect();
    let may_resolve = world.permissions.contents.min(world.permissions.pull_requests) == Access::Write;
    (!comments.is_empty()).then(|| {
        json!({
            "__typename": "PullRequestReviewThread",
            "id": format!("PRRT_{}", it.id),
            "path": it.anchor.path,
            "line": line,
            "originalLine": it.anchor.line,
            "diffSide": if it.anchor.side == Side::Left { "LEFT" } else { "RIGHT" },
            "isOutdated": line.is_none(),
            "isResolved": it.resolved_by.is_some(),
            "resolvedBy": it.resolved_by.as_deref().filter(|login| *login != "ghost").map(user),
            "viewerCanResolve": may_resolve && it.resolved_by.is_none(),
            "comments": comments,
        })
    })
}

/// Null for a commit without checks and statuses.
fn rollup(world: &World, oid: &str) -> Value {
    let statuses = world.statuses.iter().filter(|it| it.commit == oid).map(|it| {
        json!({ "__typename": "StatusContext", "context": it.context, "state": it.state, "description": it.description })
    });
    let contexts: Vec<_> = world.checks.iter().filter(|it| it.commit == oid).map(check_run).chain(statuses).collect();
    if contexts.is_empty() { Value::Null } else { json!({ "__typename": "StatusCheckRollup", "contexts": contexts }) }
}

fn check_run(check: &Check) -> Value {
    let annotations = check.annotations.iter().map(|it| {
        let start = json!({ "__typename": "CheckAnnotationPosition", "line": it.line });
        json!({
            "__typename": "CheckAnnotation",
            "path": it.path,
            "message": it.message,
            "annotationLevel": it.level,
            "location": { "__typename": "CheckAnnotationSpan", "start": start },
        })
    });
    let name = if check.app_slug == "github-actions" { "GitHub Actions" } else { &check.app_slug };
    let app = json!({ "__typename": "App", "databaseId": check.app_id, "slug": check.app_slug, "name": name });
    json!({
        "__typename": "CheckRun",
        "databaseId": check.id,
        "name": check.name,
        "status": if check.conclusion.is_some() { "COMPLETED" } else { "IN_PROGRESS" },
        "conclusion": check.conclusion,
        "title": check.title,
        "summary": check.summary,
        "detailsUrl": format!("https://github.com/{REPOSITORY}/actions/runs/1/job/{}", check.id),
        "annotations": annotations.collect::<Value>(),
        "checkSuite": { "__typename": "CheckSuite", "app": app },
    })
}
