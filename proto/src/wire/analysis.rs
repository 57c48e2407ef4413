//! `AnalyzeResponse`: the analysis of one game's position, or an error.

use perfectplay_games::{Analysis, Position, PositionRef, Refusal, match_game};
use prost::Message;

use super::fields::{FieldValue, decode, put_nested, take_field};
use super::{Malformed, Wire};
use crate::v1;

const ERROR_FIELD: u8 = 1;
const INCOMPLETE: Malformed = Malformed("the analysis is incomplete");

/// The reply to `Analyze`.
pub fn write_analysis(outcome: Result<Analysis, Refusal>) -> Vec<u8> {
    match outcome {
        Err(refusal) => in_field(ERROR_FIELD, &v1::PositionError::from(&refusal)),
        Ok(analysis) => match_game!(analysis, Analysis<G>(analysis) => {
            in_field(G::ANALYSIS_FIELD, &G::encode_analysis(analysis))
        }),
    }
}

fn in_field(field: u8, message: &impl Message) -> Vec<u8> {
    let mut reply = Vec::new();
    put_nested(&mut reply, field, |out| message.encode_raw(out));
    reply.shrink_to_fit();
    reply
}

/// The content of the reply to `Analyze` for `position`.
pub fn read_analysis(
    reply: &[u8],
    position: &Position,
) -> Result<Result<Analysis, Refusal>, Malformed> {
    match_game!(PositionRef::of(position), PositionRef<G>(position) => {
        Ok(read_outcome::<G>(reply, position)?.map(Analysis::from))
    })
}

fn read_outcome<G: Wire>(
    mut reply: &[u8],
    position: &G::Position,
) -> Result<Result<G::Analysis, Refusal>, Malformed> {
    let mut outcome = None;
    while let Some((field, value)) = take_field(&mut reply)? {
        let FieldValue::Bytes(body) = value else { continue };
        if field == u64::from(ERROR_FIELD) {
            outcome = Some(Err(decode::<v1::PositionError>(body)?.into()));
        } else if field == u64::from(G::ANALYSIS_FIELD) {
            outcome = Some(Ok(G::decode_analysis(decode(body)?, position).ok_or(INCOMPLETE)?));
        }
    }
    outcome.ok_or(INCOMPLETE)
}
