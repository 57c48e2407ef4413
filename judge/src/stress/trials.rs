//! Runs one program on many inputs, in parallel, as if it were one at a time and in order.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use perfectplay_problem::text::quoted;
use perfectplay_problem::{Position, Problem, Refusal, RefusalCode, Rng, Sample};

use super::deadline::StageTimer;
use super::generator::ChosenSamples;
use crate::compare::judge_run;
use crate::files::{Kept, Spool};
use crate::parallel::in_parallel_while;
use crate::progress::Stage;
use crate::report::FailingInput;
use crate::run::{Executable, RunLimits, Runner};
use crate::solving::Truth;
use crate::{FileSolver, Finding, JudgeError, Verdict};

/// A batch keeps every job busy for a few runs, unless its inputs are large.
const RUNS_PER_JOB: usize = 8;
const BATCH_BYTES: usize = 4 << 20;
/// Inputs that are slow to solve are not solved far ahead, since the first may make the rest needless.
const FILLING_TIME: Duration = Duration::from_millis(50);

/// Why a stress test ends early.
pub(crate) enum EarlyEnd {
    Judge(JudgeError),
    /// Something other than the program has failed.
    Fault(Box<Finding>),
}

impl From<JudgeError> for EarlyEnd {
    fn from(error: JudgeError) -> Self {
        Self::Judge(error)
    }
}

impl From<Finding> for EarlyEnd {
    fn from(fault: Finding) -> Self {
        Self::Fault(Box::new(fault))
    }
}

impl From<io::Error> for EarlyEnd {
    fn from(error: io::Error) -> Self {
        Finding::new(Verdict::GraderError, error.to_string()).into()
    }
}

pub(super) struct Trials<'a> {
    pub(super) solver: &'a FileSolver<'a>,
    pub(super) deadline: &'a StageTimer<'a>,
    runner: &'a Runner,
    program: &'a Executable,
    pub(super) limits: RunLimits,
    /// The hashes of the inputs that need no further run.
    settled: HashSet<u64>,
    hasher: RandomState,
    runs: usize,
    /// How many inputs the solver has refused, and the first reason.
    refused: Option<(usize, Refusal)>,
}

/// An input that is ready to be run.
struct Trial {
    /// Its place among the inputs that were offered.
    index: usize,
    sample: Sample,
    input: Kept,
    truth: Truth,
}

impl<'a> Trials<'a> {
    pub(super) fn new(
        solver: &'a FileSolver<'a>,
        runner: &'a Runner,
        program: &'a Executable,
        deadline: &'a StageTimer<'a>,
    ) -> Self {
        let (limits, (settled, hasher, refused)) = (runner.limits_of(program), Default::default());
        Self { solver, deadline, runner, program, limits, settled, hasher, runs: 0, refused }
    }

    pub(super) fn samples_of<'s>(
        &self,
        problem: &'s Arc<dyn Problem>,
        seed: u64,
        subtask: Option<usize>,
        may_go_on: &'s dyn Fn() -> bool,
    ) -> Result<ChosenSamples<'s>, EarlyEnd>
    where
        'a: 's,
    {
        let analyze = |position: Position| self.solver.oracle.analyze(&position);
        let own = problem.samples(Rng::new(seed), subtask, &analyze, may_go_on);
        let own = own.map_err(|refusal| self.stop_for(&refusal))?;
        Ok(ChosenSamples { solver: self.solver, problem, own, generator: None, subtask })
    }

    pub(super) fn stop_for(&self, refusal: &Refusal) -> EarlyEnd {
        if self.solver.oracle.is_interrupted() {
            JudgeError::Interrupted.into()
        } else {
            Finding::of_refusal(refusal).into()
        }
    }

    /// The first of `samples` that the program fails, with its index; or nothing, if they or the time
    /// run out. `passed` is told of those before it that were new. If it `looks_ahead`, it prepares
    /// the next inputs during the runs, which is wasted if one fails.
    pub(super) fn first_failure(
        &mut self,
        samples: impl Iterator<Item = Sample>,
        looks_ahead: bool,
        mut passed: impl FnMut(&Sample),
    ) -> Result<Option<(usize, FailingInput)>, EarlyEnd> {
        let (mut samples, mut next) = (samples.enumerate().fuse(), None);
        loop {
            let batch = next.take().unwrap_or_else(|| self.next_batch(&mut samples))?;
            if batch.is_empty() {
                return Ok(None);
            }
            let look_ahead =
                |this: &mut Self| next = looks_ahead.then(|| this.next_batch(&mut samples));
            let findings = self.run(&batch, self.deadline.end(), look_ahead)?;
            for (Trial { index, sample, truth, .. }, finding) in batch.into_iter().zip(findings) {
                match finding.verdict {
                    Verdict::Ok => {
                        if self.settled.insert(self.hasher.hash_one(&sample.text)) {
                            passed(&sample);
                        }
                    }
                    verdict if verdict.is_fault() => {
                        return Ok(Some((index, FailingInput::new(sample, &truth, finding)?)));
                    }
                    _ => return Err(finding.into()),
                }
            }
        }
    }

    /// One run with no other beside it, unless `sample` is past the solver's limits.
    pub(super) fn run_alone(&mut self, sample: &Sample) -> Result<Option<Finding>, EarlyEnd> {
        let Some(trial) = self.solved(0, sample.clone())? else { return Ok(None) };
        match self.run(&[trial], None, |_| ())?.pop() {
            Some(fault) if fault.verdict == Verdict::GraderError => Err(fault.into()),
            finding => Ok(finding),
        }
    }

    /// What the user should know of the inputs so far.
    pub(super) fn warnings(&self) -> impl Iterator<Item = String> {
        self.refused.iter().map(|(count, refusal)| {
            format!("{count} of the inputs were past the solver's limits, and not tried: {refusal}")
        })
    }

    /// It is empty only if the samples or the time have run out.
    fn next_batch(
        &mut self,
        samples: &mut impl Iterator<Item = (usize, Sample)>,
    ) -> Result<Vec<Trial>, EarlyEnd> {
        let (mut batch, mut bytes) = (Vec::<Trial>::new(), 0);
        let started = Instant::now();
        while batch.len() < RUNS_PER_JOB * self.runner.jobs()
            && bytes < BATCH_BYTES
            && (batch.is_empty() || started.elapsed() < FILLING_TIME)
            && self.deadline.has_time()
        {
            let Some((index, sample)) = samples.next() else { break };
            if self.settled.contains(&self.hasher.hash_one(&sample.text))
                || batch.iter().any(|trial| trial.sample.text == sample.text)
            {
                continue;
            }
            bytes += sample.text.len();
            batch.extend(self.solved(index, sample)?);
        }
        if self.solver.oracle.is_interrupted() {
            Err(JudgeError::Interrupted.into())
        } else {
            Ok(batch)
        }
    }

    /// Nothing if it is past the solver's limits.
    fn solved(&mut self, index: usize, sample: Sample) -> Result<Option<Trial>, EarlyEnd> {
        let answers = self.solver.oracle.solve(&sample.positions)?.into_iter().collect();
        let truth = match answers {
            Ok::<Vec<_>, Refusal>(answers) => Truth::of_answers(&answers)?,
            Err(refusal) if refusal.code() == RefusalCode::OverLimit => {
                self.settled.insert(self.hasher.hash_one(&sample.text));
                self.refused.get_or_insert((0, refusal)).0 += 1;
                return Ok(None);
            }
            Err(refusal) => {
                let input = quoted(&String::from_utf8_lossy(&sample.text));
                let cause = format!("{refusal}; the input was {input}");
                return Err(self.stop_for(&Refusal::new(refusal.code(), cause)));
            }
        };
        let mut spool = Spool::default();
        let copy = |spool: &mut Spool| io::copy(&mut &sample.text[..], spool);
        let truth = truth.with_referee(self.solver, copy, &mut spool).map_err(|mut fault| {
            let input = quoted(&String::from_utf8_lossy(&sample.text));
            fault.message += &format!("; the input was {input}");
            Finding { location: None, ..fault }
        })?;
        spool.write_all(&sample.text)?;
        Ok(Some(Trial { index, input: spool.finish()?, sample, truth }))
    }

    /// The findings in order, at least up to the first failure. No run starts after `end`.
    fn run(
        &mut self,
        batch: &[Trial],
        end: Option<Instant>,
        meanwhile: impl FnOnce(&mut Self),
    ) -> Result<Vec<Finding>, EarlyEnd> {
        let Self { solver, runner, program, limits, .. } = *self;
        let first_failure = AtomicUsize::new(usize::MAX);
        let run = |task: usize| {
            if task > first_failure.load(Relaxed) || end.is_some_and(|end| Instant::now() >= end) {
                return None;
            }
            let Trial { input, truth, .. } = &batch[task];
            let finding = judge_run(runner, program, limits, input, truth)?;
            if finding.verdict != Verdict::Ok {
                first_failure.fetch_min(task, Relaxed);
            }
            Some(finding)
        };
        let may_go_on = |_| !runner.stop_if_interrupted(solver.oracle);
        let findings =
            in_parallel_while(batch.len(), runner.jobs(), run, may_go_on, || meanwhile(self))
                .map_err(JudgeError::NoThreads)?;
        if solver.oracle.is_interrupted() {
            return Err(JudgeError::Interrupted.into());
        }
        self.runs += findings.len();
        self.solver.progress.count("inputs", self.runs, None);
        Ok(findings)
    }
}

impl Drop for Trials<'_> {
    fn drop(&mut self) {
        self.solver.progress.set(Stage::Idle);
    }
}
