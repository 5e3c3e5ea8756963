//! The request log, and the faults that a test can put in a request's way.

use std::ops::Range;
use std::time::Duration;

use serde_json::{Value, json};

use super::reply::Reply;
use super::world::World;

/// One request that reached the fake.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// Its place in the log, from zero.
    pub index: usize,
    pub method: String,
    /// The path as sent, without the query.
    pub path: String,
    pub query: std::collections::BTreeMap<String, String>,
    pub headers: axum::http::HeaderMap,
    /// The JSON body, or null.
    pub body: Value,
    /// Whether it is a REST write or a GraphQL mutation.
    pub writes: bool,
    /// Whether it came to the second port, which stands for the log storage host.
    pub storage: bool,
    /// The status of the reply, or 0 before there is one.
    pub status: u16,
    /// Whether it asked for something that the fake does not model.
    pub unmodelled: bool,
}

impl Request {
    /// Whether it has this method, and `part` in its path.
    pub fn is(&self, method: &str, part: &str) -> bool {
        self.method == method && self.path.contains(part)
    }

    /// Whether it is a GraphQL document that holds `text`.
    pub fn asks(&self, text: &str) -> bool {
        self.body["query"].as_str().is_some_and(|query| query.contains(text))
    }

    /// A header's value, or the empty string.
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
    }
}

/// What came in, and what is to go wrong.
#[derive(Default)]
pub struct Traffic {
    pub requests: Vec<Request>,
    pub faults: Vec<Fault>,
    /// Every request waits this long.
    pub latency: Duration,
    /// The most requests that were waiting for their reply at once. It takes some latency to exceed 1.
    pub peak_concurrency: usize,
}

impl Traffic {
    /// The requests that tried to write.
    pub fn writes(&self) -> Vec<Request> {
        self.matching(|request| request.writes)
    }

    /// The requests that the fake has no model for.
    pub fn unmodelled(&self) -> Vec<Request> {
        self.matching(|request| request.unmodelled)
    }

    /// Whether an `Authorization` header followed a redirect to the log storage host.
    pub fn token_leaked(&self) -> bool {
        self.requests.iter().any(|request| request.storage && request.headers.contains_key("authorization"))
    }

    /// The requests that pass `test`.
    pub fn matching(&self, test: impl Fn(&Request) -> bool) -> Vec<Request> {
        self.requests.iter().filter(|request| test(request)).cloned().collect()
    }
}

enum Effect {
    Reply(Reply),
    Stall(Duration),
    Cut,
    Field(FieldFault),
    Hook(Box<dyn FnMut(&mut World) + Send>),
}

/// A GraphQL field that is to fail, and the error's type.
#[derive(Clone)]
pub(super) struct FieldFault {
    pub field: String,
    pub kind: String,
}

type Test = Box<dyn Fn(&Request) -> bool + Send>;

/// Something that goes wrong. It strikes every request until its builder methods narrow that down.
pub struct Fault {
    effect: Effect,
    tests: Vec<Test>,
    /// Which of the matching requests it strikes, and how many it has seen.
    strikes: Range<usize>,
    seen: usize,
    after_write: bool,
}

impl Fault {
    fn new(effect: Effect) -> Self {
        Self { effect, tests: Vec::new(), strikes: 0..usize::MAX, seen: 0, after_write: false }
    }

    /// An error status with its usual message.
    pub fn status(status: u16) -> Self {
        let reason = axum::http::StatusCode::from_u16(status).ok().and_then(|code| code.canonical_reason());
        Self::new(Effect::Reply(Reply::error(status, reason.unwrap_or("Error"))))
    }

    /// Any status with any JSON. With 200, this is a reply of the wrong shape.
    pub fn json(status: u16, body: Value) -> Self {
        Self::new(Effect::Reply(Reply::json(status, &body)))
    }

    /// Any status with a page that is not JSON, as a proxy sends it.
    pub fn html(status: u16, body: &str) -> Self {
        Self::new(Effect::Reply(Reply::bytes(status, "text/html", body.into())))
    }

    /// GraphQL's throttling, which comes with HTTP 200.
    pub fn rate_limited() -> Self {
        let error = json!({ "type": "RATE_LIMITED", "message": "API rate limit exceeded for installation." });
        Self::json(200, json!({ "errors": [error] })).when(|request| request.path.ends_with("/graphql"))
    }

    /// A GraphQL field is null, with an error of type `kind`. The rest of the data arrives.
    pub fn field(name: &str, kind: &str) -> Self {
        Self::new(Effect::Field(FieldFault { field: name.into(), kind: kind.into() })).asking(name)
    }

    /// The request waits. If the client gives up first, it has no effect, unless [`Fault::after_write`] is set.
    pub fn stall(time: Duration) -> Self {
        Self::new(Effect::Stall(time))
    }

    /// The request takes effect, and the connection breaks halfway through the reply's body.
    pub fn cut_short() -> Self {
        Self::new(Effect::Cut)
    }

    /// From the `k`th next request on, counted from zero, nothing gets through. It stands for a killed run.
    /// The status is 401 so that the client ends at once, without retries.
    pub fn killed_at(k: usize) -> Self {
        Self::status(401).skip(k)
    }

    /// Changes the world just before a request is answered.
    pub fn hook(change: impl FnMut(&mut World) + Send + 'static) -> Self {
        Self::new(Effect::Hook(Box::new(change)))
    }

    /// Adds a header to the fault's reply.
    pub fn header(mut self, name: &'static str, value: impl ToString) -> Self {
        let Effect::Reply(reply) = self.effect else { panic!("this fault has no reply of its own") };
        self.effect = Effect::Reply(reply.header(name, value));
        self
    }

    /// Lets the request take effect before the fault strikes.
    pub fn after_write(self) -> Self {
        Self { after_write: true, ..self }
    }

    /// Only requests that pass `test`.
    pub fn when(mut self, test: impl Fn(&Request) -> bool + Send + 'static) -> Self {
        self.tests.push(Box::new(test));
        self
    }

    /// Only requests with this method, and `part` in their path.
    pub fn on(self, method: &str, part: &str) -> Self {
        let (method, part) = (method.to_string(), part.to_string());
        self.when(move |request| request.is(&method, &part))
    }

    /// Only GraphQL documents that hold `text`.
    pub fn asking(self, text: &str) -> Self {
        let text = text.to_string();
        self.when(move |request| request.asks(&text))
    }

    /// Spares the first `n` matching requests. So `skip(k).times(1)` picks a request by its index.
    pub fn skip(self, n: usize) -> Self {
        Self { strikes: n..n.saturating_add(self.strikes.len()), ..self }
    }

    /// Strikes `n` times, and then no more.
    pub fn times(self, n: usize) -> Self {
        Self { strikes: self.strikes.start..self.strikes.start.saturating_add(n), ..self }
    }

    fn strikes(&mut self, request: &Request) -> bool {
        let matches = self.tests.iter().all(|test| test(request));
        self.seen += usize::from(matches);
        matches && self.strikes.contains(&(self.seen - 1))
    }
}

/// What the faults make of one request.
#[derive(Default)]
pub(super) struct Fate {
    pub wait_before: Duration,
    pub wait_after: Duration,
    /// Sent in place of handling the request.
    pub refusal: Option<Reply>,
    /// Sent in place of the real reply.
    pub replacement: Option<Reply>,
    pub cut: bool,
    pub fields: Vec<FieldFault>,
}

impl World {
    /// Adds a fault. If several replace one reply, the first wins.
    pub fn inject(&mut self, fault: Fault) {
        self.traffic.faults.push(fault);
    }

    /// Removes every fault.
    pub fn heal(&mut self) {
        self.traffic.faults.clear();
    }

    /// Runs the hooks for a request, and gathers the other faults that strike it.
    pub(super) fn fate_of(&mut self, request: &Request) -> Fate {
        let mut fate = Fate { wait_before: self.traffic.latency, ..Fate::default() };
        let mut faults = std::mem::take(&mut self.traffic.faults);
        for fault in &mut faults {
            if !fault.strikes(request) {
                continue;
            }
            match &mut fault.effect {
                Effect::Reply(_) if fate.refusal.is_some() || fate.replacement.is_some() => {}
                Effect::Reply(reply) if fault.after_write => fate.replacement = Some(reply.clone()),
                Effect::Reply(reply) => fate.refusal = Some(reply.clone()),
                Effect::Stall(time) if fault.after_write => fate.wait_after += *time,
                Effect::Stall(time) => fate.wait_before += *time,
                Effect::Cut => fate.cut = true,
                Effect::Field(field) => fate.fields.push(field.clone()),
                Effect::Hook(change) => change(self),
            }
        }
        // A hook may have injected more.
        faults.append(&mut self.traffic.faults);
        self.traffic.faults = faults;
        fate
    }
}
