//! Recognises the usual mistakes behind a wrong answer.

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};
use perfectplay_solver::Game;

pub(crate) fn likely_cause(game: Game, expected: &str, found: &str) -> Option<String> {
    match game {
        Game::DoubleMove => double_move(counts(expected)?, counts(found)?),
        Game::PilePairs => None,
    }
}

fn counts(line: &str) -> Option<[IBig; 2]> {
    let (alice, bob) = line.split_once(' ')?;
    Some([alice.parse().ok()?, bob.parse().ok()?])
}

fn double_move([alice, bob]: [IBig; 2], found: [IBig; 2]) -> Option<String> {
    let agree_in = |bits: usize| {
        let modulus = IBig::from(UBig::ONE << bits);
        ((&alice - &found[0]) % &modulus).is_zero() && ((&bob - &found[1]) % &modulus).is_zero()
    };
    let plans = &alice + &bob;
    if (&found[1], &found[0]) == (&alice, &bob) {
        Some("Alice and Bob are swapped".to_owned())
    } else if let Some(bits) =
        [64, 32].into_iter().find(|&bits| plans.bit_len() >= bits && agree_in(bits))
    {
        Some(format!("the counts are equal modulo 2^{bits}, so an integer overflowed"))
    } else if &found[0] + &found[1] != plans {
        Some(format!("the sum is not 2^(n+1) = 2^{}", plans.bit_len() - 1))
    } else {
        None
    }
}
