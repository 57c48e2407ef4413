//! Sends a table to its destination: records as they come, and text or a page at the end.

use std::{env, io};

use perfectplay_problem::text::{cut_to_bytes, printable};
use perfectplay_problem::value_table::ValueTable;
use terminal_size::{Width, terminal_size_of};

use super::records::RowWriter;
use super::{html, text};
use crate::cli::CommandError;
use crate::cli::output::{Destination, OutputFormat, TableFormat};

/// A parameter may be a list of thousands.
const SHOWN_PARAMETER_BYTES: usize = 60;
const USUAL_WIDTH: usize = 80;
const LEAST_WIDTH: usize = 20;
const MOST_WIDTH: usize = 200;

pub(crate) struct TableWriter {
    game: String,
    /// The game with its parameters, for people.
    title: String,
    output: TableOutput,
}

enum TableOutput {
    Text(Destination),
    Html(Destination),
    Records(RowWriter),
}

impl TableWriter {
    pub(crate) fn new(
        out: Destination,
        format: TableFormat,
        game: &str,
        parameters: &[(String, String)],
    ) -> Self {
        let mut title = game.to_owned();
        for (name, value) in parameters {
            title += &format!(", {name}={}", cut_to_bytes(value, SHOWN_PARAMETER_BYTES));
        }
        let output = match format {
            TableFormat::Common(OutputFormat::Text) => TableOutput::Text(out),
            TableFormat::Common(OutputFormat::Records(format)) => {
                TableOutput::Records(RowWriter::new(out.into_stream(), format))
            }
            TableFormat::Html => TableOutput::Html(out),
        };
        Self { game: game.to_owned(), title: printable(&title).into_owned(), output }
    }

    pub(crate) fn write_new_rows(&mut self, table: &ValueTable) -> Result<(), CommandError> {
        match &mut self.output {
            TableOutput::Records(rows) => rows.write_new(table).map_err(CommandError::Output),
            TableOutput::Text(_) | TableOutput::Html(_) => Ok(()),
        }
    }

    /// A table with no state is not worth the old content of `-o`, so it writes nothing.
    pub(crate) fn finish(self, table: &ValueTable) -> Result<(), CommandError> {
        if table.is_empty() {
            return Ok(());
        }
        match self.output {
            TableOutput::Text(out) => {
                let text = text::render(&self.title, table, width_of(&out));
                out.write_whole(text.as_bytes())
            }
            TableOutput::Html(out) => out.write_whole(html::render(&self.title, table).as_bytes()),
            TableOutput::Records(rows) => {
                rows.finish(&self.game, table).map_err(CommandError::Output)
            }
        }
    }
}

fn width_of(out: &Destination) -> usize {
    if !out.is_stdout() {
        return USUAL_WIDTH;
    }
    let asked = env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    let measured = terminal_size_of(io::stdout()).map(|(Width(columns), _)| columns.into());
    asked.or(measured).unwrap_or(USUAL_WIDTH).clamp(LEAST_WIDTH, MOST_WIDTH)
}
