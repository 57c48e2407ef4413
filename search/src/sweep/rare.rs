//! In most games that split heaps, a few bits tell a small set of rare heaps from the common ones
//! (Berlekamp's sparse space). Two common heaps can then make only half of all values, so the
//! splits with a rare side decide the other half.
//!
//! Any mask gives exact results. A poor one only leaves many heaps rare.

use crate::Stop;
use crate::values::TableView;

/// A mask is used if at most one heap in this many is rare under it.
const LEAST_RARITY: i64 = 4;

/// A heap's signature is its value, with the parity of its size as a further, lowest bit.
#[inline]
fn signature(heap: usize, value: u32) -> u32 {
    value << 1 | (heap & 1) as u32
}

pub(super) struct RareHeaps {
    mask: u32,
    /// The parity of the masked bits in the signature of a common heap.
    common_parity: u32,
    /// In ascending order, with their values.
    pub(super) heaps: Vec<(u32, u16)>,
}

impl RareHeaps {
    /// Finds the mask that leaves the fewest heaps rare, unless they are too many.
    pub(super) fn choose(values: &[u16], spare: Vec<(u32, u16)>) -> Self {
        let largest = values.iter().max().map_or(0, |&value| usize::from(value));
        let mut balances = vec![0_i64; 2 * (largest + 1).next_power_of_two()];
        for (heap, &value) in values.iter().enumerate() {
            balances[signature(heap, value.into()) as usize] += 1;
        }
        walsh_hadamard(&mut balances);
        // Without the size's bit, even parity cannot be common: its xors would be common too.
        let lead = |mask: usize| if mask & 1 == 1 { balances[mask].abs() } else { -balances[mask] };
        let best = (0..balances.len()).max_by_key(|&mask| lead(mask)).expect("there are masks");
        let count = values.len() as i64;
        let mask = if (count - lead(best)) / 2 * LEAST_RARITY <= count { best } else { 0 };
        let mut heaps = spare;
        heaps.clear();
        Self { mask: mask as u32, common_parity: u32::from(balances[mask] < 0), heaps }
    }

    /// With the empty mask every heap is common, and no value is decided.
    pub(super) fn none() -> Self {
        Self { mask: 0, common_parity: 0, heaps: Vec::new() }
    }

    /// Notes the next heap.
    #[inline]
    pub(super) fn add(
        &mut self,
        heap: usize,
        value: u16,
        table: &mut TableView,
    ) -> Result<(), Stop> {
        if self.parity(heap, value.into()) != self.common_parity {
            table.reserve(&mut self.heaps, 1)?;
            self.heaps.push((heap as u32, value));
        }
        Ok(())
    }

    /// Whether two common heaps whose sizes add up to `total` can have `value` as their xor.
    #[inline]
    pub(super) fn can_common_heaps_make(&self, total: usize, value: u32) -> bool {
        self.parity(total, value) == 0
    }

    #[inline]
    fn parity(&self, heap: usize, value: u32) -> u32 {
        (signature(heap, value) & self.mask).count_ones() & 1
    }
}

/// Turns counts by signature into, for each mask, the count of even parity less that of odd.
fn walsh_hadamard(counts: &mut [i64]) {
    for half in (0..counts.len().ilog2()).map(|bit| 1 << bit) {
        for chunk in counts.chunks_exact_mut(2 * half) {
            let (low, high) = chunk.split_at_mut(half);
            for (low, high) in low.iter_mut().zip(high) {
                (*low, *high) = (*low + *high, *low - *high);
            }
        }
    }
}
