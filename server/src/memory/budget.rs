//! Shares of what all callers compete for: bytes and call slots.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::oneshot;
use tokio::time::Instant;

use super::{Caller, Owner};

/// A fixed stock. It is handed out in the order of asking, except that a caller who already holds
/// half of it comes last.
pub(crate) struct Quota {
    size: usize,
    stock: Mutex<Stock>,
}

/// A part of a [`Quota`], given back on drop.
pub(crate) struct Grant {
    budget: Arc<Quota>,
    owner: Owner,
    amount: usize,
}

#[derive(Default)]
struct Stock {
    used: usize,
    /// It lists only those who hold something.
    by_owner: BTreeMap<Owner, usize>,
    queue: VecDeque<Waiter>,
}

struct Waiter {
    owner: Owner,
    amount: usize,
    since: Instant,
    grant: oneshot::Sender<Grant>,
}

impl Stock {
    fn take(&mut self, owner: Owner, amount: usize) {
        if amount > 0 {
            self.used += amount;
            *self.by_owner.entry(owner).or_default() += amount;
        }
    }

    fn give_back(&mut self, owner: Owner, amount: usize) {
        self.used -= amount;
        match self.by_owner.get_mut(&owner) {
            Some(held) if *held > amount => *held -= amount,
            _ => _ = self.by_owner.remove(&owner),
        }
    }

    /// What `first` holds, together with the newer calls of its caller.
    fn held_from(&self, first: Owner) -> usize {
        let last = Owner { number: u64::MAX, ..first };
        self.by_owner.range(first..=last).map(|(_, amount)| amount).sum()
    }

    fn held_by(&self, caller: Caller) -> usize {
        self.held_from(Owner { caller, number: 0 })
    }

    /// Whether its caller has nothing yet, or would still have at most `half`.
    fn is_modest(&self, waiter: &Waiter, half: usize) -> bool {
        let held = self.held_by(waiter.owner.caller);
        held == 0 || held + waiter.amount <= half
    }
}

impl Quota {
    pub(crate) fn new(size: usize) -> Arc<Self> {
        Arc::new(Self { size, stock: Mutex::default() })
    }

    /// Takes `amount`, unless that is more than is free or passes those who wait.
    pub(crate) fn try_lease(self: &Arc<Self>, owner: Owner, amount: usize) -> Option<Grant> {
        let mut stock = self.stock.lock();
        (stock.queue.is_empty() && amount <= self.size - stock.used).then(|| {
            stock.take(owner, amount);
            Grant { budget: Arc::clone(self), owner, amount }
        })
    }

    /// Waits for `amount`, or for the whole stock if that is less.
    pub(crate) async fn lease(self: &Arc<Self>, owner: Owner, amount: usize) -> Grant {
        struct Place<'a>(&'a Arc<Quota>, oneshot::Receiver<Grant>);
        impl Drop for Place<'_> {
            fn drop(&mut self) {
                self.1.close();
                self.0.change(|stock| stock.queue.retain(|waiter| !waiter.grant.is_closed()));
            }
        }
        let (grant, granted) = oneshot::channel();
        let waiter = Waiter { owner, amount: amount.min(self.size), since: Instant::now(), grant };
        self.change(|stock| stock.queue.push_back(waiter));
        let mut place = Place(self, granted);
        (&mut place.1).await.expect("a waiter leaves the queue only with its lease")
    }

    /// Makes a change to the stock, and then serves the waiters who can be served.
    fn change(self: &Arc<Self>, change: impl FnOnce(&mut Stock)) {
        let (mut stock, mut served) = (self.stock.lock(), Vec::new());
        change(&mut stock);
        loop {
            let is_modest = |waiter: &Waiter| stock.is_modest(waiter, self.size / 2);
            let next = stock.queue.iter().position(is_modest).unwrap_or(0);
            match stock.queue.get(next) {
                Some(&Waiter { owner, amount, .. }) if stock.used + amount <= self.size => {
                    stock.take(owner, amount);
                    served.extend(stock.queue.remove(next));
                }
                _ => break,
            }
        }
        // A lease whose waiter has left is dropped here, which takes the lock again.
        drop(stock);
        for Waiter { owner, amount, grant, .. } in served {
            let _ = grant.send(Grant { budget: Arc::clone(self), owner, amount });
        }
    }

    pub(crate) fn size(&self) -> usize {
        self.size
    }

    pub(crate) fn in_use(&self) -> usize {
        self.stock.lock().used
    }

    pub(crate) fn held_by(&self, caller: Caller) -> usize {
        self.stock.lock().held_by(caller)
    }

    /// How many wait in all, and how many of those are `caller`'s.
    pub(crate) fn waiting(&self, caller: Caller) -> (usize, usize) {
        let queue = &self.stock.lock().queue;
        (queue.len(), queue.iter().filter(|waiter| waiter.owner.caller == caller).count())
    }

    /// Whether `owner` holds a part while another waits for one.
    pub(crate) fn is_wanted_from(&self, owner: Owner) -> bool {
        let stock = self.stock.lock();
        stock.by_owner.contains_key(&owner) && stock.queue.iter().any(|other| other.owner != owner)
    }

    /// Whether `owner` must give up its part to other callers who have waited for `patience`. It
    /// must if its caller holds over half, or holds the most while one of them has nothing. A caller
    /// loses its newest parts first, and never its oldest.
    pub(crate) fn is_over_share(&self, owner: Owner, patience: Duration) -> bool {
        let (stock, half) = (self.stock.lock(), self.size / 2);
        let Some(&own) = stock.by_owner.get(&owner) else { return false };
        let owed = stock.queue.iter().filter(|waiter| {
            waiter.owner.caller != owner.caller
                && waiter.since.elapsed() >= patience
                && stock.is_modest(waiter, half)
        });
        let newer = stock.held_from(owner) - own;
        let kept = stock.held_by(owner.caller) - newer;
        let wanted = if kept > half {
            owed.map(|waiter| waiter.amount).sum()
        } else {
            let largest = || stock.by_owner.keys().max_by_key(|&&first| stock.held_from(first));
            let mut newcomers = owed.filter(|waiter| stock.held_by(waiter.owner.caller) == 0);
            match newcomers.next() {
                Some(first) if largest().is_some_and(|it| it.caller == owner.caller) => {
                    first.amount
                }
                _ => 0,
            }
        };
        self.size - stock.used + newer < wanted && kept > own
    }
}

impl Grant {
    pub(crate) fn amount(&self) -> usize {
        self.amount
    }

    pub(crate) fn budget(&self) -> &Quota {
        &self.budget
    }

    pub(crate) fn owner(&self) -> Owner {
        self.owner
    }

    /// Gives back all but `amount`.
    pub(crate) fn shrink_to(&mut self, amount: usize) {
        let freed = self.amount.saturating_sub(amount);
        if freed > 0 {
            self.amount = amount;
            self.budget.change(|stock| stock.give_back(self.owner, freed));
        }
    }
}

impl Drop for Grant {
    fn drop(&mut self) {
        self.shrink_to(0);
    }
}

#[cfg(test)]
mod tests {
    use std::pin::pin;

    use futures_util::{FutureExt, poll};

    use super::*;

    const GREEDY: Caller = Caller::Token(1);
    const OTHER: Caller = Caller::Token(2);

    fn take(budget: &Arc<Quota>, caller: Caller, amounts: &[usize]) -> Vec<Grant> {
        amounts
            .iter()
            .map(|&amount| budget.try_lease(Owner::new(caller), amount).unwrap())
            .collect()
    }

    fn over_share(budget: &Quota, leases: &[Grant]) -> Vec<usize> {
        let is_over = |&index: &usize| budget.is_over_share(leases[index].owner, Duration::ZERO);
        (0..leases.len()).filter(is_over).collect()
    }

    #[tokio::test]
    async fn a_large_request_is_not_passed_and_holds_nobody_up_once_it_is_withdrawn() {
        let budget = Quota::new(10);
        let held = take(&budget, GREEDY, &[7]);
        let mut large = budget.lease(Owner::new(OTHER), 5).boxed();
        let mut small = pin!(budget.lease(Owner::new(OTHER), 1));
        assert!(poll!(&mut large).is_pending() && poll!(&mut small).is_pending());
        assert!(budget.try_lease(Owner::new(OTHER), 1).is_none());
        drop(large);
        drop((small.await, held));
        assert_eq!((budget.in_use(), budget.stock.lock().by_owner.len()), (0, 0));
    }

    #[tokio::test]
    async fn a_caller_who_holds_half_waits_behind_others() {
        let budget = Quota::new(4);
        let mut held = take(&budget, GREEDY, &[1; 4]);
        let [mut early, mut late] =
            [GREEDY, OTHER].map(|caller| budget.lease(Owner::new(caller), 1).boxed());
        assert!(poll!(&mut early).is_pending() && poll!(&mut late).is_pending());
        held.pop();
        assert!(poll!(&mut early).is_pending());
        drop(late);
        assert!(poll!(&mut early).is_ready(), "the lease that nobody took is passed on");
    }

    #[tokio::test]
    async fn a_caller_gives_up_its_newest_parts_to_others_down_to_half() {
        for (size, waiters, expected) in [
            (6, &[OTHER][..], &[5][..]),
            (6, &[OTHER; 2], &[4, 5]),
            (6, &[OTHER; 9], &[3, 4, 5]),
            (6, &[GREEDY], &[]),
            (1, &[OTHER], &[]),
        ] {
            let budget = Quota::new(size);
            let held = take(&budget, GREEDY, &vec![1; size]);
            let mut waits = Vec::new();
            for &caller in waiters {
                waits.push(budget.lease(Owner::new(caller), 1).boxed());
                assert!(poll!(waits.last_mut().unwrap()).is_pending());
            }
            assert_eq!(over_share(&budget, &held), expected);
            assert!(!budget.is_over_share(held[size - 1].owner, Duration::MAX));
        }
    }

    #[tokio::test]
    async fn two_callers_with_half_each_make_room_for_one_call_of_a_third() {
        let budget = Quota::new(6);
        let mut held = take(&budget, GREEDY, &[1; 3]);
        held.extend(take(&budget, OTHER, &[1; 3]));
        let [mut first, mut second] =
            [(); 2].map(|()| budget.lease(Owner::new(Caller::Token(3)), 1).boxed());
        assert!(poll!(&mut first).is_pending() && poll!(&mut second).is_pending());
        assert_eq!(over_share(&budget, &held), [5]);
        held.pop();
        assert_eq!(over_share(&budget, &held), [0; 0]);
    }

    #[tokio::test]
    async fn two_callers_do_not_take_an_odd_slot_from_each_other() {
        let budget = Quota::new(3);
        let (held, _other) = (take(&budget, GREEDY, &[1, 1]), take(&budget, OTHER, &[1]));
        let mut second = pin!(budget.lease(Owner::new(OTHER), 1));
        assert!(poll!(&mut second).is_pending());
        assert_eq!(over_share(&budget, &held), [0; 0]);
    }
}
