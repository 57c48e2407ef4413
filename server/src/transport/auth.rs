//! Checks a caller's bearer token.

use http::HeaderMap;
use http::header::AUTHORIZATION;
use sha2::{Digest, Sha256};
use subtle::{Choice, ConstantTimeEq};
use tonic::Status;

/// The accepted bearer tokens. Comparing digests hides a token's length as well as its bytes.
pub(crate) struct AcceptedTokens(Vec<[u8; 32]>);

impl AcceptedTokens {
    pub(crate) fn new(tokens: &[String]) -> Self {
        Self(tokens.iter().map(|token| Sha256::digest(token).into()).collect())
    }

    pub(crate) fn check(&self, headers: &HeaderMap) -> Result<(), Status> {
        if self.0.is_empty() {
            return Ok(());
        }
        let token = headers
            .get(AUTHORIZATION)
            .and_then(|value| value.to_str().ok()?.split_once(' '))
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
            .ok_or_else(|| Status::unauthenticated("this server needs a bearer token"))?
            .1;
        let digest = Sha256::digest(token.trim());
        let is_known = self.0.iter().fold(Choice::from(0), |any, known| any | known.ct_eq(&digest));
        if is_known.into() {
            Ok(())
        } else {
            Err(Status::unauthenticated("the bearer token is not accepted"))
        }
    }
}
