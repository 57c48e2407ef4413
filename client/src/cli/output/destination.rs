//! Where results go: standard output, or the file of `-o`.

use std::io;
use std::path::{Path, PathBuf};

use perfectplay_judge::{File, check_writable, replace_file};
use perfectplay_problem::text::printable;

use super::stream::{Stream, naming, write_to_stdout};
use super::{OutputFormat, ReportFormat, warn};
use crate::cli::CommandError;

/// A command can use such a file without naming it, as `java Main` does. No report is so named.
const PROGRAM_EXTENSIONS: [&str; 12] =
    ["c", "cc", "cpp", "class", "go", "h", "jar", "java", "js", "py", "rs", "sh"];

/// It touches no file until there is something to write.
pub(crate) struct Destination(Option<PathBuf>);

impl Destination {
    pub(crate) const STDOUT: Self = Self(None);

    /// Refuses a file that cannot be written, or that the command reads: one of `sources`, or of
    /// `secrets`.
    pub(crate) fn new<'a>(
        path: Option<&Path>,
        format: ReportFormat,
        secrets: &[File],
        sources: impl Iterator<Item = &'a File>,
    ) -> Result<Self, CommandError> {
        path.map_or(Ok(Self::STDOUT), |path| Self::of_flag("-o", path, format, secrets, sources))
    }

    /// The same for the file of another flag than `-o`.
    pub(super) fn of_flag<'a>(
        flag: &str,
        path: &Path,
        format: ReportFormat,
        secrets: &[File],
        mut sources: impl Iterator<Item = &'a File>,
    ) -> Result<Self, CommandError> {
        if path == Path::new("-") {
            return Ok(Self::STDOUT);
        }
        let target = File::at(path);
        let flag = format!("{flag} {}", printable(target.name()));
        let is_target = |source: &File| source.is_stored_in(&target);
        if path.is_file() && (sources.any(is_target) || secrets.iter().any(is_target)) {
            let cause = "that would overwrite a file that this command reads";
            return Err(CommandError::Usage(format!("{flag}: {cause}")));
        }
        let extension = path.extension().unwrap_or_default();
        if path.is_file() && PROGRAM_EXTENSIONS.iter().any(|name| extension == *name) {
            return Err(CommandError::Usage(format!("{flag}: that would overwrite a program")));
        }
        check_writable(path).map_err(|error| CommandError::Usage(format!("{flag}: {error}")))?;
        if let Some((name, suggested)) = format_suggested_by(path)
            && suggested != format
        {
            warn(format_args!("{flag} will not hold {name}: only --format chooses the format"));
        }
        Ok(Self::at(path.to_owned()))
    }

    pub(super) fn at(path: PathBuf) -> Self {
        Self(Some(path))
    }

    pub(super) fn is_stdout(&self) -> bool {
        self.0.is_none()
    }

    pub(crate) fn has_old_file(&self) -> bool {
        self.0.as_deref().is_some_and(Path::is_file)
    }

    /// Replaces the file with `content`, whole or not at all.
    pub(crate) fn write_whole(self, content: &[u8]) -> Result<(), CommandError> {
        let written = match &self.0 {
            Some(path) => replace_file(path, content).map_err(|error| naming(path, error)),
            None => write_to_stdout(content),
        };
        allow_closed_pipe(written.map_err(CommandError::Output))
    }

    /// For results that are written as they come.
    pub(crate) fn into_stream(self) -> Stream {
        match self.0 {
            Some(path) => Stream::Unopened { path, held: Vec::new() },
            None => Stream::Stdout,
        }
    }
}

fn format_suggested_by(path: &Path) -> Option<(&'static str, ReportFormat)> {
    match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
        "html" | "htm" => Some(("html", ReportFormat::Html)),
        "xml" => Some(("junit", ReportFormat::Junit)),
        "csv" => Some(("csv", ReportFormat::Common(OutputFormat::CSV))),
        "json" | "jsonl" => Some(("jsonl", ReportFormat::Common(OutputFormat::JSONL))),
        _ => None,
    }
}

/// A reader that has seen enough is no error, so the command keeps the status that it has earned.
pub(crate) fn allow_closed_pipe(result: Result<(), CommandError>) -> Result<(), CommandError> {
    match result {
        Err(CommandError::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}
