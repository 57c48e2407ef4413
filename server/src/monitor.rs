//! The plain HTTP port for Prometheus and for probes that cannot speak TLS.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use http::header::CONTENT_TYPE;
use http::{HeaderValue, Request, Response, StatusCode};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use tokio::net::TcpListener;
use tokio_util::task::AbortOnDropHandle;

use crate::state::State;
use crate::{observe, socket};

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
        let service = service_fn(move |request| {
            std::future::ready(Ok::<_, Infallible>(respond(&state, &request)))
        });
        let connection = http1::Builder::new()
            .keep_alive(false)
            .max_buf_size(16 << 10)
            .serve_connection(TokioIo::new(stream), service);
        open.push_back(AbortOnDropHandle::new(tokio::spawn(tokio::time::timeout(
            CONNECTION_LIFE,
            connection,
        ))));
    }
}

fn respond(state: &State, request: &Request<Incoming>) -> Response<String> {
    let plain = |status: StatusCode, text: &str| (status, "text/plain", format!("{text}\n"));
    let (status, content_type, body) = match request.uri().path() {
        "/metrics" => match observe::metrics_page(&state.snapshot()) {
            Ok(page) => (StatusCode::OK, OPEN_METRICS, page),
            Err(error) => plain(StatusCode::INTERNAL_SERVER_ERROR, &error.to_string()),
        },
        "/readyz" if state.draining.is_cancelled() => {
            plain(StatusCode::SERVICE_UNAVAILABLE, "draining")
        }
        "/readyz" | "/healthz" => plain(StatusCode::OK, "ok"),
        _ => plain(StatusCode::NOT_FOUND, "try /metrics, /healthz or /readyz"),
    };
    let mut response = Response::new(body);
    *response.status_mut() = status;
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(content_type));
    response
}
