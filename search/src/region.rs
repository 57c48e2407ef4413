//! A box of states that are a few integers, numbered so that every move leads to a lower number.

use crate::{Head, KeyReader};

/// The most integers in such a state.
pub const MOST_AXES: usize = 6;

/// The integers of a state. A boolean counts as 0 or 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Fields {
    pub(crate) values: [i64; MOST_AXES],
    pub(crate) form: FieldTypes,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct FieldTypes {
    pub(crate) count: usize,
    pub(crate) is_tuple: bool,
    pub(crate) is_bool: [bool; MOST_AXES],
}

impl Fields {
    /// Nothing for any other kind of state, or for integers that are far too large for a box.
    pub(crate) fn of(key: &[u8]) -> Option<Self> {
        let (mut reader, mut fields) = (KeyReader(key), Self::default());
        match reader.head() {
            Head::Tuple(count @ 1..=MOST_AXES) => {
                (fields.form.count, fields.form.is_tuple) = (count, true);
            }
            _ => (fields.form.count, reader) = (1, KeyReader(key)),
        }
        for field in 0..fields.form.count {
            (fields.values[field], fields.form.is_bool[field]) = match reader.head() {
                Head::Int(integer) if integer.unsigned_abs() < 1 << 56 => (integer, false),
                Head::Bool(flag) => (flag.into(), true),
                _ => return None,
            };
        }
        Some(fields)
    }
}

/// One integer of the states of a [`Region`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Axis {
    /// Its place in the state.
    pub field: usize,
    /// Whether it is a boolean.
    pub is_bool: bool,
    /// Its value in the first state.
    pub first: i64,
    /// 1 or -1: how it changes from state to state.
    pub step: i64,
    /// How many values it takes.
    pub size: i64,
    /// How many states lie between two of those.
    pub stride: i64,
}

impl Axis {
    /// Its least value.
    pub fn least(&self) -> i64 {
        self.first.min(self.value_at(self.size - 1))
    }

    /// Its value after so many steps.
    pub fn value_at(&self, steps: i64) -> i64 {
        self.first + self.step * steps
    }
}

/// A box of states.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Region {
    /// Whether a state is a tuple, and not a single integer.
    pub is_tuple: bool,
    /// From the slowest to the one that changes with every state.
    pub axes: Vec<Axis>,
}

impl Region {
    /// How many states it has.
    pub(crate) fn cells(&self) -> u64 {
        (self.axes[0].size * self.axes[0].stride) as u64
    }

    /// The number of a state, if it has that state.
    pub(crate) fn cell_of(&self, state: &Fields) -> Option<u64> {
        if (state.form.is_tuple, state.form.count) != (self.is_tuple, self.axes.len()) {
            return None;
        }
        self.axes.iter().try_fold(0, |cell, axis| {
            let steps = (state.values[axis.field] - axis.first) * axis.step;
            let fits = state.form.is_bool[axis.field] == axis.is_bool;
            (fits && (0..axis.size).contains(&steps)).then(|| cell + (steps * axis.stride) as u64)
        })
    }

    /// Whether its states are the first of `other`.
    pub(crate) fn starts(&self, other: &Self) -> bool {
        let (own, others) = (self.axes[0], other.axes[0]);
        self.is_tuple == other.is_tuple
            && self.axes[1..] == other.axes[1..]
            && own.size <= others.size
            && Axis { size: others.size, ..own } == others
    }
}

/// How the values of a [`Region`] are kept.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ArrayPlan {
    /// The states.
    pub region: Region,
    /// How many values the array holds. Unless that is all, it is a ring whose length is a power of two.
    pub len: u64,
    /// The score or the outcome of a state with no move. Nothing if the values are Grundy values.
    pub stuck: Option<i64>,
}

impl ArrayPlan {
    /// What turns the number of a state into its place, if the array is a ring.
    pub fn mask(&self) -> Option<u64> {
        (self.len < self.region.cells()).then(|| self.len - 1)
    }

    /// The memory of one value.
    pub fn cell_bytes(&self) -> usize {
        if self.stuck.is_some() { 8 } else { 2 }
    }

    /// The memory of all.
    pub fn bytes(&self) -> usize {
        self.len as usize * self.cell_bytes()
    }
}

/// Values the states of an [`ArrayPlan`] in their order.
pub trait Array: Send {
    /// Values the state numbered `first` and some after it, `most` in all. Returns how many it has
    /// taken, and in how many steps.
    fn fill(&mut self, first: u64, most: u64) -> Option<(u64, usize)>;

    /// The value of a state that it has taken and still holds, if that has got one.
    fn value(&self, state: u64) -> Option<i64>;

    /// Its values, as [`Array::start_from`] takes them.
    fn cells(&self) -> &[u8];

    /// Takes over the first values.
    fn start_from(&mut self, cells: &[u8]);

    /// The memory that it holds.
    fn bytes(&self) -> usize;
}
