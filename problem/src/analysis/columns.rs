//! The released CSV columns of `analyze`.

use serde::Serialize;

use crate::Game;
use crate::rules::RulesRow;

/// One row. No file mixes the two kinds.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum AnyMoveRow {
    /// The built-in games share their columns.
    BuiltIn(MoveRow),
    /// Rules files have others.
    Rules(RulesRow),
}

impl AnyMoveRow {
    /// The row of a position of `game` that has no analysis.
    pub fn empty(game: Option<Game>) -> Self {
        match game {
            Some(Game::Rules) => Self::Rules(RulesRow::default()),
            _ => Self::BuiltIn(MoveRow::default()),
        }
    }
}

/// One move, with the facts of its position. A game fills the columns that apply to it.
#[derive(Clone, Debug, Default, Serialize)]
pub struct MoveRow {
    pub(crate) to_move: Option<&'static str>,
    pub(crate) stones: Option<[u32; 2]>,
    pub(crate) kind: Option<&'static str>,
    pub(crate) tree_sizes: Vec<u32>,
    pub(crate) announcements: Option<u64>,
    pub(crate) alice: Option<String>,
    pub(crate) bob: Option<String>,
    pub(crate) best: Option<bool>,
    pub(crate) first_player_wins: Option<bool>,
    pub(crate) xor: Option<u64>,
    pub(crate) pair: Option<usize>,
    pub(crate) pile: Option<usize>,
    pub(crate) take: Option<u64>,
    pub(crate) leaves: Option<[u64; 2]>,
}
