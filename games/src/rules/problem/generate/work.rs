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
    worker: CaseWorker,
}

impl Work {
    pub(super) fn new(rules: &Rules, steps: u64) -> Result<Self, Refusal> {
        let allowance =
            Allowance::new(&Budget::new(TABLE_MEMORY), Duration::MAX, Arc::new(Cancel::default()));
        let worker = CaseWorker::of(&rules.module, allowance)
            .map_err(|fault| refusal(&fault, &rules.source))?;
        Ok(Self { steps_left: steps, worker })
    }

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
