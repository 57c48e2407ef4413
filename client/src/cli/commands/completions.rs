//! `completions`: prints a shell's completion script.

use clap::Args;

use crate::cli::output::Destination;
use crate::cli::{CommandError, Exit, help};

const EXAMPLES: &[(&str, &str)] =
    &[("Save the script for bash", "perfectplay completions bash > perfectplay.bash")];

#[derive(Args)]
#[command(after_help = help::examples(EXAMPLES))]
pub(crate) struct CompletionsArgs {
    /// The shell
    shell: clap_complete::Shell,
}

pub(super) fn completions(
    args: CompletionsArgs,
    mut commands: clap::Command,
) -> Result<Exit, CommandError> {
    // The generator panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut commands, "perfectplay", &mut script);
    Destination::STDOUT.write_whole(&script).map(|()| Exit::Ok)
}
