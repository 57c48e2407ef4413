//! Compiles calls, attributes and the making of functions.

use super::builder::CodeBuilder;
use super::{CallShape, Op, Register};
use crate::Span;
use crate::fault::Fallible;
use crate::library::native;
use crate::syntax::{Binding, CallExpr, Expr, ExprKind, Function, Name, Native};

fn member_named(name: &Name) -> u16 {
    let Binding::Member(member) = name.binding else {
        unreachable!("the resolver checks what follows a dot")
    };
    member
}

/// The argument, if `call` is a plain call of `function` with just one.
fn only_argument(call: &CallExpr, function: Native) -> Option<&Expr> {
    match (&call.callee.kind, &call.positional[..]) {
        (&ExprKind::Name(Name { binding: Binding::Native(native), .. }), [only])
            if native == function && call.is_plain() =>
        {
            Some(only)
        }
        _ => None,
    }
}

impl CodeBuilder<'_> {
    pub(super) fn call(&mut self, call: &CallExpr, to: Register) -> Fallible<Op> {
        let (CallExpr { callee, positional, keywords }, count) =
            (call, call.positional.len() as u32);
        if let Some(ExprKind::Call(inner)) =
            only_argument(call, const { native("len") }).map(|only| &only.kind)
            && let Some(items) = only_argument(inner, const { native("set") })
        {
            let first = self.in_a_row([items])?;
            return Ok(Op::CallNative {
                native: const { native("_count_distinct") },
                to,
                first,
                count,
            });
        }
        match &callee.kind {
            &ExprKind::Name(Name { binding: Binding::Native(native), .. }) if call.is_plain() => {
                return Ok(Op::CallNative { native, to, first: self.in_a_row(positional)?, count });
            }
            ExprKind::Attribute(owner, name) if call.is_plain() => {
                let first = self.in_a_row([&**owner].into_iter().chain(positional))?;
                return Ok(Op::CallMethod {
                    member: member_named(name),
                    to,
                    first,
                    count: count + 1,
                });
            }
            _ => {}
        }
        let (register, is_spread) =
            (self.in_a_row([callee])?, positional.iter().any(Expr::is_starred));
        // Python unpacks a lone starred argument only after it has computed the keywords.
        let late = match &positional[..] {
            [Expr { kind: ExprKind::Starred(inner), .. }] => Some(self.in_a_row([&**inner])?),
            _ if is_spread => self.spread(positional, callee.span).and(Ok(None))?,
            _ => self.in_a_row(positional).and(Ok(None))?,
        };
        self.in_a_row(keywords.iter().map(|(_, value)| value))?;
        if let Some(first) = late {
            self.emit(
                Op::CallNative { native: const { native("tuple") }, to: first, first, count: 1 },
                positional[0].span,
            );
        }
        let shapes = &mut self.shared.program.shapes;
        shapes.push(CallShape {
            positional: if is_spread { 1 } else { positional.len() },
            is_spread,
            keywords: keywords.iter().map(|(name, _)| name.text.clone()).collect(),
        });
        Ok(Op::Call { to, callee: register, shape: shapes.len() as u32 - 1 })
    }

    pub(super) fn attribute(&mut self, owner: &Expr, name: &Name, to: Register) -> Fallible<Op> {
        Ok(Op::Attribute { member: member_named(name), to, from: self.operand(owner)? })
    }

    pub(super) fn function_value(
        &mut self,
        function: &Function,
        to: Register,
        span: Span,
    ) -> Fallible<Op> {
        let parameters = function.positional.iter().chain(&function.keyword_only);
        let first = self.in_a_row(parameters.filter_map(|parameter| parameter.default.as_ref()))?;
        for &variable in &function.captures {
            let to = self.reserve(1);
            self.emit(Op::Move { to, from: self.register_of(variable) }, span);
        }
        let code = CodeBuilder::compile_function(self.shared, function)?;
        Ok(Op::Function { to, code, first, count: self.reserve(0) - first })
    }
}
