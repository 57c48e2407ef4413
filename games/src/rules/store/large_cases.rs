//! Decides which cases may use much memory now.
//!
//! Large cases normally run side by side. One that runs out of memory beside others is tried again
//! alone, so that whether it is answered does not depend on what else was sent.

use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::Mutex;

#[derive(Default)]
pub(super) struct LargeCases(Mutex<Queue>);

#[derive(Default)]
struct Queue {
    side_by_side: usize,
    /// The numbers of those who wait to be alone, or are.
    alone: VecDeque<u64>,
    numbers_issued: u64,
    /// The case that is alone has run out of memory even so.
    is_strict: bool,
}

/// The right to be large, or a place in the queue for it. It is given up on drop.
pub(super) struct Permit {
    cases: Arc<LargeCases>,
    /// Its number in the queue, if it is to be alone.
    number: Option<u64>,
}

impl LargeCases {
    /// A permit to run beside others, unless someone wants to be alone.
    pub(super) fn join(self: &Arc<Self>) -> Option<Permit> {
        let mut queue = self.0.lock();
        if !queue.alone.is_empty() {
            return None;
        }
        queue.side_by_side += 1;
        Some(Permit { cases: Arc::clone(self), number: None })
    }

    /// A permit that becomes valid once the earlier ones are given up.
    pub(super) fn queue_alone(self: &Arc<Self>) -> Permit {
        let mut queue = self.0.lock();
        let number = queue.numbers_issued;
        queue.numbers_issued += 1;
        queue.alone.push_back(number);
        Permit { cases: Arc::clone(self), number: Some(number) }
    }

    /// Whether even cases of middling size must make room.
    pub(super) fn is_strict(&self) -> bool {
        self.0.lock().is_strict
    }
}

impl Permit {
    pub(super) fn is_for_alone(&self) -> bool {
        self.number.is_some()
    }

    pub(super) fn is_valid(&self) -> bool {
        let Some(number) = self.number else { return true };
        let queue = self.cases.0.lock();
        queue.side_by_side == 0 && queue.alone.front() == Some(&number)
    }

    /// For a valid permit to be alone. It lasts until that is dropped.
    pub(super) fn make_strict(&self) {
        self.cases.0.lock().is_strict = true;
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        let mut queue = self.cases.0.lock();
        match self.number {
            Some(number) => {
                queue.is_strict &= queue.alone.front() != Some(&number);
                queue.alone.retain(|&other| other != number);
            }
            None => queue.side_by_side -= 1,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn those_who_want_to_be_alone_wait_for_earlier_permits_and_hold_back_later_ones() {
        let cases = Arc::new(LargeCases::default());
        let running = [cases.join().unwrap(), cases.join().unwrap()];
        let [first, second] = [cases.queue_alone(), cases.queue_alone()];
        assert!(cases.join().is_none() && !first.is_valid());
        drop(running);
        assert!(first.is_valid() && !second.is_valid());
        first.make_strict();
        drop(cases.queue_alone());
        assert!(cases.is_strict());
        drop(first);
        assert!(second.is_valid() && cases.join().is_none() && !cases.is_strict());
        drop(second);
        assert!(cases.join().is_some());
    }
}
