//! Tries cases, and makes more from those with rare answers.

use std::collections::BTreeMap;
use std::mem;
use std::rc::Rc;

use foldhash::HashSet;
use perfectplay_problem::Refusal;

use super::features::features_of;
use super::found::{Found, class_of, key_of_tape, weight_of};
use super::search::{Budget, Meter, Search};
use super::variants::{CHANGES, Varying};
use crate::rules::problem::generate::generator::{Bookmark, DrawnCase, unless_fatal};
use crate::rules::problem::generate::layout::{Layout, Retries};
use crate::rules::problem::generate::recipe::Recipe;
use crate::rules::problem::generate::scale::{Extents, Scale, Site};
use crate::rules::problem::generate::solution::{BATCH, ask_solution};
use crate::rules::problem::generate::window::Spread;
use crate::rules::problem::tape::Tape;

/// The cases that new ones are made from, for each kind of answer and rough weight.
const PARENTS: usize = 12;
/// Long cases have fewer, with about so many values together.
const PARENT_VALUES: usize = 10_000;
/// Further kinds of answer share the last class.
const MOST_CLASSES: usize = 40;

#[derive(Clone, Copy)]
pub(super) enum Origin {
    Random,
    Listed,
    /// By the change with this index, from a case of this class.
    Variant {
        change: usize,
        class: usize,
    },
}

struct Class {
    key: u64,
    /// How many random cases have had it.
    drawn: u64,
    /// How many cases of any origin have.
    found: u64,
    parents: BTreeMap<u32, Vec<Rc<Found>>>,
}

pub(crate) struct Explorer {
    /// Where its cases stand in their file.
    place: Bookmark,
    /// The new cases, until its owner takes them.
    pub(crate) found: Vec<Rc<Found>>,
    seen: HashSet<u64>,
    classes: Vec<Class>,
    /// For each change: how often it was tried, and how often that gave a rare answer.
    records: [[u64; 2]; CHANGES.len()],
    /// Cases that wait for a run of the solution.
    waiting: Vec<(DrawnCase, Origin)>,
    /// The most that solving one case may take in the current search.
    case_steps: u64,
}

impl Explorer {
    pub(crate) fn new(place: Bookmark) -> Self {
        let (found, seen, classes, records, waiting) = Default::default();
        Self { place, found, seen, classes, records, waiting, case_steps: 0 }
    }

    pub(super) fn start(&mut self, search: &Search, budget: Budget) -> Meter {
        self.case_steps = budget.case_steps;
        budget.meter(search.generator)
    }

    /// How many kinds of answer it has met.
    pub(crate) fn class_count(&self) -> usize {
        self.classes.len()
    }

    /// The class of most random cases.
    pub(crate) fn common(&self) -> usize {
        (0..self.classes.len()).rev().max_by_key(|&class| self.classes[class].drawn).unwrap_or(0)
    }

    /// Tries random cases within `scale`, and variants of known ones.
    pub(crate) fn explore(
        &mut self,
        search: &mut Search,
        scale: &Scale,
        budget: Budget,
    ) -> Result<(), Refusal> {
        // Long cases would take all the work, so they wait while they have had most of it.
        let (mut meter, mut steps_for) = (self.start(search, budget), [0, 0]);
        let mut short = scale.clone();
        while meter.allows(search.generator) {
            let (before, is_short) = (search.generator.steps, 2 * steps_for[1] < steps_for[0]);
            let rng = &mut search.generator.rng;
            for &site in &search.layout.lengths {
                short.set(site, scale.of(site).min(rng.pick(&[1, 2, 4, 9])));
            }
            let scale = if is_short { &short } else { scale };
            let mut recipe =
                search.layout.for_cases(search.reach.any_recipe(rng, search.layout, scale), 1);
            match self.variants(search, scale) {
                Some((guides, origin)) => {
                    for guide in guides {
                        self.try_guide(search, &guide, Some(&recipe), origin)?;
                        if search.generator.steps >= meter.last_step {
                            break;
                        }
                    }
                }
                None => {
                    let Search { generator, layout, reach, .. } = search;
                    let drawn = layout.draw_legal(
                        generator,
                        &mut self.place,
                        &mut recipe,
                        Retries { proven: &reach.styles, fixed: &[], most: 4 },
                        reach.subtask,
                    );
                    if let Ok((case, _)) = unless_fatal(drawn)? {
                        self.try_case(search, case, Origin::Random)?;
                    }
                }
            }
            steps_for[usize::from(is_short)] += search.generator.steps - before;
        }
        self.settle(search)
    }

    /// Variants of a known case, by a change that has often kept an answer rare. Or nothing, to have
    /// a random case drawn.
    fn variants(&mut self, search: &mut Search, scale: &Scale) -> Option<(Vec<Tape>, Origin)> {
        let (rng, common) = (&mut search.generator.rng, self.common());
        if self.classes.is_empty() || rng.one_in(3) {
            return None;
        }
        let two = [(); 2].map(|()| rng.index(self.classes.len()));
        let class = two.into_iter().min_by_key(|&class| self.classes[class].found)?;
        let weights = &self.classes[class].parents;
        // The heaviest cases within the scale lead on to the next scale.
        let (roomy, all) =
            (scale.map(|size| size.saturating_mul(2).max(4)), weights.values().rev());
        let fitting = Vec::from_iter(
            all.filter(|parents| parents.iter().any(|found| found.extents.is_within(&roomy))),
        );
        let mut parent = || {
            let parents =
                fitting[rng.draw_by_digits(fitting.len().checked_sub(1)? as u64) as usize];
            let start = rng.index(parents.len());
            Some(
                &parents
                    .iter()
                    .cycle()
                    .skip(start)
                    .find(|found| found.extents.is_within(&roomy))?
                    .tape,
            )
        };
        let first = parent()?;
        let tapes = [first, parent().unwrap_or(first), parent().unwrap_or(first)];
        let odds = self.records.map(|[tried, hits]| 40 + 1_000 * (hits + 1) / (tried + 2));
        let mut drawn = rng.draw(0..=odds.iter().sum::<u64>() - 1);
        let change = odds
            .iter()
            .position(|&own| drawn.checked_sub(own).map(|rest| drawn = rest).is_none())?;
        // A rare answer needs its neighbours too, however seldom those are rare themselves.
        let change = if class != common && rng.one_in(5) { rng.index(2) } else { change };
        let guides = Varying { rng, layout: search.layout, scale }.variants(CHANGES[change], tapes);
        self.records[change][0] += guides.as_ref().map_or(1, Vec::len) as u64;
        Some((guides?, Origin::Variant { change, class }))
    }

    /// What `guide` lacks is drawn by `recipe`, or else is as small as may be.
    pub(super) fn try_guide(
        &mut self,
        search: &mut Search,
        guide: &Tape,
        recipe: Option<&Recipe>,
        origin: Origin,
    ) -> Result<(), Refusal> {
        search.generator.steps += 100 + guide.len() as u64;
        let is_too_large = |tape: &Tape| !Extents::of(tape).is_within(&search.reach.scale);
        if self.seen.contains(&key_of_tape(guide)) {
            return Ok(());
        }
        let least = search.layout.for_cases(Recipe::plain(Scale::default(), Spread::Least), 1);
        let drawn = search.generator.draw(
            &mut self.place,
            recipe.unwrap_or(&least),
            guide,
            search.reach.subtask,
        );
        match unless_fatal(drawn)? {
            Ok((case, _)) if !is_too_large(&without_counts(case.tape.clone(), search.layout)) => {
                self.try_case(search, case, origin)
            }
            _ => Ok(()),
        }
    }

    /// The reads that `guide` leads to, and their case if it is legal.
    pub(super) fn draw_even_if_illegal(
        &mut self,
        search: &mut Search,
        recipe: &Recipe,
        guide: &Tape,
    ) -> Result<(Tape, Option<DrawnCase>), Refusal> {
        let (case, drawn) =
            search.generator.draw_once(&mut self.place, recipe, guide, search.reach.subtask);
        let is_legal = unless_fatal(drawn)?.is_ok();
        let tape = without_counts(case.tape.clone(), search.layout);
        Ok((
            if tape.0.len() < guide.0.len() && !is_legal { guide.clone() } else { tape },
            is_legal.then_some(case),
        ))
    }

    pub(super) fn try_case(
        &mut self,
        search: &mut Search,
        mut case: DrawnCase,
        origin: Origin,
    ) -> Result<(), Refusal> {
        case.tape = without_counts(case.tape, search.layout);
        if case.cases.is_empty() || !self.seen.insert(key_of_tape(&case.tape)) {
            return Ok(());
        }
        match search.reach.case_steps {
            Some(steps) => {
                let before = search.generator.steps;
                if let Ok(answer) =
                    unless_fatal(search.generator.solve(&case.cases, steps.min(self.case_steps)))?
                {
                    self.add(search, case, (answer, search.generator.steps - before), origin);
                }
            }
            None => {
                search.generator.steps += case.bytes;
                self.waiting.push((case, origin));
                if self.waiting.len()
                    >= BATCH.min(search.layout.capacity.saturating_mul(4)) as usize
                {
                    self.settle(search)?;
                }
            }
        }
        Ok(())
    }

    /// Has the solution answer the cases that wait for it.
    pub(super) fn settle(&mut self, search: &mut Search) -> Result<(), Refusal> {
        let Some(solution) = search.solution else { return Ok(()) };
        let waiting = mem::take(&mut self.waiting);
        let tapes = Vec::from_iter(waiting.iter().map(|(case, _)| &case.tape));
        let answers =
            ask_solution(search.generator, search.layout, search.reach, solution, &tapes)?;
        for ((case, origin), answer) in waiting.into_iter().zip(answers) {
            if let Some(answer) = answer {
                self.add(search, case, (answer, 0), origin);
            }
        }
        Ok(())
    }

    fn add(
        &mut self,
        search: &mut Search,
        DrawnCase { tape, cases, bytes }: DrawnCase,
        (answer, steps): (String, u64),
        origin: Origin,
    ) {
        let key = class_of(&answer);
        if self.classes.len() < MOST_CLASSES && !self.classes.iter().any(|class| class.key == key) {
            self.classes.push(Class { key, drawn: 0, found: 0, parents: BTreeMap::new() });
        }
        let class =
            self.classes.iter().position(|class| class.key == key).unwrap_or(MOST_CLASSES - 1);
        self.classes[class].found += 1;
        let mut is_border = false;
        match origin {
            Origin::Random => self.classes[class].drawn += 1,
            Origin::Listed => {}
            Origin::Variant { change, class: of_parent } => {
                self.records[change][1] += u64::from(class != self.common());
                is_border = class != of_parent && CHANGES[change].is_slight();
            }
        }
        search.generator.steps += 500 + 10 * tape.len() as u64;
        let (features, weight) =
            (features_of(&tape, &answer, &search.reach.scale), weight_of(&tape));
        let extents = Extents::of(&tape);
        let found = Rc::new(Found {
            tape,
            cases,
            answer,
            bytes,
            steps,
            weight,
            class,
            is_border,
            extents,
            features,
        });
        let parents = self.classes[class].parents.entry(weight.max(1).ilog2()).or_default();
        if parents.len() >= (PARENT_VALUES / found.tape.len().max(1)).clamp(1, PARENTS) {
            parents.swap_remove(search.generator.rng.index(parents.len()));
        }
        parents.push(Rc::clone(&found));
        self.found.push(found);
    }
}

fn without_counts(mut tape: Tape, layout: &Layout) -> Tape {
    tape.0.retain(|read| !layout.counts.contains(&Site::of(read)));
    tape
}
