//! The functions and methods that rules can call.
//!
//! Each is defined in one place: a line of a table of [`Builtin`]s, or a `def` in `prelude/`. Those
//! that call back into the rules must be in the prelude, so that the interpreter never recurses and
//! can pause anywhere.

mod arithmetic;
mod basics;
mod builtin;
mod collections;
mod format;
mod games;
mod lists;
mod math;
mod numbers;
mod operators;
mod registry;
mod sequences;
mod strings;
mod tables;
mod templates;

pub(crate) use self::arithmetic::{gcd, on_integers};
pub(crate) use self::basics::is_instance;
pub(crate) use self::builtin::{Role, wrong_count};
pub(crate) use self::collections::{add, build};
pub(crate) use self::format::fixed_point;
pub(crate) use self::operators::{binary, contains, holds, unary, update};
pub(crate) use self::registry::{Definition, Helper, MODULES, definition, names, native};
pub(crate) use self::sequences::{
    index, map_integers, set_index, set_slice, slice, unpack, unstepped_slice,
};
