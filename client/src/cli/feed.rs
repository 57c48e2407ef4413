//! The thread that reads inputs into a pipeline.

use std::cell::RefCell;
use std::io::{self, Read};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use perfectplay_judge::File;
use perfectplay_solver::text::{InputError, Location, Reader};
use perfectplay_solver::{Game, Limits, Method, Shape};
use tokio::runtime::Handle;

use crate::pipeline::Sender;

/// What travels beside the positions.
pub(super) enum Tag {
    Position(Location, Shape),
    Error(Option<Game>, Box<InputError>),
    EndOfFile,
}

/// How files are read.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    pub(super) game: Option<Game>,
    pub(super) limits: Limits,
    pub(super) method: Method,
}

impl Reading {
    pub(super) fn reader<R: Read>(self, source: R) -> Reader<R> {
        Reader::new(source, self.game, self.limits, self.method)
    }
}

/// Counts for the progress bar.
#[derive(Default)]
pub(super) struct Meter {
    pub(super) total_bytes: AtomicU64,
    read_bytes: AtomicU64,
    read_rows: AtomicU64,
    pub(super) done_rows: AtomicU64,
}

impl Meter {
    /// The rows that are done, and how many there will be if the unread bytes are like the others.
    pub(super) fn measure(&self) -> Option<(u64, u64)> {
        let [total_bytes, read_bytes, read, done] =
            [&self.total_bytes, &self.read_bytes, &self.read_rows, &self.done_rows]
                .map(|count| count.load(Relaxed));
        let has_more = total_bytes > read_bytes;
        let estimate = if has_more {
            (read as f64 * total_bytes as f64 / read_bytes.max(1) as f64) as u64
        } else {
            read
        };
        (has_more || done < read).then_some((done, estimate.max(done)))
    }
}

pub(super) struct Feed<'a> {
    pub(super) sender: RefCell<Sender<Tag>>,
    pub(super) reading: Reading,
    pub(super) meter: &'a Meter,
    pub(super) runtime: Handle,
}

struct Metered<'a> {
    source: &'a mut dyn Read,
    feed: &'a Feed<'a>,
    may_wait: bool,
}

impl Read for Metered<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // Whoever types a position is waiting for its answer.
        if self.may_wait {
            self.feed.sender.borrow_mut().flush();
        }
        self.source
            .read(buffer)
            .inspect(|&read| _ = self.feed.meter.read_bytes.fetch_add(read as u64, Relaxed))
    }
}

impl Feed<'_> {
    pub(super) fn run(&self, inputs: &[File]) {
        let sizes: Vec<Option<u64>> = inputs.iter().map(File::size).collect();
        self.meter.total_bytes.store(
            sizes.iter().flatten().fold(0, |sum, &size| u64::saturating_add(sum, size)),
            Relaxed,
        );
        let mut rows = 0;
        for (input, size) in inputs.iter().zip(sizes) {
            let may_wait = size.is_none();
            if may_wait {
                self.sender.borrow_mut().flush();
            }
            if let Err(error) = input.read(|source| {
                self.send_positions(Metered { source, feed: self, may_wait }, &mut rows)
            }) {
                self.sender
                    .borrow_mut()
                    .note(Tag::Error(self.reading.game, Box::new(error.into())));
            }
            self.sender.borrow_mut().note(Tag::EndOfFile);
            if !self.has_room() {
                return;
            }
        }
        self.meter.total_bytes.store(0, Relaxed);
        self.sender.borrow_mut().flush();
    }

    fn send_positions(&self, source: Metered, rows: &mut u64) {
        let mut reader = self.reading.reader(source);
        while let Some(item) = reader.next() {
            match item {
                Ok((location, position)) => self
                    .sender
                    .borrow_mut()
                    .send(Tag::Position(location, Shape::of(&position)), &position),
                Err(error) => {
                    self.sender.borrow_mut().note(Tag::Error(reader.game(), Box::new(error)))
                }
            }
            *rows += 1;
            self.meter.read_rows.store(*rows, Relaxed);
            if !self.has_room() {
                return;
            }
        }
    }

    #[inline]
    fn has_room(&self) -> bool {
        let mut sender = self.sender.borrow_mut();
        sender.is_room_known() || self.runtime.block_on(sender.has_room())
    }
}
