//! tonic's generated client with its default settings, as a stranger would use it.

use futures_util::future::join_all;
use futures_util::stream::BoxStream;
use futures_util::{Stream, StreamExt, stream};
use perfectplay_proto::v1::position::Game;
use perfectplay_proto::v1::solver_service_client::SolverServiceClient;
use perfectplay_proto::v1::{self};
use tokio::runtime::Runtime;
use tonic::Streaming;
use tonic::transport::{Channel, Endpoint};

use crate::server::ServerProcess;

pub type StockClient = SolverServiceClient<Channel>;

pub async fn channel(server: &ServerProcess) -> Channel {
    channel_to(server.url()).await
}

pub async fn channel_to(url: String) -> Channel {
    Endpoint::from_shared(url).unwrap().connect().await.unwrap()
}

pub async fn connect(server: &ServerProcess) -> StockClient {
    StockClient::new(channel(server).await)
}

pub fn double_move(id: u64, stones: u32, announcements: &[u32]) -> v1::Position {
    v1::Position {
        id,
        game: Some(Game::DoubleMove(v1::DoubleMove {
            stones,
            announcements: announcements.to_vec(),
        })),
    }
}

pub fn unary(positions: impl IntoIterator<Item = v1::Position>) -> v1::SolveRequest {
    v1::SolveRequest { positions: positions.into_iter().collect(), ..Default::default() }
}

pub fn batch(positions: impl IntoIterator<Item = v1::Position>) -> v1::SolveStreamRequest {
    v1::SolveStreamRequest { positions: positions.into_iter().collect(), ..Default::default() }
}

/// A quick position of 2 MB, which the second player wins.
pub fn bulky_position() -> v1::Position {
    v1::Position { id: 0, game: Some(Game::PilePairs(v1::PilePairs { piles: vec![1; 2_000_000] })) }
}

/// Many minutes of work in a few kilobytes, with 600 KB in each answer.
pub fn endless_work() -> v1::SolveStreamRequest {
    batch((0..20_000).map(|less| double_move(less.into(), 1_000_000 - less, &[])))
}

/// The messages, on a request side that never closes.
pub fn left_open<T: Send>(messages: Vec<T>) -> impl Stream<Item = T> + Send {
    stream::iter(messages).chain(stream::pending())
}

pub async fn open(
    client: &mut StockClient,
    messages: impl Stream<Item = v1::SolveStreamRequest> + Send + 'static,
) -> Streaming<v1::SolveStreamResponse> {
    client.solve_stream(messages).await.unwrap().into_inner()
}

/// An answer as the contest writes it, or the code of an error.
pub fn shown(result: &v1::PositionResult) -> String {
    use v1::position_result::Outcome;
    match result.outcome.as_ref().unwrap() {
        Outcome::DoubleMove(answer) => format!("{} {}", answer.alice, answer.bob),
        Outcome::PilePairs(answer) => {
            if answer.first_player_wins.unwrap() { "YES" } else { "NO" }.to_owned()
        }
        Outcome::Rules(answer) => answer.answer.clone(),
        Outcome::Error(error) => error.code().as_str_name().to_owned(),
    }
}

pub async fn assert_answers(client: &mut StockClient) {
    let reply = client.solve(unary([double_move(7, 2, &[])])).await.unwrap().into_inner();
    assert_eq!(reply.results.iter().map(shown).collect::<Vec<_>>(), ["4 4"]);
}

/// One position in each message, and by yielding, each message in a frame of its own.
pub fn one_by_one(
    count: u64,
    stones: fn(u64) -> u32,
) -> BoxStream<'static, v1::SolveStreamRequest> {
    let send = move |id| async move {
        tokio::task::yield_now().await;
        batch([double_move(id, stones(id), &[])])
    };
    stream::iter(0..count).then(send).boxed()
}

/// By turns: messages of 14 MB, hours of work, and requests for 12 GB of answers. They never end.
pub fn greedy(caller: usize) -> BoxStream<'static, v1::SolveStreamRequest> {
    let copies = batch(vec![double_move(0, 1_000_000, &[]); 20_000]);
    let messages = match caller % 8 {
        0 => vec![batch(vec![bulky_position(); 7]), copies],
        1 => vec![endless_work()],
        2 => vec![batch(vec![double_move(0, 3_000, &[]); 60_000])],
        _ => vec![copies],
    };
    stream::iter(messages.into_iter().cycle()).boxed()
}

/// Callers that send and never read, until they are dropped.
pub struct StalledCallers(Option<Runtime>);

impl StalledCallers {
    pub async fn start(
        url: &str,
        messages: impl Iterator<Item = BoxStream<'static, v1::SolveStreamRequest>>,
    ) -> Self {
        // Only closing its connection ends a call that is stuck in sending.
        let runtime = Runtime::new().unwrap();
        let endpoint = Endpoint::from_shared(url.to_owned()).unwrap();
        let call = async |messages| {
            let endpoint = endpoint.clone().initial_stream_window_size(65_535);
            let channel = runtime.spawn(async move { endpoint.connect().await }).await.unwrap();
            let unread = open(&mut StockClient::new(channel.unwrap()), messages).await;
            runtime.spawn(async move { (unread, std::future::pending::<()>().await) });
        };
        join_all(messages.map(call)).await;
        Self(Some(runtime))
    }
}

impl Drop for StalledCallers {
    fn drop(&mut self) {
        self.0.take().unwrap().shutdown_background();
    }
}
