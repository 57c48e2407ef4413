//! Requests that carry rules files, friendly and hostile.

use perfectplay_proto::v1;
use perfectplay_proto::v1::position::Game;
use perfectplay_proto::v1::value::Kind;

use crate::stock::{StockClient, shown};

pub const NIM: &str = "def moves(heap):\n    yield from range(heap)\n";
pub const ENDLESS: &str = "def moves(heap):\n    while True: pass\n    yield 0\n";

/// Rules whose `answer` has this body.
pub fn answering(body: &str) -> String {
    format!("from perfectplay import wins\n{NIM}def cases(): yield 0\ndef answer(n):\n    {body}\n")
}

/// Each takes more time or memory than any server gives it.
pub fn hostile() -> Vec<String> {
    let bodies = [
        "while True: pass",
        "return answer(n + 1)",
        "return [0] * 10**12",
        "return 2 ** 10**9",
        "return 'x' * 10**7",
        "for _ in range(10**12): n = (n,)",
        "return [str(i) for i in range(10**12)]",
        "while True: sorted(range(300_000), reverse=True)",
        "held = [n] * 2_000_000\n    while True: pass",
    ];
    let mut all = bodies.map(answering).to_vec();
    all.extend([
        ENDLESS.to_owned(),
        answering("a = ((tuple(range(100)),) * 200,) * 50\n    while True: wins(0, a=a, k=0), wins(0, a=a, k=1)").replace("moves(heap)", "moves(heap, *, a, k)"),
        "def moves(heap):\n    yield heap - 1\n".to_owned(),
        format!("while True: pass\n{NIM}"),
        format!("x = {}1{}\n{NIM}", "(".repeat(100_000), ")".repeat(100_000)),
        format!("{}{ENDLESS}", "x = [1, 2]\n".repeat(23_000)),
    ]);
    all
}

pub fn value(kind: Kind) -> v1::Value {
    v1::Value { kind: Some(kind) }
}

pub fn case(id: u64, rules_index: u32, kind: Kind) -> v1::Position {
    let case = v1::RulesCase { rules_index, value: Some(value(kind)) };
    v1::Position { id, game: Some(Game::Rules(case)) }
}

/// One case for each pair of a source and an integer, with ids from 0.
pub fn batch_of<S: Into<String>>(
    cases: impl IntoIterator<Item = (S, i64)>,
) -> v1::SolveStreamRequest {
    let mut request = v1::SolveStreamRequest::default();
    for (index, (source, integer)) in (0..).zip(cases) {
        request.rules.push(v1::RulesFile { name: "g.py".to_owned(), source: source.into() });
        request.positions.push(case(index.into(), index, Kind::Integer(integer)));
    }
    request
}

pub fn as_unary(batch: v1::SolveStreamRequest) -> v1::SolveRequest {
    let v1::SolveStreamRequest { positions, method, rules, shared } = batch;
    v1::SolveRequest { positions, method, rules, shared }
}

/// The outcome of each position, by `Solve`.
pub async fn solved(client: &mut StockClient, batch: v1::SolveStreamRequest) -> Vec<String> {
    client.solve(as_unary(batch)).await.unwrap().into_inner().results.iter().map(shown).collect()
}

/// A small case of rules that the server has not seen, if `newcomer` is new.
pub async fn assert_answers_rules(client: &mut StockClient, newcomer: usize) {
    let source = format!("# {newcomer}\n{NIM}");
    assert_eq!(solved(client, batch_of([(source, 20)])).await, ["First"]);
}
