//! The landmarks of a game of one or two numbers: where a pattern that nearly holds breaks first.
//!
//! A solution that guesses a period is wrong at the exceptions to it. One that draws a line with a
//! rounded slope, as with 1.618 for the golden ratio, is wrong at a corner of the convex hull of the
//! cases with one answer, if it is wrong anywhere.

use std::collections::BTreeMap;
use std::rc::Rc;

use foldhash::HashSet;
use perfectplay_problem::value_table::FoundPeriod;
use perfectplay_problem::{Refusal, Rng};

use super::explorer::{Budget, Explorer, Origin, Search};
use super::found::{Found, free_numbers, key_of, with_numbers, words_of};
use crate::rules::problem::generate::layout::Layout;

type Point = [i64; 2];
type Points = BTreeMap<Point, Rc<Found>>;

/// How many of the outermost corners are added to each other.
const ADDED_CORNERS: usize = 5;
/// With more kinds of answer, those are numbers and no regions.
const MOST_CLASSES: usize = 4;

/// A case of one number is taken as a point on the first axis.
fn point_of(found: &Found, layout: &Layout) -> Option<(usize, Point)> {
    let is_plain =
        found.tape.len() <= 3 && found.tape.0.iter().all(|read| read.letters().is_none());
    let numbers = Vec::from_iter(free_numbers(&found.tape, layout).take(3));
    // Products of differences must fit 128 bits.
    match numbers[..] {
        _ if !is_plain || numbers.iter().any(|number| number.unsigned_abs() >> 62 > 0) => None,
        [x] => Some((1, [x, 0])),
        [x, y] => Some((2, [x, y])),
        _ => None,
    }
}

/// The cases of two numbers, by their class and their side of the diagonal. Most games are symmetric.
fn regions(pool: &[Rc<Found>], layout: &Layout) -> BTreeMap<(usize, bool), Points> {
    let mut regions = BTreeMap::<_, Points>::new();
    for found in pool {
        if let Some((2, [x, y])) = point_of(found, layout) {
            regions.entry((found.class, x < y)).or_default().insert([x, y], Rc::clone(found));
        }
    }
    if regions.len() > 2 * MOST_CLASSES { BTreeMap::new() } else { regions }
}

/// The corners of their convex hull, the outermost first.
fn corners(points: &Points) -> Vec<Point> {
    let turns_left = |[a, b, c]: [Point; 3]| {
        let from_a = |point: Point| [0, 1].map(|axis| i128::from(point[axis] - a[axis]));
        from_a(b)[0] * from_a(c)[1] > from_a(b)[1] * from_a(c)[0]
    };
    let half = |points: &mut dyn Iterator<Item = &Point>| {
        let mut chain: Vec<Point> = Vec::new();
        for &point in points {
            while matches!(chain[..], [.., a, b] if !turns_left([a, b, point])) {
                chain.pop();
            }
            chain.push(point);
        }
        chain
    };
    let mut corners = [half(&mut points.keys()), half(&mut points.keys().rev())].concat();
    corners.sort_unstable_by_key(|&[x, y]| (-(x.abs() + y.abs()), x, y));
    corners.dedup();
    corners
}

impl Explorer {
    /// Follows the corners outwards. As with the best fractions for a slope, each is about the sum of
    /// two earlier ones.
    pub(crate) fn try_corners(
        &mut self,
        search: &mut Search,
        budget: Budget,
    ) -> Result<(), Refusal> {
        let mut regions = regions(&self.found, search.layout);
        regions.retain(|&(class, _), _| class != self.common());
        let (mut tried, mut meter) = (HashSet::default(), budget.start(search.generator));
        loop {
            let (known, sums) = (self.found.len(), tried.len());
            for points in regions.values_mut() {
                let mut outermost = corners(points);
                points.retain(|point, _| outermost.contains(point));
                outermost.truncate(ADDED_CORNERS);
                for (index, a) in outermost.iter().enumerate() {
                    for (b, offset) in
                        outermost[index..].iter().flat_map(|b| [(b, 0), (b, 1), (b, -1)])
                    {
                        let sum = [0, 1].map(|axis| a[axis] + b[axis] + offset);
                        if tried.insert(sum) && meter.allows(search.generator) {
                            let guide = with_numbers(&points[a].tape, search.layout, sum);
                            self.try_guide(search, &guide, None, Origin::Listed)?;
                        }
                    }
                }
            }
            self.settle(search)?;
            if tried.len() == sums {
                return Ok(());
            }
            for (region, mut new) in self::regions(&self.found[known..], search.layout) {
                regions.entry(region).and_modify(|points| points.append(&mut new));
            }
        }
    }
}

/// The landmarks in `pool`, the most telling first. Most cases have the class `common`.
pub(crate) fn landmarks(
    pool: &[Rc<Found>],
    layout: &Layout,
    common: usize,
    rng: &mut Rng,
) -> Vec<Rc<Found>> {
    let (mut marks, mut mirrored) = (exceptions(pool, layout), HashSet::default());
    let mut all = Vec::new();
    for (&(class, _), points) in &regions(pool, layout) {
        all.extend(
            corners(points).into_iter().map(|corner| (class, corner, Rc::clone(&points[&corner]))),
        );
    }
    rng.shuffle(&mut all);
    all.retain(|&(class, [x, y], _)| mirrored.insert((class, x.min(y), x.max(y))));
    all.sort_by_key(|&(class, [x, y], _)| (class == common, -(x.abs() + y.abs())));
    marks.extend(all.into_iter().map(|(.., found)| found));
    marks
}

/// Among the cases of one number: the exceptions to their period, the last first, and the case with
/// the greatest number for each kind of answer.
fn exceptions(pool: &[Rc<Found>], layout: &Layout) -> Vec<Rc<Found>> {
    let on_axis = |found| point_of(found, layout).filter(|point| point.0 == 1).map(|(_, [x, _])| x);
    let line = BTreeMap::from_iter(pool.iter().filter_map(|found| Some((on_axis(found)?, found))));
    let mut classes = HashSet::default();
    let mut marks = Vec::from_iter(
        line.values()
            .rev()
            .filter(|found| classes.insert(found.class))
            .take(MOST_CLASSES)
            .copied()
            .cloned(),
    );
    let first = line.keys().next().copied().unwrap_or(0);
    let run = Vec::from_iter(
        line.iter()
            .zip(first..)
            .take_while(|((x, _), next)| *x == next)
            .map(|((_, found), _)| *found),
    );
    let mut names = foldhash::HashMap::default();
    let mut answers = Vec::from_iter(run.iter().map(|found| {
        let count = names.len() as i64;
        *names.entry(key_of(Vec::from_iter(words_of(&found.answer)))).or_insert(count)
    }));
    if let Some(FoundPeriod { preperiod, period, rise: 0, .. }) = FoundPeriod::observed(&answers, 0)
    {
        for place in (0..preperiod).rev() {
            if answers[place] != answers[place + period] {
                answers[place] = answers[place + period];
                marks.push(Rc::clone(run[place]));
            }
        }
    }
    marks
}
