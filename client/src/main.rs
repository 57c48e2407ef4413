//! The `perfectplay` command.

/// glibc keeps the large buffers that each thread has freed, which would break the server's bound
/// on memory.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    perfectplay::run_command_line()
}
