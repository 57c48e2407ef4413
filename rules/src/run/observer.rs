//! Lets someone see the instructions that the interpreter runs.

use crate::compile::{JumpTarget, Program};
use crate::heap::{Heap, Value};

/// The index of a function, and of one of its instructions.
pub(crate) type Place = (u16, JumpTarget);

pub(crate) trait Observer {
    /// The function with this index goes on. `caller` finds the place in the rules that is waiting
    /// for it, if it is one of the prelude.
    #[inline(always)]
    fn enter(&mut self, _code: u16, _caller: impl FnOnce() -> Option<Place>) {}

    /// Its instruction `next` is about to run.
    #[inline(always)]
    fn see(&mut self, _: &Program, _next: JumpTarget, _registers: &[Value], _: &Heap) {}
}

/// Nobody.
impl Observer for () {}
