//! Accepts connections within a limit, and sends the idlest away to make room.

use std::convert::Infallible;
use std::io;
use std::net::SocketAddr;
use std::sync::{Arc, Weak};
use std::time::Duration;

use tokio::io::DuplexStream;
use tokio::net::{TcpListener, TcpStream};
use tokio::time::sleep;
use tokio_rustls::TlsAcceptor;
use tokio_util::task::TaskTracker;

use super::connection::Connection;
use super::{Router, http2};
use crate::state::State;
use crate::{Secret, socket};

/// A connection past the limit is kept this long, so that it can be told why its calls are refused
/// and so that health checks get through.
const SURPLUS_LIFE: Duration = Duration::from_secs(2);
/// The most connections that are past the limit, or on their way out.
const SURPLUS_CONNECTIONS: usize = 64;
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

/// Accepts one connection. Failures pause it: out of descriptors, a plain retry would spin.
pub(super) async fn accept(
    listener: &TcpListener,
    mut on_failure: impl FnMut(),
) -> (TcpStream, SocketAddr) {
    let mut has_warned = false;
    loop {
        match listener.accept().await {
            Ok((stream, peer)) => {
                socket::tune(&stream);
                return (stream, SocketAddr::new(peer.ip().to_canonical(), peer.port()));
            }
            Err(error) => {
                if !has_warned {
                    has_warned = true;
                    tracing::warn!(%error, "cannot accept a connection");
                }
                on_failure();
                sleep(ACCEPT_PAUSE).await;
            }
        }
    }
}

pub(crate) struct Acceptor {
    state: Arc<State>,
    router: Arc<Router>,
    tls: Option<Secret<TlsAcceptor>>,
    open: Vec<Weak<Connection>>,
    tasks: TaskTracker,
}

impl Acceptor {
    pub(crate) fn new(state: Arc<State>, router: Router, tls: Option<Secret<TlsAcceptor>>) -> Self {
        Self { state, router: Arc::new(router), tls, open: Vec::new(), tasks: TaskTracker::new() }
    }

    pub(crate) async fn accept_from(&mut self, listener: TcpListener) -> Infallible {
        let most = self.state.config.max_connections;
        loop {
            while self.tasks.len() >= most + SURPLUS_CONNECTIONS {
                sleep(ACCEPT_PAUSE).await;
            }
            let (stream, peer) = accept(&listener, || _ = self.dismiss_idlest()).await;
            self.open.retain(|connection| connection.strong_count() > 0);
            let is_surplus = self.staying().count() >= most && !self.dismiss_idlest();
            let connection = Connection::new(&self.state, Some(peer), is_surplus);
            if is_surplus {
                tokio::spawn(dismiss_surplus(Arc::downgrade(&connection)));
            } else {
                self.open.push(Arc::downgrade(&connection));
            }
            let tls = self.tls.as_ref().map(Secret::recent);
            self.tasks.spawn(serve_tcp(stream, tls, connection, Arc::clone(&self.router)));
        }
    }

    pub(crate) fn accept_in_memory(&self, stream: DuplexStream) {
        let connection = Connection::new(&self.state, None, false);
        self.tasks.spawn(http2::serve(Box::new(stream), connection, Arc::clone(&self.router)));
    }

    pub(crate) async fn all_closed(&self) {
        self.tasks.close();
        self.tasks.wait().await;
    }

    fn staying(&self) -> impl Iterator<Item = Arc<Connection>> {
        let open = self.open.iter().filter_map(Weak::upgrade);
        open.filter(|connection| !connection.leaving.is_cancelled())
    }

    fn dismiss_idlest(&self) -> bool {
        let idle =
            self.staying().filter_map(|connection| Some((connection.idle_time()?, connection)));
        match idle.max_by_key(|&(time, _)| time) {
            Some((time, connection)) if time >= self.state.config.stall_timeout => {
                connection.leaving.cancel();
                true
            }
            _ => false,
        }
    }
}

async fn dismiss_surplus(connection: Weak<Connection>) {
    sleep(SURPLUS_LIFE).await;
    if let Some(connection) = connection.upgrade() {
        connection.leaving.cancel();
    }
    // A watcher of the server's health would stay for ever.
    sleep(SURPLUS_LIFE).await;
    if let Some(connection) = connection.upgrade() {
        connection.closing.cancel();
    }
}

async fn serve_tcp(
    stream: TcpStream,
    tls: Option<TlsAcceptor>,
    connection: Arc<Connection>,
    router: Arc<Router>,
) {
    let stream = connection.metered(stream);
    let Some(tls) = tls else { return http2::serve(Box::new(stream), connection, router).await };
    let peer = connection.peer.map(tracing::field::display);
    match connection.handshake(tls.accept(stream)).await {
        Some(Ok(stream)) => http2::serve(Box::new(stream), connection, router).await,
        // A probe that only opens the port ends in one of these ways.
        Some(Err(error)) if error.kind() != io::ErrorKind::InvalidData => {}
        None => {}
        Some(Err(error)) => {
            let cause = crate::tls::explain(&error.to_string());
            tracing::info!(peer, cause, "the TLS handshake failed");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn small_replies_are_not_held_back() {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let _client = TcpStream::connect(listener.local_addr().unwrap()).await.unwrap();
        assert!(accept(&listener, || {}).await.0.nodelay().unwrap());
    }
}
