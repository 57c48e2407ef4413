//! What a report says of how its results came about.

use std::time::Duration;

use bytesize::ByteSize;
use perfectplay_problem::text::printable;

use crate::run::{RunLimits, RunSettings};

#[derive(Clone, Default)]
pub(crate) struct Setup {
    /// The built-in game or the rules file, if the tests are of one.
    pub(crate) problem: Option<String>,
    /// The path of the test set.
    pub(crate) tests: Option<String>,
    /// What was used of the tests' package.
    pub(crate) package: Option<String>,
    pub(crate) trusts_answers: bool,
    /// That some answers come from a solution, if they do.
    pub(crate) recorded: Option<String>,
    /// If any submission is a program or a source.
    pub(crate) limits: Option<RunSettings>,
}

impl Setup {
    /// Terms and their values, for the top of a page. `own_time` is the limit of a page's only language.
    pub(super) fn facts(&self, own_time: Option<Duration>) -> Vec<(&'static str, String)> {
        let mut facts = Vec::from_iter(self.problem.iter().map(|name| ("Problem", name.clone())));
        facts.extend(self.tests.clone().map(|path| ("Tests", path)));
        if let Some(RunSettings { limits: RunLimits { time, memory, output }, files }) =
            &self.limits
        {
            let time = own_time.unwrap_or(*time);
            let (memory, output) = (ByteSize(*memory), ByteSize(*output));
            facts.push((
                "Limits",
                format!("{time:?}, {memory} of memory and {output} of output for each run"),
            ));
            facts.extend(files.input.iter().map(|name| ("Input file", name.clone())));
            facts.extend(files.output.iter().map(|name| ("Output file", name.clone())));
        }
        facts.into_iter().map(|(term, value)| (term, printable(&value).into_owned())).collect()
    }

    /// Where the right answers come from, in records.
    pub(super) fn judged_by(&self) -> &'static str {
        match (self.trusts_answers, &self.recorded) {
            (true, _) => "answer-files",
            (false, Some(_)) => "solver-and-solution",
            (false, None) => "solver",
        }
    }

    /// What a reader must know if a package has had a say, or not every test was solved.
    pub(super) fn caveat(&self) -> Option<String> {
        let recorded = self.recorded.as_ref().map(|remark| format!("{remark}."));
        self.package_and_trust()
            .into_iter()
            .chain(recorded)
            .reduce(|first, second| format!("{first} {second}"))
    }

    fn package_and_trust(&self) -> Option<String> {
        let unchecked = "Judged by the answer files, which were not checked";
        let caveat = match (&self.package, &self.problem) {
            (Some(used), _) => {
                let limits = self.limits.as_ref().map(|settings| settings.limits);
                let limits = limits.map(|limits| {
                    format!(" A run may take {:?} and {}.", limits.time, ByteSize(limits.memory))
                });
                let trust =
                    if self.trusts_answers { format!(" {unchecked}.") } else { String::new() };
                format!("Graded with the package's {used}.{}{trust}", limits.unwrap_or_default())
            }
            _ if !self.trusts_answers => return None,
            (None, Some(problem)) => {
                format!("{unchecked} (--trust-answers). The subtasks are those of {problem}.")
            }
            (None, None) => format!(
                "{unchecked} (--trust-answers). The tests are of no known game, so the score is all or nothing."
            ),
        };
        Some(printable(&caveat).into())
    }
}
