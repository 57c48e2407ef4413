//! tonic's server: its settings, our policies as layers, and the services behind them.

use std::convert::Infallible;
use std::future;
use std::sync::Arc;
use std::time::Duration;

use axum::middleware::{from_fn, from_fn_with_state, map_request, map_request_with_state};
use futures_util::{FutureExt, StreamExt, stream};
use tonic::service::Routes;
use tonic::transport::Server;
use tower::ServiceBuilder;

use crate::connection::{Connection, ConnectionIo, Io, MOST_CALLS};
use crate::state::State;
use crate::{AcceptsToken, layers};

const PING_INTERVAL: Duration = Duration::from_secs(20);
/// A ping travels behind the replies that are on their way. At 100 kbit/s, this allows for 800 KB.
const PING_TIMEOUT: Duration = Duration::from_secs(70);
/// Calls that are cancelled before the server has seen them. Past this the connection is closed,
/// and the default of 20 is less than a stock client cancels at once.
const UNSEEN_CANCELS: usize = 8_192;

#[derive(Clone)]
pub(crate) struct Transport {
    pub(crate) state: Arc<State>,
    pub(crate) services: Routes,
    pub(crate) tokens: Option<AcceptsToken>,
}

impl Transport {
    /// Serves one connection until it has closed. Each has a server of its own, so that it can be
    /// sent GOAWAY alone.
    pub(crate) async fn serve(self, io: Box<dyn Io>, connection: Arc<Connection>) {
        let window = self.state.config.stream_window;
        // A request passes these from first to last.
        let policies = ServiceBuilder::new()
            .map_request(|request: http::Request<_>| request.map(axum::body::Body::new))
            .layer(from_fn_with_state(Arc::clone(&self.state), layers::report))
            .layer(map_request(layers::receive))
            .layer(map_request(layers::require_grpc))
            .layer(map_request_with_state(self.tokens, layers::authenticate))
            .layer(map_request_with_state(self.state, layers::admit))
            .layer(from_fn(layers::supervise))
            .layer(map_request(layers::lease_messages));
        let server = Server::builder()
            .initial_stream_window_size(window)
            // Calls that leave their windows full can then never block another.
            .initial_connection_window_size(window * MOST_CALLS)
            .max_concurrent_streams(MOST_CALLS)
            .http2_max_pending_accept_reset_streams(Some(UNSEEN_CANCELS))
            .http2_keepalive_interval(connection.peer.map(|_| PING_INTERVAL))
            .http2_keepalive_timeout(Some(PING_TIMEOUT))
            .layer(policies);

        // When its connections run out, the server sends GOAWAY and lets open calls finish.
        let io = Ok::<_, Infallible>(ConnectionIo::new(io, &connection));
        let no_more = stream::pending().take_until(connection.leaving.cancelled());
        let incoming = stream::iter([io]).chain(no_more);
        let close = connection.has_left().map(|()| connection.closing.cancel());
        tokio::select! {
            _ = server.serve_with_incoming_shutdown(self.services, incoming, future::pending()) => {}
            () = close.then(|()| future::pending()) => {}
        }
    }
}
