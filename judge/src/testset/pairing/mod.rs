//! Tells inputs from answers, by name alone, and pairs them up.

mod sorter;
mod survey;

use std::collections::HashSet;

use self::sorter::{Role, Sorter};
use self::survey::Survey;
pub(crate) use self::survey::{Meaning, kattis_package};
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
