//! Plain data: what states, cases and parameters are made of, outside any running rules.
//!
//! A tuple holds its items packed, as the keys of tables are, so a million edges take a few
//! megabytes. Only a *large* item is kept apart, where many tuples can share it.

mod identity;
mod numbers;
mod packer;
mod print;

use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Deref;
use std::sync::{Arc, LazyLock, OnceLock};

use foldhash::quality::RandomState;
use perfectplay_search::{Nest, Reservation};

use self::identity::Identity;

pub(crate) use self::numbers::{number_of, words_of};
pub(crate) use self::packer::CONTENT_BYTES;
pub use self::packer::{Packer, Unpacker, unpack};
pub(crate) use self::print::{float_text, write_quoted};

/// One seed for the process, so that equal data has equal hashes wherever it was made.
pub(crate) static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::default);

/// A string or a tuple is large if its own bytes are at least so many.
const LARGE_BYTES: usize = 128;

/// A state, a case or a parameter of a rules file. It prints as Python would write it.
///
/// Clones share their content, which is hashed once, when it is made.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Data {
    /// `None`.
    None,
    /// `True` or `False`.
    Bool(bool),
    /// An integer.
    Int(i64),
    /// A string.
    Text(Text),
    /// A tuple, or a list that has become one.
    Tuple(Items),
    /// Positions that are played side by side.
    Sum(Items),
    /// A set, a dict, or a number that is no integer of 64 bits.
    #[doc(hidden)]
    Rare(Nest, Items),
}

/// The content of a [`Data::Text`].
#[derive(Clone, Debug)]
pub struct Text(Arc<Content<Box<str>>>);

/// The content of a [`Data::Tuple`] or a [`Data::Sum`].
#[derive(Clone)]
pub struct Items(Arc<Content<Packed>>);

#[derive(Debug)]
struct Content<T> {
    identity: Identity,
    value: T,
    /// Large content is paid for once, for as long as anyone holds it.
    _memory: Option<Reservation>,
}

struct Packed {
    bytes: Box<[u8]>,
    /// One for each [`Head::Elsewhere`] in `bytes`.
    large: Box<[Data]>,
    len: usize,
    depth: usize,
    size: usize,
    /// Only for those who want a slice.
    items: OnceLock<Box<[Data]>>,
}

impl Data {
    /// How many tuples may lie inside each other.
    #[doc(hidden)]
    pub const MOST_DEPTH: usize = 32;
    /// The largest [`Data::size`]. Sharing lets little memory stand for a value that nothing could walk.
    #[doc(hidden)]
    pub const MOST_SIZE: usize = 1 << 30;

    /// Its packed bytes, counting a shared part each time it occurs.
    #[doc(hidden)]
    pub fn size(&self) -> usize {
        self.items().map_or_else(|| self.own_bytes(), |items| items.0.value.size)
    }

    /// How many tuples lie inside each other.
    #[doc(hidden)]
    pub fn depth(&self) -> usize {
        self.items().map_or(0, |items| items.0.value.depth)
    }

    /// Whether it is kept apart, because it is quicker to look it up than to convert it again.
    #[doc(hidden)]
    pub fn is_large(&self) -> bool {
        self.own_bytes() >= LARGE_BYTES
    }

    /// The memory of a value that is not large, without that of its large items.
    #[doc(hidden)]
    pub fn small_bytes(&self) -> usize {
        size_of::<Content<Packed>>() + self.own_bytes() + size_of_val(self.large_items())
    }

    /// Its packed bytes, without those of its large items.
    pub(crate) fn own_bytes(&self) -> usize {
        match self {
            Self::Text(text) => text.as_str().len(),
            _ => self.items().map_or(0, |items| items.0.value.bytes.len()),
        }
    }

    /// Itself if it is large, and otherwise its large items.
    #[doc(hidden)]
    pub fn large_parts(&self) -> &[Self] {
        if self.is_large() { std::slice::from_ref(self) } else { self.large_items() }
    }

    /// The large values in it that are in no other large one.
    pub(crate) fn large_items(&self) -> &[Self] {
        self.items().map_or(&[], |items| &items.0.value.large)
    }

    /// Its kind and its content, if it is made of other values.
    #[doc(hidden)]
    pub fn nest(&self) -> Option<(Nest, &Items)> {
        match self {
            Self::Tuple(items) => Some((Nest::Tuple, items)),
            Self::Sum(items) => Some((Nest::Sum, items)),
            Self::Rare(nest, items) => Some((*nest, items)),
            _ => None,
        }
    }

    fn items(&self) -> Option<&Items> {
        self.nest().map(|(_, items)| items)
    }

    /// Whether no clone of it lives.
    pub(crate) fn is_alone(&self) -> bool {
        match self {
            Self::Text(text) => Arc::strong_count(&text.0) == 1,
            _ => self.items().is_none_or(|items| Arc::strong_count(&items.0) == 1),
        }
    }
}

impl From<i64> for Data {
    fn from(number: i64) -> Self {
        Self::Int(number)
    }
}

impl From<bool> for Data {
    fn from(flag: bool) -> Self {
        Self::Bool(flag)
    }
}

impl From<&str> for Data {
    fn from(text: &str) -> Self {
        Self::Text(Text::new(text))
    }
}

impl<T: Hash> Content<T> {
    fn new(value: T, memory: Option<Reservation>) -> Arc<Self> {
        Arc::new(Self { identity: Identity::new(HASHER.hash_one(&value)), value, _memory: memory })
    }
}

impl Text {
    /// A copy of `text`.
    pub fn new(text: &str) -> Self {
        Self(Content::new(text.into(), None))
    }

    /// The string.
    pub fn as_str(&self) -> &str {
        &self.0.value
    }
}

impl Items {
    /// How many there are.
    #[expect(clippy::len_without_is_empty, reason = "it only spares the slice")]
    pub fn len(&self) -> usize {
        self.0.value.len
    }

    /// Reads them without making a slice of them.
    #[doc(hidden)]
    pub fn unpacker(&self) -> Unpacker<'_> {
        Unpacker::new(&self.0.value.bytes, &self.0.value.large)
    }
}

impl Deref for Items {
    type Target = [Data];

    fn deref(&self) -> &[Data] {
        let mut unread = self.unpacker();
        self.0.value.items.get_or_init(|| (0..self.len()).map(|_| unread.data()).collect())
    }
}

impl fmt::Debug for Items {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self[..].fmt(f)
    }
}

impl Hash for Packed {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.bytes, &self.large).hash(state);
    }
}

impl PartialEq for Text {
    fn eq(&self, Self(other): &Self) -> bool {
        Arc::ptr_eq(&self.0, other)
            || self.0.identity.matches(&other.identity, || self.0.value == other.value)
    }
}

impl PartialEq for Items {
    fn eq(&self, Self(other): &Self) -> bool {
        let (ours, theirs) = (&self.0.value, &other.value);
        let compare = || ours.bytes == theirs.bytes && ours.large == theirs.large;
        Arc::ptr_eq(&self.0, other) || self.0.identity.matches(&other.identity, compare)
    }
}

impl Eq for Text {}

impl Eq for Items {}

impl Hash for Text {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.identity.hash);
    }
}

impl Hash for Items {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.identity.hash);
    }
}
