//! Means, against the game's own equations. Those have one solution if play ends.

use fastrand::Rng;
use perfectplay_search::{
    Branch, Fraction, Goal, Move, NoValue, Outcome, Play, Sequel, Side, Stop, Table,
};

use crate::listed::{ListedGame, numbers, position, to};

fn mean(game: &mut ListedGame, table: &Table, state: i64, side: Side) -> Result<Fraction, Stop> {
    game.search(table, |search, game| search.mean(game, &position(&[state]), side))
}

fn random_move(rng: &mut Rng, play: Play, below: i64) -> Move {
    let weights = Vec::from_iter((0..rng.usize(1..4)).map(|_| rng.u32(1..5)));
    let branches = weights.iter().map(|&weight| {
        let ending = Sequel::End([Outcome::Loss, Outcome::Win][rng.usize(..2)]);
        let (sequel, next) = match rng.u8(..5) {
            _ if below == 0 => (Sequel::Other, vec![]),
            0 => (if play.goal == Goal::Scoring { Sequel::Other } else { ending }, vec![]),
            1 => (Sequel::Again, vec![rng.i64(0..below)]),
            _ => (Sequel::Other, vec![rng.i64(0..below)]),
        };
        let points = if play.goal == Goal::Scoring { rng.i64(-5..9) } else { 0 }.into();
        let probability = Fraction::from(weight) / Fraction::from(weights.iter().sum::<u32>());
        Branch { probability, points, sequel, parts: position(&next) }
    });
    match &Vec::from_iter(branches)[..] {
        [Branch { points, sequel, parts, .. }] => Move {
            points: points.clone().try_into().unwrap(),
            sequel: *sequel,
            parts: parts.clone(),
            ..Move::default()
        },
        branches => Move { branches: branches.to_vec(), ..Move::default() },
    }
}

fn branches_of(found: &Move) -> Vec<Branch> {
    let Move { points, sequel, parts, branches, .. } = found.clone();
    if branches.is_empty() {
        vec![Branch { probability: Fraction::ONE, points: points.into(), sequel, parts }]
    } else {
        branches
    }
}

#[test]
fn means_solve_the_games_equations_and_only_endless_games_are_refused() {
    let (mut rng, mut solved, mut endless) = (Rng::with_seed(2), 0, 0);
    for round in 0..2_000 {
        let goal = [Goal::Normal, Goal::Misere, Goal::Scoring][round % 3];
        let (play, count) =
            (Play { goal, repeats: round % 4 > 0, partisan: rng.bool() }, rng.i64(1..9));
        let mut draw =
            |below| Vec::from_iter((0..rng.usize(..4)).map(|_| random_move(&mut rng, play, below)));
        let moves = Vec::from_iter(
            (0..count)
                .map(|state| [(); 2].map(|()| draw(if play.repeats { count } else { state }))),
        );
        let moves_of = |state: i64, side: Side| moves[state as usize][side as usize].clone();
        let sides = &[Side::Left, Side::Right][..=play.partisan as usize];
        let nodes = Vec::from_iter(
            (0..count).flat_map(|state| sides.iter().map(move |&side| (state, side))),
        );
        let next = |branch: &Branch, side: Side| {
            let passes = play.partisan && branch.sequel == Sequel::Other;
            numbers(&branch.parts)
                .pop()
                .map(|state| (state, if passes { side.other() } else { side }))
        };

        let mut trap = nodes.clone();
        for _ in 0..nodes.len() {
            let old = trap.clone();
            let stays = |found: &Move, side| {
                branches_of(found)
                    .iter()
                    .all(|branch| next(branch, side).is_some_and(|node| old.contains(&node)))
            };
            trap.retain(|&(state, side)| {
                moves_of(state, side).iter().any(|found| stays(found, side))
            });
        }
        let mut game = ListedGame::of(play, moves_of);
        let table = game.table();
        if let Some(&(state, side)) = trap.first() {
            assert_eq!(mean(&mut game, &table, state, side), Err(NoValue::Endless.into()));
            endless += 1;
            continue;
        }
        let stuck = Fraction::from([-1, 1, 0][round % 3]);
        for &(state, side) in &nodes {
            let found = mean(&mut game, &table, state, side).unwrap();
            let mut worth = |branch: &Branch| {
                let reply = next(branch, side).map_or(stuck.clone(), |(state, side)| {
                    mean(&mut game, &table, state, side).unwrap()
                });
                let later = match branch.sequel {
                    Sequel::End(outcome) => Fraction::from(outcome as i64),
                    Sequel::Again => reply,
                    Sequel::Other => -reply,
                };
                &branch.probability * (&branch.points + later)
            };
            let worths = moves_of(state, side).into_iter().map(|found| {
                branches_of(&found).iter().fold(Fraction::ZERO, |sum, branch| sum + worth(branch))
            });
            assert_eq!(
                found,
                worths.max().unwrap_or(stuck.clone()),
                "{state} {side:?} {play:?} {moves:?}"
            );
        }
        solved += 1;
    }
    assert!(solved > 1_000 && endless > 200, "{solved} {endless}");
}

/// A fair coin decides between these.
fn coin(sides: [(Sequel, &[i64]); 2]) -> Move {
    let half = Fraction::ONE / Fraction::from(2);
    let branch = |(sequel, next)| Branch {
        probability: half.clone(),
        points: Fraction::ZERO,
        sequel,
        parts: position(next),
    };
    Move { branches: sides.map(branch).into(), ..Move::default() }
}

#[test]
fn a_long_fair_walk_is_won_in_proportion_to_its_start() {
    let mut walk =
        ListedGame::of(Play { repeats: true, ..Play::default() }, |state, _| match state {
            0 => Vec::new(),
            20_000 => vec![to(&[])],
            _ => vec![coin([(Sequel::Again, &[state - 1]), (Sequel::Again, &[state + 1])])],
        });
    let table = walk.table();
    assert_eq!(mean(&mut walk, &table, 15_000, Side::Left), Ok(Fraction::ONE / Fraction::from(2)));
}

#[test]
fn a_draw_a_repeat_and_a_sure_outcome_are_refused() {
    let mut game = ListedGame::of(Play::default(), |state, _| {
        vec![coin([
            (Sequel::End(Outcome::Win), &[]),
            if state == 0 { (Sequel::End(Outcome::Draw), &[]) } else { (Sequel::Other, &[1]) },
        ])]
    });
    let table = game.table();
    assert_eq!(mean(&mut game, &table, 0, Side::Left), Err(NoValue::Draw.into()));
    assert_eq!(mean(&mut game, &table, 1, Side::Left), Err(Stop::Repeat));
    let outcome =
        game.search(&table, |search, game| search.outcome(game, &position(&[1]), Side::Left));
    assert_eq!(outcome, Err(NoValue::Chance.into()));
}
