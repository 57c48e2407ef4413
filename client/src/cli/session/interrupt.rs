//! Ctrl-C, SIGTERM and SIGHUP, each of which asks a command to stop in good order.

use std::sync::OnceLock;
use std::time::Duration;
use std::{io, process};

use futures_util::future::select_all;
use tokio::signal::unix::{Signal, SignalKind, signal};
use tokio_util::sync::CancellationToken;

use crate::cli::Exit;

/// Whoever sends SIGTERM or SIGHUP may not send a second, and a command can be stuck on a pipe.
const STOP_WAIT: Duration = Duration::from_secs(10);

static FIRST: OnceLock<SignalKind> = OnceLock::new();

/// The status of an interrupted command: 128 and the signal's number, as a shell would report it.
pub(crate) fn exit_status() -> u8 {
    FIRST.get().map_or(Exit::Interrupted as u8, |kind| 128 + kind.as_raw_value() as u8)
}

/// Cancels `token` at the first signal, and ends the process at the second. It needs a runtime.
pub(crate) fn watch(token: CancellationToken) -> io::Result<()> {
    let mut kinds = vec![SignalKind::interrupt(), SignalKind::terminate()];
    if !is_hangup_ignored() {
        kinds.push(SignalKind::hangup());
    }
    let mut signals = kinds.iter().map(|&kind| signal(kind)).collect::<io::Result<Vec<_>>>()?;
    tokio::spawn(async move {
        let first = kinds[next(&mut signals).await];
        FIRST.get_or_init(|| first);
        token.cancel();
        if first == SignalKind::interrupt() {
            next(&mut signals).await;
        } else {
            // A closing terminal, and `timeout`, send theirs twice.
            let _ = tokio::time::timeout(STOP_WAIT, signals[0].recv()).await;
        }
        process::exit(exit_status().into());
    });
    Ok(())
}

/// The index of the next signal to arrive.
async fn next(signals: &mut [Signal]) -> usize {
    select_all(signals.iter_mut().map(|signal| Box::pin(signal.recv()))).await.1
}

/// Under `nohup` it is, and a handler would undo that.
fn is_hangup_ignored() -> bool {
    #[cfg(target_os = "linux")]
    if let Ok(status) = procfs::process::Process::myself().and_then(|process| process.status()) {
        return status.sigign & 1 == 1;
    }
    // Elsewhere only unsafe code can ask, but a child inherits the setting.
    let survived = process::Command::new("/bin/sh").args(["-c", "kill -HUP $$"]).status();
    survived.is_ok_and(|status| status.success())
}
