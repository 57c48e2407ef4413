//! Finds the [`Shape`] of `moves`.
//!
//! Its formulas come from running `moves` once on symbols in place of the state. A loop whose moves are
//! linear in its variable becomes one family of moves, and any other loop is unrolled. So the names,
//! the helper functions and the direction of the loops make no difference.
//!
//! Rules for which the formulas cannot be shown to be exact have no shape.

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
use perfectplay_search::{LARGEST_HEAP, MOST_PARTS, MoveRun, Point, Shape, Slide, Take};

use self::formulas::Formulas;
use self::linear::{Linear, SLOTS};

pub(crate) use self::tracer::trace;

const FEW_SLOTS: usize = 4;

/// The moves that are no takes.
struct Families {
    formulas: Formulas,
    families: Vec<Family>,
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

impl Families {
    fn into_shape(self, origin: Point, largest: Point, takes: Vec<Take>) -> Shape {
        let formulas = |family: &Family| family.conditions.len() + 2 * MOST_PARTS + 1;
        let count = self.families.iter().map(formulas).sum::<usize>() + self.formulas.size();
        Shape {
            origin,
            largest,
            family_count: self.families.len(),
            has_sums: self
                .families
                .iter()
                .flat_map(|family| &family.parts)
                .any(|parts| parts.len() > 1),
            reach: reach::of(&takes, &self.families).filter(|_| largest == [0, LARGEST_HEAP]),
            bytes: count * size_of::<Linear>() + takes.capacity() * size_of::<Take>(),
            takes,
            find_runs: Box::new(move |state, runs| self.find_runs(state, runs)),
        }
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

    #[inline]
    fn find_runs(&self, state: Point, runs: &mut Vec<MoveRun>) -> bool {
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
