//! Solves the equations of fixed choices exactly, by sparse Gaussian elimination.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};
use std::mem;
use std::ops::{Div, Sub};

use super::choice::{Choice, add_product};
use crate::fractions::compute;
use crate::values::TableView;
use crate::{Fraction, Fuel, Lease, Stop, fraction_bytes};

/// What a term takes in its row, among the users of its unknown, and in the queue.
const TERM_BYTES: usize = 128;
/// The key of a row's constant.
const CONSTANT: usize = usize::MAX;

struct Equations<'a> {
    /// Each unknown, as a sum of factors times others.
    rows: Vec<BTreeMap<usize, Fraction>>,
    /// For each unknown, the rows that have it and are not eliminated yet.
    users: Vec<BTreeSet<usize>>,
    fuel: &'a Fuel,
    bytes: usize,
    lease: Lease,
}

/// The values for which each equals the worth of its own choice. Play by them must end.
pub(super) fn values_of<'c>(
    choices: impl ExactSizeIterator<Item = &'c Choice>,
    table: &TableView,
    fuel: &Fuel,
) -> Result<Vec<Fraction>, Stop> {
    let count = choices.len();
    let (rows, users) = (vec![BTreeMap::new(); count], vec![BTreeSet::new(); count]);
    let mut equations =
        Equations { rows, users, fuel, bytes: count * 8 * TERM_BYTES, lease: table.lend(0)? };
    for (row, choice) in choices.enumerate() {
        equations.add(row, CONSTANT, &Fraction::ONE, &choice.constant)?;
        for (unknown, factor) in &choice.terms {
            equations.add(row, *unknown, &Fraction::ONE, factor)?;
        }
    }
    // The unknown that adds the fewest terms goes first (Markowitz's rule). An entry whose count has
    // grown since is put back.
    let mut queue = BinaryHeap::from_iter(
        (0..count).map(|unknown| Reverse((equations.fill(unknown), unknown))),
    );
    let mut order = Vec::new();
    while let Some(Reverse((fill, unknown))) = queue.pop() {
        table.pause_if_due(fuel)?;
        if equations.fill(unknown) > fill {
            queue.push(Reverse((equations.fill(unknown), unknown)));
        } else {
            equations.eliminate(unknown)?;
            order.push(unknown);
        }
    }
    let mut values = vec![Fraction::ZERO; count];
    for unknown in order.into_iter().rev() {
        let mut value = Fraction::ZERO;
        for (other, factor) in mem::take(&mut equations.rows[unknown]) {
            add_product(fuel, &mut value, &factor, values.get(other).unwrap_or(&Fraction::ONE))?;
        }
        equations.pay(fraction_bytes(&value), 0)?;
        values[unknown] = value;
    }
    Ok(values)
}

impl Equations<'_> {
    fn fill(&self, unknown: usize) -> usize {
        self.rows[unknown].len() * self.users[unknown].len()
    }

    fn pay(&mut self, more: usize, less: usize) -> Result<(), Stop> {
        self.bytes = self.bytes + more - less;
        self.lease.cover(self.bytes)
    }

    /// Adds `a` times `b` to the factor of `unknown` in `row`.
    fn add(&mut self, row: usize, unknown: usize, a: &Fraction, b: &Fraction) -> Result<(), Stop> {
        let old = self.rows[row].get(&unknown).map_or(0, |old| TERM_BYTES + fraction_bytes(old));
        let factor = self.rows[row].entry(unknown).or_default();
        add_product(self.fuel, factor, a, b)?;
        let new = TERM_BYTES + fraction_bytes(factor);
        self.users.get_mut(unknown).map(|users| users.insert(row));
        self.pay(new, old)
    }

    /// Solves the row of `unknown` for it, and puts that into all the rows that are left.
    fn eliminate(&mut self, unknown: usize) -> Result<(), Stop> {
        let mut row = mem::take(&mut self.rows[unknown]);
        for other in row.keys().filter(|&&other| other != CONSTANT) {
            self.users[*other].remove(&unknown);
        }
        if let Some(own) = row.remove(&unknown) {
            // The chance to come back is below 1, since play ends.
            let rest = compute(self.fuel, &Fraction::ONE, Sub::sub, &own)?;
            for factor in row.values_mut() {
                let scaled = compute(self.fuel, factor, Div::div, &rest)?;
                self.pay(fraction_bytes(&scaled), fraction_bytes(factor))?;
                *factor = scaled;
            }
        }
        for user in mem::take(&mut self.users[unknown]) {
            let weight = self.rows[user].remove(&unknown).expect("it uses the unknown");
            row.iter().try_for_each(|(&other, factor)| self.add(user, other, &weight, factor))?;
            self.pay(0, TERM_BYTES + fraction_bytes(&weight))?;
        }
        self.rows[unknown] = row;
        Ok(())
    }
}
