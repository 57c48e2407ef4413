//! Works on a case of a rules file, whose cost shows only as it runs.
//!
//! A case gets a brief trial in the quick lane. If that is not enough, it starts again on a thread
//! of its own, which runs only while a worker of the slow lane gives it a turn. **A case that runs
//! out of memory beside others is tried once more, while no other large case runs.** One that
//! grows large meanwhile starts again afterwards. The tables keep what each attempt has finished.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use perfectplay_games::rules::CaseWorker;
use perfectplay_problem::{Refusal, RefusalCode, SolveError};
use perfectplay_search::{CANCEL_POLL, Cancel, Pace, Stop};
use tokio::sync::{OwnedRwLockReadGuard, OwnedRwLockWriteGuard, Semaphore, oneshot};

use super::panics::catching_panics;
use super::{Lane, Workers};

/// The length of a trial: a millisecond or two.
const TRIAL_STEPS: u64 = 300_000;
/// A turn ends after this, if another job waits.
const TURN: Duration = Duration::from_millis(10);

/// The right to hold much memory.
enum LargeCase {
    BesideOthers { _guard: OwnedRwLockReadGuard<()> },
    Alone { _guard: OwnedRwLockWriteGuard<()> },
}

struct AttemptPace {
    workers: Arc<Workers>,
    large: OnceLock<LargeCase>,
    /// Whether it has grown large while another case waited to be alone.
    is_held_back: AtomicBool,
    /// Nothing in a trial.
    turns: Option<Turns>,
}

#[derive(Default)]
struct Turns {
    cancel: Cancel,
    /// Dropping the sender frees the worker, who has given the turn at that time.
    current: Mutex<Option<(oneshot::Sender<()>, Instant)>>,
    /// How many turns it has sat out for want of memory.
    waits: AtomicU32,
}

impl AttemptPace {
    fn new(workers: &Arc<Workers>, large: Option<LargeCase>, turns: Option<Turns>) -> Arc<Self> {
        let large = large.map(OnceLock::from).unwrap_or_default();
        Arc::new(Self { workers: Arc::clone(workers), large, is_held_back: false.into(), turns })
    }

    /// Ends the current turn, sleeps for `rest`, and waits for the next. A trial has no next turn.
    fn next_turn(&self, rest: Duration) -> Result<(), Stop> {
        let turns = self.turns.as_ref().ok_or(Stop::OutOfFuel)?;
        *turns.current.lock() = None;
        thread::sleep(rest);
        let ((give, given), workers) = (mpsc::channel(), Arc::clone(&self.workers));
        let _withdraw = self.workers.pool.enqueue(Lane::Slow, Instant::now(), async move {
            let (_core, (turn, ended)) = (workers.solver.cores().acquire(), oneshot::channel());
            drop((give.send(turn), give));
            let _ = ended.await;
        });
        loop {
            turns.cancel.pause()?;
            match given.recv_timeout(CANCEL_POLL) {
                Ok(turn) => break *turns.current.lock() = Some((turn, Instant::now())),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(Stop::Cancelled),
            }
        }
        Ok(())
    }
}

impl Pace for AttemptPace {
    fn pause(&self) -> Result<(), Stop> {
        let Some(turns) = &self.turns else { return Ok(()) };
        let is_over =
            turns.current.lock().as_ref().is_none_or(|(_, since)| since.elapsed() >= TURN);
        if is_over && self.workers.pool.has_queue(Lane::Slow) {
            return self.next_turn(Duration::ZERO);
        }
        turns.cancel.pause()
    }

    fn wait(&self) -> Result<(), Stop> {
        self.next_turn(TURN)
    }

    fn be_large(&self) -> Result<(), Stop> {
        if self.large.get().is_none() {
            let guard = Arc::clone(&self.workers.large_cases).try_read_owned();
            self.is_held_back.store(guard.is_err(), Relaxed);
            let _ = self
                .large
                .set(LargeCase::BesideOthers { _guard: guard.map_err(|_| Stop::Crowded)? });
        }
        Ok(())
    }

    /// A case that is alone lacks only what small ones hold, and those end within their time.
    fn wait_for_memory(&self) -> Result<(), Stop> {
        let (Some(LargeCase::Alone { .. }), Some(turns)) = (self.large.get(), &self.turns) else {
            return Err(Stop::Crowded);
        };
        let waited = TURN * turns.waits.fetch_add(1, Relaxed);
        if waited > self.workers.solver.limits().max_case_time {
            Err(Stop::Crowded)
        } else {
            self.wait()
        }
    }
}

/// Gives cases their trials, on a worker of the quick lane.
pub(super) struct TrialWorker(CaseWorker);

impl TrialWorker {
    pub(super) fn new(workers: &Arc<Workers>) -> Self {
        Self(workers.solver.case_worker(AttemptPace::new(workers, None, None)))
    }

    /// Nothing if the case needs more than a trial. No other may then follow it.
    #[inline]
    pub(super) fn run<T>(
        &mut self,
        work: impl FnOnce(&mut CaseWorker) -> Result<T, SolveError>,
    ) -> Option<Result<T, Refusal>> {
        self.0.allowance().set_fuel(TRIAL_STEPS);
        catching_panics(|| work(&mut self.0)).ok()
    }
}

struct CancelOnDrop(Cancel);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

/// Works on a case in turns until it ends. Also returns how long the last attempt has taken from its
/// first turn. `work` is told whether it runs alone. Dropping the future stops it.
pub(super) async fn in_turns<T: Send + 'static>(
    workers: &Arc<Workers>,
    own_thread: &Semaphore,
    work: impl Fn(&mut CaseWorker, bool) -> Result<T, SolveError> + Clone + Send + 'static,
) -> (Result<T, Refusal>, Duration) {
    let _thread = tokio::select! {
        biased;
        own = own_thread.acquire() => own,
        spare = workers.spare_threads.acquire() => spare,
    };
    let (cancel, mut large) = (CancelOnDrop(Cancel::default()), None);
    loop {
        let is_alone = matches!(large, Some(LargeCase::Alone { .. }));
        let turns = Turns { cancel: cancel.0.clone(), ..Turns::default() };
        let (pace, work) = (AttemptPace::new(workers, large, Some(turns)), work.clone());
        let ((done, ended), span) = (oneshot::channel(), tracing::Span::current());
        let attempt = move || {
            let started = pace.next_turn(Duration::ZERO).map(|()| Instant::now());
            let run = || work(&mut pace.workers.solver.case_worker(pace.clone()), is_alone);
            let outcome = started.and_then(|_| span.in_scope(|| catching_panics(run)));
            let took = started.map(|started| started.elapsed()).unwrap_or_default();
            let is_held_back = pace.is_held_back.load(Relaxed);
            drop((pace, work));
            let _ = done.send((outcome, took, is_held_back));
        };
        let spawned = thread::Builder::new().spawn(attempt);
        let Ok((outcome, took, is_held_back)) = ended.await else {
            let cause = spawned.err().map(|error| format!(": {error}")).unwrap_or_default();
            let message = format!("no thread could be started for this case{cause}");
            return (Err(Refusal::new(RefusalCode::Internal, message)), Duration::ZERO);
        };
        let lock = Arc::clone(&workers.large_cases);
        large = Some(match outcome {
            Err(Stop::Crowded) if is_held_back => {
                LargeCase::BesideOthers { _guard: lock.read_owned().await }
            }
            Err(Stop::Crowded) if !is_alone => {
                LargeCase::Alone { _guard: lock.write_owned().await }
            }
            outcome => {
                return (outcome.unwrap_or_else(|stop| Err(SolveError::from(stop).into())), took);
            }
        });
    }
}
