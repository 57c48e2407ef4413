//! Serves problems whose programs read and write files of given names.

use std::path::Path;
use std::process::{Command, Stdio};
use std::str::FromStr;
use std::{fs, io};

use serde::{Deserialize, Serialize};

/// The names of a run's input and output in its folder. Without a name, the standard stream is used.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct NamedFiles {
    pub(crate) input: Option<String>,
    pub(crate) output: Option<String>,
}

impl FromStr for NamedFiles {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let name = |name: &str| match name.trim() {
            "-" => Ok(None),
            name if ["", ".", ".."].contains(&name) || name.contains(['/', ',']) => {
                Err("each name is that of a file with no folder, or - for the standard stream")
            }
            name => Ok(Some(name.to_owned())),
        };
        let (input, output) =
            text.split_once(',').ok_or("expected IN,OUT, such as input.txt,output.txt")?;
        Ok(Self { input: name(input)?, output: name(output)? })
    }
}

impl NamedFiles {
    /// Moves our standard input into the input file, so that `command` finds it only there.
    pub(super) fn provide_input(&self, folder: &Path, command: &mut Command) -> io::Result<()> {
        if let Some(name) = &self.input {
            io::copy(&mut io::stdin(), &mut fs::File::create(folder.join(name))?)?;
            command.stdin(Stdio::null());
        }
        Ok(())
    }
}

/// The size of a run's output file, if it has written one. A pipe or a link does not count, since
/// reading it might never end.
pub(super) fn size_of_output(path: &Path) -> Option<u64> {
    fs::symlink_metadata(path).ok().filter(fs::Metadata::is_file).map(|file| file.len())
}

/// Replaces what the run printed with the content of its output file. Returns whether there is one.
pub(super) fn collect_output(path: &Path, mut stdout: &fs::File) -> io::Result<bool> {
    if size_of_output(path).is_none() {
        return Ok(false);
    }
    stdout.set_len(0)?;
    io::Seek::rewind(&mut stdout)?;
    io::copy(&mut fs::File::open(path)?, &mut stdout)?;
    Ok(true)
}
