//! The types that compiled code tells apart.

use perfectplay_native::{Tag, Word};
use strum::VariantArray;

use crate::heap::{Heap, Value};
use crate::syntax::Type;

/// What is known of a word. Those that are named as a [`Tag`] have that tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, VariantArray)]
pub(super) enum Kind {
    Int,
    Bool,
    None,
    /// A string of one character, as [`Word::of_character`] makes it.
    Char,
    Text,
    Tuple,
    FixedList,
    List,
    FrozenSet,
    FixedSet,
    Set,
    Dict,
    /// A `Sum`, a `Score` or the like, which can only be yielded.
    Move,
    /// A range inside another value. It is a foreign word, which only the translator opens.
    Range,
    /// Any word.
    Any,
    /// No word, but an address or a count of bytes.
    Raw,
}

impl Kind {
    /// Nothing for a value that compiled code cannot have.
    pub(super) fn of(heap: &Heap, value: Value) -> Option<Self> {
        Some(match value {
            Value::Int(integer) => Word::of_integer(integer).and(Some(Self::Int))?,
            Value::Bool(_) => Self::Bool,
            Value::None => Self::None,
            Value::Char(only) if only.get().is_ascii() => Self::Char,
            Value::Text(_) => Self::Text,
            Value::Tuple(_) => Self::Tuple,
            Value::List(_) if value.is_frozen() => Self::FixedList,
            Value::List(_) => Self::List,
            Value::Set(_) if heap.type_of(value) == Type::FrozenSet => Self::FrozenSet,
            Value::Set(_) if value.is_frozen() => Self::FixedSet,
            Value::Set(_) => Self::Set,
            Value::Dict(_) => Self::Dict,
            Value::Sum(_) => Self::Move,
            Value::Record(record) => tag_of_record(record.class()).and(Some(Self::Move))?,
            _ => return None,
        })
    }

    /// What two words that may be of either kind have in common.
    pub(super) fn or(self, other: Self) -> Self {
        match (self, other) {
            _ if self == other => self,
            (Self::Char, Self::Text) | (Self::Text, Self::Char) => Self::Text,
            _ => Self::Any,
        }
    }

    pub(super) fn tag(self) -> Option<Tag> {
        Some(match self {
            Self::Bool => Tag::Bool,
            Self::None => Tag::None,
            Self::Char | Self::Text => Tag::Text,
            Self::Tuple => Tag::Tuple,
            Self::FixedList => Tag::FixedList,
            Self::List => Tag::List,
            Self::FrozenSet => Tag::FrozenSet,
            Self::FixedSet => Tag::FixedSet,
            Self::Set => Tag::Set,
            Self::Dict => Tag::Dict,
            Self::Int | Self::Move | Self::Range | Self::Any | Self::Raw => return None,
        })
    }

    /// Its type in the rules, if it has just one.
    pub(super) fn class(self) -> Option<Type> {
        Some(match self {
            Self::Int => Type::Int,
            Self::Bool => Type::Bool,
            Self::None => Type::None,
            Self::Char | Self::Text => Type::Str,
            Self::Tuple => Type::Tuple,
            Self::FixedList | Self::List => Type::List,
            Self::FrozenSet => Type::FrozenSet,
            Self::FixedSet | Self::Set => Type::Set,
            Self::Dict | Self::Move | Self::Range | Self::Any | Self::Raw => return None,
        })
    }

    pub(super) fn is_number(self) -> bool {
        matches!(self, Self::Int | Self::Bool)
    }

    pub(super) fn is_text(self) -> bool {
        matches!(self, Self::Char | Self::Text)
    }

    pub(super) fn is_list(self) -> bool {
        matches!(self, Self::List | Self::FixedList)
    }

    pub(super) fn is_set(self) -> bool {
        matches!(self, Self::Set | Self::FixedSet | Self::FrozenSet)
    }

    pub(super) fn is_sequence(self) -> bool {
        self.is_text() || self.is_list() || self == Self::Tuple
    }

    pub(super) fn can_change(self) -> bool {
        matches!(self, Self::List | Self::Set)
    }
}

pub(super) fn tag_of_record(class: Type) -> Option<Tag> {
    Some(match class {
        Type::Sum => Tag::Sum,
        Type::Score => Tag::Score,
        Type::Again => Tag::Again,
        Type::Cost => Tag::Cost,
        Type::Ending => Tag::Ending,
        _ => return None,
    })
}
