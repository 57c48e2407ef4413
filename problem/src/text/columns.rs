//! Lays out a table for a terminal.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

/// Writes rows of printable cells in columns, flush right where `is_number` says so.
pub fn write_table(
    out: &mut (impl Write + ?Sized),
    rows: &[Vec<String>],
    is_number: impl Fn(usize) -> bool,
) -> io::Result<()> {
    let width = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.width()).max()
    };
    let widths: Vec<usize> = (0..).map_while(width).collect();
    for row in rows {
        let mut line = String::new();
        for (column, (cell, width)) in row.iter().zip(&widths).enumerate() {
            let padding = " ".repeat(width - cell.width());
            line.extend(if is_number(column) {
                [&padding, cell, "  "]
            } else {
                [cell, &padding, "  "]
            });
        }
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}
