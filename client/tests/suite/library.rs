use std::pin::pin;

use futures_util::{StreamExt, stream};
use perfectplay::{Client, Error, Method, RefusalCode};
use perfectplay_testkit::inputs::{answers_to, openings, small_prefixes};
use perfectplay_testkit::prefixes::prefix;
use perfectplay_testkit::process::eventually;
use perfectplay_testkit::server::ServerProcess;

#[tokio::test]
async fn outcomes_come_in_order_from_either_kind_of_client() {
    let (server, positions) =
        (ServerProcess::start(&[]), [openings(50_000, 3), small_prefixes(1, 10_000)].concat());
    for client in [Client::embedded().await.unwrap(), Client::connect(server.url()).await.unwrap()]
    {
        // Spawning shows that the future is `Send`.
        let (clone, copies) = (client.clone(), positions.clone());
        let outcomes = tokio::spawn(async move { clone.solve_all(copies).await }).await.unwrap();
        let lines: String =
            outcomes.into_iter().map(|outcome| format!("{}\n", outcome.unwrap())).collect();
        assert!(lines == answers_to(&positions, Method::Direct));
        assert_eq!(
            client.solve(prefix(u32::MAX, &[])).await.unwrap_err().code(),
            RefusalCode::OverLimit
        );
        assert_eq!(client.solve_all(&mut positions.iter().take(0).cloned()).await, []);
    }
}

#[tokio::test]
async fn an_endless_stream_is_read_only_a_window_ahead() {
    let client = Client::builder().method(Method::Search).connect().await.unwrap();
    let mut read = 0;
    let positions = stream::repeat(prefix(2, &[])).inspect(|_| read += 1);
    assert_eq!(
        client
            .solve_stream(positions)
            .take(300_000)
            .filter(|outcome| std::future::ready(outcome.is_ok()))
            .count()
            .await,
        300_000
    );
    assert!(read < 450_000, "{read}");
}

#[tokio::test(flavor = "multi_thread")]
async fn dropping_a_stream_cancels_its_work() {
    let server = ServerProcess::start(&[]);
    let client = Client::connect(server.url()).await.unwrap();
    {
        let mut outcomes = pin!(
            client.solve_stream(stream::iter(openings(1_000_000, 20_000)).chain(stream::pending()))
        );
        outcomes.next().await.unwrap().unwrap();
    }
    server.wait_until_idle();
    eventually("the call is counted", || {
        server.get("/metrics").contains(r#"method="SolveStream",code="Cancelled""#)
    });
}

#[tokio::test]
async fn errors_say_what_kind_they_are_and_show_no_token() {
    assert!(matches!(Client::connect("no scheme").await, Err(Error::Settings(_))));
    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    assert!(matches!(Client::connect(closed.to_string()).await, Err(Error::Unreachable { .. })));
    assert!(!format!("{:?}", Client::builder().token("hunter2")).contains("hunter2"));
}
