//! The allowed values of a read, and draws from them.

use perfectplay_problem::Rng;
use perfectplay_rules::{GraphSpec, Request};

/// No integer is further from zero.
pub(super) const LARGEST_SIZE: u64 = 1 << 63;
/// The bound of a number where the rules set none.
const LARGEST_NUMBER: i64 = 1_000_000_000;

/// Where in its window a draw falls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Spread {
    /// Every value is the highest, or the lowest.
    Highest,
    Lowest,
    /// One value is as far from zero as may be.
    Top,
    /// In the top quarter.
    High,
    Even,
    /// Each number of digits is as likely as any other.
    Low,
    /// Nearest zero, and the first of any letters or words.
    Least,
}

/// The allowed values that lie within some size of the one nearest zero.
#[derive(Clone, Copy)]
pub(super) struct Window {
    /// The one nearest zero.
    pub(super) least: i64,
    pub(super) step: u64,
    /// How many others lie on each side of it.
    below: u64,
    above: u64,
}

impl Window {
    /// All of them, or nothing if none is allowed.
    pub(super) fn whole(low: i64, high: i64, step: i64) -> Option<Self> {
        let step = step as u64;
        let last = (low <= high).then(|| high.abs_diff(low) / step)?;
        let below = (low.min(0).unsigned_abs() / step).min(last);
        let least = low.wrapping_add_unsigned(below * step);
        Some(Self { least, step, below, above: last - below })
    }

    /// That of the amounts which `request` reads, if it reads any.
    pub(super) fn of(request: &Request) -> Option<Self> {
        match *request {
            Request::Integer { low, high, step, .. } => Self::whole(low, high, step),
            Request::List { low, high, .. }
            | Request::Decimal { low, high, .. }
            | Request::Graph(GraphSpec { weights: Some((low, high)), .. }) => {
                Self::whole(low, high, 1)
            }
            Request::Line { .. } => Self::whole(0, LARGEST_NUMBER, 1),
            _ => None,
        }
    }

    pub(super) fn within(self, size: u64) -> Self {
        Self { below: self.below.min(size), above: self.above.min(size), ..self }
    }

    pub(super) fn size(self) -> u64 {
        self.below.max(self.above)
    }

    /// The index of its highest value. The lowest has 0.
    pub(super) fn last(self) -> u64 {
        self.below + self.above
    }

    pub(super) fn value(self, index: u64) -> i64 {
        self.least.wrapping_add_unsigned(index.wrapping_sub(self.below).wrapping_mul(self.step))
    }

    /// Its lowest and highest value.
    pub(super) fn ends(self) -> [i64; 2] {
        [0, self.last()].map(|index| self.value(index))
    }

    /// How many steps `value` is from the least.
    pub(super) fn distance(self, value: i64) -> u64 {
        value.abs_diff(self.least) / self.step
    }

    /// Its greatest value up to `value`, or else its lowest.
    pub(super) fn nearest(self, value: i64) -> i64 {
        let [low, high] = self.ends();
        self.value(value.clamp(low, high).abs_diff(low) / self.step)
    }

    pub(super) fn draw(self, rng: &mut Rng, spread: Spread) -> i64 {
        let any = rng.draw(0..=self.last());
        let is_below = any < self.below || self.above == 0;
        let side = if is_below { self.below } else { self.above };
        let distance = match spread {
            Spread::Even => return self.value(any),
            Spread::Highest => return self.ends()[1],
            Spread::Lowest => return self.ends()[0],
            Spread::Top => side,
            Spread::Least => 0,
            Spread::High => rng.draw(side - side / 4..=side),
            Spread::Low => rng.draw_by_digits(side),
        };
        self.value(if is_below { self.below - distance } else { self.below + distance })
    }

    /// A power of two or a neighbour of one, since many games and many programs turn there.
    pub(super) fn near_power(self, rng: &mut Rng) -> i64 {
        let spread = rng.pick(&[Spread::Even, Spread::Low]);
        let any = self.draw(rng, spread);
        let power = 1_i64 << any.unsigned_abs().max(1).ilog2().min(62);
        self.nearest((power + rng.pick(&[-1, 0, 1])) * if any < 0 { -1 } else { 1 })
    }
}
