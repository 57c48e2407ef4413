//! The service as a stock client sees it, and the defaults of HTTP/2 and tonic that would break it.

use std::time::Duration;

use futures_util::stream;
use perfectplay_proto::v1::position::Game;
use perfectplay_proto::v1::{self};
use perfectplay_testkit::process::eventually;
use perfectplay_testkit::server::ServerProcess;
use perfectplay_testkit::stock::{
    self, assert_answers, batch, connect, double_move, endless_work, left_open, open, shown, unary,
};
use prost::Message;
use tonic::{Code, Request, Streaming};
use tonic_reflection::pb::v1::ServerReflectionRequest;
use tonic_reflection::pb::v1::server_reflection_client::ServerReflectionClient;
use tonic_reflection::pb::v1::server_reflection_request::MessageRequest;
use tonic_reflection::pb::v1::server_reflection_response::MessageResponse;

/// Every result, and how the call ended.
pub(crate) async fn drain(
    mut replies: Streaming<v1::SolveStreamResponse>,
) -> (Vec<v1::PositionResult>, tonic::Status) {
    let mut results = Vec::new();
    loop {
        match replies.message().await {
            Ok(Some(reply)) => results.extend(reply.results),
            ending => return (results, ending.err().unwrap_or(tonic::Status::ok(""))),
        }
    }
}

#[tokio::test]
async fn the_server_validates_and_a_bad_position_fails_no_neighbour() {
    let server = ServerProcess::start(&[]);
    let piles = |piles: &[u64]| v1::Position {
        id: 5,
        game: Some(Game::PilePairs(v1::PilePairs { piles: piles.to_vec() })),
    };
    let (invalid, over) = ("ERROR_CODE_INVALID", "ERROR_CODE_OVER_LIMIT");
    let (positions, expected): (Vec<_>, Vec<_>) = [
        (double_move(u64::MAX, 2, &[]), "4 4"),
        (double_move(1, 0, &[]), invalid),
        (double_move(1, 3, &[1]), invalid),
        (double_move(1, 3, &[1, 4]), invalid),
        (double_move(1, 1, &[1; 6]), invalid),
        (double_move(1, 1_000_001, &[]), over),
        (v1::Position { id: 9, game: None }, invalid),
        (piles(&[]), invalid),
        (piles(&[10_001, 0, 1, 1]), over),
        (piles(&[u64::MAX, 0]), over),
        (piles(&[2_000, 0, 0, 2_000]), "NO"),
        (piles(&[10u64.pow(18), 0]), "YES"),
    ]
    .into_iter()
    .unzip();
    let results =
        connect(&server).await.solve(unary(positions.clone())).await.unwrap().into_inner().results;
    assert_eq!(results.iter().map(shown).collect::<Vec<_>>(), expected);
    assert!(
        results.iter().map(|result| result.id).eq(positions.iter().map(|position| position.id))
    );
    assert_eq!(server.metric(r#"positions_total{game="double-move",outcome="invalid"}"#), 4.0);
}

#[tokio::test(flavor = "multi_thread")]
async fn deadlines_end_every_kind_of_call_and_its_work() {
    fn hurried<T>(message: T) -> Request<T> {
        let mut request = Request::new(message);
        request.set_timeout(Duration::from_secs(1));
        request
    }
    let server = ServerProcess::start(&["--max-pile", "60000"]);
    let mut client = connect(&server).await;
    let slow = v1::Position {
        id: 0,
        game: Some(Game::PilePairs(v1::PilePairs { piles: vec![60_000; 4] })),
    };
    let analysis = v1::AnalyzeRequest { position: Some(slow.clone()), ..Default::default() };
    assert_eq!(
        client.solve(hurried(unary([slow]))).await.unwrap_err().code(),
        Code::DeadlineExceeded
    );
    assert_eq!(client.analyze(hurried(analysis)).await.unwrap_err().code(), Code::DeadlineExceeded);
    for messages in [vec![endless_work()], vec![]] {
        let replies = client.solve_stream(hurried(left_open(messages))).await.unwrap().into_inner();
        assert_eq!(drain(replies).await.1.code(), Code::DeadlineExceeded);
    }
    server.wait_until_idle();
}

#[tokio::test(flavor = "multi_thread")]
async fn a_cancel_drops_the_queued_work_but_a_half_close_does_not() {
    let server = ServerProcess::start(&[]);
    let mut client = connect(&server).await;
    let replies = open(
        &mut client,
        stream::iter([batch((0..50).map(|id| double_move(id, 20_000 + id as u32, &[])))]),
    )
    .await;
    assert_eq!(drain(replies).await.0.len(), 50);

    let mut replies = open(&mut client, stream::iter([endless_work()])).await;
    replies.message().await.unwrap();
    assert!(server.metric("queued_positions") > 10_000.0);
    drop(replies);
    server.wait_until_idle();
    assert!(server.metric("positions_total") < 1_000.0);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_newcomer_is_answered_while_long_work_fills_every_worker() {
    let server = ServerProcess::start(&["--workers", "1", "--max-pile", "60000"]);
    let growth = v1::Position {
        id: 0,
        game: Some(Game::PilePairs(v1::PilePairs { piles: vec![60_000; 4] })),
    };
    let _growing = open(&mut connect(&server).await, left_open(vec![batch([growth])])).await;
    eventually("the table grows", || server.metric("grundy_table_bytes") > 0.0);

    let mut newcomer = connect(&server).await;
    assert_answers(&mut newcomer).await;
    let small = v1::Position {
        id: 0,
        game: Some(Game::PilePairs(v1::PilePairs { piles: vec![500, 3, 3, 500] })),
    };
    assert_eq!(shown(&newcomer.solve(unary([small])).await.unwrap().into_inner().results[0]), "NO");

    let status = newcomer.get_status(v1::GetStatusRequest::default()).await.unwrap().into_inner();
    assert!(status.busy_workers > 0 && status.grundy_pile < 60_000, "the long job has ended");
}

#[tokio::test]
async fn no_reply_passes_4_mib() {
    let server = ServerProcess::start(&[]);
    let (mut client, positions) =
        (connect(&server).await, vec![double_move(0, 1_000_000, &[]); 20]);
    let refusal = client.solve(unary(positions.clone())).await.unwrap_err();
    assert!(refusal.code() == Code::ResourceExhausted && refusal.message().contains("SolveStream"));
    assert_eq!(server.metric("positions_total"), 0.0);
    assert_eq!(drain(open(&mut client, stream::iter([batch(positions)])).await).await.0.len(), 20);
    assert_eq!(
        server.metric("table_misses_total"),
        2.0,
        "one whole answer and one multiset serve every copy"
    );

    let errors = client
        .solve(unary(vec![double_move(u64::MAX, 4_000_000_000, &[]); 65_536]))
        .await
        .unwrap()
        .into_inner();
    assert!(errors.results.len() == 65_536 && errors.encoded_len() <= 4 << 20);
}

#[tokio::test]
async fn reflection_describes_the_health_service_too() {
    let server = ServerProcess::start(&[]);
    let mut reflection = ServerReflectionClient::new(stock::channel(&server).await);
    for symbol in ["perfectplay.v1.SolverService", "grpc.health.v1.Health"] {
        let message_request = Some(MessageRequest::FileContainingSymbol(symbol.to_owned()));
        let request =
            stream::iter([ServerReflectionRequest { host: String::new(), message_request }]);
        let reply = reflection
            .server_reflection_info(request)
            .await
            .unwrap()
            .into_inner()
            .message()
            .await
            .unwrap();
        assert!(
            matches!(
                reply.unwrap().message_response,
                Some(MessageResponse::FileDescriptorResponse(_))
            ),
            "{symbol}"
        );
    }
}
