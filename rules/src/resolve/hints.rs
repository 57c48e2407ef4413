//! The errors for names that stand for nothing, with the likeliest remedy.

use strum::VariantArray;

use super::library::{builtins, members_of};
use crate::Fault;
use crate::fault::nearest;
use crate::library::MODULES;
use crate::syntax::{Name, Type};

/// What to write in place of a function or a method of Python that the language lacks.
fn replacement(name: &str) -> Option<&'static str> {
    Some(match name {
        "print" => {
            "return the output from `answer`, or in an interactor use `say`; to debug, run `python3 -m perfectplay FILE.py`"
        }
        "input" | "open" => "read with `read` and `readln`, inside `cases`",
        "stdin" | "stdout" => {
            "read with `read` and `readln` inside `cases`, and return the output from `answer`"
        }
        "true" | "false" | "none" | "null" => "write `True`, `False` and `None`",
        "__name__" => "remove this block: perfectplay calls `cases` and `answer` itself",
        "length" | "size" => "write `len(items)`",
        "push" | "push_back" => "write `append`",
        "namedtuple" | "dataclasses" | "enum" => "use plain tuples, and unpack them",
        "OrderedDict" => "use a dict, which keeps its order too",
        "bytearray" | "array" => "use a list",
        "cmp_to_key" => "sort by a key, such as a tuple or a `Fraction`",
        "decimal" => "use `Fraction` of `fractions`",
        "hash" | "id" => "use the value itself as a key",
        "random" | "time" => {
            "rules must give the same result each time; for dice, yield a `Chance`"
        }
        _ => return None,
    })
}

fn with_remedy<'a>(
    fault: Fault,
    name: &Name,
    known: impl Iterator<Item = &'a str>,
) -> Option<Fault> {
    let fault = fault.at(name.span);
    match (replacement(&name.text), nearest(&name.text, known)) {
        (Some(help), _) => Some(fault.help(help)),
        (None, Some(other)) => Some(fault.help(format!("did you mean `{other}`?"))),
        (None, None) => None,
    }
}

fn import_line(name: &str) -> Option<String> {
    if MODULES.iter().any(|module| module.0 == name) {
        return Some(format!("import {name}"));
    }
    let module = MODULES.iter().find(|module| members_of(module.0).any(|member| member == name))?;
    Some(format!("from {} import {name}", module.0))
}

pub(super) fn unknown_name<'a>(name: &Name, visible: impl Iterator<Item = &'a str>) -> Fault {
    let fault = Fault::new(format!("`{}` is not defined", name.text)).at(name.span);
    let visible = visible.chain(builtins().map(|known| -> &str { known }));
    if let Some(line) = import_line(&name.text) {
        return fault.help(format!("add `{line}` at the top"));
    }
    with_remedy(fault.clone(), name, visible).unwrap_or_else(|| {
        let importable = MODULES.iter().flat_map(|module| members_of(module.0));
        match nearest(&name.text, importable).and_then(|other| Some((other, import_line(other)?))) {
            Some((other, line)) => fault.help(format!("did you mean `{other}`? It needs `{line}`")),
            None => fault,
        }
    })
}

/// The error for a name that is not one of `known`, which it lists if it has no better remedy.
fn not_one_of(message: String, name: &Name, known: &[&str]) -> Fault {
    let fault = Fault::new(message).at(name.span);
    with_remedy(fault.clone(), name, known.iter().copied())
        .unwrap_or_else(|| fault.help(format!("there are only {}", known.join(", "))))
}

pub(super) fn unknown_module(name: &Name) -> Fault {
    let known = MODULES.each_ref().map(|module| module.0);
    not_one_of(format!("rules cannot import `{}`", name.text), name, &known)
}

pub(super) fn unknown_import(module: &str, name: &Name) -> Fault {
    not_one_of(
        format!("`{module}` offers no `{}` to rules", name.text),
        name,
        &Vec::from_iter(members_of(module)),
    )
}

pub(super) fn unknown_member(name: &Name) -> Fault {
    let fault = Fault::new(format!("rules have no method `{}`", name.text)).at(name.span);
    let known = Type::VARIANTS.iter().flat_map(|class| members_of(class.name()));
    with_remedy(fault.clone(), name, known).unwrap_or(fault)
}
