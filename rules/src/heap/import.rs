//! From plain [`Data`] to values. They are counted first, so that their memory is paid at once.

use perfectplay_search::{Fuel, Head, Stop};

use super::compare::Depth;
use super::export::DATA_DEPTH;
use super::pack::LargeValues;
use super::{CELL_BYTES, Handle, Heap, OBJECT_BYTES, Object, Region, Run, Value, make_room};
use crate::data::CONTENT_BYTES;
use crate::{Data, Fallible, Items, Unpacker};

/// Turns one piece of data into values. A large part that occurs many times becomes one value.
#[derive(Default)]
pub(super) struct Importer<'d> {
    /// The large parts that have been counted, with their values once those are made.
    pub(super) large: LargeValues<'d>,
    /// Whether there is a set, a dict or a rare number. Only a heap can make those, one by one.
    pub(super) has_rare: bool,
    pub(super) cells: usize,
    pub(super) texts: usize,
    pub(super) characters: usize,
    /// The data's own memory.
    pub(super) packed_bytes: usize,
}

impl<'d> Importer<'d> {
    pub(super) fn count(&mut self, data: &'d Data, fuel: &Fuel) -> Result<(), Stop> {
        if data.is_large() && self.large.contains_key(data) {
            return Ok(());
        }
        self.large.extend(data.is_large().then_some((data, None)));
        self.packed_bytes += data.own_bytes() + size_of_val(data.large_items()) + CONTENT_BYTES;
        fuel.spend(4 * data.own_bytes())?;
        self.has_rare |= matches!(data, Data::Rare(..));
        let Some((_, items)) = data.nest() else {
            if let Data::Text(text) = data {
                (self.texts, self.characters) =
                    (self.texts + 1, self.characters + text.as_str().chars().count());
            }
            return Ok(());
        };
        let mut unread = items.unpacker();
        while !unread.key.0.is_empty() {
            self.cells += 1;
            match unread.key.head() {
                Head::Elsewhere => self.count(unread.large(), fuel)?,
                Head::Rare(..) => self.has_rare = true,
                Head::Text(1) => _ = unread.key.character(),
                Head::Text(len) => {
                    (self.texts, self.characters) = (self.texts + 1, self.characters + len);
                    (0..len).for_each(|_| _ = unread.key.character());
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Adds what has been counted to `region`, whose indices have the bits of `mark`.
    pub(super) fn make(&mut self, data: &'d Data, region: &mut Region, mark: u32) -> Value {
        if data.is_large()
            && let Some(&Some(known)) = self.large.get(data)
        {
            return known;
        }
        let value = match data {
            Data::None => Value::None,
            Data::Bool(flag) => Value::from(*flag),
            Data::Int(integer) => Value::Int(*integer),
            Data::Text(text) => make_text(text.as_str().chars().collect(), region, mark),
            Data::Tuple(items) => {
                Value::Tuple(self.make_run(&mut items.unpacker(), items.len(), region, mark))
            }
            Data::Rare(..) => unreachable!("the count has found none"),
            Data::Sum(items) => {
                Value::Sum(self.make_run(&mut items.unpacker(), items.len(), region, mark))
            }
        };
        self.large.extend(data.is_large().then_some((data, Some(value))));
        value
    }

    fn make_run(
        &mut self,
        unread: &mut Unpacker<'d>,
        len: usize,
        region: &mut Region,
        mark: u32,
    ) -> Run {
        let start = region.cells.len();
        region.cells.resize(start + len, Value::None);
        for place in start..start + len {
            region.cells[place] = match unread.key.head() {
                Head::Int(integer) => Value::Int(integer),
                Head::None => Value::None,
                Head::Bool(flag) => flag.into(),
                Head::Text(1) => unread.key.character().into(),
                Head::Text(len) => {
                    make_text((0..len).map(|_| unread.key.character()).collect(), region, mark)
                }
                Head::Tuple(len) => Value::Tuple(self.make_run(unread, len, region, mark)),
                Head::Sum(len) => Value::Sum(self.make_run(unread, len, region, mark)),
                Head::Rare(..) => unreachable!("the count has found none"),
                Head::Elsewhere => self.make(unread.large(), region, mark),
            };
        }
        Run::new(if len == 0 { 0 } else { start as u32 | mark }, len)
    }
}

fn make_text(characters: Box<[char]>, region: &mut Region, mark: u32) -> Value {
    if let [only] = *characters {
        return only.into();
    }
    region.objects.push(Object::Text(characters));
    Value::Text(Handle::new((region.objects.len() as u32 - 1) | mark))
}

impl Heap {
    /// A copy of `data` that is this heap's own.
    #[inline]
    pub(crate) fn import(&mut self, data: &Data) -> Fallible<Value> {
        match *data {
            Data::Int(integer) => Ok(Value::Int(integer)),
            _ => self.finish_import(Importer::default(), data),
        }
    }

    /// Copies all of `data` that `import` has no value for yet.
    pub(super) fn finish_import<'d>(
        &mut self,
        mut import: Importer<'d>,
        data: &'d Data,
    ) -> Fallible<Value> {
        refuse_deep(data)?;
        import.count(data, &self.meter.fuel)?;
        if import.has_rare {
            return self.unpack_data(data, &mut Some(import.large));
        }
        let Importer { cells, texts, characters, .. } = import;
        self.meter
            .pay(cells * CELL_BYTES + texts * OBJECT_BYTES + characters * size_of::<char>())?;
        make_room(&mut self.own.cells, cells);
        make_room(&mut self.own.objects, texts);
        Ok(import.make(data, &mut self.own, 0))
    }

    /// A list of `items`.
    pub(crate) fn import_list(&mut self, items: &Items) -> Fallible<Value> {
        let (mut values, mut unread) = (self.buffer(items.len())?, items.unpacker());
        for _ in 0..items.len() {
            values.push(self.import(&unread.data())?);
        }
        self.new_list(values)
    }
}

pub(super) fn refuse_deep(data: &Data) -> Fallible<()> {
    Depth((DATA_DEPTH.0 + 1).saturating_sub(data.depth())).inner().map(drop)
}
