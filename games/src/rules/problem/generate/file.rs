//! Runs `cases` on drawn values, to make one file that the solver can answer.

use std::mem;
use std::sync::Arc;
use std::time::Duration;

use perfectplay_problem::{Limits, Rng};
use perfectplay_rules::{Data, Fault, FaultKind, Machine, Reading};

use super::outcomes::AnswerTally;
use super::scale::{Extent, Extents, Scale, Site};
use super::values::{Draws, EarlierDraws, MOST_ROUNDS, Spread};
use super::work::{Failure, Work};
use crate::Rules;
use crate::rules::CaseWorker;
use crate::rules::local::local_allowance;
use crate::rules::problem::subtasks::SubtaskFinder;
use crate::rules::problem::transcript::{Place, Transcript, ends_line};
use crate::rules::refusal::refusal;

/// The size of the largest input, and of its answers.
const MOST_BYTES: usize = 4 << 20;
/// How often one case is drawn before the file is given up.
const MOST_REJECTIONS: u32 = 500;
/// How often its last line is drawn, before all of it is. Each earlier value adds one.
const MOST_LINE_REJECTIONS: usize = 8;
/// How often it is drawn in search of a rarer answer.
const MOST_REDRAWS: u32 = 5_000;
/// What a drawn case, and a byte or an excluded value, cost beyond the rules' own steps.
const CASE_STEPS: u64 = 200;
const BYTE_STEPS: u64 = 4;

/// What is wanted of a file.
#[derive(Clone, Copy)]
pub(super) struct FileSpec<'a> {
    pub(super) scale: &'a Scale,
    pub(super) spread: Spread,
    /// These sites are drawn at the top of the scale instead.
    pub(super) at_top: &'a [Site],
    /// The subtask that each case must fit.
    pub(super) subtask: Option<usize>,
    pub(super) steps: u64,
    /// The answers of earlier files, if answers are to be balanced.
    pub(super) earlier: Option<&'a AnswerTally>,
}

pub(super) struct Drawn {
    pub(super) text: Vec<u8>,
    pub(super) outcomes: AnswerTally,
    pub(super) extents: Extents,
}

/// All that must be put back to draw a case again.
#[derive(Clone)]
struct Checkpoint {
    machine: Machine,
    history: EarlierDraws,
    text_len: usize,
    place: Place,
}

/// The draws of a rejected case before its last line. An `assert` in a loop is mostly about that
/// line alone, and a long case would never pass if all of it were drawn again.
#[derive(Default)]
struct KeptLines {
    values: Vec<Data>,
    history: EarlierDraws,
    /// How often the line after them has been rejected.
    rejections: usize,
}

struct Drawing<'a> {
    rules: &'a Rules,
    rng: &'a mut Rng,
    spec: FileSpec<'a>,
    work: Work<'a>,
    subtasks: SubtaskFinder,
    transcript: Transcript,
    outcomes: AnswerTally,
    kept: KeptLines,
}

pub(super) fn draw_file(
    rules: &Rules,
    rng: &mut Rng,
    spec: FileSpec,
    worker: &mut CaseWorker,
) -> Result<Drawn, Failure> {
    let failed = |fault: Fault| failure(&fault, rules);
    let allowance = local_allowance(Duration::MAX);
    let mut machine = Machine::alone(Arc::clone(&rules.module), &allowance).map_err(failed)?;
    machine.start_cases().map_err(failed)?;
    let mut state = Checkpoint {
        machine,
        history: EarlierDraws::default(),
        text_len: 0,
        place: Place::default(),
    };
    let mut drawing = Drawing {
        rules,
        rng,
        spec,
        work: Work { steps_left: spec.steps, worker },
        subtasks: SubtaskFinder::new(rules, Limits::DEFAULT.max_case_time),
        transcript: Transcript::default(),
        outcomes: AnswerTally::default(),
        kept: KeptLines::default(),
    };
    let mut answer_bytes = 0;
    while let Some(answer) = drawing.add_case(&mut state)? {
        drawing.outcomes.count(&answer);
        answer_bytes += answer.len();
        if answer_bytes > MOST_BYTES {
            return Err(Failure::TooLarge);
        }
        let more_cases = spec.scale.of(Site::Terminator).min(MOST_ROUNDS - 1);
        if drawing.outcomes.total() == more_cases + 1 && drawing.try_to_end(&state) {
            let extent = Extent { size: more_cases, room: MOST_ROUNDS - 1 };
            state.history.extents.insert(Site::Terminator, extent);
            break;
        }
    }
    let Drawing { mut transcript, outcomes, .. } = drawing;
    transcript.finish();
    Ok(Drawn { text: transcript.text, outcomes, extents: state.history.extents })
}

fn failure(fault: &Fault, rules: &Rules) -> Failure {
    match fault.kind() {
        FaultKind::Assertion => Failure::Rejected(fault.on_one_line(&rules.source)),
        _ => refusal(fault, &rules.source).into(),
    }
}

impl Drawing<'_> {
    /// Draws until a case passes, and returns its answer; or nothing once `cases` has ended.
    fn add_case(&mut self, state: &mut Checkpoint) -> Result<Option<String>, Failure> {
        let copy_steps = CASE_STEPS + state.machine.compact() as u64 / 32;
        // The first case of a file at the top of its scale is there to meet a bound.
        let may_balance = self.outcomes.total() > 0 || self.spec.at_top.is_empty();
        let wants_rare_answer =
            self.spec.earlier.is_some() && may_balance && self.rng.draw(0..=2) > 0;
        let (mut rejections, mut redraws, mut last_rejection) = (0, 0, None);
        // These include the rejections of a single line.
        let mut all_rejections = 0;
        loop {
            let mut tried = state.clone();
            self.transcript.text.truncate(state.text_len);
            self.transcript.place = state.place;
            let answer = match self
                .work
                .spend(copy_steps)
                .and_then(|()| self.try_case(&mut tried, rejections, redraws))
            {
                Err(rejection @ Failure::Rejected(_))
                    if rejections < MOST_REJECTIONS * (1 + redraws) =>
                {
                    rejections += u32::from(self.kept.values.is_empty());
                    (last_rejection, all_rejections) = (Some(rejection), all_rejections + 1);
                    continue;
                }
                // The rejections have used up the work, and not the size.
                Err(Failure::TooLarge) if all_rejections > 100 => {
                    return Err(last_rejection.unwrap_or(Failure::TooLarge));
                }
                answer => answer?,
            };
            let has_read = self.transcript.text.len() > state.text_len;
            let has_spare_work =
                redraws < MOST_REDRAWS && self.work.steps_left > self.spec.steps / 2;
            if wants_rare_answer && has_read && has_spare_work && self.is_usual(answer.as_deref()) {
                redraws += 1;
                continue;
            }
            *state = Checkpoint {
                text_len: self.transcript.text.len(),
                place: self.transcript.place,
                ..tried
            };
            return Ok(answer);
        }
    }

    /// Offers `cases` values near zero. Returns whether it takes them as the end of the input.
    fn try_to_end(&mut self, state: &Checkpoint) -> bool {
        for size in [0].into_iter().chain([1; 15]) {
            let (mut tried, scale) = (state.clone(), Scale::uniform(size));
            let read =
                self.read_case(&mut tried, &mut KeptLines::default(), &scale, &|_| Spread::Even);
            if matches!(read, Ok(None)) && self.transcript.text.len() > state.text_len {
                return true;
            }
            self.transcript.text.truncate(state.text_len);
            self.transcript.place = state.place;
        }
        false
    }

    fn is_usual(&self, answer: Option<&str>) -> bool {
        let outcomes =
            if self.outcomes.total() > 0 { Some(&self.outcomes) } else { self.spec.earlier };
        outcomes.zip(answer).is_some_and(|(outcomes, answer)| outcomes.is_usual(answer))
    }

    fn try_case(
        &mut self,
        state: &mut Checkpoint,
        rejections: u32,
        redraws: u32,
    ) -> Result<Option<String>, Failure> {
        let FileSpec { spread, at_top, .. } = self.spec;
        // What the wanted spread cannot give, a wider one may. The sites at the top give way last.
        let spread_of = |site: Site| match (at_top.contains(&site), rejections) {
            (true, 0..30) if redraws == 0 => Spread::Top,
            (true, 0..60) => Spread::High,
            (false, 0..6) if redraws < 20 => spread,
            _ if rejections < 100 || rejections.is_multiple_of(2) => Spread::Even,
            _ => Spread::Low,
        };
        let Some(case) = self.read_case_or_keep_lines(state, &spread_of)? else {
            return match self.outcomes.total() {
                0 => Err(Failure::Rejected("`cases` yields no case".to_owned())),
                _ => Ok(None),
            };
        };
        if let Some(subtask) = self.spec.subtask
            && !self.subtasks.fits(subtask, &case)?
        {
            return Err(Failure::Rejected("no drawn case fits it".to_owned()));
        }
        self.work.answer(&self.rules.case(case)).map(Some)
    }

    fn read_case_or_keep_lines(
        &mut self,
        state: &mut Checkpoint,
        spread_of: &dyn Fn(Site) -> Spread,
    ) -> Result<Option<Data>, Failure> {
        let mut kept = mem::take(&mut self.kept);
        let kept_before = kept.values.len();
        let read = self.read_case(state, &mut kept, self.spec.scale, spread_of);
        kept.rejections = if kept.values.len() > kept_before { 1 } else { kept.rejections + 1 };
        if read.is_err()
            && kept.rejections < MOST_LINE_REJECTIONS + kept.values.len()
            && !kept.values.is_empty()
        {
            self.kept = kept;
        }
        read
    }

    /// Starts with the values that are `kept`, and adds each line to them once the next is begun.
    fn read_case(
        &mut self,
        state: &mut Checkpoint,
        kept: &mut KeptLines,
        scale: &Scale,
        spread_of: &dyn Fn(Site) -> Spread,
    ) -> Result<Option<Data>, Failure> {
        let Checkpoint { machine, history, .. } = state;
        let failed = |fault: Fault| failure(&fault, self.rules);
        if !kept.values.is_empty() {
            history.clone_from(&kept.history);
        }
        let mut draws = Draws { rng: self.rng, history, scale, spread_of };
        let (mut given, mut line, mut has_line_ended) = (0, Vec::new(), false);
        loop {
            let request = match self.work.read_on(machine).map_err(failed)? {
                Reading::Wants(request) => request,
                Reading::Case(case) => return Ok(Some(case)),
                Reading::Done => return Ok(None),
            };
            if has_line_ended && !line.is_empty() {
                kept.values.append(&mut line);
                kept.history.clone_from(draws.history);
            }
            let data = match kept.values.get(given) {
                Some(data) => data.clone(),
                None => {
                    let without = machine.without().values();
                    self.work.spend(BYTE_STEPS * without.len() as u64)?;
                    let Some(data) = draws.draw(machine.span(), &request, without, MOST_BYTES / 2)
                    else {
                        let fault = Fault::new("no value can be drawn here").at(machine.span());
                        return Err(Failure::Rejected(fault.on_one_line(&self.rules.source)));
                    };
                    line.push(data.clone());
                    data
                }
            };
            (given, has_line_ended) = (given + 1, ends_line(&request));
            let len_before = self.transcript.text.len();
            self.transcript.push_read(&request, &data);
            self.work.spend(BYTE_STEPS * (self.transcript.text.len() - len_before) as u64)?;
            if self.transcript.text.len() > MOST_BYTES {
                return Err(Failure::TooLarge);
            }
            machine.supply(&request, &data).map_err(failed)?;
        }
    }
}
