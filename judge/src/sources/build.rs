//! Compiles a source in a scratch folder, and tells its author's faults from the machine's.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use super::build_folder::write_out;
use super::languages::{Language, extension_of};
use super::source::SourceFile;
use super::{SourceCode, java};
use crate::files::text_of;
use crate::run::{Ending, Executable, RunLimits, Runner, ScratchFolder, WantedSettings, file_with};
use crate::{File, Finding, Verdict};

/// Go's compiler, for one, fills a cache in its folder.
const MOST_OUTPUT: u64 = 1 << 30;

/// What a package's scripts may count on.
const SCRIPTS_TOOLS: [&str; 6] = ["sh", "cc", "c++", "gcc", "g++", "python3"];

/// Compiles sources, on any number of threads.
pub struct Compiler {
    wanted: WantedSettings,
    probed: Mutex<HashMap<String, Probed>>,
}

/// A program with its files, which are removed on drop.
pub(crate) struct Build {
    pub(crate) program: Executable,
    /// Its language, and the extension of its main file.
    language: Option<(Arc<Language>, String)>,
    _folder: Option<ScratchFolder>,
}

/// What has become of a language's known-good program.
#[derive(Clone)]
enum Probed {
    Works,
    DoesNotCompile(Finding),
    DoesNotRun(Finding),
}

impl From<Executable> for Build {
    fn from(program: Executable) -> Self {
        Self { program, language: None, _folder: None }
    }
}

impl Compiler {
    /// Each compilation may take this much processor time and resident memory, if that is given.
    pub fn new(time: Option<Duration>, memory: Option<u64>) -> Self {
        Self {
            wanted: WantedSettings { time, memory, ..WantedSettings::default() },
            probed: Mutex::default(),
        }
    }

    /// A new compiler with the same limits.
    pub(crate) fn renewed(&self) -> Self {
        Self::new(self.wanted.time, self.wanted.memory)
    }

    /// Takes from `settings` whatever has not been set yet.
    pub(crate) fn fall_back_on(&mut self, settings: WantedSettings) {
        self.wanted = self.wanted.clone().or(settings);
    }

    fn limits(&self) -> RunLimits {
        let time = self.wanted.time.unwrap_or(Duration::from_secs(30));
        RunLimits { time, memory: self.wanted.memory.unwrap_or(2 << 30), output: MOST_OUTPUT }
    }

    /// The program, for runs with so much `memory`, or else the verdict that it gets on every test.
    /// Nothing if the runner was stopped.
    pub(crate) fn build(
        &self,
        source: &SourceCode,
        runner: &Runner,
        memory: u64,
    ) -> Option<Result<Build, Finding>> {
        let build = |count: usize| {
            Some(runner.unless_stopped(self.try_build(source, count, runner, memory))?.flatten())
        };
        let mut built = build(source.tries[0])?;
        for &count in &source.tries[1..] {
            if built.is_err() {
                built = build(count)?.or(built);
            }
        }
        if built.as_ref().is_err_and(|fault| fault.verdict == Verdict::CompileError)
            && let Probed::DoesNotCompile(fault) =
                self.probe(&source.language, &extension_of(&source.files[0].path), runner)?
        {
            return Some(Err(fault));
        }
        Some(built)
    }

    /// A validator that comes as the executable `name`, or that its script `build` makes so.
    pub(crate) fn build_executable(
        &self,
        name: &str,
        files: &[(String, File)],
        runner: &Runner,
    ) -> Option<Result<Build, Finding>> {
        let build = || {
            let host = runner.host().map_err(io::Error::other)?;
            let folder = host.new_folder()?;
            for (path, file) in files {
                file.read_raw(|content| folder.write(path, content))??;
            }
            // The shell takes a script that has no `#!` line, too.
            let command = |name: &str| {
                folder.unlock();
                let words = ["sh", "-c", r#"exec "$0" "$@""#, &text_of(folder.path().join(name))]
                    .map(str::to_owned);
                host.built_program(&words, &SCRIPTS_TOOLS.map(str::to_owned), &folder)
                    .map_err(io::Error::other)
            };
            if folder.open("build").is_some()
                && let Some(error) = runner.compile(&command("build")?, &folder, self.limits())?
            {
                return Ok(Err(error));
            }
            Ok(Ok(Build { program: command(name)?, language: None, _folder: Some(folder) }))
        };
        Some(runner.unless_stopped(build())?.flatten())
    }

    /// Why a program that has passed no test is not to blame for these findings: its language's
    /// known-good program does not run either.
    pub(crate) fn excuse(
        &self,
        build: &Build,
        findings: &[Finding],
        runner: &Runner,
    ) -> Option<Finding> {
        let has = |verdict: Verdict| findings.iter().any(|finding| finding.verdict == verdict);
        let is_in_doubt =
            !has(Verdict::Ok) && (has(Verdict::RuntimeError) || has(Verdict::MemoryLimit));
        let (language, extension) = build.language.as_ref().filter(|_| is_in_doubt)?;
        match self.probe(language, extension, runner)? {
            Probed::DoesNotRun(fault) => Some(fault),
            _ => None,
        }
    }

    /// A toolchain can exist and fail on everything: with a bad flag, or with a part out of reach.
    fn probe(&self, language: &Arc<Language>, extension: &str, runner: &Runner) -> Option<Probed> {
        let mut probed = self.probed.lock();
        let (name, Some(text)) = (&language.name, &language.probe) else {
            return Some(Probed::Works);
        };
        if let Some(known) = probed.get(name) {
            return Some(known.clone());
        }
        let fault = |tool: &str, cause: String, stderr_tail: Vec<String>| {
            let advice = "; if it needs more files, give --allow-read PATH or --no-sandbox";
            let advice = if runner.has_sandbox() { advice } else { "" };
            let cause =
                format!("the {tool} of {name} fails on a right program too: {cause}{advice}");
            Finding { stderr_tail, ..Finding::new(Verdict::GraderError, cause) }
        };
        let files =
            vec![SourceFile { path: format!("Main.{extension}"), text: text.clone().into() }];
        let source = SourceCode {
            language: Arc::clone(language),
            files,
            tries: vec![1],
            companions: Vec::new(),
        };
        let limits = RunLimits { time: self.limits().time, ..runner.settings().limits };
        let result = match runner
            .unless_stopped(self.try_build(&source, 1, runner, limits.memory))?
            .flatten()
        {
            Err(error) => {
                Probed::DoesNotCompile(fault("compiler", error.message, error.stderr_tail))
            }
            Ok(build) => {
                let ran = runner.run_tool(&build.program, &[], limits, |_| file_with(io::empty()));
                match runner.unless_stopped(ran)? {
                    Ok((run, _)) if run.ending == Ending::Exited(0) => Probed::Works,
                    Ok((run, _)) => {
                        Probed::DoesNotRun(fault("runtime", run.describe(), run.stderr_tail()))
                    }
                    Err(error) => Probed::DoesNotRun(error),
                }
            }
        };
        probed.insert(name.clone(), result.clone());
        Some(result)
    }

    /// The outer error is the grader's, and the inner one the author's.
    fn try_build(
        &self,
        source: &SourceCode,
        count: usize,
        runner: &Runner,
        memory: u64,
    ) -> io::Result<Result<Build, Finding>> {
        let (language, main) = (&source.language, &source.files[0]);
        let ours = |cause: String| io::Error::other(format!("{}: {cause}", language.name));
        if let Some(line) = asks_for_python_2(main, language) {
            return Err(ours(format!(
                "{} starts with `{line}`; --languages can name that interpreter",
                main.path
            )));
        }
        let host = runner.host().map_err(io::Error::other)?;
        let folder = host.new_folder()?;
        let placeholders = write_out(source, &folder, count, memory)?;
        let commands = [&language.compile[..], &language.run].concat();
        if !language.compile.is_empty() {
            let compiler = host
                .built_program(&placeholders.fill(&language.compile), &commands, &folder)
                .map_err(|cause| {
                    ours(format!("{cause}; install it, or name another with --languages"))
                })?;
            if let Some(error) = runner.compile(&compiler, &folder, self.limits())? {
                return Ok(Err(error));
            }
        }
        let extension = extension_of(&main.path);
        if extension == "java"
            && !java::tokens_of(&String::from_utf8_lossy(&main.text)).contains(&"main")
        {
            return Ok(Err(Finding::new(Verdict::CompileError, "no class has a method `main`")));
        }
        folder.unlock();
        let mut program = host
            .built_program(&placeholders.fill(&language.run), &commands, &folder)
            .map_err(ours)?;
        program.time_factor = language.time_factor;
        program.given.extend(
            source
                .companions
                .iter()
                .map(|file| (folder.path().join(&file.path), file.path.clone().into())),
        );
        Ok(Ok(Build {
            program,
            language: Some((Arc::clone(language), extension)),
            _folder: Some(folder),
        }))
    }
}

/// Its `#!` line, if that names a Python which the language does not run. Python 3 would fail it.
fn asks_for_python_2(main: &SourceFile, language: &Language) -> Option<String> {
    let is_old = |text: &String| text.contains("python2") || text.contains("pypy2");
    let line = String::from_utf8_lossy(&main.text).lines().next()?.to_owned();
    (line.starts_with("#!") && is_old(&line) && !language.run.iter().any(is_old)).then_some(line)
}
