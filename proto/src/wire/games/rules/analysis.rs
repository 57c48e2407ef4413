//! `RulesAnalysis`, to and from an [`Analysis`].

use perfectplay_problem::{
    Action, Analysis, Case, CaseSummary, PositionValue, Prospect, ValuedMove,
};
use perfectplay_search::Outcome;

use crate::v1;
use crate::v1::position_value::Kind;

fn encode_value(value: &PositionValue) -> v1::PositionValue {
    if let Some(Prospect { outcome, distance, probability, mean, fraction, value }) =
        value.prospect().cloned()
    {
        let outcome = outcome.map(|outcome| outcome as i32);
        return v1::PositionValue {
            kind: Some(Kind::Prospect(v1::Prospect {
                outcome,
                distance,
                probability,
                mean,
                fraction,
                value,
            })),
        };
    }
    let kind = value.grundy().map(Kind::Grundy).or(value.score().map(Kind::Score));
    v1::PositionValue { kind: kind.or(value.wins().map(Kind::Wins)) }
}

fn decode_value(value: v1::PositionValue) -> Option<PositionValue> {
    Some(match value.kind? {
        Kind::Wins(wins) => PositionValue::Wins(wins),
        Kind::Grundy(grundy) => PositionValue::Grundy(grundy),
        Kind::Score(score) => PositionValue::Score(score),
        Kind::Prospect(v1::Prospect { outcome, distance, probability, mean, fraction, value }) => {
            let outcome = outcome.map(|outcome| Outcome::of_sign(outcome.into()));
            PositionValue::Prospect(Box::new(Prospect {
                outcome,
                distance,
                probability,
                mean,
                fraction,
                value,
            }))
        }
    })
}

pub(crate) fn encode_analysis(analysis: &Analysis) -> v1::RulesAnalysis {
    let encode_move = |valued: &ValuedMove| {
        let Action::Replace { part, from, to, points, is_again } = valued.action.clone() else {
            return None;
        };
        let (value_after, best) = (Some(encode_value(&valued.value_after)), valued.is_best);
        Some(v1::RulesMove {
            part_index: part as u32,
            before: from,
            after: to,
            points,
            value_after,
            best,
            again: is_again,
        })
    };
    let CaseSummary { answer, position, parameters, player, parts } = analysis.case.clone();
    v1::RulesAnalysis {
        answer,
        position,
        parameters,
        value: analysis.value.as_ref().map(encode_value),
        moves: analysis.moves.iter().filter_map(encode_move).collect(),
        has_all_moves: analysis.has_all_moves,
        best_line: analysis.best_line.iter().filter_map(encode_move).collect(),
        has_whole_line: analysis.has_whole_line,
        player,
        parts: parts.into_iter().map(|[state, value]| v1::ValuedPart { state, value }).collect(),
    }
}

pub(crate) fn decode_analysis(case: &Case, message: v1::RulesAnalysis) -> Option<Analysis> {
    let decode_move = |sent: v1::RulesMove| {
        let v1::RulesMove { part_index, before: from, after: to, points, value_after, best, again } =
            sent;
        let action =
            Action::Replace { part: part_index as usize, from, to, points, is_again: again };
        Some(ValuedMove { action, value_after: decode_value(value_after?)?, is_best: best })
    };
    let v1::RulesAnalysis { answer, position, parameters, player, parts, .. } = message;
    let parts = parts.into_iter().map(|part| [part.state, part.value]).collect();
    Some(Analysis {
        case: CaseSummary { answer, position, parameters, player, parts },
        moves: message.moves.into_iter().map(decode_move).collect::<Option<_>>()?,
        has_all_moves: message.has_all_moves,
        best_line: message.best_line.into_iter().map(decode_move).collect::<Option<_>>()?,
        has_whole_line: message.has_whole_line,
        ..Analysis::of(case.clone(), message.value.and_then(decode_value))
    })
}
