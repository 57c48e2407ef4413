//! Visits the tree, binds its names, and rewrites what the compiler has no form for.

use std::mem;

use super::hints;
use super::library::class_member;
use super::scopes::Scopes;
use crate::fault::Fallible;
use crate::syntax::{BinaryOp, Binding, CallExpr, Collection, Expr, ExprKind, Fold, For, Function};
use crate::syntax::{Name, Parameter, Stmt, StmtKind};
use crate::{Data, Fault, Span};

/// Chains of calls and subscripts make a tree deeper than the parser's count of levels.
const MOST_DEPTH: usize = 200;

pub(super) struct Resolver<'a> {
    scopes: &'a mut Scopes,
    depth: usize,
}

impl<'a> Resolver<'a> {
    pub(super) fn new(scopes: &'a mut Scopes) -> Self {
        Self { scopes, depth: 0 }
    }

    pub(super) fn block(&mut self, block: &mut [Stmt]) -> Fallible<()> {
        self.depth += 1;
        block.iter_mut().try_for_each(|statement| self.statement(statement))?;
        self.depth -= 1;
        Ok(())
    }

    fn statement(&mut self, statement: &mut Stmt) -> Fallible<()> {
        match &mut statement.kind {
            StmtKind::Expr(value) | StmtKind::Yield(value) | StmtKind::YieldFrom(value) => {
                self.expression(value)
            }
            StmtKind::Assign(targets, value) => self.assignment(targets, value),
            StmtKind::Update(target, _, value) => self.all([&mut **target, value]),
            StmtKind::If(branches, otherwise) => {
                for (condition, body) in branches {
                    self.expression(condition)?;
                    self.block(body)?;
                }
                self.block(otherwise)
            }
            StmtKind::For(each) => {
                self.all([&mut each.iterable, &mut each.target])?;
                self.block(&mut each.body)?;
                self.block(&mut each.otherwise)
            }
            StmtKind::While(condition, body, otherwise) => {
                self.expression(condition)?;
                self.block(body)?;
                self.block(otherwise)
            }
            StmtKind::Return(value) => self.all(value),
            StmtKind::Assert(condition, message) => {
                self.all([condition].into_iter().chain(message.as_deref_mut()))
            }
            StmtKind::Volatile(names) => {
                names.iter_mut().try_for_each(|name| self.scopes.make_volatile(name))
            }
            StmtKind::Nonlocal(_)
            | StmtKind::Break
            | StmtKind::Continue
            | StmtKind::Pass
            | StmtKind::Import(_) => Ok(()),
        }
    }

    fn assignment(&mut self, targets: &mut [Expr], value: &mut Expr) -> Fallible<()> {
        let [target] = targets else { return self.all(targets.iter_mut().chain([value])) };
        let Some(slot) = self.scopes.bind_definition(target) else {
            return self.all([target, value]);
        };
        self.scopes.uses.function = is_function(value).then_some(slot);
        self.expression(value)?;
        self.scopes.uses.function = None;
        Ok(())
    }

    fn all<'e>(&mut self, values: impl IntoIterator<Item = &'e mut Expr>) -> Fallible<()> {
        values.into_iter().try_for_each(|value| self.expression(value))
    }

    fn expression(&mut self, expr: &mut Expr) -> Fallible<()> {
        self.depth += 1;
        if self.depth > MOST_DEPTH {
            let fault = Fault::new("this expression is nested too deeply").at(expr.span);
            return Err(fault.help("move a part into a variable"));
        }
        if let Some(rewritten) = self.parts(&mut expr.kind, expr.span)? {
            expr.kind = rewritten;
        }
        self.depth -= 1;
        Ok(())
    }

    /// Returns what should stand in the expression's place, if anything.
    fn parts(&mut self, kind: &mut ExprKind, span: Span) -> Fallible<Option<ExprKind>> {
        match kind {
            ExprKind::Constant(_) => {}
            ExprKind::Name(name) => self.scopes.bind(name)?,
            ExprKind::Format(items)
            | ExprKind::Display(_, items)
            | ExprKind::And(items)
            | ExprKind::Or(items) => self.all(items)?,
            ExprKind::Starred(inner) | ExprKind::Unary(_, inner) | ExprKind::Not(inner) => {
                self.expression(inner)?;
            }
            ExprKind::Binary(first, steps) => {
                self.all(
                    [&mut **first].into_iter().chain(steps.iter_mut().map(|step| &mut step.1)),
                )?;
            }
            ExprKind::Compare(first, links) => {
                self.all(
                    [&mut **first].into_iter().chain(links.iter_mut().map(|link| &mut link.1)),
                )?;
            }
            ExprKind::Conditional(parts) => self.all(&mut parts[..])?,
            ExprKind::Index(parts) | ExprKind::Named(parts) => self.all(&mut parts[..])?,
            ExprKind::Slice(parts) => self.all(&mut parts[..])?,
            ExprKind::Attribute(owner, member) => return self.attribute(owner, member),
            ExprKind::Call(call) => return self.call(call),
            ExprKind::Lambda(function) => self.function(function)?,
            ExprKind::Comprehension(Fold::Generate, loops) => {
                let mut call = generator_call(loops, span);
                // Python refuses what is no sequence at once, and not at the generator's first item.
                let items = &mut call.positional[0];
                *items = Expr::library_call("_iterable", vec![take(items)], items.span);
                self.all([&mut call.callee, items])?;
                return Ok(Some(ExprKind::Call(Box::new(call))));
            }
            ExprKind::Comprehension(_, loops) => self.comprehension(loops)?,
        }
        Ok(None)
    }

    fn attribute(&mut self, owner: &mut Expr, member: &mut Name) -> Fallible<Option<ExprKind>> {
        let mut found = match &owner.kind {
            ExprKind::Name(owner) => self.scopes.library_member(owner, member)?,
            _ => None,
        };
        if found.is_none() {
            self.expression(owner)?;
            // The owner may be a type, as in `str.lower`.
            if let ExprKind::Name(Name {
                text,
                binding: Binding::Native(_) | Binding::Prelude(_),
                ..
            }) = &owner.kind
            {
                found = class_member(text, &member.text)
                    .map(|full| Name::of_library(full, owner.span.to(member.span)));
            }
        }
        let Some(mut name) = found else {
            member.binding = self
                .scopes
                .library
                .member(&member.text)
                .ok_or_else(|| hints::unknown_member(member))?;
            return Ok(None);
        };
        self.scopes.bind(&mut name).map(|()| Some(ExprKind::Name(name)))
    }

    fn call(&mut self, call: &mut CallExpr) -> Fallible<Option<ExprKind>> {
        self.expression(&mut call.callee)?;
        let is_plain = call.is_plain();
        let name = match &call.callee.kind {
            ExprKind::Name(Name {
                text,
                binding: Binding::Prelude(_) | Binding::Native(_),
                ..
            }) => text,
            ExprKind::Attribute(_, member) if &*member.text == "join" => &member.text,
            _ => "",
        };
        // A generator that is used up on the spot needs no function of its own.
        if let (true, [only]) = (is_plain, &mut call.positional[..])
            && let ExprKind::Comprehension(fold @ Fold::Generate, _) = &mut only.kind
            && let Some((inline, replaces_call)) = inline_fold(name)
        {
            *fold = inline;
            if replaces_call {
                self.expression(only)?;
                return Ok(Some(take(only).kind));
            }
        }
        let extreme = match name {
            "min" => Some(BinaryOp::Min),
            "max" => Some(BinaryOp::Max),
            _ => None,
        };
        let ends_line = match name {
            "perfectplay.read" => Some(false),
            "perfectplay.readln" => Some(true),
            _ => None,
        };
        self.all(
            call.positional.iter_mut().chain(call.keywords.iter_mut().map(|pair| &mut pair.1)),
        )?;
        if let (Some(operator), true, [first, second]) =
            (extreme, is_plain, &mut call.positional[..])
        {
            return Ok(Some(ExprKind::Binary(
                Box::new(take(first)),
                vec![(operator, take(second))],
            )));
        }
        // A file may have millions of numbers, so these skip the function in the prelude.
        if let (Some(ends_line), true, 2) = (ends_line, is_plain, call.positional.len()) {
            let span = call.callee.span;
            let more = [Data::Int(1), Data::Bool(ends_line)].map(ExprKind::Constant);
            call.positional.extend(more.map(|kind| Expr { kind, span }));
            call.callee = Expr::of_name(Name {
                binding: self.scopes.library.binding("_read"),
                ..Name::new("_read", span)
            });
        }
        Ok(None)
    }

    fn function(&mut self, function: &mut Function) -> Fallible<()> {
        let Function { positional, rest, keyword_only, named, body, locals, captures, .. } =
            function;
        let parameters = positional.iter_mut().chain(keyword_only.iter_mut());
        self.all(parameters.filter_map(|parameter| parameter.default.as_mut()))?;
        self.scopes.enter_function();
        let parameters = positional.iter_mut().chain(keyword_only);
        for name in parameters.map(|parameter| &mut parameter.name).chain(rest).chain(named) {
            let twice =
                || Fault::new(format!("`{}` is a parameter twice", name.text)).at(name.span);
            name.binding = self.scopes.declare(name)?.ok_or_else(twice)?;
        }
        *locals = self.scopes.declare_block(body)?;
        self.block(body)?;
        *captures = self.scopes.leave_function();
        Ok(())
    }

    /// Only the first iterable lies outside the comprehension's scope.
    fn comprehension(&mut self, loops: &mut For) -> Fallible<()> {
        self.expression(&mut loops.iterable)?;
        self.scopes.enter_comprehension();
        let mut names = Vec::new();
        loops.for_each_bound(&mut |name| names.push(name));
        for name in names {
            self.scopes.declare(name)?;
        }
        self.expression(&mut loops.target)?;
        self.block(&mut loops.body)?;
        self.scopes.leave_comprehension();
        Ok(())
    }
}

/// Whether it is a `def`, with any decorators.
fn is_function(value: &Expr) -> bool {
    match &value.kind {
        ExprKind::Call(call) => {
            matches!(&call.positional[..], [only] if only.span.range().start > value.span.range().end && is_function(only))
        }
        kind => matches!(kind, ExprKind::Lambda(_)),
    }
}

fn take(expr: &mut Expr) -> Expr {
    Expr { kind: mem::replace(&mut expr.kind, ExprKind::Constant(Data::None)), span: expr.span }
}

/// How a generator expression can run in place as the argument of `function`, and whether that
/// gives the call's result.
fn inline_fold(function: &str) -> Option<(Fold, bool)> {
    Some(match function {
        "sum" => (Fold::Sum, true),
        "any" => (Fold::Any, true),
        "all" => (Fold::All, true),
        "tuple" => (Fold::Collect(Collection::Tuple), true),
        "list" => (Fold::Collect(Collection::List), true),
        "set" => (Fold::Collect(Collection::Set), true),
        "sorted" | "join" => (Fold::Collect(Collection::List), false),
        _ => return None,
    })
}

/// A generator expression is a generator function, called with the first iterable.
fn generator_call(loops: &mut For, span: Span) -> CallExpr {
    let first = take(&mut loops.iterable);
    let parameter = || Name::new("(first iterable)", first.span);
    let each = For {
        target: take(&mut loops.target),
        iterable: Expr::of_name(parameter()),
        body: mem::take(&mut loops.body),
        otherwise: Vec::new(),
    };
    let function = Function {
        name: "generator".into(),
        positional: vec![Parameter { name: parameter(), default: None }],
        body: vec![Stmt { kind: StmtKind::For(Box::new(each)), span }],
        is_generator: true,
        ..Function::default()
    };
    let callee = Expr { kind: ExprKind::Lambda(Box::new(function)), span };
    CallExpr { callee, positional: vec![first], keywords: Vec::new() }
}
