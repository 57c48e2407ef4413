//! Refuses a request that is not gRPC as this server speaks it.

use axum::body::Body;
use axum::extract::Request;
use axum::response::{IntoResponse, Response};
use http::header::{ALLOW, CONTENT_TYPE};
use http::{Method, StatusCode};
use perfectplay_problem::text::quoted;
use tonic::Status;

use crate::call::Rpc;

pub(super) const ENCODING: &str = "grpc-encoding";
pub(super) const ACCEPTED_ENCODINGS: (&str, &str) = ("grpc-accept-encoding", "identity,gzip");

pub(crate) async fn require_grpc(request: Request) -> Result<Request, Response> {
    let header = |name| request.headers().get(name).map(|value| value.to_str().unwrap_or("?"));
    let media_type = header(CONTENT_TYPE.as_str()).and_then(|value| value.split(';').next());
    let is_it = |ours| media_type.is_some_and(|theirs| theirs.trim().eq_ignore_ascii_case(ours));
    let refusal = |code: StatusCode, status: Status| {
        Err((code, [(ALLOW, "POST")], [ACCEPTED_ENCODINGS], status.into_http::<Body>())
            .into_response())
    };
    // gRPC's errors come with HTTP status 200, which other clients would take for success.
    let not_grpc = || Status::invalid_argument("the request is not gRPC with protobuf messages");
    if !(is_it("application/grpc") || is_it("application/grpc+proto")) {
        refusal(StatusCode::UNSUPPORTED_MEDIA_TYPE, not_grpc())
    } else if request.method() != Method::POST {
        refusal(StatusCode::METHOD_NOT_ALLOWED, not_grpc())
    } else if let Some(other) = header(ENCODING).filter(|name| !["identity", "gzip"].contains(name))
    {
        let cause = format!("the compression {} is not gzip or identity", quoted(other));
        refusal(StatusCode::OK, Status::unimplemented(cause))
    } else if Rpc::of(&request) == Rpc::Unknown {
        refusal(StatusCode::OK, Status::unimplemented("this server has no such method"))
    } else {
        Ok(request)
    }
}
