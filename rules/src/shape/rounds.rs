//! Runs all rounds of a loop at once, with the round as a symbol.

use super::guard::Guard;
use super::linear::{HEAP, Linear, ROUND};
use super::loops::Body;
use super::tracer::{Loop, Progression};
use super::tracer::{Rounds, Setback, Symbol, Traced, Tracer, UNSUPPORTED};
use crate::syntax::{BinaryOp, Expr, ExprKind, Name, Stmt, StmtKind, for_each_statement};

const LONGEST_STRIDE: i64 = 12;
/// A `while` loop's condition must end it within so many more rounds than the largest heap has stones.
const SPARE_WHILE_ROUNDS: i64 = 1 << 40;

/// Gives the item of a round, and the states for which that round takes place.
type Start<'a, 's> = &'s dyn Fn(&mut Tracer<'a>, &Linear) -> Traced<(Linear, Guard)>;

/// Some of a loop's rounds: `first + stride * n` for each n below `most`, where `signs` holds.
struct Selection {
    first: i64,
    stride: i64,
    most: i64,
    signs: Guard,
}

impl Selection {
    fn all(most: i64) -> Self {
        Self { first: 0, stride: 1, most, signs: Guard::of_bool(true) }
    }
}

/// The parts of `target += amount`, or of `target = target + amount`.
fn as_change(statement: &Stmt) -> Option<(&Expr, BinaryOp, &Expr)> {
    let binding =
        |expr: &Expr| if let ExprKind::Name(name) = &expr.kind { Some(name.binding) } else { None };
    match &statement.kind {
        StmtKind::Update(target, op, amount) => Some((target, *op, amount)),
        StmtKind::Assign(targets, Expr { kind: ExprKind::Binary(old, steps), .. })
            if let ([target], [(op, amount)]) = (&targets[..], &steps[..])
                && binding(target)? == binding(old)? =>
        {
            Some((target, *op, amount))
        }
        _ => None,
    }
}

impl<'a> Tracer<'a> {
    pub(super) fn range_at_once(
        &mut self,
        range: &Progression,
        most: i64,
        body: Body<'a, '_>,
    ) -> Traced<()> {
        self.at_once(most, &|this, round| this.item_of_range(range, round), body)
    }

    /// For a loop that adds a constant to each of its counters in every round.
    pub(super) fn while_at_once(&mut self, condition: &'a Expr, block: &'a [Stmt]) -> Traced<()> {
        let counters = self.counters(block)?;
        let start_round = |this: &mut Self, round: &Linear| {
            for &(name, start, step) in &counters {
                let value = this.fitting(start.plus_times(step, round))?;
                this.set(name, Symbol::Int(value))?;
            }
            // A condition that fails in one piece of the rounds would have to end the others too.
            let goes_on = this.truth(condition).map_err(|stop| match stop {
                Setback::NeedsStride(_) | Setback::NeedsSign(_) => UNSUPPORTED,
                Setback::NoShape(_) => stop,
            })?;
            let most = this.rounds.as_ref().expect("its rounds are being run").most;
            let ends_in_time = |formula: &Linear| {
                let (at_first, fall) =
                    (this.formulas.range(&formula.without(ROUND)), -formula.per_round());
                fall > 0 && at_first.is_some_and(|range| range.high / fall < most)
            };
            match &goes_on.alternatives[..] {
                [all]
                    if all.iter().all(|one| one.per_round() <= 0)
                        && all.iter().any(ends_in_time) =>
                {
                    Ok((*round, goes_on))
                }
                _ => Err(UNSUPPORTED),
            }
        };
        let heaps = self.formulas.range(&Linear::of_slot(HEAP)).ok_or(UNSUPPORTED)?;
        self.at_once(heaps.high + SPARE_WHILE_ROUNDS, &start_round, Body::Block(None, block))
    }

    /// The variables that `block` changes just once, by a constant, with their start and that step.
    /// It forgets all that `block` assigns.
    pub(super) fn counters(&mut self, block: &'a [Stmt]) -> Traced<Vec<(&'a Name, Linear, i64)>> {
        let (mut assigned, mut can_skip) = (Vec::new(), false);
        for_each_statement(block, &mut |statement| {
            can_skip |= matches!(statement.kind, StmtKind::Continue);
            statement.for_each_bound(&mut |bound| assigned.push(bound.binding));
        });
        if can_skip {
            return Err(UNSUPPORTED);
        }
        let mut changes = Vec::new();
        for (counter, op, amount) in block.iter().filter_map(as_change) {
            self.spend(assigned.len())?;
            if let ExprKind::Name(name) = &counter.kind
                && assigned.iter().filter(|&&binding| binding == name.binding).count() == 1
            {
                changes.push((name, self.expression(counter)?.integer()?, op, amount));
            }
        }
        self.forget_assigned(Body::Block(None, block))?;
        let with_step = |(name, start, op, amount)| match (op, self.expression(amount)?.constant()?)
        {
            (BinaryOp::Add, amount) => Ok((name, start, amount)),
            (BinaryOp::Subtract, amount) => Ok((name, start, -amount)),
            _ => Err(UNSUPPORTED),
        };
        changes.into_iter().map(with_step).collect()
    }

    fn at_once(&mut self, most: i64, start: Start<'a, '_>, body: Body<'a, '_>) -> Traced<()> {
        if self.rounds.is_some() {
            return Err(UNSUPPORTED);
        }
        self.forget_assigned(body)?;
        self.select_rounds(&Selection::all(most), start, body)
    }

    /// Runs the selection, in several pieces if it is linear only piece by piece.
    fn select_rounds(
        &mut self,
        selection: &Selection,
        start: Start<'a, '_>,
        body: Body<'a, '_>,
    ) -> Traced<()> {
        let &Selection { first, stride, most, ref signs } = selection;
        if most <= 0 || signs.is_never() {
            return Ok(());
        }
        let pieces: Vec<Selection> =
            match self.attempt(|this| this.run_rounds(selection, start, body)) {
                Err(Setback::NeedsStride(times))
                    if signs.is_always() && times <= LONGEST_STRIDE / stride =>
                {
                    let piece = |offset: i64| Selection {
                        first: first + offset * stride,
                        stride: stride * times,
                        ..Selection::all((most - offset - 1).div_euclid(times) + 1)
                    };
                    (0..times).map(piece).collect()
                }
                Err(Setback::NeedsSign(formula)) => {
                    let holds = self.at_most(&Linear::default(), &formula)?;
                    let fails = self.opposite(&holds)?;
                    let halves = [self.both(signs, &holds)?, self.both(signs, &fails)?];
                    halves.map(|signs| Selection { first, stride, most, signs }).into()
                }
                Err(Setback::NeedsStride(_)) => return Err(UNSUPPORTED),
                result => return result,
            };
        pieces
            .iter()
            .try_for_each(|piece| self.nested(|this| this.select_rounds(piece, start, body)))
    }

    fn run_rounds(
        &mut self,
        selection: &Selection,
        start: Start<'a, '_>,
        body: Body<'a, '_>,
    ) -> Traced<()> {
        let &Selection { first, stride, most, ref signs } = selection;
        let (entering, returns) = (self.copy_flow()?, self.jumps.returns);
        // A `break` in one piece would end the others too.
        let moves_before = (stride == 1 && signs.is_always()).then(|| self.move_count());
        self.formulas.set_most_rounds(most);
        self.rounds = Some(Rounds { most, bounds: Guard::of_bool(true) });
        let result = self.inside(Loop::AtOnce { moves_before }, |this| {
            let round = Linear::of_constant(first).plus_times(stride, &Linear::of_slot(ROUND));
            this.flow.guard = this.narrowed(signs)?;
            let (item, bounds) = start(this, &round.ok_or(UNSUPPORTED)?)?;
            this.rounds = Some(Rounds { most, bounds });
            this.run_body(Symbol::Int(item), body)
        });
        (self.rounds, self.flow) = (None, entering);
        if self.jumps.returns == returns { result } else { Err(UNSUPPORTED) }
    }
}
