//! Admits each request and hands it to its method.

use std::sync::Arc;
use std::time::Instant;

use http::{HeaderValue, Request, Response};
use perfectplay_proto as proto;
use tonic::Status;
use tonic::body::Body;
use tonic_health::server::HealthReporter;
use tracing::Instrument;

use super::auth::AcceptedTokens;
use super::call::{Call, Inbox, shutting_down};
use super::connection::Connection;
use super::methods;
use super::standard::{self, REFLECTION, Standard, relay};
use crate::state::State;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Rpc {
    Solve,
    SolveStream,
    Analyze,
    GetStatus,
    Health,
    Reflection { is_alpha: bool },
    Unknown,
}

impl Rpc {
    fn of(path: &str) -> Self {
        match path {
            proto::SOLVE => Self::Solve,
            proto::SOLVE_STREAM => Self::SolveStream,
            proto::ANALYZE => Self::Analyze,
            proto::GET_STATUS => Self::GetStatus,
            _ if path.starts_with("/grpc.health.v1.Health/") => Self::Health,
            _ if path.starts_with("/grpc.reflection.v1.") => Self::Reflection { is_alpha: false },
            _ if path.starts_with("/grpc.reflection.v1alpha.") => {
                Self::Reflection { is_alpha: true }
            }
            _ => Self::Unknown,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Solve => "Solve",
            Self::SolveStream => "SolveStream",
            Self::Analyze => "Analyze",
            Self::GetStatus => "GetStatus",
            Self::Health => "Health",
            Self::Reflection { .. } => "Reflection",
            Self::Unknown => "Unknown",
        }
    }
}

pub(crate) struct Router {
    state: Arc<State>,
    tokens: AcceptedTokens,
    health: Standard,
}

impl Router {
    pub(crate) fn new(state: Arc<State>, tokens: AcceptedTokens, health: HealthReporter) -> Self {
        Self { state, tokens, health: standard::health(health) }
    }

    pub(crate) async fn respond(self: Arc<Self>, request: Request<Body>) -> Response<Body> {
        let (rpc, started) = (Rpc::of(request.uri().path()), Instant::now());
        let connection = request.extensions().get::<Arc<Connection>>().cloned();
        let connection = connection.expect("tonic attaches each socket's connection");
        let peer = connection.peer.map(tracing::field::display);
        let span = tracing::info_span!("call", method = rpc.name(), peer);
        let started_call = self.start(rpc, connection, request).instrument(span.clone()).await;
        let mut response = started_call.unwrap_or_else(|status| {
            span.in_scope(|| {
                self.state.workers.metrics.report_call(rpc.name(), &status, started.elapsed())
            });
            status.into_http()
        });
        response
            .headers_mut()
            .insert("grpc-accept-encoding", HeaderValue::from_static("identity,gzip"));
        response
    }

    async fn start(
        &self,
        rpc: Rpc,
        connection: Arc<Connection>,
        request: Request<Body>,
    ) -> Result<Response<Body>, Status> {
        let (state, name) = (&self.state, rpc.name());
        let (head, body) = request.into_parts();
        if rpc != Rpc::Health {
            self.tokens.check(&head.headers)?;
            if state.draining.is_cancelled() {
                return Err(shutting_down());
            }
            if connection.is_surplus {
                let most = state.config.max_connections;
                let cause =
                    format!("the server is at its limit of {most} connections (--max-connections)");
                return Err(Status::resource_exhausted(cause));
            }
        }
        let slots = if rpc == Rpc::Health { &state.health_slots } else { &state.call_slots };
        let admitted = Call::admit(state, slots, connection, &head.headers).await?;
        let request = Request::from_parts(head, body);
        let mut response = match rpc {
            Rpc::Unknown => return Err(Status::unimplemented("this server has no such method")),
            Rpc::Health => {
                let health = self.health.clone();
                admitted.start(name, async move |call| relay(&call, health, request).await)
            }
            Rpc::Reflection { is_alpha } => admitted.start(name, async move |call| {
                let reflection = REFLECTION[usize::from(is_alpha)].clone();
                tokio::select! {
                    result = relay(&call, reflection, request) => result,
                    () = call.state.draining.cancelled() => Err(shutting_down()),
                }
            }),
            Rpc::Solve | Rpc::SolveStream | Rpc::Analyze | Rpc::GetStatus => {
                let inbox = Inbox::new(request)?;
                admitted.start(name, async move |call| match rpc {
                    Rpc::Solve => methods::solve(&call, inbox).await,
                    Rpc::SolveStream => methods::solve_stream(&call, inbox).await,
                    Rpc::Analyze => methods::analyze(&call, inbox).await,
                    _ => methods::get_status(&call, inbox).await,
                })
            }
        };
        if rpc == Rpc::SolveStream {
            let headers = response.headers_mut();
            headers.insert(
                proto::REPLICA_HEADER,
                state.replica.parse().expect("hex digits are a valid header"),
            );
            headers.insert(proto::WORKERS_HEADER, state.config.workers.into());
        }
        Ok(response)
    }
}
