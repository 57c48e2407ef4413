//! A program that uses every public item of every release. It must keep compiling and passing, so
//! add to it and change nothing in it. docs/compatibility.md explains the gates.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::net::TcpListener;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::str::FromStr;
use std::time::Duration;

use futures_util::{Stream, StreamExt, stream};
use perfectplay::{
    Answer, Builder, Client, Count, DoubleMove, Error, Method, ParseCountError, PilePairs,
    Position, Refusal, RefusalCode,
};

fn is_handle<T: Clone + Debug + Send + Sync + Unpin + 'static>() {}
fn is_data<T: Clone + Debug + Eq + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static>() {}
fn is_key<T: Hash>() {}
fn is_copy<T: Copy>() {}
fn is_shown<T: Display>() {}
fn is_error<T: std::error::Error>() {}

fn sendable<T: Send>(value: T) -> T {
    value
}

/// The stream outlives the client that it came from.
fn detached(
    client: Client,
    positions: Vec<PilePairs>,
) -> impl Stream<Item = Result<Answer, Refusal>> + Send + 'static {
    client.solve_stream(stream::iter(positions))
}

#[test]
fn positions_are_built_and_read() {
    is_data::<(Position, DoubleMove, PilePairs)>();
    is_key::<(Position, DoubleMove, PilePairs)>();

    let new: fn(u32, Vec<[u32; 2]>) -> Result<DoubleMove, Refusal> = DoubleMove::new;
    let prefix = new(3, vec![[1, 3]]).unwrap();
    let parts: (u32, &[[u32; 2]]) = (prefix.stones(), prefix.announcements());
    assert_eq!(parts, (3, &[[1, 3]][..]));
    assert_eq!(Position::from(prefix.clone()), Position::DoubleMove(prefix));

    let new: fn(Vec<[u64; 2]>) -> Result<PilePairs, Refusal> = PilePairs::new;
    let game = new(vec![[2, 0]]).unwrap();
    let pairs: &[[u64; 2]] = game.pairs();
    assert_eq!(pairs, [[2, 0]]);
    assert_eq!(Position::from(game.clone()), Position::PilePairs(game));
}

#[test]
fn answers_and_counts_are_built_and_shown() {
    is_data::<(Answer, Count, ParseCountError)>();
    is_key::<(Answer, Count)>();
    is_shown::<Answer>();
    is_shown::<Count>();
    is_error::<ParseCountError>();

    let parsed: Result<Count, ParseCountError> = Count::from_str("18446744073709551616");
    let word: Option<u64> = parsed.unwrap().to_u64();
    assert_eq!(word, None);
    let converted: Result<Count, ParseCountError> = Count::try_from(&b"7"[..]);
    assert_eq!(converted.unwrap().to_u64(), Some(7));
    assert!(matches!("x".parse::<Count>(), Err(ParseCountError { .. })));

    let answer = Answer::DoubleMove { alice: Count::from(40u64), bob: 24.into() };
    assert_eq!(answer.to_string(), "40 24");
    assert_eq!(Answer::PilePairs { first_player_wins: false }.to_string(), "NO");
}

#[test]
fn refusals_have_a_code_and_a_message() {
    is_data::<(Refusal, RefusalCode)>();
    is_key::<RefusalCode>();
    is_copy::<RefusalCode>();
    is_error::<Refusal>();

    let refusal = PilePairs::new(Vec::new()).unwrap_err();
    let (code, message): (RefusalCode, &str) = (refusal.code(), refusal.message());
    assert_eq!((code, message), (RefusalCode::Invalid, &refusal.to_string()[..]));
    let name: fn(RefusalCode) -> &'static str = RefusalCode::name;
    let others = [RefusalCode::OverLimit, RefusalCode::Internal, RefusalCode::Unsolved];
    assert_eq!(name(code), "invalid");
    assert_eq!(others.map(name), ["over-limit", "internal", "unsolved"]);
}

#[tokio::test]
async fn a_client_solves_in_every_way() {
    is_handle::<Client>();
    let client: Result<Client, Error> = sendable(Client::embedded()).await;
    let client = client.unwrap();

    let one: Result<Answer, Refusal> =
        sendable(client.solve(DoubleMove::new(2, Vec::new()).unwrap())).await;
    assert_eq!(one, Ok(Answer::DoubleMove { alice: 4.into(), bob: 4.into() }));

    let games = vec![PilePairs::new(vec![[2, 0]]).unwrap()];
    let all: Vec<Result<Answer, Refusal>> = sendable(client.solve_all(games.clone())).await;
    assert_eq!(all, [Ok(Answer::PilePairs { first_player_wins: true })]);
    assert_eq!(client.solve_all(games.iter().cloned().map(Position::from)).await, all);
    assert_eq!(detached(client, games).collect::<Vec<_>>().await, all);
}

#[tokio::test]
async fn a_builder_takes_every_setting() {
    is_handle::<Builder>();
    is_data::<Method>();
    is_key::<Method>();
    is_copy::<Method>();
    assert_eq!(Method::default(), Method::Direct);

    let searching = sendable(Builder::default().method(Method::Search).connect()).await.unwrap();
    let refusal = searching.solve(DoubleMove::new(1_000, Vec::new()).unwrap()).await.unwrap_err();
    assert_eq!(refusal.code(), RefusalCode::OverLimit);

    let builder: Builder = Client::builder()
        .server("https://127.0.0.1:1")
        .server(String::from("https://127.0.0.1:2"))
        .token("token")
        .token(String::from("token"))
        .ca_certificate("no PEM")
        .client_certificate(Vec::from("no PEM"), &b"no PEM"[..])
        .retry_for(Duration::ZERO);
    assert!(matches!(builder.connect().await, Err(Error::Settings(_))));
}

#[tokio::test]
async fn errors_carry_their_facts() {
    fn facts(error: Error) -> Vec<String> {
        match error {
            Error::Settings(cause) => vec![cause],
            Error::Unreachable { server, cause, .. } | Error::Credentials { server, cause, .. } => {
                vec![server, cause]
            }
            _ => Vec::new(),
        }
    }
    is_data::<Error>();
    is_error::<Error>();

    let closed = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let url = format!("http://{closed}");
    let error: Error = sendable(Client::connect(url.as_str())).await.unwrap_err();
    assert_eq!(facts(error)[0], url);
    assert_eq!(facts(Error::Settings("cause".to_owned())), ["cause"]);
}

#[tokio::test]
async fn rules_are_solved_and_analysed_and_show_in_the_status() {
    use perfectplay::{Analysis, Case, Data, Rules, RulesError, Status};
    fn is_record<T: serde::Serialize>() {}
    is_handle::<Rules>();
    is_data::<(Case, Data, RulesError, Analysis, Status)>();
    is_key::<(Case, Data)>();
    is_record::<(Analysis, Status)>();
    is_shown::<Analysis>();
    is_error::<RulesError>();

    let values = [Data::None, Data::from(true), Data::from(1), Data::from("a"), Data::sum([2, 3])];
    let Data::Tuple(items) = Data::tuple(values) else { panic!() };
    assert!(
        matches!(&items[..], [Data::None, Data::Bool(true), Data::Int(1), Data::Text(text), Data::Sum(_)] if text.as_str() == "a")
    );
    assert!(Rules::new("empty.py", "").unwrap_err().to_string().contains("moves"));

    let rules = Rules::new("nim.py", "def moves(heap):\n    yield from range(heap)\n").unwrap();
    let (client, case) = (Client::embedded().await.unwrap(), rules.case(3));
    assert_eq!((rules.name(), case.data().to_string()), ("nim.py", "3".to_owned()));
    assert_eq!(Position::from(case.clone()), Position::Rules(case.clone()));
    assert_eq!(client.solve(case.clone()).await, Ok(Answer::Rules { text: "First".to_owned() }));
    assert_eq!(client.solve(rules.case("a")).await.unwrap_err().code(), RefusalCode::Rules);
    assert!(sendable(client.analyze(case)).await.unwrap().summary().contains("3 -> 0"));

    let [status] = &sendable(client.status()).await.unwrap()[..] else { panic!() };
    let _: [&String; 3] = [&status.server, &status.version, &status.replica];
    let _: [u32; 7] = [
        status.workers,
        status.busy_workers,
        status.grundy_pile,
        status.max_stones,
        status.max_pile,
        status.max_pairs,
        status.max_batch,
    ];
    let _: [u64; 8] = [
        status.queued_positions,
        status.answered_positions,
        status.table_entries,
        status.table_bytes,
        status.table_hits,
        status.table_misses,
        status.table_evictions,
        status.table_memory,
    ];
    let _: [u64; 7] = [
        status.search_entries,
        status.search_bytes,
        status.search_hits,
        status.search_misses,
        status.grundy_bytes,
        status.max_message_size,
        status.max_case_millis,
    ];
    assert_eq!((status.takes_rules, status.rules_files, status.rules_games), (true, 1, 1));
}
