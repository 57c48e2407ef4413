//! The seeded tests of pile pairs. Random games are nearly all `YES`, so each game here is steered
//! to a chosen xor.

use std::ops::RangeInclusive;

use super::contest::{LARGEST_PILE, MOST_GAMES, MOST_PAIRS};
use crate::pile_pairs::{Analysis, PilePairs};
use crate::problem::{DrawnTest, Rng, add_distinct};
use crate::{Nimber, Refusal, RefusalCode};

type Pair = [u64; 2];

fn game(pairs: Vec<Pair>) -> PilePairs {
    PilePairs::new(pairs).expect("every game here has a pair")
}

/// Every pair that the contest allows, with its Grundy value.
fn valued_pairs(
    analyze: &dyn Fn(PilePairs) -> Result<Analysis, Refusal>,
) -> Result<Vec<(Pair, Nimber)>, Refusal> {
    /// Doubled, this many still make a smaller message than the largest test.
    const PAIRS_PER_CALL: usize = 4_000;
    let piles = || 0..=LARGEST_PILE;
    let pairs: Vec<Pair> = piles().flat_map(|a| piles().map(move |b| [a, b])).collect();
    let mut valued = Vec::new();
    for part in pairs.chunks(PAIRS_PER_CALL) {
        // Doubling every pair leaves no winning move for the analysis to look for.
        let values = analyze(game(part.repeat(2)))?.values.unwrap_or_default();
        if values.len() != 2 * part.len() {
            return Err(Refusal::new(RefusalCode::Internal, "the analysis lacks Grundy values"));
        }
        valued.extend(part.iter().copied().zip(values));
    }
    Ok(valued)
}

/// The pairs with piles up to some size, by Grundy value.
struct Catalogue(Vec<Vec<Pair>>);

impl Catalogue {
    fn up_to(valued: &[(Pair, Nimber)], largest: u64) -> Self {
        let mut by_value = Vec::<Vec<Pair>>::new();
        for &(pair, value) in valued.iter().filter(|([a, b], _)| *a.max(b) <= largest) {
            let value = usize::from(value.0);
            by_value.resize(by_value.len().max(value + 1), Vec::new());
            by_value[value].push(pair);
        }
        Self(by_value)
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
    fn games(&self, rng: &mut Rng, count: u64, lens: RangeInclusive<u64>) -> Vec<PilePairs> {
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

pub(super) fn tests(
    rng: &mut Rng,
    analyze: &dyn Fn(PilePairs) -> Result<Analysis, Refusal>,
) -> Result<Vec<DrawnTest<PilePairs>>, Refusal> {
    let valued = valued_pairs(analyze)?;
    let [tiny, small, full] =
        [8, 50, LARGEST_PILE].map(|largest| Catalogue::up_to(&valued, largest));
    let mut tests = Vec::new();
    add_distinct(&mut tests, "sample", "tiny", || tiny.games(rng, 4, 1..=3));
    add_distinct(&mut tests, "secret", "empty-piles", || vec![game(vec![[0, 0]])]);
    add_distinct(&mut tests, "secret", "corners", || {
        let piles = [0, 1, 2, LARGEST_PILE - 1, LARGEST_PILE];
        piles.iter().flat_map(|&a| piles.map(|b| game(vec![[a, b]]))).collect()
    });
    for (kind, catalogue, count, lens) in [
        ("tiny", &tiny, MOST_GAMES, 1..=4),
        ("small", &small, MOST_GAMES, 2..=10),
        ("one-pair", &full, MOST_GAMES, 1..=1),
        ("two-pairs", &full, MOST_GAMES, 2..=2),
        ("three-pairs", &full, MOST_GAMES, 3..=3),
        ("medium", &full, MOST_GAMES, 4..=200),
        ("long", &full, 4, MOST_PAIRS - 1..=MOST_PAIRS),
        ("largest", &full, MOST_GAMES, MOST_PAIRS..=MOST_PAIRS),
    ] {
        add_distinct(&mut tests, "secret", kind, || catalogue.games(rng, count, lens.clone()));
    }
    Ok(tests)
}
