//! The flags of every command that runs submitted programs.

use std::num::NonZero;
use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use clap::Args;
use perfectplay_judge::run::{NamedFiles, RunSettings, Runner};
use perfectplay_judge::{Compiler, File, Languages};

use super::values;
use crate::cli::CommandError;

#[derive(Args)]
pub(crate) struct Running {
    /// The wall-clock time that one run may take
    #[arg(long, value_name = "TIME", default_value = "5s", value_parser = values::time_limit)]
    run_time_limit: Duration,
    /// The resident memory that one run may take
    #[arg(long, value_name = "SIZE", default_value = "512MiB", value_parser = values::memory_limit)]
    run_memory_limit: u64,
    /// The most that one run may write, standard error included
    #[arg(long, value_name = "SIZE", default_value = "64MiB", value_parser = values::size)]
    run_output_limit: u64,
    /// Start each run of --run in a new folder of its own, instead of the current one
    #[arg(long)]
    run_fresh_folder: bool,
    /// Programs read and write these files, in a new folder; `-` keeps a standard stream
    #[arg(long, value_name = "IN,OUT", allow_hyphen_values = true)]
    files: Option<NamedFiles>,
    /// A TOML file that changes or extends the table of languages
    #[arg(long, value_name = "FILE", env = "PERFECTPLAY_LANGUAGES")]
    languages: Option<PathBuf>,
    /// The time that compiling one source may take
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = values::time_limit)]
    compile_time_limit: Duration,
    /// The resident memory that compiling one source may take
    #[arg(long, value_name = "SIZE", default_value = "2GiB", value_parser = values::memory_limit)]
    compile_memory_limit: u64,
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

    pub(crate) fn runner(&self) -> Runner {
        let settings = RunSettings {
            time: self.run_time_limit,
            memory: self.run_memory_limit,
            output: self.run_output_limit,
            has_fresh_folder: self.run_fresh_folder || self.files.is_some(),
            files: self.files.clone().unwrap_or_default(),
        };
        let jobs = self.jobs.map(Into::into).or_else(|| thread::available_parallelism().ok());
        Runner::new(settings, jobs.map_or(1, usize::from))
    }
}
