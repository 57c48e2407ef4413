//! The shape of the moves: formulas that give every move of a state of one or two integers.
//!
//! A shape is exact for every state from its `origin` to its `largest`: it gives the same set of
//! moves as its game, and it reports every state in which the game might fail.

use crate::Point;

/// A heap game whose shape holds up to this can have its period proved. It is above 10^18.
pub const LARGEST_HEAP: i64 = 1 << 60;

/// The most states that one move of a shape leaves.
pub const MOST_PARTS: usize = 3;

/// Why a game has given no shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoShape {
    /// It has none.
    Unsupported,
    /// More steps might find one.
    OutOfSteps,
}

/// Lists the moves of a state, apart from the takes. It returns false if the game may fail there.
type FindRuns = dyn Fn(Point, &mut Vec<MoveRun>) -> bool + Send + Sync;

/// The moves of all states up to a size.
pub struct Shape {
    /// The first state. All others here count from it. It is zero unless the rules fail below it.
    pub origin: Point,
    /// The largest state that it describes.
    pub largest: Point,
    /// The moves of a heap game that take a fixed amount, in the order of their `least_heap`.
    pub takes: Vec<Take>,
    /// The other moves.
    pub find_runs: Box<FindRuns>,
    /// How many families of runs there are.
    pub family_count: usize,
    /// Whether some move leaves more than one state.
    pub has_sums: bool,
    /// Nothing unless this is a heap game whose large heaps only lose fixed amounts, and split freely.
    pub reach: Option<Reach>,
    /// The memory that it holds.
    pub bytes: usize,
}

/// A move that every heap from some size on has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Take {
    /// That size. It is at least `amount`.
    pub least_heap: usize,
    /// What it takes, which is positive.
    pub amount: usize,
}

/// The moves of one family in one state.
#[derive(Clone, Copy, Debug)]
pub struct MoveRun {
    /// The index of the family. All its runs have the same steps.
    pub family: usize,
    /// How many moves there are: at least one.
    pub len: i64,
    /// The states that each move leaves.
    pub parts: [Slide; MOST_PARTS],
    /// How many of those there are.
    pub part_count: usize,
}

/// One part of the moves of a run.
#[derive(Clone, Copy, Debug, Default)]
pub struct Slide {
    /// Its state after the first move.
    pub start: Point,
    /// What each further move adds to that.
    pub step: Point,
}

impl Slide {
    /// Its state after the move with this index.
    #[inline]
    pub fn at(&self, index: i64) -> Point {
        [0, 1].map(|axis| self.start[axis].wrapping_add(self.step[axis].wrapping_mul(index)))
    }
}

impl MoveRun {
    /// The states that each move leaves side by side.
    #[inline]
    pub fn parts(&self) -> &[Slide] {
        &self.parts[..self.part_count]
    }
}

/// What the proof of a period needs to know of the moves.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reach {
    /// From this heap on, every heap has the same kinds of move.
    pub settled: u64,
    /// The most that a move takes.
    pub longest_take: u64,
    /// If a move can split a heap: a size from which on a part is always allowed. It is not 0.
    pub least_part: Option<u64>,
}

impl Reach {
    /// If G(n + period) = G(n) for every n from `start` to below the result, it holds for ever.
    pub fn repeats_needed(&self, start: u64, period: u64) -> u64 {
        let needed = match self.least_part {
            Some(least_part) => 2 * start.max(least_part) + period,
            None => start,
        };
        (needed + self.longest_take).max(self.settled).max(start + 1)
    }
}
