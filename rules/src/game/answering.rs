//! Runs `answer`, which stops whenever it needs the value of a position.

use perfectplay_search::{Ask, Goal, Parts};

use super::definitions::PLAYS;
use super::{Machine, Parameters};
use crate::compile::Register;
use crate::heap::Value;
use crate::library::wrong_count;
use crate::run::{Event, OwnersCall, unknown_keyword};
use crate::{Data, Fallible, Fault};

/// A call of `wins`, `grundy` or `score` that waits for its result.
#[derive(Debug)]
pub struct Question {
    /// Which of them it is.
    pub ask: Ask,
    /// Nothing if the file has no `answer`.
    to: Option<Register>,
}

/// How far `answer` has come.
#[derive(Debug)]
pub enum Answering {
    /// It waits for [`Machine::reply`].
    Asks(Question),
    /// The output for the case.
    Done(String),
}

impl Machine {
    /// Starts on `case`. The position that a question is about is written to `position`.
    pub fn answer(&mut self, case: &Data, position: &mut Parts) -> Fallible<Answering> {
        let case =
            self.begin_case(case).map_err(|fault| fault.at(self.module.definitions.answer_span))?;
        let Some(answer) = self.module.definitions.answer else {
            let ask = if self.module.goal() == Goal::Scoring { Ask::Mean } else { Ask::Outcome };

            self.pack_question(ask, case, position)?;
            return Ok(Answering::Asks(Question { ask, to: None }));
        };
        self.start_on_case(answer, case)
            .map_err(|fault| fault.at(self.module.definitions.answer_span))?;
        self.go_on_answering(position)
    }

    /// Goes on with the `value` that `question` has asked for.
    pub fn reply(
        &mut self,
        question: Question,
        value: i64,
        position: &mut Parts,
    ) -> Fallible<Answering> {
        let Some(to) = question.to else {
            let winner = if value == 0 { "Second" } else { "First" };
            return Ok(Answering::Done(if question.ask == Ask::Outcome {
                winner.to_owned()
            } else {
                value.to_string()
            }));
        };
        let result =
            if question.ask == Ask::Outcome { Value::from(value != 0) } else { Value::Int(value) };
        self.interpreter.set_result(to, result);
        self.go_on_answering(position)
    }

    /// The parameters of the last question. They are the same object until they change.
    pub fn parameters(&self) -> &Parameters {
        &self.parameters
    }

    fn go_on_answering(&mut self, position: &mut Parts) -> Fallible<Answering> {
        let output = match self.run()? {
            Event::Called(call) => {
                return self
                    .question(call, position)
                    .map(Answering::Asks)
                    .map_err(|fault| fault.at(self.span()));
            }
            Event::Returned(output, place) => self.output(output).map_err(|fault| fault.at(place)),
            _ => Err(Fault::new("`answer` has ended without a result").help("add `return`")),
        };
        output.map(Answering::Done).map_err(|fault| fault.at(self.module.definitions.answer_span))
    }

    fn output(&self, value: Value) -> Fallible<String> {
        let heap = &self.interpreter.heap;
        let text = heap.print(heap.as_items(value).unwrap_or(&[value]), " ")?;
        // Answers are printed as they are, and a terminal would obey these. A reader would drop
        // a byte-order mark.
        match text.chars().find(|&c| (c.is_control() && c != '\n' && c != '\t') || c == '\u{feff}')
        {
            Some(control) => {
                Err(Fault::new(format!("the answer has the control character {control:?}")))
            }
            None => Ok(text),
        }
    }

    fn question(&mut self, call: OwnersCall, position: &mut Parts) -> Fallible<Question> {
        let ask = match call.native.builtin().short_name() {
            "wins" => Ask::Outcome,
            "grundy" => Ask::Grundy,
            "score" => Ask::Mean,
            _ => return Err(call.not_allowed()),
        };
        let (name, play): (&str, _) = (call.native.builtin().short_name(), self.module.goal());
        let remedy = match (ask, play) {
            (Ask::Outcome | Ask::Grundy, Goal::Scoring) => Some("use `score`"),
            (Ask::Grundy, Goal::Misere) => Some("use `wins`"),
            (Ask::Mean, Goal::Normal | Goal::Misere) => Some(r#"set `PLAY = "scoring"`"#),
            _ => None,
        };
        if let Some(remedy) = remedy {
            return Err(Fault::new(format!(
                "`{name}` has no meaning in {} play",
                PLAYS[play as usize].0
            ))
            .help(remedy));
        }
        let count = self.interpreter.arguments.len() - self.interpreter.keywords.len();
        if count != 1 {
            let help =
                format!("pass one position, as in `{name}((a, b))`, and each parameter by name");
            return Err(wrong_count(name, count).help(help));
        }
        self.pack_question(ask, self.interpreter.arguments[0], position)?;
        self.set_parameters()?;
        Ok(Question { ask, to: Some(call.to) })
    }

    fn pack_question(&self, ask: Ask, value: Value, position: &mut Parts) -> Fallible<()> {
        if let (Ask::Mean, Value::Sum(_)) = (ask, value) {
            return Err(Fault::new("scoring games have no sums"));
        }
        self.pack_position(value, position)
    }

    fn set_parameters(&mut self) -> Fallible<()> {
        let Self { module, interpreter, .. } = self;
        let (signature, names) = (module.moves_signature(), module.parameter_names());
        let keywords = &interpreter.keywords;
        interpreter.heap.meter.spend((1 + keywords.len()) * (1 + names.len()))?;
        let mut given = vec![None; names.len()];
        for (keyword, &value) in keywords.iter().zip(&interpreter.arguments[1..]) {
            let place = names.iter().position(|name| name == keyword).ok_or_else(|| {
                let fault = unknown_keyword(signature, keyword);
                if names.is_empty() {
                    fault.help(format!("declare it after a star: `moves(..., *, {keyword})`"))
                } else {
                    fault
                }
            })?;
            given[place] = Some(interpreter.heap.export(value)?);
        }
        for ((name, value), default) in
            names.iter().zip(&given).zip(&signature.defaults[signature.positional..])
        {
            if value.is_none() && default.is_none() {
                return Err(Fault::new(format!("`moves` gets no value for `{name}`"))
                    .help(format!("add `{name}=...`")));
            }
        }
        self.use_parameters(given)
    }
}
