//! The interpreter. Its calls are frames on a stack of its own, so it can stop between any two
//! instructions, and its owner can start more calls on top of those that wait.

mod calls;
mod execute;
mod members;
mod observer;

use std::mem;
use std::ops::Range;

pub(crate) use self::calls::unknown_keyword;
use self::execute::{FrameExit, execute};
pub(crate) use self::observer::{Observer, Place};
use crate::compile::{Code, Program, Register};
use crate::heap::{Frame, GeneratorState, Handle, Heap, Value};
use crate::library::{Helper, Role};
use crate::syntax::Native;
use crate::{Fallible, Fault, Span};

const MOST_SPARE_FRAMES: usize = 1024;

/// Who takes what a function returns or yields.
#[derive(Clone, Copy, Debug)]
enum ReturnTo {
    /// The interpreter's owner. The place stands for a function of the prelude, which has none.
    Owner(Option<Span>),
    /// The frame below, in this register.
    Call(Register),
    /// A loop of the frame below, whose three registers start at `first` with the generator.
    Loop { first: Register, to: Register, body: u32 },
}

/// Why the interpreter has stopped.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Event {
    /// The frame stays, and the next run goes on with it.
    Yielded(Value),
    /// The value, and the place of the `return`.
    Returned(Value, Option<Span>),
    /// A plain function has ended with no value.
    Ended,
    /// A generator has no more items.
    Exhausted,
    /// The meter asks for a pause.
    Paused,
    /// A call that only the owner can answer. Its arguments are in [`Interpreter::arguments`].
    Called(OwnersCall),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct OwnersCall {
    pub(crate) native: Native,
    pub(crate) to: Register,
}

impl OwnersCall {
    /// The fault of a call that is made from the wrong function.
    pub(crate) fn not_allowed(self) -> Fault {
        Fault::new(match self.native.builtin().role {
            Role::Asks => {
                "only `answer`, `cases`, a checker and an interactor, and what they call, may ask for the value of a position"
            }
            Role::Talks => "only an `@interactor`, and what it calls, may use `say` and `pick`",
            Role::Marks => "a checker or an interactor must be defined at the top level",
            _ => "only `cases`, a checker and an interactor, and what they call, may read",
        })
    }
}

#[derive(Clone)]
pub(crate) struct Interpreter {
    pub(crate) heap: Heap,
    pub(crate) globals: Vec<Value>,
    /// Those of the call that is being made: first the positional ones, then those with keywords.
    pub(crate) arguments: Vec<Value>,
    /// The keywords of the last call that the owner must answer.
    pub(crate) keywords: Vec<Box<str>>,
    /// Values that the owner needs to outlive collections.
    pub(crate) kept: Vec<Value>,
    frames: Vec<(Frame, ReturnTo)>,
    /// The registers of ended frames, to save an allocation for each call.
    spare_registers: Vec<Vec<Value>>,
}

impl Interpreter {
    pub(crate) fn new(heap: Heap, globals: Vec<Value>) -> Self {
        let (arguments, keywords, kept, frames, spare_registers) = Default::default();
        Self { heap, globals, arguments, keywords, kept, frames, spare_registers }
    }

    /// Runs the top frame. A fault leaves the frames as they were.
    #[inline]
    pub(crate) fn run(&mut self, program: &Program) -> Fallible<Event> {
        self.run_observed(program, &mut ())
    }

    /// The same, while `observer` sees each instruction.
    #[inline]
    pub(crate) fn run_observed(
        &mut self,
        program: &Program,
        observer: &mut impl Observer,
    ) -> Fallible<Event> {
        self.run_frames(program, observer).map_err(|fault| fault.at(self.span(program)))
    }

    /// If the prelude is running: the place in the rules that has called it, within the owner's call.
    fn caller(&self, program: &Program) -> Option<Place> {
        let is_owners = |(_, caller): &(Frame, ReturnTo)| matches!(caller, ReturnTo::Owner(_));
        let frames = &self.frames[self.frames.iter().rposition(is_owners)?..];
        let found = frames
            .iter()
            .rposition(|(frame, _)| program.functions[frame.code as usize].spans.is_some());
        let (frame, _) = &frames[found.filter(|found| found + 1 < frames.len())?];
        Some((frame.code, frame.next))
    }

    /// The same, with the pauses taken.
    pub(crate) fn run_through(&mut self, program: &Program) -> Fallible<Event> {
        loop {
            match self.run(program)? {
                Event::Paused => self
                    .heap
                    .meter
                    .fuel
                    .pause()
                    .map_err(|stop| Fault::from(stop).at(self.span(program)))?,
                event => return Ok(event),
            }
        }
    }

    #[inline]
    fn run_frames(&mut self, program: &Program, observer: &mut impl Observer) -> Fallible<Event> {
        loop {
            if self.heap.meter.should_collect() {
                self.collect();
            }
            if self.heap.meter.should_pause() {
                return Ok(Event::Paused);
            }
            observer.enter(self.top().code, || self.caller(program));
            let (frame, caller) = self.frames.last_mut().expect("the owner has started a call");
            let code = &program.functions[frame.code as usize];
            let event =
                match execute(frame, (program, code), &mut self.heap, &mut self.globals, observer)?
                {
                    FrameExit::Metered => None,
                    FrameExit::Yield(item) if matches!(caller, ReturnTo::Owner(_)) => {
                        Some(Event::Yielded(item))
                    }
                    FrameExit::Yield(item) => self.suspend(item).map(|()| None)?,
                    FrameExit::Return(result) => self.leave(code, result)?,
                    FrameExit::Resume { generator, first, to, body } => {
                        self.resume(generator, ReturnTo::Loop { first, to, body }).map(|()| None)?
                    }
                    FrameExit::Call(call) => self.make_call(program, call)?.map(Event::Called),
                };
            if let Some(event) = event {
                return Ok(event);
            }
        }
    }

    fn top(&mut self) -> &mut Frame {
        &mut self.frames.last_mut().expect("a function is under way").0
    }

    /// Gives the top frame the result of its call.
    #[inline]
    pub(crate) fn set_result(&mut self, to: Register, result: Value) {
        self.top().registers[to as usize] = result;
    }

    #[inline]
    fn push(&mut self, frame: Frame, caller: ReturnTo) -> Fallible<()> {
        const MOST_FRAMES: usize = 500_000;
        if self.frames.len() == MOST_FRAMES {
            let fault = Fault::limit("calls are nested more than 500,000 deep");
            return Err(fault.help("does this recursion ever end?"));
        }
        self.heap.meter.reserve(&mut self.frames, 1)?;
        self.frames.push((frame, caller));
        Ok(())
    }

    #[inline]
    fn resume(&mut self, handle: Handle, caller: ReturnTo) -> Fallible<()> {
        let generator = self.heap.generator(handle)?;
        match mem::replace(generator, GeneratorState::Running) {
            GeneratorState::Suspended(frame) => return self.push(frame, caller),
            GeneratorState::Running => return Err(Fault::new("the generator is already running")),
            GeneratorState::Finished => *generator = GeneratorState::Finished,
        }
        Ok(())
    }

    /// Sets the state of the generator that the top frame's loop has run.
    #[inline]
    fn set_generator(&mut self, first: Register, state: GeneratorState) -> Fallible<()> {
        let Value::Generator(handle) = self.top().registers[first as usize] else {
            unreachable!("a loop holds its generator")
        };
        *self.heap.generator(handle)? = state;
        Ok(())
    }

    #[inline]
    fn suspend(&mut self, item: Value) -> Fallible<()> {
        let Some((frame, ReturnTo::Loop { first, to, body })) = self.frames.pop() else {
            unreachable!("only loops and the owner run generators")
        };
        let below = self.top();
        let steps = below.next - body;
        // This item ends the loop, and leaves the generator to the next.
        if !matches!(item, Value::Unset) {
            (below.registers[to as usize], below.next) = (item, body);
        }
        self.heap.meter.count(4 + steps as usize);
        self.set_generator(first, GeneratorState::Suspended(frame))
    }

    #[inline]
    fn leave(&mut self, code: &Code, result: Option<Value>) -> Fallible<Option<Event>> {
        let next = self.top().next;
        match self.pop() {
            ReturnTo::Owner(_) if code.signature.is_generator => return Ok(Some(Event::Exhausted)),
            ReturnTo::Owner(_) => {
                let returned = |value| Event::Returned(value, code.span_before(next));
                return Ok(Some(result.map_or(Event::Ended, returned)));
            }
            ReturnTo::Call(to) => self.set_result(to, result.unwrap_or(Value::None)),
            ReturnTo::Loop { first, .. } => self.set_generator(first, GeneratorState::Finished)?,
        }
        Ok(None)
    }

    #[inline]
    fn pop(&mut self) -> ReturnTo {
        let (frame, caller) = self.frames.pop().expect("a function is under way");
        if self.spare_registers.len() < MOST_SPARE_FRAMES {
            self.spare_registers.push(frame.registers);
        }
        caller
    }

    /// Takes the place of a call whose work is done elsewhere. It must never run.
    pub(crate) fn start_stand_in(&mut self) -> Fallible<()> {
        let Value::Function(helper) = self.globals[Helper::Iterate as usize] else {
            unreachable!("the prelude defines it")
        };

        let mut registers = self.spare_registers.pop().unwrap_or_default();
        registers.clear();
        self.push(
            Frame { code: helper.number() as u16, is_delegate: None, next: 0, registers },
            ReturnTo::Owner(None),
        )
    }

    /// How many functions are under way.
    pub(crate) fn depth(&self) -> usize {
        self.frames.len()
    }

    /// Drops the frames at these depths. Each must be one that the owner has started.
    #[inline]
    pub(crate) fn abandon(&mut self, depths: Range<usize>) {
        if depths.is_empty() {
            return;
        }
        if depths.start + 1 == self.frames.len() {
            self.pop();
            return;
        }
        let room = MOST_SPARE_FRAMES - self.spare_registers.len();
        let frames = self.frames.drain(depths).take(room);
        self.spare_registers.extend(frames.map(|(frame, _)| frame.registers));
    }

    /// The place in the rules that is running. The prelude is at the place that has called it.
    pub(crate) fn span(&self, program: &Program) -> Option<Span> {
        self.frames.iter().rev().find_map(|(frame, caller)| {
            let own = program.functions[frame.code as usize].span_before(frame.next);
            match *caller {
                ReturnTo::Owner(place) => own.or(place),
                _ => own,
            }
        })
    }

    pub(crate) fn collect(&mut self) {
        let Self { heap, globals, arguments, kept, frames, spare_registers, .. } = self;
        (*arguments, *spare_registers) = (Vec::new(), Vec::new());
        frames.shrink_to(2 * frames.len());
        heap.collect(frames.capacity() * size_of::<(Frame, ReturnTo)>(), |collector| {
            collector.keep_all(globals);
            collector.keep_all(kept);
            for (frame, _) in frames {
                collector.keep_all(&mut frame.registers);
            }
        });
    }
}
