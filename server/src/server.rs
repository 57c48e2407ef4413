//! Starts and stops the service.

use std::convert::Infallible;
use std::error::Error;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use futures_util::{FutureExt, Stream, stream};
use tokio::io::DuplexStream;
use tokio::net::TcpListener;
use tokio::sync::mpsc;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use tonic::transport::{self, Certificate, Identity, ServerTlsConfig};
use tonic_health::ServingStatus;
use tonic_health::server::HealthReporter;

use crate::state::State;
use crate::transport::{AcceptedTokens, Router, Socket, incoming, monitor};
use crate::{Config, Security};

/// Further calls on one connection wait in the client.
const STREAMS_PER_CONNECTION: u32 = 64;
/// The connection window, in stream windows. It is far more than stalled streams can fill, so they
/// never block the others; and h2 ties its tolerance of unread tiny frames to it.
const CONNECTION_WINDOWS: u32 = 4_096;
const KEEPALIVE: Duration = Duration::from_secs(20);
/// How long the last statuses get to reach their callers.
const LAST_STATUS_WAIT: Duration = Duration::from_millis(500);

/// Why a server cannot run.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.0.source().unwrap_or(&self.0))]
pub struct ServeError(#[from] transport::Error);

/// One replica of the service.
pub struct Server {
    state: Arc<State>,
    transport: transport::Server,
    tokens: AcceptedTokens,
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
    /// A server with empty tables. It fails if the TLS certificates or key cannot be used.
    pub fn new(config: Config, security: &Security) -> Result<Self, ServeError> {
        let mut transport = transport::Server::builder()
            .initial_stream_window_size(config.stream_window)
            .initial_connection_window_size(
                config.stream_window.saturating_mul(CONNECTION_WINDOWS).min(i32::MAX as u32),
            )
            .max_concurrent_streams(STREAMS_PER_CONNECTION)
            .http2_keepalive_interval(Some(KEEPALIVE))
            .http2_keepalive_timeout(Some(KEEPALIVE));
        if let Some(tls) = &security.tls {
            let mut tls_config = ServerTlsConfig::new()
                .identity(Identity::from_pem(&tls.certificate, &tls.key))
                .timeout(KEEPALIVE);
            if let Some(authority) = &tls.client_ca {
                tls_config = tls_config.client_ca_root(Certificate::from_pem(authority));
            }
            transport = transport.tls_config(tls_config)?;
        }
        Ok(Self {
            state: Arc::new(State::new(config)),
            transport,
            tokens: AcceptedTokens::new(&security.tokens),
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
    pub async fn serve(
        self,
        listener: TcpListener,
        stop: impl Future<Output = ()>,
    ) -> Result<(), ServeError> {
        let closing = CancellationToken::new();
        let incoming = incoming(listener, Arc::clone(&self.state), closing.clone());
        self.run(Box::pin(incoming), stop, closing).await
    }

    /// Serves on the current runtime with no open port.
    pub fn spawn_in_memory(self) -> InMemory {
        let (connect, connections) = mpsc::unbounded_channel();
        let (handle, closing) = (InMemory(connect), CancellationToken::new());
        let incoming = stream::unfold(
            (connections, closing.clone()),
            |(mut connections, closing)| async move {
                let socket = Socket::new(connections.recv().await?, None, false, &closing);
                Some((Ok(socket), (connections, closing)))
            },
        );
        tokio::spawn(self.run(Box::pin(incoming), std::future::pending(), closing));
        handle
    }

    async fn run(
        self,
        incoming: std::pin::Pin<Box<dyn Stream<Item = io::Result<Socket>> + Send>>,
        stop: impl Future<Output = ()>,
        closing: CancellationToken,
    ) -> Result<(), ServeError> {
        let Self { state, transport, tokens } = self;
        let _workers = state.workers.start();
        let _close_connections = closing.drop_guard();
        let health = HealthReporter::new();
        health.set_service_status(perfectplay_proto::SERVICE, ServingStatus::Serving).await;
        let router = Arc::new(Router::new(Arc::clone(&state), tokens, health.clone()));
        let service = tower::service_fn(move |request| {
            Arc::clone(&router).respond(request).map(Ok::<_, Infallible>)
        });
        let serving = transport.serve_with_incoming_shutdown(
            service,
            incoming,
            state.stopping.clone().cancelled_owned(),
        );

        let draining = async {
            stop.await;
            tracing::info!(drain = ?state.config.drain, "draining");
            state.draining.cancel();
            for service in ["", perfectplay_proto::SERVICE] {
                health.set_service_status(service, ServingStatus::NotServing).await;
            }
            let _ = timeout(state.config.drain, state.call_slots.all_returned()).await;
            // Health watchers hear NOT_SERVING before their streams end.
            tokio::time::sleep(Duration::from_millis(20)).await;
            state.stopping.cancel();
            // tonic would wait for silent connections for ever.
            tokio::time::sleep(LAST_STATUS_WAIT).await;
        };
        tokio::select! {
            result = serving => Ok(result?),
            () = draining => Ok(()),
        }
    }
}
