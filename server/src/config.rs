//! The settings of a server, and their defaults.

use std::num::NonZero;
use std::thread;
use std::time::Duration;

use perfectplay_solver::{Limits, Solver};

use crate::Source;

/// The resources and limits of a server. docs/operations.md describes each.
#[derive(Clone, Debug)]
pub struct Config {
    /// The largest positions.
    pub limits: Limits,
    /// The most bytes in a request message, before and after decompression.
    pub max_message_size: usize,
    /// The most positions in a request message.
    pub max_batch: usize,
    /// The ceiling on the direct method's table entries, and a second on all that rules hold.
    pub table_memory: usize,
    /// The workers in each lane.
    pub workers: usize,
    /// The most open connections.
    pub max_connections: usize,
    /// The most calls in progress, health checks aside.
    pub max_streams: usize,
    /// The least flow-control window of a call: the bytes that may be sent and not yet read.
    pub stream_window: u32,
    /// How long a caller may make no progress while it holds what others are waiting for.
    pub stall_timeout: Duration,
    /// How long accepted work may go on after the signal to stop.
    pub drain: Duration,
}

impl Config {
    /// The defaults, with one worker. [`Config::default`] has one for each core instead.
    pub const DEFAULTS: Self = Self {
        limits: Limits::DEFAULT,
        max_message_size: 16 << 20,
        max_batch: 65_536,
        table_memory: Solver::DEFAULT_TABLE_MEMORY,
        workers: 1,
        max_connections: 512,
        max_streams: 128,
        stream_window: 64 << 10,
        stall_timeout: Duration::from_secs(10),
        drain: Duration::from_secs(20),
    };
}

impl Default for Config {
    fn default() -> Self {
        Self { workers: thread::available_parallelism().map_or(1, NonZero::get), ..Self::DEFAULTS }
    }
}

/// Who may call. The server reads each source again as it runs.
#[derive(Clone, Default)]
pub struct Security {
    /// The accepted bearer tokens. With none, no token is asked for.
    pub tokens: Option<Source<Vec<String>>>,
    /// Serve over TLS.
    pub tls: Option<TlsFiles>,
}

/// Certificates and keys, as PEM.
#[derive(Clone)]
pub struct TlsFiles {
    /// The server's certificate chain.
    pub certificate: Source<Vec<u8>>,
    /// Its private key.
    pub key: Source<Vec<u8>>,
    /// The authority that must have signed each client's certificate.
    pub client_ca: Option<Source<Vec<u8>>>,
}

impl Security {
    /// Whether callers must prove who they are.
    pub fn authenticates(&self) -> bool {
        self.tokens.is_some() || self.tls.as_ref().is_some_and(|tls| tls.client_ca.is_some())
    }
}
