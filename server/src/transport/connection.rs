//! One connection, which this side can close at any time.

use std::io;
use std::net::SocketAddr;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio_util::sync::{CancellationToken, WaitForCancellationFutureOwned};
use tonic::transport::server::Connected;

pub(crate) struct Connection {
    pub(crate) peer: Option<SocketAddr>,
    pub(crate) is_surplus: bool,
    calls: AtomicUsize,
    last_used: Mutex<Instant>,
    pub(super) closed: CancellationToken,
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

    pub(super) fn idle_time(&self) -> Duration {
        if self.calls.load(Relaxed) == 0 { self.last_used.lock().elapsed() } else { Duration::ZERO }
    }
}

impl Drop for InUse {
    fn drop(&mut self) {
        *self.0.last_used.lock() = Instant::now();
        self.0.calls.fetch_sub(1, Relaxed);
    }
}

trait Io: AsyncRead + AsyncWrite + Send + Unpin {}
impl<T: AsyncRead + AsyncWrite + Send + Unpin> Io for T {}

/// A connection's bytes, which fail once it is closed from this side.
pub(crate) struct Socket {
    io: Box<dyn Io>,
    pub(super) connection: Arc<Connection>,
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
