//! Asks a trusted solution about cases that are beyond the solver.

use perfectplay_problem::{Refusal, RunSolution};

use super::file::pack;
use super::generator::Generator;
use super::layout::Layout;
use super::reach::Reach;
use crate::rules::problem::tape::Tape;

/// How many cases are asked about together.
pub(super) const BATCH: u64 = 100;
/// What one run counts as. It may be an interpreter's, or start by filling a table.
const RUN_STEPS: u64 = 1_500_000;

/// The answer to each case, unless it cannot be told from the others in its file.
pub(super) fn ask_solution(
    generator: &mut Generator,
    layout: &Layout,
    reach: &Reach,
    solution: RunSolution,
    cases: &[&Tape],
) -> Result<Vec<Option<String>>, Refusal> {
    let (mut answers, mut per_file) = (vec![None; cases.len()], BATCH as usize);
    let mut open = Vec::from_iter(0..cases.len());
    // Only a line for each case tells whose answer is whose. If there is not, each gets a file.
    while !open.is_empty() && per_file > 0 {
        let guides = Vec::from_iter(open.iter().map(|&case| cases[case]));
        let (inputs, places): (Vec<_>, Vec<_>) =
            pack(generator, layout, reach, &guides, per_file)?.into_iter().unzip();
        generator.steps += RUN_STEPS * inputs.len() as u64;
        for (output, places) in solution(&inputs)?.into_iter().zip(places) {
            match places[..] {
                [place] => answers[open[place]] = Some(output),
                _ if output.lines().count() == places.len() => {
                    output
                        .lines()
                        .zip(places)
                        .for_each(|(line, place)| answers[open[place]] = Some(line.to_owned()));
                }
                _ => {}
            }
        }
        open.retain(|&case| answers[case].is_none());
        per_file = usize::from(per_file > 1 && layout.capacity > 1 && !layout.has_header);
    }
    Ok(answers)
}
