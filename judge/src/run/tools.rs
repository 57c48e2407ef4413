//! Finds the programs that a command names, and the toolchains that they belong to.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use parking_lot::Mutex;

use crate::File;
use crate::files::text_of;

/// Each has a folder `shims` of stand-ins for the real programs, and a command `which`.
const VERSION_MANAGERS: [&str; 7] = ["pyenv", "rbenv", "nodenv", "goenv", "jenv", "asdf", "mise"];

/// Remembers what lies behind each shim, since asking is slow.
#[derive(Default)]
pub(super) struct Tools(Mutex<HashMap<PathBuf, PathBuf>>);

impl Tools {
    /// The real program that `word` starts, and then its interpreter if it is a script.
    pub(super) fn find(&self, word: &str) -> Result<Vec<PathBuf>, String> {
        let program = self.behind(locate(word)?);
        let interpreter = interpreter_of(&program)?.map(|interpreter| self.behind(interpreter));
        Ok([program].into_iter().chain(interpreter).collect())
    }

    /// A shim picks its toolchain by the user's folder, home and variables, which a run does not have.
    fn behind(&self, path: PathBuf) -> PathBuf {
        let ask = |path: &PathBuf| {
            let mut which = Command::new(manager_of(path)?);
            which.arg("which").arg(path.file_name()?).env("RUSTUP_AUTO_INSTALL", "0");
            let said = which.stdin(Stdio::null()).output().ok()?.stdout;
            Some(PathBuf::from(OsStr::from_bytes(said.trim_ascii()))).filter(|real| real.is_file())
        };
        let mut known = self.0.lock();
        known.entry(path).or_insert_with_key(|path| ask(path).unwrap_or(path.clone())).clone()
    }
}

fn manager_of(shim: &Path) -> Option<PathBuf> {
    let rustup = shim.with_file_name("rustup");
    if File::at(shim).is_same_as(&File::at(&rustup)) {
        return Some(rustup);
    }
    let home = shim.parent().filter(|folder| folder.ends_with("shims"))?.parent()?;
    let name = VERSION_MANAGERS.into_iter().find(|name| text_of(home).contains(name))?;
    let own = ["libexec", "bin"].map(|folder| home.join(folder).join(name));
    own.into_iter().find(|path| path.is_file()).or_else(|| locate(name).ok())
}

/// What a program needs to read of its installation: the folder that holds its `bin` and `lib`.
/// If that is a folder of the user's own things, such as the home, then only the `lib`.
pub(super) fn toolchain_of(program: &Path) -> Vec<PathBuf> {
    let homes = env::home_dir().into_iter().map(|home| home.join(".local"));
    let own = Vec::from_iter(homes.chain(env::current_dir()));
    let installation = |path: PathBuf| {
        let root = path.parent().filter(|folder| folder.ends_with("bin"))?.parent()?;
        let lib = Some(root.join("lib")).filter(|lib| lib.is_dir())?;
        let is_own = own.iter().any(|folder| folder.starts_with(root));
        Some(if is_own { lib } else { root.to_owned() })
    };
    let names = [program.to_owned()].into_iter().chain(program.canonicalize());
    names.filter_map(installation).chain([program.to_owned()]).collect()
}

/// If one of `tools` is a Python, the base of what `pip install --user` has added, and the folders in it.
pub(super) fn python_packages_of_user(tools: &[PathBuf]) -> Option<(PathBuf, Vec<PathBuf>)> {
    let is_python = |path: &PathBuf| {
        ["python", "pypy"]
            .iter()
            .any(|name| text_of(path.file_name().unwrap_or_default()).starts_with(name))
    };
    tools.iter().find(|tool| is_python(tool))?;
    let base = env::var_os("PYTHONUSERBASE")
        .map(PathBuf::from)
        .or(env::home_dir().map(|home| home.join(".local")))?;
    let folders = Vec::from_iter(
        fs::read_dir(base.join("lib")).ok()?.flatten().map(|entry| entry.path()).filter(is_python),
    );
    (!folders.is_empty()).then_some((base, folders))
}

pub(super) fn search_path() -> Vec<PathBuf> {
    env::split_paths(&env::var_os("PATH").unwrap_or_else(|| "/usr/bin:/bin".into())).collect()
}

/// The file that a command's first word stands for, or why there is none.
pub(crate) fn locate(word: &str) -> Result<PathBuf, String> {
    let check = |path: PathBuf| match fs::metadata(&path) {
        Ok(file) if file.is_dir() => Err("it is a folder".to_owned()),
        Ok(file) if file.permissions().mode() & 0o111 == 0 => {
            Err("it is not executable; `chmod +x` it, or name its interpreter".to_owned())
        }
        found => found.and_then(|_| path::absolute(path)).map_err(|error| error.to_string()),
    };
    if word.contains('/') {
        return check(word.into());
    }
    match search_path().into_iter().find_map(|folder| check(folder.join(word)).ok()) {
        Some(path) => Ok(path),
        None if Path::new(word).is_file() => Err(format!("it is not in PATH; write ./{word}")),
        None => Err("it is not in PATH".to_owned()),
    }
}

/// The kernel reports a missing interpreter as if the script itself were missing.
pub(super) fn interpreter_of(script: &Path) -> Result<Option<PathBuf>, String> {
    let mut start = Vec::new();
    // A program may be executable and not readable.
    let _ = fs::File::open(script).and_then(|file| file.take(256).read_to_end(&mut start));
    let Some(line) = start.strip_prefix(b"#!") else { return Ok(None) };
    let line = String::from_utf8_lossy(line);
    let mut words = line.split('\n').take(1).flat_map(|line| line.split([' ', '\t']));
    let mut next = || words.find(|word| !word.is_empty());
    let interpreter = match (next(), next()) {
        (Some(env), Some(name)) if env.ends_with("/env") && !name.starts_with('-') => name,
        (Some(interpreter), _) => interpreter,
        (None, _) => return Ok(None),
    };
    match locate(interpreter) {
        Ok(path) => Ok(Some(path)),
        Err(_) if interpreter.ends_with('\r') => {
            Err("its #! line ends with a carriage return; save it with Unix line ends".to_owned())
        }
        Err(cause) => Err(format!("its interpreter {interpreter}: {cause}")),
    }
}
