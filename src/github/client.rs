//! Transport: one request, its limits, and its retries.

use std::time::Duration;

use reqwest::header::{ACCEPT, HeaderMap};
use reqwest::{Method, RequestBuilder, Response, Url};
use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::sync::{Semaphore, SemaphorePermit};

use super::{Error, Result, tls};

/// Well inside GitHub's secondary limit of 100.
const MAX_CONCURRENT: usize = 16;
const MAX_REPLY_BYTES: usize = 32 << 20;
const MAX_ERROR_BYTES: usize = 64 << 10;
const API_VERSION: &str = "2022-11-28";

/// How long to bear with GitHub.
#[derive(Clone, Copy, Debug)]
pub struct Patience {
    /// For the next byte of a reply. GitHub itself gives up after 10 seconds.
    pub silence: Duration,
    /// For a whole reply.
    pub reply: Duration,
    pub attempts: u32,
    /// Before the second attempt. It triples each time.
    pub backoff: Duration,
    /// For one request's rate limits, in all.
    pub throttled: Duration,
}

impl Default for Patience {
    fn default() -> Self {
        let seconds = Duration::from_secs;
        Self { silence: seconds(15), reply: seconds(60), attempts: 4, backoff: seconds(1) / 2, throttled: seconds(200) }
    }
}

/// A connection pool, and the patience to use it with.
#[derive(Clone, Debug)]
pub struct Network {
    http: reqwest::Client,
    pub(super) patience: Patience,
}

impl Network {
    pub fn new(patience: Patience) -> Result<Self> {
        let http = reqwest::Client::builder()
            .tls_backend_preconfigured(tls::config().map_err(|error| Error::Barred(error.to_string()))?)
            .user_agent(concat!("review-action/", env!("CARGO_PKG_VERSION")))
            // The address of a log is signed, and a second redirect would pass it on.
            .referer(false)
            .connect_timeout(patience.silence)
            .read_timeout(patience.silence)
            .timeout(patience.reply);
        Ok(Self { http: http.build()?, patience })
    }
}

/// A repository and the API that serves it.
#[derive(Clone, Debug)]
pub struct Repository {
    pub api: Url,
    pub graphql: Url,
    pub owner: String,
    pub name: String,
}

/// A client for one repository.
pub struct GitHub {
    pub(super) network: Network,
    repository: Repository,
    token: SecretString,
    slots: Semaphore,
}

/// A GraphQL reply, which may hold data and errors together.
pub(super) struct Partial<T> {
    pub data: T,
    /// Each with the path of the field that failed.
    pub errors: Vec<(Vec<Value>, Error)>,
    /// The size of the reply.
    pub bytes: usize,
}

impl<T> Partial<T> {
    pub fn whole(self) -> Result<T> {
        self.errors.into_iter().next().map_or(Ok(self.data), |(_, error)| Err(error))
    }
}

/// Counts the attempts at one request, and waits between them.
pub(super) struct Attempts {
    patience: Patience,
    made: u32,
    throttled: Duration,
}

impl Attempts {
    /// For a write that must not happen twice. GitHub can still be at work on one that it has answered with an
    /// error, so it gets longer to finish before we look.
    pub fn wary(self) -> Self {
        Self { patience: Patience { backoff: self.patience.backoff * 4, ..self.patience }, ..self }
    }

    /// Waits for the next attempt, or returns the error if there is to be none.
    pub async fn after(&mut self, error: Error) -> Result<()> {
        self.made += 1;
        let wait = match error {
            Error::Throttled(wait) => {
                self.throttled = self.throttled.saturating_add(wait);
                wait
            }
            _ => self.patience.backoff * 3u32.pow(self.made - 1),
        };
        if !error.is_transient() || self.made >= self.patience.attempts || self.throttled > self.patience.throttled {
            return Err(error);
        }
        tracing::info!("{error}; trying again in {wait:.1?}");
        tokio::time::sleep(wait).await;
        Ok(())
    }
}

pub(super) fn decode<T: DeserializeOwned>(body: &[u8]) -> Result<T> {
    // The error's own text may quote the reply.
    serde_json::from_slice(body)
        .map_err(|error| Error::Unusable(format!("unexpected JSON at column {}", error.column())))
}

pub(super) async fn read_body(mut response: Response, limit: usize) -> Result<Vec<u8>> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        if body.len() + chunk.len() > limit {
            return Err(Error::TooLarge("a reply from GitHub"));
        }
        body.extend_from_slice(&chunk);
    }
    Ok(body)
}

impl GitHub {
    pub fn new(network: Network, repository: Repository, token: SecretString) -> Self {
        Self { network, repository, token, slots: Semaphore::new(MAX_CONCURRENT) }
    }

    pub(super) fn attempts(&self) -> Attempts {
        Attempts { patience: self.network.patience, made: 0, throttled: Duration::ZERO }
    }

    /// Repeats a request that is safe to repeat.
    pub(super) async fn retrying<T, F: Future<Output = Result<T>>>(&self, request: impl Fn() -> F) -> Result<T> {
        let mut attempts = self.attempts();
        loop {
            match request().await {
                Ok(value) => return Ok(value),
                Err(error) => attempts.after(error).await?,
            }
        }
    }

    /// Addresses are only ever built here, never taken from a reply, and reqwest drops the token when a
    /// redirect leaves the host. So the token reaches the API alone.
    fn to(&self, method: Method, url: Url) -> RequestBuilder {
        let request = self.network.http.request(method, url).bearer_auth(self.token.expose_secret());
        request.header("x-github-api-version", API_VERSION)
    }

    /// A request for `path` below the repository. Each segment is escaped.
    pub(super) fn rest_as(&self, method: Method, path: &str, media_type: &str) -> RequestBuilder {
        let Repository { api, owner, name, .. } = &self.repository;
        let mut url = api.clone();
        if let Ok(mut segments) = url.path_segments_mut() {
            segments.pop_if_empty().extend(["repos", owner, name]).extend(path.split('/'));
        }
        self.to(method, url).header(ACCEPT, media_type)
    }

    pub(super) fn rest(&self, method: Method, path: &str) -> RequestBuilder {
        self.rest_as(method, path, "application/vnd.github+json")
    }

    /// Sends once. The permit is held for as long as the caller reads the body.
    pub(super) async fn open(
        &self,
        request: RequestBuilder,
        permission: &'static str,
    ) -> Result<(Response, Option<SemaphorePermit<'_>>)> {
        let permit = self.slots.acquire().await.ok();
        let response = request.send().await?;
        if response.status().is_success() {
            return Ok((response, permit));
        }
        let (status, headers) = (response.status(), response.headers().clone());
        let body = read_body(response, MAX_ERROR_BYTES).await.unwrap_or_default();
        Err(Error::from_reply(status, &headers, &body, permission))
    }

    pub(super) async fn send(&self, request: RequestBuilder, permission: &'static str) -> Result<(HeaderMap, Vec<u8>)> {
        let (response, _permit) = self.open(request, permission).await?;
        Ok((response.headers().clone(), read_body(response, MAX_REPLY_BYTES).await?))
    }

    pub(super) async fn get<T: DeserializeOwned>(
        &self,
        path: &str,
        query: &[(&str, usize)],
        permission: &'static str,
    ) -> Result<T> {
        self.retrying(|| async { decode(&self.send(self.rest(Method::GET, path).query(query), permission).await?.1) })
            .await
    }

    /// Sends a GraphQL document once. A query gets `owner` and `name` among its variables.
    pub(super) async fn graphql<T: DeserializeOwned>(
        &self,
        document: &str,
        mut variables: Value,
        permission: &'static str,
    ) -> Result<Partial<T>> {
        #[derive(Deserialize)]
        struct Failure {
            #[serde(default, rename = "type")]
            kind: Option<String>,
            #[serde(default)]
            message: String,
            path: Option<Vec<Value>>,
        }
        #[derive(Deserialize)]
        struct Reply<'a> {
            #[serde(borrow)]
            data: Option<&'a serde_json::value::RawValue>,
            errors: Option<Vec<Failure>>,
        }
        if document.contains("$owner") {
            variables["owner"] = json!(self.repository.owner);
            variables["name"] = json!(self.repository.name);
        }
        let request = self.to(Method::POST, self.repository.graphql.clone());
        let (headers, body) =
            self.send(request.json(&json!({"query": document, "variables": variables})), permission).await?;
        let reply: Reply = serde_json::from_slice(&body).map_err(|_| Error::Unusable("it is not GraphQL".into()))?;
        let read = |failure: Failure| {
            let kind = failure.kind.unwrap_or_default();
            (failure.path.unwrap_or_default(), Error::from_graphql(&kind, &failure.message, &headers, permission))
        };
        let errors: Vec<_> = reply.errors.into_iter().flatten().map(read).collect();
        let throttled = errors.iter().find(|(_, error)| matches!(error, Error::Throttled(_)));
        match (decode(reply.data.map_or("null", |data| data.get()).as_bytes()), throttled) {
            (Ok(data), None) => Ok(Partial { data, errors, bytes: body.len() }),
            (_, Some((_, error))) => Err(error.clone()),
            (Err(error), None) => Err(errors.into_iter().next().map_or(error, |(_, cause)| cause)),
        }
    }

    /// A query that must succeed in every field.
    pub(super) async fn query<T: DeserializeOwned>(
        &self,
        document: &str,
        variables: Value,
        permission: &'static str,
    ) -> Result<T> {
        self.retrying(|| async { self.graphql(document, variables.clone(), permission).await?.whole() }).await
    }
}
