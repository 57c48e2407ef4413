//! Recognises, in what a failed run printed, a launcher or the machine speaking and not the
//! author's code.

use std::path::Path;

use super::Program;

/// What shells, `env` and `timeout` write after the name of a command that they cannot start.
const AFTER_A_NAME: [&str; 4] =
    [": not found", ": command not found", ": No such file", ": Permission denied"];

/// What interpreters write before the name of a program or option that they cannot find.
const BEFORE_A_NAME: [&str; 9] = [
    "can't open file ",
    "can't cd to ",
    ": No module named ",
    "cannot open ",
    "Can't open perl script ",
    "Cannot find module ",
    "bad option: ",
    "unknown option ",
    "Unable to access jarfile ",
];

/// If one of these is missing, it is the machine that lacks it, whoever asked.
const INTERPRETERS: [&str; 11] =
    ["python", "pypy", "node", "java", "kotlin", "ruby", "perl", "php", "lua", "mono", "dotnet"];

const OF_THE_MACHINE: [&str; 8] = [
    "Could not find or load main class",
    "error while loading shared libraries",
    "Could not create the Java Virtual Machine",
    "Error occurred during initialization of VM",
    "UnsupportedClassVersionError",
    "No space left on device",
    "Disk quota exceeded",
    "Read-only file system",
];

/// The first of the `lines` of a run that failed with `status` to show that its author is not to
/// blame. `folder` is the run's fresh folder, if it had one.
pub(super) fn find<'a>(
    program: &Program,
    folder: Option<&Path>,
    status: Option<i32>,
    lines: &[&'a String],
) -> Option<&'a String> {
    // Java found the class, but its author put it in a package.
    if lines.iter().any(|line| line.contains("(wrong name: ")) {
        return None;
    }
    lines.iter().copied().find(|line| clears_the_author(program, folder, status, line))
}

fn clears_the_author(
    program: &Program,
    folder: Option<&Path>,
    status: Option<i32>,
    line: &str,
) -> bool {
    if OF_THE_MACHINE.iter().any(|words| line.contains(words)) {
        return true;
    }
    let is_unstarted = matches!(status, Some(126 | 127));
    let before = BEFORE_A_NAME.iter().find_map(|words| line.split_once(words));
    let after = AFTER_A_NAME.iter().find_map(|words| line.split_once(words));
    let name = match (before, after) {
        (Some((_, rest)), _) => rest.split(' ').next(),
        (_, Some((start, _))) if is_unstarted => start.rsplit(' ').next(),
        _ => None,
    };
    let Some(name) = name else { return false };
    let name = name.trim_matches(['\'', '"', '‘', '’', ':']);
    let is_in_the_command = program.argument_words().any(|word| {
        let word = word.trim_start_matches("./");
        !word.is_empty() && Path::new(name).ends_with(word)
    });
    // It is in the current folder, and the run looked in its fresh one.
    if folder.is_some_and(|folder| {
        Path::new(name).strip_prefix(folder).unwrap_or(name.as_ref()).is_file()
    }) {
        return true;
    }
    if !is_unstarted {
        return is_in_the_command && !Path::new(name).is_file();
    }
    let unversioned = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    is_in_the_command
        || unversioned.rsplit('/').next().is_some_and(|name| INTERPRETERS.contains(&name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_the_command_or_the_machine_lacks_clears_the_author() {
        for (command, status, line, is_cleared) in [
            ("python3 mian", 2, "python3: can't open file '/x/mian': [Errno 2] No such file", true),
            ("timeout 5 node mian.js", 1, "Error: Cannot find module '/x/mian.js'", true),
            ("node --stack_siz=3 a.js", 9, "node: bad option: --stack_siz=3", true),
            ("java -jar x", 1, "Error: Unable to access jarfile x", true),
            ("java -cp . Mian", 1, "Error: Could not find or load main class Mian", true),
            ("sh -c 'cd alicee && ./a'", 2, "sh: 1: cd: can't cd to alicee", true),
            ("sh run.sh", 127, "run.sh: 1: exec: pypy3.10: not found", true),
            ("./a", 1, "OSError: [Errno 28] No space left on device", true),
            ("node main.js", 1, "Error: Cannot find module 'lodash'", false),
            ("python3 main.py", 1, "ModuleNotFoundError: No module named 'numpy'", false),
            ("timeout 1 sh a.sh", 127, "a.sh: 1: ecoh: not found", false),
            ("sh a.sh", 2, "a.sh: 1: cannot open input.txt: No such file", false),
        ] {
            let (_, program) = Program::parse(command).unwrap();
            assert_eq!(clears_the_author(&program, None, Some(status), line), is_cleared, "{line}");
        }
    }
}
