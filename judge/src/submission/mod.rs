//! One contestant's work: outputs, a command or a source.

mod compiling;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use parking_lot::Mutex;
use perfectplay_problem::text::printable;

pub(crate) use self::compiling::compile_all;
use crate::files::{self, text_of};
use crate::package::{Declared, JuryProgram};
use crate::run::{Executable, Runner, TypedCommand};
use crate::sources::{Build, HandedIn, SourceCode, students};
use crate::testset::{self, TestIndex};
use crate::{
    File, Finding, Grouping, JudgeError, Languages, OtherPaths, Package, TestSet, Verdict,
};

/// One contestant's work.
pub struct Submission {
    pub(crate) name: String,
    /// The path or the command, for when names collide.
    origin: String,
    pub(crate) language: Option<String>,
    pub(crate) work: SubmittedWork,
    files: Vec<File>,
    /// What the package says that it will get, if it is one of the jury's programs.
    pub(crate) declared: Option<Declared>,
    /// Findings that may spare a run: by test, each with the time limit that it was found under.
    pub(crate) known: Mutex<HashMap<usize, (Duration, Finding)>>,
}

pub(crate) enum SubmittedWork {
    /// For each test, in order.
    Outputs(Vec<Result<File, Finding>>),
    Command(TypedCommand),
    Source(SourceCode),
    /// What a command or a source becomes.
    Ready(Build),
    /// It cannot be run, and gets this finding on every test.
    Unstartable(Finding),
}

/// What the user has named for grading.
pub struct Entries<'a> {
    /// Source files, folders or zips.
    pub sources: &'a [PathBuf],
    /// Whether each of those is a class or one submission.
    pub grouping: Grouping,
    /// Folders or zips of outputs.
    pub outputs: &'a [PathBuf],
    /// Each is `COMMAND` or `NAME=COMMAND`.
    pub commands: &'a [String],
    /// The command's other files and folders, which are nobody's work.
    pub others: OtherPaths<'a>,
    /// What tells source files from others.
    pub languages: &'a Languages,
    /// The most that a zip may expand to.
    pub max_zip_size: u64,
}

impl SubmittedWork {
    pub(crate) fn program(&self) -> Option<&Executable> {
        match self {
            Self::Ready(build) => Some(&build.program),
            _ => None,
        }
    }
}

impl Submission {
    fn new(name: String, origin: String, work: SubmittedWork, files: Vec<File>) -> Self {
        Self { name, origin, language: None, work, files, declared: None, known: Mutex::default() }
    }

    /// The submissions of `entries`, all with different names. A path in the folder of the `package`'s
    /// own programs stands for those, and so does no entry at all.
    pub fn all(
        entries: &Entries,
        set: &TestSet,
        package: Option<&Package>,
    ) -> Result<Vec<Self>, JudgeError> {
        let Entries { sources, grouping, outputs, commands, others, languages, max_zip_size } =
            *entries;
        let (mut jury, mut of_students) = (Vec::new(), Vec::new());
        for path in sources {
            match package.and_then(|package| package.jury_at(path)) {
                Some(programs) => jury.extend(programs),
                None => of_students.push(path.clone()),
            }
        }
        if sources.is_empty() && outputs.is_empty() && commands.is_empty() {
            jury.extend(package.iter().flat_map(|package| &package.jury));
        }
        let class = students(&of_students, grouping, languages, others, &set.tests, max_zip_size)?;
        if let ([path, ..], []) = (&of_students[..], &class[..]) {
            let cause = format!("{}: there is no source file here", printable(&text_of(path)));
            return Err(JudgeError::Usage(cause));
        }
        let mut all =
            Vec::from_iter(jury.into_iter().map(|program| Self::of_jury(program, languages)));
        all.extend(class.into_iter().map(Self::of_source));
        if !outputs.is_empty() {
            let index = TestIndex::new(&set.tests);
            for path in outputs {
                all.push(Self::of_outputs(path, &index, max_zip_size)?);
            }
        }
        for command in commands {
            all.push(Self::of_command(command)?);
        }
        rename_apart(&mut all);
        match &all[..] {
            [] => {
                Err(JudgeError::Usage("name what to grade: sources, --outputs or --run".to_owned()))
            }
            [Self { work: SubmittedWork::Unstartable(fault), .. }] => {
                Err(JudgeError::Usage(fault.to_string()))
            }
            _ => Ok(all),
        }
    }

    /// The one program in a source file, folder or zip.
    pub fn of_path(path: &Path, languages: &Languages, max_zip_size: u64) -> Self {
        Self::of_source(HandedIn::at(path, languages, max_zip_size))
    }

    /// A source file if `text` is the path of one, and otherwise a command.
    pub fn of_generator(
        text: &str,
        languages: &Languages,
        max_zip_size: u64,
    ) -> Result<Self, JudgeError> {
        match Path::new(text) {
            path if path.is_file() && languages.of(text).is_some() => {
                Ok(Self::of_path(path, languages, max_zip_size))
            }
            _ => Self::of_command(text).map_err(|error| {
                JudgeError::Usage(error.to_string().replacen("--run", "--generator", 1))
            }),
        }
    }

    /// Its program, for a job that cannot go on without it. It has been compiled.
    pub(crate) fn needed_program(&self) -> Result<&Executable, JudgeError> {
        match &self.work {
            SubmittedWork::Unstartable(fault) => {
                let details = String::from_iter(
                    fault.stderr_tail.iter().skip(1).map(|line| format!("\n  | {line}")),
                );
                Err(JudgeError::Usage(format!(
                    "{} cannot be run: {fault}{details}",
                    printable(&self.name)
                )))
            }
            work => Ok(work.program().expect("it has been compiled")),
        }
    }

    /// The files that grading it reads or runs.
    pub fn files(&self) -> impl Iterator<Item = &File> {
        self.files.iter()
    }

    fn of_outputs(path: &Path, index: &TestIndex, max_zip_size: u64) -> Result<Self, JudgeError> {
        let origin = text_of(path);
        if !(files::is_container(path) && path.exists()) {
            return Err(JudgeError::Usage(format!(
                "{}: --outputs takes folders or zips, and this is neither",
                printable(&origin)
            )));
        }
        let listing = testset::list_outputs(path, max_zip_size);
        let mut outputs = index.match_outputs(&listing.entries);
        let faults =
            listing.errors.into_iter().map(|(name, error)| Finding::of_output(error, &name));
        // An output that was not found may be in the part that could not be listed.
        if let Some(fault) = faults.min_by_key(|fault| fault.verdict != Verdict::GraderError) {
            for output in outputs.iter_mut().filter(|output| output.is_err()) {
                *output = Err(fault.clone());
            }
        }
        let mut files = vec![File::at(path)];
        let name = if path.is_dir() {
            files.extend(index.candidates(&listing.entries).cloned());
            files::context_of(path).pop()
        } else {
            path.file_stem().map(text_of)
        };
        let name = name.unwrap_or_else(|| origin.clone());
        Ok(Self::new(name, origin, SubmittedWork::Outputs(outputs), files))
    }

    fn of_source(HandedIn { name, origin, source, files, .. }: HandedIn) -> Self {
        let language = source.as_ref().ok().map(|source| source.language.name.clone());
        let work = source.map_or_else(SubmittedWork::Unstartable, SubmittedWork::Source);
        Self { language, ..Self::new(name, origin, work, files) }
    }

    pub(crate) fn of_jury(program: &JuryProgram, languages: &Languages) -> Self {
        let handed_in = HandedIn::of_files(program.name(), program.files.clone(), languages);
        Self { declared: program.declared.clone(), ..Self::of_source(handed_in) }
    }

    pub(crate) fn is_program(&self) -> bool {
        matches!(self.work, SubmittedWork::Command(_) | SubmittedWork::Source(_))
    }

    /// Fails a source that is larger than a package allows.
    pub(crate) fn limit_code_to(&mut self, most_bytes: u64) {
        if let SubmittedWork::Source(source) = &self.work
            && source
                .files
                .iter()
                .chain(&source.companions)
                .map(|file| file.text.len() as u64)
                .sum::<u64>()
                > most_bytes
        {
            let cause = format!("the package allows {} of code", bytesize::ByteSize(most_bytes));
            self.work = SubmittedWork::Unstartable(Finding::new(Verdict::CompileError, cause));
        }
    }

    /// `COMMAND` or `NAME=COMMAND`.
    pub fn of_command(command: &str) -> Result<Self, JudgeError> {
        let (name, typed) = TypedCommand::parse(command).map_err(JudgeError::Usage)?;
        let files = typed.paths().iter().map(|path| File::at(path)).collect();
        let work = match typed.check_startable() {
            Ok(()) => SubmittedWork::Command(typed),
            Err(cause) => {
                let is_variable = name != command.trim()
                    && name.chars().all(|c| c.is_ascii_uppercase() || c == '_');
                let advice = if is_variable {
                    format!("; to set a variable, write `env {name}=…`")
                } else {
                    String::new()
                };
                SubmittedWork::Unstartable(Finding::new(Verdict::GraderError, cause + &advice))
            }
        };
        Ok(Self::new(name, command.to_owned(), work, files))
    }
}

/// Submissions of one name are named by their origins instead, and numbered if those are equal too.
fn rename_apart(submissions: &mut [Submission]) {
    let (mut uses, mut seen) = (HashMap::<String, usize>::new(), HashMap::<String, usize>::new());
    for submission in &*submissions {
        *uses.entry(submission.name.clone()).or_default() += 1;
    }
    for Submission { name, origin, .. } in submissions {
        if uses[name] > 1 {
            name.clone_from(origin);
        }
        let count = seen.entry(name.clone()).or_default();
        *count += 1;
        if *count > 1 {
            *name = format!("{name} ({count})");
        }
    }
}

/// A command that never gets as far as an answer may lack a file.
pub(crate) fn doubt_about_command(
    submission: &Submission,
    findings: &[Finding],
    runner: &Runner,
) -> Option<String> {
    let mut runs = findings.iter().filter(|finding| finding.usage.is_some()).peekable();
    let always_crashes =
        runs.peek().is_some() && runs.all(|run| run.verdict == Verdict::RuntimeError);
    (always_crashes && submission.language.is_none() && runner.has_sandbox()).then(|| {
        format!(
            "{} crashes on every input. A command may read only the files that its words name; \
             --allow-read PATH adds more",
            printable(&submission.name)
        )
    })
}
