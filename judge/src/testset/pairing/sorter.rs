//! Applies the table of layouts to a listing.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use super::survey::{Survey, is_on_the_side, kattis_package};
use crate::files::{Listed, is_gzip};
use crate::testset::layout::BareName;
use crate::testset::layout::pattern::{NameParts, Pattern};
use crate::testset::layout::table::{LAYOUTS, Layout, Placement, SOL, TestCondition};
use crate::{File, Test};

/// What a file is to the test set.
pub(super) enum Role {
    Unknown,
    Excluded,
    /// Excluded, unless the set has no other test.
    OnTheSide,
    Input(Box<Test>),
    Answer,
    /// An answer with no input so far. A later layout may still take it.
    Orphan,
    /// A gzipped input that is there uncompressed too.
    Repeated,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Holds {
    Inputs,
    Answers,
    Both,
}

/// A file whose name fits a layout.
#[derive(Clone, Copy)]
struct Fit<'a> {
    entry: usize,
    /// Which of the layout's names for inputs, or for answers, it has.
    pattern: usize,
    parts: NameParts<'a>,
}

/// The files that fit a layout in one folder, or in one pair of folders.
#[derive(Default)]
struct FitGroup<'a> {
    inputs: Vec<Fit<'a>>,
    answers: Vec<Fit<'a>>,
}

/// Gives each entry its role, one layout after another.
pub(super) struct Sorter<'a> {
    entries: &'a [Listed],
    survey: &'a Survey<'a>,
    roles: Vec<Role>,
}

impl<'a> Sorter<'a> {
    pub(super) fn sort(entries: &'a [Listed], survey: &'a Survey<'a>) -> Vec<Role> {
        let first_role = |entry: &Listed| {
            if survey.is_no_test(entry) || survey.is_outside_data(entry) {
                Role::Excluded
            } else if is_on_the_side(entry) {
                Role::OnTheSide
            } else {
                Role::Unknown
            }
        };
        let mut sorter = Self { entries, survey, roles: entries.iter().map(first_role).collect() };
        sorter.apply_all(false);
        if !sorter.has_tests() {
            for role in sorter.roles.iter_mut().filter(|role| matches!(role, Role::OnTheSide)) {
                *role = Role::Unknown;
            }
            sorter.apply_all(false);
        }
        if !sorter.has_tests() {
            sorter.apply_all(true);
        }
        sorter.roles
    }

    fn has_tests(&self) -> bool {
        self.roles.iter().any(|role| matches!(role, Role::Input(_)))
    }

    fn apply_all(&mut self, takes_every_input: bool) {
        for layout in LAYOUTS {
            // A folder with no answers yet follows the others, if they use the first choice.
            let is_first =
                |entry: &Listed| layout.answers[0].parts(entry.name.as_bytes()).is_some();
            let uses_first =
                layout.place == Placement::Together && self.entries.iter().any(is_first);
            for (folders, mut group) in self.groups(layout) {
                if layout.kind == TestCondition::PlainText && !takes_every_input {
                    let answered =
                        HashSet::<NameParts>::from_iter(group.answers.iter().map(|fit| fit.parts));
                    group.inputs.retain(|input| answered.contains(&input.parts));
                }
                let usual = group.answers.iter().map(|answer| answer.pattern).min();
                let is_taken = match (layout.kind, group.inputs.is_empty()) {
                    // A folder `out` with no `in` beside it may hold anything.
                    (TestCondition::Distinctive, true) => !layout.answers.contains(&Pattern("*")),
                    (TestCondition::Distinctive, false) => true,
                    (_, is_empty) => !is_empty && (usual.is_some() || takes_every_input),
                };
                let is_kattis =
                    layout.place == Placement::Together && kattis_package(folders).is_some();
                let usual = if is_kattis { Some(0) } else { usual.or(uses_first.then_some(0)) };
                if is_taken {
                    self.take(layout, folders, group, usual.map(|index| layout.answers[index]));
                }
            }
        }
    }

    fn groups(&self, layout: &Layout) -> HashMap<&'a [String], FitGroup<'a>> {
        let mut groups = HashMap::<_, FitGroup>::new();
        for (index, (entry, role)) in self.entries.iter().zip(&self.roles).enumerate() {
            if !matches!(role, Role::Unknown | Role::Orphan) {
                continue;
            }
            let Some((folders, holds)) = Self::place_of(entry, layout.place) else { continue };
            let fit = |(pattern, name): (usize, Pattern)| {
                let parts = name.parts(entry.name.as_bytes())?;
                (layout.stem)(parts.stem).then_some(Fit { entry: index, pattern, parts })
            };
            let mut inputs = layout.inputs.iter().map(|names| names.0).enumerate();
            let mut answers = layout.answers.iter().copied().enumerate();
            if holds != Holds::Answers
                && let Some(input) = inputs.find_map(fit)
            {
                groups.entry(folders).or_default().inputs.push(input);
            } else if holds != Holds::Inputs
                && let Some(answer) = answers.find_map(fit)
            {
                groups.entry(folders).or_default().answers.push(answer);
            }
        }
        groups
    }

    /// The folders that both files of the test share, and what this one's folder holds.
    fn place_of(entry: &'a Listed, place: Placement) -> Option<(&'a [String], Holds)> {
        let is_in =
            |name: &str| entry.folders.last().is_some_and(|last| last.eq_ignore_ascii_case(name));
        match place {
            Placement::Together => Some((&entry.folders, Holds::Both)),
            Placement::TogetherIn(names) if names.iter().copied().any(is_in) => {
                Some((&entry.folders, Holds::Both))
            }
            Placement::Apart { inputs, answers } if is_in(inputs) || is_in(answers) => {
                let holds = if is_in(inputs) { Holds::Inputs } else { Holds::Answers };
                Some((entry.folders.split_last()?.1, holds))
            }
            _ => None,
        }
    }

    fn take(
        &mut self,
        layout: &Layout,
        folders: &[String],
        group: FitGroup,
        usual: Option<Pattern>,
    ) {
        let FitGroup { inputs, mut answers } = group;
        answers.sort_by_key(|answer| answer.pattern);
        let mut by_parts = HashMap::<NameParts, Vec<usize>>::new();
        for answer in answers {
            by_parts.entry(answer.parts).or_default().push(answer.entry);
            let is_doubtful = layout.answers[answer.pattern] == SOL
                || self.survey.is_build_product(&self.entries[answer.entry]);
            if !is_doubtful {
                self.roles[answer.entry] = Role::Orphan;
            }
        }

        let mut seen = HashSet::new();
        for input in inputs {
            let entry = &self.entries[input.entry];
            if !seen.insert(input.parts) && is_gzip(entry.name.as_bytes()) {
                self.roles[input.entry] = Role::Repeated;
                continue;
            }
            let mut answers = Vec::new();
            for &answer in by_parts.get(&input.parts).into_iter().flatten() {
                self.roles[answer] = Role::Answer;
                answers.push(self.entries[answer].file.clone());
            }
            let (name, default) = layout.inputs[input.pattern];
            let is_writable = |answer: &&File| SOL.parts(answer.name().as_bytes()).is_none();
            let answer_path = match answers.first().filter(is_writable) {
                Some(answer) => answer.path().map(Path::to_owned),
                None => {
                    let usual = usual.filter(|&usual| usual != SOL).unwrap_or(default);
                    new_answer_path(&entry.file, layout.place, name, usual)
                }
            };
            self.roles[input.entry] = Role::Input(Box::new(Test {
                input: entry.file.clone(),
                answer: answers.first().filter(|answer| answer.exists()).cloned(),
                answer_path,
                other_answers: answers.into_iter().skip(1).collect(),
                folders: folders.to_vec(),
                bare_name: BareName::of(&entry.name),
                is_loose: layout.kind == TestCondition::PlainText,
            }));
        }
    }
}

/// Where the answer to `input` belongs, when the two are named by these patterns.
fn new_answer_path(input: &File, place: Placement, from: Pattern, to: Pattern) -> Option<PathBuf> {
    let (input, folder) = (input.path()?, input.path()?.parent()?);
    let name = OsString::from_vec(to.name(from.parts(input.file_name()?.as_bytes())?));
    Some(match place {
        Placement::Apart { answers, .. } if folder.file_name().is_some() => {
            folder.with_file_name(answers).join(name)
        }
        Placement::Apart { answers, .. } => folder.join("..").join(answers).join(name),
        _ => folder.join(name),
    })
}
