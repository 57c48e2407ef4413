//! Parses literals, displays and comprehensions, and the calls and subscripts that follow them.

use super::lexer::tokens_of_field;

use super::parser::Parser;
use super::token::{Field, Piece, TokenKind};
use super::{CallExpr, Collection, Expr, ExprKind, Fold, For, Name, SPREAD, Stmt, StmtKind};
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
            TokenKind::Number(ref number) => number.clone(),
            TokenKind::Symbol("None") => Data::None,
            TokenKind::Symbol("...") if self.allows_dots => Data::None,
            TokenKind::Symbol("True") => Data::Bool(true),
            TokenKind::Symbol("False") => Data::Bool(false),

            _ => return Err(self.unexpected("a value")),
        };
        self.advance();
        Ok(self.node(start, ExprKind::Constant(constant)))
    }

    /// String literals side by side are one string.
    fn strings(&mut self) -> Fallible<Expr> {
        let (start, mut pieces) = (self.peek().span, Vec::new());
        while let TokenKind::String(more) = &self.peek().kind {
            pieces.extend_from_slice(more);
            self.advance();
        }
        self.joined_pieces(&pieces, self.since(start))
    }

    fn joined_pieces(&mut self, pieces: &[Piece], span: Span) -> Fallible<Expr> {
        let (mut parts, mut text) = (Vec::new(), String::new());
        let constant = |text: &str| Expr { kind: ExprKind::Constant(text.into()), span };
        for piece in pieces {
            match piece {
                Piece::Text(more) => text += more,
                Piece::Field(field) => {
                    let value = self.field(field, &mut text)?;
                    parts.extend((!text.is_empty()).then(|| constant(&text)));
                    parts.push(value);
                    text.clear();
                }
            }
        }
        if parts.is_empty() {
            return Ok(constant(&text));
        }
        parts.push(constant(&text));
        Ok(Expr { kind: ExprKind::Format(parts), span })
    }

    /// `{x=}` also adds its own text to what comes `before` it.
    fn field(
        &mut self,
        &Field { expression: span, conversion, ref spec }: &Field,
        before: &mut String,
    ) -> Fallible<Expr> {
        let mut inner = Parser::new(self.text, tokens_of_field(self.text, span)?, self.depth);
        let (mut value, is_labelled) = (inner.expressions()?, inner.eat("="));
        if inner.peek().kind != TokenKind::End {
            return Err(inner.unexpected("`}`"));
        }
        self.declared.volatile.append(&mut inner.declared.volatile);
        *before += if is_labelled { &self.text[span.range()] } else { "" };
        if let Some(letter) = conversion.or((is_labelled && spec.is_none()).then_some('r')) {
            value =
                Expr::library_call(if letter == 'r' { "repr" } else { "str" }, vec![value], span);
        }
        let Some(spec) = spec else { return Ok(value) };
        Ok(Expr::library_call("format", vec![value, self.joined_pieces(spec, span)?], span))
    }

    fn display(&mut self, mut collection: Collection, closing: &str) -> Fallible<Expr> {
        let start = self.advance();
        if self.eat(closing) {
            let empty = if collection == Collection::Set { Collection::Dict } else { collection };
            return Ok(self.node(start, ExprKind::Display(empty, Vec::new())));
        }
        let is_spread = collection == Collection::Set && self.symbol() == "**";
        let mut first = if is_spread { self.dict_item()? } else { self.item()? };
        if is_spread {
            collection = Collection::Dict;
        } else if collection == Collection::Set && self.symbol() == ":" {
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
                items.push(if collection == Collection::Dict {
                    self.dict_item()?
                } else {
                    self.item()?
                });
            }
            ExprKind::Display(collection, items)
        };
        if !self.eat(closing) {
            return Err(self.unexpected(&format!("`,` or `{closing}`")));
        }
        Ok(self.node(start, kind))
    }

    /// `key: value`, or `**other`.
    fn dict_item(&mut self) -> Fallible<Expr> {
        let start = self.peek().span;
        if !self.eat("**") {
            let key = self.item()?;
            return self.entry(key);
        }
        let pairs = Expr::library_call("dict.items", vec![self.expression()?], self.since(start));
        Ok(self.node(start, ExprKind::Starred(Box::new(pairs))))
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
            if self.symbol() == SPREAD
                || self.peek().kind == TokenKind::Name && self.symbol_at(1) == "="
            {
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
        let name = if self.symbol() == SPREAD {
            Name::new(SPREAD, self.peek().span)
        } else {
            self.name()?
        };
        if &*name.text != SPREAD && call.keywords.iter().any(|(other, _)| other.text == name.text) {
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
        let first =
            if self.symbol() == ":" { self.bound()? } else { self.with_dots(Self::expressions)? };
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
