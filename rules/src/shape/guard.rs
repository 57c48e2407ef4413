//! Conditions on a state, as alternatives that are each a list of linear inequalities.

use super::linear::Linear;

const MOST_ALTERNATIVES: usize = 8;
const MOST_INEQUALITIES: usize = 12;

/// It holds if all the formulas of some alternative are at least zero. An operation gives nothing
/// if its result would be too large.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Guard {
    pub(super) alternatives: Vec<Vec<Linear>>,
}

impl Guard {
    pub(super) const NEVER: Self = Self { alternatives: Vec::new() };

    pub(super) fn of_bool(holds: bool) -> Self {
        if holds { Self { alternatives: vec![Vec::new()] } } else { Self::NEVER }
    }

    pub(super) fn of_inequality(formula: Linear) -> Self {
        Self { alternatives: vec![vec![formula]] }
    }

    /// If this is false, it may still hold for no state.
    pub(super) fn is_never(&self) -> bool {
        self.alternatives.is_empty()
    }

    pub(super) fn is_always(&self) -> bool {
        self.alternatives.iter().any(Vec::is_empty)
    }

    pub(super) fn inequalities(&self) -> impl Iterator<Item = &Linear> {
        self.alternatives.iter().flatten()
    }

    pub(super) fn size(&self) -> usize {
        1 + self.inequalities().count()
    }

    pub(super) fn or(mut self, other: Self) -> Option<Self> {
        for alternative in other.alternatives {
            self.add(alternative)?;
        }
        Some(self)
    }

    pub(super) fn and(&self, other: &Self) -> Option<Self> {
        let mut both = Self::NEVER;
        for own in &self.alternatives {
            for others in &other.alternatives {
                let mut joined = own.clone();
                if others.iter().all(|formula| narrow(&mut joined, formula)) {
                    both.add(joined)?;
                }
            }
        }
        Some(both)
    }

    pub(super) fn not(&self) -> Option<Self> {
        self.alternatives.iter().try_fold(Self::of_bool(true), |none, alternative| {
            let opposite = |formula: &Linear| Some(vec![formula.times(-1)?.plus(-1)?]);
            let alternatives = alternative.iter().map(opposite).collect::<Option<_>>()?;
            none.and(&Self { alternatives })
        })
    }

    #[inline]
    pub(super) fn holds(&self, slots: &[i64]) -> bool {
        self.alternatives.iter().any(|all| all.iter().all(|formula| formula.evaluate(slots) >= 0))
    }

    fn add(&mut self, alternative: Vec<Linear>) -> Option<()> {
        if !self.alternatives.iter().any(|known| implies(&alternative, known)) {
            self.alternatives.retain(|known| !implies(known, &alternative));
            if self.alternatives.len() == MOST_ALTERNATIVES || alternative.len() > MOST_INEQUALITIES
            {
                return None;
            }
            self.alternatives.push(alternative);
        }
        Some(())
    }
}

fn implies(narrow: &[Linear], wide: &[Linear]) -> bool {
    wide.iter().all(|wide| {
        narrow
            .iter()
            .any(|narrow| narrow.factors == wide.factors && narrow.constant <= wide.constant)
    })
}

/// Adds `formula` to an alternative. Returns false if the two plainly contradict each other.
fn narrow(alternative: &mut Vec<Linear>, formula: &Linear) -> bool {
    let opposite = formula.factors.map(|factor| -factor);
    let contradicts =
        |known: &Linear| known.factors == opposite && known.constant < -formula.constant;
    if alternative.iter().any(contradicts) {
        return false;
    }
    match alternative.iter_mut().find(|known| known.factors == formula.factors) {
        Some(known) => known.constant = known.constant.min(formula.constant),
        None => alternative.push(*formula),
    }
    true
}
