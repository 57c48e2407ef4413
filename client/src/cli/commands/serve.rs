//! `serve`: runs the server until a signal stops it.

use std::io;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use clap::{Args, ValueEnum, value_parser};
use perfectplay_server::{Config, Server, socket};
use tokio::net::TcpListener;
use tokio::signal::unix::{SignalKind, signal};
use tokio_util::sync::CancellationToken;
use tracing::level_filters::LevelFilter;

use crate::cli::flags::values::{self, address};
use crate::cli::flags::{Access, Resources, defaults};
use crate::cli::output::start_logging;
use crate::cli::session::start_runtime;
use crate::cli::{CommandError, Exit, help};

const EXAMPLES: &[(&str, &str)] = &[(
    "Serve gRPC on port 50051 of this machine, and metrics on port 9090",
    "perfectplay serve --metrics-listen 127.0.0.1:9090",
)];

#[derive(Args)]
#[command(after_help = help::examples(EXAMPLES))]
pub(crate) struct ServeArgs {
    /// The address for gRPC; [::] is every address of IPv4 and IPv6, and port 0 picks a free one
    #[arg(long, value_name = "ADDR", env = "PERFECTPLAY_LISTEN")]
    #[arg(default_value = "127.0.0.1:50051", value_parser = address)]
    listen: SocketAddr,
    /// The address for /metrics, /healthz and /readyz, in plain HTTP with no authentication
    #[arg(long, value_name = "ADDR", env = "PERFECTPLAY_METRICS_LISTEN", value_parser = address)]
    metrics_listen: Option<SocketAddr>,
    /// How long accepted work may go on after SIGTERM
    #[arg(long, value_name = "TIME", env = "PERFECTPLAY_DRAIN")]
    #[arg(default_value = defaults::DRAIN.as_str(), value_parser = values::duration)]
    drain: Duration,
    /// How to write logs; RUST_LOG sets their level
    #[arg(long, value_name = "FORMAT", env = "PERFECTPLAY_LOG_FORMAT", default_value = "text")]
    log_format: LogFormat,
    /// Refuse rules files, and solve only the built-in games
    #[arg(long, env = "PERFECTPLAY_NO_RULES")]
    #[arg(value_parser = clap::builder::BoolishValueParser::new())]
    no_rules: bool,
    #[command(flatten)]
    access: Access,
    #[command(flatten)]
    resources: Resources,
    /// The most open connections
    #[arg(long, value_name = "N", env = "PERFECTPLAY_MAX_CONNECTIONS")]
    #[arg(default_value_t = Config::DEFAULTS.max_connections as u32)]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    max_connections: u32,
    /// The most calls in progress, health checks aside
    #[arg(long, value_name = "N", env = "PERFECTPLAY_MAX_STREAMS")]
    #[arg(default_value_t = Config::DEFAULTS.max_streams as u32)]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    max_streams: u32,
    /// The bytes of a call that may be sent and not yet read; distant callers need many
    #[arg(long, value_name = "SIZE", env = "PERFECTPLAY_STREAM_WINDOW")]
    #[arg(default_value = defaults::STREAM_WINDOW.as_str())]
    #[arg(value_parser = values::size_in(64 << 10..=16 << 20))]
    stream_window: u64,
    /// How long a caller may stall while others wait for its memory or its slot
    #[arg(long, value_name = "TIME", env = "PERFECTPLAY_STALL_TIMEOUT")]
    #[arg(default_value = defaults::STALL_TIMEOUT.as_str(), value_parser = values::duration)]
    stall_timeout: Duration,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum LogFormat {
    Text,
    Json,
}

pub(super) fn serve(args: ServeArgs) -> Result<Exit, CommandError> {
    let security = args.access.security(args.listen)?;
    let mut config = Config {
        max_connections: args.max_connections as usize,
        max_streams: args.max_streams as usize,
        stream_window: args.stream_window as u32,
        stall_timeout: args.stall_timeout,
        drain: args.drain,
        ..args.resources.config()
    };
    config.limits.takes_rules = !args.no_rules;
    start_logging(LevelFilter::INFO, args.log_format == LogFormat::Json);
    let workers = config.workers;
    start_runtime(workers.div_ceil(2), workers)?.block_on(async {
        let tls = security.tls.is_some();
        let server = Server::start(config);
        let stop = stop_on_signal().map_err(CommandError::cannot_start)?;
        tokio::spawn(return_free_memory(server.rules_memory_counter()));
        let (listener, address) = bind(args.listen).await?;
        if let Some(address) = args.metrics_listen {
            let (listener, address) = bind(address).await?;
            tokio::spawn(server.monitor(listener));
            tracing::info!(%address, "serving metrics");
        }
        let version = env!("CARGO_PKG_VERSION");
        tracing::info!(%address, workers, tls, version, "listening");
        // On a worker thread, so that a new connection needs no hop to another.
        let served = tokio::spawn(server.serve(listener, security, stop.cancelled_owned())).await;
        served.map_err(|panic| CommandError::Service(panic.to_string()))?;
        tracing::info!("stopped");
        Ok(Exit::Ok)
    })
}

/// The allocator gives pages back only while it is in use, so a server at rest would stay at its
/// peak. It also waits a second first, in which rules can take and free several times their limit.
async fn return_free_memory(taken_by_rules: impl Fn() -> u64) {
    const LONGEST_WAIT: Duration = Duration::from_secs(5);
    const TICK: Duration = Duration::from_millis(50);
    const MOST_TAKEN_BYTES: u64 = 32 << 20;
    loop {
        let (started, taken_before) = (Instant::now(), taken_by_rules());
        while started.elapsed() < LONGEST_WAIT && taken_by_rules() - taken_before < MOST_TAKEN_BYTES
        {
            tokio::time::sleep(TICK).await;
        }
        mimalloc::collect(true);
    }
}

async fn bind(address: SocketAddr) -> Result<(TcpListener, SocketAddr), CommandError> {
    let failed = |error| CommandError::Service(format!("cannot listen on {address}: {error}"));
    let listener = socket::listen(address).await.map_err(failed)?;
    let bound = listener.local_addr().map_err(failed)?;
    Ok((listener, bound))
}

/// The first SIGTERM or SIGINT starts the drain, and a second ends the process.
fn stop_on_signal() -> io::Result<CancellationToken> {
    let (mut terminate, mut interrupt) =
        (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    let stop = CancellationToken::new();
    let first = stop.clone();
    tokio::spawn(async move {
        loop {
            let kind = tokio::select! {
                _ = terminate.recv() => SignalKind::terminate(),
                _ = interrupt.recv() => SignalKind::interrupt(),
            };
            if first.is_cancelled() {
                std::process::exit(128 + kind.as_raw_value());
            }
            first.cancel();
        }
    });
    Ok(stop)
}
