//! Joins a stream's DATA frames into ones of an even size, before HTTP/2 sees them.
//!
//! An unread frame costs HTTP/2 up to 8 KiB, however small it is, and too many close the connection.
//! A caller with one position in each message would fill a window with 100,000. Reading them early is
//! no cure, since that opens the window and nothing holds the caller back. So a smaller frame passes
//! only when its call waits for bytes, or its request ends. Padded frames are left as they are.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::{io, mem};

use bytes::{Buf, BufMut, BytesMut};
use futures_util::{StreamExt, TryStreamExt, stream};
use parking_lot::Mutex;
use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::sync::Notify;
use tokio_util::codec::{FramedRead, LengthDelimitedCodec};
use tokio_util::io::StreamReader;

/// Further calls on one connection wait in the client.
pub(crate) const MOST_CALLS: u32 = 64;
/// tonic does not tell a call the number of its stream, so this header is added to each request.
pub(crate) const STREAM_HEADER: &str = "perfectplay-stream";
/// A frame starts with its length in three bytes, its type, its flags and its stream.
const HEAD_BYTES: usize = 9;
const LONGEST_FRAME: usize = 16 << 10;
const PREFACE_BYTES: usize = 24;
const DATA: u8 = 0;
const HEADERS: u8 = 1;
const RST_STREAM: u8 = 3;
const CONTINUATION: u8 = 9;
const END_HEADERS: u8 = 4;
const PADDED: u8 = 8;
/// Such a frame just fills the buffer that HTTP/2 keeps for it.
const JOINED_BYTES: usize = (8 << 10) - HEAD_BYTES;

/// The streams of a connection whose calls wait for bytes.
#[derive(Default)]
pub(crate) struct Waiting {
    streams: Mutex<BTreeSet<u32>>,
    added: Notify,
}

impl Waiting {
    pub(crate) fn add(&self, stream: u32) {
        self.streams.lock().insert(stream);
        self.added.notify_one();
    }

    pub(crate) fn remove(&self, stream: u32) -> bool {
        self.streams.lock().remove(&stream)
    }
}

/// What `peer` sends, with its frames joined.
pub(super) fn joined(mut peer: impl AsyncRead + Unpin, waiting: Arc<Waiting>) -> impl AsyncRead {
    let bytes = stream::once(async move {
        let mut preface = [0; PREFACE_BYTES];
        peer.read_exact(&mut preface).await?;
        let frames = LengthDelimitedCodec::builder()
            .length_field_length(3)
            .length_adjustment(HEAD_BYTES as isize)
            .num_skip(0)
            .max_frame_length(LONGEST_FRAME)
            .new_read(peer);
        let joiner = Joiner { frames, waiting, held: BTreeMap::new() };
        let rest = stream::try_unfold(joiner, async |mut joiner| {
            io::Result::Ok(joiner.next().await?.map(|bytes| (bytes, joiner)))
        });
        io::Result::Ok(stream::iter([Ok(preface[..].into())]).chain(rest))
    });
    StreamReader::new(bytes.try_flatten())
}

struct Joiner<R> {
    frames: FramedRead<R, LengthDelimitedCodec>,
    waiting: Arc<Waiting>,
    /// The data that is held back, by stream.
    held: BTreeMap<u32, BytesMut>,
}

impl<R: AsyncRead + Unpin> Joiner<R> {
    /// The next whole frames, which may be none. Nothing once the peer has closed.
    async fn next(&mut self) -> io::Result<Option<BytesMut>> {
        if let Some(&id) = self.held.keys().find(|&&id| self.waiting.remove(id)) {
            return Ok(Some(data_frames(self.held.remove_entry(&id))));
        }
        tokio::select! {
            frame = self.frames.next() => Ok(frame.transpose()?.map(|frame| self.take(frame))),
            () = self.waiting.added.notified() => Ok(Some(BytesMut::new())),
        }
    }

    /// The frames to pass on, now that this one has come.
    fn take(&mut self, mut frame: BytesMut) -> BytesMut {
        let (kind, flags, id) = (frame[3], frame[4], (&frame[5..]).get_u32() & (u32::MAX >> 1));
        let has_headers = matches!(kind, HEADERS | CONTINUATION);
        // No frame may come between the parts of a call's headers.
        let must_clear = has_headers && flags & END_HEADERS == 0;
        let mut frames = if must_clear || self.held.len() > MOST_CALLS as usize {
            data_frames(mem::take(&mut self.held))
        } else if (kind, flags) == (DATA, 0) {
            let mut data = self.held.remove(&id).unwrap_or_default();
            data.extend_from_slice(&frame[HEAD_BYTES..]);
            let whole = data.split_to(data.len() - data.len() % JOINED_BYTES);
            self.held.extend((!data.is_empty()).then_some((id, data)));
            return data_frames([(id, whole)]);
        } else if has_headers || matches!(kind, DATA | RST_STREAM) {
            data_frames(self.held.remove_entry(&id))
        } else {
            BytesMut::new()
        };
        if has_headers && !must_clear {
            name_stream(&mut frame, id);
        }
        frames.unsplit(frame);
        frames
    }
}

/// Adds [`STREAM_HEADER`] to the last frame of some headers.
fn name_stream(frame: &mut BytesMut, id: u32) {
    // In HPACK, this is a field that leaves the table of headers as it is.
    let (name, value) = (STREAM_HEADER.as_bytes(), id.to_string());
    let field = [&[0, name.len() as u8], name, &[value.len() as u8], value.as_bytes()].concat();
    let len = frame.len() - HEAD_BYTES + field.len();
    // A further frame is the last resort: after malformed headers, it would close the connection.
    if len <= LONGEST_FRAME && frame[4] & PADDED == 0 {
        (&mut frame[..]).put_uint(len as u64, 3);
        frame.extend_from_slice(&field);
    } else {
        frame[4] &= !END_HEADERS;
        put_frame(frame, [CONTINUATION, END_HEADERS], id, &field);
    }
}

fn data_frames(streams: impl IntoIterator<Item = (u32, BytesMut)>) -> BytesMut {
    let mut frames = BytesMut::new();
    for (id, data) in streams {
        data.chunks(JOINED_BYTES).for_each(|part| put_frame(&mut frames, [DATA, 0], id, part));
    }
    frames
}

fn put_frame(frames: &mut BytesMut, kind_and_flags: [u8; 2], id: u32, content: &[u8]) {
    frames.put_uint(content.len() as u64, 3);
    frames.put_slice(&kind_and_flags);
    frames.put_u32(id);
    frames.put_slice(content);
}
