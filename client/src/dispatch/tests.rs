//! Failover, with scripted replicas and paused time.

use std::time::Duration;

use futures_util::future::join_all;
use perfectplay_problem::Refusal;
use tokio::time::{advance, sleep};
use tonic::Status;

use super::Cost::{self, Cheap, Costly, Unknown};
use super::fake::{FakeReplicas, Script, batch};
use super::link::LinkKind;
use super::{AnalysisLinks, SolveLinks, start};

const RETRY_FOR: Duration = Duration::from_secs(30);
const NEVER: u64 = 1_000_000_000;

/// Sends `count` positions, each in a batch of its own, and returns who answered each.
async fn solve(
    replicas: &FakeReplicas<impl LinkKind>,
    count: u64,
    cost: Cost,
) -> Vec<Result<usize, Refusal>> {
    solve_retrying_for(RETRY_FOR, replicas, count, cost).await
}

async fn solve_retrying_for(
    retry_for: Duration,
    replicas: &FakeReplicas<impl LinkKind>,
    count: u64,
    cost: Cost,
) -> Vec<Result<usize, Refusal>> {
    let (sender, _dispatcher) = start(replicas.clone(), &replicas.cluster(retry_for));
    let outcomes = (0..count).map(|id| {
        let (batch, outcomes) = batch(id..id + 1, cost);
        sender.send(batch).unwrap();
        outcomes
    });
    join_all(outcomes).await.into_iter().flatten().flatten().flatten().collect()
}

async fn stop_for_a_minute() {
    sleep(Duration::from_secs(1)).await;
    advance(Duration::from_secs(60)).await;
}

fn opening_in(opens_in: u64) -> Script {
    Script { opens_in, works_for: 5_000, ..Script::default() }
}

#[tokio::test(start_paused = true)]
async fn a_few_costly_positions_wait_to_reach_every_replica() {
    let replicas = FakeReplicas::new(SolveLinks::default(), [0, 100, 290].map(opening_in));
    let mut answerers: Vec<usize> =
        solve(&replicas, 3, Costly).await.into_iter().flatten().collect();
    answerers.sort();
    assert_eq!(answerers, [0, 1, 2]);
}

#[tokio::test(start_paused = true)]
async fn a_replica_that_never_opens_delays_costly_work_briefly_and_cheap_work_not_at_all() {
    for (cost, sent_at) in [(Costly, 300), (Cheap, 0)] {
        let replicas = FakeReplicas::new(SolveLinks::default(), [0, NEVER].map(opening_in));
        assert_eq!(solve(&replicas, 1, cost).await, [Ok(0)]);
        assert_eq!(replicas.receipts(), [(sent_at, 0, vec![0])]);
    }
}

#[tokio::test(start_paused = true)]
async fn one_break_of_every_link_is_one_failed_attempt() {
    // The first replica to open gets the work, and the breaks are noticed one after another.
    let breaking = |index| Script { breaks_at: Some(1_000 + 10 * index), ..opening_in(index) };
    let replicas = FakeReplicas::new(SolveLinks::default(), [0, 1, 2, 3, 4, 5, 6, 7].map(breaking));
    assert!(solve(&replicas, 1, Unknown).await[0].is_ok());
    let times: Vec<u64> = replicas.receipts().iter().map(|receipt| receipt.0).collect();
    assert!(matches!(times[..], [0, 1_100..1_300]), "{times:?}");
}

#[tokio::test(start_paused = true)]
async fn a_silent_replica_loses_its_work_after_ten_seconds() {
    let frozen = Script { works_for: NEVER, sends_no_heartbeat: true, ..Script::default() };
    let replicas = FakeReplicas::new(SolveLinks::default(), [frozen, opening_in(1)]);
    assert_eq!(solve(&replicas, 1, Unknown).await, [Ok(1)]);
    assert_eq!(replicas.receipts(), [(0, 0, vec![0]), (10_150, 1, vec![0])]);
}

#[tokio::test(start_paused = true)]
async fn a_slow_replica_that_sends_heartbeats_keeps_its_work() {
    let slow = Script { works_for: 600_000, ..Script::default() };
    let replicas = FakeReplicas::new(SolveLinks::default(), [slow, opening_in(1)]);
    assert_eq!(solve(&replicas, 1, Unknown).await, [Ok(0)]);
    assert_eq!(replicas.receipts().len(), 1);
}

#[tokio::test(start_paused = true)]
async fn a_client_that_was_stopped_blames_no_replica_for_the_silence() {
    let quiet = Script { works_for: 8_000, sends_no_heartbeat: true, ..Script::default() };
    let replicas = FakeReplicas::new(SolveLinks::default(), [quiet]);
    let (outcomes, ()) = tokio::join!(solve(&replicas, 1, Unknown), stop_for_a_minute());
    assert_eq!((outcomes, replicas.receipts().len()), (vec![Ok(0)], 1));
}

#[tokio::test(start_paused = true)]
async fn a_replica_that_comes_late_takes_work_that_waits() {
    let replicas = FakeReplicas::new(SolveLinks::default(), [0, 2_500].map(opening_in));
    assert_eq!(solve(&replicas, 4, Unknown).await, [Ok(0), Ok(0), Ok(1), Ok(1)]);
}

#[tokio::test(start_paused = true)]
async fn unreachable_replicas_are_tried_for_the_time_given_and_refused_credentials_once() {
    // The waits between attempts grow to between 0.8 and 2.4 s.
    for (status, cause, gives_up_at, attempts) in [
        (Status::unavailable("down"), "no replica answered for 30s (--retry-for)", 30_000, 10..45),
        (Status::unauthenticated("no"), "the credentials were refused", 0, 1..2),
    ] {
        let replicas = FakeReplicas::new(
            SolveLinks::default(),
            [Script { fails_until: Some((NEVER, status)), ..Script::default() }],
        );
        let refusal = solve(&replicas, 1, Unknown).await.remove(0).unwrap_err();
        assert!(refusal.message().starts_with(cause), "{refusal}");
        assert_eq!(replicas.now(), gives_up_at);
        assert!(attempts.contains(&replicas.links_opened()));
    }
}

#[tokio::test(start_paused = true)]
async fn a_link_lasts_from_one_job_to_the_next() {
    let replicas = FakeReplicas::new(SolveLinks::default(), [Script::default()]);
    let (sender, _dispatcher) = start(replicas.clone(), &replicas.cluster(RETRY_FOR));
    for id in 0..3 {
        let (batch, outcomes) = batch(id..id + 1, Unknown);
        sender.send(batch).unwrap();
        assert_eq!(outcomes.await.unwrap(), [Some(Ok(0))]);
        sleep(Duration::from_secs(100)).await;
    }
    assert_eq!(replicas.links_opened(), 1);
}

#[tokio::test(start_paused = true)]
async fn work_that_needs_one_replica_keeps_a_link_to_only_the_first() {
    let replicas = FakeReplicas::new(AnalysisLinks, [10, 0, 20].map(opening_in));
    assert_eq!(solve(&replicas, 6, Unknown).await, vec![Ok(1); 6]);
    assert_eq!(replicas.links_opened(), 3);
}

#[tokio::test(start_paused = true)]
async fn a_distant_replica_gets_twice_as_much_in_each_round_trip() {
    let distant = Script { opens_in: 50, round_trip: 50, ..Script::default() };
    for (cost, expected) in [(Unknown, &[2, 4, 8, 16, 32, 64][..]), (Cheap, &[14, 28, 56])] {
        let replicas = FakeReplicas::new(SolveLinks::default(), [distant.clone()]);
        solve(&replicas, expected.iter().sum::<usize>() as u64, cost).await;
        let receipts = replicas.receipts();
        let rounds = receipts.chunk_by(|a, b| a.0 == b.0).map(<[_]>::len);
        assert_eq!(Vec::from_iter(rounds), expected);
    }
}

#[tokio::test(start_paused = true)]
async fn distance_does_not_let_a_slow_replica_hoard_the_queue() {
    let distant =
        |works_for| Script { opens_in: 50, round_trip: 50, works_for, ..Script::default() };
    let replicas = FakeReplicas::new(SolveLinks::default(), [distant(1_000), distant(10)]);
    let answerers = solve(&replicas, 500, Unknown).await;
    assert!(answerers.iter().filter(|&answerer| *answerer == Ok(0)).count() <= 7);
}

#[tokio::test(start_paused = true)]
async fn a_link_that_was_slow_to_open_is_not_taken_for_a_distant_one() {
    let near = Script { opens_in: 900, works_for: 10, ..Script::default() };
    let replicas = FakeReplicas::new(SolveLinks::default(), [near, down_until(1_000)]);
    let answerers = solve(&replicas, 1_000, Unknown).await;
    assert!(answerers.contains(&Ok(1)), "the first replica took the whole queue");
}

#[tokio::test(start_paused = true)]
async fn a_late_replica_is_found_although_a_distant_one_has_room_for_everything() {
    let distant = Script { opens_in: 200, round_trip: 200, ..Script::default() };
    let replicas = FakeReplicas::new(SolveLinks::default(), [distant, down_until(1_000)]);
    let (sender, _dispatcher) = start(replicas.clone(), &replicas.cluster(RETRY_FOR));
    for id in 0..500 {
        sender.send(batch(id..id + 1, Cheap).0).unwrap();
        sleep(Duration::from_millis(10)).await;
    }
    assert!(replicas.receipts().iter().any(|receipt| receipt.1 == 1));
}

fn down_until(time: u64) -> Script {
    Script { fails_until: Some((time, Status::unavailable("down"))), ..Script::default() }
}

#[tokio::test(start_paused = true)]
async fn the_time_that_a_client_was_stopped_is_no_time_of_retrying() {
    let replicas = FakeReplicas::new(SolveLinks::default(), [down_until(70_000)]);
    let (outcomes, ()) = tokio::join!(solve(&replicas, 1, Unknown), stop_for_a_minute());
    assert_eq!(outcomes, [Ok(0)]);
}

#[tokio::test(start_paused = true)]
async fn with_no_time_to_retry_every_server_still_gets_one_try() {
    let replicas = FakeReplicas::new(SolveLinks::default(), [down_until(NEVER), opening_in(500)]);
    assert_eq!(solve_retrying_for(Duration::ZERO, &replicas, 1, Unknown).await, [Ok(1)]);
}

#[tokio::test(start_paused = true)]
async fn an_analysis_that_is_cut_off_is_retried_however_long_it_had_run() {
    for retry_for in [Duration::ZERO, RETRY_FOR] {
        let slow = Script { works_for: 100_000, sends_no_heartbeat: true, ..Script::default() };
        let cut = Script { breaks_at: Some(90_000), ..slow };
        let replicas = FakeReplicas::new(AnalysisLinks, [down_until(NEVER), cut]);
        assert_eq!(solve_retrying_for(retry_for, &replicas, 1, Unknown).await, [Ok(1)]);
        assert_eq!(replicas.receipts().len(), 2);
    }
}
