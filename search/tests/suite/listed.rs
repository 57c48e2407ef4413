//! Makes a [`Game`] of a function that lists the moves of a number.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;
use std::vec;

use perfectplay_search::{
    Allowance, Ask, Budget, Cancel, Fuel, Game, Head, KeyReader, Move, NextMove, Parts, Play,
    Search, Stop, Table,
};

/// The mover's points, and the numbers that are left side by side.
pub(crate) type Listed = (i64, Vec<i64>);

pub(crate) struct ListedGame<F> {
    play: Play,
    moves: F,
    calls: Vec<vec::IntoIter<Listed>>,
    fuel: Fuel,
}

pub(crate) fn position(numbers: &[i64]) -> Parts {
    let mut parts = Parts::default();
    numbers.iter().for_each(|&number| parts.push_integers(&[number]));
    parts
}

pub(crate) fn allowance(budget: &Arc<Budget>) -> Arc<Allowance> {
    Allowance::new(budget, Duration::MAX, Arc::new(Cancel::default()))
}

impl<F: Fn(i64) -> Vec<Listed>> ListedGame<F> {
    pub(crate) fn new(play: Play, moves: F) -> Self {
        Self::within(&allowance(&Budget::new(256 << 20)), play, moves)
    }

    pub(crate) fn within(allowance: &Arc<Allowance>, play: Play, moves: F) -> Self {
        Self { play, moves, calls: Vec::new(), fuel: Fuel::new(allowance) }
    }

    pub(crate) fn table(&self) -> Table {
        Table::new(&Arc::default(), 0, self.fuel.allowance()).unwrap()
    }

    pub(crate) fn ask(&mut self, table: &Table, ask: Ask, numbers: &[i64]) -> Result<i64, Stop> {
        let value = Search::new(self, table, true)?.value(self, ask, &position(numbers));
        assert!(self.calls.is_empty());
        value
    }
}

impl<F: Fn(i64) -> Vec<Listed>> Game for ListedGame<F> {
    type Error = Stop;

    fn play(&self) -> Play {
        self.play
    }

    fn fuel(&self) -> &Fuel {
        &self.fuel
    }

    fn start_moves(&mut self, state: &[u8]) -> Result<(), Stop> {
        let Head::Int(number) = KeyReader(state).head() else { panic!("{state:?}") };
        self.calls.push((self.moves)(number).into_iter());
        Ok(())
    }

    fn next_move(&mut self, found: &mut Move) -> Result<NextMove, Stop> {
        let Some((points, numbers)) = self.calls.last_mut().unwrap().next() else {
            self.calls.pop();
            return Ok(NextMove::NoMore);
        };
        *found = Move { points, parts: position(&numbers) };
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
