//! The GraphQL writes.

use serde_json::{Value, json};

use super::super::rest::edit_refusal;
use super::super::world::{Access, World};
use super::objects::node;
use super::{Failure, Resolved, need};

/// Runs one mutation of the schema, and returns its payload.
pub fn run(world: &mut World, name: &str, input: &Value) -> Resolved {
    let (id_key, prefix, result_key) = match name {
        "resolveReviewThread" => ("threadId", "PRRT_", "thread"),
        "updatePullRequestReview" => ("pullRequestReviewId", "PRR_", "pullRequestReview"),
        _ => ("pullRequestReviewCommentId", "PRRC_", "pullRequestReviewComment"),
    };
    need(world.permissions.pull_requests, Access::Write)?;
    let global_id = input[id_key].as_str().unwrap_or_default();
    let old = node(world, global_id)?;
    let id = global_id.strip_prefix(prefix).and_then(|id| id.parse().ok());
    let id =
        id.ok_or_else(|| Failure::new("NOT_FOUND", format!("'{global_id}' is the wrong type of node for {name}.")))?;
    let viewer = world.viewer.clone();
    if let Some(body) = input["body"].as_str() {
        if let Some(reason) = edit_refusal(old["body"].as_str().unwrap_or_default(), body) {
            return Err(Failure::new("UNPROCESSABLE", reason));
        }
        world.edit(&viewer, id, body);
    } else {
        need(world.permissions.contents, Access::Write)?;
        world.resolve(&viewer, id);
    }
    let payload = &super::schema::SCHEMA.field("Mutation", name).expect("the document is valid").kind;
    Ok(
        json!({ "__typename": payload, "clientMutationId": input["clientMutationId"], result_key: node(world, global_id)? }),
    )
}
