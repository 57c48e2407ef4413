//! The solver on the calling thread, with no server: judges' sandboxes allow a checker no threads.

use std::ops::ControlFlow;

use perfectplay_games::Solver;
use perfectplay_problem::{Answer, Limits, Method, Position, Refusal};
use perfectplay_search::Cancel;

use crate::{JudgeError, Oracle, PendingAnalysis, Producer, Queue, StreamItem, Tag};

/// An oracle that starts no thread and opens no socket.
pub struct LocalOracle {
    solver: Solver,
    method: Method,
    never: Cancel,
}

impl LocalOracle {
    /// An oracle with empty tables.
    pub fn new(limits: Limits, table_memory: usize, method: Method) -> Self {
        Self { solver: Solver::new(limits, table_memory, 1), method, never: Cancel::default() }
    }

    fn answer(&self, position: Position) -> Result<Answer, Refusal> {
        self.solver.solve(position, self.method, &self.never).map_err(Refusal::from)
    }
}

impl Oracle for LocalOracle {
    fn solve(&self, positions: &[Position]) -> Result<Vec<Result<Answer, Refusal>>, JudgeError> {
        Ok(positions.iter().map(|position| self.answer(position.clone())).collect())
    }

    fn solve_stream(
        &self,
        produce: Producer,
        consume: &mut dyn FnMut(StreamItem) -> ControlFlow<()>,
    ) -> Result<(), JudgeError> {
        produce(&mut Immediate { oracle: self, consume, is_wanted: true });
        Ok(())
    }

    fn start_analysis(&self, position: &Position) -> PendingAnalysis<'_> {
        let outcome =
            self.solver.analyze(position, self.method, &self.never).map_err(Refusal::from);
        Box::new(move || outcome)
    }

    fn limits(&self) -> Limits {
        *self.solver.limits()
    }

    fn method(&self) -> Method {
        self.method
    }

    fn is_interrupted(&self) -> bool {
        false
    }

    fn interruption(&self) -> Cancel {
        self.never.clone()
    }
}

/// A queue in which nothing waits: each item goes straight to the consumer.
struct Immediate<'a> {
    oracle: &'a LocalOracle,
    consume: &'a mut dyn FnMut(StreamItem) -> ControlFlow<()>,
    is_wanted: bool,
}

impl Immediate<'_> {
    fn pass_on(&mut self, item: StreamItem) {
        if self.is_wanted {
            self.is_wanted = (self.consume)(item).is_continue();
        }
    }
}

impl Queue for Immediate<'_> {
    fn send(&mut self, tag: Tag, position: Position) {
        self.pass_on(StreamItem::Tagged(tag, Some(self.oracle.answer(position))));
    }

    fn note(&mut self, tag: Tag) {
        self.pass_on(StreamItem::Tagged(tag, None));
    }

    fn flush(&mut self) {
        self.pass_on(StreamItem::Pause);
    }

    fn has_room(&mut self) -> bool {
        self.is_wanted
    }
}
