//! Reads lines of one or two numbers, and words the errors about them.

use std::collections::VecDeque;
use std::io::Read;

use super::InputErrorCode::{Count, Syntax};
use super::{Dialect, InputError, Location, Token, Tokens, quoted};
use crate::Refusal;
use crate::limits::Ceiling;

const LONGEST_TOKEN: usize = 400;

/// A token where a number should be.
#[derive(Clone, Debug)]
pub(crate) struct Number {
    pub(crate) location: Location,
    kind: Spelling,
}

#[derive(Clone, Debug)]
enum Spelling {
    Digits(u64),
    /// Digits past 64 bits, as shown in messages.
    Huge(String),
    Negative(String),
    Word(String),
}

/// What a value stands for, and its range.
#[derive(Clone, Copy)]
pub(crate) struct Allowed {
    pub(crate) what: &'static str,
    pub(crate) least: u64,
    pub(crate) most: u64,
    /// The limit behind `most`, unless the rules of the game set it.
    pub(crate) limit: Option<Ceiling>,
}

impl Allowed {
    pub(crate) fn by_rules(what: &'static str, least: u64, most: u64) -> Self {
        Self { what, least, most, limit: None }
    }

    pub(crate) fn by_limit(what: &'static str, least: u64, limit: Ceiling) -> Self {
        Self { what, least, most: limit.most, limit: Some(limit) }
    }

    #[inline]
    pub(crate) fn contains(&self, number: u64) -> bool {
        (self.least..=self.most).contains(&number)
    }
}

impl Number {
    fn new(token: Token) -> Self {
        let is_digits =
            |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        // Spreadsheets may quote every cell.
        let text = token
            .text
            .strip_prefix('"')
            .and_then(|rest| rest.strip_suffix('"'))
            .unwrap_or(token.text);
        let kind = if token.is_cut {
            Spelling::Word(quoted(token.text))
        } else if is_digits(text) {
            text.parse().map_or_else(|_| Spelling::Huge(quoted(text)), Spelling::Digits)
        } else if text.strip_prefix(['-', '−']).is_some_and(is_digits) {
            Spelling::Negative(quoted(text))
        } else {
            Spelling::Word(quoted(token.text))
        };
        Self { location: token.location, kind }
    }

    fn shown(&self) -> String {
        match &self.kind {
            Spelling::Digits(number) => number.to_string(),
            Spelling::Huge(shown) | Spelling::Negative(shown) | Spelling::Word(shown) => {
                shown.clone()
            }
        }
    }

    /// The number, for a count of lines that must be passed over even if it is out of range.
    pub(crate) fn as_count(&self) -> Option<u64> {
        match self.kind {
            Spelling::Digits(number) => Some(number),
            _ => None,
        }
    }

    /// The number, or the reason why it is not allowed.
    #[inline]
    pub(crate) fn within(&self, allowed: &Allowed) -> Result<u64, InputError> {
        self.as_count()
            .filter(|&number| allowed.contains(number))
            .ok_or_else(|| self.fault(allowed))
    }

    #[cold]
    fn fault(&self, allowed: &Allowed) -> InputError {
        let Allowed { what, least, most, limit } = *allowed;
        let range = if most == u64::MAX {
            format!("from {least} up")
        } else {
            format!("from {least} to {most}")
        };
        let message = format!("{what} must be a whole number {range}, found {}", self.shown());
        let is_above = matches!(self.kind, Spelling::Huge(_))
            || self.as_count().is_some_and(|number| number > most);
        match (&self.kind, limit) {
            (Spelling::Word(_), _) => InputError::at(self.location, Syntax, message),
            (_, Some(limit)) if is_above => {
                InputError::refused(self.location, &limit.refusal(what, self.shown()))
            }
            _ => InputError::refused(self.location, &Refusal::invalid(message)),
        }
    }
}

/// A line that holds data. Reading stops at a third value, since no line may have one.
#[derive(Clone, Debug)]
pub(crate) struct Record {
    first: Number,
    second: Option<Number>,
    third: Option<Box<Number>>,
}

impl Record {
    pub(crate) fn location(&self) -> Location {
        self.first.location
    }

    /// The line's only value. `expected` describes the line.
    pub(crate) fn one(self, expected: &str) -> Result<Number, InputError> {
        match self.second {
            None => Ok(self.first),
            Some(extra) => Err(surplus(&[&self.first], &extra, expected)),
        }
    }

    /// The line's two values. `expected` describes the line.
    #[inline]
    pub(crate) fn two(self, expected: &str) -> Result<[Number; 2], InputError> {
        match (self.second, self.third) {
            (Some(second), None) => Ok([self.first, second]),
            (Some(second), Some(extra)) => Err(surplus(&[&self.first, &second], &extra, expected)),
            (None, _) => {
                let message = format!("expected {expected}, found only {}", self.first.shown());
                Err(InputError::at(self.first.location, Syntax, message))
            }
        }
    }

    /// How many values there are, up to three; or an error at the first that is not a number.
    pub(crate) fn numbers(&self) -> Result<usize, InputError> {
        let values = [Some(&self.first), self.second.as_ref(), self.third.as_deref()];
        first_word(values.into_iter().flatten(), "a number")
            .map_or(Ok(values.iter().flatten().count()), Err)
    }
}

fn first_word<'a>(
    mut values: impl Iterator<Item = &'a Number>,
    expected: &str,
) -> Option<InputError> {
    let word = values.find(|value| matches!(value.kind, Spelling::Word(_)))?;
    let shown = word.shown();
    let is_binary = ["\\0", "\\u{", "\u{fffd}"].iter().any(|sign| shown.contains(sign));
    let remark = if is_binary {
        ", which is not text (UTF-8, or UTF-16 with a byte-order mark)"
    } else {
        ""
    };
    Some(InputError::at(
        word.location,
        Syntax,
        format!("expected {expected}, found {shown}{remark}"),
    ))
}

fn surplus(wanted: &[&Number], extra: &Number, expected: &str) -> InputError {
    first_word(wanted.iter().copied(), expected).unwrap_or_else(|| {
        let message = format!("expected {expected}, but the line goes on with {}", extra.shown());
        InputError::at(extra.location, Syntax, message)
    })
}

/// A list of pairs that a header line has promised.
pub(crate) struct List {
    pub(crate) header: Location,
    pub(crate) len: u64,
    /// What one pair is called.
    pub(crate) noun: &'static str,
    /// Describes a line of the list.
    pub(crate) line: &'static str,
}

pub(crate) struct Records<R> {
    tokens: Tokens<R>,
    unread: VecDeque<Record>,
    /// Set when the place of the next position can no longer be known.
    pub(crate) is_lost: bool,
}

impl<R: Read> Records<R> {
    pub(crate) fn new(source: R) -> Self {
        Self {
            tokens: Tokens::new(source, Dialect::Input),
            unread: VecDeque::new(),
            is_lost: false,
        }
    }

    pub(crate) fn buffered_bytes(&self) -> usize {
        self.tokens.buffered_bytes()
    }

    pub(crate) fn plain_lines(&self) -> u64 {
        self.tokens.plain_lines()
    }

    /// Makes `record` the next one again.
    pub(crate) fn put_back(&mut self, record: Record) {
        self.unread.push_front(record);
    }

    pub(crate) fn next_record(&mut self) -> Result<Option<Record>, InputError> {
        if let Some(record) = self.unread.pop_front() {
            return Ok(Some(record));
        }
        let Some(first) = self.tokens.next_token(LONGEST_TOKEN)?.map(Number::new) else {
            return Ok(None);
        };
        let mut next =
            || self.tokens.next_in_line(LONGEST_TOKEN).map(|token| token.map(Number::new));
        let second = next()?;
        let third = if second.is_some() { next()?.map(Box::new) } else { None };
        Ok(Some(Record { first, second, third }))
    }

    /// Takes the next line if it is a plain pair that `accept` likes.
    #[inline]
    pub(crate) fn plain_pair(
        &mut self,
        accept: impl Fn([u32; 2]) -> bool,
    ) -> Option<(Location, [u32; 2])> {
        let (location, mut last) = (self.tokens.location(), [0; 2]);
        let taken = self.tokens.take_plain_pairs(self.unread.is_empty().into(), |pair| {
            last = pair;
            accept(pair)
        });
        (taken == 1).then_some((location, last))
    }

    /// Reads a list whose values `allowed` describes. A value out of range, or an error in place of
    /// `allowed`, spoils the list; its lines are still passed over, so that the next one is found.
    #[inline]
    pub(crate) fn list<T: From<u32> + TryFrom<u64>>(
        &mut self,
        list: &List,
        allowed: Result<Allowed, InputError>,
    ) -> Result<Vec<[T; 2]>, InputError> {
        let mut left = list.len;
        let pairs = allowed.and_then(|allowed| self.read_pairs(list, &mut left, &allowed));
        pairs.map_err(|error| self.pass_over(list, left, error))
    }

    #[inline]
    fn read_pairs<T: From<u32> + TryFrom<u64>>(
        &mut self,
        list: &List,
        left: &mut u64,
        allowed: &Allowed,
    ) -> Result<Vec<[T; 2]>, InputError> {
        // The header may promise far more than the file holds.
        let mut pairs = Vec::with_capacity(list.len.min(16_384) as usize);
        loop {
            *left -= self.tokens.take_plain_pairs(*left, |[a, b]| {
                let is_allowed = allowed.contains(a.into()) & allowed.contains(b.into());
                if is_allowed {
                    pairs.push([a.into(), b.into()]);
                }
                is_allowed
            });
            if *left == 0 {
                return Ok(pairs);
            }
            let [a, b] = self.next_of(list, left)?;
            let narrow = |value: &Number| {
                T::try_from(value.within(allowed)?).map_err(|_| value.fault(allowed))
            };
            pairs.push([narrow(&a)?, narrow(&b)?]);
        }
    }

    fn next_of(&mut self, list: &List, left: &mut u64) -> Result<[Number; 2], InputError> {
        let record = self
            .next_record()?
            .ok_or_else(|| shortfall(list.header, list.noun, list.len, list.len - *left))?;
        *left -= 1;
        record.two(list.line)
    }

    #[cold]
    fn pass_over(&mut self, list: &List, mut left: u64, mut error: InputError) -> InputError {
        let is_refusal = matches!(error.code, super::InputErrorCode::Refused(_));
        while is_refusal && left > 0 && !self.is_lost {
            left -= self.tokens.take_plain_pairs(left - 1, |_| true);
            let line = self.next_of(list, &mut left);
            if let Some(second) =
                line.map_or_else(Some, |values| first_word(values.iter(), list.line))
            {
                let line = second.location.unwrap_or(list.header).line;
                error.message = format!("{error}; reading stops here (line {line}: {second})");
                self.is_lost = true;
            }
        }
        error
    }
}

/// The error for a header that promised more than there is.
pub(crate) fn shortfall(header: Location, noun: &str, promised: u64, found: u64) -> InputError {
    let plural = if promised == 1 { "" } else { "s" };
    InputError::at(header, Count, format!("expected {promised} {noun}{plural}, found {found}"))
}
