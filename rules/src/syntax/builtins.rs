//! What the library offers, and under which names.

use strum::{EnumString, FromRepr, IntoStaticStr, VariantNames};

const PRELUDE: &str = include_str!("../library/prelude.py");

/// The functions that need no import.
pub(crate) const BUILTINS: [&str; 26] = [
    "abs",
    "all",
    "any",
    "bin",
    "bool",
    "chr",
    "dict",
    "divmod",
    "enumerate",
    "int",
    "len",
    "list",
    "map",
    "max",
    "min",
    "next",
    "ord",
    "pow",
    "range",
    "reversed",
    "set",
    "sorted",
    "str",
    "sum",
    "tuple",
    "zip",
];

/// What can be imported.
pub(crate) static MODULES: [BuiltInModule; 3] = [
    BuiltInModule {
        name: "perfectplay",
        members: &[
            "Score",
            "Sum",
            "at_end",
            "grundy",
            "octal",
            "read",
            "read_choice",
            "read_decimal",
            "read_graph",
            "read_grid",
            "read_list",
            "read_tree",
            "read_word",
            "readln",
            "score",
            "subtract",
            "wins",
        ],
    },
    BuiltInModule { name: "math", members: &["gcd", "isqrt", "lcm", "prod"] },
    BuiltInModule {
        name: "itertools",
        members: &["accumulate", "combinations", "permutations", "product"],
    },
];

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct BuiltInModule {
    pub(crate) name: &'static str,
    pub(crate) members: &'static [&'static str],
}

/// A function in Rust. Only the prelude can name those that start with an underscore.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
#[repr(u64)]
pub(crate) enum Native {
    Abs,
    Bin,
    Bool,
    Chr,
    Dict,
    Divmod,
    Gcd,
    Int,
    Isqrt,
    Lcm,
    Len,
    List,
    Ord,
    Pow,
    Range,
    Set,
    Str,
    Tuple,
    #[strum(serialize = "Sum")]
    NewSum,
    #[strum(serialize = "Score")]
    NewScore,
    #[strum(serialize = "_is_iterator")]
    IsIterator,
    #[strum(serialize = "_is_text")]
    IsText,
    /// Its argument, if a loop can run over that.
    #[strum(serialize = "_iterable")]
    Iterable,
    /// For `reversed`: the keys of a dict or of its view, and `None` for a sequence.
    #[strum(serialize = "_keys_of")]
    KeysOf,
    /// What a loop over a dict or its view gives for one key.
    #[strum(serialize = "_entry")]
    Entry,
    #[strum(serialize = "_reorder")]
    Reorder,
    /// The compiler puts it in the place of `len(set(items))`.
    #[strum(serialize = "_count_distinct")]
    CountDistinct,
    // The rest stop the interpreter, and whoever runs it gives the result.
    Wins,
    Grundy,
    Score,
    AtEnd,
    #[strum(serialize = "_read")]
    Read,
    #[strum(serialize = "_read_list")]
    ReadList,
    #[strum(serialize = "_read_word")]
    ReadWord,
    #[strum(serialize = "_read_choice")]
    ReadChoice,
    #[strum(serialize = "_read_decimal")]
    ReadDecimal,
    #[strum(serialize = "_read_grid")]
    ReadGrid,
    #[strum(serialize = "_read_graph")]
    ReadGraph,
    #[strum(serialize = "_read_line")]
    ReadLine,
}

impl Native {
    /// Whether it takes all the items of its argument, which may be a generator.
    pub(crate) fn takes_iterable(self) -> bool {
        matches!(self, Self::Dict | Self::List | Self::Set | Self::Tuple | Self::CountDistinct)
    }

    pub(crate) fn asks_for_value(self) -> bool {
        matches!(self, Self::Wins | Self::Grundy | Self::Score)
    }

    /// Whether the interpreter's owner gives the result.
    pub(crate) fn is_owners(self) -> bool {
        self.asks_for_value()
            || matches!(
                self,
                Self::AtEnd
                    | Self::Read
                    | Self::ReadList
                    | Self::ReadWord
                    | Self::ReadChoice
                    | Self::ReadDecimal
                    | Self::ReadGrid
                    | Self::ReadGraph
                    | Self::ReadLine
            )
    }
}

/// What may follow a dot.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString, FromRepr, IntoStaticStr, VariantNames,
)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Member {
    Add,
    Append,
    BitCount,
    BitLength,
    Copy,
    Count,
    Discard,
    Endswith,
    Extend,
    Find,
    Get,
    Index,
    Insert,
    Items,
    Join,
    Keys,
    Lower,
    Parts,
    Points,
    Pop,
    Remove,
    Replace,
    Reverse,
    Setdefault,
    Sort,
    Split,
    Startswith,
    State,
    Strip,
    Upper,
    Values,
}

impl Member {
    /// As [`Native::takes_iterable`].
    pub(crate) fn takes_iterable(self) -> bool {
        matches!(self, Self::Extend | Self::Join)
    }

    pub(crate) fn is_method(self) -> bool {
        !matches!(self, Self::Parts | Self::Points | Self::State)
    }
}

/// The functions of the prelude that the interpreter calls. Each is the global of its number.
#[derive(Clone, Copy, Debug, VariantNames)]
pub(crate) enum Helper {
    #[strum(serialize = "_iterate")]
    Iterate,
    #[strum(serialize = "_drained")]
    Drained,
    #[strum(serialize = "_extended")]
    Extended,
    #[strum(serialize = "_extend")]
    Extend,
    #[strum(serialize = "_contains")]
    Contains,
    #[strum(serialize = "_call_with_list")]
    CallWithList,
    #[strum(serialize = "_lines")]
    Lines,
}

/// The definition of one function of the prelude. Only those that a file needs are compiled.
pub(crate) fn prelude_definition(name: &str) -> Option<&'static str> {
    let defines = |text: &&str| {
        let head = text.strip_prefix("def ").and_then(|head| head.strip_prefix(name));
        head.is_some_and(|head| head.starts_with('('))
    };
    PRELUDE.split("\n\n\n").find(defines)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_is_defined_exactly_once() {
        let members = MODULES.iter().flat_map(|module| module.members);
        for name in BUILTINS.iter().chain(members).chain(Helper::VARIANTS) {
            assert_ne!(
                name.parse::<Native>().is_ok(),
                prelude_definition(name).is_some(),
                "{name}"
            );
        }
    }
}
