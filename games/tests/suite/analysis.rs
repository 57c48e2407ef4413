use std::collections::BTreeMap;

use fastrand::Rng;
use perfectplay_games::Solver;
use perfectplay_games::double_move::{player_to_move, proved_best_move};
use perfectplay_problem::Method::{Direct, Search};
use perfectplay_problem::{
    Action, Analysis, DoubleMove, Method, MoveGroup, MoveKind, Position, PositionValue, ValuedMove,
};
use perfectplay_search::Cancel;
use perfectplay_testkit::prefixes::{prefix, random_prefix};

use crate::{piles, solve};

fn analyze(solver: &Solver, position: impl Into<Position>, method: Method) -> Analysis {
    solver.analyze(&position.into(), method, &Cancel::default()).unwrap()
}

fn shown(value: &PositionValue) -> String {
    let [alice, bob] = value.plans().unwrap();
    format!("{alice} {bob}")
}

fn announced(valued: &ValuedMove) -> ([u32; 2], Option<&MoveGroup>) {
    let Action::Announce { stones, group } = &valued.action else { panic!("{valued:?}") };
    (*stones, group.as_ref())
}

fn value_after(solver: &Solver, position: &DoubleMove, more: &[[u32; 2]]) -> String {
    solve(solver, prefix(position.stones(), &[position.announcements(), more].concat()), Direct)
}

#[test]
fn playing_a_listed_move_gives_the_listed_value() {
    let (solver, mut rng) = (Solver::default(), Rng::with_seed(7));
    for stones in (1..=24).cycle().take(300).chain([63, 130, 1_000]) {
        let position = random_prefix(&mut rng, stones);
        let analysis = analyze(&solver, position.clone(), Direct);
        let value = shown(analysis.value.as_ref().unwrap());
        assert_eq!(value, value_after(&solver, &position, &[]));
        for listed in &analysis.moves {
            let after = value_after(&solver, &position, &[announced(listed).0]);
            assert_eq!(after, shown(&listed.value_after));
            assert_eq!(listed.is_best, after == value);
        }
        assert!(analysis.moves.is_sorted_by_key(|listed| !listed.is_best));
        assert_eq!(position.announcements().len() + analysis.best_line.len(), stones as usize + 1);
        let line = Vec::from_iter(analysis.best_line.iter().map(|valued| announced(valued).0));
        for played in 0..=analysis.best_line.len() {
            assert_eq!(value_after(&solver, &position, &line[..played]), value);
        }
        if let Some((player, stones)) = proved_best_move(&position) {
            assert_eq!(
                (Some(player), stones),
                (player_to_move(&position), announced(&analysis.moves[0]).0)
            );
        }
        if stones <= 24 {
            assert_eq!(analyze(&solver, position.clone(), Search), analysis);
        }
    }
}

#[test]
fn the_groups_cover_every_announcement() {
    let (solver, mut rng) = (Solver::default(), Rng::with_seed(8));
    for stones in (1..=12).cycle().take(200) {
        let position = random_prefix(&mut rng, stones);
        let (mut listed, mut tried) = (BTreeMap::<String, u64>::new(), BTreeMap::new());
        for group in analyze(&solver, position.clone(), Direct).moves {
            *listed.entry(shown(&group.value_after)).or_default() +=
                announced(&group).1.unwrap().announcements;
        }
        let has_turn = position.announcements().len() <= stones as usize;
        for pair in
            (1..=stones).flat_map(|a| (a..=stones).map(move |b| [a, b])).filter(|_| has_turn)
        {
            *tried.entry(value_after(&solver, &position, &[pair])).or_default() += 1;
        }
        assert_eq!(listed, tried, "{position:?}");
    }
}

#[test]
fn ties_and_mistakes_are_marked() {
    let solver = Solver::default();
    let analysis = analyze(&solver, prefix(7, &[[4, 5], [6, 7]]), Direct);
    for size in [1, 2] {
        let mut best = analysis.moves.iter().filter(|m| m.is_best).filter_map(|m| announced(m).1);
        assert!(best.any(|group| group.kind == MoveKind::Loop && group.tree_sizes == [size]));
    }

    // Alice gives up her 4 plans, Bob hands over all 8, and the rest no longer matters.
    let analysis = analyze(&solver, prefix(2, &[[1, 1], [1, 1], [2, 2]]), Direct);
    let lost: Vec<_> = analysis.plans_lost.iter().map(|lost| lost.to_string()).collect();
    assert_eq!((lost, analysis.moves.len()), (vec!["4".into(), "8".into(), "0".into()], 0));
}

#[test]
fn exactly_the_listed_moves_win_at_pile_pairs() {
    let (solver, mut rng) = (Solver::default(), Rng::with_seed(9));
    for round in 0..300 {
        let pairs: Vec<_> = (0..=round % 4).map(|_| [rng.u64(..30), rng.u64(..30)]).collect();
        let mut winning = Vec::new();
        for (index, pile) in (0..pairs.len()).flat_map(|index| [(index, 0), (index, 1)]) {
            for half in 1..=pairs[index][pile] / 2 {
                let mut after = pairs.clone();
                after[index][pile] -= 2 * half;
                after[index][1 - pile] += half;
                if solve(&solver, piles(&after), Search) == "NO" {
                    winning.push(Action::Take {
                        pair: index,
                        pile,
                        take: 2 * half,
                        leaves: after[index],
                    });
                }
            }
        }
        let analysis = analyze(&solver, piles(&pairs), Direct);
        let listed = Vec::from_iter(analysis.moves.into_iter().map(|valued| valued.action));
        assert_eq!((analysis.value.unwrap().wins(), listed), (Some(!winning.is_empty()), winning));
    }
}

#[test]
fn a_lone_pair_past_the_table_has_its_one_winning_move() {
    let solver = Solver::default();
    for gap in 2..9 {
        let analysis = analyze(&solver, piles(&[[1 << 50, (1 << 50) + gap]]), Direct);
        let [ValuedMove { action: Action::Take { leaves, .. }, .. }] = analysis.moves[..] else {
            panic!()
        };
        assert_eq!(analysis.value, Some(PositionValue::Wins(true)));
        assert_eq!(solve(&solver, piles(&[leaves]), Direct), "NO");
    }
    assert_eq!(
        analyze(&solver, piles(&[[1 << 50; 2]]), Direct).value,
        Some(PositionValue::Grundy(0))
    );
}
