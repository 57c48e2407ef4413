//! Guesses how far apart the states lie that play can reach. If every move takes a multiple of 100,
//! a search needs one heap in 100.

use crate::{Point, Shape};

/// One state may have unusual moves, so those of a few states after it count too.
const SAMPLES: usize = 8;

/// All sums of multiples of some changes of state, as those of `slant` and of `[0, upright]`.
#[derive(Default)]
struct Lattice {
    slant: Point,
    upright: i64,
}

impl Lattice {
    /// Euclid's algorithm, on one axis and then on the other.
    fn add(&mut self, mut change: Point) {
        while change[0] != 0 {
            let times = self.slant[0].wrapping_div(change[0]);
            let rest = [0, 1].map(|i| self.slant[i].wrapping_sub(times.wrapping_mul(change[i])));
            (self.slant, change) = (change, rest);
        }
        while change[1] != 0 {
            (self.upright, change[1]) = (change[1], self.upright.wrapping_rem(change[1]));
        }
    }

    /// How many states there are for each of its points.
    fn spacing(&self) -> u64 {
        Some(self.slant[0].saturating_mul(self.upright).unsigned_abs())
            .filter(|&area| area > 0)
            .unwrap_or(u64::MAX)
    }
}

/// About how many states a sweep to `state` values for each that a search from there needs.
pub(super) fn spacing(shape: &Shape, mut state: Point) -> u64 {
    let (mut lattice, mut runs) = (Lattice::default(), Vec::new());
    if shape.largest[0] == 0 {
        lattice.add([1, 0]);
    }
    for take in &shape.takes {
        lattice.add([0, take.amount as i64]);
        if lattice.spacing() == 1 {
            return 1;
        }
    }
    for _ in 0..SAMPLES {
        runs.clear();
        (shape.find_runs)(state, &mut runs);
        let mut next = None;
        for run in &runs {
            run.parts().iter().filter(|_| run.len > 1).for_each(|part| lattice.add(part.step));
            // The largest part of a split counts as what has become of the state.
            if let Some(after) = run.parts().iter().map(|part| part.start).max() {
                lattice.add([0, 1].map(|axis| state[axis].wrapping_sub(after[axis])));
                next = next.max(Some(after));
            }
        }
        let is_covered = |to: &Point| (0..2).all(|i| (0..=shape.largest[i]).contains(&to[i]));
        let Some(next) = next.filter(|next| is_covered(next) && lattice.spacing() > 1) else {
            break;
        };
        state = next;
    }
    lattice.spacing()
}
