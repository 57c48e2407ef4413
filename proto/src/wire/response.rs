//! `SolveResponse` and `SolveStreamResponse`, which share one layout.

use perfectplay_solver::{Answer, Count, Refusal, Shape};
use prost::Message;

use super::fields::{FieldValue, put_nested, put_number, take_field};
use crate::{Malformed, v1};

/// What becomes of one position.
pub type Outcome = Result<Answer, Refusal>;

/// The most bytes that the answer to a position of this shape adds to a reply.
#[inline]
pub fn result_len_bound(shape: Shape) -> usize {
    // An id takes up to 11 bytes, and there are up to four keys with their lengths.
    let len = shape.answer_len() + 11;
    len + 4 * if len < 120 { 2 } else { 5 }
}

/// The most bytes that an error adds to a reply: with its message, or with its code alone.
pub const fn error_len_bound(with_message: bool) -> usize {
    if with_message { 160 } else { 17 }
}

/// Appends one result to a reply.
#[inline]
pub fn write_result(out: &mut Vec<u8>, id: u64, outcome: &Outcome) {
    let put_count = |out: &mut Vec<u8>, field: u8, count: &Count| {
        put_nested(out, field, |out| {
            count.with_digits(|digits| out.extend_from_slice(digits.as_bytes()))
        });
    };
    put_nested(out, 1, |out| {
        put_number(out, 1, id);
        match outcome {
            Err(refusal) => {
                put_nested(out, 2, |out| v1::PositionError::from(refusal).encode_raw(out))
            }
            Ok(Answer::DoubleMove { alice, bob }) => put_nested(out, 3, |out| {
                put_count(out, 1, alice);
                put_count(out, 2, bob);
            }),
            Ok(Answer::PilePairs { first_player_wins }) => {
                put_nested(out, 4, |out| put_number(out, 1, (*first_player_wins).into()));
            }
            // A game with no conversion is sent as no outcome, which the client reports.
            Ok(_) => {}
        }
    });
}

/// Gives `accept` each result of a reply, with its id.
#[inline]
pub fn read_results(
    mut reply: &[u8],
    mut accept: impl FnMut(u64, Outcome),
) -> Result<(), Malformed> {
    while let Some(field) = take_field(&mut reply)? {
        let (1, FieldValue::Bytes(mut result)) = field else { continue };
        let (mut id, mut outcome) = (0, None);
        while let Some(field) = take_field(&mut result)? {
            match field {
                (1, FieldValue::Varint(number)) => id = number,
                (2, FieldValue::Bytes(body)) => {
                    outcome = Some(Err(decode::<v1::PositionError>(body)?.into()))
                }
                (3, FieldValue::Bytes(body)) => outcome = Some(Ok(read_counts(body)?)),
                (4, FieldValue::Bytes(body)) => {
                    let first_player_wins =
                        decode::<v1::PilePairsAnswer>(body)?.first_player_wins();
                    outcome = Some(Ok(Answer::PilePairs { first_player_wins }));
                }
                _ => {}
            }
        }
        accept(id, outcome.ok_or(Malformed("a result has no outcome"))?);
    }
    Ok(())
}

fn decode<M: Message + Default>(body: &[u8]) -> Result<M, Malformed> {
    M::decode(body).map_err(|_| Malformed("a result cannot be decoded"))
}

#[inline]
fn read_counts(mut body: &[u8]) -> Result<Answer, Malformed> {
    let mut digits: [&[u8]; 2] = [&[], &[]];
    while let Some(field) = take_field(&mut body)? {
        if let (number @ (1 | 2), FieldValue::Bytes(text)) = field {
            digits[number as usize - 1] = text;
        }
    }
    let count =
        |digits: &[u8]| Count::try_from(digits).map_err(|_| Malformed("a count is not decimal"));
    Ok(Answer::DoubleMove { alice: count(digits[0])?, bob: count(digits[1])? })
}
