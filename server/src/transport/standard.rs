//! gRPC's standard services, health and reflection, which tonic implements.

use std::convert::Infallible;
use std::sync::LazyLock;

use http::{Request, Response};
use http_body_util::BodyExt;
use perfectplay_proto as proto;
use tonic::body::Body;
use tonic::{Code, Status};
use tonic_health::pb::health_server::HealthServer;
use tonic_health::server::{HealthReporter, HealthService};
use tower::ServiceExt;
use tower::util::BoxCloneSyncService;

use super::call::Call;

/// Health and reflection requests hold one name.
const STANDARD_REQUEST_BYTES: usize = 4 << 10;

pub(super) type Standard = BoxCloneSyncService<Request<Body>, Response<Body>, Infallible>;

/// Both versions of reflection, built on first use to keep start-up short.
pub(super) static REFLECTION: LazyLock<[Standard; 2]> = LazyLock::new(|| {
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

pub(super) fn health(reporter: HealthReporter) -> Standard {
    let health = HealthServer::new(HealthService::from_health_reporter(reporter));
    Standard::new(health.max_decoding_message_size(STANDARD_REQUEST_BYTES))
}

/// Runs one of tonic's standard services inside a call, so that deadlines and limits apply to it.
pub(super) async fn relay(
    call: &Call,
    service: Standard,
    request: Request<Body>,
) -> Result<(), Status> {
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
    match status {
        Some(status) if status.code() != Code::Ok => {
            Err(Status::new(status.code(), status.message()))
        }
        _ => Ok(()),
    }
}
