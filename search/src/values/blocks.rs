//! A table of codes by key that grows: a DashMap of [`Block`]s.
//!
//! A key's width and hash choose its block. A full block is replaced by a larger one, or, in a table
//! that may forget, by one of the same size with the better half of its entries.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use dashmap::{DashMap, Entry};
use foldhash::fast::RandomState;

use super::block::{Block, Key, Layout, Stored, head_of};
use crate::{Lease, Reservation, Side, Stop};

/// So many blocks share the keys of one width, so that a block's successor needs little memory.
const SHARD_BITS: u32 = 5;
const FIRST_BLOCK_WORDS: usize = 24;
/// How many levels of worth an entry can have.
pub(crate) const WORTHS: usize = 32;
/// Entries of the same worth are split into so many ranks, by their hash.
const TIES: usize = 16;

pub(crate) struct Blocks {
    blocks: DashMap<usize, Block, RandomState>,
    layout: Layout,
    /// What an entry is worth, by its code. Without this, the table forgets nothing.
    worth: Option<fn(u64) -> usize>,
    is_used: AtomicBool,
    has_forgotten: AtomicBool,
}

/// Who pays for a table's growth.
pub(crate) struct Payer<'a> {
    /// It pins all of the reservation.
    pub(super) lease: &'a mut Lease,
    pub(super) reservation: &'a Reservation,
    /// Counts the entries that are forgotten.
    pub(super) dropped: &'a mut u64,
}

/// Where a key belongs.
#[derive(Clone, Copy, Default)]
pub(crate) struct Address {
    key: Key,
    block: usize,
}

/// One search's use of [`Blocks`]. It keeps the blocks that it has seen, so a look-up takes no lock.
pub(crate) struct BlockView<'a> {
    table: &'a Blocks,
    seen: Vec<Option<Block>>,
}

impl Blocks {
    pub(crate) fn new(code_bytes: u32, worth: Option<fn(u64) -> usize>) -> Self {
        let blocks = DashMap::with_hasher_and_shard_amount(RandomState::default(), 4);
        Self {
            blocks,
            layout: Layout::new(code_bytes),
            worth,
            is_used: false.into(),
            has_forgotten: false.into(),
        }
    }

    #[inline]
    pub(crate) fn is_used(&self) -> bool {
        self.is_used.load(Relaxed)
    }

    /// Whether a full block has ever had to drop entries.
    pub(crate) fn has_forgotten(&self) -> bool {
        self.has_forgotten.load(Relaxed)
    }

    /// Forgets everything.
    pub(crate) fn clear(&self, payer: Payer) {
        self.blocks.retain(|_, block| {
            block.retire();
            *payer.dropped += block.codes(self.layout).count() as u64;
            payer.reservation.release(block.bytes());
            false
        });
        payer.lease.pin_at_most(payer.reservation.bytes());
    }

    /// Replaces the `old` block at `address`, or makes its first.
    #[cold]
    fn renew(&self, address: &Address, old: Option<&Block>, payer: &mut Payer) -> Result<(), Stop> {
        let (width, held) = (address.block >> (SHARD_BITS + 1), payer.reservation.bytes());
        payer.lease.pin_exactly(held)?;
        let allowance = payer.lease.allowance();
        let (ceiling, old_slots) = (allowance.budget().ceiling(), old.map_or(0, |old| old.slots));
        // All blocks fill up at about the same time, so a large table must not double.
        let growth = if held < ceiling / 8 { old_slots } else { old_slots / 3 };
        let mut slots = (old_slots + growth).max(old_slots + 2).max(FIRST_BLOCK_WORDS / width);
        if self.worth.is_some() && old_slots >= 4 * TIES {
            // Some room must stay for the search itself, and for the successors of full blocks.
            match allowance.reserve(Block::bytes_for(width, slots) + held / 6) {
                Ok(_) => {}
                Err(Stop::Crowded) if held < ceiling / 4 => return Err(Stop::Crowded),
                Err(Stop::Crowded | Stop::TooLarge(_) | Stop::PastOwnBudget(_)) => {
                    slots = old_slots
                }
                Err(stop) => return Err(stop),
            }
        }
        let memory = allowance.reserve(Block::bytes_for(width, slots))?;
        self.is_used.store(true, Relaxed);
        let new = Block::new(width, slots);
        // The block is paid for under the map's lock, since `clear` may give its memory back at once.
        match (self.blocks.entry(address.block), old) {
            (Entry::Vacant(place), _) => {
                payer.reservation.absorb(memory);
                place.insert(new);
            }
            (Entry::Occupied(mut place), Some(old)) if place.get().is(old) => {
                old.retire();
                *payer.dropped += self.copy(old, &new);
                payer.reservation.absorb(memory);
                payer.reservation.release(place.insert(new).bytes());
            }
            // Another thread has been quicker.
            _ => {}
        }
        Ok(())
    }

    /// Returns how many entries are forgotten.
    fn copy(&self, old: &Block, new: &Block) -> u64 {
        let Some(worth) = self.worth.filter(|_| new.slots == old.slots) else {
            return new.fill_from(old, self.layout, |_, _| true);
        };
        self.has_forgotten.store(true, Relaxed);
        let rank = |code: u64, hash: u64| worth(code) * TIES + (hash >> 40) as usize % TIES;
        let mut counts = [0; WORTHS * TIES];
        old.codes(self.layout).for_each(|(code, hash)| counts[rank(code, hash)] += 1);
        let (half, mut dropped) = (counts.iter().sum::<usize>() / 2, 0);
        let last_dropped = counts.iter().position(|count| {
            dropped += count;
            dropped >= half
        });
        new.fill_from(old, self.layout, |code, hash| Some(rank(code, hash)) > last_dropped)
    }
}

impl Address {
    #[inline]
    pub(crate) fn hash(&self) -> u64 {
        self.key.fixed_hash() ^ self.block as u64
    }
}

impl<'a> BlockView<'a> {
    pub(crate) fn new(table: &'a Blocks) -> Self {
        Self { table, seen: Vec::new() }
    }

    pub(crate) fn table(&self) -> &'a Blocks {
        self.table
    }

    /// Lets go of the blocks. A search that stands still must not keep retired ones alive.
    pub(crate) fn let_go(&mut self) {
        self.seen.clear();
    }

    #[inline(always)]
    pub(crate) fn address(&self, key: &[u8], side: Side) -> Address {
        self.address_with_head((key, head_of(key)), side)
    }

    /// The same, for a key that comes with its first 16 bytes.
    #[inline(always)]
    pub(crate) fn address_with_head(&self, (key, head): (&[u8], u128), side: Side) -> Address {
        let (key, width) = self.table.layout.key(key, head);
        let shard = (key.fixed_hash() >> (64 - SHARD_BITS)) as usize;
        Address { key, block: (2 * width + side as usize) << SHARD_BITS | shard }
    }

    #[inline(always)]
    fn seen(&self, address: &Address) -> Option<&Block> {
        self.seen.get(address.block)?.as_ref()
    }

    #[inline(never)]
    fn fetch(&mut self, index: usize) -> Option<&Block> {
        let block = self.table.blocks.get(&index).map(|block| block.clone());
        if index >= self.seen.len() {
            block.as_ref()?;
            self.seen.resize(index + 1, None);
        }
        self.seen[index] = block;
        self.seen[index].as_ref()
    }

    /// See [`Block::prefetch`].
    #[inline(always)]
    pub(crate) fn prefetch(&self, address: &Address) {
        if let Some(block) = self.seen(address) {
            block.prefetch(&address.key);
        }
    }

    #[inline(always)]
    pub(crate) fn get(&mut self, address: &Address, key: &[u8]) -> Option<u64> {
        if let Some(block) = self.seen(address) {
            let code = block.find(self.table.layout, &address.key, key);
            if code.is_some() || !block.is_retired() {
                return code;
            }
        }
        self.get_afresh(address, key)
    }

    #[inline(never)]
    fn get_afresh(&mut self, address: &Address, key: &[u8]) -> Option<u64> {
        let layout = self.table.layout;
        self.fetch(address.block)?.find(layout, &address.key, key)
    }

    /// Gives the key the code that `merge` makes of its present one. Returns whether it is new.
    #[inline]
    pub(crate) fn store(
        &mut self,
        (address, key): (&Address, &[u8]),
        merge: impl Fn(Option<u64>) -> u64,
        mut payer: Payer,
    ) -> Result<bool, Stop> {
        let (table, mut is_new) = (self.table, false);
        loop {
            let block = match self.seen(address) {
                Some(block) if !block.is_retired() => Some(block),
                _ => self.fetch(address.block),
            };
            match block.map(|block| (block.store(table.layout, (&address.key, key), &merge), block))
            {
                None | Some((Stored::Full, _)) => table.renew(address, block, &mut payer)?,
                Some((stored, block)) => {
                    is_new |= matches!(stored, Stored::New);
                    if !block.is_retired() {
                        return Ok(is_new);
                    }
                }
            }
        }
    }
}
