//! Answers cases within a number of steps.

use std::sync::Arc;
use std::time::Duration;

use perfectplay_problem::{Method, Refusal};
use perfectplay_rules::{Data, Fallible, Parameters, Question, Valuer};
use perfectplay_search::{Allowance, Budget, Cancel, Parts, Worth};

use crate::Rules;
use crate::rules::CaseWorker;
use crate::rules::refusal::refusal;

/// Machine code has another size on each processor, so memory must not decide when tables go.
const MOST_TABLES: usize = 16;

/// A solver with tables of its own, which takes the same steps on every machine.
pub(super) struct StepSolver {
    rules: Rules,
    worker: CaseWorker,
}

impl StepSolver {
    /// Half of what a server has by default, so that the server has room for whatever fits here.
    pub(super) const MEMORY: usize = 128 << 20;

    pub(super) fn new(rules: &Rules, memory: usize) -> Result<Self, Refusal> {
        let allowance =
            Allowance::new(&Budget::new(memory), Duration::MAX, Arc::new(Cancel::default()));
        let worker = CaseWorker::of(&rules.module, allowance)
            .map_err(|fault| refusal(&fault, &rules.source))?;
        Ok(Self { rules: rules.clone(), worker })
    }

    pub(super) fn set_steps(&self, steps: u64) {
        self.worker.allowance().set_fuel(steps);
    }

    pub(super) fn steps_left(&self) -> u64 {
        self.worker.allowance().fuel()
    }

    /// A line for each of the `cases`, and the steps that it has taken.
    pub(super) fn answer(
        &mut self,
        cases: &[Data],
        most_steps: u64,
    ) -> (Result<String, Refusal>, u64) {
        self.set_steps(most_steps);
        let answers = cases.iter().map(|data| {
            let answer = self.worker.answer(&self.rules.case(data.clone()), Method::Direct);
            let settled = self.worker.settle();
            self.worker.keep_tables_to(MOST_TABLES);
            answer.and_then(|answer| Ok(settled.map(|()| format!("{answer}\n"))?)).map_err(
                |error| {
                    let refusal = Refusal::from(error);
                    Refusal::new(
                        refusal.code(),
                        format!("{refusal}; the drawn case is {}", data.shortened(200)),
                    )
                },
            )
        });
        (answers.collect(), most_steps - self.steps_left())
    }
}

impl Valuer for StepSolver {
    fn worth(
        &mut self,
        question: &Question,
        position: &Parts,
        parameters: &Parameters,
    ) -> Fallible<Worth> {
        let worth = self.worker.worth((question, position, parameters), Method::Direct);
        let settled = self.worker.settle();
        self.worker.keep_tables_to(MOST_TABLES);
        worth.and_then(|worth| Ok(settled.map(|()| worth)?))
    }
}
