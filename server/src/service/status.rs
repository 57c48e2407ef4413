//! The reply to `GetStatus`.

use perfectplay_proto::v1;

use crate::state::State;

pub(super) fn status(State { config, replica, workers, .. }: &State) -> v1::GetStatusResponse {
    let (limits, usage) = (workers.solver.limits(), workers.solver.usage());
    let case_millis = limits.max_case_time.as_nanos().div_ceil(1_000_000);
    v1::GetStatusResponse {
        version: env!("CARGO_PKG_VERSION").to_owned(),
        replica: replica.clone(),
        limits: Some(v1::Limits {
            max_stones: limits.max_stones,
            max_pile: limits.max_pile,
            max_pairs: limits.max_pairs,
            max_message_size: config.max_message_size as u64,
            max_batch: config.max_batch.try_into().unwrap_or(u32::MAX),
            table_memory: config.table_memory as u64,
            takes_rules: limits.takes_rules,
            max_case_millis: case_millis.try_into().unwrap_or(u64::MAX),
        }),
        workers: config.workers as u32,
        busy_workers: workers.pool.busy_workers() as u32,
        queued_positions: workers.pool.queued_positions() as u64,
        answered_positions: workers.metrics.answered(),
        table: Some(usage.direct.into()),
        search_table: Some(usage.search.into()),
        grundy_pile: usage.grundy_pile,
        grundy_bytes: usage.grundy_bytes,
        rules_files: usage.rules_files,
        rules_games: usage.rules_games,
    }
}
