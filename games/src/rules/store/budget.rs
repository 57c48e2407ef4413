//! What one worker's current case has taken from the store, and how far it may go.

use std::mem;
use std::sync::Arc;
use std::time::Duration;

use bytesize::ByteSize;
use parking_lot::Mutex;
use perfectplay_rules::{Allowance, Fallible, Fault, FaultKind};

use super::counters::Reservation;
use super::large_cases::Permit;
use super::{Priority, Store};

/// The steps of an operation that cannot pause: up to about a second, or in a trial a millisecond.
pub(crate) const LONGEST_OPERATION: i64 = 500_000_000;
const LONGEST_TRIAL_OPERATION: i64 = 500_000;

pub(crate) fn out_of_time(limit: Duration) -> Fault {
    Fault::limit(format!("this takes more than {limit:?} (--max-case-time)"))
}

fn held_by_others() -> Fault {
    Fault::of_kind(
        FaultKind::Memory,
        "other cases hold the memory that this needs (--table-memory)",
    )
}

/// Why an attempt was refused memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shortage {
    /// It has outgrown a trial.
    Trial,
    /// It has become large while another case waits to be alone.
    NoPermit,
    /// Others hold the memory, and it wants so little that it need not be alone.
    SmallBesideOthers,
    /// Others hold the memory, or have filled its table.
    LargeBesideOthers,
    /// It would not fit on an idle server either.
    OwnSize,
}

/// Only one thread at a time uses it. It has a lock because leases share it.
pub(crate) struct CaseBudget {
    pub(crate) store: Arc<Store>,
    pub(crate) max_case_time: Duration,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// The memory of the session: its case, its machine and its stack.
    working_bytes: usize,
    module_bytes: usize,
    permit: Option<Permit>,
    attempt: Attempt,
}

#[derive(Default)]
struct Attempt {
    is_trial: bool,
    is_out_of_time: bool,
    wants_to_wait: bool,
    shortage: Option<Shortage>,
    /// What the current table had when this attempt opened it, and what the attempt has added.
    found_bytes: usize,
    stored_bytes: usize,
}

impl CaseBudget {
    pub(crate) fn new(store: Arc<Store>, max_case_time: Duration) -> Self {
        Self { store, max_case_time, state: Mutex::default() }
    }

    pub(crate) fn begin_attempt(&self) {
        self.state.lock().attempt = Attempt::default();
    }

    pub(crate) fn begin_trial(&self) {
        self.state.lock().attempt.is_trial = true;
    }

    /// Lets a trial go on with the usual limits. If it would then stay in the memory that is kept
    /// for trials, it gets a shortage instead.
    pub(crate) fn end_trial(&self) {
        let attempt = &mut self.state.lock().attempt;
        attempt.is_trial = false;
        if self.store.counters.bytes() > self.store.limit(Priority::Small) {
            attempt.shortage = Some(Shortage::Trial);
        }
    }

    pub(crate) fn note_out_of_time(&self) {
        self.state.lock().attempt.is_out_of_time = true;
    }

    /// Ends the current turn, and asks for a wait before the next.
    pub(crate) fn ask_to_wait(&self) {
        self.state.lock().attempt.wants_to_wait = true;
    }

    pub(crate) fn take_wish_to_wait(&self) -> bool {
        mem::take(&mut self.state.lock().attempt.wants_to_wait)
    }

    pub(crate) fn shortage(&self) -> Option<Shortage> {
        self.state.lock().attempt.shortage
    }

    /// Whether the session holds more than a small case may.
    pub(crate) fn holds_much(&self) -> bool {
        self.state.lock().working_bytes > self.store.small_case_bytes()
    }

    /// Whether it has a valid permit, or can get one now.
    pub(crate) fn may_be_large(&self) -> bool {
        self.has_or_gets_permit(&mut self.state.lock())
    }

    /// Queues to be alone. Returns whether it was alone already, and so now needs even more room.
    pub(crate) fn ask_to_be_alone(&self) -> bool {
        let mut state = self.state.lock();
        match state.permit.as_ref().filter(|permit| permit.is_for_alone()) {
            Some(permit) => {
                permit.make_strict();
                true
            }
            None => {
                state.permit = Some(self.store.large_cases.queue_alone());
                false
            }
        }
    }

    pub(crate) fn give_up_permit(&self) {
        self.state.lock().permit = None;
    }

    /// Notes the size of the module that the session keeps from being evicted.
    pub(crate) fn hold_module(&self, bytes: usize) {
        let mut state = self.state.lock();
        (state.module_bytes, state.attempt.stored_bytes) = (bytes, 0);
    }

    pub(crate) fn leave_table(&self) {
        let attempt = &mut self.state.lock().attempt;
        (attempt.found_bytes, attempt.stored_bytes) = (0, 0);
    }

    /// Notes the size of the table that the case now keeps from being evicted.
    pub(crate) fn hold_table(&self, bytes: usize) -> Fallible<()> {
        let state = &mut *self.state.lock();
        state.attempt.found_bytes = bytes.saturating_sub(state.attempt.stored_bytes);
        self.check(state, 0)
    }

    pub(super) fn reserve(&self, bytes: usize) -> Fallible<Reservation> {
        self.take_to_store(bytes)?;
        Ok(Reservation { counters: Arc::clone(&self.store.counters), bytes: bytes.into() })
    }

    /// Grants memory that the caller will add to a [`Reservation`].
    pub(super) fn take_to_store(&self, bytes: usize) -> Fallible<()> {
        let state = &mut *self.state.lock();
        self.check(state, bytes)?;
        state.attempt.stored_bytes += bytes;
        Ok(())
    }

    pub(super) fn give_back_unstored(&self, bytes: usize) {
        self.state.lock().attempt.stored_bytes -= bytes;
        self.store.counters.remove(bytes);
    }

    fn has_or_gets_permit(&self, state: &mut State) -> bool {
        if state.permit.is_none() {
            state.permit = self.store.large_cases.join();
        }
        state.permit.as_ref().is_some_and(Permit::is_valid)
    }

    /// Fails unless the case may keep what it has, and take `bytes` more.
    fn check(&self, state: &mut State, bytes: usize) -> Fallible<()> {
        let Err(shortage) = self.grant(state, bytes) else { return Ok(()) };
        state.attempt.shortage = Some(shortage);
        if shortage != Shortage::OwnSize {
            return Err(held_by_others());
        }
        let ceiling = ByteSize(self.store.ceiling as u64);
        let message =
            format!("this needs more memory than the limit of {ceiling} (--table-memory)");
        Err(Fault::of_kind(FaultKind::Memory, message))
    }

    fn grant(&self, state: &mut State, bytes: usize) -> Result<(), Shortage> {
        let store = &self.store;
        let added = (state.working_bytes + state.attempt.stored_bytes).saturating_add(bytes);
        let take = |priority: Priority| bytes == 0 || store.grant(bytes, priority);
        if state.attempt.is_trial {
            let is_granted = added <= store.trial_bytes() && take(Priority::Trial);
            return if is_granted { Ok(()) } else { Err(Shortage::Trial) };
        }

        let own = added.saturating_add(state.module_bytes);
        let held = own.saturating_add(state.attempt.found_bytes);
        let is_small = held <= store.small_case_bytes();
        let is_strict = !is_small && store.large_cases.is_strict();
        // A case that is strictly alone has started with an empty table, so all of that is its own.
        let is_strictly_alone = is_strict
            && state
                .permit
                .as_ref()
                .is_some_and(|permit| permit.is_for_alone() && permit.is_valid());
        if (if is_strictly_alone { held } else { own }) > store.largest_case_bytes() {
            return Err(Shortage::OwnSize);
        }
        if (is_strict || held > store.middling_case_bytes()) && !self.has_or_gets_permit(state) {
            return Err(Shortage::NoPermit);
        }
        let priority =
            if added <= store.small_case_bytes() { Priority::Small } else { Priority::Large };
        match (take(priority), is_small) {
            (true, _) => Ok(()),
            (false, true) => Err(Shortage::SmallBesideOthers),
            (false, false) => Err(Shortage::LargeBesideOthers),
        }
    }
}

impl Allowance for CaseBudget {
    fn take(&self, bytes: usize) -> Fallible<()> {
        let state = &mut *self.state.lock();
        self.check(state, bytes)?;
        state.working_bytes += bytes;
        Ok(())
    }

    fn give_back(&self, bytes: usize) {
        self.state.lock().working_bytes -= bytes;
        self.store.counters.remove(bytes);
    }

    fn may_continue(&self) -> Fallible<()> {
        let state = &mut *self.state.lock();
        match state.attempt.shortage {
            _ if state.attempt.is_out_of_time => Err(out_of_time(self.max_case_time)),
            // An analysis goes on after this one, and lists fewer moves.
            Some(Shortage::OwnSize) => Ok(()),
            Some(_) => Err(held_by_others()),
            // Since the last pause, another case may have asked to be alone.
            None => self.check(state, 0),
        }
    }

    fn longest_operation(&self) -> i64 {
        if self.state.lock().attempt.is_trial { LONGEST_TRIAL_OPERATION } else { LONGEST_OPERATION }
    }
}

/// Memory for results that wait for others. Like a trial, it never waits for a long eviction.
pub(crate) struct ResultMemory(pub(crate) Arc<Store>);

impl Allowance for ResultMemory {
    fn take(&self, bytes: usize) -> Fallible<()> {
        if self.0.grant(bytes, Priority::Trial) { Ok(()) } else { Err(held_by_others()) }
    }

    fn give_back(&self, bytes: usize) {
        self.0.counters.remove(bytes);
    }

    fn may_continue(&self) -> Fallible<()> {
        Ok(())
    }

    fn longest_operation(&self) -> i64 {
        LONGEST_OPERATION
    }
}
