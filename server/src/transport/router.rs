//! Admits each request and hands it to its method.

use std::convert::Infallible;
use std::sync::{Arc, LazyLock};
use std::time::Instant;

use http::{HeaderValue, Request, Response};
use http_body_util::BodyExt;
use perfectplay_proto as proto;
use tonic::body::Body;
use tonic::{Code, Status};
use tonic_health::pb::health_server::HealthServer;
use tonic_health::server::{HealthReporter, HealthService};
use tower::ServiceExt;
use tower::util::BoxCloneSyncService;
use tracing::Instrument;

use super::auth::AcceptedTokens;
use super::call::{Call, Inbox, report_end, shutting_down};
use super::connections::Connection;
use super::methods;
use crate::state::State;

/// Health and reflection requests hold one name.
const STANDARD_REQUEST_BYTES: usize = 4 << 10;

type Standard = BoxCloneSyncService<Request<Body>, Response<Body>, Infallible>;

/// Both versions of reflection, built on first use to keep start-up short.
static REFLECTION: LazyLock<[Standard; 2]> = LazyLock::new(|| {
    let builder = || {
        tonic_reflection::server::Builder::configure()
            .register_encoded_file_descriptor_set(proto::DESCRIPTORS)
            .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
    };
    let valid = "the descriptors were built with this program";
    [
        Standard::new(
            builder().build_v1().expect(valid).max_decoding_message_size(STANDARD_REQUEST_BYTES),
        ),
        Standard::new(
            builder()
                .build_v1alpha()
                .expect(valid)
                .max_decoding_message_size(STANDARD_REQUEST_BYTES),
        ),
    ]
});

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
        let health = HealthServer::new(HealthService::from_health_reporter(health));
        Self {
            state,
            tokens,
            health: Standard::new(health.max_decoding_message_size(STANDARD_REQUEST_BYTES)),
        }
    }

    pub(crate) async fn respond(self: Arc<Self>, request: Request<Body>) -> Response<Body> {
        let (rpc, started) = (Rpc::of(request.uri().path()), Instant::now());
        let connection = request.extensions().get::<Arc<Connection>>().cloned();
        let connection = connection.expect("tonic attaches each socket's connection");
        let peer = connection.peer.map(tracing::field::display);
        let span = tracing::info_span!("call", method = rpc.name(), peer);
        let started_call = self.start(rpc, connection, request).instrument(span.clone()).await;
        let mut response = started_call.unwrap_or_else(|status| {
            span.in_scope(|| report_end(&self.state, rpc.name(), &status, started.elapsed()));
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

/// Runs one of tonic's standard services inside a call, so that deadlines and limits apply to it.
async fn relay(call: &Call, service: Standard, request: Request<Body>) -> Result<(), Status> {
    let Ok(response) = service.oneshot(request).await;
    let mut status = Status::from_header_map(response.headers());
    let mut body = response.into_body();
    while let Some(frame) = body.frame().await {
        match frame?.into_data() {
            Ok(framed) => call.outbox.forward(&framed),
            Err(frame) => status = frame.trailers_ref().and_then(Status::from_header_map),
        }
        call.outbox.has_room().await;
    }
    status
        .filter(|status| status.code() != Code::Ok)
        .map_or(Ok(()), |status| Err(Status::new(status.code(), status.message())))
}
