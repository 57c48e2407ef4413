//! The values of compiled code.

use strum::FromRepr;

/// An even word is twice an integer. An odd one has a [`Tag`] in its low 8 bits, a length in the next
/// 24, and an address in the high 32. So a slice of a tuple or a string needs no memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Word(pub i64);

/// The type of a word that is no integer. Unless noted, its address is that of its items.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, FromRepr)]
#[repr(u8)]
pub enum Tag {
    /// `None`.
    None = 1,
    /// The address is 0 or 1.
    Bool = 3,
    /// Its items are bytes of ASCII.
    Text = 5,
    /// A tuple.
    Tuple = 7,
    /// A list that cannot change.
    FixedList = 9,
    /// The members of every set are in ascending order.
    FrozenSet = 11,
    /// A `set` that cannot change.
    FixedSet = 13,
    /// The address is that of two words: a tuple of its items, and how many bytes those may take.
    List = 15,
    /// Likewise.
    Set = 17,
    /// It cannot change. Its keys are in ascending order, and as many values follow them.
    Dict = 19,
    /// Its items are positions.
    Sum = 21,
    /// Its items are the points, and what follows.
    Score = 23,
    /// Its item is a position.
    Again = 25,
    /// Its items are the cost and a move.
    Cost = 27,
    /// The address is 1 more than the outcome.
    Ending = 29,
    /// A value that compiled code cannot have, or the result of a routine that has failed.
    Foreign = 31,
}

impl Word {
    /// `None`.
    pub const NONE: Self = Self::of(Tag::None, 0, 0);
    /// See [`Tag::Foreign`].
    pub const FOREIGN: Self = Self::of(Tag::Foreign, 0, 0);
    /// The most items of a sequence.
    pub const MOST_ITEMS: usize = (1 << 24) - 1;

    /// The word with these three parts.
    #[inline]
    pub const fn of(tag: Tag, address: usize, len: usize) -> Self {
        Self((address << 32 | len << 8 | tag as usize) as i64)
    }

    /// Nothing unless it fits 63 bits.
    #[inline]
    pub fn of_integer(integer: i64) -> Option<Self> {
        integer.checked_mul(2).map(Self)
    }

    /// A length, a place or a count.
    #[inline]
    pub(crate) fn of_count(count: usize) -> Self {
        Self(2 * count as i64)
    }

    /// `True` or `False`.
    #[inline]
    pub const fn of_bool(flag: bool) -> Self {
        Self::of(Tag::Bool, flag as usize, 0)
    }

    /// The string of one character. Memory starts with each at the address of its code.
    #[inline]
    pub const fn of_character(code: u8) -> Self {
        Self::of(Tag::Text, code as usize, 1)
    }

    /// Nothing for an integer.
    #[inline]
    pub fn tag(self) -> Option<Tag> {
        Tag::from_repr(self.0 as u8)
    }

    #[inline]
    pub(crate) fn has(self, tag: Tag) -> bool {
        self.0 as u8 == tag as u8
    }

    /// Nothing for any other value, even a boolean.
    #[inline]
    pub fn integer(self) -> Option<i64> {
        (self.0 & 1 == 0).then_some(self.0 >> 1)
    }

    /// An integer, or a boolean as 0 or 1.
    #[inline]
    pub(crate) fn number(self) -> Option<i64> {
        self.integer().or_else(|| self.has(Tag::Bool).then_some(self.0 >> 32))
    }

    /// Its high 32 bits.
    #[inline]
    pub fn address(self) -> usize {
        (self.0 as u64 >> 32) as usize
    }

    #[inline]
    pub(crate) fn len(self) -> usize {
        (self.0 as u32 >> 8) as usize
    }

    /// The same items, as another type.
    #[inline]
    pub fn with(self, tag: Tag) -> Self {
        Self(self.0 & !0xff | tag as i64)
    }
}
