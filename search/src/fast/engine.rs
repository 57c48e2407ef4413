//! What the fast searches have in common.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI64, AtomicU64};

use crate::values::TableView;
use crate::{Allowance, Halt, Lease, Lister, Play, Side};

/// The most moves of a state that a fast search takes.
pub(super) const MOST_MOVES: usize = 1 << 15;
pub(super) const TOO_MANY_MOVES: Halt = Halt::Unsupported("states with so many moves");
/// A smaller search is not worth a word to other threads.
pub(super) const LEAST_MARKED_STEPS: u64 = 1_000;
const MARKS: usize = 4_096;

/// What a fast search finds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Aim {
    /// 1, 0 or -1.
    Outcome,
    Score,
    Grundy,
}

/// A question about one state.
#[derive(Clone, Copy)]
pub(crate) struct Quest<'k> {
    pub(crate) state: &'k [u8],
    pub(crate) side: Side,
    pub(crate) aim: Aim,
    pub(crate) play: Play,
}

pub(crate) trait Engine<'a> {
    /// Goes on until the question has its reply, or a pause is due.
    fn run(
        &mut self,
        lister: &mut dyn Lister,
        view: &mut TableView,
        board: Option<&Board>,
    ) -> Result<Option<i64>, Halt>;

    /// The same search for another thread, if that would help. `number` counts from 1.
    fn for_helper(
        &self,
        allowance: &Arc<Allowance>,
        number: usize,
    ) -> Option<Box<dyn Engine<'a> + Send + 'a>>;
}

/// What the threads of one question tell each other, beside what they store in the table.
pub(crate) struct Board {
    /// The hashes of states that some thread is searching. A wrong one only changes the order of work.
    marks: Box<[AtomicU64]>,
    /// What has been proved of the reply.
    pub(super) least: AtomicI64,
    pub(super) most: AtomicI64,
}

impl Board {
    pub(super) fn new() -> Self {
        let marks = (0..MARKS).map(|_| AtomicU64::new(0)).collect();
        Self { marks, least: i64::MIN.into(), most: i64::MAX.into() }
    }

    #[inline]
    fn place(&self, hash: u64) -> &AtomicU64 {
        &self.marks[(hash >> 44) as usize % MARKS]
    }

    #[inline]
    pub(super) fn mark(&self, hash: u64) {
        self.place(hash).store(hash, Relaxed);
    }

    #[inline]
    pub(super) fn unmark(&self, hash: u64) {
        if self.is_marked(hash) {
            self.place(hash).store(0, Relaxed);
        }
    }

    #[inline]
    pub(super) fn is_marked(&self, hash: u64) -> bool {
        self.place(hash).load(Relaxed) == hash
    }
}

/// Covers the stack of a fast search, which holds all moves of each state on its path. A game that
/// is too deep for that, or that never ends, is left to the plain search.
#[inline]
pub(super) fn cover_stack(lease: &mut Lease, bytes: usize) -> Result<(), Halt> {
    if bytes > (lease.allowance().budget().ceiling() / 8).min(1 << 30) {
        return Err(Halt::Unsuitable);
    }
    Ok(lease.cover(bytes)?)
}
