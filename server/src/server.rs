//! Starts and stops the service.

use std::sync::Arc;
use std::time::Duration;

use perfectplay_proto::service::solver_service_server::SERVICE_NAME;
use tokio::io::DuplexStream;
use tokio::net::TcpListener;
use tokio::task::JoinSet;
use tokio::time::timeout;
use tokio_util::task::TaskTracker;
use tonic_health::ServingStatus;

use crate::acceptor::Acceptor;
use crate::connection::Connection;
use crate::state::State;
use crate::transport::Transport;
use crate::{Config, Security, monitor, service};

/// How long the last statuses get to reach their callers.
const LAST_STATUS_WAIT: Duration = Duration::from_secs(1);

/// One replica of the service. It stops when the last clone and the last connection are gone.
#[derive(Clone)]
pub struct Server {
    state: Arc<State>,
    _workers: Arc<JoinSet<()>>,
}

impl Server {
    /// A server with empty tables, whose workers run on the current runtime.
    pub fn start(config: Config) -> Self {
        let state = Arc::new(State::new(config));
        Self { _workers: Arc::new(state.workers.start()), state }
    }

    /// A new connection from inside this process, which needs no port and no token.
    pub fn connect(&self) -> DuplexStream {
        let ((ours, theirs), server) = (tokio::io::duplex(1 << 20), self.clone());
        let (state, services) = (Arc::clone(&self.state), service::solver_only());
        let connection = Connection::new(&state, None, false);
        tokio::spawn(async move {
            Transport { state, services, tokens: None }.serve(Box::new(theirs), connection).await;
            drop(server);
        });
        ours
    }

    /// Serves `/metrics`, `/healthz` and `/readyz` on `listener` until the future is dropped.
    pub fn monitor(&self, listener: TcpListener) -> impl Future<Output = ()> + use<> {
        monitor::serve(listener, Arc::clone(&self.state))
    }

    /// A means to read the sum of all the memory that rules files have taken so far.
    pub fn rules_memory_counter(&self) -> impl Fn() -> u64 + use<> {
        let workers = Arc::clone(&self.state.workers);
        move || workers.solver.budget().ever_granted()
    }

    /// Serves `listener` until `stop` resolves, and then drains.
    pub async fn serve(self, listener: TcpListener, security: Security, stop: impl Future) {
        let (state, connections) = (&self.state, TaskTracker::new());
        let (health, services) = service::all().await;
        let transport = Transport { state: Arc::clone(state), services, tokens: security.tokens };
        // The listener closes here. That is what sends a stock client on to its next address.
        tokio::select! {
            () = Acceptor::new(transport, security.tls).accept_from(listener, &connections) => {}
            _ = stop => {}
        }
        connections.close();

        let drain = state.config.drain;
        tracing::info!(?drain, "draining");
        for service in ["", SERVICE_NAME] {
            health.set_service_status(service, ServingStatus::NotServing).await;
        }
        for (phase, time) in [
            (&state.draining, drain / 2),
            (&state.closing_streams, drain / 2),
            (&state.stopping, LAST_STATUS_WAIT),
        ] {
            phase.cancel();
            let _ = timeout(time, connections.wait()).await;
        }
    }
}
