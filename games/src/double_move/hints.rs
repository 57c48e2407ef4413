//! Recognises the usual mistakes behind a wrong answer.

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};

fn counts(line: &str) -> Option<[IBig; 2]> {
    let (alice, bob) = line.split_once(' ')?;
    Some([number(alice)?, number(bob)?])
}

fn number(token: &str) -> Option<IBig> {
    // The parser alone would take underscores too.
    let digits = token.strip_prefix(['+', '-']).unwrap_or(token);
    if digits.bytes().all(|byte| byte.is_ascii_digit()) { token.parse().ok() } else { None }
}

pub(super) fn counts_all_plans(line: &str, stones: u32) -> bool {
    counts(line).is_some_and(|[alice, bob]| alice + bob == IBig::ONE << (stones as usize + 1))
}

pub(super) fn likely_cause(expected: &str, found: &str) -> Option<String> {
    let (expected, found) = (counts(expected)?, counts(found)?);
    let plans = &expected[0] + &expected[1];
    let is_wrapped_to = |bits: usize| {
        let modulus = IBig::from(UBig::ONE << bits);
        let word = -(&modulus >> 1)..modulus.clone();
        let agree = |(expected, found): (&IBig, &IBig)| {
            word.contains(found) && ((expected - found) % &modulus).is_zero()
        };
        plans.bit_len() >= bits && expected.iter().zip(&found).all(agree)
    };
    if found == expected {
        Some("the values are right, but judges take no sign or leading zero".to_owned())
    } else if found.iter().eq(expected.iter().rev()) {
        Some("Alice and Bob are swapped".to_owned())
    } else if let Some(bits) = [64, 32].into_iter().find(|&bits| is_wrapped_to(bits)) {
        Some(format!("the counts are equal modulo 2^{bits}, so an integer probably overflowed"))
    } else if &found[0] + &found[1] != plans {
        Some(format!("the sum is not 2^(n+1) = 2^{}", plans.bit_len() - 1))
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_usual_mistake_is_named() {
        let large = "45848461312 22871015424";
        for (expected, found, cause) in [
            ("48 80", "+48 080", "no sign or leading zero"),
            ("48 80", "80 48", "swapped"),
            (large, "2898788352 1396178944", "modulo 2^32"),
            (large, "-1396178944 1396178944", "modulo 2^32"),
            ("48 80", "48 81", "the sum is not 2^(n+1) = 2^7"),
        ] {
            assert!(likely_cause(expected, found).unwrap().contains(cause), "{found}");
        }
        for found in ["64 64", "48", "4_8 80", "YES NO"] {
            assert_eq!(likely_cause("48 80", found), None, "{found}");
        }
    }
}
