//! A game in progress, which tells the kind of each possible announcement.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use perfectplay_problem::Rng;

use super::groups::Prefix;

/// What a stone's component is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Component {
    Single,
    Tree,
    Cyclic,
}

/// How the two stones of an announcement lie.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum StoneRelation {
    OneStone,
    OneComponent,
    TwoComponents,
}

/// Everything about an announcement that a program may treat in a way of its own.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct AnnouncementKind {
    is_bobs: bool,
    components: [Component; 2],
    pub(super) relation: StoneRelation,
    /// Which of two trees is the larger.
    sizes: Option<Ordering>,
}

impl AnnouncementKind {
    /// Both players' kinds that do not clash: 3 within a tree, 6 merges and 4 attachments.
    pub(super) const SURVIVABLE: usize = 2 * 13;

    pub(super) fn is_merge(self) -> bool {
        self.relation == StoneRelation::TwoComponents
            && !self.components.contains(&Component::Cyclic)
    }

    /// Whether no plan survives it.
    pub(super) fn is_clash(self) -> bool {
        self.components == [Component::Cyclic; 2]
    }
}

/// How often each kind has been played.
pub(super) type KindCounts = BTreeMap<AnnouncementKind, usize>;

pub(super) struct Board {
    /// For each stone, from 0, a stone that names its component.
    names: Vec<usize>,
    /// By name.
    sizes: Vec<usize>,
    is_cyclic: Vec<bool>,
    pub(super) prefix: Prefix,
}

impl Board {
    pub(super) fn new(stones: u64) -> Self {
        let stones = stones as usize;
        Self {
            names: (0..stones).collect(),
            sizes: vec![1; stones],
            is_cyclic: vec![false; stones],
            prefix: Vec::new(),
        }
    }

    fn kind(&self, stones: [usize; 2]) -> AnnouncementKind {
        let [a, b] = stones.map(|stone| self.names[stone]);
        let components = [a, b].map(|name| match (self.is_cyclic[name], self.sizes[name]) {
            (true, _) => Component::Cyclic,
            (false, 1) => Component::Single,
            (false, _) => Component::Tree,
        });
        let relation = if stones[0] == stones[1] {
            StoneRelation::OneStone
        } else if a == b {
            StoneRelation::OneComponent
        } else {
            StoneRelation::TwoComponents
        };
        let sizes = (components == [Component::Tree; 2]).then(|| self.sizes[a].cmp(&self.sizes[b]));
        AnnouncementKind { is_bobs: self.prefix.len() % 2 == 1, components, relation, sizes }
    }

    /// Plays an announcement of a kind that `is_wanted`, and among those of the rarest in `played`.
    /// Returns its kind, if there was one.
    pub(super) fn play(
        &mut self,
        rng: &mut Rng,
        played: &KindCounts,
        is_wanted: impl Fn(AnnouncementKind) -> bool,
    ) -> Option<AnnouncementKind> {
        let (stones, mut by_kind) =
            (self.names.len(), BTreeMap::<AnnouncementKind, Vec<[usize; 2]>>::new());
        for pair in (0..stones).flat_map(|a| (0..stones).map(move |b| [a, b])) {
            by_kind.entry(self.kind(pair)).or_default().push(pair);
        }
        let mut kinds: Vec<AnnouncementKind> =
            by_kind.keys().copied().filter(|&kind| is_wanted(kind)).collect();
        rng.shuffle(&mut kinds);
        let kind = kinds.into_iter().min_by_key(|kind| played.get(kind).copied())?;
        self.announce(rng.pick(&by_kind[&kind]));
        Some(kind)
    }

    fn announce(&mut self, stones: [usize; 2]) {
        self.prefix.push(stones.map(|stone| stone as u64 + 1));
        let [a, b] = stones.map(|stone| self.names[stone]);
        self.is_cyclic[b] |= a == b || self.is_cyclic[a];
        if a != b {
            self.sizes[b] += self.sizes[a];
            for name in self.names.iter_mut().filter(|name| **name == a) {
                *name = b;
            }
        }
    }
}
