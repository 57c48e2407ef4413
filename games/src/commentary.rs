//! How a game puts an analysis into words and records.

use std::io::{self, Write};

use perfectplay_problem::{Analysis, Detail};
use serde_json::{Map, Value};

/// What a position can say of itself, and of its analysis.
pub trait Commentary {
    /// One line that shows a best move.
    fn evidence(&self, analysis: &Analysis) -> String;

    /// The same for a position that is too large to analyse, if a theorem names a best move.
    fn evidence_without_analysis(&self) -> Option<String> {
        None
    }

    /// A few lines on why the answer is what it is.
    fn justification(&self, analysis: &Analysis) -> String {
        self.evidence(analysis)
    }

    /// Writes the analysis for a person to read.
    fn explain(&self, analysis: &Analysis, out: &mut dyn Write, detail: Detail) -> io::Result<()>;

    /// The fields of the analysis in JSON, as an object.
    fn details(&self, analysis: &Analysis) -> Value;

    /// Its rows in CSV: one for each listed move, or one of just the position if there is none.
    fn rows(&self, analysis: &Analysis) -> Vec<Value>;

    /// Whether `line` has the form of an answer, which takes no solving to tell.
    fn may_have_answer(&self, _line: &str) -> bool {
        true
    }
}

/// A row with each of `columns`, taken from the first of the `records` that has it.
pub(crate) fn row(columns: &[&str], records: &[&Value]) -> Value {
    let cell = |name: &str| records.iter().find_map(|record| record.get(name)).cloned();
    Map::from_iter(columns.iter().map(|&name| (name.to_owned(), cell(name).into()))).into()
}

/// A row for each of the `moves` in an array, with the `details` of their position.
pub(crate) fn move_rows(columns: &[&str], details: &Value, moves: &Value) -> Vec<Value> {
    let moves =
        moves.as_array().filter(|moves| !moves.is_empty()).map_or(&[Value::Null][..], |all| all);
    moves.iter().map(|listed| row(columns, &[listed, details])).collect()
}
