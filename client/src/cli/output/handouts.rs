//! What `grade` writes beside its report: a page for each student, and a gradebook.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use perfectplay_judge::report::Report;
use perfectplay_judge::{File, check_writable, is_web_page_of_ours};
use perfectplay_problem::text::printable;

use super::records::csv_line;
use super::{Destination, OutputFormat, ReportFormat, remark};
use crate::cli::CommandError;

/// File systems take names of 255 bytes.
const NAME_BYTES: usize = 200;

pub(crate) struct Handouts {
    pages: Option<PathBuf>,
    gradebook: Option<Destination>,
}

impl Handouts {
    /// Refuses at once what could not be written after a long grading.
    pub(crate) fn new<'a>(
        pages: Option<&Path>,
        gradebook: Option<&Path>,
        secrets: &[File],
        sources: impl Iterator<Item = &'a File>,
    ) -> Result<Self, CommandError> {
        if let Some(folder) = pages {
            let writable =
                fs::create_dir_all(folder).and_then(|()| check_writable(&folder.join(".page")));
            writable.map_err(|error| {
                let folder = folder.to_string_lossy();
                CommandError::Usage(format!("--pages {}: {error}", printable(&folder)))
            })?;
        }
        let csv = ReportFormat::Common(OutputFormat::CSV);
        let destination = |path| Destination::of_flag("--gradebook", path, csv, secrets, sources);
        let destination = gradebook.map(destination).transpose()?;
        if let Some(path) = gradebook.filter(|path| holds_something_else(path)) {
            return Err(CommandError::Usage(format!(
                "--gradebook {}: this file is not a gradebook of perfectplay's, or has columns added; name a new file",
                printable(&path.to_string_lossy())
            )));
        }
        Ok(Self { pages: pages.map(Path::to_owned), gradebook: destination })
    }

    /// An interrupted grading is not handed out.
    pub(crate) fn write(self, report: &Report, shows_tests: bool) -> Result<(), CommandError> {
        if report.stopped_at.is_some() {
            if self.pages.is_some() || self.gradebook.is_some() {
                remark("interrupted: no page or gradebook is written");
            }
            return Ok(());
        }
        if let Some(gradebook) = self.gradebook {
            gradebook
                .write_whole(&Vec::from_iter(report.gradebook().into_iter().flat_map(csv_line)))?;
        }
        let Some(folder) = self.pages else { return Ok(()) };
        let mut taken = HashSet::new();
        for (name, page) in report.own_pages(shows_tests) {
            Destination::at(page_path(&folder, name, &mut taken)).write_whole(page.as_bytes())?;
        }
        Ok(())
    }
}

/// A coach's own table may well have the name that comes to mind for a gradebook.
fn holds_something_else(path: &Path) -> bool {
    let is_ours = |mut table: csv::Reader<fs::File>| {
        table.headers().is_ok_and(|headings| Report::is_gradebook(headings.iter()))
    };
    path != "-"
        && path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0)
        && !csv::Reader::from_path(path).is_ok_and(is_ours)
}

/// No two differ only in letter case, which macOS ignores. The user has not named these files, so
/// only our own pages are replaced.
fn page_path(folder: &Path, submission: &str, taken: &mut HashSet<String>) -> PathBuf {
    let is_foreign = |path: &Path| {
        path.exists() && !fs::read_to_string(path).is_ok_and(|text| is_web_page_of_ours(&text))
    };
    let is_unsafe = |c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c);
    let plain = submission.trim_start_matches(['.', '/']).replace(is_unsafe, "_");
    let stem = if plain.is_empty() { "_" } else { &plain[..plain.floor_char_boundary(NAME_BYTES)] };
    let (mut name, mut number) = (format!("{stem}.html"), 1);
    while !taken.insert(name.to_lowercase()) || is_foreign(&folder.join(&name)) {
        number += 1;
        name = format!("{stem} ({number}).html");
    }
    folder.join(name)
}
