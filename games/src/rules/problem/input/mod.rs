//! Takes from an input what `cases` asks for, or from an output what a checker does, and says what is
//! wrong with it.

mod decimals;
mod edges;
mod grids;
mod words;

use std::collections::HashSet;
use std::io::Read;
use std::num::IntErrorKind::{NegOverflow, PosOverflow};

use perfectplay_problem::LineBreaks;
use perfectplay_problem::text::{Dialect, InputError, Location, Token, Tokens, counted, quoted};
use perfectplay_rules::{Data, Request, Without};

use super::transcript::{Transcript, ends_line};
use perfectplay_problem::text::InputErrorCode::{Count, Syntax};

/// No message could carry a longer list.
const LONGEST_LIST: usize = 32 << 20;

pub(super) struct Input<R> {
    pub(super) tokens: Tokens<R>,
    /// The first token since this was last taken.
    pub(super) start: Option<Location>,
    /// The first value out of range since this was last taken. Reading can go on after one.
    pub(super) range_error: Option<InputError>,
    pub(super) transcript: Option<(LineBreaks, Transcript)>,
    /// For a program's output: the words since this was last cleared, each followed by a space.
    pub(super) words: Option<String>,
    last_line: u64,
    /// The lines that `cases` has ended, and that the tokeniser has not left yet.
    unread_line_ends: u64,
}

/// The values that an integer may have.
#[derive(Clone, Copy)]
struct IntegerRange {
    low: i64,
    high: i64,
    step: i64,
}

impl IntegerRange {
    const ANY: Self = Self { low: i64::MIN, high: i64::MAX, step: 1 };

    fn contains(self, value: i64) -> bool {
        (self.low..=self.high).contains(&value)
            && (self.step == 1 || value.abs_diff(self.low).is_multiple_of(self.step as u64))
    }

    fn describe(self) -> String {
        match self {
            Self { low: i64::MIN, high: i64::MAX, step: 1 } => "an integer of 64 bits".to_owned(),
            Self { low, high, step: 1 } => format!("an integer from {low} to {high}"),
            Self { low, high, step } => {
                format!("an integer from {low} to {high} in steps of {step}")
            }
        }
    }
}

/// A program must spell a number as an answer does.
fn parse_exactly(token: Token, range: IntegerRange) -> Result<i64, InputError> {
    token.text.parse().ok().filter(|value: &i64| value.to_string() == token.text).ok_or_else(|| {
        let message = format!(
            "expected {}, found {}",
            range.describe(),
            quoted(&token.text.replace('\u{feff}', "\\u{feff}"))
        );
        InputError::at(token.location, Syntax, message)
    })
}

fn parse(token: Token, range: IntegerRange) -> Result<i64, InputError> {
    let text = token.unquoted();
    let parsed = match text.strip_prefix('−') {
        Some(digits) => format!("-{digits}").parse(),
        None => text.parse(),
    };
    let message = || format!("expected {}, found {}", range.describe(), token.shown());
    match parsed {
        Ok(value) if !token.is_cut => Ok(value),
        Err(error) if matches!(error.kind(), PosOverflow | NegOverflow) => {
            Err(InputError::invalid(token.location, message()))
        }
        _ => Err(InputError::at(token.location, Syntax, message())),
    }
}

impl<R: Read> Input<R> {
    pub(super) fn new(source: R, dialect: Dialect) -> Self {
        let tokens = Tokens::new(source, dialect);
        Self {
            tokens,
            start: None,
            range_error: None,
            transcript: None,
            words: (dialect == Dialect::Output).then(String::new),
            last_line: 0,
            unread_line_ends: 0,
        }
    }

    fn is_output(&self) -> bool {
        self.words.is_some()
    }

    /// An output is read no further than its first fault, since a running program may send no more.
    pub(super) fn stop_at_fault(&mut self) -> Result<(), InputError> {
        self.range_error.take_if(|_| self.words.is_some()).map_or(Ok(()), Err)
    }

    /// After an error, the place of the next value is unknown.
    pub(super) fn take(&mut self, request: &Request, without: Without) -> Result<Data, InputError> {
        let data = match *request {
            Request::AtEnd => Data::Bool(self.tokens.seek_token(&[], true)?.is_none()),
            Request::Integer { low, high, step, .. } => {
                let (location, value) = self.integer(IntegerRange { low, high, step })?;
                self.note_excluded(location, value, without)?;
                value.into()
            }
            Request::List { count, low, high, distinct, ascending, .. } => {
                self.list(count, IntegerRange { low, high, step: 1 }, without, distinct, ascending)?
            }
            Request::Word { ref alphabet, shortest, longest, .. } => {
                Data::Text(self.word(alphabet, shortest, longest)?.1)
            }
            Request::Choice { ref words, ref alphabet, .. } => self.choice(words, alphabet)?,
            Request::Decimal { low, high, digits, .. } => self.decimal(low, high, digits)?.into(),
            Request::Grid { rows, columns, ref alphabet, ref once } => {
                self.grid(rows, columns, alphabet, once)?
            }
            Request::Graph(ref graph) => self.edges(graph)?,
            Request::Line { group, is_single } => self.line(group, is_single)?,
        };
        if ends_line(request) {
            self.refuse_split_number()?;
        }
        self.unread_line_ends = match &data {
            // Finding that a word is empty takes the reading of its line end.
            Data::Text(word) if word.as_str().is_empty() => 0,
            _ => self.unread_line_ends + u64::from(ends_line(request)),
        };
        if let Some((_, transcript)) = &mut self.transcript {
            transcript.end_request(request);
        }
        Ok(data)
    }

    /// To be called between the lines of one request. [`Self::take`] ends the last.
    fn end_row(&mut self) -> Result<(), InputError> {
        if let Some((_, transcript)) = &mut self.transcript {
            transcript.end_line();
        }
        self.refuse_split_number()
    }

    /// To be called where `cases` ends a line or a case. If the file's line goes on there, then its
    /// `1,200` was hardly meant as two numbers.
    #[inline]
    pub(super) fn refuse_split_number(&mut self) -> Result<(), InputError> {
        if self.tokens.doubtful_number().is_some()
            && self.tokens.line_goes_on()?
            && let Some(number) = self.tokens.doubtful_number()
        {
            return Err(number.error());
        }
        Ok(())
    }

    #[inline]
    fn note_token(&mut self, location: Location, token: &Data) {
        self.start.get_or_insert(location);
        self.unread_line_ends = 0;
        match (&mut self.words, token) {
            (Some(words), Data::Text(word)) => words.extend([word.as_str(), " "]),
            (Some(words), number) => *words += &format!("{number} "),
            (None, _) => {}
        }
        if let Some((layout, transcript)) = &mut self.transcript {
            let line = self.tokens.line_without_comments();
            let in_file = line.saturating_sub(self.last_line);
            transcript
                .push(token, if *layout == LineBreaks::AsInFile { Some(in_file) } else { None });
            self.last_line = line;
        }
    }

    fn note_range_error(&mut self, location: Location, message: impl FnOnce() -> String) {
        self.range_error.get_or_insert_with(|| InputError::invalid(location, message()));
    }

    fn ended(&self, expected: &str) -> InputError {
        let text = if self.is_output() { "output" } else { "input" };
        let message = format!("expected {expected}, but the {text} ends");
        InputError::at(self.tokens.location(), Count, message)
    }

    #[inline]
    fn integer(&mut self, range: IntegerRange) -> Result<(Location, i64), InputError> {
        let is_output = self.is_output();
        let plain = if is_output { None } else { self.tokens.take_plain_number() };
        let (location, value) = match plain {
            Some(plain) => plain,
            None => match self.tokens.next_token(Token::LONGEST_NUMBER)? {
                Some(token) if is_output => (token.location, parse_exactly(token, range)?),
                Some(token) => (token.location, parse(token, range)?),
                None => return Err(self.ended(&range.describe())),
            },
        };
        self.note_token(location, &Data::Int(value));
        if !range.contains(value) {
            self.note_range_error(location, || {
                format!("expected {}, found {value}", range.describe())
            });
            self.stop_at_fault()?;
        }
        Ok((location, value))
    }

    #[inline]
    fn note_excluded(
        &mut self,
        location: Location,
        value: i64,
        without: Without,
    ) -> Result<(), InputError> {
        if without
            .contains(value)
            .map_err(|stop| InputError::over_limit(location, stop.message()))?
        {
            self.note_range_error(location, || format!("found {value}, which `without` excludes"));
        }
        Ok(())
    }

    fn refuse_endless(&self, numbers: usize) -> Result<(), InputError> {
        if numbers < LONGEST_LIST {
            return Ok(());
        }
        let message = format!("a list may have at most {LONGEST_LIST} numbers");
        Err(InputError::over_limit(self.tokens.location(), message))
    }

    fn list(
        &mut self,
        count: usize,
        range: IntegerRange,
        without: Without,
        is_distinct: bool,
        is_ascending: bool,
    ) -> Result<Data, InputError> {
        // The count may promise far more than the file holds.
        let (mut values, mut seen) = (Vec::with_capacity(count.min(16_384)), HashSet::new());
        while values.len() < count {
            self.refuse_endless(values.len())?;
            self.stop_at_fault()?;
            let (location, value) = self.integer(range).map_err(|mut error| {
                error.message += &format!(" (number {} of {count})", values.len() + 1);
                error
            })?;
            self.note_excluded(location, value, without)?;
            if is_distinct && !seen.insert(value) {
                self.note_range_error(location, || {
                    format!("expected distinct integers, found {value} again")
                });
            }
            if is_ascending
                && let Some(&last) = values.last()
                && value < last
            {
                self.note_range_error(location, || {
                    format!("expected integers in ascending order, found {value} after {last}")
                });
            }
            values.push(value);
        }
        Ok(Data::tuple(values))
    }

    fn line(&mut self, group: Option<usize>, is_single: bool) -> Result<Data, InputError> {
        let (start, first) = self.integer(IntegerRange::ANY)?;
        let mut values = vec![first];
        while let Some(token) = self.tokens.next_in_line(Token::LONGEST_NUMBER)? {
            let (location, value) = (token.location, parse(token, IntegerRange::ANY)?);
            self.note_token(location, &Data::Int(value));
            self.refuse_endless(values.len())?;
            values.push(value);
        }
        if let Some(number) = self.tokens.doubtful_number()
            && group != Some(values.len())
        {
            return Err(number.error());
        }
        if let Some(group) = group
            && (values.len() % group != 0 || (is_single && values.len() > group))
        {
            let (each, found) = (counted(group, "number"), values.len());
            let more = if is_single { "" } else { " for each part of the position" };
            self.note_range_error(start, || {
                format!("expected {each}{more}, as `moves` takes, found {found}")
            });
            return Ok(position_of(&vec![0; group], Some(group)));
        }
        Ok(position_of(&values, group))
    }
}

/// What a line means to a file without `cases`, whose states have `group` numbers each.
pub(super) fn position_of(values: &[i64], group: Option<usize>) -> Data {
    let state = |numbers: &[i64]| match (group, numbers) {
        (Some(1), &[number]) => Data::Int(number),
        _ => Data::tuple(numbers.iter().copied()),
    };
    match group {
        Some(group) if values.len() > group => Data::sum(values.chunks(group).map(state)),
        _ => state(values),
    }
}

/// The rows of a grid with these cells.
pub(super) fn grid_of(cells: &[char], columns: usize) -> Data {
    Data::tuple(cells.chunks(columns.max(1)).map(|row| Data::from(String::from_iter(row).as_str())))
}
