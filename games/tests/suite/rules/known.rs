//! Rules files give the published values, and the answers of the built-in solvers.

use std::fs;

use perfectplay_games::Solver;
use perfectplay_problem::{Limits, Method, Position};
use perfectplay_rules::Data;

use super::{answer, example, read, with_answer};
use crate::{piles, solve};

fn numbers(text: &str, separator: char) -> Vec<i64> {
    text.split(separator).map(|number| number.parse().unwrap()).collect()
}

#[test]
fn octal_games_have_their_published_values_and_periods() {
    let published = fs::read_to_string("../cases/published/octal.txt").unwrap();
    let mut checked = 0;
    for line in published.lines() {
        let [code, preperiod, period, values] = line.split(' ').collect::<Vec<_>>()[..] else {
            panic!()
        };
        let [preperiod, period] =
            [preperiod, period].map(|number| number.parse::<usize>().unwrap());
        let values = numbers(values, ',');
        let moves = format!("def moves(heap): yield from octal(heap, '{code}')");
        let rules = with_answer(&moves, "[grundy(heap) for heap in range(case)]");
        let found = numbers(&answer(&rules, (values.len() + period) as i64), ' ');
        assert_eq!(found[..values.len()], values, "{code}");
        assert_eq!(found[preperiod + period..], found[preperiod..found.len() - period], "{code}");
        checked += 1;
    }
    assert!(checked > 60);
}

#[test]
fn other_games_have_the_terms_of_their_sequences() {
    let takes = |takes: &str| {
        format!("TAKES = {takes}\ndef moves(n): return [n - t for t in TAKES if t <= n]")
    };
    let octal = |code: &str| format!("def moves(n): yield from octal(n, '{code}')");
    let squares = takes("[k * k for k in range(1, 100)]");
    let values = "[grundy(n) for n in range(200)]";
    let wythoff = "def moves(a, b):
    yield from ((x, b) for x in range(a))
    yield from ((a, y) for y in range(b))
    yield from ((a - k, b - k) for k in range(1, min(a, b) + 1))";
    let chomp = "def moves(a, b, c):
    yield from ((x, min(b, x), min(c, x)) for x in range(1, a))
    yield from ((a, x, min(c, x)) for x in range(b))
    yield from ((a, b, x) for x in range(c))";
    let games = [
        ("A046695", octal("0.6"), values),
        ("A071426", octal("0.11337"), "[grundy(n) for n in range(1, 200)]"),
        ("A071436", octal("0.56"), "[grundy(n) for n in range(1, 200)]"),
        (
            "A002188",
            "def moves(n): return [Sum(k, n - k) for k in range(1, (n + 1) // 2)]".into(),
            values,
        ),
        ("A014586", squares.clone(), values),
        ("A030193", squares, "[n for n in range(2000) if not wins(n)]"),
        ("A014587", takes("[1, 2, 6, 24, 120]"), values),
        ("A014589", takes("[p for p in range(2, 200) if all(p % d for d in range(2, p))]"), values),
        (
            "A004481",
            wythoff.into(),
            "[grundy((a, d - a)) for d in range(20) for a in range(d + 1)]",
        ),
        (
            "A029900",
            chomp.into(),
            "[p for p in range(1, 60) if any(not wins((p, n, n)) for n in range(p + 1))]",
        ),
        (
            "A003159",
            "def moves(n): return [n - 1, n // 2] if n else []".into(),
            "[n for n in range(300) if wins(n)]",
        ),
    ];
    let published = fs::read_to_string("../cases/published/oeis.txt").unwrap();
    for (line, (name, moves, terms)) in published.lines().zip(games) {
        assert!(line.starts_with(name));
        let known = numbers(line.rsplit_once(' ').unwrap().1, ',');
        let found = numbers(&answer(&with_answer(&moves, terms), 0), ' ');
        let len = known.len().min(found.len());
        assert!(len >= 25, "{name}");
        assert_eq!(found[..len], known[..len], "{name}");
    }
}

/// Holds the example of a built-in game to the known answers of the cases that `is_in_reach`.
fn assert_known_answers(
    game: &str,
    file: &str,
    is_in_reach: impl Fn(&Position) -> bool,
    least: usize,
) {
    let contents = |extension| fs::read_to_string(format!("../cases/{file}.{extension}")).unwrap();
    let (input, answers, solver) = (contents("in"), contents("ans"), Solver::default());
    let built_in =
        perfectplay_games::reader(input.as_bytes(), None, Limits::default(), Method::Direct);
    let (cases, mut checked) = (read(&example(game), input.as_bytes()), 0);
    assert_eq!(cases.len(), answers.lines().count());
    for ((case, position), known) in cases.into_iter().zip(built_in).zip(answers.lines()) {
        if is_in_reach(&position.unwrap().1) {
            assert_eq!(solve(&solver, case.unwrap(), Method::Direct), known);
            checked += 1;
        }
    }
    assert!(checked >= least, "{checked}");
}

fn has_stones_up_to(most: u32) -> impl Fn(&Position) -> bool {
    move |position| matches!(position, Position::DoubleMove(prefix) if prefix.stones() <= most)
}

#[test]
fn the_built_in_games_as_rules_give_the_small_known_answers() {
    assert_known_answers("double_move", "double-move/contest", has_stones_up_to(14), 100);

    // Each known game of pile pairs has a pile of 500.
    let (rules, solver) = (example("pile_pairs"), Solver::default());
    for pairs in (0..3_000).map(|n| [[n % 53, n % 47], [n % 7, n % 31]]) {
        let case = Data::sum(pairs.map(|pair| Data::tuple(pair.map(|pile| pile as i64))));
        let built_in = solve(&solver, piles(&pairs), Method::Direct);
        assert_eq!(solve(&solver, rules.case(case), Method::Direct), built_in);
    }
}

#[test]
#[ignore = "solves the largest cases"]
fn the_built_in_games_as_rules_give_all_known_answers_of_their_contests() {
    assert_known_answers("double_move", "double-move/contest", has_stones_up_to(35), 500);
    assert_known_answers("pile_pairs", "pile-pairs/contest", |_| true, 50);
}
