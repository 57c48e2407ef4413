//! Parses statements and the heads of functions.

use super::atoms::{MOST_NAMED, check_target};
use super::expressions::binary_operator;
use super::parser::Parser;
use super::token::TokenKind;
use super::{CallExpr, Collection, Expr, ExprKind, For, Function, Import, Name, Parameter};
use super::{Stmt, StmtKind, for_each_statement};
use crate::Fault;
use crate::fault::{Fallible, cut};

const MOST_DECORATORS: usize = 8;

impl Parser<'_> {
    /// Adds one statement with its blocks, or a line of simple ones.
    pub(super) fn statement(&mut self, block: &mut Vec<Stmt>) -> Fallible<()> {
        let span = self.peek().span;
        if self.peek().kind == TokenKind::Indent {
            let fault = Fault::new("this line is indented, but no block starts here").at(span);
            return Err(fault.help("indent it as far as the line above"));
        }
        let kind = match self.symbol() {
            "def" | "@" => self.definition()?,
            "if" => self.branches()?,
            "for" => self.for_loop()?,
            "while" => {
                self.advance();
                StmtKind::While(self.expression()?, self.block()?, self.otherwise()?)
            }
            _ => return self.simple_line(block),
        };
        block.push(Stmt { kind, span });
        Ok(())
    }

    /// The block of a branch or a loop. It may not run, and an import always counts.
    fn block(&mut self) -> Fallible<Vec<Stmt>> {
        let block = self.body()?;
        match block.iter().find(|statement| matches!(statement.kind, StmtKind::Import(_))) {
            Some(import) => {
                let fault = Fault::new("an import cannot stand in a branch or a loop");
                Err(fault.at(import.span).help("move it to the top"))
            }
            None => Ok(block),
        }
    }

    fn body(&mut self) -> Fallible<Vec<Stmt>> {
        self.expect(":")?;
        let mut block = Vec::new();
        if self.peek().kind != TokenKind::Newline {
            self.simple_line(&mut block)?;
            return Ok(block);
        }
        self.advance();
        if self.peek().kind != TokenKind::Indent {
            let fault = Fault::new("expected an indented block").at(self.peek().span);
            return Err(fault.help("indent the lines that belong to the `:` above"));
        }
        self.advance();
        while self.peek().kind != TokenKind::Dedent {
            self.nested(|parser| parser.statement(&mut block))?;
        }
        self.advance();
        Ok(block)
    }

    fn otherwise(&mut self) -> Fallible<Vec<Stmt>> {
        if self.eat("else") { self.block() } else { Ok(Vec::new()) }
    }

    fn branches(&mut self) -> Fallible<StmtKind> {
        let mut branches = Vec::new();
        while self.eat(if branches.is_empty() { "if" } else { "elif" }) {
            branches.push((self.expression()?, self.block()?));
        }
        Ok(StmtKind::If(branches, self.otherwise()?))
    }

    fn for_loop(&mut self) -> Fallible<StmtKind> {
        self.advance();
        let target = self.loop_target()?;
        check_target(&target)?;
        self.expect("in")?;
        let (iterable, body, otherwise) = (self.expressions()?, self.block()?, self.otherwise()?);
        Ok(StmtKind::For(Box::new(For { target, iterable, body, otherwise })))
    }

    fn definition(&mut self) -> Fallible<StmtKind> {
        let mut decorators = Vec::new();
        while self.eat("@") {
            decorators.push(self.expression()?);
            if self.peek().kind != TokenKind::Newline || decorators.len() > MOST_DECORATORS {
                return Err(self.unexpected("`def` on the next line"));
            }
            self.advance();
        }
        self.expect("def")?;
        let name = self.name()?;
        self.expect("(")?;
        let mut function = Function { name: name.text.clone(), ..self.parameters(")")? };
        if self.eat("->") {
            self.skip_annotation()?;
        }
        function.body = self.scope(Self::body)?;
        for_each_statement(&function.body, &mut |inner| {
            function.is_generator |=
                matches!(inner.kind, StmtKind::Yield(_) | StmtKind::YieldFrom(_));
        });
        let mut value = Expr { kind: ExprKind::Lambda(Box::new(function)), span: name.span };
        for callee in decorators.into_iter().rev() {
            let (span, positional) = (callee.span, vec![value]);
            value = Expr {
                kind: ExprKind::Call(Box::new(CallExpr {
                    callee,
                    positional,
                    keywords: Vec::new(),
                })),
                span,
            };
        }
        Ok(StmtKind::Assign(vec![Expr::of_name(name)], value))
    }

    /// A function that has only its parameters so far. They end with `closing`.
    pub(super) fn parameters(&mut self, closing: &str) -> Fallible<Function> {
        let (mut function, mut has_star) = (Function::default(), false);
        while !self.eat(closing) {
            let span = self.peek().span;
            if function.named.is_some() {
                return Err(self.unexpected(&format!("`{closing}`")));
            } else if self.eat("**") {
                function.named = Some(self.parameter_name(closing)?);
            } else if self.symbol() == "/" {
                let fault = Fault::new("rules have no positional-only parameters").at(span);
                return Err(fault.help("remove the `/`"));
            } else if function.positional.len() + function.keyword_only.len() == MOST_NAMED {
                let cause = format!("a function may have {MOST_NAMED} parameters");
                return Err(Fault::new(cause).at(span));
            } else if !has_star && self.eat("*") {
                has_star = true;
                if self.symbol() != "," {
                    function.rest = Some(self.parameter_name(closing)?);
                } else if self.symbol_at(1) == closing {
                    let fault = Fault::new("no parameter follows this star").at(span);
                    return Err(fault.help("remove it"));
                }
            } else {
                let name = self.parameter_name(closing)?;
                let default = if self.eat("=") { Some(self.expression()?) } else { None };
                let list =
                    if has_star { &mut function.keyword_only } else { &mut function.positional };
                let follows_default = list.last().is_some_and(|last| last.default.is_some());
                if !has_star && follows_default && default.is_none() {
                    let cause = "this parameter has no default, but follows one that has";
                    return Err(Fault::new(cause).at(span).help("move it to the front"));
                }
                list.push(Parameter { name, default });
            }
            if self.symbol() != closing && !self.eat(",") {
                return Err(self.unexpected(&format!("`,` or `{closing}`")));
            }
        }
        Ok(function)
    }

    fn parameter_name(&mut self, closing: &str) -> Fallible<Name> {
        let name = self.name()?;
        if closing != ":" && self.eat(":") {
            self.skip_annotation()?;
        }
        Ok(name)
    }

    fn simple_line(&mut self, block: &mut Vec<Stmt>) -> Fallible<()> {
        loop {
            let start = self.peek().span;
            let kind = self.simple_statement()?;
            block.push(Stmt { kind, span: self.since(start) });
            let has_semicolon = self.eat(";");
            if self.peek().kind == TokenKind::Newline {
                self.advance();
                return Ok(());
            }
            if !has_semicolon {
                let fault = self.unexpected("the end of the line");
                return Err(match &self.text[start.range()] {
                    "match" | "switch" => fault.help("write `if` and `elif`"),
                    _ => fault,
                });
            }
        }
    }

    fn simple_statement(&mut self) -> Fallible<StmtKind> {
        Ok(if self.eat("pass") || self.eat("...") {
            StmtKind::Pass
        } else if self.eat("break") {
            StmtKind::Break
        } else if self.eat("continue") {
            StmtKind::Continue
        } else if self.eat("return") {
            StmtKind::Return(self.optional_value()?)
        } else if self.symbol() == "yield" {
            let span = self.advance();
            if self.eat("from") {
                StmtKind::YieldFrom(self.expression()?)
            } else {
                StmtKind::Yield(self.optional_value()?.unwrap_or(Expr::none(span)))
            }
        } else if self.eat("assert") {
            let condition = self.expression()?;
            let message = if self.eat(",") { Some(Box::new(self.expression()?)) } else { None };
            StmtKind::Assert(condition, message)
        } else if self.eat("nonlocal") {
            self.nonlocal()?
        } else if self.eat("del") {
            let (targets, mut block) = (self.expressions()?, Vec::new());
            self.deletions(targets, &mut block)?;
            StmtKind::If(Vec::new(), block)
        } else if self.eat("import") {
            self.import_modules()?
        } else if self.eat("from") {
            self.import_members()?
        } else {
            self.assignment()?
        })
    }

    fn nonlocal(&mut self) -> Fallible<StmtKind> {
        loop {
            let name = self.name()?;
            self.declared.nonlocal.push(name);
            if !self.eat(",") {
                return Ok(StmtKind::Pass);
            }
        }
    }

    /// Adds the statements that do what `del target` does.
    fn deletions(&mut self, Expr { kind, span }: Expr, block: &mut Vec<Stmt>) -> Fallible<()> {
        let call = |function, arguments| Expr::library_call(function, arguments, span);
        let kind = match kind {
            ExprKind::Display(Collection::Tuple | Collection::List, targets) => {
                return targets.into_iter().try_for_each(|target| self.deletions(target, block));
            }
            ExprKind::Index(parts) => StmtKind::Expr(call("_delete", (*parts).into())),
            ExprKind::Slice(parts) => StmtKind::Expr(call("_delete_slice", (*parts).into())),
            ExprKind::Name(name) => {
                let copy = || Name::new(&name.text, span);
                self.declared.volatile.push(copy());
                StmtKind::Assign(
                    vec![Expr::of_name(copy())],
                    call("_unset", vec![Expr::of_name(copy())]),
                )
            }
            _ => return Err(Fault::new("this cannot be deleted").at(span)),
        };
        block.push(Stmt { kind, span });
        Ok(())
    }

    fn optional_value(&mut self) -> Fallible<Option<Expr>> {
        if self.is_at_end_of_list() { Ok(None) } else { self.expressions().map(Some) }
    }

    fn assignment(&mut self) -> Fallible<StmtKind> {
        let mut value = self.expressions()?;
        if let Some((operator, _)) = self.symbol().strip_suffix('=').and_then(binary_operator) {
            if !matches!(value.kind, ExprKind::Name(_) | ExprKind::Index(_)) {
                return Err(Fault::new("only a variable or an item can be updated").at(value.span));
            }
            self.advance();
            return Ok(StmtKind::Update(Box::new(value), operator, self.expressions()?));
        }
        if matches!(value.kind, ExprKind::Name(_)) && self.eat(":") {
            self.skip_annotation()?;
            if self.symbol() != "=" {
                return Ok(StmtKind::Pass);
            }
        }
        let mut targets = Vec::new();
        while self.eat("=") {
            check_target(&value)?;
            targets.push(std::mem::replace(&mut value, self.expressions()?));
        }
        Ok(if targets.is_empty() {
            StmtKind::Expr(value)
        } else {
            StmtKind::Assign(targets, value)
        })
    }

    fn alias(&mut self) -> Fallible<Option<Name>> {
        if self.eat("as") { self.name().map(Some) } else { Ok(None) }
    }

    /// A name with dots is read whole, so that the resolver can say which modules there are.
    fn module_name(&mut self) -> Fallible<Name> {
        let start = self.name()?.span;
        while self.eat(".") {
            self.name()?;
        }
        let span = self.since(start);
        Ok(Name::new(&self.text[span.range()], span))
    }

    fn import_modules(&mut self) -> Fallible<StmtKind> {
        let mut imports = Vec::new();
        while imports.is_empty() || self.eat(",") {
            imports.push(Import {
                module: self.module_name()?,
                member: None,
                alias: self.alias()?,
            });
        }
        Ok(StmtKind::Import(imports))
    }

    fn import_members(&mut self) -> Fallible<StmtKind> {
        let module = self.module_name()?;
        // A copy of a long name for each member would take quadratic memory.
        let module = || Name::new(&cut(&module.text, 40), module.span);
        self.expect("import")?;
        if self.symbol() == "*" {
            let member = Some(Name::new("*", self.advance()));
            return Ok(StmtKind::Import(vec![Import { module: module(), member, alias: None }]));
        }
        let (has_brackets, mut imports) = (self.eat("("), Vec::new());
        while imports.is_empty() || (self.eat(",") && self.symbol() != ")") {
            let (member, alias) = (Some(self.name()?), self.alias()?);
            imports.push(Import { module: module(), member, alias });
        }
        if has_brackets {
            self.expect(")")?;
        }
        Ok(StmtKind::Import(imports))
    }
}
