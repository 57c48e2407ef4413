//! A command as the user has typed it, and the mistakes in it that are not its author's.

use std::fs;
use std::path::{Path, PathBuf};

use perfectplay_problem::text::quoted;

use super::program::names_in;
use super::tools::{interpreter_of, locate};
use crate::files::text_of;

/// Files that are given to an interpreter.
const SCRIPT_EXTENSIONS: [&str; 11] =
    ["py", "sh", "bash", "js", "mjs", "rb", "pl", "php", "lua", "jar", "java"];
/// Each runs a command that its arguments name.
const LAUNCHERS: [&str; 3] = ["env", "nice", "timeout"];
/// A command in a shell's line may start so, and needs no file.
const SHELL_WORDS: &str = ". : [ { } ! break case cd continue do done echo elif else esac eval \
    exit export fi for if kill printf read set shift source then time trap ulimit umask until wait while";

/// The words of `--run`. There is at least one.
pub(crate) struct TypedCommand(pub(super) Vec<String>);

impl TypedCommand {
    /// Splits `COMMAND` or `NAME=COMMAND` into its name, and its words as a shell would.
    pub(crate) fn parse(text: &str) -> Result<(String, Self), String> {
        let fault = |cause: &str| format!("--run {}: {cause}", quoted(text));
        let mut words = shlex::split(text).ok_or_else(|| fault("a quote is not closed"))?;
        let named = words.first().and_then(|first| first.split_once('='));
        let named = named.filter(|(name, _)| !name.is_empty() && !name.contains('/'));
        let name = match named.map(|(name, rest)| (name.to_owned(), rest.to_owned())) {
            Some((name, rest)) => {
                words.splice(..1, Some(rest).filter(|rest| !rest.is_empty()));
                name
            }
            None => text.trim().to_owned(),
        };
        if words.is_empty() { Err(fault("there is no command")) } else { Ok((name, Self(words))) }
    }

    /// Every path that the command may name.
    pub(crate) fn paths(&self) -> Vec<PathBuf> {
        names_in(&self.0).map(PathBuf::from).chain(locate(&self.0[0]).ok()).collect()
    }

    /// Fails if a program, its interpreter or its script is not there.
    pub(crate) fn check_startable(&self) -> Result<(), String> {
        check(&self.0)
    }
}

fn check(words: &[String]) -> Result<(), String> {
    let Some((program, arguments)) = words.split_first() else { return Ok(()) };
    let cannot_start = |cause: String| format!("cannot start {program}: {cause}");
    locate(program).and_then(|path| interpreter_of(&path)).map_err(cannot_start)?;
    match (program.rsplit('/').next().unwrap_or_default(), arguments) {
        ("sh" | "bash", [option, line, ..]) if option == "-c" => check_line(line, Path::new("")),
        (name, _) if LAUNCHERS.contains(&name) => check(launched(arguments)),
        (_, [script, ..]) if is_script(script) => fs::metadata(script)
            .map(drop)
            .map_err(|error| cannot_start(format!("{script}: {error}"))),
        _ => Ok(()),
    }
}

/// The command after a launcher's settings. An option may take a value, so one hides the command.
fn launched(words: &[String]) -> &[String] {
    let is_setting =
        |word: &String| word.contains('=') || word.starts_with(|c: char| c.is_ascii_digit());
    let rest = &words[words.iter().take_while(|word| is_setting(word)).count()..];
    if rest.first().is_some_and(|word| word.starts_with('-')) { &[] } else { rest }
}

/// Checks the first command of a shell's line, past any `cd`. That may make what the later ones need.
fn check_line(line: &str, folder: &Path) -> Result<(), String> {
    let (first, rest) = line.split_once([';', '|', '&', '\n', '<', '>']).unwrap_or((line, ""));
    let words = shlex::split(first).filter(|_| !first.contains(['$', '`', '(', '*', '~', '=']));
    let placed = |word: &String| match word.contains('/') || is_script(word) {
        true => text_of(folder.join(word)),
        false => word.clone(),
    };
    let words = words.unwrap_or_default();
    match (&words[..], Vec::from_iter(words.iter().map(placed))) {
        ([cd, inner], _) if cd == "cd" => {
            check_line(rest.trim_start_matches('&'), &folder.join(inner))
        }
        ([exec, ..], placed) if exec == "exec" => check(launched(&placed[1..])),
        ([word, ..], _) if SHELL_WORDS.split(' ').any(|known| known == word) => Ok(()),
        (_, placed) => check(&placed),
    }
}

fn is_script(name: &str) -> bool {
    let extension = name.rsplit_once('.').filter(|_| !name.starts_with('-'));
    extension.is_some_and(|(_, extension)| SCRIPT_EXTENSIONS.contains(&extension))
}
