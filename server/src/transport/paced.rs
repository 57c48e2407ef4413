//! Makes a connection's task pause as it reads, so that its calls can take their bytes.
//!
//! h2 reads for as long as bytes come, spends hundreds of bytes on each frame that waits for its
//! call, and never frees that memory. A wide window of tiny frames would take tens of megabytes.

use std::io;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use tokio::io::{AsyncRead, ReadBuf};

const BYTES_BETWEEN_PAUSES: usize = 16 << 10;

pub(super) struct Paced<R> {
    reader: R,
    read_since_pause: usize,
}

impl<R> Paced<R> {
    pub(super) fn new(reader: R) -> Self {
        Self { reader, read_since_pause: 0 }
    }
}

impl<R: AsyncRead + Unpin> AsyncRead for Paced<R> {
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
        ready!(Pin::new(&mut self.reader).poll_read(context, buffer))?;
        self.read_since_pause += buffer.filled().len() - before;
        Poll::Ready(Ok(()))
    }
}
