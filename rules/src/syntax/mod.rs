//! From text to a tree. Whatever Python has and this language lacks is refused here by name, if
//! the syntax shows it.

mod atoms;
mod builtins;
mod expressions;
mod lexer;
mod literals;
mod parser;
mod statements;
mod token;
mod tree;

pub(crate) use self::builtins::*;
pub(crate) use self::parser::parse;
pub(crate) use self::tree::*;
