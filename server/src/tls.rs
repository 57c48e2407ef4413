//! The settings of TLS, from PEM files.

use std::sync::Arc;

use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::crypto::{self, CryptoProvider};
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::rustls::server::WebPkiClientVerifier;
use tokio_rustls::rustls::{RootCertStore, ServerConfig};

use crate::TlsFiles;

/// Leaving the choice to rustls would panic in a program that also links another provider.
pub fn provider() -> Arc<CryptoProvider> {
    #[allow(deprecated, reason = "ring builds with no cmake")]
    let ring = || Arc::new(crypto::ring::default_provider());
    CryptoProvider::get_default().cloned().unwrap_or_else(ring)
}

/// The certificates in a file. `whose` names it in an error.
pub fn certificates(pem: &[u8], whose: &str) -> Result<Vec<CertificateDer<'static>>, String> {
    let all = CertificateDer::pem_slice_iter(pem).collect::<Result<Vec<_>, _>>().ok();
    all.filter(|all| !all.is_empty())
        .ok_or_else(|| format!("the {whose} file holds no PEM certificate"))
}

/// The private key in a file. `whose` names it in an error.
pub fn key(pem: &[u8], whose: &str) -> Result<PrivateKeyDer<'static>, String> {
    PrivateKeyDer::from_pem_slice(pem).map_err(|_| format!("the {whose} key file holds no PEM key"))
}

/// Rewords the failure of a handshake, where rustls does not say what to do about it.
pub fn explain(failure: &str) -> String {
    if failure.contains("CaUsedAsEndEntity") {
        "the peer's certificate is that of an authority, as `openssl req -x509` makes by default; \
         make it with `-addext basicConstraints=CA:FALSE`, and name its host in a subjectAltName"
            .to_owned()
    } else {
        failure.to_owned()
    }
}

pub(crate) fn acceptor(files: &TlsFiles) -> Result<TlsAcceptor, String> {
    let builder = ServerConfig::builder_with_provider(provider())
        .with_safe_default_protocol_versions()
        .map_err(|error| error.to_string())?;
    let builder = match &files.client_ca {
        None => builder.with_no_client_auth(),
        Some(source) => {
            let mut roots = RootCertStore::empty();
            roots.add_parsable_certificates(certificates(&source()?, "authority's")?);
            let verifier = WebPkiClientVerifier::builder_with_provider(roots.into(), provider());
            builder.with_client_cert_verifier(verifier.build().map_err(|error| error.to_string())?)
        }
    };
    let chain = certificates(&(files.certificate)()?, "server's")?;
    let mut config = builder
        .with_single_cert(chain, key(&(files.key)()?, "server's")?)
        .map_err(|error| format!("the certificate and key do not fit: {error}"))?;
    config.alpn_protocols = vec![b"h2".to_vec()];
    Ok(Arc::new(config).into())
}
