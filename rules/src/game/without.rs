//! The integers that a read must not give.
//!
//! They stay in the heap. `cases` may pass one large set to each of many reads, and a copy for each
//! would take quadratic time.

use super::Machine;
use crate::Fallible;
use crate::heap::{Handle, Heap, Value};
use crate::syntax::Type;

/// The argument `without` of a read. The default excludes nothing.
#[derive(Clone, Copy, Default)]
pub struct Without<'a>(Option<(&'a Heap, Handle)>);

impl Without<'_> {
    /// Whether `value` is excluded. It fails only if the allowance stops the work.
    #[inline]
    pub fn contains(self, value: i64) -> Fallible<bool> {
        let Some((heap, set)) = self.0 else { return Ok(false) };
        Ok(heap.lookup(set, Value::Int(value))?.is_some())
    }

    /// The excluded integers, in no order.
    pub fn values(self) -> Vec<i64> {
        let Some((heap, set)) = self.0 else { return Vec::new() };
        heap.table(set).pairs().filter_map(|(key, _)| key.as_integer()).collect()
    }
}

impl Machine {
    /// What the integer or the list that `cases` now wants must avoid.
    #[inline]
    pub fn without(&self) -> Without<'_> {
        match self.interpreter.arguments.last() {
            Some(&Value::Set(set)) => Without(Some((&self.interpreter.heap, set))),
            _ => Without(None),
        }
    }

    /// Leaves a set as the last argument, which is where [`Self::without`] looks.
    pub(super) fn prepare_without(&mut self, without: Value) -> Fallible<()> {
        let heap = &mut self.interpreter.heap;
        if matches!(without, Value::Set(_)) || heap.collection_len(without)? == 0 {
            return Ok(());
        }
        let set = heap.new_table(Type::Set, Value::None)?;
        for item in heap.items(without)? {
            heap.insert(set, Value::Int(item.integer()?), Value::None)?;
        }
        self.interpreter.arguments.push(Value::Set(set));
        Ok(())
    }
}
