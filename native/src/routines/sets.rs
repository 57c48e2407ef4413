//! Routines on sets and dicts. Their keys are kept in the order in which a loop takes a set's.

use std::cmp::Ordering;

use super::lists::{copy_items, open_gap, sort_pairs};
use crate::arena::{MOST_DEPTH, word};
use crate::layout::{CELLS, VALUES};
use crate::{Arena, Tag, Word};

pub(super) fn is_ordered(value: Word) -> bool {
    matches!(value.tag(), Some(Tag::Set | Tag::FixedSet | Tag::FrozenSet | Tag::Dict))
}

/// Refuses what cannot be a key, and what has no order here.
#[inline]
fn check_key(arena: &Arena, key: Word, depth: usize) -> Option<()> {
    match key.tag() {
        None | Some(Tag::Bool | Tag::Text | Tag::None) => Some(()),
        Some(Tag::Tuple) => {
            arena.spend(key.len())?;
            arena.words(key)?.try_for_each(|item| check_key(arena, item, depth.checked_sub(1)?))
        }
        _ => None,
    }
}

/// The place of `key`, or else the place where it would go.
pub(super) fn search(arena: &Arena, set: Word, key: Word) -> Option<Result<usize, usize>> {
    check_key(arena, key, MOST_DEPTH)?;
    let keys = arena.items(set)?;
    let (mut low, mut high) = (0, keys.len());
    while low < high {
        let middle = (low + high) / 2;
        match arena.order(word(&keys[middle]), key)? {
            Ordering::Less => low = middle + 1,
            Ordering::Equal => return Some(Ok(middle)),
            Ordering::Greater => high = middle,
        }
    }
    Some(Err(low))
}

pub(super) fn get(arena: &Arena, dict: Word, key: Word) -> Option<Option<Word>> {
    match search(arena, dict, key)? {
        Ok(place) => arena.load(dict.address() + 8 * (dict.len() + place)).map(Some),
        Err(_) => Some(None),
    }
}

pub(super) fn add(arena: &mut Arena, set: Word, member: Word) -> Option<()> {
    let Err(place) = search(arena, set, member)? else { return Some(()) };
    let gap = open_gap(arena, set, place..place, 1)?;
    arena.store(gap, member)
}

pub(super) fn discard(arena: &mut Arena, set: Word, member: Word) -> Option<bool> {
    let Ok(place) = search(arena, set, member)? else { return Some(false) };
    open_gap(arena, set, place..place + 1, 0).and(Some(true))
}

/// Moves the distinct items of a long `run` to its start, in order, if all are small integers.
/// Returns how many there are.
fn keep_small_members(arena: &mut Arena, run: Word) -> Option<usize> {
    const BOUND: usize = 4_096;
    let items = arena.items(run).filter(|items| items.len() >= 16)?;
    // The word of an integer is twice its value, and all other words are odd.
    let bits = items.iter().fold(0, |bits, item| bits | word(item).0 as u64);
    (bits % 2 == 0 && bits < 2 * BOUND as u64).then_some(())?;
    let (mut is_member, most) = ([false; BOUND], bits as usize / 2);
    items.iter().for_each(|item| is_member[word(item).0 as usize / 2 % BOUND] = true);
    arena.spend(2 * items.len() + most)?;
    let (places, mut len) = (arena.memory[run.address()..].as_chunks_mut().0, 0);
    for (value, &is_member) in (0_i64..).zip(&is_member[..=most]) {
        // Without a branch. One place past the members is written, which the margin allows.
        (places[len], len) = ((2 * value).to_le_bytes(), len + usize::from(is_member));
    }
    Some(len)
}

/// Of equal items, such as 1 and `True`, the first stays.
pub(super) fn members(
    arena: &mut Arena,
    collection: Word,
    scratch: &mut Vec<Word>,
) -> Option<Word> {
    let run = copy_items(arena, collection)?;
    if is_ordered(collection) {
        return Some(run);
    }
    if let Some(len) = keep_small_members(arena, run) {
        return Some(Word::of(Tag::Tuple, run.address(), len));
    }
    arena.words(run)?.try_for_each(|item| check_key(arena, item, MOST_DEPTH))?;
    scratch.extend(arena.words(run)?.flat_map(|item| [item; 2]));
    sort_pairs(arena, scratch.as_chunks_mut().0)?;
    let (mut len, mut last) = (0, None);
    for &item in scratch.iter().step_by(2) {
        if last.map_or(Some(false), |last| arena.equal(last, item))? {
            continue;
        }
        arena.store(run.address() + 8 * len, item)?;
        (len, last) = (len + 1, Some(item));
    }
    Some(Word::of(Tag::Tuple, run.address(), len))
}

/// `keeps` says which members stay: those of only the first set, of both, and of only the second.
pub(super) fn merge(
    arena: &mut Arena,
    sets: [Word; 2],
    keeps: [bool; 3],
    scratch: &mut Vec<Word>,
) -> Option<Word> {
    let (mut first, mut second) = (arena.items(sets[0])?, arena.items(sets[1])?);
    // Constant sets may be larger than the scratch space that is paid for.
    arena.spend(Some(first.len() + second.len()).filter(|len| 8 * len <= CELLS - VALUES)?)?;
    // Of two equal members an intersection keeps that of the smaller set, as the interpreter does.
    let prefers_first = keeps[0] || first.len() < second.len();
    while let (Some(a), Some(b)) = (first.first().map(word), second.first().map(word)) {
        let order = arena.order(a, b)?;
        if keeps[(order as i8 + 1) as usize] {
            scratch.push(if order.is_lt() || order.is_eq() && prefers_first { a } else { b });
        }
        (first, second) = (&first[order.is_le().into()..], &second[order.is_ge().into()..]);
    }
    for (rest, is_kept) in [(first, keeps[0]), (second, keeps[2])] {
        scratch.extend(rest.iter().map(word).filter(|_| is_kept));
    }
    arena.make(Tag::Tuple, scratch)
}
