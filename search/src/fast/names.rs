//! Names a move by what it changes, so that the same move has one name in many states.

use crate::{Head, KeyReader, Listed, MoveList};

/// How many names there are. Two moves with one name only make the order worse.
pub(super) const NAMES: usize = 1 << 12;
/// A state of more fields than this counts as a board.
const MOST_MASKS: usize = 4;

/// Names the moves of one state.
#[derive(Clone, Copy)]
pub(super) struct Namer<'k> {
    /// The key of the state with the bytes after it, and its length.
    state: (&'k [u8], usize),
    /// Unless it is a board: the count of its fields, and their xor. That stays the same if the
    /// players' masks swap.
    masks: Option<(usize, u64)>,
    turn: u64,
}

#[inline(always)]
fn xor_of_fields(key: &[u8], count: usize) -> u64 {
    // A state that is no tuple is its only field.
    let mut reader = KeyReader(key.get(count.min(1)..).unwrap_or_default());
    (0..count.max(1))
        .fold(0, |xor, _| xor ^ reader.long_number().unwrap_or_else(|| reader.number()))
}

#[inline]
fn mix(hash: u64, word: u64) -> u64 {
    (hash.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

impl<'k> Namer<'k> {
    /// `turn` tells the two players apart.
    #[inline]
    pub(super) fn new(moves: &'k MoveList, state: &Listed, turn: bool) -> Self {
        let (key, padded) = (moves.key(state), moves.padded_key(state));
        let count = match KeyReader(key).head() {
            Head::Tuple(count @ ..=MOST_MASKS) => count,
            _ => 0,
        };
        // Any field but an integer or a constant has more numbers.
        let mut reader = KeyReader(padded);
        (0..=count).for_each(|_| _ = reader.long_number().unwrap_or_else(|| reader.number()));
        let are_masks = padded.len() - reader.0.len() == key.len();
        let masks = are_masks.then(|| (count, xor_of_fields(padded, count)));
        Self { state: (padded, key.len()), masks, turn: turn.into() }
    }

    #[inline(always)]
    pub(super) fn name(&self, moves: &MoveList, after: &Listed) -> u16 {
        let after = moves.padded_key(after);
        let change = match self.masks {
            Some((count, xor)) => xor ^ xor_of_fields(after, count),
            None => self.board_change(after),
        };
        (mix(mix(self.turn, change), 0) >> (64 - NAMES.ilog2())) as u16
    }

    #[inline]
    fn board_change(&self, after: &[u8]) -> u64 {
        let ((before, len), after) = (self.state, after.as_chunks().0);
        let mut changes = before
            .as_chunks()
            .0
            .iter()
            .zip(after)
            .map(|(&a, &b)| u64::from_le_bytes(a) ^ u64::from_le_bytes(b));
        let whole = changes.by_ref().take(len / 8).fold(0, mix);
        mix(whole, changes.next().unwrap_or(0) & ((1 << (8 * (len % 8))) - 1))
    }
}
