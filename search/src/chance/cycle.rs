//! Values a component in which play can go round, by strategy iteration (Hoffman and Karp).
//!
//! If play leaves the component with probability 1 whatever the players do, the game's equations
//! have exactly one solution. So choices that neither player can improve give the true values.

use std::ops::{Div, Mul};

use dashu_int::Sign;

use super::choice::Choice;
use super::equations::values_of;
use crate::fractions::compute;
use crate::values::TableView;
use crate::{Fraction, Fuel, Stop, fraction_bytes, fraction_steps};

/// A node from which the players can together keep play in the component for ever, if there is one.
pub(super) fn endless_node(component: &[Vec<Choice>]) -> Option<usize> {
    // A node is safe once each of its moves may leave, or may lead to a safe node.
    let (mut users, mut owners) = (vec![Vec::new(); component.len()], Vec::new());
    let mut staying = vec![0_usize; component.len()];
    for (node, choices) in component.iter().enumerate() {
        for choice in choices.iter().filter(|choice| !choice.may_leave) {
            choice.terms.iter().for_each(|(target, _)| users[*target].push(owners.len()));
            owners.push(Some(node));
            staying[node] += 1;
        }
    }
    let mut safe = Vec::from_iter((0..component.len()).filter(|&node| staying[node] == 0));
    while let Some(node) = safe.pop() {
        for owner in users[node].iter().filter_map(|&choice| owners[choice].take()) {
            staying[owner] -= 1;
            safe.extend((staying[owner] == 0).then_some(owner));
        }
    }
    staying.iter().position(|&count| count > 0)
}

/// The value of each node, if none is endless.
pub(super) fn solve(
    mut component: Vec<Vec<Choice>>,
    table: &TableView,
    fuel: &Fuel,
) -> Result<Vec<Fraction>, Stop> {
    // The values outside may be huge. Over one denominator, the many operations on them need no
    // greatest common divisor of two huge numbers.
    let mut scale = Fraction::ONE;
    for choice in component.iter().flatten() {
        let own = Fraction::from(choice.constant.denominator().clone());
        let lacking = compute(fuel, &scale, Div::div, &own)?.denominator().clone().into();
        scale = compute(fuel, &scale, Mul::mul, &lacking)?;
    }
    let (mut lease, mut bytes) = (table.lend(0)?, 0);
    for choice in component.iter_mut().flatten() {
        choice.constant = compute(fuel, &choice.constant, Mul::mul, &scale)?;
        // Each player gets a copy of it.
        bytes += 3 * (size_of::<Choice>() + fraction_bytes(&choice.constant));
        lease.cover(bytes)?;
    }
    let game = TwoSided::of(&component);
    let mut chosen = vec![0; game.choices.len()];
    let values = loop {
        let rows = game.choices.iter().zip(&chosen).map(|(choices, &index)| &choices[index]);
        let values = values_of(rows, table, fuel)?;
        // The first player improves only against a best reply, or the rounds might never end.
        if !game.improve(1, &mut chosen, &values, fuel)?
            && !game.improve(0, &mut chosen, &values, fuel)?
        {
            break values;
        }
    };
    let value =
        |copies: &[Option<usize>; 2]| &values[copies[0].or(copies[1]).expect("play reaches it")];
    game.copies.iter().map(|copies| compute(fuel, value(copies), Div::div, &scale)).collect()
}

/// A component with a copy of each node for each player who may have to move there.
struct TwoSided {
    copies: Vec<[Option<usize>; 2]>,
    /// For each copy, its node and its player, and then its moves.
    origins: Vec<(usize, usize)>,
    choices: Vec<Vec<Choice>>,
}

impl TwoSided {
    fn of(component: &[Vec<Choice>]) -> Self {
        let (mut copies, mut origins, mut all) =
            (vec![[None; 2]; component.len()], vec![(0, 0)], Vec::new());
        copies[0][0] = Some(0);
        while let Some(&(node, player)) = origins.get(all.len()) {
            let mut choices = component[node].clone();
            for (target, factor) in choices.iter_mut().flat_map(|choice| &mut choice.terms) {
                let next = player ^ usize::from(factor.sign() == Sign::Negative);
                *target = *copies[*target][next].get_or_insert_with(|| {
                    origins.push((*target, next));
                    origins.len() - 1
                });
            }
            all.push(choices);
        }
        Self { copies, origins, choices: all }
    }

    /// Gives `player` the best moves by these values. Returns whether any is better than before.
    fn improve(
        &self,
        player: usize,
        chosen: &mut [usize],
        values: &[Fraction],
        fuel: &Fuel,
    ) -> Result<bool, Stop> {
        let mut has_changed = false;
        for copy in (0..chosen.len()).filter(|&copy| self.origins[copy].1 == player) {
            let (mut best, old) = (values[copy].clone(), chosen[copy]);
            for (index, choice) in
                self.choices[copy].iter().enumerate().filter(|&(index, _)| index != old)
            {
                let worth = choice.worth(fuel, values)?;
                fuel.spend(fraction_steps(&worth, &best))?;
                if worth > best {
                    (best, chosen[copy], has_changed) = (worth, index, true);
                }
            }
        }
        Ok(has_changed)
    }
}
