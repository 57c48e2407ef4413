//! Finds the tests under the paths that a user gives.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::files::{self, Entry};
use crate::layout::{bare_name, pair_up, split_name};
use crate::{File, Finding, Verdict};

/// An input, and its answer file if there is one.
#[derive(Clone, Debug)]
pub struct Test {
    /// The positions.
    pub input: File,
    /// The jury's answers.
    pub answer: Option<File>,
    /// Where the answer is or belongs; nowhere for zips and standard input.
    pub(crate) answer_path: Option<PathBuf>,
    /// With `bare_name`, what a submission's output is matched by.
    pub(crate) folders: Vec<String>,
    pub(crate) bare_name: String,
    /// It is a `.txt` file in a folder of no layout, so it may be no test at all.
    pub(crate) is_loose: bool,
}

impl Test {
    pub(crate) fn alone(input: File, answer: Option<File>) -> Self {
        let answer_path =
            answer.as_ref().map_or(input.path().map(|path| path.with_extension("ans")), |answer| {
                answer.path().map(Into::into)
            });
        let name = input.path().and_then(Path::file_name).unwrap_or_default().to_string_lossy();
        let folders =
            input.path().and_then(Path::parent).map(files::context_of).unwrap_or_default();
        Self { bare_name: bare_name(&name), folders, is_loose: false, input, answer, answer_path }
    }
}

/// The tests under some paths, in the order of the paths and then in natural order.
#[derive(Debug, Default)]
pub struct TestSet {
    /// The tests.
    pub tests: Vec<Test>,
    /// Paths that cannot be listed or hold no test, and answers with no input.
    pub faults: Vec<Finding>,
    /// Whether the paths were one plain file.
    pub is_single_file: bool,
}

impl TestSet {
    /// The inputs to solve. A file that is named is an input whatever its name.
    pub fn inputs(paths: &[PathBuf], max_zip_size: u64) -> Self {
        let mut set = Self::default();
        for path in paths {
            if files::is_container(path) {
                set.add_container(path, max_zip_size, |_| true);
            } else {
                set.is_single_file = paths.len() == 1;
                set.tests.push(Test::alone(File::at(path), None));
            }
        }
        set
    }

    /// Every input and answer file.
    pub fn files(&self) -> impl Iterator<Item = &File> {
        self.tests.iter().flat_map(|test| std::iter::once(&test.input).chain(&test.answer))
    }

    /// The tests to write answers for.
    pub fn to_answer(paths: &[PathBuf], max_zip_size: u64) -> Self {
        Self::paired(paths, max_zip_size, |_| true).0
    }

    /// The tests to judge by.
    pub fn to_judge(paths: &[PathBuf], max_zip_size: u64) -> Self {
        let (mut set, orphans) =
            Self::paired(paths, max_zip_size, |test| !test.is_loose || test.answer.is_some());
        let orphan = |answer: File| {
            Finding::new(Verdict::Missing, "this answer has no input").in_file(answer.name())
        };
        set.faults.extend(orphans.into_iter().map(orphan));
        set
    }

    /// A file that is named stands for its test, be it the input or the answer, so `tests/*` works.
    fn paired(
        paths: &[PathBuf],
        max_zip_size: u64,
        is_wanted: impl Fn(&Test) -> bool,
    ) -> (Self, Vec<File>) {
        let (mut set, mut orphans) = (Self::default(), Vec::new());
        let (mut neighbourhoods, mut named) = (HashMap::new(), HashSet::new());
        for path in paths {
            if files::is_container(path) {
                orphans.extend(set.add_container(path, max_zip_size, &is_wanted));
                continue;
            }
            let folder = path.parent().unwrap_or(path);
            let by_path = neighbourhoods.entry(folder).or_insert_with(|| tests_by_path(folder));
            let test = match by_path.get(path) {
                Some(Some(test)) => test.clone(),
                Some(None) => {
                    orphans.push(File::at(path));
                    continue;
                }
                None => {
                    let answers = ["ans", "out"].map(|extension| path.with_extension(extension));
                    let answer = answers.iter().find(|answer| *answer != path && answer.is_file());
                    Test::alone(File::at(path), answer.map(|answer| File::at(answer)))
                }
            };
            if named.insert(test.input.name().to_owned()) {
                set.tests.push(test);
            }
        }
        (set, orphans)
    }

    fn add_container(
        &mut self,
        path: &Path,
        max_zip_size: u64,
        is_wanted: impl Fn(&Test) -> bool,
    ) -> Vec<File> {
        let mut listing = files::list(path, max_zip_size);
        listing.entries.extend(files::list_twin(path, &[("in", "out"), ("input", "output")]));
        let (mut tests, orphans) =
            pair_up(&listing.entries, |entry: &Entry| split_name(&entry.name).1 == "txt");
        tests.retain(is_wanted);
        if tests.is_empty() && listing.errors.is_empty() {
            let cause = "no tests here: expected X.in, tests/01, input/input0.txt or in/NAME";
            self.faults
                .push(Finding::new(Verdict::Missing, cause).in_file(&path.to_string_lossy()));
        }
        self.faults.extend(
            listing.errors.into_iter().map(|(name, error)| Finding::of_input(error.into(), &name)),
        );
        self.tests.extend(tests);
        orphans
    }
}

/// The test that each file around `folder` belongs to, or `None` for an answer with no input.
fn tests_by_path(folder: &Path) -> HashMap<PathBuf, Option<Test>> {
    let (tests, orphans) =
        pair_up(&files::list_neighbours(folder), |entry| split_name(&entry.name).1 == "txt");
    let mut by_path: HashMap<_, _> =
        orphans.iter().filter_map(File::path).map(|path| (path.to_owned(), None)).collect();
    for test in tests {
        // An `X.out` that lost to `X.ans` is still no input.
        let beaten = test.answer_path.as_ref().map(|path| path.with_extension("out"));
        let paths = [test.input.path().map(Into::into), test.answer_path.clone(), beaten];
        by_path.extend(paths.into_iter().flatten().map(|path| (path, Some(test.clone()))));
    }
    by_path
}
