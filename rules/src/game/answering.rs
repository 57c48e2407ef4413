//! Runs `answer`, which stops whenever it needs the value of a position, and serves the questions of
//! other functions.

use perfectplay_search::{Fraction, Goal, Outcome, Parts, Side, Worth};

use super::output::output_of;
use super::{Asked, Machine, Output, Parameters, Question};
use crate::heap::Value;
use crate::library::{Role, wrong_count};
use crate::run::{Event, OwnersCall, unknown_keyword};
use crate::{Data, Fallible, Fault};

/// How far `answer` has come.
#[derive(Debug)]
pub enum Answering {
    /// It waits for [`Machine::reply`].
    Asks(Question),
    /// The output for the case.
    Done(Output),
}

/// Finds values for the functions that run in the client: `cases`, a checker and an interactor.
pub trait Valuer {
    /// The worth of `position`, in the game that has these `parameters`.
    fn worth(
        &mut self,
        question: &Question,
        position: &Parts,
        parameters: &Parameters,
    ) -> Fallible<Worth>;
}

impl Machine {
    /// Starts on `case`. The position that a question is about is written to `position`.
    pub fn answer(&mut self, case: &Data, position: &mut Parts) -> Fallible<Answering> {
        let case =
            self.begin_case(case).map_err(|fault| fault.at(self.module.definitions.answer_span))?;
        if self.module.only_talks() {
            self.start_rehearsal(case)?;
            return self.go_on_answering(position);
        }
        let Some(answer) = self.module.definitions.answer else {
            let asked = if self.module.play().goal == Goal::Scoring {
                Asked::Score
            } else {
                Asked::Outcome
            };
            self.pack_position(case, position)?;
            self.refuse_turn_in_sum(position)?;
            return Ok(Answering::Asks(Question { asked, side: Side::Left, to: None }));
        };
        self.start_on_case(answer, case)
            .map_err(|fault| fault.at(self.module.definitions.answer_span))?;
        self.go_on_answering(position)
    }

    /// Goes on with the `worth` that `question` has asked for.
    pub fn reply(
        &mut self,
        question: Question,
        worth: Worth,
        position: &mut Parts,
    ) -> Fallible<Answering> {
        let Some(to) = question.to else {
            let text = match worth {
                Worth::Outcome(outcome) => {
                    ["Second", "Draw", "First"][(outcome as i64 + 1) as usize].to_owned()
                }
                Worth::Mean(score) => score.to_string(),
                _ => unreachable!("nothing else has been asked"),
            };
            return Ok(Answering::Done(Output::plain(text)));
        };
        let result = self.value_of(question.asked, worth).map_err(|fault| fault.at(self.span()))?;
        self.interpreter.set_result(to, result);
        self.go_on_answering(position)
    }

    /// Runs on to the next event that is no question.
    #[inline]
    pub(super) fn run_asking(&mut self, valuer: &mut dyn Valuer) -> Fallible<Event> {
        loop {
            match self.run()? {
                Event::Called(call) if call.native.builtin().role == Role::Asks => {
                    self.ask(call, valuer).map_err(|fault| fault.into_mistake().at(self.span()))?;
                }
                event => return Ok(event),
            }
        }
    }

    fn ask(&mut self, call: OwnersCall, valuer: &mut dyn Valuer) -> Fallible<()> {
        let (to, mut position) = (call.to, Parts::default());
        let question = self.question(call, &mut position)?;
        let worth = valuer.worth(&question, &position, &self.parameters)?;
        let result = self.value_of(question.asked, worth)?;
        self.interpreter.set_result(to, result);
        Ok(())
    }

    #[inline]
    fn value_of(&mut self, asked: Asked, worth: Worth) -> Fallible<Value> {
        let heap = &mut self.interpreter.heap;
        Ok(match worth {
            Worth::Outcome(Outcome::Draw) if asked == Asked::Wins => {
                let fault =
                    Fault::new("this position is a draw, and `not wins` would take it for a loss");
                return Err(fault.help("use `outcome`, which gives 1, 0 or -1"));
            }
            Worth::Outcome(outcome) if asked == Asked::Wins => (outcome == Outcome::Win).into(),
            Worth::Outcome(outcome) => Value::Int(outcome as i64),
            Worth::Finish(finish) if finish.outcome == Outcome::Draw => Value::None,
            Worth::Finish(finish) => Value::Int(finish.distance as i64),
            Worth::Grundy(value) => Value::Int(value as i64),
            Worth::Conway(value) => heap.new_conway(&value)?,
            Worth::Mean(mean) if asked == Asked::Probability => {
                heap.new_fraction((mean + Fraction::ONE) / Fraction::from(2))?
            }
            // With chance the type must not depend on the value, or `/` would now and then give a float.
            Worth::Mean(mean) if self.module.traits().has_chance || !mean.is_int() => {
                heap.new_fraction(mean)?
            }
            Worth::Mean(score) => heap.new_integer(score.into_parts().0)?,
        })
    }

    /// The parameters of the last question. They are the same object until they change.
    pub fn parameters(&self) -> &Parameters {
        &self.parameters
    }

    fn go_on_answering(&mut self, position: &mut Parts) -> Fallible<Answering> {
        let event = if self.module.only_talks() { self.rehearse()? } else { Some(self.run()?) };
        let Some(event) = event else {
            return Ok(Answering::Done(Output::plain("interactive".to_owned())));
        };
        let output = match event {
            Event::Called(call) => {
                return self
                    .question(call, position)
                    .map(Answering::Asks)
                    .map_err(|fault| fault.at(self.span()));
            }
            Event::Returned(output, place) => {
                output_of(&self.interpreter.heap, output).map_err(|fault| fault.at(place))
            }
            _ => Err(Fault::new("`answer` has ended without a result").help("add `return`")),
        };
        output.map(Answering::Done).map_err(|fault| fault.at(self.module.definitions.answer_span))
    }

    fn question(&mut self, call: OwnersCall, position: &mut Parts) -> Fallible<Question> {
        let builtin = call.native.builtin();
        if builtin.role != Role::Asks {
            return Err(call.not_allowed());
        }
        let name = &builtin.name["perfectplay.".len()..];
        let asked: Asked = name.parse().expect("each function that asks is listed");
        asked.check(self.module.play())?;
        let count = self.interpreter.arguments.len() - self.interpreter.keywords.len();
        if count != 1 {
            let help =
                format!("pass one position, as in `{name}((a, b))`, and each parameter by name");
            return Err(wrong_count(name, count).help(help));
        }
        self.pack_position(self.interpreter.arguments[0], position)?;
        let side = self.set_parameters()?;
        self.refuse_turn_in_sum(position)?;
        Ok(Question { asked, side, to: Some(call.to) })
    }

    /// Also returns who is to move.
    fn set_parameters(&mut self) -> Fallible<Side> {
        let Self { module, interpreter, .. } = self;
        let (names, keywords) = (module.parameter_names(), &interpreter.keywords);
        interpreter.heap.meter.spend((1 + keywords.len()) * (1 + names.len()))?;
        let (mut given, mut side) = (vec![None; names.len()], Side::Left);
        for (keyword, &value) in keywords.iter().zip(&interpreter.arguments[1..]) {
            if let Some(place) = names.iter().position(|name| name == keyword) {
                given[place] = Some(interpreter.heap.export(value)?);
                continue;
            }
            let unknown = || unknown_keyword(module.moves_signature(), keyword);
            side = match (&**keyword, module.play().partisan, value.as_integer()) {
                ("player", true, Some(0)) => Side::Left,
                ("player", true, Some(1)) => Side::Right,
                ("player", true, _) => return Err(Fault::new(format!("`player` must be 0 or 1, found {}", interpreter.heap.shown(value)))),
                ("player", ..) => return Err(unknown().help("if the players have different moves, write `PLAY = Play(partisan=True)` and `moves(..., *, player)`")),
                _ if names.is_empty() => return Err(unknown().help(format!("declare it after a star: `moves(..., *, {keyword})`"))),
                _ => return Err(unknown()),
            };
        }
        if let Some(place) =
            (0..names.len()).find(|&place| given[place].is_none() && !module.has_default(place))
        {
            let name = &names[place];
            return Err(Fault::new(format!("`moves` gets no value for `{name}`"))
                .help(format!("add `{name}=...`")));
        }
        self.use_parameters(given).and(Ok(side))
    }
}
