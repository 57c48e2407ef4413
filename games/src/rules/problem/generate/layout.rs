//! Finds out how a file holds its cases, by drawing a few small ones.

use perfectplay_problem::{Refusal, RefusalCode};

use super::generator::{Bookmark, Cursor, DrawnCase, Failure, Generator, unless_fatal};
use super::recipe::{Recipe, Style};
use super::scale::{Extents, PerSite, Scale, Site};
use super::window::{LARGEST_SIZE, Spread};
use crate::rules::problem::tape::Tape;

/// The sizes to start from. Later ones are for rules whose small cases are all illegal.
pub(super) const FIRST_SIZES: [u64; 7] = [3, 1, 0, 10, 100, 10_000, LARGEST_SIZE];
/// No file is given more cases.
pub(super) const MOST_CASES: u64 = 1_000_000;
/// How many cases of a file are looked at.
const PROBED_CASES: usize = 12;
const MOST_COUNTED: usize = 60_000;
/// The work after which a few tries at a case must do.
const TRYING_STEPS: u64 = 30_000_000;

/// How a case that has been rejected is drawn again.
#[derive(Clone, Copy)]
pub(super) struct Retries<'a> {
    /// The styles that are tried first.
    pub(super) proven: &'a PerSite<Style>,
    /// The sites that keep their spread.
    pub(super) fixed: &'a [Site],
    pub(super) most: u32,
}

impl<'a> Retries<'a> {
    /// For a case that is needed.
    pub(super) fn patient(proven: &'a PerSite<Style>, fixed: &'a [Site]) -> Self {
        Self { proven, fixed, most: 300 }
    }
}

#[derive(Clone, Default)]
pub(super) struct Layout {
    /// The sites that decide how many cases a file has.
    pub(super) counts: Vec<Site>,
    /// The size of a count that gives one case.
    least_count: u64,
    /// The other sites, as far as they are known.
    pub(super) sites: Vec<Site>,
    /// Those that make a case longer.
    pub(super) lengths: Vec<Site>,
    /// How many cases a file can hold.
    pub(super) capacity: u64,
    /// Whether the cases of a file share something that is read before them, such as a graph.
    pub(super) has_header: bool,
}

/// How a file holds its cases, or why the rules give none.
pub(super) fn layout_of(generator: &mut Generator) -> Result<Layout, Refusal> {
    let mut first_failure = None;
    for size in FIRST_SIZES {
        let (scale, mut layout) = (Scale::uniform(size), Layout::default());
        let recipe = &mut Recipe::plain(scale.clone(), Spread::High);
        let place = &mut generator.start.clone();
        match unless_fatal(layout.draw_legal(
            generator,
            place,
            recipe,
            Retries::patient(&PerSite::default(), &[]),
            None,
        ))? {
            Ok((case, _)) if !case.cases.is_empty() => {
                layout = Layout::probe(generator, &scale)?;
                layout.add_sites(&Extents::of(&case.tape));
                return Ok(layout);
            }
            Ok(_) => {
                first_failure.get_or_insert(Failure::Rejected("`cases` yields no case".to_owned()))
            }
            Err(failure) => first_failure.get_or_insert(failure),
        };
    }
    Err(no_input(&first_failure.expect("a size was tried")))
}

pub(super) fn no_input(failure: &Failure) -> Refusal {
    match failure {
        Failure::Rejected(cause) => {
            let help = "say that with the bounds of each `read` instead, or give --generator";
            Refusal::invalid(format!("nearly every draw fails: {cause}; {help}"))
        }
        _ => Refusal::new(
            RefusalCode::OverLimit,
            format!("even the smallest input cannot be drawn: {failure}"),
        ),
    }
}

impl Layout {
    /// `start` is a scale that gives legal cases.
    fn probe(generator: &mut Generator, start: &Scale) -> Result<Self, Refusal> {
        let mut layout = Self { capacity: 1, ..Self::default() };
        let (mut extents, mut repeated) = (Extents::default(), Extents::default());
        for _ in 0..4 {
            let cases = layout.first_cases(generator, start, Spread::High, &[])?;
            cases.iter().for_each(|case| extents.merge(&Extents::of(&case.tape)));
            cases.iter().skip(1).for_each(|case| repeated.merge(&Extents::of(&case.tape)));
        }
        layout.add_sites(&extents);
        let mut counts = Vec::new();
        for site in layout.sites.clone() {
            // A site that is read only once may count from some large number.
            let most = if repeated.0.contains_key(&site) { PROBED_CASES } else { MOST_COUNTED };
            let mut cases_at = |size| {
                let (recipe, mut count) =
                    (Recipe::plain(start.with(&[site], size), Spread::Top), 0);
                layout
                    .visit_cases(generator, &recipe, &[site], most, |_| count += 1)
                    .map(|()| count)
            };
            let none = cases_at(0)?;
            let (few, least_count) = if none > 0 { (none, 0) } else { (cases_at(1)?, 1) };
            if (1..most).contains(&few) && cases_at(7)? >= few + few.min(7) {
                counts.push(site);
                layout.least_count = layout.least_count.max(least_count);
            }
        }
        layout.sites.retain(|site| !counts.contains(site));
        layout.counts = counts;

        let several =
            layout.first_cases(generator, &start.with(&layout.counts, 7), Spread::Top, &[])?;
        if let [first, later @ ..] = &several[..]
            && !later.is_empty()
        {
            let is_repeated = |site: Site| {
                later.iter().flat_map(|case| &case.tape.0).any(|read| Site::of(read) == site)
            };
            let mut own =
                first.tape.0.iter().map(Site::of).filter(|site| !layout.counts.contains(site));
            layout.has_header = layout.counts.len() > 1 || !own.all(is_repeated);
            layout.capacity = if layout.counts.is_empty() || layout.has_header {
                MOST_CASES
            } else {
                (1 + extents.at(layout.counts[0]).room - layout.least_count).min(MOST_CASES)
            };
        }
        let roomy = start.map(|size| size.max(9)).with(&layout.counts, layout.least_count);
        for site in layout.sites.clone() {
            let mut len_at = |size| {
                let mut longest = None;
                for _ in 0..6 {
                    let cases = layout.first_cases(
                        generator,
                        &roomy.with(&[site], size),
                        Spread::Top,
                        &[site],
                    )?;
                    longest = longest.max(cases.first().map(|case| case.tape.len()));
                }
                Ok::<_, Refusal>(longest)
            };
            if matches!((len_at(2)?, len_at(9)?), (Some(short), Some(long)) if long > short + 3) {
                layout.lengths.push(site);
            }
        }
        Ok(layout)
    }

    pub(super) fn with_capacity(&self, capacity: u64) -> Self {
        Self { capacity, ..self.clone() }
    }

    pub(super) fn add_sites(&mut self, extents: &Extents) {
        for site in extents.0.keys() {
            if !self.sites.contains(site) && !self.counts.contains(site) {
                self.sites.push(*site);
            }
        }
    }

    /// `recipe`, for a file of about so many `cases`.
    pub(super) fn for_cases(&self, mut recipe: Recipe, cases: u64) -> Recipe {
        let each = if self.counts.len() > 1 { cases.isqrt() } else { cases };
        for &site in &self.counts {
            recipe.scale.set(site, each - 1 + self.least_count);
            recipe.spreads.set(site, Spread::Top);
            recipe.styles.set(site, Style::default());
        }
        recipe
    }

    /// A legal case after `place`. While draws are rejected, `recipe` takes on other styles and
    /// spreads.
    pub(super) fn draw_legal(
        &self,
        generator: &mut Generator,
        place: &mut Bookmark,
        recipe: &mut Recipe,
        Retries { proven, fixed, most }: Retries,
        subtask: Option<usize>,
    ) -> Result<(DrawnCase, Cursor), Failure> {
        let (spreads, last_step) = (recipe.spreads.clone(), generator.steps + TRYING_STEPS);
        for tries in 1.. {
            match generator.draw(place, recipe, &Tape::default(), subtask) {
                Err(Failure::Rejected(_))
                    if tries < most && (tries < 8 || generator.steps < last_step) => {}
                drawn => return drawn,
            }
            let rng = &mut generator.rng;
            let changes = if tries < 4 { 0 } else { 1 + rng.index(3) };
            (recipe.styles, recipe.spreads) = (proven.clone(), spreads.clone());
            for &site in generator.sites.iter().filter(|site| !self.counts.contains(site)) {
                if rng.index(generator.sites.len()) < changes {
                    recipe.styles.set(site, Style::any(rng));
                }
                if tries > 1 && !fixed.contains(&site) && rng.one_in(2) {
                    recipe.spreads.set(site, rng.pick(&[Spread::High, Spread::Even, Spread::Low]));
                }
            }
        }
        unreachable!("the tries are bounded")
    }

    fn first_cases(
        &self,
        generator: &mut Generator,
        scale: &Scale,
        spread: Spread,
        fixed: &[Site],
    ) -> Result<Vec<DrawnCase>, Refusal> {
        let (recipe, mut cases) = (Recipe::plain(scale.clone(), spread), Vec::new());
        self.visit_cases(generator, &recipe, fixed, PROBED_CASES, |case| cases.push(case))
            .map(|()| cases)
    }

    /// Draws the cases of a file, up to the `most`.
    fn visit_cases(
        &self,
        generator: &mut Generator,
        recipe: &Recipe,
        fixed: &[Site],
        most: usize,
        mut visit: impl FnMut(DrawnCase),
    ) -> Result<(), Refusal> {
        let (mut place, plain, mut count) = (generator.start.clone(), PerSite::default(), 0);
        while !place.is_done && count < most {
            let drawn = self.draw_legal(
                generator,
                &mut place,
                &mut recipe.clone(),
                Retries::patient(&plain, fixed),
                None,
            );
            let Ok((case, cursor)) = unless_fatal(drawn)? else { break };
            place.advance(cursor, case.tape.clone());
            if !case.cases.is_empty() {
                count += 1;
                visit(case);
            }
        }
        Ok(())
    }
}
