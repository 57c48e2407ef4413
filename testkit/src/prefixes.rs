//! Seeded Double Move positions.

use fastrand::Rng;
use perfectplay_problem::DoubleMove;

pub fn prefix(stones: u32, announcements: &[[u32; 2]]) -> DoubleMove {
    DoubleMove::new(stones, announcements.to_vec()).unwrap()
}

/// A prefix that some plan survives: each announcement names a stone that no earlier one leads
/// with.
pub fn live_prefix(rng: &mut Rng, stones: u32, len: u32) -> DoubleMove {
    let mut leads: Vec<u32> = (1..=stones).collect();
    rng.shuffle(&mut leads);
    let pairs: Vec<_> =
        leads[..len as usize].iter().map(|&lead| [lead, rng.u32(1..=stones)]).collect();
    prefix(stones, &pairs)
}

/// A live prefix or, one time in four, an arbitrary one.
pub fn random_prefix(rng: &mut Rng, stones: u32) -> DoubleMove {
    let len = rng.u32(0..=stones + 1);
    if len <= stones && rng.u8(..4) > 0 {
        return live_prefix(rng, stones, len);
    }
    let pairs: Vec<_> = (0..len).map(|_| [rng.u32(1..=stones), rng.u32(1..=stones)]).collect();
    prefix(stones, &pairs)
}
