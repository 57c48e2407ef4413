//! An analysis of a case, for people and for programs. Parts count from 1 there.

use std::io::{self, Write};

use perfectplay_problem::text::{printable, write_table};
use perfectplay_problem::{
    Action, Analysis, Case, CaseSummary, Detail, PositionValue, Prospect, ValuedMove,
};
use perfectplay_search::Outcome;
use serde_json::{Value, json};

use crate::Commentary;
use crate::commentary::move_rows;

/// The columns in CSV. New ones go at the end, since programs may count them.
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
    "error_code",
    "error_message",
    "error_line",
    "error_column",
    "player",
    "outcome",
    "distance",
    "probability",
    "mean",
    "fraction",
    "value",
    "move_outcome",
    "move_distance",
    "move_probability",
    "move_mean",
    "move_fraction",
    "value_after",
];

const NO_POSITION: &str = "`answer` asks for the value of no position";

impl Commentary for Case {
    fn evidence(&self, analysis: &Analysis) -> String {
        let Some(value) = &analysis.value else { return NO_POSITION.to_owned() };
        let reason = match analysis.moves.first() {
            Some(best) if best.is_best => format!("a best move is {}", describe(best)),
            None if analysis.has_all_moves => "there is no move".to_owned(),
            _ if wins(value) == Some(false) => "every move lets the other player win".to_owned(),
            _ => "the moves are too many to find a best one".to_owned(),
        };
        format!("in {}; {reason}", verdict(&analysis.case, value))
    }

    fn explain(&self, analysis: &Analysis, out: &mut dyn Write, detail: Detail) -> io::Result<()> {
        writeln!(out, "the answer is `{}`", printable(&analysis.case.answer))?;
        let Some(value) = &analysis.value else { return writeln!(out, "{NO_POSITION}.") };
        writeln!(out, "In {}.", verdict(&analysis.case, value))?;
        write_parts(out, &analysis.case, detail)?;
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
        let (players, mut mover) = match analysis.case.player {
            Some(player) => (["player 0", "player 1"], player != 0),
            None => (["first ", "second"], false),
        };
        for valued in analysis.best_line.iter().take(detail.most_items()) {
            writeln!(out, "  {}  {}", players[usize::from(mover)], describe(valued))?;
            mover ^= !matches!(valued.action, Action::Replace { is_again: true, .. });
        }
        detail.write_rest(out, analysis.best_line.len())?;
        if analysis.has_whole_line { Ok(()) } else { writeln!(out, "  and so on") }
    }

    fn details(&self, analysis: &Analysis) -> Value {
        let value = analysis.value.as_ref();
        let mut details = json!({
            "answer": analysis.case.answer,
            "position": unless_empty(&analysis.case.position),
            "parameters": unless_empty(&analysis.case.parameters),
            "first_player_wins": value.and_then(wins),
            "grundy": value.and_then(PositionValue::grundy),
            "score": value.and_then(PositionValue::score),
            "moves": Value::from_iter(analysis.moves.iter().filter_map(record)),
            "has_all_moves": analysis.has_all_moves,
            "best_line": Value::from_iter(analysis.best_line.iter().filter_map(record)),
            "has_whole_line": analysis.has_whole_line,
        });
        if let Some(player) = analysis.case.player {
            details["player"] = player.into();
        }
        if !analysis.case.parts.is_empty() {
            details["parts"] = analysis
                .case
                .parts
                .iter()
                .map(|[state, value]| json!({ "state": state, "value": value }))
                .collect();
        }
        add_prospect(&mut details, value.and_then(PositionValue::prospect), ["", "value"]);
        details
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
    let Action::Replace { part, from, to, points, .. } = &valued.action else { return None };
    let mut record = json!({
        "part": part.saturating_add(1),
        "from": from,
        "to": unless_empty(to),
        "points": valued.score().and(Some(points)).or(Some(points).filter(|&&points| points != 0)),
        "grundy_after": valued.value_after.grundy(),
        "move_score": valued.score(),
        "best": valued.is_best,
    });
    add_prospect(&mut record, valued.value_after.prospect(), ["move_", "value_after"]);
    Some(record)
}

fn wins(value: &PositionValue) -> Option<bool> {
    value.wins().or_else(|| Some(value.prospect()?.outcome? == Outcome::Win))
}

fn word(outcome: Outcome) -> &'static str {
    ["loses", "draws", "wins"][(outcome as i64 + 1) as usize]
}

/// Adds the fields of a prospect, with a `prefix` before their names.
fn add_prospect(record: &mut Value, prospect: Option<&Prospect>, [prefix, value_name]: [&str; 2]) {
    let Some(Prospect { outcome, distance, probability, mean, fraction, value }) = prospect else {
        return;
    };
    let number = |decimal: &Option<String>| {
        json!(decimal.as_ref().and_then(|decimal| decimal.parse::<f64>().ok()))
    };
    let fields = [
        ("outcome", json!(outcome.map(|outcome| outcome as i64))),
        ("distance", json!(distance)),
        ("probability", number(probability)),
        ("mean", number(mean)),
        ("fraction", json!(fraction)),
    ];
    for (name, field) in fields {
        record[format!("{prefix}{name}")] = field;
    }
    record[value_name] = json!(value);
}

/// A probability or a mean: in decimal, and exactly too if that is short.
fn shown_number(prospect: &Prospect) -> Option<String> {
    let decimal = prospect.probability.as_ref().or(prospect.mean.as_ref())?;
    Some(match prospect.fraction.as_ref().filter(|fraction| fraction.len() <= 24) {
        Some(integer) if !integer.contains('/') => integer.clone(),
        Some(fraction) => format!("{fraction} = {decimal}"),
        None => decimal.clone(),
    })
}

fn write_parts(out: &mut dyn Write, case: &CaseSummary, detail: Detail) -> io::Result<()> {
    if case.parts.is_empty() {
        return Ok(());
    }
    let parts = case
        .parts
        .iter()
        .take(detail.most_items())
        .map(|part| part.iter().map(|text| printable(text).into_owned()).collect());
    writeln!(out)?;
    write_table(
        out,
        &Vec::from_iter([vec!["part".to_owned(), "value".to_owned()]].into_iter().chain(parts)),
        |column| column == 1,
    )?;
    detail.write_rest(out, case.parts.len())
}

/// The position, and what it is worth.
fn verdict(case: &CaseSummary, value: &PositionValue) -> String {
    let with = unless_empty(&case.parameters).map(|given| format!(" with {given}"));
    let because = match (value.grundy(), value.prospect()) {
        (Some(value), _) => format!(": the Grundy value is {value}"),
        (_, Some(Prospect { distance: Some(distance), .. })) => {
            format!(": the distance is {distance}")
        }
        (_, Some(Prospect { value: Some(value), .. })) => format!(": the value is {value}"),
        _ => String::new(),
    };
    let outcome = match (value, value.prospect().and_then(shown_number)) {
        (PositionValue::Score(score), _) => format!("scores {score}, net of the other's points"),
        (PositionValue::Prospect(prospect), Some(mean)) if prospect.mean.is_some() => {
            format!("scores {mean} on average, net of the other's points")
        }
        (_, Some(probability)) => format!("wins with probability {probability}"),
        (PositionValue::Prospect(prospect), _) => prospect.outcome.map_or("moves", word).to_owned(),
        _ => if value.wins() == Some(true) { "wins" } else { "loses" }.to_owned(),
    };
    let mover = case.player.map_or("the player to move".to_owned(), |player| {
        format!("player {player} is to move and")
    });
    printable(&format!("{}{}, {mover} {outcome}{because}", case.position, with.unwrap_or_default()))
        .into_owned()
}

fn describe(valued: &ValuedMove) -> String {
    let Action::Replace { from, to, points, .. } = &valued.action else { return String::new() };
    let has_points = *points != 0 || valued.value_after.score().is_some();
    let gain = if has_points { format!(", gaining {points}") } else { String::new() };
    printable(&format!("{from} -> {}{gain}", unless_empty(to).unwrap_or("the end"))).into_owned()
}

fn write_moves(
    out: &mut dyn Write,
    analysis: &Analysis,
    value: &PositionValue,
    detail: Detail,
) -> io::Result<()> {
    let heading = match value {
        PositionValue::Grundy(_) => "Grundy value after",
        PositionValue::Score(_) => "score",
        PositionValue::Prospect(prospect) if prospect.mean.is_some() => "mean score",
        PositionValue::Prospect(prospect) if prospect.probability.is_some() => "probability",
        PositionValue::Prospect(prospect) if prospect.value.is_some() => "value after",
        _ if analysis.moves.iter().any(|valued| {
            valued.value_after.prospect().is_some_and(|after| after.distance.is_some())
        }) =>
        {
            "distance"
        }
        _ => "",
    };
    let mut rows = vec![vec!["move".to_owned(), heading.to_owned()]];
    for valued in analysis.moves.iter().take(detail.most_items()) {
        let (prospect, best) =
            (valued.value_after.prospect(), if valued.is_best { "best" } else { "" });
        // Without a heading, a number would explain nothing.
        let grundy = value.grundy().and(valued.value_after.grundy()).map(i128::from);
        let integer = valued
            .score()
            .map(i128::from)
            .or(grundy)
            .or(prospect.and_then(|after| after.distance).map(i128::from));
        let number = integer.map(|integer| integer.to_string()).or_else(|| {
            prospect.and_then(|after| after.value.clone().or_else(|| shown_number(after)))
        });
        let remark = match prospect.and_then(|after| after.outcome) {
            Some(outcome) if valued.is_best && heading == "distance" => {
                format!("{}, best", word(outcome))
            }
            Some(outcome) => word(outcome).to_owned(),
            None if value.wins().is_some() => {
                word(if valued.is_best { Outcome::Win } else { Outcome::Loss }).to_owned()
            }
            None => best.to_owned(),
        };
        rows.push(vec![
            describe(valued),
            printable(&number.unwrap_or_default()).into_owned(),
            remark,
        ]);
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
