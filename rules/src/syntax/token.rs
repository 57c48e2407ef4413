//! The words of the language.

use crate::Span;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Lexeme {
    pub(super) kind: TokenKind,
    pub(super) span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum TokenKind {
    Name,
    /// Unsigned, since the least integer is written as the negation of 2^63.
    Int(u64),
    String(Vec<Piece>),
    /// A keyword, an operator or a bracket.
    Symbol(&'static str),
    Newline,
    Indent,
    Dedent,
    End,
}

/// A part of a string literal.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Piece {
    Text(String),
    /// What stands between braces in an f-string.
    Expression(Span),
}

pub(super) const KEYWORDS: [&str; 35] = [
    "False", "None", "True", "and", "as", "assert", "async", "await", "break", "class", "continue",
    "def", "del", "elif", "else", "except", "finally", "for", "from", "global", "if", "import",
    "in", "is", "lambda", "nonlocal", "not", "or", "pass", "raise", "return", "try", "while",
    "with", "yield",
];

/// Longest first, so that the first match is the right one.
pub(super) const PUNCTUATION: [&str; 46] = [
    "**=", "//=", "<<=", ">>=", "...", "**", "//", "<<", ">>", "<=", ">=", "==", "!=", "+=", "-=",
    "*=", "/=", "%=", "&=", "|=", "^=", "->", ":=", "+", "-", "*", "/", "%", "&", "|", "^", "~",
    "<", ">", "=", "(", ")", "[", "]", "{", "}", ",", ":", ";", ".", "@",
];

/// For a symbol of Python that the language lacks: what it is, and what to write instead.
pub(super) fn why_missing(symbol: &str) -> Option<(&'static str, &'static str)> {
    Some(match symbol {
        "/" | "/=" => ("`/` gives a float, and rules have only integers", "divide with `//`"),
        "class" => ("rules have no classes", "keep a state in a tuple"),
        "try" | "except" | "finally" | "raise" => {
            ("rules have no exceptions", "test with `if`, or stop with `assert`")
        }
        "global" | "nonlocal" => (
            "a function cannot assign a variable outside itself",
            "return the new value, or pass it as an argument",
        ),
        "del" => ("rules have no `del`", "use `pop`, or a slice"),
        "with" | "async" | "await" => ("rules have no input or output", "read with `read`"),
        ":=" => ("rules have no `:=`", "assign on a line of its own"),
        "@" => (
            "rules have no decorators",
            "positions need no cache; for a helper, build a table at the top level",
        ),
        "..." => ("rules have no `...`", "write `pass`"),
        "yield" => ("`yield` has no value here", "put it on a line of its own"),
        _ => return None,
    })
}
