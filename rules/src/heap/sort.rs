//! A stable sort whose comparison may fail. The standard one has no way to stop.

use std::cmp::Ordering;

use crate::heap::{Meter, Value};
use crate::{Fallible, Fault};

pub(crate) fn sort_by<T: Copy>(
    meter: &Meter,
    items: &mut [T],
    key: impl Fn(&T) -> Value,
    order: impl Fn(Value, Value) -> Fallible<Option<Ordering>>,
) -> Fallible<()> {
    meter.spend(2 * items.len() * (items.len() + 1).ilog2() as usize)?;
    let _scratch = meter.lend(size_of_val(items))?;
    if items.iter().all(|item| matches!(key(item), Value::Int(_))) {
        items.sort_by_key(|item| key(item).as_integer());
        return Ok(());
    }
    let unordered =
        || Fault::new("two of these have no order, so they cannot be sorted").help("give a `key`");
    let is_less = |a: &T, b: &T| Ok(order(key(a), key(b))?.ok_or_else(unordered)?.is_lt());
    merge_sort(items, &mut Vec::new(), &is_less)
}

fn merge_sort<T: Copy>(
    items: &mut [T],
    first_half: &mut Vec<T>,
    is_less: &impl Fn(&T, &T) -> Fallible<bool>,
) -> Fallible<()> {
    let middle = items.len() / 2;
    if middle == 0 {
        return Ok(());
    }
    merge_sort(&mut items[..middle], first_half, is_less)?;
    merge_sort(&mut items[middle..], first_half, is_less)?;
    first_half.clear();
    first_half.extend_from_slice(&items[..middle]);
    let (mut left, mut right) = (0, middle);
    while left < middle {
        let place = left + right - middle;
        if right < items.len() && is_less(&items[right], &first_half[left])? {
            items[place] = items[right];
            right += 1;
        } else {
            items[place] = first_half[left];
            left += 1;
        }
    }
    Ok(())
}
