//! Runs calls on symbols: the rules' own functions, and those of the library that moves often use.

use std::mem;
use std::rc::Rc;

use super::formulas::Derived;
use super::guard::Guard;
use super::linear::Linear;
use super::loops::Body;
use super::tracer::Progression;
use super::tracer::{Returning, Symbol, Traced, Tracer, UNSUPPORTED};
use crate::Data;
use crate::heap::Value;
use crate::syntax::{
    BinaryOp, Binding, CallExpr, Collection, Expr, ExprKind, Fold, Function, Native, Relation,
};

/// The arguments of a call.
struct Arguments<'a, 'n> {
    positional: Vec<Symbol<'a>>,
    named: Vec<(&'n str, Symbol<'a>)>,
}

/// The name of the library's function that `call` calls, if that is written in the prelude.
fn prelude_name(call: &CallExpr) -> Option<&str> {
    match &call.callee.kind {
        ExprKind::Name(name) if matches!(name.binding, Binding::Prelude(_)) => Some(&name.text),
        _ => None,
    }
}

fn native_of(call: &CallExpr) -> Option<Native> {
    match &call.callee.kind {
        ExprKind::Name(name) if let Binding::Native(native) = name.binding => Some(native),
        _ => None,
    }
}

/// The argument, if `call` only collects its items, and cannot fail. A pair may be a list, which no set takes.
fn collected(call: &CallExpr, is_heap_game: bool) -> Option<&Expr> {
    let name = prelude_name(call).or(native_of(call).map(|native| native.builtin().name))?;
    let [only] = &call.positional[..] else { return None };
    let is_safe = ["list", "tuple", "iter"].contains(&name)
        || is_heap_game && ["set", "frozenset"].contains(&name);
    (call.is_plain() && is_safe).then_some(only)
}

fn is_list(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Display(Collection::List, _)
        | ExprKind::Comprehension(Fold::Collect(Collection::List), _) => true,
        ExprKind::Conditional(parts) => parts[1..].iter().all(is_list),
        _ => false,
    }
}

impl<'a> Tracer<'a> {
    pub(super) fn call_moves(&mut self, parameters: &[(&str, Value)]) -> Traced<()> {
        let slot =
            self.module.program.globals.iter().position(|name| name.as_deref() == Some("moves"));
        let moves = self.global(slot.ok_or(UNSUPPORTED)? as u32)?;
        let integer = |axis| self.fitting(Linear::of_slot(axis).plus(self.origin[axis]));
        let mut positional = vec![Symbol::Int(integer(0)?), Symbol::Int(integer(1)?)];
        match (self.is_heap_game, self.module.moves.takes_one()) {
            (true, _) => _ = positional.remove(0),
            (false, true) => positional = vec![Symbol::Tuple(positional.into())],
            (false, false) => {}
        }
        let named = parameters.iter().map(|&(name, value)| (name, self.symbol_of(value))).collect();
        self.call_for_moves(&moves, Arguments { positional, named })
    }

    /// Notes a move to each item of `moves`.
    pub(super) fn add_moves(&mut self, moves: &'a Expr) -> Traced<()> {
        match &moves.kind {
            // Neither the order of the moves nor their repeats change a value.
            ExprKind::Comprehension(Fold::Collect(Collection::List | Collection::Tuple), loops) => {
                self.for_loop(loops)
            }
            ExprKind::Comprehension(Fold::Collect(Collection::Set), loops) if self.is_heap_game => {
                self.for_loop(loops)
            }
            ExprKind::Call(call) if let Some(inner) = collected(call, self.is_heap_game) => {
                self.nested(|this| this.add_moves(inner))
            }
            ExprKind::Binary(first, others)
                if is_list(first)
                    && others.iter().all(|(op, list)| *op == BinaryOp::Add && is_list(list)) =>
            {
                self.add_moves(first)?;
                others.iter().try_for_each(|(_, list)| self.add_moves(list))
            }
            ExprKind::Conditional(parts) => {
                let [condition, yes, no] = &**parts;
                let holds = self.truth(condition)?;
                let fails = self.opposite(&holds)?;
                self.add_moves_if(&holds, yes)?;
                self.add_moves_if(&fails, no)
            }
            ExprKind::Call(call)
                if let Some(name @ ("perfectplay.subtract" | "perfectplay.octal")) =
                    prelude_name(call) =>
            {
                let Ok([heap, rule]) = <[_; 2]>::try_from(self.plain_arguments(call)?) else {
                    return Err(UNSUPPORTED);
                };
                let heap = heap.integer()?;
                let is_heap = self.at_most(&Linear::default(), &heap)?;
                self.require(&is_heap)?;
                if name == "perfectplay.octal" {
                    self.octal(&heap, &rule)
                } else {
                    self.loop_over(rule, Body::Take(&heap))
                }
            }
            ExprKind::Call(call) if prelude_name(call).is_none() && native_of(call).is_none() => {
                let (callee, arguments) = (self.expression(&call.callee)?, self.arguments(call)?);
                self.call_for_moves(&callee, arguments)
            }
            _ => self.iterable(moves).and_then(|items| self.loop_over(items, Body::Move)),
        }
    }

    fn add_moves_if(&mut self, condition: &Guard, moves: &'a Expr) -> Traced<()> {
        let chosen = self.narrowed(condition)?;
        if chosen.is_never() {
            return Ok(());
        }
        let before = mem::replace(&mut self.flow.guard, chosen);
        self.nested(|this| this.add_moves(moves))?;
        self.flow.guard = before;
        Ok(())
    }

    fn arguments(&mut self, call: &'a CallExpr) -> Traced<Arguments<'a, 'a>> {
        let positional = self.expressions(&call.positional)?;
        let named =
            call.keywords.iter().map(|(name, value)| Ok((&*name.text, self.expression(value)?)));
        Ok(Arguments { positional, named: named.collect::<Traced<_>>()? })
    }

    fn plain_arguments(&mut self, call: &'a CallExpr) -> Traced<Vec<Symbol<'a>>> {
        if call.is_plain() { self.expressions(&call.positional) } else { Err(UNSUPPORTED) }
    }

    fn call_for_moves(&mut self, callee: &Symbol<'a>, arguments: Arguments<'a, '_>) -> Traced<()> {
        let is_generator = matches!(callee, Symbol::Function(function, _) if function.is_generator);
        let outcome = if is_generator { Returning::Yields } else { Returning::ReturnsMoves };
        self.run_function(callee, arguments, outcome).map(drop)
    }

    pub(super) fn call_for_value(&mut self, call: &'a CallExpr) -> Traced<Symbol<'a>> {
        if let Some(native) = native_of(call) {
            return self.plain_arguments(call).and_then(|all| self.call_native(native, &all));
        }
        if let (
            Some("sorted"),
            [(keyword, Expr { kind: ExprKind::Constant(Data::Bool(is_reversed)), .. })],
        ) = (prelude_name(call), &call.keywords[..])
            && &*keyword.text == "reverse"
        {
            let mut integers = match &self.expressions(&call.positional)?[..] {
                [items] => self.constants_of(items)?,
                _ => return Err(UNSUPPORTED),
            };
            integers.sort_unstable_by_key(|&integer| if *is_reversed { !integer } else { integer });
            return self.known_collection(Collection::List, integers);
        }
        if let Some(name) = prelude_name(call) {
            return self.plain_arguments(call).and_then(|all| self.call_prelude(name, &all));
        }
        let (callee, arguments) = (self.expression(&call.callee)?, self.arguments(call)?);
        if matches!(callee, Symbol::Function(function, _) if function.is_generator) {
            return Err(UNSUPPORTED);
        }
        let Returning::Returns(mut results) =
            self.run_function(&callee, arguments, Returning::Returns(Vec::new()))?
        else {
            unreachable!("it comes back as it was given")
        };
        let (_, mut result) = results.pop().ok_or(UNSUPPORTED)?;
        for (guard, earlier) in results {
            result = self.choice(&guard, &earlier, &result)?;
        }
        // A function may read variables that have ended with the call.
        if let Symbol::Function(..) = result { Err(UNSUPPORTED) } else { Ok(result) }
    }

    fn run_function(
        &mut self,
        callee: &Symbol<'a>,
        arguments: Arguments<'a, '_>,
        outcome: Returning<'a>,
    ) -> Traced<Returning<'a>> {
        let &Symbol::Function(function, value) = callee else { return Err(UNSUPPORTED) };
        // Each variable has one place, so a function cannot be under way twice.
        if self.calls.iter().any(|&outer| std::ptr::eq(outer, function)) {
            return Err(UNSUPPORTED);
        }
        let (flow, jumps) = (self.copy_flow()?, self.jumps);
        let (outer_outcome, outer_loop) =
            (mem::replace(&mut self.outcome, outcome), self.innermost_loop.take());
        self.calls.push(function);
        let result = self.bind(function, value, arguments).and_then(|()| {
            self.block(&function.body)?;
            // Ending without a result is a fault for a list of moves, and counts as one for a value.
            self.require(&Guard::of_bool(function.is_generator))
        });
        self.calls.pop();
        (self.flow, self.jumps, self.innermost_loop) = (flow, jumps, outer_loop);
        let outcome = mem::replace(&mut self.outcome, outer_outcome);
        result.map(|()| outcome)
    }

    fn bind(
        &mut self,
        function: &'a Function,
        value: Option<Value>,
        Arguments { positional, mut named }: Arguments<'a, '_>,
    ) -> Traced<()> {
        let parameters = function.positional.iter().chain(&function.keyword_only);
        let (mut positional, mut defaults) = (positional.into_iter(), 0..);
        for (place, parameter) in parameters.enumerate() {
            self.spend(1 + named.len())?;
            let default = parameter.default.as_ref().and_then(|_| defaults.next());
            let given = if place < function.positional.len() { positional.next() } else { None };
            let by_name = named.iter().position(|&(name, _)| name == &*parameter.name.text);
            let argument = match (given, by_name, default, value) {
                (Some(given), None, ..) => given,
                (None, Some(index), ..) => named.swap_remove(index).1,
                (None, None, Some(index), Some(Value::Function(function))) => {
                    self.symbol_of(self.heap.cells(function.values())[index])
                }
                _ => return Err(UNSUPPORTED),
            };
            self.set(&parameter.name, argument)?;
        }
        match &function.rest {
            _ if !named.is_empty() || function.named.is_some() => Err(UNSUPPORTED),
            Some(rest) => self.sequence(positional.collect()).and_then(|all| self.set(rest, all)),
            None if positional.len() > 0 => Err(UNSUPPORTED),
            None => Ok(()),
        }
    }

    fn call_native(&mut self, native: Native, arguments: &[Symbol<'a>]) -> Traced<Symbol<'a>> {
        let range = |start: Linear, stop: &Symbol, step: i64| {
            Ok(Symbol::Range(Rc::new(Progression { start, stop: stop.integer()?, step })))
        };
        let integer = match (native.builtin().name, arguments) {
            ("range", [stop]) => return range(Linear::default(), stop, 1),
            ("range", [start, stop]) => return range(start.integer()?, stop, 1),
            ("range", [start, stop, step]) if step.constant()? != 0 => {
                return range(start.integer()?, stop, step.constant()?);
            }
            ("perfectplay.Sum", _) => return self.sum(arguments),
            // Its result is looped over at once.
            ("_iterable", [items]) => return Ok(items.clone()),
            (
                "tuple" | "list",
                [items @ (Symbol::Tuple(_) | Symbol::Known(Value::Tuple(_) | Value::List(_)))],
            ) => {
                return Ok(items.clone());
            }
            (name @ ("tuple" | "list" | "set" | "frozenset"), [items]) => {
                let integers = self.constants_of(items)?;
                let collection =
                    if name.ends_with("set") { Collection::Set } else { Collection::List };
                return self.known_collection(collection, integers);
            }
            ("divmod", [a, b]) => {
                let mut part = |op| self.binary(op, a.integer()?, b.integer()?).map(Symbol::Int);
                return Ok(Symbol::Tuple(
                    [part(BinaryOp::Divide)?, part(BinaryOp::Remainder)?].into(),
                ));
            }
            ("len", [Symbol::Tuple(items)]) => Linear::of_constant(items.len() as i64),
            ("len", [Symbol::Known(items)]) => {
                Linear::of_constant(self.heap.len(*items).ok_or(UNSUPPORTED)? as i64)
            }
            ("pow", [a, b]) => self.binary(BinaryOp::Power, a.integer()?, b.integer()?)?,
            ("abs", [number]) => {
                let negated = self.fitting(number.integer()?.times(-1))?;
                self.binary(BinaryOp::Max, number.integer()?, negated)?
            }
            ("math.isqrt", [number]) => {
                let has_root = self.at_most(&Linear::default(), &number.integer()?)?;
                self.require(&has_root)?;
                match number.constant() {
                    Ok(number) => Linear::of_constant(number.max(0).isqrt()),
                    Err(_) => self.derive(Derived::SquareRoot(number.integer()?))?,
                }
            }
            _ => return Err(UNSUPPORTED),
        };
        Ok(Symbol::Int(integer))
    }

    fn call_prelude(&mut self, name: &str, arguments: &[Symbol<'a>]) -> Traced<Symbol<'a>> {
        match (name, arguments) {
            ("sorted", [Symbol::Tuple(pair)]) if let [a, b] = &**pair => {
                let mut extreme = |op| self.binary(op, a.integer()?, b.integer()?).map(Symbol::Int);
                Ok(Symbol::Tuple([extreme(BinaryOp::Min)?, extreme(BinaryOp::Max)?].into()))
            }
            ("sorted", [items]) => {
                let mut integers = self.constants_of(items)?;
                integers.sort_unstable();
                self.known_collection(Collection::List, integers)
            }
            ("min" | "max" | "sum", [items]) => {
                let mut integers = self.constants_of(items)?.into_iter();
                let result = match name {
                    "min" => integers.min(),
                    "max" => integers.max(),
                    _ => integers.try_fold(0, i64::checked_add),
                };
                self.fitting(result.map(Linear::of_constant)).map(Symbol::Int)
            }
            ("min" | "max", [first, others @ ..]) => {
                let op = if name == "min" { BinaryOp::Min } else { BinaryOp::Max };
                others
                    .iter()
                    .try_fold(first.integer()?, |best, next| self.binary(op, best, next.integer()?))
                    .map(Symbol::Int)
            }
            _ => Err(UNSUPPORTED),
        }
    }

    /// The items of a loop. `reversed` is known only here, since its result can be used just once.
    pub(super) fn iterable(&mut self, items: &'a Expr) -> Traced<Symbol<'a>> {
        match &items.kind {
            ExprKind::Call(call) if prelude_name(call) == Some("reversed") => {
                match &self.plain_arguments(call)?[..] {
                    [Symbol::Range(range)] => Ok(Symbol::Range(Rc::new(self.reversed(range)?))),
                    [Symbol::Tuple(items)] => {
                        Ok(Symbol::Tuple(items.iter().rev().cloned().collect()))
                    }
                    &[Symbol::Known(items @ (Value::Tuple(_) | Value::List(_)))] => {
                        self.known_slice([items, Value::None, Value::None, Value::Int(-1)])
                    }
                    _ => Err(UNSUPPORTED),
                }
            }
            _ => self.expression(items),
        }
    }

    pub(super) fn reversed(&mut self, range: &Progression) -> Traced<Progression> {
        let (&Progression { start, stop, step }, sign) = (range, range.step.signum());
        let width = stop.plus_times(-1, &start).and_then(|width| width.times(sign)?.plus(-1));
        let steps =
            self.binary(BinaryOp::Divide, self.fitting(width)?, Linear::of_constant(step.abs()))?;
        let last = self.fitting(start.plus_times(step, &steps))?;
        Ok(Progression { start: last, stop: self.fitting(start.plus(-sign))?, step: -step })
    }

    fn sum(&mut self, positions: &[Symbol<'a>]) -> Traced<Symbol<'a>> {
        let parts: Rc<[Symbol]> = positions.iter().flat_map(Symbol::parts).cloned().collect();
        self.points(&parts)?;
        Ok(Symbol::Sum(parts))
    }

    /// The moves that `octal` of the prelude yields.
    fn octal(&mut self, heap: &Linear, code: &Symbol<'a>) -> Traced<()> {
        let Symbol::Known(code) = code else { return Err(UNSUPPORTED) };
        let digits = match &*self.heap.as_text(*code).ok_or(UNSUPPORTED)? {
            [unit @ ('0' | '4')] => vec![*unit],
            [unit @ ('0' | '4'), '.', rest @ ..] if !rest.is_empty() => [&[*unit], rest].concat(),
            ['.', rest @ ..] if !rest.is_empty() => [&['0'], rest].concat(),
            _ => return Err(UNSUPPORTED),
        };
        self.spend(digits.len())?;
        let [zero, one] = [0, 1].map(Linear::of_constant);
        for (take, digit) in (0..).zip(digits) {
            let (digit, rest) =
                (digit.to_digit(8).ok_or(UNSUPPORTED)?, self.fitting(heap.plus(-take))?);
            if digit & 1 != 0 {
                let is_empty = self.relation(Relation::Equal, rest, zero)?;
                self.add_move(&is_empty, &Symbol::Sum([].into()))?;
            }
            if digit & 2 != 0 {
                let has_stones = self.at_most(&one, &rest)?;
                self.add_move(&has_stones, &Symbol::Int(rest))?;
            }
            if digit & 4 != 0 {
                let half = self.binary(BinaryOp::Divide, rest, Linear::of_constant(2))?;
                let lefts = Progression { start: one, stop: self.fitting(half.plus(1))?, step: 1 };
                self.loop_over(Symbol::Range(Rc::new(lefts)), Body::Split(&rest))?;
            }
        }
        Ok(())
    }
}
