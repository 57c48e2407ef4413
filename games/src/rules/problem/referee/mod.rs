//! Runs a checker or an interactor on what a program prints.

mod better_move;
mod talk;

use std::io::{Read, Write};
use std::time::Duration;

use perfectplay_problem::text::{Dialect, InputError, Location, quoted};
use perfectplay_problem::{Method, Objection, Outputs, Referee};
use perfectplay_rules::{Data, Fault, FaultKind};
use perfectplay_search::Cancel;

use self::better_move::better_move;
use self::talk::Talk;
use super::cases::{Cases, Obstacle, case_of};
use super::input::Input;
use crate::Rules;
use crate::rules::local::{Asker, cancellable_allowance};
use crate::rules::refusal::refusal;

/// A longer dialogue is not searched for a better move.
const MOST_REPLIES: usize = 1_000_000;
/// For one question of that search.
const ADVISING_TIME: Duration = Duration::from_secs(1);

pub(super) struct RulesReferee {
    pub(super) rules: Rules,
    /// Between two reads, and for one question.
    pub(super) longest_time: Duration,
    pub(super) method: Method,
}

/// The referee's side of one test.
struct Match<'a> {
    talk: Talk,
    asker: Asker,
    output: Input<Box<dyn Read + 'a>>,
    to_program: &'a mut dyn Write,
    /// What the interactor has read in this case.
    replies: Vec<Data>,
}

impl Match<'_> {
    fn play(&mut self, case: &Data) -> Result<(), Obstacle> {
        self.replies.clear();
        self.talk.machine.start_refereeing(case)?;
        let mut is_new_move = true;
        loop {
            let mut lines = String::new();
            let wanted = self.talk.run(&mut self.asker, &mut |line| {
                lines.extend([line, "\n"]);
                is_new_move = true;
                // One write for a move's lines saves waking the program for each.
                if lines.len() > 1 << 16 {
                    let _ = self.to_program.write_all(std::mem::take(&mut lines).as_bytes());
                }
            });
            // A program that has left is noticed at the next read.
            let _ = self.to_program.write_all(lines.as_bytes());
            let Some(request) = wanted? else { return Ok(()) };
            if std::mem::take(&mut is_new_move) {
                (self.output.start, self.output.words) = (None, Some(String::new()));
            }
            let reply = self.output.take(&request, self.talk.machine.without())?;
            self.output.stop_at_fault()?;
            self.talk.machine.supply(&request, &reply)?;
            self.replies.extend((self.replies.len() <= MOST_REPLIES).then_some(reply));
        }
    }

    fn objection(&self, case: u64, location: Option<Location>, message: &str) -> Objection {
        let location = location.or(self.output.start).unwrap_or(self.output.tokens.location());
        let found = self.output.words.as_deref().map(|words| words.trim_end().to_owned());
        Objection { case, location, message: message.to_owned(), found, better_move: None }
    }
}

impl RulesReferee {
    fn asker(&self, longest_time: Duration, cancel: &Cancel) -> Asker {
        let mut asker = Asker::new(&self.rules.tables, longest_time);
        (asker.method, asker.cancel) = (self.method, cancel.clone());
        asker
    }

    /// What the rules say with a failed `assert`.
    fn complaint(&self, fault: &Fault) -> String {
        let (source, message) = (&self.rules.source, fault.message());
        match (message.strip_prefix("the assertion fails: "), fault.span()) {
            (Some(message), _) => message.to_owned(),
            (None, Some(span)) => format!("{} does not hold", quoted(source.excerpt(span))),
            (None, None) => message.to_owned(),
        }
    }
}

impl Referee for RulesReferee {
    fn is_interactive(&self) -> bool {
        self.rules.module.outputs() == Outputs::Interactive
    }

    fn judge(
        &self,
        input: &[u8],
        from_program: &mut dyn Read,
        to_program: &mut dyn Write,
        cancel: &Cancel,
    ) -> Result<Option<Objection>, InputError> {
        let mistake =
            |start, fault| InputError::refused(start, &refusal(&fault, &self.rules.source));
        // Looking for a byte-order mark takes three bytes, and a first move may have only two.
        let mark = if self.is_interactive() { "\u{feff}" } else { "" };
        let allowance = cancellable_allowance(self.longest_time, cancel);
        let mut game = Match {
            talk: Talk::new(&self.rules, &allowance, input)
                .map_err(|fault| mistake(Location::START, fault))?,
            asker: self.asker(self.longest_time, cancel),
            output: Input::new(Box::new(mark.as_bytes().chain(from_program)), Dialect::Output),
            to_program,
            replies: Vec::new(),
        };
        let mut number = 0;
        for item in Cases::new(input, &self.rules, self.longest_time) {
            let (start, position) = item?;
            let (case, picks) =
                (case_of(&position).expect("it is of these rules"), game.talk.picks);
            number += 1;
            (game.output.start, game.output.words) = (None, Some(String::new()));
            return match game.play(&case) {
                Ok(()) => continue,
                Err(Obstacle::Input(error)) if error.code.is_illegal_input() => {
                    Ok(Some(game.objection(number, error.location, &error.message)))
                }
                Err(Obstacle::Input(error)) => Err(error),
                Err(Obstacle::Rules(fault)) if fault.kind() == FaultKind::Assertion => {
                    let mut objection = game.objection(number, None, &self.complaint(&fault));
                    if self.is_interactive() && game.replies.len() <= MOST_REPLIES {
                        game.talk.picks = picks;
                        let asker = &mut self.asker(ADVISING_TIME, cancel);
                        objection.better_move = better_move(game.talk, &case, &game.replies, asker);
                    }
                    Ok(Some(objection))
                }
                Err(Obstacle::Rules(fault)) => Err(mistake(start, fault)),
            };
        }
        // A running program may wait for the end of its input, which Kattis sends only once we have left.
        if self.is_interactive() {
            return Ok(None);
        }
        let Some(extra) = game.output.tokens.next_token(64)? else { return Ok(None) };
        let location = extra.location;
        let message = format!("extra output after the last answer: {}", quoted(extra.text));
        Ok(Some(Objection { found: None, ..game.objection(number, Some(location), &message) }))
    }
}
