//! Values the small states of a rules file in ascending order, on this thread.

use std::time::Instant;

use perfectplay_problem::text::quoted;
use perfectplay_problem::value_table::{
    FoundPeriod, State, TableRequest, Tabulator, ValueKind, ValueTable, Watch,
};
use perfectplay_problem::{Limits, Refusal, RefusalCode, SolveError};
use perfectplay_rules::{Ask, Data, Fallible, Fault, FaultKind, Parts, Play, Source, evaluate};

use super::local::{LocalAllowance, finish, try_finish};
use super::refusal::refusal;
use super::search::Search;
use super::store::CaseBudget;
use super::{Period, Rules, RulesSolver};

/// How far a table goes before the first attempt at a proof.
const FIRST_ATTEMPT: usize = 100;
const LONGEST: usize = TableRequest::LONGEST as usize;
/// No table remembers a fault, so each state that leads to one is searched all the way down to it.
/// That takes quadratic time, of which this allows a few seconds.
const MOST_POLLS_FOR_FAULTS: usize = 20_000;

pub(super) fn tabulate(
    rules: &Rules,
    request: &TableRequest,
    watch: Watch,
) -> Result<ValueTable, Refusal> {
    let (names, parameters) = (integer_names(rules)?, parameters(rules, request)?);
    let refuse = |fault: Fault| refusal(&fault, &rules.source);
    let limits = Limits { max_case_time: request.max_case_time, ..Limits::DEFAULT };
    let solver = RulesSolver::new(&limits, request.table_memory);
    let mut session = solver.session(rules.case(Data::None), request.method);
    let budget = session.budget.clone();
    let workspace = finish(session.workspace_for(&rules.source)).map_err(refuse)?;
    workspace.machine.use_parameters(parameters).map_err(refuse)?;
    let (mut search, _) = workspace.search().map_err(refuse)?;

    let is_provable = names.len() == 1 && can_prove_in_a_table(&mut search).map_err(refuse)?;
    let is_open_ended = is_provable && request.to.is_none();
    let to = if is_open_ended { FIRST_ATTEMPT } else { request.admit(names.len())? };
    let (kind, ask) = match rules.module.play() {
        Play::Normal => (ValueKind::Grundy, Ask::Grundy),
        Play::Misere => (ValueKind::Wins, Ask::Wins),
        Play::Scoring => (ValueKind::Score, Ask::Score),
    };
    let mut table = ValueTable::new(kind, names, to);
    table.is_provable = is_provable;
    let mut work = Work {
        tabulator: Tabulator::new(table, request, watch),
        search,
        ask,
        source: &rules.source,
        budget: &budget,
        polls_for_faults: 0,
    };
    let outcome = if is_open_ended { work.fill_until_proof() } else { work.fill() };
    Ok(work.tabulator.finish(outcome))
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

/// A value for each keyword-only parameter, or nothing where its default applies.
fn parameters(rules: &Rules, request: &TableRequest) -> Result<Vec<Option<Data>>, Refusal> {
    let names = rules.module.parameter_names();
    let mut given = vec![None; names.len()];
    for (name, expression) in &request.parameters {
        let wrong = |cause: &str| Refusal::invalid(format!("--param {}: {cause}", quoted(name)));
        let Some(place) = names.iter().position(|known| **known == **name) else {
            return Err(wrong("`moves` has no keyword-only parameter of that name"));
        };
        if given[place].is_some() {
            return Err(wrong("it is given twice"));
        }
        let value = finish(evaluate(expression, LocalAllowance::new(request.max_case_time)));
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
    Ok(given)
}

struct Work<'a, 'w> {
    tabulator: Tabulator<'w>,
    search: Search<'a>,
    ask: Ask,
    source: &'a Source,
    budget: &'a CaseBudget,
    polls_for_faults: usize,
}

impl Work<'_, '_> {
    fn fill(&mut self) -> Result<(), SolveError> {
        let (len, mut attempt) = (self.tabulator.table.whole_len(), FIRST_ATTEMPT);
        // An early proof makes all later values instant.
        while self.tabulator.table.is_provable && self.tabulator.table.len() < len {
            self.add_values(len.min(attempt + 1))?;
            if self.prove()?.is_some() {
                break;
            }
            attempt = next_attempt(attempt);
        }
        self.add_values(len)
    }

    fn fill_until_proof(&mut self) -> Result<(), SolveError> {
        loop {
            let to = self.tabulator.table.to;
            self.add_values(to + 1)?;
            if let Some(Period { preperiod, period }) = self.prove()? {
                // A proof may need less than the two periods that show the repeat.
                self.tabulator.table.to = (preperiod + 2 * period).clamp(to, LONGEST);
                return self.add_values(self.tabulator.table.whole_len());
            }
            if !self.tabulator.table.is_provable {
                // The faults say why no proof can come.
                if !self.tabulator.table.faults.is_empty() {
                    return Ok(());
                }
                let message = "no period can be proved for these moves: add --to, as in --to 100";
                return Err(Refusal::invalid(message).into());
            }
            if to == LONGEST {
                let message = "no period is proved yet, and no table can be longer";
                return Err(Refusal::new(RefusalCode::OverLimit, message).into());
            }
            self.tabulator.table.to = next_attempt(to).min(LONGEST);
        }
    }

    /// Looks for a proof in the values so far.
    fn prove(&mut self) -> Result<Option<Period>, SolveError> {
        let heaps = self.tabulator.table.len();
        let proof = try_finish(self.search.period_within(heaps), || self.tabulator.check())?;
        let proof = proof.map_err(|fault| refusal(&fault, self.source))?;
        if let Some(Period { preperiod, period }) = proof {
            let proved = FoundPeriod { preperiod, period, rise: 0, is_proved: true };
            self.tabulator.table.period = Some(proved);
        } else {
            let can_prove = finish(self.search.can_prove_period());
            self.tabulator.table.is_provable =
                can_prove.map_err(|fault| refusal(&fault, self.source))?;
        }
        Ok(proof)
    }

    /// Goes on until the table has `len` states.
    fn add_values(&mut self, len: usize) -> Result<(), SolveError> {
        let mut position = Parts::default();
        for index in self.tabulator.table.len()..len {
            position.clear();
            match self.tabulator.table.state(index) {
                State::One(n) => position.push_integers(&[n as i64]),
                State::Two(a, b) => position.push_integers(&[a as i64, b as i64]),
            }
            let (mut polls, mut first_pause) = (0, None);
            let value = try_finish(self.search.value(self.ask, &position), || {
                polls += 1;
                if first_pause.get_or_insert_with(Instant::now).elapsed()
                    > self.budget.max_case_time
                {
                    self.budget.note_out_of_time();
                }
                self.tabulator.check()
            })?;
            match value {
                Ok(value) => self.tabulator.push(value)?,
                Err(fault) => self.add_fault(&fault, polls)?,
            }
        }
        Ok(())
    }

    /// A mistake costs its state. A limit ends the table, since larger states would meet it too.
    fn add_fault(&mut self, fault: &Fault, polls: usize) -> Result<(), SolveError> {
        if matches!(fault.kind(), FaultKind::Limit | FaultKind::Memory) {
            return Err(refusal(fault, self.source).into());
        }
        self.search.machine.stop_all_calls();
        self.tabulator.push_fault(|| refusal(fault, self.source))?;
        self.polls_for_faults += polls;
        if self.polls_for_faults > MOST_POLLS_FOR_FAULTS {
            let message = "too many states lead to a fault in the rules";
            return Err(Refusal::new(RefusalCode::Rules, message).into());
        }
        Ok(())
    }
}

/// Subtracting factorials has a proof too, but only from more heaps than its largest take.
fn can_prove_in_a_table(search: &mut Search) -> Fallible<bool> {
    Ok(finish(search.least_heaps_for_proof())?.is_some_and(|heaps| heaps <= LONGEST as u64))
}

/// About an eighth further, so that all attempts together take linear time, and a round number.
fn next_attempt(to: usize) -> usize {
    (to + to / 8).next_multiple_of(10_usize.pow(to.ilog10() - 1))
}
