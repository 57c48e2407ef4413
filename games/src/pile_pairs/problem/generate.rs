//! The seeded tests of pile pairs.

use perfectplay_problem::{Analyze, PilePairs, Refusal, Rng};

use super::catalogue::{Catalogue, game, valued_pairs};
use super::contest::{LARGEST_PILE, MOST_GAMES, MOST_PAIRS};
use crate::built_in::{DrawnTest, add_distinct};

pub(super) fn tests(rng: &mut Rng, analyze: Analyze) -> Result<Vec<DrawnTest<PilePairs>>, Refusal> {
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
