//! A table may change the time, never the answer.

use std::thread;

use fastrand::Rng;
use perfectplay_solver::Method::{Direct, Search};
use perfectplay_solver::{Cancel, Cancelled, Limits, Position, Solver};

use crate::prefixes::{prefix, random_prefix};
use crate::{piles, solve};

#[test]
fn answers_are_the_same_with_a_tiny_table_a_warm_one_and_racing_workers() {
    let mut rng = Rng::with_seed(6);
    let positions: Vec<Position> = (0..4_000)
        .map(|round| match round % 10 {
            0 => piles(&[[rng.u64(..round / 4 + 2), rng.u64(..9)], [rng.u64(..9), rng.u64(..9)]])
                .into(),
            _ => random_prefix(&mut rng, round as u32 % 90 + 1).into(),
        })
        .collect();
    let answers = |solver: &Solver| -> Vec<_> {
        positions.iter().map(|p| solve(solver, p.clone(), Direct)).collect()
    };
    let expected = answers(&Solver::new(Limits::default(), 0, 1));
    for (memory, evicts) in [(8_000, true), (1 << 28, false)] {
        let solver = Solver::new(Limits::default(), memory, 4);
        thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| assert_eq!(answers(&solver), expected));
            }
        });
        assert_eq!(answers(&solver), expected);
        let table = solver.usage().direct;
        assert!(table.hits > 0 && table.bytes <= memory as u64, "{table:?}");
        assert_eq!(table.evictions > 0, evicts);
    }
}

#[test]
fn different_prefixes_with_one_multiset_meet_in_one_entry() {
    for stones in [20, 200] {
        let solver = Solver::default();
        solve(&solver, prefix(stones, &[[1, 2], [2, 3]]), Direct);
        assert_eq!(solver.usage().direct.hits, 0);
        solve(&solver, prefix(stones + 1, &[[9, 9], [7, 5], [4, 7]]), Direct);
        assert_eq!(solver.usage().direct.hits, 1);
    }
}

#[test]
fn the_methods_never_read_each_others_entries() {
    let solver = Solver::default();
    solve(&solver, prefix(35, &[]), Search);
    assert_eq!((solver.usage().search.entries, solver.usage().direct.entries), (81_156, 0));
    let searched = solver.usage().search;
    solve(&solver, prefix(35, &[]), Direct);
    assert_eq!((solver.usage().search, solver.usage().direct.hits), (searched, 0));
}

#[test]
fn cancelled_work_leaves_nothing_in_a_table() {
    let (solver, cancel) = (Solver::default(), Cancel::default());
    cancel.cancel();
    let game: Position = piles(&[[400, 3], [9, 9]]).into();
    for (position, method) in [
        (prefix(9_999, &[]).into(), Direct),
        (prefix(40, &[]).into(), Search),
        (game.clone(), Direct),
        (game, Search),
    ] {
        assert_eq!(solver.solve(position, method, &cancel), Err(Cancelled.into()));
    }
    let usage = solver.usage();
    assert_eq!((usage.direct.entries, usage.search.entries, usage.grundy_pile), (0, 0, 0));
}
