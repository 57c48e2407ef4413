//! Seeded test sets in the Kattis layout.

pub(crate) mod save;

use std::cell::Cell;
use std::path::Path;
use std::sync::Arc;

use perfectplay_problem::{DrawnSet, Position, Problem, Refusal, Rng, append_answer};

use crate::files::text_of;
use crate::{FileSolver, Finding, JudgeError};

/// What was written.
pub struct Generated {
    /// How many tests.
    pub tests: usize,
    /// What they leave untried.
    pub warnings: Vec<String>,
}

/// Writes a test set with its answers under `folder`. Files that are already there must be the
/// same, unless `force`. If a test cannot be solved, nothing is written and the inner result has
/// the fault.
pub fn generate(
    solver: &FileSolver,
    problem: &Arc<dyn Problem>,
    seed: u64,
    folder: &Path,
    force: bool,
) -> Result<Result<Generated, Finding>, JudgeError> {
    let FileSolver { oracle, progress, .. } = solver;
    let (analyses, drafts) = (Cell::new(0), Cell::new(0));
    let may_go_on = || {
        progress.count("drafts", drafts.replace(drafts.get() + 1), None);
        !oracle.is_interrupted()
    };
    let analyze = |position: Position| {
        progress.count("analyses", analyses.replace(analyses.get() + 1), None);
        oracle.analyze(&position)
    };
    let DrawnSet { files: drawn, warnings } =
        match problem.draw_tests(&mut Rng::new(seed), &analyze, &may_go_on) {
            Ok(drawn) => drawn,
            Err(_) if oracle.is_interrupted() => return Err(JudgeError::Interrupted),
            Err(refusal) if analyses.get() == 0 => return Ok(Err(Finding::of_refusal(&refusal))),
            Err(refusal) => {
                let cause = format!("drawing the tests takes an analysis, which failed: {refusal}");
                return Ok(Err(Finding::of_refusal(&Refusal::new(refusal.code(), cause))));
            }
        };
    let positions: Vec<Position> = drawn.iter().flat_map(|test| test.positions.clone()).collect();
    progress.count("positions", 0, Some(positions.len()));
    let mut outcomes = oracle.solve(&positions)?.into_iter();

    let mut files = Vec::new();
    for (number, test) in (1..).zip(drawn) {
        let name = format!("{number:02}-{}.in", test.kind);
        let path = folder.join("data").join(&test.folder).join(name);
        let mut answers = Vec::new();
        for outcome in outcomes.by_ref().take(test.positions.len()) {
            match outcome {
                Ok(answer) => append_answer(&mut answers, &answer),
                Err(refusal) => {
                    return Ok(Err(Finding::of_refusal(&refusal).in_file(&text_of(path))));
                }
            }
        }
        files.push([(path.clone(), test.text), (path.with_extension("ans"), answers)]);
    }
    save::save(&files, force)?;
    Ok(Ok(Generated { tests: files.len(), warnings }))
}
