//! What one worker's current case has taken from the store, and how far it may go.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::Duration;

use bytesize::ByteSize;
use parking_lot::Mutex;
use perfectplay_rules::{Allowance, Fallible, Fault, FaultKind};

use super::ledger::Charge;
use super::{Pass, Store};

/// The steps of an operation that cannot pause: up to about a second, or in a trial a millisecond.
pub(crate) const LONGEST_OPERATION: i64 = 500_000_000;
const LONGEST_TRIAL_OPERATION: i64 = 500_000;

pub(crate) fn out_of_time(limit: Duration) -> Fault {
    Fault::limit(format!("this takes more than {limit:?} (--max-case-time)"))
}

fn giving_way() -> Fault {
    Fault::of_kind(FaultKind::Memory, "other cases need the memory (--table-memory)")
}

/// Only one thread at a time uses it. Its fields are atomic because leases share it.
pub(crate) struct Account {
    pub(crate) store: Arc<Store>,
    pub(crate) max_case_time: Duration,
    pub(crate) is_trial: AtomicBool,
    pub(crate) is_out_of_time: AtomicBool,
    /// The attempt is to end and give back its memory, because of what others hold.
    pub(crate) must_give_way: AtomicBool,
    /// Without one, a case may hold only a little.
    pub(crate) pass: Mutex<Option<Pass>>,
    /// The working memory of the session.
    held: AtomicUsize,
    /// What this attempt has added to the store's modules and tables.
    stored: AtomicUsize,
    table_bytes: AtomicUsize,
    /// What this attempt would have had in all, had its last refused request been granted.
    wanted: AtomicUsize,
}

impl Account {
    pub(crate) fn new(store: Arc<Store>, max_case_time: Duration) -> Self {
        let (is_trial, is_out_of_time, must_give_way, held, stored, wanted) = Default::default();
        Self {
            store,
            max_case_time,
            is_trial,
            is_out_of_time,
            must_give_way,
            pass: Mutex::new(None),
            held,
            stored,
            table_bytes: AtomicUsize::new(0),
            wanted,
        }
    }

    /// Whether it has a valid pass, or can get one now.
    pub(crate) fn may_be_large(&self) -> bool {
        let mut pass = self.pass.lock();
        if pass.is_none() {
            *pass = self.store.gate.join();
        }
        pass.as_ref().is_some_and(Pass::is_valid)
    }

    pub(crate) fn begin_attempt(&self) {
        self.is_trial.store(false, Relaxed);
        self.is_out_of_time.store(false, Relaxed);
        self.must_give_way.store(false, Relaxed);
        self.table_bytes.store(0, Relaxed);
        self.stored.store(0, Relaxed);
        self.wanted.store(0, Relaxed);
    }

    pub(crate) fn working_bytes(&self) -> usize {
        self.held.load(Relaxed)
    }

    pub(crate) fn case_bytes(&self) -> usize {
        self.working_bytes() + self.stored.load(Relaxed)
    }

    /// How much memory the attempt has wanted in all, if it was refused some.
    pub(crate) fn wanted_bytes(&self) -> Option<usize> {
        Some(self.wanted.load(Relaxed)).filter(|&bytes| bytes > 0)
    }

    pub(super) fn charge(&self, bytes: usize) -> Fallible<Charge> {
        self.take_to_store(bytes)?;
        Ok(Charge { ledger: Arc::clone(&self.store.ledger), bytes: bytes.into() })
    }

    /// Grants memory that the caller will add to a [`Charge`].
    pub(super) fn take_to_store(&self, bytes: usize) -> Fallible<()> {
        self.grant(bytes)?;
        self.stored.fetch_add(bytes, Relaxed);
        Ok(())
    }

    pub(super) fn give_back_unstored(&self, bytes: usize) {
        self.stored.fetch_sub(bytes, Relaxed);
        self.store.ledger.remove(bytes);
    }

    /// Notes the size of the table that the case starts to use, and so keeps from being evicted.
    pub(crate) fn hold_table(&self, bytes: usize) -> Fallible<()> {
        self.table_bytes.store(bytes, Relaxed);
        self.require_pass_for(self.case_bytes())
    }

    fn require_pass_for(&self, own_bytes: usize) -> Fallible<()> {
        let is_small =
            own_bytes.max(self.table_bytes.load(Relaxed)) <= self.store.small_case_bytes();
        if is_small || self.is_trial.load(Relaxed) || self.may_be_large() {
            return Ok(());
        }
        self.must_give_way.store(true, Relaxed);
        Err(giving_way())
    }

    fn grant(&self, bytes: usize) -> Fallible<()> {
        let (is_trial, ceiling) = (self.is_trial.load(Relaxed), self.store.ceiling);
        let wanted = self.case_bytes().saturating_add(bytes);
        self.require_pass_for(wanted)?;
        // No one trial may take all that is kept for trials.
        let is_modest = !is_trial || wanted <= ceiling / 32;
        if is_modest && self.store.grant(bytes, is_trial) {
            return Ok(());
        }
        self.wanted.store(wanted, Relaxed);
        let ceiling = ByteSize(ceiling as u64);
        let message =
            format!("this needs more memory than the limit of {ceiling} (--table-memory)");
        Err(Fault::of_kind(FaultKind::Memory, message))
    }
}

impl Allowance for Account {
    fn take(&self, bytes: usize) -> Fallible<()> {
        self.grant(bytes)?;
        self.held.fetch_add(bytes, Relaxed);
        Ok(())
    }

    fn give_back(&self, bytes: usize) {
        self.held.fetch_sub(bytes, Relaxed);
        self.store.ledger.remove(bytes);
    }

    fn may_continue(&self) -> Fallible<()> {
        if self.must_give_way.load(Relaxed) {
            return Err(giving_way());
        }
        // A trial needs no pass, but what it goes on as may.
        self.require_pass_for(self.case_bytes())?;
        if self.is_out_of_time.load(Relaxed) {
            Err(out_of_time(self.max_case_time))
        } else {
            Ok(())
        }
    }

    fn longest_operation(&self) -> i64 {
        if self.is_trial.load(Relaxed) { LONGEST_TRIAL_OPERATION } else { LONGEST_OPERATION }
    }
}

/// Memory for results that wait for others. No rules run on it, so it needs no pass.
pub(crate) struct ResultAccount(pub(crate) Arc<Store>);

impl Allowance for ResultAccount {
    fn take(&self, bytes: usize) -> Fallible<()> {
        if self.0.grant(bytes, false) { Ok(()) } else { Err(giving_way()) }
    }

    fn give_back(&self, bytes: usize) {
        self.0.ledger.remove(bytes);
    }

    fn may_continue(&self) -> Fallible<()> {
        Ok(())
    }

    fn longest_operation(&self) -> i64 {
        LONGEST_OPERATION
    }
}
