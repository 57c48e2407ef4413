//! Accepts connections within a limit, and closes the idlest to make room.

use std::io;
use std::net::SocketAddr;
use std::sync::{Arc, Weak};
use std::time::Duration;

use futures_util::{Stream, stream};
use tokio::net::{TcpListener, TcpStream};
use tokio_util::sync::CancellationToken;

use super::connection::{Connection, Socket};
use crate::state::State;

/// Connections past the limit are kept this long, and this many, so that they can be told why
/// they are refused and so that health checks get through.
const SURPLUS_LIFE: Duration = Duration::from_secs(2);
const SURPLUS_CONNECTIONS: usize = 64;
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

/// Accepts one connection. Failures pause it: out of descriptors, a plain retry would spin.
pub(crate) async fn accept(
    listener: &TcpListener,
    mut on_failure: impl FnMut(),
) -> (TcpStream, SocketAddr) {
    let mut has_warned = false;
    loop {
        match listener.accept().await {
            Ok((stream, peer)) => {
                // tonic leaves this off for connections that it is handed, which costs 40 ms a
                // call.
                let _ = stream.set_nodelay(true);
                return (stream, peer);
            }
            Err(error) => {
                if !has_warned {
                    has_warned = true;
                    tracing::warn!(%error, "cannot accept a connection");
                }
                on_failure();
                tokio::time::sleep(ACCEPT_PAUSE).await;
            }
        }
    }
}

/// The connections that `listener` accepts. They all close when `closing` is cancelled.
pub(crate) fn incoming(
    listener: TcpListener,
    state: Arc<State>,
    closing: CancellationToken,
) -> impl Stream<Item = io::Result<Socket>> {
    let acceptor = Acceptor { listener, state, closing, open: Vec::new() };
    stream::unfold(
        acceptor,
        |mut acceptor| async move { Some((Ok(acceptor.next().await), acceptor)) },
    )
}

struct Acceptor {
    listener: TcpListener,
    state: Arc<State>,
    closing: CancellationToken,
    open: Vec<Weak<Connection>>,
}

impl Acceptor {
    async fn next(&mut self) -> Socket {
        while self.count(true) >= SURPLUS_CONNECTIONS {
            tokio::time::sleep(ACCEPT_PAUSE).await;
        }
        let (stream, peer) = accept(&self.listener, || _ = self.close_idlest()).await;
        self.open.retain(|connection| connection.strong_count() > 0);
        let is_surplus =
            self.count(false) >= self.state.config.max_connections && !self.close_idlest();
        let socket = Socket::new(stream, Some(peer), is_surplus, &self.closing);
        if is_surplus {
            let closed = socket.connection.closed.clone();
            tokio::spawn(async move {
                tokio::time::sleep(SURPLUS_LIFE).await;
                closed.cancel();
            });
        }
        self.open.push(Arc::downgrade(&socket.connection));
        socket
    }

    fn live(&self, is_surplus: bool) -> impl Iterator<Item = Arc<Connection>> {
        let all = self.open.iter().filter_map(Weak::upgrade);
        all.filter(move |connection| {
            connection.is_surplus == is_surplus && !connection.closed.is_cancelled()
        })
    }

    fn count(&self, is_surplus: bool) -> usize {
        self.live(is_surplus).count()
    }

    fn close_idlest(&self) -> bool {
        let idlest = self.live(false).max_by_key(|connection| connection.idle_time());
        match idlest {
            Some(connection) if connection.idle_time() >= self.state.config.stall_timeout => {
                connection.close();
                true
            }
            _ => false,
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
