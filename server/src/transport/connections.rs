//! Accepts connections within a limit, and can close any of them.

use std::io;
use std::net::SocketAddr;
use std::pin::Pin;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use futures_util::{Stream, stream};
use parking_lot::Mutex;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::{TcpListener, TcpStream};
use tokio_util::sync::{CancellationToken, WaitForCancellationFutureOwned};
use tonic::transport::server::Connected;

use crate::state::State;

/// Connections past the limit are kept this long, and this many, so that they can be told why
/// they are refused and so that health checks get through.
const SURPLUS_LIFE: Duration = Duration::from_secs(2);
const SURPLUS_CONNECTIONS: usize = 64;
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

pub(crate) struct Connection {
    pub(crate) peer: Option<SocketAddr>,
    pub(crate) is_surplus: bool,
    calls: AtomicUsize,
    last_used: Mutex<Instant>,
    closed: CancellationToken,
}

/// A call's hold on its connection.
pub(crate) struct InUse(Arc<Connection>);

impl Connection {
    pub(crate) fn begin_call(self: &Arc<Self>) -> InUse {
        self.calls.fetch_add(1, Relaxed);
        InUse(Arc::clone(self))
    }

    pub(crate) fn close(&self) {
        self.closed.cancel();
    }

    fn idle_time(&self) -> Duration {
        if self.calls.load(Relaxed) == 0 { self.last_used.lock().elapsed() } else { Duration::ZERO }
    }
}

impl Drop for InUse {
    fn drop(&mut self) {
        *self.0.last_used.lock() = Instant::now();
        self.0.calls.fetch_sub(1, Relaxed);
    }
}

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
                if !std::mem::replace(&mut has_warned, true) {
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
        let stalled =
            idlest.filter(|connection| connection.idle_time() >= self.state.config.stall_timeout);
        stalled.inspect(|connection| connection.close()).is_some()
    }
}

trait Io: AsyncRead + AsyncWrite + Send + Unpin {}
impl<T: AsyncRead + AsyncWrite + Send + Unpin> Io for T {}

/// A connection's bytes, which fail once it is closed from this side.
pub(crate) struct Socket {
    io: Box<dyn Io>,
    connection: Arc<Connection>,
    closed: Pin<Box<WaitForCancellationFutureOwned>>,
}

impl Socket {
    pub(crate) fn new(
        io: impl AsyncRead + AsyncWrite + Send + Unpin + 'static,
        peer: Option<SocketAddr>,
        is_surplus: bool,
        closing: &CancellationToken,
    ) -> Self {
        let closed = closing.child_token();
        let last_used = Mutex::new(Instant::now());
        Self {
            io: Box::new(io),
            closed: Box::pin(closed.clone().cancelled_owned()),
            connection: Arc::new(Connection {
                peer,
                is_surplus,
                calls: AtomicUsize::new(0),
                last_used,
                closed,
            }),
        }
    }

    fn io(&mut self, context: &mut Context<'_>) -> io::Result<Pin<&mut dyn Io>> {
        match self.closed.as_mut().poll(context) {
            Poll::Ready(()) => Err(io::ErrorKind::ConnectionAborted.into()),
            Poll::Pending => Ok(Pin::new(&mut *self.io)),
        }
    }
}

impl Connected for Socket {
    type ConnectInfo = Arc<Connection>;

    fn connect_info(&self) -> Arc<Connection> {
        Arc::clone(&self.connection)
    }
}

impl AsyncRead for Socket {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        self.io(context)?.poll_read(context, buffer)
    }
}

impl AsyncWrite for Socket {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.io(context)?.poll_write(context, bytes)
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        slices: &[io::IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        self.io(context)?.poll_write_vectored(context, slices)
    }

    fn is_write_vectored(&self) -> bool {
        self.io.is_write_vectored()
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.io(context)?.poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.io(context)?.poll_shutdown(context)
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
