//! What the original contests allow and how they score.

use std::ops::RangeInclusive;

use crate::{Game, Position, Shape};

pub struct Contest {
    pub subtasks: &'static [Subtask],
    /// How many positions a file may hold, if it starts with their count; otherwise one.
    pub most_cases: Option<u64>,
}

pub struct Subtask {
    pub name: &'static str,
    pub points: u32,
    fits: fn(Shape) -> bool,
}

const DOUBLE_MOVE: Contest = Contest {
    subtasks: &[
        Subtask { name: "n<=4", points: 15, fits: |shape| numbers(shape).0 <= 4 },
        Subtask { name: "n<=10", points: 34, fits: |shape| numbers(shape).0 <= 10 },
        Subtask { name: "n<=25", points: 20, fits: |shape| numbers(shape).0 <= 25 },
        Subtask { name: "k=0", points: 10, fits: |shape| numbers(shape).1 == 0 },
        Subtask { name: "all", points: 21, fits: |_| true },
    ],
    most_cases: None,
};

const PILE_PAIRS: Contest = Contest {
    subtasks: &[Subtask { name: "all", points: 100, fits: |_| true }],
    most_cases: Some(MOST_GAMES),
};

pub const MOST_STONES: u64 = 35;
pub const MOST_GAMES: u64 = 100;
pub const MOST_PAIRS: u64 = 10_000;
pub const LARGEST_PILE: u64 = 500;

/// A set of one contest's subtasks, by index.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Subtasks(u32);

impl Subtasks {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(u32::MAX);

    pub fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn contains(self, index: usize) -> bool {
        self.0 >> index & 1 == 1
    }
}

/// A number in a test, with the range that the contest allows it.
pub struct Quantity {
    pub name: &'static str,
    pub value: u64,
    pub range: RangeInclusive<u64>,
    /// The upper bound in words, where it depends on the position.
    pub top: Option<&'static str>,
}

impl Quantity {
    pub fn new(name: &'static str, value: u64, range: RangeInclusive<u64>) -> Self {
        Self { name, value, range, top: None }
    }
}

impl Contest {
    pub fn of(game: Game) -> &'static Self {
        match game {
            Game::DoubleMove => &DOUBLE_MOVE,
            Game::PilePairs => &PILE_PAIRS,
        }
    }

    pub fn subtasks_of(&self, shape: Shape) -> Subtasks {
        Subtasks(
            (0..)
                .zip(self.subtasks)
                .map(|(index, subtask)| u32::from((subtask.fits)(shape)) << index)
                .sum(),
        )
    }
}

/// The extreme values in `position` of everything that its contest bounds.
pub fn quantities(position: &Position) -> Vec<Quantity> {
    let (extent, pairs) = numbers(Shape::of(position));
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

fn numbers(shape: Shape) -> (u64, u64) {
    match shape {
        Shape::DoubleMove(size) => (size.stones, size.announcements),
        Shape::PilePairs(size) => (size.largest_pile, size.pairs),
    }
}

impl Shape {
    pub fn game(self) -> Game {
        match self {
            Self::DoubleMove(_) => Game::DoubleMove,
            Self::PilePairs(_) => Game::PilePairs,
        }
    }
}
