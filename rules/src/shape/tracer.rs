//! The state of one run of `moves` on symbols, and the moves that it gathers.

use std::collections::BTreeMap;
use std::rc::Rc;

use perfectplay_search::{LARGEST_HEAP, MOST_PARTS, NoShape, Point, Shape, Take};

use super::definitions::TopLevelFunctions;
use super::families::Families;
use super::family::Family;
use super::formulas::Formulas;
use super::guard::Guard;
use super::linear::{HEAP, Linear, ROUND};
use crate::Span;
use crate::compile::{Program, Signature};
use crate::heap::{Heap, Steps, Value};
use crate::syntax::{Function, Variable};

/// A loop that has not ended by then is taken to grow with the state.
pub(super) const LONGEST_FIXED_LOOP: i64 = 1_000;
const MOST_FAMILIES: usize = 256;
const MOST_STEPS: usize = 500_000_000;
const MOST_DEPTH: usize = 48;
/// What one node of the tree, or one formula that is copied, costs in steps of the interpreter.
const NODE_STEPS: usize = 10;

/// Why a run has stopped. A loop can mend the last two, by running its body again.
pub(super) enum Setback {
    NoShape(NoShape),
    /// A division would be linear if the loop took only every so many rounds.
    NeedsStride(i64),
    /// A minimum would be linear if the sign of this were known.
    NeedsSign(Box<Linear>),
}

pub(super) const UNSUPPORTED: Setback = Setback::NoShape(NoShape::Unsupported);

pub(super) type Traced<T> = Result<T, Setback>;

/// A `range`.
#[derive(Clone, Copy)]
pub(super) struct Progression {
    pub(super) start: Linear,
    pub(super) stop: Linear,
    pub(super) step: i64,
}

/// A value that may depend on the state.
#[derive(Clone)]
pub(super) enum Symbol<'a> {
    Int(Linear),
    Bool(Guard),
    /// Or a list, which nothing here can change.
    Tuple(Rc<[Self]>),
    Sum(Rc<[Self]>),
    Range(Rc<Progression>),
    /// With its value if it was made at the top level, since that holds its defaults.
    Function(&'a Function, Option<Value>),
    /// The list that the call at this depth will return. What is added to it counts as a move.
    MoveList(usize),
    /// Any other value of the interpreter.
    Known(Value),
}

impl Symbol<'_> {
    pub(super) fn of(value: Value) -> Self {
        match value {
            Value::Int(integer) => Self::Int(Linear::of_constant(integer)),
            Value::Bool(flag) => Self::Bool(Guard::of_bool(flag != 0)),
            _ => Self::Known(value),
        }
    }

    /// A boolean is refused: as a state it is not the same as 0 or 1.
    pub(super) fn integer(&self) -> Traced<Linear> {
        match self {
            Self::Int(formula) if formula.constant != i64::MIN => Ok(*formula),
            _ => Err(UNSUPPORTED),
        }
    }

    pub(super) fn constant(&self) -> Traced<i64> {
        self.integer()?.as_constant().ok_or(UNSUPPORTED)
    }

    /// The states of a position.
    pub(super) fn parts(&self) -> &[Self] {
        if let Self::Sum(parts) = self { parts } else { std::slice::from_ref(self) }
    }

    /// If this is false, they may still be equal.
    pub(super) fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Tuple(a), Self::Tuple(b)) | (Self::Sum(a), Self::Sum(b)) => Rc::ptr_eq(a, b),
            (Self::Range(a), Self::Range(b)) => Rc::ptr_eq(a, b),
            (Self::Function(a, _), Self::Function(b, _)) => std::ptr::eq(*a, *b),
            (Self::MoveList(a), Self::MoveList(b)) => a == b,
            (Self::Known(a), Self::Known(b)) => a == b,
            _ => false,
        }
    }
}

/// The states that reach one place in the rules, and what the variables hold there.
#[derive(Clone)]
pub(super) struct Flow<'a> {
    pub(super) guard: Guard,
    /// One that is unassigned, or differs between the paths to here, is missing.
    pub(super) variables: BTreeMap<Variable, Symbol<'a>>,
}

impl Flow<'_> {
    /// Adds the states of `other`. If `guard` is given, it is known to hold for just these two.
    pub(super) fn join(&mut self, other: Self, guard: Option<Guard>) -> Traced<()> {
        if self.guard.is_never() {
            self.variables = other.variables;
        } else if !other.guard.is_never() {
            self.variables.retain(|variable, own| {
                other.variables.get(variable).is_some_and(|other| own.is_same(other))
            });
        }
        self.guard = guard.or_else(|| self.guard.clone().or(other.guard)).ok_or(UNSUPPORTED)?;
        Ok(())
    }
}

/// What the function that is being run does with its result.
pub(super) enum Returning<'a> {
    /// It yields moves.
    Yields,
    /// It returns a list of moves.
    ReturnsMoves,
    /// It has started a [`Symbol::MoveList`], and may return nothing else.
    CollectsMoves,
    /// It returns a value: these so far, each for some states.
    Returns(Vec<(Guard, Symbol<'a>)>),
}

/// How many jumps of each kind have left the current loop or function.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Jumps {
    pub(super) continues: usize,
    pub(super) breaks: usize,
    pub(super) returns: usize,
}

/// The innermost loop of the current function.
pub(super) enum Loop<'a> {
    Unrolled {
        /// The states that have entered it.
        entering: Guard,
        /// Those that have met `continue` in this round.
        continued: Option<Flow<'a>>,
        /// All that have entered, if they have met one `break` together.
        broken: Option<Flow<'a>>,
    },
    /// All rounds run at once. So many moves were known before it, if it may have a `break`.
    AtOnce { moves_before: Option<usize> },
}

/// The loop whose rounds are all being run at once.
pub(super) struct Rounds {
    pub(super) most: i64,
    /// Which of them take place.
    pub(super) bounds: Guard,
}

/// What the tracer needs of loaded rules.
#[derive(Clone, Copy)]
pub(crate) struct TracedRules<'a> {
    pub(crate) program: &'a Program,
    pub(crate) globals: &'a [Value],
    pub(crate) functions: &'a TopLevelFunctions,
    pub(crate) moves: &'a Signature,
}

pub(super) struct Tracer<'a> {
    pub(super) module: TracedRules<'a>,
    pub(super) heap: &'a mut Heap,
    pub(super) is_heap_game: bool,
    pub(super) origin: Point,
    /// The most rounds that are unrolled of a `range` or a `while`.
    pub(super) most_unrolled: i64,
    pub(super) formulas: Formulas,
    pub(super) families: Vec<Family>,
    pub(super) takes: Vec<Take>,
    pub(super) flow: Flow<'a>,
    pub(super) jumps: Jumps,
    pub(super) outcome: Returning<'a>,
    pub(super) innermost_loop: Option<Loop<'a>>,
    pub(super) rounds: Option<Rounds>,
    pub(super) calls: Vec<&'a Function>,
    /// The statement that was last begun.
    pub(super) last_statement: Option<Span>,
    depth: usize,
    steps_left: usize,
}

/// Finds the shape of `moves` with these keyword-only `parameters`, in about `most_steps`.
/// If there is none, it also tells where it has given up.
pub(crate) fn trace<'a>(
    module: TracedRules<'a>,
    heap: &'a mut Heap,
    parameters: &[(&str, Value)],
    largest: Point,
    most_steps: usize,
) -> Result<Shape, (NoShape, Option<Span>)> {
    let mut found = trace_from([0, 0], module, heap, parameters, largest, most_steps)?;
    let origin = found.0.least_allowed();
    if origin != [0, 0] {
        found = trace_from(origin, module, heap, parameters, largest, most_steps)?;
    }
    Ok(found.0.into_shape(origin, largest, found.1))
}

fn trace_from<'a>(
    origin: Point,
    module: TracedRules<'a>,
    heap: &'a mut Heap,
    parameters: &[(&str, Value)],
    largest: Point,
    most_steps: usize,
) -> Result<(Families, Vec<Take>), (NoShape, Option<Span>)> {
    let is_heap_game = largest[0] == 0;
    let mut tracer = Tracer {
        module,
        steps_left: most_steps.min(MOST_STEPS),
        heap,
        is_heap_game,
        origin,
        most_unrolled: if is_heap_game && largest[1] < LARGEST_HEAP {
            i64::MAX
        } else {
            LONGEST_FIXED_LOOP
        },
        formulas: Formulas::new(largest),
        families: Vec::new(),
        takes: Vec::new(),
        flow: Flow { guard: Guard::of_bool(true), variables: BTreeMap::new() },
        jumps: Jumps::default(),
        outcome: Returning::Yields,
        innermost_loop: None,
        rounds: None,
        calls: Vec::new(),
        last_statement: None,
        depth: 0,
    };
    match tracer.call_moves(parameters) {
        Ok(()) => {
            let Tracer { mut formulas, families, mut takes, .. } = tracer;
            // Most slots have only served to write a condition in terms of the state.
            let terms = families.iter().flat_map(Family::formulas).flat_map(Linear::terms);
            formulas.keep_slots(1 + terms.fold(ROUND, |last, (slot, _)| last.max(slot)));
            takes.sort_unstable();
            takes.dedup();
            Ok((Families { formulas, families }, takes))
        }
        Err(Setback::NoShape(why)) => Err((why, tracer.last_statement)),
        Err(_) => Err((NoShape::Unsupported, tracer.last_statement)),
    }
}

impl<'a> Tracer<'a> {
    pub(super) fn spend(&mut self, nodes: usize) -> Traced<()> {
        let steps = nodes.saturating_mul(NODE_STEPS);
        self.steps_left =
            self.steps_left.checked_sub(steps).ok_or(Setback::NoShape(NoShape::OutOfSteps))?;
        self.heap.meter.spend(steps).map_err(|_| Setback::NoShape(NoShape::OutOfSteps))
    }

    /// As [`Symbol::of`], and a `range` gets its ends.
    pub(super) fn symbol_of(&self, value: Value) -> Symbol<'a> {
        let Value::Range(run) = value else { return Symbol::of(value) };
        let Steps { start, stop, step } = self.heap.steps(run);
        let [start, stop] = [start, stop].map(Linear::of_constant);
        if step == i64::MIN {
            Symbol::Known(value)
        } else {
            Symbol::Range(Rc::new(Progression { start, stop, step }))
        }
    }

    /// Runs one node of the tree, which may recurse.
    pub(super) fn nested<T>(&mut self, run: impl FnOnce(&mut Self) -> Traced<T>) -> Traced<T> {
        self.spend(1)?;
        if self.depth == MOST_DEPTH {
            return Err(UNSUPPORTED);
        }
        self.depth += 1;
        let result = run(self);
        self.depth -= 1;
        result
    }

    pub(super) fn both(&mut self, a: &Guard, b: &Guard) -> Traced<Guard> {
        self.spend(a.size() * b.size() * a.alternatives.len() * b.alternatives.len() / 2)?;
        a.and(b).ok_or(UNSUPPORTED)
    }

    pub(super) fn opposite(&mut self, guard: &Guard) -> Traced<Guard> {
        self.spend(guard.size().pow(guard.alternatives.len().min(3) as u32))?;
        guard.not().ok_or(UNSUPPORTED)
    }

    /// The states that are here and meet `condition`.
    pub(super) fn narrowed(&mut self, condition: &Guard) -> Traced<Guard> {
        self.both(&self.flow.guard.clone(), condition)
    }

    pub(super) fn copy_flow(&mut self) -> Traced<Flow<'a>> {
        let size =
            |symbol: &Symbol| if let Symbol::Bool(guard) = symbol { guard.size() } else { 1 };
        self.spend(self.flow.variables.values().map(size).sum())?;
        Ok(self.flow.clone())
    }

    /// The condition `a <= b`.
    pub(super) fn at_most(&mut self, a: &Linear, b: &Linear) -> Traced<Guard> {
        self.spend(self.formulas.slot_count())?;
        b.plus_times(-1, a).and_then(|room| self.formulas.at_least_zero(room)).ok_or(UNSUPPORTED)
    }

    /// Notes that the rules fail here unless `condition` holds.
    pub(super) fn require(&mut self, condition: &Guard) -> Traced<()> {
        let fails = self.opposite(condition)?;
        self.add_family(&fails, None)
    }

    /// Notes a move to `position` for the states here that meet `condition`.
    pub(super) fn add_move(&mut self, condition: &Guard, position: &Symbol<'a>) -> Traced<()> {
        let parts = self.points(position.parts())?;
        self.add_family(condition, Some(parts))
    }

    pub(super) fn move_count(&self) -> usize {
        self.families.len() + self.takes.len()
    }

    pub(super) fn points(&mut self, states: &[Symbol<'a>]) -> Traced<Vec<[Linear; 2]>> {
        if states.len() > MOST_PARTS {
            return Err(UNSUPPORTED);
        }
        states.iter().map(|state| self.point(state)).collect()
    }

    fn point(&mut self, state: &Symbol<'a>) -> Traced<[Linear; 2]> {
        if self.is_heap_game {
            return Ok([Linear::default(), self.past_origin(state, 1)?]);
        }
        match &*self.short_sequence(state)? {
            [a, b] => Ok([self.past_origin(a, 0)?, self.past_origin(b, 1)?]),
            _ => Err(UNSUPPORTED),
        }
    }

    fn past_origin(&self, integer: &Symbol<'a>, axis: usize) -> Traced<Linear> {
        self.fitting(integer.integer()?.plus(-self.origin[axis]))
    }

    fn add_family(&mut self, condition: &Guard, parts: Option<Vec<[Linear; 2]>>) -> Traced<()> {
        let (mut guard, mut most_rounds) = (self.narrowed(condition)?, 1);
        if let Some(Rounds { most, bounds }) = &self.rounds {
            most_rounds = *most;
            guard = self.both(&guard, &bounds.clone())?;
        }
        for conditions in guard.alternatives {
            match parts.as_deref().and_then(|parts| as_take(&conditions, parts)) {
                Some(take) if self.is_heap_game => self.takes.push(take),
                _ if self.families.len() == MOST_FAMILIES => return Err(UNSUPPORTED),
                _ => self.families.push(Family { conditions, most_rounds, parts: parts.clone() }),
            }
        }
        Ok(())
    }
}

fn as_take(conditions: &[Linear], parts: &[[Linear; 2]]) -> Option<Take> {
    let ([condition], [[_, after]]) = (conditions, parts) else { return None };
    let below_heap = |formula: &Linear| {
        let is_of_heap = formula.factors == Linear::of_slot(HEAP).factors;
        usize::try_from(-formula.constant).ok().filter(|_| is_of_heap)
    };
    let (least_heap, amount) = (below_heap(condition)?, below_heap(after)?);
    (1..=least_heap).contains(&amount).then_some(Take { least_heap, amount })
}
