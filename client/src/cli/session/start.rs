//! Sets up what a command needs to solve: a runtime, a client, a watch for Ctrl-C, a progress bar.

use std::sync::Arc;

use perfectplay_judge::run::check_threads;
use perfectplay_judge::{FileSolver, JudgeError, Progress};
use perfectplay_problem::{GameId, Problem};
use tokio_util::sync::CancellationToken;
use tracing::level_filters::LevelFilter;

use super::oracle::ServiceOracle;
use super::{interrupt, start_runtime};
use crate::cli::CommandError;
use crate::cli::flags::Solving;
use crate::cli::output::{ProgressDisplay, start_logging};

/// Dropping it removes the progress bar.
pub(crate) struct Session {
    pub(crate) oracle: ServiceOracle,
    pub(crate) problem: Option<Arc<dyn Problem>>,
    progress: Arc<Progress>,
    _display: ProgressDisplay,
}

impl Session {
    pub(crate) fn start(solving: &Solving) -> Result<Self, CommandError> {
        // Unasked, a client has nothing to log, and its start is most of a small job.
        if std::env::var_os("RUST_LOG").is_some() {
            start_logging(LevelFilter::WARN, false);
        }
        let problem = solving.problem()?;
        let builder = solving.connection.builder()?.method(solving.method);
        let runtime =
            start_runtime(1, builder.embedded.as_ref().map_or(0, |config| config.workers))?;
        let interrupted = CancellationToken::new();
        let client = runtime.block_on(async {
            interrupt::watch(interrupted.clone()).map_err(CommandError::cannot_start)?;
            match interrupted.run_until_cancelled(builder.connect()).await {
                Some(connected) => Ok(connected?),
                None => Err(CommandError::Interrupted),
            }
        })?;
        if problem.as_ref().is_some_and(|problem| problem.game() == GameId::Rules) {
            let admitted = client.cluster.capacity.limits.admit_rules();
            admitted.map_err(|refusal| CommandError::Usage(refusal.to_string()))?;
        }
        let progress = Arc::new(Progress::default());
        Ok(Self {
            oracle: ServiceOracle::new(runtime, client.cluster, interrupted),
            problem,
            _display: ProgressDisplay::start(Arc::clone(&progress)),
            progress,
        })
    }

    /// Tokio panics or hangs if it cannot start a thread, so this first makes sure of those that a
    /// job needs. That adds a tenth to the time of a small `solve`, which therefore goes without.
    pub(crate) fn start_carefully(solving: &Solving) -> Result<Self, CommandError> {
        // One for I/O, one to read the inputs, one worker, and one for a long case.
        check_threads(4).map_err(JudgeError::NoThreads)?;
        Self::start(solving)
    }

    pub(crate) fn solver(&self) -> FileSolver<'_> {
        FileSolver {
            oracle: &self.oracle,
            problem: self.problem.as_ref(),
            progress: &self.progress,
            finds_subtasks: false,
        }
    }

    pub(crate) fn game(&self) -> Option<GameId> {
        self.problem.as_ref().map(|problem| problem.game())
    }
}
