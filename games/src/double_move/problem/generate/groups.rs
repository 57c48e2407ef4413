//! What the random and the targeted tests share.

use perfectplay_problem::{DoubleMove, Rng};

use crate::double_move::problem::contest::MOST_STONES;

pub(super) type Prefix = Vec<[u64; 2]>;

/// Each group of tests with a prefix: the number of its subtask, and its fewest and most stones.
pub(super) const GROUPS: [(u32, u64, u64); 4] =
    [(1, 3, 4), (2, 5, 10), (3, 11, 25), (5, 26, MOST_STONES)];

pub(super) fn test(stones: u64, prefix: Prefix) -> Vec<DoubleMove> {
    let announcements = prefix.into_iter().map(|pair| pair.map(|stone| stone as u32)).collect();
    vec![DoubleMove::new(stones as u32, announcements).expect("the stones were drawn in range")]
}

pub(super) fn shuffled_stones(rng: &mut Rng, stones: u64) -> Vec<u64> {
    let mut all: Vec<u64> = (1..=stones).collect();
    rng.shuffle(&mut all);
    all
}
