//! Tells inputs from answers, by name alone, and pairs them up.

mod names;
mod pattern;
mod survey;
mod table;

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

pub(crate) use self::names::{BareName, likelihood_of_output};
use self::pattern::{Parts, Pattern};
use self::survey::{Survey, is_auxiliary, kattis_package};
use self::table::{Evidence, LAYOUTS, Layout, Place};
pub(crate) use self::table::{answer_folder, input_folder, other_folder};
use crate::files::{Entry, Listing, is_gzip};
use crate::{File, Test};

/// What the files of a listing turn out to be.
#[derive(Default)]
pub(crate) struct Pairing {
    pub(crate) tests: Vec<Test>,
    /// Answers that have no input.
    pub(crate) orphans: Vec<File>,
    /// Files that look like part of a test and are not read, and why.
    pub(crate) unread: Vec<(File, &'static str)>,
}

pub(crate) fn pair_up(listing: &Listing) -> Pairing {
    let (entries, survey) = (&listing.entries[..], Survey::of(&listing.entries));
    let first_role = |entry: &Entry| {
        let is_excluded = survey.is_no_test(entry) || survey.is_outside_data(entry);
        if is_excluded { Role::Excluded } else { Role::Unknown }
    };
    let roles = entries.iter().map(first_role).collect();
    let mut sorter = Sorter { entries, survey: &survey, roles };
    for layout in LAYOUTS.iter().filter(|layout| layout.evidence != Evidence::NoOtherTest) {
        sorter.apply(layout, layout.evidence);
    }
    if !sorter.roles.iter().any(|role| matches!(role, Role::Input(_))) {
        for layout in LAYOUTS {
            if matches!(layout.evidence, Evidence::BothOrNoOtherTest | Evidence::NoOtherTest) {
                sorter.apply(layout, Evidence::NoOtherTest);
            }
        }
    }

    let mut pairing = Pairing::default();
    for (entry, role) in entries.iter().zip(sorter.roles) {
        let unread = |cause: &'static str| (entry.file.clone(), cause);
        match role {
            Role::Input(test) => pairing.tests.push(*test),
            Role::Answer => {}
            Role::Orphan => pairing.orphans.push(entry.file.clone()),
            Role::Repeated => pairing.unread.push(unread("the same input is there without .gz")),
            Role::Unknown | Role::Excluded => {
                pairing.unread.extend(survey.suspicion(entry).map(unread))
            }
        }
    }
    for (entry, cause) in &listing.passed_over {
        if survey.suspicion(entry).is_some() {
            pairing.unread.push((entry.file.clone(), cause));
        }
    }
    pairing
}

enum Role {
    Unknown,
    Excluded,
    Input(Box<Test>),
    Answer,
    /// An answer with no input so far. A later layout may still take it.
    Orphan,
    /// A gzipped input that is there uncompressed too.
    Repeated,
}

/// A file whose name fits a layout.
#[derive(Clone, Copy)]
struct Fit<'a> {
    entry: usize,
    /// Which of the layout's names for inputs, or for answers, it has.
    pattern: usize,
    parts: Parts<'a>,
}

/// The files that fit a layout in one folder, or in one pair of folders.
#[derive(Default)]
struct Group<'a> {
    inputs: Vec<Fit<'a>>,
    answers: Vec<Fit<'a>>,
}

impl Group<'_> {
    fn shows(&self, evidence: Evidence) -> bool {
        let (has_input, has_answer) = (!self.inputs.is_empty(), !self.answers.is_empty());
        match evidence {
            Evidence::Either => has_input || has_answer,
            Evidence::Input | Evidence::NoOtherTest => has_input,
            Evidence::Answer => has_answer,
            Evidence::Both | Evidence::BothOrNoOtherTest => has_input && has_answer,
        }
    }

    fn usual_answer(&self) -> Option<usize> {
        self.answers.iter().map(|answer| answer.pattern).min()
    }
}

/// Gives each entry its role, one layout after another.
struct Sorter<'a> {
    entries: &'a [Entry],
    survey: &'a Survey<'a>,
    roles: Vec<Role>,
}

impl<'a> Sorter<'a> {
    fn apply(&mut self, layout: &Layout, evidence: Evidence) {
        let mut groups = self.groups(layout, evidence);
        // A folder with no answers yet follows the others, if they use the layout's first choice.
        let is_first_usual = layout.place == Place::Together
            && groups.values().any(|group| group.usual_answer() == Some(0));
        groups.retain(|_, group| group.shows(evidence));
        for (folders, group) in groups {
            let is_kattis = layout.place == Place::Together && kattis_package(folders).is_some();
            let usual = match group.usual_answer() {
                _ if is_kattis => Some(0),
                None if is_first_usual => Some(0),
                usual => usual,
            };
            self.take(layout, folders, group, usual.map(|index| layout.answers[index]));
        }
    }

    fn groups(&self, layout: &Layout, evidence: Evidence) -> HashMap<&'a [String], Group<'a>> {
        let skips_auxiliary = matches!(evidence, Evidence::Answer | Evidence::BothOrNoOtherTest);
        let mut groups = HashMap::<_, Group>::new();
        for (index, (entry, role)) in self.entries.iter().zip(&self.roles).enumerate() {
            if !matches!(role, Role::Unknown | Role::Orphan)
                || (skips_auxiliary && is_auxiliary(entry))
            {
                continue;
            }
            let Some((folders, [may_be_input, may_be_answer])) = self.place_of(entry, layout.place)
            else {
                continue;
            };
            let fit = |(pattern, name): (usize, Pattern)| {
                let parts = name.parts(entry.name.as_bytes())?;
                (layout.stem)(parts.stem).then_some(Fit { entry: index, pattern, parts })
            };
            let mut inputs = layout.inputs.iter().map(|names| names.0).enumerate();
            let mut answers = layout.answers.iter().copied().enumerate();
            if may_be_input && let Some(input) = inputs.find_map(fit) {
                groups.entry(folders).or_default().inputs.push(input);
            } else if may_be_answer && let Some(answer) = answers.find_map(fit) {
                groups.entry(folders).or_default().answers.push(answer);
            }
        }
        groups
    }

    /// The folders that both files of the test share, and whether this one may be the input and
    /// the answer.
    fn place_of(&self, entry: &'a Entry, place: Place) -> Option<(&'a [String], [bool; 2])> {
        let is_in =
            |name: &str| entry.folders.last().is_some_and(|last| last.eq_ignore_ascii_case(name));
        match place {
            Place::Together => Some((&entry.folders, [true; 2])),
            Place::TogetherIn(names) if names.iter().copied().any(is_in) => {
                Some((&entry.folders, [true; 2]))
            }
            Place::Apart { inputs, answers }
                if (is_in(inputs) || is_in(answers))
                    && !self.survey.has_whole_tests(&entry.folders) =>
            {
                Some((entry.folders.split_last()?.1, [is_in(inputs), is_in(answers)]))
            }
            _ => None,
        }
    }

    fn take(&mut self, layout: &Layout, folders: &[String], group: Group, usual: Option<Pattern>) {
        let Group { inputs, mut answers } = group;
        answers.sort_by_key(|answer| answer.pattern);
        let mut by_parts = HashMap::<Parts, Vec<usize>>::new();
        for answer in answers {
            by_parts.entry(answer.parts).or_default().push(answer.entry);
            // `.sol` is also short for a solution, so alone it only earns a warning.
            let is_doubtful = layout.answers[answer.pattern] == Pattern("*.sol")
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
            let answer_path = match answers.first() {
                Some(answer) => answer.path().map(Path::to_owned),
                None => new_answer_path(&entry.file, layout.place, name, usual.unwrap_or(default)),
            };
            self.roles[input.entry] = Role::Input(Box::new(Test {
                input: entry.file.clone(),
                answer: answers.first().filter(|answer| answer.exists()).cloned(),
                answer_path,
                other_answers: answers.into_iter().skip(1).collect(),
                folders: folders.to_vec(),
                bare_name: BareName::of(&entry.name),
                is_loose: layout.evidence == Evidence::NoOtherTest,
            }));
        }
    }
}

/// Where the answer to `input` belongs, when the two are named by these patterns.
fn new_answer_path(input: &File, place: Place, from: Pattern, to: Pattern) -> Option<PathBuf> {
    let (input, folder) = (input.path()?, input.path()?.parent()?);
    let name = OsString::from_vec(to.name(from.parts(input.file_name()?.as_bytes())?));
    Some(match place {
        Place::Apart { answers, .. } if folder.file_name().is_some() => {
            folder.with_file_name(answers).join(name)
        }
        Place::Apart { answers, .. } => folder.join("..").join(answers).join(name),
        _ => folder.join(name),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_folders_with_no_answers_follow_the_one_that_has_some() {
        let unanswered = (0..100_000).map(|test| format!("t{test}/test.in"));
        let paths = unanswered.chain(["z/1.in".to_owned(), "z/1.ans".to_owned()]);
        let entries = paths.map(|path| Entry::imagined(&path)).collect();
        let tests = pair_up(&Listing { entries, ..Listing::default() }).tests;
        assert_eq!(tests.len(), 100_001);
        assert_eq!(tests[99_999].answer_path, Some("t99999/test.ans".into()));
    }
}
