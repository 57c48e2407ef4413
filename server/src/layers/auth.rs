//! Checks a caller's bearer token.

use std::sync::Arc;

use axum::extract::{Request, State};
use bytes::Buf;
use http::HeaderMap;
use http::header::AUTHORIZATION;
use sha2::{Digest, Sha256};
use subtle::{Choice, ConstantTimeEq};
use tonic::Status;

use super::refused::Refused;
use crate::call::Rpc;
use crate::memory::Caller;
use crate::{Secret, Source};

/// Comparing digests hides a token's length as well as its bytes.
type Digests = Arc<[[u8; 32]]>;

/// The accepted bearer tokens, if the server asks for one.
pub(crate) struct AcceptedTokens(Option<Secret<Digests>>);

/// Notes who the token belongs to, or refuses the call. Health checks need no token.
pub(crate) async fn authenticate(
    State(tokens): State<Arc<AcceptedTokens>>,
    mut request: Request,
) -> Result<Request, Refused> {
    if Rpc::of(&request) != Rpc::Health
        && let Some(caller) = tokens.check(request.headers())?
    {
        request.extensions_mut().insert(caller);
    }
    Ok(request)
}

impl AcceptedTokens {
    pub(crate) fn new(tokens: Option<Source<Vec<String>>>) -> Result<Self, String> {
        let Some(tokens) = tokens else { return Ok(Self(None)) };
        let digests =
            move || Ok(tokens()?.iter().map(|token| Sha256::digest(token).into()).collect());
        Ok(Self(Some(Secret::new(digests)?)))
    }

    /// Who the token belongs to, if one is asked for.
    fn check(&self, headers: &HeaderMap) -> Result<Option<Caller>, Status> {
        let Some(accepted) = &self.0 else { return Ok(None) };
        let token = headers
            .get(AUTHORIZATION)
            .and_then(|value| value.to_str().ok()?.split_once(' '))
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
            .ok_or_else(|| Status::unauthenticated("this server needs a bearer token"))?
            .1;
        let digest = Sha256::digest(token.trim());
        let is_among = |known: Digests| -> bool {
            known.iter().fold(Choice::from(0), |any, known| any | known.ct_eq(&digest)).into()
        };
        // A token that was added just now must work at once.
        if is_among(accepted.recent()) || is_among(accepted.current()) {
            Ok(Some(Caller::Token((&digest[..]).get_u64())))
        } else {
            Err(Status::unauthenticated("the bearer token is not accepted"))
        }
    }
}
