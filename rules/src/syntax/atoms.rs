//! Parses literals, displays and comprehensions, and the calls and subscripts that follow them.

use super::lexer::tokens_of_field;
use super::literals::too_large;
use super::parser::Parser;
use super::token::{Piece, TokenKind};
use super::{CallExpr, Collection, Expr, ExprKind, Fold, For, Stmt, StmtKind};
use crate::fault::Fallible;
use crate::{Data, Fault, Span};

/// The most keywords in a call, and parameters of a function. Matching them is quadratic.
pub(super) const MOST_NAMED: usize = 255;

impl Parser<'_> {
    pub(super) fn postfix(&mut self) -> Fallible<Expr> {
        let (mut value, depth) = (self.atom()?, self.depth);
        while let opening @ ("(" | "[" | ".") = self.symbol() {
            self.deepen()?;
            self.advance();
            let start = value.span;
            let kind = match opening {
                "(" => self.call(value)?,
                "[" => self.subscript(value)?,
                _ => ExprKind::Attribute(Box::new(value), self.name()?),
            };
            value = self.node(start, kind);
        }
        self.depth = depth;
        Ok(value)
    }

    fn atom(&mut self) -> Fallible<Expr> {
        let start = self.peek().span;
        let constant = match self.peek().kind {
            TokenKind::Name => return Ok(Expr::of_name(self.name()?)),
            TokenKind::String(_) => return self.strings(),
            TokenKind::Symbol("(") => return self.display(Collection::Tuple, ")"),
            TokenKind::Symbol("[") => return self.display(Collection::List, "]"),
            TokenKind::Symbol("{") => return self.display(Collection::Set, "}"),
            TokenKind::Int(size) => Data::Int(size.try_into().map_err(|_| too_large().at(start))?),
            TokenKind::Symbol("None") => Data::None,
            TokenKind::Symbol("...") if self.is_in_annotation => Data::None,
            TokenKind::Symbol("True") => Data::Bool(true),
            TokenKind::Symbol("False") => Data::Bool(false),
            TokenKind::Symbol("**") => return Err(no_double_star().at(start)),
            _ => return Err(self.unexpected("a value")),
        };
        self.advance();
        Ok(self.node(start, ExprKind::Constant(constant)))
    }

    /// String literals side by side are one string.
    fn strings(&mut self) -> Fallible<Expr> {
        let (start, mut parts, mut text) = (self.peek().span, Vec::new(), String::new());
        let constant = |text: &str| ExprKind::Constant(text.into());
        while let TokenKind::String(pieces) = &self.peek().kind {
            for piece in pieces {
                match piece {
                    Piece::Text(more) => text += more,
                    Piece::Expression(field) => {
                        if !text.is_empty() {
                            parts.push(Expr { kind: constant(&text), span: start });
                        }
                        parts.push(self.field(*field)?);
                        text.clear();
                    }
                }
            }
            self.advance();
        }
        if parts.is_empty() {
            return Ok(self.node(start, constant(&text)));
        }
        parts.push(Expr { kind: constant(&text), span: start });
        Ok(self.node(start, ExprKind::Format(parts)))
    }

    fn field(&self, field: Span) -> Fallible<Expr> {
        let mut inner = Parser::new(self.text, tokens_of_field(self.text, field)?, self.depth);
        let value = inner.expressions()?;
        if inner.peek().kind == TokenKind::End { Ok(value) } else { Err(inner.unexpected("`}`")) }
    }

    fn display(&mut self, mut collection: Collection, closing: &str) -> Fallible<Expr> {
        let start = self.advance();
        if self.eat(closing) {
            let empty = if collection == Collection::Set { Collection::Dict } else { collection };
            return Ok(self.node(start, ExprKind::Display(empty, Vec::new())));
        }
        let mut first = self.item()?;
        if collection == Collection::Set && self.symbol() == ":" {
            (collection, first) = (Collection::Dict, self.entry(first)?);
        }
        let kind = if self.symbol() == "for" {
            let is_lazy = collection == Collection::Tuple;
            self.comprehension(
                if is_lazy { Fold::Generate } else { Fold::Collect(collection) },
                first,
            )?
        } else if collection == Collection::Tuple && self.symbol() == closing && !first.is_starred()
        {
            first.kind
        } else {
            let mut items = vec![first];
            while self.eat(",") && self.symbol() != closing {
                let item = self.item()?;
                items.push(if collection == Collection::Dict { self.entry(item)? } else { item });
            }
            ExprKind::Display(collection, items)
        };
        if !self.eat(closing) {
            return Err(self.unexpected(&format!("`,` or `{closing}`")));
        }
        Ok(self.node(start, kind))
    }

    /// The rest of `key: value`, as a pair.
    fn entry(&mut self, key: Expr) -> Fallible<Expr> {
        if key.is_starred() {
            return Err(Fault::new("a key cannot have a star").at(key.span));
        }
        self.expect(":")?;
        let (start, value) = (key.span, self.expression()?);
        Ok(self.node(start, ExprKind::Display(Collection::Tuple, vec![key, value])))
    }

    fn comprehension(&mut self, fold: Fold, element: Expr) -> Fallible<ExprKind> {
        let innermost = Stmt { span: element.span, kind: StmtKind::Yield(element) };
        Ok(ExprKind::Comprehension(fold, self.for_clause(innermost)?))
    }

    fn for_clause(&mut self, innermost: Stmt) -> Fallible<Box<For>> {
        self.expect("for")?;
        let target = self.loop_target()?;
        check_target(&target)?;
        self.expect("in")?;
        let iterable = self.nested(Self::disjunction)?;
        let body = vec![self.nested(|parser| parser.clauses(innermost))?];
        Ok(Box::new(For { target, iterable, body, otherwise: Vec::new() }))
    }

    /// `innermost` inside the clauses that follow.
    fn clauses(&mut self, innermost: Stmt) -> Fallible<Stmt> {
        let span = self.peek().span;
        let kind = if self.symbol() == "for" {
            StmtKind::For(self.for_clause(innermost)?)
        } else if self.eat("if") {
            let condition = self.disjunction()?;
            let body = vec![self.nested(|parser| parser.clauses(innermost))?];
            StmtKind::If(vec![(condition, body)], Vec::new())
        } else {
            return Ok(innermost);
        };
        Ok(Stmt { kind, span })
    }

    fn call(&mut self, callee: Expr) -> Fallible<ExprKind> {
        let mut call = CallExpr { callee, positional: Vec::new(), keywords: Vec::new() };
        while !self.eat(")") {
            if self.peek().kind == TokenKind::Name && self.symbol_at(1) == "=" {
                self.keyword_argument(&mut call)?;
            } else {
                self.positional_argument(&mut call)?;
            }
            if self.symbol() != ")" && !self.eat(",") {
                return Err(self.unexpected("`,` or `)`"));
            }
        }
        Ok(ExprKind::Call(Box::new(call)))
    }

    fn keyword_argument(&mut self, call: &mut CallExpr) -> Fallible<()> {
        let name = self.name()?;
        if call.keywords.iter().any(|(other, _)| other.text == name.text) {
            return Err(Fault::new(format!("`{}` is given twice", name.text)).at(name.span));
        }
        if call.keywords.len() == MOST_NAMED {
            return Err(Fault::new(format!("a call may have {MOST_NAMED} keywords")).at(name.span));
        }
        self.advance();
        call.keywords.push((name, self.expression()?));
        Ok(())
    }

    fn positional_argument(&mut self, call: &mut CallExpr) -> Fallible<()> {
        let mut value = self.argument()?;
        let start = value.span;
        if !call.keywords.is_empty() {
            let fault = Fault::new("this argument has no keyword, but follows one that has");
            return Err(fault.at(start).help("move it to the front"));
        }
        if self.symbol() == "for" {
            let kind = self.comprehension(Fold::Generate, value)?;
            value = self.node(start, kind);
            if !call.positional.is_empty() || self.symbol() != ")" {
                let fault = Fault::new("a generator expression must be the only argument");
                return Err(fault.at(value.span).help("put brackets around it"));
            }
        }
        call.positional.push(value);
        Ok(())
    }

    fn subscript(&mut self, value: Expr) -> Fallible<ExprKind> {
        let first = if self.symbol() == ":" { self.bound()? } else { self.expressions()? };
        let kind = if self.eat(":") {
            let stop = self.bound()?;
            let step = if self.eat(":") { self.bound()? } else { Expr::none(stop.span) };
            ExprKind::Slice(Box::new([value, first, stop, step]))
        } else {
            ExprKind::Index(Box::new([value, first]))
        };
        self.expect("]")?;
        Ok(kind)
    }

    /// A bound of a slice, which may be left out.
    fn bound(&mut self) -> Fallible<Expr> {
        match self.symbol() {
            ":" | "]" => Ok(Expr::none(self.peek().span)),
            _ => self.expression(),
        }
    }
}

pub(super) fn no_double_star() -> Fault {
    Fault::new("rules cannot pack or unpack with `**`").help("name each keyword")
}

pub(super) fn check_target(target: &Expr) -> Fallible<()> {
    match &target.kind {
        ExprKind::Name(_) | ExprKind::Index(_) | ExprKind::Slice(_) => Ok(()),
        ExprKind::Display(Collection::Tuple | Collection::List, items) => {
            if let Some(second) = items.iter().filter(|item| item.is_starred()).nth(1) {
                return Err(Fault::new("only one target may have a star").at(second.span));
            }
            items.iter().try_for_each(|item| match &item.kind {
                ExprKind::Starred(inner) => check_target(inner),
                _ => check_target(item),
            })
        }
        _ => Err(Fault::new("this cannot be assigned to").at(target.span)),
    }
}
