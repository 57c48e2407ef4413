//! Where each game lies in the messages that hold any.

use perfectplay_problem::GameId;

/// The numbers of a game's fields.
pub(crate) struct GameFields {
    /// In `Position`.
    pub(crate) position: u8,
    /// In `PositionResult`. That message holds the values of an answer in their order, from 1.
    pub(crate) answer: u8,
}

#[inline]
pub(crate) fn fields_of(game: GameId) -> GameFields {
    let (position, answer) = match game {
        GameId::DoubleMove => (2, 3),
        GameId::PilePairs => (3, 4),
        GameId::Rules => (4, 5),
    };
    GameFields { position, answer }
}

/// The part of a `Position` message that holds one game. Protobuf allows the game's field to be
/// repeated, with other fields between, and merges the repeats.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RawGame<'a> {
    pub(crate) field: u64,
    pub(crate) bytes: &'a [u8],
}
