//! The workbench's addresses, each behind the token or a key.

use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, Query, Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use plylab_common::limits;
use plylab_engine::search::Interrupt;
use serde::Deserialize;
use tokio::task::spawn_blocking;

use super::calls::Call;
use super::results;
use super::state::ServerState;
use crate::web::server;

/// A report runs as if on a site of its own, from which nothing can be fetched.
const REPORT_POLICY: &str = "sandbox allow-scripts allow-modals; default-src 'none'; \
    style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:; frame-ancestors 'self'";
const STYLE: &str = concat!(
    include_str!("page/frame.css"),
    include_str!("page/editor.css"),
    include_str!("page/board.css"),
    include_str!("page/results.css")
);
const SCRIPT: &str = concat!(
    include_str!("../move_entry.js"),
    include_str!("page/server.js"),
    include_str!("page/widgets.js"),
    include_str!("page/syntax.js"),
    include_str!("page/buffer.js"),
    include_str!("page/edits.js"),
    include_str!("page/editor.js"),
    include_str!("page/files.js"),
    include_str!("page/file_list.js"),
    include_str!("page/problems.js"),
    include_str!("page/reference.js"),
    include_str!("page/findings.js"),
    include_str!("page/board_pane.js"),
    include_str!("page/history.js"),
    include_str!("page/answers.js"),
    include_str!("page/run_view.js"),
    include_str!("page/jobs.js"),
    include_str!("page/workbench.js")
);

#[derive(Default, Deserialize)]
#[serde(default)]
struct Credentials {
    token: String,
    key: String,
    run: String,
}

pub fn all(shared: Arc<ServerState>) -> Router {
    let page = include_str!("page/workbench.html").replace("{token}", shared.secrets.token());
    Router::new()
        .route("/", get(axum::response::Html(page)))
        .route("/workbench.css", server::style(STYLE))
        .route("/workbench.js", server::script(SCRIPT))
        .route("/call", post(call))
        .layer(DefaultBodyLimit::max(limits::WORKBENCH_REQUEST_BYTES))
        .layer(middleware::from_fn_with_state(shared.clone(), ask_for_token))
        .route("/enter", get(enter))
        .route("/report", get(report))
        .with_state(shared)
}

fn forbidden() -> Response {
    let advice = "Open the whole address that `plylab lab` printed, with its token.\n";
    (StatusCode::FORBIDDEN, advice).into_response()
}

fn refusal(error: anyhow::Error) -> Response {
    (StatusCode::UNPROCESSABLE_ENTITY, format!("{error:#}")).into_response()
}

async fn ask_for_token(
    State(shared): State<Arc<ServerState>>,
    request: Request,
    next: Next,
) -> Response {
    match Query::<Credentials>::try_from_uri(request.uri()) {
        Ok(given) if shared.secrets.is_token(&given.token) => next.run(request).await,
        _ => forbidden(),
    }
}

async fn enter(
    State(shared): State<Arc<ServerState>>,
    Query(given): Query<Credentials>,
) -> Response {
    if !shared.secrets.admits(&given.key) {
        return forbidden();
    }
    Redirect::to(&shared.secrets.page()).into_response()
}

async fn report(
    State(shared): State<Arc<ServerState>>,
    Query(given): Query<Credentials>,
) -> Response {
    if !shared.secrets.opens_report(&given.key, &given.run) {
        return forbidden();
    }
    let headers = [
        (header::CONTENT_TYPE, "text/html; charset=utf-8"),
        (header::CONTENT_SECURITY_POLICY, REPORT_POLICY),
    ];
    on_worker_thread(move || results::page(&shared, &given.run).map(|page| (headers, page))).await
}

/// Raises an interrupt when the page gives up on its request, and so drops the handler.
struct InterruptOnDrop(Interrupt);

impl Drop for InterruptOnDrop {
    fn drop(&mut self) {
        self.0.raise();
    }
}

async fn call(State(shared): State<Arc<ServerState>>, Json(call): Json<Call>) -> Response {
    let guard = InterruptOnDrop(Interrupt::default());
    let interrupt = guard.0.clone();
    on_worker_thread(move || call.answer(&shared, interrupt).map(Json)).await
}

/// Works on another thread, so that a slow script holds up no other request.
async fn on_worker_thread<T: IntoResponse + Send + 'static>(
    work: impl FnOnce() -> anyhow::Result<T> + Send + 'static,
) -> Response {
    let done = spawn_blocking(work).await.map_err(anyhow::Error::from).flatten();
    done.map_or_else(refusal, IntoResponse::into_response)
}
