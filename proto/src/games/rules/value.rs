//! Decodes a `Value`, and pays for its memory before taking it.

use std::ops::Range;

use perfectplay_problem::{Refusal, RefusalCode};
use perfectplay_rules::{Data, Lease};

use super::{BOOLEAN, INTEGER, INTEGERS, ITEMS, SHARED_INDEX, SUM, TEXT, TUPLE};
use crate::wire::Malformed;
use crate::wire::errors::invalid;
use crate::wire::fields::{FieldValue, WRONG_TYPE, take_field, take_packed};

/// What a tuple or a string costs beyond its content.
const ALLOCATION_BYTES: usize = 96;
/// Sharing lets a small message stand for a value that nothing could walk to its end.
const MOST_UNSHARED_BYTES: usize = 1 << 30;
pub(super) const GIVEN_TWICE: Malformed = Malformed("a field of a case is given twice");

/// The memory of what has been decoded.
pub(super) struct DecodedMemory {
    lease: Lease,
    bytes: usize,
}

impl DecodedMemory {
    pub(super) fn new(lease: Lease) -> Self {
        Self { lease, bytes: 0 }
    }

    pub(super) fn add(&mut self, bytes: usize) -> Result<(), Refusal> {
        self.bytes += bytes;
        let covered = self.lease.cover(self.bytes);
        covered.map_err(|fault| Refusal::new(RefusalCode::OverLimit, fault.message()))
    }

    /// What was decoded has been dropped.
    pub(super) fn start_again(&mut self) {
        self.bytes = 0;
        self.lease.shrink_to(4 << 10);
    }
}

/// An entry of a request's `shared`. It is decoded when a case first refers to it.
pub(super) struct Shared {
    pub(super) span: Range<usize>,
    pub(super) decoded: Option<Data>,
}

pub(super) struct ValueDecoder<'a> {
    pub(super) request: &'a [u8],
    /// Those that the value may refer to.
    pub(super) shared: &'a mut [Shared],
    /// For what outlasts the case.
    pub(super) shared_memory: &'a mut DecodedMemory,
    /// Nothing while a shared value is decoded.
    pub(super) case_memory: Option<&'a mut DecodedMemory>,
    /// How much more may be decoded without a pause.
    pub(super) bytes_left: &'a mut i64,
}

/// Decoding cannot pause, so a trial leaves a long message to the next attempt.
pub(super) fn spend(bytes_left: &mut i64, bytes: usize) -> Result<(), Refusal> {
    *bytes_left -= bytes as i64;
    if *bytes_left < 0 {
        return Err(Refusal::new(RefusalCode::OverLimit, "the case is too large to decode"));
    }
    Ok(())
}

fn unzigzag(number: u64) -> Data {
    Data::Int((number >> 1) as i64 ^ -((number & 1) as i64))
}

pub(super) fn text_of(bytes: &[u8]) -> Result<&str, Malformed> {
    str::from_utf8(bytes).map_err(|_| Malformed("a string is not UTF-8"))
}

fn too_deep() -> Refusal {
    let message = format!("a value may have at most {} tuples inside each other", Data::MOST_DEPTH);
    Refusal::new(RefusalCode::OverLimit, message)
}

impl ValueDecoder<'_> {
    pub(super) fn decode(&mut self, body: &[u8]) -> Result<Data, Refusal> {
        spend(self.bytes_left, body.len())?;
        let data = self.value(body, Data::MOST_DEPTH)?;
        if data.bytes() > MOST_UNSHARED_BYTES {
            return Err(Refusal::new(RefusalCode::OverLimit, "a case may take at most 1 GiB"));
        }
        Ok(data)
    }

    fn value(&mut self, mut body: &[u8], depth_left: usize) -> Result<Data, Refusal> {
        let mut found = None;
        while let Some((field, value)) = take_field(&mut body)? {
            if found.is_some() {
                return Err(GIVEN_TWICE.into());
            }
            let data = match (u8::try_from(field).unwrap_or(u8::MAX), value) {
                (INTEGER, FieldValue::Varint(number)) => unzigzag(number),
                (BOOLEAN, FieldValue::Varint(number)) => Data::Bool(number != 0),
                (TEXT, FieldValue::Bytes(text)) => {
                    self.pay(text.len() + ALLOCATION_BYTES)?;
                    text_of(text)?.into()
                }
                (TUPLE, FieldValue::Bytes(items)) => Data::tuple(self.items(items, depth_left)?),
                (SUM, FieldValue::Bytes(items)) => Data::sum(self.items(items, depth_left)?),
                (SHARED_INDEX, FieldValue::Varint(index)) => self.shared(index, depth_left)?,
                (INTEGER..=SHARED_INDEX, _) => return Err(WRONG_TYPE.into()),
                // Taking it for `None` would answer another case.
                _ => return Err(invalid("a value is of a kind that this server does not know")),
            };
            found = Some(data);
        }
        Ok(found.unwrap_or(Data::None))
    }

    fn pay(&mut self, bytes: usize) -> Result<(), Refusal> {
        self.case_memory.as_deref_mut().unwrap_or(self.shared_memory).add(bytes)
    }

    fn shared(&mut self, index: u64, depth_left: usize) -> Result<Data, Refusal> {
        let with_earlier =
            usize::try_from(index).ok().and_then(|index| self.shared.get_mut(..=index));
        let Some([earlier @ .., shared]) = with_earlier else {
            return Err(invalid(format!(
                "a value refers to shared value {index}, which does not come before it"
            )));
        };
        let data = match &shared.decoded {
            Some(data) => data,
            None => {
                let body = &self.request[shared.span.clone()];
                spend(self.bytes_left, body.len())?;
                // A chain of mere references would nest without bound.
                let is_reference = matches!(take_field(&mut &*body)?, Some((field, _)) if field == u64::from(SHARED_INDEX));
                let depth_left =
                    depth_left.checked_sub(is_reference.into()).ok_or_else(too_deep)?;
                let mut decoder = ValueDecoder {
                    request: self.request,
                    shared: earlier,
                    shared_memory: self.shared_memory,
                    case_memory: None,
                    bytes_left: self.bytes_left,
                };
                shared.decoded.insert(decoder.value(body, depth_left)?)
            }
        };
        if data.depth() > depth_left { Err(too_deep()) } else { Ok(data.clone()) }
    }

    fn items(&mut self, body: &[u8], depth_left: usize) -> Result<Vec<Data>, Refusal> {
        let depth_left = depth_left.checked_sub(1).ok_or_else(too_deep)?;
        let len = count_items(body)?;
        self.pay(len * size_of::<Data>() + ALLOCATION_BYTES)?;
        let (mut items, mut unread) = (Vec::with_capacity(len), body);
        while let Some((field, value)) = take_field(&mut unread)? {
            match (u8::try_from(field), value) {
                (Ok(ITEMS), FieldValue::Bytes(item)) => items.push(self.value(item, depth_left)?),
                (Ok(INTEGERS), FieldValue::Varint(number)) => items.push(unzigzag(number)),
                (Ok(INTEGERS), FieldValue::Bytes(mut run)) => {
                    while !run.is_empty() {
                        items.push(unzigzag(take_packed(&mut run)?));
                    }
                }
                _ => {}
            }
        }
        Ok(items)
    }
}

fn count_items(mut body: &[u8]) -> Result<usize, Refusal> {
    let (mut items, mut integers) = (0, 0);
    while let Some((field, value)) = take_field(&mut body)? {
        match (u8::try_from(field), value) {
            (Ok(ITEMS), FieldValue::Bytes(_)) => items += 1,
            (Ok(INTEGERS), FieldValue::Varint(_)) => integers += 1,
            // The last byte of each number is the only one below 128.
            (Ok(INTEGERS), FieldValue::Bytes(run)) => {
                integers += run.iter().filter(|byte| byte.is_ascii()).count();
            }
            (Ok(ITEMS | INTEGERS), _) => return Err(WRONG_TYPE.into()),
            _ => {}
        }
    }
    if items > 0 && integers > 0 {
        return Err(invalid("a tuple or a sum has both `items` and `integers`"));
    }
    Ok(items + integers)
}
