//! The flags that say who may call a server, and the files that they name.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use perfectplay_server::{AcceptsToken, CurrentTls, Security};
use sha2::{Digest, Sha256};
use subtle::{Choice, ConstantTimeEq};
use tokio_rustls::rustls::server::WebPkiClientVerifier;
use tokio_rustls::rustls::server::danger::ClientCertVerifier;
use tokio_rustls::rustls::{RootCertStore, ServerConfig};

use super::{secret_file, token_file};
use crate::cli::CommandError;
use crate::net::Secret;
use crate::net::pem::{certificates, identity, provider};

/// Comparing digests hides a token's length as well as its bytes.
type Digests = Arc<[[u8; 32]]>;

#[derive(Args)]
#[command(next_help_heading = "Access")]
pub(crate) struct Access {
    /// Accept only the bearer tokens in this file, one a line
    #[arg(long, value_name = "FILE", env = "PERFECTPLAY_TOKEN_FILE")]
    token_file: Option<PathBuf>,
    /// Serve TLS with this PEM certificate chain
    #[arg(long, value_name = "FILE", env = "PERFECTPLAY_TLS_CERT", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// The key of that certificate
    #[arg(long, value_name = "FILE", env = "PERFECTPLAY_TLS_KEY", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    /// Accept only clients with a certificate from this authority
    #[arg(long, value_name = "FILE", env = "PERFECTPLAY_TLS_CLIENT_CA", requires = "tls_cert")]
    tls_client_ca: Option<PathBuf>,
    /// Listen beyond loopback with neither tokens nor client certificates
    #[arg(long, env = "PERFECTPLAY_ALLOW_ANONYMOUS")]
    #[arg(value_parser = clap::builder::BoolishValueParser::new())]
    allow_anonymous: bool,
}

impl Access {
    pub(crate) fn security(&self, listen: SocketAddr) -> Result<Security, CommandError> {
        let tokens = self.token_file.as_deref().map(accepts_token).transpose()?;
        let tls = match (&self.tls_cert, &self.tls_key) {
            (Some(chain), Some(key)) => Some(tls(chain, key, self.tls_client_ca.as_deref())?),
            _ => None,
        };
        let authenticates = tokens.is_some() || self.tls_client_ca.is_some();
        if !(listen.ip().is_loopback() || authenticates || self.allow_anonymous) {
            return Err(CommandError::Usage(format!(
                "{listen} is open to other machines: give --token-file or --tls-client-ca, \
                 or else --allow-anonymous"
            )));
        }
        Ok(Security { tokens, tls })
    }
}

fn accepts_token(path: &Path) -> Result<AcceptsToken, CommandError> {
    let tokens = token_file(path)?;
    let digests = move || Ok(tokens()?.iter().map(|token| Sha256::digest(token).into()).collect());
    let accepted = Secret::new(Some(Digests::default()), digests).map_err(CommandError::Usage)?;
    Ok(Arc::new(move |token| {
        let digest = Sha256::digest(token);
        let is_among = |known: Digests| -> bool {
            known.iter().fold(Choice::from(0), |any, known| any | known.ct_eq(&digest)).into()
        };
        // A token that was added just now must work at once.
        is_among(accepted.recent()) || is_among(accepted.current())
    }))
}

fn tls(chain: &Path, key: &Path, client_ca: Option<&Path>) -> Result<CurrentTls, CommandError> {
    let unusable = |cause| {
        CommandError::Usage(format!("cannot use --tls-cert, its key or authority: {cause}"))
    };
    let (chain, key) = (secret_file("--tls-cert", chain)?, secret_file("--tls-key", key)?);
    let client_ca = client_ca.map(|path| secret_file("--tls-client-ca", path)).transpose()?;
    let own =
        Secret::new(None, move || identity(&chain()?, &key()?, "server's")).map_err(unusable)?;
    let acceptor = Secret::new(Some(None), move || {
        let clients = match &client_ca {
            Some(pem) => signed_by(&pem()?)?,
            None => WebPkiClientVerifier::no_client_auth(),
        };
        let mut config = ServerConfig::builder_with_provider(provider())
            .with_safe_default_protocol_versions()
            .map_err(|error| error.to_string())?
            .with_client_cert_verifier(clients)
            .with_cert_resolver(own.current());
        config.alpn_protocols = vec![b"h2".to_vec()];
        Ok(Some(Arc::new(config).into()))
    });
    let acceptor = acceptor.map_err(unusable)?;
    Ok(Arc::new(move || acceptor.recent()))
}

fn signed_by(authority: &[u8]) -> Result<Arc<dyn ClientCertVerifier>, String> {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(certificates(authority, "authority's")?);
    let verifier = WebPkiClientVerifier::builder_with_provider(roots.into(), provider());
    verifier.build().map_err(|error| error.to_string())
}
