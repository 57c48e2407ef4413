//! Loops over all that is not a generator. The state of a loop is three values:
//!
//! | Over | First | Second | Third |
//! |---|---|---|---|
//! | a range | the next integer | the stop | the step |
//! | a sequence | itself | the next index | |
//! | a set | itself | the next index | its members in order |
//! | a deque | itself | the next index | its count of changes |
//! | a dict | a view | the next entry | its count of changes |

use super::{Frame, GeneratorState, Heap, Value};
use crate::{Fallible, Fault};

#[inline]
pub(crate) fn next_in_range(next: &mut i64, stop: i64, step: i64) -> Option<Value> {
    let current = *next;
    if (step > 0 && current >= stop) || (step < 0 && current <= stop) {
        return None;
    }
    *next = current.saturating_add(step);
    Some(Value::Int(current))
}

impl Heap {
    /// How many items it has, if it is a collection.
    #[inline]
    pub(crate) fn len(&self, value: Value) -> Option<usize> {
        match value {
            Value::Tuple(run) => Some(run.len()),
            Value::List(handle) => Some(self.list(handle).len()),
            Value::Char(_) | Value::Text(_) => self.as_text(value).map(|text| text.len()),
            Value::Range(run) => Some(self.steps(run).len()),
            Value::Deque(deque) => Some(self.deque(deque).items.len()),
            Value::Set(table)
            | Value::Dict(table)
            | Value::Keys(table)
            | Value::Values(table)
            | Value::Items(table) => Some(self.table(table).len()),
            _ => None,
        }
    }

    pub(crate) fn collection_len(&self, value: Value) -> Fallible<usize> {
        self.len(value).ok_or_else(|| {
            let fault = value.is_not("a sequence");
            match value {
                Value::Int(_) => fault.help("to count up to it, write `range(n)`"),
                Value::Sum(_) => fault.help("its states are in `.parts`"),
                Value::Generator(_) => fault.help("make it a list with `list(...)`"),
                _ => fault,
            }
        })
    }

    /// The item of a tuple, a list, a deque, a string or a range, if it has that many.
    #[inline]
    pub(crate) fn item(&self, sequence: Value, index: usize) -> Option<Value> {
        match sequence {
            Value::Tuple(run) => self.cells(run).get(index).copied(),
            Value::List(handle) => self.list(handle).get(index).copied(),
            Value::Deque(deque) => self.deque(deque).items.get(index).copied(),
            Value::Range(run) => {
                let steps = self.steps(run);
                if index < steps.len() { Some(Value::Int(steps.at(index))) } else { None }
            }
            _ => self.as_text(sequence)?.get(index).copied().map(Value::from),
        }
    }

    #[inline]
    pub(crate) fn start_loop(&mut self, iterable: Value) -> Fallible<[Value; 3]> {
        match iterable {
            Value::Tuple(_) | Value::List(_) => Ok([iterable, Value::Int(0), Value::Int(0)]),
            _ => self.start_other_loop(iterable),
        }
    }

    fn start_other_loop(&mut self, iterable: Value) -> Fallible<[Value; 3]> {
        let zero = Value::Int(0);
        Ok(match iterable {
            Value::Range(run) => self.steps(run).values(),
            Value::Dict(table) => return self.start_loop(Value::Keys(table)),
            Value::Keys(table) | Value::Values(table) | Value::Items(table) => {
                [iterable, zero, Value::Int(self.table(table).changes)]
            }
            Value::Set(set) => [iterable, zero, self.new_tuple(&self.ascending(set)?)?],
            Value::Deque(deque) => [iterable, zero, Value::Int(self.deque(deque).changes)],
            Value::Generator(handle) => match self.generator(handle)? {
                GeneratorState::Suspended(Frame { is_delegate: Some(true), .. }) => {
                    let fault = Fault::new(
                        "a `yield from` has taken over this generator, and Python may have closed it since",
                    );
                    return Err(fault.help("replace that `yield from` with a `for` loop"));
                }
                _ => [iterable, zero, zero],
            },
            _ => self.collection_len(iterable).map(|_| [iterable, zero, zero])?,
        })
    }

    #[inline]
    pub(crate) fn next_item(&mut self, state: &mut [Value]) -> Fallible<Option<Value>> {
        let changed =
            || Fault::new("it has changed during the loop").help("loop over a `list` of it");
        let view = state[0];
        let (sequence, index) = match state {
            [Value::Int(next), Value::Int(stop), Value::Int(step)] => {
                return Ok(next_in_range(next, *stop, *step));
            }
            [
                Value::Keys(table) | Value::Values(table) | Value::Items(table),
                Value::Int(place),
                Value::Int(changes),
            ] => {
                let table = self.table(*table);
                if table.changes != *changes {
                    return Err(changed());
                }
                let later = &table.entries[*place as usize..];
                let removed = later.iter().take_while(|entry| entry.key == Value::Unset).count();
                self.meter.spend(removed / 2)?;
                let Some(&entry) = later.get(removed) else { return Ok(None) };
                *place += removed as i64 + 1;
                return Ok(Some(match view {
                    Value::Keys(_) => entry.key,
                    Value::Values(_) => entry.value,
                    _ => self.new_tuple(&[entry.key, entry.value])?,
                }));
            }
            [set @ Value::Set(_), Value::Int(index), members] => {
                if self.len(*set) != self.len(*members) {
                    return Err(changed());
                }
                (*members, index)
            }
            [Value::Deque(deque), _, Value::Int(changes)]
                if self.deque(*deque).changes != *changes =>
            {
                return Err(changed());
            }
            [sequence, Value::Int(index), _] => (*sequence, index),
            _ => unreachable!("the loop has been started"),
        };
        *index += 1;
        Ok(self.item(sequence, *index as usize - 1))
    }

    /// A copy of the items of a collection, paid for.
    pub(crate) fn items(&mut self, collection: Value) -> Fallible<Vec<Value>> {
        let mut items = self.buffer(self.collection_len(collection)?)?;
        if let Some(all) = self.as_items(collection) {
            items.extend_from_slice(all);
            return Ok(items);
        }
        let mut state = self.start_loop(collection)?;
        while let Some(item) = self.next_item(&mut state)? {
            items.push(item);
        }
        Ok(items)
    }
}
