//! The constants of compiled code.

use crate::layout::CELLS;
use crate::{Purpose, Tag, Word};

/// The part of the memory that holds the constants.
pub struct Image {
    pub(crate) address: usize,
    pub(crate) bytes: Vec<u8>,
}

impl Image {
    const MOST_BYTES: usize = 1 << 30;

    /// An empty one, for code that has this purpose.
    pub fn new(purpose: &Purpose) -> Self {
        let cells = if let Purpose::Sweeping(plan) = purpose {
            plan.bytes().next_multiple_of(8)
        } else {
            0
        };
        Self { address: CELLS + cells, bytes: Vec::new() }
    }

    /// Its size.
    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    /// A value of this type with these items.
    pub fn add(&mut self, tag: Tag, items: &[Word]) -> Word {
        let len = if tag == Tag::Dict { items.len() / 2 } else { items.len() };
        self.add_bytes(tag, len, items.iter().flat_map(|item| item.0.to_le_bytes()))
    }

    /// A string.
    pub fn add_text(&mut self, text: &[char]) -> Word {
        match *text {
            _ if !text.iter().all(char::is_ascii) => Word::FOREIGN,
            [only] => Word::of_character(only as u8),
            _ => self.add_bytes(Tag::Text, text.len(), text.iter().map(|&one| one as u8)),
        }
    }

    fn add_bytes(&mut self, tag: Tag, len: usize, bytes: impl Iterator<Item = u8>) -> Word {
        let start = self.bytes.len();
        if len > Word::MOST_ITEMS || start > Self::MOST_BYTES {
            return Word::FOREIGN;
        }
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(size_of::<Word>()), 0);
        Word::of(tag, self.address + start, len)
    }
}
