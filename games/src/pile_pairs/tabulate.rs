//! The Grundy values of all small pairs.

use perfectplay_problem::value_table::{TableRequest, Tabulator, ValueKind, ValueTable, Watch};
use perfectplay_problem::{Limits, Refusal, SolveError};
use perfectplay_search::Cancel;

use super::solver::{PilePairsSolver, largest_pile};
use crate::CoreBudget;
use crate::built_in::Context;

pub(super) fn tabulate(request: &TableRequest, watch: Watch) -> Result<ValueTable, Refusal> {
    if !request.parameters.is_empty() {
        return Err(Refusal::invalid("pile pairs takes no --param"));
    }
    let to = request.admit(2)?;
    // A lone pair may be larger, because its winner needs no Grundy value.
    largest_pile(&Limits::DEFAULT, request.method, 2).admit("--to", to as u64)?;
    let table = ValueTable::new(ValueKind::Grundy, vec!["a".into(), "b".into()], to);
    let mut tabulator = Tabulator::new(table, request, watch);
    let outcome = fill(&mut tabulator, request);
    Ok(tabulator.finish(outcome))
}

fn fill(tabulator: &mut Tabulator, request: &TableRequest) -> Result<(), SolveError> {
    let to = tabulator.table.to as u64;

    let solver = PilePairsSolver::new(to as u32);
    let (cancel, cores) = (&Cancel::default(), &CoreBudget::new(1));
    let context = Context { method: request.method, cancel, cores };
    for a in 0..=to {
        let value = solver.valuer(&[[a, to]], context)?;
        for b in 0..=to {
            tabulator.push(value([a, b])?.0.into())?;
        }
    }
    Ok(())
}
