//! What the tree needs to know of the library: the handles of its functions, and the types of values.

use strum::{FromRepr, IntoStaticStr, VariantArray};

/// A function of the library that is written in Rust. It holds its place there, and its class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Native(u64);

impl Native {
    pub(crate) const fn new(table: usize, place: usize, class: Option<Type>) -> Self {
        let class = if let Some(class) = class { class as usize } else { usize::MAX };
        Self(u64::from_le_bytes([table as u8, place as u8, class as u8, 0, 0, 0, 0, 0]))
    }

    /// Its table, and its place in that.
    #[inline]
    pub(crate) fn place(self) -> (usize, usize) {
        (self.0 as u8 as usize, (self.0 >> 8) as u8 as usize)
    }

    /// The type that it stands for, as `int` does.
    pub(crate) fn class(self) -> Option<Type> {
        Type::from_repr(self.0 as usize >> 16)
    }
}

/// The type of a value, with its name in Python. A method's name in the library starts with that.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, FromRepr, IntoStaticStr, VariantArray,
)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Type {
    List,
    Tuple,
    Str,
    Int,
    Bool,
    Float,
    Set,
    FrozenSet,
    Dict,
    DefaultDict,
    Deque,
    Range,
    Keys,
    Values,
    Items,
    Generator,
    Function,
    #[strum(serialize = "NoneType")]
    None,
    #[strum(serialize = "Counter")]
    Counter,
    #[strum(serialize = "Fraction")]
    Fraction,
    #[strum(serialize = "Sum")]
    Sum,
    #[strum(serialize = "Value")]
    Conway,
    // The rest are records.
    #[strum(serialize = "Score")]
    Score,
    #[strum(serialize = "Again")]
    Again,
    #[strum(serialize = "Chance")]
    Chance,
    #[strum(serialize = "Cost")]
    Cost,
    #[strum(serialize = "Ending")]
    Ending,
    #[strum(serialize = "Play")]
    Play,
    #[strum(serialize = "Approx")]
    Approx,
    #[strum(serialize = "AnyOf")]
    AnyOf,
    /// What `@cache` keeps: the function, and a dict of its results.
    Cache,
    /// What `type` gives if no function stands for the type: its number.
    Class,
}

impl Type {
    pub(crate) fn name(self) -> &'static str {
        self.into()
    }

    /// The type whose methods it also has.
    pub(crate) fn parent(self) -> Option<Self> {
        match self {
            Self::Bool => Some(Self::Int),
            Self::Counter | Self::DefaultDict => Some(Self::Dict),
            Self::FrozenSet => Some(Self::Set),
            _ => None,
        }
    }
}
