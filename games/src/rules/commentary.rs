//! An analysis of a case, for people and for programs. Parts count from 1 there.

use std::io::{self, Write};

use perfectplay_problem::text::{printable, write_table};
use perfectplay_problem::{Action, Analysis, Case, CaseSummary, Detail, PositionValue, ValuedMove};
use serde_json::{Value, json};

use crate::Commentary;
use crate::commentary::move_rows;

/// The columns in CSV.
pub(crate) const COLUMNS: &[&str] = &[
    "answer",
    "position",
    "parameters",
    "first_player_wins",
    "grundy",
    "score",
    "part",
    "from",
    "to",
    "points",
    "grundy_after",
    "move_score",
    "best",
];

const NO_POSITION: &str = "`answer` asks for the value of no position";

impl Commentary for Case {
    fn evidence(&self, analysis: &Analysis) -> String {
        let Some(value) = &analysis.value else { return NO_POSITION.to_owned() };
        let reason = match analysis.moves.first() {
            Some(best) if best.is_best => format!("a best move is {}", describe(best)),
            None if analysis.has_all_moves => "there is no move".to_owned(),
            _ if value.wins() == Some(false) => "every move lets the other player win".to_owned(),
            _ => "the moves are too many to find a best one".to_owned(),
        };
        format!("in {}; {reason}", verdict(&analysis.case, value))
    }

    fn explain(&self, analysis: &Analysis, out: &mut dyn Write, detail: Detail) -> io::Result<()> {
        writeln!(out, "the answer is `{}`", printable(&analysis.case.answer))?;
        let Some(value) = &analysis.value else { return writeln!(out, "{NO_POSITION}.") };
        writeln!(out, "In {}.", verdict(&analysis.case, value))?;
        if analysis.moves.is_empty() {
            let few = if analysis.has_all_moves {
                "There is no move"
            } else {
                "The moves are too many to list"
            };
            return writeln!(out, "{few}.");
        }
        write_moves(out, analysis, value, detail)?;
        writeln!(out, "\nA best line:")?;
        let line = analysis.best_line.iter().take(detail.most_items());
        for (player, valued) in ["first ", "second"].iter().cycle().zip(line) {
            writeln!(out, "  {player}  {}", describe(valued))?;
        }
        detail.write_rest(out, analysis.best_line.len())?;
        if analysis.has_whole_line { Ok(()) } else { writeln!(out, "  and so on") }
    }

    fn details(&self, analysis: &Analysis) -> Value {
        let value = analysis.value.as_ref();
        json!({
            "answer": analysis.case.answer,
            "position": unless_empty(&analysis.case.position),
            "parameters": unless_empty(&analysis.case.parameters),
            "first_player_wins": value.and_then(PositionValue::wins),
            "grundy": value.and_then(PositionValue::grundy),
            "score": value.and_then(PositionValue::score),
            "moves": Value::from_iter(analysis.moves.iter().filter_map(record)),
            "has_all_moves": analysis.has_all_moves,
            "best_line": Value::from_iter(analysis.best_line.iter().filter_map(record)),
            "has_whole_line": analysis.has_whole_line,
        })
    }

    fn rows(&self, analysis: &Analysis) -> Vec<Value> {
        let details = self.details(analysis);
        move_rows(COLUMNS, &details, &details["moves"])
    }
}

fn unless_empty(text: &str) -> Option<&str> {
    if text.is_empty() { None } else { Some(text) }
}

fn record(valued: &ValuedMove) -> Option<Value> {
    let Action::Replace { part, from, to, points } = &valued.action else { return None };
    Some(json!({
        "part": part.saturating_add(1),
        "from": from,
        "to": unless_empty(to),
        "points": valued.score().and(Some(points)),
        "grundy_after": valued.value_after.grundy(),
        "move_score": valued.score(),
        "best": valued.is_best,
    }))
}

/// The position, and what it is worth.
fn verdict(case: &CaseSummary, value: &PositionValue) -> String {
    let with = unless_empty(&case.parameters).map(|given| format!(" with {given}"));
    let because = value.grundy().map(|value| format!(": the Grundy value is {value}"));
    let outcome = match value.score() {
        Some(score) => format!("scores {score}, net of the other's points"),
        None => if value.wins() == Some(true) { "wins" } else { "loses" }.to_owned(),
    };
    let (with, because) = (with.unwrap_or_default(), because.unwrap_or_default());
    printable(&format!("{}{with}, the player to move {outcome}{because}", case.position))
        .into_owned()
}

fn describe(valued: &ValuedMove) -> String {
    let Action::Replace { from, to, points, .. } = &valued.action else { return String::new() };
    let gain =
        valued.value_after.score().map(|_| format!(", gaining {points}")).unwrap_or_default();
    printable(&format!("{from} -> {}{gain}", unless_empty(to).unwrap_or("the end"))).into_owned()
}

fn write_moves(
    out: &mut dyn Write,
    analysis: &Analysis,
    value: &PositionValue,
    detail: Detail,
) -> io::Result<()> {
    let (heading, remarks) = match value {
        PositionValue::Grundy(_) => ("Grundy value after", ["loses", "wins"]),
        PositionValue::Score(_) => ("score", ["", "best"]),
        _ => ("", ["loses", "wins"]),
    };
    let mut rows = vec![vec!["move".to_owned(), heading.to_owned()]];
    for valued in analysis.moves.iter().take(detail.most_items()) {
        // Without a heading, a number would explain nothing.
        let grundy = value.grundy().and(valued.value_after.grundy()).map(i128::from);
        let number = valued.score().map(i128::from).or(grundy).map(|number| number.to_string());
        let remark = remarks[usize::from(valued.is_best)].to_owned();
        rows.push(vec![describe(valued), number.unwrap_or_default(), remark]);
    }
    writeln!(out)?;
    write_table(out, &rows, |column| column == 1)?;
    detail.write_rest(out, analysis.moves.len())?;
    if analysis.has_all_moves {
        Ok(())
    } else {
        writeln!(out, "and more moves, too many to value them all")
    }
}
