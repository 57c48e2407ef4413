//! The language of rules files: a strict subset of Python, compiled for a machine of registers.
//!
//! This crate is internal and may change in any release. It knows no search, no file and no server.
//! Rules may come from strangers, so three things hold for any text:
//!
//! - Memory is asked of an [`Allowance`] before it is taken, apart from a few small buffers.
//! - Work is done in futures that pause after about [`STEPS_PER_POLL`] steps. Nothing wakes them:
//!   whoever runs the rules polls again when it has time to give.
//! - No recursion in Rust goes deeper than a fixed bound.

#[path = "../../search/src/limits/allowance.rs"]
mod allowance;
mod compile;
mod data;
mod fault;
mod game;
mod heap;
mod identity;
mod library;
#[path = "../../search/src/key.rs"]
mod packed;
mod resolve;
mod run;
mod shape;
mod source;
mod syntax;

pub use allowance::{Allowance, Lease, STEPS_PER_POLL, pause};
pub use data::{Data, Items, Text};
pub use fault::{Fallible, Fault, FaultKind, cut};
pub use game::{Answering, Ask, Machine, Module, Move, NextMove, Parameters, Play, Question};
pub use game::{Reading, Request, SubtaskRule, evaluate};
pub use packed::{IntegerState, Parts, unpack};
pub use shape::{LARGEST_HEAP, MoveRun, NoShape, Point, Reach, Shape, Slide};
pub use source::{Source, Span};
