//! The progress bar, which shows only on a terminal and only once the work has proved long.

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use parking_lot::Mutex;
use perfectplay_judge::{Measure, Progress};

const DELAY: Duration = Duration::from_millis(700);
const REDRAW: Duration = Duration::from_millis(100);

static SHOWN: Mutex<Option<ProgressBar>> = Mutex::new(None);

/// Keeps the bar out of the way of other output to the terminal.
pub(crate) fn hide_while<T>(write: impl FnOnce() -> T) -> T {
    match &*SHOWN.lock() {
        Some(bar) => bar.suspend(write),
        None => write(),
    }
}

/// Removes the bar on drop.
pub(crate) struct ProgressDisplay(Option<(mpsc::Sender<()>, JoinHandle<()>)>);

impl ProgressDisplay {
    pub(crate) fn start(progress: Arc<Progress>) -> Self {
        if !io::stderr().is_terminal() {
            return Self(None);
        }
        let (stop, stopped) = mpsc::channel();
        let draw = move || {
            let (mut unit, mut busy_for) = (None, Duration::ZERO);
            while stopped.recv_timeout(REDRAW) == Err(RecvTimeoutError::Timeout) {
                let measure = progress.measure();
                let new_unit = measure.map(|measure| measure.unit);
                if new_unit != unit {
                    (unit, busy_for) = (new_unit, Duration::ZERO);
                }
                busy_for += REDRAW;
                show(if busy_for >= DELAY { measure } else { None });
            }
            show(None);
        };
        // The work matters more than its bar.
        Self(thread::Builder::new().spawn(draw).ok().map(|thread| (stop, thread)))
    }
}

fn show(measure: Option<Measure>) {
    let mut shown = SHOWN.lock();
    let Some(Measure { unit, done, total }) = measure else {
        if let Some(bar) = shown.take() {
            bar.finish_and_clear();
        }
        return;
    };
    let template = match total {
        None => "{spinner} {human_pos} {msg}",
        Some(_) if done == 0 => "{spinner} {wide_bar} 0/{human_len} {msg}",
        Some(_) => "{spinner} {wide_bar} {human_pos}/{human_len} {msg}, {eta} left",
    };
    let bar = shown.get_or_insert_with(|| {
        // Work done before the bar appeared would pass for a burst of speed.
        let bar = ProgressBar::no_length().with_message(unit).with_position(done);
        bar.reset_eta();
        bar
    });
    bar.set_style(ProgressStyle::with_template(template).expect("the template is valid"));
    bar.update(|state| {
        state.set_len(total.unwrap_or(done));
        state.set_pos(done);
    });
}

impl Drop for ProgressDisplay {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.0.take() {
            drop(stop);
            let _ = thread.join();
        }
    }
}
