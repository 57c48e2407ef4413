//! Between values and plain [`Data`]. A large value is converted once, however often it is passed.

use std::collections::HashMap;

use foldhash::fast::RandomState;

use super::collect::Collector;
use super::compare::Depth;
use super::{Handle, Heap, Object, Value};
use crate::{Data, Fallible, Fault, Text};

const ENTRY_BYTES: usize = 128;
/// A value that holds one part many times is small here, and large to all who walk it.
const MOST_DATA_BYTES: usize = 1 << 30;

/// What has been converted. An entry goes when its value is collected.
#[derive(Clone, Default)]
pub(super) struct Conversions {
    exported: HashMap<Value, Data, RandomState>,
    /// By the address of the data, which stays its own while it is held here.
    imported: HashMap<(usize, bool), (Data, Value), RandomState>,
}

impl Conversions {
    pub(super) fn forget_exports(&mut self) {
        self.exported = HashMap::default();
    }

    /// Returns the memory of what is kept.
    pub(super) fn keep_survivors(&mut self, collector: &mut Collector) -> usize {
        let survivor = |(value, data)| Some((collector.survivor(value)?, data));
        self.exported = self.exported.drain().filter_map(survivor).collect();
        self.imported
            .retain(|_, (_, value)| collector.survivor(*value).map(|new| *value = new).is_some());
        let own_bytes = |data: &Data| match data {
            Data::Tuple(items) | Data::Sum(items) => {
                let small = items.iter().filter(|item| !item.is_large()).map(Data::bytes);
                size_of_val(&items[..]) + small.sum::<usize>()
            }
            _ => data.bytes(),
        };
        self.exported.values().map(own_bytes).sum::<usize>()
            + (self.exported.len() + self.imported.len()) * ENTRY_BYTES
    }
}

pub(super) const DATA_DEPTH: Depth = Depth(Data::MOST_DEPTH);

pub(super) fn not_data(value: Value) -> Fault {
    let fault =
        Fault::new(format!("{} cannot be part of a state, a case or a parameter", value.kind()));
    fault.help(match value {
        Value::Set(_) => "write `tuple(sorted(items))`",
        Value::Dict(_) => "write `tuple(sorted(items.items()))`",
        Value::Generator(_)
        | Value::Range(_)
        | Value::Keys(_)
        | Value::Values(_)
        | Value::Items(_) => {
            "write `tuple(...)` around it; to yield each of its items, write `yield from`"
        }
        Value::Score(_) => "a `Score` needs `PLAY = \"scoring\"`, and `moves` yields it alone",
        _ => "those are made of integers, booleans, None, strings and tuples",
    })
}

impl Heap {
    pub(crate) fn export(&mut self, value: Value) -> Fallible<Data> {
        let data = self.export_within(value, DATA_DEPTH, &mut Vec::new())?;
        if data.bytes() > MOST_DATA_BYTES {
            return Err(Fault::limit("a case or a parameter may take at most 1 GiB"));
        }
        Ok(data)
    }

    /// `lists` gains those that were read and that no remembered export holds yet.
    fn export_within(
        &mut self,
        value: Value,
        depth: Depth,
        lists: &mut Vec<Handle>,
    ) -> Fallible<Data> {
        match value {
            Value::None => return Ok(Data::None),
            Value::Bool(flag) => return Ok(Data::Bool(flag != 0)),
            Value::Int(integer) => return Ok(Data::Int(integer)),
            // Long lists of pairs are common, and so small a tuple is never remembered.
            Value::Tuple(run)
                if depth.0 > 0
                    && let [Value::Int(a), Value::Int(b)] = *self.cells(run) =>
            {
                self.meter.pay(ENTRY_BYTES + 2 * size_of::<Data>())?;
                return Ok(Data::tuple([a, b]));
            }
            _ => {}
        }
        if let Some(known) =
            self.conversions.exported.get(&value).filter(|known| known.depth() <= depth.0)
        {
            return Ok(known.clone());
        }
        let lists_before = lists.len();
        let data = match value {
            Value::Char(_) | Value::Text(_) => {
                self.meter.pay(ENTRY_BYTES + self.collection_len(value)?)?;
                Data::Text(Text::new(&self.text(value)?.iter().collect::<String>()))
            }
            Value::Tuple(_) => Data::tuple(self.export_items(value, depth, lists)?),
            Value::Sum(run) => Data::sum(self.export_items(Value::Tuple(run), depth, lists)?),
            Value::List(list) => {
                lists.push(list);
                Data::tuple(self.export_items(value, depth, lists)?)
            }
            _ => return Err(not_data(value)),
        };
        if data.is_large() {
            for list in lists.drain(lists_before..) {
                if let Some(Object::List { is_exported, .. }) =
                    self.own.objects.get_mut(list.index() as usize)
                {
                    *is_exported = true;
                }
            }
            self.conversions.exported.insert(value, data.clone());
        }
        Ok(data)
    }

    fn export_items(
        &mut self,
        sequence: Value,
        depth: Depth,
        lists: &mut Vec<Handle>,
    ) -> Fallible<Vec<Data>> {
        let (mut items, depth) = (self.buffer(self.collection_len(sequence)?)?, depth.inner()?);
        self.meter.pay(ENTRY_BYTES)?;
        while let Some(item) = self.item(sequence, items.len()) {
            items.push(self.export_within(item, depth, lists)?);
        }
        Ok(items)
    }

    #[inline]
    pub(crate) fn import(&mut self, data: &Data) -> Fallible<Value> {
        self.import_within(data, DATA_DEPTH)
    }

    pub(crate) fn import_list(&mut self, items: &[Data]) -> Fallible<Value> {
        let values = self.import_items(items, DATA_DEPTH)?;
        self.new_list(values)
    }

    fn import_items(&mut self, items: &[Data], depth: Depth) -> Fallible<Vec<Value>> {
        let (mut values, depth) = (self.buffer(items.len())?, depth.inner()?);
        for item in items {
            values.push(self.import_within(item, depth)?);
        }
        Ok(values)
    }

    #[inline]
    fn import_within(&mut self, data: &Data, depth: Depth) -> Fallible<Value> {
        match data {
            Data::Int(integer) => Ok(Value::Int(*integer)),
            Data::Tuple(items)
                if depth.0 > 0
                    && let [Data::Int(a), Data::Int(b)] = items[..] =>
            {
                self.new_tuple(&[Value::Int(a), Value::Int(b)])
            }
            _ => self.import_any(data, depth),
        }
    }

    fn import_any(&mut self, data: &Data, depth: Depth) -> Fallible<Value> {
        let address = if data.is_large() { data.address() } else { None };
        if let Some((_, known)) =
            address.and_then(|address| self.conversions.imported.get(&address))
        {
            return Ok(*known);
        }
        let value = match data {
            Data::None => Value::None,
            Data::Bool(flag) => Value::from(*flag),
            Data::Int(integer) => Value::Int(*integer),
            Data::Text(text) => self.text_of(text.as_str())?,
            Data::Tuple(items) | Data::Sum(items) => {
                let values = self.import_items(items, depth)?;
                if let Data::Sum(_) = data {
                    self.new_sum(&values)?
                } else {
                    self.new_tuple(&values)?
                }
            }
        };
        if let Some(address) = address {
            self.meter.pay(2 * ENTRY_BYTES)?;
            self.conversions.imported.insert(address, (data.clone(), value));
            self.conversions.exported.insert(value, data.clone());
        }
        Ok(value)
    }

    /// `Sum(positions…)`, in which no part is a sum.
    pub(crate) fn new_sum(&mut self, positions: &[Value]) -> Fallible<Value> {
        if positions.iter().all(|&position| self.is_of_few_integers(position)) {
            return self.new_run(positions).map(Value::Sum);
        }
        let count = |position: &Value| if let Value::Sum(run) = position { run.len() } else { 1 };
        let mut parts = self.buffer(positions.iter().map(count).sum())?;
        for &position in positions {
            match position {
                Value::Sum(run) => parts.extend_from_slice(self.cells(run)),
                _ => parts.push(self.as_state(position)?),
            }
        }
        self.new_run(&parts).map(Value::Sum)
    }

    /// The same value, with tuples for its lists.
    #[inline]
    pub(crate) fn as_state(&mut self, value: Value) -> Fallible<Value> {
        if self.is_of_few_integers(value) { Ok(value) } else { self.without_lists(value) }
    }

    #[inline]
    fn is_of_few_integers(&self, value: Value) -> bool {
        let is_integer = |item: &Value| matches!(item, Value::Int(_));
        match value {
            Value::Tuple(run) => run.len() <= 8 && self.cells(run).iter().all(is_integer),
            _ => is_integer(&value),
        }
    }

    fn without_lists(&mut self, value: Value) -> Fallible<Value> {
        if self.has_list(value, DATA_DEPTH)? {
            let data = self.export(value)?;
            return self.import(&data);
        }
        Ok(value)
    }

    fn has_list(&self, value: Value, depth: Depth) -> Fallible<bool> {
        match value {
            Value::None | Value::Bool(_) | Value::Int(_) | Value::Char(_) | Value::Text(_) => {
                Ok(false)
            }
            Value::Sum(_) => Ok(false),
            Value::List(_) => Ok(true),
            Value::Tuple(run) => {
                self.meter.spend(run.len())?;
                for &item in self.cells(run) {
                    if !matches!(item, Value::Int(_)) && self.has_list(item, depth.inner()?)? {
                        return Ok(true);
                    }
                }
                Ok(false)
            }
            _ => Err(not_data(value)),
        }
    }
}
