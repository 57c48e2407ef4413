//! Takes the edges of a graph from a file.

use std::io::Read;

use perfectplay_problem::text::InputError;
use perfectplay_rules::{Data, GraphSpec};

use super::{Input, IntegerRange, LONGEST_LIST};
use crate::rules::problem::graph::{Flaw, check_counts, check_edges};

impl<R: Read> Input<R> {
    pub(super) fn edges(&mut self, graph: &GraphSpec) -> Result<Data, InputError> {
        if let Err(cause) = check_counts(graph) {
            self.note_range_error(self.tokens.location(), || cause);
        }
        let vertices = Some((graph.first, graph.last()));
        let ranges = [vertices, vertices, graph.weights];
        // The count may promise far more than the file holds.
        let (mut numbers, mut starts) = (Vec::new(), Vec::new());
        for edge in 1..=graph.edges {
            if edge > 1 {
                self.end_row()?;
            }
            if edge * graph.width() > LONGEST_LIST {
                let message =
                    format!("the edges of a graph may have at most {LONGEST_LIST} numbers");
                return Err(InputError::over_limit(self.tokens.location(), message));
            }
            for (place, &(low, high)) in ranges.iter().flatten().enumerate() {
                let (location, number) =
                    self.integer(IntegerRange { low, high, step: 1 }).map_err(|mut error| {
                        error.message += &format!(" (edge {edge} of {})", graph.edges);
                        error
                    })?;
                starts.extend((place == 0).then_some(location));
                numbers.push(number);
            }
        }
        if self.range_error.is_none()
            && let Err(Flaw { edge, message }) = check_edges(graph, &numbers)
        {
            self.note_range_error(starts[edge.unwrap_or(0)], || message);
        }
        Ok(Data::tuple(numbers))
    }
}
