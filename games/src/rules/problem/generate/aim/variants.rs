//! Makes new cases from known ones, in ways that tend to keep a rare answer or to just lose it.

use perfectplay_problem::Rng;
use perfectplay_rules::Request;

use super::found::{free_numbers, free_places, with_numbers};
use crate::rules::problem::generate::layout::Layout;
use crate::rules::problem::generate::scale::{Scale, Site};
use crate::rules::problem::generate::window::{Spread, Window};
use crate::rules::problem::tape::Tape;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Change {
    /// One value moves by a step or two, or one edge moves an end.
    Nudge,
    FlipBit,
    Redraw,
    /// One value runs through its neighbours. Along most lines of a game there is a losing position.
    Scan,
    /// One value becomes that of another place, or nearly.
    Copy,
    /// Two values become equal, and so cancel in a sum.
    Pair,
    /// One value becomes the xor of the others, or of every second one.
    Cancel,
    Swap,
    /// One list, word, grid or graph is drawn again.
    Replace,
    Double,
    /// These combine the numbers of two or three cases that have one answer.
    Add,
    Shift,
    Xor,
}

pub(super) const CHANGES: [Change; 13] = [
    Change::Nudge,
    Change::FlipBit,
    Change::Redraw,
    Change::Scan,
    Change::Copy,
    Change::Pair,
    Change::Cancel,
    Change::Swap,
    Change::Replace,
    Change::Double,
    Change::Add,
    Change::Shift,
    Change::Xor,
];
const SCANNED: i64 = 8;

pub(super) struct Varying<'a> {
    pub(super) rng: &'a mut Rng,
    pub(super) layout: &'a Layout,
    /// For the values that are drawn anew.
    pub(super) scale: &'a Scale,
}

impl Change {
    /// Whether its result is a neighbour of the case that it is made from.
    pub(super) fn is_slight(self) -> bool {
        matches!(self, Self::Nudge | Self::FlipBit | Self::Scan | Self::Swap)
    }
}

impl Varying<'_> {
    /// Nothing if the change does not apply. The variants need not be legal.
    pub(super) fn variants(
        &mut self,
        change: Change,
        [tape, second, third]: [&Tape; 3],
    ) -> Option<Vec<Tape>> {
        let numbers = |tape| free_numbers(tape, self.layout);
        let (offset, is_uniform) = (self.rng.pick(&[0, 0, 0, 1, 1, -1]), self.rng.one_in(2));
        let mut jitter =
            || if is_uniform || offset == 0 { offset } else { self.rng.pick(&[-1, 0, 1]) };
        let mut triples = numbers(tape)
            .zip(numbers(second).chain(std::iter::repeat(0)))
            .zip(numbers(third).chain(std::iter::repeat(0)))
            .peekable();
        let combine: fn(i64, i64, i64) -> i64 = match change {
            Change::Double => |a, _, _| a.saturating_mul(2),
            Change::Add => |a, b, _| a.saturating_add(b),
            Change::Shift => |a, b, c| a.saturating_add(b).saturating_sub(c),
            Change::Xor => |a, b, _| a ^ b,
            _ => return self.with_one_read_changed(change, tape),
        };
        triples.peek()?;
        let combined = triples.map(|((a, b), c)| combine(a, b, c).saturating_add(jitter()));
        Some(vec![with_numbers(tape, self.layout, combined)])
    }

    fn with_one_read_changed(&mut self, change: Change, tape: &Tape) -> Option<Vec<Tape>> {
        let rng = &mut *self.rng;
        // Half of the changes go to the first reads, which hold the sizes, however long the case is.
        let reads = if rng.one_in(2) {
            tape.0.len()
        } else {
            1 + rng.draw_by_digits(tape.0.len() as u64) as usize
        };
        let index = rng.index(reads.max(1));
        let read = tape
            .0
            .get(index)
            .filter(|read| read.request != Request::AtEnd && !read.values.is_empty())?;
        let (place, site) = (rng.index(read.values.len()), Site::of(read));
        let window = match (&read.request, read.letters()) {
            (Request::Graph(graph), _) if place % graph.width() < 2 => {
                Window::whole(graph.first, graph.last(), 1)?
            }
            (_, Some(letters)) => Window::whole(0, letters - 1, 1)?,
            (request, None) => Window::of(request)?.within(self.scale.of(site)),
        };
        // The values of its site, or all numbers if it has only one.
        let is_own = |&(other, _): &(usize, usize)| tape.0[other].caller == read.caller;
        let mut peers = Vec::from_iter(free_places(tape, self.layout).filter(is_own));
        if peers.len() < 2 {
            peers = match read.values.len() {
                1 => free_places(tape, self.layout).collect(),
                len => (0..len).map(|place| (index, place)).collect(),
            };
        }
        let at = |(read, place): (usize, usize)| tape.0[read].values[place];
        let (here, step) = ((index, place), window.step as i64);
        let own = peers.iter().position(|&peer| peer == here);
        let other = own.map(|_| rng.pick(&peers)).filter(|&other| other != here);
        let with = |changes: &[((usize, usize), i64)]| {
            let mut changed = tape.clone();
            changes
                .iter()
                .for_each(|&((read, place), value)| changed.0[read].values[place] = value);
            changed
        };
        let value = match change {
            Change::Nudge => {
                at(here).saturating_add(step.saturating_mul(rng.pick(&[-2, -1, -1, 1, 1, 2])))
            }
            Change::FlipBit => {
                at(here) ^ 1 << rng.draw(0..=u64::from(window.size().checked_ilog2()?))
            }
            Change::Redraw if rng.one_in(3) => window.near_power(rng),
            Change::Redraw => {
                let spread = rng.pick(&[
                    Spread::Even,
                    Spread::Even,
                    Spread::Low,
                    Spread::Top,
                    Spread::Least,
                ]);
                window.draw(rng, spread)
            }
            Change::Scan => {
                let values = (-SCANNED / 2..=SCANNED / 2)
                    .map(|steps| at(here).saturating_add(step.saturating_mul(steps)));
                return Some(values.map(|value| with(&[(here, value)])).collect());
            }
            Change::Copy => at(other?).saturating_add(rng.pick(&[-1, 0, 0, 1])),
            Change::Pair => {
                let value = window.draw(rng, Spread::Even);
                return Some(vec![with(&[(here, value), (other?, value)])]);
            }
            Change::Cancel => {
                let (own, stride) = (own?, 1 + rng.index(2));
                peers
                    .iter()
                    .skip(own % stride)
                    .step_by(stride)
                    .fold(at(here), |xor, &peer| xor ^ at(peer))
            }
            Change::Swap => return Some(vec![with(&[(here, at(other?)), (other?, at(here))])]),
            _ => {
                let mut changed = tape.clone();
                changed.0.retain(|other| other.caller != read.caller);
                return Some(vec![changed]);
            }
        };
        Some(vec![with(&[(here, value)])])
    }
}
