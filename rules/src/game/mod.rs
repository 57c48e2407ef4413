//! A rules file as a game: what it defines, and how its functions are called.

mod answering;
mod arguments;
mod definitions;
mod machine;
mod misspelt;
mod module;
mod moves;
mod reading;

pub use self::answering::{Answering, Ask, Parameters, Question};
pub use self::arguments::evaluate;
pub use self::definitions::{Play, SubtaskRule};
pub use self::machine::Machine;
pub use self::module::Module;
pub use self::moves::{Move, NextMove};
pub use self::reading::{Reading, Request};
