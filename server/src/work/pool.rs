//! The workers: two lanes, each a queue with a fixed number of tasks that pull from it.
//!
//! A call keeps at most `workers + 1` jobs in a lane, which bounds the queue and makes callers take
//! turns. The arithmetic runs on other threads than those that do I/O.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::time::{Duration, Instant};

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use parking_lot::Mutex;
use tokio::sync::{Notify, oneshot};
use tokio::task::{self, JoinSet};
use tonic::Status;

use super::{ByLane, Lane};

struct Ticket {
    number: u64,
    accepted: Instant,
    /// The worker is busy until this ends.
    work: BoxFuture<'static, ()>,
}

#[derive(Default)]
struct LaneQueue {
    tickets: Mutex<VecDeque<Ticket>>,
    arrived: Notify,
    busy: AtomicUsize,
}

impl LaneQueue {
    async fn work_forever(self: Arc<Self>) {
        loop {
            let next = self.tickets.lock().pop_front();
            let Some(ticket) = next else {
                self.arrived.notified().await;
                continue;
            };
            self.busy.fetch_add(1, Relaxed);
            ticket.work.await;
            self.busy.fetch_sub(1, Relaxed);
        }
    }
}

/// Takes a ticket out of its queue on drop, if it is still there.
pub(super) struct Withdraw<'a>(&'a LaneQueue, u64);

impl Drop for Withdraw<'_> {
    fn drop(&mut self) {
        self.0.tickets.lock().retain(|ticket| ticket.number != self.1);
    }
}

#[derive(Default)]
pub(crate) struct Pool {
    queues: ByLane<Arc<LaneQueue>>,
    tickets_issued: AtomicU64,
    /// The positions that are accepted and not yet started, in lanes or still with their calls.
    pub(super) backlog: AtomicUsize,
}

impl Pool {
    /// Starts the workers, which run until the returned set is dropped.
    pub(crate) fn start(&self, workers: usize) -> JoinSet<()> {
        let queues = self.queues.values().flat_map(|queue| vec![Arc::clone(queue); workers]);
        queues.map(LaneQueue::work_forever).collect()
    }

    /// Runs `work` on a worker. Dropping the future takes the job out of the queue.
    pub(crate) async fn run<T: Send + 'static>(
        &self,
        lane: Lane,
        accepted: Instant,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Status> {
        let ((done, result), span) = (oneshot::channel(), tracing::Span::current());
        let work = move || drop(done.send(span.in_scope(work)));
        // A panic drops the job's reply channel, which tells its caller.
        let _withdraw =
            self.enqueue(lane, accepted, async { drop(task::spawn_blocking(work).await) });
        result.await.map_err(|_| Status::internal("a job failed; this is a bug in the server"))
    }

    /// Has a worker await `work`, after those tickets that came earlier.
    pub(super) fn enqueue(
        &self,
        lane: Lane,
        accepted: Instant,
        work: impl Future<Output = ()> + Send + 'static,
    ) -> Withdraw<'_> {
        let (queue, number) = (&self.queues[lane], self.tickets_issued.fetch_add(1, Relaxed));
        queue.tickets.lock().push_back(Ticket { number, accepted, work: work.boxed() });
        queue.arrived.notify_one();
        Withdraw(queue, number)
    }

    /// Whether a job waits for a worker of this lane.
    pub(crate) fn has_queue(&self, lane: Lane) -> bool {
        !self.queues[lane].tickets.lock().is_empty()
    }

    pub(crate) fn busy_workers(&self) -> usize {
        self.queues.values().map(|queue| queue.busy.load(Relaxed)).sum()
    }

    pub(crate) fn queued_positions(&self) -> usize {
        self.backlog.load(Relaxed)
    }

    /// How long ago the oldest job that still waits was accepted.
    pub(crate) fn oldest_wait(&self) -> Duration {
        let longest = |queue: &Arc<LaneQueue>| {
            queue.tickets.lock().iter().map(|ticket| ticket.accepted.elapsed()).max()
        };
        self.queues.values().filter_map(longest).max().unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use futures_util::poll;

    use super::*;

    #[tokio::test]
    async fn a_worker_outlives_a_panic() {
        let pool = Pool::default();
        let _workers = pool.start(1);
        let failed = pool.run(Lane::Slow, Instant::now(), || -> u8 { panic!("bug") }).await;
        assert_eq!(failed.unwrap_err().code(), tonic::Code::Internal);
        assert_eq!(pool.run(Lane::Slow, Instant::now(), || 7).await.unwrap(), 7);
    }

    #[tokio::test]
    async fn a_long_job_holds_up_neither_the_quick_lane_nor_withdrawals() {
        let pool = Pool::default();
        let _workers = pool.start(1);
        let (release, released) = mpsc::channel();
        let mut long = pool.run(Lane::Slow, Instant::now(), move || released.recv()).boxed();
        assert!(poll!(&mut long).is_pending());
        assert_eq!(pool.run(Lane::Quick, Instant::now(), || 7).await.unwrap(), 7);

        let (ran, has_run) = mpsc::channel();
        let mut abandoned = pool.run(Lane::Slow, Instant::now(), move || ran.send(())).boxed();
        assert!(poll!(&mut abandoned).is_pending());
        drop(abandoned);
        assert_eq!(has_run.try_recv(), Err(mpsc::TryRecvError::Disconnected));

        release.send(()).unwrap();
        assert_eq!(long.await.unwrap(), Ok(()));
    }
}
