//! The language of rules files: a strict subset of Python, compiled for a machine of registers.
//!
//! This crate is internal and may change in any release. A loaded file is a `Game` for any search.
//! Rules may come from strangers, so three things hold for any text:
//!
//! - Memory is asked of an [`Allowance`](perfectplay_search::Allowance) before it is taken, apart
//!   from a few small buffers.
//! - Work is counted in steps, and the allowance may stop it at each pause.
//! - No recursion in Rust goes deeper than a fixed bound.

mod compile;
mod data;
mod fault;
mod game;
mod heap;

mod library;
mod mutation;

mod resolve;
mod run;
mod shape;
mod source;
mod specialize;
mod syntax;

pub use data::{Data, Items, Packer, Text, Unpacker, unpack};
pub use fault::{Fallible, Fault, FaultKind, cut};
pub use game::{
    Alternatives, Answering, Asked, Choice, CompiledWork, GraphSpec, Machine, Module, Output,
    Outputs, Parameters, Question, Reading, Refereeing, Request, SharedCode, SubtaskRule,
    Tolerance, Traits, Valuer, Without, decimal, evaluate, shown_state,
};
pub use heap::SharedValues;
pub use mutation::{Mutation, mutations};
pub use source::{Source, Span};
