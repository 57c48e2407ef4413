//! Draws numbers without repeats.

use std::collections::BTreeSet;

use perfectplay_problem::Rng;

/// `count` numbers below `end`, in ascending order.
pub(super) fn draw_distinct(
    rng: &mut Rng,
    count: u64,
    end: u64,
) -> impl Iterator<Item = u64> + use<> {
    // Floyd's method takes one draw for each number, however few are left over.
    let mut chosen = BTreeSet::new();
    for top in end - count..end {
        if !chosen.insert(rng.draw(0..=top)) {
            chosen.insert(top);
        }
    }
    chosen.into_iter()
}
