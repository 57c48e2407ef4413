//! The ways in which judge systems name the files of tests and of outputs.

mod names;
pub(super) mod pattern;
pub(super) mod table;

pub(crate) use self::names::{BareName, likelihood_of_output};
pub(crate) use self::table::{Likelihood, answer_folder, input_folder, other_folder};
