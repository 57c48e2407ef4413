//! The methods of strings.

use std::ops::Range;

use super::Member;
use super::sequences::{missing_key, part};
use crate::heap::{Heap, Value};
use crate::{Fallible, Fault};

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

/// Nothing if strings have no such method, or none that takes so many arguments.
pub(super) fn call_method(
    heap: &mut Heap,
    member: Member,
    receiver: Value,
    arguments: &[Value],
) -> Fallible<Option<Value>> {
    let most = |limit: Option<&Value>| match limit {
        Some(limit) => limit.integer().map(|limit| usize::try_from(limit).unwrap_or(usize::MAX)),
        None => Ok(usize::MAX),
    };
    let first = arguments.first().copied().unwrap_or(Value::None);
    Ok(Some(match (member, arguments.len()) {
        (
            Member::Count | Member::Find | Member::Index | Member::Startswith | Member::Endswith,
            1..=3,
        ) => search(heap, member, &heap.text(receiver)?, first, &arguments[1..])?,
        (Member::Join, 1) => join(heap, receiver, first)?,
        (Member::Lower | Member::Upper, 0) => {
            heap.meter.pay(8 * heap.collection_len(receiver)?)?;
            heap.meter.spend(4 * heap.collection_len(receiver)?)?;
            let text: String = heap.text(receiver)?.iter().collect();
            heap.text_of(&if member == Member::Lower {
                text.to_lowercase()
            } else {
                text.to_uppercase()
            })?
        }
        (Member::Replace, 2..=3) => {
            replace(heap, receiver, first, arguments[1], most(arguments.get(2))?)?
        }
        (Member::Split, 0..=2) => split(heap, receiver, first, most(arguments.get(1))?)?,
        (Member::Strip, 0..=1) => strip(heap, receiver, first)?,
        _ => return Ok(None),
    }))
}

fn search(
    heap: &Heap,
    member: Member,
    text: &[char],
    wanted: Value,
    bounds: &[Value],
) -> Fallible<Value> {
    let range = part(text.len(), bounds)?;
    // Not even the empty string is found after the end, or after the stop.
    let start = bounds.first().and_then(|start| start.as_integer()).unwrap_or(0);
    let stop = part(text.len(), &[Value::None, bounds.get(1).copied().unwrap_or(Value::None)])?.end;
    let exists = start <= text.len() as i64 && range.start <= stop;
    let within = &text[range.clone()];
    if let Member::Startswith | Member::Endswith = member {
        let choices = if let Value::Tuple(run) = wanted { heap.cells(run) } else { &[wanted] };
        for choice in choices {
            let end = &*heap.text(*choice)?;
            heap.meter.spend(1 + end.len() / 4)?;
            if if member == Member::Startswith {
                within.starts_with(end)
            } else {
                within.ends_with(end)
            } {
                return Ok(exists.into());
            }
        }
        return Ok(false.into());
    }
    let characters = &*heap.text(wanted)?;
    if member == Member::Count {
        let most = if exists { usize::MAX } else { 0 };
        return Ok(Value::Int(each_match(heap, within, characters, most, drop)? as i64));
    }
    match find(heap, within, characters)? {
        Some(offset) if exists => Ok(Value::Int((range.start + offset) as i64)),
        _ if member == Member::Find => Ok(Value::Int(-1)),
        _ => Err(missing_key(heap, wanted)),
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
        super::add(heap, pieces, piece)?;
        let Some(end) = end else { break };
        start = end + gap_len;
    }
    Ok(pieces)
}

fn strip(heap: &mut Heap, receiver: Value, unwanted: Value) -> Fallible<Value> {
    let text = heap.text(receiver)?;
    let listed = if unwanted == Value::None { None } else { Some(heap.text(unwanted)?) };
    let goes = |c: char| {
        heap.meter.spend(1 + listed.map_or(0, |listed| listed.len()) / 8)?;
        Fallible::Ok(listed.map_or(is_space(c), |listed| listed.contains(&c)))
    };
    let (mut start, mut end) = (0, text.len());
    while start < end && goes(text[start])? {
        start += 1;
    }
    while start < end && goes(text[end - 1])? {
        end -= 1;
    }
    substring(heap, receiver, start..end)
}
