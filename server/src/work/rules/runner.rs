//! Takes the cases of a batch one after another, and works on them a turn at a time.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::time::{Duration, Instant};

use perfectplay_games::rules::{Allowance, CaseSource, Progress, Session, Task};
use perfectplay_problem::{Case, Refusal};
use perfectplay_proto::wire::CaseDecoder;
use tonic::Status;

use crate::work::batch::PlannedPosition;
use crate::work::panics::report_panic;
use crate::work::{Lane, PlannedBatch, Workers};

const QUICK_TURN: Duration = Duration::from_millis(2);
const SLOW_TURN: Duration = Duration::from_millis(10);
/// While no other job waits, a case goes on for up to this. Each new turn may be on another core,
/// whose cache is cold.
const UNCONTESTED_TURN: Duration = Duration::from_millis(100);
/// How long a case waits before it looks again for memory or values that it needs of others.
const WAIT: Duration = Duration::from_millis(10);

/// The current case of a runner.
pub(super) struct BatchCases {
    batch: Arc<PlannedBatch>,
    entry: PlannedPosition,
    decoder: Option<CaseDecoder>,
}

impl CaseSource for BatchCases {
    fn case(&mut self, allowance: &Arc<dyn Allowance>) -> Result<Case, Refusal> {
        let request = self.batch.request();
        let decoder = match self.decoder {
            Some(ref mut decoder) => decoder,
            None => self.decoder.insert(CaseDecoder::new(request, allowance)?),
        };
        decoder.case(request, self.batch.position(&self.entry), &**allowance)
    }

    fn release(&mut self) {
        self.decoder = None;
    }
}

/// What one turn gathers from the cases that end in it.
pub(super) trait Results: Default + Send + 'static {
    type Output: Send + 'static;

    fn start(session: Session<BatchCases>) -> Task<BatchCases, Self::Output>;

    fn add(
        &mut self,
        batch: &PlannedBatch,
        entry: &PlannedPosition,
        outcome: Result<Self::Output, Refusal>,
    );

    /// Whether the turn should end, so that these can be sent.
    fn is_full(&self) -> bool;
}

pub(super) struct Runner<R: Results> {
    workers: Arc<Workers>,
    batch: Arc<PlannedBatch>,
    /// The case that it has taken and not finished.
    entry: Option<PlannedPosition>,
    /// At most one of these is set.
    session: Option<Session<BatchCases>>,
    task: Option<Task<BatchCases, R::Output>>,
    must_wait: bool,
    pub(super) is_done: bool,
}

impl<R: Results> Runner<R> {
    pub(super) fn new(workers: &Arc<Workers>, batch: Arc<PlannedBatch>) -> Self {
        let workers = Arc::clone(workers);
        Self {
            workers,
            batch,
            entry: None,
            session: None,
            task: None,
            must_wait: false,
            is_done: false,
        }
    }

    /// Has a worker give it one turn, and returns what has ended in that turn, with its lane.
    pub(super) async fn take_turn(mut self) -> Result<(Self, R, Lane), Status> {
        if self.must_wait {
            tokio::time::sleep(WAIT).await;
        }
        let is_long = self.task.is_some() || self.session.as_ref().is_some_and(Session::is_large);
        let lane = if is_long { Lane::Slow } else { Lane::Quick };
        let workers = Arc::clone(&self.workers);
        let work = move || {
            let results = self.work(lane);
            (self, results, lane)
        };
        workers.pool.run(lane, Instant::now(), work).await
    }

    /// Gives back the memory that other callers may need. A case that is under way will start again.
    pub(super) fn release(&mut self) {
        self.task = None;
        if let Some(session) = &mut self.session {
            session.release();
        }
    }

    fn work(&mut self, lane: Lane) -> R {
        let workers = Arc::clone(&self.workers);
        let (_permit, mut results) = (workers.solver.cores().acquire(), R::default());
        let started = Instant::now();
        let mut end = started + if lane == Lane::Quick { QUICK_TURN } else { SLOW_TURN };
        let mut has_results = false;
        loop {
            self.entry = self.entry.or_else(|| self.batch.take_case());
            let Some(entry) = self.entry else {
                self.is_done = true;
                self.release();
                return results;
            };
            let advanced = panic::catch_unwind(AssertUnwindSafe(|| self.advance(entry, lane, end)));
            let Some(outcome) = advanced.unwrap_or_else(|_| Some(Err(report_panic()))) else {
                let may_go_on = lane == Lane::Slow && !has_results && !self.must_wait;
                if !may_go_on
                    || workers.pool.has_queue(lane)
                    || started.elapsed() >= UNCONTESTED_TURN
                {
                    return results;
                }
                end = Instant::now() + SLOW_TURN;
                continue;
            };
            has_results = true;
            self.entry = None;
            results.add(&self.batch, &entry, outcome);
            if results.is_full() || Instant::now() >= end {
                return results;
            }
        }
    }

    /// Works on the current case, and returns its outcome if it has ended.
    fn advance(
        &mut self,
        entry: PlannedPosition,
        lane: Lane,
        end: Instant,
    ) -> Option<Result<R::Output, Refusal>> {
        let task = self.task.take().unwrap_or_else(|| {
            let mut session = self.session.take().unwrap_or_else(|| {
                let cases = BatchCases { batch: Arc::clone(&self.batch), entry, decoder: None };
                self.workers.solver.rules().session(cases, self.batch.method)
            });
            session.cases.entry = entry;
            R::start(session)
        });
        let progress = match lane {
            Lane::Quick => task.try_briefly(),
            Lane::Slow => task.take_turn(end.saturating_duration_since(Instant::now())),
        };
        self.must_wait = matches!(progress, Progress::Waiting(_));
        match progress {
            Progress::Done(session, outcome) => {
                self.session = Some(session);
                Some(outcome)
            }
            Progress::Running(task) | Progress::Waiting(task) => {
                self.task = Some(task);
                None
            }
        }
    }
}
