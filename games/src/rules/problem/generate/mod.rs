//! Draws tests by running `cases` on drawn values, and aims them by their answers.

mod aim;
mod draw;
mod file;
mod generator;
mod group;
mod growth;
mod layout;
mod mutants;
mod reach;
mod recipe;
mod samples;
mod scale;
mod solution;
mod solving;
mod turns;
mod window;

use std::collections::BTreeMap;
use std::mem;
use std::rc::Rc;

use foldhash::HashSet;
use perfectplay_problem::text::{counted, printable, quoted};
use perfectplay_problem::{
    DrawnFile, DrawnSet, LargerTests, Refusal, RefusalCode, Rng, RunSolution, Subtask,
};
use perfectplay_rules::Data;

use self::aim::{Budget, Explorer, Found, Search};
use self::file::{check_ending, pack};
use self::generator::Generator;
use self::group::{CASE_STEPS, Group};
use self::layout::{Layout, layout_of, no_input};
use self::mutants::{Mutant, mutants_of};
use self::reach::Reach;
use self::solving::StepSolver;
use crate::Rules;

pub(super) use self::mutants::strength;
pub(super) use self::samples::RulesSamples;

/// The files of all subtasks together, and how many of them are left for a solution to answer if the
/// solver falls short of the bounds.
const MOST_FILES: u64 = 148;
const LARGER_FILES: u64 = 36;
/// The size of a sample's text.
const SAMPLE_BYTES: u64 = 40;

struct SetInProgress<'a> {
    generator: Generator<'a>,
    layout: Layout,
    /// The subtasks that the solver cannot fill, each with its largest reach and what was found in it.
    unfinished: Vec<(Reach, Explorer)>,
    texts: HashSet<Vec<u8>>,
    /// The cases that are tests on their own, and so count in every subtask that they fit.
    shared: HashSet<u64>,
}

/// Whether the solver answers `cases` with no more work than the largest drawn test may take.
pub(super) fn is_within_reach(rules: &Rules, cases: &[Data]) -> bool {
    let answered = StepSolver::new(rules, StepSolver::MEMORY)
        .and_then(|mut solver| solver.answer(cases, CASE_STEPS).0);
    !answered.is_err_and(|refusal| refusal.code() == RefusalCode::OverLimit)
}

pub(super) fn draw_tests<'a>(
    rules: &'a Rules,
    rng: Rng,
    may_go_on: &'a dyn Fn() -> bool,
) -> Result<DrawnSet<'a>, Refusal> {
    let mut generator = Generator::new(rules, rng, may_go_on)?;
    let mut layout = layout_of(&mut generator)?;
    let (subtasks, mut warnings, mut groups) = (rules.module.subtasks(), Vec::new(), Vec::new());
    for subtask in (0..subtasks.len()).map(Some).chain(subtasks.is_empty().then_some(None)) {
        match (Reach::start(&mut generator, &mut layout, subtask, CASE_STEPS)?, subtask) {
            (Ok(start), _) => {
                check_ending(&mut generator, &layout, &start)?;
                let reaches = start.grown(&mut generator, &mut layout)?;
                if reaches[0].is_narrow(&mut generator, &layout)? {
                    let whose = subtask.map_or_else(
                        || "the asserts".to_owned(),
                        |index| format!("subtask {} ({})", index + 1, subtasks[index].name),
                    );
                    warnings.push(format!("few drawn cases meet {whose}, so larger ones may be missing; --generator takes inputs of your own"));
                }
                groups.push(reaches);
            }
            (Err(failure), None) => return Err(no_input(&failure)),
            (Err(cause), Some(index)) => warnings.push(format!(
                "subtask {} ({}) has no test: {cause}; --generator takes inputs of your own",
                index + 1,
                subtasks[index].name
            )),
        }
    }
    let is_cut = groups.iter().any(|reaches| !reaches[0].costly.is_empty());
    let most_files =
        (MOST_FILES - if is_cut { LARGER_FILES } else { 0 }) / groups.len().max(1) as u64;
    let mut set = SetInProgress {
        generator,
        layout,
        unfinished: Vec::new(),
        texts: HashSet::default(),
        shared: HashSet::default(),
    };
    let (mutants, mut files, mut answers) = (mutants_of(rules), Vec::new(), Vec::new());
    for reaches in &groups {
        answers.extend(set.add_group(reaches, most_files, &mutants, &mut files)?);
    }
    warnings.extend(sameness(&answers).filter(|_| !rules.module.only_talks()));
    let warnings = warnings.iter().map(|warning| printable(warning).into_owned()).collect();
    let has_more = !set.unfinished.is_empty();
    Ok(DrawnSet { files, warnings, larger: has_more.then(|| Box::new(set) as _) })
}

/// A warning if a program could always print one answer, and hardly ever be wrong.
fn sameness(cases: &[Rc<Found>]) -> Option<String> {
    let mut counts = BTreeMap::<&str, usize>::new();
    for found in cases {
        *counts
            .entry(found.answer.split_whitespace().next_back().unwrap_or_default())
            .or_default() += 1;
    }
    let (word, count) = counts.into_iter().max_by_key(|&(_, count)| count)?;
    let others = cases.len() - count;
    let exceptions =
        if others > 0 { format!(", but for {}", counted(others, "case")) } else { String::new() };
    (others < 3 && count > 20 * others)
        .then(|| format!("every answer that was found ends in {}{exceptions}", quoted(word)))
}

impl SetInProgress<'_> {
    /// Returns the cases that it has aimed.
    fn add_group(
        &mut self,
        reaches: &[Reach],
        most_files: u64,
        mutants: &[Mutant],
        files: &mut Vec<DrawnFile>,
    ) -> Result<Vec<Rc<Found>>, Refusal> {
        let generator = &mut self.generator;
        let layout = &reaches[0].own_layout(generator, &self.layout)?;
        let (reach, mut explorer) = (&reaches[0], Explorer::new(generator.start.clone()));
        let budget =
            Budget::new(if layout.sites.len() == 1 { 20_000 } else { 5_000 }, CASE_STEPS / 2);
        let is_complete = explorer
            .try_smallest(&mut Search { generator, layout, reach, solution: None }, budget)?;
        let mut group = Group {
            generator,
            layout,
            reaches,
            solution: None,
            most_files,
            files: Vec::new(),
            is_cut: false,
        };
        group.explore(&mut explorer, 0, 2)?;
        group.climb(&mut explorer)?;
        let mut pool = explorer.found.clone();
        pool.sort_by_key(|found| found.weight);

        if files.is_empty() {
            let cases = sample_cases(&pool, &mut group.generator.rng);
            let guides = Vec::from_iter(cases.iter().map(|found| &found.tape));
            let sample = pack(group.generator, group.layout, reach, &guides, guides.len())?
                .into_iter()
                .next();
            files.extend(sample.map(|(text, _)| DrawnFile {
                folder: "sample".to_owned(),
                kind: "sample",
                text,
            }));
            self.texts.extend(files.iter().map(|file| file.text.clone()));
        }
        group.add_least()?;
        group.add_largest()?;
        let mut new = pool.clone();
        new.retain(|found| !self.shared.contains(&found.key()));
        let mut aimed = group.add_aimed(
            &new,
            explorer.common(),
            if is_complete { new.len() } else { usize::MAX },
        )?;
        aimed.sort_by_key(|found| found.weight);
        self.shared
            .extend(aimed.iter().filter(|_| group.layout.capacity == 1).map(|found| found.key()));
        let mut witnesses = Vec::new();
        for mutant in mutants {
            if mutant.caught_by(&witnesses).or_else(|| mutant.caught_by(&aimed)).is_none() {
                witnesses.extend(mutant.caught_by(&pool).cloned());
            }
        }
        group.add_cases("mutant", &witnesses, usize::MAX)?;

        let Group { files: drawn, is_cut, .. } = group;
        self.keep_new(drawn, reach.subtask, files);
        if is_cut || !reach.costly.is_empty() {
            self.unfinished.push((reach.clone(), explorer));
        }
        Ok(aimed)
    }

    fn keep_new(
        &mut self,
        mut drawn: Vec<(&'static str, Vec<u8>)>,
        subtask: Option<usize>,
        files: &mut Vec<DrawnFile>,
    ) {
        // A judge stops at the first failure, so the quick tests come first.
        drawn.sort_by_key(|(kind, _)| ["many", "largest"].iter().position(|last| last == kind));
        let count = self.generator.rules.module.subtasks().len();
        let folder =
            subtask.map_or_else(|| "secret".to_owned(), |index| Subtask::folder(index, count));
        let new = drawn.into_iter().filter(|(_, text)| self.texts.insert(text.clone()));
        files.extend(new.map(|(kind, text)| DrawnFile { folder: folder.clone(), kind, text }));
    }
}

/// A few cases that can be followed by hand, with different answers.
fn sample_cases(pool: &[Rc<Found>], rng: &mut Rng) -> Vec<Rc<Found>> {
    let is_handy = |found: &&Rc<Found>| {
        found.bytes <= SAMPLE_BYTES && found.weight <= pool[0].weight.saturating_add(12)
    };
    let mut cases = Vec::from_iter(pool.iter().filter(is_handy).chain(pool.first()).cloned());
    rng.shuffle(&mut cases);
    let mut classes = HashSet::default();
    cases.retain(|found| classes.len() < 3 && classes.insert(found.class));
    cases
}

impl LargerTests for SetInProgress<'_> {
    fn has_larger_cases(&self) -> bool {
        self.unfinished.iter().any(|(reach, _)| !reach.costly.is_empty())
    }

    fn draw(&mut self, solution: RunSolution) -> Result<Vec<DrawnFile>, Refusal> {
        let (mut files, mut unfinished) = (Vec::new(), mem::take(&mut self.unfinished));
        let most_files = LARGER_FILES / unfinished.len() as u64;
        for (solved, explorer) in &mut unfinished {
            let generator = &mut self.generator;
            let layout = &mut solved.own_layout(generator, &self.layout)?;
            let mut start = solved.clone();
            start.case_steps = None;
            let reaches = &start.grown(generator, layout)?;
            let mut group = Group {
                generator,
                layout,
                reaches,
                solution: Some(solution),
                most_files,
                files: Vec::new(),
                is_cut: false,
            };
            group.add_largest()?;
            if !solved.costly.is_empty() {
                let known = explorer.found.len();
                let low =
                    solved.costly.iter().map(|&site| solved.scale.of(site)).min().unwrap_or(0);
                group.explore(explorer, low, 8)?;
                group.add_aimed(&explorer.found.split_off(known), explorer.common(), 0)?;
            }
            let drawn = group.files;
            self.keep_new(drawn, solved.subtask, &mut files);
        }
        self.unfinished = unfinished;
        Ok(files)
    }
}
