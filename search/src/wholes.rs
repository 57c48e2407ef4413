//! Makes one state of a whole position: its parts and who is to move.
//!
//! That serves every kind of value that does not follow from the parts' Grundy values. A label before
//! each key tells who moves, and keeps the kinds of value apart in one table.

use std::ops::Range;

use crate::key::label_byte;
use crate::{
    Fuel, Game, Head, KeyReader, Lease, Lister, Move, NextMove, NoShape, NoValue, Parts, Play,
    Point, Sequel, Shape, Side, Stop,
};

/// What a key stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Label {
    /// The game's usual value of a position.
    Usual(Side),
    /// Its outcome and distance, where that is not the usual value.
    Distance(Side),
    /// Conway's value of one state, for both players.
    Form,
}

impl Label {
    const ALL: [Self; 4] = [
        Self::Usual(Side::Right),
        Self::Distance(Side::Left),
        Self::Distance(Side::Right),
        Self::Form,
    ];

    /// The most common label takes no byte, so that tiles and sweeps know its keys.
    #[inline]
    fn byte(self) -> Option<u8> {
        Self::ALL.iter().position(|&label| label == self).map(label_byte)
    }

    #[inline]
    pub(crate) fn split(key: &[u8]) -> (Self, &[u8]) {
        match (0..Self::ALL.len()).find(|&number| key[0] == label_byte(number)) {
            Some(number) => (Self::ALL[number], &key[1..]),
            None => (Self::Usual(Side::Left), key),
        }
    }

    /// Makes `keys` stand for these parts, the same in any order. With no part, there is no key.
    pub(crate) fn write<'k>(self, keys: &mut Parts, parts: impl Iterator<Item = &'k [u8]>) {
        keys.clear();
        let mut parts = parts.peekable();
        while let Some(part) = parts.next() {
            if self == Self::Form || parts.peek().is_none() {
                keys.push_labelled(self.byte(), &[part]);
            } else {
                let mut all = Vec::from_iter([part].into_iter().chain(&mut parts));
                all.sort_unstable();
                keys.push_labelled(self.byte(), &all);
            }
        }
    }

    /// The label of the `count` parts that a move leaves.
    fn after(self, sequel: Sequel, count: usize, play: Play) -> Self {
        match self {
            Self::Usual(_) if count > 1 && play.has_conway_values() && play.partisan => Self::Form,
            Self::Usual(side) => Self::Usual(sequel.next_side(side, play)),
            Self::Distance(side) => Self::Distance(sequel.next_side(side, play)),
            Self::Form => Self::Form,
        }
    }
}

/// A game whose states are the labelled positions of another. A move is one in any distinct part.
///
/// A [`Label::Form`] has the moves of both players, and each move's `points` are its maker's number.
pub(crate) struct Wholes<'a, G> {
    game: &'a mut G,
    /// Whether a sum may be valued by Conway's values, and so is not joined.
    splits_sums: bool,
    /// The height of the game's stack below these calls.
    base: usize,
    calls: Vec<Call>,
    /// Those of the calls' parts.
    bytes: usize,
    lease: Lease,
    inner: Move,
}

struct Call {
    label: Label,
    side: Side,
    /// The parts of a sum, or the one state of a form. Otherwise none.
    parts: Parts,
    /// The part whose moves are due.
    current: usize,
}

impl<'a, G: Game> Wholes<'a, G> {
    pub(crate) fn new(game: &'a mut G, splits_sums: bool) -> Self {
        let (base, lease) = (game.call_count(), Lease::new(game.fuel().allowance()));
        Self { game, splits_sums, base, calls: Vec::new(), bytes: 0, lease, inner: Move::default() }
    }

    fn forget(&mut self, calls: Range<usize>) {
        self.bytes -=
            self.calls.drain(calls).map(|call| call.parts.capacity_bytes()).sum::<usize>();
    }

    /// Writes to `found` what the inner move makes of the whole position.
    fn write_move(&mut self, found: &mut Move) -> Result<(), Stop> {
        let (Call { label, side, parts, current }, inner) =
            (self.calls.last().expect("a call is under way"), &mut self.inner);
        if !parts.is_empty() && !inner.is_plain() {
            return Err(NoValue::InSum.into());
        }
        let play = self.game.play();
        let after = |sequel, left: &Parts| {
            label.after(sequel, if self.splits_sums { left.len() } else { 1 }, play)
        };
        let others = parts.iter().enumerate().filter(|(index, _)| index != current);
        let all = others.map(|(_, part)| part).chain(inner.parts.iter());
        after(inner.sequel, &inner.parts).write(&mut found.parts, all);
        found.points = if *label == Label::Form { *side as i64 } else { inner.points };
        (found.cost, found.sequel) = (inner.cost, inner.sequel);
        found.branches = std::mem::take(&mut inner.branches);
        for branch in &mut found.branches {
            let left = std::mem::take(&mut branch.parts);
            after(branch.sequel, &left).write(&mut branch.parts, left.iter());
        }
        Ok(())
    }
}

impl Call {
    /// Goes on to the next distinct part, or to the other player's moves in a form.
    fn advance(&mut self) -> bool {
        let Self { parts, current, .. } = self;
        if let Some(next) = (*current..parts.len()).find(|&at| parts.get(at) != parts.get(*current))
        {
            *current = next;
            return true;
        }
        self.label == Label::Form && std::mem::replace(&mut self.side, Side::Right) == Side::Left
    }
}

impl<G: Game> Game for Wholes<'_, G> {
    type Error = G::Error;

    fn play(&self) -> Play {
        self.game.play()
    }

    fn fuel(&self) -> &Fuel {
        self.game.fuel()
    }

    fn start_moves(&mut self, key: &[u8], _: Side) -> Result<(), G::Error> {
        let ((label, state), mut parts) = (Label::split(key), Parts::default());
        if label == Label::Form || matches!(KeyReader(state).head(), Head::Sum(_)) {
            parts.push_split(state);
        }
        let side = match label {
            Label::Usual(side) | Label::Distance(side) => side,
            Label::Form => Side::Left,
        };
        self.game.start_moves(if parts.is_empty() { state } else { parts.get(0) }, side)?;
        self.bytes += parts.capacity_bytes();
        self.calls.push(Call { label, side, parts, current: 0 });
        let own = self.calls.capacity() * size_of::<Call>() + self.inner.parts.capacity_bytes();
        Ok(self.lease.cover(self.bytes + own)?)
    }

    fn next_move(&mut self, found: &mut Move) -> Result<NextMove, G::Error> {
        loop {
            let next = self.game.next_move(&mut self.inner)?;
            let call = self.calls.last_mut().expect("a call is under way");
            self.game.fuel().count(4 * (call.parts.key_bytes() + self.inner.parts.key_bytes()));
            match next {
                NextMove::Found => self.write_move(found)?,
                NextMove::NoMore if call.advance() => {
                    self.game.start_moves(call.parts.get(call.current), call.side)?;
                    continue;
                }
                NextMove::NoMore => self.forget(self.calls.len() - 1..self.calls.len()),
                NextMove::Paused => {}
            }
            return Ok(next);
        }
    }

    fn call_count(&self) -> usize {
        self.game.call_count()
    }

    fn stop_calls(&mut self, calls: Range<usize>) {
        let end = self.calls.len().min(calls.end - self.base);
        self.forget(end.min(calls.start - self.base)..end);
        self.game.stop_calls(calls);
    }

    /// It lists the moves of single states, with no label.
    fn lister(&mut self) -> Option<&mut dyn Lister> {
        self.game.lister()
    }

    fn shape(&mut self, largest: Point, steps: usize) -> Result<Result<Shape, NoShape>, Stop> {
        self.game.shape(largest, steps)
    }

    fn explain(&self, error: G::Error, path: &Parts, hint: Option<String>) -> G::Error {
        let mut states = Parts::default();
        // Without who is to move, a cycle can no longer be told from a state that returns.
        let last = path.len().saturating_sub(1);
        let first = (0..last).rfind(|&level| path.get(level) == path.get(last)).unwrap_or(0);
        path.iter().skip(first).for_each(|key| states.push(Label::split(key).1));
        self.game.explain(error, &states, hint)
    }
}
