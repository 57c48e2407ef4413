//! Holds each path of the solver to a plainer one.

mod analysis;
mod cases;
mod double_move;
mod pile_pairs;
mod reading;
mod rules;
mod samples;
mod sharing;

use perfectplay_games::Solver;
use perfectplay_problem::{Method, PilePairs, Position};
use perfectplay_search::Cancel;

fn solve(solver: &Solver, position: impl Into<Position>, method: Method) -> String {
    solver.solve(position.into(), method, &Cancel::default()).unwrap().to_string()
}

fn piles(pairs: &[[u64; 2]]) -> PilePairs {
    PilePairs::new(pairs.to_vec()).unwrap()
}
