//! What a call occupies until its last byte is sent.

use tokio::sync::oneshot;

use crate::memory::Lease;
use crate::transport::connection::InUse;

/// A call's place on the server. The bytes that HTTP/2 has yet to send share it, so that a caller
/// who reads nothing cannot pile up finished calls.
pub(super) struct Slot {
    pub(super) _lease: Lease,
    pub(super) _connection: InUse,
    pub(super) _released: oneshot::Sender<()>,
}
