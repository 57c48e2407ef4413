//! Runs statements on symbols.

use std::mem;

use super::guard::Guard;
use super::tracer::{Returning, Symbol, Traced, Tracer, UNSUPPORTED};
use crate::Data;
use crate::syntax::{
    BinaryOp, Binding, CallExpr, Collection, Expr, ExprKind, Fold, Name, Stmt, StmtKind,
};

/// A list that is written out with items is more likely one of amounts to take.
fn starts_move_list(value: &Expr) -> bool {
    match &value.kind {
        ExprKind::Display(Collection::List, items) => items.is_empty(),
        ExprKind::Comprehension(fold, _) => *fold == Fold::Collect(Collection::List),
        _ => false,
    }
}

impl<'a> Tracer<'a> {
    pub(super) fn block(&mut self, block: &'a [Stmt]) -> Traced<()> {
        for statement in block {
            if !self.flow.guard.is_never() {
                self.last_statement = Some(statement.span);
                self.nested(|this| this.statement(&statement.kind))?;
            }
        }
        Ok(())
    }

    fn statement(&mut self, statement: &'a StmtKind) -> Traced<()> {
        match statement {
            StmtKind::Pass | StmtKind::Import(_) => Ok(()),
            StmtKind::Expr(Expr { kind: ExprKind::Constant(Data::Text(_)), .. }) => Ok(()),
            StmtKind::Expr(Expr { kind: ExprKind::Call(call), .. }) => self.add_to_move_list(call),
            StmtKind::Expr(_) | StmtKind::Volatile(_) | StmtKind::Nonlocal(_) => Err(UNSUPPORTED),
            StmtKind::Assign(targets, first_moves)
                if starts_move_list(first_moves)
                    && matches!(
                        (&self.outcome, &self.innermost_loop),
                        (Returning::ReturnsMoves, None)
                    ) =>
            {
                self.add_moves(first_moves)?;
                self.outcome = Returning::CollectsMoves;
                let list = Symbol::MoveList(self.calls.len());
                targets.iter().try_for_each(|target| self.assign(target, list.clone()))
            }
            StmtKind::Assign(targets, value) => {
                let value = self.expression(value)?;
                targets.iter().try_for_each(|target| self.assign(target, value.clone()))
            }
            StmtKind::Update(target, op, value) => {
                let old = self.expression(target)?;
                if *op == BinaryOp::Add && self.is_move_list(&old) {
                    return self.add_moves(value);
                }
                let value = self.expression(value)?;
                let new = self.binary(*op, old.integer()?, value.integer()?)?;
                self.assign(target, Symbol::Int(new))
            }
            StmtKind::If(branches, otherwise) => self.branches(branches, otherwise),
            StmtKind::For(each) => self.for_loop(each),
            StmtKind::While(condition, body, otherwise) if otherwise.is_empty() => {
                self.while_loop(condition, body)
            }
            StmtKind::While(..) => Err(UNSUPPORTED),
            StmtKind::Break => self.break_loop(),
            StmtKind::Continue => self.continue_loop(),
            StmtKind::Return(value) => self.return_from_function(value.as_ref()),
            StmtKind::Yield(position) => {
                let position = self.expression(position)?;
                self.add_move(&Guard::of_bool(true), &position)
            }
            StmtKind::YieldFrom(moves) => self.add_moves(moves),
            StmtKind::Assert(condition, _) => {
                let holds = self.truth(condition)?;
                self.require(&holds)
            }
        }
    }

    fn add_to_move_list(&mut self, call: &'a CallExpr) -> Traced<()> {
        let (ExprKind::Attribute(list, method), [argument], true) =
            (&call.callee.kind, &call.positional[..], call.is_plain())
        else {
            return Err(UNSUPPORTED);
        };
        self.require_move_list(list)?;
        match &*method.text {
            "append" => {
                let position = self.expression(argument)?;
                self.add_move(&Guard::of_bool(true), &position)
            }
            "extend" => self.add_moves(argument),
            _ => Err(UNSUPPORTED),
        }
    }

    fn require_move_list(&mut self, list: &'a Expr) -> Traced<()> {
        let list = self.expression(list)?;
        if self.is_move_list(&list) { Ok(()) } else { Err(UNSUPPORTED) }
    }

    fn is_move_list(&self, list: &Symbol<'a>) -> bool {
        list.is_same(&Symbol::MoveList(self.calls.len()))
    }

    pub(super) fn assign(&mut self, target: &'a Expr, value: Symbol<'a>) -> Traced<()> {
        match &target.kind {
            ExprKind::Name(name) => self.set(name, value),
            ExprKind::Display(_, targets) => {
                let items = self.short_sequence(&value)?;
                if items.len() != targets.len() {
                    return Err(UNSUPPORTED);
                }
                self.nested(|this| {
                    let mut pairs = targets.iter().zip(items.iter());
                    pairs.try_for_each(|(target, item)| this.assign(target, item.clone()))
                })
            }
            _ => Err(UNSUPPORTED),
        }
    }

    pub(super) fn set(&mut self, name: &Name, value: Symbol<'a>) -> Traced<()> {
        let Binding::Local(variable) = name.binding else { return Err(UNSUPPORTED) };
        self.flow.variables.insert(variable, value);
        Ok(())
    }

    fn branches(&mut self, branches: &'a [(Expr, Vec<Stmt>)], otherwise: &'a [Stmt]) -> Traced<()> {
        let Some(((condition, body), later)) = branches.split_first() else {
            return self.block(otherwise);
        };
        let run_later = |this: &mut Self| this.nested(|this| this.branches(later, otherwise));
        let holds = self.truth(condition)?;
        let taking = self.narrowed(&holds)?;
        if taking.is_never() {
            return run_later(self);
        }
        let skipping = self.opposite(&holds).and_then(|fails| self.narrowed(&fails))?;
        if skipping.is_never() {
            return self.block(body);
        }

        let (mut other, jumps) = (self.copy_flow()?, self.jumps);
        let before = mem::replace(&mut other.guard, skipping);
        self.flow.guard = taking;
        self.block(body)?;
        mem::swap(&mut self.flow, &mut other);
        run_later(self)?;
        if self.jumps != jumps {
            return self.flow.join(other, None);
        }
        // In a loop, a slot for each round would soon use up all.
        if self.innermost_loop.is_none() {
            for (variable, taken) in &mut other.variables {
                if let Some(skipped) = self.flow.variables.get(variable).cloned()
                    && let Ok(chosen) = self.choice(&holds, taken, &skipped)
                {
                    taken.clone_from(&chosen);
                    self.flow.variables.insert(*variable, chosen);
                }
            }
        }
        self.flow.join(other, Some(before))
    }

    fn return_from_function(&mut self, value: Option<&'a Expr>) -> Traced<()> {
        match (&self.outcome, value) {
            (Returning::Yields, None) => {}
            (Returning::ReturnsMoves, Some(moves)) => self.add_moves(moves)?,
            (Returning::CollectsMoves, Some(list)) => self.require_move_list(list)?,
            (Returning::Returns(_), Some(value)) => {
                let result = (self.flow.guard.clone(), self.expression(value)?);
                if let Returning::Returns(results) = &mut self.outcome {
                    results.push(result);
                }
            }
            _ => return Err(UNSUPPORTED),
        }
        self.jumps.returns += 1;
        self.flow.guard = Guard::NEVER;
        Ok(())
    }
}
