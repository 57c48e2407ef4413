//! From text to a tree. Whatever Python has and this language lacks is refused here by name, if
//! the syntax shows it.

mod atoms;

mod expressions;
mod lexer;
mod literals;
mod names;
mod parser;
mod statements;
mod token;
mod tree;
mod walk;

pub(crate) use self::names::{Native, Type};
pub(crate) use self::parser::parse;
pub(crate) use self::tree::*;
pub(crate) use self::walk::for_each_expression;
