//! Positions with fewer stones, fewer announcements or lower numbers than a given one.

use std::iter::once_with;

use perfectplay_problem::shrinking::{parts, without};
use perfectplay_problem::{DoubleMove, Rng};

use super::contest::MOST_STONES;
use super::generate::{any, equal_trees};
use crate::double_move::forest::Forest;

/// How many unrelated positions are tried for each lower number of stones.
const DRAWS: usize = 6;

pub(super) fn smaller(position: &DoubleMove) -> impl Iterator<Item = DoubleMove> {
    let (stones, announcements) = (position.stones(), position.announcements());
    let fewer_stones = parts(stones as usize)
        .map(|part| without_stones(position, |stone| part.contains(&(stone as usize - 1))));
    let shorter =
        parts(announcements.len()).map(move |part| valid(stones, without(announcements, part)));
    let contracted = parts(announcements.len()).map(|part| contracted(position, part));
    let (trees, cycles) = Forest::after(position).components();
    let each_tree = Vec::from_iter(trees.iter().filter_map(|tree| tree.get(1).copied()));
    let larger = trees.into_iter().chain(cycles).filter(|component| component.len() > 1);
    let fewer_components = larger
        .take(MOST_STONES as usize)
        .map(|gone| without_stones(position, |stone| gone.binary_search(&stone).is_ok()));
    // Trees of one size matter as such, so they must shrink together.
    let lesser_trees = once_with(move || {
        let edge_at = |stone: &u32| announcements.iter().position(|pair| pair.contains(stone));
        self::contracted(position, each_tree.iter().take(MOST_STONES as usize).filter_map(edge_at))
    });
    let size = |position: &DoubleMove| (position.stones(), position.announcements().len());
    once_with(|| renumbered(position))
        .chain(fewer_stones)
        .chain(fewer_components)
        .chain(shorter)
        .chain(contracted)
        .chain(lesser_trees)
        .flatten()
        .chain(unrelated(stones.into()))
        .filter(move |other| (size(other), other.announcements()) < (size(position), announcements))
}

fn valid(stones: u32, announcements: Vec<[u32; 2]>) -> Option<DoubleMove> {
    DoubleMove::new(stones, announcements).ok()
}

/// The stones get their numbers in the order in which they are first named.
fn renumbered(position: &DoubleMove) -> Option<DoubleMove> {
    let (mut numbers, mut named) = (vec![0; position.stones() as usize + 1], 0);
    let mut number = |stone: u32| {
        if numbers[stone as usize] == 0 {
            named += 1;
            numbers[stone as usize] = named;
        }
        numbers[stone as usize]
    };
    let announcements = position.announcements().iter().map(|pair| pair.map(&mut number)).collect();
    valid(position.stones(), announcements)
}

/// The announcements that name those stones go too.
fn without_stones(position: &DoubleMove, is_gone: impl Fn(u32) -> bool) -> Option<DoubleMove> {
    let (mut numbers, mut stones) = (vec![0], 0);
    for stone in 1..=position.stones() {
        stones += u32::from(!is_gone(stone));
        numbers.push(if is_gone(stone) { 0 } else { stones });
    }
    let all = position.announcements().iter().map(|pair| pair.map(|stone| numbers[stone as usize]));
    let announcements = all.filter(|pair| !pair.contains(&0)).take(stones as usize + 1).collect();
    valid(stones, announcements)
}

/// Makes one stone of the two that each of these announcements names, and drops the announcement.
/// The components keep their cycles.
fn contracted(position: &DoubleMove, turns: impl Iterator<Item = usize>) -> Option<DoubleMove> {
    let mut joined = Forest::new(position.stones());
    let mut is_dropped = vec![false; position.announcements().len()];
    for turn in turns {
        let pair = position.announcements()[turn];
        is_dropped[turn] = joined.root(pair[0]) != joined.root(pair[1]);
        if is_dropped[turn] {
            joined.announce(pair);
        }
    }
    let roots = Vec::from_iter((0..=position.stones()).map(|stone| joined.root(stone) as u32));
    let kept =
        position.announcements().iter().zip(is_dropped).filter(|(_, is_dropped)| !is_dropped);
    let announcements = kept.map(|(pair, _)| pair.map(|stone| roots[stone as usize])).collect();
    let merged = valid(position.stones(), announcements)?;
    without_stones(&merged, |stone| roots[stone as usize] != stone)
}

/// A smaller position that fails need not resemble the one in hand. These are the same each time,
/// so that none is run twice.
fn unrelated(stones: u64) -> impl Iterator<Item = DoubleMove> {
    (1..=stones.min(MOST_STONES)).flat_map(|stones| {
        let counts = (1..=stones).filter(move |count| stones % count == 0);
        let mut rng = Rng::new(stones);
        let drawn = (0..DRAWS).map(move |_| any(&mut rng, stones));
        let all = if stones <= 2 { every_position(stones as u32) } else { Vec::new() };
        all.into_iter()
            .chain(counts.map(move |count| equal_trees(count, stones / count)))
            .chain(drawn)
    })
}

fn every_position(stones: u32) -> Vec<DoubleMove> {
    let (mut all, mut next) = (Vec::from_iter(valid(stones, Vec::new())), 0);
    while all[next].announcements().len() <= stones as usize {
        for pair in (1..=stones).flat_map(|a| (1..=stones).map(move |b| [a, b])) {
            let announcements = [all[next].announcements(), &[pair]].concat();
            all.extend(valid(stones, announcements));
        }
        next += 1;
    }
    all
}
