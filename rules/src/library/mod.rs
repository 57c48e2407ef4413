//! The functions and methods that rules can call.
//!
//! Those that never call back into the rules are written in Rust. The rest are written in the
//! language itself, in `prelude.py`, so the interpreter never recurses and can pause anywhere.

mod arithmetic;
mod collections;
mod functions;
mod operators;
mod sequences;

mod strings;

pub(crate) use self::arithmetic::{gcd, on_integers, unary};
pub(crate) use self::collections::{add, build};
pub(crate) use self::functions::{attribute, call_method, call_native, wrong_count};
pub(crate) use self::operators::{binary, contains, holds, update};
pub(crate) use self::sequences::{
    index, map_integers, set_index, set_slice, slice, unpack, unstepped_slice,
};

pub(crate) use crate::syntax::{Helper, Member, Native};
