//! The numbers that a contest's statement bounds.

use std::ops::RangeInclusive;

/// A number in a test, with the range that the contest allows it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Quantity {
    /// What the statement calls it.
    pub name: String,
    /// Its value in this test.
    pub value: u64,
    /// What is allowed.
    pub range: RangeInclusive<u64>,
    /// The upper bound as the statement writes it, such as `35` or `n+1`.
    pub top: String,
}

impl Quantity {
    /// A quantity whose bounds are constants.
    pub fn new(name: &str, value: u64, range: RangeInclusive<u64>) -> Self {
        Self { name: name.to_owned(), value, top: range.end().to_string(), range }
    }
}
