//! Dicts and sets. A set is a dict whose values are all `None`.

use hashbrown::HashTable;

use super::remembered::{Remembered, Watch};
use super::sort_by;
use super::{Handle, Heap, Object, Region, Value, own_object};
use crate::Fallible;
use crate::syntax::Type;

/// An entry's places in an index that is doubling.
const INDEX_BYTES: usize = 18;

#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    hash: u64,
    /// `Unset` once it is removed.
    pub(super) key: Value,
    pub(super) value: Value,
}

#[derive(Clone, Debug)]
pub(crate) struct Dictionary {
    pub(crate) class: Type,
    /// What a `defaultdict` calls for a missing key. Otherwise `None`.
    pub(crate) factory: Value,
    pub(super) watch: Watch,
    /// Whether it is a frozenset, or a dict of a state, a case or a parameter.
    pub(super) is_hashable: bool,
    /// In the order of insertion.
    pub(super) entries: Vec<Entry>,
    index: HashTable<u32>,
    /// How often a key has come or gone, so that a loop notices.
    pub(super) changes: i64,
}

impl Dictionary {
    pub(crate) fn len(&self) -> usize {
        self.index.len()
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>() + self.entries.capacity() * (size_of::<Entry>() + INDEX_BYTES)
    }

    pub(crate) fn pairs(&self) -> impl DoubleEndedIterator<Item = (Value, Value)> {
        let present = self.entries.iter().filter(|entry| entry.key != Value::Unset);
        present.map(|entry| (entry.key, entry.value))
    }

    fn add_to_index(&mut self, place: usize) {
        let hash_at = |&place: &u32| self.entries[place as usize].hash;
        self.index.insert_unique(self.entries[place].hash, place as u32, hash_at);
    }

    fn drop_removed(&mut self) {
        self.entries.retain(|entry| entry.key != Value::Unset);
        self.entries.shrink_to_fit();
        self.index = HashTable::with_capacity(self.entries.len());
        for place in 0..self.entries.len() {
            self.add_to_index(place);
        }
    }
}

fn own_table<'a>(
    own: &'a mut Region,
    remembered: &mut Remembered,
    handle: Handle,
) -> Fallible<&'a mut Dictionary> {
    match own_object(own, handle)? {
        Object::Table(table) => remembered.note_change(&mut table.watch).map(|()| &mut **table),
        _ => unreachable!("the handle is a table's"),
    }
}

impl Heap {
    pub(crate) fn new_table(&mut self, class: Type, factory: Value) -> Fallible<Handle> {
        self.meter.pay(size_of::<Dictionary>())?;
        let (entries, index, watch) = Default::default();
        let table =
            Dictionary { class, factory, watch, is_hashable: false, entries, index, changes: 0 };
        self.new_object(Object::Table(Box::new(table)))
    }

    /// Makes a new set a frozenset, or a new dict its like.
    pub(crate) fn freeze_table(&mut self, handle: Handle) -> Fallible<()> {
        let table = own_table(&mut self.own, &mut self.remembered, handle)?;
        table.class = if table.class == Type::Set { Type::FrozenSet } else { table.class };
        table.is_hashable = true;
        table.watch.lock();
        Ok(())
    }

    /// Gives `target` the entries of `source`, which is new and is left empty.
    pub(crate) fn replace_table(&mut self, target: Handle, source: Handle) -> Fallible<()> {
        let source = own_table(&mut self.own, &mut self.remembered, source)?;
        let content = (std::mem::take(&mut source.entries), std::mem::take(&mut source.index));
        let target = own_table(&mut self.own, &mut self.remembered, target)?;
        (target.entries, target.index) = content;
        target.changes += 1;
        Ok(())
    }

    /// A copy that may change.
    pub(crate) fn copy_table(&mut self, handle: Handle, class: Type) -> Fallible<Handle> {
        self.meter.pay(self.table(handle).bytes())?;
        let old = self.table(handle);
        let factory = if class == old.class { old.factory } else { Value::None };
        let copy = Dictionary {
            class,
            factory,
            watch: Watch::default(),
            is_hashable: false,
            ..old.clone()
        };
        self.new_object(Object::Table(Box::new(copy)))
    }

    pub(crate) fn table(&self, handle: Handle) -> &Dictionary {
        match self.object(handle) {
            Object::Table(table) => table,
            _ => unreachable!("the handle is a table's"),
        }
    }

    /// The hash of `key`, and the place of its entry.
    fn find(&self, handle: Handle, key: Value) -> Fallible<(u64, Option<usize>)> {
        let (table, hash) = (self.table(handle), self.hash(key)?);
        for &place in table.index.iter_hash(hash) {
            let entry = &table.entries[place as usize];
            if entry.hash == hash && self.equal(entry.key, key)? {
                return Ok((hash, Some(place as usize)));
            }
        }
        Ok((hash, None))
    }

    pub(crate) fn lookup(&self, handle: Handle, key: Value) -> Fallible<Option<Value>> {
        Ok(self.find(handle, key)?.1.map(|place| self.table(handle).entries[place].value))
    }

    pub(crate) fn insert(&mut self, handle: Handle, key: Value, value: Value) -> Fallible<()> {
        let (hash, place) = self.find(handle, key)?;
        if let Some(place) = place {
            own_table(&mut self.own, &mut self.remembered, handle)?.entries[place].value = value;
            return Ok(());
        }
        let table = own_table(&mut self.own, &mut self.remembered, handle)?;
        let capacity = table.entries.capacity();
        self.meter.reserve(&mut table.entries, 1)?;
        self.meter.pay((table.entries.capacity() - capacity) * INDEX_BYTES)?;
        table.entries.push(Entry { hash, key, value });
        table.add_to_index(table.entries.len() - 1);
        table.changes += 1;
        Ok(())
    }

    pub(crate) fn remove(&mut self, handle: Handle, key: Value) -> Fallible<Option<Value>> {
        let (hash, place) = self.find(handle, key)?;
        let table = own_table(&mut self.own, &mut self.remembered, handle)?;
        let Some(place) = place else { return Ok(None) };
        if let Ok(slot) = table.index.find_entry(hash, |&other| other as usize == place) {
            slot.remove();
        }
        let removed = Entry { hash, key: Value::Unset, value: Value::None };
        let value = std::mem::replace(&mut table.entries[place], removed).value;
        table.changes += 1;
        // So the last entry is always at hand.
        while table.entries.pop_if(|last| last.key == Value::Unset).is_some() {}
        // So a walk over the entries takes time in proportion to those that are present.
        if table.entries.len() > 2 * table.len() + 8 {
            let _copy = self.meter.lend(table.bytes() / 2)?;
            table.drop_removed();
        }
        Ok(Some(value))
    }

    /// The members of a set, in the order in which loops take them.
    pub(crate) fn ascending(&self, set: Handle) -> Fallible<Vec<Value>> {
        let table = self.table(set);
        let _scratch = self.meter.lend(table.len() * size_of::<Value>())?;
        let mut members = Vec::with_capacity(table.len());
        members.extend(table.pairs().map(|(key, _)| key));
        sort_by(&self.meter, &mut members, |&member| member, |a, b| self.order_in_set(a, b))?;
        Ok(members)
    }
}
