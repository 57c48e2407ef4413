//! A move, as a linear form in the values of a component's positions.

use std::ops::{Add, Mul};

use crate::fractions::compute;
use crate::{Fraction, Fuel, Stop};

/// What a move is worth to its maker: `constant`, plus each factor times the value of its position.
#[derive(Clone, Default)]
pub(super) struct Choice {
    pub(super) constant: Fraction,
    /// A factor is negative if the other player moves there.
    pub(super) terms: Vec<(usize, Fraction)>,
    /// Whether play may leave the component.
    pub(super) may_leave: bool,
}

/// Adds `factor` times `value` to `total`.
pub(super) fn add_product(
    fuel: &Fuel,
    total: &mut Fraction,
    factor: &Fraction,
    value: &Fraction,
) -> Result<(), Stop> {
    if !value.is_zero() {
        *total = compute(fuel, total, Add::add, &compute(fuel, factor, Mul::mul, value)?)?;
    }
    Ok(())
}

impl Choice {
    pub(super) fn worth(&self, fuel: &Fuel, values: &[Fraction]) -> Result<Fraction, Stop> {
        let mut total = self.constant.clone();
        for (node, factor) in &self.terms {
            add_product(fuel, &mut total, factor, &values[*node])?;
        }
        Ok(total)
    }
}
