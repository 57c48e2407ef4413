//! The values of running rules. They are plain bits, so integer work touches no allocator.

use std::ops::{Deref, Range};

use crate::Fault;
use crate::fault::Fallible;
use crate::syntax::{Native, Type};

/// Set in the index of whatever lies in a frozen region. The next bits give the region's slot.
pub(super) const FROZEN: u32 = 1 << 31;
/// The bits below those give the place in the region.
pub(super) const PLACE_BITS: u32 = 25;
pub(super) const SLOTS: usize = 1 << (31 - PLACE_BITS);

/// The index of an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Handle(u64);

impl Handle {
    #[inline]
    pub(super) fn new(index: u32) -> Self {
        Self(index.into())
    }

    #[inline]
    pub(super) fn index(self) -> u32 {
        self.0 as u32
    }
}

/// Values that lie side by side. Two runs are the same or do not overlap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Run(u64);

impl Run {
    #[inline]
    pub(super) fn new(start: u32, len: usize) -> Self {
        Self((len as u64) << 32 | u64::from(start))
    }

    #[inline]
    pub(super) fn start(self) -> u32 {
        self.0 as u32
    }

    #[inline]
    pub(crate) fn len(self) -> usize {
        (self.0 >> 32) as usize
    }

    pub(super) fn is_frozen(self) -> bool {
        self.start() & FROZEN != 0
    }

    /// It overlaps this run, so it may be read but not kept in a value.
    #[inline]
    pub(crate) fn part(self, places: Range<usize>) -> Self {
        Self::new(self.start() + places.start as u32, places.len())
    }
}

/// A number and a short run. The limit on the size of a file keeps both below 2^16.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Callable(u64);

impl Callable {
    #[inline]
    pub(crate) fn new(number: usize, values: Run) -> Self {
        assert!(number.max(values.len()) <= u16::MAX.into(), "the file is small");
        Self((number as u64) << 48 | values.0)
    }

    #[inline]
    pub(crate) fn number(self) -> usize {
        (self.0 >> 48) as usize
    }

    /// That of a record.
    #[inline]
    pub(crate) fn class(self) -> Type {
        Type::from_repr(self.number()).expect("it is a record")
    }

    #[inline]
    pub(crate) fn values(self) -> Run {
        Run(self.0 << 16 >> 16)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Character(u64);

impl Character {
    #[inline]
    pub(crate) fn get(self) -> char {
        char::from_u32(self.0 as u32).expect("it was made from a character")
    }
}

/// The bits of a float. None is a NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Float(u64);

impl Float {
    #[inline]
    pub(crate) fn get(self) -> f64 {
        f64::from_bits(self.0)
    }
}

/// `==` on this type is identity. The language's `==` is `Heap::equal`.
///
/// Each variant holds one integer of 64 bits, or nothing. Only then does the compiler keep a value
/// in two registers. With any other payload it copies values through memory, in pieces of other
/// sizes than it has written, and the interpreter takes several times as long.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Value {
    /// A variable before its first assignment.
    Unset,
    None,
    /// 0 or 1.
    Bool(i64),
    Int(i64),
    /// An integer that does not fit 64 bits.
    Big(Handle),
    Float(Float),
    Fraction(Handle),
    /// One of the heap's forms.
    Conway(i64),
    /// Every string of one character has this form.
    Char(Character),
    Text(Handle),
    List(Handle),
    Deque(Handle),
    /// Also a frozenset.
    Set(Handle),
    /// Also a `Counter` or a `defaultdict`.
    Dict(Handle),
    /// The three views of a dict.
    Keys(Handle),
    Values(Handle),
    Items(Handle),
    Generator(Handle),
    Tuple(Run),
    Sum(Run),
    /// Its [`Type`], such as `Score`, and its fields.
    Record(Callable),
    /// The start, the stop and the step.
    Range(Run),
    /// A variable that an inner function reads.
    Cell(Run),
    /// The index of its code, with its defaults and captures.
    Function(Callable),
    /// A function, and its first argument.
    Method(Run),
    Native(Native),
    /// The collector leaves this in a run's first place, with the run's new place.
    Moved(Run),
}

impl From<bool> for Value {
    #[inline]
    fn from(flag: bool) -> Self {
        Self::Bool(flag.into())
    }
}

impl From<char> for Value {
    #[inline]
    fn from(character: char) -> Self {
        Self::Char(Character(character.into()))
    }
}

/// The characters of a string.
#[derive(Clone, Copy)]
pub(crate) enum Characters<'a> {
    One([char; 1]),
    Other(&'a [char]),
}

impl Deref for Characters<'_> {
    type Target = [char];

    #[inline]
    fn deref(&self) -> &[char] {
        match self {
            Self::One(only) => only,
            Self::Other(all) => all,
        }
    }
}

impl Value {
    /// Its type, for messages.
    pub(crate) fn kind(self) -> &'static str {
        match self {
            Self::None => "None",
            Self::Bool(_) => "a boolean",
            Self::Int(_) | Self::Big(_) => "an integer",
            Self::Float(_) => "a float",
            Self::Fraction(_) => "a Fraction",
            Self::Conway(_) => "a game's value",
            Self::Deque(_) => "a deque",
            Self::Char(_) | Self::Text(_) => "a string",
            Self::List(_) => "a list",
            Self::Set(_) => "a set",
            Self::Dict(_) => "a dict",
            Self::Keys(_) | Self::Values(_) | Self::Items(_) => "a view of a dict",
            Self::Generator(_) => "a generator",
            Self::Tuple(_) => "a tuple",
            Self::Sum(_) => "a Sum",
            Self::Record(record) => match record.class() {
                Type::Score => "a Score",
                Type::Again => "an Again",
                Type::Chance => "a Chance",
                Type::Cost => "a Cost",
                Type::Ending => "an ending",
                Type::Play => "a Play",
                Type::Approx => "an Approx",
                Type::AnyOf => "an AnyOf",
                _ => "a type",
            },
            Self::Range(_) => "a range",
            Self::Function(_) | Self::Method(_) | Self::Native(_) => "a function",
            Self::Unset | Self::Cell(_) | Self::Moved(_) => "no value",
        }
    }

    /// Python would go on with a NaN, which equals nothing, not even itself.
    pub(crate) fn float(number: f64) -> Fallible<Self> {
        if number.is_nan() {
            return Err(
                Fault::new("the result is not a number").help("check for `inf - inf` or `inf * 0`")
            );
        }
        Ok(Self::Float(Float(number.to_bits())))
    }

    #[inline]
    pub(crate) fn is_number(self) -> bool {
        matches!(
            self,
            Self::Int(_) | Self::Bool(_) | Self::Big(_) | Self::Float(_) | Self::Fraction(_)
        )
    }

    /// Its fields, if it is a record of this type.
    #[inline]
    pub(crate) fn record(self, class: Type) -> Option<Run> {
        match self {
            Self::Record(record) if record.number() == class as usize => Some(record.values()),
            _ => None,
        }
    }

    /// Booleans count as 0 and 1.
    #[inline]
    pub(crate) fn as_integer(self) -> Option<i64> {
        match self {
            Self::Int(integer) | Self::Bool(integer) => Some(integer),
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
        let fault = Fault::new(format!("expected {expected}, found {}", self.kind()));
        match (expected, self) {
            ("an integer", Self::Big(_)) => Fault::new("this integer must fit 64 bits"),
            ("an integer", Self::Float(_) | Self::Fraction(_)) => {
                fault.help("divide with `//`, or convert with `int`")
            }
            _ => fault,
        }
    }

    /// The slot of the frozen region that it lies in, if it could be exported.
    #[inline]
    pub(super) fn slot(self) -> Option<usize> {
        let index = match self {
            Self::Text(handle) | Self::List(handle) | Self::Set(handle) | Self::Dict(handle) => {
                handle.index()
            }
            Self::Big(handle) | Self::Fraction(handle) => handle.index(),
            Self::Tuple(run) | Self::Sum(run) => run.start(),
            _ => 0,
        };
        (index & FROZEN != 0).then_some((index >> PLACE_BITS) as usize % SLOTS)
    }

    /// Whether it lies in a region that workers share.
    pub(crate) fn is_frozen(self) -> bool {
        self.slot().is_some()
    }

    #[inline]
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
