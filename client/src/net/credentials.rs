//! What a client shows to a server, and whom it trusts.

use tonic::metadata::AsciiMetadataValue;

use crate::Error;

#[derive(Clone, Default)]
pub(crate) struct Credentials {
    pub(crate) token: Option<String>,
    pub(crate) authority: Option<Vec<u8>>,
    pub(crate) identity: Option<(Vec<u8>, Vec<u8>)>,
}

impl Credentials {
    pub(super) fn authorization(&self) -> Result<Option<AsciiMetadataValue>, Error> {
        let Some(token) = &self.token else { return Ok(None) };
        match format!("Bearer {token}").parse::<AsciiMetadataValue>() {
            Ok(mut header) if token.is_ascii() => {
                header.set_sensitive(true);
                Ok(Some(header))
            }
            _ => Err(Error::Settings("a token may hold only printable ASCII".to_owned())),
        }
    }
}
