//! Who holds a share of the server.

use std::net::IpAddr;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

/// What the server can tell users apart by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Caller {
    /// A hash of the token.
    Token(u64),
    Address(IpAddr),
    ThisProcess,
}

/// One call or connection of a caller. A caller's newer ones sort after its older ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Owner {
    pub(super) caller: Caller,
    pub(super) number: u64,
}

impl Owner {
    pub(crate) fn new(caller: Caller) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self { caller, number: NEXT.fetch_add(1, Relaxed) }
    }
}
