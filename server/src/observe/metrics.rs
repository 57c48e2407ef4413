//! Prometheus metrics. docs/operations.md lists them.

use std::time::Duration;

use perfectplay_proto::wire::Outcome;
use perfectplay_solver::{Game, RefusalCode};
use prometheus_client::encoding::text;
use prometheus_client::metrics::counter::{ConstCounter, Counter};
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::ConstGauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;
use tonic::Code;

use crate::state::State;
use crate::work::Lane;

const OUTCOMES: [&str; 4] = ["answered", "invalid", "over-limit", "internal"];
/// One row for each game, and a last for positions that name none.
type ByGameAndOutcome<T> = [[T; OUTCOMES.len()]; Game::ALL.len() + 1];
type Labels<const N: usize> = [(&'static str, &'static str); N];
type Histograms = Family<Labels<1>, Histogram, fn() -> Histogram>;

/// The outcomes of one job, counted apart so that positions touch no shared counter.
#[derive(Default)]
pub(crate) struct OutcomeCounts(ByGameAndOutcome<u64>);

impl OutcomeCounts {
    #[inline]
    pub(crate) fn count(&mut self, game: Option<Game>, outcome: &Outcome) {
        let column = match outcome.as_ref().map_err(|refusal| refusal.code()) {
            Ok(_) => 0,
            Err(RefusalCode::Invalid) => 1,
            Err(RefusalCode::OverLimit) => 2,
            Err(_) => 3,
        };
        self.0[game.map_or(Game::ALL.len(), |game| game as usize)][column] += 1;
    }
}

pub(crate) struct Metrics {
    positions: ByGameAndOutcome<Counter>,
    calls: Family<[(&'static str, String); 2], Counter>,
    call_seconds: Histograms,
    job_seconds: Histograms,
}

impl Default for Metrics {
    fn default() -> Self {
        let histograms = || {
            Histograms::new_with_constructor(|| {
                Histogram::new(exponential_buckets(0.000_1, 4.0, 11))
            })
        };
        Self {
            positions: Default::default(),
            calls: Family::default(),
            call_seconds: histograms(),
            job_seconds: histograms(),
        }
    }
}

impl Metrics {
    pub(crate) fn record_job(&self, lane: Lane, counts: &OutcomeCounts, latency: Duration) {
        let counts = self.positions.as_flattened().iter().zip(counts.0.as_flattened());
        for (counter, &count) in counts.filter(|&(_, &count)| count > 0) {
            counter.inc_by(count);
        }
        self.job_seconds.get_or_create(&[("lane", lane.name())]).observe(latency.as_secs_f64());
    }

    pub(crate) fn record_call(&self, method: &'static str, code: Code, elapsed: Duration) {
        self.calls
            .get_or_create(&[("method", method.to_owned()), ("code", format!("{code:?}"))])
            .inc();
        self.call_seconds.get_or_create(&[("method", method)]).observe(elapsed.as_secs_f64());
    }

    pub(crate) fn answered(&self) -> u64 {
        self.positions.as_flattened().iter().map(Counter::get).sum()
    }
}

/// The page at `/metrics`.
pub(crate) fn render(state: &State) -> Result<String, std::fmt::Error> {
    let (metrics, pool, usage) = (&state.metrics, &state.pool, state.solver.usage());
    let mut registry = Registry::with_prefix("perfectplay");

    let positions = Family::<Labels<2>, Counter>::default();
    for (game, row) in Game::ALL.map(Game::name).into_iter().chain(["none"]).zip(&metrics.positions)
    {
        for (outcome, counter) in OUTCOMES.into_iter().zip(row) {
            positions.get_or_create(&[("game", game), ("outcome", outcome)]).inc_by(counter.get());
        }
    }
    registry.register("positions", "Positions given a result", positions);
    registry.register("calls", "Calls that have ended", metrics.calls.clone());
    registry.register(
        "call_duration_seconds",
        "How long calls lasted",
        metrics.call_seconds.clone(),
    );
    registry.register(
        "job_latency_seconds",
        "From a job's arrival to its results",
        metrics.job_seconds.clone(),
    );

    let reply_bytes: usize = Lane::ALL.iter().map(|&lane| state.reply_bytes[lane].in_use()).sum();
    for (name, help, value) in [
        ("queued_positions", "Positions that wait for a worker", pool.queued_positions() as f64),
        (
            "oldest_wait_seconds",
            "The age of the oldest job that waits",
            pool.oldest_wait().as_secs_f64(),
        ),
        ("workers", "Workers in each lane", state.config.workers as f64),
        ("busy_workers", "Jobs running now, in both lanes", pool.busy_workers() as f64),
        ("open_calls", "Calls in progress, health checks aside", state.call_slots.in_use() as f64),
        ("request_bytes", "Shared request memory in use", state.request_bytes.in_use() as f64),
        ("reply_bytes", "Shared reply memory in use", reply_bytes as f64),
        ("table_entries", "Table entries of the direct method", usage.direct.entries as f64),
        ("table_bytes", "Their memory", usage.direct.bytes as f64),
        ("search_table_bytes", "Memory of the search method's entries", usage.search.bytes as f64),
        ("grundy_table_bytes", "Memory of the Grundy table", usage.grundy_bytes as f64),
    ] {
        registry.register(name, help, ConstGauge::new(value));
    }
    for (name, help, value) in [
        ("table_hits", "Look-ups of the direct method that found a value", usage.direct.hits),
        ("table_misses", "Look-ups that led to computing one", usage.direct.misses),
        ("table_evictions", "Entries dropped to make room", usage.direct.evictions),
    ] {
        registry.register(name, help, ConstCounter::new(value));
    }

    let mut page = String::new();
    text::encode(&mut page, &registry).map(|()| page)
}
