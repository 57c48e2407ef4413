//! Answers cases one after another: runs `answer`, and searches each position that it asks about.

use std::sync::{Arc, Weak};

use perfectplay_problem::{Analysis, Answer, Case, Method, SolveError};
use perfectplay_rules::{
    Answering, Data, Fallible, Fault, FaultKind, Machine, Module, Output, Parameters, Question, cut,
};
use perfectplay_search::Game;
use perfectplay_search::{Allowance, Lease, Parts, Search, Speed, Stop, Worth};

use super::analyze::{POSITION_BYTES, value_moves};
use super::refusal::solve_error;
use super::store::{Store, StoredModule, StoredTable, key_of};
use crate::IdleCores;

/// One thread's means to work on cases. Those of the same rules reuse its machine.
pub struct CaseWorker {
    store: Arc<Store>,
    allowance: Arc<Allowance>,
    /// Without these it has no helpers, and so counts the same steps on every machine.
    idle: Option<IdleCores>,
    loaded: Option<Loaded>,
}

struct Loaded {
    machine: Machine,
    idle: Option<IdleCores>,
    /// Unless the owner has brought the file along.
    module: Option<StoredModule>,
    /// The position of the last question.
    asked: Parts,
    /// It pins the file, and covers `asked`.
    lease: Lease,
    /// Weak, so that it may be evicted between two questions.
    last_table: Option<(Parameters, Method, Weak<StoredTable>)>,
}

impl CaseWorker {
    pub(crate) fn new(
        store: &Arc<Store>,
        allowance: Arc<Allowance>,
        idle: Option<IdleCores>,
    ) -> Self {
        Self { store: Arc::clone(store), allowance, idle, loaded: None }
    }

    /// A worker with tables of its own, for a file that is loaded already.
    pub(super) fn of(module: &Arc<Module>, allowance: Arc<Allowance>) -> Fallible<Self> {
        Self::on(&Store::new(allowance.budget()), module, allowance)
    }

    /// The same with the tables of `store`.
    pub(super) fn on(
        store: &Arc<Store>,
        module: &Arc<Module>,
        allowance: Arc<Allowance>,
    ) -> Fallible<Self> {
        let mut worker = Self::new(store, allowance, None);
        worker.loaded = Some(worker.load(module, None, None)?);
        Ok(worker)
    }

    /// What limits its work. Each case gets the whole time again.
    pub fn allowance(&self) -> &Arc<Allowance> {
        &self.allowance
    }

    /// Reports the steps that its allowance has not heard of yet.
    pub(super) fn settle(&self) -> Result<(), Stop> {
        self.loaded.as_ref().map_or(Ok(()), |loaded| loaded.machine.fuel().pause())
    }

    /// Drops its tables if it has those of over so many games.
    pub(super) fn keep_tables_to(&self, most: usize) {
        if self.store.tables.count() > most {
            self.store.tables.drop_idle(|_, _| true);
        }
    }

    /// The output for `case`.
    pub fn answer(&mut self, case: &Case, method: Method) -> Result<Answer, SolveError> {
        let output =
            self.work_on(case, |loaded, store| loaded.answer(store, case.data(), method))?;
        Ok(Answer::of_output(output.text, output.alternatives))
    }

    /// Answers the question of another machine, which has the file that this worker was made for.
    pub(super) fn worth(
        &mut self,
        (question, position, parameters): (&Question, &Parts, &Parameters),
        method: Method,
    ) -> Fallible<Worth> {
        let loaded = self.loaded.as_mut().expect("it was made for a file");
        loaded.machine.use_parameters(parameters.to_vec())?;
        loaded.asked.clone_from(position);
        let worth = loaded.search(&self.store, method, |machine, search, position| {
            search.value(machine, question.asked.ask(), position, question.side)
        });
        if worth.is_err() {
            loaded.end_case();
        }
        worth
    }

    /// Values the moves of the first position that `case` asks about.
    pub fn analyze(&mut self, case: &Case, method: Method) -> Result<Analysis, SolveError> {
        self.work_on(case, |loaded, store| {
            let mut analysis = Analysis::of(case.clone(), None);
            analysis.case.answer =
                cut(&loaded.answer(store, case.data(), method)?.text, POSITION_BYTES);
            if loaded.machine.module().only_talks() {
                return Ok(analysis);
            }
            loaded.machine.forget_cached_results();
            let Answering::Asks(question) =
                loaded.machine.answer(case.data(), &mut loaded.asked)?
            else {
                return Ok(analysis);
            };
            loaded.search(store, method, |machine, search, position| {
                value_moves(machine, search, &question, position, analysis.clone())
            })
        })
    }

    /// What earlier cases have left in the machine decides no refusal: a new one gets a second try.
    fn work_on<T>(
        &mut self,
        case: &Case,
        work: impl Fn(&mut Loaded, &Store) -> Fallible<T>,
    ) -> Result<T, SolveError> {
        let source = case.source();
        self.allowance.restart_clock();
        if let Some(other) =
            self.loaded.take_if(|loaded| loaded.machine.module().text() != source.text())
        {
            self.store.park(other.machine, other.module);
        }
        let parked = self
            .loaded
            .is_none()
            .then(|| self.store.unpark(source.text(), &self.allowance))
            .flatten();
        let is_used = self.loaded.is_some() || parked.is_some();
        let run = |this: &mut Self, parked| {
            // A panic leaves no machine behind.
            let mut loaded = match this.loaded.take() {
                Some(loaded) => loaded,
                None => {
                    let stored = this.store.module(source, &this.allowance)?;
                    this.load(&Arc::clone(&stored.0), Some(stored), parked)?
                }
            };
            let found = work(&mut loaded, &this.store);
            loaded.end_case();
            this.loaded = Some(loaded);
            found
        };
        let mut found = run(self, parked);
        if is_used && found.as_ref().is_err_and(is_too_large) {
            self.loaded = None;
            found = run(self, None);
        }
        found.map_err(|fault| solve_error(&fault, source))
    }

    fn load(
        &self,
        module: &Arc<Module>,
        stored: Option<StoredModule>,
        parked: Option<Machine>,
    ) -> Fallible<Loaded> {
        let mut lease = Lease::new(&self.allowance);
        lease.pin(stored.as_ref().map_or(0, |stored| stored.1.bytes()))?;
        let new =
            || Machine::new(Arc::clone(module), &self.allowance, Arc::clone(&self.store.values));
        let machine = parked.map_or_else(new, Ok)?;
        Ok(Loaded {
            machine,
            idle: self.idle.clone(),
            module: stored,
            asked: Parts::default(),
            lease,
            last_table: None,
        })
    }
}

impl Drop for CaseWorker {
    fn drop(&mut self) {
        if let Some(loaded) = self.loaded.take() {
            self.store.park(loaded.machine, loaded.module);
        }
    }
}

impl Loaded {
    fn answer(&mut self, store: &Store, case: &Data, method: Method) -> Fallible<Output> {
        let mut answering = self.machine.answer(case, &mut self.asked)?;
        loop {
            let question = match answering {
                Answering::Asks(question) => question,
                Answering::Done(text) => return Ok(text),
            };
            let value = self.search(store, method, |machine, search, position| {
                search.value(machine, question.asked.ask(), position, question.side)
            })?;
            answering = self.machine.reply(question, value, &mut self.asked)?;
        }
    }

    /// Runs `work` on the table of the last question. If what earlier questions have left there
    /// makes it too large, the table is emptied, so that their order decides no refusal.
    fn search<T>(
        &mut self,
        store: &Store,
        method: Method,
        work: impl Fn(&mut Machine, &mut Search, &Parts) -> Fallible<T>,
    ) -> Fallible<T> {
        self.lease.cover(self.asked.capacity_bytes())?;
        let attempt = |this: &mut Self| {
            let table = this.table(store, method)?;
            let (was_empty, speed) = (table.table.is_empty(), speed_of(method));
            let mut found = Search::new(&this.machine, &table.table, speed).map_err(Fault::from);
            if let (Ok(search), Speed::Fast) = (&mut found, speed) {
                if let Some(idle) = &this.idle {
                    search.share_with(idle);
                }
                this.machine.use_code(&table.code);
            }
            Ok::<_, Stop>((
                found.and_then(|mut search| work(&mut this.machine, &mut search, &this.asked)),
                was_empty,
            ))
        };
        match attempt(self)? {
            (Err(fault), false) if is_too_large(&fault) => {
                store.tables.remove(&key_of(&self.machine, method));
                self.last_table = None;
                self.machine.collect();
                attempt(self)?.0
            }
            (found, _) => found,
        }
    }

    fn table(&mut self, store: &Store, method: Method) -> Result<Arc<StoredTable>, Stop> {
        let parameters = self.machine.parameters();
        let last = self
            .last_table
            .as_ref()
            .filter(|last| Arc::ptr_eq(&last.0, parameters) && last.1 == method);
        if let Some(table) = last.and_then(|(.., table)| store.tables.get_again(table)) {
            return Ok(table);
        }
        let table = store.table(&self.machine, method, self.module.as_ref())?;
        self.last_table = Some((Arc::clone(parameters), method, Arc::downgrade(&table)));
        Ok(table)
    }

    fn end_case(&mut self) {
        self.machine.end_case();
        if self.asked.capacity_bytes() > 64 << 10 {
            self.asked = Parts::default();
            self.lease.shrink_to(0);
        }
    }
}

pub(super) fn speed_of(method: Method) -> Speed {
    if method == Method::Direct { Speed::Fast } else { Speed::Plain }
}

fn is_too_large(fault: &Fault) -> bool {
    matches!(fault.kind(), FaultKind::Stopped(Stop::TooLarge(_)))
}
