//! Tests that are built to cover the ways in which positions differ, where chance would miss some.

use std::ops::RangeInclusive;

use perfectplay_problem::{DoubleMove, Rng};

use super::board::{AnnouncementKind, Board, KindCounts, StoneRelation};
use super::groups::{GROUPS, Prefix, shuffled_stones, test};
use crate::built_in::{DrawnTest, add_distinct};

pub(super) fn add(tests: &mut Vec<DrawnTest<DoubleMove>>, rng: &mut Rng) {
    for (group, least, most) in GROUPS {
        let folder = format!("secret/group{group}");
        add_moves(tests, rng, &folder, most);
        for relation in
            [StoneRelation::OneStone, StoneRelation::OneComponent, StoneRelation::TwoComponents]
        {
            // One announcement can close a cycle, so the earliest clashes are the second and third.
            let earliest = if relation == StoneRelation::OneStone { 1 } else { 2 };
            let turns = [
                ("early-clash", earliest),
                ("early-clash", earliest + 1),
                ("late-clash", most - 1),
                ("late-clash", most),
            ];
            for (kind, turn) in turns {
                add_distinct(tests, &folder, kind, || test(most, clash(rng, most, turn, relation)));
            }
        }
        // With so few trees left, nearly every stone is a cycle of its own.
        for trees in [&[][..], &[1], &[1, 1]] {
            add_distinct(tests, &folder, "cycles", || test(most, leaving(rng, most, trees, 1..=1)));
        }
        for trees in forests(most) {
            let fewest = least.max(trees.iter().sum()).max(trees.len() as u64 + 1);
            add_distinct(tests, &folder, "trees", || {
                let stones = rng.draw(fewest..=most);
                test(stones, leaving(rng, stones, &trees, 1..=4))
            });
        }
    }
    add_distinct(tests, "secret/group1", "smallest", || test(1, vec![[1, 1]; 2]));
    for stones in [3, 5, 8, 32] {
        add_distinct(tests, "secret/group4", "opening", || test(stones, vec![]));
    }
}

/// Live prefixes that between them have each kind of announcement by each player, if there are
/// stones enough.
fn add_moves(tests: &mut Vec<DrawnTest<DoubleMove>>, rng: &mut Rng, folder: &str, stones: u64) {
    const STONES_FOR_EVERY_KIND: u64 = 25;
    let known = tests.len();
    loop {
        let mut played = KindCounts::new();
        for len in [stones, stones - 1, stones - 2, stones - 1, stones * 2 / 3] {
            add_distinct(tests, folder, "moves", || {
                let mut board = Board::new(stones);
                // Drawn apart from those counts, which would favour one large tree over several.
                for _ in 0..rng.draw(0..=len / 2) {
                    if let Some(kind) =
                        board.play(rng, &KindCounts::new(), AnnouncementKind::is_merge)
                    {
                        *played.entry(kind).or_default() += 1;
                    }
                }
                play_on(&mut board, rng, &mut played, len);
                test(stones, board.prefix)
            });
        }
        if stones < STONES_FOR_EVERY_KIND || played.len() == AnnouncementKind::SURVIVABLE {
            return;
        }
        tests.truncate(known);
    }
}

/// Plays until `len` announcements are made, none of them a clash.
pub(super) fn play_on(board: &mut Board, rng: &mut Rng, played: &mut KindCounts, len: u64) {
    for _ in board.prefix.len() as u64..len {
        let kind = board.play(rng, played, |kind| !kind.is_clash()).expect("a tree is left");
        *played.entry(kind).or_default() += 1;
    }
}

/// A prefix whose announcement number `turn`, from 0, decides every plan. More may follow it.
fn clash(rng: &mut Rng, stones: u64, turn: u64, relation: StoneRelation) -> Prefix {
    loop {
        let (mut board, played) = (Board::new(stones), &mut KindCounts::new());
        play_on(&mut board, rng, played, turn);
        if board.play(rng, played, |kind| kind.is_clash() && kind.relation == relation).is_some() {
            let later = rng.draw(0..=stones - turn);
            board.prefix.extend((0..later).map(|_| [rng.draw(1..=stones), rng.draw(1..=stones)]));
            return board.prefix;
        }
    }
}

/// The sizes of trees that make the rest of the game differ. The best move depends on how many of
/// the smallest trees there are, modulo 3, whatever their size.
fn forests(stones: u64) -> Vec<Vec<u64>> {
    let run = |count: u64, size: u64| vec![size; count as usize];
    let (half, quarter) = ((stones - 1) / 2, stones / 4);
    let mut forests = [2, 3, 4, 5, 8].map(|count| run(count, stones / count)).to_vec();
    forests.extend([
        run(stones / 2, 2),
        run(stones / 3, 3),
        vec![stones],
        vec![half, half + 1],
        vec![quarter, quarter, 2 * quarter],
        vec![1, 1, stones / 2 - 1, stones / 2 - 1],
        (1..=stones).take_while(|size| size * (size + 1) / 2 <= stones).collect(),
    ]);
    // As many trees as stones is the opening, which has a group of its own.
    forests.retain(|trees| !trees.contains(&0) && (trees.len() as u64) < stones);
    forests.sort();
    forests.dedup();
    forests
}

/// A live prefix that leaves trees of these sizes, and the other stones in cyclic components whose
/// sizes are drawn from `cycle_sizes`.
pub(super) fn leaving(
    rng: &mut Rng,
    stones: u64,
    trees: &[u64],
    cycle_sizes: RangeInclusive<u64>,
) -> Prefix {
    let order = shuffled_stones(rng, stones);
    let (mut unused, mut trees, mut prefix) = (&order[..], trees.iter(), Prefix::new());
    while !unused.is_empty() {
        let tree = trees.next();
        let size = tree.copied().unwrap_or_else(|| rng.draw(cycle_sizes.clone())) as usize;
        let (component, rest) = unused.split_at(size.min(unused.len()));
        for next in 1..component.len() {
            prefix.push([component[next], rng.pick(&component[..next])]);
        }
        if tree.is_none() {
            prefix.push([rng.pick(component), rng.pick(component)]);
        }
        unused = rest;
    }
    rng.shuffle(&mut prefix);
    for pair in &mut prefix {
        rng.shuffle(pair);
    }
    prefix
}
