//! The samples, the openings, and random prefixes of a few kinds.

use perfectplay_problem::{DoubleMove, Rng};

use super::groups::{GROUPS, Prefix, shuffled_stones, test};
use crate::built_in::{DrawnTest, add_distinct};
use crate::double_move::problem::contest::MOST_STONES;

pub(super) fn add(tests: &mut Vec<DrawnTest<DoubleMove>>, rng: &mut Rng) {
    add_distinct(tests, "sample", "opening", || test(2, vec![]));
    add_distinct(tests, "sample", "finished", || test(3, vec![[1, 2], [1, 3], [3, 3], [2, 2]]));
    add_distinct(tests, "secret/group1", "smallest", || test(1, vec![[1, 1]]));
    for (group, least, most) in GROUPS {
        let folder = format!("secret/group{group}");
        for range in [most..=most, least..=most] {
            let mut add = |kind: &'static str, make: fn(&mut Rng, u64) -> Prefix| {
                add_distinct(tests, &folder, kind, || {
                    let stones = rng.draw(range.clone());
                    test(stones, make(rng, stones))
                });
            };
            add("forest", forest);
            add("early", |rng, stones| alive(rng, stones, stones / 3));
            add("late", |rng, stones| alive(rng, stones, stones - 1));
            add("decided", decided);
            add("finished", |rng, stones| {
                [alive(rng, stones, stones), alive(rng, stones, 1)].concat()
            });
        }
    }
    // The best opening depends on n modulo 3, and 31 stones is where counts pass 32 bits.
    for stones in [1, 4, 9, 10, 17, 25, 31, 33, 34, MOST_STONES] {
        add_distinct(tests, "secret/group4", "opening", || test(stones, vec![]));
    }
}

/// No two announcements lead with the same stone, so the plan that takes each lead survives.
pub(super) fn alive(rng: &mut Rng, stones: u64, len: u64) -> Prefix {
    let leads = shuffled_stones(rng, stones).into_iter().take(len as usize);
    let announce = |lead: u64| {
        let mut pair = [lead, rng.draw(1..=stones)];
        rng.shuffle(&mut pair);
        pair
    };
    leads.map(announce).collect()
}

/// Each announcement hangs a new stone on an earlier one, so no cycle closes and much is left to
/// play.
pub(super) fn forest(rng: &mut Rng, stones: u64) -> Prefix {
    let order = shuffled_stones(rng, stones);
    let mut prefix = Vec::new();
    for next in 1..order.len() {
        if next == 1 || rng.draw(0..=2) == 0 {
            prefix.push([order[next], rng.pick(&order[..next])]);
        }
    }
    rng.shuffle(&mut prefix);
    prefix
}

/// Three announcements over two stones decide every plan, with turns still to go.
fn decided(rng: &mut Rng, stones: u64) -> Prefix {
    let pair = [rng.draw(1..=stones), rng.draw(1..=stones)];
    let extra = rng.draw(0..=stones - 3);
    [vec![pair; 3], alive(rng, stones, extra)].concat()
}
