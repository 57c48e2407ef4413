//! Makes commands ready to run on this machine, once it has shown that it can confine them.

use std::ffi::OsString;
use std::path::{self, Component, Path, PathBuf};
use std::{env, fs, io};

use super::program::names_in;
use super::sandbox::Sandbox;
use super::tools::{Tools, python_packages_of_user, search_path, toolchain_of};
use super::{Executable, ScratchFolder, TypedCommand};
use crate::files::{scratch_error, text_of};

/// What programs are kept from.
#[derive(Clone)]
pub enum Confinement {
    /// Everything but the system, their toolchains and their own files.
    Sandbox {
        /// What they may read too.
        allowed: Vec<PathBuf>,
        /// What they may not read even if it lies in a folder that they may.
        private: Vec<PathBuf>,
    },
    /// Nothing: they have the user's rights and environment.
    None {
        /// Whether a typed command starts in a folder of its own, as other programs do.
        has_fresh_folders: bool,
    },
}

pub(crate) struct Host {
    /// It holds the folder of every build and run.
    pub(super) scratch: ScratchFolder,
    sandbox: Option<Sandbox>,
    /// What every run finds in its folder.
    given: Vec<(PathBuf, PathBuf)>,
    tools: Tools,
}

impl Host {
    pub(super) fn new(confinement: &Confinement) -> io::Result<Self> {
        let scratch =
            ScratchFolder::new_in(&env::temp_dir().canonicalize().map_err(scratch_error)?)?;
        let (mut sandbox, mut given) = (None, Vec::new());
        if let Confinement::Sandbox { allowed, private } = confinement {
            let private = [&private[..], &[scratch.path().to_owned()]].concat();
            sandbox = Some(Sandbox::new(allowed, &private));
            given.extend(allowed.iter().flat_map(|path| under_its_own_name(path)));
        }
        Ok(Self { scratch, sandbox, given, tools: Tools::default() })
    }

    pub(crate) fn new_folder(&self) -> io::Result<ScratchFolder> {
        ScratchFolder::new_in(self.scratch.path())
    }

    /// A command of the user's. It may read what its words name, and finds that under the same names.
    pub(crate) fn typed_program(
        &self,
        TypedCommand(words): &TypedCommand,
    ) -> Result<Executable, String> {
        let named = names_in(&words[1..]).map(PathBuf::from).filter(|path| path.exists());
        let named = Vec::from_iter(named);
        // What lies above the current folder can have no place in the run's.
        let placed = |word: &String| match Path::new(word) {
            path if word.starts_with("..") && path.exists() => {
                path::absolute(path).map_or(word.into(), Into::into)
            }
            _ => OsString::from(word),
        };
        let mut program = self.program(&words[0], names_in(words), &named)?;
        program.words.extend(words[1..].iter().map(placed));
        program.given.extend(named.iter().flat_map(|path| under_its_own_name(path)));
        Ok(program)
    }

    /// A command for the source in `folder`. It may read that folder, and what the `commands` of its
    /// language name. The `words` grant nothing, since the source's author chose some of them.
    pub(crate) fn built_program(
        &self,
        words: &[String],
        commands: &[String],
        folder: &ScratchFolder,
    ) -> Result<Executable, String> {
        let names =
            || names_in(commands).filter(|name| name.starts_with('/') || !name.contains('/'));
        let paths = names().map(PathBuf::from).filter(|path| path.is_absolute());
        let readable = Vec::from_iter(paths.chain([folder.path().to_owned()]));
        let build_folder = text_of(folder.path());
        let mut program = self
            .program(&words[0], names(), &readable)
            .map_err(|cause| cause.replace(&format!("{build_folder}/"), ""))?;
        program.words.extend(words[1..].iter().map(OsString::from));
        Ok(Executable { build_folder: Some(build_folder), ..program })
    }

    /// The program that `first` starts. It may use each of `names` that is a program too.
    pub(super) fn program<'a>(
        &self,
        first: &str,
        names: impl Iterator<Item = &'a str>,
        readable: &[PathBuf],
    ) -> Result<Executable, String> {
        let found =
            self.tools.find(first).map_err(|cause| format!("cannot start {first}: {cause}"))?;
        let confine = |sandbox: &Sandbox| {
            let tools = Vec::from_iter(names.flat_map(|name| self.tools.find(name)).flatten());
            let mut toolchains = Vec::from_iter(tools.iter().flat_map(|tool| toolchain_of(tool)));
            let user_packages = python_packages_of_user(&tools);
            toolchains.extend(user_packages.iter().flat_map(|(_, folders)| folders.clone()));
            let reach = sandbox.reach(&toolchains, readable);
            // Shims are out of reach, so the programs behind them take their place.
            let (usual, mut folders) = (search_path(), Vec::new());
            let behind_shims = tools.iter().filter_map(|tool| tool.parent()).map(Path::to_owned);
            folders.extend(
                behind_shims.filter(|folder| folder.ends_with("bin") && !usual.contains(folder)),
            );
            folders.extend(
                usual.into_iter().filter(|folder| folder.is_absolute() && reach.enters(folder)),
            );
            let mut environment = vec![
                ("PATH", env::join_paths(folders).unwrap_or_default()),
                ("USER", "nobody".into()),
            ];
            environment.extend(user_packages.map(|(base, _)| ("PYTHONUSERBASE", base.into())));
            (reach, environment)
        };
        Ok(Executable {
            words: vec![found[0].clone().into()],
            sandbox: self.sandbox.as_ref().map(confine),
            given: self.given.clone(),
            build_folder: None,
            time_factor: 1.0,
            is_slow: false.into(),
        })
    }
}

/// What a run's folder must hold for the relative `path` to work there too: the original of each
/// entry, and its name.
fn under_its_own_name(path: &Path) -> Vec<(PathBuf, PathBuf)> {
    let name = PathBuf::from_iter(path.components().filter(|part| *part != Component::CurDir));
    let names = if name.as_os_str().is_empty() {
        let entries = fs::read_dir(".").into_iter().flatten().flatten();
        entries.map(|entry| entry.file_name().into()).collect()
    } else if name.components().all(|part| matches!(part, Component::Normal(_))) {
        vec![name]
    } else {
        Vec::new()
    };
    names
        .into_iter()
        .filter_map(|name: PathBuf| Some((path::absolute(&name).ok()?, name)))
        .collect()
}
