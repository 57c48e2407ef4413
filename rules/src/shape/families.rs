//! The moves that tracing has found, as a [`Shape`].

use perfectplay_search::{LARGEST_HEAP, MOST_PARTS, MoveRun, Point, Shape, Slide, Take};

use super::family::Family;
use super::formulas::Formulas;
use super::linear::{HEAP, Linear, SLOTS};
use super::reach;

const FEW_SLOTS: usize = 4;

/// The moves that are no takes.
pub(super) struct Families {
    pub(super) formulas: Formulas,
    pub(super) families: Vec<Family>,
}

/// If `family` is a fault of all heaps from a large one on: that heap.
fn first_refused(family: &Family) -> Option<i64> {
    const LARGE: i64 = 1 << 20;
    match (&family.parts, &family.conditions[..]) {
        (None, [only]) if only.terms().eq([(HEAP, 1)]) && only.constant <= -LARGE => {
            Some(-only.constant)
        }
        _ => None,
    }
}

impl Families {
    pub(super) fn into_shape(
        mut self,
        origin: Point,
        mut largest: Point,
        takes: Vec<Take>,
    ) -> Shape {
        let is_endless = largest == [0, LARGEST_HEAP];
        if is_endless {
            // Below a check such as `assert n <= 10**18`, the values are those of the game without it.
            for check in self.families.extract_if(.., |family| first_refused(family).is_some()) {
                largest[1] = first_refused(&check)
                    .map_or(largest[1], |first| largest[1].min(origin[1] + first - 1));
            }
        }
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
            reach: reach::of(&takes, &self.families).filter(|_| is_endless),
            bytes: count * size_of::<Linear>() + takes.capacity() * size_of::<Take>(),
            takes,
            find_runs: Box::new(move |state, runs| self.find_runs(state, runs)),
        }
    }

    /// The least value of each integer, if the rules start with a check such as `assert n >= 1`.
    pub(super) fn least_allowed(&self) -> Point {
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
