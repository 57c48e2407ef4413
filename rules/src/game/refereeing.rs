//! Runs a checker or an interactor, which stops whenever it reads from the program or talks to it.

use super::marking::Referee;
use super::{Machine, Outputs, Request, Valuer};
use crate::heap::Value;
use crate::library::Role;
use crate::run::{Event, OwnersCall};
use crate::{Data, Fallible, Fault, FaultKind};

/// Enough for a move or two.
const REHEARSED_READS: u32 = 8;
const REHEARSED_ITEMS: usize = 1 << 20;

/// How far a checker or an interactor has come.
#[derive(Debug)]
pub enum Refereeing {
    /// It waits for [`Machine::supply`].
    Wants(Request),
    /// It sends this line.
    Says(String),
    /// It waits for [`Machine::supply_pick`], with an index below this.
    Picks(u64),
    /// It accepts the case.
    Done,
}

impl Machine {
    /// Starts the checker or the interactor on `case`. The rules must have one.
    pub fn start_refereeing(&mut self, case: &Data) -> Fallible<()> {
        let case = self.begin_case(case)?;
        self.start_referee(case)
    }

    fn referee(&self) -> Referee {
        self.module.definitions.referee.expect("the rules have a checker or an interactor")
    }

    fn start_referee(&mut self, case: Value) -> Fallible<()> {
        let Referee { function, span, .. } = self.referee();
        self.start_on_case(function, case).map_err(|fault| fault.at(span))
    }

    /// Goes on with it. A fault of the kind `Assertion` rejects the program's output.
    pub fn referee_on(&mut self, valuer: &mut dyn Valuer) -> Fallible<Refereeing> {
        match self.run_asking(valuer)? {
            Event::Called(call) => self.need_of(call).map_err(|fault| fault.at(self.span())),
            // Whoever writes `return x == y` or `return "wrong"` would otherwise accept every output.
            Event::Returned(result, place) if result != Value::None && result != true.into() => {
                let fault = Fault::new("a result does not reject an output").at(place);
                Err(fault.help("write `assert condition, message`, and return nothing"))
            }
            _ => Ok(Refereeing::Done),
        }
    }

    /// Gives `pick` the index of its item.
    pub fn supply_pick(&mut self, index: u64) {
        self.interpreter.set_result(self.reads_into, Value::Int(index as i64));
    }

    fn need_of(&mut self, call: OwnersCall) -> Fallible<Refereeing> {
        let builtin = call.native.builtin();
        if builtin.role != Role::Talks || self.module.outputs() != Outputs::Interactive {
            return self.request(call).map(Refereeing::Wants);
        }
        let argument = self.interpreter.arguments[0];
        if builtin.name == "_pick" {
            self.reads_into = call.to;
            return Ok(Refereeing::Picks(argument.integer()? as u64));
        }
        let line = self.interpreter.heap.text(argument)?.iter().collect();
        self.interpreter.set_result(call.to, Value::None);
        Ok(Refereeing::Says(line))
    }

    /// In place of a missing `answer`, the interactor meets a program that gives the least legal
    /// replies. So the work of solving a case shows what playing it will take, as `generate` must know.
    pub(super) fn start_rehearsal(&mut self, case: Value) -> Fallible<()> {
        self.rehearsed_reads = REHEARSED_READS;
        self.start_referee(case)
    }

    /// Runs on to the rehearsal's next question, or gives nothing at its end.
    pub(super) fn rehearse(&mut self) -> Fallible<Option<Event>> {
        loop {
            let call = match self.run() {
                Ok(Event::Called(call)) if call.native.builtin().role == Role::Asks => {
                    return Ok(Some(Event::Called(call)));
                }
                Ok(Event::Called(call)) => call,
                Err(fault) if fault.kind() != FaultKind::Assertion => return Err(fault),
                _ => return Ok(None),
            };
            match self.need_of(call).map_err(|fault| fault.at(self.span()))? {
                Refereeing::Picks(_) => self.supply_pick(0),
                Refereeing::Wants(request) => match self.least_reply(&request)? {
                    Some(reply) if self.rehearsed_reads > 0 => {
                        self.rehearsed_reads -= 1;
                        self.supply(&request, &reply)?;
                    }
                    _ => return Ok(None),
                },
                _ => {}
            }
        }
    }

    fn least_reply(&self, request: &Request) -> Fallible<Option<Data>> {
        let is_legal = |low, high| Ok::<_, Fault>(low <= high && !self.without().contains(low)?);
        Ok(match *request {
            Request::Integer { low, high, .. } if is_legal(low, high)? => Some(low.into()),
            Request::List {
                count: count @ ..REHEARSED_ITEMS, low, high, distinct: false, ..
            } if is_legal(low, high)? => Some(Data::tuple(vec![low; count])),
            Request::Choice { ref words, .. } => Some(words[0].as_str().into()),
            Request::Word {
                ref alphabet, shortest: shortest @ ..REHEARSED_ITEMS, longest, ..
            } if shortest <= longest => {
                Some(alphabet[0].to_string().repeat(shortest).as_str().into())
            }
            _ => None,
        })
    }
}
