//! What the size of a position says: whether it is within the limits, and what it will cost.

use crate::{Limits, Method, Position, Refusal, Shape, Solve, match_game};

impl Shape {
    /// Measures `position`.
    #[inline]
    pub fn of(position: &Position) -> Self {
        match_game!(position, Position<G>(position) => G::size(position).into())
    }

    /// Refuses a position that is too large to solve, naming the limit.
    #[inline]
    pub fn admit(self, limits: &Limits, method: Method) -> Result<(), Refusal> {
        match_game!(self, Self<G>(size) => G::admit(size, limits, method))
    }

    /// Also refuses a position whose analysis might not fit one reply.
    pub fn admit_analysis(self, limits: &Limits, method: Method) -> Result<(), Refusal> {
        match_game!(self, Self<G>(size) => G::admit_analysis(size))?;
        self.admit(limits, method)
    }

    /// See [`Solve::effort`].
    #[inline]
    pub fn effort(self, method: Method) -> u64 {
        match_game!(self, Self<G>(size) => G::effort(size, method))
    }

    /// An upper bound on the characters in the answer.
    #[inline]
    pub fn answer_len(self) -> usize {
        match_game!(self, Self<G>(size) => G::answer_len(size))
    }

    pub(super) fn is_analysis_small(self) -> bool {
        match_game!(self, Self<G>(size) => G::is_analysis_small(size))
    }
}
