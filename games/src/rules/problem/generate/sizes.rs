//! Finds how large the draws can be before the solver needs too long.

use std::collections::BTreeMap;
use std::mem;

use perfectplay_problem::{Refusal, RefusalCode, Rng};

use super::file::{Drawn, FileSpec, draw_file};
use super::scale::{Extent, Extents, Scale, Site};
use super::values::Spread;
use super::work::{Failure, new_worker};
use crate::Rules;
use crate::rules::CaseWorker;

/// The work of one trial file: about a tenth of a second.
pub(super) const TRIAL_STEPS: u64 = 25_000_000;
const TRIAL_MEMORY: usize = 128 << 20;
/// As much as a solver has by default.
const HEAD_START_MEMORY: usize = 2 * TRIAL_MEMORY;
/// The work for a first file, if no input is small enough for a trial: some ten seconds.
const HEAD_START_STEPS: u64 = 100 * TRIAL_STEPS;
/// The sizes to start from. Later ones are for rules whose small cases are all illegal.
const FIRST_SIZES: [u64; 7] = [3, 1, 0, 10, 100, 10_000, Scale::LARGEST];

pub(super) struct Generator<'a> {
    pub(super) rules: &'a Rules,
    pub(super) rng: &'a mut Rng,
    pub(super) may_go_on: &'a dyn Fn() -> bool,
    /// A solver that all files share, if it has needed a head start. Otherwise each has its own.
    pub(super) shared: &'a mut Option<CaseWorker>,
}

/// A scale that is known to give files.
#[derive(Clone)]
pub(super) struct Proven {
    pub(super) scale: Scale,
    pub(super) extents: Extents,
    pub(super) subtask: Option<usize>,
    /// The sites that only the work of a trial has kept from growing further.
    pub(super) costly: Vec<Site>,
}

/// The outer error ends all drawing, and the inner one concerns one file.
pub(super) type Attempted<T> = Result<Result<T, Failure>, Refusal>;

impl Proven {
    /// A scale to try with more work than a trial has.
    pub(super) fn stretched(&self) -> Scale {
        let stretch = |scale: Scale, &site: &Site| {
            let room = self.extents.get(&site).map_or(0, |extent| extent.room);
            scale.with(&[site], (3 * scale.of(site)).min(room))
        };
        self.costly.iter().fold(self.scale.clone(), stretch)
    }
}

impl Generator<'_> {
    pub(super) fn draw(&mut self, spec: FileSpec) -> Attempted<Drawn> {
        if !(self.may_go_on)() {
            return Err(Refusal::new(RefusalCode::Unsolved, "interrupted"));
        }
        let worker = match self.shared {
            Some(worker) => worker,
            None => &mut new_worker(self.rules, TRIAL_MEMORY)?,
        };
        match draw_file(self.rules, self.rng, spec, worker) {
            Err(Failure::Fatal(refusal)) => Err(refusal),
            drawn => Ok(drawn),
        }
    }

    fn try_scale(
        &mut self,
        scale: &Scale,
        at_top: &[Site],
        subtask: Option<usize>,
    ) -> Attempted<Drawn> {
        self.draw(FileSpec {
            scale,
            spread: Spread::High,
            at_top,
            subtask,
            steps: TRIAL_STEPS,
            earlier: None,
        })
    }

    /// A small scale that works, or the reason why the first one does not.
    pub(super) fn start(&mut self, subtask: Option<usize>, fixed: &[Site]) -> Attempted<Proven> {
        let mut first_failure = None;
        for size in FIRST_SIZES {
            let scale = Scale::uniform(size).with(fixed, 0);
            match self.try_scale(&scale, &[], subtask)? {
                Ok(Drawn { extents, .. }) => {
                    // Each site grows from what it has reached, which may be far below a large scale.
                    let lower = |scale: Scale, (&site, extent): (&Site, &Extent)| {
                        scale.with(&[site], extent.size.max(scale.of(site).min(3)))
                    };
                    let scale = extents.iter().fold(scale, lower);
                    return Ok(Ok(Proven { scale, extents, subtask, costly: Vec::new() }));
                }
                Err(failure) => first_failure = first_failure.or(Some(failure)),
            }
        }
        Ok(Err(first_failure.expect("a size was tried")))
    }

    /// A small scale that works for the whole problem.
    pub(super) fn first_start(&mut self) -> Result<Proven, Refusal> {
        let mut start = self.start(None, &[])?;
        // In some games, such as a chess ending, any case needs the same large part of the table.
        if let Err(Failure::TooLarge) = start {
            *self.shared = Some(new_worker(self.rules, HEAD_START_MEMORY)?);
            let (scale, steps) = (&Scale::uniform(FIRST_SIZES[0]), HEAD_START_STEPS);
            if self
                .draw(FileSpec {
                    scale,
                    spread: Spread::High,
                    at_top: &[],
                    subtask: None,
                    steps,
                    earlier: None,
                })?
                .is_ok()
            {
                start = self.start(None, &[])?;
            }
        }
        start.map_err(|failure| match failure {
            Failure::Rejected(cause) => {
                let help = "where you can, say that with the bounds of each `read` instead";
                Refusal::new(
                    RefusalCode::Rules,
                    format!("nearly every draw fails: {cause}; {help}"),
                )
            }
            _ => Refusal::new(
                RefusalCode::OverLimit,
                format!("even the smallest input cannot be drawn: {failure}"),
            ),
        })
    }

    /// Grows all sites but the `counts` of cases, for files of a few cases.
    pub(super) fn largest_cases(
        &mut self,
        start: &Proven,
        counts: &[Site],
    ) -> Result<Proven, Refusal> {
        let few = Proven { scale: start.scale.with(counts, 2), ..start.clone() };
        let large = self.grow(few, |site| !counts.contains(&site))?;
        // An assert may have stopped a site only because the others were still small.
        let may_grow_again = |site: Site| !counts.contains(&site) && !large.costly.contains(&site);
        self.grow(large.clone(), may_grow_again)
    }

    /// The sites that decide how many cases a file has, and not how large they are.
    pub(super) fn counts_of_cases(&mut self, start: &Proven) -> Result<Vec<Site>, Refusal> {
        let (sites, mut counts) = (Vec::from_iter(start.extents.keys().copied()), Vec::new());
        for &site in &sites {
            let mut cases_at = |size: u64| {
                let drawn = self.try_scale(&start.scale.with(&[site], size), &sites, None)?;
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
        let (mut growths, mut has_tried) = (BTreeMap::<Site, Growth>::new(), true);
        while mem::take(&mut has_tried) {
            for site in
                Vec::from_iter(proven.extents.keys().copied().filter(|&site| may_grow(site)))
            {
                let (size, growth) = (proven.scale.of(site), growths.entry(site).or_default());
                let Some(larger) = growth.next(size, proven.extents[&site].room) else { continue };
                has_tried = true;
                let drawn =
                    self.try_scale(&proven.scale.with(&[site], larger), &[site], proven.subtask)?;
                growth.is_costly |= matches!(drawn, Err(Failure::TooLarge));
                let extents = drawn.map(|drawn| drawn.extents).unwrap_or_default();
                let reached = extents.get(&site).map_or(0, |extent| extent.size);
                growth.note(size, larger, reached);
                if reached > size {
                    proven.scale = proven.scale.with(&[site], reached);
                    for (site, extent) in extents {
                        let known = proven.extents.entry(site).or_default();
                        known.room = known.room.max(extent.room);
                    }
                }
            }
        }
        proven.costly.extend(
            growths.into_iter().filter(|(_, growth)| growth.is_costly).map(|(site, _)| site),
        );
        Ok(proven)
    }
}

/// How fast one site grows.
struct Growth {
    factor: f64,
    has_failed: bool,
    is_costly: bool,
}

impl Default for Growth {
    fn default() -> Self {
        Self { factor: 2.0, has_failed: false, is_costly: false }
    }
}

impl Growth {
    /// Work mostly runs out at small sizes, where long steps would leave it all to the first site.
    fn most_factor(size: u64) -> f64 {
        if size < 4_096 { 2.0 } else { 256.0 }
    }

    fn next(&self, size: u64, room: u64) -> Option<u64> {
        // The edge of a subtask or an assert is worth finding exactly, and that of the work is not.
        let least_factor = if self.is_costly { 1.15 } else { 1.0005 };
        if self.factor < least_factor || size >= room {
            return None;
        }
        Some(((size as f64 * self.factor) as u64).clamp(size + 1, room))
    }

    fn note(&mut self, size: u64, wanted: u64, reached: u64) {
        let has_succeeded = reached > size && reached >= wanted - wanted / 4;
        self.factor = match (has_succeeded, self.has_failed) {
            (true, false) => (self.factor * self.factor).min(Self::most_factor(reached)),
            (true, true) => self.factor,
            (false, _) if wanted == size + 1 && self.has_failed => 1.0,
            (false, _) => self.factor.min(wanted as f64 / size.max(1) as f64).sqrt(),
        };
        self.has_failed |= !has_succeeded;
    }
}
