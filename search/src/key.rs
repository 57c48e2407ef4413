//! States as short strings of bytes, which are the keys of tables.
//!
//! Every value starts with a number in base 128. An even one is twice an integer. An odd one has a
//! [`Tag`] and a length, and that many characters or values follow. So equal bytes mean equal
//! states, and no key is the start of another.

use crate::{Data, Point, Text};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Tag {
    Tuple,
    Text,
    Sum,
    /// Its length is one of the constants below.
    Other,
}

pub(crate) const NONE: usize = 0;
pub(crate) const FALSE: usize = 1;
pub(crate) const TRUE: usize = 2;
/// The complement of a negative integer follows.
const NEGATIVE: usize = 3;

/// The start of a value.
#[derive(Clone, Copy)]
pub(crate) enum Head {
    None,
    Bool(bool),
    Int(i64),
    Text(usize),
    Tuple(usize),
    Sum(usize),
}

#[inline(always)]
pub(crate) fn write_number(out: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

#[inline]
fn head_number(tag: Tag, len: usize) -> u64 {
    (len as u64) << 3 | (tag as u64) << 1 | 1
}

#[inline]
pub(crate) fn write_head(out: &mut Vec<u8>, tag: Tag, len: usize) {
    write_number(out, head_number(tag, len));
}

#[inline(always)]
pub(crate) fn write_integer(out: &mut Vec<u8>, integer: i64) {
    if integer < 0 {
        write_negative(out, integer)
    } else {
        write_number(out, (integer as u64) << 1)
    }
}

fn write_negative(out: &mut Vec<u8>, integer: i64) {
    write_head(out, Tag::Other, NEGATIVE);
    write_number(out, !integer as u64);
}

/// The one byte of an integer from 0 to 63.
#[inline]
pub(crate) fn byte_of_small(integer: i64) -> Option<u8> {
    if (0..64).contains(&integer) { Some((integer as u8) << 1) } else { None }
}

/// The unread bytes of a key.
pub(crate) struct KeyReader<'a>(pub(crate) &'a [u8]);

impl KeyReader<'_> {
    #[inline]
    fn number(&mut self) -> u64 {
        let (mut number, mut shift) = (0, 0);
        while let Some((&byte, rest)) = self.0.split_first() {
            (self.0, number, shift) = (rest, number | u64::from(byte & 0x7f) << shift, shift + 7);
            if byte < 0x80 {
                break;
            }
        }
        number
    }

    pub(crate) fn character(&mut self) -> char {
        char::from_u32(self.number() as u32).expect("a character was packed")
    }

    #[inline]
    pub(crate) fn head(&mut self) -> Head {
        let number = self.number();
        if number & 1 == 0 {
            return Head::Int((number >> 1) as i64);
        }
        let tag = [Tag::Tuple, Tag::Text, Tag::Sum, Tag::Other][(number >> 1 & 3) as usize];
        match (tag, (number >> 3) as usize) {
            (Tag::Tuple, len) => Head::Tuple(len),
            (Tag::Text, len) => Head::Text(len),
            (Tag::Sum, len) => Head::Sum(len),
            (Tag::Other, NONE) => Head::None,
            (Tag::Other, NEGATIVE) => Head::Int(!(self.number() as i64)),
            (Tag::Other, flag) => Head::Bool(flag == TRUE),
        }
    }

    /// Reads the start of a state that `moves` takes as several arguments.
    #[inline]
    pub(crate) fn tuple_len(&mut self) -> usize {
        match self.head() {
            Head::Tuple(len) => len,
            _ => unreachable!("a state is checked when it is packed"),
        }
    }

    fn skip(&mut self) {
        match self.head() {
            Head::None | Head::Bool(_) | Head::Int(_) => {}
            Head::Text(len) => (0..len).for_each(|_| _ = self.number()),
            Head::Tuple(len) | Head::Sum(len) => (0..len).for_each(|_| self.skip()),
        }
    }

    /// Stops after `room` characters and values.
    fn data(&mut self, room: &mut usize) -> Data {
        *room = room.saturating_sub(1);
        let head = self.head();
        let mut items = |len: usize| {
            (0..len).map_while(|_| if *room > 0 { Some(self.data(room)) } else { None }).collect()
        };
        match head {
            Head::None => Data::None,
            Head::Bool(flag) => Data::Bool(flag),
            Head::Int(integer) => Data::Int(integer),
            Head::Tuple(len) => Data::Tuple(items(len)),
            Head::Sum(len) => Data::Sum(items(len)),
            Head::Text(len) => {
                let text: String = (0..len.min(*room)).map(|_| self.character()).collect();
                *room = room.saturating_sub(len);
                Data::Text(Text::new(&text))
            }
        }
    }
}

/// The state that `key` stands for, to be shown: only its first thousand values are kept.
pub fn unpack(key: &[u8]) -> Data {
    KeyReader(key).data(&mut 1000)
}

/// A state of one or two integers, neither of which is negative.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IntegerState {
    /// Whether it is a tuple of two, and not a single integer.
    pub is_pair: bool,
    /// Its integers.
    pub point: Point,
}

impl IntegerState {
    /// The state that `key` stands for, if it is of this kind.
    #[inline]
    pub fn of(key: &[u8]) -> Option<Self> {
        let mut reader = KeyReader(key);
        let first = reader.number();
        if first & 1 == 0 {
            return Some(Self { is_pair: false, point: [0, (first >> 1) as i64] });
        }
        if first != head_number(Tag::Tuple, 2) {
            return None;
        }
        let mut integer = || Some(reader.number()).filter(|number| number & 1 == 0);
        let point = [integer()?, integer()?].map(|number| (number >> 1) as i64);
        Some(Self { is_pair: true, point })
    }
}

/// A position, as the keys of the states that are played side by side.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Parts {
    pub(crate) bytes: Vec<u8>,
    pub(crate) ends: Vec<u32>,
}

impl Parts {
    /// How many states it has.
    #[inline]
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether it is `Sum()`.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The key of one state.
    #[inline]
    pub fn get(&self, index: usize) -> &[u8] {
        let start = if index == 0 { 0 } else { self.ends[index - 1] };
        &self.bytes[start as usize..self.ends[index] as usize]
    }

    /// The keys of all.
    pub fn iter(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.len()).map(|index| self.get(index))
    }

    /// Makes it `Sum()`.
    #[inline]
    pub fn clear(&mut self) {
        self.bytes.clear();
        self.ends.clear();
    }

    /// Adds a state.
    #[inline]
    pub fn push(&mut self, key: &[u8]) {
        self.bytes.extend_from_slice(key);
        self.end_part();
    }

    /// Adds a state of integers: a single one as it is, and several as a tuple.
    pub fn push_integers(&mut self, integers: &[i64]) {
        if integers.len() != 1 {
            write_head(&mut self.bytes, Tag::Tuple, integers.len());
        }
        for &integer in integers {
            write_integer(&mut self.bytes, integer);
        }
        self.end_part();
    }

    /// Removes the last state.
    #[inline]
    pub fn pop(&mut self) {
        self.ends.pop();
        self.bytes.truncate(self.ends.last().map_or(0, |&end| end as usize));
    }

    #[inline]
    pub(crate) fn end_part(&mut self) {
        self.ends.push(self.bytes.len() as u32);
    }

    /// Adds one key for the sum of `states`. That of a single state is its own.
    pub fn push_joined(&mut self, states: &[&[u8]]) {
        if states.len() != 1 {
            write_head(&mut self.bytes, Tag::Sum, states.len());
        }
        for state in states {
            self.bytes.extend_from_slice(state);
        }
        self.end_part();
    }

    /// Adds each state of a key that [`Parts::push_joined`] has made.
    pub fn push_split(&mut self, key: &[u8]) {
        let mut reader = KeyReader(key);
        let Head::Sum(count) = reader.head() else { return self.push(key) };
        for _ in 0..count {
            let start = reader.0;
            reader.skip();
            self.push(&start[..start.len() - reader.0.len()]);
        }
    }

    /// The size of all keys.
    #[inline]
    pub fn key_bytes(&self) -> usize {
        self.bytes.len()
    }

    /// The memory that it holds.
    #[inline]
    pub fn capacity_bytes(&self) -> usize {
        self.bytes.capacity() + self.ends.capacity() * size_of::<u32>()
    }
}
