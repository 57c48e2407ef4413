//! Runs loops on symbols. This file chooses the way, and unrolls; `rounds.rs` runs all rounds at once.

use std::rc::Rc;

use perfectplay_search::NoShape;

use super::guard::Guard;
use super::linear::Linear;
use super::tracer::{
    Jumps, LONGEST_FIXED_LOOP, Loop, Progression, Returning, Setback, Symbol, Traced, Tracer,
    UNSUPPORTED,
};
use crate::heap::Value;
use crate::syntax::{
    Binding, CompareOp, Expr, ExprKind, For, Name, Relation, Stmt, StmtKind, for_each_statement,
};

/// With two integers, each unrolled round adds a family.
const LONGEST_UNROLLED_FIRST: i64 = 4;

/// What a loop does in each round.
#[derive(Clone, Copy)]
pub(super) enum Body<'a, 'b> {
    /// It assigns the item to the target, if there is one, and runs the block.
    Block(Option<&'a Expr>, &'a [Stmt]),
    /// It yields the item.
    Move,
    /// It takes the item from this heap, if the heap has that much.
    Take(&'b Linear),
    /// It splits the item off this heap.
    Split(&'b Linear),
}

impl Body<'_, '_> {
    fn breaks(self) -> bool {
        let Self::Block(_, block) = self else { return false };
        let mut breaks = false;
        for_each_statement(block, &mut |statement| {
            breaks |= matches!(statement.kind, StmtKind::Break);
        });
        breaks
    }
}

enum Iterated<'a> {
    Symbols(Rc<[Symbol<'a>]>),
    Values(Vec<Value>),
    Range(Rc<Progression>),
    /// The same, for a loop that runs the other way. So no round may depend on an earlier one.
    Reversed(Rc<Progression>),
    While(&'a Expr),
}

impl<'a> Tracer<'a> {
    pub(super) fn for_loop(&mut self, each: &'a For) -> Traced<()> {
        if !each.otherwise.is_empty() {
            return Err(UNSUPPORTED);
        }
        let items = self.iterable(&each.iterable)?;
        self.loop_over(items, Body::Block(Some(&each.target), &each.body))
    }

    pub(super) fn while_loop(&mut self, condition: &'a Expr, block: &'a [Stmt]) -> Traced<()> {
        let unroll =
            |this: &mut Self| this.unroll(&Iterated::While(condition), Body::Block(None, block));
        self.first_that_works(
            |this| this.while_as_range(condition, block),
            |this| this.first_that_works(|this| this.while_at_once(condition, block), unroll),
        )
    }

    /// For a loop that compares its only counter with a bound that no round changes.
    fn while_as_range(&mut self, condition: &'a Expr, block: &'a [Stmt]) -> Traced<()> {
        let ExprKind::Compare(counter, links) = &condition.kind else { return Err(UNSUPPORTED) };
        let (ExprKind::Name(compared), [(CompareOp::Relation(relation), bound)]) =
            (&counter.kind, &links[..])
        else {
            return Err(UNSUPPORTED);
        };
        let [(name, start, step)] = self.counters(block)?[..] else { return Err(UNSUPPORTED) };
        let past_bound = match (relation, step) {
            _ if name.binding != compared.binding => return Err(UNSUPPORTED),
            (Relation::Less, 1..) | (Relation::Greater, ..0) => 0,
            (Relation::AtMost, 1..) | (Relation::AtLeast, ..0) => step.signum(),
            _ => return Err(UNSUPPORTED),
        };
        let bound = self.expression(bound)?.integer()?;
        let range = Progression { start, stop: self.fitting(bound.plus(past_bound))?, step };
        self.loop_over(Symbol::Range(Rc::new(range)), Body::Block(Some(counter), block))
    }

    pub(super) fn loop_over(&mut self, items: Symbol<'a>, body: Body<'a, '_>) -> Traced<()> {
        let range = match items {
            Symbol::Range(range) => range,
            Symbol::Tuple(items) => return self.unroll(&Iterated::Symbols(items), body),
            Symbol::Known(items) => {
                self.spend(self.heap.len(items).ok_or(UNSUPPORTED)?)?;
                let values = self.heap.items(items).or(Err(UNSUPPORTED))?;
                return self.unroll(&Iterated::Values(values), body);
            }
            _ => return Err(UNSUPPORTED),
        };
        let most = self.most_rounds(&range)?;
        // From its other end, `range(max(0, n - 3), n)` shows that it takes fixed amounts.
        let is_plain = |end: &Linear| end.in_heap_and_round().is_some();
        if self.is_heap_game && !is_plain(&range.start) && is_plain(&range.stop) && !body.breaks() {
            let from_its_end = |this: &mut Self| {
                this.reversed(&range).and_then(|reversed| this.range_at_once(&reversed, most, body))
            };
            return self.first_that_works(from_its_end, |this| this.range_loop(&range, most, body));
        }
        self.range_loop(&range, most, body)
    }

    fn range_loop(&mut self, range: &Rc<Progression>, most: i64, body: Body<'a, '_>) -> Traced<()> {
        let at_once = |this: &mut Self| this.range_at_once(range, most, body);
        let unroll = |this: &mut Self| {
            let is_fixed = |end: &Linear| end.as_constant().is_some();
            if is_fixed(&range.start) || !is_fixed(&range.stop) {
                return this.unroll(&Iterated::Range(Rc::clone(range)), body);
            }
            let reversed = this.reversed(range)?;
            this.unroll(&Iterated::Reversed(Rc::new(reversed)), body)
        };
        // A short loop of a heap game gives takes, whose period can be proved.
        let longest = if self.is_heap_game { LONGEST_FIXED_LOOP } else { LONGEST_UNROLLED_FIRST };
        if most <= longest {
            self.first_that_works(unroll, at_once)
        } else {
            self.first_that_works(at_once, unroll)
        }
    }

    fn first_that_works(
        &mut self,
        first: impl FnOnce(&mut Self) -> Traced<()>,
        second: impl FnOnce(&mut Self) -> Traced<()>,
    ) -> Traced<()> {
        match self.attempt(first) {
            Err(Setback::NoShape(NoShape::Unsupported)) => second(self),
            result => result,
        }
    }

    /// Undoes what `run` has done, if it stops.
    pub(super) fn attempt(&mut self, run: impl FnOnce(&mut Self) -> Traced<()>) -> Traced<()> {
        let (flow, jumps, slots) = (self.copy_flow()?, self.jumps, self.formulas.slot_count());
        let (families, takes) = (self.families.len(), self.takes.len());
        let results =
            if let Returning::Returns(results) = &self.outcome { results.len() } else { 0 };
        run(self).inspect_err(|stop| {
            (self.flow, self.jumps) = (flow, jumps);
            // The formula whose sign is needed may use the new slots.
            if !matches!(stop, Setback::NeedsSign(_)) {
                self.formulas.keep_slots(slots);
            }
            self.families.truncate(families);
            self.takes.truncate(takes);
            if let Returning::Returns(all) = &mut self.outcome {
                all.truncate(results);
            }
        })
    }

    /// Runs `run` inside `inner`, whose `break` and `continue` mean nothing outside.
    pub(super) fn inside(
        &mut self,
        inner: Loop<'a>,
        run: impl FnOnce(&mut Self) -> Traced<()>,
    ) -> Traced<()> {
        let (outer, jumps) = (self.innermost_loop.replace(inner), self.jumps);
        let result = run(self);
        (self.innermost_loop, self.jumps) = (outer, Jumps { returns: self.jumps.returns, ..jumps });
        result
    }

    fn most_rounds(&self, range: &Progression) -> Traced<i64> {
        let (low, high) =
            if range.step > 0 { (range.start, range.stop) } else { (range.stop, range.start) };
        let width = high.plus_times(-1, &low).and_then(|width| self.formulas.range(&width));
        Ok((width.ok_or(UNSUPPORTED)?.high.max(0) as u64).div_ceil(range.step.unsigned_abs())
            as i64)
    }

    /// The item of one round, and the states for which that round takes place.
    pub(super) fn item_of_range(
        &mut self,
        range: &Progression,
        round: &Linear,
    ) -> Traced<(Linear, Guard)> {
        let item = self.fitting(range.start.plus_times(range.step, round))?;
        let relation = if range.step > 0 { Relation::Less } else { Relation::Greater };
        Ok((item, self.relation(relation, item, range.stop)?))
    }

    /// Nothing once a list has ended.
    fn next_item(
        &mut self,
        items: &Iterated<'a>,
        round: usize,
    ) -> Traced<Option<(Symbol<'a>, Guard)>> {
        let always = |item: Symbol<'a>| (item, Guard::of_bool(true));
        Ok(match items {
            Iterated::Symbols(items) => items.get(round).cloned().map(always),
            Iterated::Values(items) => items.get(round).map(|&item| always(Symbol::of(item))),
            _ if round as i64 > self.most_unrolled => return Err(UNSUPPORTED),
            Iterated::Range(range) | Iterated::Reversed(range) => {
                let (item, guard) =
                    self.item_of_range(range, &Linear::of_constant(round as i64))?;
                Some((Symbol::Int(item), guard))
            }
            Iterated::While(condition) => {
                Some((Symbol::Known(Value::None), self.truth(condition)?))
            }
        })
    }

    fn unroll(&mut self, items: &Iterated<'a>, body: Body<'a, '_>) -> Traced<()> {
        let (entering, before) = (self.flow.guard.clone(), self.jumps);
        let is_reversed = matches!(items, Iterated::Reversed(_));
        let inner = Loop::Unrolled { entering: entering.clone(), continued: None, broken: None };
        self.inside(inner, |this| {
            let mut ends_unevenly = is_reversed;
            for round in 0.. {
                let Some((item, goes_on)) = this.next_item(items, round)? else { break };
                let staying = this.narrowed(&goes_on)?;
                if staying.is_never() {
                    break;
                }
                ends_unevenly |= staying != this.flow.guard;
                this.flow.guard = staying;
                if is_reversed {
                    this.forget_assigned(body)?;
                }
                this.unrolled_round(item, body)?;
                if this.flow.guard.is_never() {
                    break;
                }
            }
            let (has_broken, has_returned) =
                (this.jumps.breaks != before.breaks, this.jumps.returns != before.returns);
            match &mut this.innermost_loop {
                _ if is_reversed && has_broken => return Err(UNSUPPORTED),
                Some(Loop::Unrolled { broken: Some(flow), .. }) => this.flow = flow.clone(),
                _ if !has_broken && !ends_unevenly => {}
                _ if has_returned => return Err(UNSUPPORTED),
                _ => {
                    this.flow.guard = entering;
                    this.forget_assigned(body)?;
                }
            }
            Ok(())
        })
    }

    fn unrolled_round(&mut self, item: Symbol<'a>, body: Body<'a, '_>) -> Traced<()> {
        let (starting, before) = (self.flow.guard.clone(), self.jumps);
        self.run_body(item, body)?;
        let Some(Loop::Unrolled { continued, .. }) = &mut self.innermost_loop else {
            unreachable!("it is the loop of this round")
        };
        let Some(continued) = continued.take() else { return Ok(()) };
        let has_none_left =
            (self.jumps.breaks, self.jumps.returns) == (before.breaks, before.returns);
        self.flow.join(continued, has_none_left.then_some(starting))
    }

    pub(super) fn run_body(&mut self, item: Symbol<'a>, body: Body<'a, '_>) -> Traced<()> {
        match body {
            Body::Block(target, block) => {
                if let Some(target) = target {
                    self.assign(target, item)?;
                }
                self.block(block)
            }
            Body::Move => self.add_move(&Guard::of_bool(true), &item),
            Body::Take(heap) => {
                let rest = self.fitting(heap.plus_times(-1, &item.integer()?))?;
                let is_there = self.at_most(&Linear::default(), &rest)?;
                self.add_move(&is_there, &Symbol::Int(rest))
            }
            Body::Split(heap) => {
                let rest = Symbol::Int(self.fitting(heap.plus_times(-1, &item.integer()?))?);
                self.add_move(&Guard::of_bool(true), &Symbol::Sum([item, rest].into()))
            }
        }
    }

    /// Forgets the variables that a round may assign.
    pub(super) fn forget_assigned(&mut self, body: Body<'a, '_>) -> Traced<()> {
        let Body::Block(target, block) = body else { return Ok(()) };
        let (variables, mut visited) = (&mut self.flow.variables, 0);
        let mut forget = |name: &Name| {
            if let Binding::Local(variable) = name.binding {
                variables.remove(&variable);
            }
        };
        if let Some(target) = target {
            target.for_each_bound(&mut forget);
        }
        for_each_statement(block, &mut |statement| {
            statement.for_each_bound(&mut forget);
            visited += 1;
        });
        self.spend(visited)
    }

    pub(super) fn continue_loop(&mut self) -> Traced<()> {
        let flow = self.copy_flow()?;
        match &mut self.innermost_loop {
            Some(Loop::Unrolled { continued: Some(earlier), .. }) => earlier.join(flow, None)?,
            Some(Loop::Unrolled { continued, .. }) => *continued = Some(flow),
            _ => {}
        }
        self.jumps.continues += 1;
        self.flow.guard = Guard::NEVER;
        Ok(())
    }

    pub(super) fn break_loop(&mut self) -> Traced<()> {
        let (flow, moves) = (self.copy_flow()?, self.move_count());
        match &mut self.innermost_loop {
            Some(Loop::Unrolled { entering, broken, .. }) if flow.guard == *entering => {
                *broken = Some(flow);
            }
            // If every later round would break here too, before any move, this is a `continue`.
            Some(Loop::AtOnce { moves_before })
                if *moves_before != Some(moves)
                    || flow.guard.inequalities().any(|formula| formula.per_round() < 0) =>
            {
                return Err(UNSUPPORTED);
            }
            _ => {}
        }
        self.jumps.breaks += 1;
        self.flow.guard = Guard::NEVER;
        Ok(())
    }
}
