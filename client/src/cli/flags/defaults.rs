//! Shows the server's defaults as a user would type them. They are set in [`Config`] alone.

use std::sync::LazyLock;
use std::time::Duration;

use perfectplay_server::Config;

pub(crate) static TABLE_MEMORY: LazyLock<String> =
    LazyLock::new(|| size(Config::DEFAULTS.table_memory));
pub(crate) static MESSAGE_SIZE: LazyLock<String> =
    LazyLock::new(|| size(Config::DEFAULTS.max_message_size));
pub(crate) static STREAM_WINDOW: LazyLock<String> =
    LazyLock::new(|| size(Config::DEFAULTS.stream_window as usize));
pub(crate) static STALL_TIMEOUT: LazyLock<String> =
    LazyLock::new(|| time(Config::DEFAULTS.stall_timeout));
pub(crate) static CASE_TIME: LazyLock<String> =
    LazyLock::new(|| time(Config::DEFAULTS.limits.max_case_time));
pub(crate) static DRAIN: LazyLock<String> = LazyLock::new(|| time(Config::DEFAULTS.drain));

/// Unlike `ByteSize`, it never rounds: clap parses this text to get the value.
fn size(bytes: usize) -> String {
    match bytes.trailing_zeros() {
        20.. => format!("{}MiB", bytes >> 20),
        10.. => format!("{}KiB", bytes >> 10),
        _ => bytes.to_string(),
    }
}

fn time(time: Duration) -> String {
    humantime::format_duration(time).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::flags::values;

    #[test]
    fn a_default_parses_back_to_its_value() {
        for bytes in [0, 1_000, 1 << 10, (1 << 20) + 1, (1 << 20) + 1_024, 3 << 30] {
            assert_eq!(values::size(&size(bytes)), Ok(bytes as u64));
        }
        for duration in [0, 1_500, 90_000].map(Duration::from_millis) {
            assert_eq!(values::duration(&time(duration)), Ok(duration));
        }
    }
}
