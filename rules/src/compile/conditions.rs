//! Compiles conditions into jumps, so that a test makes no boolean.

use super::builder::CodeBuilder;
use super::{JumpTarget, Op, Register};
use crate::Span;
use crate::fault::Fallible;
use crate::syntax::{CompareOp, Expr, ExprKind};

impl CodeBuilder<'_> {
    /// Jumps to `target` if the truth of `condition` is `when`.
    pub(super) fn jump_if(
        &mut self,
        when: bool,
        condition: &Expr,
        target: JumpTarget,
    ) -> Fallible<()> {
        self.with_temporaries(|this| match &condition.kind {
            ExprKind::Not(inner) => this.jump_if(!when, inner, target),
            ExprKind::And(operands) => this.short_circuit(false, operands, when, target),
            ExprKind::Or(operands) => this.short_circuit(true, operands, when, target),
            ExprKind::Compare(first, links) => this.chain(first, links, when, target),
            _ => {
                let test = this.operand(condition)?;
                this.emit(Op::JumpIf { when, test, target }, condition.span);
                Ok(())
            }
        })
    }

    /// The first operand whose truth is `decisive` gives the result.
    fn short_circuit(
        &mut self,
        decisive: bool,
        operands: &[Expr],
        when: bool,
        target: JumpTarget,
    ) -> Fallible<()> {
        let (end, last) = (self.new_label(), operands.len() - 1);
        for operand in &operands[..last] {
            self.jump_if(decisive, operand, if decisive == when { target } else { end })?;
        }
        self.jump_if(when, &operands[last], target)?;
        self.place(end);
        Ok(())
    }

    fn chain(
        &mut self,
        first: &Expr,
        links: &[(CompareOp, Expr)],
        when: bool,
        target: JumpTarget,
    ) -> Fallible<()> {
        let (end, mut left) = (self.new_label(), self.operand(first)?);
        for (index, (op, right)) in links.iter().enumerate() {
            let (is_last, span) = (index + 1 == links.len(), first.span.to(right.span));
            if let (true, &CompareOp::Relation(relation), Some(right)) =
                (is_last, op, right.small_integer())
            {
                self.emit(Op::BranchInt { when, relation, left, right, target }, span);
                break;
            }
            let right = self.operand(right)?;
            let (when, target) =
                if is_last { (when, target) } else { (false, if when { end } else { target }) };
            self.comparison(*op, [left, right], when, target, span);
            left = right;
        }
        self.place(end);
        Ok(())
    }

    fn comparison(
        &mut self,
        op: CompareOp,
        [left, right]: [Register; 2],
        when: bool,
        target: JumpTarget,
        span: Span,
    ) {
        if let CompareOp::Relation(relation) = op {
            return self.emit(Op::Branch { when, relation, left, right, target }, span);
        }
        let test = self.reserve(1);
        self.emit(Op::Contains { to: test, item: left, container: right }, span);
        self.emit(Op::JumpIf { when: when == (op == CompareOp::In), test, target }, span);
    }

    /// Has `compile` make the code for each truth of `condition`.
    pub(super) fn either(
        &mut self,
        condition: &Expr,
        mut compile: impl FnMut(&mut Self, bool) -> Fallible<()>,
    ) -> Fallible<()> {
        let (otherwise, end) = (self.new_label(), self.new_label());
        self.jump_if(false, condition, otherwise)?;
        compile(self, true)?;
        self.emit(Op::Jump { target: end }, condition.span);
        self.place(otherwise);
        compile(self, false)?;
        self.place(end);
        Ok(())
    }

    /// The value of `and` or `or`: the first operand whose truth is `decisive`, or the last.
    pub(super) fn first_decisive(
        &mut self,
        decisive: bool,
        operands: &[Expr],
        to: Register,
        span: Span,
    ) -> Fallible<()> {
        let (result, end) = (self.reserve(1), self.new_label());
        for operand in operands {
            self.expression(operand, result)?;
            self.emit(Op::JumpIf { when: decisive, test: result, target: end }, span);
        }
        self.place(end);
        self.emit(Op::Move { to, from: result }, span);
        Ok(())
    }
}
