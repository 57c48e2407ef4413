//! Makes a [`Client`] from its settings.

use std::fmt;
use std::time::Duration;

use perfectplay_problem::Method;
use perfectplay_server::{Config, Server};

use crate::net::{Capacity, Cluster, Credentials, Target, fixed, reach};
use crate::{Client, Error};

/// The settings of a [`Client`].
///
/// ```no_run
/// # async fn example() -> Result<(), Box<dyn std::error::Error>> {
/// let client = perfectplay::Client::builder()
///     .server("https://solver.example.org:50051")
///     .token(std::fs::read_to_string("token")?.trim())
///     .connect()
///     .await?;
/// # Ok(())
/// # }
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Builder {
    servers: Vec<String>,
    pub(crate) credentials: Credentials,
    retry_for: Option<Duration>,
    method: Method,
    pub(crate) embedded: Option<Config>,
}

impl Client {
    /// Settings to start from.
    pub fn builder() -> Builder {
        Builder::default()
    }

    /// Starts the service inside this process, with no open port. It stops with the last clone.
    ///
    /// # Errors
    ///
    /// As [`Builder::connect`].
    pub async fn embedded() -> Result<Self, Error> {
        Self::builder().connect().await
    }

    /// Connects to one server that needs no credentials.
    ///
    /// # Errors
    ///
    /// As [`Builder::connect`].
    pub async fn connect(url: impl Into<String>) -> Result<Self, Error> {
        Self::builder().server(url).connect().await
    }
}

impl Builder {
    /// Adds a server: `http://HOST:PORT`, `https://HOST:PORT`, `HOST:PORT` or `dns:///HOST:PORT`.
    /// Every address of the host is used. With no server, the service runs inside this process.
    pub fn server(mut self, url: impl Into<String>) -> Self {
        self.servers.push(url.into());
        self
    }

    /// Sends this bearer token with every call. It goes to another machine without TLS only if
    /// the address starts with `http://`.
    pub fn token(mut self, token: impl Into<String>) -> Self {
        self.credentials.token = Some(fixed(token.into()));
        self
    }

    /// Trusts these PEM certificates instead of the system's roots.
    pub fn ca_certificate(mut self, pem: impl Into<Vec<u8>>) -> Self {
        self.credentials.authority = Some(fixed(pem.into()));
        self
    }

    /// Shows this PEM certificate and key to servers that ask for one.
    pub fn client_certificate(
        mut self,
        certificate: impl Into<Vec<u8>>,
        key: impl Into<Vec<u8>>,
    ) -> Self {
        self.credentials.identity = Some([fixed(certificate.into()), fixed(key.into())]);
        self
    }

    /// Keeps trying for this long when no replica answers. Unless it is set, [`Builder::connect`]
    /// tries once, and a client that is connected tries for 30 seconds.
    pub fn retry_for(mut self, time: Duration) -> Self {
        self.retry_for = Some(time);
        self
    }

    /// Solves by this method.
    pub fn method(mut self, method: Method) -> Self {
        self.method = method;
        self
    }

    /// Reaches a server and learns its limits, or starts the embedded one.
    ///
    /// # Errors
    ///
    /// If a setting cannot be used, no server answers, or the credentials are refused.
    pub async fn connect(self) -> Result<Client, Error> {
        let (targets, capacity) = self.targets()?;
        let capacity = match capacity {
            Some(capacity) => capacity,
            None => {
                let status = reach(&targets, self.retry_for.unwrap_or_default()).await?;
                status.limits.unwrap_or_default().into()
            }
        };
        let retry_for = self.retry_for.unwrap_or(Duration::from_secs(30));
        let cluster = Cluster { targets: targets.into(), capacity, method: self.method, retry_for };
        Ok(Client { cluster })
    }

    /// The servers, and their limits if those are known without asking.
    pub(crate) fn targets(&self) -> Result<(Vec<Target>, Option<Capacity>), Error> {
        if !self.servers.is_empty() {
            let targets = self.servers.iter().map(|url| Target::remote(url, &self.credentials));
            return Ok((targets.collect::<Result<_, _>>()?, None));
        }
        let config = self.embedded.clone().unwrap_or_default();
        let capacity = Capacity::from(&config);
        Ok((vec![Target::embedded(Server::start(config))], Some(capacity)))
    }
}

impl fmt::Debug for Builder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Builder")
            .field("servers", &self.servers)
            .field("method", &self.method)
            .finish_non_exhaustive()
    }
}
