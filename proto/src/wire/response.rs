//! `SolveResponse` and `SolveStreamResponse`, which share one layout.

use perfectplay_games::Size;
use perfectplay_problem::text::cut_to_bytes;
use perfectplay_problem::{Answer, Field, GameId, Refusal};
use prost::Message;

use super::games::{double_move, pile_pairs, rules};
use crate::protobuf::Malformed;
use crate::protobuf::fields::{FieldValue, decode, put_nested, put_number, take_field};
use crate::protobuf::raw_game::fields_of;
use crate::v1;

/// What becomes of one position.
pub type Outcome = Result<Answer, Refusal>;

/// The most bytes that the answer to a position of this size adds to a reply.
#[inline]
pub fn result_len_bound(size: Size) -> usize {
    // An id takes up to 11 bytes, and there are up to four keys with their lengths.
    let len = size.answer_len() + 11;
    len + 4 * if len < 120 { 2 } else { 5 }
}

/// The most bytes that an error adds to a reply: with its message, or with its code alone.
pub const fn error_len_bound(with_message: bool) -> usize {
    if with_message { 160 } else { 17 }
}

/// An error's message has a key and a length, and makes the two lengths around it longer.
pub const MESSAGE_FRAMING: usize = 5;

/// Cuts the message of `refusal` short, if it would pass [`error_len_bound`].
pub fn within_error_bound(refusal: Refusal) -> Refusal {
    const MOST_BYTES: usize = error_len_bound(true) - error_len_bound(false) - MESSAGE_FRAMING;
    let message = refusal.message();
    if message.len() <= MOST_BYTES {
        return refusal;
    }
    Refusal::new(refusal.code(), cut_to_bytes(message, MOST_BYTES - '…'.len_utf8()))
}

/// Appends one result to a reply.
#[inline]
pub fn write_result(out: &mut Vec<u8>, id: u64, outcome: &Outcome) {
    put_nested(out, 1, |out| {
        put_number(out, 1, id);
        match outcome {
            Err(refusal) => {
                put_nested(out, 2, |out| v1::PositionError::from(refusal).encode_raw(out));
            }
            Ok(answer) => {
                let field = fields_of(GameId::of_answer(answer)).answer;
                put_nested(out, field, |out| write_answer(out, answer));
            }
        }
    });
}

#[inline]
fn write_answer(out: &mut Vec<u8>, answer: &Answer) {
    for (number, field) in (1..).zip(Field::all_of(answer)) {
        match field {
            Field::Count(count) => put_nested(out, number, |out| {
                count.with_digits(|digits| out.extend_from_slice(digits.as_bytes()));
            }),
            Field::Flag(flag) => put_number(out, number, flag.into()),
            Field::Text(text) => put_nested(out, number, |out| out.extend(text.as_bytes())),
        }
    }
    if let Answer::Flexible { alternatives, .. } = answer {
        rules::write_alternatives(out, alternatives);
    }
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
                (number, FieldValue::Bytes(body)) => {
                    let is_its_field = |&game: &GameId| u64::from(fields_of(game).answer) == number;
                    if let Some(game) = GameId::ALL.into_iter().find(is_its_field) {
                        outcome = Some(Ok(match game {
                            GameId::DoubleMove => double_move::read_answer(body)?,
                            GameId::PilePairs => pile_pairs::read_answer(body)?,
                            GameId::Rules => rules::read_answer(body)?,
                        }));
                    }
                }
                _ => {}
            }
        }
        accept(id, outcome.ok_or(Malformed("a result has no outcome"))?);
    }
    Ok(())
}
