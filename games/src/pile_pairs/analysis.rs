//! Finds the winning moves.

use super::position::is_balanced;
use crate::{Cancel, Cancelled, Nimber};

/// A game of pile pairs, explained.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Analysis {
    /// The pairs of the position.
    pub pairs: Vec<[u64; 2]>,
    /// Whether the player to move can force a win.
    pub first_player_wins: bool,
    /// Each pair's Grundy value; unknown for a lone pair with a pile past the table's limit.
    pub values: Option<Vec<Nimber>>,
    /// Every move that leaves the opponent a lost game.
    pub winning_moves: Vec<WinningMove>,
}

impl Analysis {
    /// The xor of the Grundy values, if they are known.
    pub fn xor(&self) -> Option<Nimber> {
        self.values.as_deref().map(xor_of)
    }
}

fn xor_of(values: &[Nimber]) -> Nimber {
    values.iter().fold(Nimber(0), |sum, &value| sum ^ value)
}

/// A move that makes the xor of the Grundy values 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WinningMove {
    /// The index of the pair, from 0.
    pub pair: usize,
    /// The index of the pile that is taken from: 0 or 1.
    pub pile: usize,
    /// The even number that is taken.
    pub take: u64,
    /// The pair after the move.
    pub leaves: [u64; 2],
}

impl WinningMove {
    fn new(pair: usize, mut piles: [u64; 2], pile: usize, half: u64) -> Self {
        piles[pile] -= 2 * half;
        piles[1 - pile] += half;
        Self { pair, pile, take: 2 * half, leaves: piles }
    }
}

pub(super) fn of_pairs(
    pairs: &[[u64; 2]],
    value_of: impl Fn([u64; 2]) -> Result<Nimber, Cancelled>,
    cancel: &Cancel,
) -> Result<Analysis, Cancelled> {
    let values = pairs.iter().map(|&pair| value_of(pair)).collect::<Result<Vec<_>, _>>()?;
    let xor = xor_of(&values);
    let first_player_wins = xor != Nimber(0);
    let mut winning_moves = Vec::new();
    // A lost game has no winning move to look for.
    let searched = if first_player_wins { pairs } else { &[] };
    for (index, (&pair, &value)) in searched.iter().zip(&values).enumerate() {
        cancel.check()?;
        for pile in 0..2 {
            for half in 1..=pair[pile] / 2 {
                let candidate = WinningMove::new(index, pair, pile, half);
                if value_of(candidate.leaves)? == value ^ xor {
                    winning_moves.push(candidate);
                    // The results of taking from one pile are a move apart, so their values differ.
                    break;
                }
            }
        }
    }
    Ok(Analysis { pairs: pairs.to_vec(), first_player_wins, values: Some(values), winning_moves })
}

/// Taking 2h narrows the gap by 3h, so exactly one move balances an unbalanced pair.
pub(super) fn of_lone_pair(pair: [u64; 2]) -> Analysis {
    let pairs = vec![pair];
    if is_balanced(pair) {
        let values = Some(vec![Nimber(0)]);
        return Analysis { pairs, first_player_wins: false, values, winning_moves: Vec::new() };
    }
    let (larger, gap) = (usize::from(pair[1] > pair[0]), pair[0].abs_diff(pair[1]));
    let winning_moves = vec![WinningMove::new(0, pair, larger, (gap + 1) / 3)];
    Analysis { pairs, first_player_wins: true, values: None, winning_moves }
}
