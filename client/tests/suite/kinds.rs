//! Each command with draws, chance and two kinds of player, and with answers that have a tolerance.

use std::fmt::Write;

use crate::workdir::Workdir;

/// 4 can only stay where it is, and 5 to 7 lead to it.
const LOOP: &str = "\
from perfectplay import Play
PLAY = Play(repeats=True)
def moves(n): return [n - 1] if n % 4 else [n] if n == 4 else []
";
const PARTISAN: &str = "\
from perfectplay import Play
PLAY = Play(partisan=True)
def moves(n, *, player): return [n - 1 - player] if n > player else []
";
const CHANCE: &str = "\
from perfectplay import Approx, Chance, probability, readln
def moves(n): return [Chance([(1, n - 1), (2, max(n - 2, 0))]), n - 1] if n else []
def cases(): yield readln(0, 30)
def answer(n): return 'Case:', Approx(probability(n), 4)
";
const RACE: &str = "\
from perfectplay import DRAW, LOSS, Again, Cost, distance, readln
def moves(n): return [LOSS, DRAW, Cost(5, 0), Again(1), 0] if n == 2 else [0] * n
def cases(): yield readln(0, 2)
def answer(n): return distance(n)
";

fn workdir() -> Workdir {
    Workdir::with(&[
        ("loop.py", LOOP),
        ("partisan.py", PARTISAN),
        ("chance.py", CHANCE),
        ("race.py", RACE),
    ])
}

#[test]
fn with_no_answer_the_output_names_the_winner_or_a_draw() {
    let workdir = workdir();
    workdir.write("1.in", "1\n2\n5\n5 3\n");
    workdir.run_both("solve --game loop.py 1.in").is(0, "First\nSecond\nDraw\nDraw\n");
}

#[test]
fn an_analysis_ranks_the_moves_by_what_the_case_asks_for() {
    let workdir = workdir();
    for (game, input, expected) in [
        (
            "race",
            "2",
            "\
1.in, case 1: the answer is `1`
In 2, the player to move wins: the distance is 1.

move             distance
2 -> 0                  1  wins, best
2 -> Again(1)           2  wins
2 -> Cost(5, 0)         5  wins
2 -> DRAW                  draws
2 -> LOSS               1  loses

A best line:
  first   2 -> 0
",
        ),
        (
            "loop",
            "5",
            "\
1.in, case 1: the answer is `Draw`
In 5, the player to move draws.

move
5 -> 4    draws

A best line:
  first   5 -> 4
  second  4 -> 4
  and so on
",
        ),
        (
            "partisan",
            "2 4",
            "\
1.in, case 1: the answer is `First`
In Sum(2, 4), player 0 is to move and wins: the value is {2|1}.

part  value
2     {1|0}
4         1

move    value after
2 -> 1            2  wins
4 -> 3        {1|0}  loses

A best line:
  player 0  2 -> 1
  player 1  4 -> 2
  player 0  2 -> 1
",
        ),
        (
            "chance",
            "4",
            "\
1.in, case 1: the answer is `Case: 0.6667`
In 4, the player to move wins with probability 2/3 = 0.666666667.

move                        probability
4 -> 3                2/3 = 0.666666667  best
4 -> 1/3: 3 | 2/3: 2  4/9 = 0.444444444

A best line:
  first   4 -> 3
  second  3 -> 2
  first   2 -> 1/3: 1 | 2/3: 0
  and so on
",
        ),
    ] {
        workdir.write("1.in", input);
        workdir.run_both(&format!("analyze --game {game}.py 1.in")).is(0, expected);
    }
    let record = &workdir.run_both("analyze --game chance.py 1.in --format jsonl").records()[0];
    assert_eq!([&record["fraction"], &record["moves"][0]["move_fraction"]], ["2/3"; 2]);
}

#[test]
fn a_table_holds_draws_values_or_chances() {
    let workdir = workdir();
    for (game, values, text) in [
        ("loop.py", "-1 1 -1 1 0 0", "Drawn     2 of 6: 4, 5"),
        ("partisan.py", "0 1 {1|0} 0 1 {1|0}", "when player 0 starts, 2 of 6: 0, 3"),
        ("partisan.py --param player=1", "-1 -1 1 -1 -1 1", "L  L  W  L  L  W"),
        ("chance.py", "0 1 2/3 1/3 2/3 5/9", "0.000 1.000 0.667 0.333"),
    ] {
        let table = |format| workdir.run(&format!("table --game {game} --to 5 {format}"));
        assert_eq!(table("--format jsonl").exits(0).fields("value", &["value"]).join(" "), values);
        let csv = table("--format csv").out;
        assert_eq!(
            Vec::from_iter(csv.lines().skip(1).filter_map(|row| row.split(',').nth(1))).join(" "),
            values
        );
        table("").says(text);
    }
}

#[test]
fn a_number_within_the_tolerance_is_right_and_one_beyond_it_is_wrong() {
    let workdir = workdir();
    workdir.write("t/1.in", "2\n");
    workdir.run_both("solve --game chance.py t").says("Case: 0.6667");
    // The tolerance lies around 2/3, and not around the digits that are printed.
    for (number, is_right) in [
        ("0.6667", true),
        ("0.66657", true),
        ("6.6676e-1", true),
        (&format!("0.{}", "6".repeat(1_074)), true),
        ("0.66656", false),
        ("0.66678", false),
        ("2/3", false),
        ("nan", false),
    ] {
        let (status, text) = (i32::from(!is_right), format!("Case: {number}\n"));
        workdir.write("t/1.ans", &text);
        workdir.run_both("check --game chance.py t").exits(status);
        workdir.write("t/1.ans", "Case: 0.6667\n");
        workdir.write("out/1.out", &text);
        workdir.run("grade --game chance.py t --outputs out").exits(status);
        workdir
            .run("checker --game chance.py --protocol testlib t/1.in out/1.out t/1.ans")
            .exits(status);
        workdir
            .pipe(&text, "checker --game chance.py --protocol kattis t/1.in t/1.ans out")
            .exits(42 + status);
    }
    workdir.run("grade --game chance.py t --outputs out --trust-answers").exits(2).says("Approx");
}

#[test]
fn a_wrong_answer_is_explained_in_the_terms_of_its_game() {
    let workdir = workdir();
    for (game, input, evidence) in [
        ("loop", "5", "draws"),
        ("race", "2", "the distance is 1"),
        ("partisan", "2 4", "the value is {2|1}"),
        ("chance", "4", "with probability 2/3"),
    ] {
        workdir.write("t/1.in", input);
        workdir.write("t/1.ans", "Case: 0.1");
        workdir.run_both(&format!("check --game {game}.py t")).exits(1).says(evidence);
    }
}

#[test]
fn stress_finds_a_draw_that_is_taken_for_a_loss_and_a_number_with_too_few_digits() {
    let workdir = workdir();
    let one_heap = "from perfectplay import readln\ndef cases(): yield readln(0, 99)\n";
    workdir.write("loop.py", format!("{LOOP}{one_heap}"));
    workdir.write_script(
        "no-draws",
        "#!/bin/sh\nread n\n[ $((n % 2)) = 1 ] && echo First || echo Second\n",
    );
    workdir.run("stress --game loop.py --run ./no-draws").exits(1).says("expected `Draw`");
    let rounding = |digits| {
        let rules = "a = 0; b = 1; for (i = 2; i <= $1; i++) { c = 1 - (b + 2 * a) / 3; if (1 - b > c) c = 1 - b; a = b; b = c }";
        format!("#!/bin/sh\nawk '{{ {rules}; printf \"Case: %.{digits}f\\n\", $1 ? b : 0 }}'\n")
    };
    workdir.write_script("coarse", &rounding(2));
    workdir.write_script("fine", &rounding(7));
    workdir.run("stress --game chance.py --run ./coarse").exits(1).says("0.6667");
    workdir.run("generate --game chance.py -o package").exits(0);
    workdir.run("grade --game chance.py package --run ./fine").exits(0);
    workdir.write("package/problem.yaml", "name: dice\n");
    workdir
        .run("grade --game chance.py package --run ./fine --run-time-limit 9s")
        .exits(2)
        .says("digit by digit");
    workdir.write("package/problem.yaml", "name: dice\nvalidator_flags: float_tolerance 1e-3\n");
    workdir.run("grade --game chance.py package --run ./fine --run-time-limit 9s").exits(0);
}

#[test]
fn every_kind_of_data_crosses_the_wire_in_small_and_in_large_cases() {
    let rules = "\
from fractions import Fraction
from perfectplay import distance, readln
def moves(left, *, gone): return [left - {card} for card in left if card in gone]
def cases():
    for n in (3, readln(1, 10**5)):
        for extra in (-2**70, 0.1, float('-inf'), Fraction(-2**70, 3), {'b': {1}, 'a': ()}):
            yield set(range(n)), {k: k * 2**64 for k in range(n)}, extra
def answer(cards, table, extra):
    return distance({0, 1, -5}, gone=cards), table[2], sorted(extra.items()) if isinstance(extra, dict) else extra
";
    let workdir = Workdir::with(&[("g.py", rules), ("1.in", "20000\n")]);
    let extras = [
        "-1180591620717411303424",
        "0.1",
        "-inf",
        "-1180591620717411303424/3",
        "[('a', ()), ('b', frozenset({1}))]",
    ];
    let expected = extras.map(|extra| format!("2 36893488147419103232 {extra}\n")).concat();
    workdir.run_both("solve --game g.py 1.in").is(0, &expected.repeat(2));
}

#[test]
fn two_hundred_thousand_queries_on_a_graph_with_cycles_cost_one_pass() {
    let rules = "\
from perfectplay import Play, distance, read_graph, readln
PLAY = Play(repeats=True)
def moves(vertex, *, graph): return graph[vertex]
def cases():
    n = readln(1, 200_000)
    graph = [[] for _ in range(n)]
    for u, v in read_graph(n, n, first=0, directed=True): graph[u].append(v)
    for vertex in reversed(range(n)): yield graph, vertex
def answer(graph, vertex): return distance(vertex, graph=graph)
";
    // One path leads down to 0, and its two highest vertices form a cycle. A pass for each query
    // would take days.
    let (n, mut input) = (200_000, "200000\n".to_owned());
    (1..n).for_each(|vertex| writeln!(input, "{vertex} {}", vertex - 1).unwrap());
    writeln!(input, "{} {}", n - 2, n - 1).unwrap();
    let expected: String = (0..n - 2).rev().map(|vertex| format!("{vertex}\n")).collect();
    let workdir = Workdir::with(&[("g.py", rules), ("1.in", &input)]);
    workdir.run("solve --game g.py 1.in").is(0, &format!("None\nNone\n{expected}"));
}

#[test]
fn a_best_line_does_not_stall_with_moves_that_cost_nothing() {
    let rules = "from perfectplay import WIN, Again, Cost, Play\nPLAY = Play(repeats=True)\n\
        def moves(n): return [Cost(0, Again(1 - n))] + [WIN] * n";
    let ran = Workdir::with(&[("g.py", rules)]).pipe("1", "analyze --game g.py");
    assert!(ran.out.ends_with("A best line:\n  first   1 -> WIN\n"), "{}", ran.out);
}

#[test]
fn a_table_of_long_fractions_stops_at_its_memory() {
    let rules = "from perfectplay import LOSS, WIN, Chance\n\
        def moves(a, b): yield Chance([(2**150 + a, WIN), (3**90 + b, LOSS)])";
    let ran = Workdir::with(&[("g.py", rules)])
        .run("table --game g.py --to 999 --table-memory 32MiB --format csv");
    assert!(ran.exits(2).err.contains("the exact values need more memory"), "{}", ran.err);
}

#[test]
fn a_best_line_is_the_fastest_if_the_rules_ask_who_wins_and_then_how_soon() {
    let rules = "from perfectplay import distance, wins\ndef moves(n): return [n - 1, 0] if n == 5 else range(n)[-1:]\n\
        def cases(): yield 5\ndef answer(n): return wins(n), distance(n)";
    let ran = Workdir::with(&[("g.py", rules)]).run("analyze --game g.py");
    assert!(ran.out.ends_with("A best line:\n  first   5 -> 0\n"), "{}", ran.out);
}

#[test]
fn a_question_is_explained_also_if_a_cached_function_asks_it() {
    let rules = "from functools import cache\nfrom perfectplay import wins\ndef moves(n): return range(n)\n\
        @cache\ndef lost(n): return not wins(n)\ndef cases(): return [1, 1]\ndef answer(n): return lost(n)";
    let ran = Workdir::with(&[("g.py", rules)]).run("analyze --game g.py");
    assert_eq!(ran.exits(0).out.matches("In 1, the player to move wins").count(), 2);
}
