//! The shape of the moves: formulas that give every move of a state of one or two integers.
//!
//! They are found by running `moves` once on symbols in place of the state. A loop whose moves are
//! linear in its variable becomes one family of moves, and any other loop is unrolled. So the names,
//! the helper functions and the direction of the loops make no difference.
//!
//! A shape is exact for every state from its `origin` to its `largest`: it gives the same set of moves as
//! the interpreter, and it reports every state in which the interpreter might meet a fault. Rules
//! for which that cannot be shown have no shape.

mod calls;
mod definitions;
mod expressions;
mod formulas;
mod guard;
mod linear;
mod loops;
mod reach;
mod rounds;
mod statements;
mod tracer;

pub(crate) use self::definitions::TopLevelFunctions;
use self::formulas::Formulas;
use self::linear::{Linear, SLOTS};
pub use self::reach::Reach;
pub use self::tracer::NoShape;
pub(crate) use self::tracer::trace;

/// A state of two integers. One of a single integer, a heap, is `[0, heap]`.
pub type Point = [i64; 2];

/// A heap game whose shape holds up to this can have its period proved. It is above 10^18.
pub const LARGEST_HEAP: i64 = 1 << 60;

const MOST_PARTS: usize = 3;
const FEW_SLOTS: usize = 4;

/// The moves of all states up to a size.
#[derive(Debug)]
pub struct Shape {
    /// The first state. All others here count from it. It is zero unless the rules fail below it.
    pub origin: Point,
    /// The largest state that it describes.
    pub largest: Point,
    /// The moves of a heap game that take a fixed amount, in the order of their `least_heap`.
    pub takes: Vec<Take>,
    formulas: Formulas,
    families: Vec<Family>,
}

/// A move that every heap from some size on has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Take {
    /// That size. It is at least `amount`.
    pub least_heap: usize,
    /// What it takes, which is positive.
    pub amount: usize,
}

/// The moves of one `yield`: one for each round of its loop in which all conditions hold.
#[derive(Debug)]
struct Family {
    /// Each is at least zero when it holds.
    conditions: Vec<Linear>,
    most_rounds: i64,
    /// The states that a move leaves. Nothing if the rules fail here instead.
    parts: Option<Vec<[Linear; 2]>>,
}

/// The moves of one family in one state.
#[derive(Clone, Copy, Debug)]
pub struct MoveRun {
    /// The index of the family. All its runs have the same steps.
    pub family: usize,
    /// How many moves there are: at least one.
    pub len: i64,
    parts: [Slide; MOST_PARTS],
    part_count: usize,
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

impl Shape {
    /// How many families there are.
    pub fn family_count(&self) -> usize {
        self.families.len()
    }

    /// Whether some move leaves more than one state.
    pub fn has_sums(&self) -> bool {
        self.families.iter().flat_map(|family| &family.parts).any(|parts| parts.len() > 1)
    }

    /// The least value of each integer, if the rules start with a check such as `assert n >= 1`.
    fn least_allowed(&self) -> Point {
        let faults = || self.families.iter().filter(|family| family.parts.is_none());
        [0, 1].map(|axis| {
            let last_refused = |family: &Family| match &family.conditions[..] {
                [only] if only.terms().eq([(axis, -1)]) => Some(only.constant),
                _ => None,
            };
            faults().filter_map(last_refused).max().map_or(0, |last| last + 1)
        })
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> usize {
        let formulas = |family: &Family| family.conditions.len() + 2 * MOST_PARTS + 1;
        let count = self.families.iter().map(formulas).sum::<usize>() + self.formulas.size();
        count * size_of::<Linear>() + self.takes.capacity() * size_of::<Take>()
    }

    /// Lists the moves of `state`, apart from the takes. Returns false if the rules may fail there.
    #[inline]
    pub fn find_runs(&self, state: Point, runs: &mut Vec<MoveRun>) -> bool {
        // Most shapes have few slots, and loops of a fixed length are unrolled.
        if self.formulas.slot_count() <= FEW_SLOTS {
            self.find_runs_in(&self.formulas.evaluate::<FEW_SLOTS>(state), runs)
        } else {
            self.find_runs_in(&self.formulas.evaluate::<SLOTS>(state), runs)
        }
    }

    #[inline]
    fn find_runs_in<const N: usize>(&self, slots: &[i64; N], runs: &mut Vec<MoveRun>) -> bool {
        runs.clear();
        for (index, family) in self.families.iter().enumerate() {
            let Some((first, last)) = family.rounds(slots) else { continue };
            let Some(parts) = &family.parts else { return false };
            let run = runs.push_mut(MoveRun {
                family: index,
                len: 1,
                parts: Default::default(),
                part_count: parts.len(),
            });
            for (slide, [a, b]) in run.parts.iter_mut().zip(parts) {
                let step = [a.per_round(), b.per_round()];
                let start = Slide { start: [a.evaluate(slots), b.evaluate(slots)], step }.at(first);
                *slide = Slide { start, step };
                if step[0] != 0 || step[1] != 0 {
                    run.len = last - first + 1;
                }
            }
        }
        true
    }
}

impl Family {
    fn formulas(&self) -> impl Iterator<Item = &Linear> {
        self.conditions.iter().chain(self.parts.iter().flatten().flatten())
    }

    /// The first and the last round in which the conditions hold.
    #[inline(always)]
    fn rounds(&self, slots: &[i64]) -> Option<(i64, i64)> {
        let (mut first, mut last) = (0, self.most_rounds - 1);
        for condition in &self.conditions {
            let at_start = condition.evaluate(slots);
            match condition.per_round() {
                0 if at_start < 0 => return None,
                0 => {}
                -1 => last = last.min(at_start),
                -2 => last = last.min(at_start >> 1),
                fall @ ..0 => last = last.min(at_start.div_euclid(-fall)),
                rise => first = first.max(-at_start.div_euclid(rise)),
            }
        }
        if first <= last { Some((first, last)) } else { None }
    }
}
