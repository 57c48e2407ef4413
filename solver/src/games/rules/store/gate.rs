//! Decides which cases may use much memory now.
//!
//! Large cases normally run side by side. One that runs out of memory beside others is tried again
//! alone, so that whether it is answered does not depend on what else was sent.

use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::Mutex;

#[derive(Default)]
pub(crate) struct Gate(Mutex<Holders>);

#[derive(Default)]
struct Holders {
    side_by_side: usize,
    /// The numbers of those who wait to be alone, or are.
    alone: VecDeque<u64>,
    numbers_issued: u64,
}

/// A large case's place at the gate. It is given up on drop.
pub(crate) struct Pass {
    gate: Arc<Gate>,
    /// Its number in the queue, if it is to be alone.
    number: Option<u64>,
}

impl Gate {
    /// A pass to run beside others, unless someone wants to be alone.
    pub(crate) fn join(self: &Arc<Self>) -> Option<Pass> {
        let mut holders = self.0.lock();
        if !holders.alone.is_empty() {
            return None;
        }
        holders.side_by_side += 1;
        Some(Pass { gate: Arc::clone(self), number: None })
    }

    /// A pass that becomes valid once the earlier ones are given up.
    pub(crate) fn queue_alone(self: &Arc<Self>) -> Pass {
        let mut holders = self.0.lock();
        let number = holders.numbers_issued;
        holders.numbers_issued += 1;
        holders.alone.push_back(number);
        Pass { gate: Arc::clone(self), number: Some(number) }
    }
}

impl Pass {
    pub(crate) fn is_for_alone(&self) -> bool {
        self.number.is_some()
    }

    pub(crate) fn is_valid(&self) -> bool {
        let Some(number) = self.number else { return true };
        let holders = self.gate.0.lock();
        holders.side_by_side == 0 && holders.alone.front() == Some(&number)
    }
}

impl Drop for Pass {
    fn drop(&mut self) {
        let mut holders = self.gate.0.lock();
        match self.number {
            Some(number) => holders.alone.retain(|&other| other != number),
            None => holders.side_by_side -= 1,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn those_who_want_to_be_alone_wait_for_earlier_passes_and_hold_back_later_ones() {
        let gate = Arc::new(Gate::default());
        let running = [gate.join().unwrap(), gate.join().unwrap()];
        let [first, second] = [gate.queue_alone(), gate.queue_alone()];
        assert!(gate.join().is_none() && !first.is_valid());
        drop(running);
        assert!(first.is_valid() && !second.is_valid());
        drop(first);
        assert!(second.is_valid() && gate.join().is_none());
        drop(second);
        assert!(gate.join().is_some());
    }
}
