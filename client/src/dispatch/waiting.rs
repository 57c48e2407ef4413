//! Answers that wait for their turn to be handed over.
//!
//! Nothing tells beforehand how long a rules file's answers will be, and they come in any order. So
//! those that memory has no room for wait in temporary files.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::sync::{Arc, Weak};

use perfectplay_problem::{Alternatives, Answer, Refusal, RefusalCode};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

/// The most for the long answers that wait in memory.
const MEMORY_BYTES: usize = 16 << 20;
/// The pipeline's window has counted an answer of up to this length.
const SHORT_BYTES: usize = 256;
/// A file goes once all its answers have been handed over, so none should be large.
const FILE_BYTES: u64 = 64 << 20;

pub(crate) enum WaitingAnswer {
    Uncounted(Answer),
    InMemory { answer: Answer, _permit: OwnedSemaphorePermit },
    InFile { file: Arc<File>, start: u64, len: usize },
}

/// Each link has a clone.
#[derive(Clone)]
pub(crate) struct WaitingRoom {
    memory: Arc<Semaphore>,
    /// The newest file, and its length.
    file: (Weak<File>, u64),
}

impl Default for WaitingRoom {
    fn default() -> Self {
        Self { memory: Arc::new(Semaphore::new(MEMORY_BYTES)), file: (Weak::new(), 0) }
    }
}

impl WaitingRoom {
    #[inline]
    pub(super) fn keep(&mut self, answer: Answer) -> WaitingAnswer {
        let Some(bytes) = answer.rules_bytes().filter(|&bytes| bytes > SHORT_BYTES) else {
            return WaitingAnswer::Uncounted(answer);
        };
        match Arc::clone(&self.memory).try_acquire_many_owned(bytes as u32) {
            Ok(_permit) => WaitingAnswer::InMemory { answer, _permit },
            // Where no file can be written, more memory is better than a lost answer.
            Err(_) => self.save(&answer).unwrap_or(WaitingAnswer::Uncounted(answer)),
        }
    }

    fn save(&mut self, answer: &Answer) -> io::Result<WaitingAnswer> {
        let (text, alternatives) = answer.of_rules().expect("only those are long");
        let text = format!("{}\n{text}", alternatives.to_line());
        let (file, start) = match self.file.0.upgrade() {
            Some(file) if self.file.1 < FILE_BYTES => (file, self.file.1),
            _ => (Arc::new(tempfile::tempfile()?), 0),
        };
        file.write_all_at(text.as_bytes(), start)?;
        self.file = (Arc::downgrade(&file), start + text.len() as u64);
        Ok(WaitingAnswer::InFile { file, start, len: text.len() })
    }
}

impl WaitingAnswer {
    /// The bytes of its text and its alternatives, if it is of a rules file.
    pub(crate) fn text_len(&self) -> Option<usize> {
        match self {
            Self::Uncounted(answer) | Self::InMemory { answer, .. } => answer.rules_bytes(),
            Self::InFile { len, .. } => Some(*len),
        }
    }

    #[inline]
    pub(crate) fn take(self) -> Result<Answer, Refusal> {
        match self {
            Self::Uncounted(answer) | Self::InMemory { answer, .. } => Ok(answer),
            Self::InFile { file, start, len } => {
                let mut bytes = vec![0; len];
                file.read_exact_at(&mut bytes, start).map_err(lost)?;
                let saved = String::from_utf8_lossy(&bytes);
                let (line, text) = saved.split_once('\n').unwrap_or_default();
                Ok(Answer::of_output(text.to_owned(), Alternatives::of_line(line)))
            }
        }
    }
}

fn lost(error: io::Error) -> Refusal {
    let message = format!("a long answer could not wait in a temporary file: {error}");
    Refusal::new(RefusalCode::Unsolved, message)
}
