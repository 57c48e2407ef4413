//! The solver of all rules files.

use std::sync::Arc;
use std::thread;
use std::time::Duration;

use perfectplay_problem::{Analysis, Case, Limits, Method, SolveError};
use perfectplay_rules::Lease;
use perfectplay_search::{CANCEL_POLL, Cancel};

use super::store::{CaseBudget, ResultMemory, Store};
use super::{CaseSource, Progress, Rules, Session, Task};
use crate::TableUsage;
use crate::built_in::Context;

/// Solves cases of any rules. All workers share one, and with it the tables.
pub struct RulesSolver {
    store: Arc<Store>,
    max_case_time: Duration,
}

impl RulesSolver {
    /// A solver that has `rules` loaded already, and no limit on time.
    pub(super) fn of(rules: &Rules, table_memory: usize) -> Self {
        let store = Store::new(table_memory);
        store.borrow_module(&rules.module);
        Self { store: Arc::new(store), max_case_time: Duration::MAX }
    }

    /// A session that takes its cases from `cases`. With [`Method::Search`] it uses no shortcut.
    pub fn session<I: CaseSource>(&self, cases: I, method: Method) -> Session<I> {
        Session::new(cases, method, CaseBudget::new(Arc::clone(&self.store), self.max_case_time))
    }

    /// The sum of all the memory that rules have taken, whether or not they still hold it.
    pub fn bytes_ever_granted(&self) -> u64 {
        self.store.bytes_ever_granted()
    }

    /// Memory for results that wait for others.
    pub fn lease(&self) -> Lease {
        Lease::new(Arc::new(ResultMemory(Arc::clone(&self.store))))
    }
}

/// Runs `task` to its end on this thread.
fn finish<T>(mut task: Task<Case, T>, cancel: &Cancel) -> Result<T, SolveError> {
    loop {
        cancel.check()?;
        task = match task.take_turn(CANCEL_POLL) {
            Progress::Done(_, outcome) => return Ok(outcome?),
            Progress::Running(task) => task,
            Progress::Waiting(task) => {
                thread::sleep(CANCEL_POLL);
                task
            }
        };
    }
}

impl RulesSolver {
    pub(crate) fn new(limits: &Limits, table_memory: usize) -> Self {
        Self { store: Arc::new(Store::new(table_memory)), max_case_time: limits.max_case_time }
    }

    pub(crate) fn solve(&self, case: Case, context: Context) -> Result<String, SolveError> {
        finish(self.session(case, context.method).answer(), context.cancel)
    }

    pub(crate) fn analyze(&self, case: &Case, context: Context) -> Result<Analysis, SolveError> {
        finish(self.session(case.clone(), context.method).analyze(), context.cancel)
    }

    pub(crate) fn add_usage(&self, usage: &mut TableUsage) {
        usage.direct += self.store.stats();
        let (files, games) = self.store.counts();
        (usage.rules_files, usage.rules_games) = (files as u64, games as u64);
    }
}
