//! Inputs of contest size, and values that many cases share.

use std::thread;
use std::time::Duration;

use nix::sys::signal::Signal;
use perfectplay_testkit::inputs::graph;
use perfectplay_testkit::process::{eventually, inspect};
use perfectplay_testkit::relay::{Network, Relay};
use perfectplay_testkit::rules::answering;
use perfectplay_testkit::server::ServerProcess;

use crate::workdir::{Workdir, finish, signal};

/// `{edge}` keeps an edge from `a` to `b`, and `{rest}` yields the cases and answers them.
const GRAPH: &str = "from perfectplay import *
def moves(v, *, g): yield from g[v]
def cases():
    n, m, q = read(1, 10**7), read(0, 10**7), readln(1, 10**7)
    g, edges = [[] for _ in range(n)], []
    for _ in range(m):
        a, b = read(0, n), readln(0, n)
        {edge}
{rest}";

fn graph_rules(edge: &str, rest: &str) -> String {
    GRAPH.replace("{edge}", edge).replace("{rest}", rest)
}

const EACH_QUERY: &str = "    for _ in range(q): yield g, readln(0, n)
def answer(g, v): return grundy(v, g=g)";

#[test]
fn a_graph_that_all_cases_share_is_sent_and_held_once_by_any_number_of_workers() {
    let (input, output) = graph(100_000, 200_000, 30_000);
    let workdir =
        Workdir::with(&[("g.py", &graph_rules("g[a].append(b)", EACH_QUERY)), ("a.in", &input)]);
    // One copy takes 5 MB, and a second copy for each worker would not fit.
    let server = ServerProcess::start(&["--workers", "16", "--table-memory", "32MiB"]);
    let relay = Relay::start(&server.address, Network::distant(0));
    workdir.run(&format!("solve --game g.py a.in --server {}", relay.url())).is(0, &output);
    assert!(relay.bytes_sent() < input.len(), "{}", relay.bytes_sent());
    assert!(server.metric("table_bytes") < 9e6 && server.metric("table_evictions_total") == 0.0);
}

#[test]
fn a_parameter_is_counted_once_however_many_tables_have_it() {
    let rules = "from perfectplay import *
def moves(v, *, g, k): return [u for u in g[v] if u % 64 != k]
def cases(): yield [[u for u in (v + 1, v + 2) if u < 100_000] for v in range(100_000)]
def answer(g): return sum(wins(99_000, g=g, k=i % 40) for i in range(400)) % 10";
    let server = ServerProcess::start(&["--table-memory", "16MiB"]);
    let arguments = format!("solve --game g.py --server {}", server.url());
    Workdir::with(&[("g.py", rules)]).pipe("", &arguments).is(0, "0\n");
    assert_eq!(server.metric("table_evictions_total"), 0.0);
}

#[test]
#[ignore = "reads a million edges, three times"]
fn a_million_edges_fit_the_defaults_as_lists_of_neighbours_or_of_pairs() {
    let from_pairs = "    yield n, edges, [readln(0, n) for _ in range(q)]
def answer(n, edges, queries):
    g = [[] for _ in range(n)]
    for a, b in edges: g[a].append(b)
    return '\\n'.join(str(grundy(v, g=g)) for v in queries)";
    for (vertices, edge, rest) in [
        (1_000_000, "g[a].append(b)", EACH_QUERY),
        (200_000, "g[a].append(b)", EACH_QUERY),
        (500_000, "edges.append((a, b))", from_pairs),
    ] {
        let (input, output) = graph(vertices, 1_000_000, 1_000);
        Workdir::with(&[("g.py", &graph_rules(edge, rest))])
            .pipe(input, "solve --game g.py --workers 16")
            .is(0, &output);
    }
}

#[test]
#[ignore = "values two million cells, three times"]
fn a_grid_of_1500_by_1500_fits_the_defaults_as_words_or_as_lists() {
    let rules = "from perfectplay import *
def moves(i, j, *, g):
    yield from [(a, b) for a, b in [(i + 1, j), (i, j + 1)] if max(a, b) < len(g) and g[a][b] == '.']
def cases(): yield [IN_CASES(read_word('.#', 1500, 1500)) for _ in range(1500)]
def answer(g): return grundy((0, 0), g=[IN_ANSWER(row) for row in g])";
    let input = format!("{}.#\n", ".".repeat(1_498)).repeat(1_500);
    for (in_cases, in_answer) in [("", ""), ("list", ""), ("", "list")] {
        let rules = rules.replace("IN_CASES", in_cases).replace("IN_ANSWER", in_answer);
        Workdir::with(&[("g.py", &rules)]).pipe(&input, "solve --game g.py").is(0, "1\n");
    }
}

#[test]
fn long_answers_after_many_short_ones_wait_outside_the_memory() {
    let rules = answering("return 'W' * n")
        .replace("yield 0", "yield from [1] * 20_000 + [100_000] * 3_000");
    let workdir = Workdir::with(&[("g.py", &rules), ("a.in", "")]);
    let (mut client, mut peak) = (workdir.spawn("solve --game g.py a.in -o out --workers 2"), 0);
    eventually("all is answered", || {
        peak = peak.max(inspect(&client, sysinfo::Process::memory).unwrap_or(0));
        client.try_wait().unwrap().is_some()
    });
    finish(client).exits(0);
    assert!(
        workdir.read("out")
            == "W\n".repeat(20_000) + &format!("{}\n", "W".repeat(100_000)).repeat(3_000)
    );
    assert!((1..150 << 20).contains(&peak), "{peak}");
}

#[test]
fn one_long_operation_ends_at_the_time_limit() {
    let rules = "def moves(n):\n    a = b = ()\n    for _ in range(60): a, b = (a, a), (b, b)\n    yield int(a == b)";
    let ran =
        Workdir::with(&[("g.py", rules)]).pipe("1", "solve --game g.py --max-case-time 100ms");
    ran.is(2, "error\n").says("more than 100ms (--max-case-time)");
}

#[test]
#[ignore = "stops a server for longer than its time limit"]
fn a_case_is_not_charged_for_time_in_which_it_does_not_run() {
    let server = ServerProcess::start(&["--max-case-time", "4s"]);
    let workdir = Workdir::with(&[
        ("g.py", &answering("return sum(1 for _ in range(20_000_000))")),
        ("a.in", ""),
    ]);
    let client = workdir.spawn(&format!("solve --game g.py a.in --server {}", server.url()));
    eventually("the case runs", || server.metric("busy_workers") > 0.0);
    thread::sleep(Duration::from_millis(50));
    signal(&server.child, Signal::SIGSTOP);
    thread::sleep(Duration::from_secs(5));
    signal(&server.child, Signal::SIGCONT);
    finish(client).is(0, "20000000\n");
}

#[test]
fn cases_whose_parts_fill_the_memory_are_too_large_and_wait_for_nobody() {
    let rules = "def moves(n): return []
def cases():
    rows = [tuple(range(i * 10_000, i * 10_000 + 1_000)) for i in range(1_500)]
    for i in range(8): yield rows if i % 2 else rows[:1], i
def answer(rows, i): return len(rows)";
    let ran = Workdir::with(&[("g.py", rules)]).pipe("", "solve --game g.py --table-memory 4MiB");
    ran.is(2, &"1\nerror\n".repeat(4)).says("more memory than the limit of 4.0 MiB");
    assert!(!ran.err.contains("other cases"), "{}", ran.err);
}

#[test]
fn long_answers_need_no_temporary_folder() {
    let rules = answering("return 'W' * 10**6").replace("yield 0", "yield from range(60)");
    let line = "TMPDIR=none perfectplay solve --game g.py < /dev/null | (sleep 1; grep -c W)";
    Workdir::with(&[("g.py", &rules)]).shell(line).is(0, "60\n");
}

#[test]
fn cases_that_take_turns_among_large_values_send_each_only_a_few_times() {
    let rules = "def moves(n): return []
def cases():
    words = [letter * 1_000_000 for letter in 'abcdefghij']
    for i in range(500): yield words[i % 10], i
def answer(word, i): return word[i]";
    let server = ServerProcess::start(&[]);
    let relay = Relay::start(&server.address, Network::distant(0));
    let ran = Workdir::with(&[("g.py", rules)])
        .pipe("", &format!("solve --game g.py --server {}", relay.url()));
    ran.is(0, &"a\nb\nc\nd\ne\nf\ng\nh\ni\nj\n".repeat(50));
    assert!(relay.bytes_sent() < 30_000_000, "{}", relay.bytes_sent());
}

#[test]
fn a_value_that_fits_no_message_costs_only_the_cases_that_have_it() {
    let rules = "def moves(n): return []
def cases():
    large, small = list(range(500_000)), list(range(500))
    for i in range(20_000): yield small if i % 2 else large, i
def answer(numbers, i): return len(numbers)";
    let ran =
        Workdir::with(&[("g.py", rules)]).pipe("", "solve --game g.py --max-message-size 1MiB");
    ran.is(2, &"error\n500\n".repeat(10_000)).says("--max-message-size");
}

#[test]
fn a_case_of_many_strings_near_the_limit_fits_or_is_too_large() {
    let rules = "def moves(n): return []
def cases():
    for count in range(1_000, 6_000, 200): yield [f'{i}' + '.' * 128 for i in range(count)], 0
def answer(words, _): return len(words)";
    let ran = Workdir::with(&[("g.py", rules)]).pipe("", "solve --game g.py --table-memory 4MiB");
    assert!(ran.out.starts_with("1000\n") && ran.out.ends_with("error\n"), "{}", ran.out);
    assert!(!ran.err.contains("other cases"), "{}", ran.err);
}
