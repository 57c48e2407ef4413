//! Which size of a site to try next.

/// The search for the largest size of one site.
#[derive(Clone, Copy, Default)]
pub(super) struct Growth {
    /// The least size that has failed.
    pub(super) failed: Option<u64>,
    /// Why it has, unless an earlier value has only happened to leave no room.
    pub(super) is_costly: bool,
    pub(super) is_refused: bool,
}

impl Growth {
    pub(super) fn next(self, size: u64, room: u64, is_solved: bool) -> Option<u64> {
        let next = match self.failed {
            // The edge of a subtask or an assert is worth finding exactly, and that of the work is not.
            Some(failed) if self.is_costly && failed - size <= size / 4 => return None,
            Some(failed) if failed / 4 > size => {
                (u128::from(size.max(1)) * u128::from(failed)).isqrt() as u64
            }
            Some(failed) => size + (failed - size) / 2,
            // Work mostly runs out at small sizes, where long steps would leave it all to one site.
            None if is_solved && size < 16 => size + 1 + size / 3,
            None if is_solved && size < 4_096 => 2 * size,
            None => size.saturating_mul(16).max(16),
        };
        Some(next.min(room)).filter(|&next| next > size)
    }
}
