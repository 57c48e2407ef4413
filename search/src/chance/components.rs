//! Tarjan's search for strongly connected components, with a stack of its own.

use std::collections::HashMap;
use std::ops::Range;

use foldhash::fast::RandomState;

use super::choice::{Choice, add_product};
use super::{Means, cycle};
use crate::depth_first::LOOKUP_STEPS;
use crate::values::TableView;
use crate::{
    Fraction, Fuel, Game, Goal, Lease, Move, NextMove, NoValue, Outcome, Parts, Play, Sequel, Side,
    Stop, fraction_bytes, fraction_steps,
};

/// What a key or a number takes in a map that has just doubled, with its allocation.
const ENTRY_BYTES: usize = 80;

/// The mean of the state with the key `first`. The game's moves leave at most one state.
pub(crate) fn solve<G: Game>(
    game: &mut G,
    table: &mut TableView,
    means: &Means,
    first: &[u8],
) -> Result<Fraction, G::Error> {
    game.fuel().spend(LOOKUP_STEPS + first.len())?;
    table.pause_if_due(game.fuel())?;
    if !means.has(first) {
        let (mut walk, older_calls) =
            (Walk::new(game.play(), means, table.lend(0)?), game.call_count());
        let ended =
            walk.run(game, table, first).map_err(|error| game.explain(error, &walk.path, None));
        game.stop_calls(older_calls..game.call_count());
        ended?;
    }
    Ok(means.get(first, table).expect("its component has been solved"))
}

/// One result of a move. A path has many, so its numbers are kept apart, each once.
#[derive(Clone, Copy)]
struct Arm {
    /// The probability times the points.
    gain: u32,
    /// The probability, negated if the other player moves next.
    factor: u32,
    starts_move: bool,
}

/// A position whose component is not solved yet.
struct Node {
    key: Box<[u8]>,
    arms: Range<usize>,
    /// The first node that it is known to lead to.
    lowest: usize,
}

struct Walk<'a> {
    play: Play,
    means: &'a Means,
    nodes: Vec<Node>,
    node_of: HashMap<Box<[u8]>, usize, RandomState>,
    arms: Vec<Arm>,
    /// The key of the position after each arm. It is empty if the game ends there.
    targets: Parts,
    numbers: Vec<Fraction>,
    number_of: HashMap<Fraction, u32, RandomState>,
    /// The nodes that are being searched, each with its arms that are yet to be followed.
    levels: Vec<(usize, Range<usize>)>,
    path: Parts,
    /// Those of the keys of nodes, and of the numbers.
    loose_bytes: usize,
    lease: Lease,
}

impl<'a> Walk<'a> {
    fn new(play: Play, means: &'a Means, lease: Lease) -> Self {
        let (nodes, node_of, arms, targets, numbers, number_of, levels, path) = Default::default();
        Self {
            play,
            means,
            nodes,
            node_of,
            arms,
            targets,
            numbers,
            number_of,
            levels,
            path,
            loose_bytes: 0,
            lease,
        }
    }

    fn run<G: Game>(
        &mut self,
        game: &mut G,
        table: &mut TableView,
        first: &[u8],
    ) -> Result<(), G::Error> {
        let mut found = Move::default();
        self.descend(game, table, first.into(), &mut found)?;
        while let Some((node, unfollowed)) = self.levels.last_mut() {
            let node = *node;
            game.fuel().count(2 * LOOKUP_STEPS);
            table.pause_if_due(game.fuel())?;
            let Some(key) = unfollowed.next().map(|arm| self.targets.get(arm)) else {
                self.ascend(game.fuel(), table, node)?;
                continue;
            };
            if let Some(&earlier) = self.node_of.get(key) {
                if !self.play.repeats {
                    self.path.push(key);
                    return Err(Stop::Repeat.into());
                }
                self.nodes[node].lowest = self.nodes[node].lowest.min(earlier);
            } else if !key.is_empty() && !self.means.has(key) {
                self.descend(game, table, key.into(), &mut found)?;
            }
        }
        Ok(())
    }

    /// Lists all the moves of a new node.
    fn descend<G: Game>(
        &mut self,
        game: &mut G,
        table: &TableView,
        key: Box<[u8]>,
        found: &mut Move,
    ) -> Result<(), G::Error> {
        let (node, first_arm) = (self.nodes.len(), self.arms.len());
        self.path.push(&key);
        self.loose_bytes += 2 * key.len() + ENTRY_BYTES;
        game.fuel().count(100 + key.len());
        game.start_moves(&key, Side::Left)?;
        loop {
            table.pause_if_due(game.fuel())?;
            match game.next_move(found)? {
                NextMove::NoMore => break,
                NextMove::Paused => {}
                NextMove::Found => self.add_move(game.fuel(), found)?,
            }
        }
        let arms = first_arm..self.arms.len();
        self.node_of.insert(key.clone(), node);
        self.nodes.push(Node { key, arms: arms.clone(), lowest: node });
        self.levels.push((node, arms));
        Ok(())
    }

    fn add_move(&mut self, fuel: &Fuel, found: &Move) -> Result<(), Stop> {
        let first_arm = self.arms.len();
        if found.branches.is_empty() {
            self.add_arm(fuel, &Fraction::ONE, found.points.into(), found.sequel, &found.parts)?;
        }
        for branch in &found.branches {
            self.add_arm(
                fuel,
                &branch.probability,
                branch.points.clone(),
                branch.sequel,
                &branch.parts,
            )?;
        }
        self.arms[first_arm].starts_move = true;
        Ok(())
    }

    fn add_arm(
        &mut self,
        fuel: &Fuel,
        probability: &Fraction,
        mut points: Fraction,
        sequel: Sequel,
        after: &Parts,
    ) -> Result<(), Stop> {
        if after.is_empty() && self.play.goal != Goal::Scoring {
            points = match sequel.for_mover(self.play.stuck()) {
                Outcome::Draw => return Err(NoValue::Draw.into()),
                outcome => (outcome as i64).into(),
            };
        }
        let mut gain = Fraction::ZERO;
        add_product(fuel, &mut gain, probability, &points)?;
        let factor = if sequel == Sequel::Again { probability.clone() } else { -probability };
        fuel.spend(fraction_steps(&gain, &factor))?;
        let (gain, factor) = (self.number(gain), self.number(factor));
        self.arms.push(Arm { gain, factor, starts_move: false });
        self.targets.push(after.iter().next().unwrap_or_default());
        self.lease.cover(
            self.loose_bytes
                + self.nodes.capacity() * (size_of::<Node>() + size_of::<(usize, Range<usize>)>())
                + self.arms.capacity() * size_of::<Arm>()
                + self.targets.capacity_bytes()
                + self.path.capacity_bytes(),
        )
    }

    fn number(&mut self, number: Fraction) -> u32 {
        *self.number_of.entry(number).or_insert_with_key(|number| {
            self.loose_bytes += 3 * fraction_bytes(number) + ENTRY_BYTES;
            self.numbers.push(number.clone());
            self.numbers.len() as u32 - 1
        })
    }

    /// Ends the top level. If it leads to no earlier node, it and all later ones are a component.
    fn ascend(&mut self, fuel: &Fuel, table: &mut TableView, first: usize) -> Result<(), Stop> {
        let lowest = self.nodes[first].lowest;
        if lowest == first {
            let values = self.values(fuel, table, first)?;
            let first_arm = self.nodes[first].arms.start;
            for (node, value) in self.nodes.drain(first..).zip(values) {
                self.means.insert(&node.key, value, table)?;
                self.node_of.remove(&node.key);
                self.loose_bytes -= 2 * node.key.len() + ENTRY_BYTES;
            }
            self.arms.truncate(first_arm);
            self.targets.truncate(first_arm);
        }
        self.levels.pop();
        self.path.pop();
        if let Some(&(parent, _)) = self.levels.last() {
            self.nodes[parent].lowest = self.nodes[parent].lowest.min(lowest);
        }
        Ok(())
    }

    /// The values of the nodes from `first` on.
    fn values(
        &mut self,
        fuel: &Fuel,
        table: &mut TableView,
        first: usize,
    ) -> Result<Vec<Fraction>, Stop> {
        let (mut component, mut lease, mut bytes) = (Vec::new(), table.lend(0)?, 0);
        for node in &self.nodes[first..] {
            let mut choices: Vec<Choice> = Vec::new();
            for (arm, key) in node.arms.clone().map(|at| (self.arms[at], self.targets.get(at))) {
                choices.extend(arm.starts_move.then(Choice::default));
                let choice = choices.last_mut().expect("the first arm starts a move");
                let factor = &self.numbers[arm.factor as usize];
                let counted = if arm.starts_move { 0 } else { fraction_bytes(&choice.constant) };
                add_product(
                    fuel,
                    &mut choice.constant,
                    &Fraction::ONE,
                    &self.numbers[arm.gain as usize],
                )?;
                if let Some(inner) = self.node_of.get(key) {
                    choice.terms.push((inner - first, factor.clone()));
                    // The solver of a cycle keeps a copy for each player.
                    bytes += 3 * fraction_bytes(factor);
                } else {
                    choice.may_leave = true;
                    let known = self.means.get(key, table).unwrap_or_default();
                    add_product(fuel, &mut choice.constant, factor, &known)?;
                }
                bytes = bytes + fraction_bytes(&choice.constant) - counted;
                lease.cover(bytes)?;
            }
            component.push(choices);
        }
        match &mut component[..] {
            [choices] if choices.iter().all(|choice| choice.terms.is_empty()) => {
                let best = choices.drain(..).map(|choice| choice.constant).max();
                Ok(vec![best.unwrap_or((self.play.stuck() as i64).into())])
            }
            _ => match cycle::endless_node(&component) {
                Some(node) => {
                    self.path.push(&self.nodes[first + node].key);
                    Err(NoValue::Endless.into())
                }
                None => cycle::solve(component, table, fuel),
            },
        }
    }
}
