//! What a depth-first search needs of a kind of value.

use crate::values::TableView;
use crate::{Fuel, Move, Stop};

/// A value is one number, in the form in which a table stores it. Of two that are true of one
/// state, the greater says more.
pub(crate) trait Kind {
    /// How much is to be found out about a state.
    type Want: Copy;
    /// What the moves of one state have come to so far.
    type Tally;

    /// The least stored value that tells as much as is wanted.
    fn least(_: Self::Want) -> i64 {
        i64::MIN
    }

    /// The value that says what a fast method has replied: an outcome as 1, 0 or -1, or else itself.
    fn of_reply(_: Self::Want, reply: i64) -> i64 {
        reply
    }

    /// Starts on the state with this key. The last to begin is the first to end.
    fn begin_state(&mut self, want: Self::Want, key: &[u8]) -> Self::Tally;

    /// Starts on a move, and says what is wanted of the states that it leaves.
    fn begin_move(&mut self, tally: &mut Self::Tally, found: &Move) -> Result<Self::Want, Stop>;

    /// Takes the value of one of those states.
    fn add_part(&mut self, tally: &mut Self::Tally, value: i64);

    /// Returns whether no further move can change the state's value.
    fn end_move(
        &mut self,
        tally: &mut Self::Tally,
        table: &mut TableView,
        fuel: &Fuel,
    ) -> Result<bool, Stop>;

    /// The state's value.
    fn end_state(
        &mut self,
        tally: Self::Tally,
        table: &mut TableView,
        fuel: &Fuel,
    ) -> Result<i64, Stop>;

    /// The memory that it holds beside the tallies.
    fn bytes(&self) -> usize {
        0
    }
}
