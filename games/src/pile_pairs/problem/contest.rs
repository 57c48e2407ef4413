//! The limits of CodeChef REC19D.

use perfectplay_problem::PilePairs;

use crate::built_in::Quantity;

pub(super) const MOST_GAMES: u64 = 100;
pub(super) const MOST_PAIRS: u64 = 10_000;
pub(super) const LARGEST_PILE: u64 = 500;

pub(super) fn quantities(game: &PilePairs) -> Vec<Quantity> {
    let piles = || game.pairs().as_flattened().iter().copied();
    vec![
        Quantity::new("N", game.pairs().len() as u64, 1..=MOST_PAIRS),
        Quantity::new("a pile", piles().min().unwrap_or(0), 0..=LARGEST_PILE),
        Quantity::new("a pile", piles().max().unwrap_or(0), 0..=LARGEST_PILE),
    ]
}
