//! The tests of Double Move.

mod board;
mod targeted;

use perfectplay_solver::{DoubleMove, Position};

use super::{Dice, Draft, add_distinct};
use crate::contest::MOST_STONES;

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

fn shuffled_stones(dice: &mut Dice, stones: u64) -> Vec<u64> {
    let mut all: Vec<u64> = (1..=stones).collect();
    dice.shuffle(&mut all);
    all
}

/// No two announcements lead with the same stone, so the plan that takes each lead survives.
fn alive(dice: &mut Dice, stones: u64, len: u64) -> Prefix {
    let leads = shuffled_stones(dice, stones).into_iter().take(len as usize);
    let announce = |lead: u64| {
        let mut pair = [lead, dice.roll(1..=stones)];
        dice.shuffle(&mut pair);
        pair
    };
    leads.map(announce).collect()
}

/// Each announcement hangs a new stone on an earlier one, so no cycle closes and much is left to
/// play.
fn forest(dice: &mut Dice, stones: u64) -> Prefix {
    let order = shuffled_stones(dice, stones);
    let mut prefix = Vec::new();
    for next in 1..order.len() {
        if next == 1 || dice.roll(0..=2) == 0 {
            prefix.push([order[next], dice.pick(&order[..next])]);
        }
    }
    dice.shuffle(&mut prefix);
    prefix
}

/// Three announcements over two stones decide every plan, with turns still to go.
fn decided(dice: &mut Dice, stones: u64) -> Prefix {
    let pair = [dice.roll(1..=stones), dice.roll(1..=stones)];
    let extra = dice.roll(0..=stones - 3);
    [vec![pair; 3], alive(dice, stones, extra)].concat()
}

/// A seed keeps the tests that it has given, so new ones are drawn after all others.
pub(super) fn drafts(dice: &mut Dice) -> Vec<Draft> {
    let mut drafts = Vec::new();
    add_distinct(&mut drafts, "sample", "opening", || test(2, vec![]));
    add_distinct(&mut drafts, "sample", "finished", || {
        test(3, vec![[1, 2], [1, 3], [3, 3], [2, 2]])
    });
    add_distinct(&mut drafts, "secret/group1", "smallest", || test(1, vec![[1, 1]]));
    for (group, least, most) in GROUPS {
        let folder = format!("secret/group{group}");
        for range in [most..=most, least..=most] {
            let mut add = |kind: &'static str, make: fn(&mut Dice, u64) -> Prefix| {
                add_distinct(&mut drafts, &folder, kind, || {
                    let stones = dice.roll(range.clone());
                    test(stones, make(dice, stones))
                });
            };
            add("forest", forest);
            add("early", |dice, stones| alive(dice, stones, stones / 3));
            add("late", |dice, stones| alive(dice, stones, stones - 1));
            add("decided", decided);
            add("finished", |dice, stones| {
                [alive(dice, stones, stones), alive(dice, stones, 1)].concat()
            });
        }
    }
    // The best opening depends on n modulo 3, and 31 stones is where counts pass 32 bits.
    for stones in [1, 4, 9, 10, 17, 25, 31, 33, 34, MOST_STONES] {
        add_distinct(&mut drafts, "secret/group4", "opening", || test(stones, vec![]));
    }
    targeted::add(&mut drafts, dice);
    drafts
}
