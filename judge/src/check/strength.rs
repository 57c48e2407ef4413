//! Says how many mutants of the rules a set of tests catches.

use perfectplay_problem::text::{counted, printable, quoted};
use perfectplay_problem::{Position, Strength};

use crate::FileSolver;
use crate::files::Kept;

/// The positions of inputs that are known to be valid.
pub(crate) fn positions_in<'a>(
    solver: &'a FileSolver,
    inputs: impl Iterator<Item = &'a Kept> + 'a,
) -> impl Iterator<Item = Position> + 'a {
    inputs.flat_map(|input| solver.reader(input.reader())).filter_map(|item| Some(item.ok()?.1))
}

pub(crate) struct StrengthReport {
    /// Nothing if no answer tells any mutant from the rules, as where a problem is interactive.
    pub(crate) remark: Option<String>,
    pub(crate) warnings: Vec<String>,
}

impl StrengthReport {
    pub(crate) fn of(Strength { caught, missed }: &Strength) -> Self {
        let warnings = missed.iter().map(|missed| {
            let input = quoted(String::from_utf8_lossy(&missed.input).trim_end());
            format!(
                "no test catches the mutant with {}, but the input {input} would",
                printable(&missed.change)
            )
        });
        let remark = format!(
            "the tests catch {caught} of {} of the rules",
            counted(caught + missed.len(), "mutant")
        );
        Self { remark: (caught + missed.len() > 0).then_some(remark), warnings: warnings.collect() }
    }
}
