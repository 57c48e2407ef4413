//! What `-h` leaves to `--help`, and the form of a command's examples.

use clap::{Arg, Command};

/// The heading of the flags that reach a server in another process.
pub(crate) const REMOTE_SERVERS: &str = "Remote servers";
/// The heading of the flags that bound time, memory and sizes.
pub(crate) const RESOURCES: &str = "Resources";

/// Most commands have more of those two kinds of flag than of their own, and few runs need any.
pub(super) fn with_short_help(cli: Command) -> Command {
    let hide_if_shared = |flag: Arg| {
        let is_shared = matches!(flag.get_help_heading(), Some(REMOTE_SERVERS | RESOURCES));
        flag.hide_short_help(is_shared)
    };
    cli.mut_subcommands(|command| command.mut_args(hide_if_shared))
}

/// The end of a command's help. Each example is what it does, and the line to type.
pub(crate) fn examples(examples: &[(&str, &str)]) -> String {
    let entries = examples.iter().map(|(purpose, line)| format!("  # {purpose}\n  {line}"));
    format!("Examples:\n{}", Vec::from_iter(entries).join("\n"))
}
