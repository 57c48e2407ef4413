//! One line of an input, and the error if it has too few or too many numbers.

use super::InputErrorCode::Syntax;
use super::number::Number;
use super::spreadsheet::DoubtfulNumber;
use super::{InputError, Location, NOT_TEXT};

/// A line that holds data. Reading stops at a third value, since no line may have one.
#[derive(Clone, Debug)]
pub struct Record {
    pub(super) first: Number,
    pub(super) second: Option<Number>,
    pub(super) third: Option<Box<Number>>,
    /// The likely cause, if the line has too many values.
    pub(super) doubtful: Option<Box<DoubtfulNumber>>,
}

impl Record {
    /// Where its first value starts.
    pub fn location(&self) -> Location {
        self.first.location
    }

    /// The line's only value. `expected` describes the line.
    pub fn one(self, expected: &str) -> Result<Number, InputError> {
        match self.second {
            None => Ok(self.first),
            Some(extra) => Err(surplus(&[&self.first], &extra, expected, self.doubtful)),
        }
    }

    /// The line's two values. `expected` describes the line.
    #[inline]
    pub fn two(self, expected: &str) -> Result<[Number; 2], InputError> {
        match (self.second, self.third) {
            (Some(second), None) => Ok([self.first, second]),
            (Some(second), Some(extra)) => {
                Err(surplus(&[&self.first, &second], &extra, expected, self.doubtful))
            }
            (None, _) => {
                let message = format!("expected {expected}, found only {}", self.first.shown());
                Err(InputError::at(self.first.location, Syntax, message))
            }
        }
    }

    /// How many values there are, up to three; or an error at one that is not a plain number.
    pub fn numbers(&self) -> Result<usize, InputError> {
        let values = [Some(&self.first), self.second.as_ref(), self.third.as_deref()];
        let doubtful = self.doubtful.as_ref().filter(|_| self.third.is_some());
        let word = first_word(values.into_iter().flatten(), "a number");
        match word.or_else(|| doubtful.map(|number| number.error())) {
            Some(error) => Err(error),
            None => Ok(values.iter().flatten().count()),
        }
    }
}

pub(super) fn first_word<'a>(
    mut values: impl Iterator<Item = &'a Number>,
    expected: &str,
) -> Option<InputError> {
    let word = values.find(|value| value.is_word())?;
    let shown = word.shown();
    let is_binary = ["\\0", "\\u{", "\u{fffd}"].iter().any(|sign| shown.contains(sign));
    let has_remark = !shown.ends_with('`');
    let remark = if is_binary && !has_remark { NOT_TEXT } else { "" };
    Some(InputError::at(
        word.location,
        Syntax,
        format!("expected {expected}, found {shown}{remark}"),
    ))
}

fn surplus(
    wanted: &[&Number],
    extra: &Number,
    expected: &str,
    doubtful: Option<Box<DoubtfulNumber>>,
) -> InputError {
    let word = first_word(wanted.iter().copied(), expected);
    word.or_else(|| doubtful.map(|number| number.error())).unwrap_or_else(|| {
        let message = format!("expected {expected}, but the line goes on with {}", extra.shown());
        InputError::at(extra.location, Syntax, message)
    })
}
