//! The bytes of a connection, as tonic reads and writes them.

use std::io::{self, IoSlice};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use futures_util::FutureExt;
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt, ReadBuf, WriteHalf};
use tokio_util::sync::WaitForCancellationFutureOwned;
use tonic::transport::server::Connected;

use super::Connection;
use super::join::joined;

/// HTTP/2 reads for as long as bytes come. A pause after this many lets its calls be admitted or refused.
const BYTES_BETWEEN_PAUSES: usize = 64 << 10;
/// A GOAWAY frame which says that no call is open. tonic sends its own only once the peer has
/// answered a ping. Older versions of grpcio answer none while idle, and would fail their next call.
const LAST_GOAWAY: &[u8] = &[0, 0, 8, 7, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];

/// A socket, with or without TLS, or a connection in memory.
pub(crate) trait Io: AsyncRead + AsyncWrite + Send + Unpin {}

impl<T: AsyncRead + AsyncWrite + Send + Unpin> Io for T {}

type IoWriter = WriteHalf<Box<dyn Io>>;

/// Meters and paces the traffic. It fails once the connection is closing, which is the only way to
/// make tonic drop a connection.
pub(crate) struct ConnectionIo {
    reader: Pin<Box<dyn AsyncRead + Send>>,
    writer: IoWriter,
    connection: Arc<Connection>,
    closing: Pin<Box<WaitForCancellationFutureOwned>>,
    read_since_pause: usize,
    /// Whether the last frame has been written whole.
    is_flushed: bool,
}

impl ConnectionIo {
    pub(crate) fn new(io: Box<dyn Io>, connection: &Arc<Connection>) -> Self {
        let closing = Box::pin(connection.closing.clone().cancelled_owned());
        let (reader, writer) = tokio::io::split(io);
        let reader: Pin<Box<dyn AsyncRead + Send>> = match connection.peer {
            Some(_) => Box::pin(joined(reader, Arc::clone(&connection.waiting))),
            // The caller in this process sends whole batches.
            None => Box::pin(reader),
        };
        Self {
            reader,
            writer,
            connection: Arc::clone(connection),
            closing,
            read_since_pause: 0,
            is_flushed: false,
        }
    }

    fn unless_closing(&mut self, context: &mut Context<'_>) -> io::Result<Pin<&mut IoWriter>> {
        match self.closing.as_mut().poll(context) {
            Poll::Ready(()) => Err(io::ErrorKind::ConnectionAborted.into()),
            Poll::Pending => Ok(Pin::new(&mut self.writer)),
        }
    }
}

impl Connected for ConnectionIo {
    type ConnectInfo = Arc<Connection>;

    fn connect_info(&self) -> Arc<Connection> {
        Arc::clone(&self.connection)
    }
}

impl Drop for ConnectionIo {
    fn drop(&mut self) {
        self.connection.leaving.cancel();
        if self.is_flushed && self.connection.idle_time().is_some() {
            let _ = self.writer.write_all(LAST_GOAWAY).now_or_never();
        }
    }
}

impl AsyncRead for ConnectionIo {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        if self.read_since_pause >= BYTES_BETWEEN_PAUSES {
            self.read_since_pause = 0;
            context.waker().wake_by_ref();
            return Poll::Pending;
        }
        let before = buffer.filled().len();
        self.unless_closing(context)?;
        ready!(self.reader.as_mut().poll_read(context, buffer))?;
        let read = buffer.filled().len() - before;
        self.read_since_pause += read;
        self.connection.incoming.record(read);
        Poll::Ready(Ok(()))
    }
}

impl AsyncWrite for ConnectionIo {
    fn poll_write(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(context, &[IoSlice::new(bytes)])
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        slices: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        self.is_flushed = false;
        let written = ready!(self.unless_closing(context)?.poll_write_vectored(context, slices))?;
        self.connection.outgoing.record(written);
        Poll::Ready(Ok(written))
    }

    fn is_write_vectored(&self) -> bool {
        self.writer.is_write_vectored()
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        ready!(self.unless_closing(context)?.poll_flush(context))?;
        self.is_flushed = true;
        Poll::Ready(Ok(()))
    }

    /// Reads on until the peer closes too. Bytes that reach a closed socket reset it, and the peer
    /// then loses the replies that are still on their way.
    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.connection.leaving.cancel();
        ready!(self.unless_closing(context)?.poll_shutdown(context))?;
        loop {
            let mut bytes = [0; 1 << 10];
            let mut unwanted = ReadBuf::new(&mut bytes);
            ready!(self.as_mut().poll_read(context, &mut unwanted))?;
            if unwanted.filled().is_empty() {
                return Poll::Ready(Ok(()));
            }
        }
    }
}
