//! Runs `moves` for a search. The calls that are under way form a stack, like the search's own.

use std::ops::Range;

use perfectplay_search::{
    Fuel, Game, Head, Lister, Move, NextMove, NoShape, Parts, Play, Point, Shape, Side, Stop,
};

use super::machine::no_result;
use super::tier::{ListedCall, Tier};
use super::{Machine, path};
use crate::heap::Value;
use crate::run::Event;
use crate::shape::trace;

use crate::{Fallible, Fault, Unpacker};

/// What a move costs the interpreter beyond its instructions.
const MOVE_STEPS: u64 = 8;
/// Compiled code lists so many moves at first, and then four times as many each time.
const FIRST_LISTED: usize = 32;
/// Any further steps of a listing count as waste, if the search does not take all its moves.
const QUICK_LISTING: u64 = 300;
/// While the calls under way hold more keys than this, new ones are left to the interpreter.
const MOST_LISTED_BYTES: usize = 4 << 20;

impl Game for Machine {
    type Error = Fault;

    fn play(&self) -> Play {
        self.module.play()
    }

    #[inline]
    fn fuel(&self) -> &Fuel {
        &self.interpreter.heap.meter.fuel
    }

    #[inline]
    fn start_moves(&mut self, state: &[u8], side: Side) -> Fallible<()> {
        if self.tier.has_code() && self.start_listed(state, side)? {
            return Ok(());
        }
        self.warm_up();
        self.start_interpreted(state, side)
    }

    #[inline]
    fn next_move(&mut self, found: &mut Move) -> Fallible<NextMove> {
        match self.tier.calls.last() {
            Some(call) if call.depth + 1 == self.interpreter.depth() => self.next_listed(found),
            _ => self.next_interpreted(found),
        }
    }

    fn lister(&mut self) -> Option<&mut dyn Lister> {
        Some(self)
    }

    #[inline]
    fn call_count(&self) -> usize {
        self.interpreter.depth()
    }

    #[inline]
    fn stop_calls(&mut self, calls: Range<usize>) {
        if !self.tier.calls.is_empty() {
            self.drop_listed(calls.clone());
        }
        self.interpreter.abandon(calls);
    }

    fn shape(&mut self, largest: Point, steps: usize) -> Result<Result<Shape, NoShape>, Stop> {
        let Self { module, interpreter, keywords, .. } = self;
        let names = keywords.iter().map(|name| &**name);
        let parameters: Vec<_> = names.zip(interpreter.kept.iter().copied()).collect();
        interpreter.heap.meter.last_stop.set(None);
        let shape = trace(module.for_tracing(), &mut interpreter.heap, &parameters, largest, steps);
        // The tracer takes any fault for a sign that there is no shape.
        interpreter.heap.meter.last_stop.take().map_or(Ok(()), Err)?;
        if let Some(code) = self.code().filter(|_| !matches!(shape, Err((NoShape::OutOfSteps, _))))
        {
            code.note_shape(shape.as_ref().map(drop).map_err(|(_, span)| *span));
        }
        Ok(shape.map_err(|(why, _)| why))
    }

    fn explain(&self, fault: Fault, path: &Parts, hint: Option<String>) -> Fault {
        let fault = path::explain(fault, path, self.play()).at(self.span());
        match hint {
            _ if !fault.kind().is_limit() => fault,
            Some(hint) => self.with_obstacles(fault.more_help(&hint)),
            None => self.with_obstacles(fault),
        }
    }
}

impl Machine {
    /// `moves` gets the parameters of the last question.
    #[inline]
    pub(super) fn start_interpreted(&mut self, state: &[u8], side: Side) -> Fallible<()> {
        let Self { module, interpreter, keywords, .. } = self;
        let (mut key, arguments) = (Unpacker::new(state, &[]), &mut interpreter.arguments);
        let signature = module.moves_signature();
        let count = if signature.takes_one() {
            1
        } else {
            let Head::Tuple(len) = key.key.head() else {
                unreachable!("a state is checked when it is packed")
            };
            len
        };
        arguments.clear();
        interpreter.heap.set_searching(true);
        interpreter.heap.unpack_all(count, &mut key, arguments, &mut None)?;
        for &parameter in &interpreter.kept {
            arguments.push(parameter);
        }
        if module.player_place.is_some() {
            arguments.push(Value::Int(side as i64));
        }
        if !signature.has_rest && arguments.len() == signature.parameters.len() {
            if let Some(place) = module.player_place {
                arguments[count + place..].rotate_right(1);
            }
            return interpreter.start_in_order(&module.program, module.definitions.moves);
        }
        interpreter.start(&module.program, module.definitions.moves, keywords)
    }

    #[inline]
    pub(super) fn next_interpreted(&mut self, found: &mut Move) -> Fallible<NextMove> {
        let steps_before = self.fuel().used();
        let next = self.run_to_move(found);
        self.tier.heat += MOVE_STEPS + self.fuel().used() - steps_before;
        next
    }

    #[inline]
    fn run_to_move(&mut self, found: &mut Move) -> Fallible<NextMove> {
        loop {
            let Self { interpreter, module, tier, .. } = self;
            let event = match tier.recorder.left {
                0 => interpreter.run(&module.program),
                _ => interpreter.run_observed(&module.program, &mut tier.recorder),
            };
            match event? {
                Event::Yielded(value) => {
                    self.pack_move(value, found).map_err(|fault| fault.at(self.span()))?;
                    return Ok(NextMove::Found);
                }
                Event::Returned(items, place) => self.start_iterating("moves", items, place)?,
                Event::Ended => return Err(no_result("moves", self.module.definitions.moves_span)),
                Event::Exhausted => return Ok(NextMove::NoMore),
                Event::Paused => return Ok(NextMove::Paused),
                Event::Called(call) => return Err(call.not_allowed().at(self.span())),
            }
        }
    }

    /// Has compiled code list the first moves of a state, and returns whether it could.
    fn start_listed(&mut self, state: &[u8], side: Side) -> Fallible<bool> {
        let (depth, first) = (self.interpreter.depth(), self.tier.moves.height());
        if self.tier.moves.key_bytes() > MOST_LISTED_BYTES
            || self.tier.moves.push_state(state).is_err()
        {
            return Ok(false);
        }
        let started = self.fuel().used();
        let Some(listed) = self.list_more((state, side), 0..FIRST_LISTED)? else {
            self.tier.moves.truncate(first);
            return Ok(false);
        };
        let steps = self.fuel().used() - started;
        self.interpreter.start_stand_in()?;
        self.tier.calls.push(ListedCall { depth, side, first, next: first + 1, listed, steps });
        Ok(true)
    }

    /// Nothing if the code fails. Otherwise the count of moves so far, if more may follow.
    fn list_more(
        &mut self,
        mover: (&[u8], Side),
        wanted: Range<usize>,
    ) -> Fallible<Option<Option<usize>>> {
        let (fuel, tier) = (&self.interpreter.heap.meter.fuel, &mut self.tier);
        let has_more =
            tier.try_code(fuel, |code, moves| code.list(mover, wanted.clone(), moves, fuel));
        if let Some(lease) = &mut tier.lease {
            lease.cover(
                tier.moves.capacity_bytes() + tier.calls.capacity() * size_of::<ListedCall>(),
            )?;
        }
        Ok(has_more.map(|has_more| has_more.then_some(wanted.end)))
    }

    fn next_listed(&mut self, found: &mut Move) -> Fallible<NextMove> {
        loop {
            let Tier { calls, moves, .. } = &mut self.tier;
            let call = calls.last_mut().expect("it is the newest call");
            if call.next < moves.height() {
                call.next = moves.read_move(call.next, self.module.play().goal, found);
                return Ok(NextMove::Found);
            }
            call.steps = 0;
            let ListedCall { depth, side, first, listed, .. } = *call;
            let Some(listed) = listed else {
                self.stop_calls(depth..depth + 1);
                return Ok(NextMove::NoMore);
            };
            let state = moves.key(&moves.entries()[first]).to_vec();
            moves.truncate(first + 1);
            match (self.list_more((&state, side), listed..4 * listed)?, self.tier.calls.last_mut())
            {
                (Some(listed), Some(call)) => (call.next, call.listed) = (first + 1, listed),
                _ => {
                    self.stop_calls(depth..depth + 1);
                    return self.go_on_interpreted((&state, side), listed, found);
                }
            }
        }
    }

    /// Starts the call afresh in the interpreter, and skips the moves that have been `given`.
    fn go_on_interpreted(
        &mut self,
        (state, side): (&[u8], Side),
        mut given: usize,
        found: &mut Move,
    ) -> Fallible<NextMove> {
        self.start_interpreted(state, side)?;
        loop {
            match self.next_interpreted(found)? {
                NextMove::Found if given > 0 => given -= 1,
                NextMove::Paused => self.fuel().pause()?,
                next => return Ok(next),
            }
        }
    }

    /// Drops the listed moves of the calls at these depths.
    fn drop_listed(&mut self, depths: Range<usize>) {
        let Tier { calls, moves, waste, .. } = &mut self.tier;
        let count_below =
            |depth| calls.len() - calls.iter().rev().take_while(|call| call.depth >= depth).count();
        let dropped = count_below(depths.start)..count_below(depths.end);
        let entry_of = |index: usize| calls.get(index).map_or(moves.height(), |call| call.first);
        let entries = entry_of(dropped.start)..entry_of(dropped.end);
        for call in &mut calls[dropped.end..] {
            call.depth -= depths.len();
            (call.first, call.next) = (call.first - entries.len(), call.next - entries.len());
        }
        moves.remove(entries);
        *waste +=
            calls.drain(dropped).map(|call| call.steps.saturating_sub(QUICK_LISTING)).sum::<u64>();
    }
}
