//! Where the values of running rules live.
//!
//! Tuples and the like are runs in one growing array, and all else is an object in another. A
//! copying collector frees both, between two instructions. So no operation needs to protect the
//! values that it holds, cycles are freed, and dropping a deep value does not recurse.

mod collect;
mod compare;
mod conway;
mod deque;
mod export;
mod frozen;
mod import;
mod iterate;
mod memo;
mod meter;
mod numbers;
mod pack;
mod print;
mod rare;
mod remembered;
mod sort;
mod table;
mod value;

use std::mem;
use std::sync::Arc;

use dashu_int::IBig;
use perfectplay_search::{Allowance, Fraction};

use self::conway::CaseForms;
use self::deque::Deque;
use self::frozen::Attached;
use self::memo::Memo;
use self::meter::growth;
use self::remembered::{Remembered, Watch};
use self::value::{FROZEN, PLACE_BITS, SLOTS};
use crate::syntax::Type;
use crate::{Fallible, Fault};

pub(crate) use self::frozen::Frozen;
pub use self::frozen::SharedValues;
pub(crate) use self::iterate::next_in_range;
pub(crate) use self::meter::Meter;
pub(crate) use self::numbers::{float_of, too_long};
pub(crate) use self::sort::sort_by;
pub(crate) use self::table::Dictionary;
pub(crate) use self::value::{Callable, Characters, Handle, Run, Steps, Value};

/// While an array grows or is collected it has a copy, and one of the two has room for half as much
/// again.
const CELL_BYTES: usize = 5 * size_of::<Value>() / 2;
const OBJECT_BYTES: usize = 5 * size_of::<Object>() / 2 + 16;
const MOST_SPARE_ITEMS: usize = 64;

#[derive(Clone, Debug)]
pub(crate) enum Object {
    Text(Box<[char]>),

    List {
        items: Vec<Value>,
        watch: Watch,
    },
    Table(Box<Dictionary>),
    Deque(Box<Deque>),
    Big(IBig),
    Fraction(Box<Fraction>),
    Generator(GeneratorState),
    /// The collector leaves this, with the object's new index.
    Moved(u32),
}

/// A function that is under way.
#[derive(Clone, Debug)]
pub(crate) struct Frame {
    pub(crate) code: u16,
    /// Whether it is a generator that a `yield from` has taken over, unless it is the library's.
    pub(crate) is_delegate: Option<bool>,
    /// The index of its next instruction.
    pub(crate) next: u32,
    pub(crate) registers: Vec<Value>,
}

#[derive(Clone, Debug)]
pub(crate) enum GeneratorState {
    Suspended(Frame),
    Running,
    Finished,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Region {
    cells: Vec<Value>,
    objects: Vec<Object>,
}

#[derive(Clone)]
pub(crate) struct Heap {
    own: Region,
    /// What workers share. Slot 0 has what the file's top level has made, and the others large values.
    slots: [Option<Arc<Frozen>>; SLOTS],
    attached: Vec<Attached>,
    remembered: Remembered,
    memo: Memo,
    forms: CaseForms,
    /// An empty vector, to save the allocations of a tuple that is built item by item.
    spare_items: Vec<Value>,
    pub(crate) meter: Meter,
}

impl Heap {
    pub(crate) fn new(top_level: Option<Arc<Frozen>>, allowance: &Arc<Allowance>) -> Self {
        let (own, attached, remembered, memo, forms, spare_items) = Default::default();
        let mut slots = [const { None }; SLOTS];
        slots[0] = top_level;
        Self {
            own,
            slots,
            attached,
            remembered,
            memo,
            forms,
            spare_items,
            meter: Meter::new(allowance),
        }
    }

    #[inline]
    fn region(&self, index: u32) -> (&Region, usize) {
        if index & FROZEN == 0 {
            (&self.own, index as usize)
        } else {
            frozen_region(&self.slots, index)
        }
    }

    #[inline]
    pub(crate) fn cells(&self, run: Run) -> &[Value] {
        let (region, start) = self.region(run.start());
        &region.cells[start..start + run.len()]
    }

    #[inline(always)]
    pub(crate) fn new_run(&mut self, values: &[Value]) -> Fallible<Run> {
        self.meter.pay(values.len() * CELL_BYTES)?;
        let start = if values.is_empty() { 0 } else { self.own.cells.len() as u32 };
        make_room(&mut self.own.cells, values.len());
        match *values {
            // The most common length is not worth a call of `memcpy`.
            [first, second] => self.own.cells.extend([first, second]),
            _ => self.own.cells.extend_from_slice(values),
        }
        Ok(Run::new(start, values.len()))
    }

    #[inline]
    pub(crate) fn new_tuple(&mut self, items: &[Value]) -> Fallible<Value> {
        self.new_run(items).map(Value::Tuple)
    }

    /// A tuple of the values in `pieces`, each of which may be a part of a run.
    #[inline(always)]
    pub(crate) fn join_runs<const N: usize>(&mut self, pieces: [Run; N]) -> Fallible<Value> {
        let len: usize = pieces.iter().map(|piece| piece.len()).sum();
        self.meter.pay(len * CELL_BYTES)?;
        let cells = &mut self.own.cells;
        let joined = Run::new(if len == 0 { 0 } else { cells.len() as u32 }, len);
        make_room(cells, len);
        for piece in pieces.into_iter().filter(|piece| piece.len() > 0) {
            if piece.start() & FROZEN == 0 {
                cells.extend_from_within(
                    piece.start() as usize..piece.start() as usize + piece.len(),
                );
            } else {
                let (region, start) = frozen_region(&self.slots, piece.start());
                cells.extend_from_slice(&region.cells[start..start + piece.len()]);
            }
        }
        Ok(Value::Tuple(joined))
    }

    /// A tuple of what `map` gives for each value, unless it gives nothing for one.
    #[inline]
    pub(crate) fn map_run(
        &mut self,
        run: Run,
        map: impl Fn(Value) -> Option<Value>,
    ) -> Fallible<Option<Value>> {
        self.meter.pay(run.len() * CELL_BYTES)?;
        let start = if run.len() == 0 { 0 } else { self.own.cells.len() as u32 };
        make_room(&mut self.own.cells, run.len());
        for index in 0..run.len() {
            let Some(mapped) = map(self.cells(run)[index]) else { return Ok(None) };
            self.own.cells.push(mapped);
        }
        Ok(Some(Value::Tuple(Run::new(start, run.len()))))
    }

    /// A list for [`Heap::finish_tuple`].
    #[inline]
    pub(crate) fn start_tuple(&mut self) -> Fallible<Value> {
        let items = mem::take(&mut self.spare_items);
        self.new_list(items)
    }

    /// A tuple of the items of a list that nothing else refers to. The list is left empty.
    #[inline]
    pub(crate) fn finish_tuple(&mut self, list: Handle) -> Fallible<Value> {
        let mut items = mem::take(self.list_mut(list, 0)?);
        let tuple = self.new_tuple(&items);
        if items.capacity() <= MOST_SPARE_ITEMS {
            items.clear();
            self.spare_items = items;
        }
        tuple
    }

    pub(crate) fn set_cell(&mut self, cell: Run, value: Value) -> Fallible<()> {
        *self.own.cells.get_mut(cell.start() as usize).ok_or_else(frozen_fault)? = value;
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn new_record(&mut self, class: Type, fields: &[Value]) -> Fallible<Value> {
        Ok(Value::Record(Callable::new(class as usize, self.new_run(fields)?)))
    }

    #[inline]
    pub(crate) fn type_of(&self, value: Value) -> Type {
        match value {
            Value::List(_) => Type::List,
            Value::Tuple(_) => Type::Tuple,
            Value::Char(_) | Value::Text(_) => Type::Str,
            Value::Int(_) | Value::Big(_) => Type::Int,
            Value::Bool(_) => Type::Bool,
            Value::Float(_) => Type::Float,
            Value::Fraction(_) => Type::Fraction,
            Value::Conway(_) => Type::Conway,
            Value::Set(table) | Value::Dict(table) => self.table(table).class,
            Value::Deque(_) => Type::Deque,
            Value::Range(_) => Type::Range,
            Value::Keys(_) => Type::Keys,
            Value::Values(_) => Type::Values,
            Value::Items(_) => Type::Items,
            Value::Generator(_) => Type::Generator,
            Value::Sum(_) => Type::Sum,
            Value::Record(record) => record.class(),
            Value::Function(_) | Value::Method(_) | Value::Native(_) => Type::Function,
            Value::None | Value::Unset | Value::Cell(_) | Value::Moved(_) => Type::None,
        }
    }

    pub(crate) fn steps(&self, range: Run) -> Steps {
        match *self.cells(range) {
            [Value::Int(start), Value::Int(stop), Value::Int(step)] => Steps { start, stop, step },
            _ => unreachable!("a range is three integers"),
        }
    }

    #[inline]
    fn object(&self, handle: Handle) -> &Object {
        let (region, index) = self.region(handle.index());
        &region.objects[index]
    }

    /// The caller has paid for what the object points to.
    #[inline]
    fn new_object(&mut self, object: Object) -> Fallible<Handle> {
        self.meter.pay(OBJECT_BYTES)?;
        make_room(&mut self.own.objects, 1);
        self.own.objects.push(object);
        Ok(Handle::new(self.own.objects.len() as u32 - 1))
    }

    /// An empty vector with room for `len` items, paid for.
    pub(crate) fn buffer<T>(&mut self, len: usize) -> Fallible<Vec<T>> {
        self.meter.pay(len.saturating_mul(size_of::<T>()))?;
        Ok(Vec::with_capacity(len))
    }

    /// `characters` must be paid for.
    pub(crate) fn new_text(&mut self, characters: Vec<char>) -> Fallible<Value> {
        match characters[..] {
            [only] => Ok(only.into()),
            _ => self.new_object(Object::Text(characters.into())).map(Value::Text),
        }
    }

    pub(crate) fn text_of(&mut self, text: &str) -> Fallible<Value> {
        let mut characters = self.buffer(text.chars().count())?;
        characters.extend(text.chars());
        self.new_text(characters)
    }

    #[inline]
    pub(crate) fn as_text(&self, value: Value) -> Option<Characters<'_>> {
        match value {
            Value::Char(only) => Some(Characters::One([only.get()])),
            Value::Text(handle) => match self.object(handle) {
                Object::Text(characters) => Some(Characters::Other(characters)),
                _ => unreachable!("the handle is a string's"),
            },
            _ => None,
        }
    }

    pub(crate) fn text(&self, value: Value) -> Fallible<Characters<'_>> {
        self.as_text(value).ok_or_else(|| value.is_not("a string"))
    }

    /// `items` must be paid for.
    pub(crate) fn new_list(&mut self, items: Vec<Value>) -> Fallible<Value> {
        self.new_object(Object::List { items, watch: Watch::default() }).map(Value::List)
    }

    #[inline]
    pub(crate) fn list(&self, handle: Handle) -> &[Value] {
        match self.object(handle) {
            Object::List { items, .. } => items,
            _ => unreachable!("the handle is a list's"),
        }
    }

    /// The items of a list that is about to change, with room for `more`.
    #[inline]
    pub(crate) fn list_mut(&mut self, handle: Handle, more: usize) -> Fallible<&mut Vec<Value>> {
        let Object::List { items, watch } = own_object(&mut self.own, handle)? else {
            unreachable!("the handle is a list's")
        };
        self.remembered.note_change(watch)?;
        self.meter.reserve(items, more)?;
        Ok(items)
    }

    /// The items of a tuple or a list.
    #[inline(always)]
    pub(crate) fn as_items(&self, value: Value) -> Option<&[Value]> {
        match value {
            Value::Tuple(run) => Some(self.cells(run)),
            Value::List(handle) => Some(self.list(handle)),
            _ => None,
        }
    }

    /// The frame's registers must be paid for.
    pub(crate) fn new_generator(&mut self, frame: Frame) -> Fallible<Value> {
        self.new_object(Object::Generator(GeneratorState::Suspended(frame))).map(Value::Generator)
    }

    #[inline]
    pub(crate) fn generator(&mut self, handle: Handle) -> Fallible<&mut GeneratorState> {
        match own_object(&mut self.own, handle)? {
            Object::Generator(generator) => Ok(generator),
            _ => unreachable!("the handle is a generator's"),
        }
    }

    #[inline]
    pub(crate) fn is_true(&self, value: Value) -> bool {
        match value {
            Value::Bool(integer) | Value::Int(integer) => integer != 0,
            Value::None => false,
            Value::Float(_) | Value::Fraction(_) | Value::Conway(_) => !self.is_zero(value),
            _ => self.len(value) != Some(0),
        }
    }
}

#[inline]
fn frozen_region(slots: &[Option<Arc<Frozen>>; SLOTS], index: u32) -> (&Region, usize) {
    let frozen = slots[(index >> PLACE_BITS) as usize % SLOTS].as_ref();
    (
        &frozen.expect("a region stays while its values are in use").region,
        index as usize % (1 << PLACE_BITS),
    )
}

/// Grows an array of a region. Its items have paid for that.
#[inline]
fn make_room<T>(items: &mut Vec<T>, more: usize) {
    if more > items.capacity() - items.len() {
        items.reserve_exact(growth(items.len(), more));
    }
}

#[inline]
fn own_object(own: &mut Region, handle: Handle) -> Fallible<&mut Object> {
    own.objects.get_mut(handle.index() as usize).ok_or_else(frozen_fault)
}

#[cold]
fn frozen_fault() -> Fault {
    let fault = Fault::new("this would change a top-level value, and those are frozen");
    fault.help(
        "work on a copy, such as `list(items)`; to remember results, use `@cache` of `functools`",
    )
}
