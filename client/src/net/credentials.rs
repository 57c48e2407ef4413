//! What a client shows to a server, and whom it trusts.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use tonic::metadata::AsciiMetadataValue;

use super::{Secret, SecretSource};
use crate::Error;

#[derive(Clone, Default)]
pub(crate) struct Credentials {
    pub(crate) token: Option<SecretSource<String>>,
    /// Whether the token comes from a file, where it may be replaced.
    pub(crate) token_may_change: bool,
    pub(crate) authority: Option<SecretSource<Vec<u8>>>,
    /// A certificate and its key.
    pub(crate) identity: Option<[SecretSource<Vec<u8>>; 2]>,
}

/// The token for one server.
pub(crate) struct Authorization {
    header: Secret<AsciiMetadataValue>,
    may_change: bool,
    was_accepted: AtomicBool,
}

impl Credentials {
    pub(super) fn authorization(&self) -> Result<Option<Arc<Authorization>>, Error> {
        let Some(token) = self.token.clone() else { return Ok(None) };
        Ok(Some(Arc::new(Authorization {
            header: Secret::new(None, move || header_for(&token()?)).map_err(Error::Settings)?,
            may_change: self.token_may_change,
            was_accepted: AtomicBool::new(false),
        })))
    }
}

fn header_for(token: &str) -> Result<AsciiMetadataValue, String> {
    match format!("Bearer {token}").parse::<AsciiMetadataValue>() {
        Ok(mut header) if token.is_ascii() => {
            header.set_sensitive(true);
            Ok(header)
        }
        _ => Err("a token may hold only printable ASCII".to_owned()),
    }
}

impl Authorization {
    pub(super) fn header(&self) -> AsciiMetadataValue {
        self.header.current()
    }

    pub(super) fn note_accepted(&self) {
        self.was_accepted.store(true, Relaxed);
    }

    /// In a rotation, the server's file may change a little before or after the client's.
    pub(super) fn may_be_rotating(&self) -> bool {
        self.may_change && self.was_accepted.load(Relaxed)
    }
}
