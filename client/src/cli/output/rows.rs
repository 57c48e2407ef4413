//! The output of `solve`: one row for each position.

use std::io::{self, Write};

use perfectplay_judge::Row;
use perfectplay_solver::text::{InputError, printable};
use perfectplay_solver::{Field, Game, append_answer};
use serde_json::{Value, json};

use super::Format;
use super::csv::csv_line;

pub(crate) fn error_json(error: &InputError) -> Value {
    let (line, column) = error.location.map(|at| (at.line, at.column)).unzip();
    json!({ "code": error.code.name(), "message": error.message, "line": line, "column": column })
}

pub(crate) const ERROR_COLUMNS: [&str; 4] =
    ["error_code", "error_message", "error_line", "error_column"];

pub(crate) fn error_cells(error: &InputError) -> [String; 4] {
    let [line, column] = error
        .location
        .map(|at| [at.line, at.column].map(|number| number.to_string()))
        .unwrap_or_default();
    [error.code.name().to_owned(), error.message.clone(), line, column]
}

/// Writes rows, in large pieces.
pub(crate) struct Rows<W> {
    out: W,
    format: Format,
    names_files: bool,
    buffer: Vec<u8>,
    /// What every row of the current file starts with, escaped once.
    prefix: Vec<u8>,
}

impl<W: Write> Rows<W> {
    const BUFFER_BYTES: usize = 64 << 10;

    /// With `names_files`, each line of text starts with its file's name.
    pub(crate) fn new(out: W, format: Format, names_files: bool) -> Self {
        let fields = Game::ALL.iter().flat_map(|game| game.answer_fields()).copied();
        let header = ["file", "case", "game"].into_iter().chain(fields).chain(ERROR_COLUMNS);
        let buffer = if format == Format::Csv { csv_line(header) } else { Vec::new() };
        Self { out, format, names_files, buffer, prefix: Vec::new() }
    }

    /// Where the rows go.
    pub(crate) fn get_mut(&mut self) -> &mut W {
        &mut self.out
    }

    /// Sets the file of the rows that follow.
    pub(crate) fn begin_file(&mut self, name: &str) {
        self.prefix = match self.format {
            Format::Text if self.names_files => format!("{}: ", printable(name)).into(),
            Format::Text => Vec::new(),
            Format::Jsonl => format!(r#"{{"file":{},"case":"#, Value::from(name)).into(),
            Format::Csv => csv_line([name, ""]).trim_ascii_end().to_vec(),
        };
    }

    /// Writes the row of the file's position number `case`.
    #[inline]
    pub(crate) fn write(&mut self, case: u64, row: &Row) -> io::Result<()> {
        self.buffer.extend_from_slice(&self.prefix);
        match (self.format, &row.outcome) {
            (Format::Text, Ok((_, answer))) => append_answer(&mut self.buffer, answer),
            (Format::Text, Err(_)) => self.buffer.extend_from_slice(b"error\n"),
            (Format::Jsonl, _) => self.append_json(case, row),
            (Format::Csv, _) => self.append_csv(case, row),
        }
        if self.buffer.len() >= Self::BUFFER_BYTES { self.flush() } else { Ok(()) }
    }

    /// Hands on what is buffered.
    pub(crate) fn flush(&mut self) -> io::Result<()> {
        let written = self.out.write_all(&self.buffer);
        self.buffer.clear();
        written.and_then(|()| self.out.flush())
    }

    fn append<const N: usize>(&mut self, pieces: [&str; N]) {
        pieces.iter().for_each(|piece| self.buffer.extend_from_slice(piece.as_bytes()));
    }

    fn append_value(&mut self, field: Field, quote: &str) {
        match field {
            Field::Count(count) => count.with_digits(|digits| self.append([quote, digits, quote])),
            Field::Flag(flag) => self.append([if flag { "true" } else { "false" }]),
        }
    }

    fn append_json(&mut self, case: u64, row: &Row) {
        self.append([itoa::Buffer::new().format(case), r#","game":"#]);
        self.append(row.game.map_or(["null", "", ""], |game| ["\"", game.name(), "\""]));
        match &row.outcome {
            Ok((_, answer)) => {
                for (name, field) in
                    Game::of_answer(answer).answer_fields().iter().zip(Field::all_of(answer))
                {
                    self.append([",\"", name, "\":"]);
                    self.append_value(field, "\"");
                }
            }
            Err(error) => self.append([r#","error":"#, &error_json(error).to_string()]),
        }
        self.append(["}\n"]);
    }

    fn append_csv(&mut self, case: u64, row: &Row) {
        self.append([itoa::Buffer::new().format(case), ",", row.game.map_or("", Game::name), ","]);
        for game in Game::ALL {
            let answer =
                row.outcome.as_ref().ok().filter(|(_, answer)| Game::of_answer(answer) == game);
            let mut fields = answer.into_iter().flat_map(|(_, answer)| Field::all_of(answer));
            for _ in game.answer_fields() {
                fields.next().into_iter().for_each(|field| self.append_value(field, ""));
                self.append([","]);
            }
        }
        match &row.outcome {
            Ok(_) => self.append([",,,\n"]),
            Err(error) => self.buffer.extend(csv_line(error_cells(error))),
        }
    }
}
