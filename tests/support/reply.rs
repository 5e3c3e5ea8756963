//! An HTTP reply as a plain value, and GitHub's error shapes.

use std::ops::Range;
use std::time::Duration;

use axum::body::Body;
use axum::response::Response;
use futures_util::{StreamExt, stream};
use serde_json::{Value, json};

use super::ci::Log;

/// What GitHub says when the token lacks a permission.
pub const NOT_ACCESSIBLE: &str = "Resource not accessible by integration";

/// A reply that has not been sent yet.
#[derive(Clone)]
pub struct Reply {
    pub status: u16,
    pub unmodelled: bool,
    headers: Vec<(&'static str, String)>,
    /// The body is a range of a log, so that a huge one is never held.
    body: (Log, Range<usize>),
}

impl Reply {
    /// A part of a job's log.
    pub fn log(status: u16, log: Log, range: Range<usize>) -> Self {
        Self { status, unmodelled: false, headers: Vec::new(), body: (log, range) }
    }

    /// No body.
    pub fn empty(status: u16) -> Self {
        Self::log(status, Log::raw(""), 0..0)
    }

    /// A body of any type.
    pub fn bytes(status: u16, content_type: &str, bytes: Vec<u8>) -> Self {
        let size = bytes.len();
        Self::log(status, Log::raw(bytes), 0..size).header("content-type", content_type)
    }

    /// A JSON body.
    pub fn json(status: u16, body: &Value) -> Self {
        Self::bytes(status, "application/json; charset=utf-8", body.to_string().into())
    }

    /// An error with a message alone.
    pub fn error(status: u16, message: &str) -> Self {
        Self::json(status, &json!({ "message": message, "status": status.to_string() }))
    }

    /// A plain 404.
    pub fn not_found() -> Self {
        Self::error(404, "Not Found")
    }

    /// A 422. GitHub's `errors` hold strings on some routes and objects on others.
    pub fn invalid(error: impl Into<Value>) -> Self {
        let error = error.into();
        let message = if error.is_string() { "Unprocessable Entity" } else { "Validation Failed" };
        Self::json(422, &json!({ "message": message, "errors": [error], "status": "422" }))
    }

    /// Marks the request as one that the fake has no model for.
    pub fn unmodelled(self) -> Self {
        Self { unmodelled: true, ..self }
    }

    /// Adds a header.
    pub fn header(mut self, name: &'static str, value: impl ToString) -> Self {
        self.headers.push((name, value.to_string()));
        self
    }

    /// Turns it into a response. When `cut`, the connection breaks after half of the body.
    pub fn send(self, cut: bool) -> Response {
        let (log, range) = self.body;
        let mut response = Response::builder().status(self.status).header("content-length", range.len());
        for (name, value) in self.headers {
            response = response.header(name, value);
        }
        let end = if cut { range.start + range.len() / 2 } else { range.end };
        let chunks = stream::iter(log.chunks(range.start..end).map(Ok));
        let failure = stream::once(async {
            // The pause lets the first half reach the client.
            tokio::time::sleep(Duration::from_millis(5)).await;
            Err(std::io::Error::other("cut short"))
        });
        response.body(Body::from_stream(chunks.chain(failure.take(cut.into())))).expect("the headers are valid")
    }
}
