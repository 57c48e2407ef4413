//! Where things lie in the memory of compiled code. It starts with the 128 characters of ASCII.

use perfectplay_search::MOST_GLANCES;

/// What a call leaves for its caller: the end of its moves, and of its values; its fuel; the number
/// of the reason why it has failed, if it has one; and the number of a sweep's next state.
pub(crate) const MOVES_END: usize = 128;
pub(crate) const VALUES_END: usize = 136;
pub(crate) const FUEL_LEFT: usize = 144;
pub(crate) const REASON: usize = 152;
pub(crate) const NEXT_CELL: usize = 160;
/// The integers of the first state of a call that sweeps.
pub(crate) const COORDINATES: usize = 192;

/// Two words for each state whose moves are listed: the state and the side. The first becomes the
/// address at which its moves end.
pub(crate) const STATES: usize = 256;
/// Their moves. A sweep has a word there for each Grundy value instead, in which it notes
/// the last state that has had a move to that value.
pub(crate) const MOVES: usize = STATES + 16 * MOST_GLANCES;
pub(crate) const MOVE_BYTES: usize = 512 << 10;
/// Copies move so many bytes at a time, so they may pass the end of an area by that much.
pub(crate) const MARGIN: usize = 64;
/// The values that one call makes. None is freed before the next call.
pub(crate) const VALUES: usize = MOVES + MOVE_BYTES + MARGIN;
pub(crate) const VALUES_LIMIT: usize = VALUES + (1 << 20);
/// The values of a sweep, which the constants follow.
pub(crate) const CELLS: usize = VALUES_LIMIT + MARGIN;

/// The instructions that one call may run: a few milliseconds' worth.
pub(crate) const FUEL: i64 = 1 << 25;
/// So many of those, and so many bytes of values, count as a step.
pub(crate) const FUEL_PER_STEP: usize = 32;
pub(crate) const BYTES_PER_STEP: usize = 64;
