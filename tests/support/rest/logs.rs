//! Job logs: the API's redirect, and the storage host behind it.

use super::super::reply::Reply;
use super::super::traffic::Request;
use super::super::world::World;
use super::Outcome;

pub(super) fn redirect(world: &World, job: u64, storage: &str) -> Outcome {
    let finished =
        world.checks.iter().find(|it| it.id == job && it.app_slug == "github-actions" && it.conclusion.is_some());
    match finished.ok_or_else(Reply::not_found)?.log {
        Some(_) => Ok(Reply::empty(302).header("location", format!("{storage}/job-logs/{job}?sig=signed"))),
        None => Err(Reply::error(410, "Server Error")),
    }
}

/// Answers a request to the storage host.
pub fn download_log(world: &World, request: &Request) -> Reply {
    if request.headers.contains_key("authorization") || !request.query.contains_key("sig") {
        return Reply::bytes(403, "application/xml", "<Error><Code>AuthenticationFailed</Code></Error>".into());
    }
    let check = world.checks.iter().find(|check| request.path == format!("/job-logs/{}", check.id));
    let Some(log) = check.and_then(|check| check.log.clone()) else { return Reply::not_found() };
    let size = log.size();
    match byte_range(request.header("range"), size) {
        None => Reply::log(200, log, 0..size),
        Some(range) if range.is_empty() => Reply::empty(416).header("content-range", format!("bytes */{size}")),
        Some(range) => {
            let shown = format!("bytes {}-{}/{size}", range.start, range.end - 1);
            Reply::log(206, log, range).header("content-range", shown)
        }
    }
    .header("content-type", "text/plain")
}

/// The host ignores a suffix range such as `bytes=-100`.
fn byte_range(header: &str, size: usize) -> Option<std::ops::Range<usize>> {
    let (first, last) = header.strip_prefix("bytes=")?.split_once('-')?;
    Some(first.parse().ok()?..last.parse().map_or(size, |last: usize| last.saturating_add(1).min(size)))
}
