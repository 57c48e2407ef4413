//! Finds the subtasks that a case fits.

use std::sync::Arc;
use std::time::Duration;

use perfectplay_problem::{Refusal, Subtasks};
use perfectplay_rules::{Data, Fallible, Machine};
use perfectplay_search::Allowance;

use crate::Rules;
use crate::rules::local::local_allowance;
use crate::rules::refusal::refusal;

/// Runs the `fits` of `SUBTASKS`, on a machine of its own so that `cases` can go on.
pub(super) struct SubtaskFinder {
    rules: Rules,
    allowance: Arc<Allowance>,
    machine: Option<Machine>,
}

impl SubtaskFinder {
    pub(super) fn new(rules: &Rules, longest_time: Duration) -> Self {
        Self { rules: rules.clone(), allowance: local_allowance(longest_time), machine: None }
    }

    pub(super) fn subtasks_of(&mut self, case: &Data) -> Result<Subtasks, Refusal> {
        let count = self.rules.module.subtasks().len();
        if count == 0 {
            return Ok(Subtasks::new([true]));
        }
        let fits: Result<Vec<bool>, _> = (0..count).map(|index| self.fits(index, case)).collect();
        fits.map(Subtasks::new)
    }

    pub(super) fn fits(&mut self, index: usize, case: &Data) -> Result<bool, Refusal> {
        self.run(index, case).map_err(|fault| {
            let fault = fault.during(format!("in subtask {} of `SUBTASKS`", index + 1));
            refusal(&fault, &self.rules.source)
        })
    }

    fn run(&mut self, index: usize, case: &Data) -> Fallible<bool> {
        let machine = match self.machine {
            Some(ref mut machine) => machine,
            None => {
                let module = Arc::clone(&self.rules.module);
                self.machine.insert(Machine::alone(module, &self.allowance)?)
            }
        };
        self.allowance.restart_clock();
        machine.fits(index, case)
    }
}
