//! Writes a generated set in the place of the one before it.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};
use std::{fs, io, slice};

use perfectplay_problem::text::{counted, printable};
use perfectplay_problem::{Problem, Subtask};

use super::set::AnsweredTest;
use crate::files::{listed, text_of};
use crate::package::{KattisScoring, scoring_of_kattis};
use crate::testset::manifest::{
    Author, ListedTest, MANIFEST, Manifest, VERSION, digest_of, has_digest,
};
use crate::testset::saving::{Changes, NewTest, links_of};
use crate::{File, JudgeError, TestSet};

/// The folder that gets the tests.
pub(super) struct Destination {
    folder: PathBuf,
    data: PathBuf,
    force: bool,
    old: Manifest,
    pub(super) new: Manifest,
}

fn digest(text: &[u8]) -> String {
    digest_of(text).expect("memory can be read")
}

impl Destination {
    /// It refuses at once what would be refused once the tests are drawn, as far as that can be told.
    pub(super) fn open(
        folder: &Path,
        problem: &dyn Problem,
        seed: u64,
        force: bool,
    ) -> Result<Self, JudgeError> {
        let rules = problem.rules_text().map(|text| digest(text.as_bytes()));
        let (data, new) = (
            folder.join("data"),
            Manifest { version: VERSION, seed, rules, ..Manifest::default() },
        );
        let path = data.join(MANIFEST);
        let refusal = |path: &Path, cause: &str| {
            JudgeError::Usage(printable(&format!("{}: {cause}", text_of(path))).into())
        };
        if let Some(file) = data.ancestors().find(|path| path.is_file()) {
            return Err(refusal(file, "this is no folder"));
        }
        let old = path.exists().then(|| Manifest::read(&File::at(&path))).transpose().map_err(
            |cause| {
                refusal(&path, &format!("{cause}; remove it and its tests, or name another folder"))
            },
        )?;
        if !force && old.as_ref().is_some_and(|old| (old.seed, &old.rules) != (seed, &new.rules)) {
            return Err(refusal(
                folder,
                "this folder holds the tests of another seed or of other rules; --force replaces them",
            ));
        }
        Ok(Self { folder: folder.to_owned(), data, force, old: old.unwrap_or_default(), new })
    }

    /// Returns warnings.
    pub(super) fn write(
        mut self,
        tests: &[AnsweredTest],
        subtasks: &[Subtask],
    ) -> Result<Vec<String>, JudgeError> {
        let has_groups = tests.iter().any(|test| test.folder.contains('/'));
        let folders_of = |test: &AnsweredTest| {
            Vec::from_iter(
                (0..subtasks.len())
                    .filter(|&index| has_groups && test.truth.subtasks.contains(index)),
            )
        };
        // Judges sort names letter by letter. So past 99 the secret tests count from 100, or from 1000.
        let mut changes = Changes::default();
        let skipped = [(99, 0), (899, 100)]
            .into_iter()
            .find(|&(most, _)| tests.len() <= most)
            .map_or(1_000, |(_, skipped)| skipped);
        for (number, test) in (1..).zip(tests) {
            let number = number + if test.folder == "sample" { 0 } else { skipped };
            let name = format!("{}/{number:02}-{}", test.folder, test.kind);
            let mut links = Vec::from_iter(
                folders_of(test).into_iter().map(|index| Subtask::folder(index, subtasks.len())),
            );
            links.retain(|folder| *folder != test.folder);
            let [input, answer] = [&test.input, test.truth.kept()].map(|text| text.to_bytes());
            let unreadable = |error: io::Error| JudgeError::Usage(error.to_string());
            let (input, answer) = (input.map_err(unreadable)?, answer.map_err(unreadable)?);
            let answered_by =
                if test.truth.solutions.is_some() { Author::Solution } else { Author::Solver };
            self.new.tests.push(ListedTest {
                name: name.clone(),
                links: links.clone(),
                answered_by,
                input: digest(&input),
                answer: digest(&answer),
            });
            changes.tests.push(NewTest { name, links, input, answer });
        }
        let tested = Vec::from_iter(
            (0..subtasks.len())
                .filter(|index| tests.iter().any(|test| folders_of(test).contains(index))),
        );
        let scoring = scoring_of_kattis(&self.folder).unwrap_or(KattisScoring::Legacy);
        let (settings, mut warnings) = (scoring.settings_files(subtasks, &tested), Vec::new());
        // The user's settings and ours would not fit together.
        if settings.iter().all(|(name, text)| {
            fs::read(self.data.join(name)).map_or(true, |old| old == text.as_bytes())
                || self.is_our_setting(name)
        }) {
            self.new.settings.extend(
                settings.iter().map(|(name, text)| (name.clone(), digest(text.as_bytes()))),
            );
            changes
                .others
                .extend(settings.into_iter().map(|(name, text)| (name, text.into_bytes())));
            changes.outdated.extend(
                self.old
                    .settings
                    .keys()
                    .filter(|name| {
                        self.is_our_setting(name) && !self.new.settings.contains_key(*name)
                    })
                    .cloned(),
            );
        } else {
            self.new.settings = self.old.settings.clone();
            warnings.push("the folder has a judge's settings of your own, so none were written: check that their points are those of the subtasks".to_owned());
        }
        let manifest = serde_json::to_string_pretty(&self.new).expect("it is plain data") + "\n";
        changes.others.push((MANIFEST.to_owned(), manifest.into_bytes()));
        changes.stale.extend(self.stale_tests());
        for names in [&mut changes.stale, &mut changes.outdated] {
            names.retain(|name| {
                Path::new(name).components().all(|part| matches!(part, Component::Normal(_)))
            });
        }
        changes.apply(&self.data, self.force)?;
        warnings.extend(self.other_tests());
        Ok(warnings)
    }

    fn is_our_setting(&self, name: &str) -> bool {
        self.old
            .settings
            .get(name)
            .is_some_and(|digest| has_digest(&File::at(&self.data.join(name)), digest))
    }

    /// The files and links of the old set that the new one lacks. A test that was edited is the user's.
    fn stale_tests(&self) -> Vec<String> {
        let new_names = HashSet::<&String>::from_iter(self.new.tests.iter().map(|test| &test.name));
        let new_links = HashSet::<_>::from_iter(
            self.new.tests.iter().flat_map(|test| links_of(&test.name, &test.links)),
        );
        let mut stale = Vec::new();
        for test in &self.old.tests {
            let files = [("in", &test.input), ("ans", &test.answer)]
                .map(|(extension, digest)| (format!("{}.{extension}", test.name), digest));
            let present = files.iter().filter(|(name, _)| self.data.join(name).exists());
            if !new_names.contains(&test.name) {
                if !present
                    .clone()
                    .all(|(name, digest)| has_digest(&File::at(&self.data.join(name)), digest))
                {
                    continue;
                }
                stale.extend(present.map(|(name, _)| name.clone()));
            }
            // An archive or a copy may have made a file of a link.
            for (link, (_, digest)) in
                links_of(&test.name, &test.links).into_iter().zip(files.iter().cycle())
            {
                let path = self.data.join(&link.0);
                let is_ours = fs::read_link(&path).map_or_else(
                    |_| has_digest(&File::at(&path), digest),
                    |target| target == link.1,
                );
                stale.extend((is_ours && !new_links.contains(&link)).then_some(link.0));
            }
        }
        stale
    }

    fn other_tests(&self) -> Option<String> {
        let mut ours =
            HashSet::<_>::from_iter(self.new.tests.iter().filter_map(|test| {
                File::at(&self.data.join(format!("{}.in", test.name))).identity()
            }));
        let links = self.new.tests.iter().flat_map(|test| links_of(&test.name, &test.links));
        ours.extend(links.filter_map(|(name, _)| File::at(&self.data.join(name)).identity()));
        let all = TestSet::inputs(slice::from_ref(&self.data), u64::MAX).tests;
        let others = Vec::from_iter(
            all.iter()
                .map(|test| &test.input)
                .filter(|input| input.identity().is_none_or(|id| !ours.contains(&id))),
        );
        let names = listed(others.iter().map(|input| input.name()));
        let count = counted(others.len(), "other test");
        (!others.is_empty()).then(|| format!("the folder keeps {count}: {}", printable(&names)))
    }
}
