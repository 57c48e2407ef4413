//! The pipes between a judge and a running program.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::dialogue::{Dialogue, Speaker};
use crate::{Finding, Verdict};

/// What the threads of one interactive run share. What is written to it goes to the program.
#[derive(Default)]
pub(crate) struct Line {
    pub(super) dialogue: Mutex<Dialogue>,
    to_program: Mutex<Option<Arc<PipeWriter>>>,
    /// How many of the judge's threads wait for the program.
    waiting: AtomicUsize,
    /// Whether a judge that is a program of its own is at work.
    pub(super) is_judge_busy: AtomicBool,
    has_heard_end: AtomicBool,
    pub(super) is_flooded: AtomicBool,
    /// Once the judge has ruled: whether it has done so against a program that had not yet left.
    has_objected: OnceLock<bool>,
}

impl Line {
    pub(super) fn new(to_program: PipeWriter) -> Self {
        Self { to_program: Some(Arc::new(to_program)).into(), ..Self::default() }
    }

    /// Ends the program's input, unless the program is being ended: it would only report that as an error.
    pub(super) fn hang_up(&self) {
        self.to_program.lock().take_if(|_| !self.is_over());
    }

    /// Notes the judge's ruling, unless one has been noted. An objection ends the program.
    pub(super) fn rule(&self, ruling: &io::Result<Finding>) {
        let is_accepted =
            matches!(ruling, Ok(Finding { verdict: Verdict::Ok | Verdict::Partial, .. }));
        self.has_objected.get_or_init(|| !is_accepted && !self.has_heard_end.load(SeqCst));
    }

    pub(super) fn has_objected(&self) -> bool {
        self.has_objected.get() == Some(&true)
    }

    /// Whether the program is to be ended.
    pub(super) fn is_over(&self) -> bool {
        self.has_objected() || self.is_flooded.load(SeqCst)
    }

    /// The time for which this holds is not the program's.
    pub(super) fn is_judge_thinking(&self) -> bool {
        self.waiting.load(SeqCst) == 0 || self.is_judge_busy.load(SeqCst)
    }

    fn wait_for<T>(&self, call: impl FnOnce() -> T) -> T {
        self.waiting.fetch_add(1, SeqCst);
        let result = call();
        self.waiting.fetch_sub(1, SeqCst);
        result
    }
}

/// A program's output. It seems to end at the limit on its size.
pub(crate) struct FromProgram<'a> {
    pub(super) pipe: PipeReader,
    pub(super) line: &'a Line,
    pub(super) room: u64,
}

impl Read for FromProgram<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let line = self.line;
        let len = if line.is_over() { 0 } else { line.wait_for(|| self.pipe.read(buffer))? };
        line.dialogue.lock().add(Speaker::Program, &buffer[..len]);
        line.has_heard_end.fetch_or(len == 0, SeqCst);
        line.is_flooded.fetch_or(len as u64 > self.room, SeqCst);
        self.room = self.room.saturating_sub(len as u64);
        Ok(len)
    }
}

/// Writing to a program that has left is no error, since it may have had its last word.
impl Write for &Line {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.dialogue.lock().add(Speaker::Judge, bytes);
        let pipe = self.to_program.lock().clone();
        let _ = pipe.map(|pipe| self.wait_for(|| (&*pipe).write_all(bytes)));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
