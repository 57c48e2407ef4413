//! A rules file as a game: what it defines, and how its functions are called.

mod answering;
mod arguments;
mod compiled;
mod definitions;
mod graph;
mod listing;
mod machine;
mod misspelt;
mod module;
mod moves;
mod output;
mod packing;
mod path;
mod question;
mod reading;
mod tier;
mod turns;
mod warming;
mod without;

pub use self::answering::Answering;
pub use self::arguments::evaluate;
pub use self::compiled::SharedCode;
pub use self::definitions::SubtaskRule;
pub(crate) use self::definitions::play_line;
pub use self::graph::GraphSpec;
pub use self::machine::{Machine, Parameters};
pub use self::module::{Module, Traits};
pub use self::output::{Output, Tolerance, decimal};
pub use self::path::shown_state;
pub use self::question::{Asked, Question};
pub use self::reading::{Reading, Request};
pub use self::warming::CompiledWork;
pub use self::without::Without;
