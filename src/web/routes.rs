//! The app's addresses, each behind the token or a key.

use std::sync::Arc;

use anyhow::{Context, Result};
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Path, Query, Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::sse::{self, KeepAlive, Sse};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use futures_util::stream;
use plylab_common::limits;
use plylab_engine::search::Interrupt;
use serde::Deserialize;
use tokio::task::spawn_blocking;

use super::assets;
use super::call::CallContext;
use super::calls::AnyCall;
use super::state::App;
use super::stream::EventStream;
use super::wording::in_page_terms;
use super::workbench::results;

/// A report runs as if on a site of its own, from which nothing can be fetched.
const REPORT_POLICY: &str = "sandbox allow-scripts allow-modals allow-downloads; \
    default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline' data:; \
    img-src data:; frame-ancestors 'self'";

#[derive(Default, Deserialize)]
#[serde(default)]
struct Parameters {
    token: String,
    key: String,
    /// A results folder.
    run: String,
    /// A file.
    name: String,
    /// How many of an upload's last bytes are the script's weights.
    weights: Option<usize>,
}

type Shared = State<Arc<App>>;

pub fn all(app: Arc<App>) -> Router {
    Router::new()
        .route("/", get(page))
        .route("/call", post(call))
        .route("/events", get(events))
        .route("/upload", post(upload))
        .route("/download", get(download))
        .layer(DefaultBodyLimit::max(limits::WORKBENCH_REQUEST_BYTES))
        .layer(middleware::from_fn_with_state(app.clone(), ask_for_token))
        // A module's imports would not pass a query on, so here the token is part of the path.
        .route("/code/{token}/{*name}", get(asset))
        .route("/enter", get(enter))
        .route("/report", get(report))
        .with_state(app)
}

fn forbidden() -> Response {
    let advice = "Open the whole address that plylab printed, with its token.\n";
    (StatusCode::FORBIDDEN, advice).into_response()
}

async fn ask_for_token(State(app): Shared, request: Request, next: Next) -> Response {
    match Query::<Parameters>::try_from_uri(request.uri()) {
        Ok(given) if app.secrets.is_token(&given.token) => next.run(request).await,
        _ => forbidden(),
    }
}

async fn page(State(app): Shared) -> Response {
    let (token, nonce) = (app.secrets.token(), app.secrets.nonce());
    let policy = format!(
        "default-src 'self'; script-src 'self' 'nonce-{nonce}'; img-src data:; \
         frame-ancestors 'none'"
    );
    ([(header::CONTENT_SECURITY_POLICY, policy)], Html(assets::page(token, &nonce))).into_response()
}

async fn asset(State(app): Shared, Path((token, name)): Path<(String, String)>) -> Response {
    if !app.secrets.is_token(&token) {
        return forbidden();
    }
    match assets::find(&name) {
        Some((media_type, text)) => ([(header::CONTENT_TYPE, media_type)], text).into_response(),
        None => StatusCode::NOT_FOUND.into_response(),
    }
}

async fn enter(State(app): Shared, Query(given): Query<Parameters>) -> Response {
    if !app.secrets.admits(&given.key) {
        return forbidden();
    }
    Redirect::to(&app.secrets.page()).into_response()
}

async fn events(State(app): Shared) -> Response {
    on_worker_thread(move || {
        // The folder is not watched while no page is open.
        app.bench().iter().for_each(|bench| bench.look_at_folder());
        let messages = stream::unfold(EventStream::open(app), async |mut stream| {
            let events = stream.next().await?;
            Some((sse::Event::default().json_data(events), stream))
        });
        Ok(Sse::new(messages).keep_alive(KeepAlive::default()))
    })
    .await
}

/// Raises an interrupt when the page gives up on its request, and so drops the handler.
struct InterruptOnDrop(Interrupt);

impl Drop for InterruptOnDrop {
    fn drop(&mut self) {
        self.0.raise();
    }
}

async fn call(State(app): Shared, Json(call): Json<AnyCall>) -> Response {
    let guard = InterruptOnDrop(Interrupt::default());
    let interrupt = guard.0.clone();
    on_worker_thread(move || {
        let context = CallContext { app: &app, interrupt };
        let reply = plylab_script::until(&context.interrupt, || call.answer(&context))?;
        Ok(([(header::CONTENT_TYPE, "application/json")], reply))
    })
    .await
}

/// Stores a file byte for byte, and gives the name that was free.
async fn upload(State(app): Shared, Query(given): Query<Parameters>, body: Bytes) -> Response {
    on_worker_thread(move || {
        let length = body.len().checked_sub(given.weights.unwrap_or(0));
        let (file, weights) = body.split_at(length.context("the upload was cut short")?);
        let weights = given.weights.map(|_| weights);
        app.bench()?.change(|folder| folder.create(&given.name, file, weights))
    })
    .await
}

async fn download(State(app): Shared, Query(given): Query<Parameters>) -> Response {
    on_worker_thread(move || app.bench()?.workspace.bytes_of(&given.name)).await
}

async fn report(State(app): Shared, Query(given): Query<Parameters>) -> Response {
    if !app.secrets.opens_report(&given.key, &given.run) {
        return forbidden();
    }
    let headers = [
        (header::CONTENT_TYPE, "text/html; charset=utf-8"),
        (header::CONTENT_SECURITY_POLICY, REPORT_POLICY),
    ];
    on_worker_thread(move || Ok((headers, results::page(app.bench()?, &given.run)?))).await
}

/// Works on another thread, so that a slow script holds up no other request.
async fn on_worker_thread<T: IntoResponse + Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Response {
    match spawn_blocking(work).await.map_err(anyhow::Error::from).flatten() {
        Ok(reply) => reply.into_response(),
        Err(error) => {
            (StatusCode::UNPROCESSABLE_ENTITY, in_page_terms(&format!("{error:#}"))).into_response()
        }
    }
}
