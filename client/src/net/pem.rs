//! Reads certificates and keys for either end of TLS.

use std::sync::Arc;

use perfectplay_server::explain_handshake;
use tokio_rustls::rustls::Error;
use tokio_rustls::rustls::crypto::{self, CryptoProvider};
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::rustls::sign::{CertifiedKey, SingleCertAndKey};

/// Leaving the choice to rustls would panic in a program that also links another provider.
pub(crate) fn provider() -> Arc<CryptoProvider> {
    #[allow(deprecated, reason = "ring builds with no cmake")]
    let ring = || Arc::new(crypto::ring::default_provider());
    CryptoProvider::get_default().cloned().unwrap_or_else(ring)
}

/// The certificates in a file. `whose` names it in an error.
pub(crate) fn certificates(
    pem: &[u8],
    whose: &str,
) -> Result<Vec<CertificateDer<'static>>, String> {
    let all = CertificateDer::pem_slice_iter(pem).collect::<Result<Vec<_>, _>>().ok();
    all.filter(|all| !all.is_empty())
        .ok_or_else(|| format!("the {whose} file holds no PEM certificate"))
}

/// A certificate chain with its key. `whose` names them in an error.
pub(crate) fn identity(
    chain: &[u8],
    key: &[u8],
    whose: &str,
) -> Result<Arc<SingleCertAndKey>, String> {
    let chain = certificates(chain, whose)?;
    let key = PrivateKeyDer::from_pem_slice(key).map_err(|_| {
        if String::from_utf8_lossy(key).contains("ENCRYPTED") {
            format!("the {whose} key has a passphrase; remove it with `openssl pkey`")
        } else {
            format!("the {whose} key file holds no PEM key")
        }
    })?;
    match CertifiedKey::from_der(chain, key, &provider()) {
        Ok(identity) => Ok(Arc::new(identity.into())),
        Err(Error::InconsistentKeys(_)) => Err(format!(
            "the {whose} certificate and key do not fit; in a chain, the key's own comes first"
        )),
        Err(fault @ Error::InvalidCertificate(_)) => {
            Err(format!("in the {whose} file, {}", explain_handshake(&fault.to_string())))
        }
        Err(_) => Err(format!(
            "the {whose} key must be RSA of 2,048 to 4,096 bits, ECDSA on P-256 or P-384, or Ed25519"
        )),
    }
}
