//! Why a request came to nothing.

use std::time::Duration;

use reqwest::StatusCode;
use reqwest::header::HeaderMap;
use serde_json::Value;

use crate::text::{clip, one_line};

/// GitHub's advice when it names no time.
const THROTTLED_WAIT: Duration = Duration::from_secs(60);

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("GitHub did not answer: {0}")]
    Down(String),
    #[error("GitHub's rate limit is spent for another {} seconds", .0.as_secs())]
    Throttled(Duration),
    #[error("GitHub does not accept the token: check the `github_token` input")]
    BadToken,
    #[error("the token lacks a permission: add `{0}` to the job's `permissions`")]
    Forbidden(&'static str),
    /// Neither a permission nor another attempt helps.
    #[error("GitHub cannot be used as it is set up: {0}")]
    Barred(String),
    #[error("GitHub has no such thing, or hides it from this token")]
    NotFound,
    #[error("GitHub refused: {1}")]
    Refused(Refusal, String),
    #[error("GitHub's reply is unusable: {0}")]
    Unusable(String),
    #[error("{0} is past the limit that review-action reads")]
    TooLarge(&'static str),
}

/// A write that GitHub understood and will not carry out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// Approvals by Actions are switched off.
    Approval,
    /// Nobody judges their own pull request.
    OwnPull,
    PendingReview,
    /// The commit was pushed away.
    Commit,
    AlreadyDismissed,
    /// Most often an anchor. GitHub does not say which.
    Other,
}

impl Error {
    /// Whether the same request may succeed later.
    pub fn is_transient(&self) -> bool {
        matches!(self, Self::Down(_) | Self::Throttled(_) | Self::Unusable(_))
    }

    /// Reads an error status. `permission` is what the request needs.
    pub(super) fn from_reply(status: StatusCode, headers: &HeaderMap, body: &[u8], permission: &'static str) -> Self {
        let body: Value = serde_json::from_slice(body).unwrap_or_default();
        let details = body["errors"].as_array().into_iter().flatten();
        let details = details.map(|entry| entry.as_str().map_or_else(|| entry.to_string(), str::to_owned));
        let said = body["message"].as_str().map(str::to_owned).into_iter().chain(details).collect::<Vec<_>>();
        let said = clip(&one_line(&said.join(": ")), 400);
        let spent = number(headers, "x-ratelimit-remaining") == Some(0) || headers.contains_key("retry-after");
        match status.as_u16() {
            429 => throttled(headers),
            403 if spent => throttled(headers),
            403 | 422 if speaks_of_throttling(&said) => throttled(headers),
            401 => Self::BadToken,
            403 if mentions(&said, &["ip allow list", "saml", "archived", "is locked", "suspended"]) => {
                Self::Barred(said)
            }
            403 => Self::Forbidden(permission),
            404 | 410 => Self::NotFound,
            400..500 if status != StatusCode::REQUEST_TIMEOUT => Self::Refused(refusal(&said), said),
            _ => {
                let id = headers.get("x-github-request-id").and_then(|id| id.to_str().ok());
                Self::Down(format!("status {status}{}", id.map(|id| format!(", request {id}")).unwrap_or_default()))
            }
        }
    }

    /// Reads an entry of GraphQL's `errors`.
    pub(super) fn from_graphql(kind: &str, message: &str, headers: &HeaderMap, permission: &'static str) -> Self {
        let said = clip(&one_line(message), 400);
        match kind {
            // First, because it quotes a name, which may hold any word.
            "NOT_FOUND" => Self::NotFound,
            _ if kind.starts_with("RATE_LIMIT") || speaks_of_throttling(&said) => throttled(headers),
            // The second pair is an Enterprise Server that is too old for our queries.
            _ if mentions(&said, &["ip allow list", "saml", "doesn't exist on type", "doesn't accept argument"]) => {
                Self::Barred(said)
            }
            "FORBIDDEN" | "INSUFFICIENT_SCOPES" => Self::Forbidden(permission),
            "UNPROCESSABLE" => Self::Refused(refusal(&said), said),
            _ => Self::Unusable(said),
        }
    }
}

impl From<reqwest::Error> for Error {
    fn from(error: reqwest::Error) -> Self {
        // The address of a log is signed, so no address is ever shown.
        let said = format!("{:#}", anyhow::Error::new(error.without_url()));
        match mentions(&said, &["invalid peer certificate"]) {
            true => Self::Barred(format!("{said}. Set SSL_CERT_FILE to a file with the authorities to trust")),
            false => Self::Down(said),
        }
    }
}

fn number(headers: &HeaderMap, name: &str) -> Option<u64> {
    headers.get(name)?.to_str().ok()?.trim().parse().ok()
}

fn mentions(said: &str, phrases: &[&str]) -> bool {
    let said = said.to_lowercase();
    phrases.iter().any(|words| said.contains(words))
}

fn speaks_of_throttling(said: &str) -> bool {
    mentions(said, &["rate limit", "abuse", "submitted too quickly"])
}

fn throttled(headers: &HeaderMap) -> Error {
    let until_reset = || {
        let reset =
            number(headers, "x-ratelimit-reset").filter(|_| number(headers, "x-ratelimit-remaining") == Some(0));
        Some(reset?.saturating_sub(jiff::Timestamp::now().as_second().unsigned_abs()).saturating_add(1))
    };
    Error::Throttled(number(headers, "retry-after").or_else(until_reset).map_or(THROTTLED_WAIT, Duration::from_secs))
}

fn refusal(said: &str) -> Refusal {
    let known = [
        ("not permitted to approve", Refusal::Approval),
        ("your own pull request", Refusal::OwnPull),
        ("one pending review", Refusal::PendingReview),
        ("is not part of the pull request", Refusal::Commit),
        ("dismiss a dismissed", Refusal::AlreadyDismissed),
    ];
    known.into_iter().find(|(words, _)| mentions(said, &[words])).map_or(Refusal::Other, |(_, refusal)| refusal)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(status: u16, headers: &[(&'static str, &str)], body: &str) -> Error {
        let headers = headers.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect();
        Error::from_reply(StatusCode::from_u16(status).unwrap(), &headers, body.as_bytes(), "checks: read")
    }

    #[test]
    fn every_form_of_rate_limit_is_told_from_a_missing_permission() {
        let wait = |seconds| Error::Throttled(Duration::from_secs(seconds));
        assert_eq!(read(403, &[("retry-after", "7")], ""), wait(7));
        assert_eq!(read(403, &[("x-ratelimit-remaining", "0"), ("x-ratelimit-reset", "5")], ""), wait(1));
        assert_eq!(read(429, &[], ""), wait(60));
        assert_eq!(read(422, &[], r#"{"errors":[{"code":"abuse"}]}"#), wait(60));
        assert_eq!(read(403, &[("x-ratelimit-remaining", "9")], "{}"), Error::Forbidden("checks: read"));
    }

    #[test]
    fn what_no_permission_and_no_retry_can_mend_says_so() {
        let listed = r#"{"message":"the `acme` organization has an IP allow list enabled"}"#;
        assert!(matches!(read(403, &[], listed), Error::Barred(_)));
        let graphql = |kind, message| Error::from_graphql(kind, message, &HeaderMap::new(), "checks: read");
        assert!(matches!(graphql("", "Field 'fullDatabaseId' doesn't exist on type 'X'"), Error::Barred(_)));
        assert_eq!(graphql("NOT_FOUND", "Could not resolve to a Repository named 'a/abuse'"), Error::NotFound);
    }

    #[test]
    fn a_refusal_is_read_from_strings_and_objects() {
        for errors in [r#"["Can not approve your own pull request"]"#, r#"[{"message":"on your own pull request"}]"#] {
            assert!(matches!(
                read(422, &[], &format!(r#"{{"errors":{errors}}}"#)),
                Error::Refused(Refusal::OwnPull, _)
            ));
        }
    }
}
