//! Runs rules for a bounded number of steps. Steps are counted and not timed, so that a seed gives
//! the same tests on every machine.

use perfectplay_problem::{Case, Method, Refusal, RefusalCode};
use perfectplay_rules::STEPS_PER_POLL;

use crate::Rules;
use crate::rules::local::try_finish;
use crate::rules::{RulesSolver, Session};

const TABLE_MEMORY: usize = 128 << 20;

/// Why there is no file.
#[derive(Debug, thiserror::Error)]
pub(super) enum Failure {
    #[error("it takes too much work or space")]
    TooLarge,
    /// No draw has passed, for this reason.
    #[error("{0}")]
    Rejected(String),
    /// No other file should be tried either.
    #[error("{0}")]
    Fatal(Refusal),
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        if refusal.code() == RefusalCode::OverLimit { Self::TooLarge } else { Self::Fatal(refusal) }
    }
}

/// The steps that one file may still take, and a solver whose tables start empty.
pub(super) struct Work {
    pub(super) steps_left: u64,
    solver: RulesSolver,
    session: Option<Session<Case>>,
}

impl Work {
    pub(super) fn new(rules: &Rules, steps: u64) -> Self {
        Self { steps_left: steps, solver: RulesSolver::of(rules, TABLE_MEMORY), session: None }
    }

    pub(super) fn spend(&mut self, steps: u64) -> Result<(), Failure> {
        self.steps_left = self.steps_left.checked_sub(steps).ok_or(Failure::TooLarge)?;
        Ok(())
    }

    pub(super) fn run<T>(&mut self, work: impl Future<Output = T>) -> Result<T, Failure> {
        try_finish(work, || self.spend(STEPS_PER_POLL as u64))
    }

    pub(super) fn answer(&mut self, case: &Case) -> Result<String, Failure> {
        let mut session = self
            .session
            .take()
            .unwrap_or_else(|| self.solver.session(case.clone(), Method::Direct));
        session.cases = case.clone();
        let mut task = session.answer();
        let (session, outcome) = self.run(std::future::poll_fn(|_| task.poll()))?;
        self.spend(session.workspace.as_ref().map_or(0, |used| used.machine.steps_since_pause()))?;
        self.session = Some(session);
        outcome.map_err(|refusal| {
            let message = format!("{refusal}; the drawn case is {}", case.data().shortened(200));
            Refusal::new(refusal.code(), message).into()
        })
    }
}
