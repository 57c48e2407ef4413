//! Finds a test set's files, pairs inputs with answers, and matches outputs to tests.

mod layout;
pub(crate) mod manifest;
mod outputs;
mod pairing;
pub(crate) mod saving;
mod set;
mod test;
mod warnings;

pub(crate) use self::outputs::{TestIndex, list_outputs};
pub use self::set::TestSet;
pub use self::test::Test;
