//! Spreads numbered tasks over threads.

use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{io, thread};

use crate::progress::Stage;
use crate::run::Runner;
use crate::{FileSolver, JudgeError};

const POLL: Duration = Duration::from_millis(50);

/// Like [`in_parallel`], for tasks that use `runner`. They are counted as `unit` in the progress
/// bar, and stopped if the user interrupts.
pub(crate) fn spread<T: Send + Sync>(
    solver: &FileSolver,
    runner: &Runner,
    unit: &'static str,
    tasks: usize,
    work: impl Fn(usize) -> Option<T> + Sync,
) -> Result<Vec<T>, JudgeError> {
    let may_go_on = |done: usize| {
        solver.progress.count(unit, done, Some(tasks));
        !runner.stop_if_interrupted(solver.oracle)
    };
    let results = in_parallel(tasks, runner.jobs(), work, may_go_on);
    solver.progress.set(Stage::Idle);
    results.map_err(JudgeError::NoThreads)
}

/// The results of the tasks in order, up to the first that gave none or was not started.
///
/// `may_go_on` is told how many are done, and no more are started once it says no. It is an error
/// only if no thread at all can start.
pub(crate) fn in_parallel<T: Send + Sync>(
    tasks: usize,
    threads: usize,
    work: impl Fn(usize) -> Option<T> + Sync,
    may_go_on: impl Fn(usize) -> bool,
) -> io::Result<Vec<T>> {
    in_parallel_while(tasks, threads, work, may_go_on, || ())
}

/// The same, but this thread does something else `meanwhile`.
pub(crate) fn in_parallel_while<T: Send + Sync>(
    tasks: usize,
    threads: usize,
    work: impl Fn(usize) -> Option<T> + Sync,
    may_go_on: impl Fn(usize) -> bool,
    meanwhile: impl FnOnce(),
) -> io::Result<Vec<T>> {
    let results: Vec<OnceLock<Option<T>>> = (0..tasks).map(|_| OnceLock::new()).collect();
    let (next, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let take_tasks = &|| {
        loop {
            let task = next.fetch_add(1, Relaxed);
            let Some(result) = results.get(task) else { break };
            result.get_or_init(|| work(task));
            done.fetch_add(1, Relaxed);
        }
    };
    thread::scope(|scope| {
        // The channel closes when the last thread drops its end.
        let (running, all_ended) = mpsc::channel::<()>();
        for (index, running) in std::iter::repeat_n(running, threads.min(tasks)).enumerate() {
            let started = thread::Builder::new().spawn_scoped(scope, move || {
                take_tasks();
                drop(running);
            });
            match started {
                Ok(_) => {}
                Err(error) if index == 0 => return Err(error),
                Err(_) => break,
            }
        }
        meanwhile();
        while all_ended.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
            if !may_go_on(done.load(Relaxed)) {
                next.store(tasks, Relaxed);
            }
        }
        Ok(())
    })?;
    Ok(results.into_iter().map_while(|result| result.into_inner().flatten()).collect())
}
