//! What one worker keeps from one case to the next.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};

use perfectplay_rules::{
    Allowance, Fallible, Lease, Machine, Module, Parameters, Parts, Source, Text,
};

use super::Case;
use super::search::{Search, Stack};
use super::store::{Account, Table, Values};
use crate::Refusal;

/// Where a [`Session`] gets its current case.
pub trait Intake: Send + 'static {
    /// The case. It may be asked for again, after an attempt that met a limit.
    fn case(&mut self, allowance: &Arc<dyn Allowance>) -> Result<Case, Refusal>;

    /// Gives back the memory that it has taken.
    fn release(&mut self);
}

impl Intake for Case {
    fn case(&mut self, _: &Arc<dyn Allowance>) -> Result<Case, Refusal> {
        Ok(self.clone())
    }

    fn release(&mut self) {}
}

/// Solves cases one after another. Those of the same rules reuse its machine, and so a large value
/// that they share is converted once.
pub struct Session<I> {
    /// It gives the next case.
    pub intake: I,
    pub(super) account: Arc<Account>,
    pub(super) workspace: Option<Box<Workspace>>,
    /// Covers the last result, until its owner has found room for it elsewhere.
    pub(super) result_memory: Lease,
}

impl<I: Intake> Session<I> {
    pub(super) fn new(intake: I, account: Account) -> Self {
        let account = Arc::new(account);
        Self { intake, result_memory: Lease::new(account.clone()), account, workspace: None }
    }

    /// Gives back all its memory but that of the last result. Call it before any wait.
    pub fn release(&mut self) {
        self.workspace = None;
        self.intake.release();
    }

    /// Whether it holds too much for a trial. Its cases then go straight to turns, which keep it.
    pub fn is_large(&self) -> bool {
        self.account.working_bytes() > self.account.store.small_case_bytes()
    }

    /// The workspace for `source`, which is loaded if no worker has done that yet.
    pub(super) async fn workspace_for(&mut self, source: &Source) -> Fallible<&mut Workspace> {
        let workspace = match self.workspace.take().filter(|known| known.text == *source.text()) {
            Some(workspace) => workspace,
            None => Box::new(Workspace::new(source, &self.account).await?),
        };
        let workspace = self.workspace.insert(workspace);
        // The next case most likely shares this very text, which then compares at once.
        workspace.text = source.text().clone();
        Ok(workspace)
    }
}

/// A machine with the buffers of its searches.
pub(super) struct Workspace {
    text: Text,
    account: Arc<Account>,
    pub(super) machine: Machine,
    /// The position of the last question.
    pub(super) asked: Parts,
    asked_memory: Lease,
    stack: Stack,
    /// Weak, so that it can be evicted between two questions.
    last_game: Option<(Parameters, Weak<Values>)>,
}

impl Workspace {
    async fn new(source: &Source, account: &Arc<Account>) -> Fallible<Self> {
        let module = match account.store.module(source.text()) {
            Some(module) => module,
            None => {
                account.store.add_module(Module::load(source, account.clone()).await?, account)?
            }
        };
        Ok(Self {
            text: source.text().clone(),
            account: Arc::clone(account),
            machine: Machine::new(module, account.clone())?,
            asked: Parts::default(),
            asked_memory: Lease::new(account.clone()),
            stack: Stack::new(Lease::new(account.clone())),
            last_game: None,
        })
    }

    /// A search of the game that the last question is about, and the position that it names.
    pub(super) fn search(&mut self) -> Fallible<(Search<'_>, &Parts)> {
        self.asked_memory.cover(self.asked.capacity_bytes())?;
        let parameters = self.machine.parameters();
        let last = self.last_game.as_ref().filter(|(last, _)| Arc::ptr_eq(last, parameters));
        let values = match last.and_then(|(_, values)| values.upgrade()) {
            Some(values) if !values.is_discarded.load(Relaxed) => values,
            _ => {
                let values =
                    self.account.store.game(self.machine.module(), parameters, &self.account)?;
                self.last_game = Some((Arc::clone(parameters), Arc::downgrade(&values)));
                values
            }
        };
        self.account.hold_table(values.bytes())?;
        let table = Table::new(values, &self.account);
        Ok((Search { machine: &mut self.machine, table, stack: &mut self.stack }, &self.asked))
    }

    /// A table that has filled the memory would make every later case of its game fail too.
    pub(super) fn discard_last_game(&mut self) {
        if let Some((parameters, values)) = self.last_game.take()
            && let Some(values) = values.upgrade()
        {
            self.account.store.discard(&parameters, &values);
        }
    }
}
