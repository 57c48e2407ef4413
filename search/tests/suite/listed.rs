//! Makes a [`Game`] of a function that lists the moves of a number.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;
use std::vec;

use perfectplay_search::{
    Allowance, Ask, Budget, Cancel, Fuel, Game, Goal, Head, KeyReader, Move, NextMove, Outcome,
    Parts, Play, Search, Side, Speed, Stop, Table, Worth,
};

/// The mover's points, and the numbers that are left side by side.
pub(crate) type Listed = (i64, Vec<i64>);

pub(crate) struct ListedGame<'a> {
    play: Play,
    moves: Box<dyn Fn(i64, Side) -> Vec<Move> + 'a>,
    calls: Vec<vec::IntoIter<Move>>,
    fuel: Fuel,
    /// How many times the moves of a state were asked for.
    pub(crate) started: usize,
}

/// A move that leaves these numbers to the other player.
pub(crate) fn to(numbers: &[i64]) -> Move {
    Move { parts: position(numbers), ..Move::default() }
}

/// The numbers of a position.
pub(crate) fn numbers(parts: &Parts) -> Vec<i64> {
    let number = |key| match KeyReader(key).head() {
        Head::Int(number) => number,
        _ => panic!("{key:?}"),
    };
    parts.iter().map(number).collect()
}

pub(crate) fn position(numbers: &[i64]) -> Parts {
    let mut parts = Parts::default();
    numbers.iter().for_each(|&number| parts.push_integers(&[number]));
    parts
}

pub(crate) fn allowance(budget: &Arc<Budget>) -> Arc<Allowance> {
    Allowance::new(budget, Duration::MAX, Arc::new(Cancel::default()))
}

impl<'a> ListedGame<'a> {
    pub(crate) fn of(play: Play, moves: impl Fn(i64, Side) -> Vec<Move> + 'a) -> Self {
        let fuel = Fuel::new(&allowance(&Budget::new(256 << 20)));
        Self { play, moves: Box::new(moves), calls: Vec::new(), fuel, started: 0 }
    }

    pub(crate) fn new(goal: Goal, moves: impl Fn(i64) -> Vec<Listed> + 'a) -> Self {
        let made = |(points, numbers): Listed| Move { points, ..to(&numbers) };
        Self::of(Play { goal, ..Play::default() }, move |state, _| {
            moves(state).into_iter().map(made).collect()
        })
    }

    pub(crate) fn within(self, allowance: &Arc<Allowance>) -> Self {
        Self { fuel: Fuel::new(allowance), ..self }
    }

    pub(crate) fn table(&self) -> Table {
        Table::new(&Arc::default(), 0, self.fuel.allowance()).unwrap()
    }

    pub(crate) fn search<T>(
        &mut self,
        table: &Table,
        work: impl FnOnce(&mut Search, &mut Self) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        let found = work(&mut Search::new(self, table, Speed::Fast)?, self);
        assert!(self.calls.is_empty());
        found
    }

    /// A Grundy value, a score, or 1 for a win and otherwise 0.
    pub(crate) fn ask(&mut self, table: &Table, ask: Ask, numbers: &[i64]) -> Result<i128, Stop> {
        Ok(
            match self.search(table, |search, game| {
                search.value(game, ask, &position(numbers), Side::Left)
            })? {
                Worth::Outcome(outcome) => (outcome == Outcome::Win).into(),
                Worth::Grundy(value) => value.into(),
                Worth::Mean(score) => score.try_into().unwrap(),
                other => panic!("{other:?}"),
            },
        )
    }
}

impl Game for ListedGame<'_> {
    type Error = Stop;

    fn play(&self) -> Play {
        self.play
    }

    fn fuel(&self) -> &Fuel {
        &self.fuel
    }

    fn start_moves(&mut self, state: &[u8], side: Side) -> Result<(), Stop> {
        let Head::Int(number) = KeyReader(state).head() else { panic!("{state:?}") };
        self.calls.push((self.moves)(number, side).into_iter());
        self.started += 1;
        Ok(())
    }

    fn next_move(&mut self, found: &mut Move) -> Result<NextMove, Stop> {
        let Some(next) = self.calls.last_mut().unwrap().next() else {
            self.calls.pop();
            return Ok(NextMove::NoMore);
        };
        *found = next;
        Ok(NextMove::Found)
    }

    fn call_count(&self) -> usize {
        self.calls.len()
    }

    fn stop_calls(&mut self, calls: Range<usize>) {
        self.calls.drain(calls);
    }
}

/// Takes one or two.
pub(crate) fn takes(heap: i64) -> Vec<Listed> {
    (1..=heap.min(2)).map(|take| (0, vec![heap - take])).collect()
}
