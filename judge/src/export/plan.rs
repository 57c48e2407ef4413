//! All that a package says, in any format, and the files that it comes to.

use super::checked::{CheckedSet, CheckedTest};
use super::jury::Jury;
use super::script::RulesFile;
use crate::run::RunSettings;
use crate::testset::manifest::{Author, ListedTest, Manifest, VERSION, digest_of};
use crate::testset::saving::Changes;

/// How the judge tells a right output.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Validation {
    /// By its own comparison with the answer file.
    Default,
    /// The same, with numbers within 10 to the minus so many digits.
    Tolerance(usize),
    /// By running the rules.
    Checker,
    Interactor,
}

pub(super) struct Plan<'a> {
    /// That of its folder.
    pub(super) name: &'a str,
    pub(super) title: &'a str,
    pub(super) uuid: &'a str,
    pub(super) rules: &'a RulesFile<'a>,
    pub(super) checked: &'a CheckedSet,
    pub(super) validation: Validation,
    pub(super) jury: &'a Jury,
    pub(super) settings: RunSettings,
    /// Those of the tests that were read.
    pub(super) manifests: &'a [Manifest],
}

pub(super) fn digest(text: &[u8]) -> String {
    digest_of(text).expect("memory can be read")
}

impl Changes {
    pub(super) fn add(&mut self, path: impl Into<String>, content: impl Into<Vec<u8>>) {
        self.others.push((path.into(), content.into()));
    }
}

impl Plan<'_> {
    pub(super) fn seconds(&self) -> f64 {
        self.jury.time_limit.as_secs_f64()
    }

    /// The memory limit and the output limit, in MiB.
    pub(super) fn mebibytes(&self) -> [u64; 2] {
        [self.settings.limits.memory, self.settings.limits.output]
            .map(|bytes| bytes.div_ceil(1 << 20))
    }

    pub(super) fn add_programs(&self, folder: &str, files: &mut Changes) {
        for (path, text) in self.jury.programs.iter().flat_map(|program| &program.files) {
            files.add(format!("{folder}/{path}"), text.clone());
        }
    }

    /// The record of who has answered each test. `places` has the name and the links of each.
    pub(super) fn manifest(&self, places: impl Iterator<Item = (String, Vec<String>)>) -> String {
        let listed = |(test, (name, links)): (&CheckedTest, _)| ListedTest {
            name,
            links,
            answered_by: if test.truth.solutions.is_some() {
                Author::Solution
            } else {
                Author::Solver
            },
            input: digest(&test.input),
            answer: digest(&test.answer),
        };
        let source = self.manifests.iter().max_by_key(|manifest| manifest.solutions.len());
        let manifest = Manifest {
            version: VERSION,
            seed: source.map_or(0, |source| source.seed),
            rules: Some(digest(self.rules.text.as_bytes())),
            solutions: source.map(|source| source.solutions.clone()).unwrap_or_default(),
            approx: source.map(|source| source.approx.clone()).unwrap_or_default(),
            tests: self.checked.tests.iter().zip(places).map(listed).collect(),
            ..Manifest::default()
        };
        serde_json::to_string_pretty(&manifest).expect("it is plain data") + "\n"
    }
}
