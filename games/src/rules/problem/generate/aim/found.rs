//! A case that has been tried, and what kind of answer it has.

use std::hash::{BuildHasher, Hash};

use foldhash::quality::FixedState;
use perfectplay_rules::{Data, Request};

use crate::rules::problem::generate::layout::Layout;
use crate::rules::problem::generate::scale::{Extents, Site};
use crate::rules::problem::generate::window::Window;
use crate::rules::problem::tape::{Tape, TapedRead};

pub(crate) struct Found {
    /// Without the counts of cases, so that it fits any file.
    pub(crate) tape: Tape,
    pub(crate) cases: Vec<Data>,
    pub(crate) answer: String,
    pub(crate) bytes: u64,
    /// What solving it has taken.
    pub(crate) steps: u64,
    /// How far it is from the least case.
    pub(crate) weight: u64,
    /// The kind of its answer, by the explorer's numbering.
    pub(crate) class: usize,
    /// Whether it differs in one value from a case of another class.
    pub(super) is_border: bool,
    pub(super) extents: Extents,
    pub(super) features: Vec<Feature>,
}

impl Found {
    /// The same for the same values.
    pub(crate) fn key(&self) -> u64 {
        key_of_tape(&self.tape)
    }
}

/// Something about a case that a solution may get wrong, and how much trying it is worth.
#[derive(Clone, Copy)]
pub(super) struct Feature {
    pub(super) key: u64,
    pub(super) worth: u32,
}

/// Only the equality of these hashes may matter, since another machine has others.
pub(super) fn key_of(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}

pub(super) fn key_of_tape(tape: &Tape) -> u64 {
    tape.0.iter().fold(0, |key, read| key_of((key, read.caller, &read.values)))
}

pub(super) fn weight_of(tape: &Tape) -> u64 {
    let of_read = |read: &TapedRead| match Window::of(&read.request) {
        Some(window) => {
            read.amounts().fold(0, |sum: u64, value| sum.saturating_add(window.distance(value)))
        }
        None if read.letters().is_some() => read.values.iter().sum::<i64>() as u64,
        None => 0,
    };
    tape.0.iter().map(of_read).fold(tape.len() as u64 / 2, u64::saturating_add)
}

/// The words of an answer, without a label such as `Case #1:`.
pub(super) fn words_of(answer: &str) -> impl Iterator<Item = &str> {
    answer.split_ascii_whitespace().filter(|word| !word.starts_with('#') && !word.ends_with(':'))
}

/// What answers of one kind have in common: their first different words, and of each number its sign
/// and rough size.
pub(super) fn class_of(answer: &str) -> u64 {
    let mut kinds = Vec::new();
    for word in words_of(answer).take(64) {
        let kind = match word.parse::<f64>() {
            Ok(number) if number.abs() < 3.0 => {
                key_of(((2.0 * number) as i64, number.fract() == 0.0))
            }
            Ok(number) => key_of((number > 0.0, (number.abs() as u64).max(1).ilog2().isqrt())),
            Err(_) if word.len() > 12 => key_of(word.len().ilog2()),
            Err(_) => key_of(word.to_lowercase()),
        };
        if kinds.len() < 3 && !kinds.contains(&kind) {
            kinds.push(kind);
        }
    }
    key_of(kinds)
}

/// The places of the amounts that count nothing, as the index of a read and of its value.
pub(super) fn free_places<'a>(
    tape: &'a Tape,
    layout: &'a Layout,
) -> impl Iterator<Item = (usize, usize)> + 'a {
    let is_free = |read: &TapedRead| {
        !matches!(read.request, Request::Integer { .. })
            || !layout.lengths.contains(&Site::of(read))
    };
    let reads = tape.0.iter().enumerate().filter(move |(_, read)| is_free(read));
    reads.flat_map(|(index, read)| read.amount_places().map(move |place| (index, place)))
}

pub(super) fn free_numbers<'a>(
    tape: &'a Tape,
    layout: &'a Layout,
) -> impl Iterator<Item = i64> + 'a {
    free_places(tape, layout).map(|(read, place)| tape.0[read].values[place])
}

/// A copy of `tape` that has these free numbers.
pub(super) fn with_numbers(
    tape: &Tape,
    layout: &Layout,
    numbers: impl IntoIterator<Item = i64>,
) -> Tape {
    let mut changed = tape.clone();
    for ((read, place), number) in free_places(tape, layout).zip(numbers) {
        changed.0[read].values[place] = number;
    }
    changed
}
