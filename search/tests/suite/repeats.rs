//! Outcomes and distances, against a search of limited depth.

use std::collections::HashMap;
use std::thread;

use fastrand::Rng;
use perfectplay_search::{Budget, Finish, Goal, Move, NoValue, Outcome, Play, Sequel, Side, Stop};

use crate::listed::{ListedGame, allowance, numbers, position, to};

const REPEATS: Play = Play { goal: Goal::Normal, repeats: true, partisan: false };
const SIDES: [Side; 2] = [Side::Left, Side::Right];

/// The moves of each state for each side.
struct RandomGame(Play, Vec<[Vec<Move>; 2]>);

impl RandomGame {
    fn new(rng: &mut Rng, repeats: bool, is_plain: bool) -> Self {
        let goal = [Goal::Normal, Goal::Misere][rng.usize(..2)];
        let (play, count, has_costs) =
            (Play { goal, repeats, partisan: rng.bool() }, rng.i64(1..9), rng.bool());
        let mut draw = |state: i64| {
            let below = if repeats { count } else { state };
            let moves = (0..rng.usize(..4)).map(|_| {
                let cost = if has_costs { rng.u64(..4) } else { 1 };
                let next = Vec::from_iter(
                    (below > 0 && rng.u8(..12) > 0).then(|| rng.i64(..).rem_euclid(below)),
                );
                let ending = [Outcome::Loss, Outcome::Draw, Outcome::Win][rng.usize(..3)];
                match rng.u8(..8) {
                    0 if !is_plain => Move { cost, sequel: Sequel::End(ending), ..to(&[]) },
                    1 if !is_plain => Move { cost, sequel: Sequel::Again, ..to(&next) },
                    _ => Move { cost, ..to(&next) },
                }
            });
            Vec::from_iter(moves)
        };
        Self(play, (0..count).map(|state| [draw(state), draw(state)]).collect())
    }

    fn listed(&self) -> ListedGame<'_> {
        ListedGame::of(self.0, |state, side| self.1[state as usize][side as usize].clone())
    }

    /// What the mover can force within `depth` moves. All that goes on longer counts as a draw.
    fn limited(
        &self,
        parts: Vec<i64>,
        side: Side,
        depth: u32,
        known: &mut HashMap<(Vec<i64>, Side, u32), Finish>,
    ) -> Finish {
        if let Some(&finish) = known.get(&(parts.clone(), side, depth)) {
            return finish;
        }
        let mut finishes = Vec::new();
        for (index, &part) in parts.iter().enumerate() {
            for found in &self.1[part as usize][side as usize] {
                let after = [&parts[..index], &numbers(&found.parts), &parts[index + 1..]].concat();
                let next = if self.0.partisan && found.sequel == Sequel::Other {
                    side.other()
                } else {
                    side
                };
                let (outcome, distance) = match found.sequel {
                    Sequel::End(outcome) => (outcome, 0),
                    _ if depth == 0 => (Outcome::Draw, 0),
                    sequel => {
                        let reply = self.limited(after, next, depth - 1, known);
                        (
                            if sequel == Sequel::Again { reply.outcome } else { -reply.outcome },
                            reply.distance,
                        )
                    }
                };
                finishes.push(Finish {
                    outcome,
                    distance: if outcome == Outcome::Draw { 0 } else { distance + found.cost },
                });
            }
        }
        let order = |finish: &Finish| {
            (
                finish.outcome,
                if finish.outcome == Outcome::Win { !finish.distance } else { finish.distance },
            )
        };
        let stuck = if self.0.goal == Goal::Normal { Outcome::Loss } else { Outcome::Win };
        let best = finishes.into_iter().max_by_key(order).unwrap_or(Finish::at_once(stuck));
        *known.entry((parts, side, depth)).or_insert(best)
    }
}

#[test]
fn finishes_and_outcomes_are_those_of_a_search_of_limited_depth() {
    let (mut rng, mut seen) = (Rng::with_seed(1), HashMap::new());
    for round in 0..1_500 {
        let has_sums = round % 5 == 0;
        let random = RandomGame::new(&mut rng, round % 3 > 0, has_sums);
        let (mut game, mut known) = (random.listed(), HashMap::new());
        let table = game.table();
        for _ in 0..8 {
            let parts =
                Vec::from_iter((0..=u8::from(has_sums)).map(|_| rng.i64(0..random.1.len() as i64)));
            let side = SIDES[rng.usize(..=random.0.partisan as usize)];
            let expected =
                random.limited(parts.clone(), side, if has_sums { 90 } else { 20 }, &mut known);
            let found = game.search(&table, |search, game| {
                Ok((
                    search.outcome(game, &position(&parts), side)?,
                    search.finish(game, &position(&parts), side)?,
                ))
            });
            assert_eq!(
                found,
                Ok((expected.outcome, expected)),
                "{parts:?} {side:?} {:?} {:?}",
                random.0,
                random.1
            );
            *seen.entry(expected.outcome).or_insert(0) += 1;
        }
    }
    assert!(seen.len() == 3 && seen.values().all(|&count| count > 1_000), "{seen:?}");
}

/// A ring of `count` states with steps of 1 and 2, which has no move from 0.
fn ring(count: i64) -> ListedGame<'static> {
    let step = move |state: i64, by: i64| to(&[(state + by) % count]);
    ListedGame::of(REPEATS, move |state, _| {
        if state == 0 { Vec::new() } else { vec![step(state, 1), step(state, 2)] }
    })
}

#[test]
fn all_the_questions_about_one_graph_cost_one_pass_on_any_number_of_threads() {
    let (count, budget) = (60_000, Budget::new(256 << 20));
    let table = ring(count).table();
    let ask_all = || {
        let mut game = ring(count).within(&allowance(&budget));
        for state in 1..count {
            let finish = game.search(&table, |search, game| {
                search.finish(game, &position(&[state]), Side::Left)
            });
            assert_eq!(
                finish.unwrap().outcome == Outcome::Loss,
                (count - state) % 3 == 0,
                "{state}"
            );
        }
        game.started
    };
    let started: usize = thread::scope(|scope| {
        [(); 3].map(|()| scope.spawn(ask_all)).map(|each| each.join().unwrap()).iter().sum()
    });
    assert!((60_000..75_000).contains(&started), "{started}");
}

#[test]
#[ignore = "lists twenty million moves"]
fn two_million_states_with_ten_moves_each_fit_the_default_memory() {
    const COUNT: i64 = 1_000_000;
    let mut game = ListedGame::of(Play { partisan: true, ..REPEATS }, |state, side| {
        let steps =
            (1..=if state == 0 { 0 } else { 10 }).map(|step: i64| step.pow(5) + side as i64);
        steps.map(|step| to(&[(state + step) % COUNT])).collect()
    });
    let found = game.search(&game.table(), |search, game| {
        search.finish(game, &position(&[COUNT - 1]), Side::Left)
    });
    assert_eq!(found, Ok(Finish { outcome: Outcome::Win, distance: 1 }));
    assert!(game.started >= 2 * COUNT as usize);
}

#[test]
fn an_extra_turn_in_a_sum_and_a_distance_past_the_limit_are_refused() {
    for play in [
        Play::default(),
        REPEATS,
        Play { partisan: true, ..Play::default() },
        Play { goal: Goal::Misere, ..Play::default() },
    ] {
        let again = |state: i64, _| {
            Vec::from_iter((state > 0).then(|| Move {
                sequel: Sequel::Again,
                cost: Finish::LONGEST,
                ..to(&[state - 1])
            }))
        };
        let mut game = ListedGame::of(play, again);
        let table = game.table();
        let sum = game
            .search(&table, |search, game| search.outcome(game, &position(&[1, 1]), Side::Left));
        assert_eq!(sum, Err(NoValue::InSum.into()), "{play:?}");
        let mut finish = |state| {
            game.search(&table, |search, game| search.finish(game, &position(&[state]), Side::Left))
        };
        assert_eq!(
            (finish(1).unwrap().distance, finish(2)),
            (Finish::LONGEST, Err(Stop::Overflow))
        );
    }
}
