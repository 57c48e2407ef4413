//! Tries inputs from small to large until one fails.

use perfectplay_problem::{LEVELS, Sample, Samples};

use super::Failure;
use super::trials::{Stop, Trials};

/// How many inputs each pass over the levels draws at one level. The last number then repeats. The
/// first pass is quick, so that even a slow program meets the largest inputs.
const DRAWS: [usize; 3] = [4, 8, 32];

/// The inputs that a program has passed.
#[derive(Default)]
pub(crate) struct Coverage {
    pub(crate) inputs: usize,
    pub(crate) cases: usize,
    pub(crate) most_bytes: usize,
    /// The greatest size of each thing that the problem bounds.
    pub(crate) sizes: Vec<(String, u64)>,
    /// Whether the draws had stopped giving new inputs.
    pub(crate) is_exhausted: bool,
}

impl Coverage {
    fn add(&mut self, sample: &Sample) {
        self.inputs += 1;
        self.cases += sample.positions.len();
        self.most_bytes = self.most_bytes.max(sample.text.len());
        for (name, size) in &sample.sizes {
            match self.sizes.iter_mut().find(|known| known.0 == *name) {
                Some(known) => known.1 = known.1.max(*size),
                None => self.sizes.push((name.clone(), *size)),
            }
        }
    }
}

/// Goes on for so many `passes`, or until the deadline.
pub(super) fn search(
    trials: &mut Trials,
    samples: &mut dyn Samples,
    passes: usize,
    coverage: &mut Coverage,
) -> Result<Option<Failure>, Stop> {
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
