//! One number of an input, and the error if it is out of range.

use super::InputErrorCode::Syntax;
use super::{InputError, Location, Token, quoted};
use crate::Refusal;
use crate::limits::Ceiling;

/// A token where a number should be.
#[derive(Clone, Debug)]
pub struct Number {
    /// Where it starts.
    pub location: Location,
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
pub struct Allowed {
    pub(super) what: &'static str,
    pub(super) least: u64,
    pub(super) most: u64,
    /// The limit behind `most`, unless the rules of the game set it.
    pub(super) limit: Option<Ceiling>,
}

impl Allowed {
    /// A range that the rules of the game set.
    pub fn by_rules(what: &'static str, least: u64, most: u64) -> Self {
        Self { what, least, most, limit: None }
    }

    /// A range that ends at a limit of the solver.
    pub fn by_limit(what: &'static str, least: u64, limit: Ceiling) -> Self {
        Self { what, least, most: limit.most, limit: Some(limit) }
    }

    /// Whether `number` is in the range.
    #[inline]
    pub fn contains(&self, number: u64) -> bool {
        (self.least..=self.most).contains(&number)
    }
}

impl Number {
    pub(super) fn new(token: Token) -> Self {
        let is_digits =
            |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        let text = token.unquoted();
        let kind = if token.is_cut {
            Spelling::Word(quoted(token.text))
        } else if is_digits(text) {
            text.parse().map_or_else(|_| Spelling::Huge(quoted(text)), Spelling::Digits)
        } else if text.strip_prefix(['-', '−']).is_some_and(is_digits) {
            Spelling::Negative(quoted(text))
        } else {
            Spelling::Word(token.shown())
        };
        Self { location: token.location, kind }
    }

    pub(super) fn shown(&self) -> String {
        match &self.kind {
            Spelling::Digits(number) => number.to_string(),
            Spelling::Huge(shown) | Spelling::Negative(shown) | Spelling::Word(shown) => {
                shown.clone()
            }
        }
    }

    pub(super) fn is_word(&self) -> bool {
        matches!(self.kind, Spelling::Word(_))
    }

    /// The number, for a count of lines that must be passed over even if it is out of range.
    pub fn as_count(&self) -> Option<u64> {
        match self.kind {
            Spelling::Digits(number) => Some(number),
            _ => None,
        }
    }

    /// The number, or the reason why it is not allowed.
    #[inline]
    pub fn within(&self, allowed: &Allowed) -> Result<u64, InputError> {
        self.as_count()
            .filter(|&number| allowed.contains(number))
            .ok_or_else(|| self.fault(allowed))
    }

    #[cold]
    pub(super) fn fault(&self, allowed: &Allowed) -> InputError {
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
