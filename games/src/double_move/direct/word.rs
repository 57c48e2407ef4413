//! The direct method for positions whose counts fit 64 bits.

use perfectplay_problem::{Count, DoubleMove};
use perfectplay_search::Cache;

use super::best_run::best_run;

/// Up to this many stones, all 2^(n+1) plans can be counted in 64 bits.
pub(crate) const WORD_STONES: u32 = 62;

/// The size that marks a cyclic component, from which no plan survives a second pick.
const CYCLIC: u8 = 0;

/// The inverse modulo 2^64 of each size's odd part, and 0 for [`CYCLIC`].
const INVERSES: [u64; 64] = {
    let mut inverses = [0; 64];
    let mut size = 1;
    while size < 64 {
        // The odd numbers modulo 2^64 form a group in which every order divides 2^62.
        let (odd, mut inverse, mut step) = (size as u64 >> usize::trailing_zeros(size), 1u64, 0);
        while step < 62 {
            inverse = inverse.wrapping_mul(inverse).wrapping_mul(odd);
            step += 1;
        }
        inverses[size] = inverse;
        size += 1;
    }
    inverses
};

/// `plans / size` without the slow instruction. A tree's size always divides the open plans.
#[inline]
fn share(plans: u64, size: u8) -> u64 {
    (plans >> (size | 64).trailing_zeros()).wrapping_mul(INVERSES[usize::from(size % 64)])
}

/// How many trees there are of each size.
struct TreeCounts {
    counts: [u8; 64],
    /// Bit `s` is set if there are trees of size `s`.
    sizes: u64,
}

impl TreeCounts {
    fn add(&mut self, size: usize, count: u8) {
        self.counts[size % 64] += count;
        self.sizes |= u64::from(count > 0) << (size % 64);
    }

    /// The multiset in unary: each tree sets the bit at its size plus the number of trees before
    /// it. That is one-to-one, and the highest bit is at most the number of stones.
    fn key(&self) -> u64 {
        let (mut key, mut trees, mut sizes) = (0, 0, self.sizes);
        while sizes != 0 {
            let size = sizes.trailing_zeros();
            let count = u32::from(self.counts[size as usize % 64]);
            key |= ((1 << count) - 1) << (size + trees);
            trees += count;
            sizes &= sizes - 1;
        }
        key
    }

    /// How many of the `open` plans the mover wins along the proved best line.
    fn best_line_wins(mut self, mut open: u64) -> u64 {
        let (mut wins, mut movers_turn) = (0, true);
        while self.sizes != 0 {
            let size = self.sizes.trailing_zeros() as usize;
            self.sizes &= self.sizes - 1;
            let (moves, merges) = best_run(self.counts[size].into());
            self.add(2 * size, merges as u8);
            for _ in 0..moves {
                open = share(open, size as u8);
                wins = if movers_turn { wins + open } else { wins - open };
                movers_turn = !movers_turn;
            }
        }
        wins
    }
}

#[inline]
pub(crate) fn solve(position: &DoubleMove, table: &Cache<u64, u64>) -> [Count; 2] {
    let stones = position.stones() as usize;
    let plans = 2u64 << stones;
    // Relabelling 64 bytes takes a few vector instructions, and unlike union-find it never
    // branches.
    let mut labels: [u8; 64] = std::array::from_fn(|stone| stone as u8);
    let mut sizes = [1u8; 64];
    let (mut open, mut alice, mut cycles) = (plans, 0u64, 0);

    for (turn, pair) in position.announcements().iter().enumerate() {
        let [a, b] = pair.map(|stone| labels[stone as usize % 64] % 64);
        let (size_a, size_b) = (sizes[usize::from(a)], sizes[usize::from(b)]);
        open = share(open / 2, size_a) + share(open / 2, size_b);
        if open == 0 {
            break;
        }
        alice = if turn % 2 == 0 { alice + open } else { alice - open };
        cycles += u32::from(a == b);
        sizes[usize::from(a)] = CYCLIC;
        let is_tree = (a != b) & (size_a != CYCLIC) & (size_b != CYCLIC);
        sizes[usize::from(b)] = (size_a + size_b) * u8::from(is_tree);
        labels = labels.map(|label| if label == a { b } else { label });
    }

    if open != 0 {
        let mut trees = TreeCounts { counts: [0; 64], sizes: 0 };
        for &size in &sizes[1..=stones] {
            trees.add(size.into(), u8::from(size != CYCLIC));
        }
        let wins = table.get_or(trees.key(), || trees.best_line_wins(open >> cycles)) << cycles;
        alice = if position.announcements().len().is_multiple_of(2) {
            alice + wins
        } else {
            alice - wins
        };
    }
    [alice.into(), (plans - alice).into()]
}
