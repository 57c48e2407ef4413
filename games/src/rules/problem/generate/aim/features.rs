//! The properties of a case on which solutions tend to branch, or to break.

use std::hash::Hash;

use foldhash::HashSet;
use perfectplay_rules::Request;

use super::found::{Feature, key_of, words_of};
use crate::rules::problem::generate::scale::{Scale, Site};
use crate::rules::problem::generate::window::Window;
use crate::rules::problem::tape::{Tape, TapedRead};

/// The worth of a size, of a form such as "all equal", of a lesser property, and of a single value.
const SIZE: u32 = 12;
const FORM: u32 = 16;
const DETAIL: u32 = 3;
const VALUE: u32 = 1;
const MOST_VALUES: usize = 24;

struct Features(Vec<Feature>);

/// All that one site has read in a case.
struct Column<'a> {
    first: &'a TapedRead,
    values: Vec<i64>,
    meets_bound: [bool; 2],
}

fn digits(number: u64) -> u32 {
    u64::BITS - number.leading_zeros()
}

/// Small numbers each stand for themselves, and larger ones for their count of binary digits.
fn roughly(number: u64) -> u64 {
    if number < 8 { number } else { 4 + u64::from(digits(number)) }
}

/// `reach` has the largest sizes that are drawn.
pub(super) fn features_of(tape: &Tape, answer: &str, reach: &Scale) -> Vec<Feature> {
    let (mut features, columns) = (Features(Vec::new()), columns_of(tape));
    let mut tops = Vec::new();
    for column in columns.iter().filter(|column| !column.values.is_empty()) {
        let site = Site::of(column.first);
        if let Some(window) = Window::of(&column.first.request) {
            let size = column.values.iter().map(|&value| window.distance(value)).max().unwrap_or(0);
            features.add(SIZE, (site, "size", roughly(size)));
            features.add_if(column.meets_bound[0], DETAIL, (site, "lower bound"));
            let is_top =
                size >= reach.of(site) || column.meets_bound[1] && size >= reach.of(site) / 2;
            features.add_if(is_top, FORM, (site, "top", column.meets_bound));
            tops.push(is_top);
            features.of_amounts(site, &column.values);
        }
        match (&column.values[..], column.first.letters()) {
            (&[letter], Some(_)) => features.add(DETAIL, (site, letter)),
            ([_], None) => {}
            (values, _) => features.of_sequence(
                site,
                values,
                Window::of(&column.first.request).map_or(0, |window| window.least),
            ),
        }
    }
    for read in tape.0.iter().filter(|read| matches!(read.request, Request::Graph(_))).take(2) {
        features.of_graph(read);
    }
    for read in &tape.0 {
        if let Request::Grid { columns: width @ 2.., .. } = read.request {
            let is_mirrored = read.values.chunks(width).all(|row| row.iter().eq(row.iter().rev()));
            let has_pattern =
                read.values.chunks(width).any(|row| row.iter().any(|cell| *cell != row[0]));
            features.add_if(
                is_mirrored && has_pattern,
                FORM,
                (Site::of(read), "mirrored", digits(read.values.len() as u64)),
            );
        }
    }
    features.add(SIZE, tops);
    let singles = Vec::from_iter(
        columns
            .iter()
            .filter(|column| column.values.len() == 1 && column.first.letters().is_none())
            .take(5),
    );
    for (index, second) in singles.iter().enumerate() {
        for first in &singles[..index] {
            features.of_pair(
                [first, second].map(|column| Site::of(column.first)),
                first.values[0],
                second.values[0],
            );
        }
    }
    features.add(DETAIL, Vec::from_iter(words_of(answer).take(8)));
    features.0
}

fn columns_of(tape: &Tape) -> Vec<Column<'_>> {
    let mut columns: Vec<Column> = Vec::new();
    for read in tape.0.iter().filter(|read| read.request != Request::AtEnd) {
        let known = columns
            .iter()
            .position(|column| column.first.caller == read.caller)
            .unwrap_or_else(|| {
                columns.push(Column { first: read, values: Vec::new(), meets_bound: [false; 2] });
                columns.len() - 1
            });
        let Column { values, meets_bound, .. } = &mut columns[known];
        match Window::of(&read.request) {
            Some(window) => {
                values.extend(read.amounts());
                for (meets, end) in meets_bound.iter_mut().zip(window.ends()) {
                    *meets |= read.amounts().any(|value| value == end);
                }
            }
            None if read.letters().is_some() => values.extend(&read.values),
            None => {}
        }
    }
    columns
}

impl Features {
    fn add(&mut self, worth: u32, property: impl Hash) {
        self.0.push(Feature { key: key_of(property), worth });
    }

    fn add_if(&mut self, holds: bool, worth: u32, property: impl Hash) {
        if holds {
            self.add(worth, property);
        }
    }

    fn of_amounts(&mut self, site: Site, values: &[i64]) {
        let mut some = values[..values.len().min(MOST_VALUES)].to_vec();
        some.sort_unstable();
        some.dedup();
        some.into_iter().for_each(|value| self.add(VALUE, (site, "has", value)));
        if let &[value] = values {
            self.add(DETAIL, (site, "remainder", value.rem_euclid(12)));
            let near_power = (-1..=1)
                .find(|off| value > 4 && (value.wrapping_sub(*off) as u64).is_power_of_two());
            self.add_if(
                near_power.is_some(),
                DETAIL,
                (site, "power", near_power, digits(value as u64) / 4),
            );
            return;
        }
        let xor = values.iter().fold(0, |xor, value| xor ^ value) as u64;
        let sum = values.iter().map(|&value| i128::from(value)).sum::<i128>();
        self.add(DETAIL, (site, "xor", digits(xor)));
        let size = values
            .iter()
            .map(|value| digits(value.unsigned_abs()))
            .max()
            .map(|digits| digits.div_ceil(8));
        self.add_if(
            xor.count_ones() == 1 && values.len() > 2,
            2 * FORM,
            (site, "nearly cancels", digits(xor).div_ceil(8), size),
        );
        self.add(DETAIL, (site, "lowest bit of xor", xor.trailing_zeros()));
        self.add(DETAIL, (site, "sum", sum % 2, sum.unsigned_abs().checked_ilog2()));
        self.add_if(
            values.iter().all(|value| (value ^ values[0]) & 1 == 0),
            DETAIL,
            (site, "parity", values[0] & 1),
        );
        self.add(
            DETAIL,
            (
                site,
                "signs",
                values.iter().any(|&value| value < 0),
                values.iter().any(|&value| value > 0),
            ),
        );
    }

    fn of_sequence(&mut self, site: Site, values: &[i64], least: i64) {
        let (len, kinds) =
            (values.len() as u64, HashSet::from_iter(values.iter().take(1_000)).len() as u64);
        // A form may matter only for some lengths: odd or even ones, and short or long ones.
        let length = (len % 2, digits(len).div_ceil(2));
        let greatest = values.iter().map(|value| value.abs_diff(least)).max().unwrap_or(0);
        let others = values.iter().filter(|&&value| value != least).count();
        self.add(SIZE, (site, "length", roughly(len), len % 2));
        self.add(DETAIL, (site, "length and size", digits(len), digits(greatest)));
        self.add(DETAIL, (site, "kinds", kinds.min(4), kinds == len));
        self.add_if(kinds == 1, FORM, (site, "equal", length, greatest.min(2)));
        self.add_if(
            others < 3 && len > 2,
            FORM / 2,
            (site, "least but some", length, others, greatest.min(2)),
        );
        self.add_if(greatest < 3, FORM / 2, (site, "tiny", length, greatest));
        if len > 3 && kinds > 1 {
            self.add_if(values.is_sorted(), DETAIL, (site, "rising", length));
            self.add_if(values.iter().rev().is_sorted(), DETAIL, (site, "falling", length));
            self.add_if(
                values.iter().eq(values.iter().rev()),
                DETAIL,
                (site, "palindrome", length),
            );
        }
    }

    fn of_pair(&mut self, sites: [Site; 2], a: i64, b: i64) {
        let (low, high) =
            (a.unsigned_abs().min(b.unsigned_abs()), a.unsigned_abs().max(b.unsigned_abs()));
        let size = digits(high).div_ceil(3);
        self.add(FORM / 2, (sites, a.cmp(&b), a.abs_diff(b) == 1, size));
        self.add(
            DETAIL,
            (
                sites,
                a.cmp(&b),
                "ratio",
                high.checked_div(low).map(roughly),
                low > 1 && high.is_multiple_of(low),
            ),
        );
    }

    /// The degrees tell paths, stars and the other shapes apart well enough.
    fn of_graph(&mut self, read: &TapedRead) {
        let Request::Graph(graph) = read.request else { return };
        let mut ends =
            Vec::from_iter(read.values.chunks(graph.width()).flat_map(|edge| [edge[0], edge[1]]));
        ends.sort_unstable();
        let degrees = Vec::from_iter(ends.chunk_by(|a, b| a == b).map(|run| run.len() as u64));
        let (count, most) = (degrees.len() as u64, degrees.iter().copied().max().unwrap_or(0));
        let leaves = degrees.iter().filter(|&&degree| degree == 1).count() as u64;
        let shape = (most.min(5), (4 * most).checked_div(count), (4 * leaves).checked_div(count));
        self.add(
            FORM,
            (
                Site::of(read),
                "degree",
                most.min(4),
                most.div_ceil(4).min(8),
                digits(most),
                most % 2,
            ),
        );
        self.add(FORM, (Site::of(read), shape, digits(count).div_ceil(2)));
    }
}
