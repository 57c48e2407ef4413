//! The operations that compiled code leaves to Rust, since they take loops of their own.

mod lists;
mod sets;
mod texts;

use strum::FromRepr;

use crate::layout::{MOVE_BYTES, MOVES};
use crate::{Arena, Tag, Word};

/// Each takes up to four words and gives one. A truth is the integer 0 or 1, and a "run" is a new
/// tuple that nothing else refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FromRepr)]
#[repr(u32)]
pub enum Routine {
    /// `(a, b)`: whether they are equal.
    Equal,
    /// `(a, b)`: -1, 0 or 1.
    Order,
    /// `(container, item)`.
    Contains,
    /// `(sequence, item)`.
    Count,
    /// `(sequence, item)`: its first place, or -1.
    Find,
    /// `(value)`: the same, with tuples for its lists and with its sets frozen.
    Freeze,

    /// `(list)`: makes room for one more item.
    Grow,

    /// `(start, stop, step)`: a run of those integers.
    Range,
    /// `(sequence, times)`: a run, or a string.
    Repeat,
    /// `(sequence, start, stop, step)`: likewise.
    Slice,
    /// `(list, start, stop, items)`: replaces that slice.
    Splice,
    /// `(list, keys, reverse)`.
    Sort,
    /// `(list)`.
    Reverse,

    /// `(collection)`: a run of its distinct items, in ascending order.
    Members,
    /// `(set, item)`.
    Add,
    /// `(set, item)`: whether it was there.
    Discard,
    /// `(a, b)`: a run of the members of the result.
    Union,
    /// Likewise.
    Intersection,
    /// Likewise.
    Difference,
    /// Likewise.
    SymmetricDifference,
    /// `(dict, key, default)`.
    Get,

    /// `(separator, strings)`.
    Join,
    /// `(text, old, new)`.
    Replace,
    /// `(text, start)`.
    StartsWith,
    /// `(text, end)`.
    EndsWith,

    /// `(stamp)`: the least Grundy value from 64 on that a sweep has not noted with that.
    LeastMissing,
}

impl Routine {
    /// The numbers from this one on are those of a [`Library`](crate::Library).
    pub const FIRST_OF_LIBRARY: u32 = 64;

    #[inline]
    pub(crate) fn run(
        self,
        arena: &mut Arena,
        [a, b, c, d]: [Word; 4],
        scratch: &mut Vec<Word>,
    ) -> Option<Word> {
        let truth = |holds: bool| Word::of_count(holds.into());
        let place = |place: Option<usize>| place.map_or(Word(-2), Word::of_count);
        let is_text = a.has(Tag::Text);
        arena.spend(4)?;
        scratch.clear();
        Some(match self {
            Self::Equal => truth(arena.equal(a, b)?),
            Self::Order => Word(2 * arena.order(a, b)? as i64),
            Self::Contains if is_text => truth(texts::find(arena, a, b)?.is_some()),
            Self::Contains if sets::is_ordered(a) => truth(sets::search(arena, a, b)?.is_ok()),
            Self::Contains => truth(lists::find(arena, a, b)?.is_some()),
            Self::Count if is_text => Word::of_count(texts::count(arena, a, b)?),
            Self::Count => Word::of_count(lists::count(arena, a, b)?),
            Self::Find if is_text => place(texts::find(arena, a, b)?),
            Self::Find => place(lists::find(arena, a, b)?),
            Self::Freeze => lists::freeze(arena, a)?,
            Self::Grow => lists::reserve(arena, a, 1).and(Some(Word::NONE))?,

            Self::Range => lists::range(arena, [a.number()?, b.number()?, c.number()?])?,
            Self::Repeat => lists::repeat(arena, a, b.number()?)?,
            Self::Slice => lists::slice(arena, a, [b, c, d])?,
            Self::Splice => lists::splice(arena, a, [b, c], d).and(Some(Word::NONE))?,
            Self::Sort => {
                lists::sort(arena, a, b, c.number()? != 0, scratch).and(Some(Word::NONE))?
            }
            Self::Reverse => lists::reverse(arena, a).and(Some(Word::NONE))?,
            Self::Members => sets::members(arena, a, scratch)?,
            Self::Add => sets::add(arena, a, b).and(Some(Word::NONE))?,
            Self::Discard => truth(sets::discard(arena, a, b)?),
            Self::Union => sets::merge(arena, [a, b], [true, true, true], scratch)?,
            Self::Intersection => sets::merge(arena, [a, b], [false, true, false], scratch)?,
            Self::Difference => sets::merge(arena, [a, b], [true, false, false], scratch)?,
            Self::SymmetricDifference => sets::merge(arena, [a, b], [true, false, true], scratch)?,
            Self::Get => sets::get(arena, a, b)?.unwrap_or(c),
            Self::LeastMissing => {
                let value = (64..MOVE_BYTES / 8 - 1)
                    .find(|value| arena.load(MOVES + 8 * value) != Some(a))?;
                arena.spend(value / 4).and(Some(Word::of_count(value)))?
            }
            Self::Join => texts::join(arena, a, b)?,
            Self::Replace => texts::replace(arena, [a, b, c])?,
            Self::StartsWith => truth(texts::both(arena, a, b).map(|(a, b)| a.starts_with(b))?),
            Self::EndsWith => truth(texts::both(arena, a, b).map(|(a, b)| a.ends_with(b))?),
        })
    }
}
