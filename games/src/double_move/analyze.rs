//! Values every distinct move, and finds the mistakes in a prefix.

use std::cmp::Reverse;

use dashu_int::UBig;
use perfectplay_problem::{
    Action, Analysis, Count, DoubleMove, MoveGroup, MoveKind, Player, PositionValue, ValuedMove,
};
use perfectplay_search::Cancelled;

use super::forest::{Effect, Forest, Trees};

/// A game in progress, reduced to what its value depends on.
#[derive(Clone)]
struct PlayState {
    turn: usize,
    won: [UBig; 2],
    open: UBig,
    cycles: usize,
    trees: Trees,
}

impl PlayState {
    fn mover(&self) -> usize {
        self.turn % 2
    }

    fn after(&self, effect: Effect) -> Self {
        let mut next =
            Self { turn: self.turn + 1, open: effect.survivors(&self.open), ..self.clone() };
        next.won[next.mover()] += &self.open - &next.open;
        next.cycles += usize::from(matches!(effect, Effect::Loop(_)));
        next.trees = self.trees.after(effect);
        next
    }

    fn value(&self, mover_wins: &impl MoverWins) -> Result<[UBig; 2], Cancelled> {
        let mut won = self.won.clone();
        if !self.open.is_zero() {
            let wins = mover_wins(&self.trees)? << self.cycles;
            won[1 - self.mover()] += &self.open - &wins;
            won[self.mover()] += wins;
        }
        Ok(won)
    }
}

/// Gives W(S), by either method.
pub(super) trait MoverWins: Fn(&Trees) -> Result<UBig, Cancelled> {}
impl<F: Fn(&Trees) -> Result<UBig, Cancelled>> MoverWins for F {}

/// A group of announcements, not yet valued.
struct Choice {
    stones: [u32; 2],
    effect: Effect,
    announcements: u64,
}

fn unordered_pairs(things: u64) -> u64 {
    things * (things + 1) / 2
}

/// Every distinct announcement. The move that the theorem names comes first.
fn choices(forest: &mut Forest) -> impl Iterator<Item = Choice> + use<> {
    let (trees, cyclic) = forest.lowest_stones();
    let trees: Vec<(u32, Vec<u32>)> = trees.into_iter().collect();
    let clash = cyclic.first().map(|&stone| Choice {
        stones: [stone; 2],
        effect: Effect::Clash,
        announcements: unordered_pairs(cyclic.len() as u64),
    });
    let on_trees = (0..trees.len()).flat_map(move |index| {
        let (size, ref lowest) = trees[index];
        let (stone, count, width) = (lowest[0], lowest.len() as u64, u64::from(size));
        let mut choices = Vec::new();
        let mut offer = |other: u32, effect: Effect, announcements: u64| {
            choices.push(Choice {
                stones: [stone.min(other), stone.max(other)],
                effect,
                announcements,
            });
        };
        offer(stone, Effect::Loop(size), count * unordered_pairs(width));
        if let Some(&twin) = lowest.get(1) {
            offer(twin, Effect::Merge(size, size), unordered_pairs(count - 1) * width * width);
        }
        for (larger, theirs) in &trees[index + 1..] {
            let their_stones = theirs.len() as u64 * u64::from(*larger);
            offer(theirs[0], Effect::Merge(size, *larger), count * width * their_stones);
        }
        if let Some(&other) = cyclic.first() {
            offer(other, Effect::Attach(size), count * width * cyclic.len() as u64);
        }
        if count % 3 == 2 {
            choices.swap(0, 1);
        }
        choices
    });
    on_trees.chain(clash)
}

/// The announcement that the theorem names, in a game that still has open plans.
pub(super) fn best_announcement(forest: &mut Forest) -> Option<[u32; 2]> {
    Some(choices(forest).next()?.stones)
}

/// A best announcement by the theorem alone, for positions too large to analyse, and its maker.
/// There is none once every plan is decided.
pub fn proved_best_move(position: &DoubleMove) -> Option<(Player, [u32; 2])> {
    let mut forest = Forest::new(position.stones());
    if position.announcements().iter().any(|&pair| forest.announce(pair) == Effect::Clash) {
        return None;
    }
    Some((Player::at_turn(position.announcements().len()), best_announcement(&mut forest)?))
}

/// Who announces next: nobody after n+1 announcements.
pub fn player_to_move(position: &DoubleMove) -> Option<Player> {
    let turn = position.announcements().len();
    (turn <= position.stones() as usize).then(|| Player::at_turn(turn))
}

fn plans(won: &[UBig; 2]) -> PositionValue {
    PositionValue::Plans(won.each_ref().map(Count::from_big))
}

pub(super) fn analyze(
    position: &DoubleMove,
    mover_wins: impl MoverWins,
) -> Result<Analysis, Cancelled> {
    let mut forest = Forest::new(position.stones());
    let turns = position.stones() as usize + 1;
    let mut state = PlayState {
        turn: 0,
        won: [UBig::ZERO, UBig::ZERO],
        open: UBig::ONE << turns,
        cycles: 0,
        trees: forest.trees(),
    };
    let mut value = state.value(&mover_wins)?;

    let mut plans_lost = Vec::new();
    for &stones in position.announcements() {
        let maker = state.mover();
        state = state.after(forest.announce(stones));
        let before = std::mem::replace(&mut value, state.value(&mover_wins)?);
        plans_lost.push(Count::from_big(&(&before[maker] - &value[maker])));
    }

    let kept = plans(&value);
    let best = |stones, group| ValuedMove {
        action: Action::Announce { stones, group },
        value_after: kept.clone(),
        is_best: true,
    };
    let moves = match player_to_move(position) {
        None => Vec::new(),
        Some(_) if state.open.is_zero() => {
            let announcements = unordered_pairs(position.stones().into());
            vec![best(
                [1, 1],
                Some(MoveGroup { kind: MoveKind::Idle, tree_sizes: Vec::new(), announcements }),
            )]
        }
        Some(_) => rank_moves(&state, &mut forest, &mover_wins)?,
    };

    // Each step is checked to keep the value, so under `search` the line owes nothing to the
    // theorem.
    let mut best_line = Vec::new();
    while state.turn < turns {
        let mut stones = [1, 1];
        if !state.open.is_zero() {
            for choice in choices(&mut forest) {
                if state.after(choice.effect).value(&mover_wins)? == value {
                    stones = choice.stones;
                    break;
                }
            }
        }
        state = state.after(forest.announce(stones));
        best_line.push(best(stones, None));
    }
    let analysis = Analysis::of(position.clone(), Some(kept));
    Ok(Analysis {
        moves,
        has_all_moves: true,
        best_line,
        has_whole_line: true,
        plans_lost,
        ..analysis
    })
}

fn rank_moves(
    state: &PlayState,
    forest: &mut Forest,
    mover_wins: &impl MoverWins,
) -> Result<Vec<ValuedMove>, Cancelled> {
    let mover = state.mover();
    let mut valued = choices(forest)
        .map(|choice| Ok((state.after(choice.effect).value(mover_wins)?, choice)))
        .collect::<Result<Vec<_>, Cancelled>>()?;
    valued.sort_by_cached_key(|(value, _)| Reverse(value[mover].clone()));
    let describe = |(value, choice): &([UBig; 2], Choice)| {
        let (kind, tree_sizes) = choice.effect.kind();
        let group = Some(MoveGroup { kind, tree_sizes, announcements: choice.announcements });
        let action = Action::Announce { stones: choice.stones, group };
        ValuedMove { action, value_after: plans(value), is_best: *value == valued[0].0 }
    };
    Ok(valued.iter().map(describe).collect())
}
