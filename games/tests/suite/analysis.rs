use std::collections::BTreeMap;

use fastrand::Rng;
use perfectplay_games::Method::{Direct, Search};
use perfectplay_games::double_move::{self, MoveKind, Player, proved_best_move};
use perfectplay_games::{Analysis, Cancel, DoubleMove, Method, Solver, pile_pairs};
use perfectplay_testkit::prefixes::{prefix, random_prefix};

use crate::{piles, solve};

fn analyze(solver: &Solver, position: &DoubleMove, method: Method) -> double_move::Analysis {
    match solver.analyze(&position.clone().into(), method, &Cancel::default()) {
        Ok(Analysis::DoubleMove(analysis)) => analysis,
        other => panic!("{other:?}"),
    }
}

fn analyze_piles(solver: &Solver, pairs: &[[u64; 2]]) -> pile_pairs::Analysis {
    match solver.analyze(&piles(pairs).into(), Direct, &Cancel::default()) {
        Ok(Analysis::PilePairs(analysis)) => analysis,
        other => panic!("{other:?}"),
    }
}

fn value_after(solver: &Solver, position: &DoubleMove, more: &[[u32; 2]]) -> String {
    solve(solver, prefix(position.stones(), &[position.announcements(), more].concat()), Direct)
}

#[test]
fn playing_a_listed_move_gives_the_listed_value() {
    let (solver, mut rng) = (Solver::default(), Rng::with_seed(7));
    for stones in (1..=24).cycle().take(300).chain([63, 130, 1_000]) {
        let position = random_prefix(&mut rng, stones);
        let analysis = analyze(&solver, &position, Direct);
        let value = format!("{} {}", analysis.alice, analysis.bob);
        assert_eq!(value, value_after(&solver, &position, &[]));
        for listed in &analysis.moves {
            let after = value_after(&solver, &position, &[listed.stones]);
            assert_eq!(after, format!("{} {}", listed.alice, listed.bob));
            assert_eq!(listed.best, after == value);
        }
        assert!(analysis.moves.is_sorted_by_key(|listed| !listed.best));
        assert_eq!(position.announcements().len() + analysis.best_line.len(), stones as usize + 1);
        for played in 0..=analysis.best_line.len() {
            assert_eq!(value_after(&solver, &position, &analysis.best_line[..played]), value);
        }
        if let Some((player, stones)) = proved_best_move(&position) {
            assert_eq!((Some(player), stones), (analysis.to_move, analysis.moves[0].stones));
        }
        if stones <= 24 {
            assert_eq!(analyze(&solver, &position, Search), analysis);
        }
    }
}

#[test]
fn the_groups_cover_every_announcement() {
    let (solver, mut rng) = (Solver::default(), Rng::with_seed(8));
    for stones in (1..=12).cycle().take(200) {
        let position = random_prefix(&mut rng, stones);
        let (mut listed, mut tried) = (BTreeMap::<String, u64>::new(), BTreeMap::new());
        for group in analyze(&solver, &position, Direct).moves {
            *listed.entry(format!("{} {}", group.alice, group.bob)).or_default() +=
                group.announcements;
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
    let analysis = analyze(&solver, &prefix(7, &[[4, 5], [6, 7]]), Direct);
    assert_eq!(analysis.to_move, Some(Player::Alice));
    assert!(
        analysis.moves.iter().any(|m| m.best && m.kind == MoveKind::Loop && m.tree_sizes == [2])
    );
    assert!(
        analysis.moves.iter().any(|m| m.best && m.kind == MoveKind::Loop && m.tree_sizes == [1])
    );

    // Alice gives up her 4 plans, Bob hands over all 8, and the rest no longer matters.
    let analysis = analyze(&solver, &prefix(2, &[[1, 1], [1, 1], [2, 2]]), Direct);
    let lost: Vec<_> = analysis.prefix.iter().map(|played| played.plans_lost.to_string()).collect();
    assert_eq!((lost, analysis.to_move), (vec!["4".into(), "8".into(), "0".into()], None));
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
                    winning.push(pile_pairs::WinningMove {
                        pair: index,
                        pile,
                        take: 2 * half,
                        leaves: after[index],
                    });
                }
            }
        }
        let analysis = analyze_piles(&solver, &pairs);
        assert_eq!(
            (analysis.first_player_wins, analysis.winning_moves),
            (!winning.is_empty(), winning)
        );
    }
}

#[test]
fn a_lone_pair_past_the_table_has_its_one_winning_move() {
    let solver = Solver::default();
    for gap in 2..9 {
        let analysis = analyze_piles(&solver, &[[1 << 50, (1 << 50) + gap]]);
        let [winning] = analysis.winning_moves[..] else { panic!() };
        assert_eq!(
            (analysis.values, solve(&solver, piles(&[winning.leaves]), Direct).as_str()),
            (None, "NO")
        );
    }
    assert_eq!(
        analyze_piles(&solver, &[[1 << 50, 1 << 50]]).xor(),
        Some(perfectplay_games::Nimber(0))
    );
}
