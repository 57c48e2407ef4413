//! The values of running rules. They are plain bits, so integer work touches no allocator.

use crate::Fault;
use crate::fault::Fallible;
use crate::library::{Member, Native};

/// Set in the index of whatever the file's top level has made.
pub(super) const FROZEN: u32 = 1 << 31;

/// The index of an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Handle(pub(super) u32);

/// Values that lie side by side. Two runs are the same or do not overlap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Run {
    pub(super) start: u32,
    pub(super) len: u32,
}

impl Run {
    pub(crate) fn len(self) -> usize {
        self.len as usize
    }
}

/// What a loop over a dict gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum View {
    Keys,
    Values,
    Items,
}

/// `==` on this type is identity. The language's `==` is `Heap::equal`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Value {
    /// A variable before its first assignment.
    Unset,
    None,
    Bool(bool),
    Int(i64),
    /// Every string of one character has this form.
    Char(char),
    Text(Handle),
    List(Handle),
    Set(Handle),
    Dict(Handle),
    View(View, Handle),
    Generator(Handle),
    Tuple(Run),
    Sum(Run),
    /// The points, and the state or `None`.
    Score(Run),
    /// The start, the stop and the step.
    Range(Run),
    /// A variable that an inner function reads.
    Cell(Run),
    /// The index of its code, with its defaults and captures.
    Function(u32, Run),
    /// A method with its receiver.
    Method(Member, Run),
    Native(Native),
    /// The collector leaves this in a run's first place, with the run's new start.
    Moved(u32),
}

impl Value {
    /// Its type, for messages.
    pub(crate) fn kind(self) -> &'static str {
        match self {
            Self::None => "None",
            Self::Bool(_) => "a boolean",
            Self::Int(_) => "an integer",
            Self::Char(_) | Self::Text(_) => "a string",
            Self::List(_) => "a list",
            Self::Set(_) => "a set",
            Self::Dict(_) => "a dict",
            Self::View(..) => "a view of a dict",
            Self::Generator(_) => "a generator",
            Self::Tuple(_) => "a tuple",
            Self::Sum(_) => "a Sum",
            Self::Score(_) => "a Score",
            Self::Range(_) => "a range",
            Self::Function(..) | Self::Method(..) | Self::Native(_) => "a function",
            Self::Unset | Self::Cell(_) | Self::Moved(_) => "no value",
        }
    }

    /// Booleans count as 0 and 1.
    #[inline]
    pub(crate) fn as_integer(self) -> Option<i64> {
        match self {
            Self::Int(integer) => Some(integer),
            Self::Bool(flag) => Some(flag.into()),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn integer(self) -> Fallible<i64> {
        self.as_integer().ok_or_else(|| self.is_not("an integer"))
    }

    /// An integer, or nothing for `None`.
    pub(crate) fn optional_integer(self) -> Fallible<Option<i64>> {
        if self == Self::None { Ok(None) } else { self.integer().map(Some) }
    }

    #[cold]
    pub(crate) fn is_not(self, expected: &str) -> Fault {
        Fault::new(format!("expected {expected}, found {}", self.kind()))
    }

    pub(crate) fn is_generator(self) -> bool {
        matches!(self, Self::Generator(_))
    }
}

/// The integers of a `range`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Steps {
    pub(crate) start: i64,
    pub(crate) stop: i64,
    pub(crate) step: i64,
}

impl Steps {
    #[inline]
    pub(crate) fn new(start: Value, stop: Value, step: Value) -> Fallible<Self> {
        match step.integer()? {
            0 => Err(Fault::new("the step cannot be zero")),
            step => Ok(Self { start: start.integer()?, stop: stop.integer()?, step }),
        }
    }

    pub(crate) fn len(self) -> usize {
        let has_items = if self.step > 0 { self.start < self.stop } else { self.start > self.stop };
        let count = self.stop.abs_diff(self.start).div_ceil(self.step.unsigned_abs());
        if has_items { count as usize } else { 0 }
    }

    /// `index` must be below the length. The result then fits, even if the product does not.
    pub(crate) fn at(self, index: usize) -> i64 {
        self.start.wrapping_add(self.step.wrapping_mul(index as i64))
    }

    pub(crate) fn contains(self, integer: i64) -> bool {
        let (offset, step) = (i128::from(integer) - i128::from(self.start), i128::from(self.step));
        offset % step == 0 && (0..self.len() as i128).contains(&(offset / step))
    }

    #[inline]
    pub(crate) fn values(self) -> [Value; 3] {
        [self.start, self.stop, self.step].map(Value::Int)
    }
}
