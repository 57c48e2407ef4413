//! Sums r₁ − r₁r₂ + r₁r₂r₃ − … exactly, by binary splitting with no long division.
//!
//! Every chance r is a ratio of tree sizes, and a size that one move puts in a numerator a later
//! move puts in a denominator. Multiplied out, both would grow far past the size of the answer.
//! So a stretch of the series keeps them as exponents, which cancel, and multiplies out only what
//! it takes to bring two halves to a common denominator.

use dashu_int::{IBig, UBig};
use perfectplay_search::Cancelled;

use crate::built_in::Context;
use crate::double_move::forest::Effect;

/// How one base's exponent moves along the running product of chances.
#[derive(Clone, Copy, Debug, Default)]
struct Exponent {
    /// Its lowest value, counting the 0 that it starts from.
    lowest: i64,
    last: i64,
}

impl Exponent {
    fn falling(by: u64) -> Self {
        Self { lowest: -(by as i64), last: -(by as i64) }
    }

    #[inline]
    fn add(&mut self, change: i64) {
        self.last += change;
        self.lowest = self.lowest.min(self.last);
    }

    /// Appends `next`, and returns the powers by which the two sums must be raised to share the
    /// new lowest exponent.
    fn append(&mut self, next: Self) -> [usize; 2] {
        let lows = [self.lowest, self.last + next.lowest];
        *self = Self { lowest: lows[0].min(lows[1]), last: self.last + next.last };
        lows.map(|low| (low - self.lowest) as usize)
    }
}

/// Consecutive terms of the series. Their value is `sum` times each base to its lowest exponent.
#[derive(Default)]
pub(super) struct Stretch {
    sum: IBig,
    has_odd_length: bool,
    twos: Exponent,
    /// The odd bases above 1, ascending.
    odds: Vec<(u32, Exponent)>,
}

/// Below this many announcements, walking one number through the terms beats splitting.
const LEAF: usize = 128;
/// Below this many parts, a helper thread costs more than it saves.
const PARALLEL_PARTS: usize = 128;

impl Stretch {
    /// The series of a prefix in which no announcement is a clash.
    pub(super) fn of_prefix(effects: &[Effect], context: Context) -> Result<Self, Cancelled> {
        let leaves: Vec<&[Effect]> = effects.chunks(LEAF).collect();
        Self::split(&leaves, &|leaf| Self::walk(leaf), context)
    }

    /// The series of runs `(size, moves)`, in which each move has the chance 1/size.
    pub(super) fn of_runs(runs: &[(u32, u32)], context: Context) -> Result<Self, Cancelled> {
        Self::split(runs, &|&(size, moves)| Self::geometric(size, moves), context)
    }

    /// The value times 2^`twos` and times each odd base to minus its lowest exponent.
    /// `twos` must be large enough to make that a whole number.
    pub(super) fn scaled(self, twos: usize) -> IBig {
        let shift = twos.checked_add_signed(self.twos.lowest as isize);
        self.sum << shift.expect("each term counts plans, so it is whole")
    }

    fn split<T: Sync>(
        parts: &[T],
        leaf: &(impl Fn(&T) -> Self + Sync),
        context: Context,
    ) -> Result<Self, Cancelled> {
        context.cancel.check()?;
        let (left, right) = match parts {
            [] => return Ok(Self::default()),
            [part] => return Ok(leaf(part)),
            _ => parts.split_at(parts.len() / 2),
        };
        let (left, right) =
            (|| Self::split(left, leaf, context), || Self::split(right, leaf, context));
        let (left, right) = if parts.len() < PARALLEL_PARTS {
            (left(), right())
        } else {
            context.cores.join(left, right)
        };
        context.cancel.check()?;
        Ok(left?.followed_by(right?))
    }

    fn walk(effects: &[Effect]) -> Self {
        let mut stretch = Self { has_odd_length: effects.len() % 2 == 1, ..Self::default() };
        for effect in effects {
            let (gained, [a, b]) = effect.factors();
            stretch.record(gained, 1);
            stretch.record(a, -1);
            stretch.record(2 * b, -1);
        }
        stretch.odds.sort_unstable_by_key(|&(base, _)| base);
        let lowest = stretch.odds.iter().map(|(base, exponent)| (*base, -exponent.lowest as usize));
        let mut term = product(&lowest.collect::<Vec<_>>()) << -stretch.twos.lowest as usize;
        let mut sums = [UBig::ZERO, UBig::ZERO];
        for (index, effect) in effects.iter().enumerate() {
            let (gained, [a, b]) = effect.factors();
            term *= gained;
            term /= 2 * u64::from(a) * u64::from(b);
            sums[index % 2] += &term;
        }
        let [added, taken] = sums;
        stretch.sum = IBig::from(added) - taken;
        stretch
    }

    #[inline]
    fn record(&mut self, factor: u32, change: i64) {
        self.twos.add(change * i64::from(factor.trailing_zeros()));
        let base = factor >> factor.trailing_zeros();
        if base == 1 {
            return;
        }
        match self.odds.iter_mut().find(|(known, _)| *known == base) {
            Some((_, exponent)) => exponent.add(change),
            None => self.odds.push((base, Exponent { lowest: change.min(0), last: change })),
        }
    }

    /// 1/a − 1/a² + … over m terms is (a^m − (−1)^m)/(a + 1), divided by a^m.
    fn geometric(size: u32, moves: u32) -> Self {
        let has_odd_length = moves % 2 == 1;
        let (twos, base) = (size.trailing_zeros(), size >> size.trailing_zeros());
        let power = IBig::from(size).pow(moves as usize);
        Self {
            sum: (power + if has_odd_length { 1 } else { -1 }) / (u64::from(size) + 1),
            has_odd_length,
            twos: Exponent::falling(u64::from(twos) * u64::from(moves)),
            odds: if base > 1 { vec![(base, Exponent::falling(moves.into()))] } else { Vec::new() },
        }
    }

    fn followed_by(mut self, next: Self) -> Self {
        let mut odds = Vec::with_capacity(self.odds.len() + next.odds.len());
        let mut raises = [Vec::new(), Vec::new()];
        let (mut left, mut right) = (self.odds.iter().peekable(), next.odds.iter().peekable());
        while let Some(base) = left.peek().into_iter().chain(right.peek()).map(|odd| odd.0).min() {
            let [mut exponent, later] = [&mut left, &mut right]
                .map(|side| side.next_if(|odd| odd.0 == base).map(|odd| odd.1).unwrap_or_default());
            for (raise, power) in raises.iter_mut().zip(exponent.append(later)) {
                if power > 0 {
                    raise.push((base, power));
                }
            }
            // A base that ends where it began, and never dips, can no longer matter.
            if exponent.lowest != 0 || exponent.last != 0 {
                odds.push((base, exponent));
            }
        }
        let shifts = self.twos.append(next.twos);
        let first = (self.sum * product(&raises[0])) << shifts[0];
        let second = (next.sum * product(&raises[1])) << shifts[1];
        Self {
            sum: if self.has_odd_length { first - second } else { first + second },
            has_odd_length: self.has_odd_length != next.has_odd_length,
            twos: self.twos,
            odds,
        }
    }
}

/// The product of `(base, exponent)` powers.
fn product(powers: &[(u32, usize)]) -> UBig {
    match powers {
        [] => UBig::ONE,
        [(base, exponent)] => UBig::from(*base).pow(*exponent),
        _ => {
            let (left, right) = powers.split_at(powers.len() / 2);
            product(left) * product(right)
        }
    }
}
