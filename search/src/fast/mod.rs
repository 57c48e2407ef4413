//! The searches that take over from the plain one once a question has proved hard.
//!
//! They list many moves at once, look them up together, and can share a question among threads.
//! Where one meets anything that it cannot handle, the plain search goes on, and words the error.

mod bounds;
mod crew;
mod engine;
mod grundy;
mod history;
mod names;
mod pruned;
mod recent;
mod threshold;

pub use self::crew::Helpers;
pub(crate) use self::crew::Team;
pub(crate) use self::engine::{Aim, Engine, Quest};
pub(crate) use self::grundy::GrundySearch;
pub(crate) use self::pruned::{PrunedSearch, Pruning};
pub(crate) use self::threshold::{MOVE_STEPS, STATE_STEPS};
