//! The tests of Double Move.

mod board;
mod targeted;

use crate::contest::MOST_STONES;
use crate::problem::{DrawnTest, Rng, add_distinct};
use crate::{DoubleMove, Position};

type Prefix = Vec<[u64; 2]>;

/// Each group of tests with a prefix: the number of its subtask, and its fewest and most stones.
const GROUPS: [(u32, u64, u64); 4] = [(1, 3, 4), (2, 5, 10), (3, 11, 25), (5, 26, MOST_STONES)];

fn test(stones: u64, prefix: Prefix) -> Vec<Position> {
    let announcements = prefix.into_iter().map(|pair| pair.map(|stone| stone as u32)).collect();
    vec![
        DoubleMove::new(stones as u32, announcements)
            .expect("the stones were drawn in range")
            .into(),
    ]
}

fn shuffled_stones(rng: &mut Rng, stones: u64) -> Vec<u64> {
    let mut all: Vec<u64> = (1..=stones).collect();
    rng.shuffle(&mut all);
    all
}

/// No two announcements lead with the same stone, so the plan that takes each lead survives.
fn alive(rng: &mut Rng, stones: u64, len: u64) -> Prefix {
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
fn forest(rng: &mut Rng, stones: u64) -> Prefix {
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

/// A seed keeps the tests that it has given, so new ones are drawn after all others.
pub fn tests(rng: &mut Rng) -> Vec<DrawnTest> {
    let mut tests = Vec::new();
    add_distinct(&mut tests, "sample", "opening", || test(2, vec![]));
    add_distinct(&mut tests, "sample", "finished", || {
        test(3, vec![[1, 2], [1, 3], [3, 3], [2, 2]])
    });
    add_distinct(&mut tests, "secret/group1", "smallest", || test(1, vec![[1, 1]]));
    for (group, least, most) in GROUPS {
        let folder = format!("secret/group{group}");
        for range in [most..=most, least..=most] {
            let mut add = |kind: &'static str, make: fn(&mut Rng, u64) -> Prefix| {
                add_distinct(&mut tests, &folder, kind, || {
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
        add_distinct(&mut tests, "secret/group4", "opening", || test(stones, vec![]));
    }
    targeted::add(&mut tests, rng);
    tests
}
