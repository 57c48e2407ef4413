//! Failover, with scripted replicas and paused time.

use std::time::Duration;

use futures_util::future::join_all;
use perfectplay_solver::Refusal;
use tokio::time::{advance, sleep};
use tonic::Status;

use super::fake::{FakeReplicas, Script, batch};
use super::start;

const RETRY_FOR: Duration = Duration::from_secs(30);
const NEVER: u64 = 1_000_000_000;

/// Sends `count` positions, each in a batch of its own, and returns who answered each.
async fn solve(
    replicas: &FakeReplicas,
    count: u64,
    is_costly: bool,
) -> Vec<Result<usize, Refusal>> {
    let (sender, _dispatcher) = start(replicas.clone(), &replicas.cluster(RETRY_FOR));
    let outcomes = (0..count).map(|id| {
        let (batch, outcomes) = batch(id..id + 1, is_costly);
        sender.send(batch).unwrap();
        outcomes
    });
    join_all(outcomes).await.into_iter().flatten().flatten().flatten().collect()
}

fn opening_in(opens_in: u64) -> Script {
    Script { opens_in, works_for: 5_000, ..Script::default() }
}

#[tokio::test(start_paused = true)]
async fn a_few_costly_positions_wait_to_reach_every_replica() {
    let replicas = FakeReplicas::new([0, 100, 290].map(opening_in));
    let mut answerers: Vec<usize> = solve(&replicas, 3, true).await.into_iter().flatten().collect();
    answerers.sort();
    assert_eq!(answerers, [0, 1, 2]);
}

#[tokio::test(start_paused = true)]
async fn a_replica_that_never_opens_delays_costly_work_briefly_and_cheap_work_not_at_all() {
    for (is_costly, sent_at) in [(true, 300), (false, 0)] {
        let replicas = FakeReplicas::new([0, NEVER].map(opening_in));
        assert_eq!(solve(&replicas, 1, is_costly).await, [Ok(0)]);
        assert_eq!(replicas.receipts(), [(sent_at, 0, vec![0])]);
    }
}

#[tokio::test(start_paused = true)]
async fn one_break_of_every_link_is_one_failed_attempt() {
    // The first replica to open gets the work, and the breaks are noticed one after another.
    let breaking = |index| Script { breaks_at: Some(1_000 + 10 * index), ..opening_in(index) };
    let replicas = FakeReplicas::new([0, 1, 2, 3, 4, 5, 6, 7].map(breaking));
    assert!(solve(&replicas, 1, false).await[0].is_ok());
    let times: Vec<u64> = replicas.receipts().iter().map(|receipt| receipt.0).collect();
    assert!(matches!(times[..], [0, 1_100..1_300]), "{times:?}");
}

#[tokio::test(start_paused = true)]
async fn a_silent_replica_loses_its_work_after_ten_seconds() {
    let frozen = Script { works_for: NEVER, sends_no_heartbeat: true, ..Script::default() };
    let replicas = FakeReplicas::new([frozen, opening_in(1)]);
    assert_eq!(solve(&replicas, 1, false).await, [Ok(1)]);
    assert_eq!(replicas.receipts(), [(0, 0, vec![0]), (10_150, 1, vec![0])]);
}

#[tokio::test(start_paused = true)]
async fn a_slow_replica_that_sends_heartbeats_keeps_its_work() {
    let slow = Script { works_for: 600_000, ..Script::default() };
    let replicas = FakeReplicas::new([slow, opening_in(1)]);
    assert_eq!(solve(&replicas, 1, false).await, [Ok(0)]);
    assert_eq!(replicas.receipts().len(), 1);
}

#[tokio::test(start_paused = true)]
async fn a_client_that_was_stopped_blames_no_replica_for_the_silence() {
    let quiet = Script { works_for: 8_000, sends_no_heartbeat: true, ..Script::default() };
    let replicas = FakeReplicas::new([quiet]);
    let stop_for_a_minute = async {
        sleep(Duration::from_secs(1)).await;
        advance(Duration::from_secs(60)).await;
    };
    let (outcomes, ()) = tokio::join!(solve(&replicas, 1, false), stop_for_a_minute);
    assert_eq!((outcomes, replicas.receipts().len()), (vec![Ok(0)], 1));
}

#[tokio::test(start_paused = true)]
async fn a_replica_that_comes_late_takes_work_that_waits() {
    let replicas = FakeReplicas::new([0, 2_500].map(opening_in));
    assert_eq!(solve(&replicas, 4, false).await, [Ok(0), Ok(0), Ok(1), Ok(1)]);
}

#[tokio::test(start_paused = true)]
async fn unreachable_replicas_are_tried_for_the_time_given_and_refused_credentials_once() {
    for (status, cause, gives_up_at) in [
        (Status::unavailable("down"), "no replica answered for 30s (--retry-for)", 30_000),
        (Status::unauthenticated("no"), "the credentials were refused", 0),
    ] {
        let replicas =
            FakeReplicas::new([Script { fails_from: Some((0, status)), ..Script::default() }]);
        let refusal = solve(&replicas, 1, false).await.remove(0).unwrap_err();
        assert!(refusal.message().starts_with(cause), "{refusal}");
        assert_eq!(replicas.now(), gives_up_at);
        // The waits between attempts grow to at least 0.8 s.
        assert!(replicas.links_opened() < 45);
    }
}

#[tokio::test(start_paused = true)]
async fn a_link_lasts_from_one_job_to_the_next() {
    let replicas: FakeReplicas = FakeReplicas::new([Script::default()]);
    let (sender, _dispatcher) = start(replicas.clone(), &replicas.cluster(RETRY_FOR));
    for id in 0..3 {
        let (batch, outcomes) = batch(id..id + 1, false);
        sender.send(batch).unwrap();
        assert_eq!(outcomes.await.unwrap(), [Some(Ok(0))]);
        sleep(Duration::from_secs(100)).await;
    }
    assert_eq!(replicas.links_opened(), 1);
}

#[tokio::test(start_paused = true)]
async fn work_that_needs_one_replica_keeps_a_link_to_only_the_first() {
    let replicas = FakeReplicas::<false>::new([10, 0, 20].map(opening_in));
    let (sender, _dispatcher) = start(replicas.clone(), &replicas.cluster(RETRY_FOR));
    let outcomes = (0..6).map(|id| {
        let (batch, outcomes) = batch(id..id + 1, false);
        sender.send(batch).unwrap();
        outcomes
    });
    assert!(join_all(outcomes).await.into_iter().all(|outcome| outcome == Ok(vec![Some(Ok(1))])));
}
