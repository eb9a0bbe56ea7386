//! The live board's addresses: one page, its events and its replies.

use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, Query, State};
use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::Value;

use super::event::Reply;
use super::log::{EventLog, Refusal};
use super::server;

/// Far more than the longest move takes.
const REPLY_BYTES: usize = 4096;
const SCRIPT: &str = concat!(
    include_str!("session.js"),
    include_str!("connection.js"),
    include_str!("move_entry.js"),
    include_str!("panels.js"),
    include_str!("live.js")
);

pub fn all(log: Arc<EventLog>) -> Router {
    Router::new()
        .route("/", get(Html(include_str!("live.html"))))
        .route("/live.css", server::style(include_str!("live.css")))
        .route("/live.js", server::script(SCRIPT))
        .route("/events", get(events))
        .route("/reply", post(reply))
        .layer(DefaultBodyLimit::max(REPLY_BYTES))
        .with_state(log)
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
