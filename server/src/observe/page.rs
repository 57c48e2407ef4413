//! The page at `/metrics`, for Prometheus. docs/operations.md lists the metrics.

use prometheus_client::encoding::text;
use prometheus_client::metrics::counter::ConstCounter;
use prometheus_client::metrics::gauge::ConstGauge;
use prometheus_client::registry::Registry;

use super::Snapshot;

pub(crate) fn metrics_page(now: &Snapshot) -> Result<String, std::fmt::Error> {
    let (mut registry, usage) = (Registry::with_prefix("perfectplay"), now.tables);
    now.metrics.register(&mut registry);
    for (name, help, value) in [
        ("queued_positions", "Positions that wait for a worker", now.queued_positions as f64),
        (
            "oldest_wait_seconds",
            "The age of the oldest job that waits",
            now.oldest_wait.as_secs_f64(),
        ),
        ("workers", "Workers in each lane", now.config.workers as f64),
        ("busy_workers", "Jobs running now, in both lanes", now.busy_workers as f64),
        ("open_calls", "Calls in progress, health checks aside", now.open_calls as f64),
        ("request_bytes", "Shared request memory in use", now.request_bytes as f64),
        ("reply_bytes", "Shared reply memory in use", now.reply_bytes as f64),
        ("window_bytes", "Memory of requests that are read ahead", now.window_bytes as f64),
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
