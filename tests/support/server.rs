//! The two loopback servers, and the way of a request through them.

use std::net::TcpListener;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Query, State};
use axum::http::{HeaderMap, Method, Uri};
use axum::response::Response;
use axum::serve::ListenerExt;
use tokio::sync::oneshot;

use super::reply::Reply;
use super::repo::Change;
use super::traffic::{FieldFault, Request};
use super::world::{TOKEN, World};
use super::{graphql, rest};

/// A fake GitHub on loopback. It stops when dropped.
pub struct Fake {
    shared: Arc<Shared>,
    _stop: oneshot::Sender<()>,
}

struct Shared {
    world: Mutex<World>,
    origins: Origins,
    /// Each request in flight holds a clone, so the count is right even when a client hangs up.
    in_flight: Arc<()>,
}

/// The addresses of the API and of the log storage host.
pub(super) struct Origins {
    pub api: String,
    pub storage: String,
}

impl Shared {
    fn world(&self) -> MutexGuard<'_, World> {
        // A failed assertion must not hide behind a second panic.
        self.world.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Fake {
    /// Starts with an empty repository. The servers run on a thread of their own.
    pub fn start() -> Self {
        let listeners = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").expect("a free loopback port"));
        let [api, storage] = listeners.each_ref().map(|it| format!("http://{}", it.local_addr().expect("an address")));
        let shared =
            Arc::new(Shared { world: Mutex::default(), origins: Origins { api, storage }, in_flight: Arc::default() });
        let (stop, stopped) = oneshot::channel();
        let state = shared.clone();
        std::thread::spawn(move || {
            tokio::runtime::Builder::new_current_thread().enable_all().build().expect("a runtime").block_on(async {
                for (listener, storage) in listeners.into_iter().zip([false, true]) {
                    tokio::spawn(serve(listener, state.clone(), storage));
                }
                stopped.await.ok();
            });
        });
        Self { shared, _stop: stop }
    }

    /// Starts with a pull request that makes `change` to the files of `base`.
    pub fn with_pr(base: impl Into<Change>, change: impl Into<Change>) -> Self {
        let fake = Self::start();
        fake.world().open(base, change);
        fake
    }

    /// Locks the state. No request is answered while the guard lives, and one statement can take only one.
    pub fn world(&self) -> MutexGuard<'_, World> {
        self.shared.world()
    }

    /// Goes back to an empty repository, on the same ports.
    pub fn reset(&self) {
        *self.world() = World::default();
    }

    /// The API's address, without a final slash.
    pub fn url(&self) -> &str {
        &self.shared.origins.api
    }
}

async fn serve(listener: TcpListener, shared: Arc<Shared>, storage: bool) {
    listener.set_nonblocking(true).expect("a non-blocking socket");
    let listener = tokio::net::TcpListener::from_std(listener).expect("a listener");
    let app = axum::Router::new().fallback(handle).layer(DefaultBodyLimit::disable()).with_state((shared, storage));
    axum::serve(listener.tap_io(|stream| drop(stream.set_nodelay(true))), app).await.expect("the server runs");
}

async fn handle(
    State((shared, storage)): State<(Arc<Shared>, bool)>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    body: Bytes,
) -> Response {
    let in_flight = shared.in_flight.clone();
    let mut request = Request {
        method: method.to_string(),
        path: uri.path().into(),
        query: Query::try_from_uri(&uri).map(|Query(query)| query).unwrap_or_default(),
        headers,
        body: serde_json::from_slice(&body).unwrap_or_default(),
        storage,
        ..Request::default()
    };
    request.writes = if is_graphql(&request) { graphql::is_mutation(&request.body) } else { !method.is_safe() };
    let fate = {
        let mut world = shared.world();
        let traffic = &mut world.traffic;
        request.index = traffic.requests.len();
        traffic.requests.push(request.clone());
        traffic.peak_concurrency = traffic.peak_concurrency.max(Arc::strong_count(&in_flight) - 1);
        world.fate_of(&request)
    };
    pause(fate.wait_before).await;
    let reply = {
        let mut world = shared.world();
        let reply = fate.refusal.unwrap_or_else(|| answer(&mut world, &request, &shared.origins, &fate.fields));
        let unmodelled = reply.unmodelled;
        let reply = fate.replacement.unwrap_or(reply);
        if let Some(logged) = world.traffic.requests.get_mut(request.index) {
            (logged.status, logged.unmodelled) = (reply.status, unmodelled);
        }
        reply
    };
    pause(fate.wait_after).await;
    reply.header("x-github-request-id", format!("FA4E:{:04X}", request.index)).send(fate.cut)
}

/// Even a sleep of no time waits for the timer's next tick, which would slow every request.
async fn pause(time: std::time::Duration) {
    if !time.is_zero() {
        tokio::time::sleep(time).await;
    }
}

fn is_graphql(request: &Request) -> bool {
    request.method == "POST" && matches!(request.path.as_str(), "/graphql" | "/api/graphql")
}

fn answer(world: &mut World, request: &Request, origins: &Origins, failing: &[FieldFault]) -> Reply {
    let (scheme, token) = request.header("authorization").split_once(' ').unwrap_or_default();
    if request.storage {
        rest::download_log(world, request)
    } else if request.header("user-agent").is_empty() {
        let text = "Request forbidden by administrative rules. Please make sure your request has a User-Agent header";
        Reply::bytes(403, "text/html", text.into())
    } else if token != TOKEN || !matches!(scheme.to_lowercase().as_str(), "bearer" | "token") {
        Reply::error(401, "Bad credentials")
    } else if !matches!(request.header("x-github-api-version"), "" | "2022-11-28") {
        Reply::error(400, "The API version is not supported")
    } else if is_graphql(request) {
        graphql::answer(world, &request.body, failing)
    } else {
        rest::answer(world, request, origins)
    }
}
