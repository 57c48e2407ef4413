//! Between words and the keys of tables. The keys are the very bytes that the interpreter makes.

use std::ops::RangeInclusive;

use perfectplay_search::{
    Glance, Goal, Head, KEY_ROOM, KeyReader, LONGEST_KEY, MoveList, Nest, Outcome, Sequel,
};

use crate::arena::{MOST_DEPTH, word};
use crate::{Arena, Tag, Word};

/// The most states that one move leaves.
const MOST_PARTS: usize = 64;

/// What the rules accept as a move.
#[derive(Clone, Debug)]
pub struct StateForm {
    /// How the game is won.
    pub goal: Goal,
    /// If a state must be a tuple: how many items it may have.
    pub lengths: Option<RangeInclusive<usize>>,
    /// Whether a move of scoring play may be no `Score`.
    pub takes_plain_moves: bool,
}

/// The value of the next part of a key.
pub(crate) fn unpack(arena: &mut Arena, key: &mut KeyReader, depth: usize) -> Option<Word> {
    let (tag, len) = match key.head() {
        Head::Int(integer) => return Word::of_integer(integer),
        Head::None => return Some(Word::NONE),
        Head::Bool(flag) => return Some(Word::of_bool(flag)),
        Head::Text(len) => {
            let (text, rest) = key.0.split_at_checked(len).filter(|(text, _)| text.is_ascii())?;
            key.0 = rest;
            return if let [only] = *text {
                Some(Word::of_character(only))
            } else {
                arena.make_text(text)
            };
        }
        Head::Tuple(len) => (Tag::Tuple, len),
        Head::Rare(Nest::Set, len) => (Tag::FrozenSet, len),
        _ => return None,
    };
    let (start, depth) = (arena.allocate(8 * len)?, depth.checked_sub(1)?);
    for index in 0..len {
        let item = match *key.0 {
            // An integer below 64 has the same bits as a word and as a byte.
            [byte, ref rest @ ..] if byte & 0x81 == 0 => {
                key.0 = rest;
                Word(byte.into())
            }
            [byte, ..] if byte & 1 == 0 => key
                .long_number()
                .map(|twice| Word(twice as i64))
                .or_else(|| unpack(arena, key, depth))?,
            _ => unpack(arena, key, depth)?,
        };
        arena.store(start + 8 * index, item)?;
    }
    Some(Word::of(tag, start, len))
}

/// Copies the low byte of each item, and returns all their bits together.
#[inline(always)]
fn low_bytes(places: &mut [u8; 4], items: &[[u8; 8]; 4]) -> i64 {
    let [a, b, c, d] = items.each_ref().map(|item| word(item).0);
    *places = ((a | b << 8 | c << 16 | d << 24) as u32).to_le_bytes();
    a | b | c | d
}

struct KeyWriter<'a> {
    out: &'a mut [u8; KEY_ROOM],
    len: usize,
}

impl KeyWriter<'_> {
    /// Writes a number in base 128. A key that is too long wraps around, and is refused at its end.
    #[inline(always)]
    fn number(&mut self, number: u64) {
        let at = self.len % 1_024;
        if number < 0x80 {
            (self.out[at], self.len) = (number as u8, self.len + 1);
            return;
        }
        // Spreads the low 56 bits over eight bytes, in three rounds.
        let mut bytes = number & 0xfff_ffff | (number & 0xff_ffff_f000_0000) << 4;
        bytes = bytes & 0x3fff_0000_3fff | (bytes & 0xfff_c000_0fff_c000) << 2;
        bytes = bytes & 0x7f_007f_007f_007f | (bytes & 0x3f80_3f80_3f80_3f80) << 1;
        let len = (64 - number.leading_zeros()).div_ceil(7) as usize;
        let goes_on = 0x8080_8080_8080_8080_u64 >> (8 * (9 - len.min(9)));
        self.out[at..at + 8].copy_from_slice(&(bytes | goes_on).to_le_bytes());
        self.out[at + 8] = (number >> 56) as u8;
        self.len += len;
    }

    #[inline(always)]
    fn head(&mut self, head: Head) {
        let (first, second) = head.numbers();
        self.number(first);
        if let Some(second) = second {
            self.number(second);
        }
    }

    #[inline(always)]
    fn value(&mut self, arena: &Arena, value: Word, depth: usize) -> Option<()> {
        if value.0 & (1 | i64::MIN) == 0 {
            self.number(value.0 as u64)
        } else {
            self.other(arena, value, depth)?
        }
        Some(())
    }

    fn other(&mut self, arena: &Arena, value: Word, depth: usize) -> Option<()> {
        let Some(tag) = value.tag() else {
            return value.integer().map(|negative| self.head(Head::Int(negative)));
        };
        match tag {
            Tag::Tuple | Tag::FixedList => {
                self.items(arena, Head::Tuple(value.len()), value, depth)?
            }
            Tag::FrozenSet | Tag::FixedSet => {
                self.items(arena, Nest::Set.head(value.len()), value, depth)?
            }
            Tag::None => self.head(Head::None),
            Tag::Bool => self.head(Head::Bool(value.address() != 0)),
            Tag::Text => {
                self.head(Head::Text(value.len()));
                // One copy of a fixed size is quicker than a call, and what follows overwrites the excess.
                match (
                    self.out.get_mut(self.len..)?.first_chunk_mut::<32>(),
                    arena.memory.get(value.address()..)?.first_chunk(),
                ) {
                    (Some(place), Some(text)) if value.len() <= 32 => *place = *text,
                    _ => self
                        .out
                        .get_mut(self.len..self.len + value.len())?
                        .copy_from_slice(arena.text(value)?),
                }
                self.len += value.len();
            }
            _ => return None,
        }
        Some(())
    }

    #[inline(always)]
    fn items(&mut self, arena: &Arena, head: Head, run: Word, depth: usize) -> Option<()> {
        self.head(head);
        let items = arena.items_of_run(run)?;
        let places = self.out.get_mut(self.len..self.len + items.len())?;
        if let (Some(last), Some(last_places)) =
            (items.last_chunk::<4>(), places.last_chunk_mut::<4>())
            && word(&last[3]).0 & !0x7e == 0
        {
            // The last four may overlap those before them.
            let mut all_bits = low_bytes(last_places, last);
            for (places, items) in places.as_chunks_mut().0.iter_mut().zip(items.as_chunks().0) {
                all_bits |= low_bytes(places, items);
            }
            if all_bits & !0x7e == 0 {
                self.len += items.len();
                return Some(());
            }
        }
        let depth = depth.checked_sub(1)?;
        for item in items {
            self.value(arena, word(item), depth)?;
        }
        Some(())
    }
}

impl StateForm {
    /// Takes a move apart: its points or its cost, what follows it, and its position if it has one.
    #[inline(always)]
    fn read(&self, arena: &Arena, yielded: Word) -> Option<(i64, Sequel, Option<Word>)> {
        let pair = |record: Word| match arena.items_of_run(record)? {
            [first, second] => Some((word(first).number()?, word(second))),
            _ => None,
        };
        let is_scoring = self.goal == Goal::Scoring;
        let (number, rest) = if is_scoring && yielded.has(Tag::Score) {
            match pair(yielded)? {
                (points, Word::NONE) => return Some((points, Sequel::Other, None)),
                both => both,
            }
        } else if is_scoring {
            (self.takes_plain_moves || yielded.has(Tag::Again)).then_some((0, yielded))?
        } else if yielded.has(Tag::Cost) {
            pair(yielded).filter(|&(cost, _)| (0..1 << 60).contains(&cost))?
        } else {
            (1, yielded)
        };
        Some(if rest.has(Tag::Again) {
            (number, Sequel::Again, Some(arena.load(rest.address())?))
        } else if rest.has(Tag::Ending) && !is_scoring {
            (number, Sequel::End(Outcome::of_sign(rest.address() as i64 - 1)), None)
        } else {
            (number, Sequel::Other, Some(rest))
        })
    }

    #[inline(always)]
    fn pack_state(&self, arena: &Arena, state: Word, out: &mut MoveList) -> Option<usize> {
        let mut writer = KeyWriter { out: out.room(), len: 0 };
        if state.has(Tag::Tuple) || state.has(Tag::FixedList) {
            self.lengths.as_ref().is_none_or(|all| all.contains(&state.len())).then_some(())?;
            writer.items(arena, Head::Tuple(state.len()), state, MOST_DEPTH)?;
        } else {
            self.lengths.is_none().then_some(())?;
            writer.value(arena, state, MOST_DEPTH)?;
        }
        Some(writer.len).filter(|&len| len <= LONGEST_KEY)
    }

    /// Adds a move to `out`.
    #[inline(always)]
    pub(crate) fn pack(&self, arena: &Arena, yielded: Word, out: &mut MoveList) -> Option<()> {
        let (number, sequel, position) = self.read(arena, yielded)?;
        let len = match position {
            Some(sum) if sum.has(Tag::Sum) => {
                return self.pack_sum(arena, sum, (number, sequel), out);
            }
            Some(state) => self.pack_state(arena, state, out)?,
            None => 0,
        };
        out.push_written(len, number, sequel, false);
        Some(())
    }

    #[inline(never)]
    fn pack_sum(
        &self,
        arena: &Arena,
        sum: Word,
        (number, sequel): (i64, Sequel),
        out: &mut MoveList,
    ) -> Option<()> {
        let parts = arena.items_of_run(sum).filter(|parts| parts.len() <= MOST_PARTS)?;
        (self.goal != Goal::Scoring).then_some(())?;
        if parts.is_empty() {
            out.room();
            out.push_written(0, number, sequel, false);
        }
        for (index, part) in parts.iter().enumerate() {
            let len = self.pack_state(arena, word(part), out)?;
            out.push_written(len, number, sequel, index + 1 < parts.len());
        }
        Some(())
    }

    /// Adds a move to `glance`.
    #[inline(always)]
    pub(crate) fn note(&self, arena: &Arena, yielded: Word, glance: &mut Glance) -> Option<()> {
        match self.read(arena, yielded)? {
            (_, _, Some(position)) if !position.has(Tag::Sum) || position.len() > 0 => {
                glance.open_moves += 1;
            }
            (number, sequel, position) => {
                (self.goal != Goal::Scoring || position.is_none()).then_some(())?;
                let worth = Glance::worth_of_ending(number, sequel, self.goal);
                glance.best_ending = glance.best_ending.max(Some(worth));
            }
        }
        Some(())
    }
}
