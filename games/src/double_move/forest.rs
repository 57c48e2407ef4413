//! The graph whose edges are the announcements.

use std::collections::BTreeMap;
use std::sync::Arc;

use dashu_int::UBig;
use perfectplay_problem::{DoubleMove, MoveKind};

/// What an announcement does to the graph. It fixes the chance to survive the announcement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Effect {
    /// Closes a cycle in a tree of this size: chance 1/a.
    Loop(u32),
    /// Joins two trees: chance (1/a + 1/b)/2.
    Merge(u32, u32),
    /// Joins a tree to a cyclic component: chance 1/(2a).
    Attach(u32),
    /// Adds an edge among cyclic components: no plan survives.
    Clash,
}

impl Effect {
    /// The ways to choose stones with no clash get multiplied by the first value and divided by
    /// the other two.
    #[inline]
    pub(super) fn factors(self) -> (u32, [u32; 2]) {
        match self {
            Self::Loop(size) => (2, [size, 1]),
            Self::Merge(a, b) => (a + b, [a, b]),
            Self::Attach(size) => (1, [size, 1]),
            Self::Clash => (0, [1, 1]),
        }
    }

    /// Its kind, and the sizes of the trees that it touches.
    pub(super) fn kind(self) -> (MoveKind, Vec<u32>) {
        match self {
            Self::Loop(size) => (MoveKind::Loop, vec![size]),
            Self::Merge(a, b) => (MoveKind::Merge, vec![a, b]),
            Self::Attach(size) => (MoveKind::Attach, vec![size]),
            Self::Clash => (MoveKind::Clash, vec![]),
        }
    }

    /// How many of the `open` plans survive the announcement.
    pub(super) fn survivors(self, open: &UBig) -> UBig {
        let (gained, [a, b]) = self.factors();
        open * gained / (2 * u64::from(a) * u64::from(b))
    }
}

/// A multiset of tree sizes, as `(size, count)` in ascending order of size.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Trees(Arc<[(u32, u32)]>);

impl Trees {
    pub(super) fn runs(&self) -> &[(u32, u32)] {
        &self.0
    }

    fn from_counts(counts: impl IntoIterator<Item = (u32, u32)>) -> Self {
        Self(counts.into_iter().filter(|&(_, count)| count > 0).collect())
    }

    /// The trees that `effect` leaves.
    pub(super) fn after(&self, effect: Effect) -> Self {
        let mut counts: BTreeMap<u32, u32> = self.0.iter().copied().collect();
        let (removed, added) = match effect {
            Effect::Loop(size) | Effect::Attach(size) => (vec![size], None),
            Effect::Merge(a, b) => (vec![a, b], Some(a + b)),
            Effect::Clash => (vec![], None),
        };
        for size in removed {
            counts.entry(size).and_modify(|count| *count -= 1);
        }
        if let Some(size) = added {
            *counts.entry(size).or_default() += 1;
        }
        Self::from_counts(counts)
    }
}

/// Union-find over the stones.
pub(super) struct Forest {
    /// A stone's parent, or at a root minus the size of its tree, or [`Forest::CYCLIC`].
    /// One word a stone keeps a million stones within 4 MB of cache.
    nodes: Vec<i32>,
    cycles: usize,
}

impl Forest {
    const CYCLIC: i32 = i32::MIN;

    pub(super) fn new(stones: u32) -> Self {
        Self { nodes: vec![-1; stones as usize + 1], cycles: 0 }
    }

    /// The graph of all the announcements of `position`.
    pub(super) fn after(position: &DoubleMove) -> Self {
        let mut forest = Self::new(position.stones());
        for &pair in position.announcements() {
            forest.announce(pair);
        }
        forest
    }

    #[inline]
    pub(super) fn root(&mut self, stone: u32) -> usize {
        let mut at = stone as usize;
        while let Ok(parent) = usize::try_from(self.nodes[at]) {
            if self.nodes[parent] >= 0 {
                self.nodes[at] = self.nodes[parent];
            }
            at = parent;
        }
        at
    }

    #[inline]
    fn tree_size(&self, root: usize) -> Option<u32> {
        (self.nodes[root] != Self::CYCLIC).then(|| self.nodes[root].unsigned_abs())
    }

    #[inline]
    pub(super) fn announce(&mut self, stones: [u32; 2]) -> Effect {
        let [a, b] = stones.map(|stone| self.root(stone));
        // The smaller goes under the larger, and a cyclic component counts as the largest.
        let (small, large) = if self.nodes[a] >= self.nodes[b] { (a, b) } else { (b, a) };
        match (self.tree_size(small), self.tree_size(large)) {
            (None, _) => {
                if small != large {
                    self.nodes[small] = large as i32;
                }
                Effect::Clash
            }
            (Some(size), _) if small == large => {
                self.nodes[small] = Self::CYCLIC;
                self.cycles += 1;
                Effect::Loop(size)
            }
            (Some(size), None) => {
                self.nodes[small] = large as i32;
                Effect::Attach(size)
            }
            (Some(small_size), Some(large_size)) => {
                self.nodes[large] += self.nodes[small];
                self.nodes[small] = large as i32;
                Effect::Merge(small_size, large_size)
            }
        }
    }

    pub(super) fn cycles(&self) -> usize {
        self.cycles
    }

    pub(super) fn trees(&self) -> Trees {
        let nodes = &self.nodes[1..];
        let singles = nodes.iter().filter(|&&node| node == -1).count() as u32;
        let larger = nodes.iter().filter(|&&node| node < -1 && node != Self::CYCLIC);
        let mut sizes: Vec<u32> = larger.map(|node| node.unsigned_abs()).collect();
        sizes.sort_unstable();
        let runs = sizes.chunk_by(u32::eq).map(|run| (run[0], run.len() as u32));
        Trees::from_counts([(1, singles)].into_iter().chain(runs))
    }

    /// The stones of each tree, and of each component with a cycle, by their lowest stones.
    pub(super) fn components(&mut self) -> (Vec<Vec<u32>>, Vec<Vec<u32>>) {
        let mut by_root = BTreeMap::<usize, Vec<u32>>::new();
        for stone in 1..self.nodes.len() as u32 {
            by_root.entry(self.root(stone)).or_default().push(stone);
        }
        let mut components = Vec::from_iter(by_root.into_values());
        components.sort();
        components.into_iter().partition(|stones| {
            let root = self.root(stones[0]);
            self.tree_size(root).is_some()
        })
    }

    /// The lowest stone of each tree, ascending, by tree size; and the stones that are in no tree.
    pub(super) fn lowest_stones(&mut self) -> (BTreeMap<u32, Vec<u32>>, Vec<u32>) {
        let (mut trees, mut cyclic) = (BTreeMap::<u32, Vec<u32>>::new(), Vec::new());
        let mut seen = vec![false; self.nodes.len()];
        for stone in 1..self.nodes.len() as u32 {
            let root = self.root(stone);
            match self.tree_size(root) {
                None => cyclic.push(stone),
                Some(_) if seen[root] => {}
                Some(size) => trees.entry(size).or_default().push(stone),
            }
            seen[root] = true;
        }
        (trees, cyclic)
    }
}
