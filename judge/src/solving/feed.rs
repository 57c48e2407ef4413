//! Reads input files into an oracle's queue.

use std::cell::RefCell;
use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use perfectplay_problem::text::InputError;
use perfectplay_problem::{GameId, Limits, Method, Problem, Reader, Subtasks};

use crate::progress::RowCounts;
use crate::{File, Queue, Tag};

/// How files are read.
pub(super) struct ReadSettings {
    pub(super) problem: Option<Arc<dyn Problem>>,
    pub(super) finds_subtasks: bool,
    pub(super) limits: Limits,
    pub(super) method: Method,
}

impl ReadSettings {
    pub(super) fn reader<'a>(&self, source: impl Read + 'a) -> Box<dyn Reader + 'a> {
        perfectplay_games::reader(source, self.problem.as_deref(), self.limits, self.method)
    }
}

pub(super) struct Feed<'a> {
    /// The source of the current file needs it too, to flush before it waits.
    pub(super) queue: RefCell<&'a mut dyn Queue>,
    pub(super) reading: ReadSettings,
    pub(super) counts: &'a RowCounts,
}

struct CountedSource<'a, 'b> {
    source: &'a mut dyn Read,
    feed: &'a Feed<'b>,
    may_wait: bool,
}

impl Read for CountedSource<'_, '_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // Whoever types a position is waiting for its answer.
        if self.may_wait {
            self.feed.queue.borrow_mut().flush();
        }
        let read = self.source.read(buffer)?;
        self.feed.counts.read_bytes.fetch_add(read as u64, Relaxed);
        Ok(read)
    }
}

impl Feed<'_> {
    pub(super) fn run(&self, inputs: &[File]) {
        let sizes: Vec<Option<u64>> = inputs.iter().map(File::size).collect();
        let total = sizes.iter().try_fold(0u64, |sum, &size| sum.checked_add(size?));
        self.counts.total_bytes.store(total.unwrap_or(0), Relaxed);
        let mut rows = 0;
        for (input, size) in inputs.iter().zip(sizes) {
            let may_wait = size.is_none();
            if may_wait {
                self.queue.borrow_mut().flush();
            }
            let read = input.read(|source| {
                self.send_positions(CountedSource { source, feed: self, may_wait }, &mut rows);
            });
            let mut queue = self.queue.borrow_mut();
            if let Err(error) = read {
                queue.note(Tag::Error(
                    self.reading.problem.as_ref().map(|problem| problem.game()),
                    Box::new(error.into()),
                ));
            }
            queue.note(Tag::EndOfFile);
            if !queue.has_room() {
                return;
            }
        }
        self.counts.has_ended.store(true, Relaxed);
        self.queue.borrow_mut().flush();
    }

    fn send_positions(&self, source: CountedSource, rows: &mut u64) {
        let mut reader = self.reading.reader(source);
        while let Some(item) = reader.next() {
            let item = item.and_then(|(location, position)| {
                let subtasks = if self.reading.finds_subtasks {
                    reader.subtasks().map_err(|refusal| InputError::refused(location, &refusal))?
                } else {
                    Subtasks::ALL
                };
                Ok((Tag::Position(location, GameId::of(&position), subtasks), position))
            });
            let mut queue = self.queue.borrow_mut();
            match item {
                Ok((tag, position)) => queue.send(tag, position),
                Err(error) => queue.note(Tag::Error(reader.game(), Box::new(error))),
            }
            *rows += 1;
            self.counts.read_rows.store(*rows, Relaxed);
            self.counts.buffered_bytes.store(reader.buffered_bytes() as u64, Relaxed);
            if !queue.has_room() {
                return;
            }
        }
    }
}
