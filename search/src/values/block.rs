//! A flat hash table of a fixed size, which threads read and write without a lock.
//!
//! An entry is a few words. The first holds a code in its high bits, and in its low bits the start of
//! the key. The others hold the rest of the key. A key is written once, before its
//! code, and never changes, so no reader can see a code beside the wrong key.

use std::hash::BuildHasher;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, SeqCst};
use std::sync::{Arc, LazyLock};
use std::thread;

use foldhash::fast::RandomState;
use prefetch_index::prefetch_index;

/// The code of an entry whose key is being written. That of an empty one is 0.
const WRITING: u64 = 1;
pub(crate) const LEAST_CODE: u64 = 2;

// The words before the entries. Each insertion writes the count, so the flag is in another cache line.
// Their number is even, or entries of two words would straddle lines.
const COUNT: usize = 0;
const IS_RETIRED: usize = 8;
const HEADER: usize = 10;

/// Rules could otherwise choose keys that all want one slot.
static SEED: LazyLock<u64> = LazyLock::new(|| RandomState::default().hash_one(0));

/// How a table lays out its entries.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    /// How many low bits of an entry's first word belong to the key: fewer than 64.
    start_bits: u32,
    seed: u64,
}

#[derive(Clone, Copy, Default)]
struct Hashes {
    /// The same in every run, so that a search grows and forgets in the same way each time.
    fixed: u64,
    seeded: u64,
}

/// The first two words of the entry of a key, and its hashes. No key is the start of another, so zeros can pad it.
#[derive(Clone, Copy, Default)]
pub(super) struct Key {
    start: u64,
    /// The second word, or 0 if the entry has none.
    second: u64,
    hashes: Hashes,
}

/// The result of [`Block::store`].
pub(super) enum Stored {
    New,
    Known,
    Full,
}

#[derive(Clone)]
pub(super) struct Block {
    words: Arc<[AtomicU64]>,
    width: usize,
    pub(super) slots: usize,
}

#[inline(always)]
fn fold(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

impl Hashes {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;

    #[inline(always)]
    fn with(self, word: u64) -> Self {
        let fixed = (self.fixed.rotate_left(29) ^ word).wrapping_mul(0xd6e8_feb8_6659_fd93);
        Self { fixed, seeded: fold(self.seeded ^ word, Self::ODD) }
    }
}

/// The first 8 bytes, or all with zeros after them.
#[inline(always)]
fn first_word(bytes: &[u8]) -> u64 {
    match (bytes.first_chunk(), bytes.first_chunk(), bytes.last_chunk()) {
        (Some(&word), ..) => u64::from_le_bytes(word),
        (_, Some(&first), Some(&last)) => {
            u64::from(u32::from_le_bytes(first))
                | u64::from(u32::from_le_bytes(last)) << (8 * (bytes.len() - 4))
        }
        _ => bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)),
    }
}

/// The first 16 bytes of a key, or all with zeros after them.
#[inline(always)]
pub(super) fn head_of(key: &[u8]) -> u128 {
    u128::from(first_word(key)) | u128::from(first_word(key.get(8..).unwrap_or_default())) << 64
}

impl Layout {
    pub(super) fn new(code_bytes: u32) -> Self {
        Self { start_bits: 64 - 8 * code_bytes, seed: *SEED }
    }

    /// The key with these `bytes` and this [`head_of`], and the words in its entry.
    #[inline(always)]
    pub(super) fn key(self, bytes: &[u8], head: u128) -> (Key, usize) {
        let start_bytes = self.start_bits as usize / 8;
        let (start, second) = (self.split(head as u64).1, (head >> (self.start_bits % 64)) as u64);
        let hashes = self.rest(bytes).fold(self.hashes(start, second), Hashes::with);
        (Key { start, second, hashes }, (bytes.len() + 15 - start_bytes) / 8)
    }

    /// The words of the entry of a key, after its first two.
    #[inline(always)]
    fn rest(self, key: &[u8]) -> impl Iterator<Item = u64> {
        let skipped = self.start_bits as usize / 8 + 8;
        (skipped..key.len()).step_by(8).map(|start| match key[start..].first_chunk() {
            Some(&word) => u64::from_le_bytes(word),
            None => first_word(&key[key.len() - 8..]) >> (8 * (start + 8 - key.len())),
        })
    }

    #[inline(always)]
    fn hashes(self, start: u64, second: u64) -> Hashes {
        let fixed = start.wrapping_mul(Hashes::ODD);
        Hashes { fixed, seeded: fold(start ^ self.seed, Hashes::ODD) }.with(second)
    }

    /// The code, and the start of the key.
    #[inline(always)]
    fn split(self, first: u64) -> (u64, u64) {
        (first >> self.start_bits, first & ((1 << self.start_bits) - 1))
    }
}

impl Key {
    /// A hash that is the same in every run. Its high bits are the best.
    #[inline(always)]
    pub(super) fn fixed_hash(&self) -> u64 {
        self.hashes.fixed
    }

    #[inline(always)]
    fn ends_as(&self, layout: Layout, bytes: &[u8], entry: &[AtomicU64]) -> bool {
        let [_, second, others @ ..] = entry else { return true };
        let is_same = |(word, stored): (u64, &AtomicU64)| word == stored.load(Relaxed);
        second.load(Relaxed) == self.second
            && (others.is_empty() || layout.rest(bytes).zip(others).all(is_same))
    }
}

impl Block {
    pub(super) fn bytes_for(width: usize, slots: usize) -> usize {
        const SLOT_IN_MAP: usize = 128;
        SLOT_IN_MAP + (HEADER + width * slots) * size_of::<u64>()
    }

    pub(super) fn new(width: usize, slots: usize) -> Self {
        let words = (0..HEADER + width * slots).map(|_| AtomicU64::new(0)).collect();
        Self { words, width, slots }
    }

    pub(super) fn bytes(&self) -> usize {
        Self::bytes_for(self.width, self.slots)
    }

    pub(super) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.words, &other.words)
    }

    /// In a fuller block, a look-up of a missing key would take too many probes.
    fn most_entries(&self) -> u64 {
        self.slots as u64 * 11 / 16
    }

    /// Whether another block has taken its place.
    #[inline]
    pub(super) fn is_retired(&self) -> bool {
        self.words[IS_RETIRED].load(SeqCst) != 0
    }

    /// A writer checks for this after it has written. So each write is either seen by whoever copies
    /// the entries after this call, or is made again in the new block.
    pub(super) fn retire(&self) {
        self.words[IS_RETIRED].store(1, SeqCst);
    }

    #[inline(always)]
    fn first_slot(&self, hashes: Hashes) -> usize {
        ((u128::from(hashes.seeded) * self.slots as u128) >> 64) as usize
    }

    #[inline(always)]
    fn next_slot(&self, slot: usize) -> usize {
        if slot + 1 == self.slots { 0 } else { slot + 1 }
    }

    #[inline(always)]
    fn entry(&self, slot: usize) -> &[AtomicU64] {
        &self.words[HEADER + slot * self.width..][..self.width]
    }

    /// Starts to load the entry of `key`, so that several look-ups wait for memory together.
    #[inline(always)]
    pub(super) fn prefetch(&self, key: &Key) {
        let start = HEADER + self.first_slot(key.hashes) * self.width;
        prefetch_index(&*self.words, start);
        // A wide entry often ends in the next line, and so does the probe after it.
        if self.width > 2 {
            prefetch_index(&*self.words, start + self.width);
        }
    }

    #[inline(always)]
    pub(super) fn find(&self, layout: Layout, key: &Key, bytes: &[u8]) -> Option<u64> {
        let mut slot = self.first_slot(key.hashes);
        loop {
            let entry = self.entry(slot);
            match layout.split(entry[0].load(Acquire)) {
                (0, _) => return None,
                (code @ LEAST_CODE.., start)
                    if start == key.start && key.ends_as(layout, bytes, entry) =>
                {
                    return Some(code);
                }
                _ => slot = self.next_slot(slot),
            }
        }
    }

    /// Gives `key` the code that `merge` makes of its present one.
    #[inline]
    pub(super) fn store(
        &self,
        layout: Layout,
        (key, bytes): (&Key, &[u8]),
        merge: impl Fn(Option<u64>) -> u64,
    ) -> Stored {
        let with_code = |code: u64| code << layout.start_bits | key.start;
        let (mut slot, mut is_counted) = (self.first_slot(key.hashes), false);
        loop {
            let entry = self.entry(slot);
            let first = entry[0].load(Acquire);
            let replace = |code| entry[0].compare_exchange(first, with_code(code), SeqCst, Relaxed);
            match layout.split(first) {
                (0, _) => {
                    if !is_counted && self.words[COUNT].fetch_add(1, Relaxed) >= self.most_entries()
                    {
                        return Stored::Full;
                    }
                    is_counted = true;
                    if replace(WRITING).is_ok() {
                        for (stored, word) in entry[1..]
                            .iter()
                            .zip([key.second].into_iter().chain(layout.rest(bytes)))
                        {
                            stored.store(word, Relaxed);
                        }
                        entry[0].store(with_code(merge(None)), SeqCst);
                        return Stored::New;
                    }
                }
                (WRITING, start) if start == key.start => thread::yield_now(),
                (code, start) if start == key.start && key.ends_as(layout, bytes, entry) => {
                    if replace(merge(Some(code))).is_ok() {
                        return Stored::Known;
                    }
                }
                _ => slot = self.next_slot(slot),
            }
        }
    }

    /// Each finished entry: its first word, the others, and its hashes.
    fn entries(&self, layout: Layout) -> impl Iterator<Item = (u64, &[AtomicU64], Hashes)> {
        self.words[HEADER..].chunks_exact(self.width).filter_map(move |entry| {
            let first = entry[0].load(SeqCst);
            let (LEAST_CODE.., start) = layout.split(first) else { return None };
            let mut words = entry[1..].iter().map(|word| word.load(Relaxed));
            let hashes = layout.hashes(start, words.next().unwrap_or(0));
            Some((first, &entry[1..], words.fold(hashes, Hashes::with)))
        })
    }

    /// The code and the fixed hash of each entry.
    pub(super) fn codes(&self, layout: Layout) -> impl Iterator<Item = (u64, u64)> {
        self.entries(layout).map(move |(first, _, hashes)| (layout.split(first).0, hashes.fixed))
    }

    /// Fills this block, which no other thread has yet, with the entries of `old` whose code and
    /// fixed hash it `keeps`. Returns how many it has left out.
    pub(super) fn fill_from(
        &self,
        old: &Self,
        layout: Layout,
        keeps: impl Fn(u64, u64) -> bool,
    ) -> u64 {
        let (mut kept, mut dropped) = (0, 0);
        for (first, others, hashes) in old.entries(layout) {
            if !keeps(layout.split(first).0, hashes.fixed) {
                dropped += 1;
                continue;
            }
            let mut slot = self.first_slot(hashes);
            while self.entry(slot)[0].load(Relaxed) != 0 {
                slot = self.next_slot(slot);
            }
            let entry = self.entry(slot);
            entry[0].store(first, Relaxed);
            for (to, from) in entry[1..].iter().zip(others) {
                to.store(from.load(Relaxed), Relaxed);
            }
            kept += 1;
        }
        self.words[COUNT].store(kept, Relaxed);
        dropped
    }
}
