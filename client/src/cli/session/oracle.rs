//! A client for commands, which block: the judge's way to the solver.

use std::cell::RefCell;
use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;
use std::{panic, thread};

use futures_util::FutureExt;
use perfectplay_judge::run::check_threads;
use perfectplay_judge::{File, JudgeError, Row, Service, Step};
use perfectplay_proto::{ANALYZE, wire};
use perfectplay_solver::text::InputError;
use perfectplay_solver::{Analysis, Game, Position, Reader, Refusal, RefusalCode, Shape};
use tokio::runtime::Handle;
use tokio_util::sync::CancellationToken;
use tracing::level_filters::LevelFilter;

use super::feed::{Feed, Meter, Reading, Tag};
use super::interrupt;
use super::runtime::start_runtime;
use crate::cli::CommandError;
use crate::cli::flags::Solving;
use crate::cli::output::{ProgressDisplay, start_logging};
use crate::net::{Route, reach};
use crate::{Client, Error, pipeline};

/// No analysis takes this long, even behind a queue of long jobs.
const ANALYSIS_TIME: Duration = Duration::from_secs(300);
const ANALYSIS_ATTEMPTS: usize = 6;

pub(crate) struct Session {
    runtime: Handle,
    client: Client,
    reading: Reading,
    interrupt: CancellationToken,
    /// The route that analyses go by, or why there is none.
    analyst: RefCell<Option<Result<Arc<Route>, Error>>>,
}

impl Session {
    pub(crate) fn start(solving: &Solving) -> Result<Self, CommandError> {
        // Unasked, a client has nothing to log, and its start is most of a small job.
        if std::env::var_os("RUST_LOG").is_some() {
            start_logging(LevelFilter::WARN, false);
        }
        let builder = solving.connection.builder()?.method(solving.method);
        let runtime =
            start_runtime(1, builder.embedded.as_ref().map_or(0, |config| config.workers))?;
        let interrupt = CancellationToken::new();
        let client = runtime.block_on(async {
            interrupt::watch(interrupt.clone()).map_err(CommandError::cannot_start)?;
            interrupt
                .run_until_cancelled(builder.connect())
                .await
                .ok_or(CommandError::Interrupted)?
                .map_err(CommandError::from)
        })?;
        let reading = Reading {
            game: solving.game,
            limits: client.cluster.capacity.limits,
            method: solving.method,
        };
        Ok(Self { runtime, client, reading, interrupt, analyst: RefCell::default() })
    }

    /// Tokio panics or hangs if it cannot start a thread, so this first makes sure of those that a
    /// job needs. That adds a tenth to the time of a small `solve`, which therefore goes without.
    pub(crate) fn start_carefully(solving: &Solving) -> Result<Self, CommandError> {
        // One for I/O, one to read the inputs and one worker.
        check_threads(3).map_err(JudgeError::NoThreads)?;
        Self::start(solving)
    }

    /// For commands that block on a read with nothing unsaved, Ctrl-C can end the process at once.
    pub(crate) fn exit_on_interrupt(&self) {
        let interrupted = self.interrupt.clone().cancelled_owned();
        self.runtime
            .spawn(interrupted.map(|()| std::process::exit(interrupt::exit_status().into())));
    }

    fn wait<T>(&self, work: impl Future<Output = T>) -> Result<T, JudgeError> {
        self.runtime
            .block_on(self.interrupt.run_until_cancelled(work))
            .ok_or(JudgeError::Interrupted)
    }

    async fn call_analyze(
        &self,
        request: bytes::Bytes,
        position: &Position,
    ) -> Result<Result<Analysis, Refusal>, Error> {
        let mut attempts = 0;
        loop {
            let known = self.analyst.take();
            let route = match known {
                Some(route) => route,
                None => reach(&self.client.cluster.targets, self.client.cluster.retry_for)
                    .await
                    .map(|(route, _)| route),
            };
            let route = self.analyst.borrow_mut().insert(route).clone()?;
            attempts += 1;
            match route.unary(ANALYZE, request.clone(), ANALYSIS_TIME).await {
                Ok(reply) => {
                    return wire::read_analysis(&reply, position)
                        .map_err(|malformed| route.failed(&malformed.into()));
                }
                Err(error) if error.is_final() || attempts == ANALYSIS_ATTEMPTS => {
                    return Err(error);
                }
                Err(_) => drop(self.analyst.take()),
            }
        }
    }
}

impl Service for Session {
    fn solve(
        &self,
        inputs: Vec<File>,
        visit: &mut dyn FnMut(Step) -> io::Result<()>,
    ) -> Result<(), JudgeError> {
        let (sender, mut receiver) =
            self.runtime.block_on(async { pipeline::open(&self.client.cluster) });
        let meter = Arc::new(Meter::default());
        let (reading, runtime, feed_meter, bar_meter) =
            (self.reading, self.runtime.clone(), Arc::clone(&meter), Arc::clone(&meter));
        // It is not joined on the way out, since it may be waiting on a terminal.
        let feeder = thread::Builder::new()
            .spawn(move || {
                Feed { sender: sender.into(), reading, meter: &feed_meter, runtime }.run(&inputs)
            })
            .map_err(JudgeError::NoThreads)?;
        let _progress = ProgressDisplay::start("positions", move || bar_meter.measure());

        let mut rows = 0;
        loop {
            let ready = if self.is_interrupted() { None } else { receiver.next().now_or_never() };
            let chunk = match ready {
                Some(chunk) => chunk,
                None => {
                    visit(Step::Pause).map_err(JudgeError::Output)?;
                    self.wait(receiver.next())?
                }
            };
            let Some(chunk) = chunk else { break };
            for (tag, outcome) in chunk {
                rows += u64::from(!matches!(tag, Tag::EndOfFile));
                visit(match (tag, outcome) {
                    (Tag::Position(location, game, subtasks), Some(outcome)) => {
                        let outcome = outcome
                            .map(|answer| (subtasks, answer))
                            .map_err(|refusal| InputError::refused(location, &refusal));
                        Step::Row(Row { game: Some(game), outcome })
                    }
                    (Tag::Error(game, error), _) => Step::Row(Row { game, outcome: Err(*error) }),
                    _ => Step::EndOfFile,
                })
                .map_err(JudgeError::Output)?;
            }
            meter.done_rows.store(rows, Relaxed);
        }
        // If the reader died, the input only seemed to end.
        feeder.join().unwrap_or_else(|payload| panic::resume_unwind(payload));
        visit(Step::Pause).map_err(JudgeError::Output)
    }

    fn analyze(&self, position: &Position) -> Result<Analysis, Refusal> {
        Shape::of(position).admit_analysis(&self.reading.limits, self.client.cluster.method)?;
        let mut request = Vec::new();
        wire::write_position(&mut request, 0, position);
        wire::write_method(&mut request, self.client.cluster.method);
        self.client.cluster.capacity.admit(request.len())?;
        let unsolved = |cause: String| Refusal::new(RefusalCode::Unsolved, cause);
        let outcome = self
            .wait(self.call_analyze(request.into(), position))
            .map_err(|error| unsolved(error.to_string()))?;
        outcome.map_err(|error| unsolved(error.to_string()))?
    }

    fn game(&self) -> Option<Game> {
        self.reading.game
    }

    fn reader<'a>(&self, source: &'a mut dyn Read) -> Reader<&'a mut dyn Read> {
        self.reading.reader(source)
    }

    fn is_interrupted(&self) -> bool {
        self.interrupt.is_cancelled()
    }
}
