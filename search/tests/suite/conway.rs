//! Canonical forms, against a search of whole sums.

use std::collections::HashMap;

use fastrand::Rng;
use perfectplay_search::{Goal, Outcome, Play, Side, Stop, Table};

use crate::listed::{ListedGame, position, to};

const PARTISAN: Play = Play { goal: Goal::Normal, repeats: false, partisan: true };

/// For each state and side, the parts after each move. `!state` is the same with the players swapped.
struct RandomGame(Vec<[Vec<Vec<i64>>; 2]>);

impl RandomGame {
    fn new(rng: &mut Rng) -> Self {
        let mut draw = |state: i64| {
            let count = if state == 0 { 0 } else { rng.usize(..4) };
            Vec::from_iter((0..count).map(|_| match rng.u8(..8) {
                0 => vec![rng.i64(0..=state / 3), rng.i64(0..=state / 3)],
                _ => vec![rng.i64(0..state)],
            }))
        };
        let both = |state| match draw(state) {
            left if state % 3 == 2 => [left.clone(), left],
            left => [left, draw(state)],
        };
        Self((0..9).map(both).collect())
    }

    fn moves(&self, state: i64, side: Side) -> Vec<Vec<i64>> {
        if state >= 0 {
            return self.0[state as usize][side as usize].clone();
        }
        self.moves(!state, side.other())
            .iter()
            .map(|parts| parts.iter().map(|part| !part).collect())
            .collect()
    }

    fn wins(
        &self,
        mut parts: Vec<i64>,
        side: Side,
        known: &mut HashMap<(Vec<i64>, Side), bool>,
    ) -> bool {
        parts.sort_unstable();
        if let Some(&wins) = known.get(&(parts.clone(), side)) {
            return wins;
        }
        let wins = (0..parts.len()).any(|index| {
            let after = |left: &Vec<i64>| [&parts[..index], left, &parts[index + 1..]].concat();
            self.moves(parts[index], side)
                .iter()
                .any(|left| !self.wins(after(left), side.other(), known))
        });
        *known.entry((parts, side)).or_insert(wins)
    }
}

fn text(game: &mut ListedGame, table: &Table, parts: &[i64]) -> Result<String, Stop> {
    let value = game.search(table, |search, game| search.conway(game, &position(parts)))?;
    Ok(value.forms.text(value.form, &mut { usize::MAX }).unwrap())
}

#[test]
fn sums_are_won_and_equal_as_a_search_of_whole_sums_says() {
    let (mut rng, mut equal_pairs) = (Rng::with_seed(3), 0);
    for _ in 0..400 {
        let (random, known) = (RandomGame::new(&mut rng), &mut HashMap::new());
        let mut game = ListedGame::of(PARTISAN, |state, side| {
            random.moves(state, side).iter().map(|parts| to(parts)).collect()
        });
        let table = game.table();
        for _ in 0..25 {
            let parts = Vec::from_iter((0..rng.usize(1..=3)).map(|_| rng.i64(-9..9)));
            for side in [Side::Left, Side::Right] {
                let outcome = game
                    .search(&table, |search, game| search.outcome(game, &position(&parts), side));
                assert_eq!(
                    outcome == Ok(Outcome::Win),
                    random.wins(parts.clone(), side, known),
                    "{parts:?} {:?}",
                    random.0
                );
            }
            // Two games are equal exactly if the second player wins their difference.
            let other = rng.i64(-9..9);
            let difference = [&parts[..], &[!other]].concat();
            let is_equal = [Side::Left, Side::Right]
                .iter()
                .all(|&side| !random.wins(difference.clone(), side, known));
            let texts = [
                text(&mut game, &table, &parts).unwrap(),
                text(&mut game, &table, &[other]).unwrap(),
            ];
            assert_eq!(
                texts[0] == texts[1],
                is_equal,
                "{texts:?} {parts:?} {other} {:?}",
                random.0
            );
            equal_pairs += usize::from(is_equal);
        }
    }
    assert!(equal_pairs > 500, "{equal_pairs}");
}

#[test]
fn values_print_as_the_books_write_them() {
    let options: [[&[i64]; 2]; 10] = [
        [&[], &[]],
        [&[0], &[]],
        [&[0], &[1]],
        [&[2], &[1]],
        [&[0], &[0]],
        [&[0, 4], &[0, 4]],
        [&[0], &[4]],
        [&[], &[0]],
        [&[1], &[7]],
        [&[0, 4], &[0]],
    ];
    let mut game = ListedGame::of(PARTISAN, |state, side| {
        options[state as usize][side as usize].iter().map(|&next| to(&[next])).collect()
    });
    let table = game.table();
    let singles = (0..10).map(|state| text(&mut game, &table, &[state]).unwrap());
    assert_eq!(
        Vec::from_iter(singles),
        ["0", "1", "1/2", "3/4", "*", "*2", "{0|*}", "-1", "{1|-1}", "{*,0|0}"]
    );
    let sums = [&[2, 4][..], &[6, 4], &[8, 8], &[8, 7, 7], &[4, 5], &[]]
        .map(|parts| text(&mut game, &table, parts).unwrap());
    assert_eq!(sums, ["1/2*", "{*,0|0}", "0", "{-1|-3}", "*3", "0"]);
}

#[test]
fn long_numbers_are_cheap_and_deep_forms_are_refused_before_the_stack_ends() {
    let mut spare_moves = ListedGame::of(PARTISAN, |state, side| {
        Vec::from_iter((state > 0 && side == Side::Left).then(|| to(&[state - 1])))
    });
    let table = spare_moves.table();
    assert_eq!(text(&mut spare_moves, &table, &[100_000, 100_000]), Ok("200000".to_owned()));

    // A state is so many times up, plus a star if that is even: `{0 | the state before}`.
    let mut ups = ListedGame::of(PARTISAN, |state, side| {
        Vec::from_iter((state >= 0).then(|| to(&[if side == Side::Left { -1 } else { state - 1 }])))
    });
    let table = ups.table();
    assert_eq!(text(&mut ups, &table, &[190, 190]).map(|text| text.len() > 1_000), Ok(true));
    assert_eq!(text(&mut ups, &table, &[500]), Err(Stop::DeepForm));
}
