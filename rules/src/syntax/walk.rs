//! Visits every expression of a tree.

use super::{Expr, ExprKind, For, Stmt, StmtKind, for_each_statement};

/// Visits the expressions of a block, with their parts and those of the functions in it.
pub(crate) fn for_each_expression<'a>(block: &'a [Stmt], visit: &mut dyn FnMut(&'a Expr)) {
    for_each_statement(block, &mut |statement| {
        let own: Vec<&Expr> = match &statement.kind {
            StmtKind::Expr(value) | StmtKind::Yield(value) | StmtKind::YieldFrom(value) => {
                vec![value]
            }
            StmtKind::While(condition, ..) | StmtKind::Assert(condition, _) => vec![condition],
            StmtKind::Assign(targets, value) => targets.iter().chain([value]).collect(),
            StmtKind::Update(target, _, value) => vec![target, value],
            StmtKind::If(branches, _) => branches.iter().map(|(condition, _)| condition).collect(),
            StmtKind::For(each) => vec![&each.iterable],
            StmtKind::Return(value) => value.iter().collect(),
            _ => Vec::new(),
        };
        own.into_iter().for_each(|expression| walk(expression, visit));
    });
}

fn walk<'a>(expression: &'a Expr, visit: &mut dyn FnMut(&'a Expr)) {
    visit(expression);
    let parts: Vec<&Expr> = match &expression.kind {
        ExprKind::Constant(_) | ExprKind::Name(_) => Vec::new(),
        ExprKind::Format(items)
        | ExprKind::Display(_, items)
        | ExprKind::And(items)
        | ExprKind::Or(items) => items.iter().collect(),
        ExprKind::Starred(inner)
        | ExprKind::Unary(_, inner)
        | ExprKind::Not(inner)
        | ExprKind::Attribute(inner, _) => vec![inner],
        ExprKind::Named(parts) | ExprKind::Index(parts) => parts.iter().collect(),
        ExprKind::Conditional(parts) => parts.iter().collect(),
        ExprKind::Slice(parts) => parts.iter().collect(),
        ExprKind::Binary(first, others) => {
            [&**first].into_iter().chain(others.iter().map(|other| &other.1)).collect()
        }
        ExprKind::Compare(first, others) => {
            [&**first].into_iter().chain(others.iter().map(|other| &other.1)).collect()
        }
        ExprKind::Call(call) => [&call.callee]
            .into_iter()
            .chain(&call.positional)
            .chain(call.keywords.iter().map(|named| &named.1))
            .collect(),
        ExprKind::Lambda(function) => {
            for_each_expression(&function.body, visit);
            function
                .positional
                .iter()
                .chain(&function.keyword_only)
                .filter_map(|parameter| parameter.default.as_ref())
                .collect()
        }
        ExprKind::Comprehension(_, each) => {
            let For { iterable, body, .. } = &**each;
            for_each_expression(body, visit);
            vec![iterable]
        }
    };
    parts.into_iter().for_each(|part| walk(part, visit));
}
