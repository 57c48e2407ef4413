//! Picks the cases that add the most to those already picked.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use foldhash::HashMap;

use super::found::{Found, key_of};

/// A long stress test starts again at this many, to bound its memory.
const MOST_FEATURES: usize = 1 << 20;

/// How often each feature has been tried with each kind of answer.
#[derive(Default)]
pub(crate) struct Coverage {
    counts: HashMap<u64, u64>,
    /// The class that most random cases have. Its cases are worth less, unless they border another.
    pub(crate) common: usize,
}

impl Coverage {
    pub(crate) fn add(&mut self, found: &Found) {
        if self.counts.len() > MOST_FEATURES {
            self.counts.clear();
        }
        let kind = self.kind_of(found);
        for feature in &found.features {
            *self.counts.entry(feature.key ^ kind).or_default() += 1;
        }
    }

    /// Up to `count` cases of `pool` with about so many `bytes` in all, the best first.
    pub(crate) fn pick(
        &mut self,
        pool: &[Rc<Found>],
        count: usize,
        mut bytes: u64,
    ) -> Vec<Rc<Found>> {
        let mut queue = BinaryHeap::from_iter(
            pool.iter().enumerate().map(|(index, found)| (self.gain(found), Reverse(index))),
        );
        let mut picked = Vec::new();
        // Gains only fall, so one that is still the greatest when it is updated is the best.
        while let (true, Some((_, Reverse(index)))) = (picked.len() < count, queue.pop()) {
            let (found, gain) = (&pool[index], self.gain(&pool[index]));
            if queue.peek().is_some_and(|next| next.0 > gain + gain / 8) {
                queue.push((gain, Reverse(index)));
            } else if found.bytes <= bytes {
                bytes -= found.bytes;
                self.add(found);
                picked.push(Rc::clone(found));
            }
        }
        picked
    }

    fn kind_of(&self, found: &Found) -> u64 {
        key_of((found.class, found.is_border && found.class == self.common))
    }

    fn gain(&self, found: &Found) -> u64 {
        let kind = self.kind_of(found);
        let gains = found.features.iter().map(|feature| {
            let tried = 1 + self.counts.get(&(feature.key ^ kind)).copied().unwrap_or(0);
            (u64::from(feature.worth) << 30) / (tried * tried)
        });
        gains.sum::<u64>() * if found.class == self.common { 1 } else { 3 }
    }
}
