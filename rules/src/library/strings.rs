//! The methods of strings.

use std::ops::Range;

use super::builtin::{Builtin, function, optional};
use super::collections::add;
use super::sequences::{missing_key, part};
use crate::heap::{Heap, Value};
use crate::{Fallible, Fault};

pub(super) const BUILTINS: &[Builtin] = &[
    function("chr", 1..=1, |_, a| {
        let code = a[0].integer()?;
        let character = u32::try_from(code).ok().and_then(char::from_u32);
        character
            .map(Value::from)
            .ok_or_else(|| Fault::new(format!("no character has the code {code}")))
    }),
    function("ord", 1..=1, |heap, a| match a[0] {
        Value::Char(character) => Ok(Value::Int(u32::from(character.get()).into())),
        other => Err(Fault::new(format!("expected one character, found {}", heap.shown(other)))),
    }),
    function("str.count", 2..=4, |heap, a| {
        let count =
            within(heap, a, |text, _| each_match(heap, text, &heap.text(a[1])?, usize::MAX, drop))?;
        Ok(Value::Int(count.unwrap_or(0) as i64))
    }),
    function("str.find", 2..=4, |heap, a| Ok(Value::Int(place(heap, a, false)?.unwrap_or(-1)))),
    function("str.rfind", 2..=4, |heap, a| Ok(Value::Int(place(heap, a, true)?.unwrap_or(-1)))),
    function("str.index", 2..=4, |heap, a| {
        place(heap, a, false)?.map(Value::Int).ok_or_else(|| missing_key(heap, a[1]))
    }),
    function("str.rindex", 2..=4, |heap, a| {
        place(heap, a, true)?.map(Value::Int).ok_or_else(|| missing_key(heap, a[1]))
    }),
    function("str.startswith", 2..=4, |heap, a| has_end(heap, a, <[char]>::starts_with)),
    function("str.endswith", 2..=4, |heap, a| has_end(heap, a, <[char]>::ends_with)),
    function("str.join", 2..=2, |heap, a| join(heap, a[0], a[1])).draining(),
    function("str.lower", 1..=1, |heap, a| mapped(heap, a[0], str::to_lowercase)),
    function("str.upper", 1..=1, |heap, a| mapped(heap, a[0], str::to_uppercase)),
    function("str.replace", 3..=4, |heap, a| {
        replace(heap, a[0], a[1], a[2], most(optional(a, 3))?)
    }),
    function("str.split", 1..=3, |heap, a| {
        split(heap, a[0], optional(a, 1), most(optional(a, 2))?)
    })
    .keywords(&["", "sep", "maxsplit"]),
    function("str.strip", 1..=2, |heap, a| strip(heap, a[0], optional(a, 1), [true, true])),
    function("str.lstrip", 1..=2, |heap, a| strip(heap, a[0], optional(a, 1), [true, false])),
    function("str.rstrip", 1..=2, |heap, a| strip(heap, a[0], optional(a, 1), [false, true])),
    function("str.isascii", 1..=1, |heap, a| {
        heap.meter.spend(heap.text(a[0])?.len()).and(Ok(heap
            .text(a[0])?
            .iter()
            .all(char::is_ascii)
            .into()))
    }),
    function("str.isspace", 1..=1, |heap, a| all_ascii(heap, a[0], |&c| is_space(c))),
    function("str.isdigit", 1..=1, |heap, a| all_ascii(heap, a[0], char::is_ascii_digit)),
    function("str.isdecimal", 1..=1, |heap, a| all_ascii(heap, a[0], char::is_ascii_digit)),
    function("str.isnumeric", 1..=1, |heap, a| all_ascii(heap, a[0], char::is_ascii_digit)),
    function("str.isalpha", 1..=1, |heap, a| all_ascii(heap, a[0], char::is_ascii_alphabetic)),
    function("str.isalnum", 1..=1, |heap, a| all_ascii(heap, a[0], char::is_ascii_alphanumeric)),
];

/// Python counts four control characters as white space that Unicode does not.
fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\x1c'..='\x1f')
}

pub(super) fn find(heap: &Heap, text: &[char], wanted: &[char]) -> Fallible<Option<usize>> {
    for start in 0..(text.len() + 1).saturating_sub(wanted.len()) {
        let common = text[start..].iter().zip(wanted).take_while(|(a, b)| a == b).count();
        heap.meter.spend(1 + common / 4)?;
        if common == wanted.len() {
            return Ok(Some(start));
        }
    }
    Ok(None)
}

/// Visits the start of each of the first `most` copies of `wanted` that do not overlap.
fn each_match(
    heap: &Heap,
    text: &[char],
    wanted: &[char],
    most: usize,
    mut visit: impl FnMut(usize),
) -> Fallible<usize> {
    let (mut start, mut count) = (0, 0);
    while count < most
        && start <= text.len()
        && let Some(offset) = find(heap, &text[start..], wanted)?
    {
        visit(start + offset);
        (start, count) = (start + offset + wanted.len().max(1), count + 1);
    }
    Ok(count)
}

/// A limit on a count, which is none if it is negative or left out.
fn most(limit: Value) -> Fallible<usize> {
    Ok(limit.optional_integer()?.and_then(|limit| limit.try_into().ok()).unwrap_or(usize::MAX))
}

/// Has `search` look at the part of a string that a method's bounds name, which starts at the given
/// place. Not even the empty string is found after the end, or after the stop.
fn within<T>(
    heap: &Heap,
    arguments: &[Value],
    search: impl FnOnce(&[char], usize) -> Fallible<T>,
) -> Fallible<Option<T>> {
    let (text, bounds) = (&*heap.text(arguments[0])?, &arguments[2..]);
    let range = part(text.len(), bounds)?;
    let stop = part(text.len(), &[Value::None, optional(bounds, 1)])?.end;
    let exists =
        optional(bounds, 0).as_integer().unwrap_or(0) <= text.len() as i64 && range.start <= stop;
    Ok(Some(search(&text[range.clone()], range.start)?).filter(|_| exists))
}

fn place(heap: &Heap, arguments: &[Value], is_last: bool) -> Fallible<Option<i64>> {
    let wanted = &*heap.text(arguments[1])?;
    let search = |text: &[char], start: usize| {
        if !is_last {
            return Ok(find(heap, text, wanted)?.map(|offset| start + offset));
        }
        for end in (wanted.len()..=text.len()).rev() {
            heap.meter.spend(1 + wanted.len() / 8)?;
            if text[..end].ends_with(wanted) {
                return Ok(Some(start + end - wanted.len()));
            }
        }
        Ok(None)
    };
    Ok(within(heap, arguments, search)?.flatten().map(|place| place as i64))
}

fn has_end(heap: &Heap, arguments: &[Value], has: fn(&[char], &[char]) -> bool) -> Fallible<Value> {
    let choices =
        if let Value::Tuple(run) = arguments[1] { heap.cells(run) } else { &arguments[1..2] };
    let search = |text: &[char], _| {
        for &choice in choices {
            let end = &*heap.text(choice)?;
            heap.meter.spend(1 + end.len() / 4)?;
            if has(text, end) {
                return Ok(true);
            }
        }
        Ok(false)
    };
    Ok((within(heap, arguments, search)? == Some(true)).into())
}

fn mapped(heap: &mut Heap, text: Value, map: fn(&str) -> String) -> Fallible<Value> {
    let len = heap.text(text)?.len();
    heap.meter.pay(8 * len)?;
    heap.meter.spend(4 * len)?;
    heap.text_of(&map(&String::from_iter(&*heap.text(text)?)))
}

/// Beyond ASCII, Rust and Python do not agree on what a letter or a digit is.
fn all_ascii(heap: &Heap, text: Value, test: fn(&char) -> bool) -> Fallible<Value> {
    let text = &*heap.text(text)?;
    heap.meter.spend(text.len())?;
    match text.iter().find(|&c| !c.is_ascii() && (c.is_alphanumeric() || c.is_whitespace())) {
        Some(other) => {
            Err(Fault::new(format!("only ASCII letters and digits can be tested, found {other:?}"))
                .help("write `c in \"...\"`"))
        }
        None => Ok((!text.is_empty() && text.iter().all(test)).into()),
    }
}

fn join(heap: &mut Heap, separator: Value, pieces: Value) -> Fallible<Value> {
    let pieces = heap.items(pieces)?;
    let mut len = heap.collection_len(separator)?.saturating_mul(pieces.len().saturating_sub(1));
    for piece in &pieces {
        let text =
            heap.text(*piece).map_err(|fault| fault.help("convert them with `map(str, items)`"))?;
        len = len.saturating_add(text.len());
    }
    let mut joined = heap.buffer(len)?;
    for (index, piece) in pieces.iter().enumerate() {
        if index > 0 {
            joined.extend_from_slice(&heap.text(separator)?);
        }
        joined.extend_from_slice(&heap.text(*piece)?);
    }
    heap.new_text(joined)
}

fn replace(
    heap: &mut Heap,
    receiver: Value,
    old: Value,
    new: Value,
    most: usize,
) -> Fallible<Value> {
    let (text, wanted) = (&*heap.text(receiver)?, &*heap.text(old)?);
    let count = each_match(heap, text, wanted, most, drop)?;
    let len = count
        .saturating_mul(heap.text(new)?.len())
        .saturating_add(text.len() - count * wanted.len());
    let (mut result, mut done) = (heap.buffer(len)?, 0);
    let (text, old, new) = (&*heap.text(receiver)?, &*heap.text(old)?, &*heap.text(new)?);
    each_match(heap, text, old, most, |start| {
        result.extend(text[done..start].iter().chain(new));
        done = start + old.len();
    })?;
    result.extend_from_slice(&text[done..]);
    heap.new_text(result)
}

fn substring(heap: &mut Heap, text: Value, range: Range<usize>) -> Fallible<Value> {
    let mut characters = heap.buffer(range.len())?;
    characters.extend_from_slice(&heap.text(text)?[range]);
    heap.new_text(characters)
}

fn split(heap: &mut Heap, receiver: Value, separator: Value, most: usize) -> Fallible<Value> {
    let (pieces, mut start) = (heap.new_list(Vec::new())?, 0);
    for count in 0.. {
        let text = heap.text(receiver)?;
        let (gap, gap_len) = if separator == Value::None {
            let spaces = text[start..].iter().take_while(|&&c| is_space(c)).count();
            heap.meter.spend(spaces)?;
            start += spaces;
            if start == text.len() {
                break;
            }
            (text[start..].iter().position(|&c| is_space(c)), 1)
        } else {
            match &*heap.text(separator)? {
                [] => return Err(Fault::new("the separator is empty").help("write `list(text)`")),
                separator => (find(heap, &text[start..], separator)?, separator.len()),
            }
        };
        let end = gap.filter(|_| count < most).map(|offset| start + offset);
        let piece = substring(heap, receiver, start..end.unwrap_or(text.len()))?;
        add(heap, pieces, piece)?;
        let Some(end) = end else { break };
        start = end + gap_len;
    }
    Ok(pieces)
}

fn strip(
    heap: &mut Heap,
    receiver: Value,
    unwanted: Value,
    [left, right]: [bool; 2],
) -> Fallible<Value> {
    let text = heap.text(receiver)?;
    let listed = if unwanted == Value::None { None } else { Some(heap.text(unwanted)?) };
    let goes = |c: char| {
        heap.meter.spend(1 + listed.map_or(0, |listed| listed.len()) / 8)?;
        Fallible::Ok(listed.map_or(is_space(c), |listed| listed.contains(&c)))
    };
    let (mut start, mut end) = (0, text.len());
    while left && start < end && goes(text[start])? {
        start += 1;
    }
    while right && start < end && goes(text[end - 1])? {
        end -= 1;
    }
    substring(heap, receiver, start..end)
}
