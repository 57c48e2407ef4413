//! Finds how large the draws can be before the solver needs too long.

use std::collections::BTreeMap;

use super::file::{Drawn, Order, draw_file};
use super::scale::{Reaches, Scale, Site};
use super::values::Spread;
use super::work::Failure;
use crate::problem::Rng;
use crate::{Refusal, RefusalCode, Rules};

/// The work of one trial file: about a tenth of a second.
pub(super) const TRIAL_STEPS: u64 = 25_000_000;
/// The sizes to start from. Later ones are for rules whose small cases are all illegal.
const FIRST_SIZES: [u64; 7] = [3, 1, 0, 10, 100, 10_000, Scale::LARGEST];
/// A site stops growing once a step of this factor is too much.
const LEAST_FACTOR: f64 = 1.15;
const MOST_FACTOR: f64 = 256.0;

pub(super) struct Generator<'a> {
    pub(super) rules: &'a Rules,
    pub(super) rng: &'a mut Rng,
    pub(super) may_go_on: &'a dyn Fn() -> bool,
}

/// A scale that is known to give files.
#[derive(Clone)]
pub(super) struct Proven {
    pub(super) scale: Scale,
    pub(super) reaches: Reaches,
    pub(super) subtask: Option<usize>,
}

impl Generator<'_> {
    /// The inner error concerns this order alone.
    pub(super) fn draw(&mut self, order: Order) -> Result<Result<Drawn, String>, Refusal> {
        if !(self.may_go_on)() {
            return Err(Refusal::new(RefusalCode::Unsolved, "interrupted"));
        }
        match draw_file(self.rules, self.rng, order) {
            Ok(drawn) => Ok(Ok(drawn)),
            Err(Failure::TooLarge) => {
                Ok(Err("even the smallest cases take too much work".to_owned()))
            }
            Err(Failure::Rejected(cause)) => Ok(Err(cause)),
            Err(Failure::Fatal(refusal)) => Err(refusal),
        }
    }

    fn try_scale(
        &mut self,
        scale: &Scale,
        at_top: &[Site],
        subtask: Option<usize>,
    ) -> Result<Result<Drawn, String>, Refusal> {
        self.draw(Order {
            scale,
            spread: Spread::High,
            at_top,
            subtask,
            steps: TRIAL_STEPS,
            earlier: None,
        })
    }

    /// A small scale that works, or the reason why the first one does not.
    pub(super) fn start(
        &mut self,
        subtask: Option<usize>,
        fixed: &[Site],
    ) -> Result<Result<Proven, String>, Refusal> {
        let mut first_cause = None;
        for size in FIRST_SIZES {
            let scale = Scale::uniform(size).with(fixed, 0);
            match self.try_scale(&scale, &[], subtask)? {
                Ok(Drawn { reaches, .. }) => return Ok(Ok(Proven { scale, reaches, subtask })),
                Err(cause) => first_cause = first_cause.or(Some(cause)),
            }
        }
        Ok(Err(first_cause.unwrap_or_default()))
    }

    /// The sites that decide how many cases a file has, and not how large they are.
    pub(super) fn counts_of_cases(&mut self, start: &Proven) -> Result<Vec<Site>, Refusal> {
        let mut counts = Vec::new();
        for &site in start.reaches.keys() {
            let mut cases_at = |size: u64| {
                let all: Vec<Site> = start.reaches.keys().copied().collect();
                let drawn =
                    self.try_scale(&start.scale.with(&[site], size), &all, start.subtask)?;
                Ok::<_, Refusal>(drawn.ok().map(|drawn| drawn.outcomes.total()))
            };
            if matches!((cases_at(0)?, cases_at(7)?), (Some(few), Some(many)) if many >= 2 * few) {
                counts.push(site);
            }
        }
        Ok(counts)
    }

    /// Grows in turn the sites that `may_grow`, each by a factor that rises while it succeeds.
    pub(super) fn grow(
        &mut self,
        mut proven: Proven,
        may_grow: impl Fn(Site) -> bool,
    ) -> Result<Proven, Refusal> {
        let mut paces = BTreeMap::<Site, Pace>::new();
        let mut has_tried = true;
        while std::mem::take(&mut has_tried) {
            let sites: Vec<Site> =
                proven.reaches.keys().copied().filter(|&site| may_grow(site)).collect();
            for site in sites {
                let (size, pace) = (proven.scale.of(site), paces.entry(site).or_default());
                let room = proven.reaches.get(&site).map_or(0, |reach| reach.room);
                let Some(larger) =
                    pace.next(size).map(|larger| larger.min(room)).filter(|&larger| larger > size)
                else {
                    continue;
                };
                has_tried = true;
                let drawn =
                    self.try_scale(&proven.scale.with(&[site], larger), &[site], proven.subtask)?;
                let reaches = drawn.map(|drawn| drawn.reaches).unwrap_or_default();
                let reached = reaches.get(&site).map_or(0, |reach| reach.size);
                pace.note(size, larger, reached);
                if reached > size {
                    proven.scale = proven.scale.with(&[site], reached);
                    proven.reaches.extend(reaches);
                }
            }
        }
        Ok(proven)
    }
}

/// How fast one site grows.
struct Pace {
    factor: f64,
    has_failed: bool,
}

impl Default for Pace {
    fn default() -> Self {
        Self { factor: 2.0, has_failed: false }
    }
}

impl Pace {
    fn next(&self, size: u64) -> Option<u64> {
        if self.factor < LEAST_FACTOR {
            None
        } else {
            Some(((size as f64 * self.factor) as u64).max(size + 1))
        }
    }

    fn note(&mut self, size: u64, wanted: u64, reached: u64) {
        let has_succeeded = reached > size && reached >= wanted - wanted / 4;
        self.factor = match (has_succeeded, self.has_failed) {
            (true, false) => (self.factor * self.factor).min(MOST_FACTOR),
            (true, true) => self.factor,
            (false, _) => self.factor.min(wanted as f64 / size.max(1) as f64).sqrt(),
        };
        self.has_failed |= !has_succeeded;
    }
}
