//! Runs `moves` for a search. The calls that are under way form a stack, like the search's own.

use super::machine::{check_arguments, no_result, not_allowed};
use super::{Machine, Play};
use crate::heap::Value;
use crate::packed::KeyReader;
use crate::run::Event;
use crate::shape::trace;
use crate::{Fallible, Fault, NoShape, Parts, Point, Shape};

/// What `moves` has yielded.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Move {
    /// What the mover gains in scoring play.
    pub points: i64,
    /// The position that it leads to. In scoring play that is one state, or none if the game ends.
    pub parts: Parts,
}

/// The result of [`Machine::next_move`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NextMove {
    /// There is another move.
    Found,
    /// The call has ended, and is off the stack.
    NoMore,
    /// [`Machine::pause`] is due. Ask again after it.
    Paused,
}

impl Machine {
    /// Starts `moves` on the state with this key, with the parameters of the last question.
    #[inline]
    pub fn start_moves(&mut self, state: &[u8]) -> Fallible<()> {
        let Self { module, interpreter, parameter_names, .. } = self;
        let (mut key, arguments) = (KeyReader(state), &mut interpreter.arguments);
        let signature = module.moves_signature();
        let count = if signature.takes_one() { 1 } else { key.tuple_len() };
        arguments.clear();
        interpreter.heap.unpack_all(count, &mut key, arguments)?;
        for &parameter in &interpreter.kept {
            arguments.push(parameter);
        }
        if !signature.has_rest && arguments.len() == signature.parameters.len() {
            return interpreter.start_in_order(&module.program, module.definitions.moves);
        }
        interpreter.start(&module.program, module.definitions.moves, parameter_names)
    }

    /// Goes on with the newest call of `moves`, and writes what it yields to `found`.
    #[inline]
    pub fn next_move(&mut self, found: &mut Move) -> Fallible<NextMove> {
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
                Event::Called(call) => return Err(not_allowed(call).at(self.span())),
            }
        }
    }

    /// The shape of `moves` for the states up to `largest`, with the parameters of the last
    /// question. If the first integer is 0, the states are heaps. It takes about `most_steps` at most.
    pub fn shape(&mut self, largest: Point, most_steps: usize) -> Result<Shape, NoShape> {
        let Self { module, interpreter, parameter_names, .. } = self;
        let names = parameter_names.iter().map(|name| &**name);
        let parameters: Vec<_> = names.zip(interpreter.kept.iter().copied()).collect();
        trace(module, &mut interpreter.heap, &parameters, largest, most_steps)
    }

    /// Drops the newest call of `moves`, which has just yielded.
    #[inline]
    pub fn stop_moves(&mut self) {
        self.interpreter.abandon_top();
    }

    /// Drops the oldest `count` of the newest `among` calls, which have all just yielded.
    pub fn stop_older_moves(&mut self, count: usize, among: usize) {
        let oldest = self.interpreter.depth() - among;
        self.interpreter.abandon(oldest..oldest + count);
    }

    #[inline]
    fn pack_move(&self, value: Value, found: &mut Move) -> Fallible<()> {
        let heap = &self.interpreter.heap;
        match (self.module.play(), value) {
            (Play::Scoring, Value::Score(run)) => {
                let (points, state) = (heap.cells(run)[0], heap.cells(run)[1]);
                found.points = points.integer()?;
                found.parts.clear();
                if state == Value::None { Ok(()) } else { self.pack_state(state, &mut found.parts) }
            }
            (Play::Scoring, _) => {
                let fault = Fault::new(format!(
                    "in scoring play a move is a `Score`, found {}",
                    heap.shown(value)
                ));
                Err(fault.help("yield `Score(points, state)`"))
            }
            _ => self.pack_position(value, &mut found.parts),
        }
    }

    #[inline]
    pub(super) fn pack_position(&self, position: Value, parts: &mut Parts) -> Fallible<()> {
        parts.clear();
        let Value::Sum(run) = position else { return self.pack_state(position, parts) };
        self.interpreter.heap.cells(run).iter().try_for_each(|&state| self.pack_state(state, parts))
    }

    #[inline]
    fn pack_state(&self, state: Value, parts: &mut Parts) -> Fallible<()> {
        let heap = &self.interpreter.heap;
        heap.pack(state, parts)?;
        check_arguments(heap, self.module.moves_signature(), state, "state")
    }
}
