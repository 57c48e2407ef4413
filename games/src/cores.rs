//! Lets one long job use the cores that other jobs leave idle.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::{panic, thread};

use parking_lot::Mutex;
use perfectplay_search::{Helpers, Pace, Stop};

/// Counts the cores at work, so that one long job can borrow those that are idle.
#[derive(Debug)]
pub struct CoreBudget {
    size: usize,
    busy: AtomicUsize,
}

/// The use of one core of a [`CoreBudget`], given back on drop.
#[derive(Debug)]
pub struct CorePermit<'a>(&'a CoreBudget);

impl CoreBudget {
    pub(crate) fn new(size: usize) -> Self {
        Self { size, busy: AtomicUsize::new(0) }
    }

    /// Marks the calling thread as busy. This never waits, even if every core is taken.
    pub fn acquire(&self) -> CorePermit<'_> {
        self.busy.fetch_add(1, Ordering::Relaxed);
        CorePermit(self)
    }

    /// Returns whether a core was idle. It is then counted as busy.
    fn take_idle(&self) -> bool {
        // The asking thread occupies a core whether or not it holds a permit.
        let take = |busy: usize| if busy.max(1) < self.size { Some(busy + 1) } else { None };
        self.busy.try_update(Ordering::Relaxed, Ordering::Relaxed, take).is_ok()
    }

    /// Counts the calling thread's core as idle during `wait`.
    pub(crate) fn lend_while<T>(&self, wait: impl FnOnce() -> T) -> T {
        let leave = |busy: usize| busy.checked_sub(1);
        let was_busy = self.busy.try_update(Ordering::Relaxed, Ordering::Relaxed, leave).is_ok();
        let result = wait();
        self.busy.fetch_add(was_busy.into(), Ordering::Relaxed);
        result
    }

    /// Runs both closures: side by side if a core is idle, otherwise in turn.
    pub(crate) fn join<A, B: Send>(
        &self,
        first: impl FnOnce() -> A,
        second: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        let Some(permit) = self.take_idle().then(|| CorePermit(self)) else {
            return (first(), second());
        };
        // The closure stays here until a thread has started, since the machine may refuse one.
        let second = Mutex::new(Some(second));
        let run_second = || second.lock().take().expect("it is run once")();
        thread::scope(|scope| {
            let helper = thread::Builder::new().spawn_scoped(scope, || {
                let _permit = permit;
                run_second()
            });
            let result = first();
            match helper {
                Ok(helper) => {
                    (result, helper.join().unwrap_or_else(|payload| panic::resume_unwind(payload)))
                }
                Err(_) => (result, run_second()),
            }
        })
    }
}

impl Drop for CorePermit<'_> {
    fn drop(&mut self) {
        self.0.busy.fetch_sub(1, Ordering::Relaxed);
    }
}

/// Lends the idle cores of a [`CoreBudget`] to a search.
#[derive(Clone)]
pub(crate) struct IdleCores(Arc<CoreBudget>);

impl IdleCores {
    pub(crate) fn of(cores: &Arc<CoreBudget>) -> Self {
        Self(Arc::clone(cores))
    }
}

impl Helpers for IdleCores {
    fn borrow(&self) -> Option<Arc<dyn Pace>> {
        let loan = || Arc::new(Loan { cores: Arc::clone(&self.0), has_ended: false.into() }) as _;
        self.0.take_idle().then(loan)
    }
}

/// An idle core. A new job never waits for a permit, so it shows as one busy core too many.
struct Loan {
    cores: Arc<CoreBudget>,
    has_ended: AtomicBool,
}

impl Pace for Loan {
    fn pause(&self) -> Result<(), Stop> {
        let CoreBudget { size, busy } = &*self.cores;
        let leave = |busy: usize| (busy > *size).then(|| busy - 1);
        if self.has_ended.load(Ordering::Relaxed)
            || busy.try_update(Ordering::Relaxed, Ordering::Relaxed, leave).is_ok()
        {
            self.has_ended.store(true, Ordering::Relaxed);
            return Err(Stop::Cancelled);
        }
        Ok(())
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        self.cores.busy.fetch_sub((!*self.has_ended.get_mut()).into(), Ordering::Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn uses_a_helper(cores: &CoreBudget) -> bool {
        let (first, second) = cores.join(|| thread::current().id(), || thread::current().id());
        first != second
    }

    #[test]
    fn just_as_many_helpers_leave_as_new_jobs_need() {
        let cores = Arc::new(CoreBudget::new(3));
        let (_me, idle) = (cores.acquire(), IdleCores::of(&cores));
        let [first, second] = [(); 2].map(|()| idle.borrow().unwrap());
        assert!(idle.borrow().is_none() && first.pause().is_ok());
        let other = cores.acquire();
        assert_eq!((first.pause(), second.pause()), (Err(Stop::Cancelled), Ok(())));
        drop(first);
        assert!(idle.borrow().is_none());
        drop(other);
        assert!(idle.borrow().is_some());
    }

    #[test]
    fn only_idle_cores_are_borrowed() {
        assert!(!uses_a_helper(&CoreBudget::new(1)));
        let cores = CoreBudget::new(2);
        let _me = cores.acquire();
        assert!(uses_a_helper(&cores));
        let other = cores.acquire();
        assert!(!uses_a_helper(&cores));
        drop(other);
        assert!(uses_a_helper(&cores));
    }
}
