//! A message that tonic carries as it is.

use prost::bytes::{Buf, BufMut, Bytes};
use prost::encoding::{DecodeContext, WireType};
use prost::{DecodeError, Message};

/// The protobuf bytes of a request or a reply, which [`wire`](crate::wire) reads and writes. It can
/// only be a whole message, and never a field of another.
#[derive(Clone, Debug, Default)]
pub struct Encoded(pub Bytes);

impl Message for Encoded {
    fn encode_raw(&self, out: &mut impl BufMut) {
        out.put_slice(&self.0);
    }

    fn encoded_len(&self) -> usize {
        self.0.len()
    }

    fn merge(&mut self, mut message: impl Buf) -> Result<(), DecodeError> {
        self.0 = message.copy_to_bytes(message.remaining());
        Ok(())
    }

    fn merge_field(
        &mut self,
        _: u32,
        _: WireType,
        _: &mut impl Buf,
        _: DecodeContext,
    ) -> Result<(), DecodeError> {
        unreachable!("`merge` takes the whole message")
    }

    fn clear(&mut self) {
        self.0.clear();
    }
}
