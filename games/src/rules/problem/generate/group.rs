//! Draws the tests of one subtask.

use std::mem;
use std::rc::Rc;

use foldhash::HashSet;
use perfectplay_problem::{Refusal, RunSolution};

use super::aim::{Budget, Coverage, Explorer, Found, Search, landmarks};
use super::file::{FileInProgress, pack};
use super::generator::{Failure, Generator, MOST_BYTES, unless_fatal};
use super::layout::{Layout, MOST_CASES};
use super::reach::Reach;
use super::recipe::Recipe;
use super::scale::{MOST_ROUNDS, PerSite, Scale};
use super::window::Spread;

/// The work of solving one case: about half a second.
pub(super) const CASE_STEPS: u64 = 100_000_000;
/// The cases that are tried in one reach, and the shares of them and of the work that its top gets.
const TRIES: u64 = 18_000;
const TOP_SHARES: u64 = 5;
const CLIMBS: usize = 4;
/// All cases of a subtask's aimed tests, if files can hold that many.
const WANTED_CASES: u64 = 4_000;
const FEWEST_FILES: u64 = 16;
/// The most cases in a file whose cases share a header.
const CASES_FOR_A_HEADER: u64 = 60;
const LARGE_HEADER_BYTES: u64 = 10_000;

/// The tests of one subtask, as they are drawn.
pub(super) struct Group<'a, 'g> {
    pub(super) generator: &'a mut Generator<'g>,
    pub(super) layout: &'a Layout,
    /// The first has all sites large.
    pub(super) reaches: &'a [Reach],
    /// It answers in the place of the solver.
    pub(super) solution: Option<RunSolution<'a>>,
    /// About how many files it may add.
    pub(super) most_files: u64,
    /// Each with its kind.
    pub(super) files: Vec<(&'static str, Vec<u8>)>,
    /// Whether the work of solving has kept a file smaller than it was meant to be.
    pub(super) is_cut: bool,
}

/// Sizes from above `low` up to `high`.
fn stages(low: u64, high: u64) -> Vec<u64> {
    let next = |&size: &u64| Some(size.saturating_mul(if size < 100 { 3 } else { 6 }) / 2 + 1);
    let below = std::iter::successors(next(&low), next).take_while(|&size| size < high - high / 4);
    below.chain([high]).collect()
}

impl Group<'_, '_> {
    /// Explores each reach from the size `low` up, with the work of so many of the largest cases.
    pub(super) fn explore(
        &mut self,
        explorer: &mut Explorer,
        low: u64,
        cases: u64,
    ) -> Result<(), Refusal> {
        let Self { layout, reaches, solution, .. } = *self;
        for (index, reach) in reaches.iter().enumerate() {
            let search = &mut Search { generator: self.generator, layout, reach, solution };
            let steps = cases * CASE_STEPS / if index == 0 { 1 } else { 2 * reaches.len() as u64 };
            let sizes = stages(
                if index == 0 { low } else { reaches[0].size(layout).min(reach.size(layout) / 30) },
                reach.size(layout),
            );
            // The largest size gets several shares. A costly case is paid for by the sizes after it.
            let shares = sizes.len() as u64 + TOP_SHARES - 1;
            let (mut last_step, top) = (search.generator.steps, sizes.len() - 1);
            for (stage, size) in sizes.into_iter().enumerate() {
                let own = if stage == top { TOP_SHARES } else { 1 };
                last_step += own * steps / shares;
                let budget = Budget::new(
                    own * TRIES / shares,
                    last_step.saturating_sub(search.generator.steps).min(2 * own * steps / shares),
                );
                explorer.explore(search, &reach.scale.map(|most| most.min(size)), budget)?;
                if index == 0 && stage == top.min(5) {
                    let before = search.generator.steps;
                    explorer.try_corners(
                        search,
                        Budget::new(TRIES / 2, if solution.is_some() { steps } else { steps / 2 }),
                    )?;
                    last_step += search.generator.steps - before;
                }
            }
        }
        Ok(())
    }

    /// Goes on with small cases, which are quick, as long as they lead to new kinds of answer. A
    /// large answer often needs several things to fit together, and is found one step at a time.
    pub(super) fn climb(&mut self, explorer: &mut Explorer) -> Result<(), Refusal> {
        let search = &mut Search {
            generator: self.generator,
            layout: self.layout,
            reach: &self.reaches[0],
            solution: None,
        };
        let mut known = 2;
        for _ in 0..CLIMBS {
            if mem::replace(&mut known, explorer.class_count()) >= known {
                break;
            }
            for size in [6, 12, 24] {
                explorer.explore(
                    search,
                    &search.reach.scale.map(|most| most.min(size)),
                    Budget::new(TRIES / 6, CASE_STEPS / 8),
                )?;
            }
        }
        Ok(())
    }

    /// Adds files with the best of `pool`, and returns those. `small` is how many of the lightest
    /// cases are wanted at the least.
    pub(super) fn add_aimed(
        &mut self,
        pool: &[Rc<Found>],
        common: usize,
        small: usize,
    ) -> Result<Vec<Rc<Found>>, Refusal> {
        let capacity = if self.layout.has_header { 1 } else { self.layout.capacity };
        let most_files = self.most_files.saturating_sub(self.files.len() as u64).max(4);
        let files = WANTED_CASES
            .div_ceil(capacity)
            .max(FEWEST_FILES)
            .min(if self.layout.has_header { most_files.min(48) } else { most_files });
        let slots = (files * capacity).min(WANTED_CASES) as usize;
        let mut rest = pool.to_vec();
        rest.sort_by_key(|found| found.weight);
        let small = match small {
            0 => 0,
            all if all as u64 <= files * capacity => all.max(slots / 5),
            _ => slots / 5,
        };
        let smallest = Vec::from_iter(rest.drain(..small.min(rest.len())));

        let mut marks = landmarks(pool, self.layout, common, &mut self.generator.rng);
        let mut taken = HashSet::from_iter(smallest.iter().map(Rc::as_ptr));
        let mut room = 2 * slots / 5;
        marks.retain(|found| {
            room > 0 && taken.insert(Rc::as_ptr(found)) && {
                room -= 1;
                true
            }
        });
        rest.retain(|found| !taken.contains(&Rc::as_ptr(found)));

        let mut coverage = Coverage::default();
        coverage.common = common;
        smallest.iter().chain(&marks).for_each(|found| coverage.add(found));
        let count = (slots - slots / 5).saturating_sub(marks.len())
            + (slots / 5).saturating_sub(smallest.len());
        let mut aimed = [marks, coverage.pick(&rest, count, MOST_BYTES)].concat();
        // A solution that forgets to reset something needs a small case after a large one.
        self.generator.rng.shuffle(&mut aimed);
        if capacity == 1 {
            aimed.sort_by_key(|found| found.weight);
        }
        let per_file = slots.div_ceil(files as usize);
        self.add_cases("small", &smallest, per_file.max(smallest.len() / 4))?;
        self.add_cases(if self.solution.is_some() { "large" } else { "aimed" }, &aimed, per_file)?;
        Ok([smallest, aimed].concat())
    }

    /// Adds files with these cases. If the cases of a file share a header, each starts a file.
    pub(super) fn add_cases(
        &mut self,
        kind: &'static str,
        cases: &[Rc<Found>],
        per_file: usize,
    ) -> Result<(), Refusal> {
        let reach = &self.reaches[0];
        if self.layout.has_header {
            for (index, first) in cases.iter().enumerate() {
                // Only many cases on a large header show that a solution is slow.
                let is_full =
                    self.solution.is_some() && first.bytes > LARGE_HEADER_BYTES && index % 2 == 0;
                let count = if is_full { MOST_CASES } else { CASES_FOR_A_HEADER };
                let file = unless_fatal(with_later_cases(
                    self.generator,
                    self.layout,
                    reach,
                    first,
                    count,
                    CASE_STEPS / 16,
                ))?;
                self.files.extend(file.ok().map(|text| (kind, text)));
            }
            return Ok(());
        }
        let guides = Vec::from_iter(cases.iter().map(|found| &found.tape));
        let files = pack(self.generator, self.layout, reach, &guides, per_file)?;
        self.files.extend(files.into_iter().map(|(text, _)| (kind, text)));
        Ok(())
    }

    pub(super) fn add_least(&mut self) -> Result<(), Refusal> {
        self.add_drawn("least", &self.reaches[0], 1, |_| {
            Recipe::plain(Scale::default(), Spread::Least)
        })
        .map(drop)
    }

    /// Adds the files that meet the upper bounds: with the largest cases, and with the most.
    pub(super) fn add_largest(&mut self) -> Result<(), Refusal> {
        let Self { layout, reaches, .. } = *self;
        let at_top = |reach: &Reach, scale: &Scale, spread| Recipe {
            scale: scale.clone(),
            spreads: PerSite::uniform(spread),
            styles: reach.styles.clone(),
        };
        for reach in reaches {
            self.add_drawn("largest", reach, 1, |_| at_top(reach, &reach.scale, Spread::Top))?;
        }
        // Bounds may exclude each other, as with `a < b`, and equal numbers often make a trivial case.
        let reach = &reaches[0];
        for &site in layout.sites.iter().take(if layout.sites.len() > 1 { 4 } else { 0 }) {
            let mut recipe = at_top(reach, &reach.scale, Spread::Even);
            recipe.spreads =
                recipe.spreads.with(&layout.lengths, Spread::Top).with(&[site], Spread::Top);
            self.add_drawn("largest", reach, 1, |_| recipe.clone())?;
        }
        // Sums overflow where every value is at one end of its range.
        for spread in [Spread::Highest, Spread::Lowest] {
            let mut recipe = at_top(reach, &reach.scale, spread);
            recipe.spreads = recipe.spreads.with(&layout.lengths, Spread::Top);
            self.add_drawn("largest", reach, 1, |_| recipe.clone())?;
        }
        if layout.capacity == 1 {
            return Ok(());
        }

        let most = if layout.counts.is_empty() { MOST_ROUNDS } else { layout.capacity };
        let mut recipe = at_top(reach, &reach.scale, Spread::Top);
        recipe.spreads = PerSite::uniform(Spread::High).with(&layout.lengths, Spread::Top);
        // More cases than this are all small, and the next file has those.
        let mut count = most.min(MOST_CASES / 20);
        while count > 1
            && let Some(drawn) = self.add_drawn("largest", reach, count, |_| recipe.clone())?
        {
            count = drawn.min(count / 2);
        }
        let (mut scale, mut count) = (reach.scale.clone(), most);
        while count > 1
            && let Some(drawn) = self.add_drawn("many", reach, count, |generator| {
                reach.any_recipe(&mut generator.rng, layout, &scale)
            })?
        {
            // The sites that make a case long or costly give way first, and then the count.
            let (excess, old) = (count / drawn.max(1), scale.clone());
            for &site in &layout.lengths {
                scale.set(site, old.of(site) / (2 * excess).clamp(2, 2 + old.of(site) / 4));
            }
            for &site in reach.costly.iter().filter(|site| !layout.lengths.contains(site)) {
                scale.set(site, old.of(site) / excess.isqrt().clamp(2, 2 + old.of(site).isqrt()));
            }
            if layout.sites.iter().all(|&site| scale.of(site) == old.of(site)) {
                (scale, count) = if layout.sites.iter().any(|&site| old.of(site) > 9) {
                    (old.map(u64::isqrt), count)
                } else {
                    (old, drawn.min(count / 2))
                };
            }
        }
        Ok(())
    }

    /// If the file cannot be drawn, it returns how many cases it had come to.
    fn add_drawn(
        &mut self,
        kind: &'static str,
        reach: &Reach,
        cases: u64,
        recipes: impl FnMut(&mut Generator) -> Recipe,
    ) -> Result<Option<u64>, Refusal> {
        let mut file = FileInProgress::new(self.generator, self.layout, reach, cases);
        let solved_before = self.generator.solving_steps;
        match unless_fatal(file.finish(self.generator, recipes, CASE_STEPS))? {
            Ok(text) => self.files.push((kind, text)),
            Err(failure) => {
                self.is_cut |= matches!(failure, Failure::TooLarge)
                    && self.generator.solving_steps - solved_before > CASE_STEPS / 3;
                return Ok(Some(file.cases));
            }
        }
        Ok(None)
    }
}

/// A file that starts with a header and a case, and goes on with the best of the cases that can follow.
pub(super) fn with_later_cases(
    generator: &mut Generator,
    layout: &Layout,
    reach: &Reach,
    first: &Found,
    cases: u64,
    steps: u64,
) -> Result<Vec<u8>, Failure> {
    let mut probe = FileInProgress::new(generator, layout, reach, cases);
    probe.follow(generator, &first.tape)?;
    if reach.case_steps.is_none() || !probe.has_room() {
        let recipes =
            |generator: &mut Generator| reach.any_recipe(&mut generator.rng, layout, &reach.scale);
        return probe.finish(generator, recipes, 0);
    }
    let mut explorer = Explorer::new(probe.place);
    let (search, budget) = (
        &mut Search { generator, layout, reach, solution: None },
        Budget::new(2 * cases, steps / 2),
    );
    explorer.try_smallest(search, Budget::new(cases / 2, steps / 4))?;
    explorer.explore(search, &reach.scale, budget)?;
    let mut coverage = Coverage::default();
    coverage.common = explorer.common();
    let later = coverage.pick(&explorer.found, cases as usize - 1, MOST_BYTES / 2);

    let mut file = FileInProgress::new(generator, layout, reach, 1 + later.len() as u64);
    file.follow(generator, &first.tape)?;
    for found in &later {
        if file.has_room() {
            // A case may be illegal after the others, and then a small one takes its place.
            drop(unless_fatal(file.follow(generator, &found.tape))?);
        }
    }
    file.close(generator)
}
