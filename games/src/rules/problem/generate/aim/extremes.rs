//! The landmarks of a game of one or two numbers: where a pattern that nearly holds breaks first.
//!
//! A solution that guesses a period is wrong at the exceptions to it. One that draws a line with a
//! rounded slope, as with 1.618 for the golden ratio, is wrong at a corner of the convex hull of the
//! cases with one answer, if it is wrong anywhere.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::rc::Rc;

use foldhash::HashSet;
use perfectplay_problem::value_table::FoundPeriod;
use perfectplay_problem::{Refusal, Rng};

use super::explorer::{Explorer, Origin};
use super::found::{Found, free_numbers, key_of, with_numbers, words_of};
use super::search::{Budget, Search};
use crate::rules::problem::generate::layout::Layout;

type Point = [i64; 2];
type Points = BTreeMap<Point, Rc<Found>>;

/// With more kinds of answer, those are numbers and no regions.
const MOST_CLASSES: usize = 4;

/// A case of one number is taken as a point on the first axis.
fn point_of(found: &Found, layout: &Layout) -> Option<(usize, Point)> {
    let is_plain =
        found.tape.len() <= 3 && found.tape.0.iter().all(|read| read.letters().is_none());
    let numbers = Vec::from_iter(free_numbers(&found.tape, layout).take(3));
    // Products of differences must fit 128 bits.
    match numbers[..] {
        _ if !is_plain || numbers.iter().any(|number| number.unsigned_abs() >> 61 > 0) => None,
        [x] => Some((1, [x, 0])),
        [x, y] => Some((2, [x, y])),
        _ => None,
    }
}

/// The cases of two numbers, by their class and their side of the diagonal. Most games are symmetric,
/// and have a rule of their own on it.
fn regions(pool: &[Rc<Found>], layout: &Layout) -> BTreeMap<(usize, Ordering), Points> {
    let mut regions = BTreeMap::<_, Points>::new();
    for found in pool {
        if let Some((2, [x, y])) = point_of(found, layout) {
            regions.entry((found.class, x.cmp(&y))).or_default().insert([x, y], Rc::clone(found));
        }
    }
    if regions.len() > 3 * MOST_CLASSES { BTreeMap::new() } else { regions }
}

/// The corners of their convex hull, in order around it.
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
    corners.dedup();
    corners
}

/// Where the hull may have its next corner after the edge from `inner` to `outer`. Along a line, the
/// corners are the best fractions for its slope, and each follows from the last two as in a continued
/// fraction. The offsets allow for a formula that rounds down.
fn next_corners(inner: Point, outer: Point) -> impl Iterator<Item = Point> {
    let edge = [0, 1].map(|axis| outer[axis] - inner[axis]);
    let (mut common, mut rest) = (edge[0].abs(), edge[1].abs());
    while rest > 0 {
        (common, rest) = (rest, common % rest);
    }
    let corner = move |times: i64, offset| {
        [0, 1].map(|axis| {
            outer[axis].saturating_mul(times).saturating_add(edge[axis] / common + offset)
        })
    };
    (1..=3).flat_map(move |times| [0, 1, -1].map(|offset| corner(times, offset)))
}

impl Explorer {
    /// Follows the hull of each rare answer outwards.
    pub(crate) fn try_corners(
        &mut self,
        search: &mut Search,
        budget: Budget,
    ) -> Result<(), Refusal> {
        let mut tried = HashSet::default();
        let (size, common) = (|[x, y]: Point| x.abs() + y.abs(), self.common());
        let mut rare = regions(&self.found, search.layout);
        rare.retain(|&(class, side), _| class != common && side != Ordering::Equal);
        let budget = budget.shared_by(rare.len() as u64);
        for (region, mut points) in rare {
            let mut meter = self.start(search, budget);
            loop {
                let (known, tried_before, hull) = (self.found.len(), tried.len(), corners(&points));
                points.retain(|point, _| hull.contains(point));
                // A solution's runs are few, so it gets only the outermost edge that has anything new.
                let (mut nexts, mut edges) = (Vec::new(), Vec::from_iter(hull.windows(2)));
                edges.sort_by_key(|edge| -size(edge[0]).max(size(edge[1])));
                for edge in edges {
                    let [inner, outer] = if size(edge[0]) < size(edge[1]) {
                        [edge[0], edge[1]]
                    } else {
                        [edge[1], edge[0]]
                    };
                    // The other edges only close the hull where the known cases end.
                    let has_turn = nexts.is_empty() || search.solution.is_none();
                    if has_turn && size(inner) < size(outer) - size(outer) / 4 {
                        nexts.extend(next_corners(inner, outer).filter(|&next| tried.insert(next)));
                    }
                }
                // Once the bounds stop those, ever smaller corners are added to come up to the bounds.
                let outermost =
                    *hull.iter().max_by_key(|&&corner| size(corner)).expect("it has a point");
                if nexts.is_empty() {
                    let sums = hull.iter().flat_map(|corner| {
                        [0, 1].map(|offset| {
                            [0, 1].map(|axis| outermost[axis] + corner[axis] + offset)
                        })
                    });
                    nexts.extend(sums.filter(|&next| tried.insert(next)));
                }
                for next in nexts {
                    if meter.allows(search.generator) {
                        let guide = with_numbers(&points[&outermost].tape, search.layout, next);
                        self.try_guide(search, &guide, None, Origin::Listed)?;
                    }
                }
                self.settle(search)?;
                points.extend(
                    regions(&self.found[known..], search.layout)
                        .remove(&region)
                        .unwrap_or_default(),
                );
                if tried.len() == tried_before {
                    break;
                }
            }
        }
        Ok(())
    }
}

/// The landmarks in `pool`, the most telling first. Most cases have the class `common`.
pub(crate) fn landmarks(
    pool: &[Rc<Found>],
    layout: &Layout,
    common: usize,
    rng: &mut Rng,
) -> Vec<Rc<Found>> {
    let (mut marks, mut mirrored) = (of_one_number(pool, layout, rng), HashSet::default());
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

/// Among the cases of one number: the greatest for each kind of answer, the exceptions to their period
/// from the last one back, and a case for each place in that period.
fn of_one_number(pool: &[Rc<Found>], layout: &Layout, rng: &mut Rng) -> Vec<Rc<Found>> {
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
        let mut regular = Vec::from_iter(line.range(first + preperiod as i64..));
        rng.shuffle(&mut regular);
        let mut places = HashSet::default();
        regular.retain(|(x, _)| places.insert(x.rem_euclid(period as i64)));
        marks.extend(regular.into_iter().map(|(_, found)| Rc::clone(found)));
    }
    marks
}
