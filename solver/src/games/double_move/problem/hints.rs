//! Recognises the usual mistakes behind a wrong answer.

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};

pub fn counts(line: &str) -> Option<[IBig; 2]> {
    let (alice, bob) = line.split_once(' ')?;
    Some([number(alice)?, number(bob)?])
}

fn number(token: &str) -> Option<IBig> {
    // The parser alone would take underscores too.
    let digits = token.strip_prefix(['+', '-']).unwrap_or(token);
    if digits.bytes().all(|byte| byte.is_ascii_digit()) { token.parse().ok() } else { None }
}

pub fn likely_cause(expected: [IBig; 2], found: [IBig; 2]) -> Option<String> {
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
