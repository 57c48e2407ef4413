//! The client's side of TLS.
//!
//! In TLS 1.3 a server refuses a client's certificate only after the handshake, and tonic reports
//! that as a broken pipe. Here the connection waits for the verdict, so that it is not retried.

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use tokio::io::AsyncBufReadExt;
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;
use tokio_rustls::client::TlsStream;
use tokio_rustls::rustls::client::ResolvesClientCert;
use tokio_rustls::rustls::pki_types::ServerName;
use tokio_rustls::rustls::sign::CertifiedKey;
use tokio_rustls::rustls::{ClientConfig, SignatureScheme};

use super::Credentials;
use super::pem::{certificates, identity, provider};
use super::trust::Trust;

/// Our server speaks first, but a proxy that accepts the certificate may wait for the client.
const VERDICT_TIME: Duration = Duration::from_secs(1);

pub(crate) struct TlsClient {
    config: ClientConfig,
    host: ServerName<'static>,
}

/// Notes whether the server asks for a certificate.
#[derive(Debug)]
struct Asked {
    identity: Arc<dyn ResolvesClientCert>,
    is_asked: AtomicBool,
}

impl ResolvesClientCert for Asked {
    fn resolve(
        &self,
        authorities: &[&[u8]],
        schemes: &[SignatureScheme],
    ) -> Option<Arc<CertifiedKey>> {
        self.is_asked.store(true, Relaxed);
        self.identity.resolve(authorities, schemes)
    }

    fn has_certs(&self) -> bool {
        self.identity.has_certs()
    }
}

impl TlsClient {
    pub(crate) fn new(host: &str, credentials: &Credentials) -> Result<Self, String> {
        let trust = Trust::new(match &credentials.authority {
            Some(pem) => certificates(&pem()?, "authority's")?,
            None => rustls_native_certs::load_native_certs().certs,
        })?;
        let builder = ClientConfig::builder_with_provider(provider())
            .with_safe_default_protocol_versions()
            .map_err(|error| error.to_string())?
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(trust));
        let mut config = match &credentials.identity {
            None => builder.with_no_client_auth(),
            Some([chain, key]) => {
                builder.with_client_cert_resolver(identity(&chain()?, &key()?, "client's")?)
            }
        };
        config.alpn_protocols = vec![b"h2".to_vec()];
        Ok(Self {
            config,
            host: ServerName::try_from(host.to_owned()).map_err(|error| error.to_string())?,
        })
    }

    pub(crate) async fn connect(&self, stream: TcpStream) -> io::Result<TlsStream<TcpStream>> {
        let mut config = self.config.clone();
        let asked =
            Arc::new(Asked { identity: config.client_auth_cert_resolver, is_asked: false.into() });
        config.client_auth_cert_resolver = asked.clone();
        let mut stream =
            TlsConnector::from(Arc::new(config)).connect(self.host.clone(), stream).await?;
        if asked.is_asked.load(Relaxed)
            && let Ok(verdict) = tokio::time::timeout(VERDICT_TIME, stream.fill_buf()).await
        {
            verdict?;
        }
        Ok(stream)
    }
}
