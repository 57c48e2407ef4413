//! Finds how large the cases of a subtask can be: by the bounds, the asserts and the work of solving.

use perfectplay_problem::{Refusal, Rng};

use super::generator::{Failure, Generator, unless_fatal};
use super::growth::Growth;
use super::layout::{FIRST_SIZES, Layout, Retries};
use super::recipe::{Recipe, Style};
use super::scale::{Extents, PerSite, Scale, Site};
use super::solving::StepSolver;
use super::window::{LARGEST_SIZE, Spread};

/// The work for a first case, if none is small enough for a trial: some ten seconds.
const HEAD_START_STEPS: u64 = 2_500_000_000;
/// All trials of one growth may take the work of so many cases.
const CASES_FOR_GROWTH: u64 = 5;
/// What trials may take besides, to draw their cases.
const DRAWING_STEPS: u64 = 1_500_000_000;
const MOST_SITES_ALONE: usize = 6;

/// A scale that is known to give cases.
#[derive(Clone)]
pub(super) struct Reach {
    pub(super) subtask: Option<usize>,
    pub(super) scale: Scale,
    /// Styles with which such cases pass the asserts.
    pub(super) styles: PerSite<Style>,
    /// The work that solving one may take. With none, the solver is not asked.
    pub(super) case_steps: Option<u64>,
    /// The sites that only that work has kept from growing further.
    pub(super) costly: Vec<Site>,
    /// The sites whose bounds have changed from one case to another.
    dependent: Vec<Site>,
    extents: Extents,
}

impl Reach {
    /// A small one, or the reason why the first size does not work.
    pub(super) fn start(
        generator: &mut Generator,
        layout: &mut Layout,
        subtask: Option<usize>,
        case_steps: u64,
    ) -> Result<Result<Self, Failure>, Refusal> {
        let start = Self::first_that_works(generator, layout, subtask, case_steps, &FIRST_SIZES)?;
        if !matches!(start, Err(Failure::TooLarge)) {
            return Ok(start);
        }
        // In some games, such as a chess ending, any case needs the same large part of the table.
        generator.solver = StepSolver::new(generator.rules, 2 * StepSolver::MEMORY)?;
        let start = Self::first_that_works(
            generator,
            layout,
            subtask,
            HEAD_START_STEPS,
            &FIRST_SIZES[..1],
        )?;
        Ok(start.map(|start| Self { case_steps: Some(case_steps), ..start }))
    }

    /// The same among these `sizes`, and with no head start.
    pub(super) fn first_that_works(
        generator: &mut Generator,
        layout: &mut Layout,
        subtask: Option<usize>,
        case_steps: u64,
        sizes: &[u64],
    ) -> Result<Result<Self, Failure>, Refusal> {
        let mut first_failure = None;
        for &size in sizes {
            let (styles, costly, dependent, extents) = Default::default();
            let (scale, case_steps) = (Scale::uniform(size), Some(case_steps));
            let mut reach = Self { subtask, scale, styles, case_steps, costly, dependent, extents };
            match unless_fatal(reach.trial(generator, layout, reach.scale.clone(), None))? {
                Ok(extents) => {
                    // Each site grows from what it has reached, which may be far below a large scale.
                    reach.scale = Scale::uniform(size.min(3));
                    extents.0.iter().for_each(|(&site, extent)| reach.scale.set(site, extent.size));
                    return Ok(Ok(reach));
                }
                Err(failure) => first_failure.get_or_insert(failure),
            };
        }
        Ok(Err(first_failure.expect("a size was tried")))
    }

    /// A recipe within `scale`, with its sizes, spreads and styles drawn.
    pub(super) fn any_recipe(&self, rng: &mut Rng, layout: &Layout, scale: &Scale) -> Recipe {
        let mut recipe = Recipe {
            scale: scale.clone(),
            spreads: PerSite::uniform(Spread::Even),
            styles: self.styles.clone(),
        };
        for &site in &layout.sites {
            if rng.one_in(3) {
                recipe.scale.set(site, rng.draw_by_digits(scale.of(site)));
            }
            let spreads = [
                Spread::Even,
                Spread::Even,
                Spread::Even,
                Spread::High,
                Spread::High,
                Spread::Top,
                Spread::Low,
            ];
            recipe.spreads.set(site, rng.pick(&spreads));
            if rng.one_in(2) {
                recipe.styles.set(site, Style::any(rng));
            }
        }
        recipe
    }

    /// Whether its long cases are legal only by luck, so that longer ones may have been missed.
    pub(super) fn is_narrow(
        &self,
        generator: &mut Generator,
        layout: &Layout,
    ) -> Result<bool, Refusal> {
        if layout.lengths.iter().all(|&site| {
            self.scale.of(site) >= self.extents.at(site).room || self.costly.contains(&site)
        }) {
            return Ok(false);
        }
        for spread in [Spread::High, Spread::Even, Spread::Top].repeat(4) {
            let spreads = PerSite::uniform(spread).with(&layout.lengths, Spread::Top);
            let recipe = layout.for_cases(
                Recipe { scale: self.scale.clone(), spreads, styles: self.styles.clone() },
                1,
            );
            let place = &mut generator.start.clone();
            if unless_fatal(generator.draw(place, &recipe, &Default::default(), self.subtask))?
                .is_ok()
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// `layout` for its subtask, which may allow fewer cases in a file.
    pub(super) fn own_layout(
        &self,
        generator: &mut Generator,
        layout: &Layout,
    ) -> Result<Layout, Refusal> {
        let mut allows = |cases: u64| {
            let scale = self.scale.map(|size| size.min(FIRST_SIZES[0]));
            let recipe = &mut layout.for_cases(
                Recipe { styles: self.styles.clone(), ..Recipe::plain(scale, Spread::Even) },
                cases,
            );
            let place = &mut generator.start.clone();
            unless_fatal(layout.draw_legal(
                generator,
                place,
                recipe,
                Retries::patient(&self.styles, &[]),
                self.subtask,
            ))
            .map(|drawn| drawn.is_ok())
        };
        let (mut allowed, mut refused) = (1, layout.capacity);
        if layout.counts.is_empty() || allows(refused)? || !allows(allowed)? {
            return Ok(layout.clone());
        }
        while allowed + 1 < refused {
            let middle = allowed.midpoint(refused);
            *if allows(middle)? { &mut allowed } else { &mut refused } = middle;
        }
        Ok(layout.with_capacity(allowed))
    }

    /// The greatest size that any of its sites has.
    pub(super) fn size(&self, layout: &Layout) -> u64 {
        layout.sites.iter().map(|&site| self.scale.of(site)).max().unwrap_or(0)
    }

    /// The largest reaches that start from this one. In the first all sites are large. In each other
    /// one site is, which then gets much further.
    pub(super) fn grown(
        &self,
        generator: &mut Generator,
        layout: &mut Layout,
    ) -> Result<Vec<Self>, Refusal> {
        let (mut alone, mut limits) = (Vec::new(), PerSite::<Growth>::default());
        let sites = layout.sites.clone();
        for &site in sites.iter().take(if sites.len() > 1 { MOST_SITES_ALONE } else { 0 }) {
            let mut reach =
                Self { case_steps: self.case_steps.map(|steps| steps / 4), ..self.clone() };
            let growth = reach.grow(generator, layout, Some(site), PerSite::default())?.of(site);
            // The edge of a subtask is found here, where the trials are small.
            if !growth.is_costly {
                limits.set(site, growth);
            }
            // A costly site may get much further if the others are at their least.
            if growth.is_costly {
                let mut least = Self {
                    scale: Scale::uniform(0),
                    case_steps: self.case_steps.map(|steps| steps / 2),
                    ..reach.clone()
                };
                least.grow(generator, layout, Some(site), PerSite::default())?;
                if least.scale.of(site) > 2 * reach.scale.of(site).min(LARGEST_SIZE / 2) {
                    reach = least;
                }
            }
            alone.push((site, reach));
        }
        let mut all = self.clone();
        let growths = all.grow(generator, layout, None, limits)?;
        // A site whose bound depends on earlier values, as in `read(left, n)`, is held by those alone.
        let size = all.size(layout);
        for &site in &all.dependent {
            let Growth { is_costly, is_refused, .. } = growths.of(site);
            if !is_costly && !is_refused {
                all.scale.set(site, size.max(all.extents.at(site).room));
            }
        }
        alone.retain(|(site, reach)| {
            reach.scale.of(*site) > all.scale.of(*site) + all.scale.of(*site) / 4
        });
        Ok([all].into_iter().chain(alone.into_iter().map(|(_, reach)| reach)).collect())
    }

    /// Grows one site, or all in turn.
    fn grow(
        &mut self,
        generator: &mut Generator,
        layout: &mut Layout,
        only: Option<Site>,
        mut growths: PerSite<Growth>,
    ) -> Result<PerSite<Growth>, Refusal> {
        let last_step = generator.steps
            + self.case_steps.map_or(DRAWING_STEPS, |steps| CASES_FOR_GROWTH * steps);
        let (mut has_grown, mut is_retest) = (false, false);
        loop {
            let mut has_tried = false;
            for site in only.map_or_else(|| layout.sites.clone(), |site| vec![site]) {
                let (size, mut growth) = (self.scale.of(site), growths.of(site));
                growth.failed.take_if(|failed| *failed <= size);
                // An assert may have stopped a site only because the others were still small.
                let next = match is_retest {
                    true => growth.failed.filter(|_| !growth.is_costly),
                    false => {
                        growth.next(size, self.extents.at(site).room, self.case_steps.is_some())
                    }
                };
                let Some(next) = next else { continue };
                if generator.steps > last_step {
                    growths
                        .set(site, Growth { is_costly: growth.is_costly || !is_retest, ..growth });
                    continue;
                }
                has_tried = true;
                let scale = self.scale.with(&[site], next);
                let mut tried = self.trial(generator, layout, scale.clone(), Some(site));
                // A site that is at its bound may have to follow that bound, as this one raises it.
                let mut at_bound = layout.sites.clone();
                at_bound.retain(|&other| {
                    other != site && self.scale.of(other) >= self.extents.at(other).room
                });
                // One that has not been read yet has no size at all.
                let mut roomy = scale.with(&at_bound, LARGEST_SIZE);
                let unread = Vec::from_iter(
                    layout.sites.iter().copied().filter(|&other| roomy.of(other) == 0),
                );
                roomy = roomy.with(&unread, FIRST_SIZES[0]);
                if matches!(tried, Err(Failure::Rejected(_))) && at_bound.len() + unread.len() > 0 {
                    tried = self.trial(generator, layout, roomy, Some(site));
                }
                // A range around zero has two ends, and the draw may have taken the nearer one.
                for _ in 0..8 {
                    if tried.as_ref().is_ok_and(|extents| {
                        extents.at(site).size <= size && extents.at(site).room >= next && size > 0
                    }) {
                        tried = self.trial(generator, layout, scale.clone(), Some(site));
                    }
                }
                let reached = tried.as_ref().map_or(0, |extents| extents.at(site).size);
                if let (true, Ok(extents)) = (reached > size, &tried) {
                    for (&site, extent) in &extents.0 {
                        self.scale.set(site, self.scale.of(site).max(extent.size));
                    }
                    has_grown = true;
                } else {
                    let failure = unless_fatal(tried)?.err();
                    growth.failed = Some(if failure.is_some() { next } else { size + 1 });
                    growth.is_costly |= matches!(failure, Some(Failure::TooLarge));
                    growth.is_refused |= matches!(failure, Some(Failure::Rejected(_)));
                }
                growths.set(site, growth);
            }
            is_retest =
                !has_tried && !is_retest && only.is_none() && std::mem::take(&mut has_grown);
            if !has_tried && !is_retest {
                break;
            }
        }
        self.costly = layout
            .sites
            .iter()
            .copied()
            .filter(|&site| {
                growths.of(site).is_costly && self.scale.of(site) < self.extents.at(site).room
            })
            .collect();
        Ok(growths)
    }

    /// Draws and solves a case with one site at the top of `scale`, and the others near it.
    fn trial(
        &mut self,
        generator: &mut Generator,
        layout: &mut Layout,
        scale: Scale,
        top: Option<Site>,
    ) -> Result<Extents, Failure> {
        let spreads = PerSite::uniform(Spread::High);
        let recipe = layout.for_cases(Recipe { scale, spreads, styles: self.styles.clone() }, 1);
        let mut at_top =
            Recipe { spreads: recipe.spreads.with(top.as_slice(), Spread::Top), ..recipe.clone() };
        let place = &mut generator.start.clone();
        // A first case is worth more tries, since the subtask has no test without it.
        let retries = Retries::patient(&self.styles, top.as_slice());
        let retries =
            Retries { most: retries.most * if top.is_none() { 20 } else { 1 }, ..retries };
        let (case, _) = layout.draw_legal(generator, place, &mut at_top, retries, self.subtask)?;
        if case.cases.is_empty() {
            return Err(Failure::Rejected("`cases` yields no case".to_owned()));
        }
        if let Some(steps) = self.case_steps {
            let before = generator.steps;
            generator.solve(&case.cases, steps)?;
            // One case may be won by its first move, whatever its size.
            let other = Recipe { styles: at_top.styles.clone(), ..recipe };
            if generator.steps - before < steps / 4
                && let Ok((other, _)) =
                    unless_fatal(generator.draw(place, &other, &Default::default(), self.subtask))?
            {
                generator.solve(&other.cases, steps)?;
            }
        }
        let extents = Extents::of(&case.tape);
        layout.add_sites(&extents);
        for (site, extent) in &extents.0 {
            let has_moved = self.extents.0.get(site).is_some_and(|known| known.room != extent.room);
            self.dependent
                .extend(Some(site).filter(|site| has_moved && !self.dependent.contains(site)));
        }
        self.extents.merge(&extents);
        self.adopt_styles(generator, layout, at_top)?;
        Ok(extents)
    }

    /// Takes over those styles of a legal draw that it has needed. Any other would narrow all draws.
    fn adopt_styles(
        &mut self,
        generator: &mut Generator,
        layout: &Layout,
        mut recipe: Recipe,
    ) -> Result<(), Refusal> {
        for &site in layout
            .sites
            .iter()
            .filter(|&&site| recipe.styles.of(site) != self.styles.of(site))
            .collect::<Vec<_>>()
        {
            let old = Recipe {
                styles: recipe.styles.with(&[site], self.styles.of(site)),
                ..recipe.clone()
            };
            for _ in 0..2 {
                let place = &mut generator.start.clone();
                if unless_fatal(generator.draw(place, &old, &Default::default(), self.subtask))?
                    .is_ok()
                {
                    recipe.styles = old.styles;
                    break;
                }
            }
        }
        self.styles = recipe.styles;
        Ok(())
    }
}
