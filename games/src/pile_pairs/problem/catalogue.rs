//! Random games are nearly all `YES`, so games are steered to a chosen xor by the values of pairs.

use std::ops::RangeInclusive;

use perfectplay_problem::{Analyze, PilePairs, Refusal, RefusalCode, Rng};

use super::contest::LARGEST_PILE;
use crate::pile_pairs::nimber::Nimber;

pub(super) type Pair = [u64; 2];

pub(super) fn game(pairs: Vec<Pair>) -> PilePairs {
    PilePairs::new(pairs).expect("every game here has a pair")
}

/// Every pair that the contest allows, with its Grundy value.
pub(super) fn valued_pairs(analyze: Analyze) -> Result<Vec<(Pair, Nimber)>, Refusal> {
    /// Doubled, this many still make a smaller message than the largest test.
    const PAIRS_PER_CALL: usize = 4_000;
    let piles = || 0..=LARGEST_PILE;
    let pairs: Vec<Pair> = piles().flat_map(|a| piles().map(move |b| [a, b])).collect();
    let mut valued = Vec::new();
    for part in pairs.chunks(PAIRS_PER_CALL) {
        // Doubling every pair leaves no winning move for the analysis to look for.
        let values = analyze(game(part.repeat(2)).into())?.part_values;
        if values.len() != 2 * part.len() {
            return Err(Refusal::new(RefusalCode::Internal, "the analysis lacks Grundy values"));
        }
        valued
            .extend(part.iter().copied().zip(values.into_iter().map(|value| Nimber(value as u16))));
    }
    Ok(valued)
}

/// The pairs with piles up to some size, by Grundy value.
pub(super) struct Catalogue(Vec<Vec<Pair>>);

impl Catalogue {
    pub(super) fn up_to(valued: &[(Pair, Nimber)], largest: u64) -> Self {
        let mut by_value = Vec::<Vec<Pair>>::new();
        for &(pair, value) in valued.iter().filter(|([a, b], _)| *a.max(b) <= largest) {
            let value = usize::from(value.0);
            by_value.resize(by_value.len().max(value + 1), Vec::new());
            by_value[value].push(pair);
        }
        // A move can leave these pairs, so some values may not occur among them.
        Self(by_value.into_iter().take_while(|pairs| !pairs.is_empty()).collect())
    }

    /// For each value, the pair with the fewest stones.
    pub(super) fn least_pairs(&self) -> Vec<Pair> {
        self.0.iter().map_while(|pairs| pairs.iter().copied().min_by_key(|[a, b]| a + b)).collect()
    }

    /// A game of `len` pairs whose values xor to `target`.
    fn game(&self, rng: &mut Rng, len: u64, target: usize) -> PilePairs {
        loop {
            let mut values: Vec<usize> =
                (1..len).map(|_| rng.draw(0..=self.0.len() as u64 - 1) as usize).collect();
            values.push(values.iter().fold(target, |xor, value| xor ^ value));
            if values.iter().all(|&value| value < self.0.len()) {
                rng.shuffle(&mut values);
                return game(values.into_iter().map(|value| rng.pick(&self.0[value])).collect());
            }
        }
    }

    /// Games that are `NO` by turns, and otherwise have an xor of one bit, which is easy to lose.
    pub(super) fn games(
        &self,
        rng: &mut Rng,
        count: u64,
        lens: RangeInclusive<u64>,
    ) -> Vec<PilePairs> {
        let bits = u64::from((self.0.len() - 1).ilog2());
        let draw = |index: u64| {
            let len = rng.draw(lens.clone());
            self.game(
                rng,
                len,
                if index.is_multiple_of(2) { 0 } else { 1 << (bits - index / 2 % (bits + 1)) },
            )
        };
        let mut games: Vec<PilePairs> = (0..count).map(draw).collect();
        rng.shuffle(&mut games);
        games
    }
}
