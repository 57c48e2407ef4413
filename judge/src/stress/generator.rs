//! Takes inputs from the setter's own program.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use perfectplay_problem::text::{InputError, printable};
use perfectplay_problem::{LineBreaks, Problem, Refusal, RefusalCode, Sample, Samples};

use crate::run::{Ending, Executable, RunLimits, Runner, file_with};
use crate::solving::subtasks_of;
use crate::{FileSolver, JudgeError, Submission};

const LEAST_TIME: Duration = Duration::from_secs(30);
/// How far apart the seeds of two of our seeds are.
const SEEDS_EACH: u64 = 1_000_000;

/// A program that prints an input for each seed.
pub(crate) struct Generator<'a> {
    name: &'a str,
    program: &'a Executable,
    runner: &'a Runner,
    seed: u64,
}

impl<'a> Generator<'a> {
    /// `submission` has been compiled.
    pub(crate) fn new(
        submission: &'a Submission,
        runner: &'a Runner,
        seed: u64,
    ) -> Result<Self, JudgeError> {
        let seed = seed.wrapping_sub(1).wrapping_mul(SEEDS_EACH);
        Ok(Self { name: &submission.name, program: submission.needed_program()?, runner, seed })
    }

    /// Its input for the next seed, in the exact format.
    pub(crate) fn next(&mut self, solver: &FileSolver) -> Result<Sample, Refusal> {
        // A seed is positive, and fits the `int` of C.
        self.seed = self.seed % i32::MAX as u64 + 1;
        let fault = |cause: String| {
            Refusal::invalid(format!(
                "the generator `{} {}` {cause}",
                printable(self.name),
                self.seed
            ))
        };
        let limits = self.runner.limits_of(self.program);
        let limits = RunLimits { time: limits.time.max(LEAST_TIME), ..limits };
        let run = self
            .runner
            .run_tool(self.program, &[self.seed.to_string()], limits, |_| file_with(io::empty()));
        let (run, _folder) = run.map_err(|error| fault(format!("could not be run: {error}")))?;
        if run.ending != Ending::Exited(0) {
            return Err(fault(run.describe()));
        }
        let illegal = |error: InputError| match error.code.is_illegal_input() {
            true => fault(format!("printed an illegal input: {}", error.in_file("its output"))),
            false => Refusal::new(RefusalCode::Rules, error.message),
        };
        let mut text = Vec::new();
        solver.reader(&run.stdout).rewrite(LineBreaks::Exact, &mut text).map_err(illegal)?;
        let positions = solver.reader(&text[..]).map(|item| item.map(|(_, position)| position));
        let positions = positions.collect::<Result<_, _>>().map_err(illegal)?;
        Ok(Sample { text, positions, sizes: Vec::new() })
    }
}

/// The inputs of a stress test, if they are not simply the problem's own.
pub(super) struct ChosenSamples<'a> {
    pub(super) solver: &'a FileSolver<'a>,
    pub(super) problem: &'a Arc<dyn Problem>,
    pub(super) own: Box<dyn Samples + 'a>,
    /// It takes the place of the problem's draws.
    pub(super) generator: Option<Generator<'a>>,
    /// Every input must fit it.
    pub(super) subtask: Option<usize>,
}

impl ChosenSamples<'_> {
    fn fits(&self, sample: &Sample) -> bool {
        self.subtask.is_none_or(|subtask| subtasks_of(self.problem, &sample.text).contains(subtask))
    }
}

impl Samples for ChosenSamples<'_> {
    fn draw(&mut self, level: u64) -> Result<Option<Sample>, Refusal> {
        let sample = match &mut self.generator {
            Some(generator) => Some(generator.next(self.solver)?),
            None => self.own.draw(level)?,
        };
        Ok(sample.filter(|sample| self.fits(sample)))
    }

    fn smaller<'a>(&'a self, sample: &'a Sample) -> Box<dyn Iterator<Item = Sample> + 'a> {
        Box::new(self.own.smaller(sample).filter(|smaller| self.fits(smaller)))
    }
}
