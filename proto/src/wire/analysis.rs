//! `AnalyzeResponse`: the analysis of one game's position, or an error.

use perfectplay_problem::{Analysis, Position, Refusal};
use prost::Message;

use super::games::{double_move, pile_pairs, rules};
use crate::protobuf::Malformed;
use crate::protobuf::fields::decode;
use crate::v1;
use crate::v1::analyze_response::Outcome;

/// The reply to `Analyze`.
pub fn write_analysis(outcome: Result<Analysis, Refusal>) -> Vec<u8> {
    let outcome = match &outcome {
        Err(refusal) => Outcome::Error(refusal.into()),
        Ok(analysis) => match &analysis.position {
            Position::DoubleMove(position) => {
                Outcome::DoubleMove(double_move::encode_analysis(position, analysis))
            }
            Position::PilePairs(_) => Outcome::PilePairs(pile_pairs::encode_analysis(analysis)),
            _ => Outcome::Rules(rules::encode_analysis(analysis)),
        },
    };
    v1::AnalyzeResponse { outcome: Some(outcome) }.encode_to_vec()
}

/// The content of the reply to `Analyze` for `position`.
pub fn read_analysis(
    reply: &[u8],
    position: &Position,
) -> Result<Result<Analysis, Refusal>, Malformed> {
    let analysis = match (position, decode::<v1::AnalyzeResponse>(reply)?.outcome) {
        (_, Some(Outcome::Error(error))) => return Ok(Err(error.into())),
        (Position::DoubleMove(position), Some(Outcome::DoubleMove(sent))) => {
            double_move::decode_analysis(position, sent)
        }
        (Position::PilePairs(game), Some(Outcome::PilePairs(sent))) => {
            pile_pairs::decode_analysis(game, sent)
        }
        (Position::Rules(case), Some(Outcome::Rules(sent))) => rules::decode_analysis(case, sent),
        _ => None,
    };
    analysis.map(Ok).ok_or(Malformed("the analysis is incomplete"))
}
