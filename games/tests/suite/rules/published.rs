//! Values that other people have published. cases/README.md has the credits.

use std::fs;

use perfectplay_games::{Rules, Solver};
use perfectplay_problem::{DoubleMove, Method};

use super::{answer, example, read};
use crate::solve;

/// The answers to the cases that the file makes up itself.
fn answers(name: &str) -> Vec<String> {
    let text = fs::read_to_string(format!("tests/published/{name}.py")).unwrap();
    let (rules, solver) = (Rules::new(name, &text).unwrap(), Solver::default());
    read(&rules, b"")
        .into_iter()
        .map(|case| solve(&solver, case.unwrap(), Method::Direct))
        .collect()
}

#[test]
#[ignore = "solves two whole endings"]
fn king_and_rook_has_its_18_counts_and_the_longest_mates_take_16_and_10_moves() {
    let [rook, queen] = &answers("chess")[..] else { panic!() };
    let counts = "2796 27 78 246 81 198 471 592 683 1433 1712 1985 2854 3597 4194 4553 2166 390";
    assert_eq!(rook, &format!("{counts} 16"));
    assert!(queen.ends_with(" 10"), "{queen}");
}

#[test]
fn the_cop_wins_on_16_graphs_of_five_vertices_and_68_of_six() {
    assert_eq!(answers("cops"), ["16", "68"]);
}

#[test]
fn board_games_that_can_repeat_have_their_outcomes() {
    assert_eq!(answers("morris"), ["1", "0", "1"]);
    assert_eq!(answers("mu_torere"), ["0 86 3 3"]);
    assert_eq!(answers("small_loops"), ["Loop", "Loop", "Lose Win Win Loop Loop Win Win Win"]);
}

#[test]
fn partisan_games_have_their_values() {
    let published = [
        "1 -1 -2 {1|-1} {1|-1} {2|-1/2}",
        "0 * {0|*} {0|{0|*}}",
        "77/128",
        "7/8",
        "-7 -3 -3 -1 -1 -1 -1 0",
        "cannot cannot cannot can can",
    ];
    assert_eq!(answers("partisan"), published);
}

#[test]
fn the_first_player_of_piglet_wins_four_games_in_seven() {
    assert_eq!(answers("piglet"), ["4/7"]);
}

/// The first player's chance in Pig, by value iteration in floats.
fn iterated_pig(goal: usize) -> f64 {
    // At the start of a turn, by the points that the mover and the other still need.
    let mut start = vec![vec![0.5; goal + 1]; goal + 1];
    for sum in 2..=2 * goal {
        let pairs =
            (1..=goal.min(sum - 1)).map(|mine| (mine, sum - mine)).filter(|pair| pair.1 <= goal);
        for (mine, yours) in (0..200).flat_map(|_| pairs.clone()) {
            let mut by_total = vec![1.0; mine + 6];
            for total in (0..mine).rev() {
                let roll = (1.0 - start[yours][mine]
                    + by_total[total + 2..=total + 6].iter().sum::<f64>())
                    / 6.0;
                by_total[total] =
                    if total > 0 { roll.max(1.0 - start[yours][mine - total]) } else { roll };
            }
            start[mine][yours] = by_total[0];
        }
    }
    start[goal][goal]
}

#[test]
fn pig_agrees_with_an_iteration_that_gives_the_published_chance_for_100_points() {
    assert_eq!(format!("{:.9}", iterated_pig(100)), "0.530592725");
    for goal in [2, 11, 30] {
        assert_eq!(answer(&example("pig"), goal as i64), format!("{:.9}", iterated_pig(goal)));
    }
}

#[test]
fn the_first_player_of_kalah_wins_by_six() {
    assert_eq!(answers("kalah"), ["6"]);
}

#[test]
#[ignore = "searches three whole boards"]
fn small_boards_of_connect_four_are_drawn() {
    assert_eq!(answers("connect_four"), ["0"; 3]);
}

#[test]
fn double_move_as_a_game_of_chance_agrees_with_the_built_in_solver() {
    let built_in = |stones| {
        solve(&Solver::default(), DoubleMove::new(stones, vec![]).unwrap(), Method::Direct)
    };
    assert_eq!(answers("double_move"), Vec::from_iter((1..=20).map(built_in)));
}
