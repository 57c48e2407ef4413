//! Values the small states of a rules file in ascending order, on this thread.

use std::cell::{RefCell, RefMut};
use std::sync::Arc;

use perfectplay_problem::text::quoted;
use perfectplay_problem::value_table::{
    Coordinates, FoundPeriod, TableRequest, Tabulator, ValueKind, ValueTable, Watch,
};
use perfectplay_problem::{Method, Refusal, RefusalCode, SolveError};
use perfectplay_rules::{Data, Fault, Machine, SharedCode, Source, evaluate};
use perfectplay_search::Game;
use perfectplay_search::{
    Allowance, Budget, Cancel, Parts, Period, STEPS_PER_PAUSE, Search, Side, Stop, Table,
};

use super::Rules;
use super::local::local_allowance;
use super::refusal::refusal;
use super::table_values::{kind_of, value_of};
use super::worker::speed_of;

/// How far a table goes before the first attempt at a proof.
const FIRST_ATTEMPT: usize = 100;
const LONGEST: usize = TableRequest::LONGEST as usize;
/// No table remembers a fault, so each state that leads to one is searched all the way down to it.
/// That takes quadratic time, of which this allows a few seconds.
const MOST_STEPS_FOR_FAULTS: u64 = 1_000_000_000;

pub(super) fn tabulate(
    rules: &Rules,
    request: &TableRequest,
    watch: Watch,
) -> Result<ValueTable, Refusal> {
    let (names, (parameters, side)) = (integer_names(rules)?, parameters(rules, request)?);
    let kind = kind_of(&rules.module, side.is_some());
    let refuse = |fault: Fault| refusal(&fault, &rules.source);
    let budget = Budget::new(request.table_memory);
    let allowance = Allowance::new(&budget, request.max_case_time, Arc::new(Cancel::default()));
    let mut machine = Machine::alone(Arc::clone(&rules.module), &allowance).map_err(refuse)?;
    machine.use_parameters(parameters).map_err(refuse)?;
    let values = Table::new(&Arc::default(), 0, &allowance).map_err(SolveError::from)?;
    if request.method == Method::Direct {
        machine.use_code(&SharedCode::new(false));
    }
    let mut search =
        Search::new(&machine, &values, speed_of(request.method)).map_err(SolveError::from)?;

    // Subtracting factorials has a proof too, but only from more heaps than its largest take.
    let least_heaps = match search
        .shortcut()
        .filter(|_| names.len() == 1 && matches!(kind, ValueKind::Grundy | ValueKind::Wins))
    {
        Some(shortcut) => shortcut.least_heaps_for_proof(&mut machine).map_err(SolveError::from)?,
        None => None,
    };
    let is_provable = least_heaps.is_some_and(|heaps| heaps <= LONGEST as u64);
    let is_open_ended = is_provable && request.to.is_none();
    let to = if is_open_ended { FIRST_ATTEMPT } else { request.admit(names.len())? };
    let mut table = ValueTable::new(kind, names, to);
    table.is_provable = is_provable;
    let (tabulator, ending) =
        (RefCell::new(Tabulator::new(table, request, watch)), RefCell::new(None));
    let check = || {
        tabulator.borrow_mut().check().map_err(|error| {
            ending.replace(Some(error));
            Stop::Cancelled
        })
    };
    let outcome = {
        let mut search = search;
        search.watch(&check);
        let mut filling = Filling {
            tabulator: &tabulator,
            machine,
            search,
            side: side.unwrap_or_default(),
            source: &rules.source,
            steps_for_faults: 0,
        };
        if is_open_ended { filling.fill_until_proof() } else { filling.fill() }
    };
    Ok(tabulator.into_inner().finish(ending.into_inner().map_or(outcome, Err)))
}

fn integer_names(rules: &Rules) -> Result<Vec<String>, Refusal> {
    let takes = match rules.module.state_names() {
        Some(names @ ([_] | [_, _])) => {
            return Ok(names.iter().map(|name| name.to_string()).collect());
        }
        Some(names) => format!("{} values", names.len()),
        None => "any number of values".to_owned(),
    };
    Err(Refusal::invalid(format!(
        "a table is for games of one or two integers, but `moves` takes {takes}"
    )))
}

/// A value for each keyword-only parameter, or nothing where its default applies; and who moves.
fn parameters(
    rules: &Rules,
    request: &TableRequest,
) -> Result<(Vec<Option<Data>>, Option<Side>), Refusal> {
    let names = rules.module.parameter_names();
    let (mut given, mut side) = (vec![None; names.len()], None);
    for (name, expression) in &request.parameters {
        let wrong = |cause: &str| Refusal::invalid(format!("--param {}: {cause}", quoted(name)));
        if name == "player" && rules.module.play().partisan && side.is_none() {
            side = Some(match expression.trim() {
                "0" => Side::Left,
                "1" => Side::Right,
                _ => return Err(wrong("it must be 0 or 1")),
            });
            continue;
        }
        let Some(place) = names.iter().position(|known| **known == **name) else {
            return Err(wrong("`moves` has no keyword-only parameter of that name"));
        };
        if given[place].is_some() {
            return Err(wrong("it is given twice"));
        }
        let value = evaluate(expression, &local_allowance(request.max_case_time));
        given[place] = Some(value.map_err(|fault| {
            wrong(&format!(
                "{}; write integers, strings, lists or tuples, as in Python",
                fault.message()
            ))
        })?);
    }
    for (place, name) in names.iter().enumerate() {
        if given[place].is_none() && !rules.module.has_default(place) {
            return Err(Refusal::invalid(format!(
                "`moves` needs a value for `{name}`: add --param {name}=VALUE"
            )));
        }
    }
    Ok((given, side))
}

struct Filling<'a, 'w> {
    /// The search shows it to its watcher too.
    tabulator: &'a RefCell<Tabulator<'w>>,
    machine: Machine,
    search: Search<'a>,
    side: Side,
    source: &'a Source,
    steps_for_faults: u64,
}

impl Filling<'_, '_> {
    fn table(&self) -> RefMut<'_, ValueTable> {
        RefMut::map(self.tabulator.borrow_mut(), |tabulator| &mut tabulator.table)
    }

    fn fill(&mut self) -> Result<(), SolveError> {
        let (len, mut attempt) = (self.table().whole_len(), FIRST_ATTEMPT);
        // An early proof makes all later values instant.
        while self.table().is_provable && attempt < len {
            self.add_values(attempt + 1)?;
            if self.prove()?.is_some() {
                return self.add_values(len);
            }
            attempt = next_attempt(attempt);
        }
        self.add_values(len)?;
        if self.table().is_provable { self.prove().map(drop) } else { Ok(()) }
    }

    fn fill_until_proof(&mut self) -> Result<(), SolveError> {
        loop {
            let to = self.table().to;
            self.add_values(to + 1)?;
            if let Some(Period { preperiod, period }) = self.prove()? {
                // A proof may need less than the two periods that show the repeat.
                let to = (preperiod + 2 * period).clamp(to, LONGEST);
                self.table().to = to;
                return self.add_values(to + 1);
            }
            if !self.table().is_provable {
                // The faults say why no proof can come.
                if !self.table().faults.is_empty() {
                    return Ok(());
                }
                let message = "no period can be proved for these moves: add --to, as in --to 100";
                return Err(Refusal::invalid(message).into());
            }
            if to == LONGEST {
                let message = "no period is proved yet, and no table can be longer";
                return Err(Refusal::new(RefusalCode::OverLimit, message).into());
            }
            self.table().to = next_attempt(to).min(LONGEST);
        }
    }

    /// Looks for a proof in the values so far.
    fn prove(&mut self) -> Result<Option<Period>, SolveError> {
        let (heaps, fuel) = (self.table().len(), self.machine.fuel());
        let shortcut = self.search.shortcut().expect("it has made the table provable");
        fuel.allowance().restart_clock();
        let proof = shortcut.period_within(fuel, heaps)?;
        let is_provable = proof.is_some() || shortcut.can_prove_period(fuel)?;
        let mut table = self.table();
        table.is_provable = is_provable;
        table.period = proof.map(|Period { preperiod, period }| FoundPeriod {
            preperiod,
            period,
            rise: 0,
            is_proved: true,
        });
        Ok(proof)
    }

    /// Goes on until the table has `len` states.
    fn add_values(&mut self, len: usize) -> Result<(), SolveError> {
        let (mut position, first) = (Parts::default(), self.table().len());
        let kind = self.table().kind;
        for index in first..len {
            position.clear();
            match self.table().state(index) {
                Coordinates::One(n) => position.push_integers(&[n as i64]),
                Coordinates::Two(a, b) => position.push_integers(&[a as i64, b as i64]),
            }
            let steps_before = self.machine.fuel().used();
            self.machine.fuel().allowance().restart_clock();
            match value_of(&mut self.search, &mut self.machine, kind, &position, self.side) {
                Ok((value, None)) => self.tabulator.borrow_mut().push(value)?,
                Ok((value, Some(exact))) => self.tabulator.borrow_mut().push_exact(value, exact)?,
                Err(fault) => self.add_fault(&fault, self.machine.fuel().used() - steps_before)?,
            }
        }
        Ok(())
    }

    /// A mistake costs its state. A limit ends the table, since larger states would meet it too.
    fn add_fault(&mut self, fault: &Fault, steps: u64) -> Result<(), SolveError> {
        if fault.kind().is_limit() {
            return Err(refusal(fault, self.source).into());
        }
        self.tabulator.borrow_mut().push_fault(|| refusal(fault, self.source))?;
        self.steps_for_faults += steps.saturating_sub(STEPS_PER_PAUSE as u64);
        if self.steps_for_faults > MOST_STEPS_FOR_FAULTS {
            let message = "too many states lead to a fault in the rules";
            return Err(Refusal::new(RefusalCode::Rules, message).into());
        }
        Ok(())
    }
}

/// About an eighth further, so that all attempts together take linear time, and a round number.
fn next_attempt(to: usize) -> usize {
    (to + to / 8).next_multiple_of(10_usize.pow(to.ilog10() - 1))
}
