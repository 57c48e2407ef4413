//! The part of the library that one file needs, and the global slots.

use std::collections::HashMap;

use strum::VariantArray;

use crate::library::{Definition, MODULES, Role, definition, names};
use crate::syntax::{Binding, Type};

/// A name that follows a dot, with what it stands for on each type that has it.
#[derive(Debug)]
pub(crate) struct Member {
    pub(crate) name: Box<str>,
    pub(crate) by_type: Vec<(Type, Binding)>,
}

#[derive(Default)]
pub(super) struct Needs {
    /// The name of each global. Those of the prelude have none.
    pub(super) globals: Vec<Option<Box<str>>>,
    pub(super) members: Vec<Member>,
    /// The prelude's definitions that have a slot.
    slots: HashMap<&'static str, u32>,
    /// Those of them that are not resolved yet, each with its module and its text.
    pub(super) undefined: Vec<(&'static str, &'static str, &'static str)>,
}

/// The module of this name.
pub(super) fn module(name: &str) -> Option<&'static str> {
    // These serve only annotations.
    let name = if matches!(name, "__future__" | "collections.abc") { "typing" } else { name };
    MODULES.iter().map(|module| module.0).find(|&known| known == name)
}

/// The full name of a member of a module or a type.
pub(super) fn member_name(owner: &str, member: &str) -> Option<&'static str> {
    let found = definition(&format!("{owner}.{member}")).map(|found| found.0);
    found.or((owner == "typing").then_some("_annotation"))
}

/// The members of a module or a type.
pub(super) fn members_of(owner: &str) -> impl Iterator<Item = &'static str> + Clone {
    names().filter_map(move |name| name.strip_prefix(owner)?.strip_prefix('.'))
}

/// The names that need no import.
pub(super) fn builtins() -> impl Iterator<Item = &'static str> {
    names().filter(|name| is_builtin(name))
}

pub(super) fn is_builtin(name: &str) -> bool {
    !name.contains('.') && !name.starts_with('_') && definition(name).is_some()
}

impl Needs {
    /// What a full name of the library stands for.
    pub(super) fn binding(&mut self, name: &str) -> Binding {
        match definition(name).unwrap_or_else(|| panic!("the library lacks {name}")) {
            (_, Definition::Native(native)) => Binding::Native(native),
            (name, Definition::Prelude { module, text }) => {
                Binding::Prelude(*self.slots.entry(name).or_insert_with(|| {
                    self.undefined.push((name, module, text));
                    self.globals.push(None);
                    self.globals.len() as u32 - 1
                }))
            }
        }
    }

    /// Nothing if no type has such a member.
    pub(super) fn member(&mut self, name: &str) -> Option<Binding> {
        if let Some(known) = self.members.iter().position(|member| *member.name == *name) {
            return Some(Binding::Member(known as u16));
        }
        let found = Type::VARIANTS.iter().filter_map(|&class| {
            let inherited = || member_name(class.parent()?.name(), name);
            Some((class, self.binding(member_name(class.name(), name).or_else(inherited)?)))
        });
        let by_type = Some(Vec::from_iter(found)).filter(|found| !found.is_empty())?;
        self.members.push(Member { name: name.into(), by_type });
        Some(Binding::Member(self.members.len() as u16 - 1))
    }
}

/// The full name of what follows the type or the function with the `full` name, as in `str.lower`.
pub(super) fn class_member(full: &str, member: &str) -> Option<&'static str> {
    let class =
        full.rsplit('.').next().map(|class| if class == "frozenset" { "set" } else { class })?;
    let method = member_name(class, member).filter(|&method| !is_property(method));
    method.or_else(|| member_name(&format!("{class}_class"), member))
}

fn is_property(full: &str) -> bool {
    matches!(definition(full), Some((_, Definition::Native(native))) if native.builtin().role == Role::Property)
}
