//! The REST writes. Each checks everything first, so a refusal changes nothing.

use serde::Deserialize;
use serde_json::{Value, json};

use super::super::reply::Reply;
use super::super::repo::{FileDiff, Side};
use super::super::talk::{Anchor, Comment, Review, ReviewState};
use super::super::world::{ACTIONS_BOT, World, page_url, rest_user};
use super::Outcome;

const MAX_BODY_CHARACTERS: usize = 65_536;
const REACTIONS: [&str; 8] = ["+1", "-1", "laugh", "confused", "heart", "hooray", "rocket", "eyes"];

#[derive(Deserialize)]
struct NewReview {
    #[serde(default)]
    body: String,
    #[serde(default)]
    comments: Vec<NewComment>,
    commit_id: Option<String>,
    event: Option<String>,
}

#[derive(Deserialize)]
struct NewComment {
    path: String,
    body: String,
    line: Option<usize>,
    side: Option<String>,
    start_line: Option<usize>,
    start_side: Option<String>,
    #[serde(flatten)]
    others: serde_json::Map<String, Value>,
}

/// GitHub's complaint about a body past its limit.
fn too_long(body: &str) -> Option<&'static str> {
    (body.chars().count() > MAX_BODY_CHARACTERS).then_some("Body is too long (maximum is 65536 characters)")
}

/// Why the text `old` of a review or comment cannot become `new`.
pub fn edit_refusal(old: &str, new: &str) -> Option<&'static str> {
    if old.is_empty() { Some("Could not edit a review with a missing body.") } else { bad_comment(new) }
}

fn bad_comment(body: &str) -> Option<&'static str> {
    if body.trim().is_empty() { Some("Body can't be blank") } else { too_long(body) }
}

fn refuse(reason: Option<&str>) -> Result<(), Reply> {
    reason.map_or(Ok(()), |reason| Err(Reply::invalid(reason)))
}

fn refuse_if(wrong: bool, reason: &str) -> Result<(), Reply> {
    refuse(wrong.then_some(reason))
}

fn required<'a>(body: &'a Value, key: &str) -> Result<&'a str, Reply> {
    body[key].as_str().ok_or_else(|| Reply::error(422, &format!("Invalid request.\n\n\"{key}\" wasn't supplied.")))
}

pub fn create_review(world: &mut World, body: &Value) -> Outcome {
    let new =
        NewReview::deserialize(body).map_err(|error| Reply::error(422, &format!("Invalid request.\n\n{error}")))?;
    let state = match new.event.as_deref() {
        None => ReviewState::Pending,
        Some("COMMENT") => ReviewState::Commented,
        Some("APPROVE") => ReviewState::Approved,
        Some("REQUEST_CHANGES") => ReviewState::ChangesRequested,
        Some(_) => {
            return Err(Reply::invalid("Variable $event of type PullRequestReviewEvent was provided invalid value"));
        }
    };
    check_review(world, &new, state)?;
    let commit = new.commit_id.unwrap_or_else(|| world.pr.head.clone());
    let ours = world.repo.range(&world.pr.base, &world.pr.head).iter().any(|it| it.oid == commit);
    refuse_if(!ours, "The commitOID is not part of the pull request")?;
    let diff = world.repo.diff(&world.pr.base, &commit);
    let anchors = new.comments.iter().map(|it| anchor(&diff, it, world.patch_limit)).collect::<Result<Vec<_>, _>>()?;

    let viewer = world.viewer.clone();
    let id = world.review(&viewer, state, &new.body);
    world.reviews.last_mut().expect("the review was just added").commit = commit;
    for (anchor, comment) in anchors.into_iter().zip(&new.comments) {
        world.start_thread(&viewer, id, anchor, &comment.body);
    }
    show_review(world, id)
}

fn check_review(world: &World, new: &NewReview, state: ReviewState) -> Result<(), Reply> {
    let (approves, blocks) = (state == ReviewState::Approved, state == ReviewState::ChangesRequested);
    let own = world.pr.author == world.viewer;
    let pending = world.reviews.iter().any(|it| it.author == world.viewer && it.state == ReviewState::Pending);
    let barred = world.viewer == ACTIONS_BOT && !world.actions_may_approve;
    let silent = new.body.trim().is_empty() && new.comments.is_empty();
    refuse_if(world.pr.locked, "lock prevents review")?;
    refuse_if(pending, "User can only have one pending review per pull request")?;
    refuse_if(approves && barred, "GitHub Actions is not permitted to approve pull requests.")?;
    refuse_if(approves && own, "Review Can not approve your own pull request")?;
    refuse_if(blocks && own, "Review Can not request changes on your own pull request")?;
    refuse_if(silent && (blocks || state == ReviewState::Commented), "Review Body can't be blank")?;
    refuse(too_long(&new.body))
}

fn anchor(diff: &[FileDiff], comment: &NewComment, patch_limit: usize) -> Result<Anchor, Reply> {
    if comment.others.contains_key("position") {
        return Err(Reply::not_found().unmodelled());
    }
    if let Some(key) = comment.others.keys().next() {
        return Err(Reply::invalid(format!("{key} (Field is not defined on DraftPullRequestReviewComment)")));
    }
    refuse(bad_comment(&comment.body))?;
    let file =
        diff.iter().find(|it| it.path == comment.path).ok_or_else(|| Reply::invalid("Path could not be resolved"))?;
    refuse_if(file.patch.len() > patch_limit, "Pull request review thread path diff too large")?;
    let side_of = |name: &Option<String>| match name.as_deref() {
        Some("LEFT") => Ok(Side::Left),
        Some("RIGHT") | None => Ok(Side::Right),
        Some(other) => Err(Reply::invalid(format!("Expected \"{other}\" to be one of: LEFT, RIGHT"))),
    };
    let (side, line) = (side_of(&comment.side)?, comment.line.unwrap_or(0));
    let hunk = file.hunk_of(side, line).ok_or_else(|| Reply::invalid("Line could not be resolved"))?;
    if let Some(start) = comment.start_line {
        let start_side = side_of(&comment.start_side)?;
        refuse_if(
            start_side == side && start >= line,
            "Pull request review thread start line must precede the end line.",
        )?;
        let apart = file.hunk_of(start_side, start) != Some(hunk);
        refuse_if(apart, "Pull request review thread start line must be part of the same hunk as the line.")?;
    }
    let blob = file.blob(side).expect("a side with lines has a file").clone();
    Ok(Anchor { path: file.path.clone(), side, line, start_line: comment.start_line, blob })
}

fn find_review(world: &World, id: u64) -> Result<&Review, Reply> {
    world.reviews.iter().find(|review| review.id == id).ok_or_else(Reply::not_found)
}

fn show_review(world: &World, id: u64) -> Outcome {
    let review = find_review(world, id)?;
    let body = json!({
        "id": id,
        "node_id": format!("PRR_{id}"),
        "user": rest_user(&review.author),
        "body": review.body,
        "state": review.state.name(),
        "commit_id": review.commit,
        "html_url": page_url(&format!("#pullrequestreview-{id}")),
    });
    Ok(Reply::json(200, &body))
}

pub fn update_review(world: &mut World, id: u64, body: &Value) -> Outcome {
    let text = required(body, "body")?;
    refuse(edit_refusal(&find_review(world, id)?.body, text))?;
    world.edit(&world.viewer.clone(), id, text);
    show_review(world, id)
}

pub fn dismiss_review(world: &mut World, id: u64, body: &Value) -> Outcome {
    let (state, message) = (find_review(world, id)?.state, required(body, "message")?);
    if !world.may_dismiss {
        return Err(Reply::error(403, "You are not allowed to dismiss reviews on this branch"));
    }
    let stands = matches!(state, ReviewState::Approved | ReviewState::ChangesRequested);
    refuse_if(!stands, &format!("Can not dismiss a {} pull request review", state.name().to_lowercase()))?;
    refuse_if(message.trim().is_empty(), "A message is required to dismiss a pull request review")?;
    world.dismiss(&world.viewer.clone(), id, message);
    show_review(world, id)
}

pub fn delete_review(world: &mut World, id: u64) -> Outcome {
    let review = find_review(world, id)?;
    refuse_if(review.state != ReviewState::Pending, "Can not delete a non-pending pull request review")?;
    if review.author != world.viewer {
        return Err(Reply::not_found());
    }
    let reply = show_review(world, id);
    world.reviews.retain(|review| review.id != id);
    world.delete_comments(|comment| comment.review == Some(id));
    reply
}

fn find_comment(world: &mut World, id: u64) -> Result<&mut Comment, Reply> {
    world.comments.iter_mut().find(|comment| comment.id == id).ok_or_else(Reply::not_found)
}

fn comment_text(body: &Value) -> Result<&str, Reply> {
    let text = required(body, "body")?;
    let error =
        |message| json!({ "resource": "IssueComment", "code": "unprocessable", "field": "data", "message": message });
    bad_comment(text).map_or(Ok(text), |message| Err(Reply::invalid(error(message))))
}

fn show_comment(world: &mut World, id: u64, status: u16) -> Outcome {
    let comment = find_comment(world, id)?;
    let body = json!({
        "id": id,
        "node_id": format!("IC_{id}"),
        "user": rest_user(&comment.author),
        "body": comment.body,
        "html_url": page_url(&format!("#issuecomment-{id}")),
    });
    Ok(Reply::json(status, &body))
}

pub fn create_comment(world: &mut World, body: &Value) -> Outcome {
    if world.pr.locked {
        return Err(Reply::error(403, "Unable to create comment because issue is locked."));
    }
    let id = world.comment(&world.viewer.clone(), comment_text(body)?);
    show_comment(world, id, 201)
}

pub fn update_comment(world: &mut World, id: u64, body: &Value) -> Outcome {
    find_comment(world, id)?;
    world.edit(&world.viewer.clone(), id, comment_text(body)?);
    show_comment(world, id, 200)
}

pub fn delete_comment(world: &mut World, id: u64) -> Outcome {
    find_comment(world, id)?;
    world.delete_comment(id);
    Ok(Reply::empty(204))
}

pub fn react(world: &mut World, id: u64, body: &Value) -> Outcome {
    let (reactions, content) = (&mut find_comment(world, id)?.reactions, required(body, "content")?);
    refuse_if(!REACTIONS.contains(&content), "Content is not included in the list")?;
    let known = reactions.iter().any(|reaction| reaction == content);
    if !known {
        reactions.push(content.into());
    }
    let body = json!({ "id": world.next_id(), "content": content, "user": rest_user(&world.viewer) });
    Ok(Reply::json(if known { 200 } else { 201 }, &body))
}
