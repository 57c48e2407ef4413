//! `SolveRequest`, `SolveStreamRequest` and `AnalyzeRequest`, which share one layout.

use perfectplay_problem::Method;

use crate::protobuf::Malformed;
use crate::protobuf::fields::{FieldValue, WRONG_TYPE, put_number, take_field};
use crate::v1;

/// Appends the method to a request.
pub fn write_method(out: &mut Vec<u8>, method: Method) {
    if method == Method::Search {
        put_number(out, 2, v1::Method::Search as u64);
    }
}

/// An undecoded request whose top level is well formed.
#[derive(Clone, Copy, Debug)]
pub struct RawRequest<'a> {
    bytes: &'a [u8],
    /// The method for its positions.
    pub method: Method,
    /// How many positions it holds.
    pub positions: usize,
}

impl<'a> RawRequest<'a> {
    /// Counts the positions and finds the method, without allocating.
    pub fn survey(bytes: &'a [u8]) -> Result<Self, Malformed> {
        let (mut unread, mut method, mut positions) = (bytes, 0, 0);
        while let Some(field) = take_field(&mut unread)? {
            match field {
                (1, FieldValue::Bytes(_)) => positions += 1,
                (3 | 4, FieldValue::Bytes(_)) => {}
                (2, FieldValue::Varint(number)) => method = number,
                (1..=4, _) => return Err(WRONG_TYPE),
                _ => {}
            }
        }
        let method = match i32::try_from(method).map(v1::Method::try_from) {
            Ok(Ok(v1::Method::Unspecified | v1::Method::Direct)) => Method::Direct,
            Ok(Ok(v1::Method::Search)) => Method::Search,
            _ => return Err(Malformed("it names a method that this server does not know")),
        };
        Ok(Self { bytes, method, positions })
    }

    /// Where each `Position` message lies in the request's bytes.
    pub fn spans(self) -> impl Iterator<Item = std::ops::Range<usize>> + use<'a> {
        let mut unread = self.bytes;
        std::iter::from_fn(move || {
            loop {
                if let (1, FieldValue::Bytes(position)) = take_field(&mut unread).ok()?? {
                    let end = self.bytes.len() - unread.len();
                    return Some(end - position.len()..end);
                }
            }
        })
    }
}
