//! Rules files on a server, as stock clients send them.

use std::thread;
use std::time::Duration;

use futures_util::{StreamExt, stream};
use perfectplay::{Client, Data, RefusalCode, Rules};
use perfectplay_proto::v1::value::Kind;
use perfectplay_proto::v1::{self, analyze_response};
use perfectplay_testkit::process::eventually;
use perfectplay_testkit::rules::{
    ENDLESS, NIM, answering, as_unary, assert_answers_rules, batch_of, case, hostile, solved, value,
};
use perfectplay_testkit::server::ServerProcess;
use perfectplay_testkit::stock::{
    StalledCallers, StockClient, assert_answers, connect, double_move, left_open, open,
};
use tonic::{Code, Request};

use crate::workdir::{Workdir, finish};

async fn status(client: &mut StockClient) -> v1::GetStatusResponse {
    client.get_status(v1::GetStatusRequest {}).await.unwrap().into_inner()
}

fn tuple(items: impl IntoIterator<Item = Kind>) -> Kind {
    Kind::Tuple(v1::Values { items: items.into_iter().map(value).collect(), integers: Vec::new() })
}

#[tokio::test]
async fn every_kind_of_value_arrives_and_a_bad_case_fails_no_neighbour() {
    let mut batch = batch_of([(answering("return str(n)"), 0), ("def moves(".to_owned(), 0)]);
    let numbers = v1::Values { items: Vec::new(), integers: vec![i64::MIN, 0, 300] };
    batch.shared = vec![
        value(Kind::Tuple(numbers.clone())),
        value(tuple([Kind::Shared(0)])),
        value(Kind::Shared(2)),
    ];
    let deep = (0..33).fold(Kind::Integer(0), |inner, _| tuple([inner]));
    batch.positions.extend([
        double_move(0, 2, &[]),
        case(0, 0, tuple([Kind::Boolean(true), Kind::Text("é".into()), Kind::Shared(1)])),
        case(0, 0, Kind::Sum(numbers)),
        case(0, 2, Kind::Integer(1)),
        case(0, 0, Kind::Shared(2)),
        case(0, 0, deep),
    ]);
    let server = ServerProcess::start(&[]);
    let expected = [
        "0",
        "ERROR_CODE_RULES",
        "4 4",
        "(True, 'é', ((-9223372036854775808, 0, 300),))",
        "Sum(-9223372036854775808, 0, 300)",
        "ERROR_CODE_INVALID",
        "ERROR_CODE_INVALID",
        "ERROR_CODE_OVER_LIMIT",
    ];
    assert_eq!(solved(&mut connect(&server).await, batch).await, expected);
    assert_eq!(server.metric(r#"positions_total{game="rules",outcome="rules""#), 1.0);
}

#[tokio::test]
async fn one_callers_work_answers_anothers_different_case() {
    // The search values every heap, and a sweep only those that prove the period.
    for (method, values) in [(v1::Method::Search, 1_001), (v1::Method::Direct, 129)] {
        let (server, chain) = (ServerProcess::start(&[]), "def moves(n):\n    if n: yield n - 1\n");
        let batch =
            |heap| v1::SolveStreamRequest { method: method.into(), ..batch_of([(chain, heap)]) };
        assert_eq!(solved(&mut connect(&server).await, batch(1_000)).await, ["Second"]);
        let mut other = connect(&server).await;
        assert_eq!(solved(&mut other, batch(777)).await, ["First"]);
        let status = status(&mut other).await;
        let table = status.table.unwrap();
        assert_eq!(
            (status.rules_files, table.entries, table.misses, table.hits),
            (1, values, values, 1)
        );
    }
}

#[tokio::test]
async fn each_hostile_case_costs_one_error_within_the_memory() {
    let server = ServerProcess::start(&[
        "--max-case-time",
        "300ms",
        "--table-memory",
        "64MiB",
        "--workers",
        "2",
    ]);
    let (mut client, mut peak) = (connect(&server).await, 0);
    let cases = hostile().into_iter().flat_map(|source| [(source, 5), (NIM.to_owned(), 5)]);
    let watch = async {
        loop {
            peak = peak.max(server.footprint().0);
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    };
    let outcomes = tokio::select! {
        outcomes = solved(&mut client, batch_of(cases)) => outcomes,
        never = watch => never,
    };
    for outcomes in outcomes.chunks(2) {
        assert!(
            ["ERROR_CODE_OVER_LIMIT", "ERROR_CODE_RULES"].contains(&&*outcomes[0]),
            "{outcomes:?}"
        );
        assert_eq!(outcomes[1], "First");
    }
    // The limit, and 256 MiB for all else, since these callers fill no window.
    assert!((32 << 20..320 << 20).contains(&peak), "{peak}");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_case_that_holds_nearly_all_the_memory_keeps_no_small_one_waiting() {
    let server = ServerProcess::start(&["--table-memory", "128MiB", "--max-case-time", "1h"]);
    let holding = answering("held = [[n] * 10_000 for _ in range(330)]\n    while True: pass");
    let _replies =
        open(&mut connect(&server).await, stream::iter([batch_of(vec![(holding, 1); 3])])).await;
    eventually("the memory is taken", || server.metric("table_bytes") > 4e7);
    let long = "def moves(n):\n    if n: yield n - 1\n";
    assert_eq!(solved(&mut connect(&server).await, batch_of([(long, 5_001)])).await, ["First"]);
}

#[test]
fn whether_a_case_fits_does_not_depend_on_its_neighbours() {
    let rules = "from perfectplay import at_end, grundy, read_list, readln
def moves(game, n): return [(game, n - 1)] if n else []
def cases():
    while not at_end(): yield readln(0, 9), readln(0, 10**6), [7] * readln(0, 10**6)
def answer(game, most, numbers): return sum(grundy((game, n)) for n in range(most)) + len(numbers)";
    let input = (0..6).map(|game| format!("{game} 60000 0\n")).collect::<String>()
        + "0 0 1 0 0 1000000 0 0 3";
    let ran =
        Workdir::with(&[("g.py", rules)]).pipe(input, "solve --game g.py --table-memory 4MiB");
    ran.is(2, &("30000\n".repeat(6) + "1\nerror\n3\n")).says("more memory than the limit");
}

#[tokio::test]
async fn many_errors_lose_their_messages_and_not_their_batch() {
    let mut batch = batch_of([(answering(&format!("assert n, '{}'", "x".repeat(500))), 0)]);
    batch.positions = vec![batch.positions[0].clone(); 10_000];
    let server = ServerProcess::start(&[]);
    assert_eq!(solved(&mut connect(&server).await, batch).await, ["ERROR_CODE_RULES"; 10_000]);
}

#[tokio::test]
async fn many_different_files_push_out_the_old_ones() {
    let server = ServerProcess::start(&["--table-memory", "8MiB"]);
    let mut client = connect(&server).await;
    let files = (0..2_000).map(|number| (format!("# {number}\n{NIM}"), 3));
    assert_eq!(solved(&mut client, batch_of(files)).await, ["First"; 2_000]);
    let status = status(&mut client).await;
    assert!(status.rules_files < 2_000);
}

#[tokio::test(flavor = "multi_thread")]
async fn newcomers_are_answered_beside_endless_cases_which_end_with_their_calls() {
    let server = ServerProcess::start(&["--workers", "1", "--max-case-time", "1h"]);
    let endless = || batch_of([(ENDLESS, 1); 10]);
    let replies = open(&mut connect(&server).await, stream::iter([endless()])).await;
    eventually("the worker is busy", || server.metric("busy_workers") > 0.0);
    let mut newcomer = connect(&server).await;
    assert_answers(&mut newcomer).await;
    assert_answers_rules(&mut newcomer, 0).await;
    let long = "def moves(n):\n    if n: yield n - 1\n";
    assert_eq!(solved(&mut newcomer, batch_of([(long, 100_001)])).await, ["First"]);

    let mut hurried = Request::new(as_unary(endless()));
    hurried.metadata_mut().insert("grpc-timeout", "200m".parse().unwrap());
    let code = newcomer.solve(hurried).await.unwrap_err().code();
    assert!([Code::DeadlineExceeded, Code::Cancelled].contains(&code));
    drop(replies);
    server.wait_until_idle();
}

#[tokio::test(flavor = "multi_thread")]
async fn callers_who_do_not_read_keep_no_memory_from_a_large_case() {
    let server = ServerProcess::start(&["--table-memory", "64MiB"]);
    let wordy = answering("held = [n] * 200_000\n    return 'x' * 300_000");
    let callers = (0..4).map(|_| left_open(vec![batch_of(vec![(wordy.clone(), 1); 200])]).boxed());
    let _stalled = StalledCallers::start(&server.url(), callers).await;
    eventually("replies wait", || server.metric("reply_bytes") > 1e6);
    let large = answering("return len([n] * 2_500_000)");
    assert_eq!(solved(&mut connect(&server).await, batch_of([(large, 1)])).await, ["2500000"]);
}

#[tokio::test]
async fn answers_too_long_for_one_reply_need_the_stream() {
    let server = ServerProcess::start(&[]);
    let (mut client, batch) =
        (connect(&server).await, batch_of(vec![(answering("return 'x' * n"), 4_000_000); 3]));
    let refused = client.solve(as_unary(batch.clone())).await.unwrap_err();
    assert!(refused.code() == Code::ResourceExhausted && refused.message().contains("SolveStream"));
    let replies: Vec<_> = open(&mut client, stream::iter([batch])).await.collect().await;
    assert_eq!(replies.into_iter().map(|reply| reply.unwrap().results.len()).sum::<usize>(), 3);
}

#[tokio::test]
async fn a_shared_value_past_the_message_limit_costs_only_its_own_case() {
    let server = ServerProcess::start(&["--max-message-size", "64KiB", "--max-batch", "1000"]);
    let client = Client::connect(server.url()).await.unwrap();
    let rules = Rules::new("g.py", &answering("return n[0][n[1]]")).unwrap();
    let case = |array: &Data, index| rules.case(Data::tuple([array.clone(), Data::Int(index)]));
    let (fits, too_large) = (Data::tuple(0..20_000), Data::tuple(0..40_000));
    let cases = (0..3_000).map(|index| case(if index == 7 { &too_large } else { &fits }, index));
    for (index, outcome) in client.solve_all(cases).await.into_iter().enumerate() {
        let outcome = outcome.map(|answer| answer.to_string()).map_err(|refusal| refusal.code());
        assert_eq!(
            outcome,
            if index == 7 { Err(RefusalCode::OverLimit) } else { Ok(index.to_string()) }
        );
    }
}

#[tokio::test]
async fn a_server_may_refuse_rules_and_says_so() {
    let server = ServerProcess::start(&["--no-rules"]);
    let (mut client, batch) = (connect(&server).await, batch_of([(NIM, 1)]));
    assert!(!status(&mut client).await.limits.unwrap().takes_rules);
    assert_eq!(solved(&mut client, batch.clone()).await, ["ERROR_CODE_OVER_LIMIT"]);
    let request = v1::AnalyzeRequest {
        position: batch.positions.first().cloned(),
        rules: batch.rules,
        ..Default::default()
    };
    let outcome = client.analyze(request).await.unwrap().into_inner().outcome;
    assert!(matches!(outcome, Some(analyze_response::Outcome::Error(_))));
    assert_answers(&mut client).await;
    let ran = Workdir::with(&[])
        .pipe("1\n", &format!("solve --game octal:0.7 --server {}", server.url()));
    ran.is(2, "").says("this server takes no rules");
}

#[test]
#[ignore = "solves hundreds of slow cases"]
fn the_cases_of_a_replica_that_dies_are_sent_to_another_with_their_rules() {
    let rules = answering("return sum(range(n)) + sum(i for i in range(200_000))")
        .replace("yield 0", "yield from range(600)");
    let workdir = Workdir::with(&[("g.py", &rules), ("a.in", "")]);
    let [mut victim, survivor] = [(); 2].map(|()| ServerProcess::start(&["--workers", "1"]));
    let client = workdir.spawn(&format!(
        "solve --game g.py a.in --server {},{}",
        victim.url(),
        survivor.url()
    ));
    let client = thread::spawn(|| finish(client));
    eventually("the replica is at work", || {
        victim.metric("positions_total") > 0.0 && victim.metric("busy_workers") > 0.0
    });
    victim.child.kill().unwrap();
    let expected: String =
        (0..600_i64).map(|n| format!("{}\n", n * (n - 1) / 2 + 19_999_900_000)).collect();
    client.join().unwrap().is(0, &expected);
}
