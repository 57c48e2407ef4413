//! Tells inputs from answers, by name alone, and pairs them up.

mod sorter;
mod survey;

use std::collections::HashSet;

use self::sorter::{Role, Sorter};
use self::survey::Survey;
pub(crate) use self::survey::{PathMeaning, kattis_package};
use crate::files::Listing;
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
    let roles = Sorter::sort(entries, &survey);

    let mut pairing = Pairing::default();
    for (entry, role) in entries.iter().zip(roles) {
        let unread = |cause: &'static str| (entry.file.clone(), cause);
        match role {
            Role::Input(test) => pairing.tests.push(*test),
            Role::Answer => {}
            Role::Orphan => pairing.orphans.push(entry.file.clone()),
            Role::Repeated => pairing.unread.push(unread("the same input is there without .gz")),
            Role::Unknown | Role::Excluded | Role::OnTheSide => {
                if let Some(cause) = survey.suspicion(entry) {
                    pairing.unread.push(unread(cause));
                }
            }
        }
    }
    for (entry, cause) in &listing.passed_over {
        // A name with no extension may be that of a link to a folder.
        if survey.suspicion(entry).is_some() || !entry.name.contains('.') {
            pairing.unread.push((entry.file.clone(), cause));
        }
    }
    if !pairing.unread.is_empty() {
        // A file that a link brings into the set is read after all.
        let read: HashSet<_> =
            pairing.tests.iter().flat_map(Test::files).filter_map(File::identity).collect();
        pairing.unread.retain(|(file, _)| file.identity().is_none_or(|file| !read.contains(&file)));
    }
    pairing
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::Listed;

    fn paired(paths: &str) -> Pairing {
        let entries = paths.split(' ').map(Listed::imagined).collect();
        pair_up(&Listing { entries, ..Listing::default() })
    }

    /// Each input with the place of its answer.
    fn tests_in(paths: &str) -> Vec<String> {
        let show = |test: &Test| {
            format!("{} {}", test.input.name(), test.answer_path.as_ref().unwrap().display())
        };
        paired(paths).tests.iter().map(show).collect()
    }

    #[test]
    fn each_layout_pairs_an_input_with_its_answer() {
        for pair in [
            "t/1.in t/1.ans",
            "t/1.IN t/1.OUT",
            "t/1.in.gz t/1.ans.gz",
            "t/tests/01 t/tests/01.a",
            "t/input/input0.txt t/output/output0.txt",
            "t/in/a.txt t/out/a.txt",
            "t/task.in.2b t/task.out.2b",
            "t/task.in3 t/task.ou3",
            "t/1.in.txt t/1.out.txt",
            "t/input1.txt t/output1.txt",
            "t/a.txt t/a.ans",
        ] {
            assert_eq!(tests_in(pair), [pair]);
        }
    }

    #[test]
    fn a_new_answer_is_named_like_its_neighbours() {
        assert_eq!(tests_in("t/1.in"), ["t/1.in t/1.out"]);
        assert_eq!(tests_in("t/1.in t/1.ans t/2.in"), ["t/1.in t/1.ans", "t/2.in t/2.ans"]);
        assert_eq!(tests_in("p/data/secret/1.in"), ["p/data/secret/1.in p/data/secret/1.ans"]);
    }

    #[test]
    fn other_files_are_orphans_or_warned_of_or_passed_over() {
        let others = "t/2.ans t/3.in.bak t/Makefile.in t/a.out t/main.cpp t/statement/9.in";
        let Pairing { tests, orphans, unread } = paired(&format!("t/1.in t/1.ans {others}"));
        assert_eq!(Vec::from_iter(tests.iter().map(|test| test.input.name())), ["t/1.in"]);
        assert_eq!(Vec::from_iter(orphans.iter().map(File::name)), ["t/2.ans"]);
        let unread = Vec::from_iter(unread.iter().map(|(file, _)| file.name()));
        assert_eq!(unread, ["t/3.in.bak", "t/statement/9.in"]);
    }

    #[test]
    fn many_folders_with_no_answers_follow_the_one_that_has_some() {
        let unanswered = (0..100_000).map(|test| format!("t{test}/test.in"));
        let paths = unanswered.chain(["z/1.in".to_owned(), "z/1.ans".to_owned()]);
        let entries = paths.map(|path| Listed::imagined(&path)).collect();
        let tests = pair_up(&Listing { entries, ..Listing::default() }).tests;
        assert_eq!(tests.len(), 100_001);
        assert_eq!(tests[99_999].answer_path, Some("t99999/test.ans".into()));
    }
}
