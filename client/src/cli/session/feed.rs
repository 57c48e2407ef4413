//! The thread that reads inputs into a pipeline.

use std::cell::RefCell;
use std::io::{self, Read};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use perfectplay_judge::File;
use perfectplay_solver::problem::Subtasks;
use perfectplay_solver::text::{InputError, Location};
use perfectplay_solver::{Game, Limits, Method, PositionRef, Reader};
use tokio::runtime::Handle;

use crate::cli::output::Measure;
use crate::pipeline::Sender;

/// What travels beside the positions.
pub(crate) enum Tag {
    Position(Location, Game, Subtasks),
    Error(Option<Game>, Box<InputError>),
    EndOfFile,
}

/// How files are read.
#[derive(Clone, Copy)]
pub(crate) struct Reading {
    pub(crate) game: Option<Game>,
    pub(crate) limits: Limits,
    pub(crate) method: Method,
}

impl Reading {
    pub(crate) fn reader<R: Read>(self, source: R) -> Reader<R> {
        Reader::new(source, self.game, self.limits, self.method)
    }
}

/// Counts for the progress bar.
#[derive(Default)]
pub(crate) struct Meter {
    /// 0 if it is unknown.
    total_bytes: AtomicU64,
    read_bytes: AtomicU64,
    buffered_bytes: AtomicU64,
    read_rows: AtomicU64,
    has_ended: AtomicBool,
    pub(crate) done_rows: AtomicU64,
}

impl Meter {
    /// The total is a guess that the bytes to come are like those so far.
    pub(crate) fn measure(&self) -> Option<Measure> {
        let (read, done) = (self.read_rows.load(Relaxed), self.done_rows.load(Relaxed));
        let parsed_bytes =
            self.read_bytes.load(Relaxed).saturating_sub(self.buffered_bytes.load(Relaxed));
        let total = match self.total_bytes.load(Relaxed) {
            _ if self.has_ended.load(Relaxed) => Some(read),
            0 => None,
            bytes => {
                Some(read.max((read as f64 * bytes as f64 / parsed_bytes.max(1) as f64) as u64))
            }
        };
        (done < total.unwrap_or(read)).then_some(Measure { done, total })
    }
}

pub(crate) struct Feed<'a> {
    pub(crate) sender: RefCell<Sender<Tag>>,
    pub(crate) reading: Reading,
    pub(crate) meter: &'a Meter,
    pub(crate) runtime: Handle,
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
    pub(crate) fn run(&self, inputs: &[File]) {
        let sizes: Vec<Option<u64>> = inputs.iter().map(File::size).collect();
        let total = sizes.iter().try_fold(0u64, |sum, &size| sum.checked_add(size?));
        self.meter.total_bytes.store(total.unwrap_or(0), Relaxed);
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
        self.meter.has_ended.store(true, Relaxed);
        self.sender.borrow_mut().flush();
    }

    fn send_positions(&self, source: Metered, rows: &mut u64) {
        let mut reader = self.reading.reader(source);
        while let Some(item) = reader.next() {
            match item {
                Ok((location, position)) => self.sender.borrow_mut().send(
                    Tag::Position(
                        location,
                        PositionRef::of(&position).game(),
                        PositionRef::of(&position).subtasks(),
                    ),
                    &position,
                ),
                Err(error) => {
                    self.sender.borrow_mut().note(Tag::Error(reader.game(), Box::new(error)))
                }
            }
            *rows += 1;
            self.meter.read_rows.store(*rows, Relaxed);
            self.meter.buffered_bytes.store(reader.buffered_bytes() as u64, Relaxed);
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
