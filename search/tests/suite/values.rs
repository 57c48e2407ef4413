//! Each kind of value against known results, or against its definition.

use std::thread;

use perfectplay_search::{Ask, Budget, Goal, Stop};

use crate::listed::{Listed, ListedGame, takes};

fn nim(heap: i64) -> Vec<Listed> {
    (0..heap).map(|left| (0, vec![left])).collect()
}

#[test]
fn kayles_has_its_published_grundy_values() {
    let splits = |left: i64| (0..=left).map(move |part| (0, vec![part, left - part]));
    let mut kayles =
        ListedGame::new(Goal::Normal, |row| splits(row - 1).chain(splits(row - 2)).collect());
    let table = kayles.table();
    // What is known only as a win or a loss must not pass for a Grundy value.
    assert_eq!(kayles.ask(&table, Ask::Outcome, &[11]), Ok(1));
    let values = (0..12).rev().map(|row| kayles.ask(&table, Ask::Grundy, &[row]).unwrap());
    assert_eq!(Vec::from_iter(values), [6, 2, 4, 1, 2, 3, 4, 1, 3, 2, 1, 0]);
    assert_eq!(kayles.ask(&table, Ask::Outcome, &[1, 4]), Ok(0));
}

#[test]
fn misere_nim_follows_boutons_rule() {
    let mut game = ListedGame::new(Goal::Misere, nim);
    let table = game.table();
    for heaps in (0..216).map(|index| [index % 6, index / 6 % 6, index / 36]) {
        let has_xor = heaps[0] ^ heaps[1] ^ heaps[2] != 0;
        let wins = if heaps.iter().all(|&heap| heap <= 1) { !has_xor } else { has_xor };
        assert_eq!(game.ask(&table, Ask::Outcome, &heaps), Ok(wins.into()), "{heaps:?}");
    }
}

#[test]
fn scores_are_those_of_plain_minimax() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let mut draw =
            |state: i64| (rng.i64(-9..9), Vec::from_iter((state > 0).then(|| rng.i64(0..state))));
        let moves = Vec::from_iter(
            (0..30).map(|state| Vec::from_iter((0..state % 4).map(|_| draw(state)))),
        );
        let mut scores: Vec<i64> = Vec::new();
        for listed in &moves {
            let worth = |(points, after): &Listed| {
                points - after.first().map_or(0, |&next| scores[next as usize])
            };
            scores.push(listed.iter().map(worth).max().unwrap_or(0));
        }
        let mut game = ListedGame::new(Goal::Scoring, |state| moves[state as usize].clone());
        let table = game.table();
        for state in (0..30).rev() {
            assert_eq!(game.ask(&table, Ask::Mean, &[state]), Ok(scores[state as usize].into()));
        }
    }
}

#[test]
fn play_may_be_far_deeper_than_the_calls_that_are_kept() {
    for (play, ask, heaps, expected) in [
        (Goal::Normal, Ask::Grundy, &[200_000][..], 2),
        (Goal::Misere, Ask::Outcome, &[30_001, 0], 0),
        (Goal::Misere, Ask::Outcome, &[30_000, 1], 0),
        (Goal::Misere, Ask::Outcome, &[30_001, 1], 1),
    ] {
        let mut game = ListedGame::new(play, takes);
        assert_eq!(game.ask(&game.table(), ask, heaps), Ok(expected), "{heaps:?}");
    }
}

#[test]
fn a_repeat_has_no_value_and_a_score_may_pass_64_bits() {
    let mut circle = ListedGame::new(Goal::Normal, |state| vec![(0, vec![(state + 1) % 7])]);
    assert_eq!(circle.ask(&circle.table(), Ask::Outcome, &[20]), Err(Stop::Repeat));
    let rich = |state| {
        Vec::from_iter((state > 0).then(|| ([i64::MAX, -9][state as usize % 2], vec![state - 1])))
    };
    let mut rich = ListedGame::new(Goal::Scoring, rich);
    assert_eq!(rich.ask(&rich.table(), Ask::Mean, &[2]), Ok(i128::from(i64::MAX) + 9));
}

#[test]
fn threads_that_share_a_table_agree() {
    let budget = Budget::new(256 << 20);
    let game = || ListedGame::new(Goal::Normal, takes).within(&crate::listed::allowance(&budget));
    let table = game().table();
    thread::scope(|scope| {
        for heap in 50_000..50_004 {
            let (game, table) = (&game, &table);
            scope.spawn(move || {
                assert_eq!(game().ask(table, Ask::Grundy, &[heap]), Ok((heap % 3).into()))
            });
        }
    });
}
