//! What is known of one connection: its peer, its calls and its traffic.

mod io;
mod join;
mod meter;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

pub(crate) use self::io::{ConnectionIo, Io};
pub(crate) use self::join::{MOST_CALLS, STREAM_HEADER, Waiting};
pub(crate) use self::meter::TrafficMeter;
use crate::memory::{Caller, Quota};
use crate::state::State;

/// How long calls may still arrive after their caller has been told to go elsewhere.
const LATE_CALL_WAIT: Duration = Duration::from_secs(1);
/// How long the last frames get to reach the peer, beyond the time that a slow link needs.
const CLOSING_TIME: Duration = Duration::from_millis(500);
/// A connection's own slots for health calls: one to watch, and one to check.
const HEALTH_SLOTS: usize = 2;

pub(crate) struct Connection {
    /// Nothing for a connection in memory.
    pub(crate) peer: Option<SocketAddr>,
    /// It is past `--max-connections`, and may only ask for the server's health.
    pub(crate) is_surplus: bool,
    pub(crate) waiting: Arc<Waiting>,
    pub(crate) health_slots: Arc<Quota>,
    /// The peer is told to go elsewhere, and its calls may finish.
    pub(crate) leaving: CancellationToken,
    /// It ends now, with its calls.
    pub(crate) closing: CancellationToken,
    pub(crate) incoming: TrafficMeter,
    pub(crate) outgoing: TrafficMeter,
    /// Its open calls, and when the last one ended.
    usage: Mutex<(usize, Instant)>,
}

impl Connection {
    pub(crate) fn new(state: &State, peer: Option<SocketAddr>, is_surplus: bool) -> Arc<Self> {
        Arc::new(Self {
            peer,
            is_surplus,
            waiting: Arc::default(),
            health_slots: Quota::new(HEALTH_SLOTS),
            leaving: state.draining.child_token(),
            closing: CancellationToken::new(),
            incoming: TrafficMeter::new(),
            outgoing: TrafficMeter::new(),
            usage: Mutex::new((0, Instant::now())),
        })
    }

    /// Who calls, unless a token says more.
    pub(crate) fn caller(&self) -> Caller {
        self.peer.map_or(Caller::ThisProcess, |peer| Caller::Address(peer.ip()))
    }

    /// Resolves once the connection is leaving, has no call, and has had time to deliver its bytes.
    /// tonic would wait for ever on a peer that is silent.
    pub(crate) async fn has_left(&self) {
        self.leaving.cancelled().await;
        sleep(LATE_CALL_WAIT).await;
        while self.idle_time().is_none() || !self.outgoing.backlog().is_zero() {
            sleep(LATE_CALL_WAIT / 10).await;
        }
        sleep(CLOSING_TIME).await;
    }

    /// Counts a call that begins, or with -1, one that ends.
    pub(crate) fn add_calls(&self, change: isize) {
        let mut usage = self.usage.lock();
        *usage = (usage.0.saturating_add_signed(change), Instant::now());
    }

    /// Nothing while it has a call.
    pub(crate) fn idle_time(&self) -> Option<Duration> {
        let (calls, last_used) = *self.usage.lock();
        (calls == 0).then(|| last_used.elapsed())
    }
}
