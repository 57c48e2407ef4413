//! A rules file for the judge: its inputs, subtasks and tests.

mod bounds;
mod cases;
mod generate;
mod graph;
mod input;
mod scout;
mod shrink;
mod subtasks;
mod tape;
mod transcript;

use std::io::Read;

use perfectplay_problem::value_table::{TableRequest, ValueTable, Watch};
use perfectplay_problem::{
    Analyze, DrawnSet, GameId, Limits, Method, Problem, Reader, Refusal, Rng, Samples, Subtask,
};

use self::cases::Cases;
use self::generate::{RulesSamples, draw_tests};
use super::tabulate::tabulate;
use crate::Rules;

impl Problem for Rules {
    fn game(&self) -> GameId {
        GameId::Rules
    }

    fn name(&self) -> &str {
        self.source.name()
    }

    fn reader<'a>(
        &self,
        source: Box<dyn Read + 'a>,
        limits: Limits,
        _: Method,
    ) -> Box<dyn Reader + 'a> {
        Box::new(Cases::new(source, self, limits.max_case_time))
    }

    fn subtasks(&self) -> Vec<Subtask> {
        let listed = self.module.subtasks().iter();
        let listed = Vec::from_iter(
            listed.map(|one| Subtask { name: one.name.clone(), points: one.points }),
        );
        if listed.is_empty() { vec![Subtask::whole()] } else { listed }
    }

    fn draw_tests(
        &self,
        rng: &mut Rng,
        _: Analyze,
        may_go_on: &dyn Fn() -> bool,
    ) -> Result<DrawnSet, Refusal> {
        draw_tests(self, rng, may_go_on)
    }

    fn samples<'a>(
        &'a self,
        rng: Rng,
        _: Analyze,
        may_go_on: &'a dyn Fn() -> bool,
    ) -> Result<Box<dyn Samples + 'a>, Refusal> {
        Ok(Box::new(RulesSamples::new(self, rng, may_go_on)))
    }

    fn has_tolerance(&self) -> bool {
        self.module.traits().has_tolerance
    }

    fn tabulate(&self, request: &TableRequest, watch: Watch) -> Result<ValueTable, Refusal> {
        tabulate(self, request, watch)
    }
}
