//! What the transposition table saves or costs, in the solver alone.

use std::time::Instant;

use fastrand::Rng;
use perfectplay::{Answer, Method, Position};
use perfectplay_games::Solver;
use perfectplay_problem::Limits;
use perfectplay_search::Cancel;
use perfectplay_testkit::prefixes::live_prefix;

use crate::race::{Bench, percentile};
use crate::{heading, rounded, row, time};

pub(crate) fn run(bench: &Bench) {
    heading(
        "The table, for each random live prefix",
        &["n", "Positions", "No table", "Table, first pass", "Hits", "Second pass"],
    );
    for (stones, count) in [
        (10, 200_000_u32),
        (35, 200_000),
        (62, 200_000),
        (100, 10_000),
        (1_000, 1_000),
        (100_000, 10),
    ] {
        let mut rng = Rng::with_seed(stones.into());
        let draw = |_| {
            let len = rng.u32(0..=stones);
            live_prefix(&mut rng, stones, len).into()
        };
        let positions: Vec<Position> = (0..count).map(draw).collect();
        let (mut times, mut hits) = ([Vec::new(), Vec::new(), Vec::new()], 0);
        for _ in 0..bench.runs {
            let (seconds, expected) = pass(&Solver::new(Limits::default(), 0, 1), &positions);
            times[0].push(seconds);
            let solver = Solver::default();
            for (round, times) in times[1..].iter_mut().enumerate() {
                let (seconds, answers) = pass(&solver, &positions);
                assert!(answers == expected);
                times.push(seconds);
                hits = if round == 0 { solver.usage().direct.hits } else { hits };
            }
        }
        let [plain, cold, warm] = times.map(|times| percentile(times, 50) / f64::from(count));
        let against = |seconds: f64| format!("{} ({}×)", time(seconds), rounded(seconds / plain));
        row(&[
            &stones.to_string(),
            &count.to_string(),
            &time(plain),
            &against(cold),
            &format!("{}%", 100 * hits / u64::from(count)),
            &against(warm),
        ]);
    }
}

fn pass(solver: &Solver, positions: &[Position]) -> (f64, Vec<Answer>) {
    let (copies, cancel, started) = (positions.to_vec(), Cancel::default(), Instant::now());
    let answers = copies
        .into_iter()
        .map(|position| solver.solve(position, Method::Direct, &cancel).expect("an answer"))
        .collect();
    (started.elapsed().as_secs_f64(), answers)
}
