//! Checks a caller's bearer token.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use axum::extract::{Request, State};
use axum::response::Response;
use http::header::AUTHORIZATION;
use tonic::Status;

use crate::AcceptsToken;
use crate::call::Rpc;
use crate::memory::Caller;

/// Notes who the token belongs to, or refuses the call. Health checks need no token.
pub(crate) async fn authenticate(
    State(tokens): State<Option<AcceptsToken>>,
    mut request: Request,
) -> Result<Request, Response> {
    let Some(accepts) = tokens.filter(|_| Rpc::of(&request) != Rpc::Health) else {
        return Ok(request);
    };
    let header = request.headers().get(AUTHORIZATION);
    let token = match header.and_then(|value| value.to_str().ok()?.split_once(' ')) {
        Some((scheme, token)) if scheme.eq_ignore_ascii_case("bearer") => token.trim(),
        _ => return Err(Status::unauthenticated("this server needs a bearer token").into_http()),
    };
    if !accepts(token) {
        return Err(Status::unauthenticated("the bearer token is not accepted").into_http());
    }
    let caller = Caller::Token(BuildHasherDefault::<DefaultHasher>::new().hash_one(token));
    request.extensions_mut().insert(caller);
    Ok(request)
}
