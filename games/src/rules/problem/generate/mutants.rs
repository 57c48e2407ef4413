//! Measures tests by how many small changes of the rules they catch.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use foldhash::HashSet;
use perfectplay_problem::{MissedMutant, Refusal, RefusalCode, Rng, Strength};
use perfectplay_rules::{Data, Module, Mutation, mutations};

use super::aim::{Budget, Explorer, Found, Search};
use super::file::pack;
use super::generator::Generator;
use super::layout::{FIRST_SIZES, layout_of};
use super::reach::Reach;
use super::solving::StepSolver;
use crate::Rules;
use crate::rules::local::{LocalTables, local_allowance};

/// The work on one mutant in one list of cases.
const MUTANT_STEPS: u64 = 6_000_000;
/// The work on the right answers of all tests together.
const RIGHT_STEPS: u64 = 300_000_000;
/// What a case costs beyond its search.
const CASE_STEPS: u64 = 500;
/// A mutant that has failed on so many cases is no game at all.
const MOST_FAULTS: usize = 30;
/// How many of the lightest cases of a set are tried.
const MOST_CASES: usize = 20_000;

pub(super) struct Mutant {
    change: String,
    rules: Rules,
}

pub(super) fn mutants_of(rules: &Rules) -> Vec<Mutant> {
    let load = |Mutation { change, source }| {
        let allowance = local_allowance(Duration::MAX);
        allowance.set_fuel(20 * MUTANT_STEPS);
        let module = Arc::new(Module::load(&source, &allowance).ok()?);
        Some(Mutant { change, rules: Rules { source, tables: LocalTables::of(&module), module } })
    };
    mutations(&rules.source, rules.module.play()).into_iter().filter_map(load).collect()
}

impl Mutant {
    /// The first of `cases` that it answers otherwise, within so many steps. `right` gives the right
    /// answer at an index, if that is known.
    fn first_difference<'a>(
        &self,
        cases: impl Iterator<Item = &'a [Data]>,
        mut right: impl FnMut(usize) -> Option<String>,
        mut steps: u64,
    ) -> Option<usize> {
        let (mut solver, mut faults) = (StepSolver::new(&self.rules, StepSolver::MEMORY).ok()?, 0);
        for (index, cases) in cases.enumerate() {
            let (answer, spent) = solver.answer(cases, steps);
            steps = steps.checked_sub(spent + CASE_STEPS)?;
            match answer {
                Ok(answer) if right(index).is_some_and(|right| answer != right) => {
                    return Some(index);
                }
                Ok(_) => {}
                // A program that crashes would fail too, but that says little about the tests.
                Err(_) if faults < MOST_FAULTS => faults += 1,
                Err(_) => break,
            }
        }
        None
    }

    /// The lightest of `pool` that catches it. `pool` is sorted by weight.
    pub(super) fn caught_by<'a>(&self, pool: &'a [Rc<Found>]) -> Option<&'a Rc<Found>> {
        let (cases, right) = (pool.iter().map(|found| &found.cases[..]), |index: usize| {
            Some(pool[index].answer.clone())
        });
        self.first_difference(cases, right, MUTANT_STEPS).map(|index| &pool[index])
    }
}

fn weight_of(data: &Data) -> u64 {
    match (data, data.nest()) {
        (Data::Int(number), _) => number.unsigned_abs(),
        (_, Some((_, items))) if data.size() < 4_096 => {
            let mut unread = items.unpacker();
            (0..items.len())
                .fold(0, |sum, _| weight_of(&unread.data()).saturating_add(1).saturating_add(sum))
        }
        _ => data.size() as u64 * 16,
    }
}

fn lightest(cases: impl Iterator<Item = Data>) -> Vec<Data> {
    let (mut kept, mut known) = (BTreeMap::new(), HashSet::default());
    for (index, case) in cases.enumerate() {
        if known.insert(case.clone()) {
            kept.insert((weight_of(&case), index), case);
        }
        if kept.len() > MOST_CASES
            && let Some((_, heaviest)) = kept.pop_last()
        {
            known.remove(&heaviest);
        }
    }
    kept.into_values().collect()
}

pub(crate) fn strength(
    rules: &Rules,
    cases: impl Iterator<Item = Data>,
    may_go_on: &dyn Fn() -> bool,
) -> Result<Strength, Refusal> {
    // The figure must not depend on the seed of the tests.
    let generator = &mut Generator::new(rules, Rng::new(0), may_go_on)?;
    let (tests, mut strength) = (lightest(cases), Strength::default());
    let mut solver = StepSolver::new(rules, StepSolver::MEMORY)?;
    let (mut answers, mut steps_left) = (vec![None; tests.len()], RIGHT_STEPS);
    let mut is_caught = |mutant: &Mutant, steps| {
        let right = |index: usize| {
            let solve = || {
                let (answer, spent) = solver.answer(&tests[index..=index], steps_left);
                steps_left -= spent;
                answer.ok()
            };
            answers[index].get_or_insert_with(solve).clone()
        };
        may_go_on() && mutant.first_difference(tests.chunks(1), right, steps).is_some()
    };
    let (caught, others): (Vec<_>, Vec<_>) =
        mutants_of(rules).into_iter().partition(|mutant| is_caught(mutant, MUTANT_STEPS));
    strength.caught = caught.len();
    // Most of the others are the same game in other words. A small case that differs shows which are not.
    for (mutant, input) in witnesses(generator, &others).unwrap_or_default() {
        if is_caught(mutant, 20 * MUTANT_STEPS) {
            strength.caught += 1;
        } else {
            strength.missed.push(MissedMutant { change: mutant.change.clone(), input });
        }
    }
    if may_go_on() { Ok(strength) } else { Err(Refusal::new(RefusalCode::Unsolved, "interrupted")) }
}

/// The `mutants` that a drawn input tells apart, each with that input. It fails if none can be drawn.
fn witnesses<'m>(
    generator: &mut Generator,
    mutants: &'m [Mutant],
) -> Result<Vec<(&'m Mutant, Vec<u8>)>, Refusal> {
    if mutants.is_empty() {
        return Ok(Vec::new());
    }
    let mut layout = layout_of(generator)?;
    let Ok(mut reach) =
        Reach::first_that_works(generator, &mut layout, None, MUTANT_STEPS / 4, &FIRST_SIZES)?
    else {
        return Ok(Vec::new());
    };
    let mut explorer = Explorer::new(generator.start.clone());
    let budget = Budget::new(500, MUTANT_STEPS / 2);
    for size in [0, 2, 4, 8, 16, 50, 200] {
        reach.scale = reach.scale.map(|own| own.max(size));
        let search = &mut Search { generator, layout: &layout, reach: &reach, solution: None };
        match size {
            0 => drop(explorer.try_smallest(search, Budget::new(2_000, MUTANT_STEPS))?),
            _ => explorer.explore(search, &reach.scale, budget)?,
        }
    }
    explorer.found.sort_by_key(|found| found.weight);
    let mut witnesses = Vec::new();
    for mutant in mutants {
        let guide = Vec::from_iter(mutant.caught_by(&explorer.found).map(|found| &found.tape));
        witnesses.extend(
            pack(generator, &layout, &reach, &guide, 1)?.pop().map(|(text, _)| (mutant, text)),
        );
    }
    Ok(witnesses)
}
