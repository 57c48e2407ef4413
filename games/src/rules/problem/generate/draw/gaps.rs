//! Draws from a range that lacks some values: the range is closed up towards zero, a value is drawn
//! from what is left, and the gaps are opened again.

pub(super) struct Gaps {
    /// The ends of the closed range.
    pub(super) low: i64,
    pub(super) high: i64,
    step: i128,
    /// For each gap in turn, the least value of the closed range that lies above it.
    places: Vec<i128>,
    /// How many of the gaps are below zero.
    negative: i128,
}

impl Gaps {
    /// Nothing if no value is left. `without` has no repeats.
    pub(super) fn new(low: i64, high: i64, step: i64, mut without: Vec<i64>) -> Option<Self> {
        without.retain(|&value| {
            (low..=high).contains(&value) && value.abs_diff(low).is_multiple_of(step as u64)
        });
        without.sort_unstable();
        let (step, count) = (i128::from(step), without.len() as i128);
        let negative = without.partition_point(|&value| value < 0) as i128;
        let places = without
            .iter()
            .zip(0..)
            .map(|(&value, earlier)| i128::from(value) + (negative - earlier) * step)
            .collect();
        let low = i64::try_from(i128::from(low) + negative * step).ok()?;
        let high = i64::try_from(i128::from(high) - (count - negative) * step).ok()?;
        (low <= high).then_some(Self { low, high, step, places, negative })
    }

    /// The allowed value that a value of the closed range stands for.
    pub(super) fn open(&self, value: i64) -> i64 {
        let below = self.places.partition_point(|&place| place <= value.into()) as i128;
        (i128::from(value) + (below - self.negative) * self.step) as i64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_closed_range_stands_for_exactly_the_allowed_values() {
        for (low, high, step) in [(-3, 3, 1), (-4, 3, 2), (-3, -1, 1), (1, 4, 3), (0, 0, 1)] {
            for set in 0..1 << 9 {
                let without = Vec::from_iter((-4..=4).filter(|value| set >> (value + 4) & 1 == 1));
                let allowed = (low..=high).step_by(step).filter(|value| !without.contains(value));
                let gaps = Gaps::new(low, high, step as i64, without.clone());
                let opened = gaps.iter().flat_map(|gaps| {
                    (gaps.low..=gaps.high).step_by(step).map(|value| gaps.open(value))
                });
                assert!(opened.eq(allowed), "{low} to {high} by {step} without {without:?}");
            }
        }
    }
}
