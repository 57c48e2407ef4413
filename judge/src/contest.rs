//! What the original contests allow and how they score.

use std::ops::RangeInclusive;

use perfectplay_solver::{Game, Position, Shape};

pub(crate) struct Contest {
    pub(crate) subtasks: &'static [Subtask],
    /// How many positions a file may hold, if it starts with their count; otherwise one.
    pub(crate) most_cases: Option<u64>,
}

pub(crate) struct Subtask {
    pub(crate) name: &'static str,
    pub(crate) points: u32,
    fits: fn(Shape) -> bool,
}

const DOUBLE_MOVE: Contest = Contest {
    subtasks: &[
        Subtask { name: "n<=4", points: 15, fits: |shape| shape.extent <= 4 },
        Subtask { name: "n<=10", points: 34, fits: |shape| shape.extent <= 10 },
        Subtask { name: "n<=25", points: 20, fits: |shape| shape.extent <= 25 },
        Subtask { name: "k=0", points: 10, fits: |shape| shape.pairs == 0 },
        Subtask { name: "all", points: 21, fits: |_| true },
    ],
    most_cases: None,
};

const PILE_PAIRS: Contest = Contest {
    subtasks: &[Subtask { name: "all", points: 100, fits: |_| true }],
    most_cases: Some(MOST_GAMES),
};

pub(crate) const MOST_STONES: u64 = 35;
pub(crate) const MOST_GAMES: u64 = 100;
pub(crate) const MOST_PAIRS: u64 = 10_000;
pub(crate) const LARGEST_PILE: u64 = 500;

/// A set of one contest's subtasks, by index.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Subtasks(u32);

impl Subtasks {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const ALL: Self = Self(u32::MAX);

    pub(crate) fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub(crate) fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(crate) fn contains(self, index: usize) -> bool {
        self.0 >> index & 1 == 1
    }
}

/// A number in a test, with the range that the contest allows it.
pub(crate) struct Quantity {
    pub(crate) name: &'static str,
    pub(crate) value: u64,
    pub(crate) range: RangeInclusive<u64>,
    /// The upper bound in words, where it depends on the position.
    pub(crate) top: Option<&'static str>,
}

impl Quantity {
    pub(crate) fn new(name: &'static str, value: u64, range: RangeInclusive<u64>) -> Self {
        Self { name, value, range, top: None }
    }
}

impl Contest {
    pub(crate) fn of(game: Game) -> &'static Self {
        match game {
            Game::DoubleMove => &DOUBLE_MOVE,
            Game::PilePairs => &PILE_PAIRS,
        }
    }

    pub(crate) fn subtasks_of(&self, shape: Shape) -> Subtasks {
        Subtasks(
            (0..)
                .zip(self.subtasks)
                .map(|(index, subtask)| u32::from((subtask.fits)(shape)) << index)
                .sum(),
        )
    }
}

/// The extreme values in `position` of everything that its contest bounds.
pub(crate) fn quantities(position: &Position) -> Vec<Quantity> {
    let Shape { extent, pairs, .. } = Shape::of(position);
    match position {
        Position::PilePairs(game) => {
            let smallest = game.pairs().as_flattened().iter().copied().min().unwrap_or(0);
            vec![
                Quantity::new("N", pairs, 1..=MOST_PAIRS),
                Quantity::new("a pile", smallest, 0..=LARGEST_PILE),
                Quantity::new("a pile", extent, 0..=LARGEST_PILE),
            ]
        }
        _ => vec![
            Quantity::new("n", extent, 1..=MOST_STONES),
            Quantity { top: Some("n+1"), ..Quantity::new("k", pairs, 0..=extent + 1) },
        ],
    }
}
