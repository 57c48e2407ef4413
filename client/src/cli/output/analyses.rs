//! The output of `analyze`.

use std::io::{self, Write};

use perfectplay_solver::text::{InputError, printable};
use perfectplay_solver::{Analysis, Game, Position};
use serde_json::{Value, json};

use super::Format;
use super::csv::{csv_cell, csv_line};
use super::rows::{ERROR_COLUMNS, error_cells, error_json};

/// The columns of a move in either game. Each record of the CSV is a move.
const MOVE_COLUMNS: [&str; 14] = [
    "to_move",
    "stones",
    "kind",
    "tree_sizes",
    "announcements",
    "alice",
    "bob",
    "best",
    "first_player_wins",
    "xor",
    "pair",
    "pile",
    "take",
    "leaves",
];

/// Writes analyses.
pub(crate) struct Explainer<W> {
    out: W,
    format: Format,
    is_first: bool,
}

impl<W: Write> Explainer<W> {
    /// An explainer that has written nothing yet.
    pub(crate) fn new(out: W, format: Format) -> Self {
        Self { out, format, is_first: true }
    }

    /// Where the analyses go.
    pub(crate) fn get_mut(&mut self) -> &mut W {
        &mut self.out
    }

    /// Writes the analysis of position number `case` of `file`.
    pub(crate) fn write(
        &mut self,
        file: &str,
        case: u64,
        game: Option<Game>,
        outcome: &Result<(Position, Analysis), InputError>,
    ) -> io::Result<()> {
        let is_first = std::mem::take(&mut self.is_first);
        let (out, game) = (&mut self.out, game.map(Game::name));
        match self.format {
            Format::Text => {
                write!(
                    out,
                    "{}{}, case {case}: ",
                    if is_first { "" } else { "\n" },
                    printable(file)
                )?;
                match outcome {
                    Ok((_, analysis)) => analysis.explain(out)?,
                    Err(_) => writeln!(out, "error")?,
                }
            }
            Format::Jsonl => {
                let details = outcome.as_ref().map_or_else(
                    |error| json!({ "error": error_json(error) }),
                    |(_, analysis)| to_json(analysis),
                );
                let mut record = json!({ "file": file, "case": case, "game": game });
                for (name, value) in details.as_object().into_iter().flatten() {
                    record[name] = value.clone();
                }
                writeln!(out, "{record}")?;
            }
            Format::Csv => {
                if is_first {
                    out.write_all(&csv_line(
                        ["file", "case", "game"].iter().chain(&MOVE_COLUMNS).chain(&ERROR_COLUMNS),
                    ))?;
                }
                let place = [file.to_owned(), case.to_string(), game.unwrap_or("").to_owned()];
                let error = outcome.as_ref().err().map(error_cells).unwrap_or_default();
                for cells in move_cells(
                    &outcome.as_ref().map_or(Value::Null, |(_, analysis)| to_json(analysis)),
                ) {
                    out.write_all(&csv_line(place.iter().chain(&cells).chain(&error)))?;
                }
            }
        }
        out.flush()
    }
}

fn to_json(analysis: &Analysis) -> Value {
    json!(analysis)
}

/// A record for each move, filled in from the position's own fields; just those if there is no
/// move.
fn move_cells(analysis: &Value) -> Vec<[String; MOVE_COLUMNS.len()]> {
    let listed = ["moves", "winning_moves"].iter().find_map(|name| analysis[name].as_array());
    let moves = listed.filter(|moves| !moves.is_empty()).map_or(&[Value::Null][..], Vec::as_slice);
    moves
        .iter()
        .map(|listed| {
            MOVE_COLUMNS.map(|column| csv_cell(listed.get(column).unwrap_or(&analysis[column])))
        })
        .collect()
}
