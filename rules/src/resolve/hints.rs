//! The errors for names that stand for nothing, with the likeliest remedy.

use strum::VariantNames;

use crate::Fault;
use crate::fault::nearest;
use crate::syntax::{BUILTINS, BuiltInModule, MODULES, Member, Name};

/// What to write in place of a function or a method of Python that the language lacks.
fn replacement(name: &str) -> Option<&'static str> {
    Some(match name {
        "print" => {
            "return the output from `answer`; to debug, run `python3 -m perfectplay FILE.py`"
        }
        "input" | "open" => "read with `read` and `readln`, inside `cases`",
        "float" => "rules have only integers; for infinity, use one such as `10**18`",
        "round" | "floor" | "ceil" => "`a // b` rounds down, and `-(-a // b)` rounds up",
        "sqrt" => "rules have only integers; use `isqrt` of `math`",
        "log" | "log2" => "rules have only integers; use `n.bit_length()`",
        "inf" => "use a large integer, such as `10**18`",
        "filter" => "write `(x for x in items if ...)`",
        "frozenset" => "write `tuple(sorted(items))`",
        "isinstance" | "type" => "give every state the same form",
        "iter" => "write `(x for x in items)`",
        "repr" | "format" => "use `str`, or an f-string",
        "true" | "false" | "none" | "null" => "write `True`, `False` and `None`",
        "__name__" => "remove this block: perfectplay calls `cases` and `answer` itself",
        "union" | "update" => "for sets, use `|` and `|=`",
        "intersection" | "difference" | "issubset" => "use `&`, `-` and `<=`",
        "isdigit" => "write `c in \"0123456789\"`",
        "length" | "size" => "write `len(items)`",
        "push" | "push_back" => "write `append`",
        "lstrip" | "rstrip" | "rfind" | "rindex" | "zfill" => "use slices, such as `text[::-1]`",
        "fromkeys" => "write `{key: None for key in keys}`",
        "heapq" | "bisect" => "use `min`, `sorted` or a loop",
        "clear" => "assign a new, empty one",
        "functools" => "write a loop for `reduce`; the values of positions need no cache",
        "sys" => "read with `read` and `readln`; the depth of play has no limit to raise",
        "typing" | "__future__" => "remove it, and annotate with `list` and `tuple`, or not at all",
        "collections" => "use lists and dicts",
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
    if MODULES.iter().any(|module| module.name == name) {
        return Some(format!("import {name}"));
    }
    let module = MODULES.iter().find(|module| module.members.contains(&name))?;
    Some(format!("from {} import {name}", module.name))
}

pub(super) fn unknown_name<'a>(name: &Name, visible: impl Iterator<Item = &'a str>) -> Fault {
    let fault = Fault::new(format!("`{}` is not defined", name.text)).at(name.span);
    if let Some(line) = import_line(&name.text) {
        return fault.help(format!("add `{line}` at the top"));
    }
    with_remedy(fault.clone(), name, visible.chain(BUILTINS)).unwrap_or_else(|| {
        let importable = MODULES.iter().flat_map(|module| module.members).copied();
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
    let known = MODULES.each_ref().map(|module| module.name);
    not_one_of(format!("rules cannot import `{}`", name.text), name, &known)
}

pub(super) fn unknown_import(module: &BuiltInModule, name: &Name) -> Fault {
    not_one_of(
        format!("`{}` offers no `{}` to rules", module.name, name.text),
        name,
        module.members,
    )
}

pub(super) fn unknown_member(name: &Name) -> Fault {
    not_one_of(format!("rules have no method `{}`", name.text), name, Member::VARIANTS)
}
