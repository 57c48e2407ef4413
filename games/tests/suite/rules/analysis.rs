use perfectplay_games::{Rules, Solver, commentary};
use perfectplay_problem::{Action, Analysis, Method};
use perfectplay_rules::Data;
use perfectplay_search::Cancel;

use super::{example, rules, with_answer};

fn analyze(rules: &Rules, case: impl Into<Data>) -> Analysis {
    Solver::default().analyze(&rules.case(case).into(), Method::Direct, &Cancel::default()).unwrap()
}

fn explained(analysis: &Analysis) -> String {
    let mut text = Vec::new();
    commentary(&analysis.position)
        .explain(analysis, &mut text, perfectplay_problem::Detail::Summary)
        .unwrap();
    String::from_utf8(text).unwrap()
}

#[test]
fn a_sum_shows_the_grundy_value_after_each_move() {
    let analysis = analyze(&rules("def moves(n): yield from range(n)"), Data::sum([1, 2]));
    let expected = "\
the answer is `First`
In Sum(1, 2), the player to move wins: the Grundy value is 3.

move    Grundy value after
2 -> 1                   0  wins
1 -> 0                   2  loses
2 -> 0                   1  loses

A best line:
  first   2 -> 1
  second  1 -> 0
  first   1 -> 0
";
    assert_eq!(explained(&analysis), expected);
}

#[test]
fn the_points_of_a_best_line_add_up_to_the_score() {
    let analysis = analyze(&example("coin_row"), Data::tuple([3, 9, 1, 2]));
    let details = commentary(&analysis.position).details(&analysis);
    let points: Vec<i64> =
        (0..4).map(|turn| details["best_line"][turn]["points"].as_i64().unwrap()).collect();
    assert_eq!((&points[..], analysis.has_whole_line), (&[2, 3, 9, 1][..], true));
    assert_eq!(analysis.value.unwrap().score(), Some(2 - 3 + 9 - 1));
}

#[test]
fn evidence_fits_each_outcome() {
    let misere = rules("PLAY = 'misere'\ndef moves(n): yield from range(n)");
    for (rules, case, ending) in [
        (&misere, Data::sum([1, 1]), "wins; a best move is 1 -> 0"),
        (&misere, Data::Int(1), "loses; every move lets the other player win"),
        (&misere, Data::Int(0), "wins; there is no move"),
        (
            &with_answer("def moves(n): yield 0", "7"),
            Data::None,
            "asks for the value of no position",
        ),
    ] {
        let analysis = analyze(rules, case);
        let evidence = commentary(&analysis.position).evidence(&analysis);
        assert!(evidence.ends_with(ending), "{evidence}");
    }
}

#[test]
fn of_endless_moves_only_some_are_listed_and_a_winning_one_is_among_them() {
    let nim =
        rules("def moves(n):\n    if n > 1: yield from [1] * 5000 + [0]\n    yield from range(n)");
    let analysis = analyze(&nim, 1_000_000_000_000);
    assert!(!analysis.has_all_moves);
    assert!(matches!(&analysis.moves[0].action, Action::Replace { to, .. } if to == "0"));
}
