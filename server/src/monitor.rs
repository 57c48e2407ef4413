//! The plain HTTP port for Prometheus and for probes that cannot speak TLS.

use std::collections::VecDeque;
use std::future::ready;
use std::sync::Arc;
use std::time::Duration;

use http::header::CONTENT_TYPE;
use http::{Request, Response, StatusCode};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use prometheus_client::encoding::text;
use prometheus_client::metrics::counter::ConstCounter;
use prometheus_client::metrics::gauge::ConstGauge;
use tokio::net::TcpListener;
use tokio::time::timeout;
use tokio_util::task::AbortOnDropHandle;

use crate::socket;
use crate::state::State;

const CONNECTIONS: usize = 32;
const CONNECTION_LIFE: Duration = Duration::from_secs(10);
const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

pub(crate) async fn serve(listener: TcpListener, state: Arc<State>) {
    let mut open: VecDeque<AbortOnDropHandle<_>> = VecDeque::new();
    loop {
        let (stream, _) = socket::accept(&listener, || {}).await;
        // The oldest gives way, so that silent connections cannot lock a probe out.
        open.retain(|connection| !connection.is_finished());
        if open.len() >= CONNECTIONS {
            open.pop_front();
        }
        let state = Arc::clone(&state);
        let service =
            service_fn(move |asked: Request<_>| ready(respond(&state, asked.uri().path())));
        let connection = http1::Builder::new()
            .keep_alive(false)
            .max_buf_size(16 << 10)
            .serve_connection(TokioIo::new(stream), service);
        open.push_back(AbortOnDropHandle::new(tokio::spawn(timeout(CONNECTION_LIFE, connection))));
    }
}

fn respond(state: &State, path: &str) -> http::Result<Response<String>> {
    let (status, text) = match path {
        "/metrics" => {
            return Response::builder().header(CONTENT_TYPE, OPEN_METRICS).body(page(state));
        }
        "/readyz" if state.draining.is_cancelled() => (StatusCode::SERVICE_UNAVAILABLE, "draining"),
        "/readyz" | "/healthz" => (StatusCode::OK, "ok"),
        _ => (StatusCode::NOT_FOUND, "try /metrics, /healthz or /readyz"),
    };
    Response::builder().status(status).header(CONTENT_TYPE, "text/plain").body(format!("{text}\n"))
}

/// docs/service.md lists these metrics.
fn page(state: &State) -> String {
    let (pool, usage) = (&state.workers.pool, state.workers.solver.usage());
    let (mut registry, wait) = (state.workers.metrics.registry(), pool.oldest_wait().as_secs_f64());
    let reply_bytes: usize = state.reply_bytes.values().map(|pool| pool.in_use()).sum();
    for (name, help, value) in [
        ("queued_positions", "Positions that wait for a worker", pool.queued_positions() as f64),
        ("oldest_wait_seconds", "The age of the oldest job that waits", wait),
        ("workers", "Workers in each lane", state.config.workers as f64),
        ("busy_workers", "Jobs running now, in both lanes", pool.busy_workers() as f64),
        ("open_calls", "Calls in progress, health checks aside", state.call_slots.in_use() as f64),
        ("request_bytes", "Shared request memory in use", state.request_bytes.in_use() as f64),
        ("reply_bytes", "Shared reply memory in use", reply_bytes as f64),
        ("window_bytes", "Windows of waiting calls", state.window_bytes.in_use() as f64),
        ("table_entries", "Table entries of the direct method", usage.direct.entries as f64),
        ("table_bytes", "Their memory", usage.direct.bytes as f64),
        ("search_table_bytes", "Memory of the search method's entries", usage.search.bytes as f64),
        ("grundy_table_bytes", "Memory of the Grundy table", usage.grundy_bytes as f64),
    ] {
        registry.register(name, help, ConstGauge::new(value));
    }
    for (name, help, value) in [
        ("table_hits", "Look-ups of the direct method that found a value", usage.direct.hits),
        ("table_misses", "Look-ups that led to computing one", usage.direct.misses),
        ("table_evictions", "Entries dropped to make room", usage.direct.evictions),
    ] {
        registry.register(name, help, ConstCounter::new(value));
    }
    let mut page = String::new();
    text::encode(&mut page, &registry).expect("a string takes any text");
    page
}
