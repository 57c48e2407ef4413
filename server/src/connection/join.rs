//! Joins a stream's DATA frames into ones of an even size, before HTTP/2 sees them.
//!
//! HTTP/2 spends about 250 bytes on each unread frame, and closes a connection that has too many. A
//! caller with one position in each message would fill a window with 100,000. Reading them early is
//! no cure, since that opens the window and nothing holds the caller back.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;
use std::{io, mem};

use bytes::{Buf, BufMut, BytesMut};
use futures_util::{StreamExt, TryStreamExt, stream};
use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::sync::Semaphore;
use tokio::time::{Instant, sleep_until};
use tokio_util::codec::{FramedRead, LengthDelimitedCodec};
use tokio_util::io::StreamReader;

use super::MOST_CALLS;

/// A frame starts with its length in three bytes, its type, its flags and its stream.
const HEAD_BYTES: usize = 9;
const LONGEST_FRAME: usize = 16 << 10;
const PREFACE_BYTES: usize = 24;
const DATA: u8 = 0;
const HEADERS: u8 = 1;
const WINDOW_UPDATE: u8 = 8;
const END_HEADERS: u8 = 4;
/// Such a frame just fills the buffer that HTTP/2 keeps for it. Other sizes waste up to half.
const JOINED_BYTES: usize = (8 << 10) - HEAD_BYTES;
/// A smaller frame passes only while fewer than this many are unread.
const UNREAD_FRAMES: usize = 64;
/// No byte is held back for longer, since the unread frames may be those of another call.
const LONGEST_HOLD: Duration = Duration::from_millis(100);

/// How many more small frames of a connection may pass.
pub(crate) struct SmallFrames(Semaphore);

impl SmallFrames {
    pub(super) fn new() -> Arc<Self> {
        Arc::new(Self(Semaphore::new(UNREAD_FRAMES)))
    }

    /// Notes that a call has read a frame with `len` bytes of data.
    pub(crate) fn note_read(&self, len: usize) {
        if len < JOINED_BYTES && self.0.available_permits() < UNREAD_FRAMES {
            self.0.add_permits(1);
        }
    }

    /// What `peer` sends, with its frames joined.
    pub(super) fn join(self: Arc<Self>, peer: impl AsyncRead + Unpin) -> impl AsyncRead {
        let joiner = stream::once(async move {
            let (mut peer, mut preface) = (peer, [0; PREFACE_BYTES]);
            peer.read_exact(&mut preface).await?;
            let frames = LengthDelimitedCodec::builder()
                .length_field_length(3)
                .length_adjustment(HEAD_BYTES as isize)
                .num_skip(0)
                .max_frame_length(LONGEST_FRAME)
                .new_read(peer);
            let joiner = Joiner { frames, small: self, held: BTreeMap::new(), due: Instant::now() };
            let rest = stream::try_unfold(joiner, async |mut joiner| {
                io::Result::Ok(joiner.next().await?.map(|bytes| (bytes, joiner)))
            });
            io::Result::Ok(stream::iter([Ok(preface[..].into())]).chain(rest))
        });
        StreamReader::new(joiner.try_flatten())
    }
}

struct Joiner<R> {
    frames: FramedRead<R, LengthDelimitedCodec>,
    small: Arc<SmallFrames>,
    /// The data that is held back, by stream.
    held: BTreeMap<u32, BytesMut>,
    due: Instant,
}

impl<R: AsyncRead + Unpin> Joiner<R> {
    /// The next whole frames.
    async fn next(&mut self) -> io::Result<Option<BytesMut>> {
        loop {
            let frame = tokio::select! {
                biased;
                () = sleep_until(self.due), if !self.held.is_empty() => {
                    return Ok(Some(data_frames(mem::take(&mut self.held))));
                }
                frame = self.frames.next() => frame.transpose()?,
                Ok(permit) = self.small.0.acquire(), if !self.held.is_empty() => {
                    permit.forget();
                    return Ok(Some(data_frames(self.held.pop_last())));
                }
            };
            let Some(frame) = frame else { return Ok(None) };
            let (kind, flags, id) = (frame[3], frame[4], (&frame[5..]).get_u32());
            let mut earlier = if self.held.len() > MOST_CALLS as usize
                // No frame may come between the parts of a call's headers.
                || kind == HEADERS && flags & END_HEADERS == 0
            {
                data_frames(mem::take(&mut self.held))
            } else if (kind, flags) == (DATA, 0) {
                if self.held.is_empty() {
                    self.due = Instant::now() + LONGEST_HOLD;
                }
                let mut data = self.held.remove(&id).unwrap_or_default();
                data.extend_from_slice(&frame[HEAD_BYTES..]);
                let whole = data.split_to(data.len() - data.len() % JOINED_BYTES);
                if !data.is_empty() {
                    self.held.insert(id, data);
                }
                if whole.is_empty() {
                    continue;
                }
                return Ok(Some(data_frames([(id, whole)])));
            } else if kind == WINDOW_UPDATE {
                BytesMut::new()
            } else {
                data_frames(self.held.remove_entry(&id))
            };
            earlier.unsplit(frame);
            return Ok(Some(earlier));
        }
    }
}

fn data_frames(streams: impl IntoIterator<Item = (u32, BytesMut)>) -> BytesMut {
    let mut frames = BytesMut::new();
    for (id, data) in streams {
        for part in data.chunks(JOINED_BYTES) {
            frames.put_uint(part.len() as u64, 3);
            frames.put_slice(&[DATA, 0]);
            frames.put_u32(id);
            frames.put_slice(part);
        }
    }
    frames
}
