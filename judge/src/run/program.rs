//! The command of a submission, and the mistakes in it that are not its author's.

use std::ffi::OsString;
use std::io::{self, Read};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Component::{CurDir, Normal};
use std::path::{self, Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use perfectplay_solver::text::quoted;
use serde::{Deserialize, Serialize};

/// Files that are given to an interpreter.
const SCRIPT_EXTENSIONS: [&str; 11] =
    ["py", "sh", "bash", "js", "mjs", "rb", "pl", "php", "lua", "jar", "java"];

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Program {
    pub(super) path: String,
    arguments: Vec<String>,
    /// The scratch folder of a program that we have built. Its command needs no other folder.
    pub(super) folder: Option<String>,
    /// If its language has one of its own.
    pub(crate) time_limit: Option<Duration>,
}

impl Program {
    /// Splits `COMMAND` or `NAME=COMMAND` into words as a shell would.
    pub(crate) fn parse(text: &str) -> Result<(String, Self), String> {
        let mut words = shlex::split(text)
            .ok_or_else(|| format!("--run {}: a quote is not closed", quoted(text)))?;
        let named = words
            .first()
            .and_then(|first| first.split_once('='))
            .filter(|(name, _)| !name.is_empty() && !name.contains('/'));
        let name = match named.map(|(name, rest)| (name.to_owned(), rest.to_owned())) {
            Some((name, rest)) => {
                if rest.is_empty() {
                    words.remove(0);
                } else {
                    words[0] = rest;
                }
                name
            }
            None => text.trim().to_owned(),
        };
        let (path, arguments) = words
            .split_first()
            .ok_or_else(|| format!("--run {}: there is no command", quoted(text)))?;
        Ok((
            name,
            Self {
                path: path.clone(),
                arguments: arguments.to_vec(),
                folder: None,
                time_limit: None,
            },
        ))
    }

    /// A command of the table of languages, for the source in `folder`.
    pub(crate) fn built(
        mut words: Vec<String>,
        folder: String,
        time_limit: Option<Duration>,
    ) -> Self {
        Self { path: words.remove(0), arguments: words, folder: Some(folder), time_limit }
    }

    /// Names the files in a message as their author knows them.
    pub(crate) fn without_its_folder(&self, message: &str) -> String {
        match &self.folder {
            Some(folder) => message.replace(&format!("{folder}/"), ""),
            None => message.to_owned(),
        }
    }

    /// The arguments, and the words in them, as in `sh -c 'python3 main.py'`.
    pub(super) fn argument_words(&self) -> impl Iterator<Item = &str> {
        let whole = self.arguments.iter().map(String::as_str);
        whole
            .clone()
            .chain(whole.flat_map(|argument| argument.split([' ', ';', '<', '=', '\'', '"'])))
    }

    /// Every path that the command may name.
    pub(crate) fn paths(&self) -> Vec<PathBuf> {
        let words = self.argument_words().filter(|word| *word != "-").map(PathBuf::from);
        words.chain([self.path.clone().into()]).chain(locate(&self.path).ok()).collect()
    }

    /// The command's words for a run in another folder: those that name something here become
    /// absolute.
    pub(super) fn words(&self, is_elsewhere: bool) -> (OsString, Vec<OsString>) {
        let placed = |word: &String| match path::absolute(word) {
            // In `timeout 2`, the number is no folder, even if one has that name.
            Ok(path) if is_elsewhere && path.exists() && word.parse::<f64>().is_err() => {
                path.into_os_string()
            }
            _ => word.into(),
        };
        let path = if self.path.contains('/') { placed(&self.path) } else { (&self.path).into() };
        (path, self.arguments.iter().map(placed).collect())
    }

    /// Links into `folder` the programs that are named inside an argument, and so cannot be made
    /// absolute. Other files may be written to, and must not be shared.
    pub(super) fn link_into(&self, folder: &Path) -> io::Result<()> {
        let is_inside = |word: &&str| !self.arguments.iter().any(|argument| argument == word);
        for word in self.argument_words().filter(is_inside) {
            let (path, link) = (Path::new(word), folder.join(word));
            let is_below = path.components().all(|part| matches!(part, CurDir | Normal(_)));
            let is_program =
                path.is_file() && (is_script(word) || locate(&format!("./{word}")).is_ok());
            if is_below && is_program && !link.exists() {
                fs::create_dir_all(link.parent().unwrap_or(folder))?;
                symlink(path::absolute(path)?, link)?;
            }
        }
        Ok(())
    }

    /// Fails if the program, its interpreter or its script is not there.
    pub(crate) fn check_startable(&self) -> Result<(), String> {
        let cannot_start = |cause: String| format!("cannot start {}: {cause}", self.path);
        let path = locate(&self.path).map_err(cannot_start)?;
        check_interpreter(&path).map_err(cannot_start)?;
        let Some(first) = self.arguments.first().filter(|first| !first.starts_with('-')) else {
            return Ok(());
        };
        match fs::metadata(first) {
            Err(error) if is_script(first) => Err(cannot_start(format!("{first}: {error}"))),
            _ => Ok(()),
        }
    }

    /// Whether the kernel is sure to know its format: a script, or a binary for this machine.
    pub(super) fn is_native(&self) -> bool {
        // The magic number, the word size and the machine of an ELF file.
        let format = |path: &Path| {
            let start = first_bytes(path);
            Some([start.get(..5)?, start.get(18..20)?].concat())
        };
        let Ok(path) = locate(&self.path) else { return false };
        let ours = env::current_exe().ok().and_then(|ours| format(&ours));
        first_bytes(&path).starts_with(b"#!") || (ours.is_some() && format(&path) == ours)
    }
}

fn is_script(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, extension)| SCRIPT_EXTENSIONS.contains(&extension))
}

/// The file that a command's first word stands for, or why there is none.
fn locate(word: &str) -> Result<PathBuf, String> {
    let check = |path: PathBuf| match fs::metadata(&path) {
        Ok(file) if file.is_dir() => Err("it is a folder".to_owned()),
        Ok(file) if file.permissions().mode() & 0o111 == 0 => {
            Err("it is not executable; `chmod +x` it, or name its interpreter".to_owned())
        }
        Ok(_) => Ok(path),
        Err(error) => Err(error.to_string()),
    };
    if word.contains('/') {
        return check(word.into());
    }
    let folders = env::var_os("PATH").unwrap_or_else(|| "/bin:/usr/bin".into());
    match env::split_paths(&folders).find_map(|folder| check(folder.join(word)).ok()) {
        Some(path) => Ok(path),
        None if Path::new(word).is_file() => Err(format!("it is not in PATH; write ./{word}")),
        None => Err("it is not in PATH".to_owned()),
    }
}

fn first_bytes(path: &Path) -> Vec<u8> {
    let mut start = Vec::new();
    // A program may be executable and not readable.
    let _ = fs::File::open(path).and_then(|file| file.take(256).read_to_end(&mut start));
    start
}

/// The kernel reports a missing interpreter as if the script itself were missing.
fn check_interpreter(script: &Path) -> Result<(), String> {
    let start = first_bytes(script);
    let Some(line) = start.strip_prefix(b"#!") else { return Ok(()) };
    let line = String::from_utf8_lossy(line);
    let mut words = line.split('\n').take(1).flat_map(|line| line.split([' ', '\t']));
    let mut next = || words.find(|word| !word.is_empty());
    let interpreter = match (next(), next()) {
        (Some(env), Some(name)) if env.ends_with("/env") && !name.starts_with('-') => name,
        (Some(interpreter), _) => interpreter,
        (None, _) => return Ok(()),
    };
    match locate(interpreter) {
        Ok(_) => Ok(()),
        Err(_) if interpreter.ends_with('\r') => {
            Err("its #! line ends with a carriage return; save it with Unix line ends".to_owned())
        }
        Err(cause) => Err(format!("its interpreter {interpreter}: {cause}")),
    }
}
