//! Serves a page to this machine's browser alone.

use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::mpsc;
use std::time::Duration;

use anyhow::{Context, Result};
use axum::Router;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use plylab_common::limits;
use tokio::sync::oneshot;

/// How long the last responses are given to leave.
const SHUTDOWN_WAIT: Duration = Duration::from_millis(500);
/// For a response that sets none of its own.
const POLICY: &str = "default-src 'none'; frame-ancestors 'none'";

/// Serves until it is dropped.
pub struct Server {
    pub address: SocketAddr,
    stop: Option<oneshot::Sender<()>>,
    stopped: mpsc::Receiver<std::io::Result<()>>,
}

/// Port 0 takes any that is free.
pub fn bind(port: u16) -> Result<TcpListener> {
    TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .with_context(|| format!("cannot serve the page on port {port}; give another --port"))
}

impl Server {
    pub fn start(listener: TcpListener, routes: Router) -> Result<Self> {
        listener.set_nonblocking(true)?;
        let address = listener.local_addr()?;
        let runtime = tokio::runtime::Builder::new_current_thread()
            .thread_stack_size(limits::STACK_BYTES)
            .enable_all()
            .build()?;
        let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
        let ((stop, stopping), (done, stopped)) = (oneshot::channel(), mpsc::channel());
        let routes = routes.layer(middleware::from_fn_with_state(address.port(), guard));
        let serving = axum::serve(listener, routes)
            .with_graceful_shutdown(async { stopping.await.unwrap_or_default() });
        std::thread::Builder::new()
            .spawn(move || done.send(runtime.block_on(serving.into_future())))?;
        Ok(Self { address, stop: Some(stop), stopped })
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.stop.take();
        let _ = self.stopped.recv_timeout(SHUTDOWN_WAIT);
    }
}

/// Another site's page could otherwise use ours, under either name.
async fn guard(State(port): State<u16>, request: Request, next: Next) -> Response {
    if !is_local(request.headers(), port) {
        let advice = format!("plylab answers only at http://127.0.0.1:{port}/\n");
        return (StatusCode::FORBIDDEN, advice).into_response();
    }
    let headers = [
        // An address may hold a token.
        (header::REFERRER_POLICY, "origin"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    let mut response = (headers, next.run(request).await).into_response();
    let policy = response.headers_mut().entry(header::CONTENT_SECURITY_POLICY);
    policy.or_insert(HeaderValue::from_static(POLICY));
    response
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
