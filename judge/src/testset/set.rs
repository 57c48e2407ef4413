//! Finds the tests under the paths that a user gives.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::layout::{BareName, answer_folder, other_folder};
use super::manifest::{MANIFEST, Manifest};
use super::pairing::{Pairing, PathMeaning, kattis_package, pair_up};
use crate::files::{self, Listing, text_of};
use crate::{File, Finding, Test, Verdict};

/// The files in which judge systems keep a problem's settings.
const SETTINGS_FILES: [&str; 11] = [
    MANIFEST,
    "problem.yaml",
    "domjudge-problem.ini",
    "testdata.yaml",
    "test_group.yaml",
    "problem.xml",
    "problem.json",
    "task.yaml",
    "config.yaml",
    "config.yml",
    "init.yml",
];

/// The tests under some paths, in the order of the paths and then in natural order.
#[derive(Debug, Default)]
pub struct TestSet {
    /// The tests.
    pub tests: Vec<Test>,
    /// Paths that cannot be listed or hold no test, and answers with no input.
    pub faults: Vec<Finding>,
    /// Whether the paths were one plain file.
    pub is_single_file: bool,
    /// Whether a part could not be listed, so that there may be more tests.
    pub(crate) is_incomplete: bool,
    /// The paths themselves.
    named: Vec<File>,
    orphans: Vec<File>,
    pub(crate) unread: Vec<(File, &'static str)>,
    pub(crate) settings_files: Vec<File>,
    /// What `generate` has recorded of these tests.
    pub(crate) manifests: Vec<Manifest>,
}

impl TestSet {
    fn of(paths: &[PathBuf]) -> Self {
        Self { named: paths.iter().map(|path| File::at(path)).collect(), ..Self::default() }
    }

    /// The inputs to solve. A file that is named is an input whatever its name.
    pub fn inputs(paths: &[PathBuf], max_zip_size: u64) -> Self {
        let mut set = Self::of(paths);
        for path in paths {
            if files::is_container(path) {
                set.add_container(path, max_zip_size, |_| true);
            } else {
                set.is_single_file = paths.len() == 1;
                set.tests.push(Test::alone(File::at(path).limited_to(max_zip_size), None));
            }
        }
        // An earlier `solve -o all.out` is no part of the set.
        set.orphans.clear();
        set
    }

    /// The tests to write answers for.
    pub fn to_answer(paths: &[PathBuf], max_zip_size: u64) -> Self {
        Self::of(paths).paired(paths, max_zip_size, |_| true)
    }

    /// The tests to judge by. The folders of `submissions` may lie among them.
    pub fn to_judge(paths: &[PathBuf], submissions: &[PathBuf], max_zip_size: u64) -> Self {
        let is_wanted = |test: &Test| !test.is_loose || test.answer.is_some();
        let mut set = Self::of(paths).paired(paths, max_zip_size, is_wanted);
        if let [root] = paths {
            set.set_submitted_files_aside(root, submissions);
        }
        set.read_manifests(paths);
        for answer in &set.orphans {
            let fault = Finding::new(Verdict::Missing, "this answer has no input");
            set.faults.push(fault.in_file(answer.name()));
        }
        set
    }

    fn read_manifests(&mut self, paths: &[PathBuf]) {
        let below =
            self.settings_files.iter().filter(|file| Path::new(file.name()).ends_with(MANIFEST));
        let mut files = Vec::from_iter(
            below.cloned().chain(paths.iter().filter_map(|path| Manifest::above(path))),
        );
        let mut seen = HashSet::new();
        files.retain(|file| seen.insert(file.identity()));
        for file in files {
            match Manifest::read(&file) {
                Ok(manifest) => self.manifests.push(manifest),
                Err(cause) => {
                    self.faults.push(Finding::new(Verdict::Invalid, cause).in_file(file.name()))
                }
            }
        }
    }

    /// The paths that it was found under.
    pub(crate) fn name(&self) -> String {
        files::listed(self.named.iter().map(File::name))
    }

    /// Every file that belongs to the set.
    pub fn files(&self) -> impl Iterator<Item = &File> {
        let others = self.named.iter().chain(&self.orphans).chain(&self.settings_files);
        let unread = self.unread.iter().map(|(file, _)| file).filter(|file| !may_be_results(file));
        self.tests.iter().flat_map(Test::files).chain(others).chain(unread)
    }

    /// Leaves the command's own output, from an earlier run, out of the warnings.
    pub fn disregarding(mut self, output: Option<&Path>) -> Self {
        if let Some(output) = output.map(File::at) {
            self.unread.retain(|(file, _)| !(may_be_results(file) && file.is_same_as(&output)));
        }
        self
    }

    /// A file that is named stands for its test, be it the input or the answer, so `tests/*` works.
    fn paired(
        mut self,
        paths: &[PathBuf],
        max_zip_size: u64,
        is_wanted: impl Fn(&Test) -> bool,
    ) -> Self {
        let (mut neighbourhoods, mut named) = (HashMap::new(), HashSet::new());
        for path in paths {
            if files::is_container(path) {
                self.add_container(path, max_zip_size, &is_wanted);
                continue;
            }
            let folder = path.parent().unwrap_or(path);
            let by_path =
                neighbourhoods.entry(folder).or_insert_with(|| tests_by_path(folder, max_zip_size));
            let test = match by_path.get(path) {
                Some(Some(test)) => test.clone(),
                Some(None) => {
                    self.orphans.push(File::at(path));
                    continue;
                }
                None => {
                    let answers = ["ans", "out"].map(|extension| path.with_extension(extension));
                    let answer = answers.iter().find(|answer| *answer != path && answer.is_file());
                    let input = File::at(path).limited_to(max_zip_size);
                    Test::alone(input, answer.map(|answer| File::at(answer)))
                }
            };
            if named.insert(test.input.name().to_owned()) {
                self.tests.push(test);
            }
        }
        self
    }

    /// Takes out of the set what contestants have left in their own folders under `root`: their
    /// outputs, copies of the tests, and inputs with no answer. The rest may be real tests.
    fn set_submitted_files_aside(&mut self, root: &Path, submissions: &[PathBuf]) {
        let root = files::context_of(root);
        let mut submissions: HashSet<Vec<String>> =
            submissions.iter().map(|path| files::context_of(path)).collect();
        submissions.retain(|names| {
            names.len() > root.len() && names.starts_with(&root) && kattis_package(names).is_none()
        });
        if submissions.is_empty() {
            return;
        }
        let is_submitted = |file: &File| {
            let names = file.path().map(files::context_of).unwrap_or_default();
            (0..names.len()).any(|depth| submissions.contains(&names[..depth]))
        };
        self.orphans.retain(|answer| !is_submitted(answer));
        let others = self.tests.iter().filter(|test| !is_submitted(&test.input));
        let names: HashSet<BareName> = others.map(|test| test.bare_name.clone()).collect();
        let is_stray = |test: &mut Test| {
            let is_doubtful = test.answer.is_none() || names.contains(&test.bare_name);
            is_doubtful && !names.is_empty() && is_submitted(&test.input)
        };
        for test in self.tests.extract_if(.., is_stray) {
            self.unread.push((test.input, "it is in a folder of submissions"));
        }
    }

    /// Whether any input is there at all, as it is not after a mistyped path.
    pub fn has_an_input(&self) -> bool {
        self.tests.iter().any(|test| test.input.exists())
    }

    fn add_container(&mut self, path: &Path, max_zip_size: u64, is_wanted: impl Fn(&Test) -> bool) {
        let mut listing = list(path, max_zip_size);
        if let Some(answers) = files::context_of(path).last().and_then(|name| answer_folder(name)) {
            listing.append(files::list_beside(path, answers, max_zip_size));
        }
        let Pairing { tests, orphans, unread } = pair_up(&listing);
        let (tests, unwanted): (Vec<Test>, Vec<Test>) = tests.into_iter().partition(is_wanted);
        if tests.is_empty() && listing.errors.is_empty() {
            let cause = "no tests here: expected X.in, tests/01, input/input0.txt or in/NAME";
            self.faults.push(Finding::new(Verdict::Missing, cause).in_file(&text_of(path)));
        }
        for (name, error) in listing.errors {
            self.faults.push(Finding::of_input(error.into(), &name));
            self.is_incomplete = true;
        }
        for test in unwanted {
            self.unread.push((test.input, "a plain .txt file is a test only if it has an answer"));
        }
        let is_generated = listing.entries.iter().any(|entry| entry.name == MANIFEST)
            || Manifest::above(path).is_some();
        for entry in listing.entries {
            if SETTINGS_FILES.contains(&entry.name.as_str()) {
                self.settings_files.push(entry.file);
            }
        }
        // `generate` links each test into the folders of several subtasks.
        let mut seen = HashSet::new();
        self.tests.extend(tests.into_iter().filter(|test| {
            let files = test.input.identity().zip(test.answer.as_ref().and_then(File::identity));
            !is_generated || files.is_none_or(|files| seen.insert((files, test.bare_name.clone())))
        }));
        self.orphans.extend(orphans);
        self.unread.extend(unread);
    }
}

/// Whether a file that looks like a test may be an earlier command's `-o out.txt`.
fn may_be_results(file: &File) -> bool {
    let path = Path::new(file.name());
    let name = text_of(path.file_name().unwrap_or_default());
    path.extension().is_none_or(|extension| extension == "txt") && !name.starts_with("in")
}

/// Lists a folder or zip of tests or of outputs.
pub(crate) fn list(path: &Path, max_zip_size: u64) -> Listing {
    files::list(path, max_zip_size, PathMeaning::of)
}

/// The test that each file around `folder` belongs to, or `None` for an answer with no input.
fn tests_by_path(folder: &Path, max_zip_size: u64) -> HashMap<PathBuf, Option<Test>> {
    let mut listing = files::list_shallow(folder, max_zip_size);
    if let Some(other) = files::context_of(folder).last().and_then(|name| other_folder(name)) {
        listing.append(files::list_beside(folder, other, max_zip_size));
    }
    let Pairing { tests, orphans, .. } = pair_up(&listing);
    let mut by_path: HashMap<_, _> =
        orphans.iter().filter_map(File::path).map(|path| (path.to_owned(), None)).collect();
    for test in &tests {
        for path in test.files().filter_map(File::path).chain(test.answer_path.as_deref()) {
            by_path.insert(path.to_owned(), Some(test.clone()));
        }
    }
    by_path
}
