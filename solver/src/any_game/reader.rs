use std::io::Read;

use crate::pile_pairs::text::Games;
use crate::text::InputErrorCode::{Count, Refused, Syntax};
use crate::text::{InputError, Location, Records};
use crate::{Game, Limits, Method, Position, double_move};

/// The positions of one file, each with the place where it starts.
///
/// A value out of range costs one position. After any other error there are no more items.
///
/// ```
/// use perfectplay_solver::{Limits, Method, Reader};
///
/// let text = "3 1\n0 2\n2 0\n";
/// let mut reader = Reader::new(text.as_bytes(), None, Limits::default(), Method::Direct);
/// let error = reader.next().unwrap().unwrap_err();
/// let expected = "a.in:2:1: a stone must be a whole number from 1 to 3, found 0";
/// assert_eq!(error.in_file("a.in"), expected);
/// assert!(reader.next().unwrap().is_ok());
/// ```
pub struct Reader<R> {
    records: Records<R>,
    game: Option<Game>,
    limits: Limits,
    method: Method,
    has_begun: bool,
    games: Games,
}

impl<R: Read> Reader<R> {
    /// Reads positions of `game`, or of the game that the first lines suggest.
    pub fn new(source: R, game: Option<Game>, limits: Limits, method: Method) -> Self {
        Self {
            records: Records::new(source),
            game,
            limits,
            method,
            has_begun: false,
            games: Games::default(),
        }
    }

    /// The game, once it is known.
    pub fn game(&self) -> Option<Game> {
        self.game
    }

    /// How far it has read ahead of the positions that it has given.
    pub fn buffered_bytes(&self) -> usize {
        self.records.buffered_bytes()
    }

    /// How many lines the fast path has read, which nothing else shows but the time.
    pub fn plain_lines(&self) -> u64 {
        self.records.plain_lines()
    }

    fn begin(&mut self) -> Result<Game, InputError> {
        let Some(first) = self.records.next_record()? else {
            let start = Location { line: 1, column: 1 };
            return Err(InputError::at(start, Count, "the input is empty: it holds no position"));
        };
        let unknown = InputError::at(
            first.location(),
            Syntax,
            "cannot tell the game: double-move starts with a line of two numbers, pile-pairs with \
             two lines of one number; name it with --game",
        );
        let game = match self.game {
            Some(game) => game,
            None => match first.numbers()? {
                2 => Game::DoubleMove,
                1 => match self.records.next_record()? {
                    Some(second) if second.numbers()? == 1 => {
                        self.records.put_back(second);
                        Game::PilePairs
                    }
                    _ => return Err(unknown),
                },
                _ => return Err(unknown),
            },
        };
        self.records.put_back(first);
        (self.game, self.has_begun) = (Some(game), true);
        Ok(game)
    }

    #[inline]
    fn read(&mut self) -> Result<Option<(Location, Position)>, InputError> {
        let game = match self.game {
            Some(game) if self.has_begun => game,
            _ => self.begin()?,
        };
        match game {
            Game::DoubleMove => {
                double_move::text::read(&mut self.records, &self.limits, self.method)
            }
            Game::PilePairs => self.games.read(&mut self.records, &self.limits, self.method),
        }
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<(Location, Position), InputError>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        if self.records.is_lost {
            return None;
        }
        let item = self.read();
        self.records.is_lost |= item.as_ref().is_err_and(|error| !matches!(error.code, Refused(_)));
        item.transpose()
    }
}
