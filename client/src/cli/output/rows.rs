//! The output of `solve`: one row for each position. There may be millions, so rows are put
//! together from their pieces, and only errors go through the record writer's functions.

use std::io::{self, Write};

use perfectplay_judge::Row;
use perfectplay_problem::text::printable;
use perfectplay_problem::{Answer, Field, GameId, append_answer};
use serde_json::Value;

use super::OutputFormat;
use super::error_fields::{ErrorColumns, ErrorObject};
use super::records::{csv_cells, csv_line, fields_of};

/// The CSV columns for answers. The built-in games share theirs, and each fills some.
fn answer_columns(game: Option<GameId>) -> &'static [&'static str] {
    match game {
        Some(GameId::Rules) => GameId::Rules.answer_fields(),
        _ => &["alice", "bob", "first_player_wins"],
    }
}

#[inline]
fn named_fields(answer: &Answer) -> impl Iterator<Item = (&'static str, Field<'_>)> {
    GameId::of_answer(answer).answer_fields().iter().copied().zip(Field::all_of(answer))
}

/// Writes rows, in large pieces.
pub(crate) struct Rows<W> {
    out: W,
    format: OutputFormat,
    columns: &'static [&'static str],
    names_files: bool,
    buffer: Vec<u8>,
    /// What every row of the current file starts with, escaped once.
    prefix: Vec<u8>,
}

impl<W: Write> Rows<W> {
    const BUFFER_BYTES: usize = 64 << 10;

    /// With `names_files`, each line of text starts with its file's name.
    pub(crate) fn new(
        out: W,
        format: OutputFormat,
        game: Option<GameId>,
        names_files: bool,
    ) -> Self {
        let (columns, mut buffer) = (answer_columns(game), Vec::new());
        if format == OutputFormat::CSV {
            let error_columns = fields_of(&ErrorColumns::default());
            let names = ["file", "case", "game"].iter().chain(columns).copied();
            buffer = csv_line(names.chain(error_columns.keys().map(String::as_str)));
        }
        Self { out, format, columns, names_files, buffer, prefix: Vec::new() }
    }

    /// Where the rows go.
    pub(crate) fn get_mut(&mut self) -> &mut W {
        &mut self.out
    }

    /// Sets the file of the rows that follow.
    pub(crate) fn begin_file(&mut self, name: &str) {
        self.prefix = match self.format {
            OutputFormat::Text if self.names_files => format!("{}: ", printable(name)).into(),
            OutputFormat::Text => Vec::new(),
            OutputFormat::JSONL => format!(r#"{{"file":{},"case":"#, Value::from(name)).into(),
            OutputFormat::CSV => csv_line([name, ""]).trim_ascii_end().to_vec(),
        };
    }

    /// Writes the row of the file's position number `case`.
    #[inline]
    pub(crate) fn write(&mut self, case: u64, row: &Row) -> io::Result<()> {
        self.buffer.extend_from_slice(&self.prefix);
        match (self.format, &row.outcome) {
            (
                OutputFormat::Text,
                Ok((_, Answer::Rules { text } | Answer::Flexible { text, .. })),
            ) => self.append_lines(text),
            (OutputFormat::Text, Ok((_, answer))) => append_answer(&mut self.buffer, answer),
            (OutputFormat::Text, Err(_)) => self.buffer.extend_from_slice(b"error\n"),
            (OutputFormat::JSONL, _) => self.append_json(case, row),
            (OutputFormat::CSV, _) => self.append_csv(case, row),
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
        for piece in pieces {
            self.buffer.extend_from_slice(piece.as_bytes());
        }
    }

    /// Each line after the first gets the prefix too.
    fn append_lines(&mut self, text: &str) {
        for (index, line) in text.split('\n').enumerate() {
            if index > 0 {
                self.buffer.extend_from_slice(&self.prefix);
            }
            self.append([line, "\n"]);
        }
    }

    fn append_value(&mut self, field: Field) {
        let quote = if self.format == OutputFormat::JSONL { "\"" } else { "" };
        match field {
            Field::Text(text) if self.format == OutputFormat::JSONL => {
                self.append([&Value::from(text).to_string()])
            }
            Field::Text(text) => {
                self.buffer.extend(csv_line([text]).strip_suffix(b"\n").unwrap_or_default())
            }
            Field::Count(count) => count.with_digits(|digits| self.append([quote, digits, quote])),
            Field::Flag(flag) => self.append([if flag { "true" } else { "false" }]),
        }
    }

    fn append_json(&mut self, case: u64, row: &Row) {
        self.append([itoa::Buffer::new().format(case), r#","game":"#]);
        self.append(row.game.map_or(["null", "", ""], |game| ["\"", game.name(), "\""]));
        match &row.outcome {
            Ok((_, answer)) => {
                for (name, field) in named_fields(answer) {
                    self.append([",\"", name, "\":"]);
                    self.append_value(field);
                }
            }
            Err(error) => {
                let error = Value::Object(fields_of(&ErrorObject::of(error)));
                self.append([r#","error":"#, &error.to_string()]);
            }
        }
        self.append(["}\n"]);
    }

    fn append_csv(&mut self, case: u64, row: &Row) {
        self.append([
            itoa::Buffer::new().format(case),
            ",",
            row.game.map_or("", GameId::name),
            ",",
        ]);
        match &row.outcome {
            Ok((_, answer)) => {
                let mut fields = named_fields(answer).peekable();
                for &column in self.columns {
                    if let Some((_, field)) = fields.next_if(|&(name, _)| name == column) {
                        self.append_value(field);
                    }
                    self.append([","]);
                }
                self.append([",,,\n"]);
            }
            Err(error) => {
                self.buffer.extend(self.columns.iter().map(|_| b','));
                self.buffer.extend(csv_cells(&fields_of(&ErrorObject::of(error).columns())));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_answer_of_every_game_has_its_columns_in_order() {
        for game in GameId::ALL {
            let mut columns = answer_columns(Some(game)).iter();
            for field in game.answer_fields() {
                assert!(columns.any(|column| column == field), "{game} has no column for {field}");
            }
        }
    }
}
