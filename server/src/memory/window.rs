//! The flow-control windows of one connection, and the memory behind them.
//!
//! A call's *window* is how many bytes its caller may send that the server has not read. It also
//! caps the bytes in one round trip, so a distant caller needs a wide one. Every call has the
//! *base* window. A connection whose calls are being read leases memory for more.
//!
//! h2 sets the windows of all calls at once, so the connection's own window is what keeps them from
//! all filling theirs. It lets about one call's window be on its way. What arrives and stays unread
//! is added to the lease, and windows narrow as the budget fills. They are at the base when half of
//! it is used. The other half is for what is on its way by then.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::watch;
use tokio::time::Instant;

use super::{Budget, Lease, Owner};

/// The most that a window grows to.
const WIDEST: usize = 4 << 20;
/// A window is wide enough once it allows this rate: 1 Gbit/s.
const BYTES_PER_MICROSECOND: u128 = 125;
/// A connection that the base window would have served for this long returns to it.
const IDLE_TIME: Duration = Duration::from_secs(2);

/// What the peer should be told.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct WindowSizes {
    pub(crate) call: u32,
    pub(crate) connection: u32,
}

pub(crate) struct Window {
    base: usize,
    budget: Arc<Budget>,
    sizes: watch::Sender<WindowSizes>,
    state: Mutex<State>,
}

struct State {
    /// It covers `excess`, and the part of one window that is beyond the base.
    lease: Lease,
    /// The unread bytes of all calls.
    unread: usize,
    /// Those of them that are beyond their call's base window.
    excess: usize,
    read_since_wanted: usize,
    wanted_at: Option<Instant>,
    round_trip: Option<Duration>,
}

/// One call's part in its connection's [`Window`].
pub(crate) struct CallWindow {
    window: Arc<Window>,
    unread: usize,
}

impl WindowSizes {
    /// The connection's window includes the unread bytes, so stalled calls never block the others.
    fn new(call: usize, base: usize, unread: usize) -> Self {
        // In whole steps, since each change wakes the connection's task.
        let connection = call + base * (4 + unread / base);
        Self { call: call as u32, connection: connection.min(i32::MAX as usize) as u32 }
    }
}

impl State {
    fn want_more(&mut self) {
        (self.wanted_at, self.read_since_wanted) = (Some(Instant::now()), 0);
    }
}

impl Window {
    pub(crate) fn new(owner: Owner, base: usize, budget: &Arc<Budget>) -> Arc<Self> {
        let state = Mutex::new(State {
            lease: budget.empty_lease(owner),
            unread: 0,
            excess: 0,
            read_since_wanted: 0,
            wanted_at: None,
            round_trip: None,
        });
        let sizes = watch::Sender::new(WindowSizes::new(base, base, 0));
        Arc::new(Self { base, budget: Arc::clone(budget), sizes, state })
    }

    pub(crate) fn sizes(&self) -> watch::Receiver<WindowSizes> {
        self.sizes.subscribe()
    }

    pub(crate) fn open_call(self: &Arc<Self>) -> CallWindow {
        CallWindow { window: Arc::clone(self), unread: 0 }
    }

    /// Only the shortest counts, since the others include time in queues.
    pub(crate) fn note_round_trip(&self, time: Duration) {
        self.update(|state| state.round_trip = Some(state.round_trip.unwrap_or(time).min(time)));
    }

    /// Widens it ahead of need, which saves a round trip.
    pub(crate) fn widen(&self) {
        self.update(State::want_more);
    }

    pub(crate) fn narrow_if_idle(&self) {
        self.update(|state| _ = state.wanted_at.take_if(|time| time.elapsed() >= IDLE_TIME));
    }

    /// Returns whether the lease covers the unread bytes.
    fn update(&self, change: impl FnOnce(&mut State)) -> bool {
        let state = &mut *self.state.lock();
        change(state);
        let mut call = self.affordable_size(state);
        if !state.lease.try_resize(state.excess + call - self.base) {
            call = self.base;
            state.lease.try_resize(state.excess);
        }
        let sizes = WindowSizes::new(call, self.base, state.unread);
        self.sizes.send_if_modified(|told| std::mem::replace(told, sizes) != sizes);
        state.lease.amount() >= state.excess
    }

    fn affordable_size(&self, state: &State) -> usize {
        let round_trip = state.wanted_at.and(state.round_trip).unwrap_or_default();
        let useful = (round_trip.as_micros() * BYTES_PER_MICROSECOND).min(WIDEST as u128) as usize;
        if useful <= self.base {
            return self.base;
        }
        let taken = self.budget.in_use() - state.lease.amount() + state.excess;
        // Each takes a quarter of what is left, so that there is some for the next.
        let share = (self.budget.size() / 2).saturating_sub(taken) / 4;
        // Powers of two change seldom, and each change is a message to the peer.
        self.base.max(1 << (self.base + share).min(useful).ilog2())
    }
}

impl CallWindow {
    /// Counts bytes that have arrived. It is false if there is no memory to keep them, which takes
    /// a peer that does not heed a narrower window.
    pub(crate) fn receive(&mut self, bytes: usize) -> bool {
        let before = self.unread;
        let is_kept = self.set_unread(before + bytes, 0) || before + bytes <= self.window.base;
        if !is_kept {
            self.set_unread(before, 0);
        }
        is_kept
    }

    /// Counts bytes that the call has read into memory of its own.
    pub(crate) fn read(&mut self, bytes: usize) {
        self.set_unread(self.unread - bytes, bytes);
    }

    fn set_unread(&mut self, unread: usize, read: usize) -> bool {
        let (before, base) = (std::mem::replace(&mut self.unread, unread), self.window.base);
        self.window.update(|state| {
            state.unread = state.unread - before + unread;
            state.excess = state.excess - before.saturating_sub(base) + unread.saturating_sub(base);
            state.read_since_wanted += read;
            if state.read_since_wanted > base / 2 {
                state.want_more();
            }
        })
    }
}

impl Drop for CallWindow {
    fn drop(&mut self) {
        self.set_unread(0, 0);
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
        window.sizes.borrow().call as usize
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

    #[tokio::test(start_paused = true)]
    async fn a_nearly_idle_connection_keeps_memory_only_for_what_is_unread() {
        let budget = Budget::new(BUDGET);
        let window = widened(&budget, 200_000);
        let (mut stalled, mut chatty) = (window.open_call(), window.open_call());
        assert!(stalled.receive(BASE + 1_000));
        for expected in [WIDEST, BASE] {
            tokio::time::advance(IDLE_TIME / 2).await;
            assert!(chatty.receive(20));
            chatty.read(20);
            window.narrow_if_idle();
            assert_eq!(size(&window), expected);
        }
        assert_eq!(budget.in_use(), 1_000);
        drop(stalled);
        assert_eq!(budget.in_use(), 0);
    }

    #[test]
    fn unread_bytes_narrow_the_window_long_before_any_are_refused() {
        let budget = Budget::new(BUDGET);
        let window = widened(&budget, 200_000);
        let mut calls = Vec::from_iter((0..64).map(|_| window.open_call()));
        let mut kept = Vec::new();
        for call in &mut calls {
            let is_narrow = size(&window) == BASE;
            let on_the_way = window.sizes.borrow().connection as usize - window.state.lock().unread;
            assert!((BASE..=WIDEST + 4 * BASE).contains(&on_the_way));
            kept.push((is_narrow, call.receive(BASE + (4 << 20))));
        }
        assert_eq!(kept[..6], [(false, true); 6]);
        assert_eq!(kept[6..12], [(true, true); 6]);
        assert_eq!(kept[12..], [(true, false); 52]);
        assert!(window.open_call().receive(BASE), "the base window needs nothing shared");
    }
}
