//! Makes lists, tuples, sets and dicts.

use super::sequences::unpack;
use crate::Fallible;
use crate::heap::{Handle, Heap, Value};
use crate::syntax::{Collection, Type};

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
        Collection::Set => Value::Set(heap.new_table(Type::Set, Value::None)?),
        Collection::Dict => Value::Dict(heap.new_table(Type::Dict, Value::None)?),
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

pub(super) fn extend(heap: &mut Heap, list: Handle, more: Value) -> Fallible<()> {
    let more = heap.items(more)?;
    heap.list_mut(list, more.len())?.extend(more);
    Ok(())
}

/// The items of the optional first argument.
pub(super) fn items_given(heap: &mut Heap, arguments: &[Value]) -> Fallible<Vec<Value>> {
    arguments.first().map_or(Ok(Vec::new()), |&source| heap.items(source))
}
