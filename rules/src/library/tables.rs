//! Sets and dicts, and their relatives `frozenset`, `Counter` and `defaultdict`.

use super::arithmetic::on_numbers;
use super::builtin::{Builtin, function, optional, property};
use super::collections::{add, items_given};
use super::sequences::missing_key;
use crate::heap::{Handle, Heap, Value};
use crate::syntax::{BinaryOp, Type};
use crate::{Fallible, Fault};

pub(super) const BUILTINS: &[Builtin] = &[
    function("set", 0..=1, |heap, a| new_set(heap, a).map(Value::Set)).class(Type::Set).draining(),
    function("frozenset", 0..=1, |heap, a| {
        new_set(heap, a).and_then(|set| finished(heap, set, Type::FrozenSet))
    })
    .class(Type::FrozenSet)
    .draining(),
    function("set.add", 2..=2, |heap, a| heap.insert(set(a[0])?, a[1], Value::None).and(NONE)),
    function("set.clear", 1..=1, |heap, a| clear(heap, set(a[0])?)),
    function("set.copy", 1..=1, |heap, a| {
        new_set(heap, a).and_then(|set| finished(heap, set, heap.type_of(a[0])))
    }),
    function("set.discard", 2..=2, |heap, a| heap.remove(set(a[0])?, a[1]).and(NONE)),
    function("set.remove", 2..=2, |heap, a| {
        heap.remove(set(a[0])?, a[1])?.ok_or_else(|| missing_key(heap, a[1])).and(NONE)
    }),
    // The least member is what CPython mostly gives of a small set. Finding it in a large one is slow.
    function("set.pop", 1..=1, |heap, a| {
        let (set, table) = (set(a[0])?, heap.table(set(a[0])?));
        let member = if table.len() > 64 {
            table.pairs().next_back().map(|pair| pair.0)
        } else {
            heap.ascending(set)?.first().copied()
        };
        let member = member.ok_or_else(|| Fault::new("the set is empty"))?;
        heap.remove(set, member).and(Ok(member))
    }),
    // The compiler puts it in the place of `len(set(items))`.
    function("_count_distinct", 1..=1, |heap, a| match count_small_distinct(heap, a[0])? {
        Some(count) => Ok(Value::Int(count as i64)),
        None => new_set(heap, a).map(|set| Value::Int(heap.table(set).len() as i64)),
    })
    .draining(),
    function("dict", 0..=1, |heap, a| new_dict(heap, Type::Dict, Value::None, a))
        .class(Type::Dict)
        .draining(),
    function("collections.defaultdict", 0..=2, |heap, a| {
        match (optional(a, 0), heap.type_of(optional(a, 0))) {
            (factory, Type::Function | Type::None) => {
                new_dict(heap, Type::DefaultDict, factory, a.get(1..).unwrap_or_default())
            }
            (other, _) => Err(other
                .is_not("a function")
                .help("write `defaultdict(int)`, or `defaultdict(lambda: value)`")),
        }
    })
    .class(Type::DefaultDict)
    .draining(),
    property("defaultdict.default_factory", |heap, a| Ok(heap.table(dict(a[0])?).factory)),
    function("collections.Counter", 0..=1, new_counter).class(Type::Counter).draining(),
    function("dict.clear", 1..=1, |heap, a| clear(heap, dict(a[0])?)),
    function("dict.copy", 1..=1, |heap, a| {
        heap.copy_table(dict(a[0])?, heap.type_of(a[0])).map(Value::Dict)
    }),
    function("dict.get", 2..=3, |heap, a| {
        Ok(heap.lookup(dict(a[0])?, a[1])?.unwrap_or(optional(a, 2)))
    }),
    function("dict.pop", 2..=3, |heap, a| {
        heap.remove(dict(a[0])?, a[1])?.or(a.get(2).copied()).ok_or_else(|| missing_key(heap, a[1]))
    }),
    function("dict.popitem", 1..=1, |heap, a| {
        let (key, value) = heap
            .table(dict(a[0])?)
            .pairs()
            .next_back()
            .ok_or_else(|| Fault::new("the dict is empty"))?;
        heap.remove(dict(a[0])?, key)?;
        heap.new_tuple(&[key, value])
    }),
    function("dict.setdefault", 2..=3, |heap, a| match heap.lookup(dict(a[0])?, a[1])? {
        Some(value) => Ok(value),
        None => heap.insert(dict(a[0])?, a[1], optional(a, 2)).and(Ok(optional(a, 2))),
    }),
    function("dict.keys", 1..=1, |_, a| dict(a[0]).map(Value::Keys)),
    function("dict.values", 1..=1, |_, a| dict(a[0]).map(Value::Values)),
    function("dict.items", 1..=1, |_, a| dict(a[0]).map(Value::Items)),
    // For `reversed`: the keys of a dict or of its view, and `None` for a sequence.
    function("_keys_of", 1..=1, |heap, a| match a[0] {
        Value::Dict(dict) | Value::Keys(dict) | Value::Values(dict) | Value::Items(dict) => {
            heap.items(Value::Keys(dict)).and_then(|keys| heap.new_tuple(&keys))
        }
        Value::Set(_) => Err(a[0].is_not("a sequence").help("use `sorted`")),
        _ => NONE,
    }),
    // What a loop over a dict or its view gives for one key.
    function("_entry", 2..=2, |heap, a| {
        let (Value::Values(dict) | Value::Items(dict)) = a[0] else { return Ok(a[1]) };
        let value = heap.lookup(dict, a[1])?.ok_or_else(|| missing_key(heap, a[1]))?;
        if let Value::Items(_) = a[0] { heap.new_tuple(&[a[1], value]) } else { Ok(value) }
    }),
];

const NONE: Fallible<Value> = Ok(Value::None);

fn set(value: Value) -> Fallible<Handle> {
    if let Value::Set(set) = value { Ok(set) } else { Err(value.is_not("a set")) }
}

fn dict(value: Value) -> Fallible<Handle> {
    if let Value::Dict(dict) = value { Ok(dict) } else { Err(value.is_not("a dict")) }
}

fn clear(heap: &mut Heap, table: Handle) -> Fallible<Value> {
    let empty = heap.new_table(Type::Dict, Value::None)?;
    heap.replace_table(table, empty).and(NONE)
}

fn new_set(heap: &mut Heap, arguments: &[Value]) -> Fallible<Handle> {
    if let [Value::Set(set)] = *arguments {
        return heap.copy_table(set, Type::Set);
    }
    let set = heap.new_table(Type::Set, Value::None)?;
    items_given(heap, arguments)?
        .into_iter()
        .try_for_each(|item| heap.insert(set, item, Value::None))?;
    Ok(set)
}

/// A new set, frozen if `class` says so.
fn finished(heap: &mut Heap, set: Handle, class: Type) -> Fallible<Value> {
    if class == Type::FrozenSet {
        heap.freeze_table(set)?;
    }
    Ok(Value::Set(set))
}

fn new_dict(heap: &mut Heap, class: Type, factory: Value, arguments: &[Value]) -> Fallible<Value> {
    if let (Type::Dict, &[Value::Dict(source)]) = (class, arguments) {
        return heap.copy_table(source, class).map(Value::Dict);
    }
    let dict = Value::Dict(heap.new_table(class, factory)?);
    arguments.iter().try_for_each(|&source| add_pairs(heap, dict, source))?;
    Ok(dict)
}

/// `source` is a dict, or has pairs.
pub(super) fn add_pairs(heap: &mut Heap, dict: Value, source: Value) -> Fallible<()> {
    let pairs =
        heap.items(if let Value::Dict(source) = source { Value::Items(source) } else { source })?;
    pairs.into_iter().try_for_each(|pair| add(heap, dict, pair))
}

fn new_counter(heap: &mut Heap, arguments: &[Value]) -> Fallible<Value> {
    if let [] | [Value::Dict(_)] = arguments {
        return new_dict(heap, Type::Counter, Value::None, arguments);
    }
    let counter = heap.new_table(Type::Counter, Value::None)?;
    for item in heap.items(arguments[0])? {
        let count = heap.lookup(counter, item)?.and_then(Value::as_integer).unwrap_or(0);
        heap.insert(counter, item, Value::Int(count + 1))?;
    }
    Ok(Value::Dict(counter))
}

/// `+`, `-`, `|` or `&`, which keep only positive counts.
pub(super) fn combine_counters(
    heap: &mut Heap,
    op: BinaryOp,
    a: Handle,
    b: Handle,
) -> Fallible<Handle> {
    let result = heap.new_table(Type::Counter, Value::None)?;
    for key in heap.items(Value::Keys(a))?.into_iter().chain(heap.items(Value::Keys(b))?) {
        let count = |counter| match heap.lookup(counter, key)?.unwrap_or(Value::Int(0)) {
            count if count.is_number() => Ok(count),
            other => Err(other.is_not("a number")),
        };
        let (a, b) = (count(a)?, count(b)?);
        let count = match op {
            BinaryOp::Or => {
                if heap.is_less(a, b)? {
                    b
                } else {
                    a
                }
            }
            BinaryOp::And => {
                if heap.is_less(a, b)? {
                    a
                } else {
                    b
                }
            }
            _ => on_numbers(heap, op, a, b)?.expect("all numbers add and subtract"),
        };
        if heap.is_less(Value::Int(0), count)? {
            heap.insert(result, key, count)?;
        }
    }
    Ok(result)
}

/// `a op b`, of which one is a set or a view of a dict.
pub(super) fn combine_sets(heap: &mut Heap, op: BinaryOp, a: Value, b: Value) -> Fallible<Value> {
    let class = if matches!(b, Value::Set(_)) { heap.type_of(a) } else { Type::Set };
    let mut members = |value| match value {
        Value::Set(table) | Value::Keys(table) => Ok(table),
        _ => new_set(heap, &[value]),
    };
    let result = if op == BinaryOp::And {
        let both = [members(a)?, members(b)?];
        intersection(heap, both)?
    } else {
        let (other, result) = (members(b)?, new_set(heap, &[a])?);
        update_set(heap, op, result, other).map(|()| result)?
    };
    finished(heap, result, class)
}

/// Of two equal members, such as 1 and `True`, CPython keeps that of the smaller set.
fn intersection(heap: &mut Heap, [a, b]: [Handle; 2]) -> Fallible<Handle> {
    let (smaller, larger) = if heap.table(a).len() < heap.table(b).len() { (a, b) } else { (b, a) };
    let result = heap.new_table(Type::Set, Value::None)?;
    for member in heap.items(Value::Keys(smaller))? {
        if heap.lookup(larger, member)?.is_some() {
            heap.insert(result, member, Value::None)?;
        }
    }
    Ok(result)
}

/// Makes `target` the result of `target op other`.
pub(super) fn update_set(
    heap: &mut Heap,
    op: BinaryOp,
    target: Handle,
    other: Handle,
) -> Fallible<()> {
    if op == BinaryOp::And {
        return intersection(heap, [target, other])
            .and_then(|result| heap.replace_table(target, result));
    }
    // Taking a large set from a small one must not cost the large one's size.
    let is_from_target =
        op == BinaryOp::Subtract && heap.table(target).len() < heap.table(other).len();
    for member in heap.items(Value::Keys(if is_from_target { target } else { other }))? {
        let belongs = match op {
            BinaryOp::Subtract => heap.lookup(other, member)?.is_none(),
            BinaryOp::Xor => heap.lookup(target, member)?.is_none(),
            _ => true,
        };
        if belongs {
            heap.insert(target, member, Value::None)?
        } else {
            _ = heap.remove(target, member)?
        }
    }
    Ok(())
}

/// `len(set(collection))` without the set, if the items are small integers.
fn count_small_distinct(heap: &Heap, collection: Value) -> Fallible<Option<usize>> {
    const FEW: usize = 1 << 10;
    let Some(items) = heap.as_items(collection) else { return Ok(None) };
    let bound = FEW.max(16 * items.len());
    heap.meter.spend(items.len() / 2 + bound / 64)?;
    let _scratch = heap.meter.lend(bound)?;
    let mut is_seen = vec![false; bound];
    let mut count = 0;
    for item in items {
        let Value::Int(integer) = *item else { return Ok(None) };
        let Some(is_seen) = is_seen.get_mut(integer as usize) else { return Ok(None) };
        count += usize::from(!*is_seen);
        *is_seen = true;
    }
    Ok(Some(count))
}
