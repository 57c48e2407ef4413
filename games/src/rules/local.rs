//! Serves the parts of a rules file that run in the client: its top level, `cases`, `SUBTASKS`, and a
//! checker or an interactor.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use parking_lot::RwLock;
use perfectplay_problem::Method;
use perfectplay_rules::{Fallible, FaultKind, Module, Parameters, Question, Valuer};
use perfectplay_search::{Allowance, Budget, Cancel, Parts, Stop, Worth};

use super::store::Store;
use super::worker::CaseWorker;

const MEMORY: usize = 1 << 30;

/// 1 GiB, and `longest_time` between two signs of progress, at which the owner restarts the clock.
pub(super) fn local_allowance(longest_time: Duration) -> Arc<Allowance> {
    cancellable_allowance(longest_time, &Cancel::default())
}

pub(super) fn cancellable_allowance(longest_time: Duration, cancel: &Cancel) -> Arc<Allowance> {
    Allowance::new(&Budget::for_one(MEMORY), longest_time, Arc::new(cancel.clone()))
}

/// The tables of one file in the client, which all its threads share. A checker asks the same
/// questions for every submission, and a round trip for each would slow every move of a dialogue.
pub(super) struct LocalTables {
    module: Arc<Module>,
    store: OnceLock<(Arc<Budget>, Arc<Store>)>,
    /// Questions share this lock, and one that others have left no memory for takes all of it.
    room: RwLock<()>,
}

impl LocalTables {
    pub(super) fn of(module: &Arc<Module>) -> Arc<Self> {
        Arc::new(Self { module: Arc::clone(module), store: OnceLock::new(), room: RwLock::new(()) })
    }
}

/// Answers one thread's questions from those tables. It takes nothing until the first.
pub(super) struct Asker {
    tables: Arc<LocalTables>,
    /// For one question.
    longest_time: Duration,
    pub(super) method: Method,
    pub(super) cancel: Cancel,
    worker: Option<CaseWorker>,
}

impl Asker {
    pub(super) fn new(tables: &Arc<LocalTables>, longest_time: Duration) -> Self {
        let (tables, cancel) = (Arc::clone(tables), Cancel::default());
        Self { tables, longest_time, method: Method::Direct, cancel, worker: None }
    }
}

impl Valuer for Asker {
    fn worth(
        &mut self,
        question: &Question,
        position: &Parts,
        parameters: &Parameters,
    ) -> Fallible<Worth> {
        let LocalTables { module, store, room } = &*self.tables;
        let (budget, store) = store.get_or_init(|| {
            let budget = Budget::for_one(MEMORY);
            (Arc::clone(&budget), Store::new(&budget))
        });
        let mut attempt = || {
            let pace = || Arc::new(self.cancel.clone());
            let new =
                || CaseWorker::on(store, module, Allowance::new(budget, self.longest_time, pace()));
            let mut worker = self.worker.take().map_or_else(new, Ok)?;
            worker.allowance().restart_clock();
            let worth = worker.worth((question, position, parameters), self.method)?;
            self.worker = Some(worker);
            Ok(worth)
        };
        let shared = room.read();
        let first: Fallible<Worth> = attempt();
        drop(shared);
        match first {
            Err(fault) if fault.kind() == FaultKind::Stopped(Stop::Crowded) => {
                let _alone = room.write();
                attempt()
            }
            first => first,
        }
    }
}
