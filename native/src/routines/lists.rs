//! Routines on sequences.

use std::ops::Range;

use crate::arena::{MOST_DEPTH, word};
use crate::{Arena, Tag, Word};

pub(super) fn find(arena: &Arena, sequence: Word, wanted: Word) -> Option<Option<usize>> {
    let items = arena.items(sequence)?;
    arena.spend(items.len())?;
    for (place, item) in items.iter().enumerate() {
        if arena.equal(word(item), wanted)? {
            return Some(Some(place));
        }
    }
    Some(None)
}

pub(super) fn count(arena: &Arena, sequence: Word, wanted: Word) -> Option<usize> {
    let items = arena.items(sequence)?;
    arena.spend(items.len())?;
    items.iter().map(|item| arena.equal(word(item), wanted).map(usize::from)).sum()
}

fn bytes_of(run: Word) -> Range<usize> {
    run.address()..run.address() + run.len() * if run.has(Tag::Text) { 1 } else { 8 }
}

/// A string itself, or the run of any other sequence, once it is known to lie in the memory.
fn checked_run(arena: &Arena, sequence: Word) -> Option<Word> {
    let run =
        if sequence.has(Tag::Text) { sequence } else { arena.run(sequence)?.with(Tag::Tuple) };
    arena.spend(run.len() / 4)?;
    arena.memory.get(bytes_of(run)).map(|_| run)
}

pub(super) fn copy_items(arena: &mut Arena, collection: Word) -> Option<Word> {
    let run = checked_run(arena, collection).filter(|_| !collection.has(Tag::Dict))?;
    let start = arena.allocate(8 * run.len())?;
    if run.has(Tag::Text) {
        for (index, address) in bytes_of(run).enumerate() {
            arena.store(start + 8 * index, Word::of_character(arena.memory[address]))?;
        }
    } else {
        arena.memory.copy_within(bytes_of(run), start);
    }
    Some(Word::of(Tag::Tuple, start, run.len()))
}

pub(super) fn freeze(arena: &mut Arena, value: Word) -> Option<Word> {
    freeze_within(arena, value, MOST_DEPTH)
}

fn freeze_within(arena: &mut Arena, value: Word, depth: usize) -> Option<Word> {
    let mut frozen = match value.tag() {
        Some(Tag::Set) => return copy_items(arena, value).map(|run| run.with(Tag::FrozenSet)),
        Some(Tag::List) => copy_items(arena, value)?,
        Some(Tag::Tuple) => value,
        _ => return Some(value),
    };
    arena.spend(1 + frozen.len() / 2)?;
    for index in 0..frozen.len() {
        let item = arena.load(frozen.address() + 8 * index)?;
        if item.has(Tag::Tuple) || item.has(Tag::List) || item.has(Tag::Set) {
            let new = freeze_within(arena, item, depth.checked_sub(1)?)?;
            if new != item {
                frozen = if frozen == value { copy_items(arena, value)? } else { frozen };
                arena.store(frozen.address() + 8 * index, new)?;
            }
        }
    }
    Some(frozen)
}

/// Makes room in a list or a set for `more` items, and returns its run.
pub(super) fn reserve(arena: &mut Arena, list: Word, more: usize) -> Option<Word> {
    let (run, room) = (arena.run(list)?, arena.load(list.address() + 8)?.0);
    let needed = 8 * (run.len() + more);
    if needed as i64 <= room {
        return Some(run);
    }
    let (old, room) = (bytes_of(checked_run(arena, run)?), (2 * needed).max(128));
    let moved = Word::of(Tag::Tuple, arena.allocate(room)?, run.len());
    arena.memory.copy_within(old, moved.address());
    arena.store(list.address(), moved)?;
    arena.store(list.address() + 8, Word(room as i64)).and(Some(moved))
}

/// Replaces the items at these `places` of a list or a set with room for `count`, and returns the
/// address of that.
pub(super) fn open_gap(
    arena: &mut Arena,
    list: Word,
    places: Range<usize>,
    count: usize,
) -> Option<usize> {
    let run = reserve(arena, list, count.saturating_sub(places.len()))?;
    let at = |place: usize| run.address() + 8 * place;
    let len = run.len() - places.len() + count;
    arena.memory.get(at(len.max(run.len())))?;
    arena.spend((run.len() - places.end) / 8)?;
    arena.memory.copy_within(at(places.end)..at(run.len()), at(places.start + count));
    arena
        .store(list.address(), Word::of(Tag::Tuple, run.address(), len))
        .and(Some(at(places.start)))
}

/// Where a slice of `len` items starts, and where it stops.
fn ends(len: usize, bounds: [Word; 2], is_backwards: bool) -> Option<[i64; 2]> {
    let len = len as i64;
    let (low, high) = if is_backwards { (-1, len - 1) } else { (0, len) };
    let end = |bound: Word, default: i64| match bound {
        Word::NONE => Some(default),
        _ => bound
            .number()
            .map(|index| (if index < 0 { index + len } else { index }).clamp(low, high)),
    };
    let (first, last) = if is_backwards { (high, low) } else { (low, high) };
    Some([end(bounds[0], first)?, end(bounds[1], last)?])
}

pub(super) fn splice(arena: &mut Arena, list: Word, bounds: [Word; 2], items: Word) -> Option<()> {
    let [start, stop] = ends(arena.run(list)?.len(), bounds, false)?.map(|end| end as usize);
    // The items may be the list's own.
    let new =
        if items.has(Tag::Tuple) { checked_run(arena, items)? } else { copy_items(arena, items)? };
    let gap = open_gap(arena, list, start..stop.max(start), new.len())?;
    arena.memory.copy_within(bytes_of(new), gap);
    Some(())
}

fn count_steps([start, stop, step]: [i64; 3]) -> Option<usize> {
    let width = (stop - start) * step.signum();
    (step != 0).then(|| (width.max(0) as u64).div_ceil(step.unsigned_abs()) as usize)
}

pub(super) fn range(arena: &mut Arena, steps @ [first, _, step]: [i64; 3]) -> Option<Word> {
    let len = count_steps(steps)?;
    let start = arena.allocate(len.checked_mul(8)?)?;
    for index in 0..len {
        arena.store(start + 8 * index, Word(2 * (first + step * index as i64)))?;
    }
    Some(Word::of(Tag::Tuple, start, len))
}

pub(super) fn slice(
    arena: &mut Arena,
    sequence: Word,
    [start, stop, step]: [Word; 3],
) -> Option<Word> {
    let (run, step) =
        (checked_run(arena, sequence)?, if step == Word::NONE { 1 } else { step.number()? });
    let [first, last] = ends(run.len(), [start, stop], step < 0)?;
    let len = count_steps([first, last, step])?;
    let places = (0..len).map(|index| (first + step * index as i64) as usize).enumerate();
    let start = arena.allocate(len * if run.has(Tag::Text) { 1 } else { 8 })?;
    for (index, place) in places {
        if run.has(Tag::Text) {
            arena.memory[start + index] = arena.memory[run.address() + place];
        } else {
            arena.store(start + 8 * index, arena.load(run.address() + 8 * place)?)?;
        }
    }
    Some(Word::of(run.tag()?, start, len))
}

pub(super) fn repeat(arena: &mut Arena, sequence: Word, times: i64) -> Option<Word> {
    let run = checked_run(arena, sequence)?;
    let (piece, times) = (bytes_of(run), if run.len() == 0 { 0 } else { times.max(0) as usize });
    let start = arena.allocate(piece.len().checked_mul(times)?)?;
    if let Some(only) = arena.load(piece.start).filter(|_| piece.len() == 8) {
        arena.memory[start..].as_chunks_mut().0[..times].fill(only.0.to_le_bytes());
    } else {
        arena.spend(times)?;
        (0..times)
            .for_each(|turn| arena.memory.copy_within(piece.clone(), start + turn * piece.len()));
    }
    Some(Word::of(run.tag()?, start, run.len() * times))
}

pub(super) fn reverse(arena: &mut Arena, list: Word) -> Option<()> {
    let bytes = bytes_of(checked_run(arena, list)?);
    arena.memory[bytes].as_chunks_mut::<8>().0.reverse();
    Some(())
}

/// Sorts pairs of a key and an item, and keeps equal keys in their order. The sorts of the standard
/// library cannot stop where two keys have no order.
pub(super) fn sort_pairs(arena: &Arena, pairs: &mut [[Word; 2]]) -> Option<()> {
    arena.spend(pairs.len() * (1 + pairs.len()).ilog2() as usize)?;
    if pairs.iter().all(|pair| pair[0].integer().is_some()) {
        pairs.sort_by_key(|pair| pair[0].0);
        return Some(());
    }
    for next in 1..pairs.len() {
        let (mut low, mut high) = (0, next);
        while low < high {
            let middle = (low + high) / 2;
            let is_less = arena.order(pairs[next][0], pairs[middle][0])?.is_lt();
            (low, high) = if is_less { (low, middle) } else { (middle + 1, high) };
        }
        arena.spend((next - low) / 8)?;
        pairs[low..=next].rotate_right(1);
    }
    Some(())
}

pub(super) fn sort(
    arena: &mut Arena,
    list: Word,
    keys: Word,
    is_reversed: bool,
    scratch: &mut Vec<Word>,
) -> Option<()> {
    let run = arena.run(list)?;
    scratch.extend(arena.words(keys)?.zip(arena.words(list)?).flat_map(<[Word; 2]>::from));
    let pairs = scratch.as_chunks_mut().0;
    // Turning them round twice keeps equal items in their order.
    if is_reversed {
        pairs.reverse();
    }
    sort_pairs(arena, pairs)?;
    if is_reversed {
        pairs.reverse();
    }
    pairs
        .iter()
        .enumerate()
        .try_for_each(|(index, pair)| arena.store(run.address() + 8 * index, pair[1]))
}
