//! A rules file for the judge: its inputs, subtasks and tests.

mod bounds;
mod cases;
mod generate;
mod graph;
mod input;
mod referee;
mod replay;
mod scout;
mod shrink;
mod subtasks;
mod tape;
mod transcript;

use std::io::Read;

use perfectplay_problem::value_table::{TableRequest, ValueTable, Watch};
use perfectplay_problem::{
    Analyze, DrawnSet, GameId, Limits, Method, Outputs, Position, Problem, Reader, Referee,
    Refusal, Rng, Samples, Strength, Subtask,
};

use self::cases::{Cases, case_of};
use self::generate::{RulesSamples, draw_tests, is_within_reach, strength};
use self::referee::RulesReferee;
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

    fn draw_tests<'a>(
        &'a self,
        rng: &mut Rng,
        _: Analyze,
        may_go_on: &'a dyn Fn() -> bool,
    ) -> Result<DrawnSet<'a>, Refusal> {
        draw_tests(self, rng.fork(), may_go_on)
    }

    fn strength(
        &self,
        positions: &mut dyn Iterator<Item = Position>,
        may_go_on: &dyn Fn() -> bool,
    ) -> Result<Option<Strength>, Refusal> {
        strength(self, positions.filter_map(|position| case_of(&position)), may_go_on).map(Some)
    }

    fn is_within_reach(&self, positions: &[Position]) -> bool {
        is_within_reach(self, &Vec::from_iter(positions.iter().filter_map(case_of)))
    }

    fn rules_text(&self) -> Option<&str> {
        Some(self.source.text().as_str())
    }

    fn samples<'a>(
        &'a self,
        rng: Rng,
        subtask: Option<usize>,
        _: Analyze,
        may_go_on: &'a dyn Fn() -> bool,
    ) -> Result<Box<dyn Samples + 'a>, Refusal> {
        let subtask = subtask.filter(|_| !self.module.subtasks().is_empty());
        Ok(Box::new(RulesSamples::new(self, rng, subtask, may_go_on)?))
    }

    fn outputs(&self) -> Outputs {
        self.module.outputs()
    }

    fn referee(&self, limits: Limits, method: Method) -> Option<Box<dyn Referee>> {
        let (rules, longest_time) = (self.clone(), limits.max_case_time);
        (self.outputs() >= Outputs::Checked)
            .then(|| Box::new(RulesReferee { rules, longest_time, method }) as _)
    }

    fn tabulate(&self, request: &TableRequest, watch: Watch) -> Result<ValueTable, Refusal> {
        tabulate(self, request, watch)
    }
}
