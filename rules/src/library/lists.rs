//! Lists, tuples and deques.

use super::builtin::{Builtin, function, optional, property};
use super::collections::items_given;
use super::sequences::{missing_key, part, place, position};
use crate::heap::{Handle, Heap, Value, sort_by};
use crate::syntax::Type;
use crate::{Fallible, Fault};

pub(super) const BUILTINS: &[Builtin] = &[
    function("tuple", 0..=1, |heap, a| {
        if let [tuple @ Value::Tuple(_)] = a {
            Ok(*tuple)
        } else {
            items_given(heap, a).and_then(|items| heap.new_tuple(&items))
        }
    })
    .class(Type::Tuple)
    .draining(),
    function("tuple.count", 2..=2, count),
    function("tuple.index", 2..=4, index),
    function("list", 0..=1, new_list).class(Type::List).draining(),
    function("list.append", 2..=2, |heap, a| {
        heap.list_mut(list(a[0])?, 1).map(|items| items.push(a[1])).and(NONE)
    }),
    function("list.clear", 1..=1, |heap, a| {
        heap.list_mut(list(a[0])?, 0).map(Vec::clear).and(NONE)
    }),
    function("list.copy", 1..=1, new_list),
    function("list.count", 2..=2, count),
    function("list.index", 2..=4, index),
    function("list.insert", 3..=3, |heap, a| {
        let (list, len) = (list(a[0])?, heap.collection_len(a[0])?);
        let place = part(len, &[Value::Int(a[1].integer()?)])?.start;
        heap.meter.spend((len - place) / 4)?;
        heap.list_mut(list, 1).map(|items| items.insert(place, a[2])).and(NONE)
    }),
    function("list.pop", 1..=2, |heap, a| match (list(a[0])?, heap.collection_len(a[0])?) {
        (_, 0) if a.len() == 1 => Err(Fault::new("the list is empty")),
        (list, len) => {
            take_out(heap, list, place(a.get(1).copied().unwrap_or(Value::Int(-1)), len)?)
        }
    }),
    function("list.remove", 2..=2, |heap, a| {
        index(heap, a)
            .and_then(|place| take_out(heap, list(a[0])?, place.integer()? as usize))
            .and(NONE)
    }),
    function("list.reverse", 1..=1, |heap, a| {
        heap.meter.spend(heap.collection_len(a[0])?)?;
        heap.list_mut(list(a[0])?, 0).map(|items| items.reverse()).and(NONE)
    }),
    function("_reorder", 3..=3, |heap, a| {
        reorder(heap, list(a[0])?, a[1], a[2].integer()? != 0).and(NONE)
    }),
    function("collections.deque", 0..=2, |heap, a| {
        let most = optional(a, 1).optional_integer()?.map(usize::try_from).transpose();
        let items = if optional(a, 0) == Value::None { Vec::new() } else { heap.items(a[0])? };
        heap.new_deque(items, most.map_err(|_| Fault::new("`maxlen` cannot be negative"))?)
    })
    .class(Type::Deque)
    .keywords(&["iterable", "maxlen"])
    .draining(),
    function("deque.append", 2..=2, |heap, a| push(heap, a, false)),
    function("deque.appendleft", 2..=2, |heap, a| push(heap, a, true)),
    function("deque.pop", 1..=1, |heap, a| {
        heap.deque_mut(deque(a[0])?, Some(0))?.items.pop_back().ok_or_else(empty_deque)
    }),
    function("deque.popleft", 1..=1, |heap, a| {
        heap.deque_mut(deque(a[0])?, Some(0))?.items.pop_front().ok_or_else(empty_deque)
    }),
    property("deque.maxlen", |heap, a| {
        Ok(heap.deque(deque(a[0])?).most.map_or(Value::None, |most| Value::Int(most as i64)))
    }),
];

const NONE: Fallible<Value> = Ok(Value::None);

#[inline]
fn list(value: Value) -> Fallible<Handle> {
    if let Value::List(list) = value { Ok(list) } else { Err(value.is_not("a list")) }
}

fn deque(value: Value) -> Fallible<Handle> {
    if let Value::Deque(deque) = value { Ok(deque) } else { Err(value.is_not("a deque")) }
}

fn new_list(heap: &mut Heap, arguments: &[Value]) -> Fallible<Value> {
    items_given(heap, arguments).and_then(|items| heap.new_list(items))
}

fn items(heap: &Heap, value: Value) -> Fallible<&[Value]> {
    heap.as_items(value).ok_or_else(|| value.is_not("a list or a tuple"))
}

fn count(heap: &mut Heap, arguments: &[Value]) -> Fallible<Value> {
    let items = items(heap, arguments[0])?;
    heap.meter.spend(items.len())?;
    items
        .iter()
        .map(|&item| heap.equal(item, arguments[1]).map(i64::from))
        .sum::<Fallible<_>>()
        .map(Value::Int)
}

fn index(heap: &mut Heap, arguments: &[Value]) -> Fallible<Value> {
    let (items, wanted, bounds) = (items(heap, arguments[0])?, arguments[1], &arguments[2..]);
    bounds.iter().try_for_each(|bound| bound.integer().map(drop))?;
    let part = part(items.len(), bounds)?;
    let offset =
        position(heap, &items[part.clone()], wanted)?.ok_or_else(|| missing_key(heap, wanted))?;
    Ok(Value::Int((part.start + offset) as i64))
}

fn take_out(heap: &mut Heap, list: Handle, place: usize) -> Fallible<Value> {
    heap.meter.spend((heap.list(list).len() - place) / 4)?;
    Ok(heap.list_mut(list, 0)?.remove(place))
}

fn empty_deque() -> Fault {
    Fault::new("the deque is empty")
}

/// A full deque drops an item at its other end.
fn push(heap: &mut Heap, arguments: &[Value], is_front: bool) -> Fallible<Value> {
    let deque = heap.deque_mut(deque(arguments[0])?, Some(1))?;
    deque.items.insert(if is_front { 0 } else { deque.items.len() }, arguments[1]);
    if deque.most.is_some_and(|most| deque.items.len() > most) {
        deque.items.remove(if is_front { deque.items.len() - 1 } else { 0 });
    }
    NONE
}

/// Sorts a list by `keys`, which has a key for each item.
fn reorder(heap: &mut Heap, list: Handle, keys: Value, reverse: bool) -> Fallible<()> {
    let keys = heap.items(keys)?;
    let mut pairs: Vec<(Value, Value)> = heap.buffer(keys.len())?;
    pairs.extend(keys.into_iter().zip(heap.list(list).iter().copied()));
    // Turning them round twice keeps equal items in their order.
    if reverse {
        pairs.reverse();
    }
    sort_by(&heap.meter, &mut pairs, |pair| pair.0, |a, b| heap.order(a, b))?;
    if reverse {
        pairs.reverse();
    }
    for (place, (_, item)) in heap.list_mut(list, 0)?.iter_mut().zip(pairs) {
        *place = item;
    }
    Ok(())
}
