//! Plays a sum as one state, for kinds of value that do not follow from those of its parts.

use std::ops::Range;

use crate::{
    Fuel, Game, Head, KeyReader, Lease, Move, NextMove, NoShape, Parts, Play, Point, Shape, Stop,
};

/// A game whose states are the sums of another's. A move is one in any distinct part.
pub(crate) struct WholeSums<'a, G> {
    game: &'a mut G,
    /// The height of the game's stack below these calls.
    base: usize,
    /// For each call: the parts of its state, if it has several, and the one whose moves are due.
    calls: Vec<(Parts, usize)>,
    /// Those of the parts.
    bytes: usize,
    lease: Lease,
    inner: Move,
}

/// Makes `sum` one key for these parts, the same for every order. With no part, it has no key.
pub(crate) fn join<'k>(sum: &mut Parts, parts: impl Iterator<Item = &'k [u8]>) {
    let mut parts = Vec::from_iter(parts);
    parts.sort_unstable();
    sum.clear();
    if !parts.is_empty() {
        sum.push_joined(&parts);
    }
}

impl<'a, G: Game> WholeSums<'a, G> {
    pub(crate) fn new(game: &'a mut G) -> Self {
        let (base, lease) = (game.call_count(), Lease::new(game.fuel().allowance()));
        Self { game, base, calls: Vec::new(), bytes: 0, lease, inner: Move::default() }
    }

    fn forget(&mut self, calls: Range<usize>) {
        self.bytes -= self.calls.drain(calls).map(|call| call.0.capacity_bytes()).sum::<usize>();
    }
}

impl<G: Game> Game for WholeSums<'_, G> {
    type Error = G::Error;

    fn play(&self) -> Play {
        self.game.play()
    }

    fn fuel(&self) -> &Fuel {
        self.game.fuel()
    }

    fn start_moves(&mut self, state: &[u8]) -> Result<(), G::Error> {
        let mut parts = Parts::default();
        if let Head::Sum(_) = KeyReader(state).head() {
            parts.push_split(state);
        }
        self.game.start_moves(if parts.is_empty() { state } else { parts.get(0) })?;
        self.bytes += parts.capacity_bytes();
        self.calls.push((parts, 0));
        let own =
            self.calls.capacity() * size_of::<(Parts, usize)>() + self.inner.parts.capacity_bytes();
        Ok(self.lease.cover(self.bytes + own)?)
    }

    fn next_move(&mut self, found: &mut Move) -> Result<NextMove, G::Error> {
        loop {
            let next = self.game.next_move(&mut self.inner)?;
            let (parts, current) = self.calls.last_mut().expect("a call is under way");
            self.game.fuel().count(4 * (parts.key_bytes() + self.inner.parts.key_bytes()));
            if next == NextMove::Found {
                let others = parts.iter().enumerate().filter(|(index, _)| index != current);
                join(&mut found.parts, others.map(|(_, part)| part).chain(self.inner.parts.iter()));
            }
            if next != NextMove::NoMore {
                return Ok(next);
            }
            let is_other = |&index: &usize| parts.get(index) != parts.get(*current);
            let Some(other) = (*current..parts.len()).find(is_other) else {
                self.forget(self.calls.len() - 1..self.calls.len());
                return Ok(NextMove::NoMore);
            };
            *current = other;
            self.game.start_moves(parts.get(other))?;
        }
    }

    fn call_count(&self) -> usize {
        self.game.call_count()
    }

    fn stop_calls(&mut self, calls: Range<usize>) {
        self.forget(calls.start - self.base..self.calls.len().min(calls.end - self.base));
        self.game.stop_calls(calls);
    }

    fn shape(&mut self, largest: Point, steps: usize) -> Result<Result<Shape, NoShape>, Stop> {
        self.game.shape(largest, steps)
    }

    fn explain(&self, error: G::Error, path: &Parts, hint: Option<String>) -> G::Error {
        self.game.explain(error, path, hint)
    }
}
