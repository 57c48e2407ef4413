//! Makes whole inputs of a built-in game's drawn and shrunk positions.

use std::any::Any;

use super::problem::text_of;
use crate::problem::shrinking::{parts, without};
use crate::problem::{Problem, Rng, Sample, Sampler, Samples};
use crate::{Game, Position, PositionRef, Refusal, match_game};

pub(super) struct BuiltInSamples<P: Problem + 'static> {
    pub(super) problem: &'static P,
    pub(super) game: Game,
    pub(super) sampler: Box<dyn Sampler<Position = P::Position>>,
    pub(super) rng: Rng,
}

impl<P: Problem<Position: Into<Position>>> BuiltInSamples<P> {
    fn sample_of(&self, positions: Vec<P::Position>) -> Sample {
        let mut sizes = Vec::new();
        if self.problem.most_cases().is_some() {
            sizes.push(("T".to_owned(), positions.len() as u64));
        }
        let quantities = positions.iter().flat_map(|position| self.problem.quantities(position));
        sizes.extend(quantities.map(|quantity| (quantity.name, quantity.value)));
        let text = text_of(self.problem, self.game, &positions);
        Sample { text, positions: positions.into_iter().map(Into::into).collect(), sizes }
    }
}

impl<P: Problem<Position: Into<Position> + Any + Clone>> Samples for BuiltInSamples<P> {
    fn draw(&mut self, level: u64) -> Result<Option<Sample>, Refusal> {
        let positions = self.sampler.draw(&mut self.rng, level);
        Ok(Some(self.sample_of(positions)))
    }

    fn smaller<'a>(&'a self, sample: &'a Sample) -> Box<dyn Iterator<Item = Sample> + 'a> {
        let own = |position: &'a Position| -> &'a P::Position {
            let inner: &dyn Any =
                match_game!(PositionRef::of(position), PositionRef(inner) => inner);
            inner.downcast_ref().expect("a sample is of its own game")
        };
        let cases = move || Vec::from_iter(sample.positions.iter().map(own).cloned());
        let fewer = parts(sample.positions.len()).skip(1).map(move |part| without(&cases(), part));
        let lesser = sample.positions.iter().enumerate().flat_map(move |(index, position)| {
            self.sampler.smaller(own(position)).map(move |smaller| {
                let mut cases = cases();
                cases[index] = smaller;
                cases
            })
        });
        Box::new(fewer.chain(lesser).map(|positions| self.sample_of(positions)))
    }
}
