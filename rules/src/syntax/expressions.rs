//! Parses operators, from the loosest to the tightest.

use super::parser::Parser;
use super::token::TokenKind;
use super::{BinaryOp, Collection, CompareOp, Expr, ExprKind, Function, Name, Relation};
use super::{Stmt, StmtKind, UnaryOp};
use crate::fault::Fallible;
use crate::{Data, Span};

/// An operator, and how tightly it binds.
pub(super) fn binary_operator(symbol: &str) -> Option<(BinaryOp, u8)> {
    Some(match symbol {
        "|" => (BinaryOp::Or, 0),
        "^" => (BinaryOp::Xor, 1),
        "&" => (BinaryOp::And, 2),
        "<<" => (BinaryOp::ShiftLeft, 3),
        ">>" => (BinaryOp::ShiftRight, 3),
        "+" => (BinaryOp::Add, 4),
        "-" => (BinaryOp::Subtract, 4),
        "*" => (BinaryOp::Multiply, 5),
        "/" => (BinaryOp::TrueDivide, 5),
        "//" => (BinaryOp::Divide, 5),
        "%" => (BinaryOp::Remainder, 5),
        "**" => (BinaryOp::Power, 6),
        _ => return None,
    })
}

impl Parser<'_> {
    pub(super) fn node(&self, start: Span, kind: ExprKind) -> Expr {
        Expr { kind, span: self.since(start) }
    }

    /// One expression, or a tuple of several without brackets.
    pub(super) fn expressions(&mut self) -> Fallible<Expr> {
        self.bare_tuple(Self::item)
    }

    /// The targets of a `for`, which end at `in`.
    pub(super) fn loop_target(&mut self) -> Fallible<Expr> {
        self.bare_tuple(|parser| parser.starred(Self::postfix))
    }

    fn bare_tuple(&mut self, item: fn(&mut Self) -> Fallible<Expr>) -> Fallible<Expr> {
        let first = item(self)?;
        if self.symbol() != "," {
            return Ok(first);
        }
        let (start, mut items) = (first.span, vec![first]);
        while self.eat(",") && !self.is_at_end_of_list() {
            items.push(item(self)?);
        }
        Ok(self.node(start, ExprKind::Display(Collection::Tuple, items)))
    }

    pub(super) fn is_at_end_of_list(&self) -> bool {
        matches!(self.peek().kind, TokenKind::Newline | TokenKind::End)
            || matches!(self.symbol(), "=" | ";" | ":" | "in" | ")" | "]" | "}")
    }

    /// An expression, or a star before one that has no comparison or anything looser.
    pub(super) fn item(&mut self) -> Fallible<Expr> {
        if self.symbol() == "*" {
            return self.starred(|parser| parser.nested(|parser| parser.binary(0)));
        }
        self.expression()
    }

    /// In a call, a star may stand before any expression.
    pub(super) fn argument(&mut self) -> Fallible<Expr> {
        self.starred(Self::expression)
    }

    fn starred(&mut self, inner: fn(&mut Self) -> Fallible<Expr>) -> Fallible<Expr> {
        let start = self.peek().span;
        if !self.eat("*") {
            return inner(self);
        }
        let inner = inner(self)?;
        Ok(self.node(start, ExprKind::Starred(Box::new(inner))))
    }

    pub(super) fn expression(&mut self) -> Fallible<Expr> {
        self.nested(|parser| {
            if parser.symbol() == "lambda" {
                return parser.lambda();
            }
            if parser.peek().kind == TokenKind::Name && parser.symbol_at(1) == ":=" {
                let name = parser.name()?;
                parser.declared.volatile.push(Name::new(&name.text, name.span));
                parser.advance();
                let parts = [Expr::of_name(name), parser.expression()?];
                return Ok(parser.node(parts[0].span, ExprKind::Named(Box::new(parts))));
            }
            let value = parser.disjunction()?;
            if !parser.eat("if") {
                return Ok(value);
            }
            let (start, condition) = (value.span, parser.disjunction()?);
            parser.expect("else")?;
            let parts = [condition, value, parser.expression()?];
            Ok(parser.node(start, ExprKind::Conditional(Box::new(parts))))
        })
    }

    fn lambda(&mut self) -> Fallible<Expr> {
        let start = self.advance();
        let mut function = Function { name: "lambda".into(), ..self.parameters(":")? };
        let body =
            |value: Expr| vec![Stmt { span: value.span, kind: StmtKind::Return(Some(value)) }];
        function.body = self.scope(|parser| parser.expression().map(body))?;
        Ok(self.node(start, ExprKind::Lambda(Box::new(function))))
    }

    pub(super) fn disjunction(&mut self) -> Fallible<Expr> {
        let conjunction = |parser: &mut Self| parser.joined("and", ExprKind::And, Self::negation);
        self.joined("or", ExprKind::Or, conjunction)
    }

    fn joined(
        &mut self,
        word: &str,
        kind: fn(Vec<Expr>) -> ExprKind,
        operand: fn(&mut Self) -> Fallible<Expr>,
    ) -> Fallible<Expr> {
        let first = operand(self)?;
        if self.symbol() != word {
            return Ok(first);
        }
        let (start, mut operands) = (first.span, vec![first]);
        while self.eat(word) {
            operands.push(operand(self)?);
        }
        Ok(self.node(start, kind(operands)))
    }

    fn negation(&mut self) -> Fallible<Expr> {
        let start = self.peek().span;
        if !self.eat("not") {
            return self.comparison();
        }
        let operand = self.nested(Self::negation)?;
        Ok(self.node(start, ExprKind::Not(Box::new(operand))))
    }

    fn comparison(&mut self) -> Fallible<Expr> {
        let (first, mut links) = (self.binary(0)?, Vec::new());
        while let Some(operator) = self.compare_operator() {
            links.push((operator, self.binary(0)?));
        }
        if links.is_empty() {
            return Ok(first);
        }
        Ok(self.node(first.span, ExprKind::Compare(Box::new(first), links)))
    }

    fn compare_operator(&mut self) -> Option<CompareOp> {
        let (operator, words) = match (self.symbol(), self.symbol_at(1)) {
            ("==", _) => (CompareOp::Relation(Relation::Equal), 1),
            ("!=", _) => (CompareOp::Relation(Relation::NotEqual), 1),
            ("<", _) => (CompareOp::Relation(Relation::Less), 1),
            ("<=", _) => (CompareOp::Relation(Relation::AtMost), 1),
            (">", _) => (CompareOp::Relation(Relation::Greater), 1),
            (">=", _) => (CompareOp::Relation(Relation::AtLeast), 1),
            ("is", "not") => (CompareOp::Relation(Relation::IsNot), 2),
            ("is", _) => (CompareOp::Relation(Relation::Is), 1),
            ("not", "in") => (CompareOp::NotIn, 2),
            ("in", _) => (CompareOp::In, 1),
            _ => return None,
        };
        for _ in 0..words {
            self.advance();
        }
        Some(operator)
    }

    /// Operators that bind at least as tightly as `loosest`.
    fn binary(&mut self, loosest: u8) -> Fallible<Expr> {
        let (first, mut steps) = (self.unary()?, Vec::new());
        while let Some((operator, tightness)) = binary_operator(self.symbol())
            && tightness >= loosest
        {
            self.advance();
            steps.push((operator, self.binary(tightness + 1)?));
        }
        if steps.is_empty() {
            return Ok(first);
        }
        Ok(self.node(first.span, ExprKind::Binary(Box::new(first), steps)))
    }

    fn unary(&mut self) -> Fallible<Expr> {
        let operator = match self.symbol() {
            "-" => UnaryOp::Minus,
            "+" => UnaryOp::Plus,
            "~" => UnaryOp::Invert,
            _ => return self.power(),
        };
        let start = self.advance();
        if let (UnaryOp::Minus, &TokenKind::Number(Data::Int(size))) = (operator, &self.peek().kind)
            && !matches!(self.symbol_at(1), "**" | "." | "[" | "(")
        {
            self.advance();
            return Ok(self.node(start, ExprKind::Constant(Data::Int(-size))));
        }
        let operand = self.nested(Self::unary)?;
        Ok(self.node(start, ExprKind::Unary(operator, Box::new(operand))))
    }

    fn power(&mut self) -> Fallible<Expr> {
        let base = self.postfix()?;
        if !self.eat("**") {
            return Ok(base);
        }
        let steps = vec![(BinaryOp::Power, self.nested(Self::unary)?)];
        Ok(self.node(base.span, ExprKind::Binary(Box::new(base), steps)))
    }
}
