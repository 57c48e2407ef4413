//! An input as the values that `cases` has read.

use std::iter::StepBy;
use std::mem::{Discriminant, discriminant};
use std::ops::Range;

use perfectplay_problem::text::printable;
use perfectplay_rules::{Data, GraphSpec, Request, Span};

use super::input::{grid_of, position_of};
use crate::Rules;

/// The call in the rules that reads.
pub(super) type ReadSite = (Option<Span>, Discriminant<Request>);

#[derive(Clone, Default)]
pub(super) struct Tape(pub(super) Vec<TapedRead>);

#[derive(Clone)]
pub(super) struct TapedRead {
    pub(super) caller: ReadSite,
    pub(super) request: Request,
    /// Integers, the indices of letters, or the index of a choice. For `at_end`, 1 if the input goes on.
    pub(super) values: Vec<i64>,
}

impl TapedRead {
    pub(super) fn new(span: Option<Span>, request: Request, values: Vec<i64>) -> Self {
        Self { caller: (span, discriminant(&request)), request, values }
    }

    /// The places of the values that say how much of something there is. A letter or a vertex of a
    /// graph only names something.
    pub(super) fn amount_places(&self) -> StepBy<Range<usize>> {
        let len = self.values.len();
        match self.request {
            Request::Integer { .. }
            | Request::List { .. }
            | Request::Decimal { .. }
            | Request::Line { .. } => (0..len).step_by(1),
            Request::Graph(GraphSpec { weights: Some(_), .. }) => (2..len).step_by(3),
            _ => (0..0).step_by(1),
        }
    }

    pub(super) fn amounts(&self) -> impl Iterator<Item = i64> {
        self.amount_places().map(|place| self.values[place])
    }

    /// How many letters or words it has to choose from, if it reads those.
    pub(super) fn letters(&self) -> Option<i64> {
        match &self.request {
            Request::Word { alphabet, .. } | Request::Grid { alphabet, .. } => {
                Some(alphabet.len() as i64)
            }
            Request::Choice { words, .. } => Some(words.len() as i64),
            _ => None,
        }
    }

    /// About the size of its text.
    pub(super) fn bytes(&self) -> u64 {
        let digits =
            |value: &i64| 2 + u64::from(value.unsigned_abs().checked_ilog10().unwrap_or(0));
        1 + if self.letters().is_some() {
            self.values.len() as u64
        } else {
            self.values.iter().map(digits).sum()
        }
    }
}

impl Tape {
    /// How many values it has.
    pub(super) fn len(&self) -> usize {
        self.0.iter().map(|read| read.values.len()).sum()
    }

    pub(super) fn with_all_amounts(&self, value: i64) -> Self {
        let mut changed = self.clone();
        for read in &mut changed.0 {
            read.amount_places().for_each(|place| read.values[place] = value);
        }
        changed
    }

    pub(super) fn push(&mut self, span: Option<Span>, request: &Request, data: &Data) {
        let mut values = Vec::new();
        add_values(request, data, &mut values);
        self.0.push(TapedRead::new(span, request.clone(), values));
    }

    pub(super) fn sizes(&self, rules: &Rules) -> Vec<(String, u64)> {
        let mut sizes: Vec<(&TapedRead, u64)> = Vec::new();
        for read in &self.0 {
            let size = match read.request {
                Request::AtEnd | Request::Choice { .. } => continue,
                Request::Word { .. } | Request::Grid { .. } => read.values.len() as u64,
                Request::Decimal { digits, .. } => {
                    read.values[0].unsigned_abs() / 10_u64.pow(digits)
                }
                _ => read.values.iter().map(|value| value.unsigned_abs()).max().unwrap_or(0),
            };
            match sizes.iter_mut().find(|known| known.0.caller == read.caller) {
                Some(known) => known.1 = known.1.max(size),
                None => sizes.push((read, size)),
            }
        }
        let name = |read: &TapedRead| match (&read.request, read.caller.0) {
            (Request::Line { .. }, _) | (_, None) => "a number".to_owned(),
            (_, Some(span)) => format!("`{}`", printable(rules.source.excerpt(span))),
        };
        sizes.into_iter().map(|(read, size)| (name(read), size)).collect()
    }
}

fn add_values(request: &Request, data: &Data, values: &mut Vec<i64>) {
    match (data, request) {
        (Data::Bool(is_at_end), _) => values.push(i64::from(!is_at_end)),
        (Data::Int(value), _) => values.push(*value),
        (Data::Text(word), Request::Word { alphabet, .. } | Request::Grid { alphabet, .. }) => {
            let index = |letter: char| alphabet.binary_search(&letter).unwrap_or(0) as i64;
            values.extend(word.as_str().chars().map(index));
        }
        (Data::Text(found), Request::Choice { words, .. }) => {
            values.push(words.iter().position(|word| word == found.as_str()).unwrap_or(0) as i64);
        }
        (Data::Tuple(items) | Data::Sum(items), _) => {
            for item in items.iter() {
                add_values(request, item, values);
            }
        }
        _ => {}
    }
}

/// What `cases` is given for legal values.
pub(super) fn data_of(read: &TapedRead) -> Data {
    let values = &read.values[..];
    let letters =
        |alphabet: &[char]| Vec::from_iter(values.iter().map(|&index| alphabet[index as usize]));
    match &read.request {
        Request::AtEnd => Data::Bool(values[0] == 0),
        Request::Integer { .. } | Request::Decimal { .. } => Data::Int(values[0]),
        Request::List { .. } | Request::Graph(_) => Data::tuple(values.iter().copied()),
        Request::Word { alphabet, .. } => String::from_iter(letters(alphabet)).as_str().into(),
        Request::Choice { words, .. } => words[values[0] as usize].as_str().into(),
        Request::Grid { alphabet, columns, .. } => grid_of(&letters(alphabet), *columns),
        Request::Line { group, .. } => position_of(values, *group),
    }
}
