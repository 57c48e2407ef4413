//! Cuts a call's batches into jobs.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use perfectplay_proto::wire;

use super::job::{JOB_TIME, Job, Part, Rest};
use super::{Demand, Lane, PlannedBatch};

/// The positions of one demand that are in no job.
pub(super) struct Cursor {
    demand: Demand,
    parts: VecDeque<Part>,
    /// What the latest cases have taken each. One that is a job by itself gets no trial.
    case_time: Duration,
}

impl Cursor {
    pub(super) fn new(demand: Demand) -> Self {
        Self { demand, parts: VecDeque::new(), case_time: JOB_TIME / 4 }
    }

    pub(super) fn push(&mut self, batch: Arc<PlannedBatch>) {
        let all = 0..batch.len(self.demand);
        self.parts.extend((!all.is_empty()).then_some((batch, all)));
    }

    pub(super) fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    /// Takes back what a job has left undone.
    pub(super) fn give_back(&mut self, rest: Rest) {
        self.case_time = rest.case_time.unwrap_or(self.case_time);
        rest.parts.into_iter().rev().for_each(|part| self.parts.push_front(part));
    }

    /// The next job. It has at least one position, and beyond that its worst reply fits `most_bytes`.
    /// It may span batches, since some clients send one position in each.
    pub(super) fn cut(&mut self, most_bytes: usize) -> Job {
        let (lane, case_time) = match self.demand {
            Demand::Known(lane) => (lane, Duration::ZERO),
            Demand::Unknown if self.case_time < JOB_TIME => (Lane::Quick, self.case_time),
            Demand::Unknown => (Lane::Slow, JOB_TIME),
        };
        let mut job = Job {
            demand: self.demand,
            lane,
            parts: VecDeque::new(),
            reply_bytes: 0,
            worst_reply_bytes: 0,
        };
        let (case_nanos, mut nanos) = (case_time.as_nanos() as u64, 0);
        while let Some((batch, range)) = self.parts.front_mut() {
            let start = range.start;
            for entry in &batch.entries[self.demand][range.clone()] {
                nanos += u64::from(entry.effort) + case_nanos;
                let worst = job.worst_reply_bytes
                    + entry.reply_bytes as usize
                    + wire::error_len_bound(true);
                if job.worst_reply_bytes > 0
                    && (nanos > JOB_TIME.as_nanos() as u64 || worst > most_bytes)
                {
                    break;
                }
                (job.reply_bytes, job.worst_reply_bytes) =
                    (job.reply_bytes + entry.reply_bytes as usize, worst);
                range.start += 1;
            }
            job.parts
                .extend((range.start > start).then(|| (Arc::clone(batch), start..range.start)));
            if range.start < range.end {
                break;
            }
            self.parts.pop_front();
        }
        job
    }
}
