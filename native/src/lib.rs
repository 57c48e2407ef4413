//! Runs the moves of a game as machine code.
//!
//! A front end writes [`Code`]: simple instructions on [`Word`]s in one flat memory. That becomes
//! WebAssembly, which wasmtime compiles. So a mistake of the front end cannot reach outside that
//! memory, and no crate of ours needs `unsafe`.
//!
//! The code may fail in any state, for any reason, and its caller then asks the interpreter. A call
//! takes a bounded time and a fixed memory.
//!
//! This crate is internal and may change in any release.

mod arena;
mod bounds;
mod code;
mod frame;
mod image;
mod instruction;
mod keys;
mod layout;
mod lister;
mod nesting;
mod routines;
mod sandbox;
mod sweep;
mod sweeper;
mod wasm;
mod word;

pub use arena::Arena;
pub use bounds::Bounds;
pub use code::Code;
pub use frame::{Frame, Purpose};
pub use image::Image;
pub use instruction::{Block, Calc, Condition, Exit, Local, Operand, Test};
pub use keys::StateForm;
pub use lister::NativeLister;
pub use routines::Routine;
pub use sandbox::{Compiled, Library};
pub use sweep::Follow;
pub use sweeper::NativeSweeper;
pub use word::{Tag, Word};
