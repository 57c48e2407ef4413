//! `Position`: an id, and the message of one game.

use perfectplay_games::Size;
use perfectplay_problem::{GameId, Position, Refusal};

use super::Attachments;
use super::games::{double_move, pile_pairs, rules};
use crate::protobuf::errors::invalid;
use crate::protobuf::fields::{FieldValue, WRONG_TYPE, put_nested, put_number, take_field};
use crate::protobuf::raw_game::fields_of;
use crate::protobuf::{Malformed, RawGame};

/// Appends one position to a request, which must end with `attachments`.
#[inline]
pub fn write_position(
    out: &mut Vec<u8>,
    id: u64,
    position: &Position,
    attachments: &mut Attachments,
) {
    put_nested(out, 1, |out| {
        put_number(out, 1, id);
        put_nested(out, fields_of(GameId::of(position)).position, |out| match position {
            Position::DoubleMove(position) => double_move::write_position(out, position),
            Position::PilePairs(game) => pile_pairs::write_position(out, game),
            Position::Rules(case) => rules::write_position(out, case, attachments),
            _ => unreachable!("every game is listed"),
        });
    });
}

#[inline]
fn game_in_field(field: u64) -> Option<GameId> {
    GameId::ALL.into_iter().find(|&game| u64::from(fields_of(game).position) == field)
}

/// An undecoded `Position` message.
#[derive(Clone, Copy, Debug)]
pub struct RawPosition<'a> {
    /// The caller's id.
    pub id: u64,
    /// The last game in the message: protobuf lets the last member of a oneof win.
    game: Option<(GameId, RawGame<'a>)>,
}

impl<'a> RawPosition<'a> {
    /// Finds the id and the game.
    #[inline]
    pub fn new(mut bytes: &'a [u8]) -> Result<Self, Malformed> {
        let mut position = Self { id: 0, game: None };
        loop {
            let from_here = bytes;
            let Some((field, value)) = take_field(&mut bytes)? else { return Ok(position) };
            match (field, value, game_in_field(field)) {
                (1, FieldValue::Varint(id), _) => position.id = id,
                (_, FieldValue::Bytes(_), Some(game)) => {
                    position.note_game(game, RawGame { field, bytes: from_here })?;
                }
                (1, _, _) | (_, _, Some(_)) => return Err(WRONG_TYPE),
                (_, _, None) => {}
            }
        }
    }

    /// `raw` runs from a field of `game` to the end of the message.
    #[inline]
    fn note_game(&mut self, game: GameId, raw: RawGame<'a>) -> Result<(), Malformed> {
        match self.game {
            None => {}
            Some((known, _)) if known == game => return Ok(()),
            // A game that a later one replaces is never decoded, but must be well formed.
            Some((known, RawGame { field, bytes })) => {
                let replaced = RawGame { field, bytes: &bytes[..bytes.len() - raw.bytes.len()] };
                match known {
                    GameId::DoubleMove => double_move::numbers(replaced).check_encoding()?,
                    GameId::PilePairs => pile_pairs::numbers(replaced).check_encoding()?,
                    GameId::Rules => {}
                }
            }
        }
        self.game = Some((game, raw));
        Ok(())
    }

    /// The game, if the position names one.
    #[inline]
    pub fn game(&self) -> Option<GameId> {
        self.game.map(|(game, _)| game)
    }

    #[inline]
    pub(crate) fn known_game(&self) -> Result<(GameId, RawGame<'a>), Refusal> {
        self.game.ok_or_else(|| invalid("the position holds no game that this server knows"))
    }

    /// Measures the position without allocating, and refuses counts that no position can have.
    /// A case of a rules file has no size.
    #[inline]
    pub fn size(&self) -> Result<Option<Size>, Refusal> {
        let (game, raw) = self.known_game()?;
        Ok(match game {
            GameId::DoubleMove => Some(Size::Prefix(double_move::measure(raw)?)),
            GameId::PilePairs => Some(Size::Piles(pile_pairs::measure(raw)?)),
            GameId::Rules => None,
        })
    }

    /// Decodes and validates the position, once the caller has admitted its `size`.
    #[inline]
    pub fn decode(&self, size: Size) -> Result<Position, Refusal> {
        let (_, raw) = self.known_game()?;
        Ok(match size {
            Size::Prefix(size) => double_move::read_position(raw, size)?.into(),
            Size::Piles(size) => pile_pairs::read_position(raw, size)?.into(),
        })
    }
}
