//! The `deque` of `collections`.

use std::collections::VecDeque;

use super::meter::growth;
use super::{Handle, Heap, Object, Value, own_object};
use crate::Fallible;

#[derive(Clone, Debug)]
pub(crate) struct Deque {
    pub(crate) items: VecDeque<Value>,
    pub(crate) most: Option<usize>,
    /// How often it has changed, so that a loop notices.
    pub(super) changes: i64,
}

impl Heap {
    /// `items` must be paid for.
    pub(crate) fn new_deque(&mut self, items: Vec<Value>, most: Option<usize>) -> Fallible<Value> {
        self.meter.pay(size_of::<Deque>())?;
        let mut items = VecDeque::from(items);
        items.drain(..items.len().saturating_sub(most.unwrap_or(usize::MAX)));
        self.new_object(Object::Deque(Box::new(Deque { items, most, changes: 0 })))
            .map(Value::Deque)
    }

    pub(crate) fn deque(&self, handle: Handle) -> &Deque {
        match self.object(handle) {
            Object::Deque(deque) => deque,
            _ => unreachable!("the handle is a deque's"),
        }
    }

    /// A deque that is about to change, with room for `more` items. With `None`, only an item does.
    pub(crate) fn deque_mut(
        &mut self,
        handle: Handle,
        more: Option<usize>,
    ) -> Fallible<&mut Deque> {
        let Object::Deque(deque) = own_object(&mut self.own, handle)? else {
            unreachable!("the handle is a deque's")
        };
        let len = deque.items.len();
        if let Some(more) = more.filter(|&more| more > deque.items.capacity() - len) {
            self.meter.pay(growth(len, more) * size_of::<Value>())?;
            let _old = self.meter.lend(len * size_of::<Value>())?;
            deque.items.reserve_exact(growth(len, more));
        }
        deque.changes += i64::from(more.is_some());
        Ok(deque)
    }
}
