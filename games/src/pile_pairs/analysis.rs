//! Finds the winning moves.

use perfectplay_problem::{Action, Analysis, PilePairs, PositionValue, ValuedMove};
use perfectplay_search::{Cancel, Cancelled};

use super::nimber::Nimber;

/// Exactly the balanced pairs have the Grundy value 0.
pub(super) fn is_balanced([a, b]: [u64; 2]) -> bool {
    a.abs_diff(b) <= 1
}

fn after(mut piles: [u64; 2], pile: usize, half: u64) -> [u64; 2] {
    piles[pile] -= 2 * half;
    piles[1 - pile] += half;
    piles
}

fn winning_move(pair: usize, piles: [u64; 2], pile: usize, half: u64) -> ValuedMove {
    let action = Action::Take { pair, pile, take: 2 * half, leaves: after(piles, pile, half) };
    ValuedMove { action, value_after: PositionValue::Grundy(0), is_best: true }
}

/// It lists every winning move, and no other.
pub(super) fn of_pairs(
    game: &PilePairs,
    value_of: impl Fn([u64; 2]) -> Result<Nimber, Cancelled>,
    cancel: &Cancel,
) -> Result<Analysis, Cancelled> {
    let values = game.pairs().iter().map(|&pair| value_of(pair)).collect::<Result<Vec<_>, _>>()?;
    let xor = values.iter().fold(Nimber(0), |sum, &value| sum ^ value);
    let mut analysis = Analysis::of(game.clone(), Some(PositionValue::Grundy(xor.0.into())));
    analysis.part_values = values.iter().map(|value| value.0.into()).collect();
    // A lost game has no winning move to look for.
    let searched = if xor == Nimber(0) { &[] } else { game.pairs() };
    for (index, (&pair, &value)) in searched.iter().zip(&values).enumerate() {
        cancel.check()?;
        for pile in 0..2 {
            for half in 1..=pair[pile] / 2 {
                if value_of(after(pair, pile, half))? == value ^ xor {
                    analysis.moves.push(winning_move(index, pair, pile, half));
                    // The results of taking from one pile are a move apart, so their values differ.
                    break;
                }
            }
        }
    }
    Ok(analysis)
}

/// Taking 2h narrows the gap by 3h, so exactly one move balances an unbalanced pair.
pub(super) fn of_lone_pair(game: &PilePairs, pair: [u64; 2]) -> Analysis {
    let with_value = |value| Analysis::of(game.clone(), Some(value));
    if is_balanced(pair) {
        return Analysis { part_values: vec![0], ..with_value(PositionValue::Grundy(0)) };
    }
    let (larger, gap) = (usize::from(pair[1] > pair[0]), pair[0].abs_diff(pair[1]));
    let moves = vec![winning_move(0, pair, larger, (gap + 1) / 3)];
    Analysis { moves, ..with_value(PositionValue::Wins(true)) }
}
