//! Several careless clients against a tiny table. `SOAK_ROUNDS` and `SOAK_SEED` make it longer.

use std::sync::Arc;

use fastrand::Rng;
use futures_util::{StreamExt, stream};
use perfectplay::{Client, Method, Position};
use perfectplay_testkit::inputs::{answers_to, pile_game};
use perfectplay_testkit::prefixes::random_prefix;
use perfectplay_testkit::process::eventually;
use perfectplay_testkit::server::ServerProcess;

const CLIENTS: u64 = 6;

fn setting(name: &str, usual: u64) -> u64 {
    std::env::var(name).map_or(usual, |value| value.parse().unwrap())
}

fn random_position(rng: &mut Rng, method: Method) -> Position {
    let (stones, pile) = match (method, rng.u8(..100)) {
        (Method::Search, _) => (22, 60),
        (_, 0) => (30_000, 900),
        (_, 1..10) => (500, 300),
        _ => (62, 100),
    };
    let (stones, len, is_mirrored) = (rng.u32(1..=stones), rng.usize(1..20), rng.bool());
    if rng.u8(..3) == 0 {
        pile_game(rng, len, pile, is_mirrored)
    } else {
        random_prefix(rng, stones).into()
    }
}

/// Each round is a new connection, which half the time is dropped with work in flight.
async fn careless_client(url: Arc<str>, mut rng: Rng, rounds: u64) -> usize {
    let mut compared = 0;
    for _ in 0..rounds {
        let method = if rng.u8(..5) == 0 { Method::Search } else { Method::Direct };
        let positions: Vec<_> =
            (0..rng.usize(1..1_500)).map(|_| random_position(&mut rng, method)).collect();
        let wanted = if rng.bool() { positions.len() } else { rng.usize(..positions.len()) };
        let client = Client::builder().server(&*url).method(method).connect().await.unwrap();
        let answers = client.solve_stream(stream::iter(positions.clone())).take(wanted);
        let lines: String = answers.map(|answer| format!("{}\n", answer.unwrap())).collect().await;
        assert!(lines == answers_to(&positions[..wanted], Method::Direct));
        compared += wanted;
    }
    compared
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "a soak, which is worth more with an optimised server"]
async fn every_answer_is_right_and_the_server_returns_to_rest() {
    let server = ServerProcess::start(&["--table-memory", "32KiB", "--workers", "2"]);
    let (memory, threads, descriptors) = server.footprint();
    let (url, seed, rounds) =
        (Arc::<str>::from(server.url()), setting("SOAK_SEED", 1), setting("SOAK_ROUNDS", 12));
    let clients = (0..CLIENTS).map(|client| {
        tokio::spawn(careless_client(
            Arc::clone(&url),
            Rng::with_seed(seed * CLIENTS + client),
            rounds,
        ))
    });
    let compared: usize = futures_util::future::try_join_all(clients).await.unwrap().iter().sum();
    assert!(compared > 1_000 && server.metric("table_evictions_total") > 0.0);

    server.wait_until_idle();
    eventually("threads and descriptors return to rest", || {
        let (_, threads_now, descriptors_now) = server.footprint();
        threads_now <= threads && descriptors_now <= descriptors
    });
    let growth = || server.footprint().0.saturating_sub(memory);
    eventually("memory returns to rest", || growth() < 24 << 20);
    println!("compared {compared} answers; memory grew by {} KiB", growth() >> 10);
}
