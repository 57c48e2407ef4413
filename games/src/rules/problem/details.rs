//! An analysis as records for programs. Parts count from 1 there.

use serde::Serialize;

use crate::rules::{Analysis, Value, ValuedMove};

#[derive(Clone, Debug, Default, Serialize)]
struct PositionDetails {
    answer: Option<String>,
    position: Option<String>,
    parameters: Option<String>,
    first_player_wins: Option<bool>,
    grundy: Option<u64>,
    score: Option<i64>,
}

#[derive(Clone, Debug, Default, Serialize)]
struct MoveDetails {
    part: Option<usize>,
    from: Option<String>,
    to: Option<String>,
    points: Option<i64>,
    grundy_after: Option<u64>,
    move_score: Option<i64>,
    best: Option<bool>,
}

#[derive(Serialize)]
struct Details {
    #[serde(flatten)]
    position: PositionDetails,
    moves: Vec<MoveDetails>,
    has_all_moves: bool,
    best_line: Vec<MoveDetails>,
    has_whole_line: bool,
}

/// One move in CSV, with the facts of its position.
#[derive(Clone, Debug, Default, Serialize)]
pub struct RulesRow {
    #[serde(flatten)]
    position: PositionDetails,
    #[serde(flatten)]
    listed: MoveDetails,
}

fn unless_empty(text: &str) -> Option<String> {
    if text.is_empty() { None } else { Some(text.to_owned()) }
}

fn of_position(analysis: &Analysis) -> PositionDetails {
    PositionDetails {
        answer: Some(analysis.answer.clone()),
        position: unless_empty(&analysis.position),
        parameters: unless_empty(&analysis.parameters),
        first_player_wins: analysis.value.and_then(Value::wins),
        grundy: analysis.value.and_then(Value::grundy),
        score: analysis.value.and_then(Value::score),
    }
}

fn of_move(valued: &ValuedMove) -> MoveDetails {
    MoveDetails {
        part: Some(valued.part.saturating_add(1)),
        from: Some(valued.from.clone()),
        to: unless_empty(&valued.to),
        points: valued.score().and(Some(valued.points)),
        grundy_after: valued.value_after.grundy(),
        move_score: valued.score(),
        best: Some(valued.is_best),
    }
}

pub(crate) fn details(analysis: &Analysis) -> impl Serialize {
    Details {
        position: of_position(analysis),
        moves: analysis.moves.iter().map(of_move).collect(),
        has_all_moves: analysis.has_all_moves,
        best_line: analysis.best_line.iter().map(of_move).collect(),
        has_whole_line: analysis.has_whole_line,
    }
}

pub(crate) fn move_rows(analysis: &Analysis) -> impl Iterator<Item = RulesRow> {
    let (position, mut moves) =
        (of_position(analysis), Vec::from_iter(analysis.moves.iter().map(of_move)));
    if moves.is_empty() {
        moves.push(MoveDetails::default());
    }
    moves.into_iter().map(move |listed| RulesRow { position: position.clone(), listed })
}
