//! Runs `cases` as the parser of a file.

use std::io::{Read, Write};
use std::sync::Arc;
use std::time::Duration;

use perfectplay_problem::text::InputErrorCode::{Count, Syntax};
use perfectplay_problem::text::{Dialect, InputError, Location, printable};
use perfectplay_problem::{GameId, LineBreaks, Position, Reader, Refusal, Rewritten, Subtasks};
use perfectplay_rules::{Data, Fallible, Fault, FaultKind, Machine, Reading, Request};
use perfectplay_search::Allowance;

use super::bounds::SeenValues;
use super::input::Input;
use super::replay::LONGEST_TIME;
use super::scout::Scout;
use super::subtasks::SubtaskFinder;
use super::tape::Tape;
use super::transcript::Transcript;
use crate::Rules;
use crate::rules::local::{Asker, local_allowance};
use crate::rules::refusal::refusal;
use perfectplay_problem::Sample;

/// A `cases` that yields for ever would otherwise fill the disk with answers.
const MOST_CASES_WITHOUT_READING: u64 = 10_000_000;
/// What reading passes over, unless a word's alphabet has it. It is sorted.
const PUNCTUATION: [char; 3] = ['#', ',', ';'];
const WORD_READERS: [&str; 3] = ["read_choice", "read_grid", "read_word"];

/// The cases of one file, each with the place where it starts.
pub(crate) struct Cases<R> {
    rules: Rules,
    input: Input<R>,
    allowance: Arc<Allowance>,
    machine: Option<Machine>,
    asker: Asker,
    scout: Scout,
    subtasks: SubtaskFinder,
    seen: Option<SeenValues>,
    tape: Option<Tape>,
    last_case: Data,
    /// Where the last case has started.
    last_start: Option<Location>,
    cases_without_reading: u64,
    /// If not, a `#` always starts a comment, and no scout is needed.
    may_read_words: bool,
    has_ended: bool,
}

/// Why a function that reads cannot go on: `cases`, a checker or an interactor.
pub(super) enum Obstacle {
    Input(InputError),
    Rules(Fault),
}

impl From<Fault> for Obstacle {
    fn from(fault: Fault) -> Self {
        Self::Rules(fault)
    }
}

impl From<InputError> for Obstacle {
    fn from(error: InputError) -> Self {
        Self::Input(error)
    }
}

impl<R: Read> Cases<R> {
    /// The rules may run for `longest_time` between two reads.
    pub(crate) fn new(source: R, rules: &Rules, longest_time: Duration) -> Self {
        Self {
            rules: rules.clone(),
            input: Input::new(source, Dialect::Input),
            allowance: local_allowance(longest_time),
            machine: None,
            asker: Asker::new(&rules.tables, longest_time),
            scout: Scout::default(),
            subtasks: SubtaskFinder::new(rules, longest_time),
            seen: None,
            last_case: Data::None,
            tape: None,
            last_start: None,
            cases_without_reading: 0,
            may_read_words: WORD_READERS
                .iter()
                .any(|name| rules.source.text().as_str().contains(name)),
            has_ended: false,
        }
    }

    fn start_machine(&self) -> Fallible<Machine> {
        let mut machine = Machine::alone(Arc::clone(&self.rules.module), &self.allowance)?;
        machine.start_cases()?;
        Ok(machine)
    }

    fn read_case(&mut self) -> Result<Option<Data>, Obstacle> {
        let machine = match self.machine {
            Some(ref mut machine) => machine,
            None => self.machine.insert(self.start_machine()?),
        };
        self.allowance.restart_clock();
        loop {
            let reading = machine.read_on(&mut self.asker)?;
            self.scout.read_on(&mut self.asker);
            let request = match reading {
                Reading::Wants(request) => request,
                Reading::Case(case) => {
                    self.input.refuse_split_number()?;
                    return Ok(Some(case));
                }
                Reading::Done => return Ok(None),
            };
            let before = self.input.tokens.location();
            let data = if request == Request::AtEnd
                && self.may_read_words
                && punctuation(&mut self.input)?
                    .is_some_and(|next| self.scout.reads(machine, next, &mut self.asker))
            {
                Data::Bool(false)
            } else {
                self.input.take(&request, machine.without())?
            };
            if self.input.tokens.location() != before {
                self.allowance.restart_clock();
            }
            if let Some(seen) = &mut self.seen
                && let Some(span) = machine.span()
            {
                seen.note(span, &request, machine.without(), &data);
            }
            if let Some(tape) = &mut self.tape {
                tape.push(machine.span(), &request, &data);
            }
            self.scout.supply(&request, &data);
            machine.supply(&request, &data)?;
        }
    }

    /// Checks what is left once `cases` has ended.
    fn check_end(&mut self) -> Result<(), InputError> {
        if let Some(token) = self.input.tokens.next_token(100)? {
            let message = format!("there is data after the last case: {}", token.shown());
            return Err(InputError::at(token.location, Count, message));
        }
        match self.last_start {
            Some(_) => Ok(()),
            None => Err(InputError::at(Location::START, Count, "the input holds no case")),
        }
    }

    fn explain(&self, stop: Obstacle, start: Location) -> InputError {
        let source = &self.rules.source;
        match stop {
            Obstacle::Input(mut error) => {
                let span = self.machine.as_ref().and_then(Machine::span);
                if let (Syntax | Count, Some(span)) = (error.code, span) {
                    let (name, (line, _)) = (printable(source.name()), source.place(span));
                    error.message += &format!(" ({name}:{line})");
                }
                error
            }
            Obstacle::Rules(fault) if fault.kind() == FaultKind::Assertion => {
                let message =
                    format!("the input breaks a constraint: {}", fault.on_one_line(source));
                InputError::invalid(start, printable(&message))
            }
            Obstacle::Rules(fault) => InputError::refused(start, &refusal(&fault, source)),
        }
    }
}

pub(super) fn case_of(position: &Position) -> Option<Data> {
    if let Position::Rules(case) = position { Some(case.data().clone()) } else { None }
}

/// Reads a legal input. The cases come from its text, so the answers are surely those of the text.
pub(super) fn record(rules: &Rules, text: Vec<u8>) -> Option<(Tape, Sample)> {
    let mut cases = Cases::new(&text[..], rules, LONGEST_TIME);
    cases.tape = Some(Tape::default());
    let positions = cases.by_ref().map(|item| Some(item.ok()?.1)).collect::<Option<_>>()?;
    let tape = cases.tape.take()?;
    drop(cases);
    let sizes = tape.sizes(rules);
    Some((tape, Sample { text, positions, sizes }))
}

/// The `#` or the like with which the input goes on, if it does.
fn punctuation(input: &mut Input<impl Read>) -> Result<Option<char>, Obstacle> {
    let next = input
        .tokens
        .seek_token(&PUNCTUATION, true)
        .map_err(|error| Obstacle::Input(error.into()))?;
    Ok(next.filter(|next| PUNCTUATION.contains(next)))
}

impl<R: Read> Reader for Cases<R> {
    fn game(&self) -> Option<GameId> {
        Some(GameId::Rules)
    }

    fn buffered_bytes(&self) -> usize {
        self.input.tokens.buffered_bytes()
    }

    fn subtasks(&mut self) -> Result<Subtasks, Refusal> {
        self.subtasks.subtasks_of(&self.last_case)
    }

    fn rewrite(
        &mut self,
        breaks: LineBreaks,
        out: &mut dyn Write,
    ) -> Result<Rewritten, InputError> {
        self.input.transcript = Some((breaks, Transcript::default()));
        self.seen = Some(SeenValues::default());
        loop {
            let item = self.next().transpose()?;
            let (_, transcript) = self.input.transcript.as_mut().expect("it was set above");
            if item.is_none() {
                transcript.finish();
            }
            out.write_all(&transcript.text)?;
            transcript.text.clear();
            if self.has_ended {
                let has_other_layout = transcript.has_other_layout;
                let bounds = self.seen.take().unwrap_or_default().bounds(&self.rules.source);
                return Ok(Rewritten { bounds, has_other_layout });
            }
        }
    }
}

impl<R: Read> Iterator for Cases<R> {
    type Item = Result<(Location, Position), InputError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.has_ended {
            return None;
        }
        let mut read = self.read_case();
        let (own_start, range_error) = (self.input.start.take(), self.input.range_error.take());
        let start = own_start.or(self.last_start).unwrap_or(Location::START);
        self.cases_without_reading =
            if own_start.is_some() { 0 } else { self.cases_without_reading + 1 };
        if self.cases_without_reading > MOST_CASES_WITHOUT_READING {
            let message = format!(
                "`cases` yields more than {MOST_CASES_WITHOUT_READING} cases without reading"
            );
            read =
                Err(Fault::limit(message).at(self.machine.as_ref().and_then(Machine::span)).into());
        }
        self.has_ended = !matches!(read, Ok(Some(_)));
        match (read, range_error) {
            (Ok(Some(case)), range_error) => {
                (self.last_start, self.last_case) = (Some(start), case.clone());
                Some(range_error.map_or_else(|| Ok((start, self.rules.case(case).into())), Err))
            }
            (Ok(None), range_error) => range_error.or_else(|| self.check_end().err()).map(Err),
            // Whatever has gone wrong after a value out of range is most likely its doing.
            (Err(_), Some(mut range_error)) => {
                range_error.message += "; reading stops here";
                Some(Err(range_error))
            }
            (Err(stop), None) => Some(Err(self.explain(stop, start))),
        }
    }
}
