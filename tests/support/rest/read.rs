//! The REST reads.

use std::collections::BTreeMap;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::super::reply::Reply;
use super::super::repo::{Commit, FileDiff, object_id};
use super::super::world::{REPOSITORY, World, rest_user};
use super::{Call, Outcome};

const MAX_PULL_FILES: usize = 3000;
const MAX_COMPARE_FILES: usize = 300;
const MAX_COMPARE_COMMITS: usize = 250;
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');

pub fn files(world: &mut World, call: &Call) -> Reply {
    let diff = world.diff();
    let from = world.repo.merge_base(&world.pr.base, &world.pr.head).expect("the branches share history");
    call.page(&diff[..diff.len().min(MAX_PULL_FILES)], |file| file_json(world, call, file, &from.oid, &world.pr.head))
}

fn file_json(world: &World, call: &Call, file: &FileDiff, base: &str, head: &str) -> Value {
    let commit = if file.new.is_some() { head } else { base };
    let path = utf8_percent_encode(&file.path, RESERVED);
    let mut entry = json!({
        "sha": file.new.as_ref().or(file.old.as_ref()).map(|blob| &blob.oid),
        "filename": file.path,
        "status": file.status(),
        "additions": file.additions,
        "deletions": file.deletions,
        "changes": file.additions + file.deletions,
        "contents_url": format!("{}/repos/{REPOSITORY}/contents/{path}?ref={commit}", call.root),
    });
    if (1..=world.patch_limit).contains(&file.patch.len()) {
        entry["patch"] = json!(file.patch);
    }
    if let Some(previous) = &file.previous_path {
        entry["previous_filename"] = json!(previous);
    }
    entry
}

fn commit_json(commit: &Commit) -> Value {
    let parents: Value = commit.parents.iter().map(|sha| json!({ "sha": sha })).collect();
    json!({ "sha": commit.oid, "commit": { "message": commit.message }, "parents": parents })
}

pub fn compare(world: &mut World, call: &Call, range: &str) -> Outcome {
    let find = |name| world.repo.find(name).ok_or_else(Reply::not_found);
    let (base, head) = range.split_once("...").ok_or_else(Reply::not_found)?;
    let (base, head) = (find(base)?, find(head)?);
    let unrelated = || Reply::error(404, &format!("No common ancestor between {} and {}.", base.oid, head.oid));
    let from = world.repo.merge_base(&base.oid, &head.oid).ok_or_else(unrelated)?;
    let (ahead, behind) = (world.repo.range(&base.oid, &head.oid), world.repo.range(&head.oid, &base.oid).len());
    let status = match (ahead.len(), behind) {
        (0, 0) => "identical",
        (_, 0) => "ahead",
        (0, _) => "behind",
        _ => "diverged",
    };
    let (page, size) = call.paging(MAX_COMPARE_COMMITS);
    let commits = ahead.chunks(size).nth(page - 1).unwrap_or_default();
    let mut body = json!({
        "status": status,
        "ahead_by": ahead.len(),
        "behind_by": behind,
        "total_commits": ahead.len(),
        "base_commit": commit_json(&base),
        "merge_base_commit": commit_json(&from),
        "commits": commits.iter().map(|commit| commit_json(commit)).collect::<Value>(),
    });
    if page == 1 {
        let diff = world.repo.diff(&base.oid, &head.oid);
        let files = diff.iter().take(MAX_COMPARE_FILES);
        body["files"] = files.map(|file| file_json(world, call, file, &from.oid, &head.oid)).collect();
    }
    Ok(Reply::json(200, &body))
}

pub fn tree(world: &World, call: &Call, name: &str) -> Outcome {
    let commit = world.repo.find(name).ok_or_else(Reply::not_found)?;
    let tree_id = |path: &str| object_id(format!("{}:{path}", commit.oid).as_bytes());
    let mut entries = BTreeMap::new();
    for (path, blob) in &commit.tree {
        entries.extend(path.match_indices('/').map(|(end, _)| (&path[..end], None)));
        entries.insert(&**path, Some(blob));
    }
    entries.retain(|path, _| call.parameter("recursive").is_some() || !path.contains('/'));
    let listed = entries.iter().take(world.tree_limit).map(|(path, blob)| match blob {
        Some(blob) => {
            json!({ "path": path, "mode": "100644", "type": "blob", "sha": blob.oid, "size": blob.bytes.len() })
        }
        None => json!({ "path": path, "mode": "040000", "type": "tree", "sha": tree_id(path) }),
    });
    let mut body = json!({ "sha": tree_id(""), "truncated": entries.len() > world.tree_limit });
    body["tree"] = listed.collect();
    Ok(Reply::json(200, &body))
}

pub fn contents(world: &World, call: &Call, path: &str) -> Outcome {
    if !call.request.header("accept").contains(".raw") {
        return Err(Reply::not_found().unmodelled());
    }
    let name = call.parameter("ref").unwrap_or(&world.default_branch);
    let commit =
        world.repo.find(name).ok_or_else(|| Reply::error(404, &format!("No commit found for the ref {name}")))?;
    let blob = commit.tree.get(path).ok_or_else(Reply::not_found)?;
    Ok(Reply::bytes(200, "application/vnd.github.raw", blob.bytes.clone()))
}

pub fn branch(world: &World, name: &str) -> Outcome {
    let tip = world.repo.branches.get(name).ok_or_else(|| Reply::error(404, "Branch not found"))?;
    let protected = world.protected_branches.contains(name);
    Ok(Reply::json(200, &json!({ "name": name, "commit": commit_json(&world.repo.at(tip)), "protected": protected })))
}

/// Labels give events too, so that a reader meets kinds that it has to pass over.
pub fn events(world: &World, call: &Call) -> Reply {
    let labels = world.pr.labels.iter().zip(1..).map(|(name, id)| {
        json!({ "id": id, "event": "labeled", "actor": rest_user(&world.pr.author), "label": { "name": name } })
    });
    let dismissals = world.dismissals.iter().map(|it| {
        let mut review =
            json!({ "state": it.was.name().to_lowercase(), "review_id": it.review, "dismissal_message": it.message });
        if let Some(commit) = &it.commit {
            review["dismissal_commit_id"] = json!(commit);
        }
        json!({
            "id": it.id,
            "event": "review_dismissed",
            "actor": rest_user(&it.actor),
            "created_at": world.created_at(it.id),
            "dismissed_review": review,
        })
    });
    call.page(&labels.chain(dismissals).collect::<Vec<_>>(), Value::clone)
}

pub fn permission(world: &World, login: &str) -> Reply {
    let role = world.roles.get(login).map_or("write", String::as_str);
    let permission = match role {
        "maintain" => "write",
        "triage" => "read",
        other => other,
    };
    Reply::json(200, &json!({ "permission": permission, "role_name": role, "user": rest_user(login) }))
}
