//! What is known of a variable before the code runs. That saves most checks for an overflow.

use crate::{Calc, Test};

/// The least and the greatest value that an operand can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names say it")]
pub struct Bounds {
    pub low: i64,
    pub high: i64,
}

impl Bounds {
    /// Nothing is known.
    pub const ANY: Self = Self::new(i64::MIN, i64::MAX);

    /// From `low` to `high`.
    pub const fn new(low: i64, high: i64) -> Self {
        Self { low, high }
    }

    /// The bounds of a value that is one of two.
    #[must_use]
    pub fn or(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    /// The same, but a bound that `other` passes jumps far, so that a loop soon has its final bounds.
    #[must_use]
    pub fn widened(self, other: Self) -> Self {
        let rung = |bound: i64| [0, 1 << 28, 1 << 31].into_iter().find(|&rung| rung >= bound);
        let low = rung(other.low.saturating_neg()).map_or(i64::MIN, |rung| -rung);
        let high = rung(other.high).unwrap_or(i64::MAX);
        Self::new(
            if other.low < self.low { low } else { self.low },
            if other.high > self.high { high } else { self.high },
        )
    }

    /// The bounds of a result, unless it may wrap around or nothing is known of it.
    pub fn of(calc: Calc, a: Self, b: Self) -> Option<Self> {
        let corners = |of: fn(i64, i64) -> Option<i64>| {
            let all =
                [of(a.low, b.low)?, of(a.low, b.high)?, of(a.high, b.low)?, of(a.high, b.high)?];
            all.into_iter().map(|end| Self::new(end, end)).reduce(Self::or)
        };
        let (are_natural, is_count) = (a.low >= 0 && b.low >= 0, b.low >= 0 && b.high < 64);
        match calc {
            Calc::Add => corners(i64::checked_add),
            Calc::Subtract => corners(i64::checked_sub),
            Calc::Multiply => corners(i64::checked_mul),
            Calc::Divide if b.low > 0 => corners(i64::checked_div),
            Calc::Remainder if b.low > 0 => {
                Some(Self::new(if a.low < 0 { 1 - b.high } else { 0 }, b.high - 1))
            }
            Calc::And => [a, b]
                .iter()
                .filter(|it| it.low >= 0)
                .map(|it| it.high)
                .min()
                .map(|high| Self::new(0, high)),
            Calc::Or | Calc::Xor if are_natural => {
                Some(Self::new(0, i64::MAX >> ((a.high | b.high | 1).leading_zeros() - 1)))
            }
            Calc::ShiftLeft if is_count => corners(|a, b| Some(a << b).filter(|it| it >> b == a)),
            Calc::ShiftRight if is_count => corners(|a, b| Some(a >> b)),
            Calc::ShiftRightUnsigned if is_count && a.low >= 0 => corners(|a, b| Some(a >> b)),
            Calc::ShiftRightUnsigned if is_count && b.low > 0 => {
                Some(Self::new(0, i64::MAX >> (b.low - 1)))
            }
            Calc::CountOnes | Calc::LeadingZeros | Calc::TrailingZeros => Some(Self::new(0, 64)),
            _ => None,
        }
    }

    /// Whether two values pass a test, if their bounds decide that.
    pub(crate) fn decide(test: Test, a: Self, b: Self) -> Option<bool> {
        let is_less = || (a.high < b.low || a.low >= b.high).then_some(a.high < b.low);
        match test {
            Test::Equal if a.low == a.high && a == b => Some(true),
            Test::Equal => (a.high < b.low || b.high < a.low).then_some(false),
            Test::Less => is_less(),
            Test::Below if a.low >= 0 && b.low >= 0 || a.high < 0 && b.high < 0 => is_less(),
            Test::Below if a.high < 0 && b.low >= 0 || a.low >= 0 && b.high < 0 => Some(a.low >= 0),
            Test::Below => None,
            _ => Self::decide(test.opposite(), a, b).map(|holds| !holds),
        }
    }
}
