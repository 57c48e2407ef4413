//! The solver on the calling thread, with no server: judges' sandboxes allow a checker no threads.

use std::io::{self, Read};

use perfectplay_judge::{File, JudgeError, Row, Service, Step};
use perfectplay_server::Config;
use perfectplay_solver::problem::Subtasks;
use perfectplay_solver::text::{InputError, Location};
use perfectplay_solver::{
    Analysis, Answer, Cancel, Game, Position, PositionRef, Reader, Refusal, SolveError, Solver,
};

use super::feed::Reading;
use crate::cli::flags::Solving;

pub(crate) struct SingleThread {
    solver: Solver,
    reading: Reading,
    never: Cancel,
}

fn refusal(error: SolveError) -> Refusal {
    match error {
        SolveError::Refused(refusal) => refusal,
        SolveError::Cancelled(_) => unreachable!("nothing cancels this work"),
    }
}

impl SingleThread {
    pub(crate) fn new(config: &Config, solving: &Solving) -> Self {
        Self {
            solver: Solver::new(config.limits, config.table_memory, 1),
            reading: Reading { game: solving.game, limits: config.limits, method: solving.method },
            never: Cancel::default(),
        }
    }

    fn answer(
        &self,
        location: Location,
        position: Position,
    ) -> Result<(Subtasks, Answer), InputError> {
        let subtasks = PositionRef::of(&position).subtasks();
        match self.solver.solve(position, self.reading.method, &self.never) {
            Ok(answer) => Ok((subtasks, answer)),
            Err(error) => Err(InputError::refused(location, &refusal(error))),
        }
    }
}

impl Service for SingleThread {
    fn solve(
        &self,
        inputs: Vec<File>,
        visit: &mut dyn FnMut(Step) -> io::Result<()>,
    ) -> Result<(), JudgeError> {
        for input in inputs {
            let read = input.read(|source| {
                let mut reader = self.reading.reader(source);
                while let Some(item) = reader.next() {
                    let outcome =
                        item.and_then(|(location, position)| self.answer(location, position));
                    visit(Step::Row(Row { game: reader.game(), outcome }))?;
                }
                Ok(())
            });
            read.unwrap_or_else(|error| {
                visit(Step::Row(Row { game: self.reading.game, outcome: Err(error.into()) }))
            })
            .map_err(JudgeError::Output)?;
            visit(Step::EndOfFile).map_err(JudgeError::Output)?;
        }
        Ok(())
    }

    fn analyze(&self, position: &Position) -> Result<Analysis, Refusal> {
        self.solver.analyze(position, self.reading.method, &self.never).map_err(refusal)
    }

    fn game(&self) -> Option<Game> {
        self.reading.game
    }

    fn reader<'a>(&self, source: &'a mut dyn Read) -> Reader<&'a mut dyn Read> {
        self.reading.reader(source)
    }

    fn is_interrupted(&self) -> bool {
        false
    }
}
