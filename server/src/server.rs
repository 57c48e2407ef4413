//! Starts and stops the service.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use perfectplay_proto::service::solver_service_server::SERVICE_NAME;
use tokio::io::DuplexStream;
use tokio::net::TcpListener;
use tokio::sync::mpsc;
use tokio::time::timeout;
use tokio_rustls::TlsAcceptor;
use tonic_health::ServingStatus;

use crate::acceptor::Acceptor;
use crate::layers::AcceptedTokens;
use crate::state::State;
use crate::{Config, Secret, Security, monitor, service, tls};

/// How long the last statuses get to reach their callers.
const LAST_STATUS_WAIT: Duration = Duration::from_secs(1);

/// Why a server cannot run.
#[derive(Debug, thiserror::Error)]
pub enum ServeError {
    /// The tokens cannot be read.
    #[error("{0}")]
    Tokens(String),
    /// A certificate or the key cannot be used.
    #[error("{0}")]
    Tls(String),
}

/// One replica of the service.
pub struct Server {
    state: Arc<State>,
    tokens: AcceptedTokens,
    tls: Option<Secret<TlsAcceptor>>,
}

/// Opens connections to a server inside this process. It stops when the last clone is dropped.
#[derive(Clone, Debug)]
pub struct InMemory(mpsc::UnboundedSender<DuplexStream>);

impl InMemory {
    /// A new connection.
    pub fn connect(&self) -> io::Result<DuplexStream> {
        let (ours, theirs) = tokio::io::duplex(1 << 20);
        self.0.send(theirs).map(|()| ours).map_err(|_| io::ErrorKind::ConnectionRefused.into())
    }
}

impl Server {
    /// A server with empty tables. It fails if a secret cannot be read or used.
    pub fn new(config: Config, security: Security) -> Result<Self, ServeError> {
        let tls = security.tls.map(|files| Secret::new(move || tls::acceptor(&files)));
        Ok(Self {
            state: Arc::new(State::new(config)),
            tokens: AcceptedTokens::new(security.tokens).map_err(ServeError::Tokens)?,
            tls: tls.transpose().map_err(ServeError::Tls)?,
        })
    }

    /// Serves `/metrics`, `/healthz` and `/readyz` on `listener` until the future is dropped.
    pub fn monitor(&self, listener: TcpListener) -> impl Future<Output = ()> + use<> {
        monitor::serve(listener, Arc::clone(&self.state))
    }

    /// A means to read the sum of all the memory that rules files have taken so far.
    pub fn rules_memory_counter(&self) -> impl Fn() -> u64 + use<> {
        let workers = Arc::clone(&self.state.workers);
        move || workers.solver.rules().bytes_ever_granted()
    }

    /// Serves `listener` until `stop` resolves, and then drains.
    pub async fn serve(self, listener: TcpListener, stop: impl Future<Output = ()>) {
        let state = Arc::clone(&self.state);
        let _workers = state.workers.start();
        let (health, services) = service::all().await;
        let mut acceptor = Acceptor::new(self.state, services, self.tokens, self.tls);
        // The listener closes here. That is what sends a stock client on to its next address.
        tokio::select! {
            never = acceptor.accept_from(listener) => match never {},
            () = stop => {}
        }

        let drain = state.config.drain;
        tracing::info!(?drain, "draining");
        for service in ["", SERVICE_NAME] {
            health.set_service_status(service, ServingStatus::NotServing).await;
        }
        state.draining.cancel();
        let _ = timeout(drain / 2, acceptor.all_closed()).await;
        state.closing_streams.cancel();
        let _ = timeout(drain / 2, acceptor.all_closed()).await;
        state.stopping.cancel();
        let _ = timeout(LAST_STATUS_WAIT, acceptor.all_closed()).await;
    }

    /// Serves on the current runtime with no open port.
    pub fn spawn_in_memory(self) -> InMemory {
        let (connect, mut connections) = mpsc::unbounded_channel();
        tokio::spawn(async move {
            let _workers = self.state.workers.start();
            let acceptor = Acceptor::new(self.state, service::solver_only(), self.tokens, None);
            while let Some(stream) = connections.recv().await {
                acceptor.accept_in_memory(stream);
            }
            acceptor.all_closed().await;
        });
        InMemory(connect)
    }
}
