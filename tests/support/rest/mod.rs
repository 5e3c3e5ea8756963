//! The REST routes, with the permission that each needs.

mod logs;
mod read;
mod write;

use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::reply::{NOT_ACCESSIBLE, Reply};
use super::server::Origins;
use super::traffic::Request;
use super::world::{Access, NUMBER, REPOSITORY, REPOSITORY_ID, World};

pub(super) use logs::download_log;
pub(super) use write::edit_refusal;

/// A reply, or a refusal that ends the handler early.
type Outcome = Result<Reply, Reply>;

/// A request, and the API root that it came through.
struct Call<'a> {
    request: &'a Request,
    root: String,
    /// The path below the repository, still encoded.
    route: &'a str,
}

/// Answers a REST request whose token is good.
pub(super) fn answer(world: &mut World, request: &Request, origins: &Origins) -> Reply {
    let prefix = if request.path.starts_with("/api/v3/") { "/api/v3" } else { "" };
    let path = &request.path[prefix.len()..];
    let homes = [format!("/repos/{REPOSITORY}/"), format!("/repositories/{REPOSITORY_ID}/")];
    let Some(route) = homes.iter().find_map(|home| path.strip_prefix(home)) else {
        return Reply::not_found().unmodelled();
    };
    let call = Call { request, root: format!("{}{prefix}", origins.api), route };
    dispatch(world, &call, origins).unwrap_or_else(|refusal| refusal)
}

fn dispatch(world: &mut World, call: &Call, origins: &Origins) -> Outcome {
    let route = percent_decode_str(call.route).decode_utf8_lossy();
    let segments: Vec<_> = route.split('/').collect();
    let (method, body, rights) = (call.request.method.as_str(), &call.request.body, world.permissions);
    let held = match segments[0] {
        "pulls" => rights.pull_requests,
        "issues" => rights.pull_requests.max(rights.issues),
        "actions" => rights.actions,
        "compare" | "git" | "contents" | "branches" => rights.contents,
        _ => Access::Write,
    };
    if held < if call.request.writes { Access::Write } else { Access::Read } {
        return Err(Reply::error(403, NOT_ACCESSIBLE));
    }
    if let ["pulls" | "issues", number, ..] = segments[..]
        && number.parse().is_ok_and(|number: u64| number != NUMBER)
    {
        return Err(Reply::not_found());
    }
    let id = |text: &str| text.parse::<u64>().map_err(|_| Reply::not_found());
    match (method, &segments[..]) {
        ("GET", ["pulls", _, "files"]) => Ok(read::files(world, call)),
        ("GET", ["compare", range @ ..]) => read::compare(world, call, &range.join("/")),
        ("GET", ["git", "trees", name @ ..]) => read::tree(world, call, &name.join("/")),
        ("GET", ["contents", path @ ..]) => read::contents(world, call, &path.join("/")),
        ("GET", ["branches", name @ ..]) => read::branch(world, &name.join("/")),
        ("GET", ["issues", _, "events"]) => Ok(read::events(world, call)),
        ("GET", ["collaborators", login, "permission"]) => Ok(read::permission(world, login)),
        ("GET", ["actions", "jobs", job, "logs"]) => logs::redirect(world, id(job)?, &origins.storage),
        ("POST", ["pulls", _, "reviews"]) => write::create_review(world, body),
        ("PUT", ["pulls", _, "reviews", review]) => write::update_review(world, id(review)?, body),
        ("PUT", ["pulls", _, "reviews", review, "dismissals"]) => write::dismiss_review(world, id(review)?, body),
        ("DELETE", ["pulls", _, "reviews", review]) => write::delete_review(world, id(review)?),
        ("POST", ["issues", _, "comments"]) => write::create_comment(world, body),
        ("PATCH", ["issues", "comments", comment]) => write::update_comment(world, id(comment)?, body),
        ("DELETE", ["issues", "comments", comment]) => write::delete_comment(world, id(comment)?),
        ("POST", ["issues", "comments", comment, "reactions"]) => write::react(world, id(comment)?, body),
        _ => Err(Reply::not_found().unmodelled()),
    }
}

impl Call<'_> {
    fn parameter(&self, name: &str) -> Option<&str> {
        self.request.query.get(name).map(String::as_str)
    }

    /// The page's number and size.
    fn paging(&self, default_size: usize) -> (usize, usize) {
        let number = |name| self.parameter(name).and_then(|text| text.parse::<usize>().ok()).filter(|n| *n > 0);
        (number("page").unwrap_or(1), number("per_page").map_or(default_size, |size| size.min(100)))
    }

    /// One page of `items`, with links to the others.
    fn page<T>(&self, items: &[T], show: impl Fn(&T) -> Value) -> Reply {
        let (page, size) = self.paging(30);
        let last = items.len().div_ceil(size);
        let reply = Reply::json(200, &items.chunks(size).nth(page - 1).unwrap_or_default().iter().map(show).collect());
        let url = format!("{}/repositories/{REPOSITORY_ID}/{}?per_page={size}", self.root, self.route);
        let links = [
            ("prev", page - 1, page > 1),
            ("next", page + 1, page < last),
            ("last", last, page < last),
            ("first", 1, page > 1),
        ];
        let links: Vec<_> = links
            .iter()
            .filter(|link| link.2)
            .map(|(rel, page, _)| format!("<{url}&page={page}>; rel=\"{rel}\""))
            .collect();
        if links.is_empty() { reply } else { reply.header("link", links.join(", ")) }
    }
}
