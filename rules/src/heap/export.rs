//! From values to plain [`Data`]. A large value is packed once, however often it is passed.

use std::sync::Arc;

use perfectplay_search::{Head, Nest};

use super::compare::Depth;
use super::remembered::ENTRY_BYTES;
use super::{Handle, Heap, Value};
use crate::syntax::Type;
use crate::{Data, Fallible, Fault, Packer};

/// No sequence of up to so many integers is large.
const FEW_INTEGERS: usize = 11;

/// What an export has read that may change later.
enum Changeable {
    /// A list, a set or a dict.
    Object(Handle),
    Export(u64),
}

pub(super) const DATA_DEPTH: Depth = Depth(Data::MOST_DEPTH);

pub(super) fn not_data(value: Value) -> Fault {
    let fault =
        Fault::new(format!("{} cannot be part of a state, a case or a parameter", value.kind()));
    fault.help(match value {
        Value::Generator(_) | Value::Deque(_)
        | Value::Range(_)
        | Value::Keys(_)
        | Value::Values(_)
        | Value::Items(_) => {
            "write `tuple(...)` around it; to yield each of its items, write `yield from`"
        }
        _ if value.record(Type::Score).is_some() => "a `Score` needs `PLAY = \"scoring\"`, and `moves` yields it alone",
        Value::Record(record) if matches!(record.class(), Type::Again | Type::Chance | Type::Cost | Type::Ending) => {
            "it stands for a whole move, so it cannot be in a `Sum` or a tuple: yield it alone, with `Cost` outermost"
        }
        _ => "those are made of numbers, booleans, None, strings, tuples, sets and dicts",
    })
}

impl Heap {
    pub(crate) fn export(&mut self, value: Value) -> Fallible<Data> {
        if let Value::Int(integer) = value {
            return Ok(Data::Int(integer));
        }
        let allowance = Arc::clone(self.meter.fuel.allowance());
        let pack =
            |packer: &mut Packer| self.export_into(packer, value, DATA_DEPTH, &mut Vec::new());
        let data = Packer::pack(Some(&allowance), pack)?;
        if data.size() > Data::MOST_SIZE {
            return Err(Fault::limit("a case or a parameter may take at most 1 GiB"));
        }
        Ok(data)
    }

    /// `read` gains what has been read, and what no remembered export holds yet.
    #[inline]
    fn export_into(
        &mut self,
        packer: &mut Packer,
        value: Value,
        depth: Depth,
        read: &mut Vec<Changeable>,
    ) -> Fallible<()> {
        Ok(match value {
            Value::None => packer.scalar(Head::None),
            Value::Bool(flag) => packer.scalar(Head::Bool(flag != 0)),
            Value::Int(integer) => packer.scalar(Head::Int(integer)),
            Value::Char(only) => packer.text(only.get().encode_utf8(&mut [0; 4])).map(drop),
            _ => return self.export_other(packer, value, depth, read),
        }?)
    }

    fn export_other(
        &mut self,
        packer: &mut Packer,
        value: Value,
        depth: Depth,
        read: &mut Vec<Changeable>,
    ) -> Fallible<()> {
        let sequence = match value {
            Value::Text(_) | Value::Tuple(_) | Value::List(_) => value,
            Value::Sum(run) => Value::Tuple(run),
            Value::Set(_)
            | Value::Dict(_)
            | Value::Big(_)
            | Value::Float(_)
            | Value::Fraction(_) => value,
            _ => return Err(not_data(value)),
        };
        if !self.has_few_integers(sequence)
            && let Some((known, export)) = self.exported(value)
            && known.depth() <= depth.0
        {
            read.extend(export.map(Changeable::Export));
            return Ok(packer.data(&known)?);
        }
        let rare = self.rare_items(value, false)?;
        let len = rare
            .as_ref()
            .map_or_else(|| self.collection_len(sequence), |(_, items)| Ok(items.len()))?;
        let (_rare, read_before) =
            (self.meter.lend(rare.as_ref().map_or(0, |_| len * size_of::<Value>()))?, read.len());
        self.meter.spend(4 + 2 * len)?;
        if let (Value::List(object) | Value::Set(object) | Value::Dict(object), None) =
            (value, value.slot())
        {
            self.meter.reserve(read, 1)?;
            read.push(Changeable::Object(object));
        }
        let large = match self.as_text(value) {
            Some(text) => {
                let _copy = self.meter.lend(4 * len)?;
                packer.text(&String::from_iter(&*text))?
            }
            None => packer.nest(
                rare.as_ref()
                    .map_or(if sequence == value { Nest::Tuple } else { Nest::Sum }, |rare| rare.0),
                |packer| {
                    let depth = depth.inner()?;
                    for index in 0..len {
                        let item = rare
                            .as_ref()
                            .map_or_else(|| self.item(sequence, index), |rare| Some(rare.1[index]));
                        let item = item.expect("nothing changes it meanwhile");
                        self.export_into(packer, item, depth, read)?;
                    }
                    Fallible::Ok(())
                },
            )?,
        };
        large.map_or(Ok(()), |data| self.remember(value, data, read, read_before))
    }

    /// What a large value has been exported as, with the number of that export if it can go stale.
    fn exported(&self, value: Value) -> Option<(Data, Option<u64>)> {
        match value.slot() {
            Some(slot) => Some((self.frozen_export(slot, value)?, None)),
            None => self.remembered.get(value).map(|(data, export)| (data.clone(), Some(*export))),
        }
    }

    fn remember(
        &mut self,
        value: Value,
        data: Data,
        read: &mut Vec<Changeable>,
        read_before: usize,
    ) -> Fallible<()> {
        self.meter.pay(data.own_bytes() + ENTRY_BYTES)?;
        if let Some(slot) = value.slot() {
            self.remember_frozen(slot, value, data);
            return Ok(());
        }
        let new = self.remembered.insert(value, data);
        for changeable in read.drain(read_before..) {
            match changeable {
                Changeable::Export(export) => _ = self.remembered.follow(export, new),
                Changeable::Object(object) => {
                    let watch = self.own.objects[object.index() as usize].watch();
                    self.remembered.watch(watch.expect("these have one"), new);
                }
            }
        }
        read.push(Changeable::Export(new));
        Ok(())
    }

    #[inline]
    fn has_few_integers(&self, sequence: Value) -> bool {
        let is_integer = |item: &Value| matches!(item, Value::Int(_));
        self.as_items(sequence)
            .is_some_and(|items| items.len() <= FEW_INTEGERS && items.iter().all(is_integer))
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

    /// The same value, with tuples for its lists, and its sets and dicts frozen.
    #[inline]
    pub(crate) fn as_state(&mut self, value: Value) -> Fallible<Value> {
        if self.is_of_few_integers(value) { Ok(value) } else { self.frozen_copy(value) }
    }

    #[inline]
    fn is_of_few_integers(&self, value: Value) -> bool {
        matches!(value, Value::Int(_))
            || matches!(value, Value::Tuple(_)) && self.has_few_integers(value)
    }

    fn frozen_copy(&mut self, value: Value) -> Fallible<Value> {
        if self.can_change(value, DATA_DEPTH)? {
            let data = self.export(value)?;
            return self.import(&data);
        }
        Ok(value)
    }

    fn can_change(&self, value: Value, depth: Depth) -> Fallible<bool> {
        match value {
            Value::None | Value::Bool(_) | Value::Int(_) | Value::Char(_) | Value::Text(_) => {
                Ok(false)
            }
            Value::Sum(_) | Value::Big(_) | Value::Float(_) | Value::Fraction(_) => Ok(false),
            Value::List(_) => Ok(true),
            Value::Set(table) | Value::Dict(table) => Ok(!self.table(table).is_hashable),
            Value::Tuple(run) => {
                self.meter.spend(run.len())?;
                for &item in self.cells(run) {
                    if !matches!(item, Value::Int(_)) && self.can_change(item, depth.inner()?)? {
                        return Ok(true);
                    }
                }
                Ok(false)
            }
            _ => Err(not_data(value)),
        }
    }
}
