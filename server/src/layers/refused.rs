//! How a layer turns a call away.

use axum::response::{IntoResponse, Response};
use tonic::Status;

/// The response has the status in its headers, so gRPC's own retry policy may try again.
pub(crate) struct Refused(Status);

impl From<Status> for Refused {
    fn from(status: Status) -> Self {
        Self(status)
    }
}

impl IntoResponse for Refused {
    fn into_response(self) -> Response {
        self.0.into_http()
    }
}
