//! gRPC's standard services, health and reflection, which tonic implements.

use std::convert::Infallible;
use std::sync::LazyLock;

use bytes::Buf;
use http::{Request, Response, Uri};
use http_body_util::{BodyExt, Full};
use perfectplay_proto as proto;
use tonic::body::Body;
use tonic::{Code, Status};
use tonic_health::pb::health_server::HealthServer;
use tonic_health::server::{HealthReporter, HealthService};
use tower::ServiceExt;
use tower::util::BoxCloneSyncService;

use super::call::{Call, Inbox, framed, shutting_down};
use super::connection::LATE_CALL_WAIT;
use crate::memory::Message;

/// Health and reflection requests hold one name.
const STANDARD_REQUEST_BYTES: usize = 4 << 10;

pub(super) type Standard = BoxCloneSyncService<Request<Body>, Response<Body>, Infallible>;

/// Both versions of reflection, built on first use to keep start-up short.
static REFLECTION: LazyLock<[Standard; 2]> = LazyLock::new(|| {
    let builder = || {
        tonic_reflection::server::Builder::configure()
            .register_encoded_file_descriptor_set(proto::DESCRIPTORS)
            .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
    };
    let valid = "the descriptors were built with this program";
    [
        Standard::new(builder().build_v1().expect(valid)),
        Standard::new(builder().build_v1alpha().expect(valid)),
    ]
});

pub(super) fn health(reporter: HealthReporter) -> Standard {
    Standard::new(HealthServer::new(HealthService::from_health_reporter(reporter)))
}

pub(super) async fn check_health(
    call: &Call,
    inbox: Inbox,
    health: &Standard,
    method: &Uri,
) -> Result<(), Status> {
    let request = inbox.limited_to(STANDARD_REQUEST_BYTES).only_message(call).await?;
    until_drained(call, relay(call, health.clone(), method, request)).await
}

/// Each request of a stream stands alone.
pub(super) async fn reflect(
    call: &Call,
    inbox: Inbox,
    is_alpha: bool,
    method: &Uri,
) -> Result<(), Status> {
    let mut inbox = inbox.limited_to(STANDARD_REQUEST_BYTES);
    let answer_all = async {
        while let Some(request) = inbox.next_message(call).await? {
            relay(call, REFLECTION[usize::from(is_alpha)].clone(), method, request).await?;
        }
        Ok(())
    };
    until_drained(call, answer_all).await
}

/// These streams stay open for as long as their clients run, and must not hold up a drain.
async fn until_drained(
    call: &Call,
    work: impl Future<Output = Result<(), Status>>,
) -> Result<(), Status> {
    let drained = async {
        call.state.draining.cancelled().await;
        tokio::time::sleep(LATE_CALL_WAIT).await;
    };
    tokio::select! {
        result = work => result,
        () = drained => Err(shutting_down()),
    }
}

/// Has one of tonic's services answer one message. It runs inside a call of ours, so that the same
/// deadlines, limits and compression apply.
async fn relay(
    call: &Call,
    service: Standard,
    method: &Uri,
    request: Message,
) -> Result<(), Status> {
    let mut message = framed(request.bytes.clone());
    let mut forwarded =
        Request::new(Body::new(Full::new(message.copy_to_bytes(message.remaining()))));
    *forwarded.uri_mut() = method.clone();
    // A watcher who holds no request counts as idle, and gives way on a full server.
    drop(request);
    let Ok(response) = service.oneshot(forwarded).await;
    let mut status = Status::from_header_map(response.headers());
    let mut body = response.into_body();
    while let Some(frame) = body.frame().await {
        match frame?.into_data() {
            Ok(framed) => call.outbox.forward(&framed),
            Err(frame) => status = frame.trailers_ref().and_then(Status::from_header_map),
        }
        call.outbox.has_room().await;
    }
    match status {
        Some(status) if status.code() != Code::Ok => {
            Err(Status::new(status.code(), status.message()))
        }
        _ => Ok(()),
    }
}
