//! One thread's means to run the functions of a [`Module`].

use std::sync::Arc;

use super::{Module, Parameters};
use crate::compile::{Register, Signature};
use crate::fault::counted;
use crate::heap::{Heap, Value};
use crate::run::{Event, Interpreter, OwnersCall};
use crate::{Allowance, Data, Fallible, Fault, Span};

/// Runs `cases`, `answer` and `moves`. It can be used again after a fault, and it remembers the
/// large values that it has converted. A clone goes on from the same point.
#[derive(Clone)]
pub struct Machine {
    pub(super) module: Arc<Module>,
    /// Its kept values are the parameters that were given, for `moves`.
    pub(super) interpreter: Interpreter,
    pub(super) parameters: Parameters,
    pub(super) parameter_names: Vec<Box<str>>,
    /// Where `cases` waits for what it reads.
    pub(super) reads_into: Register,
}

impl Machine {
    /// A machine that takes its memory and time from `allowance`.
    pub fn new(module: Arc<Module>, allowance: Arc<dyn Allowance>) -> Fallible<Self> {
        let mut heap = Heap::new(Arc::clone(&module.frozen), allowance);
        heap.meter.pay(size_of_val(&module.globals[..]))?;
        let interpreter = Interpreter::new(heap, module.globals.clone());
        let parameters = vec![None; module.parameter_names().len()].into();
        Ok(Self { module, interpreter, parameters, parameter_names: Vec::new(), reads_into: 0 })
    }

    /// The rules that it runs.
    pub fn module(&self) -> &Arc<Module> {
        &self.module
    }

    /// The place in the rules that is running.
    pub fn span(&self) -> Option<Span> {
        self.interpreter.span(&self.module.program)
    }

    /// Counts work that is done on the rules' behalf.
    #[inline]
    pub fn count_steps(&self, steps: usize) {
        self.interpreter.heap.meter.count(steps);
    }

    /// Whether enough steps have been taken for [`Machine::pause`] to be due.
    #[inline]
    pub fn should_pause(&self) -> bool {
        self.interpreter.heap.meter.should_pause()
    }

    /// The work that no pause has stood for yet. A new call starts again from 0.
    pub fn steps_since_pause(&self) -> u64 {
        self.interpreter.heap.meter.steps_since_pause()
    }

    /// Frees what is no longer used, and returns the memory that a clone would take.
    pub fn compact(&mut self) -> usize {
        self.interpreter.collect();
        self.interpreter.heap.meter.bytes()
    }

    /// Takes the pauses that are due.
    pub async fn pause(&mut self) -> Fallible<()> {
        self.interpreter.pause(&self.module.program).await
    }

    /// How many calls are under way.
    pub fn call_count(&self) -> usize {
        self.interpreter.depth()
    }

    /// Drops all but the oldest `count` of them.
    pub fn stop_calls_after(&mut self, count: usize) {
        self.interpreter.abandon(count..self.interpreter.depth());
    }

    /// Drops whatever was under way.
    pub fn stop_all_calls(&mut self) {
        self.stop_calls_after(0);
        self.interpreter.heap.meter.restart();
    }

    pub(super) async fn run(&mut self) -> Fallible<Event> {
        self.interpreter.run_through(&self.module.program).await
    }

    /// Starts `function` on a case.
    pub(super) fn start_on_case(&mut self, function: Value, case: &Data) -> Fallible<()> {
        let Self { module, interpreter, .. } = self;
        let signature = module.program.signature(function).expect("loading checks the functions");
        let case = interpreter.heap.import(case)?;
        check_arguments(&interpreter.heap, signature, case, "case")?;
        interpreter.arguments =
            if signature.takes_one() { vec![case] } else { interpreter.heap.items(case)? };
        interpreter.start(&module.program, function, &[])
    }

    /// Goes on as a generator of the `items` that `function` has returned in place of yielding.
    pub(super) fn start_iterating(
        &mut self,
        function: &str,
        items: Value,
        place: Option<Span>,
    ) -> Fallible<()> {
        let Self { module, interpreter, .. } = self;
        if !items.is_generator() && interpreter.heap.len(items).is_none() {
            let message = format!("`{function}` returns {}", interpreter.heap.shown(items));
            return Err(Fault::new(message)
                .at(place)
                .help("`yield` each item, or return a list of them"));
        }
        interpreter.start_iterating(&module.program, items, place)
    }

    /// Whether `case` belongs to the subtask with this index.
    pub async fn fits(&mut self, subtask: usize, case: &Data) -> Fallible<bool> {
        let Some(fits) = self.module.subtasks()[subtask].fits else { return Ok(true) };
        self.stop_all_calls();
        self.start_on_case(fits, case)?;
        match self.run().await? {
            Event::Returned(fits, span) if fits.is_generator() => {
                Err(Fault::new("`fits` returns a generator")
                    .at(span)
                    .help("put `all(...)` around it"))
            }
            Event::Returned(fits, _) => Ok(self.interpreter.heap.is_true(fits)),
            Event::Called(call) => Err(not_allowed(call).at(self.span())),
            _ => Err(Fault::new("`fits` has ended without a result").help("add `return`")),
        }
    }
}

/// Checks that a state or a case has as many values as `function` takes.
#[inline]
pub(super) fn check_arguments(
    heap: &Heap,
    function: &Signature,
    value: Value,
    noun: &str,
) -> Fallible<()> {
    if function.takes_one() || heap.as_items(value).is_some_and(|items| function.takes(items.len()))
    {
        return Ok(());
    }
    let expected = match (function.positional, function.has_rest) {
        (0, true) => "a tuple".to_owned(),
        (count, true) => format!("a tuple of at least {}", counted(count, "value")),
        (count, false) => format!("a tuple of {}", counted(count, "value")),
    };
    let (found, name) = (heap.shown(value), &function.name);
    Err(Fault::new(format!("the {noun} is {found}, but `{name}` takes {expected}")))
}

/// For a function that returns its items on some paths, and nothing on this one.
pub(super) fn no_result(function: &str, place: Option<Span>) -> Fault {
    let fault = Fault::new(format!("`{function}` has ended without a result"));
    fault.at(place).help("for no items, write `return []`")
}

pub(super) fn not_allowed(call: OwnersCall) -> Fault {
    if call.native.asks_for_value() {
        Fault::new("only `answer`, and what it calls, may ask for the value of a position")
    } else {
        Fault::new("only `cases`, and what it calls, may read the input")
    }
}
