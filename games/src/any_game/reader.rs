//! Reads a file of positions, of a built-in game or of a rules file.

use std::io::{Read, Write};

use super::built_in_reader::BuiltInReader;
use crate::games::match_problem;
use crate::problem::{Problem, Subtasks};
use crate::rules::{Cases, Layout, Rewritten};
use crate::text::{InputError, Location};
use crate::{Contest, Game, Limits, Method, Position, PositionRef};

/// The positions of one file, each with the place where it starts.
///
/// A value out of range costs one position. After any other error there are no more items.
///
/// ```
/// use perfectplay_games::{Limits, Method, Reader};
///
/// let text = "3 1\n0 2\n2 0\n";
/// let mut reader = Reader::new(text.as_bytes(), None, Limits::default(), Method::Direct);
/// let error = reader.next().unwrap().unwrap_err();
/// let expected = "a.in:2:1: a stone must be a whole number from 1 to 3, found 0";
/// assert_eq!(error.in_file("a.in"), expected);
/// assert!(reader.next().unwrap().is_ok());
/// ```
pub struct Reader<R>(Format<R>);

enum Format<R> {
    BuiltIn(Box<BuiltInReader<R>>),
    Rules(Box<Cases<R>>),
}

impl<R: Read> Reader<R> {
    /// Reads positions of `contest`, or of the built-in game that the first lines suggest.
    pub fn new(source: R, contest: Option<&Contest>, limits: Limits, method: Method) -> Self {
        Self(match contest {
            Some(Contest::Rules(rules)) => {
                Format::Rules(Box::new(Cases::new(source, rules, limits.max_case_time)))
            }
            _ => {
                let game = contest.map(Contest::game);
                Format::BuiltIn(Box::new(BuiltInReader::new(source, game, limits, method)))
            }
        })
    }

    /// The game, once it is known.
    pub fn game(&self) -> Option<Game> {
        match &self.0 {
            Format::BuiltIn(reader) => reader.game(),
            Format::Rules(_) => Some(Game::Rules),
        }
    }

    /// How far it has read ahead of the positions that it has given.
    #[inline]
    pub fn buffered_bytes(&self) -> usize {
        match &self.0 {
            Format::BuiltIn(reader) => reader.buffered_bytes(),
            Format::Rules(cases) => cases.buffered_bytes(),
        }
    }

    /// How many lines the fast path has read, which nothing else shows but the time.
    pub fn plain_lines(&self) -> u64 {
        match &self.0 {
            Format::BuiltIn(reader) => reader.plain_lines(),
            Format::Rules(_) => 0,
        }
    }

    /// The subtasks of a position that it has given, which starts at `location`.
    pub fn subtasks_of(
        &mut self,
        location: Location,
        position: &Position,
    ) -> Result<Subtasks, InputError> {
        match_problem!(
            PositionRef::of(position), PositionRef(position),
            problem => Ok(problem.subtasks_of(position)),
            PositionRef::Rules(case) => match &mut self.0 {
                Format::Rules(cases) => {
                    cases.subtasks_of(case).map_err(|refusal| InputError::refused(location, &refusal))
                }
                Format::BuiltIn(_) => unreachable!("it gives no case of a rules file"),
            },
        )
    }

    /// Writes a valid file of so many `cases` again, without the blemishes that reading forgives.
    /// `inspect` may object to a position.
    pub fn write_plain(
        self,
        cases: u64,
        layout: Layout,
        out: &mut impl Write,
        mut inspect: impl FnMut(Location, PositionRef) -> Result<(), InputError>,
    ) -> Result<Rewritten, InputError> {
        let reader = match self.0 {
            Format::BuiltIn(reader) => reader,
            Format::Rules(cases) => return cases.write_plain(layout, out, |_| {}),
        };
        for (index, item) in reader.enumerate() {
            let (location, position) = item?;
            let position = PositionRef::of(&position);
            if index == 0 {
                position.game().write_header(out, cases)?;
            }
            inspect(location, position)?;
            position.write(out)?;
        }
        Ok(Rewritten::default())
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<(Location, Position), InputError>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        match &mut self.0 {
            Format::BuiltIn(reader) => reader.next(),
            Format::Rules(cases) => {
                Some(cases.next()?.map(|(location, case)| (location, case.into())))
            }
        }
    }
}
