//! How a function that is written in Rust is declared.

use std::ops::RangeInclusive;

use crate::fault::counted;
use crate::heap::{Heap, Value};
use crate::syntax::Type;
use crate::{Fallible, Fault};

/// No bound on the number of arguments.
pub(super) const ANY: usize = usize::MAX;

type Body = fn(&mut Heap, &[Value]) -> Fallible<Value>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Function,
    /// It follows a dot, and is not called.
    Property,
    /// It stops the interpreter, whose owner gives the value of a position.
    Asks,
    /// Likewise for a piece of the input.
    Reads,
    /// Likewise for what an interactor sends or picks.
    Talks,
    /// Likewise for a decorator that gives a function its job.
    Marks,
}

#[derive(Clone, Copy)]
pub(crate) struct Builtin {
    /// As in `len`, `math.gcd` or `str.find`. Only the prelude sees one that starts with `_`.
    pub(crate) name: &'static str,
    pub(crate) role: Role,
    /// The least and the most arguments, with the receiver of a method.
    arity: (usize, usize),
    /// The names of its parameters in order, if they may be passed by keyword. A gap becomes `None`.
    pub(crate) keywords: &'static [&'static str],
    /// Whether it takes all the items of its arguments. Generators then reach it as lists.
    pub(crate) drains: bool,
    pub(super) class: Option<Type>,
    body: Body,
}

pub(super) const fn function(
    name: &'static str,
    arity: RangeInclusive<usize>,
    body: Body,
) -> Builtin {
    let arity = (*arity.start(), *arity.end());
    Builtin { name, role: Role::Function, arity, keywords: &[], drains: false, class: None, body }
}

pub(super) const fn property(name: &'static str, body: Body) -> Builtin {
    Builtin { role: Role::Property, ..function(name, 1..=1, body) }
}

pub(super) const fn owners(name: &'static str, role: Role) -> Builtin {
    Builtin { role, ..function(name, 0..=ANY, |_, _| unreachable!("the owner answers it")) }
}

impl Builtin {
    pub(super) const fn keywords(self, keywords: &'static [&'static str]) -> Self {
        Self { keywords, ..self }
    }

    pub(super) const fn draining(self) -> Self {
        Self { drains: true, ..self }
    }

    /// It makes values of this type, and stands for the type.
    pub(super) const fn class(self, class: Type) -> Self {
        Self { class: Some(class), ..self }
    }

    #[inline]
    pub(crate) fn is_owners(&self) -> bool {
        !matches!(self.role, Role::Function | Role::Property)
    }

    /// What rules call it, without its module or type.
    pub(crate) fn short_name(&self) -> &'static str {
        self.name.rsplit('.').next().unwrap_or(self.name)
    }

    #[inline]
    pub(crate) fn call(&self, heap: &mut Heap, arguments: &[Value]) -> Fallible<Value> {
        if (self.arity.0..=self.arity.1).contains(&arguments.len()) {
            (self.body)(heap, arguments)
        } else {
            Err(self.refuse(heap, arguments))
        }
    }

    #[cold]
    fn refuse(&self, heap: &Heap, arguments: &[Value]) -> Fault {
        let is_receiver = |&first: &Value| {
            let class = heap.type_of(first);
            self.name
                .split_once('.')
                .is_some_and(|(owner, _)| owner == class.parent().unwrap_or(class).name())
        };
        wrong_count(
            self.short_name(),
            arguments.len() - usize::from(arguments.first().is_some_and(is_receiver)),
        )
    }
}

pub(crate) fn wrong_count(function: &str, count: usize) -> Fault {
    Fault::new(format!("`{function}` cannot take {}", counted(count, "argument")))
}

/// The argument with this index, or `None` if it is left out.
pub(super) fn optional(arguments: &[Value], index: usize) -> Value {
    arguments.get(index).copied().unwrap_or(Value::None)
}
