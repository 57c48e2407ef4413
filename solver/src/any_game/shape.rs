use crate::{Game, Method, Position, double_move};

/// The sizes of a position: enough to apply limits and to plan its work without holding it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The game.
    pub game: Game,
    /// The number of stones, or the largest pile.
    pub extent: u64,
    /// The number of announcements, or of pairs.
    pub pairs: u64,
}

impl Shape {
    /// Measures `position`.
    #[inline]
    pub fn of(position: &Position) -> Self {
        match position {
            Position::DoubleMove(position) => Self {
                game: Game::DoubleMove,
                extent: position.stones().into(),
                pairs: position.announcements().len() as u64,
            },
            Position::PilePairs(position) => Self {
                game: Game::PilePairs,
                extent: position.pairs().as_flattened().iter().copied().max().unwrap_or(0),
                pairs: position.pairs().len() as u64,
            },
        }
    }

    /// Roughly the nanoseconds of one solve, not counting table growth, which is paid only once.
    /// It sizes batches, so only its order of magnitude matters.
    #[inline]
    pub fn effort(self, method: Method) -> u64 {
        let per_pair = |nanos: u64| self.pairs.saturating_mul(nanos);
        match (self.game, method) {
            (_, Method::Search) => per_pair(100).saturating_add(5_000),
            (Game::DoubleMove, _) if self.extent <= double_move::WORD_STONES.into() => {
                per_pair(8).saturating_add(100)
            }
            (Game::DoubleMove, _) => per_pair(100).saturating_add(self.extent.saturating_mul(100)),
            (Game::PilePairs, _) => per_pair(8).saturating_add(50),
        }
    }

    /// An upper bound on the characters in the answer.
    #[inline]
    pub fn answer_len(self) -> usize {
        match self.game {
            // 2^(n+1) has ⌊(n+1)·log₁₀2⌋ + 1 digits, and 0.30103 is just above log₁₀2.
            Game::DoubleMove => {
                let digits = self.extent.saturating_add(1).saturating_mul(30_103) / 100_000 + 1;
                2 * digits as usize + 1
            }
            Game::PilePairs => "YES".len(),
        }
    }
}
