//! The memory of compiled code, as Rust sees it. Nothing that the code has written is trusted.

use std::cell::Cell;
use std::cmp::Ordering;

use crate::layout::{FUEL, VALUES_LIMIT};
use crate::{Tag, Word};

/// How many levels of a value are followed.
pub(crate) const MOST_DEPTH: usize = 12;
/// What an item costs a routine, in instructions.
const ITEM_FUEL: i64 = 8;

/// Reads and makes values. A method gives nothing where the interpreter must decide.
pub struct Arena<'m> {
    pub(crate) memory: &'m mut [u8],
    /// Where the next value goes.
    pub(crate) top: usize,
    /// The fuel that routines have used in this call.
    pub(crate) spent: Cell<i64>,
}

pub(crate) type Items = [[u8; 8]];

#[inline]
pub(crate) fn word(item: &[u8; 8]) -> Word {
    Word(i64::from_le_bytes(*item))
}

impl<'m> Arena<'m> {
    #[inline]
    pub(crate) fn new(memory: &'m mut [u8], top: usize, spent: i64) -> Self {
        Self { memory, top, spent: spent.into() }
    }

    /// Counts the work on so many items.
    #[inline]
    pub fn spend(&self, items: usize) -> Option<()> {
        self.spent.set(self.spent.get() + ITEM_FUEL * items as i64);
        (self.spent.get() < FUEL).then_some(())
    }

    #[inline]
    pub(crate) fn load(&self, address: usize) -> Option<Word> {
        self.memory.get(address..)?.first_chunk().map(word)
    }

    #[inline]
    pub(crate) fn store(&mut self, address: usize, value: Word) -> Option<()> {
        *self.memory.get_mut(address..)?.first_chunk_mut()? = value.0.to_le_bytes();
        Some(())
    }

    /// The word that has the address and the length of the items of `value`.
    #[inline]
    pub(crate) fn run(&self, value: Word) -> Option<Word> {
        match value.tag()? {
            Tag::List | Tag::Set => self.load(value.address()),
            Tag::None | Tag::Bool | Tag::Text | Tag::Ending | Tag::Foreign => None,
            _ => Some(value),
        }
    }

    #[inline]
    pub(crate) fn items_of_run(&self, run: Word) -> Option<&Items> {
        Some(self.memory.get(run.address()..run.address() + 8 * run.len())?.as_chunks().0)
    }

    #[inline]
    pub(crate) fn items(&self, value: Word) -> Option<&Items> {
        self.items_of_run(self.run(value)?)
    }

    /// The items of a tuple, a list or a set, or the keys of a dict.
    pub fn words(&self, value: Word) -> Option<impl ExactSizeIterator<Item = Word>> {
        Some(self.items(value)?.iter().map(word))
    }

    /// The characters of a string.
    #[inline]
    pub fn text(&self, value: Word) -> Option<&[u8]> {
        self.memory
            .get(value.address()..value.address() + value.len())
            .filter(|_| value.has(Tag::Text))
    }

    /// The address of so many new bytes.
    #[inline]
    pub(crate) fn allocate(&mut self, bytes: usize) -> Option<usize> {
        let start = self.top;
        self.top = start.checked_add(bytes).filter(|&end| end <= VALUES_LIMIT)?.next_multiple_of(8);
        Some(start)
    }

    /// A tuple, a list or a set of these items.
    pub fn make(&mut self, tag: Tag, items: &[Word]) -> Option<Word> {
        let start = self.allocate(size_of_val(items))?;
        let places = self.memory[start..].as_chunks_mut().0.iter_mut();
        places.zip(items).for_each(|(place, item)| *place = item.0.to_le_bytes());
        self.wrap(tag, Word::of(Tag::Tuple, start, items.len()))
    }

    /// A value of this type whose items are those of `run`, which nothing else refers to.
    pub(crate) fn wrap(&mut self, tag: Tag, run: Word) -> Option<Word> {
        if !matches!(tag, Tag::List | Tag::Set) {
            return Some(run.with(tag));
        }
        let header = self.allocate(16)?;
        self.store(header, run.with(Tag::Tuple))?;
        self.store(header + 8, Word(8 * run.len() as i64))?;
        Some(Word::of(tag, header, 0))
    }

    /// A string of ASCII.
    pub fn make_text(&mut self, text: &[u8]) -> Option<Word> {
        let start = self.allocate(text.len())?;
        self.memory[start..][..text.len()].copy_from_slice(text);
        Some(Word::of(Tag::Text, start, text.len()))
    }

    /// Python's `==`.
    #[inline]
    pub(crate) fn equal(&self, a: Word, b: Word) -> Option<bool> {
        self.equal_within(a, b, MOST_DEPTH)
    }

    #[inline]
    fn equal_within(&self, a: Word, b: Word, depth: usize) -> Option<bool> {
        if (a.0 | b.0) & 1 == 0 { Some(a == b) } else { self.equal_others(a, b, depth) }
    }

    fn equal_others(&self, a: Word, b: Word, depth: usize) -> Option<bool> {
        match (family(a)?, family(b)?) {
            (first, second) if first != second => Some(false),
            (Family::None, _) => Some(true),
            (Family::Number, _) => Some(a.number() == b.number()),
            (Family::Text, _) => {
                self.spend(a.len() / 16)?;
                Some(match (self.text(a)?, self.text(b)?) {
                    ([a], [b]) => a == b,
                    (a, b) => a == b,
                })
            }
            _ => {
                let (a, b) = (self.items(a)?, self.items(b)?);
                Some(a.len() == b.len() && self.first_difference(a, b, depth)?.is_none())
            }
        }
    }

    #[inline]
    fn first_difference(&self, a: &Items, b: &Items, depth: usize) -> Option<Option<(Word, Word)>> {
        let depth = depth.checked_sub(1)?;
        self.spend(1 + a.len().min(b.len()))?;
        for (a, b) in a.iter().map(word).zip(b.iter().map(word)) {
            if !self.equal_within(a, b, depth)? {
                return Some(Some((a, b)));
            }
        }
        Some(None)
    }

    /// Python's order of numbers, strings, tuples and lists.
    #[inline]
    pub(crate) fn order(&self, a: Word, b: Word) -> Option<Ordering> {
        if (a.0 | b.0) & 1 == 0 { Some(a.0.cmp(&b.0)) } else { self.order_others(a, b, MOST_DEPTH) }
    }

    fn order_others(&self, a: Word, b: Word, depth: usize) -> Option<Ordering> {
        match family(a).filter(|&first| Some(first) == family(b))? {
            Family::Number => Some(a.number().cmp(&b.number())),
            Family::Text => {
                self.spend(1 + a.len() / 16).and(Some(self.text(a)?.cmp(self.text(b)?)))
            }
            Family::Tuple | Family::List => {
                let (a, b) = (self.items(a)?, self.items(b)?);
                match self.first_difference(a, b, depth)? {
                    Some((a, b)) => self.order_others(a, b, depth - 1),
                    None => Some(a.len().cmp(&b.len())),
                }
            }
            Family::None | Family::Set => None,
        }
    }
}

/// Values of different families are never equal.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Family {
    None,
    Number,
    Text,
    Tuple,
    List,
    Set,
}

#[inline]
fn family(value: Word) -> Option<Family> {
    if value.integer().is_some() {
        return Some(Family::Number);
    }
    Some(match value.tag()? {
        Tag::None => Family::None,
        Tag::Bool => Family::Number,
        Tag::Text => Family::Text,
        Tag::Tuple => Family::Tuple,
        Tag::List | Tag::FixedList => Family::List,
        Tag::Set | Tag::FixedSet | Tag::FrozenSet => Family::Set,
        _ => return None,
    })
}
