//! The simplest number in a range.

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};

use crate::Fraction;

/// One end of a range, and whether it belongs to the range. Nothing if there is no end.
pub(super) type End = Option<(Fraction, bool)>;

/// The integer nearest to 0 in the range, or else its fraction with the least denominator. Nothing
/// if the range is empty. Denominators are powers of two.
pub(super) fn simplest(low: End, high: End) -> Option<Fraction> {
    // On a grid twice as fine as both ends, a range that is not empty has a point.
    let ends = low.iter().chain(&high);
    let bits = ends.map(|(end, _)| end.denominator().bit_len()).max().unwrap_or(0);
    let unit = UBig::ONE << bits;
    let point = |end: End, inward: i8| {
        end.map(|(end, is_in)| (end * &unit).floor() + if is_in { 0 } else { inward })
    };
    let simplest = match (point(low, 1), point(high, -1)) {
        (Some(first), Some(last)) if first > last => return None,
        (Some(first), last) if first > IBig::ZERO => simplest_positive(first, last, bits),
        (first, Some(last)) if last < IBig::ZERO => {
            -simplest_positive(-last, first.map(|first| -first), bits)
        }
        _ => IBig::ZERO,
    };
    Some(Fraction::from_parts(simplest, unit))
}

/// The same for points of the grid, whose integers are the multiples of 2^`bits`.
fn simplest_positive(first: IBig, last: Option<IBig>, bits: usize) -> IBig {
    let before = first - IBig::ONE;
    let integer = ((&before >> bits) + IBig::ONE) << bits;
    match last {
        Some(last) if last < integer => {
            let zeros = (before ^ &last).bit_len() - 1;
            last >> zeros << zeros
        }
        _ => integer,
    }
}
