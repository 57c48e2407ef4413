//! A server as the user names it, and the addresses behind that name.

use std::collections::HashMap;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;
use std::{future, io};

use http::Uri;
use http::uri::Scheme;
use hyper_util::rt::TokioIo;
use parking_lot::Mutex;
use perfectplay_problem::text::quoted;
use perfectplay_server::{Server, socket};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpStream, lookup_host};
use tokio::time::timeout;
use tokio_util::either::Either;
use tonic::transport::Endpoint;
use tower::service_fn;

use super::credentials::Authorization;
use super::tls::TlsClient;
use super::{Credentials, REACH_TIME, Route, Secret};
use crate::Error;

const DEFAULT_PORT: u16 = 50_051;
/// The client reads replies at once, so a wide window costs no memory.
const STREAM_WINDOW: u32 = 8 << 20;
/// The wider this is, the more small frames h2 tolerates.
const CONNECTION_WINDOW: u32 = 1 << 30;
const KEEPALIVE: Duration = Duration::from_secs(10);

pub(crate) enum Target {
    Embedded(Arc<Route>),
    Remote(Box<Remote>),
}

pub(crate) struct Remote {
    url: String,
    host: String,
    port: u16,
    endpoint: Endpoint,
    tls: Option<Arc<Secret<Arc<TlsClient>>>>,
    authorization: Option<Arc<Authorization>>,
    routes: Mutex<HashMap<SocketAddr, Arc<Route>>>,
}

fn tuned(endpoint: Endpoint) -> Endpoint {
    endpoint
        .initial_stream_window_size(STREAM_WINDOW)
        .initial_connection_window_size(CONNECTION_WINDOW)
}

/// gRPC's own form of a name: `dns:HOST:PORT` or `dns:///HOST:PORT`.
fn without_dns_scheme(url: &str) -> Result<&str, &'static str> {
    let Some(rest) = url.strip_prefix("dns:") else { return Ok(url) };
    match rest.strip_prefix("///") {
        Some(name) => Ok(name),
        None if rest.starts_with("//") => {
            Err("only the system's name server can be used; write dns:///HOST:PORT")
        }
        // A host that is called `dns`.
        None if rest.parse::<u16>().is_ok() => Ok(url),
        None => Ok(rest),
    }
}

fn is_loopback(host: &str) -> bool {
    host.eq_ignore_ascii_case("localhost")
        || host.parse::<IpAddr>().is_ok_and(|address| address.to_canonical().is_loopback())
}

impl Target {
    pub(crate) fn embedded(server: Server) -> Self {
        let endpoint = tuned(Endpoint::from_static("http://embedded"));
        let connector =
            service_fn(move |_: Uri| future::ready(io::Result::Ok(TokioIo::new(server.connect()))));
        let dial = move || endpoint.connect_with_connector_lazy(connector.clone());
        Self::Embedded(Arc::new(Route::new("the embedded server".to_owned(), None, dial)))
    }

    pub(crate) fn remote(url: &str, credentials: &Credentials) -> Result<Self, Error> {
        let bad = |cause: &str| {
            Error::Settings(format!("cannot use the server {}: {cause}", quoted(url)))
        };
        let uri: Uri = without_dns_scheme(url)
            .map_err(bad)?
            .parse()
            .map_err(|_| bad("expected http://HOST:PORT or https://HOST:PORT"))?;
        let authority = uri
            .authority()
            .filter(|authority| !authority.host().is_empty())
            .ok_or_else(|| bad("it names no host"))?;
        let has_certificates = credentials.authority.is_some() || credentials.identity.is_some();
        let (scheme, usual_port) = match uri.scheme_str() {
            None => (if has_certificates { Scheme::HTTPS } else { Scheme::HTTP }, DEFAULT_PORT),
            Some("https") => (Scheme::HTTPS, 443),
            Some("http") if has_certificates => return Err(bad("certificates need https://")),
            Some("http") => (Scheme::HTTP, 80),
            Some(_) => return Err(bad("the scheme must be http or https")),
        };
        let port = match authority.port_u16() {
            _ if authority.as_str().contains('@') || !["", "/"].contains(&uri.path()) => {
                return Err(bad("it may hold only a host and a port"));
            }
            None if authority.as_str() != authority.host() => {
                return Err(bad("the port must be a number up to 65535"));
            }
            port => port.unwrap_or(usual_port),
        };
        let url = format!("{scheme}://{}:{port}", authority.host());
        let host = authority.host().trim_matches(['[', ']']).to_owned();

        let is_plain_by_default = uri.scheme().is_none() && scheme == Scheme::HTTP;
        if is_plain_by_default && credentials.token.is_some() && !is_loopback(&host) {
            let place = format!("{}:{port}", authority.host());
            return Err(bad(&format!(
                "the token would travel in clear text; write https://{place}, \
                 or http://{place} on a network that you trust"
            )));
        }

        let tls = if scheme == Scheme::HTTPS {
            let (host, credentials) = (host.clone(), credentials.clone());
            let tls = Secret::new(None, move || TlsClient::new(&host, &credentials).map(Arc::new));
            Some(Arc::new(tls.map_err(|cause| bad(&cause))?))
        } else {
            None
        };
        // The connector does TLS, so only the requests' origin may say https.
        let origin: Uri = url.parse().map_err(|_| bad("it is not a valid URL"))?;
        let endpoint = tuned(Endpoint::from_static("http://connector").origin(origin));
        let endpoint = endpoint.http2_keep_alive_interval(KEEPALIVE).keep_alive_timeout(KEEPALIVE);
        let authorization = credentials.authorization()?;
        Ok(Self::Remote(Box::new(Remote {
            url,
            host,
            port,
            endpoint,
            tls,
            authorization,
            routes: Mutex::default(),
        })))
    }

    /// One route for each address that the name has now.
    pub(crate) async fn routes(&self) -> Result<Vec<Arc<Route>>, Error> {
        let remote = match self {
            Self::Embedded(route) => return Ok(vec![Arc::clone(route)]),
            Self::Remote(remote) => remote,
        };
        let found = timeout(REACH_TIME, lookup_host((remote.host.as_str(), remote.port))).await;
        let mut routes = remote.routes.lock();
        match found.unwrap_or_else(|late| Err(late.into())) {
            Ok(addresses) => {
                let route_to = |address| {
                    (
                        address,
                        routes.get(&address).cloned().unwrap_or_else(|| remote.route_to(address)),
                    )
                };
                *routes = addresses.map(route_to).collect();
            }
            Err(error) if routes.is_empty() => {
                return Err(Error::unreachable(&remote.url, error.to_string()));
            }
            // Replicas may well outlive a fault of the name server.
            Err(_) => {}
        }
        Ok(routes.values().cloned().collect())
    }
}

impl Remote {
    fn route_to(&self, address: SocketAddr) -> Arc<Route> {
        let name = if self.host == address.ip().to_string() {
            self.url.clone()
        } else {
            format!("{} ({})", self.url, address.ip())
        };
        let tls = self.tls.clone();
        let connector = service_fn(move |_: Uri| {
            let connecting =
                timeout(REACH_TIME, connect(address, tls.as_deref().map(Secret::recent)));
            async { connecting.await?.map(TokioIo::new) }
        });
        let endpoint = self.endpoint.clone();
        Arc::new(Route::new(name, self.authorization.clone(), move || {
            endpoint.connect_with_connector_lazy(connector.clone())
        }))
    }
}

async fn connect(
    address: SocketAddr,
    tls: Option<Arc<TlsClient>>,
) -> io::Result<impl AsyncRead + AsyncWrite> {
    let stream = TcpStream::connect(address).await?;
    socket::tune(&stream);
    Ok(match tls {
        Some(tls) => Either::Left(Box::new(tls.connect(stream).await?)),
        None => Either::Right(stream),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::net::fixed;

    #[test]
    fn a_token_leaves_this_machine_in_clear_text_only_if_the_address_says_http() {
        let with_token = Credentials { token: Some(fixed("t".to_owned())), ..Default::default() };
        let allowed = ["LocalHost", "127.0.0.2:1", "[::1]:1", "dns:///localhost:1", "http://far:1"];
        for url in allowed {
            assert!(Target::remote(url, &with_token).is_ok(), "{url}");
        }
        for url in ["far", "192.0.2.1:1", "[2001:db8::1]", "dns:///far:1", "localhost.example:1"] {
            let refusal = Target::remote(url, &with_token).err().expect(url).to_string();
            assert!(refusal.contains("clear text"), "{refusal}");
            assert!(Target::remote(url, &Credentials::default()).is_ok(), "{url}");
        }
    }
}
