//! The search against a plain one, and under every state of its table.

use std::collections::HashMap;
use std::time::Duration;
use std::{iter, thread};

use perfectplay_games::{Rules, Solver};
use perfectplay_problem::{Limits, Method, RefusalCode, SolveError};
use perfectplay_rules::Data;
use perfectplay_search::{Cancel, Stop};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{answer, example, rules, try_answer, with_answer};

/// For each state, its moves. Each leads to a sum of lower states.
type Graph = Vec<Vec<Vec<usize>>>;

fn graphs() -> impl Strategy<Value = Graph> {
    vec(vec(vec(0..100usize, 0..3), 0..4), 1..8).prop_map(|mut graph| {
        for (state, moves) in graph.iter_mut().enumerate() {
            for parts in moves {
                *parts = parts.iter().filter_map(|part| part.checked_rem(state)).collect();
            }
        }
        graph
    })
}

/// It plays a sum as one game, and so trusts no theorem.
fn plain_wins(
    graph: &Graph,
    mut parts: Vec<usize>,
    is_misere: bool,
    known: &mut HashMap<Vec<usize>, bool>,
) -> bool {
    parts.sort();
    if let Some(&wins) = known.get(&parts) {
        return wins;
    }
    let mut replies = Vec::new();
    for (index, &part) in parts.iter().enumerate() {
        for after in &graph[part] {
            let position = [&parts[..index], after, &parts[index + 1..]].concat();
            replies.push(plain_wins(graph, position, is_misere, known));
        }
    }
    let wins = if replies.is_empty() { is_misere } else { replies.contains(&false) };
    known.insert(parts, wins);
    wins
}

fn plain_score(graph: &Graph, state: usize) -> i64 {
    let worth = |(index, after): (usize, &Vec<usize>)| {
        index as i64 * 3 - state as i64 - after.first().map_or(0, |&next| plain_score(graph, next))
    };
    graph[state].iter().enumerate().map(worth).max().unwrap_or(0)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn sums_are_won_as_a_search_of_the_whole_position_says(
        graph in graphs(),
        positions in vec(vec(0..100usize, 0..4), 1..8),
        is_misere: bool,
    ) {
        let play = if is_misere { "misere" } else { "normal" };
        let moves = format!("PLAY = '{play}'\nG = {graph:?}\ndef moves(s): return [Sum(*parts) for parts in G[s]]");
        let (rules, solver, mut known) = (with_answer(&moves, "int(wins(case))"), Solver::default(), HashMap::new());
        for position in positions {
            let parts: Vec<usize> = position.iter().map(|part| part % graph.len()).collect();
            let found = try_answer(&solver, &rules, Data::sum(parts.iter().map(|&part| part as i64)));
            prop_assert_eq!(found.unwrap() == "1", plain_wins(&graph, parts, is_misere, &mut known));
        }
    }

    #[test]
    fn scores_are_those_of_plain_minimax(graph in graphs()) {
        let moves = format!("PLAY = 'scoring'\nG = {graph:?}
def moves(s): return [Score(3 * i - s, *after[:1]) for i, after in enumerate(G[s])]");
        let found = answer(&with_answer(&moves, "[score(s) for s in reversed(range(case))]"), graph.len() as i64);
        let expected: Vec<_> = (0..graph.len()).rev().map(|state| plain_score(&graph, state).to_string()).collect();
        prop_assert_eq!(found, expected.join(" "));
    }
}

fn subtraction_cases() -> Vec<Data> {
    let takes = |seed: i64| Data::tuple([1 + seed % 3, 4 + seed % 5, 10 + seed % 7]);
    (0..300).map(|seed| Data::tuple([Data::Int(seed * 37 % 3_000), takes(seed)])).collect()
}

#[test]
fn answers_are_the_same_with_a_cold_warm_or_tiny_table_and_with_racing_threads() {
    let (rules, cases) = (example("subtraction"), subtraction_cases());
    let all_by = |solver: &Solver, method| -> Vec<String> {
        // Only a server tries again for a case that others have crowded out.
        let attempt =
            |case: &Data| solver.solve(rules.case(case.clone()).into(), method, &Cancel::default());
        let is_crowded = |outcome: &_| *outcome == Err(SolveError::Interrupted(Stop::Crowded));
        let outcome = |case| {
            iter::repeat_with(|| attempt(case)).take(10_000).find(|outcome| !is_crowded(outcome))
        };
        cases.iter().map(|case| outcome(case).unwrap().unwrap().to_string()).collect()
    };
    let all = |solver: &Solver| all_by(solver, Method::Direct);
    let cold: Vec<String> = cases.iter().map(|case| answer(&rules, case.clone())).collect();
    assert!(["0", "1", "2"].iter().all(|count| cold.iter().any(|answer| answer == count)));

    let shared = Solver::default();
    assert_eq!(all(&shared), cold);
    let misses = shared.usage().direct.misses;
    assert_eq!(all(&shared), cold);
    assert_eq!(shared.usage().direct.misses, misses);

    // A search of the largest case needs about 1 MiB, and a sweep far less.
    let ample = Solver::DEFAULT_TABLE_MEMORY;
    for (method, memory) in [
        (Method::Search, 2 << 20),
        (Method::Direct, 1 << 20),
        (Method::Search, ample),
        (Method::Direct, ample),
    ] {
        let solver = Solver::new(Limits::default(), memory, 4);
        thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| assert_eq!(all_by(&solver, method), cold));
            }
        });
        assert_eq!(solver.usage().direct.evictions > 0, memory != ample);
    }
}

#[test]
fn no_table_is_shared_by_other_rules_or_other_parameters() {
    let solver = Solver::default();
    let game = |play: &str| {
        let moves =
            format!("PLAY = '{play}'\ndef moves(n, *, k): return range(max(0, n - int(k)), n)");
        with_answer(&moves, "wins(4, k=case), wins(0, k=case)")
    };
    for _ in 0..2 {
        for (play, k, expected) in
            [("normal", 3, "False False"), ("normal", 2, "True False"), ("misere", 3, "True True")]
        {
            assert_eq!(try_answer(&solver, &game(play), k).unwrap(), expected);
        }
    }
    assert_eq!((solver.usage().rules_files, solver.usage().rules_games), (2, 3));
}

#[test]
fn a_warm_table_hides_no_fault() {
    let moves = "def moves(n):\n    yield from range(n)\n    assert n != 2";
    let (rules, solver) = (with_answer(moves, "grundy(2) if case else wins(2)"), Solver::default());
    let cold = try_answer(&solver, &rules, 1).unwrap_err();
    assert_eq!(try_answer(&solver, &rules, 0).unwrap(), "True");
    assert_eq!(try_answer(&solver, &rules, 1), Err(cold));
}

#[test]
fn play_may_be_a_million_moves_deep_and_wins_stops_at_the_first_winning_move() {
    assert_eq!(answer(&rules("def moves(n):\n    if n: yield n - 1"), 1_000_001), "First");
    assert_eq!(answer(&rules("def moves(n): yield from range(n)"), 1_000_000_000_000), "First");
}

fn assert_refused(rules: &Rules, case: i64, code: RefusalCode, parts: &[&str]) {
    let limits = Limits { max_case_time: Duration::from_secs(2), ..Limits::default() };
    let refusal = try_answer(&Solver::new(limits, 8 << 20, 1), rules, case).unwrap_err();
    assert_eq!(refusal.code(), code, "{refusal}");
    for part in parts {
        assert!(refusal.message().contains(part), "no `{part}` in: {refusal}");
    }
}

#[test]
fn a_fault_names_its_line_and_the_state_that_led_to_it() {
    let divides = rules("def moves(n):\n    yield n - 12 // (n - 3) * 0 - 1");
    assert_refused(
        &divides,
        9,
        RefusalCode::Rules,
        &["g.py:3:", "12 // (n - 3)", "in the moves of 3"],
    );
    let cycles = rules("def moves(n):\n    yield n - 1 if n > 2 else 4");
    assert_refused(
        &cycles,
        9,
        RefusalCode::Rules,
        &["g.py:3:", "repeat a position: 4 -> 3 -> 2 -> 4"],
    );
    let runs_away = rules("def moves(n):\n    yield n - 2");
    assert_refused(&runs_away, 3, RefusalCode::OverLimit, &["3 -> 1 -> -1 -> ...", "below zero"]);
}

#[test]
fn long_searches_agree_whether_their_states_lie_in_tiles_or_under_keys_of_any_length() {
    let values = |state: &str, play: &str, ask: &str| {
        let score = if play == "scoring" { "Score(b - x, " } else { "(" };
        let moves = format!(
            "PLAY = '{play}'\ndef state(a, b): return {state}
def moves(s):
    a, b = AT[s]
    return [{score}state(x, y)) for x, y in [(a - 1, b), (a, b - 2), (a - 3, b - 1), (a // 2, b - 1)] if x >= 0 <= y]
AT = {{state(a, b): (a, b) for a in range(130) for b in range(130)}}"
        );
        answer(&with_answer(&moves, &format!("[{ask} for s in reversed(AT)]")), 0)
    };
    for (play, ask) in [("normal", "(wins(s), grundy(s))"), ("scoring", "score(s)")] {
        let in_tiles = values("a, b", play, ask);
        for state in [
            "130 * a + b",
            "99 * a, 2**33 * b",
            "1000 * (130 * a + b)",
            "a, b, 0",
            "a, -2**60, b, 0",
            "'x' * 20, a, b",
        ] {
            assert_eq!(values(state, play, ask), in_tiles, "{state}");
        }
    }
}
