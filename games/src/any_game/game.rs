//! The names that a game goes by.

use std::fmt;

use crate::{Game, Solve, match_game};

impl Game {
    /// The name in flags, reports and metrics.
    #[inline]
    pub fn name(self) -> &'static str {
        match_game!(self, Game<G> => G::NAME)
    }

    /// The names of the values that make up an answer, in the order in which they are printed.
    #[inline]
    pub fn answer_fields(self) -> &'static [&'static str] {
        match_game!(self, Game<G> => G::ANSWER_FIELDS)
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
