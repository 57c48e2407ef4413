//! Seeded test sets in the Kattis layout.

mod save;

use std::cell::Cell;
use std::io;
use std::path::Path;

use perfectplay_solver::{Game, Position, PositionRef, Refusal, append_answer};

use crate::files::text_of;
use crate::{FileSolver, Finding, JudgeError};

/// Writes a test set with its answers under `folder`, and returns how many tests it has. Files that
/// are already there must be the same, unless `force`. If a test cannot be solved, nothing is
/// written and the inner result has the fault.
pub fn generate(
    solver: &FileSolver,
    game: Game,
    seed: u64,
    folder: &Path,
    force: bool,
) -> Result<Result<usize, Finding>, JudgeError> {
    let FileSolver { oracle, progress, .. } = solver;
    let analyses = Cell::new(0);
    let analyze = |position: &Position| {
        progress.count("analyses", analyses.replace(analyses.get() + 1), None);
        oracle.analyze(position)
    };
    let drawn = match game.draw_tests(seed, &analyze) {
        Ok(drawn) => drawn,
        Err(_) if oracle.is_interrupted() => return Err(JudgeError::Interrupted),
        Err(refusal) => {
            let cause = format!("drawing the tests takes an analysis, which failed: {refusal}");
            return Ok(Err(Finding::of_refusal(&Refusal::new(refusal.code(), cause))));
        }
    };
    let positions: Vec<Position> = drawn.iter().flat_map(|test| test.positions.clone()).collect();
    progress.count("positions", 0, Some(positions.len()));
    let mut outcomes = oracle.solve(&positions)?.into_iter();

    let mut files = Vec::new();
    for (number, test) in (1..).zip(&drawn) {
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
        let input = input_text(game, &test.positions).expect("memory takes any write");
        files.push([(path.clone(), input), (path.with_extension("ans"), answers)]);
    }
    save::save(&files, force)?;
    Ok(Ok(files.len()))
}

fn input_text(game: Game, positions: &[Position]) -> io::Result<Vec<u8>> {
    let mut text = Vec::new();
    game.write_header(&mut text, positions.len() as u64)?;
    for position in positions {
        PositionRef::of(position).write(&mut text)?;
    }
    Ok(text)
}
