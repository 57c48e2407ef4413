//! The collector: it copies what is alive to a new region, breadth first.

use std::mem;
use std::sync::Arc;

use perfectplay_search::fraction_bytes;

use super::meter::{LEAST_GARBAGE_BYTES, growth};
use super::numbers::big_bytes;
use super::{
    CELL_BYTES, Callable, Deque, FROZEN, Frozen, GeneratorState, Handle, Heap, OBJECT_BYTES,
    Object, PLACE_BITS, Region, Run, Value,
};
use crate::{Fallible, Fault};

pub(crate) struct Collector {
    old: Region,
    new: Region,
    /// What to add to each new index.
    mark: u32,
    /// The memory that is alive outside the two arrays.
    bytes: usize,
}

/// Moves what `value` points to by giving it to `run` or to `object`.
#[inline]
fn relocated<C>(
    context: &mut C,
    value: Value,
    run: impl FnOnce(&mut C, Run) -> Option<Run>,
    object: impl FnOnce(&mut C, Handle) -> Option<Handle>,
) -> Option<Value> {
    Some(match value {
        Value::Text(handle) => Value::Text(object(context, handle)?),
        Value::List(handle) => Value::List(object(context, handle)?),
        Value::Big(handle) => Value::Big(object(context, handle)?),
        Value::Fraction(handle) => Value::Fraction(object(context, handle)?),
        Value::Deque(handle) => Value::Deque(object(context, handle)?),
        Value::Set(handle) => Value::Set(object(context, handle)?),
        Value::Dict(handle) => Value::Dict(object(context, handle)?),
        Value::Keys(handle) => Value::Keys(object(context, handle)?),
        Value::Values(handle) => Value::Values(object(context, handle)?),
        Value::Items(handle) => Value::Items(object(context, handle)?),
        Value::Generator(handle) => Value::Generator(object(context, handle)?),
        Value::Tuple(cells) => Value::Tuple(run(context, cells)?),
        Value::Sum(cells) => Value::Sum(run(context, cells)?),
        Value::Method(cells) => Value::Method(run(context, cells)?),
        Value::Range(cells) => Value::Range(run(context, cells)?),
        Value::Cell(cells) => Value::Cell(run(context, cells)?),
        Value::Function(old) => {
            Value::Function(Callable::new(old.number(), run(context, old.values())?))
        }
        Value::Record(old) => {
            Value::Record(Callable::new(old.number(), run(context, old.values())?))
        }
        Value::Unset | Value::None | Value::Bool(_) | Value::Int(_) | Value::Char(_) => value,
        Value::Float(_) | Value::Conway(_) | Value::Native(_) | Value::Moved(_) => value,
    })
}

impl Collector {
    /// Keeps `values` alive, and updates them. They take memory outside the heap.
    pub(crate) fn keep_all(&mut self, values: &mut Vec<Value>) {
        self.bytes += values.capacity() * size_of::<Value>();
        for value in values {
            self.keep(value);
        }
    }

    #[inline]
    pub(crate) fn keep(&mut self, value: &mut Value) {
        let run =
            |this: &mut Self, run| Some(this.new_run(run).unwrap_or_else(|| this.copy_run(run)));
        let object = |this: &mut Self, old| {
            Some(this.new_handle(old).unwrap_or_else(|| this.move_object(old)))
        };
        *value = relocated(self, *value, run, object).unwrap_or(*value);
    }

    /// What `value` has become, if something else has kept it alive.
    fn survivor(&mut self, value: Value) -> Option<Value> {
        relocated(self, value, |this, run| this.new_run(run), |this, old| this.new_handle(old))
    }

    fn new_run(&self, run: Run) -> Option<Run> {
        if run.len() == 0 || run.start() & FROZEN != 0 {
            return Some(run);
        }
        match self.old.cells[run.start() as usize] {
            Value::Moved(new) => Some(new),
            _ => None,
        }
    }

    fn copy_run(&mut self, run: Run) -> Run {
        let new = Run::new(self.new.cells.len() as u32 | self.mark, run.len());
        let cells = &mut self.old.cells[run.start() as usize..][..run.len()];
        self.new.cells.extend_from_slice(cells);
        cells[0] = Value::Moved(new);
        new
    }

    fn new_handle(&self, handle: Handle) -> Option<Handle> {
        match self.old.objects.get(handle.index() as usize) {
            None => Some(handle),
            Some(&Object::Moved(index)) => Some(Handle::new(index)),
            Some(_) => None,
        }
    }

    fn move_object(&mut self, handle: Handle) -> Handle {
        let index = self.new.objects.len() as u32 | self.mark;
        let object =
            mem::replace(&mut self.old.objects[handle.index() as usize], Object::Moved(index));
        self.new.objects.push(object);
        Handle::new(index)
    }

    /// Keeps all that the values kept so far lead to.
    fn follow(&mut self) {
        let (mut cells_done, mut objects_done) = (0, 0);
        loop {
            if let Some(&(mut value)) = self.new.cells.get(cells_done) {
                self.keep(&mut value);
                self.new.cells[cells_done] = value;
                cells_done += 1;
            } else if let Some(place) = self.new.objects.get_mut(objects_done) {
                let mut object = mem::replace(place, Object::Moved(0));
                self.keep_content(&mut object);
                self.new.objects[objects_done] = object;
                objects_done += 1;
            } else {
                return;
            }
        }
    }

    fn keep_content(&mut self, object: &mut Object) {
        match object {
            Object::Text(characters) => self.bytes += size_of_val(&**characters),
            Object::List { items, .. } => self.keep_all(items),
            Object::Big(integer) => self.bytes += big_bytes(integer),
            Object::Fraction(number) => self.bytes += fraction_bytes(number),
            Object::Deque(deque) => {
                self.bytes += size_of::<Deque>() + deque.items.capacity() * size_of::<Value>();
                deque.items.iter_mut().for_each(|item| self.keep(item));
            }
            Object::Table(table) => {
                self.bytes += table.bytes();
                self.keep(&mut table.factory);
                for entry in &mut table.entries {
                    self.keep(&mut entry.key);
                    self.keep(&mut entry.value);
                }
            }
            Object::Generator(GeneratorState::Suspended(frame)) => {
                self.keep_all(&mut frame.registers)
            }
            Object::Generator(_) | Object::Moved(_) => {}
        }
    }
}

impl Heap {
    /// Frees all but what `keep_roots` keeps. `other_bytes` is what else the meter must count.
    pub(crate) fn collect(&mut self, other_bytes: usize, keep_roots: impl FnOnce(&mut Collector)) {
        let mut memo = self.memo.results;
        self.own = self.copy_alive(0, other_bytes, |collector| {
            keep_roots(collector);
            memo.iter_mut().for_each(|memo| collector.keep(memo));
        });
        self.memo.results = memo;
        // Each array keeps the room that it may fill before the next collection.
        let room = |len: usize, item_bytes| len + growth(len, LEAST_GARBAGE_BYTES / item_bytes);
        self.own.cells.shrink_to(room(self.own.cells.len(), CELL_BYTES));
        self.own.objects.shrink_to(room(self.own.objects.len(), OBJECT_BYTES));
    }

    /// Ends the heap: `roots` then point into the region for `slot` that is returned, with its size.
    pub(crate) fn freeze(
        mut self,
        roots: &mut Vec<Value>,
        slot: usize,
    ) -> Fallible<(Arc<Frozen>, usize)> {
        let mut region = self.copy_alive(FROZEN | (slot as u32) << PLACE_BITS, 0, |collector| {
            collector.keep_all(roots)
        });
        if region.cells.len().max(region.objects.len()) >> PLACE_BITS > 0 {
            return Err(Fault::limit(
                "the top level, or one large value, may keep at most 33 million values",
            ));
        }
        region.cells.shrink_to_fit();
        region.objects.shrink_to_fit();
        Ok((Frozen::new(region), self.meter.bytes()))
    }

    fn copy_alive(
        &mut self,
        mark: u32,
        bytes: usize,
        keep_roots: impl FnOnce(&mut Collector),
    ) -> Region {
        let old = mem::take(&mut self.own);
        let new = Region {
            cells: Vec::with_capacity(old.cells.len()),
            objects: Vec::with_capacity(old.objects.len()),
        };
        let mut collector = Collector { old, new, mark, bytes };
        keep_roots(&mut collector);
        collector.follow();
        let exported_bytes = self.remembered.keep_survivors(|value| collector.survivor(value));
        let Collector { new, bytes, .. } = collector;
        let own_bytes = new.cells.len() * CELL_BYTES + new.objects.len() * OBJECT_BYTES;
        self.meter.note_collected(own_bytes + bytes + exported_bytes);
        new
    }
}
