//! The `perfectplay` command.

fn main() -> std::process::ExitCode {
    perfectplay::run_command_line()
}
