//! Tries inputs from small to large until one fails.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::iter::{from_fn, repeat_n};

use perfectplay_problem::{LEVELS, Samples};

use super::trials::{EarlyEnd, Trials};
use crate::report::{FailingInput, PassedInputs};

/// How many inputs each pass over the levels draws at one level. The last number then repeats. The
/// first pass is quick, so that even a slow program meets the largest inputs.
const DRAWS: [usize; 3] = [4, 8, 32];
/// After so many draws with no new input, there is none. A costly level rests for thousands.
const MOST_VAIN_DRAWS: usize = 8_000;

/// Goes on until a pass ends with `enough` inputs tried, or until the deadline.
pub(super) fn search(
    trials: &mut Trials,
    samples: &mut dyn Samples,
    enough: usize,
    coverage: &mut PassedInputs,
) -> Result<Option<FailingInput>, EarlyEnd> {
    let pass = |pass: usize| {
        (0..LEVELS).flat_map(move |level| repeat_n(level, DRAWS[pass.min(DRAWS.len() - 1)]))
    };
    let (mut levels, deadline) = ((0..).flat_map(pass), trials.deadline);
    let (mut seen, hasher, mut vain_draws, mut refusal) =
        (HashSet::new(), RandomState::new(), 0, None);
    let next = || {
        while vain_draws < MOST_VAIN_DRAWS && deadline.has_time() {
            let level = levels.next().filter(|&level| level > 0 || seen.len() < enough)?;
            let sample = samples.draw(level).map_err(|error| refusal = Some(error)).ok()?;
            let is_new =
                sample.as_ref().is_some_and(|sample| seen.insert(hasher.hash_one(&sample.text)));
            vain_draws = if is_new { 0 } else { vain_draws + 1 };
            // A repeat is not run again, but lets the inputs before it start.
            if sample.is_some() {
                return sample;
            }
        }
        None
    };
    let found = trials.first_failure(from_fn(next), true, |sample| coverage.add(sample))?;
    coverage.is_exhausted = found.is_none() && vain_draws == MOST_VAIN_DRAWS;
    match (found, refusal) {
        (None, Some(refusal)) if deadline.has_time() => Err(trials.stop_for(&refusal)),
        (found, _) => Ok(found.map(|(_, failure)| failure)),
    }
}
