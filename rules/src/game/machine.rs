//! One thread's means to run the functions of a [`Module`].

use std::sync::Arc;

use perfectplay_search::{Allowance, Move};

use super::Module;
use super::tier::Tier;
use crate::compile::{Register, Signature};
use crate::fault::counted;
use crate::heap::{Heap, Value};
use crate::run::{Event, Interpreter};
use crate::{Data, Fallible, Fault, SharedValues, Span};

/// A machine that holds this much garbage frees it before the next case, which it might hinder.
const KEPT_BYTES: usize = 512 << 10;

/// A value for each keyword-only parameter of `moves`, or nothing where its default applies.
pub type Parameters = Arc<[Option<Data>]>;

/// Runs `cases`, `answer` and `moves`. It can be used again after a fault. A clone goes on from the
/// same point.
#[derive(Clone)]
pub struct Machine {
    pub(super) module: Arc<Module>,
    /// Its kept values are the parameters that were given, for `moves`.
    pub(super) interpreter: Interpreter,
    pub(super) shared: Arc<SharedValues>,
    pub(super) tier: Tier,
    /// Room for one move, to save an allocation for each state.
    pub(super) found: Move,
    /// How many of the attached regions are the case's. The others are the parameters'.
    case_regions: usize,
    /// What was alive when it was last freed between two cases: above all, cached results.
    lasting_bytes: usize,
    pub(super) parameters: Parameters,
    /// The names of those that were given, and then `player` in partisan play.
    pub(super) keywords: Vec<Box<str>>,
    /// Where `cases` waits for what it reads.
    pub(super) reads_into: Register,
    /// How many more reads a rehearsal of the interactor may take.
    pub(super) rehearsed_reads: u32,
}

impl Machine {
    /// A machine that takes its memory and time from `allowance`, and large values from `shared`.
    pub fn new(
        module: Arc<Module>,
        allowance: &Arc<Allowance>,
        shared: Arc<SharedValues>,
    ) -> Fallible<Self> {
        let mut heap = Heap::new(Some(Arc::clone(&module.frozen)), allowance);
        heap.meter.pay(size_of_val(&module.globals[..]))?;
        let interpreter = Interpreter::new(heap, module.globals.clone());
        let keywords = Vec::from_iter(module.player_place.map(|_| "player".into()));
        let parameters = vec![None; module.parameter_names().len()].into();
        Ok(Self {
            module,
            interpreter,
            shared,
            tier: Tier::default(),
            found: Move::default(),
            case_regions: 0,
            lasting_bytes: 0,
            parameters,
            keywords,
            reads_into: 0,
            rehearsed_reads: 0,
        })
    }

    /// A machine that shares its large values with no other.
    pub fn alone(module: Arc<Module>, allowance: &Arc<Allowance>) -> Fallible<Self> {
        Self::new(module, allowance, SharedValues::new(allowance.budget()))
    }

    /// The rules that it runs.
    pub fn module(&self) -> &Arc<Module> {
        &self.module
    }

    /// The place in the rules that is running.
    pub fn span(&self) -> Option<Span> {
        self.interpreter.span(&self.module.program)
    }

    /// The memory that a clone would take.
    pub fn bytes(&self) -> usize {
        self.interpreter.heap.meter.bytes()
    }

    /// Frees the garbage that earlier work has left.
    pub fn collect(&mut self) {
        self.interpreter.collect();
    }

    /// Whether a later case may gain from what `@cache` has kept.
    pub fn has_cached_results(&self) -> bool {
        self.interpreter.heap.has_cached_results()
    }

    /// Makes the next `answer` ask all its questions again.
    pub fn forget_cached_results(&mut self) {
        self.interpreter.heap.forget_cached_results();
    }

    /// Takes its memory and time from `allowance` from now on. No case may be under way.
    pub fn move_to(&mut self, allowance: &Arc<Allowance>) -> Fallible<()> {
        self.interpreter.heap.meter.move_to(allowance)
    }

    /// Drops whatever was under way, and all that it held.
    pub fn end_case(&mut self) {
        if self.tier.is_in_use() {
            self.tier = Tier::default();
        }
        let interpreter = &mut self.interpreter;
        interpreter.abandon(0..interpreter.depth());
        interpreter.kept.clear();
        interpreter.heap.end_case();
        self.case_regions = 0;
        let lasting = if interpreter.heap.has_cached_results() { self.lasting_bytes } else { 0 };
        if interpreter.heap.meter.bytes() > KEPT_BYTES + 2 * lasting {
            self.collect();
            self.lasting_bytes = self.bytes();
        }
    }

    pub(super) fn begin_case(&mut self, case: &Data) -> Fallible<Value> {
        self.end_case();
        let case = self.interpreter.heap.import_shared(case, &self.shared)?;
        self.case_regions = self.interpreter.heap.attached_count();
        Ok(case)
    }

    /// Gives `moves` these parameters, in the order of [`Module::parameter_names`]. No call of it may
    /// be under way.
    pub fn use_parameters(&mut self, given: Vec<Option<Data>>) -> Fallible<()> {
        let Interpreter { heap, kept, .. } = &mut self.interpreter;
        if given[..] != *self.parameters {
            let named = self.module.parameter_names().iter().zip(&given);
            self.keywords =
                named.filter(|(_, value)| value.is_some()).map(|(name, _)| name.clone()).collect();
            self.keywords.extend(self.module.player_place.map(|_| "player".into()));
            (self.parameters, self.tier) = (given.into(), Tier::default());
            kept.clear();
        }
        if kept.is_empty() {
            // Nothing that `moves` has seen can get to `answer`, so the old parameters' values are all dead.
            heap.detach_after(self.case_regions);
            let values =
                self.parameters.iter().flatten().map(|data| heap.import_shared(data, &self.shared));
            *kept = values.collect::<Fallible<_>>()?;
        }
        Ok(())
    }

    pub(super) fn run(&mut self) -> Fallible<Event> {
        self.interpreter.heap.set_searching(false);
        self.interpreter.run_through(&self.module.program)
    }

    /// Starts `function` on a case.
    pub(super) fn start_on_case(&mut self, function: Value, case: Value) -> Fallible<()> {
        let Self { module, interpreter, .. } = self;
        let signature = module.program.signature(function).expect("loading checks the functions");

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
    pub fn fits(&mut self, subtask: usize, case: &Data) -> Fallible<bool> {
        let Some(fits) = self.module.subtasks()[subtask].fits else { return Ok(true) };
        let case = self.begin_case(case)?;
        self.start_on_case(fits, case)?;
        match self.run()? {
            Event::Returned(fits, span) if fits.is_generator() => {
                Err(Fault::new("`fits` returns a generator")
                    .at(span)
                    .help("put `all(...)` around it"))
            }
            Event::Returned(fits, _) => Ok(self.interpreter.heap.is_true(fits)),
            Event::Called(call) => Err(call.not_allowed().at(self.span())),
            _ => Err(Fault::new("`fits` has ended without a result").help("add `return`")),
        }
    }
}

/// Checks that a state or a case has as many values as `function` takes.
#[inline(always)]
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
    Err(wrong_arguments(heap, function, value, noun))
}

#[cold]
fn wrong_arguments(heap: &Heap, function: &Signature, value: Value, noun: &str) -> Fault {
    let expected = match (function.positional, function.has_rest) {
        (0, true) => "a tuple".to_owned(),
        (count, true) => format!("a tuple of at least {}", counted(count, "value")),
        (count, false) => format!("a tuple of {}", counted(count, "value")),
    };
    let (found, name) = (heap.shown(value), &function.name);
    Fault::new(format!("the {noun} is {found}, but `{name}` takes {expected}"))
}

/// For a function that returns its items on some paths, and nothing on this one.
pub(super) fn no_result(function: &str, place: Option<Span>) -> Fault {
    let fault = Fault::new(format!("`{function}` has ended without a result"));
    fault.at(place).help("for no items, write `return []`")
}
