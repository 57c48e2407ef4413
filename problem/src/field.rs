//! The values that answers are made of, so that writers need not know the games.

use crate::Count;

/// One value of an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field<'a> {
    /// An exact number.
    Count(&'a Count),
    /// `YES` or `NO`.
    Flag(bool),
    /// What a rules file has answered. It may be empty, or have several lines.
    Text(&'a str),
}

impl Field<'_> {
    /// Lends the contest's spelling of the value to `read`.
    #[inline]
    pub fn with_text<T>(self, read: impl FnOnce(&str) -> T) -> T {
        match self {
            Self::Count(count) => count.with_digits(read),
            Self::Flag(flag) => read(if flag { "YES" } else { "NO" }),
            Self::Text(text) => read(text),
        }
    }
}
