//! The protobuf wire format, on borrowed bytes.

use prost::Message;

use super::Malformed;

const TRUNCATED: Malformed = Malformed("it ends inside a field");
pub(crate) const WRONG_TYPE: Malformed = Malformed("a field has the wrong wire type");

pub(crate) enum FieldValue<'a> {
    Varint(u64),
    Bytes(&'a [u8]),
    Fixed64(u64),
    Fixed32,
}

/// Takes the next field, as its number and value, off the front of `bytes`.
#[inline(always)]
pub(crate) fn take_field<'a>(
    bytes: &mut &'a [u8],
) -> Result<Option<(u64, FieldValue<'a>)>, Malformed> {
    if bytes.is_empty() {
        return Ok(None);
    }
    let key = take_varint(bytes)?;
    let value = match key & 7 {
        _ if !(1..1 << 29).contains(&(key >> 3)) => {
            return Err(Malformed("a field's number is out of range"));
        }
        0 => FieldValue::Varint(take_varint(bytes)?),
        2 => {
            let len = usize::try_from(take_varint(bytes)?).map_err(|_| TRUNCATED)?;
            FieldValue::Bytes(bytes.split_off(..len).ok_or(TRUNCATED)?)
        }
        1 => {
            let (word, rest) = bytes.split_first_chunk().ok_or(TRUNCATED)?;
            *bytes = rest;
            FieldValue::Fixed64(u64::from_le_bytes(*word))
        }
        5 => bytes.split_off(..4).map(|_| FieldValue::Fixed32).ok_or(TRUNCATED)?,
        _ => return Err(Malformed("a field has a wire type that proto3 does not use")),
    };
    Ok(Some((key >> 3, value)))
}

#[inline(always)]
pub(crate) fn take_varint(bytes: &mut &[u8]) -> Result<u64, Malformed> {
    let mut value = 0;
    for (index, &byte) in bytes.iter().enumerate().take(10) {
        value |= u64::from(byte & 0x7f) << (7 * index);
        // The tenth byte holds only the top bit.
        if byte < if index < 9 { 0x80 } else { 2 } {
            *bytes = &bytes[index + 1..];
            return Ok(value);
        }
    }
    Err(Malformed("a number is cut short or too long"))
}

/// Takes a number from a packed list. Piles take one byte or two at random, so a branch between
/// those would be mispredicted.
#[inline(always)]
pub(crate) fn take_packed(bytes: &mut &[u8]) -> Result<u64, Malformed> {
    match **bytes {
        [low, high, ..] if low & high < 0x80 => {
            let has_high = low >> 7;
            *bytes = &bytes[1 + usize::from(has_high)..];
            Ok(u64::from(low & 0x7f) | u64::from(high * has_high) << 7)
        }
        _ => take_varint(bytes),
    }
}

/// Writes a packed list, again with no branch between one byte and two.
#[inline]
pub(crate) fn put_packed<T: Copy + Into<u64>>(out: &mut Vec<u8>, field: u8, values: &[T]) {
    let values = values.iter().map(|&value| value.into());
    put_nested(out, field, |out| {
        match values.clone().fold(0, |all_bits, value| all_bits | value) {
            ..0x80 => out.extend(values.map(|value| value as u8)),
            0x80..0x4000 => {
                let mut end = out.len();
                out.resize(end + 2 * values.len(), 0);
                for value in values {
                    let has_high = u8::from(value >= 0x80);
                    out[end..end + 2]
                        .copy_from_slice(&[value as u8 | has_high << 7, (value >> 7) as u8]);
                    end += 1 + usize::from(has_high);
                }
                out.truncate(end);
            }
            _ => values.for_each(|value| put_varint(out, value)),
        }
    });
}

#[inline]
pub(crate) fn put_varint(out: &mut Vec<u8>, mut value: u64) {
    while value >= 0x80 {
        out.push(value as u8 | 0x80);
        value >>= 7;
    }
    out.push(value as u8);
}

/// Writes a number field. All our field numbers fit a key of one byte.
#[inline]
pub(crate) fn put_number(out: &mut Vec<u8>, field: u8, value: u64) {
    out.push(field << 3);
    put_varint(out, value);
}

/// Writes a length-delimited field whose content `body` appends.
#[inline]
pub(crate) fn put_nested(out: &mut Vec<u8>, field: u8, body: impl FnOnce(&mut Vec<u8>)) {
    // Most lengths take one byte. For the others, moving the body is cheaper than sizing it first.
    out.extend([field << 3 | 2, 0]);
    let start = out.len();
    body(out);
    match out.len() - start {
        len @ ..0x80 => out[start - 1] = len as u8,
        _ => widen_length(out, start),
    }
}

#[cold]
fn widen_length(out: &mut Vec<u8>, start: usize) {
    let mut prefix = Vec::new();
    put_varint(&mut prefix, (out.len() - start) as u64);
    out.splice(start - 1..start, prefix);
}

/// Cuts a run of positions or of results, as this module writes them, into messages of one each.
pub fn split_items(mut items: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let from_here = items;
        take_field(&mut items).ok()??;
        Some(&from_here[..from_here.len() - items.len()])
    })
}

/// Decodes a message that is off the hot path, with the generated code.
pub(crate) fn decode<M: Message + Default>(body: &[u8]) -> Result<M, Malformed> {
    M::decode(body).map_err(|_| Malformed("a result cannot be decoded"))
}
