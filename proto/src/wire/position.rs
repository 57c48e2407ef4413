//! `Position`: an id, and the message of one game.

use perfectplay_games::{Game, Position, PositionRef, Refusal, Shape, match_game};

use super::errors::invalid;
use super::fields::{FieldValue, WRONG_TYPE, put_nested, put_number, take_field};
use super::{Attachments, Malformed, RawGame, Wire};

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
        match_game!(PositionRef::of(position), PositionRef<G>(position) => {
            put_nested(out, G::POSITION_FIELD, |out| G::write_position(out, position, attachments))
        });
    });
}

#[inline]
fn game_in_field(field: u64) -> Option<Game> {
    let field_of = |game: Game| match_game!(game, Game<G> => u64::from(G::POSITION_FIELD));
    Game::ALL.into_iter().find(|&game| field_of(game) == field)
}

/// An undecoded `Position` message.
#[derive(Clone, Copy, Debug)]
pub struct RawPosition<'a> {
    /// The caller's id.
    pub id: u64,
    /// The last game in the message: protobuf lets the last member of a oneof win.
    game: Option<(Game, RawGame<'a>)>,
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
    fn note_game(&mut self, game: Game, raw: RawGame<'a>) -> Result<(), Malformed> {
        match self.game {
            None => {}
            Some((known, _)) if known == game => return Ok(()),
            // A game that a later one replaces is never decoded, but must be well formed.
            Some((known, RawGame { field, bytes })) => {
                let replaced = RawGame { field, bytes: &bytes[..bytes.len() - raw.bytes.len()] };
                match_game!(known, Game<G> => G::check_encoding(replaced))?;
            }
        }
        self.game = Some((game, raw));
        Ok(())
    }

    /// The game, if the position names one.
    #[inline]
    pub fn game(&self) -> Option<Game> {
        self.game.map(|(game, _)| game)
    }

    #[inline]
    pub(crate) fn known_game(&self) -> Result<(Game, RawGame<'a>), Refusal> {
        self.game.ok_or_else(|| invalid("the position holds no game that this server knows"))
    }

    /// Measures the position without allocating, and refuses counts that no position can have.
    #[inline]
    pub fn shape(&self) -> Result<Shape, Refusal> {
        let (game, raw) = self.known_game()?;
        Ok(match_game!(game, Game<G> => G::measure(raw)?.into()))
    }

    /// Decodes and validates the position, once the caller has admitted its `shape`.
    #[inline]
    pub fn decode(&self, shape: Shape) -> Result<Position, Refusal> {
        let (_, raw) = self.known_game()?;
        Ok(match_game!(shape, Shape<G>(size) => G::read_position(raw, size)?.into()))
    }
}
