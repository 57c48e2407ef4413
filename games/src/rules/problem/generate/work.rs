//! Runs rules for a bounded number of steps. Steps are counted and not timed, so that a seed gives
//! the same tests on every machine.

use std::sync::Arc;
use std::time::Duration;

use perfectplay_problem::{Case, Method, Refusal, RefusalCode};
use perfectplay_rules::{Fallible, Machine, Reading};
use perfectplay_search::Game;
use perfectplay_search::{Allowance, Budget, Cancel};

use crate::Rules;
use crate::rules::CaseWorker;
use crate::rules::refusal::refusal;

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

/// A solver whose tables start empty.
pub(super) fn new_worker(rules: &Rules, memory: usize) -> Result<CaseWorker, Refusal> {
    let allowance =
        Allowance::new(&Budget::new(memory), Duration::MAX, Arc::new(Cancel::default()));
    CaseWorker::of(&rules.module, allowance).map_err(|fault| refusal(&fault, &rules.source))
}

/// The steps that one file may still take, and its solver.
pub(super) struct Work<'a> {
    pub(super) steps_left: u64,
    pub(super) worker: &'a mut CaseWorker,
}

impl Work<'_> {
    pub(super) fn spend(&mut self, steps: u64) -> Result<(), Failure> {
        self.steps_left = self.steps_left.checked_sub(steps).ok_or(Failure::TooLarge)?;
        Ok(())
    }

    pub(super) fn read_on(&mut self, machine: &mut Machine) -> Fallible<Reading> {
        machine.fuel().allowance().set_fuel(self.steps_left);
        let reading = machine.read_on();
        self.steps_left = machine.fuel().allowance().fuel();
        reading
    }

    pub(super) fn answer(&mut self, case: &Case) -> Result<String, Failure> {
        self.worker.allowance().set_fuel(self.steps_left);
        let answer = self.worker.answer(case, Method::Direct);
        let settled = self.worker.settle();
        self.steps_left = self.worker.allowance().fuel();
        answer.and_then(|answer| Ok(settled.map(|()| answer.to_string())?)).map_err(|error| {
            let refusal = Refusal::from(error);
            let message = format!("{refusal}; the drawn case is {}", case.data().shortened(200));
            Refusal::new(refusal.code(), message).into()
        })
    }
}
