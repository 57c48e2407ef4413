//! Checks a jury's answer file, and shows why a wrong one is wrong.

use perfectplay_solver::{PositionRef, RefusalCode};

use super::compare_file;
use crate::solving::Truth;
use crate::{File, FileSolver, Finding};

/// The verdict on the jury's own answer, with the move that proves it wrong.
pub(crate) fn check_answer(
    solver: &FileSolver,
    input: &File,
    answer: &File,
    truth: &Truth,
) -> Finding {
    let finding = compare_file(truth, answer);
    Finding { evidence: finding.case.and_then(|case| best_move(solver, input, case)), ..finding }
}

fn best_move(solver: &FileSolver, input: &File, case: u64) -> Option<String> {
    let (_, position) =
        input.read(|source| solver.reader(source).nth(case as usize - 1)).ok()??.ok()?;
    let refusal = match solver.oracle.analyze(&position) {
        Ok(analysis) => return Some(analysis.evidence()),
        Err(refusal) => refusal,
    };
    if refusal.code() == RefusalCode::OverLimit
        && let Some(evidence) = PositionRef::of(&position).evidence_without_analysis()
    {
        return Some(evidence);
    }
    Some(format!("no best move is shown: {refusal}"))
}
