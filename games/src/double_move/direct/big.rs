//! The direct method for positions of any size.

use std::collections::BTreeMap;
use std::sync::Arc;

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};
use perfectplay_problem::{Count, DoubleMove};
use perfectplay_search::{Cache, Cancelled};

use super::best_run::best_run;
use super::series::Stretch;
use crate::built_in::Context;
use crate::double_move::forest::{Effect, Forest, Trees};

/// From this many stones, printing a count takes longer than starting a thread.
const PARALLEL_PRINT_STONES: usize = 20_000;

/// The plans that Alice and Bob win.
pub(crate) fn solve(
    position: &DoubleMove,
    table: &Cache<Trees, Arc<UBig>>,
    context: Context,
) -> Result<[Count; 2], Cancelled> {
    let stones = position.stones() as usize;
    let mut forest = Forest::new(position.stones());
    let mut effects = Vec::with_capacity(position.announcements().len());
    let played = position.announcements().iter().map(|&pair| forest.announce(pair));
    effects.extend(played.take_while(|&effect| effect != Effect::Clash));
    let is_open = effects.len() == position.announcements().len();

    // No count of trees is ever negative, so over a whole prefix no odd base dips below 0.
    let mut alice = Stretch::of_prefix(&effects, context)?.scaled(stones + 1);
    if is_open {
        let trees = forest.trees();
        let wins = table.get_or_once(&trees, context.cancel, || {
            let wins = best_line_wins(&trees, context)?;
            let bytes = size_of_val(trees.runs()) + size_of::<UBig>() + wins.bit_len() / 7;
            Ok((Arc::new(wins), bytes))
        })?;
        let wins = IBig::from(&*wins << forest.cycles());
        alice += if effects.len() % 2 == 0 { wins } else { -wins };
    }
    drop((forest, effects));

    let alice = alice.unsigned_abs();
    let bob = (UBig::ONE << (stones + 1)) - &alice;
    let print = |count: &UBig| context.cancel.check().map(|()| Count::from_big(count));
    let (alice, bob) = if stones < PARALLEL_PRINT_STONES {
        (print(&alice), print(&bob))
    } else {
        context.cores.join(|| print(&alice), || print(&bob))
    };
    Ok([alice?, bob?])
}

/// W(S): how many of the 2^(|S|+1)·∏S open plans the mover wins along the proved best line.
pub(crate) fn best_line_wins(trees: &Trees, context: Context) -> Result<UBig, Cancelled> {
    let mut left: BTreeMap<u32, u32> = trees.runs().iter().copied().collect();
    let mut runs = Vec::new();
    while let Some((size, count)) = left.pop_first() {
        let (moves, merges) = best_run(count);
        runs.push((size, moves));
        if merges > 0 {
            *left.entry(2 * size).or_default() += merges;
        }
    }
    // Each move removes one tree with its size's odd part, so the odd parts cancel those of ∏S.
    let twos = trees.runs().iter().map(|(size, count)| (size.trailing_zeros() + 1) * count);
    Ok(Stretch::of_runs(&runs, context)?.scaled(twos.sum::<u32>() as usize + 1).unsigned_abs())
}
