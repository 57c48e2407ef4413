//! The work on one case, done in turns so that no case keeps a worker from others.
//!
//! What a case will cost is unknown beforehand. So it starts with a trial, which is brief and has
//! little memory, and goes on in turns if that was not enough. An attempt that meets a limit which
//! was not its own doing starts again, and the table keeps what it has finished.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};
use std::time::{Duration, Instant};

use perfectplay_problem::{Analysis, Case, Refusal, RefusalCode};
use perfectplay_rules::{Allowance, Fallible};

use super::analyze::analyze;
use super::answer::answer;
use super::refusal::refusal;
use super::session::Workspace;
use super::store::{CaseBudget, Shortage};
use super::{CaseSource, Session};

/// The length of a trial: a millisecond or two.
const TRIAL_POLLS: usize = 6;

type Attempt<I, T> = Pin<Box<dyn Future<Output = (Session<I>, Result<T, Refusal>)> + Send>>;

/// The work on the current case of a session. Dropping it frees what it holds.
pub struct Task<I, T> {
    attempt: Attempt<I, T>,
    start: fn(Session<I>) -> Attempt<I, T>,
    budget: Arc<CaseBudget>,
    /// Whether the attempt may meet a limit that a fresh one would not: it has begun as a trial, or
    /// with much memory left over from the last case.
    is_hampered: bool,
    /// Whether the attempt is known to need much memory.
    needs_permit: bool,
    time_used: Duration,
    /// Since when it has been trying again for memory that others keep.
    short_since: Option<Instant>,
}

/// What follows an attempt.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Next {
    End,
    Again,
    AgainLater,
    AgainWithPermit,
    AgainAlone,
}

/// What a turn has come to.
pub enum Progress<I, T> {
    /// The session is free for its next case.
    Done(Session<I>, Result<T, Refusal>),
    /// It needs another turn.
    Running(Task<I, T>),
    /// It needs memory that other cases hold, or values that they are finding. So the next turn
    /// should come after a while.
    Waiting(Task<I, T>),
}

/// What a task gives.
trait Output: Sized + Send + 'static {
    fn find(workspace: &mut Workspace, case: &Case) -> impl Future<Output = Fallible<Self>> + Send;

    /// The memory of it and of its encoded copy.
    fn bytes(&self) -> usize;
}

impl Output for String {
    async fn find(workspace: &mut Workspace, case: &Case) -> Fallible<Self> {
        answer(workspace, case.data()).await
    }

    fn bytes(&self) -> usize {
        2 * self.len()
    }
}

impl Output for Analysis {
    async fn find(workspace: &mut Workspace, case: &Case) -> Fallible<Self> {
        analyze(workspace, case).await
    }

    fn bytes(&self) -> usize {
        2_000 * (self.moves.len() + self.best_line.len())
    }
}

fn attempt<I: CaseSource, T: Output>(mut session: Session<I>) -> Attempt<I, T> {
    Box::pin(async move {
        session.result_memory.shrink_to(4 << 10);
        let allowance: Arc<dyn Allowance> = session.budget.clone();
        let case = match session.cases.case(&allowance) {
            Ok(case) => case,
            Err(refusal) => return (session, Err(refusal)),
        };
        let found = async {
            let found = T::find(session.workspace_for(case.source()).await?, &case).await?;
            session.result_memory.cover(found.bytes())?;
            Ok(found)
        };
        let outcome = found.await.map_err(|fault| refusal(&fault, case.source()));
        if let Some(workspace) = &mut session.workspace {
            workspace.end_case();
        }
        (session, outcome)
    })
}

impl<I: CaseSource> Session<I> {
    /// The work of answering the current case.
    pub fn answer(self) -> Task<I, String> {
        Task::new(self, attempt)
    }

    /// The work of analysing it.
    pub fn analyze(self) -> Task<I, Analysis> {
        Task::new(self, attempt)
    }
}

impl<I: CaseSource, T> Task<I, T> {
    fn new(session: Session<I>, start: fn(Session<I>) -> Attempt<I, T>) -> Self {
        let budget = Arc::clone(&session.budget);
        budget.begin_attempt();
        let (is_hampered, attempt, time_used) =
            (budget.holds_much(), start(session), Duration::ZERO);
        Self {
            attempt,
            start,
            budget,
            is_hampered,
            needs_permit: false,
            time_used,
            short_since: None,
        }
    }

    /// A first turn that is brief whatever the rules do.
    pub fn try_briefly(mut self) -> Progress<I, T> {
        self.is_hampered = true;
        self.budget.begin_trial();
        for _ in 0..TRIAL_POLLS {
            if let Poll::Ready((session, outcome)) = self.poll() {
                return self.end_attempt(session, outcome);
            }
        }
        self.budget.end_trial();
        // If it must give back its memory, it does so now and not after a wait for a worker.
        if self.budget.shortage().is_some()
            && let Poll::Ready((session, outcome)) = self.poll()
        {
            return self.end_attempt(session, outcome);
        }
        Progress::Running(self)
    }

    /// A turn of about `length`. One long operation of the rules, such as a sort, may prolong it.
    pub fn take_turn(mut self, length: Duration) -> Progress<I, T> {
        let (started, used_before) = (Instant::now(), self.time_used);
        // It waits for its permit before it holds anything.
        if self.needs_permit && !self.budget.may_be_large() {
            return Progress::Waiting(self);
        }
        loop {
            let polled = self.poll();
            self.time_used = used_before + started.elapsed();
            if let Poll::Ready((session, outcome)) = polled {
                return self.end_attempt(session, outcome);
            }
            if self.is_out_of_time() {
                self.budget.note_out_of_time();
            }
            if self.budget.take_wish_to_wait() {
                return Progress::Waiting(self);
            }
            if self.time_used >= used_before + length {
                return Progress::Running(self);
            }
        }
    }

    /// Does about [`STEPS_PER_POLL`](perfectplay_rules::STEPS_PER_POLL) of the current attempt.
    pub(super) fn poll(&mut self) -> Poll<(Session<I>, Result<T, Refusal>)> {
        self.attempt.as_mut().poll(&mut Context::from_waker(Waker::noop()))
    }

    fn is_out_of_time(&self) -> bool {
        self.time_used > self.budget.max_case_time
    }

    fn next_after(&self, is_over_limit: bool) -> Next {
        let has_waited_enough =
            self.short_since.is_some_and(|since| since.elapsed() > self.budget.max_case_time);
        match self.budget.shortage() {
            _ if self.is_out_of_time() || has_waited_enough => Next::End,
            Some(Shortage::Trial) => Next::Again,
            Some(Shortage::NoPermit) => Next::AgainWithPermit,
            Some(Shortage::SmallBesideOthers) => Next::AgainLater,
            Some(Shortage::LargeBesideOthers) => Next::AgainAlone,
            None | Some(Shortage::OwnSize) if is_over_limit && self.is_hampered => Next::Again,
            None | Some(Shortage::OwnSize) => Next::End,
        }
    }

    fn end_attempt(
        mut self,
        mut session: Session<I>,
        outcome: Result<T, Refusal>,
    ) -> Progress<I, T> {
        let is_over_limit =
            outcome.as_ref().is_err_and(|refusal| refusal.code() == RefusalCode::OverLimit);
        let next = self.next_after(is_over_limit);
        let has_filled_memory =
            matches!(self.budget.shortage(), Some(Shortage::LargeBesideOthers | Shortage::OwnSize));
        if let (true, Some(workspace)) = (has_filled_memory, &mut session.workspace) {
            workspace.discard_last_game();
        }
        // Its memory goes before its permit, so that the next case finds that memory free.
        if is_over_limit || next != Next::End {
            session.release();
        }
        let must_wait = match next {
            Next::End => {
                self.budget.give_up_permit();
                return Progress::Done(session, outcome);
            }
            Next::Again | Next::AgainWithPermit => false,
            Next::AgainLater => true,
            Next::AgainAlone => self.budget.ask_to_be_alone(),
        };
        self.budget.begin_attempt();
        self.attempt = (self.start)(session);
        self.is_hampered = false;
        self.needs_permit |= matches!(next, Next::AgainWithPermit | Next::AgainAlone);
        if must_wait {
            self.short_since.get_or_insert_with(Instant::now);
            return Progress::Waiting(self);
        }
        Progress::Running(self)
    }
}
