//! Refuses a request that is not gRPC as this server speaks it.

use axum::extract::Request;
use axum::response::{IntoResponse, Response};
use http::header::{ALLOW, CONTENT_TYPE};
use http::{Method, StatusCode};
use perfectplay_solver::text::quoted;
use tonic::Status;

pub(super) const ENCODING: &str = "grpc-encoding";
pub(super) const ACCEPTED_ENCODINGS: (&str, &str) = ("grpc-accept-encoding", "identity,gzip");

pub(crate) async fn require_grpc(request: Request) -> Result<Request, Response> {
    let header = |name| request.headers().get(name).map(|value| value.to_str().unwrap_or("?"));
    let media_type = header(CONTENT_TYPE.as_str()).and_then(|value| value.split(';').next());
    let is_it = |ours| media_type.is_some_and(|theirs| theirs.trim().eq_ignore_ascii_case(ours));
    let refusal: fn(Status) -> Response = Status::into_http;
    // gRPC's errors come with HTTP status 200, which other clients would take for success.
    let not_grpc = |code: StatusCode| {
        let status = Status::invalid_argument("the request is not gRPC with protobuf messages");
        Err((code, [(ALLOW, "POST")], refusal(status)).into_response())
    };
    if !(is_it("application/grpc") || is_it("application/grpc+proto")) {
        not_grpc(StatusCode::UNSUPPORTED_MEDIA_TYPE)
    } else if request.method() != Method::POST {
        not_grpc(StatusCode::METHOD_NOT_ALLOWED)
    } else if let Some(other) = header(ENCODING).filter(|name| !["identity", "gzip"].contains(name))
    {
        let cause = format!("the compression {} is not gzip or identity", quoted(other));
        Err(([ACCEPTED_ENCODINGS], refusal(Status::unimplemented(cause))).into_response())
    } else {
        Ok(request)
    }
}
