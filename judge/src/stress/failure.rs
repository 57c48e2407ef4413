//! An input on which a program fails, with all that is known of it.

use std::io;

use perfectplay_problem::Sample;

use crate::Finding;
use crate::solving::Truth;

#[derive(Clone)]
pub(crate) struct Failure {
    pub(crate) sample: Sample,
    /// The whole right output.
    pub(crate) expected: String,
    pub(crate) finding: Finding,
    /// Why that output is right, in the game's terms.
    pub(crate) reason: Option<String>,
    /// Whether every smaller input that shrinking knows of was tried, and passed.
    pub(crate) is_smallest: bool,
    /// How often the program was run on it, and how often it failed.
    pub(crate) runs: u32,
    pub(crate) failures: u32,
}

impl Failure {
    pub(crate) fn new(sample: Sample, truth: &Truth, finding: Finding) -> io::Result<Self> {
        let expected = io::read_to_string(truth.text())?;
        Ok(Self {
            sample,
            expected,
            finding,
            reason: None,
            is_smallest: false,
            runs: 1,
            failures: 1,
        })
    }
}
