//! Cuts a call's batches into jobs.

use std::collections::VecDeque;
use std::sync::Arc;

use perfectplay_proto::wire;

use super::{Job, Lane, PlannedBatch};

/// The worst reply of a job, while memory is plentiful.
pub(crate) const JOB_REPLY_BYTES: usize = 1 << 20;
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
        if batch.len(self.lane) > 0 {
            self.batches.push_back(batch);
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.batches.is_empty()
    }

    /// The next job, without moving on. It has at least one position, and beyond that its worst
    /// reply fits `most_bytes`. It may span batches, since some clients send one position in each.
    pub(crate) fn peek(&self, most_bytes: usize) -> Option<Job> {
        let mut job = Job { lane: self.lane, parts: Vec::new(), reply_bytes: 0 };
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
            if end > start {
                job.parts.push((Arc::clone(batch), start..end));
            }
            if end < batch.len(self.lane) {
                break;
            }
            start = 0;
        }
        if job.parts.is_empty() { None } else { Some(job) }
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
        let job = self.peek(most_bytes)?;
        self.advance(&job);
        Some(job)
    }
}
