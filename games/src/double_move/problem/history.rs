//! What the announcements so far have done. All of it follows from the prefix and its values, so a
//! server need not send it.

use crate::Count;
use crate::double_move::analyze::best_announcement;
use crate::double_move::forest::Forest;
use crate::double_move::{Analysis, MoveKind, Player};

pub(super) struct History<'a> {
    pub(super) turns: Vec<PastTurn<'a>>,
    /// The stones of each tree.
    pub(super) trees: Vec<Vec<u32>>,
    /// The stones of each component that has a cycle.
    pub(super) cycles: Vec<Vec<u32>>,
}

pub(super) struct PastTurn<'a> {
    /// From 1.
    pub(super) number: usize,
    pub(super) player: Player,
    pub(super) stones: [u32; 2],
    pub(super) kind: MoveKind,
    pub(super) tree_sizes: Vec<u32>,
    pub(super) plans_lost: &'a Count,
    /// A best announcement, if this one was not.
    pub(super) better: Option<[u32; 2]>,
}

/// The best line goes on to the last of the n+1 announcements.
pub(super) fn stones_of(analysis: &Analysis) -> usize {
    analysis.prefix.len() + analysis.best_line.len() - 1
}

impl<'a> History<'a> {
    pub(super) fn of(analysis: &'a Analysis) -> Self {
        let mut forest = Forest::new(stones_of(analysis) as u32);
        let (mut turns, mut is_decided) = (Vec::new(), false);
        for (index, played) in analysis.prefix.iter().enumerate() {
            let was_best = played.plans_lost.to_u64() == Some(0);
            let better = if was_best { None } else { best_announcement(&mut forest) };
            let effect = forest.announce(played.stones);
            let (kind, tree_sizes) =
                if is_decided { (MoveKind::Idle, Vec::new()) } else { effect.kind() };
            is_decided |= kind == MoveKind::Clash;
            turns.push(PastTurn {
                number: index + 1,
                player: Player::at_turn(index),
                stones: played.stones,
                kind,
                tree_sizes,
                plans_lost: &played.plans_lost,
                better,
            });
        }
        let (trees, cycles) = forest.components();
        Self { turns, trees, cycles }
    }
}
