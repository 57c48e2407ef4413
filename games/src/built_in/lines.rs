//! An input of a built-in game, as far as it has been read.

use std::io::Read;

use perfectplay_problem::text::{CaseCount, InputError, InputErrorCode, Location, Records};
use perfectplay_problem::{Limits, Method};

pub(crate) struct BuiltInInput<'a> {
    pub(crate) records: Records<Box<dyn Read + 'a>>,
    /// For formats that start with the number of cases.
    pub(crate) count: CaseCount,
    pub(crate) limits: Limits,
    pub(crate) method: Method,
}

impl<'a> BuiltInInput<'a> {
    pub(crate) fn new(source: Box<dyn Read + 'a>, limits: Limits, method: Method) -> Self {
        Self { records: Records::new(source), count: CaseCount::default(), limits, method }
    }

    pub(crate) fn first_location(&mut self) -> Result<Location, InputError> {
        let message = "the input is empty: it holds no position";
        let empty = || InputError::at(Location::START, InputErrorCode::Count, message);
        Ok(self.records.peek(0)?.ok_or_else(empty)?.location())
    }

    /// Whether the first lines have so many numbers. It reads no line after one that differs, since
    /// someone may be typing them.
    pub(crate) fn start_with(&mut self, opening: &[usize]) -> Result<bool, InputError> {
        for (line, &numbers) in opening.iter().enumerate() {
            match self.records.peek(line)? {
                Some(record) if record.numbers()? == numbers => {}
                _ => return Ok(false),
            }
        }
        Ok(true)
    }
}
