//! A table may change the time, never the answer.

use std::thread;
use std::time::Duration;

use fastrand::Rng;
use perfectplay_games::{Solver, TableUsage};
use perfectplay_problem::Method::{Direct, Search};
use perfectplay_problem::{Limits, Method, Position};
use perfectplay_search::{Cancel, Cancelled};
use perfectplay_testkit::prefixes::{prefix, random_prefix};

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
fn work_that_is_cancelled_beforehand_never_starts() {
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

/// A solver whose work on `position` was cancelled as soon as `has_begun`.
fn cancelled_midway(
    position: &Position,
    method: Method,
    has_begun: fn(TableUsage) -> bool,
) -> Solver {
    // The work may finish before this thread gets to cancel it.
    for _ in 0..20 {
        let (solver, cancel) = (Solver::default(), Cancel::default());
        let outcome = thread::scope(|scope| {
            let work = scope.spawn(|| solver.solve(position.clone(), method, &cancel));
            while !(work.is_finished() || has_begun(solver.usage())) {
                thread::yield_now();
            }
            cancel.cancel();
            work.join().unwrap()
        });
        if outcome == Err(Cancelled.into()) {
            return solver;
        }
    }
    panic!("work that has begun cannot be cancelled");
}

#[test]
fn work_that_is_cancelled_midway_leaves_no_wrong_entry() {
    let has_searched: fn(TableUsage) -> bool = |usage| usage.search.entries > 0;
    // A long series shows nothing in a table until it has been summed.
    let after_a_while: fn(TableUsage) -> bool = |_| {
        thread::sleep(Duration::from_millis(10));
        true
    };
    for (position, method, has_begun) in [
        (Position::from(prefix(1_000_000, &[])), Direct, after_a_while),
        (prefix(38, &[]).into(), Search, has_searched),
        (piles(&[[3_000, 2_000], [9, 4]]).into(), Direct, |usage| usage.grundy_pile > 0),
        (piles(&[[400, 300], [9, 4]]).into(), Search, has_searched),
    ] {
        let (used, fresh) = (cancelled_midway(&position, method, has_begun), Solver::default());
        assert!(solve(&used, position.clone(), method) == solve(&fresh, position.clone(), method));
        // An analysis shows the values of many more entries than an answer does.
        let [used, fresh] =
            [used, fresh].map(|solver| solver.analyze(&position, method, &Cancel::default()));
        assert_eq!(used, fresh);
    }
}
