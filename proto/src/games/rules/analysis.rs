//! `RulesAnalysis`, to and from the solver's type.

use perfectplay_games::rules::{Analysis, Value, ValuedMove};

use crate::v1;
use crate::v1::position_value::Kind;

fn encode_value(value: Value) -> v1::PositionValue {
    let kind = match value {
        Value::Wins(wins) => Kind::Wins(wins),
        Value::Grundy(grundy) => Kind::Grundy(grundy),
        Value::Score(score) => Kind::Score(score),
    };
    v1::PositionValue { kind: Some(kind) }
}

fn decode_value(value: v1::PositionValue) -> Option<Value> {
    Some(match value.kind? {
        Kind::Wins(wins) => Value::Wins(wins),
        Kind::Grundy(grundy) => Value::Grundy(grundy),
        Kind::Score(score) => Value::Score(score),
    })
}

pub(super) fn encode(analysis: Analysis) -> v1::RulesAnalysis {
    let encode_move = |valued: ValuedMove| v1::RulesMove {
        part_index: valued.part as u32,
        before: valued.from,
        after: valued.to,
        points: valued.points,
        value_after: Some(encode_value(valued.value_after)),
        best: valued.is_best,
    };
    v1::RulesAnalysis {
        answer: analysis.answer,
        position: analysis.position,
        parameters: analysis.parameters,
        value: analysis.value.map(encode_value),
        moves: analysis.moves.into_iter().map(encode_move).collect(),
        has_all_moves: analysis.has_all_moves,
        best_line: analysis.best_line.into_iter().map(encode_move).collect(),
        has_whole_line: analysis.has_whole_line,
    }
}

pub(super) fn decode(message: v1::RulesAnalysis) -> Option<Analysis> {
    let decode_move = |sent: v1::RulesMove| {
        Some(ValuedMove {
            part: sent.part_index as usize,
            from: sent.before,
            to: sent.after,
            points: sent.points,
            value_after: decode_value(sent.value_after?)?,
            is_best: sent.best,
        })
    };
    Some(Analysis {
        answer: message.answer,
        position: message.position,
        parameters: message.parameters,
        value: message.value.and_then(decode_value),
        moves: message.moves.into_iter().map(decode_move).collect::<Option<_>>()?,
        has_all_moves: message.has_all_moves,
        best_line: message.best_line.into_iter().map(decode_move).collect::<Option<_>>()?,
        has_whole_line: message.has_whole_line,
    })
}
