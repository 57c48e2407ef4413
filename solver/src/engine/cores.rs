use std::sync::atomic::{AtomicUsize, Ordering};
use std::{panic, thread};

use parking_lot::Mutex;

/// Counts the cores at work, so that one long job can borrow those that are idle.
#[derive(Debug)]
pub struct Crew {
    size: usize,
    busy: AtomicUsize,
}

/// One core's place in a [`Crew`], given back on drop.
#[derive(Debug)]
pub struct Shift<'a>(&'a Crew);

impl Crew {
    pub(crate) fn new(size: usize) -> Self {
        Self { size, busy: AtomicUsize::new(0) }
    }

    /// Marks the calling thread as busy. This never waits, even if every core is taken.
    pub fn clock_in(&self) -> Shift<'_> {
        self.busy.fetch_add(1, Ordering::Relaxed);
        Shift(self)
    }

    fn borrow_idle(&self) -> Option<Shift<'_>> {
        // The asking thread occupies a core whether or not it has clocked in.
        let take = |busy: usize| (busy.max(1) < self.size).then_some(busy + 1);
        self.busy.try_update(Ordering::Relaxed, Ordering::Relaxed, take).ok().map(|_| Shift(self))
    }

    /// Counts the calling thread's core as idle during `wait`.
    pub(crate) fn lend_while<T>(&self, wait: impl FnOnce() -> T) -> T {
        let leave = |busy: usize| busy.checked_sub(1);
        let was_in = self.busy.try_update(Ordering::Relaxed, Ordering::Relaxed, leave).is_ok();
        let result = wait();
        self.busy.fetch_add(was_in.into(), Ordering::Relaxed);
        result
    }

    /// Runs both closures: side by side if a core is idle, otherwise in turn.
    pub(crate) fn join<A, B: Send>(
        &self,
        here: impl FnOnce() -> A,
        there: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        let Some(shift) = self.borrow_idle() else { return (here(), there()) };
        // The closure stays here until a thread has started, since the machine may refuse one.
        let there = Mutex::new(Some(there));
        let run_there = || there.lock().take().expect("it is run once")();
        thread::scope(|scope| {
            let helper = thread::Builder::new().spawn_scoped(scope, || {
                let _shift = shift;
                run_there()
            });
            let first = here();
            match helper {
                Ok(helper) => {
                    (first, helper.join().unwrap_or_else(|payload| panic::resume_unwind(payload)))
                }
                Err(_) => (first, run_there()),
            }
        })
    }
}

impl Drop for Shift<'_> {
    fn drop(&mut self) {
        self.0.busy.fetch_sub(1, Ordering::Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn uses_a_helper(crew: &Crew) -> bool {
        let (here, there) = crew.join(|| thread::current().id(), || thread::current().id());
        here != there
    }

    #[test]
    fn only_idle_cores_are_borrowed() {
        assert!(!uses_a_helper(&Crew::new(1)));
        let crew = Crew::new(2);
        let _me = crew.clock_in();
        assert!(uses_a_helper(&crew));
        let other = crew.clock_in();
        assert!(!uses_a_helper(&crew));
        drop(other);
        assert!(uses_a_helper(&crew));
    }
}
