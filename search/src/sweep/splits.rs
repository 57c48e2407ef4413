//! Moves that split a heap in two, in every way within a range.
//!
//! Only the least missing value is wanted. So the splits with a rare side are marked first, and the
//! others are searched just for the values that are still missing and that they could make.

use std::mem;
use std::ops::Range;

use super::marks::Marks;
use super::no_value::NoValue;
use super::rare::RareHeaps;
use super::xors::{Group, find_xor};
use crate::values::TableView;
use crate::{Slide, Stop};

const SHORTEST_RUN: i64 = 32;
/// A value that the first so many splits do not make is searched for alone, which is faster.
const MOST_GATHERED: usize = 1_024;
/// How many pairs a search compares in the time that it takes to mark one.
const SEARCH_SPEED: usize = 16;

/// The ways to split `total` whose smaller part lies in a range.
struct Split {
    total: usize,
    /// It becomes empty once they are all marked.
    smaller: Range<usize>,
    /// How many of them the current group of values has seen.
    gathered: usize,
    /// How many more pairs are worth searching before all are marked instead.
    searches_left: usize,
}

pub(super) struct Splits {
    /// A copy of the values, of which twice as many fit a vector register.
    values: Vec<u16>,
    rare: RareHeaps,
    /// How many heaps `rare` has seen, and from how many on its mask is chosen again.
    classified: usize,
    next_choice: usize,
    current: Vec<Split>,
    group: Group,
}

#[inline]
pub(super) fn suit(parts: [&Slide; 2], len: i64, largest_value: u32) -> bool {
    len >= SHORTEST_RUN
        && largest_value <= u16::MAX.into()
        && matches!(parts.map(|part| part.step), [[0, 1], [0, -1]] | [[0, -1], [0, 1]])
        && parts.iter().all(|part| part.start[0] == 0)
}

impl Splits {
    pub(super) fn new() -> Self {
        let (values, rare, current) = (Vec::new(), RareHeaps::none(), Vec::new());
        Self { values, rare, classified: 0, next_choice: 0, current, group: Group::of(0) }
    }

    #[inline]
    pub(super) fn begin_state(&mut self) {
        self.current.clear();
        self.group = Group::of(0);
    }

    /// Adds `len` splits to the moves of the current state, and marks those with a rare side.
    #[inline]
    pub(super) fn add(
        &mut self,
        (parts, len): ([&Slide; 2], i64),
        heaps: &[u32],
        marks: &mut Marks,
        table: &mut TableView,
    ) -> Result<usize, NoValue> {
        let ends = parts.map(|part| [part.start, part.at(len - 1)]);
        let is_unknown = |end: &&[i64; 2]| end[1] as usize >= heaps.len();
        if let Some(&unknown) = ends.as_flattened().iter().find(is_unknown) {
            return Err(NoValue::Unknown(unknown));
        }
        let [first, second] = ends.map(|ends| ends.map(|end| end[1] as usize));
        let total = first[0] + second[0];
        let (low, high) = (first[0].min(first[1]), first[0].max(first[1]));
        let smaller = low.min(total - high)..high.min(total - low).min(total / 2) + 1;
        if self.current.iter().any(|split| split.total == total && split.smaller == smaller) {
            return Ok(0);
        }
        let steps = self.catch_up(heaps, table)?;

        let mut marked = 0;
        for side in [smaller.clone(), total + 1 - smaller.end..total + 1 - smaller.start] {
            let rare = self.rare_within(side);
            let others = &self.values[..];
            marks.insert_for_each(rare, |&(heap, value)| {
                (value ^ others[total - heap as usize]).into()
            });
            marked += rare.len();
        }
        self.current.push(Split {
            total,
            gathered: 0,
            searches_left: smaller.len() * SEARCH_SPEED,
            smaller,
        });
        Ok(steps + marked / 4)
    }

    #[inline]
    fn rare_within(&self, heaps: Range<usize>) -> &[(u32, u16)] {
        let rare = &self.rare.heaps[..];
        let count_below = |end: usize| match rare.last() {
            Some(&(last, _)) if last as usize >= end => {
                rare.partition_point(|&(heap, _)| (heap as usize) < end)
            }
            _ => rare.len(),
        };
        &rare[count_below(heaps.start)..count_below(heaps.end)]
    }

    /// Takes in the heaps that have got a value since the last call, and returns the steps.
    #[inline]
    fn catch_up(&mut self, heaps: &[u32], table: &mut TableView) -> Result<usize, Stop> {
        let new = &heaps[self.values.len()..];
        table.reserve(&mut self.values, new.len())?;
        self.values.extend(new.iter().map(|&value| value as u16));
        if heaps.len() >= self.next_choice {
            self.rare = RareHeaps::choose(&self.values, mem::take(&mut self.rare.heaps));
            (self.classified, self.next_choice) = (0, heaps.len() + heaps.len() / 2);
        }
        let steps = heaps.len() - self.classified;
        while self.classified < heaps.len() {
            self.rare.add(self.classified, self.values[self.classified], table)?;
            self.classified += 1;
        }
        Ok(steps)
    }

    /// Whether a split of the current state makes `value`, which is not marked. It may mark others.
    #[inline]
    pub(super) fn make(&mut self, value: u32, marks: &mut Marks, steps: &mut usize) -> bool {
        if self.current.is_empty() {
            return false;
        }
        let Self { values, rare, current, group, .. } = self;
        let Ok(value) = u16::try_from(value) else { return false };
        let can_make = |split: &&mut Split| rare.can_common_heaps_make(split.total, value.into());
        if !group.holds(value) {
            *group = Group::of(value);
            for split in current.iter_mut() {
                split.gathered = 0;
            }
        }
        if group.has_seen(value) {
            return true;
        }
        for split in current.iter_mut().filter(can_make) {
            let (smaller, larger) = split.pairs(split.gathered..MOST_GATHERED, values);
            let count = group.gather(smaller, larger, value);
            split.gathered += count;
            *steps += count / 16;
            if group.has_seen(value) {
                return true;
            }
        }
        current.iter_mut().filter(can_make).any(|split| split.search(value, values, marks, steps))
    }
}

impl Split {
    /// The values of the smaller and of the larger parts of the splits with these indices. The first
    /// of the one goes with the last of the other.
    #[inline]
    fn pairs<'a>(&self, indices: Range<usize>, values: &'a [u16]) -> (&'a [u16], &'a [u16]) {
        let [first, end] = [indices.start, indices.end]
            .map(|index| self.smaller.start + index.min(self.smaller.len()));
        (&values[first..end], &values[self.total + 1 - end..self.total + 1 - first])
    }

    /// Looks for `value` in the splits that have not been gathered.
    fn search(&mut self, value: u16, values: &[u16], marks: &mut Marks, steps: &mut usize) -> bool {
        let (smaller, larger) = self.pairs(self.gathered..usize::MAX, values);
        if self.searches_left > 0 {
            let found = find_xor(smaller, larger, value);
            let searched = found.unwrap_or(smaller.len()) + 1;
            self.searches_left = self.searches_left.saturating_sub(searched);
            *steps += searched / (4 * SEARCH_SPEED);
            return found.is_some();
        }
        let (smaller, larger) = self.pairs(0..usize::MAX, values);
        marks.insert_all(smaller.iter().zip(larger.iter().rev()).map(|(a, b)| (a ^ b).into()));
        *steps += smaller.len() / 4;
        self.smaller.end = self.smaller.start;
        marks.contains(value.into())
    }
}
