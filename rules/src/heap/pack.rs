//! Between values and the keys of tables.

use perfectplay_search::{
    Head, KeyReader, Parts, byte_of_small, write_head, write_integer, write_number,
};

use super::compare::Depth;
use super::export::{DATA_DEPTH, not_data};
use super::{Heap, Value};
use crate::{Fallible, Fault};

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
                let characters = self.as_text(value).ok_or_else(|| not_data(value))?;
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

    /// Reads one value, and adds it to `values`.
    #[inline]
    pub(crate) fn unpack(&mut self, key: &mut KeyReader, values: &mut Vec<Value>) -> Fallible<()> {
        let value = match key.head() {
            Head::Int(integer) => Value::Int(integer),
            head => self.unpack_other(head, key, values)?,
        };
        values.push(value);
        Ok(())
    }

    fn unpack_other(
        &mut self,
        head: Head,
        key: &mut KeyReader,
        values: &mut Vec<Value>,
    ) -> Fallible<Value> {
        Ok(match head {
            Head::None | Head::Elsewhere | Head::Rare(..) => Value::None,
            Head::Bool(flag) => flag.into(),
            Head::Int(integer) => Value::Int(integer),
            Head::Text(1) => key.character().into(),
            Head::Text(len) => {
                let mut characters = self.buffer(len)?;
                characters.extend((0..len).map(|_| key.character()));
                self.new_text(characters)?
            }
            Head::Tuple(len) | Head::Sum(len) => {
                let first = values.len();
                self.unpack_all(len, key, values)?;
                let run = self.new_run(&values[first..])?;
                values.truncate(first);
                if let Head::Sum(_) = head { Value::Sum(run) } else { Value::Tuple(run) }
            }
        })
    }

    #[inline]
    pub(crate) fn unpack_all(
        &mut self,
        count: usize,
        key: &mut KeyReader,
        values: &mut Vec<Value>,
    ) -> Fallible<()> {
        self.meter.reserve(values, count)?;
        (0..count).try_for_each(|_| self.unpack(key, values))
    }
}
