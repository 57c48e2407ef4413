//! Test sets, verdicts, scores and reports. It reaches the solver through an [`Oracle`], and
//! knows no network and no game.
//!
//! This crate is internal and may change in any release; use it through the `perfectplay` command.

mod answers;
mod check;
pub mod checker;
mod compare;
mod error;
pub mod export;
mod files;
pub mod generate;
mod grade;
mod oracle;
mod package;
mod page;
mod parallel;
mod progress;
pub mod report;
pub mod run;
mod score;
mod solving;
mod sources;
pub mod stress;
mod submission;
mod testset;
mod verdict;

pub use answers::{Written, write_answers};
pub use check::check;
pub use error::JudgeError;
pub use files::{File, check_writable, replace_file};
pub use grade::{Grading, grade};
pub use oracle::{ANALYSES_AHEAD, Oracle, PendingAnalysis, Producer, Queue, StreamItem, Tag};
pub use package::Package;
pub use page::{is_web_page_of_ours, web_page};
pub use progress::{Measure, Progress};
pub use solving::{FileSolver, LocalOracle, Row, Step};
pub use sources::{Compiler, Grouping, Languages, OtherPaths};
pub use submission::{Entries, Submission};
pub use testset::{Test, TestSet};
pub use verdict::{Blame, Finding, Verdict};
