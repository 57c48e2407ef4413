//! The flow-control window of one connection's calls, and the memory behind it.
//!
//! A call's *window* is how many bytes its caller may send that the server has not read. It also
//! caps the bytes in one round trip, so a distant caller needs a wide one. Every call has the
//! *base* window. A connection whose calls are being read leases memory for more.
//!
//! h2 sets the windows of all calls on a connection at once, and a change takes a round trip. So
//! calls can receive more than was leased for them. Half of the budget is kept for that excess.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::sync::watch;

use super::{Budget, Lease, Owner};

/// The most that a window grows to.
pub(crate) const WIDEST_WINDOW: usize = 4 << 20;
/// A window is wide enough once it allows this rate: 1 Gbit/s.
const BYTES_PER_MICROSECOND: u128 = 125;
/// A connection that receives nothing for this long returns to the base window.
const IDLE_TIME: Duration = Duration::from_secs(2);

pub(crate) struct Window {
    base: usize,
    budget: Arc<Budget>,
    size: watch::Sender<usize>,
    state: Mutex<State>,
}

struct State {
    /// It covers `promised` and `excess`, whichever is more.
    lease: Lease,
    /// How far the senders' windows are beyond the base, in sum.
    promised: usize,
    /// How far the calls' unread bytes are beyond the base, in sum.
    excess: usize,
    /// The calls that have sent much and may send more.
    senders: usize,
    round_trip: Option<Duration>,
    is_wanted: bool,
    last_used: Instant,
}

/// One call's part in its connection's [`Window`].
pub(crate) struct CallWindow {
    window: Arc<Window>,
    unread: usize,
    received: usize,
    read_since_widening: usize,
    is_sender: bool,
}

impl Window {
    pub(crate) fn new(owner: Owner, base: usize, budget: &Arc<Budget>) -> Arc<Self> {
        let state = State {
            lease: budget.empty_lease(owner),
            promised: 0,
            excess: 0,
            senders: 0,
            round_trip: None,
            is_wanted: false,
            last_used: Instant::now(),
        };
        let (budget, size) = (Arc::clone(budget), watch::Sender::new(base));
        Arc::new(Self { base, budget, size, state: Mutex::new(state) })
    }

    /// The window that the peer should be told.
    pub(crate) fn sizes(&self) -> watch::Receiver<usize> {
        self.size.subscribe()
    }

    pub(crate) fn open_call(self: &Arc<Self>) -> CallWindow {
        let window = Arc::clone(self);
        CallWindow { window, unread: 0, received: 0, read_since_widening: 0, is_sender: false }
    }

    /// Only the shortest counts, since the others include time in queues.
    pub(crate) fn note_round_trip(&self, time: Duration) {
        self.update(|state| state.round_trip = Some(state.round_trip.unwrap_or(time).min(time)));
    }

    /// A call is ready to read more than it gets.
    pub(crate) fn widen(&self) {
        self.update(|state| (state.is_wanted, state.last_used) = (true, Instant::now()));
    }

    pub(crate) fn narrow_if_idle(&self) {
        self.update(|state| state.is_wanted &= state.last_used.elapsed() < IDLE_TIME);
    }

    fn update(&self, change: impl FnOnce(&mut State)) {
        let state = &mut *self.state.lock();
        change(state);
        let (senders, mut size) = (state.senders.max(1), self.affordable_size(state));
        state.promised = (size - self.base) * senders;
        if !state.lease.try_resize(state.promised.max(state.excess)) {
            (size, state.promised) = (self.base, 0);
        }
        self.size.send_if_modified(|told| std::mem::replace(told, size) != size);
    }

    fn affordable_size(&self, state: &State) -> usize {
        let Some(round_trip) = state.round_trip.filter(|_| state.is_wanted) else {
            return self.base;
        };
        let useful = (round_trip.as_micros() * BYTES_PER_MICROSECOND).min(WIDEST_WINDOW as u128);
        // Each takes a quarter of what the others leave, so that there is some for the next.
        let others = self.budget.in_use() - state.lease.amount();
        let share = (self.budget.size() / 2).saturating_sub(others) / 4;
        let size = (self.base + share / state.senders.max(1)).min(useful as usize);
        // Powers of two change seldom, and each change is a message to the peer.
        self.base.max(1 << size.max(1).ilog2())
    }
}

impl CallWindow {
    /// Counts bytes that have arrived. It is false if there is no memory to keep them.
    pub(crate) fn receive(&mut self, bytes: usize) -> bool {
        self.received = self.received.saturating_add(bytes);
        if !self.is_sender && self.received > self.window.base / 2 {
            self.is_sender = true;
            self.window.update(|state| state.senders += 1);
        }
        self.set_unread(self.unread + bytes)
    }

    /// Counts bytes that the call has read into memory of its own.
    pub(crate) fn read(&mut self, bytes: usize) {
        self.set_unread(self.unread - bytes);
        self.read_since_widening += bytes;
        if self.is_sender && self.read_since_widening > self.window.base / 2 {
            self.read_since_widening = 0;
            self.window.widen();
        }
    }

    /// No more bytes will arrive.
    pub(crate) fn close(&mut self) {
        if std::mem::take(&mut self.is_sender) {
            self.window.update(|state| state.senders -= 1);
        }
    }

    fn set_unread(&mut self, unread: usize) -> bool {
        let (state, base) = (&mut *self.window.state.lock(), self.window.base);
        let excess = state.excess - self.unread.saturating_sub(base) + unread.saturating_sub(base);
        if !state.lease.try_resize(excess.max(state.promised)) {
            return false;
        }
        if self.is_sender {
            state.last_used = Instant::now();
        }
        (state.excess, self.unread) = (excess, unread);
        true
    }
}

impl Drop for CallWindow {
    fn drop(&mut self) {
        self.set_unread(0);
        self.close();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::memory::Caller;

    const BASE: usize = 64 << 10;
    const BUDGET: usize = 48 << 20;

    fn widened(budget: &Arc<Budget>, round_trip_micros: u64) -> Arc<Window> {
        let window = Window::new(Owner::new(Caller::ThisProcess), BASE, budget);
        window.widen();
        window.note_round_trip(Duration::from_micros(round_trip_micros));
        window
    }

    fn size(window: &Window) -> usize {
        *window.size.borrow()
    }

    #[test]
    fn a_window_is_as_wide_as_its_round_trip_needs_and_is_paid_for() {
        for (micros, expected) in [(0, BASE), (900, BASE), (9_000, 1 << 20), (200_000, 4 << 20)] {
            let budget = Budget::new(BUDGET);
            let window = widened(&budget, micros);
            assert_eq!((size(&window), budget.in_use()), (expected, expected - BASE));
        }
    }

    #[test]
    fn many_connections_are_promised_half_the_budget_and_each_gets_some() {
        let budget = Budget::new(BUDGET);
        let windows = Vec::from_iter((0..500).map(|_| widened(&budget, 200_000)));
        assert!(size(&windows[11]) >= 4 * BASE && budget.in_use() <= BUDGET / 2);
        drop(windows);
        assert_eq!(budget.in_use(), 0);
    }

    #[test]
    fn an_idle_connection_keeps_memory_only_for_what_is_unread() {
        let budget = Budget::new(BUDGET);
        let window = widened(&budget, 200_000);
        let mut call = window.open_call();
        assert!(call.receive(BASE + 1_000));
        window.narrow_if_idle();
        assert_eq!(size(&window), WIDEST_WINDOW);
        window.state.lock().last_used -= IDLE_TIME;
        window.narrow_if_idle();
        assert_eq!((size(&window), budget.in_use()), (BASE, 1_000));
        drop(call);
        assert_eq!(budget.in_use(), 0);
    }

    #[test]
    fn calls_that_fill_a_window_which_was_meant_for_one_cannot_pass_the_budget() {
        let budget = Budget::new(BUDGET);
        let window = widened(&budget, 200_000);
        let mut calls = Vec::from_iter((0..64).map(|_| window.open_call()));
        let kept = calls.iter_mut().map(|call| call.receive(WIDEST_WINDOW)).filter(|&kept| kept);
        assert_eq!(kept.count(), BUDGET / (WIDEST_WINDOW - BASE));
        assert!(size(&window) <= 2 * BASE);
        assert!(window.open_call().receive(BASE), "the base window needs nothing shared");
    }
}
