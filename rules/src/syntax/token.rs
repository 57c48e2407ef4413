//! The words of the language.

use crate::{Data, Span};

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Lexeme {
    pub(super) kind: TokenKind,
    pub(super) span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum TokenKind {
    Name,
    Number(Data),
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
    Field(Field),
}

/// What stands between braces in an f-string: `expression!conversion:spec`.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Field {
    pub(super) expression: Span,
    pub(super) conversion: Option<char>,
    pub(super) spec: Option<Vec<Piece>>,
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
        "class" => ("rules have no classes", "keep a state in a tuple"),
        "try" | "except" | "finally" | "raise" => {
            ("rules have no exceptions", "test with `if`, or stop with `assert`")
        }
        "global" => (
            "a function cannot assign a top-level variable",
            "return the new value, or move both into one function and write `nonlocal`",
        ),
        "with" | "async" | "await" => ("rules have no input or output", "read with `read`"),
        ":=" => ("`:=` cannot stand here", "put brackets around it and its name"),
        "..." => ("`...` is no value", "write `None`"),
        "yield" => ("`yield` has no value here", "put it on a line of its own"),
        _ => return None,
    })
}
