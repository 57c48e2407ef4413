//! `SolveRequest`, `SolveStreamRequest` and `AnalyzeRequest`, which share one layout.

use perfectplay_solver::{
    DoubleMove, Game, Method, PilePairs, Position, Refusal, RefusalCode, Shape,
};

use super::fields::{
    FieldValue, WRONG_TYPE, put_nested, put_number, put_packed, take_field, take_packed,
    take_varint,
};
use crate::{Malformed, v1};

/// Appends the method to a request.
pub fn write_method(out: &mut Vec<u8>, method: Method) {
    if method == Method::Search {
        put_number(out, 2, v1::Method::Search as u64);
    }
}

/// Appends one position to a request.
#[inline]
pub fn write_position(out: &mut Vec<u8>, id: u64, position: &Position) {
    put_nested(out, 1, |out| {
        put_number(out, 1, id);
        match position {
            Position::DoubleMove(position) => put_nested(out, 2, |out| {
                put_number(out, 1, position.stones().into());
                put_packed(out, 2, position.announcements().as_flattened());
            }),
            Position::PilePairs(game) => {
                put_nested(out, 3, |out| put_packed(out, 1, game.pairs().as_flattened()))
            }
            // A game with no conversion is sent as none, which the server refuses.
            _ => {}
        }
    });
}

/// An undecoded request whose top level is well formed.
#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    bytes: &'a [u8],
    /// The method for its positions.
    pub method: Method,
    /// How many positions it holds.
    pub positions: usize,
}

impl<'a> Request<'a> {
    /// Counts the positions and finds the method, without allocating.
    pub fn survey(bytes: &'a [u8]) -> Result<Self, Malformed> {
        let (mut unread, mut method, mut positions) = (bytes, 0, 0);
        while let Some(field) = take_field(&mut unread)? {
            match field {
                (1, FieldValue::Bytes(_)) => positions += 1,
                (2, FieldValue::Varint(number)) => method = number,
                (1 | 2, _) => return Err(WRONG_TYPE),
                _ => {}
            }
        }
        let method = match i32::try_from(method).map(v1::Method::try_from) {
            Ok(Ok(v1::Method::Unspecified | v1::Method::Direct)) => Method::Direct,
            Ok(Ok(v1::Method::Search)) => Method::Search,
            _ => return Err(Malformed("it names a method that this server does not know")),
        };
        Ok(Self { bytes, method, positions })
    }

    /// Where each `Position` message lies in the request's bytes.
    pub fn spans(self) -> impl Iterator<Item = std::ops::Range<usize>> + use<'a> {
        let mut unread = self.bytes;
        std::iter::from_fn(move || {
            loop {
                if let (1, FieldValue::Bytes(position)) = take_field(&mut unread).ok()?? {
                    let end = self.bytes.len() - unread.len();
                    return Some(end - position.len()..end);
                }
            }
        })
    }
}

/// An undecoded `Position` message.
#[derive(Clone, Copy, Debug)]
pub struct RawPosition<'a> {
    /// The caller's id.
    pub id: u64,
    /// The game, and the message from that game's first field on: protobuf lets the last member
    /// of a oneof win, and merges its repeats.
    game: Option<(Game, &'a [u8])>,
}

fn invalid(message: impl Into<String>) -> Refusal {
    Refusal::new(RefusalCode::Invalid, message)
}

impl From<Malformed> for Refusal {
    fn from(error: Malformed) -> Self {
        invalid(error.to_string())
    }
}

impl<'a> RawPosition<'a> {
    /// Finds the id and the game.
    #[inline]
    pub fn new(mut bytes: &'a [u8]) -> Result<Self, Malformed> {
        let mut position = Self { id: 0, game: None };
        loop {
            let from_here = bytes;
            let game = match take_field(&mut bytes)? {
                None => return Ok(position),
                Some((1, FieldValue::Varint(id))) => {
                    position.id = id;
                    continue;
                }
                Some((2, FieldValue::Bytes(_))) => Game::DoubleMove,
                Some((3, FieldValue::Bytes(_))) => Game::PilePairs,
                Some((1..=3, _)) => return Err(WRONG_TYPE),
                Some(_) => continue,
            };
            match position.game {
                None => position.game = Some((game, from_here)),
                Some((known, _)) if known == game => {}
                Some((known, from_there)) => {
                    let replaced = &from_there[..from_there.len() - from_here.len()];
                    Self { id: 0, game: Some((known, replaced)) }.check_encoding()?;
                    position.game = Some((game, from_here));
                }
            }
        }
    }

    /// A game that a later one replaces is never decoded, but must be well formed like the rest.
    #[cold]
    fn check_encoding(&self) -> Result<(), Malformed> {
        self.for_each_run(|mut run| {
            while !run.is_empty() {
                take_varint(&mut run)?;
            }
            Ok(())
        })?;
        Ok(())
    }

    /// The game, if the position names one.
    #[inline]
    pub fn game(&self) -> Option<Game> {
        self.game.map(|(game, _)| game)
    }

    /// Gives `visit` each run of packed numbers in the game's list, and returns the stones.
    #[inline]
    fn for_each_run(
        &self,
        mut visit: impl FnMut(&[u8]) -> Result<(), Malformed>,
    ) -> Result<u64, Malformed> {
        let Some((game, mut unread)) = self.game else { return Ok(0) };
        let mut stones = 0;
        while let Some(field) = take_field(&mut unread)? {
            let (2 | 3, FieldValue::Bytes(mut body)) = field else { continue };
            loop {
                let from_key = body;
                let Some((number, value)) = take_field(&mut body)? else { break };
                match (game, number, value) {
                    (Game::DoubleMove, 1, FieldValue::Varint(number)) => stones = number,
                    (Game::DoubleMove, 2, FieldValue::Bytes(run))
                    | (Game::PilePairs, 1, FieldValue::Bytes(run)) => visit(run)?,
                    // An unpacked element is a run of one.
                    (Game::DoubleMove, 2, FieldValue::Varint(_))
                    | (Game::PilePairs, 1, FieldValue::Varint(_)) => {
                        let mut run = &from_key[..from_key.len() - body.len()];
                        take_varint(&mut run)?;
                        visit(run)?;
                    }
                    (_, 1, _) | (Game::DoubleMove, 2, _) => return Err(WRONG_TYPE),
                    _ => {}
                }
            }
        }
        Ok(stones)
    }

    /// Measures the position without allocating, and refuses counts that no position can have.
    #[inline]
    pub fn shape(&self) -> Result<Shape, Refusal> {
        let game = self
            .game()
            .ok_or_else(|| invalid("the position holds no game that this server knows"))?;
        let (mut values, mut largest) = (0, 0);
        let stones = self.for_each_run(|mut run| {
            values += if run.is_ascii() {
                run.len()
            } else {
                run.iter().filter(|byte| byte.is_ascii()).count()
            } as u64;
            while game == Game::PilePairs && !run.is_empty() {
                largest = take_packed(&mut run)?.max(largest);
            }
            Ok(())
        })?;
        if values % 2 == 1 {
            return Err(invalid(format!(
                "the list holds {values} numbers, but they must come in pairs"
            )));
        }
        if game == Game::DoubleMove {
            DoubleMove::check_counts(stones, values / 2)?;
        }
        Ok(Shape { game, extent: stones.max(largest), pairs: values / 2 })
    }

    /// Decodes and validates the position, once the caller has admitted its `shape`.
    #[inline]
    pub fn decode(&self, shape: Shape) -> Result<Position, Refusal> {
        // Saturating keeps an oversize number from wrapping into a legal one.
        let narrow = |number: u64| u32::try_from(number).unwrap_or(u32::MAX);
        Ok(match shape.game {
            Game::DoubleMove => {
                DoubleMove::new(narrow(shape.extent), self.pairs(shape, narrow)?)?.into()
            }
            Game::PilePairs => PilePairs::new(self.pairs(shape, |pile| pile)?)?.into(),
        })
    }

    #[inline]
    fn pairs<T: Copy>(
        &self,
        shape: Shape,
        narrow: impl Fn(u64) -> T,
    ) -> Result<Vec<[T; 2]>, Malformed> {
        let (mut pairs, mut unpaired) = (Vec::with_capacity(shape.pairs as usize), None);
        self.for_each_run(|mut run| {
            if let (None, (one_byte_each, []), true) = (unpaired, run.as_chunks(), run.is_ascii()) {
                pairs.extend(
                    one_byte_each.iter().map(|&[a, b]| [narrow(a.into()), narrow(b.into())]),
                );
                return Ok(());
            }
            while !run.is_empty() {
                let value = narrow(take_packed(&mut run)?);
                match unpaired.take() {
                    Some(first) => pairs.push([first, value]),
                    None => unpaired = Some(value),
                }
            }
            Ok(())
        })?;
        Ok(pairs)
    }
}
