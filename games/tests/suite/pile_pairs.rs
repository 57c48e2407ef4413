use fastrand::Rng;
use perfectplay_games::Solver;
use perfectplay_problem::Method::{Direct, Search};
use perfectplay_problem::{Limits, Method, SolveError};
use perfectplay_search::Cancel;

use crate::{piles, solve};

/// Grundy values, through the analysis of a game that holds each pair twice and so has no winning
/// move.
fn values(solver: &Solver, pairs: &[[u64; 2]], method: Method) -> Vec<u64> {
    let game = piles(&[pairs, pairs].concat()).into();
    solver.analyze(&game, method, &Cancel::default()).unwrap().part_values[..pairs.len()].to_vec()
}

#[test]
fn direct_agrees_with_search_on_every_pair_to_500() {
    // The deepest recursion comes first, on a thread with the default stack.
    let solver = Solver::default();
    for a in (0..=500).rev() {
        let pairs: Vec<_> = (0..=500).map(|b| [a, b]).collect();
        let found = values(&solver, &pairs, Direct);
        assert_eq!(found, values(&solver, &pairs, Search), "a = {a}");
        for (&pair, value) in pairs.iter().zip(found) {
            assert_eq!(solve(&solver, piles(&[pair]), Direct) == "NO", value == 0, "{pair:?}");
        }
    }
    assert_eq!(values(&solver, &[[16, 499]], Direct), [256]);
}

#[test]
fn large_cells_obey_the_recurrence_however_the_table_grew() {
    let (grown, at_once, mut rng) =
        (Solver::default(), Solver::new(Limits::default(), 0, 2), Rng::with_seed(5));
    values(&at_once, &[[3_000, 3_000]], Direct);
    for largest in (1..=3_000).step_by(37) {
        let [a, b] = [largest, rng.u64(..=largest)];
        let value = values(&grown, &[[a, b]], Direct)[0];
        assert_eq!(values(&at_once, &[[b, a]], Direct), [value]);
        let moves =
            |from: u64, to: u64| (1..=from / 2).map(move |half| [from - 2 * half, to + half]);
        let next: Vec<_> = moves(a, b).chain(moves(b, a)).collect();
        let reached = if next.is_empty() { Vec::new() } else { values(&grown, &next, Direct) };
        assert_eq!((0..).find(|value| !reached.contains(value)), Some(value), "{a} {b}");
    }
}

#[test]
fn the_table_grows_only_as_far_as_requests_need() {
    let solver = Solver::default();
    assert_eq!(
        solve(&solver, piles(&[[1_000_000_000_000_000_000, 999_999_999_999_999_999]]), Direct),
        "NO"
    );
    assert_eq!(solve(&solver, piles(&[[1_000_000_000_000_000_000, 0]]), Direct), "YES");
    assert_eq!(solver.usage().grundy_bytes, 0);
    assert_eq!(solve(&solver, piles(&[[300, 300], [2, 0]]), Direct), "YES");
    assert_eq!(solver.usage().grundy_pile, 300);
    assert!(solver.usage().grundy_bytes < 1 << 20);
}

#[test]
fn limits_name_their_flag() {
    let solver = Solver::new(Limits { max_pile: 700, max_pairs: 2, ..Limits::default() }, 0, 1);
    let refusal = |pairs: &[[u64; 2]], method| match solver.solve(
        piles(pairs).into(),
        method,
        &Cancel::default(),
    ) {
        Err(SolveError::Refused(refusal)) => refusal.to_string(),
        other => panic!("{other:?}"),
    };
    assert_eq!(solve(&solver, piles(&[[700, 700], [0, 700]]), Direct), "YES");
    assert_eq!(
        refusal(&[[0, 701], [1, 1]], Direct),
        "a pile is 701, above the limit of 700 (--max-pile)"
    );
    assert_eq!(
        refusal(&[[1, 1]; 3], Direct),
        "the number of pairs is 3, above the limit of 2 (--max-pairs)"
    );
    assert_eq!(
        refusal(&[[501, 0]], Search),
        "a pile is 501, above the limit of 500 (the most for --method search)"
    );
    assert!(
        refusal(&[[1_000_000_000_000_000_001, 0]], Direct).contains("limit of 1000000000000000000")
    );
}
