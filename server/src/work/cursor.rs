//! Cuts a call's batches into jobs, and keeps a lane supplied with them.

use std::collections::VecDeque;
use std::sync::Arc;

use futures_util::stream::BoxStream;
use futures_util::{StreamExt, TryStreamExt};
use perfectplay_proto::wire;
use tonic::Status;

use super::{Job, Lane, PlannedBatch, Solved};
use crate::transport::Call;

/// A job ends after this much estimated work, so that callers take short turns.
const JOB_NANOS: u64 = 2_000_000;

/// The positions of one lane that are not yet in a job.
pub(crate) struct Cursor {
    lane: Lane,
    batches: VecDeque<Arc<PlannedBatch>>,
    /// The next entry of the first batch.
    next: usize,
}

impl Cursor {
    pub(crate) fn new(lane: Lane) -> Self {
        Self { lane, batches: VecDeque::new(), next: 0 }
    }

    pub(crate) fn over(lane: Lane, batch: Arc<PlannedBatch>) -> Self {
        let mut cursor = Self::new(lane);
        cursor.push(batch);
        cursor
    }

    pub(crate) fn push(&mut self, batch: Arc<PlannedBatch>) {
        self.batches.extend((batch.len(self.lane) > 0).then_some(batch));
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.batches.is_empty()
    }

    /// The next job, without moving on. It has at least one position, and beyond that its worst
    /// reply fits `most_bytes`. It may span batches, since some clients send one position in each.
    pub(crate) fn peek(&self, most_bytes: usize) -> Option<Job> {
        let mut job = Job {
            lane: self.lane,
            parts: Vec::new(),
            reply_bytes: 0,
            lease: None,
            error_room: None,
        };
        let (mut start, mut nanos, mut worst_bytes) = (self.next, 0, 0);
        for batch in &self.batches {
            let mut end = start;
            for entry in &batch.entries[self.lane][start..] {
                nanos += u64::from(entry.effort);
                worst_bytes += entry.reply_bytes as usize + wire::error_len_bound(true);
                if job.reply_bytes > 0 && (nanos > JOB_NANOS || worst_bytes > most_bytes) {
                    break;
                }
                job.reply_bytes += entry.reply_bytes as usize;
                end += 1;
            }
            job.parts.extend((end > start).then(|| (Arc::clone(batch), start..end)));
            if end < batch.len(self.lane) {
                break;
            }
            start = 0;
        }
        (!job.parts.is_empty()).then_some(job)
    }

    /// Moves past a job that [`Cursor::peek`] gave.
    pub(crate) fn advance(&mut self, job: &Job) {
        for (batch, range) in &job.parts {
            self.next = range.end;
            if range.end == batch.len(self.lane) {
                self.batches.pop_front();
                self.next = 0;
            }
        }
    }

    pub(crate) fn cut(&mut self, most_bytes: usize) -> Option<Job> {
        self.peek(most_bytes).inspect(|job| self.advance(job))
    }
}

/// Runs `jobs` on the pool and hands each to `deliver` as it finishes.
pub(crate) async fn run_jobs(
    call: &Call,
    jobs: BoxStream<'_, Job>,
    mut deliver: impl FnMut(Solved),
) -> Result<(), Status> {
    let run = |job: Job| async move {
        let (state, cancel) = (Arc::clone(&call.state), call.cancel.clone());
        let solved =
            call.state.pool.run(job.lane, job.accepted(), move || job.run(&state, &cancel)).await?;
        solved.map_err(|cancelled| Status::cancelled(cancelled.to_string()))
    };
    // One more than the workers, so that a worker who finishes finds its next job waiting.
    let mut finished = jobs.map(run).buffer_unordered(call.state.config.workers + 1).boxed();
    while let Some(solved) = finished.try_next().await? {
        deliver(solved);
    }
    Ok(())
}
