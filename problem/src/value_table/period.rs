//! Finds the period that a sequence of values ends with.

use perfectplay_search::for_each_repeating_end;

/// An observed period must fill at least half of the values, and pass both of these. With less,
/// the last few values of most games would look periodic.
const LEAST_PERIODS: usize = 3;
const LEAST_REPEATED_VALUES: usize = 8;

/// From `preperiod` on, the value of `n + period` is that of `n` plus `rise`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FoundPeriod {
    /// The least `n` from which that holds.
    pub preperiod: usize,
    /// The least length.
    pub period: usize,
    /// It is 0 for a plain period.
    pub rise: i64,
    /// Whether it holds for every `n`, and not only to the end of the table.
    pub is_proved: bool,
}

impl FoundPeriod {
    /// The period of the longest end of `values[start..]` that has a convincing one.
    ///
    /// Values repeat with a constant rise exactly if their differences repeat.
    pub fn observed(values: &[i64], start: usize) -> Option<Self> {
        let last = values.len().checked_sub(1)?;
        let difference =
            |back: usize| i128::from(values[last - back]) - i128::from(values[last - back - 1]);
        let mut found = None;
        for_each_repeating_end(last.saturating_sub(start), difference, |differences, period| {
            let len = differences + 1;
            if 2 * len >= values.len()
                && len >= LEAST_PERIODS * period
                && len - period >= LEAST_REPEATED_VALUES
            {
                found = Some((values.len() - len, period));
            }
        });
        let (preperiod, period) = found?;
        let rise = values[last].checked_sub(values[last - period])?;
        Some(Self { preperiod, period, rise, is_proved: false })
    }

    /// The least period and preperiod that this plain period implies for `values[start..]`. A proof
    /// in misère play may give larger ones.
    pub(super) fn least(self, values: &[i64], start: usize) -> Self {
        let Some(cycle) = values.get(self.preperiod..self.preperiod + self.period) else {
            return self;
        };
        let repeats_after = |&len: &usize| {
            cycle.len().is_multiple_of(len) && cycle[len..] == cycle[..cycle.len() - len]
        };
        let period = (1..cycle.len()).find(repeats_after).unwrap_or(self.period);
        let last_exception = (start..self.preperiod).rfind(|&n| values[n] != values[n + period]);
        Self { preperiod: last_exception.map_or(start, |n| n + 1), period, ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn observed(values: &[i64]) -> Option<(usize, usize, i64)> {
        FoundPeriod::observed(values, 0).map(|found| (found.preperiod, found.period, found.rise))
    }

    fn by_definition(values: &[i64]) -> Option<(usize, usize, i64)> {
        (0..values.len()).find_map(|start| {
            let end = &values[start..];
            let holds = |p: usize| (p..end.len()).all(|n| end[n] - end[n - p] == end[p] - end[0]);
            let period = (1..end.len()).find(|&period| holds(period))?;
            if 2 * end.len() < values.len() || end.len() < (3 * period).max(period + 8) {
                return None;
            }
            Some((start, period, end[period] - end[0]))
        })
    }

    #[test]
    fn an_observed_period_agrees_with_its_definition() {
        let (mut rng, mut periodic) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..5_000 {
            let (period, rise) = (rng.usize(1..8), rng.i64(-1..=1));
            let mut values: Vec<i64> =
                (0..period + rng.usize(..12)).map(|_| rng.i64(0..3)).collect();
            for _ in 0..rng.usize(..30) {
                values.push(values[values.len() - period] + rise);
            }
            assert_eq!(observed(&values), by_definition(&values), "{values:?}");
            periodic += usize::from(observed(&values).is_some());
        }
        assert!((1_000..4_000).contains(&periodic), "{periodic}");
    }

    #[test]
    fn few_or_extreme_values_show_no_period() {
        assert_eq!(observed(&[]), None);
        assert_eq!(observed(&[0; 8]), None);
        assert_eq!(observed(&[0; 9]), Some((0, 1, 0)));
        assert_eq!(observed(&[i64::MIN, i64::MAX].repeat(5)), Some((0, 2, 0)));
        assert_eq!(FoundPeriod::observed(&[0; 20], 20), None);
        assert_eq!(FoundPeriod::observed(&[0; 20], 3).unwrap().preperiod, 3);
    }

    #[test]
    fn a_proved_period_is_cut_to_the_least() {
        let proved = FoundPeriod { preperiod: 4, period: 6, rise: 0, is_proved: true };
        let least = proved.least(&[5, 5, 1, 0, 1, 0, 1, 0, 1, 0], 0);
        assert_eq!(least, FoundPeriod { preperiod: 2, period: 2, ..proved });
        assert_eq!(proved.least(&[0; 9], 0), proved);
        assert_eq!(proved.least(&[0; 10], 3), FoundPeriod { preperiod: 3, period: 1, ..proved });
    }
}
