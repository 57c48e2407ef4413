//! Tries inputs from small to large until one fails.

use perfectplay_problem::{LEVELS, Samples};

use super::trials::{EarlyEnd, Trials};
use crate::report::{FailingInput, PassedInputs};

/// How many inputs each pass over the levels draws at one level. The last number then repeats. The
/// first pass is quick, so that even a slow program meets the largest inputs.
const DRAWS: [usize; 3] = [4, 8, 32];

/// Goes on for so many `passes`, or until the deadline.
pub(super) fn search(
    trials: &mut Trials,
    samples: &mut dyn Samples,
    passes: usize,
    coverage: &mut PassedInputs,
) -> Result<Option<FailingInput>, EarlyEnd> {
    for pass in 0..passes {
        let (draws, inputs_before) = (DRAWS[pass.min(DRAWS.len() - 1)], coverage.inputs);
        for level in 0..LEVELS {
            let mut refusal = None;
            let deadline = trials.deadline;
            let drawn = (0..draws)
                .take_while(|_| deadline.has_time())
                .map_while(|_| samples.draw(level).map_err(|error| refusal = Some(error)).ok());
            let found = trials.first_failure(drawn.flatten(), |sample| coverage.add(sample))?;
            if let Some((_, failure)) = found {
                return Ok(Some(failure));
            }
            if !deadline.has_time() {
                return Ok(None);
            }
            if let Some(refusal) = refusal {
                return Err(trials.stop_for(&refusal));
            }
        }
        if coverage.inputs == inputs_before && pass >= DRAWS.len() - 1 {
            coverage.is_exhausted = true;
            break;
        }
    }
    Ok(None)
}
