//! `serve`: runs the server until a signal stops it.

use std::io;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::{Args, ValueEnum, value_parser};
use perfectplay_server::{Config, Security, ServeError, Server, TlsFiles, socket};
use tokio::net::TcpListener;
use tokio::signal::unix::{SignalKind, signal};
use tokio_util::sync::CancellationToken;
use tracing::level_filters::LevelFilter;

use crate::cli::flags::values::{self, address};
use crate::cli::flags::{Resources, defaults, secret_file, token_file};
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
    /// The first size of a call's flow-control window, which grows for distant callers
    #[arg(long, value_name = "SIZE", env = "PERFECTPLAY_STREAM_WINDOW")]
    #[arg(default_value = defaults::STREAM_WINDOW.as_str())]
    #[arg(value_parser = values::size_in(64 << 10..=16 << 20))]
    stream_window: u64,
    /// How long a caller may stall while others wait for its memory or its slot
    #[arg(long, value_name = "TIME", env = "PERFECTPLAY_STALL_TIMEOUT")]
    #[arg(default_value = defaults::STALL_TIMEOUT.as_str(), value_parser = values::duration)]
    stall_timeout: Duration,
}

#[derive(Args)]
#[command(next_help_heading = "Access")]
struct Access {
    /// Accept only the bearer tokens in this file, one a line
    #[arg(long, value_name = "FILE", env = "PERFECTPLAY_TOKEN_FILE")]
    token_file: Option<PathBuf>,
    /// Serve TLS with this PEM certificate chain
    #[arg(long, value_name = "FILE", env = "PERFECTPLAY_TLS_CERT", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// The key of that certificate
    #[arg(long, value_name = "FILE", env = "PERFECTPLAY_TLS_KEY", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    /// Accept only clients with a certificate from this authority
    #[arg(long, value_name = "FILE", env = "PERFECTPLAY_TLS_CLIENT_CA", requires = "tls_cert")]
    tls_client_ca: Option<PathBuf>,
    /// Listen beyond loopback with neither tokens nor client certificates
    #[arg(long, env = "PERFECTPLAY_ALLOW_ANONYMOUS")]
    #[arg(value_parser = clap::builder::BoolishValueParser::new())]
    allow_anonymous: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum LogFormat {
    Text,
    Json,
}

impl Access {
    fn security(&self) -> Result<Security, CommandError> {
        let mut security = Security::default();
        if let Some(path) = &self.token_file {
            security.tokens = Some(token_file(path)?);
        }
        if let (Some(certificate), Some(key)) = (&self.tls_cert, &self.tls_key) {
            security.tls = Some(TlsFiles {
                certificate: secret_file("--tls-cert", certificate)?,
                key: secret_file("--tls-key", key)?,
                client_ca: match &self.tls_client_ca {
                    Some(path) => Some(secret_file("--tls-client-ca", path)?),
                    None => None,
                },
            });
        }
        Ok(security)
    }
}

pub(super) fn serve(args: ServeArgs) -> Result<Exit, CommandError> {
    let security = args.access.security()?;
    if !(args.listen.ip().is_loopback() || security.authenticates() || args.access.allow_anonymous)
    {
        return Err(CommandError::Usage(format!(
            "{} is open to other machines: give --token-file or --tls-client-ca, \
             or else --allow-anonymous",
            args.listen
        )));
    }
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
        let server = Server::new(config, security).map_err(|error| match error {
            ServeError::Tokens(cause) => CommandError::Usage(cause),
            ServeError::Tls(cause) => {
                CommandError::Usage(format!("cannot use --tls-cert, its key or authority: {cause}"))
            }
        })?;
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
        let served = tokio::spawn(server.serve(listener, stop.cancelled_owned())).await;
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
