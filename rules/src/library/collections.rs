//! The making and the methods of lists, tuples, sets and dicts.

use super::Member;
use super::sequences::{missing_key, part, place, position, unpack};
use crate::heap::sort_by;
use crate::heap::{Handle, Heap, Value};
use crate::syntax::{BinaryOp, Collection};
use crate::{Fallible, Fault};

/// The items of a dict are pairs.
#[inline]
pub(crate) fn build(heap: &mut Heap, collection: Collection, items: &[Value]) -> Fallible<Value> {
    let table = match collection {
        Collection::Tuple => return heap.new_tuple(items),
        Collection::List => {
            let mut copy = heap.buffer(items.len())?;
            copy.extend_from_slice(items);
            return heap.new_list(copy);
        }
        Collection::Set => Value::Set(heap.new_table()?),
        Collection::Dict => Value::Dict(heap.new_table()?),
    };
    items.iter().try_for_each(|&item| add(heap, table, item))?;
    Ok(table)
}

#[inline(always)]
pub(crate) fn add(heap: &mut Heap, collection: Value, item: Value) -> Fallible<()> {
    match collection {
        Value::List(list) => heap.list_mut(list, 1).map(|items| items.push(item)),
        Value::Set(set) => heap.insert(set, item, Value::None),
        Value::Dict(dict) => add_pair(heap, dict, item),
        _ => unreachable!("nothing else is collected into"),
    }
}

fn add_pair(heap: &mut Heap, dict: Handle, item: Value) -> Fallible<()> {
    let mut pair = [Value::None; 2];
    unpack(heap, item, &mut pair, None)?;
    heap.insert(dict, pair[0], pair[1])
}

/// `len(set(collection))` without the set, if the items are small integers.
pub(super) fn count_small_distinct(heap: &Heap, collection: Value) -> Fallible<Option<usize>> {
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

pub(super) fn extend(heap: &mut Heap, list: Handle, more: Value) -> Fallible<()> {
    let more = heap.items(more)?;
    heap.list_mut(list, more.len())?.extend(more);
    Ok(())
}

/// What a loop over `view`, which may be a dict itself, gives for `key`.
pub(super) fn entry(heap: &mut Heap, view: Value, key: Value) -> Fallible<Value> {
    let (Value::Values(dict) | Value::Items(dict)) = view else { return Ok(key) };
    let value = heap.lookup(dict, key)?.ok_or_else(|| missing_key(heap, key))?;
    if let Value::Items(_) = view { heap.new_tuple(&[key, value]) } else { Ok(value) }
}

/// Makes `target` the result of `target op other`.
pub(super) fn combine_sets(
    heap: &mut Heap,
    op: BinaryOp,
    target: Handle,
    other: Handle,
) -> Fallible<()> {
    let visited = if op == BinaryOp::And { target } else { other };
    for member in heap.items(Value::Keys(visited))? {
        let belongs = match op {
            BinaryOp::And => heap.lookup(other, member)?.is_some(),
            BinaryOp::Xor => heap.lookup(target, member)?.is_none(),
            _ => op == BinaryOp::Or,
        };
        if belongs {
            heap.insert(target, member, Value::None)?;
        } else {
            heap.remove(target, member)?;
        }
    }
    Ok(())
}

/// Sorts a list by `keys`, which has a key for each item.
pub(super) fn reorder(heap: &mut Heap, list: Value, keys: Value, reverse: bool) -> Fallible<()> {
    let Value::List(list) = list else {
        return Err(
            Fault::new(format!("{} has no method `sort`", list.kind())).help("use `sorted`")
        );
    };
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

/// Nothing if the receiver has no such method, or none that takes so many arguments.
pub(super) fn call_method(
    heap: &mut Heap,
    member: Member,
    receiver: Value,
    arguments: &[Value],
) -> Fallible<Option<Value>> {
    match receiver {
        Value::Tuple(_) | Value::List(_) if matches!(member, Member::Count | Member::Index) => {
            search(heap, member, heap.as_items(receiver).unwrap_or_default(), arguments)
        }
        Value::List(list) => list_method(heap, member, list, arguments),
        Value::Set(set) => set_method(heap, member, set, arguments),
        Value::Dict(dict) => dict_method(heap, member, dict, arguments),
        _ => Ok(None),
    }
}

fn search(
    heap: &Heap,
    member: Member,
    items: &[Value],
    arguments: &[Value],
) -> Fallible<Option<Value>> {
    let found = match (member, arguments) {
        (Member::Count, &[wanted]) => {
            heap.meter.spend(items.len())?;
            items
                .iter()
                .map(|&item| heap.equal(item, wanted).map(usize::from))
                .sum::<Fallible<_>>()?
        }
        (Member::Index, &[wanted, ref bounds @ ..]) if bounds.len() <= 2 => {
            bounds.iter().try_for_each(|bound| bound.integer().map(drop))?;
            let part = part(items.len(), bounds)?;
            part.start
                + position(heap, &items[part], wanted)?.ok_or_else(|| missing_key(heap, wanted))?
        }
        _ => return Ok(None),
    };
    Ok(Some(Value::Int(found as i64)))
}

fn list_method(
    heap: &mut Heap,
    member: Member,
    list: Handle,
    arguments: &[Value],
) -> Fallible<Option<Value>> {
    let len = heap.list(list).len();
    let take_out = |heap: &mut Heap, place: usize| {
        heap.meter.spend((len - place) / 4)?;
        Ok::<_, Fault>(heap.list_mut(list, 0)?.remove(place))
    };
    match (member, arguments) {
        (Member::Append, &[item]) => heap.list_mut(list, 1)?.push(item),
        (Member::Extend, &[more]) => extend(heap, list, more)?,
        (Member::Copy, []) => {
            let items = heap.items(Value::List(list))?;
            return heap.new_list(items).map(Some);
        }
        (Member::Insert, &[index, item]) => {
            let place = part(len, &[Value::Int(index.integer()?)])?.start;
            heap.meter.spend((len - place) / 4)?;
            heap.list_mut(list, 1)?.insert(place, item);
        }
        (Member::Pop, []) if len == 0 => return Err(Fault::new("the list is empty")),
        (Member::Pop, []) => return take_out(heap, len - 1).map(Some),
        (Member::Pop, &[index]) => return take_out(heap, place(index, len)?).map(Some),
        (Member::Remove, &[item]) => {
            let place =
                position(heap, heap.list(list), item)?.ok_or_else(|| missing_key(heap, item))?;
            take_out(heap, place)?;
        }
        (Member::Reverse, []) => {
            heap.meter.spend(len)?;
            heap.list_mut(list, 0)?.reverse();
        }
        _ => return Ok(None),
    }
    Ok(Some(Value::None))
}

fn set_method(
    heap: &mut Heap,
    member: Member,
    set: Handle,
    arguments: &[Value],
) -> Fallible<Option<Value>> {
    match (member, arguments) {
        (Member::Add, &[item]) => heap.insert(set, item, Value::None)?,
        (Member::Discard, &[item]) => _ = heap.remove(set, item)?,
        (Member::Remove, &[item]) => {
            _ = heap.remove(set, item)?.ok_or_else(|| missing_key(heap, item))?
        }
        (Member::Copy, []) => return Ok(Some(Value::Set(heap.copy_table(set)?))),
        _ => return Ok(None),
    }
    Ok(Some(Value::None))
}

fn dict_method(
    heap: &mut Heap,
    member: Member,
    dict: Handle,
    arguments: &[Value],
) -> Fallible<Option<Value>> {
    let default = arguments.get(1).copied();
    Ok(Some(match (member, arguments) {
        (Member::Get, &[key] | &[key, _]) => {
            heap.lookup(dict, key)?.or(default).unwrap_or(Value::None)
        }
        (Member::Pop, &[key] | &[key, _]) => {
            heap.remove(dict, key)?.or(default).ok_or_else(|| missing_key(heap, key))?
        }
        (Member::Setdefault, &[key] | &[key, _]) => match heap.lookup(dict, key)? {
            Some(value) => value,
            None => {
                let value = default.unwrap_or(Value::None);
                heap.insert(dict, key, value)?;
                value
            }
        },
        (Member::Keys, []) => Value::Keys(dict),
        (Member::Values, []) => Value::Values(dict),
        (Member::Items, []) => Value::Items(dict),
        (Member::Copy, []) => Value::Dict(heap.copy_table(dict)?),
        _ => return Ok(None),
    }))
}
