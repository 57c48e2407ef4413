//! A plain memoised recursion, for cross-checks that share no code with a faster method.
//!
//! Its entries are never evicted, since the method's reach bounds them, and the direct method
//! never reads them.

use std::hash::Hash;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use dashmap::DashMap;
use foldhash::fast::RandomState;

use crate::{Cancel, Cancelled, TableStats};

/// A state of a finite game whose value follows from the values of the states one move on.
pub trait MemoState: Copy + Hash + Eq {
    /// What a state is worth.
    type Value: Copy;

    /// Its value, given a way to those of the states one move on.
    fn evaluate(
        self,
        value_of: impl FnMut(Self) -> Result<Self::Value, Cancelled>,
    ) -> Result<Self::Value, Cancelled>;
}

/// The values of all states so far. Workers share it.
pub struct Memo<S: MemoState> {
    memo: DashMap<S, S::Value, RandomState>,
    hits: AtomicU64,
    misses: AtomicU64,
}

impl<S: MemoState> Default for Memo<S> {
    fn default() -> Self {
        Self { memo: crate::cache::new_map(), hits: AtomicU64::new(0), misses: AtomicU64::new(0) }
    }
}

impl<S: MemoState> Memo<S> {
    /// The value of `state`.
    pub fn value(&self, state: S, cancel: &Cancel) -> Result<S::Value, Cancelled> {
        let mut walk = Walk { memo: &self.memo, cancel, hits: 0, misses: 0 };
        let value = walk.visit(state);
        self.hits.fetch_add(walk.hits, Relaxed);
        self.misses.fetch_add(walk.misses, Relaxed);
        value
    }

    /// Its size and traffic.
    pub fn stats(&self) -> TableStats {
        TableStats {
            entries: self.memo.len() as u64,
            bytes: (self.memo.capacity() * 8 / 7 * (size_of::<(S, S::Value)>() + 1)) as u64,
            hits: self.hits.load(Relaxed),
            misses: self.misses.load(Relaxed),
            evictions: 0,
        }
    }
}

struct Walk<'a, S: MemoState> {
    memo: &'a DashMap<S, S::Value, RandomState>,
    cancel: &'a Cancel,
    hits: u64,
    misses: u64,
}

impl<S: MemoState> Walk<'_, S> {
    #[inline]
    fn visit(&mut self, state: S) -> Result<S::Value, Cancelled> {
        // The value is copied out first: recursing under a shard's guard would deadlock.
        match self.memo.get(&state).map(|known| *known) {
            Some(value) => {
                self.hits += 1;
                Ok(value)
            }
            None => self.expand(state),
        }
    }

    #[inline(never)]
    fn expand(&mut self, state: S) -> Result<S::Value, Cancelled> {
        self.cancel.check()?;
        let value = state.evaluate(|next| self.visit(next))?;
        self.memo.insert(state, value);
        self.misses += 1;
        Ok(value)
    }
}
