//! The memory and the time of one thread's work.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::thread;
use std::time::Duration;

use nix::time::{ClockId, clock_gettime};
use parking_lot::{Mutex, MutexGuard};

use super::{Budget, CANCEL_POLL, Cancel, Reservation, Stop};

/// Whoever runs the work, and may share the thread's time and the budget with other work.
pub trait Pace: Send + Sync {
    /// Called every [`STEPS_PER_PAUSE`](super::STEPS_PER_PAUSE) steps. The work stands still until it returns.
    fn pause(&self) -> Result<(), Stop>;

    /// Called while another worker is finding what this work needs.
    fn wait(&self) -> Result<(), Stop> {
        thread::sleep(CANCEL_POLL / 2);
        self.pause()
    }

    /// Called for each grant once the work holds over 1/64 of the budget.
    fn be_large(&self) -> Result<(), Stop> {
        Ok(())
    }

    /// Called while others hold the memory that the work needs. It is asked for again on success.
    fn wait_for_memory(&self) -> Result<(), Stop> {
        Err(Stop::Crowded)
    }
}

impl Pace for Cancel {
    fn pause(&self) -> Result<(), Stop> {
        self.check().map_err(|_| Stop::Cancelled)
    }
}

/// Decides how far work may go. Only one thread at a time uses it.
pub struct Allowance {
    budget: Arc<Budget>,
    pace: Arc<dyn Pace>,
    /// The work's own memory, and that of the shared things which it keeps from being evicted.
    held: AtomicUsize,
    fuel: AtomicU64,
    longest_time: Duration,
    /// The thread's processor time in nanoseconds at the first pause, or 0 until then.
    started: AtomicU64,
}

impl Allowance {
    /// Work may use `longest_time` of its thread's processor time, and any number of steps.
    pub fn new(budget: &Arc<Budget>, longest_time: Duration, pace: Arc<dyn Pace>) -> Arc<Self> {
        let (budget, fuel) = (Arc::clone(budget), u64::MAX.into());
        Arc::new(Self { budget, pace, held: 0.into(), fuel, longest_time, started: 0.into() })
    }

    /// Where its memory comes from.
    pub fn budget(&self) -> &Arc<Budget> {
        &self.budget
    }

    /// Gives the work its whole time again.
    #[inline]
    pub fn restart_clock(&self) {
        self.started.store(0, Relaxed);
    }

    /// The steps that the work may still take.
    pub fn fuel(&self) -> u64 {
        self.fuel.load(Relaxed)
    }

    /// Sets those steps.
    pub fn set_fuel(&self, steps: u64) {
        self.fuel.store(steps, Relaxed);
    }

    /// Counts `steps`, and takes a pause.
    pub(super) fn pause(&self, steps: u64) -> Result<(), Stop> {
        let left = self.fuel().checked_sub(steps);
        self.set_fuel(left.unwrap_or(0));
        left.ok_or(Stop::OutOfFuel)?;
        let now = clock_gettime(ClockId::CLOCK_THREAD_CPUTIME_ID).expect("Linux and macOS have it");
        let now = Duration::from(now).as_nanos() as u64 + 1;
        let started = self.started.compare_exchange(0, now, Relaxed, Relaxed).err().unwrap_or(now);
        if Duration::from_nanos(now.saturating_sub(started)) > self.longest_time {
            return Err(Stop::OutOfTime(self.longest_time));
        }
        self.pace.pause()
    }

    /// See [`Pace::wait`].
    pub(crate) fn wait(&self) -> Result<(), Stop> {
        self.pace.wait()
    }

    /// Locks `mutex`, whose holder may be in a pause.
    pub fn lock<'a, T>(&self, mutex: &'a Mutex<T>) -> Result<MutexGuard<'a, T>, Stop> {
        loop {
            match mutex.try_lock_for(Duration::from_micros(300)) {
                Some(guard) => return Ok(guard),
                None => self.wait()?,
            }
        }
    }

    /// Memory for something that the work leaves to others.
    pub fn reserve(&self, bytes: usize) -> Result<Reservation, Stop> {
        self.hold(bytes, bytes)?;
        self.release(bytes, 0);
        Ok(self.budget.reservation(bytes))
    }

    /// The most that the work could hold beyond what it does.
    pub(crate) fn room(&self) -> usize {
        self.budget.most_for_one.0.saturating_sub(self.held.load(Relaxed))
    }

    /// Holds `bytes` more, of which `new` come from the budget.
    pub(super) fn hold(&self, bytes: usize, new: usize) -> Result<(), Stop> {
        if bytes > self.room() {
            return Err(self.budget.most_for_one.1);
        }
        let held = self.held.load(Relaxed) + bytes;
        if held > self.budget.ceiling() / 64 {
            self.pace.be_large()?;
        }
        if new > 0 {
            while !self.budget.take(new, held) && !self.budget.make_room(new, held) {
                self.pace.wait_for_memory()?;
            }
            self.budget.ever_granted.fetch_add(new as u64, Relaxed);
        }
        self.held.fetch_add(bytes, Relaxed);
        Ok(())
    }

    /// Holds `bytes` less, of which `freed` go back to the budget.
    pub(super) fn release(&self, bytes: usize, freed: usize) {
        let held = self.held.fetch_sub(bytes, Relaxed);
        debug_assert!(bytes <= held, "more is returned than was taken");
        if freed > 0 {
            self.budget.give_back(freed);
        }
    }
}
