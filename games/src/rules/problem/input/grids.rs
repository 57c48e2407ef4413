//! Takes grids of letters from a file.

use std::io::Read;

use perfectplay_problem::text::{InputError, Location, quoted};
use perfectplay_rules::Data;

use super::{Input, LONGEST_LIST};

impl<R: Read> Input<R> {
    pub(super) fn grid(
        &mut self,
        rows: usize,
        columns: usize,
        alphabet: &[char],
        once: &[char],
    ) -> Result<Data, InputError> {
        // Any number of empty rows would fit an empty file.
        if rows > 0 && columns == 0 {
            let message = "the rows of a grid cannot be empty";
            return Err(InputError::invalid(self.tokens.location(), message));
        }
        let (mut grid, mut start, mut places) = (Vec::new(), None, vec![None; once.len()]);
        for row in 1..=rows {
            if row > 1 {
                self.end_row()?;
            }
            let (location, word) = self.word(alphabet, columns, columns).map_err(|mut error| {
                error.message += &format!(" (row {row} of {rows})");
                error
            })?;
            if row.saturating_mul(columns) > LONGEST_LIST {
                let message = format!("a grid may have at most {LONGEST_LIST} cells");
                return Err(InputError::over_limit(location, message));
            }
            for (letter, column) in word.as_str().chars().zip(location.column..) {
                let here = Location { column, ..location };
                if let Ok(index) = once.binary_search(&letter)
                    && let Some(first) = places[index].replace(here)
                {
                    self.note_range_error(here, || {
                        format!("{}, found another after the one at {first}", expected(letter))
                    });
                }
            }
            self.stop_at_fault()?;
            start.get_or_insert(location);
            grid.push(Data::Text(word));
        }
        if let Some(missing) = places.iter().position(Option::is_none) {
            let start = start.unwrap_or(self.tokens.location());
            self.note_range_error(start, || format!("{}, found none", expected(once[missing])));
        }
        Ok(Data::tuple(grid))
    }
}

fn expected(letter: char) -> String {
    format!("expected exactly one {} in the grid", quoted(&letter.to_string()))
}
