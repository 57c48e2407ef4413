//! What is known of one connection: its peer, its calls and its traffic.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio::time::{sleep, timeout};
use tokio_util::io::{InspectReader, InspectWriter};
use tokio_util::sync::CancellationToken;

use super::meter::Meter;
use super::paced::Paced;
use crate::memory::{Caller, Owner, Window};
use crate::state::State;

const HANDSHAKE_TIME: Duration = Duration::from_secs(20);
/// How long calls may still arrive after their caller has been told to go elsewhere.
pub(super) const LATE_CALL_WAIT: Duration = Duration::from_secs(1);

pub(crate) struct Connection {
    pub(super) peer: Option<SocketAddr>,
    pub(super) is_surplus: bool,
    pub(super) window: Arc<Window>,
    /// The peer is told to go elsewhere, and its calls may finish.
    pub(super) leaving: CancellationToken,
    /// It ends now, with its calls.
    pub(super) closing: CancellationToken,
    pub(super) incoming: Meter,
    pub(super) outgoing: Meter,
    usage: Mutex<Usage>,
}

struct Usage {
    calls: usize,
    last_used: Instant,
}

/// A call's hold on its connection.
pub(super) struct InUse(Arc<Connection>);

fn caller_at(peer: Option<SocketAddr>) -> Caller {
    peer.map_or(Caller::ThisProcess, |peer| Caller::Address(peer.ip()))
}

impl Connection {
    pub(super) fn new(state: &State, peer: Option<SocketAddr>, is_surplus: bool) -> Arc<Self> {
        let (owner, base) = (Owner::new(caller_at(peer)), state.config.stream_window as usize);
        Arc::new(Self {
            peer,
            is_surplus,
            window: Window::new(owner, base, &state.window_bytes),
            leaving: state.draining.child_token(),
            closing: CancellationToken::new(),
            incoming: Meter::new(),
            outgoing: Meter::new(),
            usage: Mutex::new(Usage { calls: 0, last_used: Instant::now() }),
        })
    }

    /// Who calls, unless a token says more.
    pub(super) fn caller(&self) -> Caller {
        caller_at(self.peer)
    }

    /// Counts the traffic of `stream` as this connection's, and paces its reading.
    pub(super) fn metered(
        self: &Arc<Self>,
        stream: TcpStream,
    ) -> impl AsyncRead + AsyncWrite + Unpin + use<> {
        let (reader, writer) = (Arc::clone(self), Arc::clone(self));
        let (incoming, outgoing) = stream.into_split();
        let stream = tokio::io::join(Paced::new(incoming), outgoing);
        let stream = InspectReader::new(stream, move |bytes| reader.incoming.record(bytes.len()));
        InspectWriter::new(stream, move |bytes| writer.outgoing.record(bytes.len()))
    }

    /// Runs a handshake, unless the peer stays silent for too long.
    pub(super) async fn handshake<T>(&self, handshake: impl Future<Output = T>) -> Option<T> {
        tokio::select! {
            done = timeout(HANDSHAKE_TIME, handshake) => done.ok(),
            () = self.has_left() => None,
        }
    }

    /// Resolves once the connection is leaving, and has had no call for a while.
    pub(super) async fn has_left(&self) {
        self.leaving.cancelled().await;
        sleep(LATE_CALL_WAIT).await;
        while self.idle_time().is_none() {
            sleep(LATE_CALL_WAIT / 10).await;
        }
    }

    pub(super) fn begin_call(self: &Arc<Self>) -> InUse {
        self.usage.lock().calls += 1;
        InUse(Arc::clone(self))
    }

    /// Nothing while it has a call.
    pub(super) fn idle_time(&self) -> Option<Duration> {
        let usage = self.usage.lock();
        if usage.calls == 0 { Some(usage.last_used.elapsed()) } else { None }
    }
}

impl Drop for InUse {
    fn drop(&mut self) {
        let mut usage = self.0.usage.lock();
        usage.calls -= 1;
        usage.last_used = Instant::now();
    }
}
