//! Builds [`Data`] item by item, and reads it back. Equal values get equal bytes, however they came.

use std::sync::{Arc, OnceLock};
use std::{mem, slice};

use perfectplay_search::{
    Allowance, Head, KeyReader, Lease, Nest, Reservation, Stop, write_head, write_number,
};

use super::{Content, Data, Items, LARGE_BYTES, Packed, Text};

/// What large content costs beyond its bytes.
pub(crate) const CONTENT_BYTES: usize = 192;
/// A buffer up to this size is not counted.
const FREE_BYTES: usize = 16 << 10;

/// Packs one value.
#[derive(Default)]
pub struct Packer {
    bytes: Vec<u8>,
    large: Vec<Data>,
    open: OpenTuple,
    memory: Option<Lease>,
    /// What has been paid for the large parts so far.
    reserved_bytes: usize,
}

/// The innermost tuple or sum that is being packed.
#[derive(Clone, Copy, Default)]
struct OpenTuple {
    first_byte: usize,
    first_large: usize,
    len: usize,
    /// That of its deepest item.
    depth: usize,
    nest: Nest,
}

impl Packer {
    /// The one value that `add` adds. Its large parts are paid for from `allowance`.
    pub fn pack<E: From<Stop>>(
        allowance: Option<&Arc<Allowance>>,
        add: impl FnOnce(&mut Self) -> Result<(), E>,
    ) -> Result<Data, E> {
        let mut packer = Self { memory: allowance.map(Lease::new), ..Self::default() };
        add(&mut packer)?;
        let mut unread = Unpacker::new(&packer.bytes, &packer.large);
        let Some((nest, len)) = unread.key.head().nest() else {
            return Ok(Unpacker::new(&packer.bytes, &packer.large).data());
        };
        let (first_byte, depth) = (packer.bytes.len() - unread.key.0.len(), packer.open.depth - 1);
        Ok(packer.split_off(OpenTuple { first_byte, first_large: 0, len, depth, nest }, None))
    }

    pub(super) fn pack_items(nest: Nest, items: impl IntoIterator<Item: Into<Data>>) -> Data {
        let add =
            |packer: &mut Self| items.into_iter().try_for_each(|item| packer.data(&item.into()));
        Self::pack(None, |packer| packer.nest(nest, add).map(drop)).expect("nothing limits it")
    }

    /// Adds `None`, a boolean or an integer.
    #[inline]
    pub fn scalar(&mut self, head: Head) -> Result<(), Stop> {
        self.make_room(0)?;
        write_head(&mut self.bytes, head);
        self.open.len += 1;
        Ok(())
    }

    /// Adds a string. It returns a large one as the data that it has become.
    pub fn text(&mut self, text: &str) -> Result<Option<Data>, Stop> {
        if text.len() >= LARGE_BYTES {
            let memory = self.reserve(text.len())?;
            return self.add_large(Data::Text(Text(Content::new(text.into(), memory))));
        }
        self.scalar(Head::Text(text.chars().count()))?;
        text.chars().for_each(|character| write_number(&mut self.bytes, character.into()));
        Ok(None)
    }

    /// Adds a value that is made of what `add` adds. It returns a large one as the data that it has become.
    #[inline]
    pub fn nest<E: From<Stop>>(
        &mut self,
        nest: Nest,
        add: impl FnOnce(&mut Self) -> Result<(), E>,
    ) -> Result<Option<Data>, E> {
        if self.joins(nest) {
            return add(self).map(|()| None);
        }
        let (first_byte, first_large) = (self.bytes.len(), self.large.len());
        let outer = mem::replace(
            &mut self.open,
            OpenTuple { first_byte, first_large, len: 0, depth: 0, nest },
        );
        add(self)?;
        let inner = mem::replace(&mut self.open, outer);
        let own_bytes = self.bytes.len() - first_byte;
        if own_bytes >= LARGE_BYTES {
            let memory = self.reserve(own_bytes + size_of_val(&self.large[first_large..]))?;
            let data = self.split_off(inner, memory);
            return Ok(self.add_large(data)?);
        }
        self.scalar(nest.head(inner.len))?;
        self.bytes[first_byte..].rotate_left(own_bytes);
        self.open.depth = self.open.depth.max(inner.depth + 1);
        Ok(None)
    }

    /// Adds any value. A large one is shared, and not copied.
    #[inline]
    pub fn data(&mut self, data: &Data) -> Result<(), Stop> {
        match data {
            Data::None => self.scalar(Head::None),
            Data::Bool(flag) => self.scalar(Head::Bool(*flag)),
            Data::Int(integer) => self.scalar(Head::Int(*integer)),
            _ if data.is_large() && !data.nest().is_some_and(|(nest, _)| self.joins(nest)) => {
                self.add_large(data.clone()).map(drop)
            }
            Data::Text(text) => self.text(text.as_str()).map(drop),
            _ => {
                let (nest, items) = data.nest().expect("nothing else is left");
                self.nest(nest, |packer| packer.copy(&items.0.value)).map(drop)
            }
        }
    }

    /// No part of a sum is a sum.
    fn joins(&self, nest: Nest) -> bool {
        nest == Nest::Sum && self.open.nest == Nest::Sum
    }

    fn copy(&mut self, items: &Packed) -> Result<(), Stop> {
        self.make_room(items.bytes.len() + size_of_val(&*items.large))?;
        self.bytes.extend_from_slice(&items.bytes);
        self.large.extend_from_slice(&items.large);
        self.open.len += items.len;
        self.open.depth = self.open.depth.max(items.depth - 1);
        Ok(())
    }

    fn add_large(&mut self, data: Data) -> Result<Option<Data>, Stop> {
        self.scalar(Head::Elsewhere)?;
        self.open.depth = self.open.depth.max(data.depth());
        self.large.push(data.clone());
        Ok(Some(data))
    }

    fn split_off(&mut self, tuple: OpenTuple, memory: Option<Reservation>) -> Data {
        let bytes: Box<[u8]> = self.bytes.drain(tuple.first_byte..).as_slice().into();
        let large: Box<[Data]> = self.large.drain(tuple.first_large..).collect();
        let size = large.iter().map(Data::size).fold(bytes.len(), usize::saturating_add);
        let (len, depth, items) = (tuple.len, tuple.depth + 1, OnceLock::new());
        let items = Items(Content::new(Packed { bytes, large, len, depth, size, items }, memory));
        match tuple.nest {
            Nest::Tuple => Data::Tuple(items),
            Nest::Sum => Data::Sum(items),
            rare => Data::Rare(rare, items),
        }
    }

    /// The buffers may be half empty.
    #[inline]
    fn make_room(&mut self, more: usize) -> Result<(), Stop> {
        let bytes = 2 * (self.bytes.len() + size_of_val(&self.large[..]) + more);
        match &mut self.memory {
            Some(memory) if bytes > FREE_BYTES => memory.cover(bytes),
            _ => Ok(()),
        }
    }

    /// The memory of the large parts that it has made.
    pub fn reserved_bytes(&self) -> usize {
        self.reserved_bytes
    }

    /// A part counts towards the work's size until the whole is packed.
    fn reserve(&mut self, bytes: usize) -> Result<Option<Reservation>, Stop> {
        let Some(memory) = &mut self.memory else { return Ok(None) };
        let reserved = memory.allowance().reserve(bytes + CONTENT_BYTES)?;
        memory.pin(reserved.bytes())?;
        self.reserved_bytes += reserved.bytes();
        Ok(Some(reserved))
    }
}

impl Data {
    /// A tuple of `items`.
    pub fn tuple(items: impl IntoIterator<Item: Into<Self>>) -> Self {
        Packer::pack_items(Nest::Tuple, items)
    }

    /// The position in which `parts` are played side by side.
    pub fn sum(parts: impl IntoIterator<Item: Into<Self>>) -> Self {
        Packer::pack_items(Nest::Sum, parts)
    }
}

impl FromIterator<Data> for Items {
    fn from_iter<I: IntoIterator<Item = Data>>(items: I) -> Self {
        Data::tuple(items).items().expect("it is a tuple").clone()
    }
}

/// The unread items of a tuple or a sum.
#[derive(Clone)]
pub struct Unpacker<'a> {
    /// Their bytes.
    pub key: KeyReader<'a>,
    large: slice::Iter<'a, Data>,
}

impl<'a> Unpacker<'a> {
    pub(crate) fn new(bytes: &'a [u8], large: &'a [Data]) -> Self {
        Self { key: KeyReader(bytes), large: large.iter() }
    }

    /// The value that a [`Head::Elsewhere`] stands for.
    pub fn large(&mut self) -> &'a Data {
        self.large.next().expect("each has its value")
    }

    /// The next item.
    pub fn data(&mut self) -> Data {
        self.data_within(&mut { usize::MAX })
    }

    /// Stops after `room` characters and values.
    fn data_within(&mut self, room: &mut usize) -> Data {
        *room = room.saturating_sub(1);
        match self.key.head() {
            Head::None => Data::None,
            Head::Bool(flag) => Data::Bool(flag),
            Head::Int(integer) => Data::Int(integer),
            Head::Elsewhere => self.large().clone(),
            Head::Text(len) => {
                let text: String = (0..len.min(*room)).map(|_| self.key.character()).collect();
                *room = room.saturating_sub(len);
                text.as_str().into()
            }
            // A part of a number would be another number.
            Head::Rare(nest @ (Nest::Big | Nest::Float | Nest::Fraction), len) => {
                *room = room.saturating_sub(len);
                Packer::pack_items(nest, Vec::from_iter((0..len).map(|_| self.data())))
            }
            head @ (Head::Tuple(_) | Head::Sum(_) | Head::Rare(..)) => {
                let (nest, len) = head.nest().expect("it is one");
                let items = (0..len).map_while(|_| (*room > 0).then(|| self.data_within(room)));
                Packer::pack_items(nest, Vec::from_iter(items))
            }
        }
    }
}

/// The state that `key` stands for, to be shown: only its first thousand values are kept.
pub fn unpack(key: &[u8]) -> Data {
    Unpacker::new(key, &[]).data_within(&mut 1000)
}
