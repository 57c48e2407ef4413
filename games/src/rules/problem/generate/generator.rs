//! Runs `cases` on drawn values, one case at a time.

use std::sync::Arc;
use std::time::Duration;

use perfectplay_problem::{Limits, Refusal, RefusalCode, Rng};
use perfectplay_rules::{Data, Fault, FaultKind, Machine, Reading, Request};
use perfectplay_search::Game;

use super::draw::{Draws, Earlier, Rounds};
use super::recipe::Recipe;
use super::scale::Site;
use super::solving::StepSolver;
use super::window::Spread;
use crate::Rules;
use crate::rules::local::local_allowance;
use crate::rules::problem::replay::Replay;
use crate::rules::problem::subtasks::SubtaskFinder;
use crate::rules::problem::tape::{Tape, TapedRead, data_of};
use crate::rules::problem::transcript::ends_line;
use crate::rules::refusal::refusal;

/// The size of the largest input.
pub(super) const MOST_BYTES: u64 = 16 << 20;
/// What drawing costs beyond the rules' own steps.
const CASE_STEPS: u64 = 600;
const READ_STEPS: u64 = 80;
const VALUE_STEPS: u64 = 20;
/// The most that `cases` may take for one case.
const READING_STEPS: u64 = 500_000_000;
/// The most that its questions may take.
const ASKING_STEPS: u64 = 50_000_000;
/// How often a case is drawn again from its last line on, without getting further.
const LINE_TRIES: u32 = 3;

/// Why there is no case.
#[derive(Debug, thiserror::Error)]
pub(super) enum Failure {
    #[error("it takes too much work or space")]
    TooLarge,
    /// The draw is illegal, for this reason.
    #[error("{0}")]
    Rejected(String),
    /// Nothing else should be drawn either.
    #[error("{0}")]
    Fatal(Refusal),
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        if refusal.code() == RefusalCode::OverLimit { Self::TooLarge } else { Self::Fatal(refusal) }
    }
}

/// Splits off the error that ends all drawing from the one that concerns a single draw.
pub(super) fn unless_fatal<T>(drawn: Result<T, Failure>) -> Result<Result<T, Failure>, Refusal> {
    match drawn {
        Err(Failure::Fatal(refusal)) => Err(refusal),
        drawn => Ok(drawn),
    }
}

/// What `cases` reads up to a case, and all that it then yields before it reads again.
#[derive(Default)]
pub(super) struct DrawnCase {
    pub(super) tape: Tape,
    /// It is empty only at the end of a file.
    pub(super) cases: Vec<Data>,
    /// About the size of its text.
    pub(super) bytes: u64,
}

/// A run of `cases` between two drawn cases.
#[derive(Clone)]
pub(super) struct Cursor {
    machine: Machine,
    /// What it has asked for, and waits for.
    wants: Option<Request>,
    rounds: Rounds,
    pub(super) is_done: bool,
}

/// A place in a file from which cases can be tried. A copy of the machine for each would take
/// quadratic time, so it keeps an older one and the reads since.
#[derive(Clone)]
pub(super) struct Bookmark {
    saved: Cursor,
    copy_steps: u64,
    since: Vec<Tape>,
    /// A cursor at the place, until it is used.
    ready: Option<Cursor>,
    rounds: Rounds,
    pub(super) is_done: bool,
}

impl Bookmark {
    /// Moves it past `tape`, which has led to `cursor`.
    pub(super) fn advance(&mut self, cursor: Cursor, tape: Tape) {
        (self.rounds, self.is_done) = (cursor.rounds.clone(), cursor.is_done);
        self.since.push(tape);
        if self.since.len() as u64 * CASE_STEPS > self.copy_steps {
            self.copy_steps = cursor.machine.bytes() as u64 / 16;
            (self.saved, self.since) = (cursor.clone(), Vec::new());
        }
        self.ready = Some(cursor);
    }
}

pub(super) struct Generator<'a> {
    pub(super) rules: &'a Rules,
    pub(super) rng: Rng,
    pub(super) may_go_on: &'a dyn Fn() -> bool,
    pub(super) solver: StepSolver,
    /// All work so far. It is counted in steps and not timed, so that a seed gives the same tests on
    /// every machine.
    pub(super) steps: u64,
    /// The part of it that has gone into solving.
    pub(super) solving_steps: u64,
    /// The start of a file.
    pub(super) start: Bookmark,
    /// Every site that has read so far, in a legal case or not.
    pub(super) sites: Vec<Site>,
    subtasks: SubtaskFinder,
}

impl<'a> Generator<'a> {
    pub(super) fn new(
        rules: &'a Rules,
        rng: Rng,
        may_go_on: &'a dyn Fn() -> bool,
    ) -> Result<Self, Refusal> {
        let refused = |fault: Fault| refusal(&fault, &rules.source);
        let allowance = local_allowance(Duration::MAX);
        let mut machine = Machine::alone(Arc::clone(&rules.module), &allowance).map_err(refused)?;
        machine.start_cases().map_err(refused)?;
        let (rounds, since, ready) = <(Rounds, _, _)>::default();
        let saved = Cursor { machine, wants: None, rounds: rounds.clone(), is_done: false };
        Ok(Self {
            rules,
            rng,
            may_go_on,
            solver: StepSolver::new(rules, StepSolver::MEMORY)?,
            steps: 0,
            solving_steps: 0,
            sites: Vec::new(),
            start: Bookmark { saved, copy_steps: 0, since, ready, rounds, is_done: false },
            subtasks: SubtaskFinder::new(rules, Limits::DEFAULT.max_case_time),
        })
    }

    /// The answers to `cases`, a line for each, if that takes at most so many steps.
    pub(super) fn solve(&mut self, cases: &[Data], most_steps: u64) -> Result<String, Failure> {
        let (answer, steps) = self.solver.answer(cases, most_steps);
        (self.steps, self.solving_steps) = (self.steps + steps, self.solving_steps + steps);
        Ok(answer?)
    }

    /// The case that follows `place`. It has the values of `guide`, as far as they go and
    /// as near as is legal, and the others by `recipe`.
    pub(super) fn draw(
        &mut self,
        place: &mut Bookmark,
        recipe: &Recipe,
        guide: &Tape,
        subtask: Option<usize>,
    ) -> Result<(DrawnCase, Cursor), Failure> {
        // An assert in a loop is mostly about the last line alone, and a long case would never pass
        // if all of it were drawn again.
        let (mut kept, mut tries, last_step) = (None::<Tape>, 0, self.steps + READING_STEPS / 25);
        loop {
            let (mut drawn, cursor) =
                self.draw_once(place, recipe, kept.as_ref().unwrap_or(guide), subtask);
            let may_go_on = guide.0.is_empty()
                && drawn.cases.is_empty()
                && drawn.tape.0.len() > 4
                && tries < LINE_TRIES
                && self.steps < last_step;
            if !may_go_on || !matches!(cursor, Err(Failure::Rejected(_))) {
                return Ok((drawn, cursor?));
            }
            let reads = &mut drawn.tape.0;
            reads.pop();
            reads.truncate(
                reads.iter().rposition(|read| ends_line(&read.request)).map_or(0, |end| end + 1),
            );
            tries = if kept.is_some_and(|kept| kept.0.len() < reads.len()) { 0 } else { tries + 1 };
            kept = Some(drawn.tape);
        }
    }

    /// The same with no second try. After a failure, the case has the reads that led to it.
    pub(super) fn draw_once(
        &mut self,
        place: &mut Bookmark,
        recipe: &Recipe,
        guide: &Tape,
        subtask: Option<usize>,
    ) -> (DrawnCase, Result<Cursor, Failure>) {
        let mut drawn = DrawnCase::default();
        let cursor = self.cursor_at(place).and_then(|mut cursor| {
            self.read(&mut cursor, recipe, guide, &mut drawn)?;
            self.admit(&drawn, subtask).map(|()| cursor)
        });
        (drawn, cursor)
    }

    fn admit(&mut self, drawn: &DrawnCase, subtask: Option<usize>) -> Result<(), Failure> {
        for (case, subtask) in
            drawn.cases.iter().flat_map(|case| subtask.map(|index| (case, index)))
        {
            self.steps += CASE_STEPS / 4 + drawn.bytes;
            if !self.subtasks.fits(subtask, case)? {
                return Err(Failure::Rejected("no drawn case fits it".to_owned()));
            }
        }
        Ok(())
    }

    fn cursor_at(&mut self, place: &mut Bookmark) -> Result<Cursor, Failure> {
        if !(self.may_go_on)() {
            return Err(Failure::Fatal(Refusal::new(RefusalCode::Unsolved, "interrupted")));
        }
        if place.is_done {
            return Err(Failure::Rejected("the file has ended".to_owned()));
        }
        self.steps += CASE_STEPS;
        if let Some(cursor) = place.ready.take() {
            return Ok(cursor);
        }
        self.steps += place.copy_steps;
        let mut cursor = place.saved.clone();
        for tape in &place.since {
            let unused = Recipe::plain(Default::default(), Spread::Least);
            self.read(&mut cursor, &unused, tape, &mut DrawnCase::default())?;
        }
        Ok(Cursor { rounds: place.rounds.clone(), ..cursor })
    }

    fn read(
        &mut self,
        cursor: &mut Cursor,
        recipe: &Recipe,
        guide: &Tape,
        drawn: &mut DrawnCase,
    ) -> Result<(), Failure> {
        let fuel = cursor.machine.fuel();
        let used = fuel.used();
        fuel.allowance().set_fuel(READING_STEPS);
        self.solver.set_steps(ASKING_STEPS);
        let read = self.read_uncounted(cursor, recipe, guide, drawn);
        self.steps += cursor.machine.fuel().used() - used + ASKING_STEPS - self.solver.steps_left();
        read.map_err(|fault| match fault.kind() {
            FaultKind::Assertion => Failure::Rejected(fault.on_one_line(&self.rules.source)),
            _ => refusal(&fault, &self.rules.source).into(),
        })?
    }

    fn read_uncounted(
        &mut self,
        Cursor { machine, wants, rounds, is_done }: &mut Cursor,
        recipe: &Recipe,
        guide: &Tape,
        drawn: &mut DrawnCase,
    ) -> Result<Result<(), Failure>, Fault> {
        let (mut replay, mut earlier) = (Replay::of(guide), Earlier::default());
        while drawn.bytes <= MOST_BYTES {
            let request = match wants.take().map_or_else(
                || machine.read_on(&mut self.solver),
                |request| Ok(Reading::Wants(request)),
            )? {
                Reading::Wants(request) if drawn.cases.is_empty() => request,
                Reading::Case(case) => {
                    // Its answer needs room too.
                    drawn.bytes += if drawn.cases.is_empty() { 0 } else { 16 };
                    drawn.cases.push(case);
                    continue;
                }
                Reading::Wants(request) => {
                    *wants = Some(request);
                    return Ok(Ok(()));
                }
                Reading::Done => {
                    *is_done = true;
                    return Ok(Ok(()));
                }
            };
            let (span, without) = (machine.span(), machine.without());
            let mut draws = Draws {
                rng: &mut self.rng,
                recipe,
                tape: &drawn.tape,
                earlier: &mut earlier,
                rounds,
                steps: &mut self.steps,
            };
            let values =
                replay.follow(span, &request, without, || draws.draw(span, &request, without));
            let Some(values) = values else {
                let fault = Fault::new("no value can be drawn here").at(span);
                return Ok(Err(Failure::Rejected(fault.on_one_line(&self.rules.source))));
            };
            rounds.has_ended |= request == Request::AtEnd && values == [0];
            self.steps += READ_STEPS + VALUE_STEPS * values.len() as u64;
            let read = TapedRead::new(span, request, values);
            drawn.bytes += read.bytes();
            if !self.sites.contains(&Site::of(&read)) {
                self.sites.push(Site::of(&read));
            }
            machine.supply(&read.request, &data_of(&read))?;
            drawn.tape.0.push(read);
        }
        Ok(Err(Failure::TooLarge))
    }
}
