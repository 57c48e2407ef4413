//! Test sets, verdicts, scores and reports. It reaches the solver through [`Service`], and knows
//! no network.
//!
//! This crate is internal and may change in any release; use it through the `perfectplay` command.

mod answers;
mod check;
pub mod checker;
mod compare;
mod contest;
pub mod explain;
mod files;
mod finding;
pub mod generate;
mod grade;
mod hints;
mod layout;
mod outputs;
mod parallel;
pub mod report;
pub mod rows;
pub mod run;
mod score;
mod service;
mod strict;
mod submission;
mod test;
mod test_set;
mod truth;

pub use answers::{Written, write_answers};
pub use check::check;
pub use files::{File, check_writable, replace_file};
pub use finding::{Exit, Finding, Verdict};
pub use grade::grade;
pub use service::{Halt, Row, Service, Step};
pub use submission::Submission;
pub use test::Test;
pub use test_set::TestSet;
