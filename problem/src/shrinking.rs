//! Ways to make a list shorter or its numbers lower, which every game's shrinking is built from.

use std::iter::{once, successors};
use std::ops::Range;

/// Each candidate costs a run of the program, so a long list gets only so many of each kind.
const MOST_PLACES: usize = 32;
/// A list of up to this many numbers is also tried in all its lowest forms.
const FEW_NUMBERS: usize = 6;
const LOWEST_FORMS: usize = 200;

/// Parts of a list of `len` items: all of it, then its halves, its quarters and so on. Later parts
/// come first, so that what stays is the start.
pub fn parts(len: usize) -> impl Iterator<Item = Range<usize>> + use<> {
    let widths =
        successors(Some(len), |&width| if width > 1 { Some(width.div_ceil(2)) } else { None });
    widths.filter(|&width| width > 0).flat_map(move |width| {
        let count = len.div_ceil(width);
        let starts = (0..count).rev().step_by(count.div_ceil(MOST_PLACES));
        starts.map(move |index| index * width..len.min((index + 1) * width))
    })
}

/// Pairs of parts to drop together, the later one first: each of [`parts`] alone, then all but a
/// part, then any two items of a short list. Two items often cancel, and hide a bug if only one goes.
pub fn removals(len: usize) -> impl Iterator<Item = [Range<usize>; 2]> + use<> {
    let inner = parts(len).filter(move |part| part.start > 0 && part.end < len);
    let few = if len <= 2 * FEW_NUMBERS { len } else { 0 };
    let twos =
        (0..few).flat_map(|late| (0..late).map(move |early| [late..late + 1, early..early + 1]));
    parts(len)
        .map(|part| [part, 0..0])
        .chain(inner.map(move |part| [part.end..len, 0..part.start]))
        .chain(twos)
}

/// A copy of `items` that lacks `part`.
pub fn without<T: Clone>(items: &[T], part: Range<usize>) -> Vec<T> {
    [&items[..part.start], &items[part.end..]].concat()
}

/// Lists of the same length as `numbers` with a lower sum. No number is known to be allowed below
/// its floor.
pub fn lowered(numbers: Vec<u64>, floors: Vec<u64>) -> impl Iterator<Item = Vec<u64>> {
    let sum = |numbers: &[u64]| numbers.iter().map(|&number| u128::from(number)).sum::<u128>();
    let old_sum = sum(&numbers);
    let lowest = if numbers.len() <= FEW_NUMBERS { lowest_forms(&floors) } else { Vec::new() };
    let changed = changes(&numbers).into_iter().map(move |change| change.applied_to(&numbers));
    changed.chain(lowest).filter(move |lower| sum(lower) < old_sum)
}

enum Change {
    Zero(Range<usize>),
    HalveAll,
    /// Keeps the xor of the other bits, on which sums of games depend.
    ClearBit(u32),
    /// Lowers the numbers from `least` up. It closes a gap, such as a vertex that is not used.
    Shift {
        least: u64,
        by: u64,
    },
    /// Lowers one number, or two by the same amount: many positions depend on a difference.
    Lower {
        places: [usize; 2],
        by: u64,
    },
}

impl Change {
    fn applied_to(self, numbers: &[u64]) -> Vec<u64> {
        let new = |(place, &number): (usize, &u64)| match &self {
            Self::Zero(part) if part.contains(&place) => 0,
            Self::HalveAll => number / 2,
            Self::ClearBit(bit) => number & !(1 << bit),
            Self::Shift { least, by } if number >= *least => number - by,
            Self::Lower { places, by } if places.contains(&place) => number - by,
            _ => number,
        };
        numbers.iter().enumerate().map(new).collect()
    }
}

fn changes(numbers: &[u64]) -> Vec<Change> {
    let mut changes = Vec::from_iter(parts(numbers.len()).map(Change::Zero));
    changes.push(Change::HalveAll);
    let all_bits = numbers.iter().fold(0, |bits, number| bits | number);
    changes.extend(bits_of(all_bits).map(Change::ClearBit));
    let mut distinct = Vec::from_iter(numbers.iter().copied().chain([0]));
    distinct.sort_unstable();
    distinct.dedup();
    for pair in distinct.windows(2).take(MOST_PLACES) {
        let (least, gap) = (pair[1], pair[1] - pair[0]);
        changes.extend([gap - 1, 1].map(|by| Change::Shift { least, by }));
    }
    for (place, &number) in numbers.iter().enumerate().take(MOST_PLACES) {
        changes.extend(steps_down(number).map(|by| Change::Lower { places: [place; 2], by }));
    }
    let few = numbers.len().min(2 * FEW_NUMBERS);
    for places in (0..few).flat_map(|second| (0..second).map(move |first| [first, second])) {
        let common = numbers[places[0]].min(numbers[places[1]]);
        changes.extend([common, common / 2, common.min(1)].map(|by| Change::Lower { places, by }));
    }
    changes
}

/// The highest first.
fn bits_of(number: u64) -> impl Iterator<Item = u32> {
    (0..u64::BITS).rev().filter(move |bit| number >> bit & 1 == 1)
}

/// Halving steps find a threshold. Powers of two and the short steps keep a remainder.
fn steps_down(number: u64) -> impl Iterator<Item = u64> {
    const LONGEST_PERIOD: u64 = 12;
    let halving = successors(Some(number / 2), |step| Some(step / 2));
    let halving = halving.take_while(|&step| step > LONGEST_PERIOD);
    let powers = (0..number.checked_ilog2().map_or(0, |top| top + 1)).rev().map(|bit| 1 << bit);
    let powers = powers.take_while(|&step| step > LONGEST_PERIOD);
    once(number.saturating_sub(1))
        .chain(powers)
        .chain(halving)
        .chain((1..=LONGEST_PERIOD.min(number)).rev())
}

/// The lists with the lowest sums, in that order.
fn lowest_forms(floors: &[u64]) -> Vec<Vec<u64>> {
    // Each list is reached once, by raising its numbers from left to right.
    let (mut forms, mut next) = (vec![(floors.to_vec(), 0)], 0);
    while next < forms.len() && forms.len() < LOWEST_FORMS {
        for place in forms[next].1..floors.len() {
            let mut form = forms[next].0.clone();
            form[place] = form[place].saturating_add(1);
            forms.push((form, place));
        }
        next += 1;
    }
    forms.into_iter().map(|(form, _)| form).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_list_loses_each_item_and_a_long_one_has_few_parts() {
        assert_eq!(Vec::from_iter(parts(3)), [0..3, 2..3, 0..2, 2..3, 1..2, 0..1]);
        assert_eq!(parts(0).count(), 0);
        assert!(parts(1_000_000).count() < 600);
    }

    #[test]
    fn small_numbers_are_tried_in_every_lower_form() {
        let mut lower = Vec::from_iter(lowered(vec![3, 1], vec![0, 0]));
        lower.sort();
        lower.dedup();
        let all = (0..4).flat_map(|a| (0..4 - a).map(move |b| vec![a, b]));
        assert_eq!(lower, Vec::from_iter(all));
    }
}
