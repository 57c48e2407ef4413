//! Asks each replica for its limits, load and tables.

use futures_util::future::join_all;
use perfectplay_proto::v1::GetStatusResponse;
use serde::Serialize;

use crate::Error;
use crate::net::Target;

/// The limits, load and tables of one replica. It serialises as `perfectplay status` writes it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Status {
    /// The address that answered.
    pub server: String,
    /// The server's version.
    pub version: String,
    /// A name that the process drew at random when it started.
    pub replica: String,
    /// How many long jobs it runs at once.
    pub workers: u32,
    /// The jobs running now, quick ones included.
    pub busy_workers: u32,
    /// The positions that wait for a worker.
    pub queued_positions: u64,
    /// The positions given a result since the start.
    pub answered_positions: u64,
    /// The entries of the transposition table, for the direct method and for rules.
    pub table_entries: u64,
    /// Their memory, with all else that rules hold.
    pub table_bytes: u64,
    /// The look-ups that found a value.
    pub table_hits: u64,
    /// The look-ups that led to computing one.
    pub table_misses: u64,
    /// The entries dropped to make room.
    pub table_evictions: u64,
    /// The entries for the search method.
    pub search_entries: u64,
    /// Their memory.
    pub search_bytes: u64,
    /// The look-ups among them that found a value.
    #[serde(skip)]
    pub search_hits: u64,
    /// Those that led to computing one.
    #[serde(skip)]
    pub search_misses: u64,
    /// The Grundy table holds every pair with piles up to this.
    pub grundy_pile: u32,
    /// Its memory.
    pub grundy_bytes: u64,
    /// The most stones in Double Move.
    pub max_stones: u32,
    /// The largest pile in a game of several pairs.
    pub max_pile: u32,
    /// The most pairs in one game.
    pub max_pairs: u32,
    /// The most bytes in one request.
    pub max_message_size: u64,
    /// The most positions in one request.
    pub max_batch: u32,
    /// The ceiling on the table, and a second of the same size on all that rules hold.
    pub table_memory: u64,
    /// Whether it takes rules files.
    pub takes_rules: bool,
    /// The most time that a worker spends on one of their cases.
    pub max_case_millis: u64,
    /// The rules files that it holds compiled.
    pub rules_files: u64,
    /// Their games that have a table: one for each choice of parameters.
    pub rules_games: u64,
}

impl Status {
    fn new(server: String, status: GetStatusResponse) -> Self {
        let limits = status.limits.unwrap_or_default();
        let [table, search] = [status.table, status.search_table].map(Option::unwrap_or_default);
        Self {
            server,
            version: status.version,
            replica: status.replica,
            workers: status.workers,
            busy_workers: status.busy_workers,
            queued_positions: status.queued_positions,
            answered_positions: status.answered_positions,
            table_entries: table.entries,
            table_bytes: table.bytes,
            table_hits: table.hits,
            table_misses: table.misses,
            table_evictions: table.evictions,
            search_entries: search.entries,
            search_bytes: search.bytes,
            search_hits: search.hits,
            search_misses: search.misses,
            grundy_pile: status.grundy_pile,
            grundy_bytes: status.grundy_bytes,
            max_stones: limits.max_stones,
            max_pile: limits.max_pile,
            max_pairs: limits.max_pairs,
            max_message_size: limits.max_message_size,
            max_batch: limits.max_batch,
            table_memory: limits.table_memory,
            takes_rules: limits.takes_rules,
            max_case_millis: limits.max_case_millis,
            rules_files: status.rules_files,
            rules_games: status.rules_games,
        }
    }
}

/// The status of each replica that answers, and an error for each target where none does.
pub(crate) async fn ask_all(targets: &[Target]) -> (Vec<Status>, Vec<Error>) {
    let (mut found, mut errors) = (Vec::<Status>::new(), Vec::new());
    for reply in join_all(targets.iter().map(ask)).await.concat() {
        match reply {
            Ok(status) if found.iter().any(|seen| seen.replica == status.replica) => {}
            Ok(status) => found.push(status),
            Err(error) => errors.push(error),
        }
    }
    (found, errors)
}

/// The status at each address that answers, or one error if none does. `localhost` often has an
/// address where nothing listens.
async fn ask(target: &Target) -> Vec<Result<Status, Error>> {
    let mut routes = match target.routes().await {
        Ok(routes) => routes,
        Err(error) => return vec![Err(error)],
    };
    routes.sort_by(|a, b| a.name.cmp(&b.name));
    let asked = routes
        .iter()
        .map(|route| async { Ok(Status::new(route.name.clone(), route.status().await?)) });
    let (answers, errors): (Vec<_>, Vec<_>) =
        join_all(asked).await.into_iter().partition(Result::is_ok);
    let telling = errors.into_iter().max_by_key(|error| error.as_ref().err().map(Error::rank));
    if answers.is_empty() { Vec::from_iter(telling) } else { answers }
}
