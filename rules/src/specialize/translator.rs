//! The state of one translation, and the order in which it takes the paths through the rules.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use foldhash::fast::RandomState;
use perfectplay_native::{Block, Bounds, Code, Exit, Frame, Image, Local, Purpose, StateForm};
use perfectplay_search::Lease;

use super::constants::Constants;
use super::kind::Kind;
use super::library::{Operation, Operations};
use super::profile::{Profile, Site};
use super::symbol::{Row, State, Symbol};
use crate::Span;
use crate::compile::{Flow, JumpTarget, Program, Register};
use crate::heap::{Heap, Value};

/// The longest loop that is unrolled, and the largest code, in each attempt.
const ATTEMPTS: [(usize, usize); 3] = [(96, 5_000), (8, 5_000), (0, 20_000)];
const MOST_PASSES: usize = 10;
/// The work of one attempt, in instructions and copied symbols, for each unit of the largest code.
const WORK_PER_SIZE: usize = 60;
/// What a unit of that work takes at most, in steps and in memory.
const WORK_STEPS: usize = 10;
const WORK_BYTES: usize = 64;
/// The states at all joins may take so much memory beside that.
const MOST_JOIN_BYTES: usize = 16 << 20;

/// What is to be translated.
pub(crate) struct Specimen<'a> {
    pub(crate) program: &'a Program,
    pub(crate) globals: &'a [Value],
    pub(crate) moves: Value,
    /// The keyword-only arguments of `moves`. The `player` of partisan play has no value.
    pub(crate) parameters: Vec<(&'a str, Option<Value>)>,
    pub(crate) form: StateForm,
    pub(crate) profile: &'a Profile,
    /// The most steps that may go into copying constants.
    pub(crate) most_steps: u64,
}

/// Something that compiled code cannot do, in the words of a message, and its place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Obstacle {
    pub(crate) what: String,
    pub(crate) span: Option<Span>,
}

pub(crate) struct Translation {
    pub(crate) frame: Frame,
    pub(crate) code: Code,
    pub(crate) image: Image,
    pub(crate) operations: Operations,
    /// The reason of each [`Exit::Fail`], from the number 1 on.
    pub(crate) obstacles: Vec<Obstacle>,
}

/// Why there is no translation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Refusal {
    TooLarge,
    /// The ceiling on memory is too low.
    NoRoom,
    NoCompiler,
    /// Its constants are too large for now, or other work holds the memory.
    NotNow,
}

/// Why a path does not go on to the next instruction.
pub(super) enum Detour {
    /// The code fails here, since it cannot do this.
    Fail(String),
    /// The instruction must be translated once for each of these kinds of that register.
    Fork(Register, Vec<Kind>),
    /// It has jumped to other code, or has ended.
    Left,
    Refused(Refusal),
}

pub(super) type Translated<T> = Result<T, Detour>;

pub(super) fn cannot<T>(what: impl Into<String>) -> Translated<T> {
    Err(Detour::Fail(what.into()))
}

/// For what the interpreter will report as a fault.
pub(super) fn mistake<T>() -> Translated<T> {
    cannot("a mistake")
}

/// What is known of a value at a join, on all paths that lead there.
#[derive(Clone, PartialEq)]
pub(super) enum Form {
    Known(Value),
    /// The bounds say something only of an integer.
    Word(Kind, Bounds),
    /// An integer of the swept state.
    Coordinate(Local),
    Row(Row, Vec<Self>),
}

/// A point where paths meet.
pub(super) struct Join {
    /// The state there, without the values that code can compute.
    pub(super) skeleton: Rc<State>,
    /// The form of each of those.
    pub(super) forms: Vec<Form>,
    /// Its code in this pass.
    pub(super) block: Option<Block>,
}

pub(super) struct Translator<'a> {
    pub(super) specimen: &'a Specimen<'a>,
    pub(super) heap: &'a mut Heap,
    pub(super) frame: Frame,
    pub(super) code: Code,
    pub(super) state: State,
    pub(super) constants: Constants,
    pub(super) operations: Vec<(Operation, usize)>,
    obstacles: Vec<Obstacle>,
    flows: HashMap<u16, Rc<Flow>, RandomState>,
    pub(super) joins: Vec<Join>,
    pub(super) join_bytes: usize,
    pub(super) join_numbers: HashMap<Rc<State>, usize, RandomState>,
    /// The joins whose code is still to be written.
    pub(super) unwritten: BTreeSet<usize>,
    /// The variable of each value at a join, by its group, its register and its place in that.
    pub(super) homes: HashMap<[usize; 3], Local, RandomState>,
    /// Whether this pass has learnt something that its earlier code did not know.
    pub(super) is_stale: bool,
    /// Whether a list or a set may lie inside another value, so that states must be searched for one.
    pub(super) may_nest: bool,
    pub(super) longest_unrolled: usize,
    work: usize,
    most_work: usize,
    lease: Lease,
}

pub(crate) fn translate(
    specimen: &Specimen,
    heap: &mut Heap,
    purpose: Purpose,
) -> Result<Translation, Refusal> {
    let ((frame, code), allowance) = (Frame::new(purpose), heap.meter.fuel.allowance());
    let (lease, constants) = (
        Lease::new(allowance),
        Constants::new(Image::new(frame.purpose()), &heap.meter.fuel, specimen.most_steps),
    );
    let (state, operations, obstacles, flows, joins, join_numbers, unwritten, homes) =
        Default::default();
    let mut translator = Translator {
        specimen,
        heap,
        frame,
        code,
        state,
        constants,
        operations,
        obstacles,
        flows,
        joins,
        join_bytes: 0,
        join_numbers,
        unwritten,
        homes,
        is_stale: false,
        may_nest: false,
        longest_unrolled: 0,
        work: 0,
        most_work: 0,
        lease,
    };
    for (longest_unrolled, most_size) in ATTEMPTS {
        match translator.attempt(longest_unrolled, most_size) {
            Err(Refusal::TooLarge) => {}
            Err(refusal) => return Err(refusal),
            Ok(()) => {
                let Translator { frame, code, constants, operations, obstacles, .. } = translator;
                let (image, operations) = (constants.image, Operations(operations.into()));
                return Ok(Translation { frame, code, image, operations, obstacles });
            }
        }
    }
    Err(Refusal::TooLarge)
}

impl Translator<'_> {
    /// Repeats its passes until the forms at all joins hold for all paths.
    fn attempt(&mut self, longest_unrolled: usize, most_size: usize) -> Result<(), Refusal> {
        (self.joins, self.join_bytes, self.join_numbers, self.unwritten) = Default::default();
        (self.longest_unrolled, self.work, self.most_work) =
            (longest_unrolled, 0, most_size * WORK_PER_SIZE);
        for _ in 0..MOST_PASSES {
            (self.frame, self.code) = Frame::new(self.frame.purpose().clone());
            (self.state, self.obstacles, self.homes, self.is_stale) = Default::default();
            self.joins.iter_mut().for_each(|join| join.block = None);
            let started = self.start_moves();
            self.follow(started)?;
            while let Some(join) = self.unwritten.pop_first() {
                self.enter_join(join);
                self.follow(Ok(()))?;
            }
            if !self.is_stale {
                self.code.shorten_jumps();
                return if self.code.size() <= most_size { Ok(()) } else { Err(Refusal::TooLarge) };
            }
        }
        Err(Refusal::TooLarge)
    }

    /// Translates from the current state on, until every path has reached a join or an end.
    fn follow(&mut self, start: Translated<()>) -> Result<(), Refusal> {
        let mut ended = start.and_then(|()| self.run_to_join());
        let mut forks = Vec::new();
        loop {
            match ended {
                Ok(()) | Err(Detour::Left) => {}
                Err(Detour::Refused(refusal)) => return Err(refusal),
                Err(Detour::Fail(what)) => self.fail(what),
                Err(Detour::Fork(register, kinds)) => {
                    self.state.top().next -= 1;
                    forks.extend(self.fork(register, &kinds));
                }
            }
            let Some((block, state, register, kind)) = forks.pop() else { return Ok(()) };
            self.code.write_to(block);
            self.state = state;
            self.narrow(register, kind);
            // The paths meet again at once, or each fork would double the code after it.
            ended = self.step().and_then(|()| self.jump_to_join());
        }
    }

    fn run_to_join(&mut self) -> Translated<()> {
        loop {
            self.step()?;
            let (code, next) = (self.state.top().code, self.state.top().next);
            if self.flow(code)?.is_target(next) {
                return self.jump_to_join();
            }
        }
    }

    fn fork(&mut self, register: Register, kinds: &[Kind]) -> Vec<(Block, State, Register, Kind)> {
        let Symbol::Word(_, word) = self.get(register) else { unreachable!("its kind is open") };
        let forks = kinds.iter().map(|&kind| {
            let (condition, yes, no) =
                (self.is_of(word, kind), self.code.new_block(), self.code.new_block());
            self.code.end(Exit::Branch(condition, yes, no));
            self.code.write_to(no);
            (yes, self.state.clone(), register, kind)
        });
        let forks = forks.collect();
        self.fail("a value of a type that is rare there".into());
        forks
    }

    pub(super) fn fail(&mut self, what: String) {
        let program = self.specimen.program;
        let mut calls = self.state.calls.iter().rev();
        let span = calls
            .find_map(|(call, _)| program.functions[usize::from(call.code)].span_before(call.next));
        self.obstacles.push(Obstacle { what, span });
        self.code.end(Exit::Fail(self.obstacles.len() as u32));
    }

    pub(super) fn spend(&mut self, work: usize) -> Translated<()> {
        self.work += work;
        if self.work > self.most_work || self.join_bytes > MOST_JOIN_BYTES {
            return Err(Detour::Refused(Refusal::TooLarge));
        }
        let is_paid = self.heap.meter.spend(work * WORK_STEPS).is_ok()
            && self.lease.cover(self.work * WORK_BYTES + self.join_bytes).is_ok();
        if is_paid { Ok(()) } else { Err(Detour::Refused(Refusal::NotNow)) }
    }

    pub(super) fn flow(&mut self, code: u16) -> Translated<Rc<Flow>> {
        if let Some(flow) = self.flows.get(&code) {
            return Ok(Rc::clone(flow));
        }
        let (program, function) =
            (self.specimen.program, &self.specimen.program.functions[usize::from(code)]);
        self.spend(4 * Flow::size(function))?;
        Ok(Rc::clone(self.flows.entry(code).or_insert(Rc::new(Flow::of(function, program)))))
    }

    pub(super) fn get(&mut self, register: Register) -> Symbol {
        self.state.top().registers[register as usize].clone()
    }

    pub(super) fn get_all(&mut self, first: Register, count: u32) -> Vec<Symbol> {
        self.state.top().registers[first as usize..][..count as usize].to_vec()
    }

    pub(super) fn set(&mut self, register: Register, symbol: Symbol) {
        self.state.top().registers[register as usize] = symbol;
    }

    /// The kinds that the instruction `at` of the current function has seen in `register`.
    pub(super) fn kinds_seen(&mut self, at: JumpTarget, register: Register) -> Vec<Kind> {
        let is_users =
            |code: u16| self.specimen.program.functions[usize::from(code)].spans.is_some();
        let mut places = self.state.calls.iter().rev().map(|(call, _)| (call.code, call.next));
        let (code, _) = places.next().expect("a function is under way");
        let caller = places.find(|place| is_users(place.0)).filter(|_| !is_users(code));
        self.specimen.profile.kinds_at(Site { caller, place: (code, at), register })
    }

    /// The value of `register`, with its kind decided. If the interpreter has never been here, that
    /// is the `likely` one. An instruction must call this before it changes anything.
    pub(super) fn typed(&mut self, register: Register, likely: Kind) -> Translated<Symbol> {
        let Symbol::Word(Kind::Any, word) = self.get(register) else {
            return Ok(self.get(register));
        };
        let at = self.state.top().next - 1;
        let kind = match self.kinds_seen(at, register)[..] {
            [] => likely,
            [only] => only,
            ref several => return Err(Detour::Fork(register, several.to_vec())),
        };
        let condition = self.is_of(word, kind);
        self.code.require(condition);
        self.narrow(register, kind);
        Ok(self.get(register))
    }

    /// Notes that the word in `register`, and each copy of it, has been found to be of this kind.
    pub(super) fn narrow(&mut self, register: Register, kind: Kind) {
        let open @ Symbol::Word(_, word) = self.get(register) else {
            unreachable!("its kind is open")
        };
        let narrowed = self.as_kind(word, kind);
        let copies = self.state.top().registers.iter_mut().filter(|symbol| **symbol == open);
        copies.for_each(|symbol| symbol.clone_from(&narrowed));
    }
}
