//! What tuples, lists, strings and ranges share: indices, slices, `+` and `*`.

use std::ops::Range;

use super::arithmetic::{checked, on_integers};
use crate::fault::counted;
use crate::heap::{Heap, Run, Steps, Value};
use crate::syntax::{BinaryOp, Type};
use crate::{Fallible, Fault};

fn sequence_len(heap: &Heap, value: Value) -> Fallible<usize> {
    match value {
        Value::Set(_) | Value::Dict(_) | Value::Keys(_) | Value::Values(_) | Value::Items(_) => {
            Err(value.is_not("a sequence"))
        }
        Value::Int(_) => Err(Fault::new("an integer cannot be indexed")),
        Value::Function(_) | Value::Method(_) | Value::Native(_) => {
            Err(Fault::new("a function cannot be indexed").help("call it with round brackets"))
        }
        _ => heap.collection_len(value),
    }
}

/// The place that `index` names, counted from the end if it is negative.
#[inline]
pub(super) fn place(index: Value, len: usize) -> Fallible<usize> {
    let index = index.integer()?;
    let place = if index < 0 { len.wrapping_add_signed(index as isize) } else { index as usize };
    if place < len && (index >= 0 || index.unsigned_abs() <= len as u64) {
        return Ok(place);
    }
    Err(Fault::new(format!("the index {index} is out of range for {}", counted(len, "item"))))
}

pub(super) fn missing_key(heap: &Heap, key: Value) -> Fault {
    Fault::new(format!("{} is not in it", heap.shown(key)))
}

/// What `list[int]` and the like give. It stands for no type that a value has.
pub(super) fn annotation(heap: &mut Heap) -> Fallible<Value> {
    heap.new_record(Type::Class, &[Value::Int(Type::Class as i64)])
}

/// [`Value::Unset`] if a `defaultdict` must make the item.
#[inline]
pub(crate) fn index(heap: &mut Heap, container: Value, key: Value) -> Fallible<Value> {
    if let Some(items) = heap.as_items(container) {
        return Ok(items[place(key, items.len())?]);
    }
    let found = match container {
        Value::Dict(dict) => heap.lookup(dict, key)?.or_else(|| match heap.table(dict) {
            table if table.class == Type::Counter => Some(Value::Int(0)),
            table => (table.factory != Value::None).then_some(Value::Unset),
        }),
        Value::Native(class) if class.class().is_some() => Some(annotation(heap)?),
        _ => heap.item(container, place(key, sequence_len(heap, container)?)?),
    };
    let help = "use `.get(key, default)`; in a state, a case or a parameter, a `defaultdict` or a `Counter` is a plain dict";
    found.ok_or_else(|| missing_key(heap, key).help(help))
}

fn cannot_change(container: Value) -> Fault {
    let fault = Fault::new(format!("the items of {} cannot be assigned", container.kind()));
    fault.help("make a list of it with `list(...)`; lists in states and cases become tuples")
}

pub(crate) fn set_index(
    heap: &mut Heap,
    container: Value,
    key: Value,
    item: Value,
) -> Fallible<()> {
    match container {
        Value::Dict(dict) => heap.insert(dict, key, item),
        Value::List(list) => {
            let items = heap.list_mut(list, 0)?;
            let place = place(key, items.len())?;
            items[place] = item;
            Ok(())
        }
        Value::Deque(deque) => {
            let items = &mut heap.deque_mut(deque, None)?.items;
            let place = place(key, items.len())?;
            items[place] = item;
            Ok(())
        }
        _ => Err(cannot_change(container)),
    }
}

/// The indices that a slice takes of `len` items.
fn indices(len: usize, start: Value, stop: Value, step: Value) -> Fallible<Steps> {
    let len = i64::try_from(len).map_err(|_| super::arithmetic::overflow())?;
    let step = step.optional_integer()?.unwrap_or(1);
    let (low, high) = if step < 0 { (-1, len - 1) } else { (0, len) };
    let clamped = |bound: Value, default: i64| {
        let within = |index: i64| (if index < 0 { index + len } else { index }).clamp(low, high);
        Fallible::Ok(Value::Int(bound.optional_integer()?.map_or(default, within)))
    };
    let (first, last) = if step < 0 { (high, low) } else { (low, high) };
    Steps::new(clamped(start, first)?, clamped(stop, last)?, Value::Int(step))
}

/// The part of `len` items that the optional start and stop in `bounds` name.
pub(super) fn part(len: usize, bounds: &[Value]) -> Fallible<Range<usize>> {
    let bound = |index: usize| bounds.get(index).copied().unwrap_or(Value::None);
    let steps = indices(len, bound(0), bound(1), Value::None)?;
    Ok(steps.start as usize..steps.stop.max(steps.start) as usize)
}

/// A tuple or a list, whichever `model` is. `items` must be paid for.
fn like(heap: &mut Heap, model: Value, items: Vec<Value>) -> Fallible<Value> {
    if let Value::List(_) = model { heap.new_list(items) } else { heap.new_tuple(&items) }
}

/// A new sequence of `len` items and of the type of `sources[0]`, which `fill` makes of the
/// sources' content. It is a macro because the items of strings have another type.
macro_rules! build {
    ($heap:ident, $len:expr, [$first:ident $(, $other:ident)?], |$out:ident| $fill:expr) => {
        if let Value::Char(_) | Value::Text(_) = $first {
            let mut $out = $heap.buffer::<char>($len)?;
            let ($first, $($other)?) = (&*$heap.text($first)?, $(&*$heap.text($other)?)?);
            $fill;
            $heap.new_text($out)
        } else {
            let (model, mut $out) = ($first, $heap.buffer::<Value>($len)?);
            let items = |value: Value| $heap.as_items(value).unwrap_or_default();
            let ($first, $($other)?) = (items($first), $(items($other))?);
            $fill;
            like($heap, model, $out)
        }
    };
}

/// The items of a slice in its most usual form: of a tuple, and with no negative bound.
#[inline]
fn part_of_tuple(sequence: Value, start: Value, stop: Value) -> Option<Run> {
    let Value::Tuple(run) = sequence else { return None };
    let place = |bound: Value, default: usize| match bound {
        Value::None => Some(default),
        Value::Int(index @ 0..) => Some(run.len().min(index as usize)),
        _ => None,
    };
    Some(run.part(place(start, 0)?..place(stop, run.len())?))
}

#[inline]
pub(crate) fn unstepped_slice(
    heap: &mut Heap,
    sequence: Value,
    start: Value,
    stop: Value,
) -> Fallible<Value> {
    if let Some(part) = part_of_tuple(sequence, start, stop) {
        return heap.join_runs([part]);
    }
    slice(heap, &[sequence, start, stop, Value::None])
}

pub(crate) fn slice(
    heap: &mut Heap,
    &[sequence, start, stop, step]: &[Value; 4],
) -> Fallible<Value> {
    let taken = indices(sequence_len(heap, sequence)?, start, stop, step)?;
    if let Value::Deque(_) = sequence {
        return Err(Fault::new("a deque cannot be sliced").help("make it a list with `list(...)`"));
    }
    if let Value::Range(run) = sequence {
        let Steps { start, step, .. } = heap.steps(run);
        let scaled = |index: i64| checked(BinaryOp::Multiply, index, step);
        let at = |index: i64| checked(BinaryOp::Add, start, scaled(index)?);
        let steps =
            Steps { start: at(taken.start)?, stop: at(taken.stop)?, step: scaled(taken.step)? };
        return heap.new_run(&steps.values()).map(Value::Range);
    }
    let len = taken.len();
    if taken.step == 1 {
        let places = taken.start as usize..taken.start as usize + len;
        return build!(heap, len, [sequence], |out| out.extend_from_slice(&sequence[places]));
    }
    build!(heap, len, [sequence], |out| out
        .extend((0..len).map(|index| sequence[taken.at(index) as usize])))
}

/// The tuple of `item op other` for all `items[start:]`. Nothing unless it is all in integers.
#[inline]
pub(crate) fn map_integers(
    heap: &mut Heap,
    op: BinaryOp,
    [items, start, other]: [Value; 3],
    is_item_first: bool,
) -> Fallible<Option<Value>> {
    let (Some(run), Value::Int(other)) = (part_of_tuple(items, start, Value::None), other) else {
        return Ok(None);
    };
    heap.map_run(run, |item| match item {
        Value::Int(item) if is_item_first => on_integers(op, item, other).map(Value::Int),
        Value::Int(item) => on_integers(op, other, item).map(Value::Int),
        _ => None,
    })
}

pub(super) fn concatenate(heap: &mut Heap, a: Value, b: Value) -> Fallible<Value> {
    let len = heap.collection_len(a)? + heap.collection_len(b)?;
    build!(heap, len, [a, b], |out| out.extend(a.iter().chain(b)))
}

pub(super) fn repeat(heap: &mut Heap, sequence: Value, times: i64) -> Fallible<Value> {
    let len = heap.collection_len(sequence)?.saturating_mul(times.max(0) as usize);
    build!(heap, len, [sequence], |out| out.extend(sequence.iter().cycle().take(len)))
}

/// The new items are no generator.
pub(crate) fn set_slice(
    heap: &mut Heap,
    &[sequence, start, stop, step, new]: &[Value; 5],
) -> Fallible<()> {
    let Value::List(list) = sequence else { return Err(cannot_change(sequence)) };
    let (len, new) = (heap.list(list).len(), heap.items(new)?);
    let taken = indices(len, start, stop, step)?;
    if taken.step == 1 {
        let replaced = part(len, &[start, stop])?;
        heap.meter.spend(if new.len() == replaced.len() { 0 } else { (len - replaced.end) / 4 })?;
        heap.list_mut(list, new.len().saturating_sub(replaced.len()))?.splice(replaced, new);
        return Ok(());
    }
    if new.len() != taken.len() {
        return Err(Fault::new(format!(
            "expected {}, found {}",
            counted(taken.len(), "item"),
            new.len()
        )));
    }
    let items = heap.list_mut(list, 0)?;
    for (index, item) in new.into_iter().enumerate() {
        items[taken.at(index) as usize] = item;
    }
    Ok(())
}

/// The place of the first of `items` that equals `wanted`.
pub(super) fn position(heap: &Heap, items: &[Value], wanted: Value) -> Fallible<Option<usize>> {
    for (place, &item) in items.iter().enumerate() {
        heap.meter.spend(1)?;
        if heap.equal(item, wanted)? {
            return Ok(Some(place));
        }
    }
    Ok(None)
}

/// Gives each of `targets` an item of `collection`. The one at `star` takes a list of the rest.
pub(crate) fn unpack(
    heap: &mut Heap,
    collection: Value,
    targets: &mut [Value],
    star: Option<usize>,
) -> Fallible<()> {
    if let Some(items) = heap.as_items(collection)
        && (items.len(), star) == (targets.len(), None)
    {
        targets.copy_from_slice(items);
        return Ok(());
    }
    let plain = targets.len() - usize::from(star.is_some());
    let len = heap.len(collection);
    if !len.is_some_and(|len| len == plain || (len > plain && star.is_some())) {
        let at_least = if star.is_some() { "at least " } else { "" };
        let (expected, shown) = (counted(plain, "value"), heap.shown(collection));
        // A bare integer would read as a count.
        let found = match collection {
            Value::Int(_) => format!("the integer {shown}"),
            _ => shown,
        };
        return Err(Fault::new(format!("expected {at_least}{expected} to unpack, found {found}")));
    }
    let mut items = heap.items(collection)?;
    if let Some(star) = star {
        let mut rest = heap.buffer(items.len() - plain)?;
        rest.extend(items.drain(star..star + items.len() - plain));
        items.insert(star, heap.new_list(rest)?);
    }
    targets.copy_from_slice(&items);
    Ok(())
}
