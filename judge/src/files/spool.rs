//! Keeps texts for later: in memory up to a bound, and past that in unnamed scratch files.

use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::fs::FileExt;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::{env, fs, mem};

use super::slice::Slice;

/// How much of one spool's texts may be in memory at a time.
const MEMORY_BYTES: usize = 16 << 20;
const WRITE_BYTES: usize = 256 << 10;
/// A scratch file takes no new text past this size, so that its space comes back once its texts
/// have been dropped.
const FILE_BYTES: u64 = 256 << 20;

/// A file with no name, which disappears however the process ends.
pub(crate) fn scratch_file() -> io::Result<fs::File> {
    tempfile::tempfile().map_err(scratch_error)
}

pub(crate) fn scratch_error(error: io::Error) -> io::Error {
    let folder = env::temp_dir();
    io::Error::other(format!(
        "cannot write scratch files in {} (TMPDIR): {error}",
        folder.display()
    ))
}

/// A text that can be read any number of times, by any thread.
#[derive(Debug)]
pub(crate) enum Kept {
    InMemory { bytes: Box<[u8]>, in_memory: Arc<AtomicUsize> },
    OnDisk(Slice),
}

impl Kept {
    pub(crate) fn reader(&self) -> Box<dyn BufRead + '_> {
        match self {
            Self::InMemory { bytes, .. } => Box::new(&bytes[..]),
            Self::OnDisk(slice) => Box::new(BufReader::new(slice.clone())),
        }
    }

    pub(crate) fn to_bytes(&self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.reader().read_to_end(&mut bytes).map(|_| bytes)
    }

    pub(crate) fn len(&self) -> u64 {
        match self {
            Self::InMemory { bytes, .. } => bytes.len() as u64,
            Self::OnDisk(slice) => slice.len(),
        }
    }
}

impl Drop for Kept {
    fn drop(&mut self) {
        if let Self::InMemory { bytes, in_memory } = self {
            in_memory.fetch_sub(bytes.len(), Relaxed);
        }
    }
}

/// Takes one text after another. Writing never fails: [`Spool::finish`] reports the first error.
#[derive(Debug, Default)]
pub(crate) struct Spool {
    in_memory: Arc<AtomicUsize>,
    file: Option<Arc<fs::File>>,
    file_len: u64,
    /// Where the current text starts, once a part of it is in the file.
    start: Option<u64>,
    unwritten: Vec<u8>,
    error: Option<io::Error>,
}

impl Spool {
    /// Lets `append` add to the current text.
    #[inline]
    pub(crate) fn append(&mut self, append: impl FnOnce(&mut Vec<u8>)) {
        append(&mut self.unwritten);
        if self.unwritten.len() >= WRITE_BYTES && !self.fits_memory() {
            self.spill();
        }
    }

    /// Ends the current text.
    pub(crate) fn finish(&mut self) -> io::Result<Kept> {
        if self.fits_memory() {
            self.in_memory.fetch_add(self.unwritten.len(), Relaxed);
            let bytes = mem::take(&mut self.unwritten).into();
            return Ok(Kept::InMemory { bytes, in_memory: Arc::clone(&self.in_memory) });
        }
        self.spill();
        let range = self.start.take().unwrap_or(self.file_len)..self.file_len;
        let file = self.file.clone();
        if self.file_len >= FILE_BYTES || self.error.is_some() {
            (self.file, self.file_len) = (None, 0);
        }
        match self.error.take() {
            Some(error) => Err(error),
            None => Ok(Kept::OnDisk(Slice::new(file.expect("the text was just written"), range))),
        }
    }

    fn fits_memory(&self) -> bool {
        self.start.is_none() && self.in_memory.load(Relaxed) + self.unwritten.len() <= MEMORY_BYTES
    }

    fn spill(&mut self) {
        self.start.get_or_insert(self.file_len);
        if self.error.is_none() {
            self.error = self.write_to_file().err();
        }
        self.unwritten.clear();
    }

    fn write_to_file(&mut self) -> io::Result<()> {
        let file = match &self.file {
            Some(file) => file,
            None => self.file.insert(Arc::new(scratch_file()?)),
        };
        file.write_all_at(&self.unwritten, self.file_len).map_err(scratch_error)?;
        self.file_len += self.unwritten.len() as u64;
        Ok(())
    }
}

impl Write for Spool {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.append(|text| text.extend_from_slice(bytes));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn texts_come_back_whole_from_either_side_of_the_bound() {
        let mut spool = Spool::default();
        let mut keep = |byte: u8, len: usize| {
            for piece in vec![byte; len].chunks(100_000) {
                spool.write_all(piece).unwrap();
            }
            spool.finish().unwrap()
        };
        let sizes = [(b'a', MEMORY_BYTES - 1), (b'b', 2), (b'c', 3 * WRITE_BYTES), (b'd', 1)];
        let kept = sizes.map(|(byte, len)| keep(byte, len));
        let is_on_disk = kept.each_ref().map(|kept| matches!(kept, Kept::OnDisk(_)));
        assert_eq!(is_on_disk, [false, true, true, false]);
        for (kept, (byte, len)) in kept.into_iter().zip(sizes) {
            assert!(io::read_to_string(kept.reader()).unwrap().as_bytes() == vec![byte; len]);
        }
        assert!(matches!(keep(b'e', MEMORY_BYTES), Kept::InMemory { .. }));
    }
}
