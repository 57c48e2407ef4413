//! Decodes a `Value`, and pays for its memory before taking it.

use perfectplay_solver::rules::{Data, Lease};
use perfectplay_solver::{Refusal, RefusalCode};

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
pub(super) struct Paid {
    lease: Lease,
    bytes: usize,
}

impl Paid {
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

pub(super) struct ValueDecoder<'a> {
    pub(super) shared: &'a [Result<Data, Refusal>],
    pub(super) paid: &'a mut Paid,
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
        let data = self.value(body, Data::MOST_DEPTH)?;
        if data.bytes() > MOST_UNSHARED_BYTES {
            return Err(Refusal::new(RefusalCode::OverLimit, "a case may take at most 1 GiB"));
        }
        Ok(data)
    }

    fn value(&mut self, mut body: &[u8], depth_left: usize) -> Result<Data, Refusal> {
        let mut found = None;
        while let Some((field, value)) = take_field(&mut body)? {
            let data = match (u8::try_from(field).unwrap_or(u8::MAX), value) {
                (INTEGER, FieldValue::Varint(number)) => unzigzag(number),
                (BOOLEAN, FieldValue::Varint(number)) => Data::Bool(number != 0),
                (TEXT, FieldValue::Bytes(text)) => {
                    self.paid.add(text.len() + ALLOCATION_BYTES)?;
                    text_of(text)?.into()
                }
                (TUPLE, FieldValue::Bytes(items)) => Data::tuple(self.items(items, depth_left)?),
                (SUM, FieldValue::Bytes(items)) => Data::sum(self.items(items, depth_left)?),
                (SHARED_INDEX, FieldValue::Varint(index)) => self.shared(index, depth_left)?,
                (INTEGER..=SHARED_INDEX, _) => return Err(WRONG_TYPE.into()),
                // Taking it for `None` would answer another case.
                _ => return Err(invalid("a value is of a kind that this server does not know")),
            };
            if found.replace(data).is_some() {
                return Err(GIVEN_TWICE.into());
            }
        }
        Ok(found.unwrap_or(Data::None))
    }

    fn shared(&self, index: u64, depth_left: usize) -> Result<Data, Refusal> {
        match usize::try_from(index).ok().and_then(|index| self.shared.get(index)) {
            Some(Ok(data)) if data.depth() > depth_left => Err(too_deep()),
            Some(shared) => shared.clone(),
            None => Err(invalid(format!(
                "a value refers to shared value {index}, which does not come before it"
            ))),
        }
    }

    fn items(&mut self, body: &[u8], depth_left: usize) -> Result<Vec<Data>, Refusal> {
        let depth_left = depth_left.checked_sub(1).ok_or_else(too_deep)?;
        let len = count_items(body)?;
        self.paid.add(len * size_of::<Data>() + ALLOCATION_BYTES)?;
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
