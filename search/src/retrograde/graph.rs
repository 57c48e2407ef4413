//! The positions of one pass, numbered in the order in which they were found.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use crate::{Lease, Stop};

/// An array that pays for its memory, and keeps little room to spare.
pub(super) struct Column<T> {
    pub(super) items: Vec<T>,
    lease: Lease,
}

impl<T: Copy> Column<T> {
    pub(super) fn new(lease: Lease) -> Self {
        Self { items: Vec::new(), lease }
    }

    #[inline]
    pub(super) fn extend(&mut self, more: &[T]) -> Result<(), Stop> {
        if more.len() > self.items.capacity() - self.items.len() {
            let room = more.len() + self.items.len() / 6 + 16;
            // Both copies exist for a moment.
            self.lease.cover((2 * self.items.len() + room) * size_of::<T>())?;
            self.items.reserve_exact(room);
            self.lease.shrink_to(self.items.capacity() * size_of::<T>());
        }
        self.items.extend_from_slice(more);
        Ok(())
    }
}

pub(super) struct Keys {
    bytes: Column<u8>,
    ends: Column<u32>,
}

impl Keys {
    pub(super) fn new(lease: &Lease) -> Self {
        Self { bytes: Column::new(lease.clone()), ends: Column::new(lease.clone()) }
    }

    pub(super) fn len(&self) -> usize {
        self.ends.items.len()
    }

    #[inline]
    pub(super) fn get(&self, node: usize) -> &[u8] {
        let start = node.checked_sub(1).map_or(0, |before| self.ends.items[before]);
        &self.bytes.items[start as usize..self.ends.items[node] as usize]
    }

    fn push(&mut self, key: &[u8]) -> Result<(), Stop> {
        self.bytes.extend(key)?;
        let end =
            u32::try_from(self.bytes.items.len()).map_err(|_| Stop::PastOwnBudget(1 << 32))?;
        self.ends.extend(&[end])
    }
}

/// Finds the number of a key.
pub(super) struct KeyIndex {
    nodes: HashTable<u32>,
    hasher: RandomState,
    lease: Lease,
}

impl KeyIndex {
    /// A number and its control byte.
    const SLOT_BYTES: usize = 5;

    pub(super) fn new(lease: Lease) -> Self {
        Self { nodes: HashTable::new(), hasher: RandomState::default(), lease }
    }

    #[inline]
    pub(super) fn find(&self, keys: &Keys, key: &[u8]) -> Option<u32> {
        self.nodes.find(self.hasher.hash_one(key), |&node| keys.get(node as usize) == key).copied()
    }

    /// Gives a new key the next number.
    pub(super) fn add(&mut self, keys: &mut Keys, key: &[u8]) -> Result<u32, Stop> {
        let node = keys.len() as u32;
        keys.push(key)?;
        let hash = |&node: &u32| self.hasher.hash_one(keys.get(node as usize));
        if self.nodes.len() == self.nodes.capacity() {
            let bytes = self.nodes.capacity() * Self::SLOT_BYTES * 8 / 7;
            self.lease.cover(3 * bytes)?;
            self.nodes.reserve(1, hash);
            self.lease.shrink_to(2 * bytes);
        }
        self.nodes.insert_unique(hash(&node), node, hash);
        Ok(node)
    }
}
