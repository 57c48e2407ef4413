//! Gives each call a span, and logs and counts its ending.

use std::sync::{Arc, OnceLock};
use std::time::Instant;

use axum::Extension;
use axum::extract::{self, Request};
use axum::middleware::Next;
use axum::response::Response;
use tonic::Status;
use tracing::{Instrument, Span};

use crate::call::{Rpc, caller_left};
use crate::connection::Connection;
use crate::state::State;

/// It is filed when the last layer drops it.
pub(crate) struct CallReport {
    pub(super) status: OnceLock<Status>,
    state: Arc<State>,
    method: &'static str,
    started: Instant,
    span: Span,
    connection: Arc<Connection>,
}

pub(crate) async fn report(
    extract::State(state): extract::State<Arc<State>>,
    Extension(connection): Extension<Arc<Connection>>,
    mut request: Request,
    next: Next,
) -> Response {
    let (method, peer) = (Rpc::of(&request).into(), connection.peer.map(tracing::field::display));
    let report = Arc::new(CallReport {
        status: OnceLock::new(),
        state,
        method,
        started: Instant::now(),
        span: tracing::info_span!("call", method, peer),
        connection,
    });
    report.connection.add_calls(1);
    request.extensions_mut().insert(Arc::clone(&report));
    let response = next.run(request).instrument(report.span.clone()).await;
    if let Some(refusal) = Status::from_header_map(response.headers()) {
        let _ = report.status.set(refusal);
    }
    response
}

impl Drop for CallReport {
    fn drop(&mut self) {
        let (status, _span) = (self.status.take().unwrap_or_else(caller_left), self.span.enter());
        self.state.workers.metrics.report_call(self.method, &status, self.started.elapsed());
        self.connection.add_calls(-1);
    }
}
