//! Plain data: what states, cases and parameters are made of, outside any running rules.

use std::fmt::{self, Write};
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Deref;
use std::sync::{Arc, LazyLock};

use foldhash::quality::RandomState;

use crate::identity::Identity;

/// One seed for the process, so that equal data has equal hashes wherever it was made.
pub(crate) static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::default);

/// What an allocation costs beyond its content.
const ALLOCATION_BYTES: usize = 72;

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
}

/// The content of a [`Data::Text`].
#[derive(Clone, Debug)]
pub struct Text(Arc<(Identity, Box<str>)>);

/// The content of a [`Data::Tuple`] or a [`Data::Sum`].
#[derive(Clone, Debug)]
pub struct Items(Arc<HashedItems>);

#[derive(Debug)]
struct HashedItems {
    identity: Identity,
    bytes: usize,
    depth: usize,
    items: Box<[Data]>,
}

impl Data {
    /// How many tuples may lie inside each other.
    #[doc(hidden)]
    pub const MOST_DEPTH: usize = 32;

    /// A tuple of `items`.
    pub fn tuple(items: impl IntoIterator<Item: Into<Self>>) -> Self {
        Self::Tuple(items.into_iter().map(Into::into).collect())
    }

    /// The position in which `parts` are played side by side.
    pub fn sum(parts: impl IntoIterator<Item: Into<Self>>) -> Self {
        Self::Sum(parts.into_iter().map(Into::into).collect())
    }

    /// The memory that it points to, if nothing were shared.
    #[doc(hidden)]
    pub fn bytes(&self) -> usize {
        match self {
            Self::None | Self::Bool(_) | Self::Int(_) => 0,
            Self::Text(text) => text.as_str().len() + ALLOCATION_BYTES,
            Self::Tuple(items) | Self::Sum(items) => items.0.bytes,
        }
    }

    /// How many tuples lie inside each other.
    #[doc(hidden)]
    pub fn depth(&self) -> usize {
        match self {
            Self::Tuple(items) | Self::Sum(items) => items.0.depth,
            _ => 0,
        }
    }

    /// Whether it is quicker to look it up than to convert or send it again.
    #[doc(hidden)]
    pub fn is_large(&self) -> bool {
        self.bytes() >= 256
    }

    /// The same for all clones, and for nothing else while one of them lives.
    pub(crate) fn address(&self) -> Option<(usize, bool)> {
        match self {
            Self::None | Self::Bool(_) | Self::Int(_) => None,
            Self::Text(text) => Some((Arc::as_ptr(&text.0).addr(), false)),
            Self::Tuple(items) => Some((Arc::as_ptr(&items.0).addr(), false)),
            Self::Sum(items) => Some((Arc::as_ptr(&items.0).addr(), true)),
        }
    }

    /// How it prints, cut short after about `most_bytes`. The rest is not visited.
    #[doc(hidden)]
    pub fn shortened(&self, most_bytes: usize) -> String {
        struct Bounded(String, usize);
        impl Write for Bounded {
            fn write_str(&mut self, piece: &str) -> fmt::Result {
                if self.0.len() + piece.len() > self.1 {
                    return Err(fmt::Error);
                }
                self.0.write_str(piece)
            }
        }
        let mut out = Bounded(String::new(), most_bytes);
        match write!(out, "{self}") {
            Ok(()) => out.0,
            Err(_) => out.0 + "…",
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

impl fmt::Display for Data {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (opening, items) = match self {
            Self::None => return f.write_str("None"),
            Self::Bool(flag) => return f.write_str(if *flag { "True" } else { "False" }),
            Self::Int(number) => return write!(f, "{number}"),
            Self::Text(text) => return write_quoted(f, text.as_str().chars()),
            Self::Tuple(items) if items.len() == 1 => return write!(f, "({},)", items[0]),
            Self::Tuple(items) => ("(", items),
            Self::Sum(items) => ("Sum(", items),
        };
        f.write_str(opening)?;
        for (index, item) in items.iter().enumerate() {
            write!(f, "{}{item}", if index == 0 { "" } else { ", " })?;
        }
        f.write_str(")")
    }
}

/// Writes a string as Python's `repr` does.
pub(crate) fn write_quoted(
    out: &mut impl Write,
    text: impl Iterator<Item = char> + Clone,
) -> fmt::Result {
    let has = |wanted: char| text.clone().any(|c| c == wanted);
    let quote = if has('\'') && !has('"') { '"' } else { '\'' };
    out.write_char(quote)?;
    for c in text {
        match c {
            '\\' | '\n' | '\r' | '\t' => write!(out, "{}", c.escape_default())?,
            _ if c == quote => write!(out, "\\{c}")?,
            _ if is_printable(c) => out.write_char(c)?,
            ..'\u{100}' => write!(out, "\\x{:02x}", u32::from(c))?,
            '\u{100}'..'\u{10000}' => write!(out, "\\u{:04x}", u32::from(c))?,
            _ => write!(out, "\\U{:08x}", u32::from(c))?,
        }
    }
    out.write_char(quote)
}

/// Rust and Python escape the same characters, but Rust adds a combining mark that starts a string.
fn is_printable(c: char) -> bool {
    if c.is_ascii() { !c.is_control() } else { format!("a{c}").escape_debug().count() == 2 }
}

impl Text {
    pub(crate) fn new(text: &str) -> Self {
        Self(Arc::new((Identity::new(HASHER.hash_one(text)), text.into())))
    }

    /// The string.
    pub fn as_str(&self) -> &str {
        &self.0.1
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.0.matches(&other.0.0, || self.0.1 == other.0.1)
    }
}

impl Eq for Text {}

impl Hash for Text {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.0.hash);
    }
}

impl FromIterator<Data> for Items {
    fn from_iter<I: IntoIterator<Item = Data>>(items: I) -> Self {
        let items: Box<[Data]> = items.into_iter().collect();
        let own_bytes = size_of_val(&*items) + ALLOCATION_BYTES;
        Self(Arc::new(HashedItems {
            identity: Identity::new(HASHER.hash_one(&items)),
            bytes: items.iter().map(Data::bytes).fold(own_bytes, usize::saturating_add),
            depth: 1 + items.iter().map(Data::depth).max().unwrap_or(0),
            items,
        }))
    }
}

impl Deref for Items {
    type Target = [Data];

    fn deref(&self) -> &[Data] {
        &self.0.items
    }
}

impl PartialEq for Items {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
            || self.0.identity.matches(&other.0.identity, || self[..] == other[..])
    }
}

impl Eq for Items {}

impl Hash for Items {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.identity.hash);
    }
}
