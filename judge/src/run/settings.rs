//! What a run may take, and where its input and output are.

use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// What one run may take, with all its processes.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct RunLimits {
    /// Processor time.
    pub(crate) time: Duration,
    /// Resident bytes.
    pub(crate) memory: u64,
    /// Bytes on standard output, on standard error and in files together.
    pub(crate) output: u64,
}

impl RunLimits {
    /// A program that sleeps uses no processor time, and must end all the same.
    pub(super) fn wall_time(&self) -> Duration {
        self.time * 2 + Duration::from_secs(1)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct RunSettings {
    pub(crate) limits: RunLimits,
    pub(crate) files: NamedFiles,
}

/// The settings that a user's flags or a package ask for.
#[derive(Clone, Debug, Default)]
pub struct WantedSettings {
    /// Processor time.
    pub time: Option<Duration>,
    /// Resident bytes.
    pub memory: Option<u64>,
    /// Bytes written.
    pub output: Option<u64>,
    /// What takes the place of the standard streams.
    pub files: Option<NamedFiles>,
}

impl WantedSettings {
    /// Fills the gaps from `other`.
    pub(crate) fn or(self, other: Self) -> Self {
        Self {
            time: self.time.or(other.time),
            memory: self.memory.or(other.memory),
            output: self.output.or(other.output),
            files: self.files.or(other.files),
        }
    }

    pub(super) fn or_defaults(&self) -> RunSettings {
        let limits = RunLimits {
            time: self.time.unwrap_or(Duration::from_secs(5)),
            memory: self.memory.unwrap_or(512 << 20),
            output: self.output.unwrap_or(64 << 20),
        };
        RunSettings { limits, files: self.files.clone().unwrap_or_default() }
    }
}

/// The names of a run's input and output in its folder. Without a name, the standard stream is used.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NamedFiles {
    pub(crate) input: Option<String>,
    pub(crate) output: Option<String>,
}

impl NamedFiles {
    pub(crate) fn new(input: Option<&str>, output: Option<&str>) -> Result<Self, &'static str> {
        let is_bad = |name: &str| ["", ".", ".."].contains(&name) || name.contains(['/', ',']);
        if input.into_iter().chain(output).any(is_bad) {
            return Err("each name is that of a file with no folder, or - for the standard stream");
        }
        Ok(Self { input: input.map(str::to_owned), output: output.map(str::to_owned) })
    }
}

impl FromStr for NamedFiles {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let names = text.split_once(',').ok_or("expected IN,OUT, such as input.txt,output.txt")?;
        let [input, output] =
            [names.0, names.1].map(|name| Some(name.trim()).filter(|&name| name != "-"));
        Self::new(input, output)
    }
}
