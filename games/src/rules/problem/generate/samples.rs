//! Draws single inputs for a stress test, each as large as its level asks.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, HashMap};

use perfectplay_problem::{Refusal, RefusalCode, Rng, SMALL_LEVEL, Sample, Samples, size_at};
use perfectplay_rules::Request;

use super::file::FileSpec;
use super::outcomes::AnswerTally;
use super::scale::{Scale, Site};
use super::sizes::{Generator, Proven, TRIAL_STEPS};
use super::values::Spread;
use crate::Rules;
use crate::rules::CaseWorker;
use crate::rules::problem::cases::record;
use crate::rules::problem::shrink::{counting_callers, smaller};
use crate::rules::problem::tape::Tape;

/// One less than the cases of an input. Many cases make the most of each start of the program.
const MORE_CASES: [u64; 5] = [0, 9, 99, 99, 99];

pub(crate) struct RulesSamples<'a> {
    rules: &'a Rules,
    rng: Rng,
    may_go_on: &'a dyn Fn() -> bool,
    /// Each takes trials to find, so that is left until it is needed.
    small: Option<(Proven, Vec<Site>)>,
    large: Option<Proven>,
    /// For some sites, a scale at which only that one is large.
    alone: BTreeMap<Site, Scale>,
    outcomes: AnswerTally,
    shared: Option<CaseWorker>,
}

impl<'a> RulesSamples<'a> {
    pub(crate) fn new(rules: &'a Rules, rng: Rng, may_go_on: &'a dyn Fn() -> bool) -> Self {
        let outcomes = AnswerTally::default();
        Self {
            rules,
            rng,
            may_go_on,
            small: None,
            large: None,
            alone: BTreeMap::new(),
            outcomes,
            shared: None,
        }
    }

    fn draw_text(&mut self, level: u64) -> Result<Option<Vec<u8>>, Refusal> {
        let Self { rules, may_go_on, .. } = *self;
        let mut generator =
            Generator { rules, rng: &mut self.rng, may_go_on, shared: &mut self.shared };
        let (start, counts) = match &self.small {
            Some(small) => small,
            None => {
                let start = generator.first_start()?;
                let counts = generator.counts_of_cases(&start)?;
                &*self.small.insert((start, counts))
            }
        };
        let (mut scale, sites, steps) = if level <= SMALL_LEVEL {
            (Scale::uniform(level), &start.extents, TRIAL_STEPS / 10)
        } else {
            let large = match &self.large {
                Some(large) => large,
                None => &*self.large.insert(generator.largest_cases(start, counts)?),
            };
            (large.scale.map(|most| size_at(level, most)), &large.extents, 2 * TRIAL_STEPS)
        };
        // Some bugs need one large value among small ones, such as a single heap.
        let sizes = Vec::from_iter(sites.keys().copied().filter(|site| !counts.contains(site)));
        let free_site = if sizes.is_empty() { None } else { Some(generator.rng.pick(&sizes)) };
        if let (Some(site), Some(large)) =
            (free_site, self.large.as_ref().filter(|_| level > SMALL_LEVEL))
            && large.costly.contains(&site)
            && generator.rng.draw(0..=1) == 0
        {
            // With the others at their least, it may come much nearer its bound.
            let alone = match self.alone.entry(site) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    let least = Proven { scale: Scale::uniform(0), ..start.clone() };
                    new.insert(generator.grow(least, |other| other == site)?.scale)
                }
            };
            scale = alone.map(|most| size_at(level, most));
        }
        for &site in &sizes {
            if Some(site) != free_site && generator.rng.draw(0..=2) == 0 {
                scale = scale.with(&[site], scale.of(site).min(generator.rng.draw(0..=3)));
            }
        }
        let spread = generator.rng.pick(&[
            Spread::Even,
            Spread::Even,
            Spread::High,
            Spread::Low,
            Spread::Top,
        ]);
        for more_cases in [generator.rng.pick(&MORE_CASES), 0] {
            let (scale, earlier) = (&scale.with(counts, more_cases), Some(&self.outcomes));
            let spec = FileSpec { scale, spread, at_top: counts, subtask: None, steps, earlier };
            if let Ok(drawn) = generator.draw(spec)? {
                self.outcomes.merge(&drawn.outcomes);
                return Ok(Some(drawn.text));
            }
            if more_cases == 0 || counts.is_empty() {
                break;
            }
        }
        Ok(None)
    }

    /// Moves many values next to the one before them or to a power of two, where games turn. None
    /// goes past the greatest of its call, which is known to be within the solver's reach.
    fn with_structure(&mut self, mut tape: Tape) -> Option<Sample> {
        let (counting, mut greatest) = (counting_callers(self.rules, &tape), HashMap::new());
        for read in &tape.0 {
            let known = greatest.entry(read.caller).or_insert(0);
            *known = read.values.iter().copied().fold(*known, i64::max);
        }
        let (follows_previous, mut previous) = (self.rng.draw(0..=1) == 0, 0);
        for read in &mut tape.0 {
            let has_amounts = matches!(
                read.request,
                Request::Integer { .. } | Request::List { .. } | Request::Line { .. }
            );
            if counting.contains(&read.caller) || !has_amounts {
                continue;
            }
            for value in read.values.iter_mut().filter(|value| **value > 0) {
                if self.rng.draw(0..=2) > 0 {
                    let near = if follows_previous { previous } else { 1 << value.ilog2() };
                    let moved = i64::saturating_add(near, self.rng.pick(&[-1, 0, 0, 1]));
                    *value = moved.clamp(0, greatest[&read.caller]);
                }
                previous = *value;
            }
        }
        Some(record(self.rules, tape.play(self.rules)?.text)?.1)
    }
}

impl Samples for RulesSamples<'_> {
    fn draw(&mut self, level: u64) -> Result<Option<Sample>, Refusal> {
        let Some(text) = self.draw_text(level)? else { return Ok(None) };
        let (tape, sample) = record(self.rules, text).ok_or_else(|| {
            Refusal::new(RefusalCode::Rules, "`cases` cannot read what it has drawn")
        })?;
        let structured = if self.rng.draw(0..=3) == 0 { self.with_structure(tape) } else { None };
        Ok(Some(structured.unwrap_or(sample)))
    }

    fn smaller<'a>(&'a self, sample: &'a Sample) -> Box<dyn Iterator<Item = Sample> + 'a> {
        let tape = record(self.rules, sample.text.clone()).map(|(tape, _)| tape);
        Box::new(tape.into_iter().flat_map(|tape| smaller(self.rules, tape, self.may_go_on)))
    }
}
