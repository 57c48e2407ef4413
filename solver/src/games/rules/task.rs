//! The work on one case, done in turns so that no case keeps a worker from others.
//!
//! What a case will cost is unknown beforehand. So it starts with a trial, which is brief and has
//! little memory, and goes on in turns if that was not enough. An attempt that meets a limit which
//! was not its own doing starts again, and the table keeps what it has finished.

use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::task::{Context, Poll, Waker};
use std::time::{Duration, Instant};

use perfectplay_rules::{Allowance, Data, Fallible};

use super::analyze::analyze;
use super::answer::answer;
use super::case::refusal;
use super::session::Workspace;
use super::store::Account;
use super::{Analysis, Intake, Session};
use crate::{Refusal, RefusalCode};

/// The length of a trial: a millisecond or two.
const TRIAL_POLLS: usize = 6;

type Attempt<I, T> = Pin<Box<dyn Future<Output = (Session<I>, Result<T, Refusal>)> + Send>>;

/// The work on the current case of a session. Dropping it frees what it holds.
pub struct Task<I, T> {
    attempt: Attempt<I, T>,
    start: fn(Session<I>) -> Attempt<I, T>,
    account: Arc<Account>,
    /// Whether the attempt has the limits of a trial, which stay for part of its work.
    began_as_trial: bool,
    /// Whether the attempt is known to need much memory.
    needs_pass: bool,
    time_used: Duration,
}

/// What a turn has come to.
pub enum Progress<I, T> {
    /// The session is free for its next case.
    Done(Session<I>, Result<T, Refusal>),
    /// It needs another turn.
    Running(Task<I, T>),
    /// It needs memory that other cases hold, so the next turn should come after a while.
    Waiting(Task<I, T>),
}

/// What a task finds.
trait Finding: Sized + Send + 'static {
    fn find(workspace: &mut Workspace, case: &Data) -> impl Future<Output = Fallible<Self>> + Send;

    /// The memory of it and of its encoded copy.
    fn bytes(&self) -> usize;
}

impl Finding for String {
    async fn find(workspace: &mut Workspace, case: &Data) -> Fallible<Self> {
        answer(workspace, case).await
    }

    fn bytes(&self) -> usize {
        2 * self.len()
    }
}

impl Finding for Analysis {
    async fn find(workspace: &mut Workspace, case: &Data) -> Fallible<Self> {
        analyze(workspace, case).await
    }

    fn bytes(&self) -> usize {
        2 * self.text_bytes()
    }
}

fn attempt<I: Intake, T: Finding>(mut session: Session<I>) -> Attempt<I, T> {
    Box::pin(async move {
        session.result_memory.shrink_to(4 << 10);
        let allowance: Arc<dyn Allowance> = session.account.clone();
        let case = match session.intake.case(&allowance) {
            Ok(case) => case,
            Err(refusal) => return (session, Err(refusal)),
        };
        let found = async {
            let found = T::find(session.workspace_for(case.source()).await?, case.data()).await?;
            session.result_memory.cover(found.bytes())?;
            Ok(found)
        };
        let outcome = found.await.map_err(|fault| refusal(&fault, case.source()));
        (session, outcome)
    })
}

impl<I: Intake> Session<I> {
    /// The work of answering the current case.
    pub fn answer(self) -> Task<I, String> {
        Task::new(self, attempt)
    }

    /// The work of analysing it.
    pub fn analyze(self) -> Task<I, Analysis> {
        Task::new(self, attempt)
    }
}

impl<I: Intake, T> Task<I, T> {
    fn new(session: Session<I>, start: fn(Session<I>) -> Attempt<I, T>) -> Self {
        let account = Arc::clone(&session.account);
        account.begin_attempt();
        let (attempt, time_used) = (start(session), Duration::ZERO);
        Self { attempt, start, account, began_as_trial: false, needs_pass: false, time_used }
    }

    /// A first turn that is brief whatever the rules do.
    pub fn try_briefly(mut self) -> Progress<I, T> {
        self.began_as_trial = true;
        self.account.is_trial.store(true, Relaxed);
        for _ in 0..TRIAL_POLLS {
            if let Poll::Ready((session, outcome)) = self.poll() {
                return self.end_attempt(session, outcome);
            }
        }
        // Cases that go on must not fill the memory that is kept for trials.
        if self.account.store.is_crowded() {
            self.account.must_give_way.store(true, Relaxed);
            if let Poll::Ready((session, outcome)) = self.poll() {
                return self.end_attempt(session, outcome);
            }
        }
        self.account.is_trial.store(false, Relaxed);
        Progress::Running(self)
    }

    /// A turn of about `length`. One long operation of the rules, such as a sort, may prolong it.
    pub fn take_turn(mut self, length: Duration) -> Progress<I, T> {
        let (started, used_before) = (Instant::now(), self.time_used);
        if self.needs_pass && !self.account.may_be_large() {
            return Progress::Waiting(self);
        }
        loop {
            let polled = self.poll();
            self.time_used = used_before + started.elapsed();
            if let Poll::Ready((session, outcome)) = polled {
                return self.end_attempt(session, outcome);
            }
            self.account.is_out_of_time.store(self.time_used > self.account.max_case_time, Relaxed);
            if self.time_used >= used_before + length {
                return Progress::Running(self);
            }
        }
    }

    /// Does about [`STEPS_PER_POLL`](perfectplay_rules::STEPS_PER_POLL) of the current attempt.
    pub(super) fn poll(&mut self) -> Poll<(Session<I>, Result<T, Refusal>)> {
        self.attempt.as_mut().poll(&mut Context::from_waker(Waker::noop()))
    }

    fn end_attempt(self, mut session: Session<I>, outcome: Result<T, Refusal>) -> Progress<I, T> {
        let (account, store) = (&self.account, &self.account.store);
        // The pass is kept to the end, so that the next case finds this one's memory free.
        let pass = account.pass.lock().take();
        let was_alone = pass.as_ref().is_some_and(|pass| pass.is_for_alone());
        let must_give_way = account.must_give_way.load(Relaxed);
        // An analysis that meets a limit goes on with fewer moves, but this limit is not its own.
        if !must_give_way
            && !outcome.as_ref().is_err_and(|refusal| refusal.code() == RefusalCode::OverLimit)
        {
            if account.working_bytes() > store.ceiling / 16 {
                session.workspace = None;
            }
            return Progress::Done(session, outcome);
        }
        let wanted_bytes =
            if account.is_trial.load(Relaxed) { None } else { account.wanted_bytes() };
        if let (Some(_), Some(workspace)) = (wanted_bytes, &mut session.workspace) {
            workspace.discard_last_game();
        }
        session.release();
        match wanted_bytes {
            Some(wanted) if was_alone || wanted > store.ceiling / 8 * 7 => {
                return Progress::Done(session, outcome);
            }
            Some(_) => *account.pass.lock() = Some(store.gate.queue_alone()),
            None if must_give_way => {}
            None if self.began_as_trial && !account.is_out_of_time.load(Relaxed) => {}
            None => return Progress::Done(session, outcome),
        }
        account.begin_attempt();
        // It waits for its pass while it holds nothing.
        let needs_pass = wanted_bytes.is_some() || (must_give_way && !self.began_as_trial);
        Progress::Running(Self {
            attempt: (self.start)(session),
            began_as_trial: false,
            needs_pass,
            ..self
        })
    }
}
