//! An analysis in words.

use std::io::{self, Write};

use crate::problem::Detail;
use crate::rules::{Analysis, Value, ValuedMove};
use crate::text::{printable, write_table};

const NO_POSITION: &str = "`answer` asks for the value of no position";

fn subject(analysis: &Analysis) -> String {
    match &*analysis.parameters {
        "" => printable(&analysis.position).into_owned(),
        parameters => format!("{} with {}", printable(&analysis.position), printable(parameters)),
    }
}

fn outcome(value: Value) -> String {
    match value {
        Value::Wins(true) => "the player to move wins".to_owned(),
        Value::Wins(false) => "the player to move loses".to_owned(),
        Value::Grundy(0) => "the player to move loses: the Grundy value is 0".to_owned(),
        Value::Grundy(value) => format!("the player to move wins: the Grundy value is {value}"),
        Value::Score(score) => {
            format!("the player to move scores {score}, net of the other's points")
        }
    }
}

fn describe(valued: &ValuedMove) -> String {
    let to = if valued.to.is_empty() { "the end" } else { &valued.to };
    let step = format!("{} -> {}", printable(&valued.from), printable(to));
    match valued.value_after {
        Value::Score(_) => format!("{step}, gaining {}", valued.points),
        Value::Wins(_) | Value::Grundy(_) => step,
    }
}

pub(crate) fn evidence(analysis: &Analysis) -> String {
    let Some(value) = analysis.value else { return NO_POSITION.to_owned() };
    let reason = match analysis.moves.first() {
        Some(best) if best.is_best => format!("a best move is {}", describe(best)),
        None if analysis.has_all_moves => "there is no move".to_owned(),
        _ => "every move lets the other player win".to_owned(),
    };
    format!("in {}, {}; {reason}", subject(analysis), outcome(value))
}

pub(crate) fn explain(out: &mut impl Write, analysis: &Analysis, detail: Detail) -> io::Result<()> {
    writeln!(out, "the answer is `{}`", printable(&analysis.answer))?;
    let Some(value) = analysis.value else { return writeln!(out, "{NO_POSITION}.") };
    writeln!(out, "In {}, {}.", subject(analysis), outcome(value))?;
    if analysis.moves.is_empty() && analysis.has_all_moves {
        return writeln!(out, "There is no move.");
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

fn write_moves(
    out: &mut impl Write,
    analysis: &Analysis,
    value: Value,
    detail: Detail,
) -> io::Result<()> {
    let heading = match value {
        Value::Wins(_) => "",
        Value::Grundy(_) => "Grundy value after",
        Value::Score(_) => "score",
    };
    let mut rows = vec![vec!["move".to_owned(), heading.to_owned()]];
    for valued in analysis.moves.iter().take(detail.most_items()) {
        let (number, remark) = match (valued.score(), valued.value_after.grundy()) {
            (Some(score), _) => (score.to_string(), if valued.is_best { "best" } else { "" }),
            (None, grundy) => (
                // Without a heading, a number would explain nothing.
                grundy
                    .filter(|_| !heading.is_empty())
                    .map(|value| value.to_string())
                    .unwrap_or_default(),
                if valued.is_best { "wins" } else { "loses" },
            ),
        };
        rows.push(vec![describe(valued), number, remark.to_owned()]);
    }
    writeln!(out)?;
    write_table(out, &rows, |column| column == 1)?;
    detail.write_rest(out, analysis.moves.len())?;
    if analysis.has_all_moves {
        return Ok(());
    }
    writeln!(out, "and more moves, too many to value them all")
}
