//! States as short strings of bytes, which are the keys of tables.
//!
//! Every value starts with a number in base 128. An even one is twice an integer. An odd one has a
//! tag and a length, and that many characters or values follow. So equal bytes mean equal
//! states, and no key is the start of another.

/// A state of two integers. One of a single integer, a heap, is `[0, heap]`.
pub type Point = [i64; 2];

// The tags.
const TUPLE: u64 = 0;
const TEXT: u64 = 1;
const SUM: u64 = 2;
/// Its length is one of the constants below.
const OTHER: u64 = 3;

const NONE: usize = 0;
const FALSE: usize = 1;
const TRUE: usize = 2;
/// The complement of a negative integer follows.
const NEGATIVE: usize = 3;
const ELSEWHERE: usize = 4;
/// This and the next four are the kinds of [`Head::Rare`], and the length follows.
const RARE: usize = 5;
/// This and the next three start no value. A search puts them before the keys of its own.
const LABEL: usize = 12;

/// A value that is made of others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Nest {
    /// Its members, in ascending order.
    Set,
    /// Each key, and then its value.
    Dict,
    /// An integer beyond 64 bits, as integers of that size.
    Big,
    /// Its bits, as one integer.
    Float,
    /// An exact fraction, as integers of 64 bits too.
    Fraction,
    /// Its items.
    #[default]
    Tuple,
    /// Its parts.
    Sum,
}

impl Nest {
    /// The start of one that is made of `len` values.
    #[inline]
    pub fn head(self, len: usize) -> Head {
        match self {
            Self::Tuple => Head::Tuple(len),
            Self::Sum => Head::Sum(len),
            _ => Head::Rare(self, len),
        }
    }
}

/// The byte of the label with this `number`, from 0 to 3.
pub(crate) const fn label_byte(number: usize) -> u8 {
    head_number(OTHER, LABEL + number) as u8
}

/// The start of a value.
#[derive(Clone, Copy, PartialEq, Eq)]
#[expect(missing_docs, reason = "each holds its value, or its length")]
pub enum Head {
    None,
    Bool(bool),
    Int(i64),
    Text(usize),
    Tuple(usize),
    Sum(usize),
    /// Neither a tuple nor a sum.
    Rare(Nest, usize),
    /// Stands for a large value that is kept apart. No key of a table has it.
    Elsewhere,
}

impl Head {
    /// Its kind and length, if other values follow as its content.
    #[inline]
    pub fn nest(self) -> Option<(Nest, usize)> {
        match self {
            Self::Tuple(len) => Some((Nest::Tuple, len)),
            Self::Sum(len) => Some((Nest::Sum, len)),
            Self::Rare(nest, len) => Some((nest, len)),
            _ => None,
        }
    }
}

/// Appends a number in base 128, such as a character of a text.
#[inline(always)]
pub fn write_number(out: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

#[inline]
const fn head_number(tag: u64, len: usize) -> u64 {
    (len as u64) << 3 | tag << 1 | 1
}

impl Head {
    /// The one or two numbers that stand for it.
    #[inline(always)]
    pub fn numbers(self) -> (u64, Option<u64>) {
        let (tag, len, second) = match self {
            Self::Int(integer @ 0..) => return ((integer as u64) << 1, None),
            Self::Int(integer) => (OTHER, NEGATIVE, Some(!integer as u64)),
            Self::Tuple(len) => (TUPLE, len, None),
            Self::Text(len) => (TEXT, len, None),
            Self::Sum(len) => (SUM, len, None),
            Self::Rare(nest, len) => (OTHER, RARE + nest as usize, Some(len as u64)),
            Self::None => (OTHER, NONE, None),
            Self::Bool(flag) => (OTHER, if flag { TRUE } else { FALSE }, None),
            Self::Elsewhere => (OTHER, ELSEWHERE, None),
        };
        (head_number(tag, len), second)
    }
}

/// Appends the start of a value.
#[inline(always)]
pub fn write_head(out: &mut Vec<u8>, head: Head) {
    let (first, second) = head.numbers();
    write_number(out, first);
    if let Some(second) = second {
        write_number(out, second);
    }
}

/// Appends an integer.
#[inline(always)]
pub fn write_integer(out: &mut Vec<u8>, integer: i64) {
    if integer < 0 {
        write_negative(out, integer)
    } else {
        write_number(out, (integer as u64) << 1)
    }
}

fn write_negative(out: &mut Vec<u8>, integer: i64) {
    write_head(out, Head::Int(integer));
}

/// The one byte of an integer from 0 to 63.
#[inline]
pub fn byte_of_small(integer: i64) -> Option<u8> {
    if (0..64).contains(&integer) { Some((integer as u8) << 1) } else { None }
}

/// The unread bytes of a key.
#[derive(Clone)]
pub struct KeyReader<'a>(pub &'a [u8]);

impl KeyReader<'_> {
    /// Reads a number of up to eight bytes at once, unless the key ends before that.
    #[inline(always)]
    pub fn long_number(&mut self) -> Option<u64> {
        let bytes = u64::from_le_bytes(*self.0.first_chunk()?);
        let ends = Some(!bytes & 0x8080_8080_8080_8080).filter(|&ends| ends != 0)?;
        self.0 = &self.0[ends.trailing_zeros() as usize / 8 + 1..];
        let mut bits = bytes & (ends ^ (ends - 1));
        bits = bits & 0x7f_007f_007f_007f | (bits & 0x7f00_7f00_7f00_7f00) >> 1;
        bits = bits & 0x3fff_0000_3fff | (bits & 0x3fff_0000_3fff_0000) >> 2;
        Some(bits & 0xfff_ffff | (bits >> 32) << 28)
    }

    #[inline]
    pub(crate) fn number(&mut self) -> u64 {
        let (mut number, mut shift) = (0, 0);
        while let Some((&byte, rest)) = self.0.split_first() {
            (self.0, number, shift) = (rest, number | u64::from(byte & 0x7f) << shift, shift + 7);
            if byte < 0x80 {
                break;
            }
        }
        number
    }

    /// Reads one character of a text.
    pub fn character(&mut self) -> char {
        char::from_u32(self.number() as u32).expect("a character was packed")
    }

    /// Reads the start of a value.
    #[inline]
    pub fn head(&mut self) -> Head {
        let number = self.number();
        if number & 1 == 0 {
            return Head::Int((number >> 1) as i64);
        }
        match (number >> 1 & 3, (number >> 3) as usize) {
            (TUPLE, len) => Head::Tuple(len),
            (TEXT, len) => Head::Text(len),
            (SUM, len) => Head::Sum(len),
            (_, NONE) => Head::None,
            (_, NEGATIVE) => Head::Int(!(self.number() as i64)),
            (_, ELSEWHERE) => Head::Elsewhere,
            (_, flag @ (FALSE | TRUE)) => Head::Bool(flag == TRUE),
            (_, rare) => {
                let nests = [Nest::Set, Nest::Dict, Nest::Big, Nest::Float, Nest::Fraction];
                Head::Rare(nests[rare - RARE], self.number() as usize)
            }
        }
    }

    fn skip(&mut self) {
        match self.head() {
            Head::None | Head::Bool(_) | Head::Int(_) | Head::Elsewhere => {}
            Head::Text(len) => (0..len).for_each(|_| _ = self.number()),
            Head::Tuple(len) | Head::Sum(len) | Head::Rare(_, len) => {
                (0..len).for_each(|_| self.skip())
            }
        }
    }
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
        if first != head_number(TUPLE, 2) {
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
    bytes: Vec<u8>,
    ends: Vec<u32>,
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
            write_head(&mut self.bytes, Head::Tuple(integers.len()));
        }
        for &integer in integers {
            write_integer(&mut self.bytes, integer);
        }
        self.end_part();
    }

    /// Keeps only the first `len` states.
    pub(crate) fn truncate(&mut self, len: usize) {
        self.ends.truncate(len);
        self.bytes.truncate(self.ends.last().map_or(0, |&end| end as usize));
    }

    /// Removes the last state.
    #[inline]
    pub fn pop(&mut self) {
        self.ends.pop();
        self.bytes.truncate(self.ends.last().map_or(0, |&end| end as usize));
    }

    /// Adds the state that `write` appends.
    #[inline]
    pub fn push_with<E>(
        &mut self,
        write: impl FnOnce(&mut Vec<u8>) -> Result<(), E>,
    ) -> Result<(), E> {
        write(&mut self.bytes).map(|()| self.end_part())
    }

    #[inline]
    fn end_part(&mut self) {
        self.ends.push(self.bytes.len() as u32);
    }

    /// Adds one key for the sum of `states`. That of a single state is its own.
    pub fn push_joined(&mut self, states: &[&[u8]]) {
        self.push_labelled(None, states);
    }

    pub(crate) fn push_labelled(&mut self, label: Option<u8>, states: &[&[u8]]) {
        self.bytes.extend(label);
        if states.len() != 1 {
            write_head(&mut self.bytes, Head::Sum(states.len()));
        }
        for state in states {
            self.bytes.extend_from_slice(state);
        }
        self.end_part();
    }

    /// Adds each state of a key that [`Parts::push_joined`] has made.
    pub fn push_split(&mut self, key: &[u8]) {
        match KeyReader(key).head() {
            Head::Sum(_) => self.push_items(key),
            _ => self.push(key),
        }
    }

    /// Adds each item of the tuple or sum with this key. Any other value has none.
    pub fn push_items(&mut self, key: &[u8]) {
        let mut reader = KeyReader(key);
        let (Head::Tuple(count) | Head::Sum(count)) = reader.head() else { return };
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
