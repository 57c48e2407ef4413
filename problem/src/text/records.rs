//! Reads an input line by line, and lists of pairs as a whole.

use std::collections::VecDeque;
use std::io::Read;

use super::InputErrorCode::Count;
use super::number::Number;
use super::record::{Record, first_word};
use super::{Allowed, Dialect, InputError, Location, Token, Tokens};

/// A list of pairs that a header line has promised.
pub struct List {
    /// Where the header is.
    pub header: Location,
    /// How many pairs it promises.
    pub len: u64,
    /// What one pair is called.
    pub noun: &'static str,
    /// Describes a line of the list.
    pub line: &'static str,
}

/// The lines of an input that hold numbers.
pub struct Records<R> {
    tokens: Tokens<R>,
    unread: VecDeque<Record>,
    /// Set when the place of the next position can no longer be known.
    pub is_lost: bool,
}

impl<R: Read> Records<R> {
    /// Reads `source` from its start.
    pub fn new(source: R) -> Self {
        Self {
            tokens: Tokens::new(source, Dialect::Input),
            unread: VecDeque::new(),
            is_lost: false,
        }
    }

    /// How far it has read ahead.
    pub fn buffered_bytes(&self) -> usize {
        self.tokens.buffered_bytes()
    }

    /// How many lines the fast path has read, which nothing else shows but the time.
    pub fn plain_lines(&self) -> u64 {
        self.tokens.plain_lines()
    }

    /// The record `ahead` lines after the next one, which stays unread.
    pub fn peek(&mut self, ahead: usize) -> Result<Option<&Record>, InputError> {
        while self.unread.len() <= ahead {
            let Some(record) = self.read_record()? else { break };
            self.unread.push_back(record);
        }
        Ok(self.unread.get(ahead))
    }

    /// The next line that holds data.
    pub fn next_record(&mut self) -> Result<Option<Record>, InputError> {
        match self.unread.pop_front() {
            Some(record) => Ok(Some(record)),
            None => self.read_record(),
        }
    }

    fn read_record(&mut self) -> Result<Option<Record>, InputError> {
        let Some(first) = self.tokens.next_token(Token::LONGEST_NUMBER)?.map(Number::new) else {
            return Ok(None);
        };
        let mut next =
            || self.tokens.next_in_line(Token::LONGEST_NUMBER).map(|token| token.map(Number::new));
        let second = next()?;
        let third = if second.is_some() { next()?.map(Box::new) } else { None };
        let doubtful = self.tokens.doubtful_number().cloned().map(Box::new);
        Ok(Some(Record { first, second, third, doubtful }))
    }

    #[inline]
    fn take_plain_pairs(&mut self, most: u64, accept: impl FnMut([u32; 2]) -> bool) -> u64 {
        // A line that was peeked at comes before the tokeniser's next one.
        if self.unread.is_empty() { self.tokens.take_plain_pairs(most, accept) } else { 0 }
    }

    /// Takes the next line if it is a plain pair that `accept` likes.
    #[inline]
    pub fn plain_pair(
        &mut self,
        accept: impl Fn([u32; 2]) -> bool,
    ) -> Option<(Location, [u32; 2])> {
        let (location, mut last) = (self.tokens.location(), [0; 2]);
        let taken = self.take_plain_pairs(1, |pair| {
            last = pair;
            accept(pair)
        });
        (taken == 1).then_some((location, last))
    }

    /// Reads a list whose values `allowed` describes. A value out of range, or an error in place of
    /// `allowed`, spoils the list; its lines are still passed over, so that the next one is found.
    #[inline]
    pub fn list<T: From<u32> + TryFrom<u64>>(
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
            *left -= self.take_plain_pairs(*left, |[a, b]| {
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
            left -= self.take_plain_pairs(left - 1, |_| true);
            let second = match self.next_of(list, &mut left) {
                Ok(values) => first_word(values.iter(), list.line),
                Err(second) => Some(second),
            };
            if let Some(second) = second {
                let line = second.location.unwrap_or(list.header).line;
                error.message = format!("{error}; reading stops here (line {line}: {second})");
                self.is_lost = true;
            }
        }
        error
    }
}

/// The error for a header that promised more than there is.
pub(super) fn shortfall(header: Location, noun: &str, promised: u64, found: u64) -> InputError {
    let plural = if promised == 1 { "" } else { "s" };
    InputError::at(header, Count, format!("expected {promised} {noun}{plural}, found {found}"))
}
