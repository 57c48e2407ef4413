//! Makes whole inputs of a built-in game's drawn and shrunk positions.

use perfectplay_problem::shrinking::{parts, without};
use perfectplay_problem::{DrawnFile, DrawnSet, Position, Refusal, Rng, Sample, Samples};

use super::Format;

/// The positions of one seeded test.
pub(crate) struct DrawnTest<P> {
    folder: String,
    kind: &'static str,
    positions: Vec<P>,
}

/// Adds a test that `make` draws, drawing again until it is new.
pub(crate) fn add_distinct<P: PartialEq>(
    tests: &mut Vec<DrawnTest<P>>,
    folder: &str,
    kind: &'static str,
    mut make: impl FnMut() -> Vec<P>,
) {
    let mut positions = make();
    while tests.iter().any(|test| test.positions == positions) {
        positions = make();
    }
    tests.push(DrawnTest { folder: folder.to_owned(), kind, positions });
}

pub(crate) fn drawn_set<F: Format>(tests: Vec<DrawnTest<F::Position>>) -> DrawnSet<'static> {
    let file = |DrawnTest { folder, kind, positions }| DrawnFile {
        folder,
        kind,
        text: sample_of::<F>(positions).text,
    };
    DrawnSet { files: tests.into_iter().map(file).collect(), warnings: Vec::new(), larger: None }
}

fn sample_of<F: Format>(positions: Vec<F::Position>) -> Sample {
    let mut sample = Sample::default();
    if F::MOST_CASES.is_some() {
        sample.text = format!("{}\n", positions.len()).into();
        sample.sizes.push(("T".to_owned(), positions.len() as u64));
    }
    for position in positions {
        F::write(&mut sample.text, &position).expect("memory takes any write");
        let quantities = F::quantities(&position).into_iter();
        sample.sizes.extend(quantities.map(|quantity| (quantity.name.to_owned(), quantity.value)));
        sample.positions.push(position.into());
    }
    sample
}

/// What a built-in game supplies for [`Samples`].
pub(crate) trait Sampler<F: Format> {
    /// The cases of one input.
    fn draw(&self, rng: &mut Rng, level: u64) -> Vec<F::Position>;

    /// As [`Samples::smaller`], for one case.
    fn smaller<'a>(
        &'a self,
        position: &'a F::Position,
    ) -> Box<dyn Iterator<Item = F::Position> + 'a>;

    /// The position, if it is of this game.
    fn own<'a>(&self, position: &'a Position) -> Option<&'a F::Position>;
}

pub(crate) struct BuiltInSamples<F>(pub(crate) Box<dyn Sampler<F>>, pub(crate) Rng);

impl<F: Format> Samples for BuiltInSamples<F> {
    fn draw(&mut self, level: u64) -> Result<Option<Sample>, Refusal> {
        Ok(Some(sample_of::<F>(self.0.draw(&mut self.1, level))))
    }

    fn smaller<'a>(&'a self, sample: &'a Sample) -> Box<dyn Iterator<Item = Sample> + 'a> {
        let own = || sample.positions.iter().filter_map(|position| self.0.own(position));
        let cases = move || Vec::from_iter(own().cloned());
        let fewer = parts(own().count()).skip(1).map(move |part| without(&cases(), part));
        let lesser = own().enumerate().flat_map(move |(index, position)| {
            self.0.smaller(position).map(move |smaller| {
                let mut cases = cases();
                cases[index] = smaller;
                cases
            })
        });
        Box::new(fewer.chain(lesser).map(sample_of::<F>))
    }
}
