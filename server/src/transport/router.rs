//! Admits each request and hands it to its method.

use std::future::poll_fn;
use std::sync::Arc;
use std::time::Instant;

use bytes::Bytes;
use h2::RecvStream;
use h2::server::SendResponse;
use http::header::{ALLOW, CONTENT_TYPE};
use http::request::Parts;
use http::{HeaderValue, Method, Request, Response, StatusCode};
use perfectplay_proto::{self as proto, Reason};
use tonic::Status;
use tonic_health::server::HealthReporter;
use tracing::Instrument;

use super::auth::AcceptedTokens;
use super::call::{Call, Inbox, Received, Slot, Slots, caller_left, linger};
use super::connection::Connection;
use super::methods;
use super::standard::{self, Standard};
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
            "/grpc.health.v1.Health/Check" | "/grpc.health.v1.Health/Watch" => Self::Health,
            "/grpc.reflection.v1.ServerReflection/ServerReflectionInfo" => {
                Self::Reflection { is_alpha: false }
            }
            "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo" => {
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

    /// Answers one request, on a task of its own.
    pub(super) fn spawn_call(
        self: &Arc<Self>,
        connection: &Arc<Connection>,
        request: Request<RecvStream>,
        respond: SendResponse<Bytes>,
    ) {
        let (head, mut body) = request.into_parts();
        let (rpc, started) = (Rpc::of(head.uri.path()), Instant::now());
        let peer = connection.peer.map(tracing::field::display);
        let span = tracing::info_span!("call", method = rpc.name(), peer);
        let (router, connection, in_use) =
            (Arc::clone(self), Arc::clone(connection), connection.begin_call());
        let task = async move {
            let received = Received::new(&mut body, connection.window.open_call());
            let status = tokio::select! {
                biased;
                never = received.receive(&mut body) => match never {},
                status = router.answer(rpc, &head, &connection, &received, respond) => status,
            };
            router.state.workers.metrics.report_call(rpc.name(), &status, started.elapsed());
            drop((in_use, received));
            linger(body).await;
        };
        tokio::spawn(task.instrument(span));
    }

    /// Returns how the call ended.
    async fn answer(
        &self,
        rpc: Rpc,
        head: &Parts,
        connection: &Arc<Connection>,
        received: &Arc<Received>,
        mut respond: SendResponse<Bytes>,
    ) -> Status {
        if let Err(code) = check_protocol(head) {
            let refusal = Response::builder().status(code).header(ALLOW, "POST").body(());
            let _ = respond.send_response(refusal.expect("the header is valid"), true);
            return Status::invalid_argument("the request is not gRPC with protobuf messages");
        }
        let admitted = tokio::select! {
            biased;
            admitted = self.admit(rpc, head, connection, received) => admitted,
            _ = poll_fn(|context| respond.poll_reset(context)) => return caller_left(),
        };
        let mut response = self.response_head(rpc);
        let (call, slot, inbox) = match admitted {
            Ok(admitted) => admitted,
            Err(status) => {
                let _ = status.add_header(response.headers_mut());
                let _ = respond.send_response(response, true);
                return status;
            }
        };
        let Ok(replies) = respond.send_response(response, false) else { return caller_left() };
        let work = async {
            match rpc {
                Rpc::Solve => methods::solve(&call, inbox).await,
                Rpc::SolveStream => {
                    connection.window.widen();
                    let resends = head.headers.contains_key(proto::RESENDS_HEADER);
                    methods::solve_stream(&call, inbox, resends).await
                }
                Rpc::Analyze => methods::analyze(&call, inbox).await,
                Rpc::GetStatus => methods::get_status(&call, inbox).await,
                Rpc::Health => standard::check_health(&call, inbox, &self.health, &head.uri).await,
                Rpc::Reflection { is_alpha } => {
                    standard::reflect(&call, inbox, is_alpha, &head.uri).await
                }
                Rpc::Unknown => Err(no_such_method()),
            }
        };
        call.run(slot, replies, work).await
    }

    async fn admit(
        &self,
        rpc: Rpc,
        head: &Parts,
        connection: &Arc<Connection>,
        received: &Arc<Received>,
    ) -> Result<(Call, Slot, Inbox), Status> {
        let (slots, token_holder) = match rpc {
            Rpc::Health => (Slots::Health, None),
            _ => (Slots::Calls, self.tokens.check(&head.headers)?),
        };
        if rpc == Rpc::Unknown {
            return Err(no_such_method());
        }
        if connection.is_surplus && rpc != Rpc::Health {
            let most = self.state.config.max_connections;
            return Err(Reason::Busy.status(format!(
                "the server is at its limit of {most} connections (--max-connections)"
            )));
        }
        let inbox = Inbox::new(&head.headers, received)?;
        let caller = token_holder.unwrap_or_else(|| connection.caller());
        let (call, slot) =
            Call::admit(&self.state, slots, caller, connection, received, &head.headers).await?;
        Ok((call, slot, inbox))
    }

    fn response_head(&self, rpc: Rpc) -> Response<()> {
        let mut response = Response::new(());
        let headers = response.headers_mut();
        headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/grpc"));
        headers.insert("grpc-accept-encoding", HeaderValue::from_static("identity,gzip"));
        if rpc == Rpc::SolveStream {
            let replica = self.state.replica.parse().expect("hex digits are a valid header");
            headers.insert(proto::REPLICA_HEADER, replica);
            headers.insert(proto::WORKERS_HEADER, self.state.config.workers.into());
        }
        response
    }
}

fn no_such_method() -> Status {
    Status::unimplemented("this server has no such method")
}

/// gRPC's errors come with HTTP status 200, which other clients would take for success.
fn check_protocol(head: &Parts) -> Result<(), StatusCode> {
    let content_type = head.headers.get(CONTENT_TYPE).and_then(|value| value.to_str().ok());
    let media_type = content_type.and_then(|value| value.split(';').next()).unwrap_or_default();
    let is_it = |ours: &&str| media_type.trim().eq_ignore_ascii_case(ours);
    if !["application/grpc", "application/grpc+proto"].iter().any(is_it) {
        Err(StatusCode::UNSUPPORTED_MEDIA_TYPE)
    } else if head.method != Method::POST {
        Err(StatusCode::METHOD_NOT_ALLOWED)
    } else {
        Ok(())
    }
}
