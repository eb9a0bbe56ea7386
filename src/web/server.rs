//! The HTTP side: one page, its events and its replies, for this machine's browser alone.

use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use anyhow::{Context, Result};
use axum::extract::{DefaultBodyLimit, Query, Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::Value;
use tokio::sync::oneshot;

use super::event::Reply;
use super::log::{EventLog, Refusal};
use crate::report::viewer;

/// Far more than the longest move takes.
const REPLY_BYTES: usize = 4096;
/// How long the last responses are given to leave.
const SHUTDOWN_WAIT: Duration = Duration::from_millis(500);
const POLICY: &str = "default-src 'self'; img-src data:; frame-ancestors 'none'";
const SCRIPT: &str = concat!(
    include_str!("session.js"),
    include_str!("connection.js"),
    include_str!("move_entry.js"),
    include_str!("panels.js"),
    include_str!("live.js")
);

/// Serves until it is dropped.
pub struct Server {
    pub address: SocketAddr,
    log: Arc<EventLog>,
    stop: Option<oneshot::Sender<()>>,
    stopped: mpsc::Receiver<std::io::Result<()>>,
}

impl Server {
    pub fn start(port: u16, log: Arc<EventLog>) -> Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).with_context(|| {
            format!("cannot serve the board on port {port}; give another --port")
        })?;
        listener.set_nonblocking(true)?;
        let address = listener.local_addr()?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
        let ((stop, stopping), (done, stopped)) = (oneshot::channel(), mpsc::channel());
        let serving = axum::serve(listener, routes(address.port(), log.clone()))
            .with_graceful_shutdown(async { stopping.await.unwrap_or_default() });
        std::thread::Builder::new()
            .spawn(move || done.send(runtime.block_on(serving.into_future())))?;
        Ok(Self { address, log, stop: Some(stop), stopped })
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.log.close(None);
        self.stop.take();
        let _ = self.stopped.recv_timeout(SHUTDOWN_WAIT);
    }
}

fn routes(port: u16, log: Arc<EventLog>) -> Router {
    let file = |kind: &'static str, parts: [&str; 2]| {
        let text = parts.concat();
        get(move || async move { ([(header::CONTENT_TYPE, kind)], text) })
    };
    Router::new()
        .route("/", get(Html(include_str!("live.html"))))
        .route(
            "/live.css",
            file("text/css; charset=utf-8", [viewer::STYLE, include_str!("live.css")]),
        )
        .route("/live.js", file("text/javascript; charset=utf-8", [viewer::SCRIPT, SCRIPT]))
        .route("/events", get(events))
        .route("/reply", post(reply))
        .layer(DefaultBodyLimit::max(REPLY_BYTES))
        .layer(middleware::from_fn_with_state(port, guard))
        .with_state(log)
}

/// Another site's page could otherwise read or play the game, by its own name or by ours.
async fn guard(State(port): State<u16>, request: Request, next: Next) -> Response {
    if !is_local(request.headers(), port) {
        let advice = format!("This board answers only at http://127.0.0.1:{port}/\n");
        return (StatusCode::FORBIDDEN, advice).into_response();
    }
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    (headers, next.run(request).await).into_response()
}

fn is_local(headers: &HeaderMap, port: u16) -> bool {
    let is_ours = |scheme: &str, value: &[u8]| {
        ["127.0.0.1", "localhost"].iter().any(|name| {
            let spelt =
                |port: &str| value.eq_ignore_ascii_case(format!("{scheme}{name}{port}").as_bytes());
            spelt(&format!(":{port}")) || (port == 80 && spelt(""))
        })
    };
    let all =
        |name, scheme| headers.get_all(name).iter().all(|value| is_ours(scheme, value.as_bytes()));
    headers.contains_key(header::HOST) && all(header::HOST, "") && all(header::ORIGIN, "http://")
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Poll {
    seen: usize,
    /// Answer even if there is no news, to show a page that it is back in touch.
    at_once: bool,
}

async fn events(State(log): State<Arc<EventLog>>, Query(poll): Query<Poll>) -> Json<Value> {
    if !poll.at_once {
        log.wait_for_news(poll.seen).await;
    }
    let mut news = log.after(poll.seen);
    // This tells a page when another run has taken the port.
    news["server"] = std::process::id().into();
    Json(news)
}

#[derive(Deserialize)]
struct Posted {
    id: usize,
    #[serde(flatten)]
    reply: Reply,
}

async fn reply(State(log): State<Arc<EventLog>>, Json(posted): Json<Posted>) -> Response {
    match log.answer(posted.id, posted.reply) {
        Ok(()) => StatusCode::NO_CONTENT.into_response(),
        Err(Refusal::Stale) => (StatusCode::CONFLICT, "The game has moved on.").into_response(),
        Err(Refusal::NotAllowed) => {
            (StatusCode::UNPROCESSABLE_ENTITY, "That cannot be done now.").into_response()
        }
    }
}
