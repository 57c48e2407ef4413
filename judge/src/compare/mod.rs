//! Compares what someone has answered with the truth.

mod bytes;
mod case;
mod jury;
mod output;
mod partial;
mod running;

pub(crate) use self::bytes::{Comparison, Spacing};
pub(crate) use self::jury::JuryFindings;
pub(crate) use self::output::{
    MESSAGE_CHARS, compare, compare_answer_file, compare_file, finding_of,
};
pub(crate) use self::partial::compare_solved;
pub(crate) use self::running::judge_run;
