//! An analysis in the terms of Double Move, with what each announcement so far has done. That
//! follows from the position, so a server need not send it.

use perfectplay_problem::{
    Action, Analysis, Count, DoubleMove, MoveGroup, MoveKind, Player, PositionValue, ValuedMove,
};

use crate::double_move::analyze::{best_announcement, player_to_move};
use crate::double_move::forest::Forest;

pub(super) struct History<'a> {
    pub(super) stones: u32,
    pub(super) turns: Vec<PastTurn<'a>>,
    /// The stones of each tree.
    pub(super) trees: Vec<Vec<u32>>,
    /// The stones of each component that has a cycle.
    pub(super) cycles: Vec<Vec<u32>>,
    pub(super) to_move: Option<Player>,
    /// Those that Alice and Bob win.
    pub(super) plans: &'a [Count; 2],
    pub(super) moves: Vec<ListedMove<'a>>,
    pub(super) best_line: Vec<(Player, [u32; 2])>,
}

#[derive(Clone)]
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

pub(super) struct ListedMove<'a> {
    pub(super) stones: [u32; 2],
    pub(super) group: &'a MoveGroup,
    pub(super) plans: &'a [Count; 2],
    pub(super) is_best: bool,
}

impl<'a> History<'a> {
    pub(super) fn of(position: &DoubleMove, analysis: &'a Analysis) -> Self {
        let mut forest = Forest::new(position.stones());
        let (mut turns, mut is_decided) = (Vec::new(), false);
        for (&stones, plans_lost) in position.announcements().iter().zip(&analysis.plans_lost) {
            let was_best = plans_lost.to_u64() == Some(0);
            let better = if was_best { None } else { best_announcement(&mut forest) };
            let effect = forest.announce(stones);
            let (kind, tree_sizes) =
                if is_decided { (MoveKind::Idle, Vec::new()) } else { effect.kind() };
            is_decided |= kind == MoveKind::Clash;
            let (number, player) = (turns.len() + 1, Player::at_turn(turns.len()));
            turns.push(PastTurn { number, player, stones, kind, tree_sizes, plans_lost, better });
        }
        let listed = |valued: &'a ValuedMove| {
            let Action::Announce { stones, ref group } = valued.action else { return None };
            let (group, plans) = (group.as_ref()?, valued.value_after.plans()?);
            Some(ListedMove { stones, group, plans, is_best: valued.is_best })
        };
        let to_come = |(turn, valued): (usize, &ValuedMove)| match valued.action {
            Action::Announce { stones, .. } => Some((Player::at_turn(turn), stones)),
            _ => None,
        };
        let (trees, cycles) = forest.components();
        Self {
            stones: position.stones(),
            to_move: player_to_move(position),
            plans: analysis
                .value
                .as_ref()
                .and_then(PositionValue::plans)
                .expect("its value is plans"),
            moves: analysis.moves.iter().filter_map(listed).collect(),
            best_line: (turns.len()..).zip(&analysis.best_line).filter_map(to_come).collect(),
            turns,
            trees,
            cycles,
        }
    }
}

/// Alice's and Bob's shares of the plans. An analysis has at most 2^1001, which a float holds.
pub(super) fn chances(plans: &[Count; 2]) -> [f64; 2] {
    let as_float = |count: &Count| count.with_digits(|digits| digits.parse().unwrap_or(f64::NAN));
    let [alice, bob] = plans.each_ref().map(as_float);
    [alice / (alice + bob), bob / (alice + bob)]
}
