//! The games of the benchmark, at sizes that the plain search reaches too.

use std::fs;

use perfectplay_games::{Rules, Solver};
use perfectplay_problem::{Limits, Method};

use super::read;
use crate::solve;

const FOLDER: &str = "../client/benches/rules";

#[test]
fn both_methods_give_the_answers_of_the_peers_from_tables_of_their_own() {
    for line in fs::read_to_string(format!("{FOLDER}/sizes.tsv")).unwrap().lines().skip(1) {
        let [game, size, expected, ..] = Vec::from_iter(line.split('\t'))[..] else {
            panic!("{line}")
        };
        let rules =
            Rules::new(game, &fs::read_to_string(format!("{FOLDER}/{game}.py")).unwrap()).unwrap();
        let (case, solver) = (
            read(&rules, size.as_bytes()).remove(0).unwrap(),
            Solver::new(Limits::default(), 256 << 20, 2),
        );
        for (method, tables) in [(Method::Direct, 1), (Method::Search, 2)] {
            assert_eq!(solve(&solver, case.clone(), method), expected, "{game}");
            assert_eq!(solver.usage().rules_games, tables, "{game}");
        }
    }
}
