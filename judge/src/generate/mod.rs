//! Seeded test sets in the Kattis layout.

mod save;

use std::io::{self};
use std::path::Path;

use perfectplay_solver::problem::DrawnTest;
use perfectplay_solver::{Game, Position, PositionRef};

use crate::files::text_of;
use crate::truth::for_each_truth;
use crate::{File, Finding, JudgeError, Service};

/// Writes a test set with its answers under `folder`, and returns how many tests it has. Files that
/// are already there must be the same, unless `force`. If a test cannot be solved, nothing is
/// written and the inner result has the fault.
pub fn generate(
    service: &dyn Service,
    game: Game,
    seed: u64,
    folder: &Path,
    force: bool,
) -> Result<Result<usize, Finding>, JudgeError> {
    let drawn = match game.draw_tests(seed, &|position| service.analyze(position)) {
        Ok(drawn) => drawn,
        Err(_) if service.is_interrupted() => return Err(JudgeError::Interrupted),
        Err(refusal) => return Ok(Err(Finding::of_refusal(&refusal))),
    };
    let (mut tests, mut inputs) = (Vec::new(), Vec::new());
    for (number, DrawnTest { folder: group, kind, positions }) in (1..).zip(&drawn) {
        let text = input_text(game, positions).expect("memory takes any write");
        let path = folder.join("data").join(group).join(format!("{number:02}-{kind}.in"));
        inputs.push(File::in_memory(text_of(&path), &text));
        let answer = (path.with_extension("ans"), Vec::new());
        tests.push([(path, text), answer]);
    }

    let mut first_fault = None;
    for_each_truth(service, &inputs, |index, truth| {
        let [_, (_, answer)] = &mut tests[index];
        let unreadable = |error: io::Error| Finding::of_input(error.into(), inputs[index].name());
        let read = truth.and_then(|truth| truth.text().read_to_end(answer).map_err(unreadable));
        first_fault = first_fault.take().or(read.err());
    })?;
    match first_fault {
        Some(fault) => Ok(Err(fault)),
        None => save::save(&tests, force).map(|()| Ok(tests.len())),
    }
}

fn input_text(game: Game, positions: &[Position]) -> io::Result<Vec<u8>> {
    let mut text = Vec::new();
    game.write_header(&mut text, positions.len() as u64)?;
    for position in positions {
        PositionRef::of(position).write(&mut text)?;
    }
    Ok(text)
}
