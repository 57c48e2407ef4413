//! Finds what follows a dot, by the type of the value before it.

use crate::heap::{Heap, Value};
use crate::library::Role;
use crate::resolve::Member;
use crate::syntax::{Binding, Type};
use crate::{Fallible, Fault};

/// The function that takes `owner` as its first argument.
#[inline]
pub(super) fn function_of(
    heap: &Heap,
    globals: &[Value],
    member: &Member,
    owner: Value,
) -> Fallible<Value> {
    let class = heap.type_of(owner);
    match member.by_type.iter().find(|known| known.0 == class) {
        Some(&(_, Binding::Native(native))) => Ok(Value::Native(native)),
        Some(&(_, Binding::Prelude(slot))) => Ok(globals[slot as usize]),
        _ => Err(no_member(member, owner, class)),
    }
}

#[cold]
fn no_member(member: &Member, owner: Value, class: Type) -> Fault {
    let fault = Fault::new(format!("{} has no `{}`", owner.kind(), member.name));
    match class {
        Type::Tuple if &*member.name == "sort" => fault.help("use `sorted`"),
        Type::Tuple => fault.help("lists in states and cases become tuples; use `list(...)`"),
        Type::Dict if member.by_type.iter().any(|known| known.0 == Type::Counter) => {
            fault.help("a `Counter` in a state or a case becomes a dict; use `Counter(...)`")
        }
        _ => fault,
    }
}

pub(super) fn attribute(
    heap: &mut Heap,
    globals: &[Value],
    member: &Member,
    owner: Value,
) -> Fallible<Value> {
    match function_of(heap, globals, member, owner)? {
        Value::Native(native) if native.builtin().role == Role::Property => {
            native.builtin().call(heap, &[owner])
        }
        function => heap.new_run(&[function, owner]).map(Value::Method),
    }
}
