//! The flags of every command that runs submitted programs.

use std::num::NonZero;
use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use clap::Args;
use perfectplay_judge::run::{Confinement, NamedFiles, Runner, WantedSettings};
use perfectplay_judge::{Compiler, File, Languages};
use perfectplay_problem::text::printable;

use super::values;
use crate::cli::CommandError;

#[derive(Args)]
pub(crate) struct Running {
    /// The processor time that one run may take [default: the package's, or 5s]
    #[arg(long, value_name = "TIME", value_parser = values::time_limit)]
    run_time_limit: Option<Duration>,
    /// The resident memory that one run may take [default: the package's, or 512MiB]
    #[arg(long, value_name = "SIZE", value_parser = values::memory_limit)]
    run_memory_limit: Option<u64>,
    /// The most that one run may write, to its streams and files [default: the package's, or 64MiB]
    #[arg(long, value_name = "SIZE", value_parser = values::size)]
    run_output_limit: Option<u64>,
    /// Let programs read this file or folder too; repeatable
    #[arg(long, value_name = "PATH", conflicts_with = "no_sandbox")]
    allow_read: Vec<PathBuf>,
    /// Run compilers and programs with all your rights
    #[arg(long)]
    no_sandbox: bool,
    /// With --no-sandbox, start each run of --run in a new folder too, instead of the current one
    #[arg(long)]
    run_fresh_folder: bool,
    /// Programs read and write these files; `-` keeps a standard stream
    #[arg(long, value_name = "IN,OUT", allow_hyphen_values = true)]
    files: Option<NamedFiles>,
    /// A TOML file that changes or extends the table of languages
    #[arg(long, value_name = "FILE", env = "PERFECTPLAY_LANGUAGES")]
    languages: Option<PathBuf>,
    /// The processor time that compiling one source may take [default: the package's, or 30s]
    #[arg(long, value_name = "TIME", value_parser = values::time_limit)]
    compile_time_limit: Option<Duration>,
    /// The resident memory that compiling one source may take [default: the package's, or 2GiB]
    #[arg(long, value_name = "SIZE", value_parser = values::memory_limit)]
    compile_memory_limit: Option<u64>,
    /// How many runs go on at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZero<u16>>,
}

impl Running {
    pub(crate) fn languages(&self) -> Result<Languages, CommandError> {
        Ok(Languages::load(self.languages.as_deref())?)
    }

    pub(crate) fn languages_file(&self) -> Option<File> {
        self.languages.as_deref().map(File::at)
    }

    pub(crate) fn compiler(&self) -> Compiler {
        Compiler::new(self.compile_time_limit, self.compile_memory_limit)
    }

    /// The sandbox hides the `private` paths even inside a folder that programs may read.
    pub(crate) fn runner(&self, private: Vec<PathBuf>) -> Result<Runner, CommandError> {
        for path in &self.allow_read {
            path.metadata().map_err(|error| {
                CommandError::Usage(format!(
                    "--allow-read {}: {error}",
                    printable(&path.to_string_lossy())
                ))
            })?;
        }
        let wanted = WantedSettings {
            time: self.run_time_limit,
            memory: self.run_memory_limit,
            output: self.run_output_limit,
            files: self.files.clone(),
        };
        let confinement = match self.no_sandbox {
            true => Confinement::None { has_fresh_folders: self.run_fresh_folder },
            false => Confinement::Sandbox { allowed: self.allow_read.clone(), private },
        };
        let jobs = self.jobs.map(Into::into).or_else(|| thread::available_parallelism().ok());
        Ok(Runner::new(wanted, confinement, jobs.map_or(1, usize::from)))
    }
}
