//! The two queues that work is sorted into.

use std::ops::{Index, IndexMut};

/// A position is quick if it needs about a millisecond or less. Each lane has workers of its own,
/// so a quick position never waits for a long job to end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lane {
    Quick,
    Slow,
}

impl Lane {
    pub(crate) const ALL: [Self; 2] = [Self::Quick, Self::Slow];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Quick => "quick",
            Self::Slow => "slow",
        }
    }
}

/// One `T` for each lane.
#[derive(Default)]
pub(crate) struct ByLane<T>([T; 2]);

impl<T> ByLane<T> {
    pub(crate) fn new(make: impl FnMut(Lane) -> T) -> Self {
        Self(Lane::ALL.map(make))
    }
}

impl<T> Index<Lane> for ByLane<T> {
    type Output = T;

    fn index(&self, lane: Lane) -> &T {
        &self.0[lane as usize]
    }
}

impl<T> IndexMut<Lane> for ByLane<T> {
    fn index_mut(&mut self, lane: Lane) -> &mut T {
        &mut self.0[lane as usize]
    }
}
