//! Draws single inputs for a stress test, each as large as its level asks, and aimed as tests are.

use std::mem;
use std::rc::Rc;

use foldhash::HashSet;
use perfectplay_problem::{
    LEVELS, Refusal, RefusalCode, Rng, SMALL_LEVEL, Sample, Samples, size_at,
};

use super::aim::{Budget, Coverage, Explorer, Found, Search, landmarks};
use super::file::{check_ending, pack};
use super::generator::{Generator, MOST_BYTES, unless_fatal};
use super::group::{CASE_STEPS, with_later_cases};
use super::layout::{Layout, layout_of, no_input};
use super::reach::Reach;
use super::turns::{FREE_STEPS, Turns};
use crate::Rules;
use crate::rules::problem::cases::record;
use crate::rules::problem::shrink::smaller;

/// The most cases of a usual input. Most have far fewer.
const MOST_CASES: u64 = 100;
/// The largest level now and then gives so many, if a file can hold them.
const FULL_CASES: u64 = 2_000;
/// How many cases of up to so many bytes wait to be used.
const MOST_KEPT: usize = 20_000;
const SHORT_BYTES: u64 = 60;
/// What a byte of an input costs on its way to the solver and the program.
const BYTE_STEPS: u64 = 30;
/// The work on one case at a small level.
const SMALL_STEPS: u64 = 1_000_000;
/// How many of the lightest cases are tried before any other.
const SMALLEST: u64 = 300;

pub(crate) struct RulesSamples<'a> {
    generator: Generator<'a>,
    subtask: Option<usize>,
    /// Finding these takes trials, which an input that is only shrunk does without.
    started: Option<(Layout, Reach)>,
    large: Vec<Reach>,
    explorer: Explorer,
    coverage: Coverage,
    /// The smallest cases and the landmarks that are still to be tried, the first last.
    due: Vec<Rc<Found>>,
    /// Those of the small levels, until the landmarks among them are due.
    small: Vec<Rc<Found>>,
    /// Short cases that were found and passed over. An explorer finds no case twice.
    spare: Vec<Rc<Found>>,
    /// Short cases that have been tried, to be tried beside others.
    tried: Vec<Rc<Found>>,
    /// For each reach. The small levels belong to the first.
    turns: Vec<Turns>,
}

fn keep_short<'f>(
    kept: &mut Vec<Rc<Found>>,
    cases: impl IntoIterator<Item = &'f Rc<Found>>,
    rng: &mut Rng,
) {
    for found in cases.into_iter().filter(|found| found.bytes <= SHORT_BYTES) {
        if kept.len() == MOST_KEPT {
            kept.swap_remove(rng.index(MOST_KEPT));
        }
        kept.push(Rc::clone(found));
    }
}

impl<'a> RulesSamples<'a> {
    pub(crate) fn new(
        rules: &'a Rules,
        rng: Rng,
        subtask: Option<usize>,
        may_go_on: &'a dyn Fn() -> bool,
    ) -> Result<Self, Refusal> {
        let generator = Generator::new(rules, rng, may_go_on)?;
        let explorer = Explorer::new(generator.start.clone());
        let (started, large, coverage, due, small, spare, tried, turns) = Default::default();
        Ok(Self {
            generator,
            subtask,
            started,
            large,
            explorer,
            coverage,
            due,
            small,
            spare,
            tried,
            turns,
        })
    }

    /// Finds what `level` needs to know.
    fn prepare(&mut self, level: u64) -> Result<(), Refusal> {
        let Self { generator, explorer, .. } = self;
        if self.started.is_none() {
            let mut layout = layout_of(generator)?;
            let start = Reach::start(generator, &mut layout, self.subtask, CASE_STEPS / 12)?;
            let start = start.map_err(|failure| no_input(&failure))?;
            check_ending(generator, &layout, &start)?;
            let (layout, reach) =
                &*self.started.insert((start.own_layout(generator, &layout)?, start));
            let budget = Budget::new(SMALLEST, 2 * SMALL_STEPS);
            explorer
                .try_smallest(&mut Search { generator, layout, reach, solution: None }, budget)?;
            self.small = mem::take(&mut explorer.found);
            self.due = self.small.iter().rev().cloned().collect();
        }
        if let (Some((layout, start)), true) =
            (&mut self.started, level > SMALL_LEVEL && self.large.is_empty())
        {
            self.large = start.grown(generator, layout)?;
            let search = &mut Search { generator, layout, reach: &self.large[0], solution: None };
            let budget = Budget::new(3_000, CASE_STEPS / 8);
            explorer.found = mem::take(&mut self.small);
            let known = explorer.found.len();
            explorer.try_smallest(search, budget)?;
            explorer.try_corners(search, budget)?;
            keep_short(&mut self.spare, &explorer.found[known..], &mut generator.rng);
            self.due.extend(landmarks(
                &mem::take(&mut explorer.found),
                layout,
                explorer.common(),
                &mut generator.rng,
            ));
        }
        Ok(())
    }

    fn draw_text(&mut self, level: u64, reach: usize) -> Result<Option<Vec<u8>>, Refusal> {
        let Self { generator, explorer, coverage, .. } = self;
        let (layout, start) = self.started.as_ref().expect("it has been prepared");
        let (reach, scale) = if level <= SMALL_LEVEL {
            let mut reach = start.clone();
            reach.scale = start.scale.map(|size| size.max(level));
            reach.case_steps = Some(SMALL_STEPS);
            let scale = reach.scale.map(|size| size.min(level));
            (reach, scale)
        } else {
            let reach = &self.large[reach];
            (reach.clone(), reach.scale.map(|most| size_at(level, most)))
        };
        let is_full = level == LEVELS - 1 && generator.rng.one_in(3);
        let wanted =
            if is_full { FULL_CASES } else { 1 + generator.rng.draw_by_digits(MOST_CASES - 1) }
                .min(layout.capacity);
        let count = if layout.has_header { 1 } else { wanted as usize };
        // The lowest levels have few cases of their own.
        let takes_due = level < 4 || level > SMALL_LEVEL && generator.rng.one_in(3);
        let mut cases =
            self.due.split_off(self.due.len().saturating_sub(if takes_due { count } else { 0 }));
        if cases.is_empty() {
            let new = MOST_CASES.min(count as u64);
            let search = &mut Search { generator, layout, reach: &reach, solution: None };
            explorer.explore(
                search,
                &scale,
                Budget::new(8 + new, FREE_STEPS / 2 + 3_000 * new).on_credit(),
            )?;
            let found = mem::take(&mut explorer.found);
            coverage.common = explorer.common();
            cases = coverage.pick(&found, count, MOST_BYTES);
            let picked = HashSet::from_iter(cases.iter().map(Rc::as_ptr));
            let others = found.iter().filter(|found| !picked.contains(&Rc::as_ptr(found)));
            keep_short(&mut self.spare, others, &mut generator.rng);
            if self.large.is_empty() {
                self.small.extend(found);
            }
        }
        keep_short(&mut self.tried, &cases, &mut generator.rng);
        let last_step = generator.steps + if is_full { CASE_STEPS / 12 } else { FREE_STEPS / 2 };
        while cases.len() < count && generator.steps < last_step {
            let Generator { rng, steps, .. } = generator;
            let found = match (self.spare.len(), self.tried.len()) {
                (spare @ 1.., _) => self.spare.swap_remove(rng.index(spare)),
                // A case may fail only after certain others.
                (0, tried @ 1..) if wanted > 1 => Rc::clone(&self.tried[rng.index(tried)]),
                _ => break,
            };
            *steps += found.steps;
            cases.push(found);
        }
        if let (Some(first), true) = (cases.first(), layout.has_header && wanted > 1) {
            return Ok(unless_fatal(with_later_cases(
                generator, layout, &reach, first, wanted, FREE_STEPS,
            ))?
            .ok());
        }
        let guides = Vec::from_iter(cases.iter().map(|found| &found.tape));
        Ok(pack(generator, layout, &reach, &guides, count)?
            .into_iter()
            .next()
            .map(|(text, _)| text))
    }
}

impl Samples for RulesSamples<'_> {
    fn draw(&mut self, level: u64) -> Result<Option<Sample>, Refusal> {
        self.prepare(level)?;
        self.turns.resize_with(self.large.len().max(1), Turns::default);
        let reach =
            if level > SMALL_LEVEL { self.generator.rng.index(self.turns.len()) } else { 0 };
        if !self.turns[reach].is_due(level) {
            return Ok(None);
        }
        // The solver's work is done twice, since the server answers the input.
        let work = |generator: &Generator| generator.steps + generator.solving_steps;
        let before = work(&self.generator);
        let text = self.draw_text(level, reach)?;
        let steps =
            work(&self.generator) - before + BYTE_STEPS * text.as_ref().map_or(0, Vec::len) as u64;
        let largest = self
            .large
            .get(reach)
            .zip(self.started.as_ref())
            .map(|(reach, (layout, _))| reach.size(layout));
        self.turns[reach].charge(level, largest.unwrap_or(u64::MAX), steps, text.is_some());
        let Some(text) = text else { return Ok(None) };
        self.turns.iter_mut().for_each(Turns::note_input);
        let unreadable =
            || Refusal::new(RefusalCode::Rules, "`cases` cannot read what it has drawn");
        Ok(Some(record(self.generator.rules, text).ok_or_else(unreadable)?.1))
    }

    fn smaller<'a>(&'a self, sample: &'a Sample) -> Box<dyn Iterator<Item = Sample> + 'a> {
        let Generator { rules, may_go_on, .. } = self.generator;
        let tape = record(rules, sample.text.clone()).map(|(tape, _)| tape);
        Box::new(tape.into_iter().flat_map(move |tape| smaller(rules, tape, may_go_on)))
    }
}
