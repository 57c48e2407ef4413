//! Grundy values, which decide a sum of impartial games.

use std::ops::BitXor;

/// A Grundy value. It is at most the number of moves in its position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Nimber(pub(crate) u16);

impl BitXor for Nimber {
    type Output = Self;

    fn bitxor(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }
}
