//! Counts positions and calls, and logs the end of each call.

use std::time::Duration;

use perfectplay_problem::{GameId, RefusalCode};
use perfectplay_proto::wire::Outcome;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;
use tonic::{Code, Status};

const OUTCOMES: [&str; 5] = ["answered", "invalid", "over-limit", "rules", "internal"];
/// One row for each game, and a last for positions that name none.
type ByGameAndOutcome<T> = [[T; OUTCOMES.len()]; GameId::ALL.len() + 1];
type Labels<const N: usize> = [(&'static str, &'static str); N];
type Histograms = Family<Labels<1>, Histogram, fn() -> Histogram>;

/// The outcomes of one job, counted apart so that positions touch no shared counter.
#[derive(Default)]
pub(crate) struct OutcomeCounts(ByGameAndOutcome<u64>);

impl OutcomeCounts {
    #[inline]
    pub(crate) fn count(&mut self, game: Option<GameId>, outcome: &Outcome) {
        let column = match outcome.as_ref().map_err(|refusal| refusal.code()) {
            Ok(_) => 0,
            Err(RefusalCode::Invalid) => 1,
            Err(RefusalCode::OverLimit) => 2,
            Err(RefusalCode::Rules) => 3,
            Err(_) => 4,
        };
        self.0[game.map_or(GameId::ALL.len(), |game| game as usize)][column] += 1;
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
        let histogram = || Histogram::new(exponential_buckets(0.000_1, 4.0, 11));
        Self {
            positions: Default::default(),
            calls: Family::default(),
            call_seconds: Histograms::new_with_constructor(histogram),
            job_seconds: Histograms::new_with_constructor(histogram),
        }
    }
}

impl Metrics {
    pub(crate) fn record_job(&self, lane: &'static str, counts: &OutcomeCounts, latency: Duration) {
        let counts = self.positions.as_flattened().iter().zip(counts.0.as_flattened());
        for (counter, &count) in counts.filter(|&(_, &count)| count > 0) {
            counter.inc_by(count);
        }
        self.job_seconds.get_or_create(&[("lane", lane)]).observe(latency.as_secs_f64());
    }

    /// Logs and counts the end of a call.
    pub(crate) fn report_call(&self, method: &'static str, status: &Status, elapsed: Duration) {
        let (code, cause, seconds) = (status.code(), status.message(), elapsed.as_secs_f64());
        match code {
            Code::Ok | Code::Cancelled => tracing::debug!(?code, seconds, "call ended"),
            Code::Internal => tracing::error!(?code, cause, seconds, "call failed"),
            _ => tracing::info!(?code, cause, seconds, "call failed"),
        }
        self.calls
            .get_or_create(&[("method", method.to_owned()), ("code", format!("{code:?}"))])
            .inc();
        self.call_seconds.get_or_create(&[("method", method)]).observe(seconds);
    }

    pub(crate) fn registry(&self) -> Registry {
        let positions = Family::<Labels<2>, Counter>::default();
        let games = GameId::ALL.map(GameId::name).into_iter().chain(["none"]);
        for (game, row) in games.zip(&self.positions) {
            for (outcome, counter) in OUTCOMES.into_iter().zip(row) {
                let labels = [("game", game), ("outcome", outcome)];
                positions.get_or_create(&labels).inc_by(counter.get());
            }
        }
        let mut registry = Registry::with_prefix("perfectplay");
        registry.register("positions", "Positions given a result", positions);
        registry.register("calls", "Calls that have ended", self.calls.clone());
        let (calls, jobs) = (self.call_seconds.clone(), self.job_seconds.clone());
        registry.register("call_duration_seconds", "How long calls lasted", calls);
        registry.register("job_latency_seconds", "From a job's arrival to its results", jobs);
        registry
    }

    pub(crate) fn answered(&self) -> u64 {
        self.positions.as_flattened().iter().map(Counter::get).sum()
    }
}
