//! The large values that a heap has exported, so that each is packed once until it changes.

use std::collections::{BTreeMap, HashMap};
use std::mem;

use foldhash::fast::RandomState;

use super::Value;
use crate::{Data, Fallible, Fault};

pub(super) const ENTRY_BYTES: usize = 192;

/// Who must know if a list, a set or a dict changes: the number of an export that holds its content,
/// or 0. The highest bit says that it may not change at all.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Watch(u64);

impl Watch {
    const LOCKED: u64 = 1 << 63;

    pub(super) fn lock(&mut self) {
        self.0 |= Self::LOCKED;
    }

    pub(super) fn is_locked(self) -> bool {
        self.0 & Self::LOCKED != 0
    }
}

/// Exports are numbered from 1. An entry goes when its value is collected.
#[derive(Clone, Default)]
pub(super) struct Remembered {
    by_value: HashMap<Value, (Data, u64), RandomState>,
    /// For each export that is still right, the later ones that go stale with it.
    followers: BTreeMap<u64, Vec<u64>>,
    count: u64,
}

impl Remembered {
    #[inline]
    pub(super) fn get(&self, value: Value) -> Option<&(Data, u64)> {
        self.by_value.get(&value).filter(|(_, export)| self.followers.contains_key(export))
    }

    pub(super) fn insert(&mut self, value: Value, data: Data) -> u64 {
        self.count += 1;
        self.by_value.insert(value, (data, self.count));
        self.followers.insert(self.count, Vec::new());
        self.count
    }

    /// Makes `follower` go stale with `export`. Returns false if that is stale already.
    pub(super) fn follow(&mut self, export: u64, follower: u64) -> bool {
        let Some(followers) = self.followers.get_mut(&export) else { return false };
        if export != follower && followers.last() != Some(&follower) {
            followers.push(follower);
        }
        true
    }

    /// Makes `export` go stale when the object with this `watch` changes.
    pub(super) fn watch(&mut self, watch: &mut Watch, export: u64) {
        if !watch.is_locked() && !self.follow(watch.0, export) {
            watch.0 = export;
        }
    }

    /// To be called before the object with this `watch` changes.
    #[inline]
    pub(super) fn note_change(&mut self, watch: &mut Watch) -> Fallible<()> {
        if watch.0 == 0 { Ok(()) } else { self.forget(watch) }
    }

    fn forget(&mut self, watch: &mut Watch) -> Fallible<()> {
        if watch.is_locked() {
            let fault = Fault::new(
                "this is frozen, as frozensets, states, cases, parameters and cached results are",
            );
            return Err(
                fault.help("work on a copy, such as `list(items)`, `set(items)` or `dict(items)`")
            );
        }
        let mut stale = vec![mem::take(&mut watch.0)];
        while let Some(export) = stale.pop() {
            stale.extend(self.followers.remove(&export).into_iter().flatten());
        }
        Ok(())
    }

    /// Keeps the entries whose values have a `survivor`, and returns their memory.
    pub(super) fn keep_survivors(
        &mut self,
        mut survivor: impl FnMut(Value) -> Option<Value>,
    ) -> usize {
        let (mut old, mut bytes) = (mem::take(&mut self.followers), 0);
        for (value, (data, export)) in mem::take(&mut self.by_value) {
            if let Some(value) = survivor(value).filter(|_| old.contains_key(&export)) {
                bytes += data.own_bytes();
                self.by_value.insert(value, (data, export));
                self.followers.insert(export, Vec::new());
            }
        }
        // A dead export stays while it has followers, since its lists may be theirs too.
        while let Some((export, mut followers)) = old.pop_last() {
            followers.retain(|follower| self.followers.contains_key(follower));
            if !followers.is_empty() {
                bytes += size_of_val(&followers[..]);
                self.followers.insert(export, followers);
            }
        }
        bytes + self.followers.len() * ENTRY_BYTES
    }
}
