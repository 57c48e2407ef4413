//! The solver of all rules files.

use std::sync::Arc;
use std::thread;
use std::time::Duration;

use super::store::{CaseBudget, ResultMemory, Store};
use super::{Analysis, Case, CaseSource, Lease, Progress, Rules, Session, Task};
use crate::engine::{CANCEL_POLL, Context};
use crate::{Cancel, Limits, Method, Refusal, RefusalCode, Solve, SolveError, TableUsage};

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

impl Solve for RulesSolver {
    const NAME: &'static str = "rules";
    const ANSWER_FIELDS: &'static [&'static str] = &["answer"];

    type Position = Case;
    /// Only running the rules shows what a case costs.
    type Size = UnknownSize;
    type Answer = String;
    type Analysis = Analysis;
    type Error = SolveError;

    fn new(limits: &Limits, table_memory: usize) -> Self {
        Self { store: Arc::new(Store::new(table_memory)), max_case_time: limits.max_case_time }
    }

    fn size(_: &Case) -> UnknownSize {
        UnknownSize
    }

    fn admit(_: UnknownSize, limits: &Limits, _: Method) -> Result<(), Refusal> {
        if limits.takes_rules {
            return Ok(());
        }
        let cause =
            "this server takes no rules: it runs with --no-rules, or is of an older version";
        Err(Refusal::new(RefusalCode::OverLimit, cause))
    }

    /// An analysis lists only as much as fits.
    fn admit_analysis(_: UnknownSize) -> Result<(), Refusal> {
        Ok(())
    }

    /// This is the time of a case whose positions are all in the table.
    fn effort(_: UnknownSize, _: Method) -> u64 {
        1_000
    }

    /// This is only a usual length. The server finds room for each answer once it is known.
    fn answer_len(_: UnknownSize) -> usize {
        64
    }

    fn are_tables_ready(&self, _: UnknownSize, _: Method) -> bool {
        false
    }

    fn is_analysis_small(_: UnknownSize) -> bool {
        false
    }

    fn solve(&self, case: Case, context: Context) -> Result<String, SolveError> {
        finish(self.session(case, context.method).answer(), context.cancel)
    }

    fn analyze(&self, case: &Case, context: Context) -> Result<Analysis, SolveError> {
        finish(self.session(case.clone(), context.method).analyze(), context.cancel)
    }

    fn add_usage(&self, usage: &mut TableUsage) {
        usage.direct += self.store.stats();
        let (files, games) = self.store.counts();
        (usage.rules_files, usage.rules_games) = (files as u64, games as u64);
    }
}

/// The size of any case of a rules file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UnknownSize;
