//! The settings of a server, and their defaults.

use std::num::NonZero;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use perfectplay_games::Solver;
use perfectplay_problem::Limits;
use tokio_rustls::TlsAcceptor;

/// The resources and limits of a server. docs/service.md describes each.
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
    /// The window of a call: the bytes that may be sent and not yet read.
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
        stream_window: 2 << 20,
        stall_timeout: Duration::from_secs(10),
        drain: Duration::from_secs(20),
    };
}

impl Default for Config {
    fn default() -> Self {
        Self { workers: thread::available_parallelism().map_or(1, NonZero::get), ..Self::DEFAULTS }
    }
}

/// Whether a bearer token is accepted now.
pub type AcceptsToken = Arc<dyn Fn(&str) -> bool + Send + Sync>;
/// The settings of TLS for a new connection. While there are none, nobody is let in.
pub type CurrentTls = Arc<dyn Fn() -> Option<TlsAcceptor> + Send + Sync>;

/// Who may call. The default asks for no token, and serves plain HTTP/2.
#[derive(Clone, Default)]
pub struct Security {
    /// Ask each caller for a token.
    pub tokens: Option<AcceptsToken>,
    /// Serve over TLS.
    pub tls: Option<CurrentTls>,
}
