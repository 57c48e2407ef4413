//! Checks the tests, and brings them into the exact layout and into the order of a judge.

use std::collections::{BTreeSet, HashSet};
use std::io::Read;
use std::path::Path;

use perfectplay_problem::text::printable;
use perfectplay_problem::{Bounds, LineBreaks, Subtask};
use sha2::{Digest, Sha256};

use super::job::refusal;
use crate::compare::compare_answer_file;
use crate::files::text_of;
use crate::generate::Stop;
use crate::solving::{Truth, for_each_solved_test};
use crate::{FileSolver, Finding, Test, TestSet, Verdict};

pub(super) struct CheckedTest {
    /// The files that it was read from.
    pub(super) source: Test,
    pub(super) is_sample: bool,
    /// The index of each subtask that it fits.
    pub(super) subtasks: Vec<usize>,
    pub(super) input: Vec<u8>,
    pub(super) answer: Vec<u8>,
    pub(super) truth: Truth,
}

pub(super) struct CheckedSet {
    /// The samples, and then the others by the first subtask that they fit. No two have the same input.
    pub(super) tests: Vec<CheckedTest>,
    pub(super) subtasks: Vec<Subtask>,
    pub(super) bounds: Bounds,
}

impl CheckedTest {
    fn new(
        solver: &FileSolver,
        test: &Test,
        truth: Truth,
        subtasks: usize,
        bounds: &mut Bounds,
    ) -> Result<Self, Finding> {
        let compared = compare_answer_file(&truth, test);
        if let Some(finding) = compared.filter(|finding| finding.verdict != Verdict::Ok) {
            return Err(finding);
        }
        let (mut input, mut answer) = (Vec::new(), Vec::new());
        let mut copy = || {
            truth.text().read_to_end(&mut answer)?;
            test.input
                .read(|source| solver.reader(source).rewrite(LineBreaks::Exact, &mut input))?
        };
        bounds.merge(copy().map_err(|error| Finding::of_input(error, test.input.name()))?.bounds);
        let subtasks = (0..subtasks).filter(|&index| truth.subtasks.contains(index)).collect();
        Ok(Self {
            source: test.clone(),
            is_sample: test.is_sample(),
            subtasks,
            input,
            answer,
            truth,
        })
    }

    /// The name of its file without its number, as in `largest`.
    pub(super) fn kind(&self) -> String {
        let name = text_of(Path::new(self.source.input.name()).file_name().unwrap_or_default());
        let stem = name.split('.').next().unwrap_or_default().chars().take(60);
        let plain =
            String::from_iter(stem.map(|c| if c.is_ascii_alphanumeric() { c } else { '-' }));
        match plain.trim_start_matches(|c: char| c.is_ascii_digit()).trim_matches('-') {
            "" => "test".to_owned(),
            kind => kind.to_owned(),
        }
    }
}

impl CheckedSet {
    /// `set` is left with the same tests in the same order.
    pub(super) fn of(
        solver: &FileSolver,
        set: &mut TestSet,
        subtasks: Vec<Subtask>,
        warnings: &mut Vec<String>,
    ) -> Result<Self, Stop> {
        if !set.faults.is_empty() {
            return Err(set.faults.remove(0).into());
        }
        let solver = &FileSolver { finds_subtasks: true, ..*solver };
        let (mut checked, mut bounds) = (Vec::new(), Bounds::default());
        for_each_solved_test(solver, &set.tests, &set.manifests, |test, truth, _| {
            checked.push(truth.and_then(|truth| {
                CheckedTest::new(solver, test, truth, subtasks.len(), &mut bounds)
            }));
        })?;
        let mut tests = checked.into_iter().collect::<Result<Vec<_>, _>>()?;
        tests.sort_by_key(|test| (!test.is_sample).then(|| test.subtasks.first().copied()));
        let mut seen = HashSet::new();
        tests.retain(|test| seen.insert(Sha256::digest(&test.input)));
        for test in tests.extract_if(.., |test| !test.is_sample && test.subtasks.is_empty()) {
            let name = printable(test.source.input.name());
            warnings.push(format!("{name} fits no subtask, and is left out"));
        }
        if tests.iter().all(|test| test.is_sample) {
            return Err(refusal("a problem needs a test that is no sample"));
        }
        if !tests[0].is_sample {
            warnings.push("no test is a sample: put some in a folder named `sample`".to_owned());
        }
        set.tests = tests.iter().map(|test| test.source.clone()).collect();
        let checked = Self { tests, subtasks, bounds };
        match (0..checked.subtasks.len()).find(|&index| checked.members(index).is_empty()) {
            Some(index) => {
                Err(refusal(format!("the subtask {} has no test", checked.subtasks[index].name)))
            }
            None => Ok(checked),
        }
    }

    /// Whether the problem gives points, and is not just passed or failed.
    pub(super) fn is_scored(&self) -> bool {
        self.subtasks != [Subtask::whole()]
    }

    pub(super) fn most_points(&self) -> u64 {
        self.subtasks.iter().map(|subtask| u64::from(subtask.points)).sum()
    }

    /// The index of each test that fits a subtask.
    pub(super) fn members(&self, subtask: usize) -> BTreeSet<usize> {
        (0..self.tests.len()).filter(|&test| self.tests[test].subtasks.contains(&subtask)).collect()
    }
}
