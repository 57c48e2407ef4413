//! Lets idle workers help with one question.
//!
//! A helper runs the same search on the same table, and puts off the states that another thread is
//! searching (the method is known as ABDADA). It stores only what it has proved, so it can change
//! how soon a value is found, and never the value.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};
use std::thread::{self, Scope, ScopedJoinHandle};
use std::time::Duration;

use super::engine::{Board, Engine};
use crate::values::{TableView, Values};
use crate::{Allowance, Halt, Lister, Pace, Stop};

/// A thread is not worth starting for a question that has taken less work than this.
const LEAST_EFFORT: u64 = 2_000_000;

/// Whoever knows which workers are idle.
pub trait Helpers {
    /// The pace of an idle worker, which is taken until that is dropped. Its pauses fail as soon as
    /// other work waits.
    fn borrow(&self) -> Option<Arc<dyn Pace>>;
}

/// What the threads of one question share.
#[derive(Default)]
pub(crate) struct Team {
    board: OnceLock<Board>,
    is_dismissed: Arc<AtomicBool>,
}

/// A helper has no clock, so each of its pauses must also fail once the question has ended.
struct HelperPace {
    worker: Arc<dyn Pace>,
    is_dismissed: Arc<AtomicBool>,
}

impl Pace for HelperPace {
    fn pause(&self) -> Result<(), Stop> {
        if self.is_dismissed.load(Relaxed) { Err(Stop::Cancelled) } else { self.worker.pause() }
    }
}

/// The helpers of a [`Team`]. They are dismissed on drop.
pub(crate) struct Crew<'scope, 'env> {
    team: &'env Team,
    scope: &'scope Scope<'scope, 'env>,
    helpers: Vec<ScopedJoinHandle<'scope, bool>>,
    /// The effort from which on another helper may join.
    due: u64,
}

impl Team {
    pub(crate) fn crew<'scope, 'env>(
        &'env self,
        scope: &'scope Scope<'scope, 'env>,
        is_eager: bool,
    ) -> Crew<'scope, 'env> {
        Crew {
            team: self,
            scope,
            helpers: Vec::new(),
            due: if is_eager { 0 } else { LEAST_EFFORT },
        }
    }

    /// Returns whether the helper has left because it could do no good.
    fn help(&self, engine: &mut dyn Engine, lister: &mut dyn Lister, values: &Values) -> bool {
        let mut work = || {
            let mut view = TableView::new(values, lister.steps().allowance())?;
            while engine.run(lister, &mut view, self.board.get())?.is_none() {
                view.let_go();
                lister.steps().pause()?;
            }
            Ok(())
        };
        work() != Err(Halt::Stopped(Stop::Cancelled))
    }
}

impl<'env> Crew<'_, 'env> {
    /// Nothing until a helper has joined.
    pub(crate) fn board(&self) -> Option<&'env Board> {
        self.team.board.get()
    }

    pub(crate) fn is_at_work(&self) -> bool {
        !self.helpers.is_empty()
    }

    /// Lets all helpers go, since the question is put in another way for a while.
    pub(crate) fn dismiss(&mut self) {
        self.team.is_dismissed.store(true, Relaxed);
        self.helpers.drain(..).for_each(|helper| _ = joined(helper));
        self.team.is_dismissed.store(false, Relaxed);
    }

    /// Takes on the workers that are idle, after this `effort` of the search.
    pub(crate) fn recruit<'a: 'env>(
        &mut self,
        idle: &dyn Helpers,
        (engine, lister, values): (&dyn Engine<'a>, &dyn Lister, &'env Values),
        effort: u64,
    ) {
        for helper in self.helpers.extract_if(.., |helper| helper.is_finished()) {
            let was_useless = joined(helper);
            self.due = self.due.max(if was_useless { 4 * effort } else { effort + LEAST_EFFORT });
        }
        while effort >= self.due
            && let Some(worker) = idle.borrow()
        {
            let pace =
                Arc::new(HelperPace { worker, is_dismissed: Arc::clone(&self.team.is_dismissed) });
            let allowance =
                Allowance::new(lister.steps().allowance().budget(), Duration::MAX, pace);
            let team = self.team;
            let started =
                engine.for_helper(&allowance, self.helpers.len() + 1).and_then(|mut it| {
                    let mut twin = lister.twin(&allowance)?;
                    team.board.get_or_init(Board::new);
                    let work = move || team.help(&mut *it, &mut *twin, values);
                    thread::Builder::new().spawn_scoped(self.scope, work).ok()
                });
            match started {
                Some(helper) => self.helpers.push(helper),
                None => self.due = 2 * effort + 1,
            }
        }
    }
}

fn joined(helper: ScopedJoinHandle<bool>) -> bool {
    helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

impl Drop for Crew<'_, '_> {
    fn drop(&mut self) {
        self.team.is_dismissed.store(true, Relaxed);
    }
}
