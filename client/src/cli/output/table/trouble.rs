//! Reports the faults that a table has met, and the limit that has ended it.

use perfectplay_problem::SolveError;
use perfectplay_problem::text::printable;
use perfectplay_problem::value_table::{TableFault, ValueTable};

use crate::cli::Exit;
use crate::cli::output::{complain, remark};

const SHOWN_FAULTS: usize = 3;

pub(crate) fn report_trouble(table: &ValueTable) -> Exit {
    for line in fault_lines(table) {
        complain(line);
    }
    if !table.is_empty() && table.values().next().is_none() {
        remark("note: no state has a value; a table gives `moves` integers from 0 up");
    }
    if let Some(SolveError::Refused(refusal)) = &table.stop {
        let (next, cause) = (table.state(table.len()), printable(refusal.message()));
        complain(format_args!("the table stops before state {next}: {cause}"));
        return Exit::BadInput;
    }
    if table.faults.is_empty() { Exit::Ok } else { Exit::BadInput }
}

/// The first few faults, and a count of the states that the others cost.
pub(super) fn fault_lines(table: &ValueTable) -> Vec<String> {
    let describe = |TableFault { refusal, first, states }: &TableFault| {
        let cause = printable(refusal.message());
        match states - 1 {
            0 => format!("state {first}: {cause}"),
            more => format!("state {first} and {more} more: {cause}"),
        }
    };
    let mut lines: Vec<String> = table.faults.iter().take(SHOWN_FAULTS).map(describe).collect();
    let others: usize = table.faults.iter().skip(SHOWN_FAULTS).map(|fault| fault.states).sum();
    if others > 0 {
        lines.push(format!("other faults leave {others} more without a value"));
    }
    lines
}
