//! The service, embedded or remote, as an oracle whose calls block.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::{panic, process, thread};

use futures_util::FutureExt;
use perfectplay_judge::{JudgeError, Oracle, PendingAnalysis, Producer, Queue, StreamItem, Tag};
use perfectplay_problem::{Limits, Method, Position, Refusal, RefusalCode};
use perfectplay_proto::wire::Outcome;
use perfectplay_search::Cancel;
use tokio::runtime::Handle;
use tokio_util::sync::CancellationToken;

use super::interrupt;
use crate::analyzer::Analyzer;
use crate::net::Cluster;
use crate::pipeline::{self, Receiver, Sender};

pub(crate) struct ServiceOracle {
    runtime: Handle,
    cluster: Cluster,
    interrupted: CancellationToken,
    interruption: Cancel,
    /// Each starts at its first use, and then keeps its links.
    pipeline: RefCell<Option<(Sender<()>, Receiver<()>)>>,
    analyzer: RefCell<Option<Analyzer>>,
}

impl ServiceOracle {
    pub(super) fn new(runtime: Handle, cluster: Cluster, interrupted: CancellationToken) -> Self {
        let interruption = Cancel::default();
        let flag = interruption.clone();
        runtime.spawn(interrupted.clone().cancelled_owned().map(move |()| flag.cancel()));
        Self {
            runtime,
            cluster,
            interrupted,
            interruption,
            pipeline: None.into(),
            analyzer: None.into(),
        }
    }

    /// For commands that block on a read with nothing unsaved, Ctrl-C can end the process at once.
    pub(crate) fn exit_on_interrupt(&self) {
        let interrupted = self.interrupted.clone().cancelled_owned();
        self.runtime.spawn(interrupted.map(|()| process::exit(interrupt::exit_status().into())));
    }

    /// Once it has been interrupted it always fails, so no later call sees half-done work.
    fn wait<T>(&self, work: impl Future<Output = T>) -> Result<T, JudgeError> {
        let done = self.runtime.block_on(self.interrupted.run_until_cancelled(work));
        done.ok_or(JudgeError::Interrupted)
    }

    fn open_pipeline<T>(&self) -> (Sender<T>, Receiver<T>) {
        let _context = self.runtime.enter();
        pipeline::open(&self.cluster)
    }
}

impl Oracle for ServiceOracle {
    fn solve(&self, positions: &[Position]) -> Result<Vec<Outcome>, JudgeError> {
        let mut pipeline = self.pipeline.borrow_mut();
        let (sender, receiver) = pipeline.get_or_insert_with(|| self.open_pipeline());
        let send = async {
            for position in positions {
                sender.send((), position);
                sender.has_room().await;
            }
            sender.flush();
        };
        let receive = async {
            let mut outcomes = Vec::with_capacity(positions.len());
            while outcomes.len() < positions.len() {
                let chunk = receiver.next().await.expect("the sender is kept beside it");
                outcomes.extend(chunk.filter_map(|((), outcome)| outcome));
            }
            outcomes
        };
        Ok(self.wait(async { tokio::join!(send, receive) })?.1)
    }

    /// It has a pipeline of its own, so that leaving early cancels the work, and so that no stream
    /// stays open while a long grading goes on.
    fn solve_stream(
        &self,
        produce: Producer,
        consume: &mut dyn FnMut(StreamItem) -> ControlFlow<()>,
    ) -> Result<(), JudgeError> {
        let (sender, mut receiver) = self.open_pipeline();
        let mut queue = BlockingSender { sender, runtime: self.runtime.clone() };
        // It is not joined on an early way out, since it may be waiting on a terminal.
        let producer = thread::Builder::new().spawn(move || produce(&mut queue));
        let producer = producer.map_err(JudgeError::NoThreads)?;
        loop {
            let ready = if self.is_interrupted() { None } else { receiver.next().now_or_never() };
            let chunk = match ready {
                Some(chunk) => chunk,
                None if consume(StreamItem::Pause).is_break() => return Ok(()),
                None => self.wait(receiver.next())?,
            };
            let Some(chunk) = chunk else { break };
            for (tag, outcome) in chunk {
                if consume(StreamItem::Tagged(tag, outcome)).is_break() {
                    return Ok(());
                }
            }
        }
        // If the producer died, the stream only seemed to end.
        producer.join().unwrap_or_else(|payload| panic::resume_unwind(payload));
        Ok(())
    }

    fn start_analysis(&self, position: &Position) -> PendingAnalysis<'_> {
        let mut analyzer = self.analyzer.borrow_mut();
        let analyzer = analyzer.get_or_insert_with(|| {
            let _context = self.runtime.enter();
            Analyzer::start(&self.cluster)
        });
        let analysis = analyzer.analyze(position.clone());
        Box::new(move || match self.wait(analysis) {
            Ok(outcome) => outcome,
            Err(interrupted) => Err(Refusal::new(RefusalCode::Unsolved, interrupted.to_string())),
        })
    }

    fn limits(&self) -> Limits {
        self.cluster.capacity.limits
    }

    fn method(&self) -> Method {
        self.cluster.method
    }

    fn is_interrupted(&self) -> bool {
        self.interrupted.is_cancelled()
    }

    fn interruption(&self) -> Cancel {
        self.interruption.clone()
    }
}

struct BlockingSender {
    sender: Sender<Tag>,
    runtime: Handle,
}

impl Queue for BlockingSender {
    fn send(&mut self, tag: Tag, position: Position) {
        self.sender.send(tag, &position);
    }

    fn note(&mut self, tag: Tag) {
        self.sender.note(tag);
    }

    fn flush(&mut self) {
        self.sender.flush();
    }

    fn has_room(&mut self) -> bool {
        self.sender.is_room_known() || self.runtime.block_on(self.sender.has_room())
    }
}
