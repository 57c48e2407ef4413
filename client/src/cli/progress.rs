//! The progress bar, which shows only on a terminal and only once the work has proved long.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use parking_lot::Mutex;

const DELAY: Duration = Duration::from_millis(700);
const REDRAW: Duration = Duration::from_millis(100);

static SHOWN: Mutex<Option<ProgressBar>> = Mutex::new(None);

/// Keeps the bar out of the way of other output to the terminal.
pub(super) fn hide_while<T>(write: impl FnOnce() -> T) -> T {
    match &*SHOWN.lock() {
        Some(bar) => bar.suspend(write),
        None => write(),
    }
}

/// Removes the bar on drop.
pub(super) struct Progress(Option<(mpsc::Sender<()>, JoinHandle<()>)>);

impl Progress {
    /// `measure` gives the work that is done and the total, or nothing while none is outstanding.
    pub(super) fn start(
        unit: &'static str,
        measure: impl Fn() -> Option<(u64, u64)> + Send + 'static,
    ) -> Self {
        if !io::stderr().is_terminal() {
            return Self(None);
        }
        let (stop, stopped) = mpsc::channel();
        let draw = move || {
            let mut busy_for = Duration::ZERO;
            while stopped.recv_timeout(REDRAW) == Err(RecvTimeoutError::Timeout) {
                let counts = measure();
                busy_for = counts.map_or(Duration::ZERO, |_| busy_for + REDRAW);
                show(counts.filter(|_| busy_for >= DELAY), unit);
            }
            show(None, unit);
        };
        Self(Some((stop, thread::spawn(draw))))
    }
}

fn show(counts: Option<(u64, u64)>, unit: &'static str) {
    let mut shown = SHOWN.lock();
    let Some((done, total)) = counts else {
        return shown.take().iter().for_each(ProgressBar::finish_and_clear);
    };
    let bar = shown.get_or_insert_with(|| {
        let style = ProgressStyle::with_template(
            "{spinner} {wide_bar} {human_pos}/{human_len} {msg}, {eta} left",
        );
        ProgressBar::new(total).with_style(style.expect("the template is valid")).with_message(unit)
    });
    bar.set_length(total);
    bar.set_position(done);
    bar.tick();
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.0.take() {
            drop(stop);
            let _ = thread.join();
        }
    }
}
