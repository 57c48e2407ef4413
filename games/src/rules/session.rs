//! What one worker keeps from one case to the next.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};

use perfectplay_problem::{Case, Method, Refusal};
use perfectplay_rules::{Allowance, Fallible, Lease, Machine, Module, Parameters, Parts, Source};

use super::search::{Search, Stack};
use super::store::{CaseBudget, Table, Values};

/// Where a [`Session`] gets its current case.
pub trait CaseSource: Send + 'static {
    /// The case. It may be asked for again, after an attempt that met a limit.
    fn case(&mut self, allowance: &Arc<dyn Allowance>) -> Result<Case, Refusal>;

    /// Gives back the memory that it has taken.
    fn release(&mut self);
}

impl CaseSource for Case {
    fn case(&mut self, _: &Arc<dyn Allowance>) -> Result<Case, Refusal> {
        Ok(self.clone())
    }

    fn release(&mut self) {}
}

/// Solves cases one after another. Those of the same rules reuse its machine, and so a large value
/// that they share is converted once.
pub struct Session<I> {
    /// It gives the next case.
    pub cases: I,
    method: Method,
    pub(super) budget: Arc<CaseBudget>,
    pub(super) workspace: Option<Box<Workspace>>,
    /// Covers the last result, until its owner has found room for it elsewhere.
    pub(super) result_memory: Lease,
}

impl<I: CaseSource> Session<I> {
    pub(super) fn new(cases: I, method: Method, budget: CaseBudget) -> Self {
        let budget = Arc::new(budget);
        Self { cases, method, result_memory: Lease::new(budget.clone()), budget, workspace: None }
    }

    /// Gives back all its memory but that of the last result. Call it before any wait.
    pub fn release(&mut self) {
        self.workspace = None;
        self.cases.release();
        self.budget.hold_module(0);
    }

    /// Whether it holds too much for a trial. Its cases then go straight to turns, which keep it.
    pub fn is_large(&self) -> bool {
        self.budget.holds_much()
    }

    /// The workspace for `source`, which is loaded if no worker has done that yet.
    pub(super) async fn workspace_for(&mut self, source: &Source) -> Fallible<&mut Workspace> {
        let known = self.workspace.take();
        let workspace = match known.filter(|known| known.machine.module().text() == source.text()) {
            Some(workspace) => workspace,
            None => Box::new(Workspace::new(source, self.method, &self.budget).await?),
        };
        Ok(self.workspace.insert(workspace))
    }
}

/// A machine with the buffers of its searches.
pub(super) struct Workspace {
    method: Method,
    budget: Arc<CaseBudget>,
    pub(super) machine: Machine,
    /// The position of the last question.
    pub(super) asked: Parts,
    asked_memory: Lease,
    stack: Stack,
    /// A case keeps its table from one question to the next, which may count on the earlier ones.
    held_table: Option<Arc<Values>>,
    /// Weak, so that it can be evicted between two cases.
    last_game: Option<(Parameters, Weak<Values>)>,
}

impl Workspace {
    async fn new(source: &Source, method: Method, budget: &Arc<CaseBudget>) -> Fallible<Self> {
        budget.hold_module(0);
        let module = match budget.store.module(source.text()) {
            Some(module) => module,
            None => budget.store.add_module(Module::load(source, budget.clone()).await?, budget)?,
        };
        budget.hold_module(module.bytes());
        Ok(Self {
            method,
            budget: Arc::clone(budget),
            machine: Machine::new(module, budget.clone())?,
            asked: Parts::default(),
            asked_memory: Lease::new(budget.clone()),
            stack: Stack::new(Lease::new(budget.clone()), budget.store.ceiling),
            held_table: None,
            last_game: None,
        })
    }

    /// A search of the game that the last question is about, and the position that it names.
    pub(super) fn search(&mut self) -> Fallible<(Search<'_>, &Parts)> {
        self.asked_memory.cover(self.asked.capacity_bytes())?;
        let parameters = self.machine.parameters();
        let last = self.last_game.as_ref().filter(|(last, _)| Arc::ptr_eq(last, parameters));
        let values = match (last, self.held_table.take()) {
            (Some(_), Some(values)) => values,
            (last, other_table) => {
                drop(other_table);
                self.budget.leave_table();
                let values = match last.and_then(|(_, values)| values.upgrade()) {
                    Some(values) if !values.is_discarded.load(Relaxed) => values,
                    _ => self.budget.store.game(self.machine.module(), parameters, &self.budget)?,
                };
                self.last_game = Some((Arc::clone(parameters), Arc::downgrade(&values)));
                self.budget.hold_table(values.bytes())?;
                values
            }
        };
        let table = Table::new(self.held_table.insert(values), &self.budget);
        let (machine, stack, method) = (&mut self.machine, &mut self.stack, self.method);
        Ok((Search { machine, table, stack, method }, &self.asked))
    }

    /// Lets the table of a case that has ended be evicted.
    pub(super) fn end_case(&mut self) {
        self.held_table = None;
    }

    /// A table that has filled the memory would make every later case of its game fail too.
    pub(super) fn discard_last_game(&mut self) {
        if let Some((parameters, values)) = self.last_game.take()
            && let Some(values) = values.upgrade()
        {
            self.budget.store.discard(&parameters, &values);
        }
    }
}
