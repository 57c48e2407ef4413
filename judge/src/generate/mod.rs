//! Seeded test sets in the Kattis layout.

mod job;
mod running;
mod set;
mod settings;
mod solutions;
mod writing;
mod wrong;

use std::cell::Cell;
use std::path::Path;
use std::sync::Arc;

use perfectplay_problem::text::counted;
use perfectplay_problem::{DrawnFile, DrawnSet, Position, Problem, Refusal, RefusalCode, Rng};

pub use self::job::{Generated, Generating, Programs, Stop};
use self::set::{Input, Set};
use self::solutions::Solutions;
use self::writing::Destination;
use self::wrong::{WrongProgram, hunt_beyond};
use crate::check::{StrengthReport, positions_in};
use crate::progress::Stage;
use crate::stress::Generator;
use crate::submission::compile_all;
use crate::{FileSolver, JudgeError, Submission};

/// How many inputs a generator adds, and how many seeds it may take for them.
const GENERATOR_INPUTS: usize = 20;
const GENERATOR_SEEDS: usize = 60;

/// Writes a test set with its answers under `folder`.
pub fn generate(
    solver: &FileSolver,
    problem: &Arc<dyn Problem>,
    folder: &Path,
    mut programs: Programs,
    generating: &Generating,
) -> Result<Generated, Stop> {
    let &Generating { ref runner, ref compiler, seed, force, .. } = generating;
    let mut destination = Destination::open(folder, &**problem, seed, force)?;
    for submissions in [&mut programs.solutions, &mut programs.wrong, &mut programs.generators] {
        compile_all(solver, submissions, compiler, runner)?;
    }
    let mut solutions = Solutions::of(&programs.solutions, runner)?;
    let mut wrong = programs.wrong.iter().map(WrongProgram::new).collect::<Result<Vec<_>, _>>()?;
    let mut set = Set::new(solver, problem);
    let printed = printed_inputs(&set, &programs.generators, generating)?;
    let may_trust_solutions = !problem.outputs().may_differ();
    let goes_beyond = may_trust_solutions && !solutions.is_empty();
    let is_quick = |input: &Input| {
        !goes_beyond
            || set
                .positions_of(&input.text)
                .is_ok_and(|positions| problem.is_within_reach(&positions))
    };
    let (quick, slow): (Vec<_>, Vec<_>) = printed.into_iter().partition(is_quick);

    let tried = Cell::new(0);
    let may_go_on = || {
        solver.progress.count("cases tried", tried.replace(tried.get() + 1), None);
        !solver.oracle.is_interrupted()
    };
    let analyze = |position: Position| {
        may_go_on();
        let cause = |refusal: Refusal| {
            Refusal::new(
                refusal.code(),
                format!("drawing the tests takes an analysis, which failed: {refusal}"),
            )
        };
        solver.oracle.analyze(&position).map_err(cause)
    };
    let DrawnSet { files, warnings, larger } =
        match problem.draw_tests(&mut Rng::new(seed), &analyze, &may_go_on) {
            Err(refusal)
                if !programs.generators.is_empty() && refusal.code() == RefusalCode::Invalid =>
            {
                DrawnSet {
                    files: Vec::new(),
                    warnings: vec![format!("all tests are the generator's, since {refusal}")],
                    larger: None,
                }
            }
            drawn => drawn.map_err(|refusal| Stop::of_refusal(solver, &refusal))?,
        };
    set.warnings = warnings;
    let drawn = files.into_iter().map(|DrawnFile { folder, kind, text }| Input {
        folder: Some(folder),
        kind: kind.to_owned(),
        text,
    });
    set.solve_and_add(drawn.chain(quick).collect())?;
    let strength = catch_mutants(&mut set, &may_go_on)?;

    solutions.examine(&set, generating)?;
    if !goes_beyond && larger.as_ref().is_some_and(|larger| larger.has_larger_cases()) {
        let remedy = match may_trust_solutions {
            true => "--solution reaches them",
            false => "since several outputs are right, only a formula in the rules can reach them",
        };
        set.warnings.push(format!(
            "the work of solving has kept the largest tests below the bounds; {remedy}"
        ));
    }
    let mut larger = larger.filter(|_| goes_beyond);
    if larger.is_some() || !slow.is_empty() {
        solutions.find_approx(&set)?;
        let mut answered = solutions.answer(&mut set, slow)?;
        if let Some(larger) = &mut larger {
            answered.extend(solutions.draw(&mut set, &mut **larger)?);
        }
        for (input, truth) in answered {
            set.add(input, truth)?;
        }
    }
    wrong.iter_mut().try_for_each(|program| program.hunt(&mut set, generating))?;
    if let Some(larger) = &mut larger {
        hunt_beyond(&mut set, generating, &mut wrong, &solutions, &mut **larger)?;
    }
    wrong.iter_mut().try_for_each(|program| program.catch_up(&set, generating))?;
    solver.progress.set(Stage::Idle);
    if set.tests.is_empty() {
        return Err(JudgeError::Usage(format!(
            "no test could be drawn: {}",
            set.warnings.join("; ")
        ))
        .into());
    }

    let mut remarks = vec![summary(&set)];
    remarks.extend(strength);
    let mut warnings = set.warnings.clone();
    warnings.dedup();
    warnings.extend(set.bounds.unreached());
    for program in &wrong {
        program
            .result(&set)
            .map_or_else(|warning| warnings.push(warning), |remark| remarks.push(remark));
    }
    (destination.new.solutions, destination.new.approx) = (solutions.names(), solutions.approx);
    warnings.extend(destination.write(&set.tests, &problem.subtasks())?);
    Ok(Generated { warnings, remarks })
}

fn printed_inputs(
    set: &Set,
    generators: &[Submission],
    generating: &Generating,
) -> Result<Vec<Input>, Stop> {
    let mut inputs: Vec<Input> = Vec::new();
    for submission in generators {
        let (mut generator, wanted) = (
            Generator::new(submission, &generating.runner, generating.seed)?,
            inputs.len() + GENERATOR_INPUTS,
        );
        for _ in 0..GENERATOR_SEEDS {
            set.solver.progress.count(
                "generated inputs",
                inputs.len(),
                Some(GENERATOR_INPUTS * generators.len()),
            );
            let text = generator
                .next(set.solver)
                .map_err(|refusal| Stop::of_refusal(set.solver, &refusal))?
                .text;
            if inputs.iter().all(|input| input.text != text) {
                inputs.push(Input { folder: None, kind: "generator".to_owned(), text });
            }
            if inputs.len() == wanted {
                break;
            }
        }
    }
    Ok(inputs)
}

/// Adds a test for each mutant of the rules that the set misses, and says how many it catches.
fn catch_mutants(set: &mut Set, may_go_on: &dyn Fn() -> bool) -> Result<Option<String>, Stop> {
    let measure = |set: &Set| {
        let positions = &mut positions_in(set.solver, set.tests.iter().map(|test| &test.input));
        set.problem
            .strength(positions, may_go_on)
            .map_err(|refusal| Stop::of_refusal(set.solver, &refusal))
    };
    let Some(mut strength) = measure(set)? else { return Ok(None) };
    if !strength.missed.is_empty() {
        let inputs = strength.missed.drain(..).map(|missed| Input {
            folder: None,
            kind: "mutant".to_owned(),
            text: missed.input,
        });
        set.solve_and_add(inputs.collect())?;
        strength = measure(set)?.unwrap_or_default();
    }
    let StrengthReport { remark, warnings } = StrengthReport::of(&strength);
    set.warnings.extend(warnings);
    Ok(remark)
}

fn summary(set: &Set) -> String {
    let by_solutions =
        Vec::from_iter(set.tests.iter().filter_map(|test| test.truth.solutions.as_ref()));
    let written = format!("{} written, each with its answer", counted(set.tests.len(), "test"));
    match by_solutions.first() {
        Some(names) => format!(
            "{written}; {} of them are beyond the solver, and answered by {names}",
            by_solutions.len()
        ),
        None => written,
    }
}
