//! Finds the definitions of the library by their names.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use strum::VariantNames;

use super::builtin::{Builtin, function};
use super::{basics, format, games, lists, math, numbers, strings, tables, templates};
use crate::heap::Value;
use crate::syntax::{Native, Type};

const TABLES: [&[Builtin]; 10] = [
    basics::BUILTINS,
    format::BUILTINS,
    games::BUILTINS,
    lists::BUILTINS,
    math::BUILTINS,
    numbers::BUILTINS,
    strings::BUILTINS,
    tables::BUILTINS,
    templates::BUILTINS,
    &[function("type", 1..=1, |heap, a| {
        let class = heap.type_of(a[0]);
        match CLASSES.get(&class) {
            Some(&native) => Ok(Value::Native(native)),
            None => heap.new_record(Type::Class, &[Value::Int(class as i64)]),
        }
    })],
];

macro_rules! modules {
    ($($name:literal)*) => { [$(($name, include_str!(concat!("prelude/", $name, ".py")))),*] };
}

/// What can be imported, each with the part of it that is written in the language itself.
///
/// Two blank lines separate the definitions there. `def str__zfill` is the method `str.zfill`, and
/// `def dict_class__fromkeys` follows only the name `dict`. A parameter starts with an underscore
/// where Python takes no keyword for it. A failed `assert` shows only its message.
pub(crate) const MODULES: [(&str, &str); 13] = modules!(
    "bisect" "collections" "copy" "fractions" "functools" "heapq" "itertools" "math" "operator"
    "perfectplay" "string" "sys" "typing"
);
/// The same, for what needs no import.
const WITHOUT_IMPORT: [(&str, &str); 3] = modules!("builtins" "helpers" "methods");

#[derive(Clone, Copy)]
pub(crate) enum Definition {
    Native(Native),
    /// Only those that a file needs are compiled.
    Prelude {
        module: &'static str,
        text: &'static str,
    },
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
    #[strum(serialize = "_contains")]
    Contains,
    #[strum(serialize = "_call_drained")]
    CallDrained,
    #[strum(serialize = "_missing")]
    Missing,
    #[strum(serialize = "_lines")]
    Lines,
}

fn natives() -> impl Iterator<Item = (&'static Builtin, Native)> {
    BUILTINS.iter().enumerate().flat_map(|(table, builtins)| {
        builtins
            .iter()
            .enumerate()
            .map(move |(place, builtin)| (builtin, Native::new(table, place, builtin.class)))
    })
}

fn all_definitions() -> impl Iterator<Item = (String, Definition)> {
    let without_import = WITHOUT_IMPORT.into_iter().map(|(_, text)| ("", text));
    let written = MODULES.into_iter().chain(without_import).flat_map(|(module, file)| {
        let (_, definitions) = file.split_once("\"\"\"\n").expect("it has a docstring");
        definitions.trim_start().split("\n\n\n").map(move |text| {
            let head = text.strip_prefix("def ").unwrap_or(text);
            let name = &head[..head.find(['(', ' ']).expect("it is a `def` or an assignment")];
            let name = match name.split_once("__") {
                Some((owner, member)) => format!("{owner}.{member}"),
                None if module.is_empty() || name.starts_with('_') => name.to_owned(),
                None => format!("{module}.{name}"),
            };
            (name, Definition::Prelude { module, text })
        })
    });
    natives()
        .map(|(builtin, native)| (builtin.name.to_owned(), Definition::Native(native)))
        .chain(written)
}

static BUILTINS: [&[Builtin]; TABLES.len()] = TABLES;
static DEFINITIONS: LazyLock<BTreeMap<String, Definition>> =
    LazyLock::new(|| all_definitions().collect());
static CLASSES: LazyLock<BTreeMap<Type, Native>> = LazyLock::new(|| {
    natives().filter_map(|(builtin, native)| Some((builtin.class?, native))).collect()
});

/// What a full name, such as `math.gcd`, stands for.
pub(crate) fn definition(name: &str) -> Option<(&'static str, Definition)> {
    DEFINITIONS.get_key_value(name).map(|(name, &definition)| (name.as_str(), definition))
}

/// All full names, in order.
pub(crate) fn names() -> impl Iterator<Item = &'static str> + Clone {
    DEFINITIONS.keys().map(String::as_str)
}

/// The function with this full name, for a constant.
pub(crate) const fn native(name: &str) -> Native {
    let (mut table, mut place) = (0, 0);
    loop {
        if place == TABLES[table].len() {
            (table, place) = (table + 1, 0);
        }
        let (builtin, mut same) = (&TABLES[table][place], 0);
        let (known, wanted) = (builtin.name.as_bytes(), name.as_bytes());
        while same < known.len() && same < wanted.len() && known[same] == wanted[same] {
            same += 1;
        }
        if same == known.len() && same == wanted.len() {
            return Native::new(table, place, builtin.class);
        }
        place += 1;
    }
}

impl Native {
    #[inline]
    pub(crate) fn builtin(self) -> &'static Builtin {
        let (table, place) = self.place();
        &BUILTINS[table][place]
    }
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn every_name_is_defined_once() {
        assert_eq!(all_definitions().count(), DEFINITIONS.len());
        assert!(natives().all(|(builtin, found)| native(builtin.name) == found));
        assert!(Helper::VARIANTS.iter().all(|name| definition(name).is_some()));
    }
}
