//! The parser's place among the tokens, and its bound on nesting.

use super::lexer::tokens_of_file;
use super::token::{Lexeme, TokenKind, why_missing};
use super::{Name, Stmt, StmtKind};
use crate::fault::{Fallible, cut};
use crate::{Fault, Span};

/// How deep blocks and expressions may lie inside each other. It bounds every later recursion.
const MOST_NESTING: usize = 100;

/// The statements of a file.
pub(crate) fn parse(text: &str) -> Fallible<Vec<Stmt>> {
    let mut parser = Parser::new(text, tokens_of_file(text)?, 0);
    let mut statements = Vec::new();
    while parser.peek().kind != TokenKind::End {
        parser.statement(&mut statements)?;
    }
    if let Some(name) = parser.declared.nonlocal.first() {
        return Err(Fault::new("`nonlocal` is outside any function").at(name.span));
    }
    parser.declared.start(&mut statements);
    Ok(statements)
}

/// What the statements and expressions of one function say about its names.
#[derive(Default)]
pub(super) struct Declared {
    pub(super) volatile: Vec<Name>,
    pub(super) nonlocal: Vec<Name>,
}

impl Declared {
    fn start(self, body: &mut Vec<Stmt>) {
        let (Self { volatile, nonlocal }, span) = (self, Span::default());
        let kinds = [
            (!nonlocal.is_empty()).then_some(StmtKind::Nonlocal(nonlocal)),
            (!volatile.is_empty()).then_some(StmtKind::Volatile(volatile)),
        ];
        body.splice(..0, kinds.into_iter().flatten().map(|kind| Stmt { kind, span }));
    }
}

pub(super) struct Parser<'a> {
    pub(super) text: &'a str,
    /// The last is `End`, which is never passed.
    tokens: Vec<Lexeme>,
    next: usize,
    pub(super) depth: usize,
    /// Whether `...` may be a value, as in `tuple[int, ...]`.
    pub(super) allows_dots: bool,
    pub(super) declared: Declared,
}

impl<'a> Parser<'a> {
    pub(super) fn new(text: &'a str, tokens: Vec<Lexeme>, depth: usize) -> Self {
        Self { text, tokens, next: 0, depth, allows_dots: false, declared: Declared::default() }
    }

    pub(super) fn peek(&self) -> &Lexeme {
        &self.tokens[self.next]
    }

    /// The symbol `ahead` tokens after the next one, or an empty string.
    pub(super) fn symbol_at(&self, ahead: usize) -> &'static str {
        match self.tokens.get(self.next + ahead) {
            Some(Lexeme { kind: TokenKind::Symbol(symbol), .. }) => symbol,
            _ => "",
        }
    }

    pub(super) fn symbol(&self) -> &'static str {
        self.symbol_at(0)
    }

    /// Moves past the next token, and returns its span.
    pub(super) fn advance(&mut self) -> Span {
        let span = self.peek().span;
        self.next = (self.next + 1).min(self.tokens.len() - 1);
        span
    }

    /// From `start` to the last token that was taken.
    pub(super) fn since(&self, start: Span) -> Span {
        start.to(self.tokens[self.next.saturating_sub(1)].span)
    }

    pub(super) fn eat(&mut self, symbol: &str) -> bool {
        let is_next = self.symbol() == symbol;
        if is_next {
            self.advance();
        }
        is_next
    }

    pub(super) fn expect(&mut self, symbol: &str) -> Fallible<()> {
        if self.eat(symbol) { Ok(()) } else { Err(self.unexpected(&format!("`{symbol}`"))) }
    }

    pub(super) fn name(&mut self) -> Fallible<Name> {
        if self.peek().kind != TokenKind::Name {
            return Err(self.unexpected("a name"));
        }
        let span = self.advance();
        Ok(Name::new(&self.text[span.range()], span))
    }

    /// The error for the next token, where `wanted` should stand.
    pub(super) fn unexpected(&self, wanted: &str) -> Fault {
        let Lexeme { kind, span } = self.peek();
        if let Some((message, help)) = why_missing(self.symbol()) {
            return Fault::new(message).at(*span).help(help);
        }
        let found = match kind {
            TokenKind::Newline => "the end of the line".to_owned(),
            TokenKind::Indent => "deeper indentation".to_owned(),
            TokenKind::Dedent => "the end of the block".to_owned(),
            TokenKind::End => "nothing".to_owned(),
            _ => format!("`{}`", cut(&self.text[span.range()], 40)),
        };
        let fault = Fault::new(format!("expected {wanted}, found {found}")).at(*span);
        let before = self.text[..span.range().start].trim_end();
        match (wanted, self.symbol()) {
            ("`:`", "=") => fault.help("to compare, write `==`"),
            ("`:`", "if") => fault.help("write `elif`"),
            ("`:`", "{") => fault.help("a block starts with `:`, and is indented"),
            ("`else`", "for") => fault.help("to leave items out, put the `if` after the `for`"),
            (_, "else") if wanted.starts_with("`,`") => {
                fault.help("to choose a value, put `a if condition else b` before the `for`")
            }
            ("a value", "//") => fault.help("a comment starts with `#`"),
            ("a value", _) if before.ends_with("++") => fault.help("write `+= 1`"),
            ("a value", _) if before.ends_with("--") => fault.help("write `-= 1`"),
            (_, "&") => fault.help("write `and`"),
            (_, "|") => fault.help("write `or`"),
            _ => fault,
        }
    }

    /// Goes one level deeper. Whoever calls this sets `depth` back.
    pub(super) fn deepen(&mut self) -> Fallible<()> {
        self.depth += 1;
        if self.depth > MOST_NESTING {
            let fault = Fault::new(format!("the nesting is more than {MOST_NESTING} levels deep"));
            return Err(fault
                .at(self.peek().span)
                .help("move a part into a variable or a function"));
        }
        Ok(())
    }

    pub(super) fn nested<T>(
        &mut self,
        parse: impl FnOnce(&mut Self) -> Fallible<T>,
    ) -> Fallible<T> {
        let depth = self.depth;
        self.deepen()?;
        let parsed = parse(self);
        self.depth = depth;
        parsed
    }

    /// Passes over an annotation. Its names are not looked up.
    pub(super) fn skip_annotation(&mut self) -> Fallible<()> {
        self.with_dots(Self::expression).map(drop)
    }

    pub(super) fn with_dots<T>(&mut self, parse: fn(&mut Self) -> Fallible<T>) -> Fallible<T> {
        let outer = std::mem::replace(&mut self.allows_dots, true);
        let parsed = parse(self);
        self.allows_dots = outer;
        parsed
    }

    /// The body of a function.
    pub(super) fn scope(
        &mut self,
        parse: impl FnOnce(&mut Self) -> Fallible<Vec<Stmt>>,
    ) -> Fallible<Vec<Stmt>> {
        let outer = std::mem::take(&mut self.declared);
        let mut body = parse(self)?;
        std::mem::replace(&mut self.declared, outer).start(&mut body);
        Ok(body)
    }
}
