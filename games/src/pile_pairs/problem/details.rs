//! An analysis as records for programs. Pairs and piles count from 1 there.

use serde::Serialize;

use crate::pile_pairs::{Analysis, WinningMove};
use crate::problem::MoveRow;

#[derive(Serialize)]
pub(super) struct PilesDetails {
    to_move: &'static str,
    first_player_wins: bool,
    grundy_values: Option<Vec<u16>>,
    xor: Option<u16>,
    winning_moves: Vec<WinningMoveDetails>,
}

#[derive(Serialize)]
struct WinningMoveDetails {
    pair: usize,
    pile: usize,
    take: u64,
    leaves: [u64; 2],
}

pub(super) fn of(analysis: &Analysis) -> PilesDetails {
    let winning = |&WinningMove { pair, pile, take, leaves }: &WinningMove| WinningMoveDetails {
        pair: pair + 1,
        pile: pile + 1,
        take,
        leaves,
    };
    let values = analysis.values.as_ref();
    PilesDetails {
        to_move: "first",
        first_player_wins: analysis.first_player_wins,
        grundy_values: values.map(|values| values.iter().map(|value| value.0).collect()),
        xor: analysis.xor().map(|xor| xor.0),
        winning_moves: analysis.winning_moves.iter().map(winning).collect(),
    }
}

pub(super) fn move_rows(analysis: &Analysis) -> Vec<MoveRow> {
    let details = of(analysis);
    let position = MoveRow {
        to_move: Some(details.to_move),
        first_player_wins: Some(details.first_player_wins),
        xor: details.xor.map(u64::from),
        ..MoveRow::default()
    };
    if details.winning_moves.is_empty() {
        return vec![position];
    }
    let row = |winning: &WinningMoveDetails| MoveRow {
        pair: Some(winning.pair),
        pile: Some(winning.pile),
        take: Some(winning.take),
        leaves: Some(winning.leaves),
        ..position.clone()
    };
    details.winning_moves.iter().map(row).collect()
}
