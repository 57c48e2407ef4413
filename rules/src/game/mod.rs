//! A rules file as a game: what it defines, and how its functions are called.

mod answering;
mod arguments;
mod definitions;
mod graph;
mod machine;
mod misspelt;
mod module;
mod moves;
mod path;
mod reading;
mod without;

pub use self::answering::{Answering, Question};
pub use self::arguments::evaluate;
pub use self::definitions::SubtaskRule;
pub use self::graph::GraphSpec;
pub use self::machine::{Machine, Parameters};
pub use self::module::Module;
pub use self::path::shown_state;
pub use self::reading::{Reading, Request};
pub use self::without::Without;
