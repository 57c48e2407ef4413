//! A command that is ready to run, with all that it needs.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

use super::sandbox::Reach;

pub(crate) struct Executable {
    /// The full path of the program, and its arguments.
    pub(super) words: Vec<OsString>,
    /// What it may read, and its variables, if it runs in a sandbox.
    pub(super) sandbox: Option<(Reach, Vec<(&'static str, OsString)>)>,
    /// What each run finds in its folder: where each is, and its name there.
    pub(crate) given: Vec<(PathBuf, PathBuf)>,
    /// The folder of a program that we have built.
    pub(super) build_folder: Option<String>,
    /// What its language multiplies the time limit by.
    pub(crate) time_factor: f64,
    /// Whether it has timed out with the machine to itself.
    pub(super) is_slow: AtomicBool,
}

impl Executable {
    /// Names the files in a message as their author knows them.
    pub(crate) fn without_its_folder(&self, message: &str) -> String {
        self.hidden_prefix()
            .map_or_else(|| message.to_owned(), |prefix| message.replace(&prefix, ""))
    }

    pub(super) fn hidden_prefix(&self) -> Option<String> {
        self.build_folder.as_ref().map(|folder| format!("{folder}/"))
    }
}

/// What the words of a command may name: each word, and each part of one, as in
/// `sh -c 'python3 main.py'`, `-cp lib.jar:classes` or `-I/opt/include`.
pub(super) fn names_in(words: &[String]) -> impl Iterator<Item = &str> {
    let whole = words.iter().map(String::as_str);
    let parts = whole.clone().flat_map(|word| word.split(|c| " \t\n;|&()<>=:,'\"".contains(c)));
    let parts =
        parts.map(|part| part.strip_prefix("-I").or(part.strip_prefix("-L")).unwrap_or(part));
    // In `expr 4 / 2`, neither the slash nor a number is a folder, even if one has that name.
    let is_name =
        |name: &&str| !name.trim_matches(['/', '-']).is_empty() && name.parse::<u64>().is_err();
    whole.chain(parts).filter(is_name)
}
