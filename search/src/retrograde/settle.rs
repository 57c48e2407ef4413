//! Works back from the ends of the game, the nearest first.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use super::edges::Predecessors;
use crate::values::TableView;
use crate::{Finish, Fuel, Outcome, Sequel, Stop};

/// What is known of one position: the best of its moves whose finish is known, packed.
///
/// That is final once all its moves are known. A win is final sooner, when no nearer end is left.
#[derive(Clone, Copy)]
pub(super) struct Best(i64);

impl Best {
    /// No move is worse than this.
    pub(super) const NONE: Self = Self(0);

    #[inline]
    pub(super) fn get(self) -> Finish {
        Finish::unpack(self.0)
    }

    /// Returns whether `finish` is better than all before.
    #[inline]
    pub(super) fn offer(&mut self, finish: Finish) -> bool {
        let is_better = finish.rank() > self.get().rank();
        if is_better {
            self.0 = finish.pack();
        }
        is_better
    }
}

/// A position whose finish may be final, with its distance.
type Due = (u64, u32);

/// Positions by distance. Those that an ordinary move leads from come in order and need no heap, so
/// that part of the time is linear.
struct Queue {
    /// Those that were due from the start, the nearest last.
    ends: Vec<Due>,
    in_order: VecDeque<Due>,
    others: BinaryHeap<Reverse<Due>>,
}

impl Queue {
    #[inline]
    fn push(&mut self, due: Due, current_distance: u64) {
        if due.0 == current_distance + 1 {
            self.in_order.push_back(due);
        } else {
            self.others.push(Reverse(due));
        }
    }

    #[inline]
    fn pop(&mut self) -> Option<Due> {
        let firsts =
            [self.ends.last(), self.in_order.front(), self.others.peek().map(|due| &due.0)];
        match (0..3).min_by_key(|&list| firsts[list].map_or(u64::MAX, |due| due.0)) {
            Some(0) => self.ends.pop(),
            Some(1) => self.in_order.pop_front(),
            _ => self.others.pop().map(|due| due.0),
        }
    }

    fn bytes(&self) -> usize {
        (self.ends.capacity() + self.in_order.capacity() + self.others.capacity())
            * size_of::<Due>()
    }
}

/// Makes `best` final. `open` has, for each position, how many of its moves stay within the pass.
pub(super) fn settle(
    best: &mut [Best],
    open: &mut [u32],
    predecessors: &Predecessors,
    table: &TableView,
    fuel: &Fuel,
) -> Result<(), Stop> {
    const SETTLED: u32 = u32::MAX;
    let is_due = |finish: Finish, open: u32| match finish.outcome {
        Outcome::Win => true,
        Outcome::Draw => false,
        Outcome::Loss => open == 0,
    };
    let due =
        (0..).zip(best.iter().zip(&*open)).filter(|(_, (best, open))| is_due(best.get(), **open));
    let count = due.clone().count();
    let (mut lease, mut ends) = (table.lend(count * size_of::<Due>())?, Vec::with_capacity(count));
    ends.extend(due.map(|(node, (best, _))| (best.get().distance, node)));
    fuel.spend(4 * (best.len() + count))?;
    ends.sort_unstable_by_key(|&(distance, _)| Reverse(distance));

    let mut queue = Queue { ends, in_order: VecDeque::new(), others: BinaryHeap::new() };
    while let Some((distance, node)) = queue.pop() {
        if std::mem::replace(&mut open[node as usize], SETTLED) == SETTLED {
            continue;
        }
        let finish = best[node as usize].get();
        for edge in predecessors.to(node) {
            fuel.count(8);
            let (best, open) = (&mut best[edge.node as usize], &mut open[edge.node as usize]);
            if *open != SETTLED {
                let sequel = if edge.is_again { Sequel::Again } else { Sequel::Other };
                let is_better = best.offer(finish.before(sequel, edge.cost)?);
                *open -= 1;
                let now = best.get();
                if is_due(now, *open) && (is_better || now.outcome == Outcome::Loss) {
                    queue.push((now.distance, edge.node), distance);
                    lease.cover(queue.bytes())?;
                }
            }
        }
        table.pause_if_due(fuel)?;
    }
    for (best, _) in best.iter_mut().zip(open).filter(|(_, open)| **open != SETTLED) {
        best.offer(Finish::at_once(Outcome::Draw));
    }
    Ok(())
}
