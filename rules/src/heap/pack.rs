//! Between values and the keys of tables.

use std::collections::HashMap;

use foldhash::fast::RandomState;
use perfectplay_search::{Head, Parts, byte_of_small, write_head, write_integer, write_number};

use super::compare::Depth;
use super::export::{DATA_DEPTH, not_data};
use super::{Heap, Value};
use crate::{Data, Fallible, Fault, Unpacker};

/// The large parts of some data that have their values.
pub(super) type LargeValues<'d> = HashMap<&'d Data, Option<Value>, RandomState>;

/// The most for all the states of one position.
const MOST_KEY_BYTES: usize = 8 << 20;

impl Heap {
    #[inline]
    pub(crate) fn pack(&self, state: Value, parts: &mut Parts) -> Fallible<()> {
        parts.push_with(|out| {
            self.pack_within(state, out, DATA_DEPTH)?;
            self.make_room(out, 0)
        })
    }

    #[inline(always)]
    fn make_room(&self, out: &mut Vec<u8>, len: usize) -> Fallible<()> {
        if out.len() + len > out.capacity().min(MOST_KEY_BYTES) {
            self.grow_key(out, len)?;
        }
        self.meter.spend(1 + len)
    }

    #[cold]
    fn grow_key(&self, out: &mut Vec<u8>, len: usize) -> Fallible<()> {
        if out.len() + len > MOST_KEY_BYTES {
            return Err(Fault::limit("the position is larger than the limit of 8 MiB"));
        }
        // The owner counts the key once it is whole. Until then it must at least fit.
        let _both = self.meter.lend(3 * (out.len() + len))?;
        out.reserve(len);
        Ok(())
    }

    #[inline]
    fn pack_within(&self, value: Value, out: &mut Vec<u8>, depth: Depth) -> Fallible<()> {
        match value {
            Value::Int(integer) => write_integer(out, integer),
            _ => self.pack_other(value, out, depth)?,
        }
        Ok(())
    }

    fn pack_other(&self, value: Value, out: &mut Vec<u8>, depth: Depth) -> Fallible<()> {
        let (head, items) = match value {
            Value::Tuple(run) => (Head::Tuple(run.len()), self.cells(run)),
            Value::Sum(run) => (Head::Sum(run.len()), self.cells(run)),
            Value::List(list) => (Head::Tuple(self.list(list).len()), self.list(list)),
            Value::None => (Head::None, &[][..]),
            Value::Bool(flag) => (Head::Bool(flag != 0), &[][..]),
            _ => {
                let Some(characters) = self.as_text(value) else {
                    return self.pack_rare(value, out, depth);
                };
                self.make_room(out, characters.len())?;
                write_head(out, Head::Text(characters.len()));
                for &character in &*characters {
                    write_number(out, character.into());
                }
                return Ok(());
            }
        };
        self.make_room(out, items.len())?;
        write_head(out, head);
        if items.is_empty() {
            return Ok(());
        }
        // Most items are small integers, which need no check of the length that they add.
        let (depth, start, mut are_small) = (depth.inner()?, out.len(), true);
        out.extend(items.iter().map(|&item| {
            let byte = if let Value::Int(integer) = item { byte_of_small(integer) } else { None };
            are_small &= byte.is_some();
            byte.unwrap_or_default()
        }));
        if are_small {
            return Ok(());
        }
        out.truncate(start);
        items.iter().try_for_each(|&item| self.pack_within(item, out, depth))
    }

    fn pack_rare(&self, value: Value, out: &mut Vec<u8>, depth: Depth) -> Fallible<()> {
        let (nest, items) = self.rare_items(value, true)?.ok_or_else(|| not_data(value))?;
        let _items = self.meter.lend(size_of_val(&items[..]))?;
        self.make_room(out, items.len())?;
        write_head(out, nest.head(items.len()));
        items.into_iter().try_for_each(|item| self.pack_within(item, out, depth.inner()?))
    }

    /// Reads `count` values of a key, and adds them to `values`.
    #[inline]
    pub(crate) fn unpack_all<'d>(
        &mut self,
        count: usize,
        unread: &mut Unpacker<'d>,
        values: &mut Vec<Value>,
        large: &mut Option<LargeValues<'d>>,
    ) -> Fallible<()> {
        self.meter.reserve(values, count)?;
        for _ in 0..count {
            let value = match unread.key.head() {
                Head::Int(integer) => Value::Int(integer),
                head => self.unpack_other(head, unread, values, large)?,
            };
            values.push(value);
        }
        Ok(())
    }

    fn unpack_other<'d>(
        &mut self,
        head: Head,
        unread: &mut Unpacker<'d>,
        values: &mut Vec<Value>,
        large: &mut Option<LargeValues<'d>>,
    ) -> Fallible<Value> {
        Ok(match head {
            Head::None => Value::None,
            Head::Bool(flag) => flag.into(),
            Head::Int(integer) => Value::Int(integer),
            Head::Text(1) => unread.key.character().into(),
            Head::Text(len) => {
                let mut characters = self.buffer(len)?;
                characters.extend((0..len).map(|_| unread.key.character()));
                self.new_text(characters)?
            }
            Head::Elsewhere => self.unpack_data(unread.large(), large)?,
            Head::Tuple(len) | Head::Sum(len) | Head::Rare(_, len) => {
                let first = values.len();
                self.unpack_all(len, unread, values, large)?;
                let value = match head.nest() {
                    Some((nest, _)) if head != Head::Tuple(len) => {
                        self.new_nest(nest, &values[first..])?
                    }
                    _ => self.new_tuple(&values[first..])?,
                };
                values.truncate(first);
                value
            }
        })
    }

    /// The value of a string, or of data that is made of other values.
    pub(super) fn unpack_data<'d>(
        &mut self,
        data: &'d Data,
        large: &mut Option<LargeValues<'d>>,
    ) -> Fallible<Value> {
        if let Some(&Some(known)) = large.as_ref().and_then(|large| large.get(data)) {
            return Ok(known);
        }
        let value = match (data, data.nest()) {
            (_, Some((nest, items))) => {
                let mut values = Vec::new();
                self.unpack_all(items.len(), &mut items.unpacker(), &mut values, large)?;
                self.new_nest(nest, &values)?
            }
            (Data::Text(text), _) => self.text_of(text.as_str())?,
            _ => unreachable!("nothing else is kept apart"),
        };
        large.get_or_insert_default().insert(data, Some(value));
        Ok(value)
    }
}
