//! Runs `moves` for a search. The calls that are under way form a stack, like the search's own.

use std::ops::Range;

use perfectplay_search::{
    Fuel, Game, Head, Move, NextMove, NoShape, Parts, Play, Point, Shape, Side, Stop,
};

use super::machine::no_result;
use super::{Machine, path};
use crate::heap::Value;
use crate::run::Event;
use crate::shape::trace;

use crate::{Fallible, Fault, Unpacker};

impl Game for Machine {
    type Error = Fault;

    fn play(&self) -> Play {
        self.module.play()
    }

    #[inline]
    fn fuel(&self) -> &Fuel {
        &self.interpreter.heap.meter.fuel
    }

    /// `moves` gets the parameters of the last question.
    #[inline]
    fn start_moves(&mut self, state: &[u8], side: Side) -> Fallible<()> {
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
    fn next_move(&mut self, found: &mut Move) -> Fallible<NextMove> {
        loop {
            match self.interpreter.run(&self.module.program)? {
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

    #[inline]
    fn call_count(&self) -> usize {
        self.interpreter.depth()
    }

    #[inline]
    fn stop_calls(&mut self, calls: Range<usize>) {
        self.interpreter.abandon(calls);
    }

    fn shape(&mut self, largest: Point, steps: usize) -> Result<Result<Shape, NoShape>, Stop> {
        let Self { module, interpreter, keywords, .. } = self;
        let names = keywords.iter().map(|name| &**name);
        let parameters: Vec<_> = names.zip(interpreter.kept.iter().copied()).collect();
        interpreter.heap.meter.last_stop.set(None);
        let shape = trace(module.for_tracing(), &mut interpreter.heap, &parameters, largest, steps);
        // The tracer takes any fault for a sign that there is no shape.
        interpreter.heap.meter.last_stop.take().map_or(Ok(shape), Err)
    }

    fn explain(&self, fault: Fault, path: &Parts, hint: Option<String>) -> Fault {
        let fault = path::explain(fault, path, self.play()).at(self.span());
        match hint {
            Some(hint) if fault.kind().is_limit() => fault.help(hint),
            _ => fault,
        }
    }
}
